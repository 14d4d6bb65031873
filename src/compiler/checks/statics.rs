//! Which members Scala 3's `@static` can move from an object into its companion class.

use super::{Report, describe};
use crate::compiler::symbols::{Flags, Sym};
use crate::compiler::tree::{Tree, TreeKind};

fn is_static(member: Sym) -> bool {
    member.annotation("scala.annotation.static").is_some()
}

pub(super) fn check(class: Sym, body: &[Tree], report: &mut Report) {
    let mut follows_field = false;
    for (tree, member) in body.iter().filter_map(|tree| Some((tree, tree.defined()?))) {
        let is_field = matches!(*tree.kind, TreeKind::ValDef(..));
        if !is_static(member) {
            follows_field |= is_field;
        } else if let Some(problem) =
            problem(class, member).or((is_field && follows_field).then_some("must come before the other fields"))
        {
            report.at("illegal-annotation", member, format!("the `@static` {} {problem}", describe(member)));
        }
    }
}

fn problem(class: Sym, member: Sym) -> Option<&'static str> {
    let companion = class.companion().filter(|_| class.is_module_class() && class.is_static());
    let Some(companion) = companion else { return Some("must be in a static object that has a companion class") };
    Some(if !companion.decls_named(member.name()).is_empty() {
        "has the name of a member of the companion class"
    } else if member.is(Flags::MUTABLE) && companion.is_trait() {
        "cannot be in the companion of a trait"
    } else if member.is(Flags::LAZY) {
        "cannot be lazy"
    } else if !member.overridden().is_empty() {
        "cannot override or implement anything"
    } else {
        return None;
    })
}
