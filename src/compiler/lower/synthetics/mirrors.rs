//! Makes companions and case objects into the `Mirror`s that type-class derivation reads.
//!
//! before: `sealed trait T; object T; case class P(x: Int) extends T`
//! after:  `object T extends Mirror.Sum { def ordinal(t: T) = t match { case _: P => 0 } }`
//!         `object P extends Mirror.Product { def fromProduct(p: Product) = new P(p.productElement(0).asInstanceOf[Int]) }`

use super::Members;
use crate::compiler::lower::declare;
use crate::compiler::name::FreshNames;
use crate::compiler::symbols::{Flags, Sym, SymKind, known_class, permanently};
use crate::compiler::tree::{PatternKind, Tree, TreeKind};
use crate::compiler::types::{Type, TypeKind, Types};

impl Members {
    /// Gives the methods that the mirror needs.
    pub(super) fn become_mirror(&self) -> Option<Tree> {
        if self.class.is(Flags::CASE) && self.class.is_module_class() || self.is_enum_value() {
            self.extend("Singleton");
            return None;
        }
        let mirrored = self.class.companion().filter(|_| self.class.is_module_class())?;
        if is_product(mirrored) {
            self.extend("Product");
            let product = known_class("scala.Product").own_type();
            self.mirror_method("fromProduct", product, self.mirrored_type(mirrored), |product, method| {
                self.rebuilt(mirrored, product, method)
            })
        } else if is_sum(mirrored) {
            self.extend("Sum");
            self.mirror_method("ordinal", self.mirrored_type(mirrored), Type::int(), |value, _| {
                self.ordinal(mirrored, value)
            })
        } else {
            None
        }
    }

    fn extend(&self, mirror: &str) {
        let mirror = known_class(&format!("scala.deriving.Mirror.{mirror}"));
        if !self.class.is_subclass_of(mirror) {
            let parents: Types = self.class.parents().iter().copied().chain([mirror.own_type()]).collect();
            permanently(|| self.class.set_parents(&parents));
        }
    }

    /// Declares `type MirroredMonoType = C[?]`.
    fn mirrored_type(&self, mirrored: Sym) -> Type {
        let unknown = |_| {
            Sym::new(SymKind::AbstractType, "_", self.class, Flags::EXISTENTIAL | Flags::ARTIFACT)
                .with_info(Type::unbounded())
        };
        let unknowns: Vec<_> = mirrored.type_params().iter().map(unknown).collect();
        let ty = Type::existential(&unknowns, mirrored.applied_to(&Type::references(&unknowns)));
        let alias = Sym::new(SymKind::Alias, "MirroredMonoType", self.class, Flags::SYNTHETIC).with_info(ty);
        permanently(|| self.class.enter(alias));
        ty
    }

    fn mirror_method(
        &self,
        name: &str,
        param: Type,
        result: Type,
        body: impl FnOnce(Tree, Sym) -> Tree,
    ) -> Option<Tree> {
        let method = Sym::new(SymKind::Method, name, self.class, Flags::SYNTHETIC).at(self.span);
        let param = declare::value("x$0", method, Flags::PARAM, param);
        method.with_info(Type::method(&[param], result));
        if method.matching_in(self.class, Type::this(self.class)).is_some() {
            return None;
        }
        permanently(|| self.class.enter(method));
        Some(Tree::def_def(method, body(Tree::ident(param, self.span), method), self.span))
    }

    fn rebuilt(&self, class: Sym, product: Tree, method: Sym) -> Tree {
        let bounds: Types = class.type_params().iter().map(|param| param.type_constructor().upper_bound()).collect();
        let creation = Tree::construct(class.applied_to(&bounds), class.constructors()[0], self.span);
        let (mut definitions, mut args) = (Vec::new(), Vec::new());
        for (index, param) in (0..).zip(creation.ty.params()) {
            let local = declare::value(param.sym.name(), method, Flags::SYNTHETIC, param.ty.value_type());
            let element = product.clone().call("productElement", vec![Tree::int(index, self.span)]);
            definitions.push(Tree::val_def(
                local,
                if local.info().is_any() { element } else { element.cast(local.info()) },
                self.span,
            ));
            let value = Tree::ident(local, self.span);
            let is_repeated = matches!(param.ty.kind(), TypeKind::Repeated(_));
            args.push(if is_repeated { Tree::new(TreeKind::Splat(value), local.info(), self.span) } else { value });
        }
        Tree::block(definitions, creation.apply(args))
    }

    fn ordinal(&self, sum: Sym, value: Tree) -> Tree {
        if sum.is(Flags::ENUM) {
            return value.select_named("ordinal");
        }
        let test = |child: Sym| {
            let tested = child
                .module_class()
                .module()
                .filter(|object| !object.is_local())
                .map_or_else(|| child.own_type(), |object| Type::single(object.own_prefix(), object));
            PatternKind::Typed { tested, tag: Tree::empty() }
        };
        let mut children = sum.children();
        children.sort_by_key(|child| child.span());
        let cases = (0..).zip(children).map(|(index, child)| (test(child), Tree::int(index, self.span)));
        self.match_on(value, cases, Type::int())
    }
}

fn is_product(class: Sym) -> bool {
    let has_one_list = || class.constructors()[0].info().param_lists().len() == 1;
    class.is(Flags::CASE) && !class.is(Flags::ABSTRACT) && !class.is_value_class() && has_one_list()
}

/// Whether it is sealed, and all its children are objects, products or sums that its companion can name.
fn is_sum(class: Sym) -> bool {
    let is_visible = |child: Sym| {
        let mut places = child.owners().skip(1);
        places
            .find(|&place| class.is_inside(place) || !place.is_module_class())
            .is_some_and(|place| class.is_inside(place) || place.is_package())
    };
    let is_case = |child: Sym| {
        is_visible(child) && (child.module_class().is_module_class() || is_product(child) || is_sum(child))
    };
    let children = class.children();
    class.is(Flags::ENUM)
        && !class.is(Flags::CASE)
        && children.iter().all(|&case| case.is_anonymous_class() || is_product(case))
        || class.is(Flags::SEALED)
            && class.is(Flags::ABSTRACT)
            && !children.is_empty()
            && children.into_iter().all(is_case)
}

/// The locals of `fromProduct` use up numbers that a captured variable of the same name would get.
pub(super) fn number_locals(method: &Tree, fresh: &mut FreshNames) {
    method.walk(&mut |tree| {
        if let TreeKind::ValDef(local, _) = *tree.kind {
            local.set_name(fresh.next(&local.name().append("$")));
        }
    });
}
