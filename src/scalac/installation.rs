//! Finds the compiler in a Scala installation or in a folder of jars.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::classfile::Jar;

/// Scala 3's distribution keeps its jars in a Maven layout, this deep.
const MAX_DEPTH: usize = 7;

/// How the names of the jars start that scalac puts on every program's classpath.
const LIBRARIES: [&str; 3] = ["scala3-library", "scala-library", "scala-reflect"];

#[derive(Clone, Debug)]
pub struct Installation {
    /// Such as `2.12.8`.
    pub release: String,
    pub(super) jars: Vec<PathBuf>,
}

impl Installation {
    pub fn open(folder: &Path) -> Result<Self> {
        ensure!(folder.is_dir(), "{} is not a folder", folder.display());
        let files =
            WalkDir::new(std::path::absolute(folder)?).max_depth(MAX_DEPTH).follow_links(true).sort_by_file_name();
        let paths = files.into_iter().filter_map(|entry| Some(entry.ok()?.into_path()));
        let jars: Vec<PathBuf> =
            paths.filter(|path| path.extension().is_some_and(|extension| extension == "jar")).collect();
        let find = |name| jars.iter().find(|jar| is_named(jar, name));
        let lacks = |name| format!("{} has no {name} jar", folder.display());
        let compiler = find("scala3-compiler").or(find("scala-compiler")).with_context(|| lacks("scala-compiler"))?;
        find("scala-library").with_context(|| lacks("scala-library"))?;
        let release =
            release_of(compiler).with_context(|| format!("cannot read the version of {}", compiler.display()))?;
        Ok(Self { release, jars })
    }

    pub(super) fn library(&self) -> impl Iterator<Item = &PathBuf> {
        self.jars.iter().filter(|jar| LIBRARIES.iter().any(|name| is_named(jar, name)))
    }

    pub(super) fn main_class(&self) -> &'static str {
        if self.is_scala_2() { "scala.tools.nsc.Main" } else { "dotty.tools.dotc.Main" }
    }

    /// These change how text is read and printed, and nothing in the class files.
    pub(super) fn options(&self) -> &'static [&'static str] {
        let all = &["-encoding", "UTF-8", "-nowarn", "-color:never"];
        if self.is_scala_2() { &all[..3] } else { all }
    }

    fn is_scala_2(&self) -> bool {
        self.release.starts_with("2.")
    }
}

fn is_named(jar: &Path, start: &str) -> bool {
    jar.file_name().is_some_and(|name| name.to_string_lossy().starts_with(start))
}

fn release_of(compiler: &Path) -> Result<String> {
    let properties = Jar::open(fs::read(compiler)?)?.read("compiler.properties")?.context("no compiler.properties")?;
    let properties = String::from_utf8(properties)?;
    let release = properties
        .lines()
        .find_map(|line| line.strip_prefix("maven.version.number=").or(line.strip_prefix("version.number=")));
    Ok(release.context("no version.number")?.trim().to_owned())
}
