//! Runs a command, and says what it cost.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

/// Each figure is the best of this many runs, since other work on the machine only ever adds time.
const RUNS: usize = 5;

/// On a machine that has been idle, the first few runs of a short command take several times as long.
const LEAST_TIME: Duration = Duration::from_millis(500);

pub struct Cost {
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub megabytes: f64,
    /// What it wrote to standard error.
    pub log: String,
}

/// A temporary folder to work in.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Result<Self> {
        Ok(Self(tempfile::tempdir()?))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.path().join(name);
        path.parent().map(fs::create_dir_all).transpose()?;
        fs::write(&path, text)?;
        Ok(path)
    }
}

pub fn best_of(mut run: impl FnMut() -> Result<Cost>) -> Result<Cost> {
    let start = Instant::now();
    let runs = (0..).take_while(|&count| count < RUNS || start.elapsed() < LEAST_TIME);
    let costs = runs.map(|_| run()).collect::<Result<Vec<_>>>()?;
    costs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).context("no runs")
}

pub fn best(command: &mut Command) -> Result<Cost> {
    best_of(|| once(command))
}

pub fn once(command: &mut Command) -> Result<Cost> {
    let log = tempfile::NamedTempFile::new()?;
    command.stdout(Stdio::null()).stderr(File::create(&log)?);
    let start = Instant::now();
    let ended = command.spawn().with_context(|| format!("cannot run {command:?}"))?.wait4()?;
    let (seconds, usage, log) = (start.elapsed().as_secs_f64(), ended.rusage, fs::read_to_string(log)?);
    ensure!(ended.status.success(), "{command:?} failed:\n{log}");
    let (cpu_seconds, megabytes) = ((usage.utime + usage.stime).as_secs_f64(), usage.maxrss as f64 / 1e6);
    Ok(Cost { seconds, cpu_seconds, megabytes, log })
}
