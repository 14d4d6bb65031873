//! Puts what a lesson is about first: plumbing is folded, and classes that are only plumbing go last.

use indexmap::IndexSet;

use super::pane::Row;
use crate::views::{Definition, Line, Listing, Note};

static BLANK: Line = Line { text: String::new(), source_line: None, notes: Vec::new() };

/// A folded class or member.
#[derive(Clone, Copy)]
pub(super) struct Plumbing<'a> {
    /// Neighbours of one kind share a fold. Empty for what is outside all classes, such as imports.
    kind: &'static str,
    definition: &'a Definition,
}

/// The first row, the row after the last, what kind of thing is inside, and the names of those things.
pub(super) type Fold = (usize, usize, &'static str, String);

pub(super) fn arrange<'a>(listing: &'a Listing, wrapper: Option<&str>) -> Vec<Row<'a>> {
    let mut rows: Vec<_> = listing.lines.iter().map(row).collect();
    let (classes, members): (Vec<_>, Vec<_>) = listing.definitions.iter().partition(|it| it.member.is_none());
    // Classes come second, so that a folded class swallows the folds of its members.
    for definition in members.into_iter().chain(classes) {
        if let Some(kind) = kind(definition, &listing.lines[definition.lines.clone()], wrapper) {
            rows[definition.lines.clone()]
                .iter_mut()
                .for_each(|row| row.plumbing = Some(Plumbing { kind, definition }));
        }
    }
    move_folded_classes_last(rows, listing)
}

fn row(line: &Line) -> Row<'_> {
    Row { line, plumbing: None, differs: false }
}

fn kind(definition: &Definition, lines: &[Line], wrapper: Option<&str>) -> Option<&'static str> {
    const WRAPPER: &str = "our wrapper";
    const KINDS: [(Note, &str); 6] = [
        (Note::CaseClassMember, "case-class members"),
        (Note::StaticForwarder, "static forwarders"),
        (Note::DefaultArgument, "case-class members"),
        (Note::MixinForwarder, "case-class members"),
        (Note::DeserializeLambda, "serialisation"),
        (Note::ModuleSerialization, "serialisation"),
    ];
    let in_wrapper = definition.class.rsplit(['/', '.']).next().map(|name| name.trim_end_matches('$')) == wrapper;
    let sets_up_instance = matches!(definition.member.as_deref(), Some("MODULE$" | "<init>" | "<clinit>"));
    if in_wrapper && sets_up_instance && lines.iter().all(|line| line.source_line.is_none()) {
        return Some(WRAPPER);
    }
    let is_noted = |(note, _): &(Note, _)| lines.iter().any(|line| line.notes.contains(note));
    let otherwise = match definition.class.as_str() {
        "" => "",
        _ if in_wrapper => WRAPPER,
        _ => "generated",
    };
    definition.is_boilerplate.then(|| KINDS.into_iter().find(is_noted).map_or(otherwise, |(_, kind)| kind))
}

fn move_folded_classes_last<'a>(rows: Vec<Row<'a>>, listing: &Listing) -> Vec<Row<'a>> {
    let is_top_level_class = |Plumbing { definition, .. }: Plumbing<'_>| {
        definition.member.is_none() && !listing.lines[definition.lines.start].text.starts_with(' ')
    };
    let (last, first): (Vec<_>, Vec<_>) =
        rows.into_iter().partition(|row| row.plumbing.is_some_and(is_top_level_class));
    let mut rows = first;
    for next in last {
        if next.plumbing.is_some_and(|it| std::ptr::eq(next.line, &listing.lines[it.definition.lines.start])) {
            rows.push(row(&BLANK));
        }
        rows.push(next);
    }
    rows.dedup_by(|next, previous| next.is_blank() && previous.is_blank());
    rows.drain(..rows.iter().take_while(|row| row.is_blank()).count());
    rows
}

/// One fold for each run of plumbing of one kind, with the blank rows inside it.
pub(super) fn runs(rows: &[Row<'_>]) -> Vec<Fold> {
    let filled: Vec<_> = rows.iter().enumerate().filter(|(_, row)| !row.is_blank()).collect();
    let key = |row: &Row<'_>| row.plumbing.map(|it| (it.kind, it.definition.member.is_some()));
    let folds = filled.chunk_by(|(_, a), (_, b)| key(a) == key(b)).filter_map(|run| {
        let (&(start, first), &(last, _)) = (run.first()?, run.last()?);
        let names: IndexSet<_> = run.iter().filter_map(|(_, row)| row.plumbing).map(Plumbing::name).collect();
        Some((start, last + 1, first.plumbing?.kind, Vec::from_iter(names).join(", ")))
    });
    folds.collect()
}

impl Plumbing<'_> {
    fn name(self) -> String {
        match self.definition.member.as_deref() {
            None => format!("class {}", self.definition.class.replace('/', ".")),
            Some("<init>") => "constructor".to_owned(),
            Some("<clinit>") => "static {}".to_owned(),
            Some(member) => member.to_owned(),
        }
    }
}
