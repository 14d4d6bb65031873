//! What a real scalac takes, cold and warm.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::PROJECT;
use crate::measure::{Scratch, best, once};

/// scalac gets this many passes over the blocks to warm up, and its best one counts.
const PASSES: usize = 4;

pub struct Scalac {
    pub release: &'static str,
    /// The folder of its jars.
    pub folder: PathBuf,
    scratch: Scratch,
}

impl Scalac {
    pub fn fetch(release: &'static str) -> Result<Self> {
        let mut script = Command::new(Path::new(PROJECT).join("tests/fetch-scalac"));
        let fetched = script.arg(release).stderr(Stdio::inherit()).output()?;
        ensure!(fetched.status.success(), "cannot fetch scalac {release}");
        Ok(Self { release, folder: String::from_utf8(fetched.stdout)?.trim().into(), scratch: Scratch::new()? })
    }

    pub fn library(&self) -> PathBuf {
        self.folder.join(format!("scala-library-{}.jar", self.release))
    }

    /// The seconds of a new JVM for one file.
    pub fn cold(&self, file: &Path) -> Result<f64> {
        Ok(best(&mut self.compiling(file)?)?.seconds)
    }

    /// The seconds of the best pass of one JVM, with its default JIT, over the blocks.
    pub fn warm(&self, blocks: impl Iterator<Item = String>) -> Result<f64> {
        once(&mut self.compiling(&Path::new(PROJECT).join("src/scalac/Resident.scala"))?)?;
        let write = |(index, block): (usize, String)| self.scratch.write(&format!("B{index}.scala"), &block);
        let files = blocks.enumerate().map(write).collect::<Result<Vec<_>>>()?;
        let (log, library, classes) = (self.scratch.path().join("log"), self.library(), Scratch::new()?);
        let options = format!("{}\n-classpath\n{}\n-d\n{}", log.display(), library.display(), classes.path().display());

        let mut resident = self.java("Resident")?;
        let mut jvm = resident.arg(self.main_class()).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (mut requests, answers) = jvm.stdin.take().zip(jvm.stdout.take()).context("no pipes")?;
        let mut answers = BufReader::new(answers).lines();
        let mut best = f64::MAX;
        for _ in 0..PASSES {
            let start = Instant::now();
            for file in &files {
                requests.write_all(format!("{options}\n{}\n\n", file.display()).as_bytes())?;
                let answer = answers.next().context("scalac stopped")??;
                ensure!(answer.ends_with("compiled"), "scalac rejects {}", file.display());
            }
            best = best.min(start.elapsed().as_secs_f64());
        }
        drop(requests);
        jvm.wait()?;
        Ok(best)
    }

    fn compiling(&self, file: &Path) -> Result<Command> {
        let mut command = self.java(self.main_class())?;
        command.args(["-usejavacp", "-d"]).arg(self.scratch.path()).arg(file);
        Ok(command)
    }

    fn main_class(&self) -> &'static str {
        if self.release.starts_with("2.") { "scala.tools.nsc.Main" } else { "dotty.tools.dotc.Main" }
    }

    fn java(&self, main_class: &str) -> Result<Command> {
        let classpath = std::env::join_paths([self.folder.join("*"), self.scratch.path().to_owned()])?;
        let mut command = Command::new("java");
        command.arg("-cp").arg(classpath).arg(main_class);
        Ok(command)
    }
}
