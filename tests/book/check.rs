//! `check` and its snapshots.

use crate::support::{Book, fenced};

const A: &str = "class A { def f = 1 }";
const B: &str = "val b = 2";
const SNAPSHOT: &str = "scala-snapshots/a.md.snap";

/// Blesses `before`, and checks `after`.
fn check_after(before: &[&str], after: &[&str]) -> crate::support::Run {
    let book = Book::of(before);
    book.run("check --bless").ends_with(0);
    book.write("src/a.md", &format!("New prose.\n\n{}", fenced(after)));
    book.run("check")
}

#[test]
fn prose_comments_and_order_do_not_count() {
    check_after(&[A, B, "nope", ",compile_fail\nnope"], &[",compile_fail\nnope", "nope", "val b = 2 // two", A])
        .ends_with(0);
}

#[test]
fn a_block_may_move_to_another_chapter() {
    let book = Book::of(&[A, B]);
    book.run("check --bless");
    book.write("src/SUMMARY.md", "- [A](a.md)\n- [B](b.md)\n");
    book.write("src/a.md", &fenced(&[A]));
    book.write("src/b.md", &fenced(&[B]));
    book.run("check").ends_with(0);
}

#[test]
fn what_fails_a_check() {
    check_after(&[A], &["class A { def f = 1L }"]).ends_with(1).says("has changed").says("+").says("lconst_1");
    check_after(&[B, "b + 1"], &["b + 1", B]).ends_with(1).says("cannot find");
    check_after(&[",compile_fail\nb"], &[",hidden\nval b = 1", ",compile_fail\nb"])
        .ends_with(1)
        .says("but it compiles");
    check_after(&[A], &[A, "nope"]).ends_with(1).says("cannot find");
    check_after(&["nope"], &["nope", "nope"]).ends_with(1);
    check_after(&[A, B], &[A]).ends_with(1).says("stale");
    check_after(&[A], &[",ignore\nclass A"]).ends_with(1).says("stale");
}

#[test]
fn a_new_block_that_compiles_is_only_mentioned() {
    check_after(&[A], &[A, B]).ends_with(0).says("not recorded yet: 1");
}

#[test]
fn blessing_adopts_failures_unless_strict() {
    let book = Book::of(&[A, "nope"]);
    book.run("check").ends_with(1);
    book.run("check --bless").ends_with(0).says("of which 1 do not compile");
    book.run("check").ends_with(0);
    book.run("check --strict").ends_with(1).says("cannot find");
}

#[test]
fn blessing_removes_only_its_own_files() {
    let book = Book::of(&[A]);
    book.run("check --bless");
    book.write("scala-snapshots/gone.md.snap", &book.read(SNAPSHOT));
    book.write("scala-snapshots/notes.snap", "mine");
    book.run("check").ends_with(1).says("gone.md.snap is stale");
    book.run("check --bless").ends_with(0);
    assert!(!book.path("scala-snapshots/gone.md.snap").exists());
    assert_eq!(book.read("scala-snapshots/notes.snap"), "mine");
    book.write(SNAPSHOT, "mine too");
    book.run("check --bless").ends_with(2).says("not a snapshot of ours");
}

#[test]
fn a_snapshot_survives_windows_and_names_another_format() {
    let book = Book::of(&[A, "val s = \"\"\"\n\n=== Scala 2: compiled\n--- java\n\"\"\"", ""]);
    book.run("check --bless");
    book.write(SNAPSHOT, &format!("\u{feff}{}", book.read(SNAPSHOT).replace('\n', "\r\n")));
    assert!(!book.run("check").ends_with(0).stderr.contains("warning"));
    book.write(SNAPSHOT, &book.read(SNAPSHOT).replace("format 1", "format 2"));
    book.run("check").ends_with(2).says("has format 2");
}

#[test]
fn snapshots_stay_out_of_the_watched_folder() {
    Book::of(&[A])
        .with("snapshots = 'src/snapshots'")
        .run("check --bless")
        .ends_with(2)
        .says("outside the source folder");
}

#[test]
fn json_is_printed_whatever_the_status() {
    let expected =
        serde_json::json!({ "path": "a.md", "line": 5, "scala": "2.13.18", "status": "ignored", "message": "" });
    assert_eq!(Book::of(&["nope", ",ignore\nclass A"]).rows()[1], expected);
    assert!(Book::of(&[A]).with("nonsense = 1").rows().is_empty());
}

#[test]
fn github_annotations_are_one_line_each() {
    let run = Book::of(&["val n: Int = \"one\""]).run("check --format github").ends_with(1);
    assert!(
        run.stdout.starts_with("::error file=src/a.md,line=2,col=14::expected `Int`")
            && run.stdout.lines().count() == 1,
        "{run:?}"
    );
}
