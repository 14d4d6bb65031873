//! Replaces each call by the method's body, outermost first, so that a branch which a constant rules out is never
//! expanded and a recursion can end.

use super::arguments::Bindings;
use super::opaque::{Mentions, Proxies};
use super::{Bodies, Surroundings, boundary, conditions, is_inline, library, matching, projections, reduce};
use crate::compiler::Span;
use crate::compiler::constant::Constant;
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::library::inline_body;
use crate::compiler::lower::{pack_repeated, trivial_yield};
use crate::compiler::name::{FreshNames, Name};
use crate::compiler::symbols::{Flags, Sym, universe};
use crate::compiler::tree::{Copier, DefDef, Match, Pattern, Tree, TreeKind, Unit};
use crate::compiler::types::{Type, TypeKind, Work, union_of};

/// scalac's default for `-Xmax-inlines`.
const MAX_DEPTH: u32 = 32;
const MAX_EXPANSIONS: u32 = 2_000;

/// `local` are the bodies that the unit itself defines.
pub fn unit(unit: &mut Unit, local: &Bodies, surroundings: &dyn Surroundings) -> Result<()> {
    let mut expander = Expander::new(local, surroundings, &mut unit.fresh);
    // scalac expands transparent methods while it types, so their proxies are numbered first.
    for only_transparent in [true, false] {
        expander.only_transparent = only_transparent;
        unit.trees.iter_mut().try_for_each(|tree| expander.expand(tree, universe().root, 0))?;
    }
    if expander.expansions > 0 {
        unit.trees.iter_mut().for_each(|tree| tree.rewrite(&mut reduce::fold_through_ascription));
    }
    Ok(())
}

/// What a call of a `transparent inline` method will become, for the typer to take its type from.
pub fn preview(call: &Tree, owner: Sym, surroundings: &dyn Surroundings) -> Result<Tree> {
    let mut copy = Copier::default().copy_with_classes(call, "what is inlined")?;
    Expander::new(&Bodies::default(), surroundings, &mut FreshNames::default()).expand(&mut copy, owner, 0)?;
    Ok(copy)
}

struct Expander<'a> {
    local: &'a Bodies,
    surroundings: &'a dyn Surroundings,
    /// The call that the author wrote, whose expansion is under way.
    site: Span,
    fresh: &'a mut FreshNames,
    expansions: u32,
    only_transparent: bool,
    mentions: Mentions,
    /// Whether a body that can see into an opaque type is being expanded.
    sees_opaque: bool,
    /// Whether a function that is an `inline` argument is being expanded.
    is_in_argument: bool,
}

impl<'a> Expander<'a> {
    fn new(local: &'a Bodies, surroundings: &'a dyn Surroundings, fresh: &'a mut FreshNames) -> Self {
        let mentions = Mentions::default();
        Self {
            local,
            surroundings,
            site: Span::default(),
            fresh,
            expansions: 0,
            only_transparent: true,
            mentions,
            sees_opaque: false,
            is_in_argument: false,
        }
    }

    /// `depth` counts the expansions that `tree` is inside.
    fn expand(&mut self, tree: &mut Tree, owner: Sym, depth: u32) -> Result<()> {
        if let TreeKind::ValDef(constant, value) = &mut *tree.kind
            && is_inline(*constant)
        {
            self.expand_all(value, owner, depth)?;
            let refusal =
                || Diagnostic::unsupported(value.span, "an `inline val` that inlining does not make a literal");
            constant.set_info(Type::constant(value.constant().ok_or_else(refusal)?));
            *tree = Tree::empty();
            return Ok(());
        }
        let is_due = |sym: &Sym| is_inline(*sym) && (!self.only_transparent || sym.is(Flags::TRANSPARENT));
        if let Some(method) = tree.symbol().filter(is_due).filter(|_| !tree.ty.is_method()) {
            let mut lifted = Vec::new();
            self.expand_operands(tree, &mut lifted, owner, depth)?;
            self.expand_call(tree, method, owner, depth)?;
            *tree = Tree::block(lifted, tree.take());
            return Ok(());
        }
        if tree.calls("erasedValue") && !self.only_transparent && tree.symbol().is_some_and(library::is_intrinsic) {
            return Err(Diagnostic::unsupported(tree.span, "`erasedValue` outside an `inline match`"));
        }
        if let TreeKind::If(condition, then, otherwise) = &mut *tree.kind
            && depth > 0
        {
            match condition.calls(conditions::MARK) {
                true => self.expand_all(condition, owner, depth)?,
                false => self.expand(condition, owner, depth)?,
            }
            let Some(Constant::Boolean(holds)) = condition.foreseen_value() else {
                return [then, otherwise].into_iter().try_for_each(|branch| self.expand(branch, owner, depth));
            };
            let effect = Some(condition.take()).filter(|condition| condition.constant().is_none());
            *tree = Tree::block(Vec::from_iter(effect), if holds { then.take() } else { otherwise.take() });
            return self.expand(tree, owner, depth);
        }
        if let TreeKind::Match(Match { selector, cases, .. }) = &mut *tree.kind
            && selector.calls(conditions::MATCH_MARK)
        {
            let mut scrutinee = selector.arguments()[0].clone();
            if !scrutinee.calls("erasedValue") {
                self.expand_all(&mut scrutinee, owner, depth)?;
            }
            *tree = matching::reduce(scrutinee, cases, owner, depth, &mut |part| self.expand(part, owner, depth))?;
            return Ok(());
        }
        if depth > 0 && reduce::applies_literal(tree) {
            if let TreeKind::Apply(_, args) = &mut *tree.kind {
                args.iter_mut().try_for_each(|arg| self.expand(arg, owner, depth))?;
            }
            *tree = reduce::apply_literal(tree, owner)?;
            return self.expand(tree, owner, depth);
        }
        if let TreeKind::Block(statements, _) = &mut *tree.kind {
            statements.retain(|statement| !(statement.calls("summon") && self.surroundings.is_idle(statement.span)));
        }
        let inner = tree.owner_inside(owner);
        tree.try_each_child_mut(&mut |child| self.expand(child, inner, depth))?;
        if depth > 0 {
            reduce::fold(tree);
            projections::reduce(tree)?;
        }
        Ok(())
    }

    /// What an `inline if` or an `inline match` tests cannot wait for the second pass.
    fn expand_all(&mut self, tree: &mut Tree, owner: Sym, depth: u32) -> Result<()> {
        let outer = std::mem::replace(&mut self.only_transparent, false);
        let outcome = self.expand(tree, owner, depth);
        self.only_transparent = outer;
        outcome
    }

    /// Expands a call's receiver and arguments. The proxies of a receiver that is inlined too are lifted out.
    fn expand_operands(&mut self, call: &mut Tree, lifted: &mut Vec<Tree>, owner: Sym, depth: u32) -> Result<()> {
        match &mut *call.kind {
            TreeKind::Apply(function, args) => {
                self.expand_operands(function, lifted, owner, depth)?;
                let outer = self.is_in_argument;
                for (index, arg) in args.iter_mut().enumerate() {
                    let is_inline = function.ty.params().get(index).is_some_and(|param| param.sym.is(Flags::INLINE));
                    self.is_in_argument =
                        outer || is_inline && matches!(*arg.last_expression().kind, TreeKind::Function(_));
                    self.expand(arg, owner, depth)?;
                }
                self.is_in_argument = outer;
                Ok(())
            }
            TreeKind::TypeApply(function, _) => self.expand_operands(function, lifted, owner, depth),
            TreeKind::Select(receiver, _) => {
                let is_inlined = receiver.symbol().is_some_and(is_inline);
                self.expand(receiver, owner, depth)?;
                while is_inlined && let TreeKind::Block(proxies, result) = &mut *receiver.kind {
                    lifted.append(proxies);
                    *receiver = result.take();
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn expand_call(&mut self, call: &mut Tree, method: Sym, owner: Sym, depth: u32) -> Result<()> {
        self.expansions += 1;
        if depth == 0 {
            self.site = call.span;
        }
        if depth >= MAX_DEPTH {
            let message = format!("`{}` is inlined more than {MAX_DEPTH} times in a row", method.name().decode());
            return Err(Diagnostic::error("inline", call.span, message));
        }
        if self.expansions > MAX_EXPANSIONS {
            return Err(Diagnostic::limit(
                call.span,
                format!("more than {MAX_EXPANSIONS} calls are inlined in a file"),
            ));
        }
        let mut bindings = Bindings::new(owner);
        let mut proxies = Proxies::new(method, owner, call.span)?;
        let known = self.surroundings.definition(method, call.span)?;
        let mut body = match known.or_else(|| (!library::is_intrinsic(method)).then(|| inline_body(method))?) {
            Some(definition) => self.instantiate(call, &definition, &mut bindings, &mut proxies)?,
            None if method.name() == conditions::MARK => conditions::reduce(call, depth)?,
            None if method.is(Flags::DEFERRED) => {
                return Err(Diagnostic::unsupported(call.span, "a call of an abstract `inline` member"));
            }
            None if !method.is_method() || method.is_getter() => value(call)?,
            None if method.owner().is_named(boundary::OBJECT) => boundary::expand(call, owner, self.is_in_argument)?,
            None => library::expand(call, method, bindings.owner, &|ty| self.surroundings.summon(ty, self.site))?,
        };
        if !body.may_be_copied() {
            return Err(Work::refusal(call.span));
        }
        let outer = self.sees_opaque;
        self.sees_opaque |= proxies.is_some();
        self.expand(&mut body, owner, depth + 1)?;
        self.sees_opaque = outer;
        if method.is(Flags::TRANSPARENT) {
            narrow(&mut body);
            if depth == 0 && body.ty.is_unit() && !call.ty.is_unit() {
                return Err(Diagnostic::unsupported(call.span, "a structural call of a `transparent inline` method"));
            }
        }
        *call = bindings.around(body)?;
        if let Some(proxies) = proxies {
            *call = Tree::block(proxies.definitions(call), call.take());
        }
        Ok(())
    }

    fn instantiate(
        &mut self,
        call: &Tree,
        definition: &DefDef,
        bindings: &mut Bindings,
        proxies: &mut Option<Proxies>,
    ) -> Result<Tree> {
        let owner = bindings.owner;
        if proxies.is_some() && definition.sym.is(Flags::TRANSPARENT) {
            return Err(Diagnostic::unsupported(
                call.span,
                "a `transparent inline` method that can see into an opaque type",
            ));
        }
        let DefDef { sym: method, params, body } = definition;
        check_call(call, *method)?;
        if let Some(receiver) = call.receiver() {
            bind_receiver(receiver, method.owner(), body, bindings, owner)?;
            // scalac casts the receiver to reach a private method, and then never drops its local.
            bindings.keeps_receiver = method.is(Flags::PRIVATE);
        }
        for (param, ty) in type_params(method.info()).into_iter().zip(type_args(call)) {
            bindings.copier.substitute(param, ty);
        }
        let formals = method.info().param_lists().concat();
        for ((&param, formal), arg) in params.iter().flatten().zip(formals).zip(&packed_arguments(call, owner)?) {
            match proxies.as_mut().map(|it| it.argument(arg, &self.mentions, self.fresh)).transpose()?.flatten() {
                Some(named) => {
                    _ = self.mentions.insert(bindings.hold(param, formal.ty, arg.clone(), self.fresh)?, named)
                }
                None => bindings.argument(param, formal.ty, arg.clone(), self.fresh)?,
            }
        }
        if let Some(proxies) = proxies {
            proxies.bind_this(definition, self.sees_opaque, bindings, self.fresh)?;
        }
        let is_foreign = !self.local.contains_key(method);
        let body = bindings.instantiate(body, |copy| relocate(copy, is_foreign.then_some(call.span)))?;
        let casts_to_nothing = |tree: &Tree| tree.calls("asInstanceOf") && tree.ty.is_nothing();
        if body.any(&mut |tree| casts_to_nothing(tree)) && !definition.body.any(&mut |tree| casts_to_nothing(tree)) {
            return Err(Diagnostic::unsupported(call.span, "an `inline` method that casts to an inferred `Nothing`"));
        }
        let is_ascribed = method.span().is_none() && matches!(*body.kind, TreeKind::Typed(_));
        Ok(if is_ascribed || method.is(Flags::TRANSPARENT) { body } else { body.ascribed(call.ty).at(call.span) })
    }
}

/// Gives a body the type of what is left of it, in place of the declared one.
fn narrow(body: &mut Tree) {
    let mut branches: Vec<&mut Tree> = match &mut *body.kind {
        TreeKind::Block(_, result) => vec![result],
        TreeKind::If(_, then, otherwise) => vec![then, otherwise],
        TreeKind::Match(Match { cases, .. }) => cases.iter_mut().map(|case| &mut case.body).collect(),
        _ => return,
    };
    branches.iter_mut().for_each(|branch| narrow(branch));
    body.ty = union_of(&branches.iter().map(|branch| branch.ty.widen()).collect::<Vec<_>>());
}

/// A use of an `inline val` that the typer has left.
fn value(reference: &Tree) -> Result<Tree> {
    match reference.symbol().map(|sym| sym.info().final_result().kind()) {
        Some(TypeKind::Constant(value)) if reference.receiver().is_none_or(Tree::is_path) => {
            Ok(Tree::literal(value, reference.span))
        }
        _ => Err(Diagnostic::unsupported(reference.span, "an `inline val` of an object that has no name")),
    }
}

fn check_call(call: &Tree, method: Sym) -> Result<()> {
    let construct = match method.name().as_str() {
        "unapply" | "unapplySeq" => "an `inline` extractor",
        _ if trivial_yield::source(call).is_some() => "a `for` that yields its variable, where `map` is `inline`",
        _ if method.info().param_lists().concat().iter().any(|param| is_repeated_by_name(param.ty)) => {
            "an `inline` method's repeated parameter that is passed by name"
        }
        _ if call.receiver().is_some_and(|it| matches!(*it.kind, TreeKind::Super { .. })) => {
            "`super` before an `inline` method"
        }
        _ => return Ok(()),
    };
    Err(Diagnostic::unsupported(call.span, construct))
}

fn is_repeated_by_name(ty: Type) -> bool {
    matches!(ty.kind(), TypeKind::ByName(inner) | TypeKind::Repeated(inner) if matches!(inner.kind(), TypeKind::ByName(_) | TypeKind::Repeated(_)))
}

/// `this` stays itself within its own class, and a static object is named. Any other receiver is `val C_this`.
fn bind_receiver(receiver: &Tree, class: Sym, body: &Tree, bindings: &mut Bindings, owner: Sym) -> Result<()> {
    let static_object = |class: Sym| class.module().filter(|object| object.is_static());
    let uses = |outer: Sym| body.any(&mut |tree| matches!(*tree.kind, TreeKind::This(used) if used == outer));
    let outers = || class.owners().filter(|outer| outer.is_class() && *outer != class);
    if outers().any(|outer| static_object(outer).is_none() && (uses(outer) || !outer.type_params().is_empty())) {
        return Err(Diagnostic::unsupported(receiver.span, "an `inline` method that uses an outer object"));
    }
    match *receiver.kind {
        TreeKind::This(own) if own == class && !uses_outer_instance(body, class) => return Ok(()),
        _ if static_object(class).is_some() && receiver.is_path() => {}
        _ => bindings.evaluate(class, Name::new(&format!("{}_this", class.name())), receiver.clone()),
    }
    let prefix = bindings.value_of(class).map_or(receiver.ty, |proxy| proxy.ty);
    bindings.copier.see_from(prefix, class);
    for outer in outers().chain([class]).filter(|&outer| uses(outer) && !owner.is_inside(outer)) {
        if let Some(object) = static_object(outer).filter(|_| bindings.value_of(outer).is_none()) {
            bindings.substitute(outer, Tree::reference(object, receiver.span));
        }
    }
    Ok(())
}

/// One for each parameter.
fn packed_arguments(call: &Tree, owner: Sym) -> Result<Vec<Tree>> {
    match &*call.kind {
        TreeKind::Apply(function, args) => {
            let (mut all, mut own) = (packed_arguments(function, owner)?, args.clone());
            pack_repeated(&mut own, function.ty.params(), function.symbol(), call.span, owner)?;
            if let Some((sequence, param)) = own.last_mut().zip(function.ty.params().last())
                && function.ty.is_variadic()
            {
                let ty = param.ty.value_type();
                *sequence = Tree::new(TreeKind::Typed(sequence.take()), ty, call.span);
            }
            all.extend(own);
            Ok(all)
        }
        TreeKind::TypeApply(function, _) => packed_arguments(function, owner),
        _ => Ok(Vec::new()),
    }
}

fn uses_outer_instance(body: &Tree, class: Sym) -> bool {
    let is_outer = |used: Sym| used != class && class.is_inside(used) && !used.is_static_owner();
    body.any(&mut |tree| matches!(*tree.kind, TreeKind::This(used) if is_outer(used)))
}

/// Those of every clause.
fn type_params(signature: Type) -> Vec<Sym> {
    match signature.kind() {
        TypeKind::Poly { params, result } => [params, &type_params(result)].concat(),
        TypeKind::Method { result, .. } => type_params(result),
        _ => Vec::new(),
    }
}

pub fn type_args(call: &Tree) -> Vec<Type> {
    match &*call.kind {
        TreeKind::TypeApply(function, types) => [&type_args(function)[..], types].concat(),
        TreeKind::Apply(function, _) => type_args(function),
        _ => Vec::new(),
    }
}

/// Code from another file counts as being on the line of the call, and it has a real `else`, which is jumped over.
fn relocate(body: &mut Tree, call: Option<Span>) {
    fn relocate_pattern(pattern: &mut Pattern, span: Span) {
        pattern.span = span;
        pattern.subpatterns_mut().iter_mut().for_each(|inner| relocate_pattern(inner, span));
    }
    let Some(span) = call else { return };
    body.rewrite(&mut |tree| {
        tree.span = span;
        if let TreeKind::If(_, _, otherwise) = &mut *tree.kind
            && otherwise.constant() == Some(Constant::Unit)
        {
            *otherwise = Tree::new(TreeKind::Block(Vec::new(), otherwise.take()), Type::unit(), span);
        }
        tree.binders().into_iter().for_each(|sym| _ = sym.at(span));
        if let TreeKind::Match(Match { cases, .. }) | TreeKind::Try { catches: cases, .. } = &mut *tree.kind {
            cases.iter_mut().for_each(|case| relocate_pattern(&mut case.pattern, span));
        }
    });
}
