//! Measures our speed as ratios, all in one run: `cargo bench [-- BOOK...]`. Needs a JVM, Maven and mdBook.

mod blocks;

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use wait4::Wait4;

const BINARY: &str = env!("CARGO_BIN_EXE_mdbook-scala");
const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
const RELEASE: &str = "2.13.18";
const SCALAC: &str = "scala.tools.nsc.Main";
const BLOCKS: usize = 500;
/// Each figure is the best of this many runs, since other work on the machine only ever adds time.
const RUNS: usize = 5;
/// scalac gets this many passes over the blocks to warm up, and its best one counts.
const SCALAC_PASSES: usize = 4;

struct Cost {
    seconds: f64,
    cpu_seconds: f64,
    megabytes: f64,
}

struct Bench {
    scratch: tempfile::TempDir,
    scalac: PathBuf,
}

fn main() -> Result<()> {
    let fetched =
        Command::new(Path::new(PROJECT).join("tests/fetch-scalac")).arg(RELEASE).stderr(Stdio::inherit()).output()?;
    ensure!(fetched.status.success(), "cannot fetch scalac");
    let bench = Bench { scratch: tempfile::tempdir()?, scalac: String::from_utf8(fetched.stdout)?.trim().into() };
    let books: Vec<PathBuf> = std::env::args().skip(1).filter(|it| !it.starts_with("--")).map(PathBuf::from).collect();
    println!("| Work | Result | Seconds |\n|---|---|---|");
    bench.scaling()?;
    bench.one_block()?;
    let books = if books.is_empty() { vec![PathBuf::from(PROJECT)] } else { books };
    books.iter().try_for_each(|book| bench.real_book(book))?;
    bench.many_blocks()
}

fn row(work: &str, result: &str, ours: f64, other: f64) {
    println!("| {work} | {result} | {ours:.4} against {other:.3} |");
}

impl Bench {
    fn many_blocks(&self) -> Result<()> {
        let Cost { seconds, cpu_seconds, megabytes } = self.preprocess(&blocks::chapters(BLOCKS / 10, 10))?;
        println!("| Peak memory on {BLOCKS} blocks | {megabytes:.0} MB | |");
        let theirs = self.warm_scalac()?;
        for (work, ours) in [
            (format!("{BLOCKS} blocks with all views, against warm scalac"), seconds),
            ("The same, by our CPU time".into(), cpu_seconds),
        ] {
            row(&work, &format!("{:.1} times as fast", theirs / ours), ours, theirs);
        }
        Ok(())
    }

    fn one_block(&self) -> Result<()> {
        let (file, out) = (self.write("One.scala", &blocks::block(0))?, self.scratch.path());
        let theirs = self.best(self.java(SCALAC)?.args(["-usejavacp", "-d"]).arg(out).arg(&file), None)?.seconds;
        for (name, options) in [("compile", ["-d".as_ref(), out]), ("show", ["--view".as_ref(), "java".as_ref()])] {
            let ours = self.best(Command::new(BINARY).arg(name).arg(&file).args(options), None)?.seconds;
            row(
                &format!("`{name}` of one block, against cold scalac"),
                &format!("{:.0} times as fast", theirs / ours),
                ours,
                theirs,
            );
        }
        Ok(())
    }

    fn real_book(&self, book: &Path) -> Result<()> {
        let build = |key: &str, value: &str| {
            let (variable, site) = (format!("MDBOOK_PREPROCESSOR__SCALA__{key}"), self.scratch.path().join("site"));
            self.best(Command::new("mdbook").arg("build").arg(book).arg("-d").arg(site).env(variable, value), None)
        };
        let (with_us, without) = (build("COMMAND", &format!("'{BINARY}'"))?.seconds, build("RENDERERS", "[]")?.seconds);
        let work = format!(
            "`mdbook build` of {}, against the same without us",
            book.file_name().unwrap_or_default().display()
        );
        row(&work, &format!("{:.2} times as long", with_us / without), with_us, without);
        Ok(())
    }

    fn scaling(&self) -> Result<()> {
        let scale = |name: &str, input: fn(usize) -> Vec<String>| {
            let (small, large) = (self.preprocess(&input(1))?, self.preprocess(&input(10))?);
            let (time, memory) = (large.seconds / small.seconds, large.megabytes / small.megabytes);
            row(
                &format!("Ten times the {name}"),
                &format!("{time:.1} times the time, {memory:.1} the memory"),
                large.seconds,
                small.seconds,
            );
            anyhow::Ok(())
        };
        scale("chapters", |factor| blocks::chapters(10 * factor, 10))?;
        scale("blocks in a chapter", |factor| blocks::chapters(1, 50 * factor))?;
        scale("members in a block", |factor| blocks::wide_class(100 * factor))
    }

    /// The whole process, as mdBook runs it.
    fn preprocess(&self, chapters: &[String]) -> Result<Cost> {
        let item = |(index, text)| json!({ "Chapter": { "content": text, "source_path": format!("{index}.md") } });
        let context =
            json!({ "root": self.scratch.path(), "config": {}, "renderer": "html", "mdbook_version": "0.5.4" });
        let request = json!([context, { "items": chapters.iter().enumerate().map(item).collect::<Vec<_>>() }]);
        let cost = self.best(&mut Command::new(BINARY), Some(&self.write("request.json", &request.to_string())?))?;
        // Declining a block would be quick too.
        let log = fs::read_to_string(self.scratch.path().join("log"))?;
        ensure!(log.lines().count() == 1 && log.ends_with(" compiled)\n"), "not every block compiles:\n{log}");
        Ok(cost)
    }

    /// The seconds of the best pass of one JVM, with its default JIT, over the blocks.
    fn warm_scalac(&self) -> Result<f64> {
        let out = self.scratch.path();
        let resident = Path::new(PROJECT).join("src/scalac/Resident.scala");
        self.measure(self.java(SCALAC)?.args(["-usejavacp", "-d"]).arg(out).arg(resident), None)?;
        let mut jvm = self.java("Resident")?.arg(SCALAC).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (mut requests, answers) = jvm.stdin.take().zip(jvm.stdout.take()).context("no pipes")?;
        let mut answers = BufReader::new(answers).lines();
        let files = (0..BLOCKS)
            .map(|index| self.write(&format!("B{index}.scala"), &blocks::block(index)))
            .collect::<Result<Vec<_>>>()?;
        let (library, classes) = (self.scalac.join(format!("scala-library-{RELEASE}.jar")), tempfile::tempdir()?);
        let options = format!(
            "{}\n-classpath\n{}\n-d\n{}",
            out.join("log").display(),
            library.display(),
            classes.path().display()
        );
        let mut best = f64::MAX;
        for _ in 0..SCALAC_PASSES {
            let start = Instant::now();
            for file in &files {
                requests.write_all(format!("{options}\n{}\n\n", file.display()).as_bytes())?;
                ensure!(
                    answers.next().context("scalac stopped")??.ends_with("compiled"),
                    "scalac rejects {}",
                    file.display()
                );
            }
            best = best.min(start.elapsed().as_secs_f64());
        }
        drop(requests);
        jvm.wait()?;
        Ok(best)
    }

    fn java(&self, main_class: &str) -> Result<Command> {
        let classpath = std::env::join_paths([self.scalac.join("*"), self.scratch.path().to_owned()])?;
        let mut command = Command::new("java");
        command.arg("-cp").arg(classpath).arg(main_class);
        Ok(command)
    }

    fn best(&self, command: &mut Command, input: Option<&Path>) -> Result<Cost> {
        let costs = (0..RUNS).map(|_| self.measure(command, input)).collect::<Result<Vec<_>>>()?;
        costs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).context("no runs")
    }

    fn measure(&self, command: &mut Command, input: Option<&Path>) -> Result<Cost> {
        let log = self.scratch.path().join("log");
        let input = input.map(File::open).transpose()?.map_or(Stdio::null(), Stdio::from);
        command.stdin(input).stdout(Stdio::null()).stderr(File::create(&log)?);
        let start = Instant::now();
        let ended = command.spawn().with_context(|| format!("cannot run {command:?}"))?.wait4()?;
        let (seconds, usage) = (start.elapsed().as_secs_f64(), ended.rusage);
        ensure!(ended.status.success(), "{command:?} failed:\n{}", fs::read_to_string(log)?);
        Ok(Cost {
            seconds,
            cpu_seconds: (usage.utime + usage.stime).as_secs_f64(),
            megabytes: usage.maxrss as f64 / 1e6,
        })
    }

    fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.scratch.path().join(name);
        fs::write(&path, text)?;
        Ok(path)
    }
}
