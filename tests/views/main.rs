//! The Java and Bytecode views, and the class-file reader under them.

mod damage;
mod generator;
mod java;
mod jvm;
mod libraries;
mod listing;
mod meaning;

use mdbook_scala::classfile::RawClass;
use mdbook_scala::compiler::{self, Classpath, Job, Source, Target};
use mdbook_scala::views::{self, Listing, View};

fn classes(release: &str, text: &str) -> Vec<RawClass> {
    let target = Target::ALL.into_iter().find(|target| target.release.starts_with(release)).unwrap();
    let compile = || {
        let sources = &[Source { name: "Unit.scala".to_owned(), text: text.to_owned() }];
        let compiled = views::compile(&Job { target, classpath: &Classpath::default(), sources, earlier: &[] });
        compiled.unwrap_or_else(|errors| panic!("{text}\n{errors:?}")).classes
    };
    let thread = std::thread::Builder::new().stack_size(compiler::STACK_SIZE);
    std::thread::scope(|scope| thread.spawn_scoped(scope, compile).unwrap().join().unwrap())
}

fn view(view: View, text: &str) -> Listing {
    views::render_classes(view, &classes("2.13", text)).unwrap()
}

/// A class `A` whose only member is `static int f(int)`, for code that no Scala compiles to.
fn class_with_code(code: &[u8]) -> RawClass {
    let text = |text: &str| [&[1, 0, text.len() as u8], text.as_bytes()].concat();
    let pool = [text("A"), vec![7, 0, 1], text("f"), text("(I)I"), text("Code")].concat();
    let (header, method) = ([0, 1, 0, 2, 0, 0, 0, 0, 0, 0, 0, 1], [0, 8, 0, 3, 0, 4, 0, 1, 0, 5]);
    let sizes = [0, 0, 0, code.len() as u8 + 12, 0, 4, 0, 4, 0, 0, 0, code.len() as u8];
    let start = [0xCA, 0xFE, 0xBA, 0xBE, 0, 0, 0, 49, 0, 6];
    RawClass::from_bytes([&start[..], &pool, &header, &method, &sizes, code, &[0; 6]].concat()).unwrap()
}
