//! Declares the fields and accessors that a class gains, in the order that they have in its class file.

use rustc_hash::FxHashMap;

use crate::compiler::Span;
use crate::compiler::lower::accessors::{self, constant_of, only_value};
use crate::compiler::lower::declare::{self, PRIVATE_THIS};
use crate::compiler::lower::privacy;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::target::LazyValues;
use crate::compiler::types::{Primitive, Type};

/// A member that the source does not define.
#[derive(Clone, Copy)]
pub(super) enum Added {
    Field(Sym),
    Abstract(Sym),
    /// Reads a field or a static object, unless its type has only one value.
    Getter {
        getter: Sym,
        source: Option<Sym>,
    },
    /// With no field, the `val` that it would initialize has been overridden.
    Setter {
        setter: Sym,
        field: Option<Sym>,
    },
    Object {
        getter: Sym,
        field: Sym,
    },
    Lazy {
        getter: Sym,
        inherited: Sym,
    },
}

pub(super) struct LazyValue {
    pub field: Sym,
    /// The method that takes the lock and initializes the field.
    pub compute: Sym,
    /// The field that records whether it has, and which bit does.
    pub flag: Option<(Sym, usize)>,
}

pub(super) struct Layout {
    class: Sym,
    pub added: Vec<Added>,
    pub lazy_values: FxHashMap<Sym, LazyValue>,
    /// The getters of the lazy values, in the order of their fields.
    lazy_getters: Vec<Sym>,
}

#[derive(Default)]
pub(super) struct Layouts(FxHashMap<Sym, Layout>);

impl Layouts {
    pub fn of(&mut self, class: Sym) -> &Layout {
        for &ancestor in class.linearization().iter().rev() {
            self.0.entry(ancestor).or_insert_with(|| Layout::new(ancestor));
        }
        &self.0[&class]
    }
}

impl Layout {
    fn new(class: Sym) -> Self {
        let mut layout = Self { class, added: Vec::new(), lazy_values: FxHashMap::default(), lazy_getters: Vec::new() };
        if class.is(Flags::JAVA) {
            return layout;
        }
        let uses_bitmaps = target().members.lazy_values == LazyValues::Bitmap;
        if !uses_bitmaps {
            class.decls().into_iter().filter(|member| member.is_module() && !member.is_static()).for_each(make_lazy);
        }
        if class.is_trait() {
            layout.leave_to_subclasses();
        } else {
            if uses_bitmaps {
                layout.store_own();
            }
            let mut mixins = class.mixins().to_vec();
            if !uses_bitmaps {
                mixins.reverse();
            }
            let accessors = mixins.iter().flat_map(|mixin| mixin.decls());
            accessors.filter(|member| member.is(Flags::NEEDS_FIELD)).for_each(|member| layout.mix_in(member));
            layout.add_bitmaps();
        }
        layout
    }

    fn leave_to_subclasses(&mut self) {
        let mut setters = Vec::new();
        for member in self.class.decls() {
            if member.is(Flags::SUPER_ACCESSOR) && member.name().starts_with("super$") {
                privacy::expand_name(member, self.class);
            }
            if member.is_module() {
                member.become_method();
                member.add_flags(Flags::MODULE);
                self.added.push(Added::Abstract(member));
            } else if !member.is(Flags::ACCESSOR) {
                continue;
            }
            accessors::name_for_jvm(member);
            if constant_of(member).is_some() && target().members.declared_constants_need_no_field {
                privacy::make_not_private(member);
            }
            if !member.is(Flags::MODULE) && (member.is(Flags::DEFERRED) || constant_of(member).is_some()) {
                continue;
            }
            let is_final = member.is(Flags::FINAL | Flags::PRIVATE) && !target().members.mixes_in_erased_accessors;
            privacy::make_not_private(member);
            member.add_flags(if member.is(Flags::LAZY) {
                Flags::NEEDS_FIELD
            } else {
                Flags::NEEDS_FIELD | Flags::DEFERRED
            });
            if member.is(Flags::STABLE) && !member.is(Flags::LAZY | Flags::MODULE | Flags::PARAM_ACCESSOR) {
                setters.push(self.trait_setter(member, is_final));
            }
        }
        self.added.extend(setters.into_iter().map(Added::Abstract));
    }

    fn trait_setter(&self, getter: Sym, is_final: bool) -> Sym {
        let mut flags = Flags::ACCESSOR | Flags::PROTECTED | Flags::THIS_ONLY | Flags::DEFERRED | Flags::NEEDS_FIELD;
        flags.set(Flags::FINAL, is_final);
        flags |= getter.flags() & Flags::ARTIFACT;
        let name = privacy::trait_setter_name(self.class, getter.name());
        let setter = declare::method(name, self.class, flags, &[getter.info().final_result()], Type::unit());
        setter.set_alias(getter);
        self.class.enter(setter)
    }

    /// The storage of the class's own lazy values and objects comes before all its other members.
    fn store_own(&mut self) {
        let (mut front, mut object_getters) = (Vec::new(), Vec::new());
        for member in self.class.decls() {
            if member.is(Flags::LAZY) && member.is_method() {
                front.extend(self.lazy_storage(member));
            } else if member.is_module() && !member.is_static() {
                member.become_method();
                member.add_flags(Flags::MODULE);
                let field = self.object_field(member, member);
                front.push(field);
                object_getters.push(Added::Object { getter: member, field });
            } else if member.is_module() && !member.overridden().is_empty() {
                let flags = Flags::ACCESSOR | Flags::STABLE;
                let getter = declare::method(member.name(), self.class, flags, &[], member.info());
                front.push(getter);
                self.added.push(Added::Getter { getter, source: Some(member) });
            }
        }
        front.into_iter().enumerate().for_each(|(index, member)| self.class.insert(index, member));
        self.added.extend(object_getters);
    }

    fn mix_in(&mut self, inherited: Sym) {
        let class = self.class;
        if inherited.is(Flags::MODULE) && !inherited.is(Flags::LAZY) {
            let getter = self.implement(inherited);
            let field = class.enter(self.object_field(getter, inherited));
            self.added.push(Added::Object { getter: class.enter(getter), field });
        } else if let Some(getter) = inherited.alias() {
            // On some targets the setter also stores into the field of a `val` that overrides the trait's.
            let is_shared = |field: &Sym| {
                target().members.mixes_in_erased_accessors && !field.is(Flags::MIXED_IN | Flags::PARAM_ACCESSOR)
            };
            let field = privacy::field_named(class, privacy::field_name(getter.name()))
                .filter(|it| is_shared(it) || !self.is_overridden(getter));
            let field = field.filter(|&field| only_value(field, Span::default()).is_none());
            field
                .into_iter()
                .filter(|_| !target().members.trait_fields_are_final)
                .for_each(|field| field.add_flags(Flags::MUTABLE));
            let setter = class.enter(self.implement(inherited));
            setter.remove_flags(if field.is_none() { Flags::FINAL } else { Flags::empty() });
            self.added.push(Added::Setter { setter, field });
        } else if !self.is_overridden(inherited) {
            self.mix_in_accessor(inherited);
        }
    }

    fn mix_in_accessor(&mut self, inherited: Sym) {
        let (class, accessor) = (self.class, self.implement(inherited));
        if inherited.is(Flags::LAZY) {
            if target().members.lazy_values == LazyValues::Bitmap {
                self.lazy_storage(accessor).into_iter().for_each(|member| _ = class.enter(member));
            }
            self.added.push(Added::Lazy { getter: class.enter(accessor), inherited });
        } else if inherited.is_setter() {
            let field = privacy::field_named(class, privacy::property_name(inherited));
            self.added.push(Added::Setter { setter: class.enter(accessor), field });
        } else if only_value(accessor, Span::default()).is_some() {
            self.added.push(Added::Getter { getter: class.enter(accessor), source: None });
        } else {
            let mut flags = PRIVATE_THIS | Flags::MIXED_IN;
            let is_set_once = inherited.is(Flags::PARAM_ACCESSOR) || target().members.trait_fields_are_final;
            flags.set(Flags::MUTABLE, !inherited.is(Flags::STABLE) || !is_set_once);
            let field =
                declare::value(privacy::field_name(accessor.name()), class, flags, accessor.info().final_result());
            field.set_annotations(inherited.annotations());
            field.set_alias(inherited);
            self.added.push(Added::Getter { getter: class.enter(accessor), source: Some(class.enter(field)) });
            self.added.push(Added::Field(field));
        }
    }

    /// The class's own copy of a trait's accessor, not yet entered.
    fn implement(&self, inherited: Sym) -> Sym {
        let flags = (inherited.flags() - Flags::DEFERRED - Flags::NEEDS_FIELD - Flags::PARAM_ACCESSOR)
            | Flags::OVERRIDE
            | Flags::MIXED_IN;
        let site = if target().members.mixes_in_erased_accessors { inherited.owner() } else { self.class };
        let signature = Type::this(site).member_type(inherited);
        let copy = declare::method_like(inherited.name(), self.class, flags, signature);
        copy.set_annotations(inherited.annotations());
        copy.set_within(inherited.within());
        copy.set_alias(inherited);
        copy
    }

    fn is_overridden(&self, accessor: Sym) -> bool {
        let earlier = self.class.linearization().iter().take_while(|&&class| class != accessor.owner());
        earlier.flat_map(|class| class.decls_named(accessor.name())).any(|other| {
            let is_concrete = !other.is(Flags::DEFERRED) || other.is(Flags::NEEDS_FIELD);
            let is_own = other.is_term() && !other.is(Flags::MIXED_IN | Flags::PRIVATE);
            is_own && is_concrete && Type::this(self.class).members_match(other, accessor)
        })
    }

    fn lazy_storage(&mut self, getter: Sym) -> [Sym; 2] {
        let ty = getter.info().final_result();
        let flags = PRIVATE_THIS | Flags::MUTABLE | Flags::LAZY | Flags::SYNTHETIC | Flags::FINAL;
        let field = declare::value(getter.name(), self.class, flags, ty);
        field.set_annotations(getter.annotations());
        let compute = declare::method(getter.name().append("$lzycompute"), self.class, Flags::PRIVATE, &[], ty);
        self.added.push(Added::Field(field));
        self.lazy_getters.push(getter);
        self.lazy_values.insert(getter, LazyValue { field, compute, flag: None });
        [field, compute]
    }

    fn object_field(&mut self, getter: Sym, declared: Sym) -> Sym {
        let ty = getter.info().final_result();
        let class = ty.class().expect("an object's class");
        let is_transient = [declared, class].iter().any(|sym| sym.annotation("scala.transient").is_some());
        let field = self.volatile_field(class.name().append("$module"), ty, is_transient);
        field.add_flags(Flags::FINAL | Flags::SYNTHETIC);
        field
    }

    /// Transient values have their own bitmaps, so that they are computed again after serialization.
    fn add_bitmaps(&mut self) {
        let is_marked = |getter: &Sym| getter.annotation("scala.transient").is_some();
        let transient_first =
            target().members.transient_bitmap_comes_first || self.lazy_getters.first().is_some_and(is_marked);
        for is_transient in [transient_first, !transient_first] {
            let mut getters = self.lazy_getters.clone();
            getters.retain(|getter| is_marked(getter) == is_transient);
            let (primitive, width) = match getters.len() {
                ..=1 => (Primitive::Boolean, 1),
                2..=8 => (Primitive::Byte, 8),
                9..=32 => (Primitive::Int, 32),
                _ => (Primitive::Long, 64),
            };
            for (index, group) in getters.chunks(width).enumerate() {
                let name = Name::new(if is_transient { "bitmap$trans$" } else { "bitmap$" }).append(index);
                let bitmap = self.class.enter(self.volatile_field(name, primitive.ty(), is_transient));
                for (bit, getter) in group.iter().enumerate() {
                    self.lazy_values.entry(*getter).and_modify(|value| value.flag = Some((bitmap, bit)));
                }
            }
        }
    }

    fn volatile_field(&mut self, name: Name, ty: Type, is_transient: bool) -> Sym {
        let field = declare::value(name, self.class, PRIVATE_THIS | Flags::MUTABLE, ty);
        declare::make_volatile(field, is_transient);
        self.added.push(Added::Field(field));
        field
    }
}

/// Treats an inner object as `final lazy val O = new O`.
fn make_lazy(module: Sym) {
    module.become_method();
    module.add_flags(Flags::MODULE | Flags::LAZY | Flags::FINAL | Flags::ACCESSOR);
}
