//! Takes the blocks of a chapter in order, and gives each its outcome.

use anyhow::Result;

use super::chapter::{Block, Chapter, Lane};
use super::config::{Config, EngineKind};
use super::engine::{Compiler, Engine, Output, Verdict};
use super::excerpt;
use super::listings::Listings;
use super::mapped::Mapped;
use super::markdown::attributes::Remark;
use super::outcome::{Outcome, Status};
use super::report::{Document, Place, Problem};
use super::scope::{Attempt, Unit};
use super::spelling::name_of;
use super::toolbox::Toolbox;
use super::version::ScalaVersion;
use crate::compiler::{Diagnostic, Fault};
use crate::views::{Listing, View};

/// Remarks on what the author wrote around the Scala.
#[derive(Default)]
pub struct Remarks {
    /// These fail a check, and cannot be blessed.
    pub mistakes: Vec<Problem>,
    pub warnings: Vec<Problem>,
    pub notices: Vec<String>,
}

pub struct Evaluation<'a> {
    chapter: &'a Chapter<'a>,
    config: &'a Config,
    toolbox: &'a Toolbox,
    lanes: Vec<Lane<Compiler>>,
    pub remarks: Remarks,
}

impl<'a> Evaluation<'a> {
    pub fn new(chapter: &'a Chapter<'a>, config: &'a Config, toolbox: &'a Toolbox) -> Self {
        let mut evaluation = Self { chapter, config, toolbox, lanes: Vec::new(), remarks: Remarks::default() };
        for excerpt in &chapter.stray_excerpts {
            evaluation.mistake(excerpt, "expect", "this excerpt has no Scala block before it in its chapter");
        }
        evaluation
    }

    /// The outcomes of a block, with that of its own version first. Blocks must be asked for in order.
    pub fn block(&mut self, index: usize) -> Result<Vec<Outcome>> {
        let block = &self.chapter.blocks[index];
        let mut versions = block.versions(self.config);
        if block.attributes.ignore {
            return Ok(versions
                .next()
                .map(|it| Outcome::new(it.target().release, Status::Ignored, Vec::new()))
                .into_iter()
                .collect());
        }
        std::iter::once(block).chain(&block.excerpts).for_each(|fence| self.review_attributes(fence));
        let mut outcomes: Vec<Outcome> = Vec::new();
        for version in versions {
            outcomes.extend(self.outcome(index, version, outcomes.first())?);
        }
        for excerpt in &block.excerpts {
            if excerpt
                .attributes
                .version
                .as_ref()
                .is_some_and(|it| block.versions(self.config).all(|own| own.line() != it.line()))
            {
                self.mistake(excerpt, "version", "the block before this excerpt is not compiled for this version");
            }
        }
        Ok(outcomes)
    }

    fn review_attributes(&mut self, block: &Block) {
        let problem =
            |Remark { word, message }: &Remark| Problem::at(self.chapter.place_on_fence(block, word), message);
        self.remarks.mistakes.extend(block.attributes.mistakes.iter().map(problem));
        self.remarks.warnings.extend(block.attributes.near_misses.iter().map(problem));
    }

    /// There is none for a compared version that comes to the same release as the block's `own`.
    fn outcome(&mut self, index: usize, version: &ScalaVersion, own: Option<&Outcome>) -> Result<Option<Outcome>> {
        let blocks = &self.chapter.blocks;
        let block = &blocks[index];
        let kind = block.attributes.engine.unwrap_or(self.config.engine);
        self.remarks.notices.extend(version.notice().filter(|_| kind == EngineKind::Embedded));
        let compiler = self.toolbox.compiler(kind, version)?;
        let release = compiler.release().to_owned();
        if own.is_some_and(|own| own.release == release) {
            return Ok(None);
        }
        let attempt = self.lane(compiler, version).compile(blocks, index)?;
        let is_for_this = |excerpt: &&Block| {
            excerpt.attributes.version.as_ref().map_or(own.is_none(), |it| it.line() == version.line())
        };
        let excerpts: Vec<&Block> = block.excerpts.iter().filter(is_for_this).collect();
        let outcome = match attempt {
            Attempt::Compiled(..) if block.attributes.compile_fail => {
                let problem = Problem::at(
                    self.chapter.place_on_fence(block, ""),
                    "this block is marked as failing, but it compiles",
                );
                Outcome::new(&release, Status::Error, vec![problem])
            }
            Attempt::Compiled(unit, output) => self
                .compiled(block, &release, &unit, &output, &excerpts)
                .unwrap_or_else(|bug| self.failed(block, &release, &unit.code, &bug)),
            Attempt::Failed(unit, errors) => self.failed(block, &release, &unit.code, &errors),
            Attempt::Fragment(reason) => Outcome::new(&release, Status::Fragment, vec![Problem::new(reason)]),
        };
        for excerpt in excerpts.iter().filter(|_| outcome.status != Status::Compiled) {
            self.mistake(excerpt, "expect", "this excerpt cannot be checked, since the block before it has no views");
        }
        Ok(Some(outcome))
    }

    fn lane(&mut self, compiler: Compiler, version: &ScalaVersion) -> &mut Lane<Compiler> {
        let is_same = |known: &Compiler| {
            known.release() == compiler.release() && known.has_own_parser() == compiler.has_own_parser()
        };
        match self.lanes.iter().position(|lane| is_same(&lane.scope.engine)) {
            Some(index) => &mut self.lanes[index],
            None => self.lanes.push_mut(Lane::new(compiler, version)),
        }
    }

    fn compiled(
        &mut self,
        block: &Block,
        release: &str,
        unit: &Unit,
        output: &Output,
        excerpts: &[&Block],
    ) -> Verdict<Outcome> {
        let all = Listings::new(unit, output, &block.fence.code);
        for excerpt in excerpts {
            self.check_excerpt(excerpt, &all)?;
        }
        let is_shown = !block.attributes.hidden && !output.classes().is_empty();
        let views = block
            .attributes
            .views
            .as_ref()
            .unwrap_or(&self.config.views)
            .iter()
            .filter(|view| is_shown && all.has(**view));
        let listings = views.map(|&view| Ok((view, all.render(view)?))).collect::<Verdict<Vec<_>>>()?;
        let wrapper =
            unit.wrapper.as_ref().filter(|wrapper| !wrapper.is_made_by_scala).map(|wrapper| wrapper.name.clone());
        Ok(Outcome {
            listings: self.narrow(block, listings),
            wrapper,
            ..Outcome::new(release, Status::Compiled, Vec::new())
        })
    }

    /// A view in which nothing is named, as Desugared has no bridges, is left out.
    fn narrow(&mut self, block: &Block, listings: Vec<(View, Listing)>) -> Vec<(View, Listing)> {
        let selectors = &block.attributes.show;
        let names_nothing =
            |selector: &&String| !listings.is_empty() && !listings.iter().any(|(_, it)| it.shows(selector));
        if let Some(selector) = selectors.iter().find(names_nothing) {
            self.mistake(block, selector, format!("this block has no class or member `{selector}` to show"));
        } else if !selectors.is_empty() {
            let naming =
                listings.iter().filter(|(_, listing)| selectors.iter().any(|selector| listing.shows(selector)));
            return naming.map(|(view, listing)| (*view, listing.narrow(selectors))).collect();
        }
        listings
    }

    fn failed(&self, block: &Block, release: &str, code: &Mapped, errors: &[Diagnostic]) -> Outcome {
        let problem = |error| self.chapter.problem(block, code, error);
        if let Some(ours) = errors.iter().find(|error| error.fault != Fault::Author) {
            let hint =
                ours.hint.clone().or_else(|| Some("with `engine=scalac`, a real scalac compiles the block".to_owned()));
            return Outcome::new(release, Status::Unsupported, vec![Problem { hint, ..problem(ours) }]);
        }
        let problems = errors.iter().map(problem).collect();
        if !block.attributes.compile_fail {
            return Outcome::new(release, Status::Error, problems);
        }
        let shown: Vec<String> = errors.iter().map(|error| for_reader(block, code, error)).collect();
        Outcome { rejection: shown.join("\n\n"), ..Outcome::new(release, Status::Rejected, problems) }
    }

    fn check_excerpt(&mut self, excerpt: &Block, listings: &Listings<'_>) -> Verdict<()> {
        let (Some(view), text) = (excerpt.attributes.expect, excerpt.code.text()) else { return Ok(()) };
        let name = name_of(&view);
        if !listings.has(view) {
            self.mistake(
                excerpt,
                "expect",
                format!("a real scalac gives no {name} view to check this excerpt against"),
            );
        } else if excerpt::is_blank(text, view) {
            self.mistake(excerpt, "expect", "this excerpt is empty, so it checks nothing");
        } else if let Some(mismatch) = excerpt::mismatch(text, &listings.render(view)?.to_string(), view) {
            let place =
                self.chapter.place(excerpt.code.origin_of(mismatch.line).unwrap_or(excerpt.fence.range.clone()));
            let message = format!(
                "this excerpt does not match the {name} view\nthe nearest real lines are:\n{}",
                mismatch.nearest
            );
            self.remarks.mistakes.push(Problem { code: Some("excerpt"), ..Problem::at(place, message) });
        }
        Ok(())
    }

    fn mistake(&mut self, block: &Block, word: &str, message: impl Into<String>) {
        self.remarks.mistakes.push(Problem::at(self.chapter.place_on_fence(block, word), message));
    }
}

/// Counts lines within the block and names no file, so that it does not change when the block moves.
fn for_reader(block: &Block, code: &Mapped, error: &Diagnostic) -> String {
    let fenced = &block.fence.code;
    let place = code.origin_of_span(error.span).and_then(|range| {
        let start = fenced.offset_of(range.start)?;
        Some(Place::new(&Document::new("", fenced.text()), start..start + range.len()))
    });
    Problem { place, ..Problem::new(&error.message) }.to_plain_text()
}
