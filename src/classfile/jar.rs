//! Jars, read from memory.

use std::io::{Cursor, Read};

use zip::ZipArchive;
use zip::result::ZipError;

use super::{Error, RawClass, Result};

pub(super) const MAX_ENTRY_SIZE: u64 = 64 << 20;

/// A jar whose index has been read. Clones share the index, so give it cheap bytes such as `&[u8]` or `Arc<[u8]>`.
#[derive(Clone)]
pub struct Jar<B>(ZipArchive<Cursor<B>>);

impl<B: AsRef<[u8]> + Clone> Jar<B> {
    pub fn open(bytes: B) -> Result<Jar<B>> {
        ZipArchive::new(Cursor::new(bytes)).map(Jar).map_err(broken)
    }

    /// The paths of all entries, such as `scala/Option.class`.
    pub fn paths(&self) -> Result<Vec<String>> {
        self.0.file_names().map(|path| path.map(String::from).map_err(broken)).collect()
    }

    /// The contents of an entry, if there is one at that path.
    pub fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let mut archive = self.0.clone();
        let entry = match archive.by_name(path) {
            Err(ZipError::FileNotFound) => return Ok(None),
            entry => entry.map_err(|cause| in_entry(path, broken(cause)))?,
        };
        let mut contents = Vec::with_capacity(entry.size().min(MAX_ENTRY_SIZE) as usize);
        entry.take(MAX_ENTRY_SIZE + 1).read_to_end(&mut contents).map_err(|cause| in_entry(path, broken(cause)))?;
        if contents.len() as u64 > MAX_ENTRY_SIZE {
            return Err(in_entry(path, Error::EntryTooLarge));
        }
        Ok(Some(contents))
    }
}

/// The class of a `.class` file, or the classes of a jar sorted by name.
pub fn read_classes(bytes: &[u8]) -> Result<Vec<RawClass>> {
    use rayon::prelude::*;

    if !bytes.starts_with(b"PK") {
        return Ok(vec![RawClass::from_bytes(bytes.to_vec())?]);
    }
    let jar = Jar::open(bytes)?;
    let mut paths = jar.paths()?;
    paths.retain(|path| path.ends_with(".class") && !path.ends_with("module-info.class"));
    let read = |path: &String| {
        RawClass::from_bytes(jar.read(path)?.unwrap_or_default()).map_err(|cause| in_entry(path, cause))
    };
    let mut classes = paths.par_iter().map(read).collect::<Result<Vec<_>>>()?;
    classes.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(classes)
}

fn broken(cause: impl std::fmt::Display) -> Error {
    Error::Jar(cause.to_string())
}

fn in_entry(path: &str, cause: Error) -> Error {
    Error::InEntry { entry: path.to_owned(), cause: Box::new(cause) }
}
