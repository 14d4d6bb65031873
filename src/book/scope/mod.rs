//! Chapter scope: a block sees what the blocks before it defined, and the newest definition of a name wins.
//!
//! Each block is one small compilation against earlier ones, as if they were jars, so a chapter costs linear time.
//!
//! | Step | Module |
//! |---|---|
//! | Cut the block into items. | [`item`] |
//! | Choose the earlier definitions that it may see. | [`plan`] |
//! | Write it as a Scala file. | [`unit`] |
//! | Record what it defines. | [`table`] |

mod item;
mod plan;
mod table;
mod unit;

use std::rc::Rc;

use anyhow::Result;
use rustc_hash::FxHashMap;

pub use unit::Unit;

use super::engine::{Engine, Verdict};
use super::mapped::Mapped;
use crate::compiler::{Diagnostic, Fault, Span, Target};
use item::{Item, Items, Kind, Reading};
use plan::Plan;
use table::{Id, Table};

pub enum Attempt<T> {
    Compiled(Unit, Rc<T>),
    Failed(Unit, Vec<Diagnostic>),
    /// Not meant as a whole program. It holds the reason.
    Fragment(&'static str),
}

pub struct Scope<E: Engine> {
    pub engine: E,
    /// Decides how blocks are read and written.
    target: &'static Target,
    table: Table,
    outputs: Vec<Rc<E::Output>>,

    /// Whether a carried wildcard import offers a name.
    offers: FxHashMap<(Id, String), bool>,
}

impl<E: Engine> Scope<E> {
    pub fn new(engine: E, target: &'static Target) -> Self {
        Self { engine, target, table: Table::default(), outputs: Vec::new(), offers: FxHashMap::default() }
    }

    pub fn reset(&mut self) {
        self.table = Table::default();
        self.outputs.clear();

        self.offers.clear();
    }

    /// Compiles a block, and keeps its definitions if it compiles.
    pub fn add(&mut self, code: &Mapped) -> Result<Attempt<E::Output>> {
        let attempt = self.read_and_add(code)?;
        let is_rejected =
            matches!(&attempt, Attempt::Failed(_, errors) if errors.iter().all(|it| it.fault == Fault::Author));
        Ok(if is_rejected && item::hints_at_elision(code.text()) { Attempt::Fragment(item::ELISION) } else { attempt })
    }

    fn read_and_add(&mut self, code: &Mapped) -> Result<Attempt<E::Output>> {
        match item::read(code, self.target) {
            Reading::Items(items) if items.has_bare_signature => {
                Ok(Attempt::Fragment("it has a signature without a body"))
            }
            Reading::Items(items) => self.add_items(&items),
            Reading::Elision => Ok(Attempt::Fragment(item::ELISION)),
            Reading::Unparsed(_) if self.engine.has_own_parser() => {
                match self.add_items(&Items::opaque(code, Kind::File))? {
                    Attempt::Failed(..) => self.add_items(&Items::opaque(code, Kind::Statement)),
                    compiled => Ok(compiled),
                }
            }
            Reading::Unparsed(error) if error.fault != Fault::Author => {
                self.decline(&Items::guessed(code), Unit::verbatim(code), vec![error])
            }
            Reading::Unparsed(error) => Ok(Attempt::Failed(Unit::verbatim(code), vec![error])),
        }
    }

    /// Compiles a block that should fail. Nothing is done to rescue it, and it leaves no trace.
    pub fn try_out(&mut self, code: &Mapped) -> Result<Attempt<E::Output>> {
        let items = match item::read(code, self.target) {
            Reading::Items(items) => items,
            Reading::Elision => return Ok(Attempt::Fragment(item::ELISION)),
            Reading::Unparsed(_) if self.engine.has_own_parser() => Items::opaque(code, Kind::Statement),
            Reading::Unparsed(error) => return Ok(Attempt::Failed(Unit::verbatim(code), vec![error])),
        };
        let (unit, verdict) = self.attempt(&mut Plan::in_scope(&self.table, &items), &items)?;
        Ok(match verdict {
            Ok(output) => Attempt::Compiled(unit, Rc::new(output)),
            Err(errors) => Attempt::Failed(unit, self.table.excuse(&items).map_or(errors, |excuse| vec![excuse])),
        })
    }

    fn add_items(&mut self, items: &Items) -> Result<Attempt<E::Output>> {
        let mut plan = Plan::in_scope(&self.table, items).without_repeated_implicits(&self.table, items);
        // The error to report is the last one met while the whole scope was there.
        let mut failure = None;
        loop {
            let (unit, verdict) = self.attempt(&mut plan, items)?;
            let errors = match verdict {
                Ok(output) => return Ok(self.keep(plan, items, unit, output)),
                Err(errors) if errors.iter().any(|error| error.fault != Fault::Author) => {
                    return self.decline(items, unit, errors);
                }
                Err(errors) => errors,
            };
            let next = plan.fallback(&self.table, items, &errors);
            let (unit, errors) = failure.take().filter(|_| plan.is_reduced).unwrap_or((unit, errors));
            match (next, self.table.excuse(items)) {
                (Some(next), _) => (plan, failure) = (next, Some((unit, errors))),
                (None, Some(excuse)) => return self.decline(items, unit, vec![excuse]),
                (None, None) => {
                    let errors = self.table.explain(items, &unit, errors);
                    return Ok(Attempt::Failed(unit, errors));
                }
            }
        }
    }

    fn attempt(&mut self, plan: &mut Plan, items: &Items) -> Result<(Unit, Verdict<E::Output>)> {
        if let Some(declined) = self.table.declined_class(items) {
            return Ok((Unit::verbatim(&items.code), Err(vec![declined])));
        }
        for (wildcard, name) in plan.possible_clashes(&self.table, items) {
            if self.offers(plan, wildcard, &name)? {
                plan.settle_clash(&self.table, items, wildcard, name);
            }
        }
        let unit = Unit::new(&self.table, plan, items, self.target);
        let verdict = self.compile(plan, &unit)?;
        Ok((unit, verdict))
    }

    /// Asks the compiler, since only it knows what `mutable._` holds.
    fn offers(&mut self, plan: &Plan, wildcard: Id, name: &str) -> Result<bool> {
        let question = (wildcard, name.to_owned());
        if let Some(&answer) = self.offers.get(&question) {
            return Ok(answer);
        }
        let answer = self.compile(plan, &Unit::probe(&self.table, plan, wildcard, name, self.target))?.is_ok();
        if plan.borrowed.is_empty() {
            self.offers.insert(question, answer);
        }
        Ok(answer)
    }

    fn compile(&self, plan: &Plan, unit: &Unit) -> Result<Verdict<E::Output>> {
        let used = plan.used.iter().map(|&id| &self.table[id]).filter(|it| !it.item.kind.is_import());
        let mut indices: Vec<usize> = used.map(|it| it.output).chain(plan.files.iter().copied()).collect();
        indices.sort_unstable();
        indices.dedup();
        let earlier: Vec<&E::Output> = indices.into_iter().map(|index| &*self.outputs[index]).collect();
        self.engine.compile(&unit.source(), &earlier)
    }

    fn keep(&mut self, plan: Plan, items: &Items, unit: Unit, output: E::Output) -> Attempt<E::Output> {
        let index = self.outputs.len();
        if items.is_whole_file() {
            self.table.files.push(index);
        } else {
            self.table.record(plan, items, &unit, index);
        }
        Attempt::Compiled(unit, Rc::clone(self.outputs.push_mut(Rc::new(output))))
    }

    /// The block may well be valid, so later blocks must neither be blamed for using it nor see what it replaces.
    fn decline(&mut self, items: &Items, unit: Unit, errors: Vec<Diagnostic>) -> Result<Attempt<E::Output>> {
        self.table.decline(Plan::alone(&self.table, items), items);
        let imports: Vec<Rc<Item>> = items.list.iter().filter(|item| item.kind.is_import()).cloned().collect();
        if !imports.is_empty() && imports.len() < items.list.len() {
            self.add_items(&Items::of(imports))?;
        }
        Ok(Attempt::Failed(unit, errors))
    }
}

fn depends_on_declined(what: &str) -> Diagnostic {
    Diagnostic::unsupported(Span::default(), format_args!("an earlier block, which defines {what}"))
}
