//! Reads a book from disk, for the commands that mdBook does not start.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use mdbook_driver::MDBook;
use mdbook_driver::builtin_preprocessors::LinkPreprocessor;
use mdbook_preprocessor::{Preprocessor, PreprocessorContext};

use super::config::Config;
use super::{Book, ChapterText};

/// All that decides what our blocks are. mdBook 0.5's library would reject other keys of a book written for 0.4.
const NEEDED: [(&str, &str); 4] =
    [("book", "src"), ("build", "build-dir"), ("output", "html"), ("preprocessor", "scala")];

impl Book {
    /// Expands includes as mdBook does, runs no other preprocessor, and writes nothing.
    pub fn load(root: &Path, adjust: impl FnOnce(&mut Config)) -> Result<Self> {
        let path = manifest(root);
        let text = fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let settings = mdbook_settings(&text).with_context(|| format!("cannot read {}", path.display()))?;
        let mut config = Config::new(root, &serde_json::to_value(&settings)?)?;
        adjust(&mut config);
        let context = PreprocessorContext::new(root.to_owned(), settings.clone(), "html".to_owned());
        let book = LinkPreprocessor::new().run(&context, MDBook::load_with_config(root, settings)?.book)?;
        let chapters = book
            .chapters()
            .filter_map(|it| Some(ChapterText { path: it.source_path.clone()?, text: it.content.clone() }));
        Self::new(config, chapters.collect())
    }
}

pub(super) fn manifest(root: &Path) -> PathBuf {
    root.join("book.toml")
}

fn mdbook_settings(text: &str) -> Result<mdbook_driver::config::Config> {
    let all: toml::Table = text.parse()?;
    let mut needed = toml::Table::new();
    for (table, key) in NEEDED {
        if let Some(value) = all.get(table).and_then(|table| table.get(key)) {
            needed.insert(table.to_owned(), toml::Table::from_iter([(key.to_owned(), value.clone())]).into());
        }
    }
    let mut settings: mdbook_driver::config::Config = needed.try_into()?;
    settings.update_from_env()?;
    settings.build.create_missing = false;
    Ok(settings)
}
