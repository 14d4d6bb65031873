//! One JVM that compiles Scala and Java and runs the results, through `Runner.java`.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use tempfile::NamedTempFile;

pub struct Jvm {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Jvm {
    pub fn start() -> Jvm {
        let mut java = Command::new("java");
        java.args(["@tests/jvm.options", "-XX:-OmitStackTraceInFastThrow"]);
        java.args(["api", "util"].map(|it| format!("--add-exports=jdk.compiler/com.sun.tools.javac.{it}=ALL-UNNAMED")));
        java.arg("tests/views/Runner.java").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = java.spawn().expect("cannot start java");
        Jvm { answers: BufReader::new(process.stdout.take().unwrap()), process }
    }

    /// What a command printed, as an error if it failed.
    pub fn ask(&mut self, command: &str, jars: &Path, input: &Path, classes: &Path) -> Result<String, String> {
        let log = NamedTempFile::new().unwrap();
        fs::create_dir_all(classes).unwrap();
        let arguments = [log.path(), jars, input, classes].map(|path| path.to_str().unwrap()).join("\t");
        writeln!(self.process.stdin.as_ref().unwrap(), "{command}\t{arguments}").unwrap();
        let mut answer = String::new();
        self.answers.read_line(&mut answer).unwrap();
        let printed = fs::read_to_string(log.path()).unwrap();
        let succeeded = answer.trim().parse().unwrap_or_else(|_| panic!("the JVM answered {answer:?}"));
        if succeeded { Ok(printed) } else { Err(printed) }
    }
}

impl Drop for Jvm {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        self.process.wait().unwrap();
    }
}

/// The folder with a release's compiler and library.
pub fn scala_jars(release: &str) -> PathBuf {
    output(Command::new("tests/fetch-scalac").arg(release)).trim().into()
}

pub fn library(release: &str) -> PathBuf {
    scala_jars(release).join(format!("scala-library-{release}.jar"))
}

pub fn output(command: &mut Command) -> String {
    let output = command.stderr(Stdio::inherit()).output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?} failed");
    String::from_utf8(output.stdout).unwrap()
}
