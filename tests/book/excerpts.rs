//! `expect` fences.

use crate::support::{Book, Run, fenced};

const STACKS: &str = "import scala.collection.mutable.ListBuffer
class Pile[T] {
  val items = new ListBuffer[T]
  def push(item: T) = items += item
  def pop() = items.remove(0)
}
class IntPile extends Pile[Int] {
  override def push(item: Int) = items += item
}";

fn check(attributes: &str, excerpt: &str) -> Run {
    Book::new(&format!("{}Prose.\n\n```{attributes}\n{excerpt}\n```\n", fenced(&[STACKS]))).run("check --bless")
}

#[test]
fn layout_comments_and_gaps_do_not_count() {
    check(
        "java,expect",
        "class Pile { ... // fields\n  public ListBuffer\n push( Object item ) { … } /* then */ ... Object pop() ... }",
    )
    .ends_with(0);
    check("java expect", "ListBuffer push(Object ...) { return push(BoxesRunTime.unboxToInt(...)); }").ends_with(0);
}

#[test]
fn the_three_usual_mistakes_about_erasure_are_caught() {
    check("java,expect", "public void push(Object item)").ends_with(1).says("public ListBuffer push(Object item)");
    check("java,expect", "class Pile {\n  ...\n  public void pop() { ... }\n  ...\n}")
        .ends_with(1)
        .says("src/a.md:18:3")
        .says("Object pop()");
    check("java,expect", "ListBuffer push(Object item) {\n  return push((Integer) item);\n}")
        .ends_with(1)
        .says("unboxToInt");
}

#[test]
fn a_gap_stays_within_its_braces() {
    check("java,expect", "class Pile { ... push(int item) ... }").ends_with(1);
    check("java,expect", "class IntPile extends Pile { ... push(int item) ... }").ends_with(0);
}

#[test]
fn an_instructions_operand_is_no_comment() {
    check("text,expect=bytecode", "invokestatic #12 // Method scala/runtime/BoxesRunTime.unboxToInt:...").ends_with(0);
    check("text,expect=bytecode", "invokestatic // Method scala/runtime/BoxesRunTime.unboxToLong:...").ends_with(1);
}

#[test]
fn an_excerpt_in_scala_is_no_block() {
    check("scala,expect=lowered", "def pop(): Object").ends_with(0).says("1 block (");
}

#[test]
fn an_excerpt_that_checks_nothing_is_a_mistake() {
    check("java,expect", "... // nothing").ends_with(1).says("checks nothing");
    check("text,expect", "class Pile").ends_with(1).says("say which view");
    Book::new("```java,expect\nclass A\n```\n").run("check").ends_with(1).says("no Scala block before it");
    Book::new("```scala\nnope\n```\n```java,expect\nclass A\n```\n")
        .run("check --bless")
        .ends_with(1)
        .says("cannot be checked");
}

#[test]
fn a_mismatch_only_warns_in_a_build() {
    Book::new("```scala\nclass A\n```\n```java,expect\nclass B\n```\n")
        .run("build")
        .ends_with(0)
        .says("warning[excerpt]");
}
