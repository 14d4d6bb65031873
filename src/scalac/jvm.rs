//! Keeps one JVM running for all compilations, since starting scalac costs far more than a block does.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};

use super::{Installation, publish};

pub(super) const RESIDENT: &str = include_str!("Resident.scala");

const NO_JAVA: &str =
    "cannot run `java`, which a real scalac needs\ninstall Java 17, and put it on PATH or set JAVA_HOME";

pub(super) struct Jvm {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Jvm {
    pub(super) fn start(installation: &Installation, cache: &Path) -> Result<Self> {
        let resident = cache.join("resident");
        if !resident.exists() {
            compile_resident(installation, cache, &resident)?;
        }
        let mut command = java(installation.jars.iter().chain([&resident]))?;
        command.args(["Resident", installation.main_class()]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().context(NO_JAVA)?;
        let answers = BufReader::new(process.stdout.take().expect("it was piped"));
        Ok(Self { process, answers })
    }

    /// Whether it compiled. The compiler's messages go to `log`.
    pub(super) fn compile(&mut self, arguments: &[OsString], log: &Path) -> Result<bool> {
        let mut request = format!("{}\n", log.display());
        request.extend(arguments.iter().map(|argument| format!("{}\n", argument.display())));
        let requests = self.process.stdin.as_mut().expect("it was piped");
        requests.write_all((request + "\n").as_bytes()).context("scalac's JVM has stopped")?;
        // The JVM may print lines of its own.
        for line in (&mut self.answers).lines() {
            if let Some(answer) = line?.strip_prefix("mdbook-scala: ") {
                return Ok(answer == "compiled");
            }
        }
        bail!("scalac's JVM has stopped")
    }
}

impl Drop for Jvm {
    /// Waiting closes the JVM's input, which ends it.
    fn drop(&mut self) {
        self.process.wait().ok();
    }
}

fn compile_resident(installation: &Installation, cache: &Path, destination: &Path) -> Result<()> {
    let scratch = tempfile::tempdir_in(cache)?;
    let source = scratch.path().join("Resident.scala");
    fs::write(&source, RESIDENT)?;
    let mut command = java(&installation.jars)?;
    command.args([installation.main_class(), "-usejavacp", "-d"]).arg(scratch.path()).arg(source);
    let output = command.output().context(NO_JAVA)?;
    let messages = String::from_utf8_lossy(&output.stderr) + String::from_utf8_lossy(&output.stdout);
    let first_lines: Vec<&str> = messages.lines().take(5).collect();
    ensure!(
        output.status.success(),
        "scalac {} does not run on this Java\n{}",
        installation.release,
        first_lines.join("\n")
    );
    publish(scratch.path(), destination)
}

fn java<'a>(classpath: impl IntoIterator<Item = &'a PathBuf>) -> Result<Command> {
    let program = env::var_os("JAVA_HOME").map_or("java".into(), |home| Path::new(&home).join("bin/java"));
    let mut command = Command::new(program);
    // The quick JIT alone starts sooner, but a long book fills its default code cache.
    command.args(["-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=240m"]);
    command.args(["-Xss16m", "-XX:+UseSerialGC", "-cp"]).arg(env::join_paths(classpath)?);
    Ok(command)
}
