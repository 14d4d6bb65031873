//! How the Java view reads. `cargo insta review` accepts an intended change; `meaning.rs` holds it to the truth.

use mdbook_scala::classfile::Op;
use mdbook_scala::views::{Listing, Note, View, render_classes};

use crate::{class_with_code, classes, view};

/// Keeps the source above its view.
macro_rules! lessons {
    ($($name:ident: $selector:literal of $source:literal)*) => {$(
        #[test]
        fn $name() {
            let java = view(View::Java, $source).narrow(&[$selector]);
            insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
                insta::assert_snapshot!(format!("{}\n\n{java}", $source.trim()));
            });
        }
    )*};
}

lessons! {
    conditions: "Conditions" of r#"
class Conditions {
  def between(n: Int, c: Char) = n > 0 && (n < 10 || c == 'x')
  def sign(d: Double) = 1 + (if (!(d >= 0)) -1 else 1)
  def same(a: String, b: String) = if (a == b) println("same")
  def label(n: Int, on: Boolean) = s"$n${n + 1} is $on"
}"#

    loops: "Loops" of r#"
final class Loops {
  def sum(ns: Array[Int]) = { var i, total = 0; while (i < ns.length) { total += ns(i); i += 1 }; total }
  def halve(n: Int) = { var m = n; do m /= 2 while (m > 3); Array(m, n) }
  def gcd(a: Int, b: Int): Int = if (b == 0) a else gcd(b, a % b)
}"#

    matches: "Matches" of r#"
class Matches {
  def digit(c: Char) = c match { case '0' => 0; case '1' | 'l' => 1; case _ => -1 }
  def kind(a: Any) = {
    val name = a match {
      case _: String => "text"
      case _: Int    => "number"
      case _         => "other"
    }
    name.length
  }
  def guarded(o: Option[String]) = println(o match {
    case Some(s) if s.isEmpty => "empty"
    case None                 => "none"
    case _                    => "text"
  })
}"#

    handlers: "Handlers" of r#"
class Handlers(lock: AnyRef) {
  def parse(s: String): Int =
    try { if (s == null) return 0; Integer.parseInt(s) }
    catch { case e: NumberFormatException => -1 }
    finally println("done")
  def locked(n: Int) = 1 + lock.synchronized { parse("1") * n }
}"#

    lambdas: "Lambdas" of r#"
class Lambdas {
  def count(words: List[String]) = { var n = 0; words.foreach(word => n += word.length); n }
}"#

    bridges: "Ints" of r#"
abstract class Sink[A] { def put(a: A): Unit }
class Ints extends Sink[Int] { def put(n: Int) = () }"#
}

fn declarations(source: &str, class: &str) -> String {
    let java = render_classes(View::Java, &classes("2.12", source))
        .unwrap()
        .narrow(&[format!("{class}.n"), format!("{class}.this")]);
    on_one_line(&java)
}

fn on_one_line(listing: &Listing) -> String {
    listing.to_string().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_constant_moves_up_only_if_nothing_runs_before_it() {
    let moved = "private final int n = 1;";
    assert!(declarations("class A { val n = 1 }", "A").contains(moved));
    assert!(declarations("class B { val m = 0 }; class A extends B { val c = 'c'; val n = 1 }", "A").contains(moved));
    let after_trait = declarations("trait T { val n = 0 }; class A extends T { override val n = 1 }", "A");
    assert!(after_trait.ends_with("public A() { T.$init$(this); n = 1; } }"), "{after_trait}");
    for source in [
        "class A { var n = 1 }",
        "class A { println(); val n = 1 }",
        "abstract class B { def n: Int; println(n) }; class A extends B { val n = 1 }",
    ] {
        assert!(declarations(source, "A").ends_with(" n = 1; } }"), "{source}");
    }
}

#[test]
fn fields_that_are_set_before_the_super_call_stay_before_it() {
    let java = declarations("class B; class A(val n: Int) extends B", "A");
    assert!(java.ends_with("public A(int n) { this.n = n; super(); } }"), "{java}");
}

#[test]
fn a_loop_with_two_entries_has_gotos_and_says_so() {
    let [load, ifeq, iinc, ifgt, ireturn] = [Op::Iload0, Op::Ifeq, Op::Iinc, Op::Ifgt, Op::Ireturn].map(|op| op as u8);
    let code = [load, ifeq, 0, 6, iinc, 0, 1, iinc, 0, 254, load, ifgt, 255, 249, load, ireturn];
    let java = render_classes(View::Java, &[class_with_code(&code)]).unwrap();
    assert_eq!(java.lines[2].notes, [Note::Unstructured]);
    assert_eq!(
        on_one_line(&java),
        "public class A { static int f(int i) { // Not valid Java, because a loop has two entries. \
         if (i == 0) { goto L7; } L4: i++; L7: i -= 2; if (i > 0) { goto L4; } L14: return i; } }"
    );
}
