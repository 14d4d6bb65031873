//! A Scala version as an author writes it, and the release that serves it.

use std::fmt;
use std::str::FromStr;

use anyhow::anyhow;
use semver::{Comparator, Version};

use crate::compiler::Target;

/// The lines of releases that an author may ask for. Within a line, the embedded compiler reproduces one release.
pub const LINES: [&str; 3] = ["2.12", "2.13", "3"];

/// `2.13`, `3` or a full version such as `2.12.8`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ScalaVersion {
    wanted: Comparator,
    line: &'static str,
}

impl ScalaVersion {
    /// Whether `release` is one that was asked for.
    pub fn admits(&self, release: &str) -> bool {
        Version::parse(release).is_ok_and(|release| self.wanted.matches(&release))
    }

    pub fn line(&self) -> &'static str {
        self.line
    }

    /// What the embedded compiler reproduces for this version's line.
    pub fn target(&self) -> &'static Target {
        let line: Self = self.line.parse().expect("each line is a version");
        Target::ALL.into_iter().find(|target| line.admits(target.release)).expect("each line has a target")
    }

    /// Says so when the embedded compiler reproduces another release than the one asked for.
    pub fn notice(&self) -> Option<String> {
        let release = self.target().release;
        (!self.admits(release))
            .then(|| format!("Scala {self} was asked for; the embedded compiler reproduces {release}"))
    }
}

impl Default for ScalaVersion {
    fn default() -> Self {
        "2.13".parse().expect("the default is a version")
    }
}

impl FromStr for ScalaVersion {
    type Err = anyhow::Error;

    fn from_str(written: &str) -> anyhow::Result<Self> {
        let exactly = |version: &str| Comparator::parse(&format!("={version}")).ok();
        let parsed = exactly(written.trim()).and_then(|wanted| {
            let first = Version::new(wanted.major, wanted.minor.unwrap_or(0), 0);
            let line = LINES.into_iter().find(|line| exactly(line).is_some_and(|line| line.matches(&first)))?;
            Some(Self { wanted, line })
        });
        parsed.ok_or_else(|| {
            anyhow!("unknown Scala version `{written}`: use {} or a full version such as 2.13.18", LINES.join(", "))
        })
    }
}

impl fmt::Display for ScalaVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.wanted.to_string().trim_start_matches('='))
    }
}
