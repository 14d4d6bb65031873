//! Markdown as people save it, and places in it.

use crate::support::{Book, panels};

const NESTED: &str = "7. one\n   ```scala\n   class A\n   ```\n8. two\n   - deep\n\t ~~~Scala\n\t class É\n\t ~~~\n9. three\n\n\
    > [!NOTE]\n> ```scala\n> class B\n> ```\n> after\n\nSee[^n].\n\n[^n]: Note\n\n    ```scala\n    class C\n    ```\n\n\
    ````markdown\n```scala\nnot compiled (\n```\n````\n\n```scala\nclass NeverClosed";

#[test]
fn fences_work_wherever_they_are_nested() {
    for chapter in [NESTED.to_owned(), format!("\u{feff}{}", NESTED.replace('\n', "\r\n"))] {
        let html = Book::new(&chapter).html();
        assert_eq!(panels(&html), 5);
        assert_eq!(html.matches("<ol start=").count(), 1);
        assert!(html.contains("<li>three</li>"), "the list stays tight");
    }
}

#[test]
fn line_endings_change_no_snapshot() {
    assert_eq!(Book::new(NESTED).entries(), Book::new(&NESTED.replace('\n', "\r\n")).entries());
}

#[test]
fn a_chapter_with_nothing_to_show_is_returned_as_it_came() {
    let chapter = "Title\r\n=====\r\n\r\n* a\t\r\n\r\n```rust\r\nfn main() {}\r\n```\r\n```scala\r\nmissing\r\n```";
    assert_eq!(Book::new(chapter).preprocessed("html"), chapter);
}

#[test]
fn other_back_ends_get_labelled_fences() {
    let text = Book::new("> ```scala,views=java\n> class A\n> ```\n").preprocessed("epub");
    assert!(
        text.starts_with(
            "> ```scala,views=java\n> class A\n> ```\n> *Java, Scala 2.13.18*\n> ```java\n> public class A"
        ),
        "{text}"
    );
    assert!(text.lines().all(|line| line.starts_with('>')));
}

#[test]
fn an_error_is_at_the_authors_own_place() {
    let book = Book::new(
        "\u{feff}# T\r\n\r\n> - item\r\n>   ```scala\r\n>   val é = 1\r\n>   class A { é + nope }\r\n>   ```\r\n",
    );
    book.run("check").ends_with(1).says("--> src/a.md:6:19");
    book.run("build").ends_with(0).says("warning").says("src/a.md:6:19");
}

#[test]
fn places_lead_through_includes() {
    let book = Book::new(
        "```scala\n{{#include ../code.scala:good}}\n```\n\n```scala\n{{#include ../code.scala:bad}}\n```\n\n```scala\nlast\n```\n",
    );
    book.write("code.scala", "// ANCHOR: good\nval a = 1\nval b = 2\n// ANCHOR_END: good\n// ANCHOR: bad\nval a = 1\nval c = nope\n// ANCHOR_END: bad\n");
    book.run("check").says("code.scala:7:9").says("src/a.md:10:1");
    assert_eq!(book.rows().iter().map(|row| row["line"].as_u64().unwrap()).collect::<Vec<_>>(), [1, 5, 9]);
}

#[test]
fn drafts_are_skipped_and_a_readme_keeps_its_name() {
    let book = Book::new("");
    book.write("src/SUMMARY.md", "- [Draft]()\n  - [Read me](part/README.md)\n");
    book.write("src/part/README.md", "```scala\nnope\n```\n");
    book.run("build").ends_with(0).says("src/part/README.md:2:1");
    assert_eq!(book.rows()[0]["path"], "part/README.md");
}

#[test]
fn a_build_prints_a_few_problems_and_a_summary() {
    let run = Book::of(&["nope"; 8]).run("build").ends_with(0).says("8 blocks (8 error)");
    assert_eq!(run.stderr.matches("--> ").count(), 5);
}
