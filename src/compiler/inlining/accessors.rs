//! An `inline` method's body is compiled in other classes, so it reaches private members through public methods.
//!
//! before: `object A { private var n = 0; inline def bump = n += 1 }`
//! after:  `inline def bump = inline$n_=(inline$n + 1); final def inline$n = n; final def inline$n_=(x$0: Int) = n = x$0`

use super::is_inline;
use crate::compiler::Span;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::lower::declare;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym, SymKind};
use crate::compiler::tree::{Tree, TreeKind};
use crate::compiler::types::Type;

/// The accessors of one class. A local `inline` method has no class, and needs none.
pub struct Accessors {
    class: Option<Sym>,
    pub definitions: Vec<Tree>,
    /// Each accessor, and what it reaches.
    accessed: Vec<(Sym, Sym)>,
}

impl Accessors {
    pub fn new(class: Option<Sym>) -> Self {
        Self { class, definitions: Vec::new(), accessed: Vec::new() }
    }

    pub fn route(&mut self, tree: &mut Tree) -> Result<()> {
        let Some(class) = self.class else { return Ok(()) };
        let span = tree.span;
        if matches!(*tree.kind, TreeKind::ClassDef(..))
            && tree.any(&mut |part| matches!(*part.kind, TreeKind::Select(_, used) if is_hidden(used, class)))
        {
            return Err(Diagnostic::unsupported(span, "a class in an `inline` method that uses a non-public member"));
        }
        if let Some((receiver, variable, mut value)) = assignment(tree).filter(|it| is_hidden(it.1, class)) {
            let getter = self.accessor(class, &receiver, variable, span)?;
            self.route(&mut value)?;
            *tree = holder(class, receiver).select(self.setter(class, variable, getter, span)).apply(vec![value]);
            return Ok(());
        }
        if let TreeKind::Select(receiver, member) = &mut *tree.kind
            && is_hidden(*member, class)
        {
            let accessor = self.accessor(class, receiver, *member, span)?;
            (*receiver, *member) = (holder(class, receiver.take()), accessor);
        }
        tree.try_each_child_mut(&mut |child| self.route(child))
    }

    fn accessor(&mut self, class: Sym, receiver: &Tree, member: Sym, span: Span) -> Result<Sym> {
        let is_reachable = receiver.ty.class() == Some(class) || member.is_static() && receiver.is_path();
        let is_of_peer =
            !class.is_module_class() && !member.is_static() && !matches!(*receiver.kind, TreeKind::This(_));
        let is_reachable = is_reachable && !(is_of_peer && member.is_getter() && !member.is(Flags::PARAM_ACCESSOR));
        let name = name(class, member);
        let known = class.term(name);
        let is_plain = matches!(member.kind(), SymKind::Method | SymKind::Value) && !member.is_constructor();
        let is_taken = known.is_some_and(|accessor| !self.accessed.contains(&(accessor, member)));
        if !is_reachable || !is_plain || class.is_value_class() || is_taken {
            return Err(Diagnostic::unsupported(span, "an `inline` method that uses this kind of non-public member"));
        }
        if let Some(known) = known {
            return Ok(known);
        }
        let signature = Type::this(class).member_type(member);
        let signature = if member.is_method() { signature } else { Type::nullary(signature) };
        let accessor = class.enter(declare::method_like(name, class, flags(member), signature).at(span));
        let body = declare::forward(original(class, member, span), accessor);
        self.accessed.push((accessor, member));
        self.definitions.push(Tree::def_def(accessor, body, span));
        Ok(accessor)
    }

    /// `getter` is the variable's accessor for reading.
    fn setter(&mut self, class: Sym, variable: Sym, getter: Sym, span: Span) -> Sym {
        if let Some(known) = class.term(getter.name().setter()) {
            return known;
        }
        let types = [getter.info().final_result()];
        let setter = declare::method(getter.name().setter(), class, flags(variable), &types, Type::unit()).at(span);
        setter.info().params()[0].sym.set_name("x$0");
        let value = declare::only_param(setter, span);
        let body = match variable.owner().term(variable.name().setter()) {
            Some(own) => original(class, own, span).apply(vec![value]),
            None => original(class, variable, span).assign(value),
        };
        self.definitions.push(Tree::def_def(setter, body, span));
        class.enter(setter)
    }
}

/// The accessor for another object's member is in the `inline` method's own class.
fn holder(class: Sym, receiver: Tree) -> Tree {
    if receiver.ty.class() == Some(class) { receiver } else { Tree::this(class, receiver.span) }
}

fn original(class: Sym, member: Sym, span: Span) -> Tree {
    if class.is_subclass_of(member.owner()) {
        Tree::this(class, span).select(member)
    } else {
        Tree::reference(member, span)
    }
}

/// The receiver, the field or getter, and the value.
fn assignment(tree: &Tree) -> Option<(Tree, Sym, Tree)> {
    let (target, variable, value) = match &*tree.kind {
        TreeKind::Assign(target, value) => (target, target.symbol()?, value),
        TreeKind::Apply(target, args) => {
            let setter = target.symbol().filter(|it| it.is_setter())?;
            (target, setter.owner().term(setter.name().as_str().strip_suffix("_$eq")?)?, args.first()?)
        }
        _ => return None,
    };
    Some((target.receiver()?.clone(), variable, value.clone()))
}

/// What an `inline` method of `class` defines for itself goes wherever its body goes.
fn is_hidden(member: Sym, class: Sym) -> bool {
    (member.is(Flags::PRIVATE | Flags::PROTECTED) || member.within().is_some())
        && !member.owners().any(|owner| is_inline(owner) && owner.owner() == class)
        && !is_inline(member)
        && member.annotation("scala.annotation.publicInBinary").is_none()
}

fn flags(member: Sym) -> Flags {
    if member.is(Flags::PRIVATE) { Flags::FINAL } else { Flags::empty() }
}

/// In a class that can be extended, the name has the class's in it, so that a subclass's accessor cannot clash.
fn name(class: Sym, member: Sym) -> Name {
    let prefix = if class.is(Flags::FINAL | Flags::MODULE) { String::new() } else { class.full_name("$") + "$$" };
    Name::new(&format!("{prefix}inline${}", member.name()))
}
