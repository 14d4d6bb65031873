//! Finds the jars and the compilers that a book names.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::{env, fs};

use anyhow::{Context, Result, anyhow, bail};

use super::config::EngineKind;
use super::engine::{Compiler, Embedded};
use super::version::ScalaVersion;
use crate::compiler::Classpath;
use crate::scalac::{Installation, Scalac};

/// Sets up each compiler when a block first asks for it, and shares it between chapters.
pub struct Toolbox {
    jars: Vec<PathBuf>,
    installations: Vec<PathBuf>,
    classpath: Mutex<Option<Classpath>>,
    scalacs: Mutex<Vec<Arc<Scalac>>>,
}

impl Toolbox {
    /// An entry of `classpath` is a jar, or a folder of jars.
    pub fn new(classpath: &[PathBuf], installations: &[PathBuf]) -> Result<Self> {
        let mut jars = Vec::new();
        for entry in classpath {
            jars.extend(jars_at(entry).with_context(|| format!("cannot read {} on the classpath", entry.display()))?);
        }
        let installations = installations.iter().cloned().chain(env::var_os("SCALA_HOME").map(PathBuf::from)).collect();
        Ok(Self { jars, installations, classpath: Mutex::default(), scalacs: Mutex::default() })
    }

    pub fn compiler(&self, kind: EngineKind, version: &ScalaVersion) -> Result<Compiler> {
        Ok(match kind {
            EngineKind::Embedded => Compiler::Embedded(self.embedded(version)?),
            EngineKind::Scalac => Compiler::Scalac(self.scalac(version)?),
        })
    }

    pub fn embedded(&self, version: &ScalaVersion) -> Result<Embedded> {
        let mut shared = self.classpath.lock().map_err(|_| anyhow!("the classpath could not be read"))?;
        let classpath = match &*shared {
            Some(classpath) => classpath.clone(),
            None if self.jars.is_empty() => Classpath::default(),
            None => {
                let jars = self.jars.iter().map(fs::read).collect::<Result<_, _>>()?;
                shared.insert(Classpath::new(jars).context("cannot read the classpath")?).clone()
            }
        };
        Ok(Embedded { target: version.target(), classpath })
    }

    pub fn scalac(&self, version: &ScalaVersion) -> Result<Arc<Scalac>> {
        let mut scalacs = self.scalacs.lock().map_err(|_| anyhow!("scalac could not be set up"))?;
        // Which installation serves a version must not depend on which chapter asked first.
        let known = scalacs.iter().position(|scalac| version.admits(scalac.release()));
        if let Some(index) = known {
            return Ok(Arc::clone(&scalacs[index]));
        }
        while let Some(folder) = self.installations.get(scalacs.len()) {
            let installation =
                Installation::open(folder).map_err(|error| anyhow!("{error:#}\n{}", how_to_get(version)))?;
            let scalac = Arc::clone(scalacs.push_mut(Arc::new(Scalac::new(installation, &self.jars)?)));
            if version.admits(scalac.release()) {
                return Ok(scalac);
            }
        }
        let found: Vec<&str> = scalacs.iter().map(|scalac| scalac.release()).collect();
        let found =
            if found.is_empty() { "none is named".to_owned() } else { format!("only {} is named", found.join(", ")) };
        bail!("a real scalac {version} is needed, and {found}\n{}", how_to_get(version))
    }
}

fn jars_at(path: &PathBuf) -> Result<Vec<PathBuf>> {
    let path = std::path::absolute(path)?;
    if !fs::metadata(&path)?.is_dir() {
        return Ok(vec![path]);
    }
    let mut jars = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    jars.retain(|jar| jar.extension().is_some_and(|extension| extension == "jar"));
    jars.sort();
    anyhow::ensure!(!jars.is_empty(), "the folder has no jars");
    Ok(jars)
}

fn how_to_get(version: &ScalaVersion) -> String {
    format!(
        "unpack Scala {version} from https://www.scala-lang.org/download/all.html, or put the compiler's jars in a folder\n\
         then name that folder in book.toml, as `scalac = \"FOLDER\"` under [preprocessor.scala]"
    )
}
