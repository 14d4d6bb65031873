//! `show` and `compile`, which work on single files and need no book.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use clap::Args;
use clap::builder::PossibleValuesParser;

use super::{Exit, print};
use crate::book::engine::{Embedded, Verdict};
use crate::book::guard::guarded;
use crate::book::report::{Document, Place, Problem, Severity};
use crate::book::single;
use crate::book::toolbox::Toolbox;
use crate::book::version::ScalaVersion;
use crate::classfile::{RawClass, read_classes};
use crate::compiler::{self, Compiled, Diagnostic, Job, Source};
use crate::views::{self, View};

#[derive(Args)]
struct Compiler {
    /// 2.12, 2.13, 3 or a full version
    #[arg(long, value_name = "VERSION", default_value_t)]
    scala: ScalaVersion,
    /// A jar or a folder of jars to compile against; may be repeated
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
    /// Print the tree after these phases of the compiler
    #[arg(long, value_name = "PHASE", value_delimiter = ',', value_parser = phase_names())]
    print_after: Vec<String>,
    #[command(flatten)]
    compiler: Compiler,
}

impl Show {
    pub(super) fn run(self) -> Result<Exit> {
        if self.file.extension().is_some_and(|extension| extension == "class" || extension == "jar") {
            return self.show_classes();
        }
        let document = read_source(&self.file)?;
        let listing = single::show(self.compiler.embedded()?, &document.text, self.view)?;
        listing.map_or_else(|diagnostics| Ok(report(&diagnostics, &[document])), print)
    }

    fn show_classes(self) -> Result<Exit> {
        ensure!(matches!(self.view, View::Java | View::Bytecode), "class files have only the java and bytecode views");
        let read = || Ok::<_, anyhow::Error>(read_classes(&fs::read(&self.file)?)?);
        let classes = read().with_context(|| format!("cannot read {}", self.file.display()))?;
        print(views::render_classes(self.view, &classes)?)
    }
}

impl Compile {
    pub(super) fn run(self) -> Result<Exit> {
        let documents = self.files.iter().map(|file| read_source(file)).collect::<Result<Vec<_>>>()?;
        let source = |document: &Arc<Document>| Source {
            name: document.path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            text: document.text.clone(),
        };
        let sources: Vec<Source> = documents.iter().map(source).collect();
        match self.compile(&self.compiler.embedded()?, &sources) {
            Ok(compiled) => self.write(&compiled.classes),
            Err(diagnostics) => Ok(report(&diagnostics, &documents)),
        }
    }

    fn compile(&self, Embedded { target, classpath }: &Embedded, sources: &[Source]) -> Verdict<Compiled> {
        let mut watch = |phase: &str, unit: &_| {
            if self.print_after.iter().any(|wanted| wanted == phase) {
                // A closed pipe is no reason not to write the classes.
                _ = print(format_args!("// after {phase}\n{}", views::lowered::listing(unit)));
            }
        };
        guarded(|| compiler::compile(&Job { target, classpath, sources, earlier: &[] }, &mut watch))
    }

    fn write(&self, classes: &[RawClass]) -> Result<Exit> {
        fs::create_dir_all(&self.directory).with_context(|| format!("cannot create {}", self.directory.display()))?;
        for class in classes {
            let path = self.directory.join(format!("{}.class", class.name));
            let written =
                path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, &class.bytes));
            written.with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(Exit::Success)
    }
}

impl Compiler {
    fn embedded(&self) -> Result<Embedded> {
        if let Some(notice) = self.scala.notice() {
            Problem::new(notice).print(Severity::Note);
        }
        Toolbox::new(&self.classpath, &[])?.embedded(&self.scala)
    }
}

fn phase_names() -> PossibleValuesParser {
    PossibleValuesParser::new(std::iter::once(compiler::TYPER).chain(compiler::lower::phase_names()))
}

fn read_source(path: &Path) -> Result<Arc<Document>> {
    let document = match path.to_str() {
        Some("-") => io::read_to_string(io::stdin()).map(|text| Document::new("stdin.scala", &text)),
        _ => Document::read(path),
    };
    document.with_context(|| format!("cannot read {}", path.display()))
}

fn report(diagnostics: &[Diagnostic], documents: &[Arc<Document>]) -> Exit {
    for diagnostic in diagnostics {
        let document = documents.get(diagnostic.span.file as usize).unwrap_or(&documents[0]);
        Problem::from_diagnostic(diagnostic, Place::new(document, diagnostic.span.range())).print(Severity::Error);
    }
    Exit::after(diagnostics)
}
