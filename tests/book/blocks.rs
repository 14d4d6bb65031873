//! Blocks as people write them, and fence attributes.

use crate::support::{Book, panels};

#[test]
fn a_transcript_loses_its_prompts_and_replies() {
    let transcript = "scala> 1 + 1\nres0: Int = 2\n\nscala> def add(x: Int) =\n     |   x + res0\nadd: (x: Int)Int\n\n\
        scala> :type add _\nInt => Int\n\nscala> if (true) {\n  add(1)\n}\n\nscala> :paste\nclass A\n\n// Exiting paste mode\ndefined class A";
    Book::of(&[transcript, "add(2); new A"]).compiles();
    Book::of(&["scala> val a = 1\na: Int = 1\nscala> a + nope"]).run("check").says("src/a.md:4:12");
}

#[test]
fn hidden_lines_are_compiled() {
    Book::of(&[",hidelines=!\n!val a = 1\n  !val b = a\nb"]).compiles();
    Book::of(&["~val a = 1\na"]).with("[output.html.code.hidelines]\nscala = '~'").compiles();
}

#[test]
fn an_elided_body_is_shown_as_elided() {
    for body in ["...", "…", "{ … }"] {
        let entry = &Book::of(&[&format!("class Bag[T] {{\n  def contains(a: T): Boolean = {body}\n}}")]).entries()[0];
        assert!(entry.contains("boolean contains(") && !entry.contains("throw") && !entry.contains("Error"), "{entry}");
    }
}

#[test]
fn other_elisions_and_bare_signatures_are_quiet() {
    let book = Book::of(&[
        "val a = ...",
        "def f(x: Int): Int",
        "class A {\n  ...\n}",
        "def untyped = ...",
        "def f: Int = // ...",
        "val dots = \"...\"",
    ]);
    book.has_statuses("fragment fragment fragment fragment fragment compiled");
    book.compiles();
}

#[test]
fn compile_fail_shows_the_error_and_must_fail() {
    let book =
        Book::of(&[",compile_fail\nval n: Int = \"one\"", ",mdoc:fail:silent\nnope", ",compile_fail\nval n = 1"]);
    book.has_statuses("rejected rejected error");
    assert!(book.html().contains("expected `Int`"));
}

#[test]
fn hidden_blocks_are_in_scope_and_off_the_page() {
    let book = Book::of(&[
        ",hidden\nval secretOne = 1",
        ",mdoc:invisible\nval secretTwo = secretOne",
        ",ignore\nnot Scala (",
        ",views=none\nsecretTwo",
    ]);
    book.has_statuses("compiled compiled ignored compiled");
    let html = book.html();
    assert!(!html.contains("secretOne") && html.contains("not Scala") && panels(&html) == 0);
}

#[test]
fn views_and_show_choose_what_is_shown() {
    let entry =
        &Book::of(&[",views=bytecode+java show=A.keep\nclass A { def keep = 1; def drop = 2 }\nclass B"]).entries()[0];
    let (_, views) = entry.split_once("--- bytecode").unwrap();
    assert!(
        views.contains("--- java") && views.contains("keep") && !views.contains("drop") && !views.contains("class B")
    );
    Book::of(&[",show=A.nope\nclass A"]).run("check --bless").ends_with(1).says("no class or member `A.nope`");
}

#[test]
fn a_near_miss_gets_a_hint_and_other_words_pass() {
    Book::of(&[",ignor\nclass A"]).run("check").ends_with(0).says("did you mean `ignore`?").says("src/a.md:1:10");
    let run =
        Book::of(&[", sc:nocompile title=\"do not ignore\" mdoc:silent noplayground\nclass A"]).run("check --bless");
    assert!(!run.ends_with(0).says("1 compiled").stderr.contains("warning"));
}

#[test]
fn a_wrong_value_is_named() {
    Book::of(&[",views=jav\nclass A"]).run("check").ends_with(1).says("did you mean `java`?");
    Book::of(&[",version=2.9\nclass A"]).run("check").ends_with(1).says("unknown Scala version `2.9`");
}

#[test]
fn every_view_names_the_release_that_it_reproduces() {
    let book = Book::of(&["class A", "class B", ",version=3\nclass C"]).with("version = '2.12.8'");
    assert_eq!(book.run("build").stderr.matches("reproduces 2.12.21").count(), 1);
    let rows = book.rows();
    assert_eq!((&rows[0]["scala"], &rows[2]["scala"]), (&"2.12.21".into(), &"3.9.0".into()));
}
