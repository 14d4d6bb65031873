//! Gives an inner class a pointer to its outer instance, and opens the private members that other classes use.
//!
//! before: `class A { private def f = 1; class B { def g = f } }`
//! after:  `class A { def A$$f() = 1; class B($outer: A) { def g() = A$B$$$outer().A$$f(); def A$B$$$outer() = $outer } }`

mod members;
mod references;

pub(super) use members::{accessor, is_final};
use rustc_hash::FxHashMap;

use super::extension_methods::has_extension;
use super::{Phase, declare, erased, privacy};
use crate::compiler::Span;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::symbols::{Flags, Sym, target};
use crate::compiler::tree::{DefDef, Tree, TreeKind, Unit};
use crate::compiler::types::{Type, erasure};

pub(super) const PHASE: Phase = Phase { name: "explicitouter", run, leaves: |_| true };

fn run(unit: &mut Unit) -> Result<()> {
    if target().members.outer_only_if_used {
        references::mark_self_contained(unit)?;
    }
    let mut outers = Outers::default();
    unit.trees.iter_mut().try_for_each(|tree| match *tree.kind {
        TreeKind::ClassDef(class, _) => outers.visit(tree, Place::in_class(class)),
        _ => Ok(()),
    })
}

/// Where code stands.
#[derive(Clone, Copy)]
struct Place {
    class: Sym,
    /// In a constructor, where the field may not be set yet.
    outer_param: Option<Sym>,
    /// In a method that may be inlined into another class.
    is_inline: bool,
}

impl Place {
    fn in_class(class: Sym) -> Self {
        Self { class, outer_param: None, is_inline: false }
    }
}

#[derive(Default)]
struct Outers {
    /// The members that each class has gained.
    added: FxHashMap<Sym, Vec<Sym>>,
}

impl Outers {
    fn declare(&mut self, class: Sym) {
        if self.added.contains_key(&class) {
            return;
        }
        for &ancestor in class.linearization().iter().rev() {
            self.added.entry(ancestor).or_insert_with(|| members::declare(ancestor));
        }
    }

    fn visit(&mut self, tree: &mut Tree, place: Place) -> Result<()> {
        match &mut *tree.kind {
            TreeKind::ClassDef(class, body) => return self.class(*class, body, tree.span),
            TreeKind::DefDef(method) => return self.method(method, place),
            TreeKind::This(class) if *class != place.class && !class.is_static_owner() => {
                let premature =
                    || Diagnostic::unsupported(tree.span, "using an instance before its constructor has run");
                *tree =
                    path(place.class, place.outer_param, *class, tree.span).ok_or_else(premature)?.with_type(tree.ty);
                return Ok(());
            }
            TreeKind::Select(_, member) => open_if_foreign(*member, place),
            TreeKind::Apply(function, args) if function.calls("<init>") => {
                args.splice(0..0, outer_argument(function, place)?);
            }
            TreeKind::Apply(..) => self.resolve_outer_test(tree),
            _ => {}
        }
        tree.try_each_child_mut(&mut |child| self.visit(child, place))
    }

    fn class(&mut self, class: Sym, body: &mut Vec<Tree>, span: Span) -> Result<()> {
        if class.is_module_class() && class.name().ends_with('$') && erasure::outer_class(class).is_some() {
            return Err(Diagnostic::unsupported(span, "an inner object whose name ends in `$`"));
        }
        self.declare(class);
        for &member in &self.added[&class] {
            body.push(define(member, span)?);
        }
        for member in body.iter_mut() {
            if let TreeKind::DefDef(method) = &mut *member.kind
                && let Some(outer) = erasure::outer_class(class).filter(|_| method.sym.is_constructor())
            {
                let param =
                    declare::value("$outer", method.sym, Flags::PARAM | Flags::ARTIFACT, erasure::outer_type(outer));
                method.params[0].insert(0, param);
            }
        }
        body.iter_mut().try_for_each(|member| self.visit(member, Place::in_class(class)))
    }

    fn method(&mut self, method: &mut DefDef, mut place: Place) -> Result<()> {
        if method.sym.is_constructor() && erasure::outer_class(place.class).is_some() {
            place.outer_param = Some(method.params[0][0]);
        }
        place.is_inline = target().members.inline_annotation_opens_members
            && !method.sym.is(Flags::ACCESSOR)
            && method.sym.annotation("scala.inline").is_some();
        self.visit(&mut method.body, place)
    }

    /// A pattern compares outer instances as `x.<outer>() eq prefix`. A final class may not keep its own.
    fn resolve_outer_test(&mut self, test: &mut Tree) {
        let TreeKind::Apply(comparison, _) = &mut *test.kind else { return };
        let TreeKind::Select(outer, _) = &mut *comparison.kind else { return };
        let TreeKind::Apply(call, _) = &mut *outer.kind else { return };
        let TreeKind::Select(_, placeholder) = &mut *call.kind else { return };
        if placeholder.name() == "<outer>" {
            let class = placeholder.owner();
            self.declare(class);
            match accessor(class).filter(|_| target().members.outer_fields_are_own || !is_final(class)) {
                Some(accessor) => *placeholder = accessor,
                None => *test = Tree::boolean(true, test.span),
            }
        }
    }
}

/// The instance of an enclosing class, as code in `from` reaches it. Its parts have erased types.
pub(super) fn path(from: Sym, outer_param: Option<Sym>, to: Sym, span: Span) -> Option<Tree> {
    let mut class = erasure::outer_class(from)?;
    let own_field = from.term("$outer").filter(|field| field.is(Flags::PRIVATE));
    let mut path = match (outer_param, own_field) {
        (Some(param), _) => erased::ident(param, span),
        (None, Some(field)) => erased::select(erased::this(from, span), field),
        (None, None) => erased::call(erased::this(from, span), accessor(from)?, Vec::new()),
    };
    while class != to {
        let receiver = super::erasure::converted(path, class.type_constructor());
        path = erased::call(receiver, accessor(class)?, Vec::new());
        class = erasure::outer_class(class)?;
    }
    Some(path)
}

fn define(member: Sym, span: Span) -> Result<Tree> {
    let class = member.owner();
    let body = match member.alias() {
        None => return Ok(Tree::val_def(member, Tree::empty(), span)),
        Some(_) if class.is_trait() => Tree::empty(),
        Some(own) if own == class => Tree::this(class, span).select(members::field(class).expect("an outer field")),
        Some(mixin) => outer_instance(class.own_type().base_type(mixin).expect("an ancestor"), span)?,
    };
    Ok(declare::uncurried(member, body, span))
}

fn outer_argument(constructor: &Tree, place: Place) -> Result<Option<Tree>> {
    let TreeKind::Select(receiver, sym) = &*constructor.kind else { return Ok(None) };
    let (class, span) = (sym.owner(), constructor.span);
    match *receiver.kind {
        _ if erasure::outer_class(class).is_none() => Ok(None),
        TreeKind::This(_) => Ok(place.outer_param.map(|param| Tree::ident(param, span))),
        TreeKind::Super { class, mix: None } => outer_instance(class.parents()[0], span).map(Some),
        _ => outer_instance(receiver.ty, span).map(Some),
    }
}

/// What an instance of an inner class's type belongs to: the `a` of `a.B`.
fn outer_instance(ty: Type, span: Span) -> Result<Tree> {
    let instance = match ty.class().filter(|class| class.is_local()) {
        Some(class) => erasure::enclosing_instance(class).map(|outer| Tree::this(outer, span)),
        None => Tree::path(ty.plain().prefix(), span),
    };
    instance.ok_or_else(|| Diagnostic::unsupported(span, "an inner class whose outer instance has no name"))
}

fn open_if_foreign(member: Sym, place: Place) {
    let is_due = !target().classes.settles_access_late;
    if is_due
        && member.is(Flags::PRIVATE)
        && (member.owner() != place.class || place.is_inline)
        && !has_extension(member)
    {
        privacy::make_not_private(member);
    }
}
