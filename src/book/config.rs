//! What we need from book.toml.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use serde_json::Value;

use super::spelling::{choice, unknown};
use super::version::ScalaVersion;
use crate::views::View;

const OUR_KEYS: [&str; 8] = ["version", "compare", "views", "collapsed", "engine", "scalac", "classpath", "snapshots"];

/// mdBook reads these in every preprocessor's table.
const MDBOOK_KEYS: [&str; 5] = ["command", "renderers", "before", "after", "optional"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, ValueEnum)]
pub enum EngineKind {
    #[default]
    Embedded,
    Scalac,
}

#[derive(Clone, Debug)]
pub struct Config {
    pub root: PathBuf,
    pub source_folder: PathBuf,
    pub build_folder: PathBuf,
    pub snapshot_folder: PathBuf,
    pub version: ScalaVersion,
    pub compare: Option<ScalaVersion>,
    pub views: Vec<View>,
    /// Whether panels start closed.
    pub collapsed: bool,
    pub engine: EngineKind,
    /// Scala installations, or folders of compiler jars.
    pub scalac: Vec<PathBuf>,
    pub classpath: Vec<PathBuf>,
    /// For each language, the prefix of the lines that mdBook hides.
    pub hidelines: HashMap<String, String>,
    /// Whether this is a build of `mdbook serve`.
    pub is_served: bool,
    /// With several back ends, each gets its own folder within the build folder.
    has_several_outputs: bool,
}

impl Config {
    /// `book` is the whole of book.toml as mdBook 0.4 or 0.5 sends it.
    pub fn new(root: &Path, book: &Value) -> Result<Self> {
        let folder = |pointer, default| root.join(book.pointer(pointer).and_then(Value::as_str).unwrap_or(default));
        let hidelines = book.pointer("/output/html/code/hidelines").cloned().unwrap_or_default();
        let mut config = Self {
            root: root.to_owned(),
            source_folder: folder("/book/src", "src"),
            build_folder: folder("/build/build-dir", "book"),
            snapshot_folder: root.join("scala-snapshots"),
            version: ScalaVersion::default(),
            compare: None,
            views: View::value_variants().to_vec(),
            collapsed: false,
            engine: EngineKind::default(),
            scalac: Vec::new(),
            classpath: Vec::new(),
            hidelines: serde_json::from_value(hidelines).unwrap_or_default(),
            is_served: book["output"]["html"]["live-reload-endpoint"].is_string(),
            has_several_outputs: book["output"].as_object().is_some_and(|outputs| outputs.len() > 1),
        };
        for (key, value) in book["preprocessor"]["scala"].as_object().into_iter().flatten() {
            config.set(key, value).context("book.toml, [preprocessor.scala]")?;
        }
        Ok(config)
    }

    fn set(&mut self, key: &str, value: &Value) -> Result<()> {
        let paths = || Ok::<_, anyhow::Error>(list(key, value)?.iter().map(|path| self.root.join(path)).collect());
        match key {
            _ if value.is_null() || MDBOOK_KEYS.contains(&key) => {}
            "version" => self.version = text(key, value)?.parse().context("`version`")?,
            "compare" => self.compare = Some(text(key, value)?.parse().context("`compare`")?),
            "views" => self.views = parse_views(list(key, value)?.iter().flat_map(|views| views.split('+')))?,
            "collapsed" => {
                self.collapsed =
                    value.as_bool().with_context(|| format!("`{key}` takes true or false, and not {value}"))?
            }
            "engine" => self.engine = choice("engine", &text(key, value)?)?,
            "scalac" => self.scalac = paths()?,
            "classpath" => self.classpath = paths()?,
            "snapshots" => self.snapshot_folder = self.root.join(text(key, value)?),
            _ => return Err(unknown("key", key, &[&OUR_KEYS[..], &MDBOOK_KEYS].concat())),
        }
        Ok(())
    }

    /// mdBook empties a back end's folder after the preprocessors have run, without looking at what is in it.
    pub fn ensure_sources_survive(&self, renderer: &str) -> Result<()> {
        let emptied = self.build_folder.join(if self.has_several_outputs { renderer } else { "" });
        ensure!(
            !is_within(&self.source_folder, &emptied),
            "mdBook is about to delete the book's sources, since its build-dir {} contains {}\n\
             set another folder in book.toml, such as `build-dir = \"site\"` under [build]",
            emptied.display(),
            self.source_folder.display(),
        );
        Ok(())
    }
}

/// Looks through links and `..`, as far as the paths exist.
pub fn is_within(path: &Path, folder: &Path) -> bool {
    let resolve = |path: &Path| {
        path.ancestors().find_map(|part| Some(part.canonicalize().ok()?.join(path.strip_prefix(part).ok()?)))
    };
    resolve(path).zip(resolve(folder)).is_some_and(|(path, folder)| path.starts_with(folder))
}

pub fn parse_views<'a>(names: impl Iterator<Item = &'a str>) -> Result<Vec<View>> {
    let mut views = Vec::new();
    for name in names.map(str::trim).filter(|name| *name != "none") {
        let view = choice("view", name)?;
        if !views.contains(&view) {
            views.push(view);
        }
    }
    Ok(views)
}

/// A number counts, since `version = 2.13` is an easy thing to type.
fn text(key: &str, value: &Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Number(number) => Ok(number.to_string()),
        _ => bail!("`{key}` takes text in quotes, and not {value}"),
    }
}

fn list(key: &str, value: &Value) -> Result<Vec<String>> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(|item| text(key, item)).collect()
}
