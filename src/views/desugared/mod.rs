//! The Desugared view: the typed tree as valid Scala, with all that the typer worked out written down.
//!
//! before: `for (i <- 1 to 3 if i > 1) println(i)`
//! after:  `intWrapper(1).to(3).withFilter((i: Int) => i.>(1)).foreach[Unit]((i: Int) => println(i))`
//!
//! Members that the compiler adds are left to the other views. Symbols change as they are lowered, so this must be
//! printed straight after typing.

mod classes;
mod definitions;
mod enums;
mod expressions;
mod literals;
mod names;
mod notation;
mod patterns;
#[cfg(test)]
mod tests;
mod text;
mod types;

use rustc_hash::FxHashMap;

use super::Listing;
use crate::compiler::Span;
use crate::compiler::name::Name;
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{Tree, TreeKind, Unit};
use names::Scope;
use notation::Notation;
use text::Text;

pub fn listing(unit: &Unit) -> Listing {
    let (defaults, bodies) = Default::default();
    let mut printer =
        Printer { unit, notation: Notation::of(unit.target), scopes: names::root_scopes(), defaults, bodies };
    for tree in &unit.trees {
        tree.walk(&mut |tree| match &*tree.kind {
            TreeKind::DefDef(getter) if getter.sym.is(Flags::DEFAULT) => {
                printer.defaults.insert((getter.sym.owner(), getter.sym.name()), &getter.body);
            }
            TreeKind::ClassDef(class, body) => _ = printer.bodies.insert(*class, body),
            _ => {}
        });
    }
    printer.file().into_listing()
}

struct Printer<'u> {
    unit: &'u Unit,
    notation: &'static Notation,
    /// From the outermost in.
    scopes: Vec<Scope>,
    /// The body of each `f$default$1`, by owner and name.
    defaults: FxHashMap<(Sym, Name), &'u Tree>,
    bodies: FxHashMap<Sym, &'u [Tree]>,
}

impl Printer<'_> {
    /// One line that belongs to the source line of `span`.
    fn text(&self, words: impl Into<String>, span: Span) -> Text {
        Text::line(words, Some(self.unit.lines.line(span.point)))
    }

    fn within<T>(&mut self, scope: Scope, print: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.scopes.len();
        self.scopes.push(scope);
        let printed = print(self);
        self.scopes.truncate(depth);
        printed
    }

    /// Imports go with the definition that follows them.
    fn file(&mut self) -> Text {
        let trees = &self.unit.trees;
        let package_at = |index: usize| trees[index..].iter().find_map(Tree::defined).map(classes::declaring_package);
        let mut groups: Vec<(Option<Sym>, Vec<&Tree>)> = Vec::new();
        for (index, tree) in trees.iter().enumerate() {
            match groups.last_mut() {
                Some((package, members)) if package_at(index).is_none_or(|own| Some(own) == *package) => {
                    members.push(tree)
                }
                _ => groups.push((package_at(index), vec![tree])),
            }
        }
        let is_alone = groups.len() == 1;
        Text::paragraphs(groups.iter().map(|(package, members)| self.package(*package, members, is_alone)).collect())
    }

    fn package(&mut self, package: Option<Sym>, members: &[&Tree], is_alone: bool) -> Text {
        let name = package.filter(|package| !package.is_empty_package() && !package.is_root()).map(names::full_name);
        let scope = package.map_or(Scope::Locals(Vec::new()), Scope::Members);
        let members = in_written_order(members);
        let body = self.within(scope, |this| Text::paragraphs(this.statements(members)));
        match name {
            None => body,
            Some(name) if is_alone => Text::stack([format!("package {name}").into(), "".into(), body]),
            Some(name) => Text::from(format!("package {name} ")) + body.braced(),
        }
    }
}

/// Takes top-level definitions back out of the object that holds them, which has copies of the imports too.
fn in_written_order<'t>(members: &[&'t Tree]) -> Vec<&'t Tree> {
    let unwrapped = members.iter().flat_map(|&member| match &*member.kind {
        TreeKind::ClassDef(class, body) if class.is(Flags::SYNTHETIC) && names::is_package_object(*class) => {
            body.iter().filter(|inner| inner.defined().is_some()).collect()
        }
        _ => vec![member],
    });
    let mut members: Vec<&Tree> = unwrapped.collect();
    members.sort_by_key(|member| member.span.start);
    members
}
