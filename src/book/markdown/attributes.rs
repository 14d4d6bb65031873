//! The words on a fence's opening line, such as `scala,compile_fail,version=2.12`.

use anyhow::{Context, Result, ensure};

use crate::book::config::{EngineKind, parse_views};
use crate::book::spelling::{choice, near_miss};
use crate::book::version::ScalaVersion;
use crate::views::View;

const OURS: [&str; 10] =
    ["ignore", "compile_fail", "hidden", "reset", "version", "compare", "views", "show", "engine", "expect"];

#[derive(Debug, Default)]
pub struct Attributes {
    pub language: String,
    pub ignore: bool,
    pub compile_fail: bool,
    pub hidden: bool,
    pub reset: bool,
    pub version: Option<ScalaVersion>,
    pub compare: Option<ScalaVersion>,
    pub views: Option<Vec<View>>,
    pub show: Vec<String>,
    pub engine: Option<EngineKind>,
    /// Whether this is an excerpt, and not a block to compile.
    pub is_excerpt: bool,
    /// The view that an excerpt comes from.
    pub expect: Option<View>,
    /// mdBook's prefix for the lines that it hides.
    pub hidelines: Option<String>,
    /// Attributes of ours that make no sense as written.
    pub mistakes: Vec<Remark>,
    /// Other tools' words that look like slips for ours.
    pub near_misses: Vec<Remark>,
}

#[derive(Debug)]
pub struct Remark {
    pub word: String,
    pub message: String,
}

impl Attributes {
    pub fn parse(info: &str) -> Self {
        let mut words = words(info);
        let mut attributes = Self { language: words.next().unwrap_or_default().to_owned(), ..Self::default() };
        for word in words {
            if let Err(error) = attributes.read(word) {
                attributes.mistakes.push(Remark { word: word.to_owned(), message: error.to_string() });
            }
        }
        attributes
    }

    pub fn is_block(&self) -> bool {
        self.language.eq_ignore_ascii_case("scala") && !self.is_excerpt
    }

    fn read(&mut self, word: &str) -> Result<()> {
        let (key, value) =
            word.split_once('=').map_or((word, None), |(key, value)| (key, Some(value.trim_matches('"'))));
        let flag = || value.is_none().then_some(true).with_context(|| format!("`{key}` takes no value"));
        let needed =
            || value.filter(|value| !value.is_empty()).with_context(|| format!("write `{key}=VALUE`, with no spaces"));
        match key {
            "ignore" => self.ignore = flag()?,
            "compile_fail" => self.compile_fail = flag()?,
            "hidden" => self.hidden = flag()?,
            "reset" => self.reset = flag()?,
            "version" => self.version = Some(needed()?.parse()?),
            "compare" => self.compare = Some(needed()?.parse()?),
            "views" => self.views = Some(parse_views(needed()?.split('+'))?),
            "show" => self.show = selectors(needed()?),
            "engine" => self.engine = Some(choice("engine", needed()?)?),
            "expect" => self.read_expect(value)?,
            "hidelines" => self.hidelines = value.map(str::to_owned),
            _ => self.read_foreign(key, word),
        }
        Ok(())
    }

    fn read_expect(&mut self, view: Option<&str>) -> Result<()> {
        self.is_excerpt = true;
        let is_java = self.language.eq_ignore_ascii_case("java");
        ensure!(is_java || view.is_some(), "say which view this excerpt is from, as in `expect=bytecode`");
        self.expect = Some(view.map_or(Ok(View::Java), |view| choice("view", view))?);
        Ok(())
    }

    fn read_foreign(&mut self, key: &str, word: &str) {
        if let Some(modifiers) = word.strip_prefix("mdoc:") {
            for modifier in modifiers.split(':') {
                self.compile_fail |= modifier == "fail";
                self.hidden |= modifier == "invisible";
                self.reset |= modifier.starts_with("reset");
            }
        } else if let Some(ours) = near_miss(key, OURS) {
            let message = format!("unknown attribute `{key}`: did you mean `{ours}`?");
            self.near_misses.push(Remark { word: word.to_owned(), message });
        }
    }
}

/// Commas and spaces separate words, except within another tool's `title="a, b"`.
fn words(info: &str) -> impl Iterator<Item = &str> {
    let mut quoted = false;
    let separates = move |c: char| {
        quoted ^= c == '"';
        !quoted && (c == ',' || c.is_whitespace())
    };
    info.split(separates).filter(|word| !word.is_empty())
}

/// A `+` separates selectors only before a name, so that `Vec.++Vec.-` selects both operators.
fn selectors(value: &str) -> Vec<String> {
    let starts_name = |c: char| c.is_alphabetic() || matches!(c, '_' | '$');
    let separators = value.match_indices('+').map(|(at, _)| at).filter(|at| value[at + 1..].starts_with(starts_name));
    let ends = separators.chain([value.len()]);
    ends.scan(0, |start, end| Some(value[std::mem::replace(start, end + 1)..end].to_owned())).collect()
}
