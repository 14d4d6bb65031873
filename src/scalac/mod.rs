//! A real scalac, for those who ask for it. Knows nothing of books.

mod installation;
mod jvm;
mod messages;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Mutex;
use std::{env, fs};

use anyhow::{Context, Result, anyhow};
use indexmap::IndexSet;
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

pub use installation::Installation;
use jvm::Jvm;

use crate::classfile::RawClass;
use crate::compiler::{Diagnostic, Source};

/// Within a cache entry, the folder of class files. An entry without one is a failed compilation.
const CLASSES: &str = "classes";
const LOG: &str = "log";

/// One installation, with a JVM that starts when the cache first lacks an answer.
pub struct Scalac {
    installation: Installation,
    classpath: Vec<PathBuf>,
    /// Belongs to this compiler and this classpath alone.
    cache: PathBuf,
    jvm: Mutex<Option<Jvm>>,
}

pub struct Output {
    pub classes: Vec<RawClass>,
    /// The folders that a compilation against this one needs, oldest first and ending with its own.
    folders: Rc<IndexSet<PathBuf>>,
}

impl Scalac {
    pub fn new(installation: Installation, classpath: &[PathBuf]) -> Result<Self> {
        let mut identity = vec![installation.release.clone().into_bytes(), jvm::RESIDENT.into()];
        for jar in classpath {
            identity.push(fs::read(jar).with_context(|| format!("cannot read {}", jar.display()))?);
        }
        let cache = cache_folder()?.join(format!("{}-{}", installation.release, fingerprint(identity)));
        fs::create_dir_all(&cache).with_context(|| format!("cannot create the cache {}", cache.display()))?;
        let classpath = installation.library().chain(classpath).cloned().collect();
        Ok(Self { installation, classpath, cache, jvm: Mutex::new(None) })
    }

    pub fn release(&self) -> &str {
        &self.installation.release
    }

    /// Of two `earlier` outputs that have the same class, the later one wins. The outer error is a broken set-up.
    pub fn compile(&self, source: &Source, earlier: &[&Output]) -> Result<Result<Output, Vec<Diagnostic>>> {
        let mut folders: IndexSet<PathBuf> = earlier.iter().flat_map(|output| output.folders.iter().cloned()).collect();
        // What is named directly is the newest of its name, so it goes ahead of what is only needed in turn.
        for own in earlier.iter().filter_map(|output| output.folders.last()) {
            folders.shift_remove(own);
            folders.insert(own.clone());
        }
        let inputs = folders.iter().map(|folder| folder.as_os_str().as_encoded_bytes());
        let entry = self.cache.join(fingerprint(inputs.chain([source.name.as_bytes(), source.text.as_bytes()])));
        if !entry.exists() {
            self.run(source, &folders, &entry)?;
        }
        let folder = entry.join(CLASSES);
        if !folder.exists() {
            return Ok(Err(messages::errors(&fs::read_to_string(entry.join(LOG))?, source)));
        }
        let classes = read_classes(&folder).with_context(|| format!("cannot read the cache {}", folder.display()))?;
        folders.insert(folder);
        Ok(Ok(Output { classes, folders: Rc::new(folders) }))
    }

    /// Fills a scratch folder and renames it, so that the cache never holds half an entry.
    fn run(&self, source: &Source, earlier: &IndexSet<PathBuf>, entry: &Path) -> Result<()> {
        let scratch = tempfile::tempdir_in(&self.cache)?;
        let (file, classes) = (scratch.path().join(&source.name), scratch.path().join(CLASSES));
        fs::write(&file, &source.text)?;
        fs::create_dir(&classes)?;
        let classpath = env::join_paths(earlier.iter().rev().chain(&self.classpath))?;
        let mut arguments: Vec<OsString> = self.installation.options().iter().map(OsString::from).collect();
        arguments.extend(["-classpath".into(), classpath, "-d".into(), classes.clone().into(), file.into()]);

        let mut jvm = self.jvm.lock().map_err(|_| anyhow!("scalac is out of order after an earlier failure"))?;
        let jvm = match &mut *jvm {
            Some(running) => running,
            stopped => stopped.insert(Jvm::start(&self.installation, &self.cache)?),
        };
        if !jvm.compile(&arguments, &scratch.path().join(LOG))? {
            fs::remove_dir_all(&classes)?;
        }
        publish(scratch.path(), entry)
    }
}

/// Another chapter or process may have got there first, with the same content.
fn publish(scratch: &Path, entry: &Path) -> Result<()> {
    fs::rename(scratch, entry).or_else(|error| if entry.exists() { Ok(()) } else { Err(error.into()) })
}

fn cache_folder() -> Result<PathBuf> {
    let chosen = env::var_os("MDBOOK_SCALA_CACHE").map(PathBuf::from);
    let folder = chosen.or_else(|| Some(dirs::cache_dir()?.join("mdbook-scala")));
    Ok(std::path::absolute(folder.context("there is no cache folder: set MDBOOK_SCALA_CACHE")?)?)
}

/// A name for some content that is the same on every platform.
pub fn fingerprint(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_be_bytes());
        hasher.update(part);
    }
    hasher.finalize()[..12].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn read_classes(folder: &Path) -> Result<Vec<RawClass>> {
    let mut classes = Vec::new();
    for entry in WalkDir::new(folder) {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "class") {
            classes.push(RawClass::from_bytes(fs::read(path)?)?);
        }
    }
    classes.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(classes)
}
