//! `show`, `compile`, `init`, the protocol and book.toml.

use serde_json::{Value, json};

use crate::support::{Book, panels};

#[test]
fn show_wraps_and_compile_does_not() {
    let book = Book::new("");
    book.write("A.scala", "val a = 1");
    book.run("show A.scala --view java").ends_with(0).says("class Snippet_a$");
    book.run("compile A.scala -d out").ends_with(1).says("A.scala:1:1");
    book.pipe("show - --view bytecode", "class A {\n  nope\n}").ends_with(1).says("stdin.scala:2:3");
}

#[test]
fn compiled_classes_can_be_shown() {
    let book = Book::new("");
    book.write("A.scala", "package p\nclass A extends B");
    book.write("B.scala", "package p\nclass B");
    book.run("compile A.scala B.scala -d out --scala 2.12").ends_with(0);
    book.run("show out/p/A.class --view bytecode").ends_with(0).says("public class p.A extends p.B");
    book.run("show out/p/A.class --view lowered").ends_with(2);
}

#[test]
fn exit_statuses_say_whose_problem_it_is() {
    let book = Book::new("");
    book.pipe("show - --view java", "val page = <p/>").ends_with(3).says("not supported yet");

    book.run("show missing.scala --view java").ends_with(2).says("missing.scala");
    book.run("show - --view java --scala 2.11").ends_with(2).says("2.12, 2.13, 3");
}

#[test]
fn a_wrong_key_or_value_is_named() {
    let check = |settings| Book::of(&["class A"]).with(settings).run("check");
    check("verison = '2.12'").ends_with(2).says("unknown key `verison`: did you mean `version`?");
    check("engine = 'scalc'").ends_with(2).says("did you mean `scalac`?");
    check("views = true").ends_with(2).says("`views` takes text");
    check("classpath = ['lib/missing.jar']").ends_with(2).says("missing.jar");
    check("engine = 'scalac'").ends_with(2).says("a real scalac 2.13 is needed").says("scala-lang.org");
    check("version = 2.12\nafter = ['links']\n[book]\nmultilingual = false").ends_with(0);
}

#[test]
fn a_build_that_would_delete_the_sources_is_refused() {
    let book = Book::of(&["class A"]).with("[build]\nbuild-dir = './src/..'");
    book.run("build").ends_with(2).says("about to delete");
    assert!(book.path("src/a.md").exists());
}

#[test]
fn each_mdbook_gets_back_the_shape_that_it_sent() {
    let book = Book::of(&["class A"]);
    let mut request = book.request("html");
    request[0]["mdbook_version"] = json!("0.4.52");
    request[1] = json!({ "sections": ["Separator", request[1]["items"][0]], "__non_exhaustive": null });
    let run = book.pipe("", &request.to_string()).ends_with(0);
    let mut answer: Value = serde_json::from_str(&run.stdout).unwrap();
    let content = &mut answer["sections"][1]["Chapter"]["content"];
    assert_eq!(panels(content.as_str().unwrap()), 1);
    *content = json!(book.read("src/a.md"));
    assert_eq!(answer, request[1]);
    assert!(!run.stderr.contains("warning"));
    request[0]["mdbook_version"] = json!("0.6.0");
    book.pipe("", &request.to_string()).ends_with(0).says("this is 0.6.0");
}

#[test]
fn only_a_served_page_says_why_a_block_has_no_views() {
    let book = Book::of(&["nope"]).with("[output.html]\nlive-reload-endpoint = '__livereload'");
    assert!(book.preprocessed("html").contains("cannot find the value `nope`"));
}

#[test]
fn every_back_end_but_test_is_supported() {
    let book = Book::new("");
    assert_eq!(["html", "epub", "test"].map(|renderer| book.run(&format!("supports {renderer}")).status), [0, 0, 1]);
}

#[test]
fn init_keeps_comments_and_is_safe_to_run_twice() {
    let book = Book::of(&["class A"]);
    book.write("book.toml", "# Mine.\r\n[book]\r\ntitle = 'T' # Kept.\r\n");
    for _ in 0..2 {
        book.run("init").ends_with(0);
        assert_eq!(
            book.read("book.toml"),
            "# Mine.\r\n[book]\r\ntitle = 'T' # Kept.\r\n\r\n[preprocessor.scala]\r\nversion = \"2.13\"\r\n"
        );
    }
}

#[test]
fn init_picks_the_version_under_which_most_compiles() {
    let book = Book::of(&["def f(xs: scala.collection.mutable.MutableList[Int]) = xs", "class A"]);
    book.write("book.toml", "");
    book.run("init").ends_with(0).says("version 2.12: 2 of 2 blocks compile");
}
