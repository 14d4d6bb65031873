//! Declares each variable as late and as far in as Java allows: in the innermost body that holds all its uses.

use rustc_hash::FxHashMap;

use super::stmt::{Action, Body, Stmt};
use super::variables::{Var, Variables};

/// A body, numbered in the order of a walk, and the index of a statement in it.
type Position = (usize, usize);

pub fn insert(body: &mut Body, variables: &Variables) {
    let mut finder = Finder { homes: vec![Vec::new(); variables.all.len()], path: Vec::new(), bodies: 0 };
    finder.visit(body);
    let mut due: FxHashMap<Position, Vec<Var>> = FxHashMap::default();
    for (index, home) in finder.homes.iter().enumerate().filter(|it| !variables.all[it.0].is_parameter) {
        if let Some(&position) = home.last() {
            due.entry(position).or_default().push(Var(index));
        }
    }
    if !due.is_empty() {
        declare(body, &mut due, &mut 0);
    }
}

struct Finder {
    /// For each variable, the path to its first use, cut short to where all its other uses are too.
    homes: Vec<Vec<Position>>,
    path: Vec<Position>,
    bodies: usize,
}

impl Finder {
    fn visit(&mut self, body: &[Stmt]) {
        self.bodies += 1;
        let id = self.bodies;
        for (index, stmt) in body.iter().enumerate() {
            self.path.push((id, index));
            if let Action::Assign(var, _) = stmt.action {
                self.mention(var);
            }
            stmt.expr().into_iter().for_each(|expr| expr.for_each_var(|var| self.mention(var)));
            stmt.bodies().into_iter().for_each(|inner| self.visit(inner));
            self.path.pop();
        }
    }

    fn mention(&mut self, var: Var) {
        let home = &mut self.homes[var.0];
        if home.is_empty() {
            home.clone_from(&self.path);
        }
        home.truncate(home.iter().zip(&self.path).take_while(|(a, b)| a.0 == b.0).count());
    }
}

fn declare(body: &mut Body, due: &mut FxHashMap<Position, Vec<Var>>, bodies: &mut usize) {
    *bodies += 1;
    let id = *bodies;
    for (index, mut stmt) in std::mem::take(body).into_iter().enumerate() {
        stmt.bodies_mut().into_iter().for_each(|inner| declare(inner, due, bodies));
        for var in due.remove(&(id, index)).unwrap_or_default() {
            match &mut stmt.action {
                Action::Assign(assigned, value) if *assigned == var => {
                    stmt.action = Action::Declare(var, Some(value.take()))
                }
                _ => body.push(Action::Declare(var, None).at(stmt.line)),
            }
        }
        body.push(stmt);
    }
}
