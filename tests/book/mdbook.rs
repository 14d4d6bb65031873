//! Under real mdBooks.

use crate::support::{Book, Run, panels};

fn builds_and_tests(mdbook: &str) {
    let book = Book::of(&["class A", ",hidden\nval n = 1", ",compile_fail\nnope", "{{#include ../b.scala}}"]);
    book.write("b.scala", "new A\nn + 1\n");
    // From another folder, since mdBook 0.4 does not start us in the book's.
    let run = Run::of(book.command(mdbook).current_dir(book.path("src")).args(["build", ".."]), "").ends_with(0);
    assert!(!run.stderr.to_lowercase().contains("warn"), "{run:?}");
    assert_eq!(panels(&book.read("book/a.html")), 2);
    Run::of(book.command(mdbook).arg("test"), "").ends_with(0);
    assert_eq!(std::fs::read_dir(book.path("")).unwrap().count(), 4, "a build writes nothing of ours");

    let book = book.with("[build]\nbuild-dir = 'src'");
    assert_ne!(Run::of(book.command(mdbook).arg("build"), "").says("about to delete").status, 0);
    assert!(book.path("src/a.md").exists());
}

#[test]
#[ignore = "needs mdBook 0.5 on PATH"]
fn mdbook_0_5() {
    builds_and_tests("mdbook");
}

#[test]
#[ignore = "needs the path of mdBook 0.4 in MDBOOK_0_4"]
fn mdbook_0_4() {
    builds_and_tests(&std::env::var("MDBOOK_0_4").unwrap());
}
