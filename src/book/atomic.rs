//! Writes an author's files so that nothing can be lost.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};

/// An interruption leaves the old file or the new one, never a part.
pub fn write_atomically(path: &Path, text: &str) -> Result<()> {
    let write = || {
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        // A file made in the ordinary way gets the ordinary permissions, unlike a temporary one.
        let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        file.write_all(text.as_bytes())?;
        if let Ok(old) = fs::metadata(path) {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.persist(path).map(drop).map_err(|error| error.error)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
