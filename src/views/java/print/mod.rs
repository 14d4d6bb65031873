//! Prints classes in the style of JAD: erased types, short class names, and members in the order of the class file.

mod class;
mod expression;
mod statement;

use rustc_hash::FxHashSet;

use super::expr::SourceLine;
use super::names::{self, Imports};
use super::stmt::LabelId;
use super::types::Type;
use super::variables::{Var, Variables};
use crate::classfile::ClassFile;
use crate::views::roles::Program;
use crate::views::{Line, Listing, Note};

const INDENT: &str = "    ";

/// The classes of one package, under their imports.
pub fn unit<'a>(classes: &'a [ClassFile<'a>], program: &Program<'a>) -> anyhow::Result<Listing> {
    let mut printer = Printer::new(Imports::new(classes, program)?);
    for class in classes {
        printer.separate();
        let printed = program
            .methods(class)
            .and_then(|methods| super::with_stack_for(&methods, || printer.class(class, &methods, program)));
        printed.map_err(|cause| crate::views::unreadable(class.name(), cause))?;
    }
    let mut unit = Listing::default();
    if !printer.imports.package.is_empty() {
        unit.push(format!("package {};", printer.imports.package.replace('/', ".")), None);
    }
    printer.imports.needed().into_iter().for_each(|class| unit.push(format!("import {class};"), None));
    if !unit.lines.is_empty() {
        unit.define(0, "", Some("imports")).is_boilerplate = true;
        unit.push("", None);
    }
    unit.append(printer.listing);
    Ok(unit)
}

struct Printer<'a> {
    imports: Imports<'a>,
    listing: Listing,
    /// The line that is being written, and its notes.
    text: String,
    notes: Vec<Note>,
    depth: usize,
    class_name: &'a str,
    /// The name and the descriptor of each.
    private_methods: Vec<(&'a str, &'a str)>,
    method: MethodScope<'a>,
}

#[derive(Default)]
struct MethodScope<'a> {
    variables: Variables<'a>,
    result: Option<Type<'a>>,
    names: Vec<String>,
    /// The variables that are in scope, outermost first.
    visible: Vec<Var>,
    visible_names: FxHashSet<String>,
    /// The statements that a jump can name, outermost first.
    targets: Vec<statement::JumpTarget>,
    labels: Vec<LabelId>,
}

impl<'a> Printer<'a> {
    fn new(imports: Imports<'a>) -> Self {
        let (listing, text, notes, private_methods, method) = Default::default();
        Printer { imports, listing, text, notes, depth: 0, class_name: "", private_methods, method }
    }

    fn write(&mut self, text: &str) {
        self.text.push_str(text);
    }

    fn write_type(&mut self, of: Type<'a>) {
        self.imports.write(of, &mut self.text);
    }

    fn write_separated<T>(&mut self, items: impl IntoIterator<Item = T>, between: &str, write: impl Fn(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            self.write(if index == 0 { "" } else { between });
            write(self, item);
        }
    }

    fn note(&mut self, note: impl Into<Option<Note>>) {
        self.notes.extend(note.into().filter(|note| !self.notes.contains(note)));
    }

    fn end_line(&mut self, ending: &str, source_line: SourceLine) {
        let mut text = String::with_capacity(self.depth * INDENT.len() + self.text.len() + ending.len());
        text.extend(std::iter::repeat_n(INDENT, self.depth).chain([&self.text, ending]));
        self.text.clear();
        self.listing.lines.push(Line { text, source_line, notes: std::mem::take(&mut self.notes) });
    }

    /// Leaves a line blank, except at the start of the text or of a class.
    fn separate(&mut self) {
        if self.listing.lines.last().is_some_and(|line| !line.text.ends_with('{')) {
            self.listing.push("", None);
        }
    }

    fn is_visible(&self, name: &str) -> bool {
        self.method.visible_names.contains(name)
    }

    /// Brings a variable into scope and writes its name. Java lets no variable hide another.
    fn bind(&mut self, var: Var) {
        let variables = &self.method.variables;
        let given = variables[var].name;
        let wanted = given.map_or_else(|| names::invent(variables.type_of_var(var)), str::to_owned);
        // An invented name must not take one that the source uses further down.
        let is_taken = |name: &str| {
            self.is_visible(name)
                || names::is_keyword(name)
                || (Some(name) != given && variables.all.iter().any(|other| other.name == Some(name)))
        };
        let mut candidates = [wanted.clone()].into_iter().chain((2..).map(|number| format!("{wanted}{number}")));
        let name = candidates.find(|name| !is_taken(name)).unwrap_or_default();
        self.write(&name);
        self.method.names.resize(self.method.variables.all.len(), String::new());
        self.method.visible_names.insert(name.clone());
        self.method.names[var.0] = name;
        self.method.visible.push(var);
    }

    fn declare(&mut self, var: Var) {
        self.write_type(self.method.variables.type_of_var(var));
        self.write(" ");
        self.bind(var);
    }

    /// Forgets afterwards the variables that `print` brings into scope.
    fn scoped(&mut self, print: impl FnOnce(&mut Self)) {
        let visible = self.method.visible.len();
        print(self);
        for var in self.method.visible.drain(visible..) {
            self.method.visible_names.remove(&self.method.names[var.0]);
        }
    }
}
