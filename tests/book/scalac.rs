//! With a real scalac, and with jars.

use std::process::Command;
use std::sync::LazyLock;

use crate::support::{BINARY, Book, Run};

static SCALAC: LazyLock<String> = LazyLock::new(|| {
    let mut fetch = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fetch-scalac"));
    Run::of(fetch.arg("2.13.18"), "").ends_with(0).stdout.trim().to_owned()
});

#[test]
#[ignore = "needs a JVM and Maven"]
fn a_real_scalac_serves_a_macro_in_chapter_scope() {
    let definition = ",engine=scalac\nimport scala.language.experimental.macros\n\
        object M {\n  def expand(c: scala.reflect.macros.blackbox.Context): c.Tree = { import c.universe._; println(\"noise\"); q\"42\" }\n  \
        def answer: Int = macro expand\n}";
    let blocks = [
        "val base = 1",
        definition,
        ",engine=scalac\nval sum = base + M.answer",
        ",engine=scalac,compile_fail\nbase +  nope",
    ];
    let book = Book::of(&blocks).with(&format!("scalac = '{}'", *SCALAC));
    let entries = book.entries();
    assert!(entries[2].contains("bipush        42") && !entries[2].contains("--- lowered"), "{}", entries[2]);
    assert!(entries[3].contains("1 | base +  nope\n      |         ^"), "{}", entries[3]);
    // The cache has all the answers now.
    Run::of(book.command(BINARY).arg("check").env("JAVA_HOME", "/nowhere"), "").ends_with(0);
    book.with(&format!("scalac = '{}'\nversion = '2.13.1'", *SCALAC))
        .run("check")
        .ends_with(2)
        .says("only 2.13.18 is named");
}

#[test]
#[ignore = "needs a JVM and Maven"]
fn verify_counts_what_is_identical() {
    let book = Book::of(&["class A(val n: Int)", "new A(1).n", "nope", "def f: Int"]);
    book.run(&format!("verify --scalac {}", *SCALAC)).ends_with(0).says("2 of the 2 blocks").says("1 invalid");
    book.run("verify").ends_with(2).says("a real scalac 2.13.18 is needed");
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn both_engines_read_scala_and_java_jars() {
    let book = Book::of(&["val text: String = greet.Greeter.hello(maths.Numbers.twice(2))"]);
    book.write(
        "Greeter.scala",
        "package greet\nobject Greeter { def hello[A](a: A, end: String = \"!\"): String = a.toString + end }",
    );
    book.write(
        "Numbers.java",
        "package maths; public class Numbers { public static int twice(int n) { return 2 * n; } }",
    );
    book.write("lib/README", "");
    let run = |program: &str, arguments: &[&str]| Run::of(book.command(program).args(arguments), "").ends_with(0);
    run(
        "java",
        &[
            "-cp",
            &format!("{}/*", *SCALAC),
            "scala.tools.nsc.Main",
            "-usejavacp",
            "-d",
            "lib/greet.jar",
            "Greeter.scala",
        ],
    );
    run("javac", &["-d", "classes", "Numbers.java"]);
    run("jar", &["cf", "maths.jar", "-C", "classes", "."]);
    let book = book.with(&format!("classpath = ['lib', 'maths.jar']\nscalac = '{}'", *SCALAC));
    book.compiles();
    book.run("verify").ends_with(0).says("1 of the 1 blocks");
}
