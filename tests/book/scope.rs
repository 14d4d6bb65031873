//! Chapter scope.

use crate::support::Book;

#[test]
fn a_block_sees_earlier_classes_values_and_imports() {
    let book = Book::of(&[
        "import scala.collection.mutable\nclass Box(val n: Int)",
        "var size = 2",
        "size = 3\nnew mutable.ListBuffer[Box]",
    ]);
    let entries = book.entries();
    assert!(entries[0].contains("public class Box") && !entries[0].contains("Snippet"));
    assert!(entries[2].contains("Snippet_size$") && !entries[2].contains("import Snippet"), "{}", entries[2]);
    book.compiles();
}

#[test]
fn the_newest_definition_wins() {
    Book::of(&["val a = 1\nval b = 2", "val a = \"one\"", "a.length + b"]).compiles();
}

#[test]
fn a_class_hides_a_name_of_an_older_wildcard_import() {
    let blocks = [
        "import scala.collection.mutable._",
        "class Stack { def mine = 1 }; class Other",
        "new Stack().mine; new Other; new ListBuffer[Int]",
    ];
    Book::of(&blocks).compiles();
    Book::of(&blocks).with("version = '2.12'").compiles();
}

#[test]
fn a_wildcard_import_hides_an_older_value() {
    Book::of(&["val Pi = \"pie\"", "import scala.math._", "val d: Double = Pi"]).compiles();
    Book::of(&["val n = \"one\"", "object A { val n = 1 }", "import A._\nval i: Int = n"]).compiles();
}

#[test]
fn implicit_classes_are_wrapped_and_classes_see_their_own_block() {
    Book::of(&[
        "implicit class Rich(i: Int) { def twice = i * 2 }\nval rate = 3\nclass Uses { def f = rate.twice }",
        "4.twice",
    ])
    .compiles();
}

#[test]
fn a_companion_may_come_later() {
    let book = Book::of(&[
        "class P { private def secret = 1 }",
        "val p = new P",
        "object P { def peek(p: P) = p.secret }",
        "P.peek(p)",
    ]);
    book.compiles();
    assert!(!book.entries()[3].contains("class Snippet_p"));
}

#[test]
fn a_child_of_a_sealed_parent_may_come_later() {
    let blocks = [
        "sealed trait Shape\nclass Dot extends Shape",
        "val dot: Shape = new Dot",
        "class Line extends Shape",
        "var s = dot; s = new Line",
    ];
    let book = Book::of(&blocks);
    book.compiles();
    let line = &book.entries()[2];
    assert!(line.contains("public class Line") && !line.contains("Dot"), "{line}");
}

#[test]
fn redefining_a_class_takes_its_values_out_of_scope() {
    let book = Book::of(&[
        "class P(val x: Int)\nval p = new P(1)\nval n = 1",
        "val q = p",
        "class P(val y: Int)",
        "p.y",
        "q.y",
        "n",
    ]);
    book.has_statuses("compiled compiled compiled error error compiled");
    book.run("check").says("`p` went out of scope");
}

#[test]
fn a_class_follows_the_redefinition_of_a_class_that_it_uses() {
    Book::of(&["class P", "class Q { def p = new P }", "class P { def y = 1 }", "new Q().p.y"]).compiles();
}

#[test]
fn the_newer_of_two_implicits_wins() {
    let need = "def need(implicit n: Int) = n";
    for (a, b) in [("implicit val a: Int = 1", "implicit val b: Int = 2"), ("implicit val a = 1", "implicit val b = 2")]
    {
        let entry = &Book::of(&[need, a, b, "need"]).entries()[3];
        assert!(entry.contains("Snippet_b$") && !entry.contains("Snippet_a"), "{entry}");
    }
    Book::of(&[need, "implicit val a: Int = 1", ",compile_fail\nimplicit val b: Int = 2\nneed"])
        .has_statuses("compiled compiled rejected");
}

#[test]
fn a_block_that_fails_in_scope_is_tried_alone() {
    Book::of(&["class Option", "val o: Option[Int] = None"]).compiles();
}

#[test]
fn a_package_is_compiled_as_it_is_and_can_be_imported() {
    Book::of(&[
        "class Loose",
        "package shop\nclass Cart",
        "import shop._\nnew Cart",
        "package other\nclass A extends Loose",
    ])
    .has_statuses("compiled compiled compiled error");
}

#[test]
fn failed_blocks_leave_nothing_and_reset_forgets() {
    Book::of(&["val a = missing", "a", "val b = 1", ",reset\nval c = 2", "b", "c"])
        .has_statuses("error error compiled compiled error compiled");
}

#[test]
fn an_unsupported_block_is_not_blamed_on_its_users() {
    let book = Book::of(&["object List { val page = <p/> }\nval n = 1", "List(1)", "n + 1", "val unrelated = 1"]);
    book.has_statuses("unsupported unsupported unsupported compiled");
}

#[test]
fn each_target_has_its_own_scope() {
    let book = Book::of(&[
        "val everywhere = 1",
        ",version=2.12\nval old = everywhere",
        "old",
        ",version=2.12\nold",
        ",compare=2.12\neverywhere",
    ]);
    book.has_statuses("compiled compiled error compiled compiled compiled");
}

#[test]
fn adding_a_block_changes_no_other() {
    let before = Book::of(&["val x = 1", "x + 1", "class A"]).entries();
    let after =
        Book::of(&["val x = 0\nimplicit val flag: Boolean = true", "val x = 1", "1 + 2", "x + 1", "class A"]).entries();
    assert_eq!(before, [after[1].clone(), after[3].clone(), after[4].clone()]);
}

#[test]
fn statements_on_one_line_stay_apart() {
    Book::of(&["def f = 1; f; { f }"]).compiles();
}

#[test]
fn scala_3_needs_a_wrapper_only_for_statements() {
    let entries =
        Book::of(&["def twice(n: Int) = n * 2", "val four = twice(2)\nprintln(four)"]).with("version = '3'").entries();
    assert!(entries[0].contains("class Snippet_twice$package$"), "{}", entries[0]);
    assert!(
        entries[1].contains("class Snippet_four$ ") && entries[1].contains("Snippet_twice$package$"),
        "{}",
        entries[1]
    );
}

#[test]
fn givens_extensions_and_opaque_types_carry_forward() {
    let blocks = [
        "given Int = 1",
        "given Int = 2\nobject Extra:\n  given Char = 'c'",
        "import Extra.given",
        "extension (n: Int)\n  def twice = n * 2\nend extension",
        "opaque type Id = Int\nobject Id:\n  def apply(n: Int): Id = n\nprintln(Id(1))",
        "def need(using n: Int, c: Char) = n.twice\nval id: Id = Id(need)",
    ];
    Book::of(&blocks).with("version = '3'").compiles();
}

#[test]
fn a_function_is_not_taken_for_the_wrappers_self_type() {
    assert!(Book::of(&["(n: Int) => n + 1"]).entries()[0].contains("$anonfun$"));
    Book::of(&["x => x.toString"]).has_statuses("error");
}

#[test]
fn an_import_of_givens_by_type_carries_no_others() {
    let blocks = [
        "class Box[A]\nobject Extra:\n  given Box[Int] = Box()\n  given Char = 'c'",
        "import Extra.given Box[?]",
        "summon[Box[Int]]",
        "summon[Char]",
    ];
    Book::of(&blocks).with("version = '3'").has_statuses("compiled compiled compiled error");
}

/// As with scalac, which decides it anew from the trait's TASTy.
#[test]
fn a_trait_of_extensions_is_initialised_only_by_classes_of_its_own_block() {
    let blocks = ["trait T:\n  extension (n: Int) def twice = n * 2\nclass A extends T", "class B extends T"];
    let entries = Book::of(&blocks).with("version = '3'").entries();
    assert!(entries[0].contains("InterfaceMethod T.$init$") && !entries[1].contains("$init$"), "{entries:?}");
}
