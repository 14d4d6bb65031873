//! The Java view: a decompiler that knows what scalac writes. It sees class files and never the compiler's trees.
//!
//! Every step keeps the meaning and the order of the code, so a method is right after whichever steps apply to it.
//!
//! | Step | What it makes |
//! |---|---|
//! | [`flow`], [`variables`] | Basic blocks, `try` statements, and variables in place of slots. |
//! | [`finalizers`] | One `finally` of a finaliser's copies. |
//! | [`stack`], [`instructions`], [`dynamic`] | Expressions in place of the operand stack. |
//! | [`conditions`], [`temporaries`] | `&&`, `\|\|`, `?:`, and larger expressions. |
//! | [`nesting`], [`structure`] | Nested statements in place of jumps; or else [`gotos`]. |
//! | [`idioms`] | `synchronized` and string concatenation. |
//! | [`typing`], [`conversions`] | Booleans, characters, and the casts that Java needs. |
//! | [`declarations`], [`constructors`], [`print`] | The text. |

mod conditions;
mod constructors;
mod conversions;
mod declarations;
mod dynamic;
mod expr;
mod finalizers;
mod flow;
mod gotos;
mod graph;
mod idioms;
mod instructions;
mod names;
mod nesting;
mod print;
mod stack;
mod stmt;
mod structure;
mod temporaries;
mod types;
mod typing;
mod variables;

use rayon::prelude::*;

use self::flow::Flow;
use self::stmt::{Action, Body, Stmt};
use self::types::MethodType;
use self::variables::Variables;
use super::Listing;
use super::roles::{Method, Program};
use crate::classfile::{self, BootstrapMethod, ClassFile, Code, Error, Insn, Op};

/// Each run of classes from one package, with its imports.
pub(super) fn units<'a>(classes: &'a [ClassFile<'a>], program: &Program<'a>) -> anyhow::Result<Vec<Listing>> {
    let units: Vec<_> = classes.chunk_by(|a, b| names::package_of(a.name()) == names::package_of(b.name())).collect();
    units.par_iter().map(|unit| print::unit(unit, program)).collect()
}

/// What the methods of one class share.
struct Context<'c, 'a> {
    program: &'c Program<'a>,
    class: &'a ClassFile<'a>,
    methods: &'c [Method<'a>],
    bootstraps: &'c [BootstrapMethod<'a>],
}

struct Decompiled<'a> {
    variables: Variables<'a>,
    /// None for an abstract or native method.
    body: Option<Body<'a>>,
}

/// Why a step cannot go on.
enum Obstacle {
    /// The code is valid, and this is what Java cannot say about it.
    Shape(&'static str),
    Corrupt(Error),
}

impl Obstacle {
    fn corrupt(what: &str) -> Self {
        Obstacle::Corrupt(Error::Corrupt(what.to_owned()))
    }
}

impl From<Error> for Obstacle {
    fn from(error: Error) -> Self {
        Obstacle::Corrupt(error)
    }
}

/// A method's trees can be as deep as it has instructions, so one with more than this gets a stack of its own.
const SHALLOW_METHOD: usize = 300;
const STACK_PER_INSTRUCTION: usize = 16 << 10;

/// Runs `work`, which may recurse as deeply as these methods are long.
fn with_stack_for<T: Send>(methods: &[Method], work: impl FnOnce() -> T + Send) -> T {
    let longest = methods.iter().map(|method| method.lines.len()).max().unwrap_or(0);
    if longest <= SHALLOW_METHOD {
        return work();
    }
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(longest * STACK_PER_INSTRUCTION).spawn_scoped(scope, work);
        thread.expect("cannot start a thread").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn decompile<'a>(context: &Context<'_, 'a>, method: &Method<'a>) -> classfile::Result<Decompiled<'a>> {
    let table = method.code.as_ref().map(Code::local_variables).transpose()?.unwrap_or_default();
    let header = Variables::of_header(context.class.name(), &method.member, &table)?;
    let Some(code) = &method.code else { return Ok(Decompiled { variables: header, body: None }) };
    let (mut body, mut variables) = match recover_statements(context, method, code, header.clone(), &table) {
        Ok(recovered) => recovered,
        Err(Obstacle::Shape(why)) => (vec![Action::Comment(format!("See the bytecode: {why}.")).at(None)], header),
        Err(Obstacle::Corrupt(Error::Corrupt(what))) => {
            return classfile::corrupt(format!("in `{}`, {what}", method.member.name));
        }
        Err(Obstacle::Corrupt(error)) => return Err(error),
    };
    let result = MethodType::parse(method.member.descriptor)?.result;
    idioms::restore(&mut body, &mut variables);
    variables.infer(&body, result);
    conversions::insert(&mut body, &mut variables, context, result);
    idioms::spread_conditionals(&mut body);
    idioms::drop_final_returns(&mut body);
    declarations::insert(&mut body, &variables);
    Ok(Decompiled { variables, body: Some(body) })
}

/// Tries for the most readable form first: with `finally`, then with its copies, and last with `goto`.
fn recover_statements<'a>(
    context: &Context<'_, 'a>,
    method: &Method<'a>,
    code: &Code<'a>,
    mut variables: Variables<'a>,
    table: &[classfile::LocalVariable<'a>],
) -> Result<(Body<'a>, Variables<'a>), Obstacle> {
    if code.instructions.iter().any(|insn| matches!(insn, Insn::Jump(Op::Jsr, _) | Insn::Ret(_))) {
        return Err(Obstacle::Shape("it has a subroutine"));
    }
    let rows = flow::essential_rows(&code.instructions, &code.handlers);
    let flow = Flow::new(&code.instructions, &rows, &[])?;
    let vars = variables.find(&flow, table)?;
    let graph_of = |flow: &Flow<'_, 'a>| {
        let mut graph = stack::eliminate(context, flow, variables.clone(), &vars, &method.lines)?;
        conditions::simplify(&mut graph);
        Ok::<_, Obstacle>(graph)
    };
    let nested = |flow: &Flow<'_, 'a>| {
        let mut graph = graph_of(flow)?;
        let scopes = nesting::nest(&graph)?;
        Ok((structure::statements(&mut graph, scopes)?, graph.variables))
    };
    if let Some(merged) = finalizers::merge(&code.instructions, &rows, &vars)
        && let Ok(recovered) = nested(&Flow::new(&merged.code, &merged.rows, &merged.finalizers)?)
    {
        return Ok(recovered);
    }
    nested(&flow).or_else(|obstacle| {
        let Obstacle::Shape(why) = obstacle else { return Err(obstacle) };
        let mut graph = graph_of(&flow)?;
        let warning: Stmt = Action::Comment(format!("Not valid Java, because {why}.")).at(None);
        Ok(([warning].into_iter().chain(gotos::statements(&mut graph, &code.offsets)).collect(), graph.variables))
    })
}
