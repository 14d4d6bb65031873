//! Gives a class the members that make its traits behave as its linearization says.
//!
//! before: `trait T extends A { override def f = super.f }; class C extends B with T`
//! after:  `class C { def T$$super$f() = super[B].f(); def f() = super[T].f() }`
//!
//! The first is a super accessor: only the class knows what `super` means in the trait. The second is a forwarder:
//! without it, the JVM would prefer any method of `B` to the trait's default method.

use super::erasure::{converted, may_have_target_names};
use super::privacy::trait_setter_name;
use super::trait_init::is_initializer;
use super::{Phase, erased};
use crate::compiler::Span;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::symbols::{Flags, Sym, SymKind, target};
use crate::compiler::target::MemberOrder;
use crate::compiler::tree::{Tree, Unit};
use crate::compiler::types::{Type, TypeKind, erasure};

pub(super) const PHASE: Phase = Phase { name: "mixin", run, leaves: |_| true };

fn run(unit: &mut Unit) -> Result<()> {
    if target().classes.renames_shadowing_type_parameters {
        repeat_inherited_renamings(unit)?;
    }
    super::for_each_class(unit, &mut |class, body| {
        let mixer = Mixer { class, span: class.span().unwrap_or_default(), added: Vec::new(), bridges: Vec::new() };
        match (target().classes.member_order, class.is_trait()) {
            (MemberOrder::ConstructorsLast, false) => mixer.before_all(body)?,
            (MemberOrder::ConstructorsLast, true) => {}
            (MemberOrder::ConstructorFirst, false) => mixer.after_constructor(body)?,
            (MemberOrder::ConstructorFirst, true) => put_setters_after_getters(body),
        }
        Ok(())
    })
}

/// A forwarder's `R` becomes `R$` if its signature also names the `R` of its class.
fn rename_hiding_parameters(class: Sym, forwarder: Type) {
    let is_hidden_by =
        |own: Sym| class.type_params().iter().any(|&it| it.name() == own.name() && forwarder.mentions(&[it]));
    let hiding = forwarder
        .type_params()
        .iter()
        .filter(|&&own| target().classes.renames_shadowing_type_parameters && is_hidden_by(own));
    hiding.for_each(|own| own.set_name(own.name().append("$")));
}

/// scalac mixes traits into compiled superclasses again, and what it renames there stays renamed for every class.
fn repeat_inherited_renamings(unit: &mut Unit) -> Result<()> {
    let mut classes = Vec::new();
    super::for_each_class(unit, &mut |class, _| {
        classes.extend((!class.is_trait()).then_some(class));
        Ok(())
    })?;
    let mixins: rustc_hash::FxHashSet<Sym> = classes.iter().flat_map(|class| class.mixins()).copied().collect();
    let ancestors = classes.iter().flat_map(|class| std::iter::successors(class.superclass(), |it| it.superclass()));
    for ancestor in ancestors.filter(|it| it.span().is_none() && !it.is(Flags::JAVA) && !it.type_params().is_empty()) {
        let site = Type::this(ancestor);
        let members = ancestor.mixins().iter().filter(|mixin| mixins.contains(mixin)).flat_map(|mixin| mixin.decls());
        for member in members.filter(|&it| is_forwardable(it) && site.members(it.name()).contains(&it)) {
            rename_hiding_parameters(ancestor, site.member_type(member));
        }
    }
    Ok(())
}

fn put_setters_after_getters(body: &mut Vec<Tree>) {
    let initializes = |member: &Tree| member.defined().filter(|sym| sym.is_setter()).and_then(Sym::alias);
    for setter in body.extract_if(.., |member| initializes(member).is_some()).collect::<Vec<_>>() {
        let getter = body.iter().position(|member| member.defined() == initializes(&setter));
        body.insert(getter.map_or(body.len(), |place| place + 1), setter);
    }
}

struct Mixer {
    class: Sym,
    span: Span,
    added: Vec<Tree>,
    bridges: Vec<Tree>,
}

impl Mixer {
    fn before_all(mut self, body: &mut Vec<Tree>) -> Result<()> {
        for &mixin in self.class.mixins() {
            self.accessors(mixin)?;
            self.forwarders(mixin)?;
        }
        body.splice(0..0, self.added);
        Ok(())
    }

    /// The members that hold each trait's values go with its forwarders, getters before setters.
    fn after_constructor(mut self, body: &mut Vec<Tree>) -> Result<()> {
        let origin = |member: &Tree| member.defined().filter(|sym| sym.is(Flags::MIXED_IN)).and_then(Sym::alias);
        for &mixin in self.class.mixins().iter().rev() {
            let mut own: Vec<_> = body.extract_if(.., |it| origin(it).is_some_and(|it| it.owner() == mixin)).collect();
            self.avoid_field_clash(&own);
            let declared = in_mixing_order(mixin);
            own.sort_by_cached_key(|it| {
                origin(it).map(|it| (it.is_setter(), declared.iter().position(|&sym| sym == it)))
            });
            self.added.append(&mut own);
            self.forwarders(mixin)?;
        }
        self.class.mixins().iter().rev().try_for_each(|&mixin| self.accessors(mixin))?;
        let is_proxy = |sym: Sym| sym.flags().contains(Flags::PARAM_ACCESSOR | Flags::ERASED);
        let place = 1 + body[1..].iter().take_while(|member| member.defined().is_some_and(is_proxy)).count();
        body.splice(place..place, self.added);
        let place = body.iter().position(follows_own_bridges).unwrap_or(body.len());
        body.splice(place..place, self.bridges);
        Ok(())
    }

    /// A trait's field gives way to a private value of the same name.
    fn avoid_field_clash(&self, inherited: &[Tree]) {
        let is_field = |sym: &Sym| sym.kind() == SymKind::Value;
        for field in inherited.iter().filter_map(Tree::defined).filter(is_field) {
            if self.class.decls_named(field.name()).into_iter().filter(is_field).count() > 1 {
                field.set_name(field.name().append("$field"));
            }
        }
    }

    fn accessors(&mut self, mixin: Sym) -> Result<()> {
        for member in mixin.decls() {
            if member.is(Flags::SUPER_ACCESSOR) {
                self.super_accessor(member)?;
            } else if member.flags().contains(Flags::PARAM_ACCESSOR | Flags::STABLE | Flags::ERASED) {
                self.captured_variable(member);
            }
        }
        Ok(())
    }

    fn forwarders(&mut self, mixin: Sym) -> Result<()> {
        for member in in_mixing_order(mixin).into_iter().filter(|&member| is_forwardable(member)) {
            if !self.is_overridden(member) && self.can_call(member)? {
                let forwarder = self.copy(member);
                forwarder.set_alias(member);
                let captured = self.captured_by(member)?;
                self.added.push(forwarding(forwarder, erased::inherited(self.class, self.span), member, captured));
            }
        }
        Ok(())
    }

    /// The class's fields for the local variables that a trait's method takes before its own parameters.
    fn captured_by(&self, method: Sym) -> Result<Vec<Tree>> {
        let read = |variable: Sym| {
            let field = self.class.decls().into_iter().find(|field| field.alias() == Some(variable));
            let field = field.ok_or_else(|| {
                Diagnostic::unsupported(self.span, "a local trait's variable that an outer class holds")
            })?;
            Ok(erased::select(erased::this(self.class, self.span), field))
        };
        method.erased().params().iter().map_while(|param| param.sym.alias()).map(read).collect()
    }

    fn super_accessor(&mut self, accessor: Sym) -> Result<()> {
        let callee = self.meaning_of_super(accessor);
        let callee = callee.ok_or_else(|| Diagnostic::unsupported(self.span, "this use of `super` in a trait"))?;
        if !self.is_reachable(callee.owner()) {
            return Err(self.unreachable(callee));
        }
        let implementation = self.copy(accessor);
        implementation.remove_flags(Flags::PRIVATE | Flags::THIS_ONLY);
        if implementation.is(Flags::ERASED) && target().classes.member_order == MemberOrder::ConstructorFirst {
            self.bridged_super_accessor(implementation, callee);
        } else {
            self.define_as_super_call(implementation, callee);
        }
        Ok(())
    }

    /// The accessor gets the signature that is seen from the class, and the trait's own becomes a bridge to it.
    fn bridged_super_accessor(&mut self, bridge: Sym, callee: Sym) {
        let seen = erasure::signature(bridge);
        let params: Vec<_> = seen.params().iter().map(|param| (param.sym.name(), param.ty)).collect();
        let exact = erased::method(self.class, bridge.name(), bridge.flags(), &params, seen.result());
        let descriptor = exact.erased();
        exact.set_info(bridge.info());
        exact.set_erased(descriptor);
        exact.remove_flags(Flags::ERASED);
        self.define_as_super_call(exact, callee);
        bridge.add_flags(Flags::BRIDGE);
        self.bridges.push(forwarding(bridge, erased::this(self.class, self.span), exact, Vec::new()));
    }

    /// The first concrete method after the trait in the class's linearization.
    fn meaning_of_super(&self, accessor: Sym) -> Option<Sym> {
        let named = accessor.alias()?;
        // `super[A].f` has its class in its accessor's name, and means the same everywhere.
        if !accessor.name().ends_with(&format!("super${}", named.name())) {
            return Some(named);
        }
        let site = Type::this(self.class);
        let later = self.class.linearization().iter().skip_while(|&&class| class != accessor.owner()).skip(1);
        let mut namesakes = later.flat_map(|class| class.decls_named(named.name()));
        namesakes.find(|&method| {
            method.is_term()
                && !method.is(Flags::DEFERRED | Flags::BRIDGE | Flags::PRIVATE)
                // It is settled before any class has its forwarders.
&& !(is_forwardable(method) && method.alias().is_some_and(|it| it.owner().is_trait()))
&& site.members_match(accessor, method)
        })
    }

    /// A local trait's class stores what the trait captured.
    fn captured_variable(&mut self, getter: Sym) {
        let Some(setter) = getter.owner().term(trait_setter_name(getter.owner(), getter.name())) else { return };
        let (setter, getter, span) = (self.copy(setter), self.copy(getter), self.span);
        let mut flags = Flags::PRIVATE | Flags::THIS_ONLY;
        flags.set(Flags::MUTABLE, !target().members.trait_fields_are_final);
        let field = self.class.enter(erased::value(getter.name(), self.class, flags, getter.erased().result()));
        let stored = erased::select(erased::this(self.class, span), field);
        let store = stored.clone().assign(erased::ident(erased::params(setter)[0], span));
        self.added.push(erased::define(setter, store, span));
        self.added.push(erased::define(getter, stored, span));
        self.added.push(Tree::val_def(field, Tree::empty(), span));
    }

    /// By the class itself, a bridge included, or by a trait that comes earlier in the linearization.
    fn is_overridden(&self, member: Sym) -> bool {
        let earlier = self.class.linearization().iter().take_while(|&&class| class != member.owner());
        earlier.flat_map(|class| class.decls_named(member.name())).any(|other| {
            other.is_method()
                && (other.owner() == self.class || !other.is(Flags::DEFERRED | Flags::PRIVATE))
                && erased::same_descriptor(other.erased(), member.erased())
        })
    }

    /// A default method out of reach needs no forwarder, unless the JVM would then choose another.
    fn can_call(&self, member: Sym) -> Result<bool> {
        let mixin = member.owner();
        if self.is_reachable(mixin) {
            return Ok(true);
        }
        let unrelated =
            self.class.linearization().iter().filter(|&&class| !class.is_trait() || !mixin.is_subclass_of(class));
        let mut rivals = unrelated.flat_map(|class| class.decls_named(member.name())).filter(|other| {
            other.is_method() && !(other.owner().is_trait() && other.is(Flags::DEFERRED)) && !other.is(Flags::PRIVATE)
        });
        match rivals.any(|other| erased::same_descriptor(other.erased(), member.erased())) {
            true => Err(self.unreachable(member)),
            false => Ok(false),
        }
    }

    /// The JVM lets a class call the default methods of its direct parents only. Scala's traits have static twins.
    fn is_reachable(&self, owner: Sym) -> bool {
        !owner.flags().contains(Flags::JAVA | Flags::TRAIT)
            || target().members.adopts_java_interfaces
            || self.class.parents().iter().any(|parent| parent.class() == Some(owner))
    }

    fn unreachable(&self, method: Sym) -> Diagnostic {
        let (class, interface) = (self.class.name().decode(), method.owner().name());
        let message = format!("`{class}` must extend `{interface}` directly to call its `{}`", method.name().decode());
        Diagnostic::error("indirect-default-method", self.span, message)
    }

    /// A type constructor that the class passes to `mixin` in several ways, as every collection does, has no name.
    fn with_merged_constructors(&self, info: Type, mixin: Sym) -> Type {
        let constructors = mixin.type_params().iter().enumerate().filter(|(_, param)| !param.type_params().is_empty());
        constructors
            .filter(|&(_, &param)| target().members.merges_inherited_constructors && info.mentions(&[param]))
            .fold(info, |info, (index, &param)| {
                let mut args = self.class.linearization().iter().filter_map(|&ancestor| {
                    let parent = ancestor.parents().iter().find(|parent| parent.class() == Some(mixin))?;
                    parent.args().get(index)?.seen_from(Type::this(self.class), ancestor).symbol()
                });
                let first = args.next();
                let own = param.type_params();
                let applied = param.type_constructor().applied_to(&Type::references(own));
                if args.any(|arg| Some(arg) != first) {
                    info.substitute(&[param], &[Type::poly(own, applied)])
                } else {
                    info
                }
            })
    }

    /// Enters a concrete copy of a trait's method in the class.
    fn copy(&self, member: Sym) -> Sym {
        member.complete();
        let copy = member.blank_copy();
        copy.set_owner(self.class);
        copy.remove_flags(Flags::DEFERRED | Flags::JAVA | Flags::ABSTRACT_OVERRIDE);
        let signature = member.erased();
        let params = signature.params().iter().skip_while(|param| param.sym.alias().is_some());
        let params: Vec<_> = params.map(|it| erased::value(it.sym.name(), copy, Flags::PARAM, it.ty)).collect();
        // The generic signature is the one seen from the class, unless that contradicts the descriptor.
        let info = match target().codegen.signatures.keep_trait_as_this {
            true => self.with_merged_constructors(without_this(member.info(), member.owner()), member.owner()),
            false => member.info(),
        };
        let info = info.seen_from(Type::this(self.class), member.owner());
        copy.set_info(without_identity_aliases(info));
        if !erased::same_descriptor(copy.erased(), signature) {
            copy.add_flags(Flags::ERASED);
        }
        copy.set_info(info);
        rename_hiding_parameters(self.class, info);
        copy.set_erased(erased::signature(&params, signature.result()));
        self.class.enter(copy)
    }

    fn define_as_super_call(&mut self, method: Sym, callee: Sym) {
        self.added.push(forwarding(method, erased::inherited(self.class, self.span), callee, Vec::new()));
    }
}

/// What `@targetName` renames comes last.
fn in_mixing_order(mixin: Sym) -> Vec<Sym> {
    let mut members = mixin.decls();
    if may_have_target_names(mixin) {
        let getter = |member: Sym| member.alias().filter(|_| member.is_setter()).unwrap_or(member);
        members.sort_by_cached_key(|&member| getter(member).annotation("scala.annotation.targetName").is_some());
    }
    members
}

/// Defines `method` as a call of `callee` with `leading`, and then the same arguments.
fn forwarding(method: Sym, receiver: Tree, callee: Sym, leading: Vec<Tree>) -> Tree {
    let span = receiver.span;
    let args = leading.into_iter().chain(erased::idents(&erased::params(method), span)).zip(callee.erased().params());
    let call = erased::call(receiver, callee, args.map(|(arg, param)| converted(arg, param.ty)).collect());
    erased::define(method, converted(call, method.erased().result()), span)
}

/// What comes after the bridges to a class's own members: bridges to inherited ones, and lifted methods.
fn follows_own_bridges(member: &Tree) -> bool {
    member.defined().is_some_and(|method| {
        let mut calls_own =
            |tree: &Tree| tree.symbol().is_some_and(|it| it.is_method() && it.owner() == method.owner());
        method.is(Flags::LIFTED) || method.is(Flags::BRIDGE) && !member.any(&mut calls_own)
    })
}

/// A method with a body that a subclass can see. Accessors were mixed in with their fields.
pub(super) fn is_forwardable(member: Sym) -> bool {
    let hidden = Flags::PRIVATE | Flags::EXPANDED_NAME | Flags::LIFTED;
    let without_body = Flags::DEFERRED | Flags::ACCESSOR | Flags::SUPER_ACCESSOR | Flags::MACRO | Flags::INLINE;
    member.is_method() && !member.is(hidden | without_body) && !is_initializer(member)
}

/// `this.type` becomes the trait. As an invariant argument, it loses the trait's own arguments too.
fn without_this(ty: Type, mixin: Sym) -> Type {
    match ty.kind() {
        TypeKind::This(class) if class == mixin => mixin.own_type(),
        _ if ty.is_closed() => ty,
        TypeKind::Ref { prefix, sym, args } if sym.is_class() && args.contains(&Type::this(mixin)) => {
            let change = |(&arg, param): (&Type, &Sym)| match arg == Type::this(mixin) && !param.is(Flags::COVARIANT) {
                true => mixin.type_constructor(),
                false => without_this(arg, mixin),
            };
            Type::reference(prefix, sym, &args.iter().zip(sym.type_params()).map(change).collect::<Vec<_>>())
        }
        _ => ty.map_parts(|part| without_this(part, mixin)),
    }
}

/// With `type Id[A] = A`, scalac compares a forwarder's `Id[List[A]]` as if it were any `A`.
fn without_identity_aliases(signature: Type) -> Type {
    match signature.kind() {
        _ if signature.is_method() => signature.map_parts(without_identity_aliases),
        TypeKind::Ref { sym, args: [_, ..], .. }
            if sym.kind() == SymKind::Alias && sym.info().result().symbol().is_some_and(|it| it.owner() == sym) =>
        {
            Type::any()
        }
        _ => signature,
    }
}
