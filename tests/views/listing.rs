//! What the lines of both views know: their source, their notes and their members.

use mdbook_scala::classfile::comparable;
use mdbook_scala::views::{ELIDED, Line, Listing, Note, View, render_classes};

use crate::{classes, view};

fn line<'a>(listing: &'a Listing, text: &str) -> &'a Line {
    listing.lines.iter().find(|line| line.text.contains(text)).unwrap_or_else(|| panic!("no {text} in\n{listing}"))
}

fn members(listing: &Listing, is_wanted: fn(bool) -> bool) -> Vec<&str> {
    listing.definitions.iter().filter(|it| is_wanted(it.is_boilerplate)).filter_map(|it| it.member.as_deref()).collect()
}

#[test]
fn lines_know_their_source() {
    let source = "class A {\n def f(n: Int) = {\n  val s =\n   if (n > 0)\n    \"up\"\n   else\n    \"down\"\n  println(s)\n }\n}";
    let (java, bytecode) = (view(View::Java, source), view(View::Bytecode, source));
    for (in_java, in_bytecode, number) in
        [("if (", "if_icmple", 4), ("\"up", " up", 5), ("\"down", " down", 7), ("println", "println", 8)]
    {
        assert_eq!(line(&java, in_java).source_line, Some(number), "{in_java}");
        assert_eq!(line(&bytecode, in_bytecode).source_line, Some(number), "{in_bytecode}");
    }
}

#[test]
fn each_generated_member_and_idiom_has_its_note() {
    let source = format!(
        r#"trait T {{ val id = 1; def hello = "hello" }}
        trait U extends T {{ override def hello = super.hello }}
        class A extends U with Comparable[String] {{
          def compareTo(s: String) = 0
          lazy val late = 1
          def local = {{ lazy val once = 2; once }}
          def count(cs: List[Char], step: Int = 1): Int = {{ var n = 0; cs.foreach(c => if (c == 'x') return n else n += step); n }}
          def first(xs: List[String]) = try xs.head + "!" finally println(1)
          def todo: Int = throw new Error("{ELIDED}")
          def same[@specialized(Int) B](b: B) = b
          class Inner {{ def up = late }}
        }}
        object O {{ def one = 1 }}
        case class C(n: Int)
        class V(val n: Int) extends AnyVal {{ def twice = n * 2 }}"#
    );
    let places = [
        (Note::Bridge, "compareTo(Object"),
        (Note::TraitSetter, "void T$_setter_$id_$eq("),
        (Note::TraitInit, "void $init$("),
        (Note::TraitStatic, "String hello$("),
        (Note::MixinForwarder, "public String hello("),
        (Note::SuperAccessor, "String U$$super$hello("),
        (Note::LazyBitmap, "boolean bitmap$0"),
        (Note::LazyCompute, "int late$lzycompute("),
        (Note::LazyHolder, "new LazyInt"),
        (Note::Module, "O$ MODULE$"),
        (Note::ModuleSerialization, "writeReplace("),
        (Note::StaticForwarder, "static int one("),
        (Note::LambdaBody, "void $anonfun$count$1("),
        (Note::Lambda, "c -> "),
        (Note::Adapted, "Object $anonfun$count$1$adapted("),
        (Note::DeserializeLambda, "$deserializeLambda$("),
        (Note::Extension, "final int twice$extension("),
        (Note::DefaultArgument, "int count$default$2("),
        (Note::Outer, "A $outer;"),
        (Note::CapturedVar, "IntRef.create"),
        (Note::Specialized, "int same$mIc$sp("),
        (Note::Boxing, "boxToInteger(1)"),
        (Note::ErasureCast, "(String) xs.head()"),
        (Note::CaseClassMember, "int productArity("),
        (Note::NonLocalReturn, "new NonLocalReturnControl"),
        (Note::Concatenation, "+ \"!\""),
        (Note::Finally, "} finally {"),
        (Note::Elided, "…"),
    ];
    let source_3 = "enum Light { case On, Off }
        given Ordering[Light] = Ordering.by(_.ordinal)
        class B { lazy val late = 1; private def own = 2; inline def shared = own }";
    let places_3 = [
        (Note::EnumMember, "Light $new("),
        (Note::TopLevel, "class Unit$package$ "),
        (Note::Given, "final Ordering given_Ordering_Light("),
        (Note::LazyState, "Object late$lzy1;"),
        (Note::LazyCompute, "Object late$lzyINIT1("),
        (Note::InlineAccessor, "int B$$inline$own("),
    ];
    let (java, java_3) = (view(View::Java, &source), render_classes(View::Java, &classes("3", source_3)).unwrap());
    for (java, places) in [(&java, &places[..]), (&java_3, &places_3)] {
        for (note, text) in places {
            assert!(line(java, text).notes.contains(note), "{note:?}: {:?}", line(java, text));
        }
    }
    let is_untested = |note: &&Note| places.iter().chain(&places_3).all(|place| place.0 != **note);
    let untested: Vec<_> = Note::ALL.iter().filter(is_untested).collect();
    assert_eq!(untested, [&Note::Unstructured]);
    let bytecode = view(View::Bytecode, &source);
    assert_eq!(line(&bytecode, "compareTo(java.lang.Object").notes, [Note::Bridge]);
    assert_eq!(line(&bytecode, "boxToInteger").notes, [Note::Boxing]);
    assert!(![java, bytecode].iter().any(|listing| listing.to_string().contains(ELIDED)));
}

#[test]
fn only_what_the_author_did_not_write_is_folded() {
    for kind in [View::Java, View::Bytecode] {
        let listing = view(kind, "case class P(x: Int) { override def toString = \"p\" }");
        assert_eq!(members(&listing, |folded| !folded), ["x", "x", "toString", "<init>", "MODULE$", "<init>"]);
        assert!(members(&listing, |folded| folded).contains(&"hashCode"));
        let listing = view(kind, "object O { def one = 1 }");
        let folded = listing.definitions.iter().filter(|it| it.member.is_none() && it.is_boilerplate);
        assert_eq!(folded.map(|it| &it.class).collect::<Vec<_>>(), ["O"]);
    }
}

#[test]
fn selectors_narrow_to_classes_and_members() {
    let source = "package p
        class Stack { var size = 0; def push(n: Int) = List(n).map(_ + 1); def pushAll() = (); def ++(n: Int) = n; class Top }
        class IntStack { def push() = () }";
    for kind in [View::Java, View::Bytecode] {
        let listing = view(kind, source);
        let named = |selector| members(&listing.narrow(&[selector]), |_| true).join(" ");
        assert_eq!(named("Stack.push"), "push $anonfun$push$1");
        assert_eq!(named("p.Stack.size"), "size size size_$eq");
        assert_eq!(named("Stack.++"), "$plus$plus");
        assert_eq!(named("IntStack"), "push <init>");
        assert_eq!(named("IntStack.this"), "<init>");
        assert!(listing.shows("Stack.Top") && !listing.shows("Stack.pop") && !listing.shows("tack"));
    }
    let narrowed = view(View::Java, source).narrow(&["IntStack.push"]).to_string();
    assert_eq!(narrowed, "public class IntStack {\n    public void push() {}\n}\n");
}

#[test]
fn the_comparable_text_ignores_lines_and_local_names_and_nothing_else() {
    let text = |source| comparable(&classes("2.13", source)[0]).unwrap();
    let original = text("class A { def f(n: Int): List[String] = if (n > 0) Nil else null }");
    assert_eq!(original, text("class A {\n  def f(m: Int): List[String] =\n    if (m > 0) Nil else null }"));
    assert_ne!(original, text("class A { def f(n: Int): List[String] = if (n >= 0) Nil else null }"));
    assert_ne!(original, text("class A { def f(n: Int): List[Object] = if (n > 0) Nil else null }"));
    assert_ne!(original, text("class A { final def f(n: Int): List[String] = if (n > 0) Nil else null }"));
}
