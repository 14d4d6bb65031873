//! The commands other than a build, each on a small and a large input.

use std::fs::{self, File};
use std::process::Command;

use anyhow::Result;

use crate::measure::{Cost, Scratch, best, best_of, once};
use crate::scalac::Scalac;
use crate::{BINARY, BLOCKS, blocks};

const FEW: usize = 10;
/// A first `verify` is nearly all scalac's time, so its large book is smaller.
const VERIFIED: usize = 100;
const SMALL_JAR_ENTRIES: usize = 50;

pub fn rows(scalac: &Scalac) -> Result<()> {
    let row = |work: &str, [small, large]: [Result<Cost>; 2]| {
        let (small, large) = (small?.seconds, large?);
        println!("| {work} | {} | {small:.3} | {:.3} | {:.0} |", scalac.release, large.seconds, large.megabytes);
        anyhow::Ok(())
    };
    let [small, large, verified] = [Book::new(FEW)?, Book::new(BLOCKS)?, Book::new(VERIFIED)?];
    row("`init`", [&small, &large].map(|book| best_of(|| book.init())))?;
    [&small, &large, &verified].into_iter().try_for_each(|book| book.set_version(scalac.release))?;
    row("`check --bless`", [&small, &large].map(|book| best_of(|| book.bless_afresh())))?;
    row("`check`", [&small, &large].map(|book| best(&mut book.command("check"))))?;
    row("`verify`, the first time", [&small, &verified].map(|book| once(&mut book.verify(scalac))))?;
    row("`verify` again", [&small, &verified].map(|book| best(&mut book.verify(scalac))))?;
    let jars = [small_jar(scalac, &small.0)?, scalac.library()];
    ["java", "bytecode"].into_iter().try_for_each(|view| {
        let show = |jar| best(Command::new(BINARY).arg("show").arg(jar).args(["--view", view]));
        row(&format!("`show JAR --view {view}`"), jars.each_ref().map(show))
    })
}

/// The first few entries of the standard library.
fn small_jar(scalac: &Scalac, scratch: &Scratch) -> Result<std::path::PathBuf> {
    let path = scratch.path().join("small.jar");
    let mut library = zip::ZipArchive::new(File::open(scalac.library())?)?;
    let mut jar = zip::ZipWriter::new(File::create(&path)?);
    for index in 0..SMALL_JAR_ENTRIES {
        jar.raw_copy_file(library.by_index(index)?)?;
    }
    jar.finish()?;
    Ok(path)
}

struct Book(Scratch);

impl Book {
    fn new(blocks: usize) -> Result<Self> {
        let (scratch, mut summary) = (Scratch::new()?, String::new());
        for (index, text) in blocks::chapters(blocks / FEW, FEW).iter().enumerate() {
            scratch.write(&format!("src/{index}.md"), text)?;
            summary += &format!("- [{index}]({index}.md)\n");
        }
        scratch.write("src/SUMMARY.md", &summary)?;
        Ok(Self(scratch))
    }

    fn set_version(&self, release: &str) -> Result<()> {
        self.0.write("book.toml", &format!("[preprocessor.scala]\nversion = \"{release}\"\n")).map(drop)
    }

    fn command(&self, name: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.arg(name).arg(self.0.path()).env("MDBOOK_SCALA_CACHE", self.0.path().join("cache"));
        command
    }

    fn init(&self) -> Result<Cost> {
        self.0.write("book.toml", "")?;
        once(&mut self.command("init"))
    }

    fn bless_afresh(&self) -> Result<Cost> {
        _ = fs::remove_dir_all(self.0.path().join("scala-snapshots"));
        once(self.command("check").arg("--bless"))
    }

    fn verify(&self, scalac: &Scalac) -> Command {
        let mut command = self.command("verify");
        command.arg("--scalac").arg(&scalac.folder);
        command
    }
}
