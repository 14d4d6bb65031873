//! Each view is compared with its text, and then compiled in its turn.

use crate::compiler::target::{SCALA_2_12, SCALA_2_13, SCALA_3};
use crate::compiler::{self, Classpath, Job, STACK_SIZE, Source, TYPER, Target};
use crate::views::Listing;

fn desugar(text: &str, target: &'static Target) -> Listing {
    let sources = [Source { name: "Test.scala".to_owned(), text: text.to_owned() }];
    let compile = move || {
        let job = Job { target, classpath: &Classpath::default(), sources: &sources, earlier: &[] };
        let mut listing = Listing::default();
        let mut watch = |phase: &str, unit: &_| {
            listing.append(if phase == TYPER { super::listing(unit) } else { Listing::default() })
        };
        compiler::compile(&job, &mut watch)
            .map(|_| listing)
            .unwrap_or_else(|errors| panic!("{errors:?} in\n{}", sources[0].text))
    };
    std::thread::Builder::new().stack_size(STACK_SIZE).spawn(compile).unwrap().join().unwrap()
}

fn checked_view(text: &str, target: &'static Target) -> String {
    let view = desugar(text, target).to_string();
    desugar(&view, target);
    view
}

#[test]
fn a_for_loop_becomes_calls() {
    let source = "object Loop { for (i <- 1 to 3 if i > 1) println(i) }";
    insta::assert_snapshot!(checked_view(source, &SCALA_2_13), @"
    object Loop {
      intWrapper(1).to(3)
        .withFilter((i: Int) => i.>(1))
        .foreach[Unit]((i: Int) => println(i))
    }
    ");
}

#[test]
fn what_the_typer_supplies_is_written_out() {
    let source = "class Sorter { def top[A: Ordering](xs: List[A], n: Int = 1) = xs.sorted.map(_.toString).take(n) }";
    insta::assert_snapshot!(checked_view(source, &SCALA_2_12), @"
    class Sorter {
      def top[A](xs: List[A], n: Int = 1)(implicit evidence$1: Ordering[A]): List[String] =
        xs.sorted[A](evidence$1)
          .map[String, List[String]]((x$1: A) => x$1.toString())(List.canBuildFrom[String])
          .take(n)
    }
    ");
}

#[test]
fn a_name_is_qualified_only_where_it_is_hidden() {
    let source = "import scala.collection.mutable
        class List
        class Shelf(size: Int) { def both(size: Long) = (mutable.Set(this.size), scala.List(size)) }";
    insta::assert_snapshot!(checked_view(source, &SCALA_2_13), @"
    import scala.collection.mutable
    class List

    class Shelf(size: Int) {
      def both(size: Long): (mutable.Set[Int], scala.collection.immutable.List[Long]) =
        Tuple2.apply[mutable.Set[Int], scala.collection.immutable.List[Long]](
          mutable.Set.apply[Int](this.size),
          List.apply[Long](size)
        )
    }
    ");
}

#[test]
fn givens_and_extensions_become_arguments_and_methods() {
    let source = "enum Coin { case Head, Tail }
given Ordering[Coin] = Ordering.by(_.ordinal)
extension (coins: List[Coin]) def best = coins.max
def pick = List(Coin.Head).best";
    insta::assert_snapshot!(checked_view(source, &SCALA_3), @"
    enum Coin {
      case Head
      case Tail
    }

    given given_Ordering_Coin: Ordering[Coin] =
      Ordering.by[Coin, Int]((_$1: Coin) => _$1.ordinal)(using Ordering.Int)

    def best(coins: List[Coin]): Coin = coins.max[Coin](using given_Ordering_Coin)
    def pick: Coin = best(List.apply[Coin](Coin.Head))
    ");
}

#[test]
fn each_line_knows_its_source_line() {
    let listing = desugar("class Two {\n  def f = 1\n\n  def g =\n    f\n}", &SCALA_2_13);
    let lines: Vec<_> = listing.lines.iter().map(|line| line.source_line).collect();
    assert_eq!(lines, [Some(1), Some(2), Some(4), None]);
}
