//! `show` and `compile`, which work on single files and need no book.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::Exit;
use crate::book::guard::guarded;
use crate::book::report::{Document, Place, Problem, Severity};
use crate::book::version::ScalaVersion;
use crate::classfile::RawClass;
use crate::compiler::{self, Classpath, Compiled, Diagnostic, Job, Source, Span};
use crate::views::{self, View};

#[derive(Args)]
struct Compiler {
    /// 2.12, 2.13, 3 or a full version
    #[arg(long, value_name = "VERSION", default_value_t)]
    scala: ScalaVersion,
    /// A jar to compile against; may be repeated
    #[arg(long, value_name = "JAR")]
    classpath: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Show {
    /// Scala source, `-` for standard input, a .class or a .jar
    file: PathBuf,
    #[arg(long, value_enum, default_value = "java")]
    view: View,
    #[command(flatten)]
    compiler: Compiler,
}

#[derive(Args)]
pub struct Compile {
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Where the class files go
    #[arg(short = 'd', value_name = "DIR")]
    directory: PathBuf,
    #[command(flatten)]
    compiler: Compiler,
}

impl Show {
    pub(super) fn run(self) -> Result<Exit> {
        let classes = match self.file.extension().and_then(|extension| extension.to_str()) {
            Some("class") => vec![RawClass { name: self.file.display().to_string(), bytes: read(&self.file)? }],
            Some("jar") => {
                classes_in_jar(&self.file).with_context(|| format!("cannot read {}", self.file.display()))?
            }
            _ => return self.show_block(),
        };
        ensure!(matches!(self.view, View::Java | View::Bytecode), "class files have only the java and bytecode views");
        print(views::render_classes(self.view, &classes)?)
    }

    fn show_block(self) -> Result<Exit> {
        let documents = [read_source(&self.file)?];
        let listing = self.compiler.compile(&documents)?.and_then(|compiled| {
            guarded(|| views::render(self.view, &compiled).map_err(|e| vec![Diagnostic::bug(Span::default(), e)]))
        });
        listing.map_or_else(|diagnostics| Ok(report(&diagnostics, &documents)), print)
    }
}

impl Compile {
    pub(super) fn run(self) -> Result<Exit> {
        let documents = self.files.iter().map(|file| read_source(file)).collect::<Result<Vec<_>>>()?;
        let compiled = match self.compiler.compile(&documents)? {
            Ok(compiled) => compiled,
            Err(diagnostics) => return Ok(report(&diagnostics, &documents)),
        };
        fs::create_dir_all(&self.directory).with_context(|| format!("cannot create {}", self.directory.display()))?;
        for class in &compiled.classes {
            let path = self.directory.join(format!("{}.class", class.name));
            let written =
                path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, &class.bytes));
            written.with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(Exit::Success)
    }
}

impl Compiler {
    fn compile(&self, documents: &[Arc<Document>]) -> Result<Result<Compiled, Vec<Diagnostic>>> {
        if let Some(notice) = self.scala.notice() {
            Problem::new(notice).print(Severity::Note);
        }
        let jars: Vec<_> = self.classpath.iter().map(|jar| read(jar)).collect::<Result<_>>()?;
        let classpath = if jars.is_empty() { Classpath::default() } else { Classpath::new(jars)? };
        let source = |document: &Arc<Document>| Source {
            name: document.path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            text: document.text.clone(),
        };
        let sources: Vec<Source> = documents.iter().map(source).collect();
        Ok(guarded(|| {
            let target = self.scala.target().map_err(|declined| vec![declined])?;
            compiler::compile(&Job { target, classpath: &classpath, sources: &sources, earlier: &[] })
        }))
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

fn read_source(path: &Path) -> Result<Arc<Document>> {
    let (name, text) = match path.to_str() {
        Some("-") => (Path::new("stdin.scala"), io::read_to_string(io::stdin())),
        _ => (path, fs::read_to_string(path)),
    };
    let text = text.with_context(|| format!("cannot read {}", name.display()))?;
    Ok(Document::new(name, text.trim_start_matches('\u{feff}')))
}

fn classes_in_jar(path: &Path) -> Result<Vec<RawClass>> {
    let mut jar = zip::ZipArchive::new(io::Cursor::new(fs::read(path)?))?;
    let mut classes = Vec::new();
    for index in 0..jar.len() {
        let mut entry = jar.by_index(index)?;
        if let Some(name) = String::from_utf8_lossy(entry.name_raw()).strip_suffix(".class").map(str::to_owned) {
            let mut bytes = Vec::new();
            entry.read_to_end(&mut bytes)?;
            classes.push(RawClass { name, bytes });
        }
    }
    Ok(classes)
}

fn report(diagnostics: &[Diagnostic], documents: &[Arc<Document>]) -> Exit {
    for diagnostic in diagnostics {
        let document = documents.get(diagnostic.span.file as usize).unwrap_or(&documents[0]);
        Problem::from_diagnostic(diagnostic, Place::new(document, diagnostic.span.range())).print(Severity::Error);
    }
    Exit::after(diagnostics)
}

/// A reader that stops early, such as `head`, is no failure.
fn print(text: impl std::fmt::Display) -> Result<Exit> {
    match io::stdout().write_all(text.to_string().as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(Exit::Success),
    }
}
