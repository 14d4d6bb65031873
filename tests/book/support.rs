use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_mdbook-scala");

/// A book whose chapter is `src/a.md`.
pub struct Book(TempDir);

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command, input: &str) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn ends_with(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text) || self.stdout.contains(text),
            "no `{text}` in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }
}

/// Fences for `blocks`. A first line that starts with a comma holds attributes.
pub fn fenced(blocks: &[&str]) -> String {
    let fence = |block: &&str| format!("```scala{}{block}\n```\n\n", if block.starts_with(',') { "" } else { "\n" });
    blocks.iter().map(fence).collect()
}

impl Book {
    pub fn new(chapter: &str) -> Self {
        let book = Self(TempDir::new().unwrap());
        book.write("src/SUMMARY.md", "- [A](a.md)\n");
        book.write("src/a.md", chapter);
        book.with("")
    }

    pub fn of(blocks: &[&str]) -> Self {
        Self::new(&fenced(blocks))
    }

    pub fn with(self, settings: &str) -> Self {
        self.write("book.toml", &format!("[preprocessor.scala]\n{settings}\n"));
        self
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Runs in the book's folder, with our binary on PATH and no Scala named.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let others = std::env::var_os("PATH").unwrap();
        let folders = Path::new(BINARY).parent().map(Path::to_owned).into_iter().chain(std::env::split_paths(&others));
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.0.path()).env("PATH", std::env::join_paths(folders).unwrap()).env_remove("SCALA_HOME");
        command.env("MDBOOK_SCALA_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("scalac"));
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.pipe(arguments, "")
    }

    pub fn pipe(&self, arguments: &str, input: &str) -> Run {
        Run::of(self.command(BINARY).args(arguments.split_whitespace()), input)
    }

    pub fn rows(&self) -> Vec<Value> {
        let report: Value = serde_json::from_str(&self.run("check --format json").stdout).unwrap();
        report["blocks"].as_array().unwrap().clone()
    }

    #[track_caller]
    pub fn has_statuses(&self, expected: &str) {
        let rows = self.rows();
        let statuses: Vec<&str> = rows.iter().map(|row| row["status"].as_str().unwrap()).collect();
        assert_eq!(statuses.join(" "), expected, "{rows:#?}");
    }

    #[track_caller]
    pub fn compiles(&self) {
        self.run("check --strict").ends_with(0);
    }

    /// What each block shows.
    pub fn entries(&self) -> Vec<String> {
        self.run("check --bless").ends_with(0);
        self.read("scala-snapshots/a.md.snap")
            .split("\n=== ")
            .skip(1)
            .map(|entry| entry.trim_end().to_owned())
            .collect()
    }

    /// What mdBook 0.5 would send.
    pub fn request(&self, renderer: &str) -> Value {
        let config: toml::Table = self.read("book.toml").parse().unwrap();
        let chapter =
            json!({ "content": self.read("src/a.md"), "path": "a.md", "source_path": "a.md", "sub_items": [] });
        let context =
            json!({ "root": self.0.path(), "config": config, "renderer": renderer, "mdbook_version": "0.5.4" });
        json!([context, { "items": [{ "Chapter": chapter }] }])
    }

    pub fn preprocessed(&self, renderer: &str) -> String {
        let book: Value =
            serde_json::from_str(&self.pipe("", &self.request(renderer).to_string()).ends_with(0).stdout).unwrap();
        book["items"][0]["Chapter"]["content"].as_str().unwrap().to_owned()
    }

    /// The chapter's page, built through mdBook's library.
    pub fn html(&self) -> String {
        self.run("build").ends_with(0);
        self.read("book/a.html")
    }
}

pub fn panels(html: &str) -> usize {
    html.matches("After compilation · Scala").count()
}
