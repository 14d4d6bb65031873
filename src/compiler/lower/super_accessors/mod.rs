//! Adds a method wherever the JVM would not let the code itself make a call to `super`, or to a protected member.
//!
//! before: `trait T { override def toString = super.toString }`
//! after:  `trait T { def T$$super$toString(): String; override def toString = T$$super$toString() }`
//!
//! A trait's super accessor is abstract, since each class that mixes it in decides what `super` means. Later
//! compilations must know of it, so it outlasts lowering.

pub(super) mod aliases;
mod protected;

use rustc_hash::FxHashMap;

use super::extension_methods::has_extension;
use super::{Phase, declare, privacy};
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, permanently, target};
use crate::compiler::tree::{Tree, TreeKind, Unit};
use crate::compiler::types::{Type, TypeKind, erasure};

pub(super) const PHASE: Phase = Phase { name: "superaccessors", run, leaves: |_| true };

fn run(unit: &mut Unit) -> Result<()> {
    aliases::record(unit);
    let mut accessors = Accessors::default();
    unit.trees.iter_mut().try_for_each(|tree| match *tree.kind {
        TreeKind::ClassDef(class, _) => accessors.visit(tree, Place { class, is_moved: false }),
        _ => Ok(()),
    })
}

#[derive(Clone, Copy)]
struct Place {
    class: Sym,
    /// The code may end up outside the class: it is in a function, a by-name argument or an extension method.
    is_moved: bool,
}

#[derive(Default)]
struct Accessors {
    /// The definitions that each open class has gained.
    added: FxHashMap<Sym, Vec<Tree>>,
}

impl Accessors {
    fn visit(&mut self, tree: &mut Tree, place: Place) -> Result<()> {
        let moved = Place { is_moved: target().members.closures_need_accessors, ..place };
        match &mut *tree.kind {
            TreeKind::ClassDef(class, body) => self.class(*class, body),
            TreeKind::Function(function) => self.visit(&mut function.body, moved),
            TreeKind::DefDef(method) if has_extension(method.sym) => {
                self.visit(&mut method.body, Place { is_moved: true, ..place })
            }
            TreeKind::Apply(function, args) => {
                let params = function.ty.params();
                // The order of the visit is the order of the accessors.
                let function_leads = target().members.super_accessors_start_private;
                if function_leads {
                    self.visit(function, place)?;
                }
                args.iter_mut().enumerate().try_for_each(|(index, arg)| {
                    let is_by_name = params.get(index).is_some_and(|it| matches!(it.ty.kind(), TypeKind::ByName(_)));
                    self.visit(arg, if is_by_name { moved } else { place })
                })?;
                if function_leads { Ok(()) } else { self.visit(function, place) }
            }
            // Patterns are left as they are.
            TreeKind::Match(matched) => {
                self.visit(&mut matched.selector, place)?;
                let mut parts = matched.cases.iter_mut().flat_map(|case| [&mut case.guard, &mut case.body]);
                parts.try_for_each(|part| self.visit(part, place))
            }
            TreeKind::Assign(..) => {
                self.protected_assignment(tree, place)?;
                tree.try_each_child_mut(&mut |child| self.visit(child, place))
            }
            TreeKind::Select(qualifier, _) => {
                self.visit(qualifier, place)?;
                self.selection(tree, place)
            }
            _ => tree.try_each_child_mut(&mut |child| self.visit(child, place)),
        }
    }

    fn class(&mut self, class: Sym, body: &mut Vec<Tree>) -> Result<()> {
        if target().members.renames_class_private_members {
            permanently(|| class.decls().into_iter().for_each(expand_if_private_to_class));
        }
        body.iter_mut().try_for_each(|member| self.visit(member, Place { class, is_moved: false }))?;
        let added = self.added.remove(&class).unwrap_or_default();
        let mut start = 0;
        if !target().members.super_accessors_start_private {
            start = body
                .iter()
                .rposition(|it| {
                    it.defined().is_some_and(|sym| sym.is(Flags::PARAM_ACCESSOR) || sym.is_primary_constructor())
                })
                .map_or(0, |last| last + 1);
        }
        body.splice(start..start, added);
        Ok(())
    }

    fn selection(&mut self, tree: &mut Tree, place: Place) -> Result<()> {
        let TreeKind::Select(qualifier, member) = &*tree.kind else { return Ok(()) };
        match *qualifier.kind {
            TreeKind::Super { .. } => self.super_selection(tree, place),
            TreeKind::This(class)
                if !member.is_method()
                    && member.is(Flags::PARAM_ACCESSOR)
                    && !target().members.forwards_only_namesakes =>
            {
                let Some(mut inherited) = aliases::inherited_value(class, *member, tree.span) else { return Ok(()) };
                self.super_selection(&mut inherited, place)?;
                *tree = inherited.cast(member.info());
                Ok(())
            }
            TreeKind::This(class) if class == place.class && protected::is_hidden_from_trait(*member, class) => {
                self.call_accessor(tree, class, None);
                Ok(())
            }
            _ => self.protected_selection(tree, place),
        }
    }

    fn super_selection(&mut self, tree: &mut Tree, place: Place) -> Result<()> {
        let TreeKind::Select(qualifier, member) = &*tree.kind else { return Ok(()) };
        let TreeKind::Super { class, mix } = *qualifier.kind else { return Ok(()) };
        let is_elsewhere = class != place.class || place.is_moved;
        let needs_accessor = match mix {
            Some(_) if target().members.reaches_any_parent_through_accessors => is_elsewhere,
            Some(mix) if mix.is_trait() && class != place.class => {
                return Err(Diagnostic::unsupported(
                    tree.span,
                    "`super[T]` of an enclosing class, where `T` is a trait",
                ));
            }
            Some(mix) => !mix.is_trait() && is_elsewhere,
            None => !member.is_constructor() && (class.is_trait() || is_elsewhere),
        };
        if needs_accessor
            && target().members.varargs_twins_follow
            && member.is(Flags::JAVA)
            && member.info().is_variadic()
        {
            return Err(Diagnostic::unsupported(
                tree.span,
                "a `super` call of Java's varargs from a trait or an inner class",
            ));
        }
        if needs_accessor {
            self.call_accessor(tree, class, mix);
        }
        Ok(())
    }

    fn call_accessor(&mut self, selection: &mut Tree, class: Sym, mix: Option<Sym>) {
        let (member, span) = (selection.symbol().expect("a selection"), selection.span);

        let name = accessor_name(class, member, mix);
        let known = class.decls_named(name).into_iter().find(|accessor| accessor.alias() == Some(member));
        let accessor = known.unwrap_or_else(|| {
            let accessor = permanently(|| declare_accessor(class, name, member));
            let call = || declare::forward(declare::inherited(class, mix, span).select(member), accessor);
            self.define(accessor, if class.is_trait() { Tree::empty() } else { call() });
            accessor
        });
        *selection = Tree::this(class, span).select(accessor);
    }

    fn define(&mut self, accessor: Sym, body: Tree) {
        let class = accessor.owner();
        self.added.entry(class).or_default().push(Tree::def_def(accessor, body, class.span().unwrap_or_default()));
    }
}

fn accessor_name(class: Sym, member: Sym, mix: Option<Sym>) -> Name {
    if let Some(mix) = mix.filter(|_| !class.is_trait() && !target().members.super_accessors_start_private) {
        return member.name().append(format_args!("$super${}", mix.name()));
    }
    let name = Name::from(match mix {
        None => format!("super${}", member.target_name()),
        Some(mix) if target().members.reaches_any_parent_through_accessors => {
            format!("{}$super${}", member.name(), mix.name())
        }
        Some(mix) => format!("super${}${}", member.name(), mix.name()),
    });
    if class.is_trait() { privacy::expanded_name(name, class) } else { name }
}

fn declare_accessor(class: Sym, name: Name, member: Sym) -> Sym {
    let access = match () {
        () if class.is_trait() => Flags::DEFERRED | Flags::EXPANDED_NAME,
        () if target().members.super_accessors_start_private => Flags::PRIVATE,
        () => Flags::empty(),
    };
    let signature = Type::this(class).member_type(member);
    let signature = if signature.is_method() { signature } else { Type::nullary(signature) };
    let accessor = declare::method_like(name, class, access | Flags::SUPER_ACCESSOR | Flags::ARTIFACT, signature);
    accessor.set_alias(member);
    if let Some(last) = accessor.info().params().last().filter(|_| erasure::has_java_varargs(member))
        && let TypeKind::Repeated(element) = last.ty.kind()
    {
        last.sym.set_info(Type::array(element));
    }
    class.enter(accessor)
}

/// A `private[C]` member is public on the JVM, under a name that no subclass will use.
fn expand_if_private_to_class(member: Sym) {
    let boundary = member.within().filter(|within| within.is_class() && !within.is_module_class());
    if let Some(boundary) = boundary.filter(|_| !member.is(Flags::PROTECTED) && !member.is_constructor()) {
        member.owner().remove(member);
        privacy::expand_name(member, boundary);
        member.owner().enter(member);
    }
}
