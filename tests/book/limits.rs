//! Input past a limit costs its own block, and no other.

use crate::support::Book;

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[test]
fn each_is_refused_and_the_book_goes_on() {
    let blocks = [
        format!("val a = {}1{}", "(".repeat(5000), ")".repeat(5000)),
        format!("def b(i: Int) = i{}", " + i".repeat(5000)),
        "// A long comment.\n".repeat(20_000),
        format!("class C0\n{}", numbered(300, |n| format!("class C{} extends C{n}\n", n + 1))),
        format!("val d0 = (1, 1)\n{}", numbered(40, |n| format!("val d{} = (d{n}, d{n})\n", n + 1))),
        format!("final val s0 = \"ab\"\n{}", numbered(40, |n| format!("final val s{} = s{n} + s{n}\n", n + 1))),
        "trait N[-Z]\nclass E[X] extends N[N[E[E[X]]]]\nval e: N[E[Int]] = new E[Int]".to_owned(),
        format!("def f = {}println(){}", "try println() finally { ".repeat(30), "}".repeat(30)),
        format!(
            "trait G[A]\n{}implicitly[G[Int]]",
            numbered(12, |n| format!("implicit def g{n}[A](implicit a: G[(A, A)]): G[A] = ???\n"))
        ),
        format!(
            ",version=3\ninline def h(inline n: Int): Int = n + n + n\ndef i(n: Int) = {}n{}",
            "h(".repeat(25),
            ")".repeat(25)
        ),
    ];
    let rows = Book::of(&blocks.iter().map(String::as_str).chain(["class Fine"]).collect::<Vec<_>>()).rows();
    for row in &rows[..blocks.len()] {
        assert!(row["status"] == "unsupported" && row["message"].as_str().unwrap().contains("limit"), "{row}");
    }
    assert_eq!(rows[blocks.len()]["status"], "compiled");
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let book = Book::of(&["case class P(x: Int)", "List(P(1)).map(_.x).sorted"]);
    book.write("src/SUMMARY.md", &numbered(4, |n| format!("- [{n}]({n}.md)\n")));
    (0..4).for_each(|n| book.write(&format!("src/{n}.md"), &book.read("src/a.md")));
    for (threads, arguments) in [("1", &["check", "--bless"][..]), ("4", &["check"])] {
        let mut command = book.command(crate::support::BINARY);
        crate::support::Run::of(command.args(arguments).env("RAYON_NUM_THREADS", threads), "").ends_with(0);
    }
    assert_eq!(book.read("scala-snapshots/0.md.snap"), book.read("scala-snapshots/3.md.snap"));
}
