//! Types the arguments of a method whose type arguments are open variables.

use super::{Argument, formals_for, is_variadic};
use crate::compiler::diagnostic::Result;
use crate::compiler::symbols::Sym;
use crate::compiler::tree::Tree;
use crate::compiler::typer::Mode;
use crate::compiler::typer::context::Context;
use crate::compiler::typer::infer::blurred;
use crate::compiler::typer::variables::expect_result;
use crate::compiler::types::{Type, Variance, backtracking};

impl Context {
    /// The expected type bounds the variables first, and then each argument in turn.
    pub(super) fn open_arguments(&self, signature: Type, args: &[Argument], expected: Type) -> Result<Vec<Tree>> {
        let params = signature.params();
        let formals = formals_for(params, args.len());
        let single = if is_variadic(params) { params.len() - 1 } else { args.len() };
        let typed = |range: std::ops::Range<usize>| -> Result<Vec<Tree>> {
            range.map(|index| Ok(self.argument(&args[index], Mode::Value, formals[index].solved())?.tree)).collect()
        };
        let all = || {
            let syms: Vec<Sym> = params.iter().map(|param| param.sym).collect();
            expect_result(blurred(signature.result(), &syms), expected);
            let mut trees = typed(0..single)?;
            if let Some(&element) = formals.get(single) {
                // Numbers are harmonized only for the sake of the result's type.
                let mut shows = false;
                signature.result().for_each_variable(Variance::Covariant, &mut |var, _| {
                    shows |= element.open_variable() == Some(var)
                });
                let repeated = || typed(single..args.len());
                trees.extend(if shows { self.harmonized(element, repeated, |tree| tree)? } else { repeated()? });
            }
            Ok(trees)
        };
        backtracking(all, Result::is_ok)
    }
}
