use super::*;
use crate::views::Note;

/// A class whose members each take one line. A name that starts with `~` is a case class's boilerplate.
fn class(name: &str, members: &[(&str, Option<u32>)]) -> Listing {
    let mut listing = Listing::default();
    listing.push(format!("class {name} {{"), None);
    for &(member, source_line) in members {
        let (start, plain) = (listing.lines.len(), member.trim_start_matches('~'));
        listing.push(format!("  {plain}"), source_line);
        listing.lines[start].notes.extend((plain != member).then_some(Note::CaseClassMember));
        listing.define(start, name, Some(plain)).is_boilerplate = plain != member;
    }
    listing.push("}", None);
    listing.define(0, name, None);
    listing
}

fn folds(listing: &Listing, wrapper: Option<&str>) -> Vec<folds::Fold> {
    folds::runs(&Pane::new(listing, wrapper).rows)
}

#[test]
fn neighbouring_boilerplate_shares_a_fold() {
    let listing = class("P", &[("~copy", None), ("~equals", None), ("area", None), ("~hashCode", None)]);
    let kind = "case-class members";
    assert_eq!(folds(&listing, None), [(1, 3, kind, "copy, equals".into()), (4, 5, kind, "hashCode".into())]);
}

#[test]
fn the_wrapper_is_folded_only_where_it_runs_none_of_the_block() {
    let listing = class("Block$", &[("MODULE$", None), ("<clinit>", Some(1)), ("<init>", None)]);
    let kind = "our wrapper";
    assert_eq!(folds(&listing, Some("Block")), [(1, 2, kind, "MODULE$".into()), (3, 4, kind, "constructor".into())]);
    assert_eq!(folds(&listing, None), []);
}

#[test]
fn a_class_of_plumbing_goes_last() {
    let mut listing = class("A", &[]);
    listing.definitions[0].is_boilerplate = true;
    listing.append(class("A$", &[]));
    let texts: Vec<_> = Pane::new(&listing, None).rows.iter().map(|row| row.line.text.as_str()).collect();
    assert_eq!(texts, ["class A$ {", "}", "", "class A {", "}"]);
}

#[test]
fn moved_offsets_are_no_difference() {
    let old = class("A", &[("0: ifeq 4", None), ("3: pop", None), ("4: return", None)]);
    let new = class("A", &[("0: ifeq 5", None), ("3: dup", None), ("4: pop", None), ("5: return", None)]);
    let (mut old, mut new) = (Pane::new(&old, None), Pane::new(&new, None));
    compare::mark_differences(View::Bytecode, &mut old.rows, &mut new.rows);
    let marked: Vec<_> = old.rows.iter().chain(&new.rows).filter(|row| row.differs).map(|row| &row.line.text).collect();
    assert_eq!(marked, ["  3: dup"]);
}

#[test]
fn text_cannot_leave_its_attribute_or_its_line() {
    let html = Panel::Skipped { reason: "'><img>&\r\n\nend" }.to_string();
    assert!(html.contains("data-text='&#x27;&gt;&lt;img&gt;&amp;&#13;&#10;&#10;end'"), "{html}");
}

#[test]
fn the_assets_are_small_and_have_no_blank_line() {
    assert!(assets().len() <= 25_000, "{} bytes", assets().len());
    assert!(!assets().contains("\n\n"));
}
