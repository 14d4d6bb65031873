//! Everything about books: finding blocks, compiling them in their chapter's scope, and keeping the results true.
//!
//! | Step | Modules |
//! |---|---|
//! | Find the blocks. | `markdown`, `snippet`, `chapter` |
//! | Compile each in scope. | `scope`, [`engine`], [`toolbox`] |
//! | Make its views. | `listings`, `excerpt`, `evaluation`, [`outcome`] |
//! | Use them. | [`preprocess`], [`check`], [`verify`] |

mod atomic;
mod chapter;
pub mod check;
pub mod config;
pub mod engine;
mod evaluation;
mod excerpt;
pub mod guard;
pub mod init;
mod listings;
mod load;
mod mapped;
mod markdown;
pub mod outcome;
pub mod preprocess;
pub mod protocol;
pub mod report;
mod scope;
pub mod single;
mod snippet;
mod spelling;
pub mod toolbox;
pub mod verify;
pub mod version;

use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;

use crate::compiler::STACK_SIZE;
use chapter::Chapter;
use config::Config;
use toolbox::Toolbox;

pub struct Book {
    pub config: Config,
    toolbox: Toolbox,
    chapters: Vec<ChapterText>,
}

pub struct ChapterText {
    /// Within the source folder.
    pub path: PathBuf,
    /// With its includes expanded.
    pub text: String,
}

impl Book {
    pub fn new(config: Config, chapters: Vec<ChapterText>) -> Result<Self> {
        Ok(Self { toolbox: Toolbox::new(&config.classpath, &config.scalac)?, config, chapters })
    }

    /// The compiler's symbols belong to a thread, so a chapter is the unit of parallel work.
    fn each_chapter<T: Send>(&self, work: impl Fn(&ChapterText, &Chapter<'_>) -> Result<T> + Sync) -> Result<Vec<T>> {
        let read = |source: &ChapterText| {
            work(source, &Chapter::read(&self.config.source_folder.join(&source.path), &source.text, &self.config))
        };
        let threads = rayon::ThreadPoolBuilder::new().stack_size(STACK_SIZE).build()?;
        threads.install(|| self.chapters.par_iter().with_max_len(1).map(read).collect())
    }
}
