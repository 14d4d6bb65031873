//! Prints statements.

use super::Printer;
use crate::classfile::Kind;
use crate::views::Note;
use crate::views::java::expr::{Expr, Node, SourceLine};
use crate::views::java::stmt::{Action, Case, Catches, Clause, LabelId, LoopTest, Stmt};
use crate::views::java::types::{THROWABLE, Type};
use crate::views::java::variables::Var;

/// A block, a loop or a switch that is being printed.
pub(super) struct JumpTarget {
    label: LabelId,
    /// Whether `break` and `continue` without a label mean it.
    takes_break: bool,
    takes_continue: bool,
    is_named: bool,
}

impl<'a> Printer<'a> {
    pub(super) fn indented(&mut self, body: &[Stmt<'a>]) {
        self.scoped(|printer| printer.statements(body));
    }

    fn statements(&mut self, body: &[Stmt<'a>]) {
        self.depth += 1;
        body.iter().for_each(|stmt| self.statement(stmt));
        self.depth -= 1;
    }

    fn statement(&mut self, stmt: &Stmt<'a>) {
        let line = stmt.line;
        match &stmt.action {
            _ if stmt.is_elided() => {
                self.note(Note::Elided);
                self.end_line("…", line);
            }
            Action::If(condition, then, otherwise) => self.if_else(condition, then, otherwise, line),
            Action::Block(label, body) => self.labelled(*label, (false, false), |it| it.braced("{", body, line)),
            Action::Loop(label, test, body) => self.labelled(*label, (true, true), |it| it.looped(test, body, line)),
            Action::Switch(label, on, cases) => self.labelled(*label, (true, false), |it| it.switch(on, cases, line)),
            Action::Try(body, clauses) => self.try_catch(body, clauses, line),
            Action::Synchronized(lock, body) => {
                self.parenthesized("synchronized ", lock);
                self.braced(" {", body, line);
            }
            Action::Place(offset) => self.end_line(&format!("L{offset}:"), line),
            Action::Comment(text) => {
                self.note(Note::Unstructured);
                self.end_line(&format!("// {text}"), line);
            }
            action => {
                self.simple(action);
                self.end_line(";", line);
            }
        }
    }

    fn simple(&mut self, action: &Action<'a>) {
        match action {
            Action::Declare(var, value) => {
                self.declare(*var);
                value
                    .iter()
                    .for_each(|value| self.introduced(" = ", value, Some(self.method.variables.type_of_var(*var))));
            }
            Action::Assign(var, value) => self.assignment(*var, value),
            Action::Evaluate(expr) => self.expression(expr),
            Action::Return(None) => self.write("return"),
            Action::Return(Some(result)) => self.introduced("return ", result, self.method.result),
            Action::Throw(exception) => self.introduced("throw ", exception, None),
            Action::Break(label) => self.jump("break", *label, |target| target.takes_break),
            Action::Continue(label) => self.jump("continue", *label, |target| target.takes_continue),
            Action::Goto(offset) => self.write(&format!("goto L{offset}")),
            _ => unreachable!("a compound statement"),
        }
    }

    fn introduced(&mut self, introduction: &str, expr: &Expr<'a>, target: Option<Type<'a>>) {
        self.write(introduction);
        self.passed(expr, target);
    }

    fn parenthesized(&mut self, keyword: &str, expr: &Expr<'a>) {
        self.write(keyword);
        self.introduced("(", expr, None);
        self.write(")");
    }

    fn assignment(&mut self, var: Var, value: &Expr<'a>) {
        self.expression(&Expr::var(var));
        match (&value.node, &value.operands[..]) {
            (Node::Arithmetic(symbol, kind), [left, right]) if left.as_var() == Some(var) => match *symbol {
                "+" | "-" if *kind == Kind::Int && right.as_int() == Some(1) => self.write(&symbol.repeat(2)),
                _ => self.introduced(&format!(" {symbol}= "), right, None),
            },
            _ => self.introduced(" = ", value, Some(self.method.variables.type_of_var(var))),
        }
    }

    fn braced(&mut self, opening: &str, body: &[Stmt<'a>], line: SourceLine) {
        self.end_line(opening, line);
        self.indented(body);
        self.end_line("}", None);
    }

    fn if_else(&mut self, condition: &Expr<'a>, then: &[Stmt<'a>], otherwise: &[Stmt<'a>], line: SourceLine) {
        self.parenthesized("if ", condition);
        self.end_line(" {", line);
        self.indented(then);
        match otherwise {
            [] => self.end_line("}", None),
            [next @ Stmt { action: Action::If(..), .. }] => {
                self.write("} else ");
                self.statement(next);
            }
            _ => self.braced("} else {", otherwise, None),
        }
    }

    fn looped(&mut self, test: &LoopTest<'a>, body: &[Stmt<'a>], line: SourceLine) {
        match test {
            LoopTest::Forever => self.braced("while (true) {", body, line),
            LoopTest::Before(condition) => {
                self.parenthesized("while ", condition);
                self.braced(" {", body, line);
            }
            LoopTest::After(condition, test_line) => {
                self.end_line("do {", line);
                self.indented(body);
                self.parenthesized("} while ", condition);
                self.end_line(";", *test_line);
            }
        }
    }

    fn switch(&mut self, selector: &Expr<'a>, cases: &[Case<'a>], line: SourceLine) {
        self.parenthesized("switch ", selector);
        self.end_line(" {", line);
        self.depth += 1;
        // All the cases share one scope.
        self.scoped(|printer| cases.iter().for_each(|case| printer.case(case)));
        self.depth -= 1;
        self.end_line("}", None);
    }

    fn case(&mut self, case: &Case<'a>) {
        let line = case.body.first().and_then(|first| first.line);
        if case.keys.is_empty() {
            self.end_line("default:", line);
        }
        for key in &case.keys {
            self.introduced("case ", key, None);
            self.end_line(":", line);
        }
        self.statements(&case.body);
    }

    fn try_catch(&mut self, body: &[Stmt<'a>], clauses: &[Clause<'a>], line: SourceLine) {
        self.end_line("try {", line);
        self.indented(body);
        clauses.iter().for_each(|clause| self.scoped(|printer| printer.clause(clause)));
        self.end_line("}", None);
    }

    fn clause(&mut self, Clause { catches, body }: &Clause<'a>) {
        let line = body.iter().find_map(|stmt| stmt.line);
        let classes = match catches {
            Catches::Finally => {
                self.note(Note::Finally);
                self.end_line("} finally {", line);
                return self.indented(body);
            }
            Catches::Anything => {
                self.note(Note::Finally);
                &[THROWABLE][..]
            }
            Catches::Classes(classes) => classes,
        };
        self.write("} catch (");
        self.write_separated(classes.iter().copied(), " | ", Self::write_type);
        self.write(" ");
        // The parameter is the variable itself, unless that is needed after the clause too.
        let (parameter, rest) = match &body[..] {
            [Stmt { action: Action::Declare(var, Some(Expr { node: Node::Caught, .. })), .. }, rest @ ..] => {
                (*var, rest)
            }
            _ => (self.method.variables.parameter(None, THROWABLE), &body[..]),
        };
        self.bind(parameter);
        self.end_line(if *catches == Catches::Anything { ") { // finally" } else { ") {" }, line);
        self.indented(rest);
    }

    /// Prints a statement, and then gives it a label if a jump inside needed one.
    fn labelled(&mut self, label: LabelId, (takes_break, takes_continue): (bool, bool), print: impl FnOnce(&mut Self)) {
        let first = self.listing.lines.len();
        self.method.targets.push(JumpTarget { label, takes_break, takes_continue, is_named: false });
        print(self);
        if let Some(target) = self.method.targets.pop().filter(|target| target.is_named) {
            let name = self.label_name(label, target.takes_continue) + ": ";
            self.listing.lines[first].text.insert_str(self.depth * super::INDENT.len(), &name);
        }
    }

    fn jump(&mut self, keyword: &str, label: LabelId, takes: fn(&JumpTarget) -> bool) {
        self.write(keyword);
        if self.method.targets.iter().rfind(|target| takes(target)).is_none_or(|innermost| innermost.label != label)
            && let Some(target) = self.method.targets.iter_mut().rfind(|target| target.label == label)
        {
            target.is_named = true;
            let is_loop = target.takes_continue;
            let name = self.label_name(label, is_loop);
            self.text.extend([" ", &name]);
        }
    }

    fn label_name(&mut self, label: LabelId, is_loop: bool) -> String {
        if !self.method.labels.contains(&label) {
            self.method.labels.push(label);
        }
        let number = self.method.labels.iter().take_while(|&&other| other != label).count() + 1;
        format!("{}{number}", if is_loop { "loop" } else { "block" })
    }
}
