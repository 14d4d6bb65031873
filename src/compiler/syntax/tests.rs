//! Each case is read as scalac reads it: the same as a second spelling that leaves no doubt.

use super::outline::ItemKind;
use super::{MAX_NESTING, outline, parse};
use crate::compiler::target::{SCALA_2_12, SCALA_2_13, SCALA_3};
use crate::compiler::{Diagnostic, Fault, STACK_SIZE, Source, Target};

fn source(text: &str) -> Source {
    Source { name: "Test.scala".to_owned(), text: text.to_owned() }
}

/// The tree of some members of an object, as text without places.
fn read(members: &str, target: &Target) -> Result<String, Diagnostic> {
    let tree = format!("{:?}", parse(&source(&format!("object O {{\n{members}\n}}")), 0, target)?.statements);
    let without_places = tree.split("Span {").map(|piece| piece.split_once('}').map_or(piece, |(_, rest)| rest));
    Ok(without_places.collect())
}

fn assert_same(target: &Target, cases: &[(&str, &str)]) {
    let differs =
        |(written, explicit): &&(&str, &str)| read(written, target).ok() != Some(read(explicit, target).unwrap());
    let failures: Vec<_> =
        cases.iter().filter(differs).map(|(written, _)| (written, read(written, target).err())).collect();
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn operators_group_by_precedence_and_associativity() {
    assert_same(
        &SCALA_2_13,
        &[
            ("x match { case a :: b :: c => }", "x match { case ::(a, ::(b, c)) => }"),
            ("x match { case a @ b :: c => }", "x match { case a @ ::(b, c) => }"),
            ("x match { case _: A | null | -1 => }", "x match { case (_: A) | (null) | (-1) => }"),
            ("type T = A :: B :: C", "type T = A :: (B :: C)"),
            ("type T = A | B & C", "type T = (A | B) & C"),
            ("a `*` b + c", "a.*(b).+(c)"),
            ("a foo_: b foo_: c", "a foo_: (b foo_: c)"),
            ("a foo[Int] b", "a.foo[Int](b)"),
            ("a - -1 * !b", "a.-((-1).*(b.unary_!))"),
            ("a += b max c < d", "a.+=(b.max(c.<(d)))"),
            ("a op (b, c)", "a.op(b, c)"),
            ("if (a) b else c + d match { case _ => }", "if (a) b else { (c + d) match { case _ => } }"),
            ("y = z match { case _ => }", "y = { z match { case _ => } }"),
        ],
    );
}

#[test]
fn indentation_means_nothing() {
    assert_same(
        &SCALA_2_13,
        &[
            ("xs.foreach { x =>\n    val y = x\n  f(y)\n}", "xs.foreach(x => { val y = x; f(y) })"),
            ("if (x)\n  a()\n  b()", "if (x) a(); b()"),
            ("def f =\n  a()\n  b()", "def f = a(); b()"),
            ("while (x)\n  a()\n  b()", "while (x) a(); b()"),
            ("for (x <- xs)\n  a()\n  b()", "xs.foreach(x => a()); b()"),
            ("def f = {\n\t\ta\n}\n  def g = b", "def f = a; def g = b"),
            ("val x =\n  a\n.b", "val x = a.b"),
        ],
    );
}

#[test]
fn a_trailing_clause_belongs_to_the_nearest_keyword() {
    assert_same(
        &SCALA_2_13,
        &[
            ("if (a)\n  if (b) c\nelse d", "if (a) { if (b) c else d }"),
            ("if (a) if (b) c else d else e", "if (a) { if (b) c else d } else e"),
            ("if (a) for (x <- xs) if (b) c else d", "if (a) { for (x <- xs) { if (b) c else d } }"),
            ("if (a) while (b) c else d", "if (a) { while (b) c } else d"),
            ("if (a) x = 1 else return", "if (a) { x = 1 } else { return }"),
            ("if (a) return else throw b", "if (a) { return } else { throw b }"),
            ("if (a) try b catch { case _ => } else d", "if (a) { try b catch { case _ => } } else d"),
            ("if (a) try b finally c else d", "if (a) { try b finally c } else d"),
            ("if (a) do b while (c) else d", "if (a) { do b while (c) } else d"),
            ("if (a) for (x <- xs) yield x else d", "if (a) { for (x <- xs) yield x } else d"),
            ("if (a) (x: A) => b else d", "if (a) { (x: A) => b } else d"),
            ("try if (a) b catch { case _ => }", "try { if (a) b } catch { case _ => }"),
            ("try try a finally b finally c", "try { try a finally b } finally c"),
            ("try try a catch { case _ => } finally c", "try { try a catch { case _ => } finally c }"),
            (
                "try try a catch { case 1 => } catch { case 2 => }",
                "try { try a catch { case 1 => } } catch { case 2 => }",
            ),
            ("do if (a) b\nwhile (c)\nd", "do { if (a) b } while (c); d"),
            ("while (x) do a while (b)", "while (x) { do a while (b) }"),
        ],
    );
}

#[test]
fn line_breaks_separate_where_the_specification_says() {
    assert_same(
        &SCALA_2_13,
        &[
            ("val a = 1\n- a", "val a = 1; a.unary_-"),
            ("a +\n  b", "a.+(b)"),
            ("def f()\n{ 1 }", "def f(): _root_.scala.Unit = 1"),
            ("f\n{ 1 }", "f(1)"),
            ("f\n\n{ 1 }", "f; 1"),
            ("class A {}\n{ 1 }", "class A; 1"),
            ("def f(a: A)\n(b: B) = 1", "def f(a: A)(b: B) = 1"),
            ("f(a)\n(b)", "f(a); b"),
            ("f(a:\n  Int)", "f((a: Int))"),
            ("@a\nprivate[p]\ndef f = 1", "@a private[p] def f = 1"),
            ("f(a,\r\n  b,\r\n)", "f(a, b)"),
        ],
    );
}

#[test]
fn the_keywords_of_scala_3_are_names() {
    assert_same(
        &SCALA_2_13,
        &[
            ("given(1); inline(1); f(using)", "`given`(1); `inline`(1); f(`using`)"),
            ("end max\nx", "`end`.max(x)"),
            ("enum foo bar", "`enum`.foo(bar)"),
            ("def f(using: Int)", "def f(`using`: Int)"),
        ],
    );
}

#[test]
fn constructors_take_all_their_lists() {
    assert_same(&SCALA_2_13, &[("new A(1)(2).f", "(new A(1)(2)).f"), ("new A", "new A()")]);
    let early = read("class A extends { val x = 1 } with B(1)(2) with C { def f = x }", &SCALA_2_13).unwrap();
    assert!(early.contains("EARLY"));
    assert!(read("new A(1)(2) with B", &SCALA_2_13).unwrap().contains("$anon"));
}

#[test]
fn literals_have_their_values() {
    assert_same(
        &SCALA_2_13,
        &[
            ("0xFFFFFFFF; 0b11; 1_000L; .5e1; 1f", "-1; 3; 1000L; 5.0; 1.0F"),
            (r#"'\u0041'; """a"""""#, r#"'A'; "a\"""#),
            (r#"s"\$a$$${b}""#, r#"StringContext("\\", "$", "").s(a, b)"#),
            ("'a", r#"_root_.scala.Symbol("a")"#),
        ],
    );
    assert_same(&SCALA_2_12, &[(r#""\101""#, r#""A""#), ("a op ()", "a.op()")]);
}

#[test]
fn invented_names_are_numbered_as_by_scalac() {
    let members = "var d: Int = _; 1 :: Nil; val (p, q) = f(_)";
    assert!(read(members, &SCALA_2_12).unwrap().contains("Ident(x$3)"));
    assert!(read(members, &SCALA_2_12).unwrap().contains("name: x$1"));
    assert!(read(members, &SCALA_2_13).unwrap().contains("name: rassoc$1"));
    assert!(!read(members, &SCALA_2_13).unwrap().contains("name: x$1"));
}

#[test]
fn an_error_points_at_the_first_token_that_cannot_be_read() {
    let text = "object O {\n  def f(x: Int) = x + * 2 3\n}";
    assert_eq!(&text[parse(&source(text), 0, &SCALA_2_13).unwrap_err().span.range()], "2");
}

#[test]
fn scala_3_gets_a_hint() {
    for members in
        ["enum Color { case Red }", "given a: A = b", "def f(using a: A) = 1", "class A:\n  def f = 1", "if a then b"]
    {
        let error = read(members, &SCALA_2_13).unwrap_err();
        assert!(error.hint.is_some_and(|hint| hint.contains("version")), "{members}");
    }
}

#[test]
fn deep_nesting_is_refused() {
    let refuse = || {
        let chains = ["(", "a + ", "if (a) b else ", "x => "].map(|link| link.repeat(MAX_NESTING * 10));
        chains.map(|chain| read(&format!("val a = {chain} a"), &SCALA_2_13).unwrap_err().fault)
    };
    let faults = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(refuse).unwrap().join().unwrap();
    assert_eq!(faults, [Fault::Limit; 4]);
}

#[test]
fn an_outline_lists_loose_statements() {
    let block = "import a.{b => c}\n@x sealed class A extends p.B[C](1) with D\nval (u, Some(v: w)) = f\ndef g(): Int = ...\ng()";
    let outline = outline(block, &SCALA_2_13).unwrap();
    let kinds: Vec<_> = outline.items.iter().map(|item| item.kind).collect();
    assert_eq!(kinds, [ItemKind::Import, ItemKind::Class, ItemKind::Val, ItemKind::Def, ItemKind::Expr]);

    assert_eq!(outline.items[2].defines, ["u", "v"]);
    assert_eq!(&block[outline.items[3].signature.clone()], "(): Int");
    assert_eq!(&block[outline.elided_bodies[0].clone()], "...");
}

#[test]
fn indentation_stands_for_braces_in_scala_3() {
    assert_same(
        &SCALA_3,
        &[
            ("def f =\n  a()\n  b()\nc()", "def f = { a(); b() }; c()"),
            ("class A:\n  self: B =>\n    def f = 1\nend A", "class A { self: B => def f = 1 }"),
            ("if a then\n  if b then c\nelse d", "if (a) { if (b) c } else d"),
            ("if (a) && b then c else d", "if ((a) && b) c else d"),
            ("while a do\n  b\n  c", "while (a) { b; c }"),
            ("for (a, b) <- c\n    if d\ndo e", "for ((a, b) <- c; if d) e"),
            ("x match\ncase 1 => a\ncase 2 =>\n  b\n  c\nd", "x match { case 1 => a; case 2 => b; c }; d"),
            ("x match\n  case a: A\n    if b => c", "x match { case a: A if b => c }"),
            ("  val a = 1\nclass B:\n  def f = 1", "val a = 1; class B { def f = 1 }"),
            ("try a\ncatch case e => b\nfinally c", "try a catch { case e => b } finally c"),
            ("xs.map: x =>\n    f(x)\n  .size", "xs.map { x => f(x) }.size"),
            ("f(x =>\n  a\n  b, c)", "f(x => { a; b }, c)"),
            ("val a = b\n  + c\nf\n{ 1 }", "val a = b + c; f; 1"),
            ("type T =\n  A | B & C", "type T = A | (B & C)"),
        ],
    );
}

#[test]
fn the_notations_of_scala_3_mean_the_same_as_the_older_ones() {
    assert_same(
        &SCALA_3,
        &[
            ("import a.{b as c, *}", "import a.{b => c, _}"),
            ("f(xs*)", "f(xs: _*)"),
            ("x match { case A(xs*) => }", "x match { case A(xs @ _*) => }"),
            ("class A extends B, C", "class A extends B with C"),
            ("for case a <- b do c", "for (case a <- b) c"),
            ("x.match { case _ => }", "x match { case _ => }"),
            ("given a: [T] => B[T] => C = d", "given a[T](using B[T]): C = d"),
            ("given a: B:\n  def f = 1", "given a: B with { def f = 1 }"),
        ],
    );
}

#[test]
fn an_anonymous_given_is_named_after_its_type() {
    assert_same(
        &SCALA_3,
        &[
            ("given Two[List[Int], (Int, Long)] = a", "given given_Two_List_Int_Long: Two[List[Int], (Int, Long)] = a"),
            ("given (Int => Long) = a", "given given_Int_to_Long: (Int => Long) = a"),
            ("given Ord[Int => Long] = a", "given given_Ord_Function: Ord[Int => Long] = a"),
        ],
    );
}

#[test]
fn what_scala_3_dropped_is_an_error() {
    for members in
        ["def f() { 1 }", "do a while (b)", "def f[A <% B] = 1", "f { x: Int => x }", "type T = A forSome { type B }"]
    {
        assert!(read(members, &SCALA_2_13).is_ok(), "{members}");
        assert_eq!(read(members, &SCALA_3).unwrap_err().fault, Fault::Author, "{members}");
    }
}

#[test]
fn inline_may_be_on_the_last_line_of_the_text() {
    assert_eq!(outline::outline("inline trait T", &SCALA_3).unwrap().items.len(), 1);
}
