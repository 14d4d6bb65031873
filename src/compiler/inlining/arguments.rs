//! Binds the parameters of what is being inlined, so that each argument is evaluated as a call would evaluate it.

use rustc_hash::FxHashMap;

use super::projections;
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::name::{FreshNames, Name};
use crate::compiler::symbols::{Flags, Sym, SymKind};
use crate::compiler::tree::{Copier, Pattern, PatternKind, Tree, TreeKind};
use crate::compiler::types::{Type, TypeKind};

const PLACE: &str = "what is inlined";

/// What takes the place of each parameter, and of `this`.
pub struct Bindings {
    pub owner: Sym,
    pub copier: Copier,
    /// Whether the receiver's local stays although nothing uses it.
    pub keeps_receiver: bool,
    values: FxHashMap<Sym, Tree>,
    definitions: Vec<Tree>,
}

impl Bindings {
    /// `owner` is to own the definitions.
    pub fn new(owner: Sym) -> Self {
        Self {
            owner,
            copier: Copier::default(),
            keeps_receiver: false,
            values: FxHashMap::default(),
            definitions: Vec::new(),
        }
    }

    /// A constant or a path stands for its parameter. Anything else gets a proxy, unless the parameter is `inline`.
    pub fn argument(&mut self, param: Sym, formal: Type, arg: Tree, fresh: &mut FreshNames) -> Result<()> {
        if arg.constant().is_some_and(|value| value != Constant::Null) || arg.is_path() {
            self.substitute(param, arg);
            return Ok(());
        }
        if projections::field_of_new(&arg).is_some() && !param.is(Flags::INLINE) {
            return Err(Diagnostic::unsupported(arg.span, "a field of a new object as an `inline` method's argument"));
        }
        let is_deferred = param.is(Flags::INLINE) || matches!(formal.kind(), TypeKind::ByName(_));
        if !is_deferred && (arg.ty.is_nothing() || arg.ty.is_unit()) {
            return Err(Diagnostic::unsupported(arg.span, "an `inline` method's argument that has no value"));
        }
        let name = fresh.next(&format!("{}$proxy", param.name()));
        match formal.kind() {
            _ if param.is(Flags::INLINE) => self.substitute(param, arg),
            TypeKind::ByName(_) => {
                let proxy = self.proxy(SymKind::Method, name, Type::nullary(arg.ty.widen()), &arg);
                self.substitute(param, Tree::ident(proxy, arg.span));
                self.definitions.push(Tree::def_def(proxy, arg.clone(), arg.span));
            }
            _ => self.evaluate(param, name, arg),
        }
        Ok(())
    }

    /// Gives even a path a proxy, which is returned.
    pub fn hold(&mut self, param: Sym, formal: Type, arg: Tree, fresh: &mut FreshNames) -> Result<Sym> {
        if param.is(Flags::INLINE) || matches!(formal.kind(), TypeKind::ByName(_)) {
            return Err(Diagnostic::unsupported(arg.span, "an opaque type's value as an `inline` or by-name argument"));
        }
        self.evaluate(param, fresh.next(&format!("{}$proxy", param.name())), arg);
        Ok(self.values[&param].symbol().expect("it is a local"))
    }

    /// `sym` is a parameter, or the class whose `this` is meant.
    pub fn substitute(&mut self, sym: Sym, value: Tree) {
        if !sym.is_class() {
            self.copier.substitute(sym, value.ty);
        }
        self.values.insert(sym, value);
    }

    pub fn evaluate(&mut self, sym: Sym, name: Name, value: Tree) {
        // `Tuple()` can only be `EmptyTuple`.
        let is_empty_tuple = value.calls("apply")
            && value.symbol().is_some_and(|it| it.is_named("scala.Tuple.apply"))
            && value.arguments().is_empty();
        let value = Tree::path(value.ty.dealias(), value.span).filter(|_| is_empty_tuple).unwrap_or(value);
        let (proxy, span) = (self.proxy(SymKind::Value, name, value.ty.widen(), &value), value.span);
        self.substitute(sym, Tree::ident(proxy, span));
        self.definitions.push(Tree::val_def(proxy, value, span));
    }

    /// A local for a pattern's variable, which the caller is to define.
    pub fn name(&mut self, variable: Sym, value: Tree) -> Sym {
        let local = self.proxy(SymKind::Value, variable.name(), value.ty.widen(), &value);
        let reference = Tree::ident(local, value.span);
        self.substitute(variable, if value.constant().is_some() { reference.with_type(value.ty) } else { reference });
        local
    }

    fn proxy(&self, kind: SymKind, name: Name, info: Type, value: &Tree) -> Sym {
        let proxy = Sym::new(kind, name, self.owner, Flags::empty()).with_info(info).at(value.span);
        value.give_locals_to(proxy);
        proxy
    }

    pub fn value_of(&self, sym: Sym) -> Option<&Tree> {
        self.values.get(&sym)
    }

    /// A copy of `body` with the values in place. `prepare` is shown the copy before they go in.
    pub fn instantiate(&mut self, body: &Tree, prepare: impl FnOnce(&mut Tree)) -> Result<Tree> {
        let mut copy = self.copier.copy_with_classes(body, PLACE)?;
        prepare(&mut copy);
        self.replace(&mut copy)?;
        copy.give_locals_to(self.owner);
        Ok(copy)
    }

    fn replace(&self, tree: &mut Tree) -> Result<()> {
        if let TreeKind::Ident(sym) | TreeKind::This(sym) = *tree.kind
            && let Some(value) = self.values.get(&sym)
        {
            *tree = Copier::default().copy_with_classes(value, PLACE)?;
            return Ok(());
        }
        if let TreeKind::Match(matched) = &*tree.kind
            && let Some((param, value)) = matched.selector.symbol().and_then(|it| self.values.get_key_value(&it))
            && self.copier.ty(param.info().widen()).class() != value.ty.class()
            && matched.cases.iter().any(|case| is_tested_again(&case.pattern, value.ty))
        {
            return Err(Diagnostic::unsupported(value.span, "an inlined match on an argument of a narrower type"));
        }
        let is_logical = tree.calls("$amp$amp") || tree.calls("$bar$bar");
        let was_constant = tree.receiver().and_then(Tree::constant).is_some();
        let old_head = head_of(tree).map(|head| match *head.kind {
            TreeKind::Ident(param) if self.values.contains_key(&param) => param.info(),
            _ => head.ty,
        });
        tree.try_each_child_mut(&mut |child| self.replace(child))?;
        if let TreeKind::Splat(sequence) = &mut *tree.kind
            && let TreeKind::Typed(items) = &mut *sequence.kind
        {
            *sequence = items.take();
        }
        if let TreeKind::Select(receiver, member) = &mut *tree.kind {
            // scalac shortens `true && b` only if it was written so.
            if is_logical && !was_constant && receiver.constant().is_some() {
                let (ty, span) = (Type::boolean(), receiver.span);
                *receiver = Tree::new(TreeKind::Block(Vec::new(), receiver.take()), ty, span);
            }
            *member = overrider(receiver, *member)?;
        }
        if head_of(tree).zip(old_head).is_some_and(|(head, old)| head.ty.widen() != old.widen()) {
            tree.ty = narrowed_type(tree);
        }
        Ok(())
    }

    /// Puts the definitions before `result`, less the values that it does not use and that have no effect.
    pub fn around(self, result: Tree) -> Result<Tree> {
        let mut kept = Vec::new();
        for definition in self.definitions {
            if let TreeKind::ValDef(proxy, value) = &*definition.kind
                && !(self.keeps_receiver && proxy.name().ends_with("_this"))
                && !result.any(&mut |tree| matches!(*tree.kind, TreeKind::Ident(sym) if sym == *proxy))
                && is_idle(value)?
            {
                continue;
            }
            kept.push(definition);
        }
        Ok(Tree::block(kept, result))
    }
}

/// What a selection or a call takes its type from.
fn head_of(tree: &Tree) -> Option<&Tree> {
    match &*tree.kind {
        TreeKind::Select(head, _) | TreeKind::Apply(head, _) | TreeKind::TypeApply(head, _) => Some(head),
        _ => None,
    }
}

/// A narrower receiver can give a narrower result, as `map` does on a `Vector`.
fn narrowed_type(tree: &Tree) -> Type {
    match &*tree.kind {
        TreeKind::Select(receiver, member) if !tree.ty.is_singleton() && !member.is(Flags::BUILTIN) => {
            receiver.prefix().member_type(*member).value_type()
        }
        TreeKind::TypeApply(function, args) => function.ty.applied_to(args).value_type(),
        TreeKind::Apply(function, args) => function.ty.result_for(&args.iter().map(|arg| arg.ty).collect::<Vec<_>>()),
        _ => tree.ty,
    }
}

/// A pattern keeps the type test that it was first given. scalac may or may not see that a narrower value passes it.
fn is_tested_again(pattern: &Pattern, scrutinee: Type) -> bool {
    match &*pattern.kind {
        PatternKind::Bind(_, inner) => is_tested_again(inner, scrutinee),
        PatternKind::Alternatives(all) => all.iter().any(|inner| is_tested_again(inner, scrutinee)),
        PatternKind::Wildcard => false,
        PatternKind::Value(value) => {
            scrutinee.primitive().zip(value.ty.primitive()).is_some_and(|(ours, theirs)| ours != theirs)
        }
        PatternKind::Typed { tested, .. } if tested.is_singleton() => true,
        PatternKind::Extractor { .. } => true,
        _ => !pattern.ty.args().is_empty() && pattern.ty.class().is_some_and(|class| scrutinee.derives_from(class)),
    }
}

/// Whether scalac leaves a value out if nothing uses it.
fn is_idle(value: &Tree) -> Result<bool> {
    let may_be_pure = |callee: Sym| callee.is_constructor() || callee.name() == "apply";
    match &*value.kind {
        TreeKind::Function(_) => Ok(true),
        TreeKind::Typed(inner) => is_idle(inner),
        _ if value.is_path() && value.symbol().is_some_and(|sym| sym.is(Flags::LAZY)) => Ok(false),
        _ if value.is_path() || value.constant().is_some() => Ok(true),
        TreeKind::TypeApply(..) if !value.calls("asInstanceOf") => Ok(false),
        TreeKind::Apply(..) if !value.symbol().is_some_and(may_be_pure) => Ok(false),
        TreeKind::Select(_, member) if !member.is_stable() && member.is_method() && !member.is_getter() => Ok(false),
        _ => Err(Diagnostic::unsupported(value.span, "this kind of value for an `inline` method that does not use it")),
    }
}

/// An argument can have a narrower type than its parameter, and then a call goes to that type's member.
fn overrider(receiver: &Tree, member: Sym) -> Result<Sym> {
    let owner = member.owner();
    let Some(class) =
        receiver.ty.class().filter(|&class| class != owner && !member.is_constructor() && !receiver.ty.is_opaque())
    else {
        return Ok(member);
    };
    let found = receiver.ty.members(member.name()).into_iter().find(|it| it.overridden().contains(&member));
    let is_boxed = (class.primitive().is_some() || class.is_value_class())
        && ["$eq$eq", "$bang$eq", "getClass"].contains(&member.name().as_str());
    if is_boxed {
        return Err(Diagnostic::unsupported(receiver.span, "a call whose signature is narrowed by inlining"));
    }
    Ok(found.unwrap_or(member))
}
