//! The Java view means what the class files mean: javac compiles it, and both print the same.
//!
//! `SEEDS=1000..1200` tries other generated programs. After a failure the files are kept, in the folder that is named.

use std::fs;
use std::path::Path;

use mdbook_scala::classfile::{self, RawClass};
use mdbook_scala::compiler::Target;
use mdbook_scala::views::{self, Listing, Note, View};
use tempfile::TempDir;

use crate::generator;
use crate::jvm::{Jvm, library, scala_jars};

const PROGRAMS: &str = include_str!("programs.txt");

/// What every program can use. `t` traces a value on its way, and `show` prints a result or an exception.
const KIT: &str = r#"package kit
object Kit {
  def say(text: Any): Unit = System.out.print(String.valueOf(text) + " ")
  def t(tag: Int, value: Int): Int = { say(tag + "=" + value); value }
  def b(tag: Int, value: Boolean): Boolean = { say(tag + "?" + value); value }
  def show(value: => Any): Unit = System.out.println(try value catch { case e: Throwable => e.getClass.getName })
}"#;

/// The body of `object Main`, in which a line that starts with `>` is an expression for `main` to show.
struct Program {
    title: String,
    text: String,
}

impl Program {
    fn source(&self, package: &str) -> String {
        let (shown, members): (Vec<_>, Vec<_>) = self.text.lines().partition(|line| line.starts_with('>'));
        assert!(!shown.is_empty(), "{}: shows nothing", self.title);
        let main: String = shown.iter().map(|line| format!("show {{{} }}\n", &line[1..])).collect();
        let members = members.join("\n");
        format!(
            "package {package}\nimport kit.Kit._\nobject Main {{\n{members}\ndef main(args: Array[String]): Unit = {{\n{main}}}\n}}\n"
        )
    }
}

fn programs() -> Vec<Program> {
    let written =
        PROGRAMS.split("\n\n").map(|text| Program { title: text.lines().next().unwrap().into(), text: text.into() });
    let seeds = std::env::var("SEEDS").unwrap_or("0..60".into());
    let (first, end) = seeds.split_once("..").expect("SEEDS is a range");
    let generated = (first.parse().unwrap()..end.parse().unwrap())
        .map(|seed| Program { title: format!("seed {seed}"), text: generator::program(seed) });
    written.chain(generated).collect()
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn java_prints_what_the_class_files_print() {
    let (programs, mut work, mut jvm) = (programs(), TempDir::new().unwrap(), Jvm::start());
    work.disable_cleanup(true);
    write(&work.path().join("scala/Kit.scala"), KIT);
    for (number, program) in programs.iter().enumerate() {
        write(&work.path().join(format!("scala/p{number}.scala")), program.source(&format!("p{number}")));
    }
    Target::ALL.into_iter().for_each(|target| compare(&mut jvm, &programs, work.path(), target.release));
    work.disable_cleanup(false);
}

fn compare(jvm: &mut Jvm, programs: &[Program], work: &Path, release: &str) {
    let (jars, folder) = (scala_jars(release), work.join(release));
    let [original, java, erased, recompiled] = ["original", "java", "erased", "recompiled"].map(|it| folder.join(it));
    let run = |jvm: &mut Jvm, number, classes| jvm.ask("run", &jars, Path::new(&format!("p{number}.Main")), classes);
    if let Err(errors) = jvm.ask("scalac", &jars, &work.join("scala"), &original) {
        assert!(errors.starts_with("Error while emitting"), "{errors}");
    }
    let mut expectations = Vec::new();
    for (number, Program { title, .. }) in programs.iter().enumerate() {
        match run(jvm, number, &original) {
            Ok(printed) => expectations.push((number, title, printed)),
            // scalac can leave values on the stack under a `try`, and then the JVM or its own back end refuses the class.
            Err(error)
                if title.starts_with("seed")
                    && ["VerifyError", "ClassNotFound"].iter().any(|it| error.contains(it)) =>
            {
                println!("{title}: scalac {release} makes no valid class of it");
            }
            Err(error) => panic!("{title}: {error}"),
        }
    }
    assert!(expectations.len() * 10 >= programs.len() * 9, "too few programs run");
    write_java(&original.join("kit"), &java);
    expectations.iter().for_each(|(number, ..)| write_java(&original.join(format!("p{number}")), &java));
    write_erased_library(&library(release), &erased);
    jvm.ask("javac", &erased, &java, &recompiled).unwrap_or_else(|errors| panic!("{errors}"));
    for (number, title, expected) in expectations {
        let found = run(jvm, number, &recompiled).unwrap_or_else(|error| error);
        let difference = similar::TextDiff::from_lines(&expected, &found).unified_diff().context_radius(0).to_string();
        assert!(expected == found, "{title}: p{number} in {folder:?}\n{difference}");
    }
}

fn write(path: &Path, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

/// The view's types are erased, so javac must not see the library's generics. Renaming the attribute hides them.
fn write_erased_library(jar: &Path, folder: &Path) {
    const NAME: &[u8] = b"\x01\x00\x09Signature";
    for mut class in classfile::read_classes(&fs::read(jar).unwrap()).unwrap() {
        if let Some(start) = class.bytes.windows(NAME.len()).position(|bytes| bytes == NAME) {
            class.bytes[start + NAME.len() - 1] = b'_';
        }
        write(&folder.join(format!("{}.class", class.name)), class.bytes);
    }
}

/// Writes a file for each class of a package, under the imports.
fn write_java(package: &Path, java: &Path) {
    let files = fs::read_dir(package).unwrap().map(|file| file.unwrap().path());
    let files = files.filter(|path| path.extension().is_some_and(|it| it == "class"));
    let classes: Vec<_> = files.map(|path| RawClass::from_bytes(fs::read(path).unwrap()).unwrap()).collect();
    let listing = views::render_classes(View::Java, &classes).unwrap();
    assert_eq!(listing.lines.iter().find(|line| line.notes.contains(&Note::Unstructured)), None, "{package:?}");
    let lines = expressible(&listing);
    let imports = lines[listing.definitions[0].lines.clone()].join("\n");
    for class in listing.definitions.iter().filter(|it| it.member.is_none()) {
        let text = lines[class.lines.clone()].join("\n");
        write(&java.join(format!("{}.java", class.class)), format!("{imports}\n{text}\n"));
    }
}

/// The lines, less the class shapes that the manual says javac writes for itself or cannot write.
fn expressible(listing: &Listing) -> Vec<String> {
    let mut lines: Vec<_> = listing.lines.iter().map(|line| super_call(&line.text)).collect();
    for field in lines.iter_mut().filter(|line| line.ends_with(';') && !line.contains(['(', '=', '"'])) {
        *field = field.replace(" final ", " ");
    }
    let header = |line: usize| {
        let (before, parameters) = listing.lines[line].text.split_once('(')?;
        let types: Vec<_> = parameters.split_once(')')?.0.split(", ").map(|it| it.split(' ').next()).collect();
        Some((before.rsplit(' ').next(), types))
    };
    for method in listing.definitions.iter().filter(|it| it.member.is_some()) {
        let mut others = listing.definitions.iter().filter(|it| it.class == method.class && it.lines != method.lines);
        let first = &listing.lines[method.lines.start];
        let differs_only_in_result = first.notes.contains(&Note::Bridge)
            && others.any(|other| header(other.lines.start) == header(method.lines.start));
        if differs_only_in_result || first.notes.contains(&Note::TraitStatic) {
            lines[method.lines.clone()].fill(String::new());
        }
    }
    lines
}

/// `T.f$(this, x)` does what Java writes as `T.super.f(x)`.
fn super_call(line: &str) -> String {
    let call = line.rsplit_once("$(this").and_then(|(before, arguments)| Some((before.rsplit_once('.')?, arguments)));
    match call {
        Some(((owner, method), arguments)) if method != "$init" && !method.contains(' ') => {
            format!("{}.super.{method}({}", super_call(owner), arguments.trim_start_matches(", "))
        }
        _ => line.to_owned(),
    }
}
