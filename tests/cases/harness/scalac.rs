//! Asks the real tools, through `Tools.java`: scalac and javap for references, and the JVM for its verifier's verdict.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use mdbook_scala::classfile::RawClass;
use mdbook_scala::compiler::Target;
use mdbook_scala::views::{self, View};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::judge;
use super::lesson::{Case, is_scala_3};
use super::reference::{Answer, ERROR, PRINT, class_lines};

/// What scalac makes of each case.
pub fn compile(cases: &[&Case]) -> impl Iterator<Item = Answer> + use<> {
    let work = Work::new(cases, |case, target, folder| {
        fs::write(folder.join("Unit.scala"), &case.source).unwrap();
        fs::write(folder.join("options"), options(case, target)).unwrap();
    });
    work.run("compile");
    let answers = cases.iter().map(|case| {
        case.targets().map(|target| (target.release, answer(case, target, &work.folder(case, target)))).collect()
    });
    answers.collect::<Vec<_>>().into_iter()
}

/// What the JVM's verifier says against our classes.
pub fn link_errors(cases: &[&Case]) -> String {
    let work = Work::new(cases, |case, target, folder| {
        fs::write(folder.join("name"), &case.name).unwrap();
        let classes = judge::compile(case, target).map(|compiled| compiled.classes).unwrap_or_default();
        let names: String = classes.iter().map(|class| class.name.replace('/', ".") + "\n").collect();
        fs::write(folder.join("classes"), names).unwrap();
        for class in classes {
            let path = folder.join(format!("{}.class", class.name));
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, class.bytes).unwrap();
        }
    });
    work.run("link")
}

/// Each on a line of its own.
fn options(case: &Case, target: &Target) -> &'static str {
    match (is_scala_3(target), case.has("lowered", target)) {
        (false, false) => "",
        (false, true) => "-print\n",
        (true, false) => "-color:never\n",
        (true, true) => "-color:never\n-Vprint:genBCode\n",
    }
}

/// The line and the words of `Unit.scala:2: error: …`, or of Scala 3's `-- [E007] … Error: Unit.scala:2:9 ---`.
fn error(heading: &str) -> Option<(&str, &str)> {
    let (before, after) = heading.split_once("Unit.scala:")?;
    after.split_once(": error: ").or_else(|| {
        let title = before.strip_prefix("-- ")?.split_once(':')?.0;
        Some((after.split_once(':')?.0, title)).filter(|_| title.ends_with("Error"))
    })
}

fn answer(case: &Case, target: &Target, folder: &Path) -> Vec<String> {
    let output = fs::read_to_string(folder.join("output")).unwrap().replace(&format!("{}/", folder.display()), "");
    let errors = output.lines().filter_map(error);
    let errors: Vec<_> = errors.map(|(line, message)| format!("{ERROR}{line}: {}", message.trim())).collect();
    let (name, release) = (&case.name, target.release);
    if case.has("compile_fail", target) {
        assert!(!errors.is_empty(), "{name}: scalac {release} reports no error\n{output}");
        return errors;
    }
    let javap = fs::read_to_string(folder.join("javap"));
    let javap = javap.unwrap_or_else(|_| panic!("{name}: scalac {release} rejects this\n{output}"));
    if case.value("unsupported").is_some() {
        return vec!["compiles".to_owned()];
    }
    let printed = output.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("[[syntax trees"));
    let classes = classes(folder);
    let bytecode = views::render_classes(View::Bytecode, &classes).unwrap().to_string();
    assert_eq!(words(&bytecode), words(&javap), "{name}: we read scalac {release}'s classes differently from javap");
    class_lines(&classes).into_iter().chain(printed.map(|line| format!("{PRINT}{line}"))).collect()
}

/// The words of a disassembly, less constant-pool numbers.
fn words(text: &str) -> Vec<&str> {
    let lines = text.lines().filter(|line| !line.starts_with("Compiled from"));
    lines.flat_map(str::split_whitespace).filter(|word| !word.starts_with('#')).collect()
}

fn classes(folder: &Path) -> Vec<RawClass> {
    let paths = WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    let mut paths: Vec<_> = paths.filter(|path| path.extension().is_some_and(|it| it == "class")).collect();
    // The order in which Java sorts paths.
    paths.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    paths.into_iter().map(|path| RawClass::from_bytes(fs::read(path).unwrap()).unwrap()).collect()
}

/// A folder for each release, and in it a folder for each case.
struct Work(TempDir);

impl Work {
    fn new(cases: &[&Case], fill: impl Fn(&Case, &'static Target, &Path)) -> Self {
        let work = Self(TempDir::new().unwrap());
        for case in cases {
            for target in case.targets() {
                fs::create_dir_all(work.folder(case, target)).unwrap();
                fill(case, target, &work.folder(case, target));
            }
        }
        work
    }

    fn folder(&self, case: &Case, target: &Target) -> PathBuf {
        self.0.path().join(target.release).join(case.fingerprint())
    }

    fn run(&self, job: &str) -> String {
        let mut java = Command::new("java");
        java.args(["@tests/jvm.options", "tests/cases/harness/Tools.java", job]);
        for target in Target::ALL.into_iter().filter(|target| self.0.path().join(target.release).exists()) {
            java.arg(output(Command::new("tests/fetch-scalac").arg(target.release)).trim());
            java.arg(self.0.path().join(target.release));
        }
        output(&mut java)
    }
}

fn output(command: &mut Command) -> String {
    let output = command.stderr(Stdio::inherit()).output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?} failed");
    String::from_utf8(output.stdout).unwrap()
}
