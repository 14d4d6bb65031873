//! References: names, members, `this`, `super` and `new` (specification, sections 6.4, 6.5 and 6.10).

use super::access::inaccessible;
use super::context::Context;
use super::implicits::Wanted;
use super::lookup::Namespace;
use super::{Head, Overloads, Typed};
use crate::compiler::diagnostic::Result;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Builtin, Flags, Sym, SymKind, Syms, target, universe};
use crate::compiler::syntax::ast::{Expr, ExprKind, TypeExpr};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::{Moment, Type, TypeKind, TypeVar, Work, copy_symbols};
use crate::compiler::{Diagnostic, Span};

impl Context {
    pub(super) fn identifier(&self, name: Name, namespace: Namespace, span: Span) -> Result<Head> {
        if name == "_root_" {
            return Ok(Tree::ident(universe().root, span).into());
        }
        let binding = self.lookup(name, namespace, span)?;
        match (binding.qualifier, binding.syms.first()) {
            (Some(qualifier), Some(_)) => self.members_of(qualifier.into(), binding.syms, span),
            (Some(this), None) => Ok(this.into()),
            (None, local) => {
                let local = *local.expect("a binding has a qualifier or a symbol");
                self.require_signature(local, span)?;
                Ok(Tree::ident(local, span).into())
            }
        }
    }

    /// A name written as an expression.
    pub(super) fn simple_name(&self, name: Name, span: Span) -> Result<Head> {
        let head = self.identifier(name, Namespace::Terms, span)?;
        let receiver = match &head {
            Head::One(typed) => {
                typed.tree.symbol().filter(|sym| sym.is(Flags::EXTENSION)).and_then(|sym| self.sibling_receiver(&[sym]))
            }
            Head::Overloaded(overloads) => self.sibling_receiver(&overloads.alternatives),
        };
        match receiver {
            Some(receiver) => self.select(Tree::ident(receiver, span).into(), name, span),
            None => Ok(head),
        }
    }

    /// What stands before a dot. It may be a package, or the statics of a Java class.
    pub(super) fn qualifier(&self, expr: &Expr, member: Name) -> Result<Typed> {
        let start = Moment::now();
        let head = self.head(expr, super::Mode::Open, Type::wildcard())?;
        let mut typed = self.adapt_and_solve(head, start, super::Mode::Open, Type::wildcard())?;
        // What every value has can be selected before the type is known.
        if typed.tree.ty.has_variables() && typed.tree.ty.member(member).is_none() {
            typed.tree.reveal_class();
        }
        let rebuilds = |method: Sym| {
            method.info().final_result().symbol().is_some_and(|it| matches!(it.name().as_str(), "C" | "CC"))
        };
        if typed.tree.keep_union() && typed.tree.ty.members(member).into_iter().any(rebuilds) {
            return Err(self.unsupported(expr.span, "transforming a choice between different kinds of collection"));
        }
        Ok(typed)
    }

    /// A stable identifier, as in an import or a type.
    pub(super) fn path(&self, expr: &Expr) -> Result<Tree> {
        let head = match &*expr.kind {
            ExprKind::Select(qualifier, name) => {
                self.select_directly(self.path(qualifier)?.into(), *name, expr.span)?
            }
            _ => self.head(expr, super::Mode::Open, Type::wildcard())?,
        };
        let tree = match head {
            Head::One(typed) => Some(typed.tree),
            Head::Overloaded(overloads) => match overloads.alternatives.iter().find(|sym| sym.is_stable()) {
                Some(&stable) => Some(self.member(overloads.qualifier.tree, stable, expr.span)?),
                None => None,
            },
        };
        self.require_path(tree.ok_or_else(|| unstable(expr.span))?)
    }

    pub(super) fn require_path(&self, tree: Tree) -> Result<Tree> {
        let is_vouched_for = |sym: Sym| sym.annotation("scala.annotation.unchecked.uncheckedStable").is_some();
        match tree.is_path() {
            true => Ok(tree),
            false if tree.symbol().is_some_and(is_vouched_for) => {
                Err(self.unsupported(tree.span, "`@uncheckedStable`"))
            }
            false => Err(unstable(tree.span)),
        }
    }

    /// Selects a member, converting the qualifier if it has none of that name.
    pub(super) fn select(&self, mut qualifier: Typed, name: Name, span: Span) -> Result<Head> {
        if let Some(enumeration) =
            super::adapt::enum_of(&qualifier.tree).filter(|enumeration| enumeration.member(name).is_some())
        {
            qualifier.tree = qualifier.tree.ascribed(enumeration);
        }
        let members = match super::tuples::is_unreduced_when_selected(&qualifier.tree) {
            true if Type::any().member(name).is_some() => Type::any().members(name),
            _ => self.accessible_members(&qualifier.tree, name),
        };
        if !members.is_empty() {
            return self.members_of(qualifier, members, span);
        }
        let qualifier = Typed::from(self.settle(qualifier, Type::wildcard())?);
        if let Some(tuple) = qualifier.tree.ty.as_named_tuple()
            && let Some(position) = tuple.position(name)
        {
            return Ok(super::tuples::field(qualifier.tree, tuple, position, span).into());
        }
        if let Some(numbered) = qualifier.tree.ty.numbered_tuple().filter(|it| it.member(name).is_some()) {
            return self.select_directly(qualifier.tree.cast(numbered).into(), name, span);
        }
        if target().typing.has_givens
            && qualifier.tree.is_value()
            && let Some(call) = self.extension(&qualifier.tree, name, span)?
        {
            return Ok(call.filled_with(qualifier.tree));
        }
        if qualifier.tree.is_value()
            && let Some(view) = self.find_view(qualifier.tree.ty, &Wanted::Member(name), span)?
        {
            if qualifier.tree.ty.array_element().is_some_and(Type::is_nothing) {
                return Err(self.unsupported(span, "operations on an `Array[Nothing]`"));
            }
            return self.select_directly(view.applied_to(qualifier.tree), name, span);
        }
        self.select_directly(qualifier, name, span)
    }

    pub(super) fn select_directly(&self, qualifier: Typed, name: Name, span: Span) -> Result<Head> {
        let members = self.accessible_members(&qualifier.tree, name);
        if !members.is_empty() {
            return self.members_of(qualifier, members, span);
        }
        Err(match qualifier.tree.ty.member(name) {
            Some(hidden) => inaccessible(hidden, span),
            None if name == "isDefinedAt"
                && qualifier.tree.symbol().is_some_and(|handler| handler.is(Flags::ARTIFACT)) =>
            {
                self.unsupported(span, "a `catch` handler that is a total function")
            }
            None if self.is_dynamic(&qualifier.tree, name) => self.unsupported(span, "this use of `Dynamic`"),
            None => self.not_a_member(qualifier.tree.ty, name, span),
        })
    }

    fn accessible_members(&self, qualifier: &Tree, name: Name) -> Syms {
        let is_super = matches!(*qualifier.kind, TreeKind::Super { .. });
        qualifier.ty.members_where(name, false, &|member| self.can_access(member, qualifier.prefix(), is_super))
    }

    pub(super) fn not_a_member(&self, ty: Type, name: Name, span: Span) -> Diagnostic {
        let cause = ty.base_classes().iter().find_map(|&class| self.shared.completed(class).err());
        cause.unwrap_or_else(|| {
            let owner = ty
                .symbol()
                .filter(|sym| sym.is_package())
                .map_or_else(|| ty.widen().to_string(), |package| package.full_name("."));
            Diagnostic::error("not-a-member", span, format!("`{}` is not a member of `{owner}`", name.decode()))
        })
    }

    pub(super) fn members_of(&self, mut qualifier: Typed, alternatives: Syms, span: Span) -> Result<Head> {
        if let Some(object) =
            qualifier.tree.ty.symbol().and_then(|package| package_object_with(package, alternatives[0]))
        {
            qualifier.tree = Tree::ident(object, qualifier.tree.span);
        }
        Ok(match *alternatives {
            [only] => Head::One(Typed { tree: self.member(qualifier.tree, only, span)?, ..qualifier }),
            _ => Head::Overloaded(Overloads {
                qualifier,
                alternatives,
                type_args: Vec::new(),
                applied: Vec::new(),
                span,
            }),
        })
    }

    /// The tree for a member that has been chosen.
    pub(super) fn member(&self, qualifier: Tree, member: Sym, span: Span) -> Result<Tree> {
        self.require_signature(member, span)?;
        if member.is(Flags::MACRO) && !member.owner().is_named("scala.StringContext") {
            return Err(self.unsupported(span, "macros"));
        }
        if member.is(Flags::JAVA)
            && matches!(member.owner().name().as_str(), "MethodHandle" | "VarHandle")
            && member.info().params().iter().any(|param| matches!(param.ty.kind(), TypeKind::Repeated(_)))
        {
            return Err(self.unsupported(span, "signature-polymorphic methods"));
        }
        if member.name() == "summonFrom" && member.span().is_none() {
            return Err(self.unsupported(span, "`summonFrom`"));
        }
        if member.is_top_level() {
            return Ok(Tree::ident(member, span));
        }
        let qualifier = match qualifier.ty.symbol().and_then(|package| package_object_with(package, member)) {
            Some(package_object) => Tree::ident(package_object, qualifier.span),
            None => qualifier,
        };
        if target().typing.names_unstable_prefixes && !qualifier.is_path() && parameters_depend_on(&qualifier, member) {
            if qualifier.any(&mut |part| part.is_empty() && !part.ty.is_none()) {
                return Err(self.unsupported(span, "a converted receiver that the method's parameters depend on"));
            }
            let is_chained = matches!(&*qualifier.kind, TreeKind::Block(locals, _) if locals.iter().all(super::calls::is_stabilizer));
            let (mut statements, qualifier) =
                if is_chained { super::calls::split_block(qualifier) } else { (Vec::new(), qualifier) };
            let stable = self.hold(
                self.fresh_name("stabilizer$"),
                Flags::SYNTHETIC | Flags::ARTIFACT,
                qualifier,
                &mut statements,
            );
            return Ok(Tree::block(statements, stable.select(member).at(span)).at(span));
        }
        let receiver = qualifier.ty;
        let mut tree = qualifier.select(member).at(span);
        if member.name() == "getClass"
            && member
                .owner()
                .builtin()
                .is_some_and(|class| matches!(class, Builtin::Any | Builtin::Object | Builtin::AnyVal))
        {
            tree.ty = Type::method(&[], class_of_instance(receiver, member));
        }
        if let TreeKind::Select(qualifier, selected) = &mut *tree.kind
            && member.owner().is(Flags::REFINEMENT)
        {
            // A block that ends in `new { … }` is known to give that very class.
            let receiver =
                if target().typing.infers_structural_types { qualifier.last_expression().ty } else { receiver };
            // Only what no class declares needs reflection.
            *selected =
                receiver.base_classes().iter().find_map(|&class| member.matching_in(class, receiver)).unwrap_or(member);
            let takes_by_name =
                |method: Sym| method.info().params().iter().any(|it| matches!(it.ty.kind(), TypeKind::ByName(_)));
            if takes_by_name(member) && !takes_by_name(*selected) {
                return Err(self.unsupported(span, "a refinement of a function with a by-name parameter"));
            }
        }
        Ok(tree)
    }

    /// Fails if a symbol's signature is wrong, or is what we are in the middle of inferring.
    pub(super) fn require_signature(&self, sym: Sym, span: Span) -> Result<()> {
        if sym.span().is_none() || !sym.info().final_result().is_error() {
            return Ok(());
        }
        self.shared.completed(sym)?;
        let name = sym.name().decode();
        Err(Diagnostic::error("cyclic", span, format!("the type of `{name}` depends on itself"))
            .with_hint(format!("write the type of `{name}`")))
    }

    pub(super) fn this(&self, name: Option<Name>, span: Span) -> Result<Sym> {
        self.enclosing_classes().find(|class| name.is_none_or(|name| class.name() == name)).ok_or_else(|| {
            let message = match name {
                Some(name) => format!("`{}` is not an enclosing class", name.decode()),
                None => "`this` can be used only in a class, an object or a trait".to_owned(),
            };
            Diagnostic::error("no-this", span, message)
        })
    }

    pub(super) fn super_reference(&self, class: Option<Name>, mix: Option<Name>, span: Span) -> Result<Tree> {
        let class = self.this(class, span)?;
        let Some(name) = mix else {
            return Ok(Tree::new(TreeKind::Super { class, mix: None }, Type::intersection(class.parents()), span));
        };
        let parent = class.parents().iter().find(|parent| parent.class().is_some_and(|parent| parent.name() == name));
        let parent = parent.ok_or_else(|| {
            Diagnostic::error(
                "not-a-parent",
                span,
                format!("`{}` is not a parent of `{}`", name.decode(), class.name().decode()),
            )
        })?;
        Ok(Tree::new(TreeKind::Super { class, mix: parent.class() }, *parent, span))
    }

    /// The constructors of `new C`. Type arguments that are left out are inferred.
    pub(super) fn instantiation(&self, class: &TypeExpr, span: Span) -> Result<Head> {
        let new = self.blank_instance(self.type_of_any_kind(class)?, span);
        let ty = new.tree.ty;
        let class = self.class_named_by(ty, class.span)?;
        self.shared.completed(class)?;
        if class.is(Flags::ABSTRACT | Flags::TRAIT) {
            return Err(Diagnostic::error(
                "abstract-class",
                span,
                format!("`{}` is abstract, so it cannot be instantiated", class.name().decode()),
            ));
        }
        let self_type = class.self_type().seen_from(ty, class);
        if !class.is_anonymous_class() && !ty.conforms_to(self_type) {
            return Err(Diagnostic::error(
                "self-type",
                span,
                format!("`{ty}` cannot be instantiated, because it is not a `{self_type}`"),
            ));
        }
        self.constructors(new, false, span)
    }

    pub(super) fn blank_instance(&self, ty: Type, span: Span) -> Typed {
        let undetermined = fresh_parameters(ty);
        if super::variables::are_open() {
            return Tree::new(TreeKind::New, ty.applied_to(&TypeVar::open_for(&undetermined)), span).into();
        }
        Typed { tree: Tree::new(TreeKind::New, ty.applied_to(&Type::references(&undetermined)), span), undetermined }
    }

    /// The class that can be extended or instantiated under this type.
    pub(super) fn class_named_by(&self, ty: Type, span: Span) -> Result<Sym> {
        match ty.dealias().kind() {
            TypeKind::Poly { result, .. } => self.class_named_by(result, span),
            TypeKind::Ref { prefix, sym, .. } if sym.is_class() && !sym.is_module_class() => match prefix.is_none()
                || prefix.is_singleton()
                || sym.is(Flags::JAVA)
            {
                true => Ok(sym),
                false => {
                    Err(Diagnostic::error("unstable", span, format!("`{ty}` does not say which object it belongs to")))
                }
            },
            _ => Err(Diagnostic::error("not-a-class", span, format!("a class is needed here, and `{ty}` is not one"))),
        }
    }

    /// `instance` is a `New`, a `Super` or a `This`.
    pub(super) fn constructors(&self, instance: Typed, is_super: bool, span: Span) -> Result<Head> {
        // Its type has a class, unless the work ran out while that was being found.
        let class = instance.tree.ty.symbol().ok_or_else(|| Work::refusal(span))?;
        let all = class.constructors();
        let accessible = |constructor: &Sym| {
            constructor.is(Flags::THIS_ONLY) && self.owner.is_inside(class)
                || self.can_access(*constructor, instance.tree.ty, is_super)
        };
        let visible: Syms = all.iter().copied().filter(accessible).collect();
        match all.first() {
            _ if !visible.is_empty() => self.members_of(instance, visible, span),
            Some(&hidden) => Err(inaccessible(hidden, span)),
            None => Err(Diagnostic::error(
                "no-constructor",
                span,
                format!("`{}` has no constructor that can be called", class.name().decode()),
            )),
        }
    }
}

impl Tree {
    /// Packages, `super` and the statics of a Java class can only be selected from.
    pub(super) fn is_value(&self) -> bool {
        match *self.kind {
            TreeKind::Ident(sym) | TreeKind::Select(_, sym) => {
                !(sym.is_package() || sym.is_module() && sym.is(Flags::JAVA))
            }
            TreeKind::Super { .. } => false,
            _ => true,
        }
    }
}

/// `x.getClass` is a `Class[_ <: X]`.
fn class_of_instance(receiver: Type, owner: Sym) -> Type {
    if let Some(primitive) = receiver.primitive() {
        return Type::known("java.lang.Class", &[primitive.ty()]);
    }
    let parents = match receiver.plain().kind() {
        TypeKind::Refined { parents, .. } => Some(parents),
        _ => receiver.class().filter(|class| class.owners().any(|it| !it.is_root() && it.is_local())).map(Sym::parents),
    };
    let upper = match parents.filter(|_| target().typing.infers_structural_types) {
        Some(parents) => crate::compiler::types::erasure::dominant_parent(parents),
        None if receiver.builtin() == Some(Builtin::AnyVal) => Type::any(),
        None => receiver.widen(),
    };
    let unknown =
        Sym::new(SymKind::AbstractType, "_", owner, Flags::EXISTENTIAL).with_info(Type::bounds(Type::nothing(), upper));
    Type::existential(&[unknown], Type::known("java.lang.Class", &[unknown.type_constructor()]))
}

pub(super) fn unstable(span: Span) -> Diagnostic {
    Diagnostic::error("unstable", span, "a stable identifier is needed here: a `val`, an object or a package")
}

/// The object through which a package has this member.
pub(super) fn package_object_with(package: Sym, member: Sym) -> Option<Sym> {
    let objects = package.is_package().then(|| universe().package_objects(package))?;
    objects.iter().copied().find(|object| object.module_class().is_subclass_of(member.owner()))
}

/// Copies of a type constructor's parameters, with their bounds as its prefix sees them.
pub(super) fn fresh_parameters(constructor: Type) -> Vec<Sym> {
    let copies = copy_symbols(constructor.type_params());
    if let TypeKind::Ref { prefix, sym, .. } = constructor.kind() {
        copies.iter().for_each(|copy| copy.set_info(copy.info().seen_from(prefix, sym.owner())));
    }
    copies
}

fn parameters_depend_on(receiver: &Tree, method: Sym) -> bool {
    let is_receiver = &mut |part: Type| matches!(part.kind(), TypeKind::This(class) if receiver.ty.derives_from(class));
    !method.is_constructor()
        && !receiver.ty.is_singleton()
        && method.info().param_lists().concat().iter().any(|param| param.ty.dealias().any_open_part(is_receiver))
}
