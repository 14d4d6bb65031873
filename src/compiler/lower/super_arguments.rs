//! Moves an argument of a parent's constructor into a method, if it defines a function, a method or a class.
//!
//! before: `class C(x: Int) extends Base(() => x)`
//! after:  `class C(x: Int) extends Base(C$superArg$1(x)) { private static def C$superArg$1(x: Int) = () => x }`

use super::constructors::is_constructor_call;

use super::uncurry::is_lambda_body;
use super::{Phase, declare};
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::name::FreshNames;
use crate::compiler::symbols::{Flags, Sym, SymKind, target};
use crate::compiler::tree::{DefDef, Tree, TreeKind, Unit};
use crate::compiler::types::Type;

pub(super) const PHASE: Phase = Phase { name: "superarguments", run, leaves: |_| true };

fn run(unit: &mut Unit) -> Result<()> {
    if target().classes.hoists_super_arguments {
        let Unit { trees, fresh, .. } = unit;
        hoist_in(trees, fresh)?;
    }
    Ok(())
}

/// The methods of any but a top-level class are its siblings.
fn hoist_in(statements: &mut Vec<Tree>, fresh: &mut FreshNames) -> Result<()> {
    for mut statement in std::mem::take(statements) {
        descend(&mut statement, fresh)?;
        let mut siblings = Vec::new();
        if let TreeKind::ClassDef(class, members) = &mut *statement.kind {
            let mut hoister = Hoister { class: *class, fresh, methods: Vec::new() };
            members.iter_mut().try_for_each(|member| hoister.constructor(member))?;
            if class.is_top_level() { members } else { &mut siblings }.append(&mut hoister.methods);
        }
        statements.extend([statement].into_iter().chain(siblings));
    }
    Ok(())
}

fn descend(tree: &mut Tree, fresh: &mut FreshNames) -> Result<()> {
    match &mut *tree.kind {
        TreeKind::ClassDef(_, members) => hoist_in(members, fresh),
        TreeKind::Block(statements, result) => hoist_in(statements, fresh).and_then(|()| descend(result, fresh)),
        _ => tree.try_each_child_mut(&mut |child| descend(child, fresh)),
    }
}

struct Hoister<'a> {
    class: Sym,
    fresh: &'a mut FreshNames,
    methods: Vec<Tree>,
}

impl Hoister<'_> {
    fn constructor(&mut self, member: &mut Tree) -> Result<()> {
        match &mut *member.kind {
            TreeKind::DefDef(DefDef { sym, params, body }) if sym.is_constructor() => {
                self.calls(body, &params.concat())
            }
            _ => Ok(()),
        }
    }

    /// A trait's arguments stay where they are.
    fn calls(&mut self, tree: &mut Tree, params: &[Sym]) -> Result<()> {
        let (is_call, span) =
            (is_constructor_call(tree) && !tree.symbol().is_some_and(|it| it.owner().is_trait()), tree.span);
        let is_auxiliary = tree.symbol().is_some_and(|callee| callee.owner() == self.class);
        match &mut *tree.kind {
            TreeKind::Apply(_, args)
                if is_call && is_auxiliary && args.iter().any(|arg| is_generic_function(arg, self.class)) =>
            {
                Err(Diagnostic::unsupported(span, "a generic function in the `this(…)` call of a generic class"))
            }
            TreeKind::Apply(_, args) if is_call => {
                args.iter_mut().filter(|arg| needs_hoisting(arg)).for_each(|arg| self.hoist(arg, params));
                Ok(())
            }
            // Named arguments are evaluated into locals first.
            TreeKind::Block(locals, call)
                if call.last_expression().symbol().is_some_and(|it| it.is_constructor() && !it.owner().is_trait())
                    && is_constructor_call(call.last_expression()) =>
            {
                let mut params = params.to_vec();
                for local in locals {
                    if let TreeKind::ValDef(sym, value) = &mut *local.kind {
                        if needs_hoisting(value) {
                            self.hoist(value, &params);
                        }
                        params.push(*sym);
                    }
                }
                self.calls(call, &params)
            }
            TreeKind::Block(..) => tree.try_each_child_mut(&mut |statement| self.calls(statement, params)),
            _ => Ok(()),
        }
    }

    fn declare_method(&mut self) -> Sym {
        let class = self.class;
        let suffix = if class.is_module_class() { "$" } else { "" };
        let name = self.fresh.next(&format!("{}{suffix}$superArg$", class.name()));
        let member = |owner: Sym, flags| owner.enter(Sym::new(SymKind::Method, name, owner, flags | Flags::PRIVATE));
        match class {
            _ if class.is_top_level() => member(class, Flags::SYNTHETIC | Flags::STATIC),
            _ if class.is_local() => Sym::new(SymKind::Method, name, class.owner(), Flags::SYNTHETIC),
            _ => member(class.owner(), Flags::SYNTHETIC),
        }
    }

    fn hoist(&mut self, arg: &mut Tree, params: &[Sym]) {
        let (class, method, span) = (self.class, self.declare_method(), arg.span);
        let copies: Vec<_> = params.iter().map(|&param| declare::copy_param(param, method)).collect();
        let result =
            arg.ty.args().last().filter(|_| is_by_name(arg)).map_or(arg.ty.widen(), |&given| Type::by_name(given));
        method.set_info(Type::poly(class.type_params(), Type::method(&copies, result)));

        let passed = params.iter().map(|&param| Tree::ident(param, span)).collect();
        let callee =
            if method.is_local() { Tree::ident(method, span) } else { Tree::this(method.owner(), span).select(method) };
        let callee = callee.apply_types(&Type::references(class.type_params()));
        let call = callee.apply(passed).with_type(arg.ty.widen());
        let mut body = std::mem::replace(arg, call);
        body.give_locals_to(method);
        body.rewrite(&mut |tree| match &mut *tree.kind {
            TreeKind::Ident(sym) => *sym = params.iter().position(|it| it == sym).map_or(*sym, |index| copies[index]),
            TreeKind::ClassDef(inner, _) if !class.is_top_level() && inner.is(Flags::IN_CONSTRUCTOR) => {
                move_out(*inner)
            }
            _ => {}
        });
        self.methods.push(declare::uncurried(method, body, span));
    }
}

/// A class from a parent's arguments now belongs to the class around, but never to a static object.
fn move_out(class: Sym) {
    class.remove_flags(Flags::IN_CONSTRUCTOR);
    if class.owner().enclosing_class().is_some_and(Sym::is_static_owner) {
        class.add_flags(Flags::NO_OUTER);
    }
}

/// Whether it defines code, or makes an instance of an inner class.
fn needs_hoisting(arg: &Tree) -> bool {
    arg.any(&mut |tree| match *tree.kind {
        TreeKind::DefDef(_) | TreeKind::ClassDef(..) => true,
        TreeKind::New => tree.ty.class().is_some_and(|class| !class.is_static()),
        _ => false,
    })
}

/// The types in such a function refer to the class's type parameters, not to the constructor's.
fn is_generic_function(arg: &Tree, class: Sym) -> bool {
    matches!(*arg.last_expression().kind, TreeKind::Function(_)) && arg.ty.mentions(class.type_params())
}

/// The method that holds a by-name argument is synthetic, where a lambda's is an artifact.
pub(super) fn is_thunk(method: Sym) -> bool {
    is_lambda_body(method) && !method.is(Flags::ARTIFACT | Flags::ERASED)
}

fn is_by_name(arg: &Tree) -> bool {
    matches!(&*arg.kind, TreeKind::Block(definitions, _) if definitions.iter().filter_map(Tree::defined).any(is_thunk))
}
