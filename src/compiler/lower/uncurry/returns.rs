//! A `return` in a closure throws an exception, which its method catches.
//!
//! before: `def f: Int = { xs.foreach(x => return x); 0 }`
//! after:
//! ```scala
//! def f: Int = {
//!   val key = new Object
//!   try { xs.foreach(x => throw new NonLocalReturnControl(key, x)); 0 }
//!   catch { case ex: NonLocalReturnControl[Int] => if (ex.key eq key) ex.value else throw ex }
//! }
//! ```

use super::{Place, Uncurry};
use crate::compiler::diagnostic::Result;
use crate::compiler::lower::declare;
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{Case, DefDef, Pattern, PatternKind, Tree, TreeKind};
use crate::compiler::types::Type;

const CONTROL: &str = "scala.runtime.NonLocalReturnControl";

/// Whether what `owner` holds runs as part of `method` itself.
pub(super) fn is_local(method: Sym, owner: Sym) -> bool {
    owner.owners().find(|owner| owner.is_method() || owner.is_class() || owner.is(Flags::LAZY)) == Some(method)
}

impl Uncurry<'_> {
    pub(super) fn non_local_return(&mut self, tree: &mut Tree, place: Place) -> Result<()> {
        let TreeKind::Return { method, value } = &mut *tree.kind else { return Ok(()) };
        self.visit(value, place.among_operands())?;
        let new_key =
            || declare::value(self.fresh.next("nonLocalReturnKey"), *method, Flags::SYNTHETIC, Type::object());
        let key = Tree::ident(*self.return_keys.entry(*method).or_insert_with(new_key), tree.span);
        *tree = create(Type::known(CONTROL, &[value.ty.widen()]), vec![key, value.take()], tree).throw();
        Ok(())
    }

    pub(super) fn catch_returns(&mut self, method: &mut DefDef, place: Place) -> Result<()> {
        let Some(key) = self.return_keys.remove(&method.sym) else { return Ok(()) };
        let (result, span) = (method.sym.info().final_result(), method.body.span);
        let control = Type::known(CONTROL, &[result]);
        let caught = declare::value("ex", method.sym, Flags::empty(), control);
        let exception = || Tree::ident(caught, span);
        let is_ours = exception().select_named("key").is_identical_to(Tree::ident(key, span));
        let mut handler = Tree::if_else(is_ours, exception().select_named("value"), exception().throw(), result);
        self.visit(&mut handler, place)?;

        let test = Pattern::new(PatternKind::Typed { tested: control, tag: Tree::empty() }, control, span);
        let pattern = Pattern::new(PatternKind::Bind(caught, test), control, span);
        let catches = vec![Case { pattern, guard: Tree::empty(), body: handler }];
        let definition = Tree::val_def(key, create(Type::object(), Vec::new(), &method.body), span);
        let attempt = TreeKind::Try { body: method.body.take(), catches, finalizer: Tree::empty() };
        method.body = Tree::block(vec![definition], Tree::new(attempt, result, span));
        Ok(())
    }
}

fn create(ty: Type, args: Vec<Tree>, near: &Tree) -> Tree {
    Tree::construct(ty, ty.class().expect("a class").constructors()[0], near.span).apply(args)
}
