//! Moves an argument of a parent's constructor into a static method, if it defines a function, a method or a class.
//!
//! before: `class C(x: Int) extends Base(() => x)`
//! after:  `class C(x: Int) extends Base(C$superArg$1(x)) { private static def C$superArg$1(x: Int) = () => x }`

use super::constructors::is_constructor_call;
use super::{Phase, declare};
use crate::compiler::diagnostic::{Diagnostic, Result};
use crate::compiler::name::FreshNames;
use crate::compiler::symbols::{Flags, Sym, SymKind, target};
use crate::compiler::tree::{DefDef, Tree, TreeKind, Unit};
use crate::compiler::types::Type;

pub(super) const PHASE: Phase = Phase { name: "superarguments", run, leaves: |_| true };

fn run(unit: &mut Unit) -> Result<()> {
    if !target().classes.hoists_super_arguments {
        return Ok(());
    }
    let mut fresh = std::mem::take(&mut unit.fresh);
    super::for_each_class(unit, &mut |class, members| {
        let mut hoister = Hoister { class, fresh: &mut fresh, methods: Vec::new() };
        members.iter_mut().try_for_each(|member| hoister.constructor(member))?;
        members.append(&mut hoister.methods);
        Ok(())
    })?;
    unit.fresh = fresh;
    Ok(())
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

    fn calls(&mut self, tree: &mut Tree, params: &[Sym]) -> Result<()> {
        let (is_call, span) = (is_constructor_call(tree), tree.span);
        match &mut *tree.kind {
            TreeKind::Apply(_, args) if is_call => {
                args.iter_mut().filter(|arg| needs_hoisting(arg)).try_for_each(|arg| self.hoist(arg, params))
            }
            // Named arguments are evaluated into locals first.
            TreeKind::Block(locals, call) if is_constructor_call(call) && locals.iter().any(needs_hoisting) => {
                Err(Diagnostic::unsupported(span, "a function among the named arguments of a parent's constructor"))
            }
            TreeKind::Block(..) => tree.try_each_child_mut(&mut |statement| self.calls(statement, params)),
            _ => Ok(()),
        }
    }

    fn hoist(&mut self, arg: &mut Tree, params: &[Sym]) -> Result<()> {
        let (class, span) = (self.class, arg.span);
        if !class.is_static() {
            return Err(Diagnostic::unsupported(
                span,
                "a function or a class in the parent's arguments of an inner class",
            ));
        }
        let suffix = if class.is_module_class() { "$" } else { "" };
        let name = self.fresh.next(&format!("{}{suffix}$superArg$", class.name()));
        let method =
            class.enter(Sym::new(SymKind::Method, name, class, Flags::PRIVATE | Flags::STATIC | Flags::SYNTHETIC));
        let copies: Vec<_> = params.iter().map(|&param| declare::copy_param(param, method)).collect();
        method.set_info(Type::poly(class.type_params(), Type::method(&copies, arg.ty.widen())));

        let passed = params.iter().map(|&param| Tree::ident(param, span)).collect();
        let callee = Tree::this(class, span).select(method).apply_types(&Type::references(class.type_params()));
        let mut body = std::mem::replace(arg, callee.apply(passed));
        body.give_locals_to(method);
        body.rewrite(&mut |tree| {
            if let TreeKind::Ident(sym) = &mut *tree.kind {
                *sym = params.iter().position(|param| param == sym).map_or(*sym, |index| copies[index]);
            }
        });
        self.methods.push(declare::uncurried(method, body, span));
        Ok(())
    }
}

/// Whether it defines code, or needs an instance that is not static.
fn needs_hoisting(arg: &Tree) -> bool {
    arg.any(&mut |tree| match *tree.kind {
        TreeKind::DefDef(_) | TreeKind::ClassDef(..) => true,
        TreeKind::New => tree.ty.class().is_some_and(|class| !class.is_static()),
        TreeKind::This(class) => !class.is_static_owner(),
        _ => false,
    })
}
