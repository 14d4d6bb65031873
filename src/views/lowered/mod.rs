//! The Lowered view: the tree in the notation of `scalac -print`. It can show the tree after any phase.

mod definitions;
mod expressions;
mod names;

use indexmap::IndexMap;

use super::Listing;
use super::listing::USUAL_LENGTH;
use crate::compiler::Span;
use crate::compiler::symbols::Sym;
use crate::compiler::tree::{Tree, Unit};

/// The last phase before `scalac -print` prints.
pub const PHASE: &str = "cleanup";

/// Must be called while lowering runs, since that changes symbols only for as long as it lasts.
pub fn listing(unit: &Unit) -> Listing {
    let mut packages: IndexMap<Sym, Vec<&Tree>> = IndexMap::new();
    for (class, tree) in unit.trees.iter().filter_map(|tree| Some((tree.defined()?, tree))) {
        packages.entry(class.enclosing_package()).or_default().push(tree);
    }
    let mut printer = Printer { unit, listing: Listing::default(), depth: 0, class: None };
    packages.into_iter().for_each(|(package, classes)| printer.package(package, classes));
    printer.listing
}

struct Printer<'a> {
    unit: &'a Unit,
    listing: Listing,
    depth: usize,
    /// The class that is being printed.
    class: Option<Sym>,
}

impl Printer<'_> {
    fn package(&mut self, package: Sym, classes: Vec<&Tree>) {
        self.new_line(None);
        self.write(format_args!("package {} ", names::package(package)));
        self.braced(classes, ";", Self::statement);
    }

    fn write(&mut self, text: impl std::fmt::Display) {
        use std::fmt::Write;
        let line = self.listing.lines.last_mut().expect("a line is always open");
        write!(line.text, "{text}").expect("a string takes any text");
    }

    fn new_line(&mut self, origin: Option<Span>) {
        let origin = origin.filter(|&span| span != Span::default());
        let mut text = String::with_capacity(USUAL_LENGTH);
        text.extend(std::iter::repeat_n("  ", self.depth));
        self.listing.push(text, origin.map(|span| self.unit.lines.line(span.point)));
    }

    /// Prints a tree from the start of a line.
    fn statement(&mut self, tree: &Tree) {
        let start = self.listing.lines.len();
        self.new_line(Some(tree.span));
        self.tree(tree);
        match tree.defined() {
            Some(class) if class.is_class() => _ = self.listing.define(start, &names::binary(class), None),
            Some(member) if member.owner().is_class() => {
                self.listing.define(start, &names::binary(member.owner()), Some(&member.name()));
            }
            _ => {}
        }
    }

    fn indented(&mut self, tree: &Tree) {
        self.depth += 1;
        self.statement(tree);
        self.depth -= 1;
    }

    /// `print` starts each item's line.
    fn braced<T>(&mut self, items: impl IntoIterator<Item = T>, separator: &str, print: impl FnMut(&mut Self, T)) {
        self.write("{");
        self.rest_of_braces(items, separator, print);
    }

    fn rest_of_braces<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        separator: &str,
        print: impl FnMut(&mut Self, T),
    ) {
        self.depth += 1;
        self.separated(items, separator, print);
        self.depth -= 1;
        self.new_line(None);
        self.write("}");
    }

    fn separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        separator: &str,
        mut print: impl FnMut(&mut Self, T),
    ) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.write(separator);
            }
            print(self, item);
        }
    }

    fn list<T>(
        &mut self,
        [open, close]: [&str; 2],
        items: impl IntoIterator<Item = T>,
        print: impl FnMut(&mut Self, T),
    ) {
        self.write(open);
        self.separated(items, ", ", print);
        self.write(close);
    }
}
