//! Our part in a build: puts the views under each block.

use std::collections::BTreeSet;

use anyhow::Result;
use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use super::chapter::Chapter;
use super::config::Config;
use super::evaluation::Evaluation;
use super::markdown::fence::EXTENSIONS;
use super::markdown::splice::Splicer;
use super::outcome::{Outcome, Status};
use super::report::{Problem, Severity, tally};
use super::{Book, ChapterText};
use crate::page::{self, Output, Panel, Views};
use crate::views::View;

/// A build prints this many problems. `check` prints them all.
const PROBLEMS_SHOWN: usize = 5;

#[derive(Default)]
struct Built {
    text: String,
    statuses: Vec<Status>,
    problems: Vec<Problem>,
    notices: Vec<String>,
}

/// The new text of each chapter. Problems go to standard error, and do not stop the build.
pub fn preprocess(book: &Book, renderer: &str) -> Result<Vec<String>> {
    book.config.ensure_sources_survive(renderer)?;
    let built = book.each_chapter(|source, chapter| build(book, source, chapter, renderer == "html"))?;
    report(&built);
    Ok(built.into_iter().map(|chapter| chapter.text).collect())
}

fn build(book: &Book, source: &ChapterText, chapter: &Chapter<'_>, is_html: bool) -> Result<Built> {
    let mut evaluation = Evaluation::new(chapter, &book.config, &book.toolbox);
    let mut splicer = Splicer::new(&source.text);
    let (mut built, mut has_panel) = (Built::default(), false);
    for (index, block) in chapter.blocks.iter().enumerate() {
        let outcomes = evaluation.block(index)?;
        if block.attributes.hidden && !block.attributes.ignore {
            splicer.remove(&block.fence);
        } else if !is_html {
            splicer.add_under(&block.fence, &markdown(&outcomes)?);
        } else if let Some(panel) = panel(&outcomes, &book.config) {
            splicer.add_html_under(&block.fence, &panel.to_string());
            has_panel = true;
        }
        built.statuses.extend(outcomes.iter().map(|outcome| outcome.status));
        let failures = outcomes.into_iter().filter(|outcome| outcome.status.is_failure());
        built.problems.extend(failures.filter_map(|outcome| outcome.problems.into_iter().next()));
    }
    let remarks = evaluation.remarks;
    built.problems.splice(0..0, remarks.mistakes.into_iter().chain(remarks.warnings));
    let text = if has_panel { [page::assets(), "\n\n", &splicer.finish()].concat() } else { splicer.finish() };
    Ok(Built { text, notices: remarks.notices, ..built })
}

fn panel<'a>(outcomes: &'a [Outcome], config: &Config) -> Option<Panel<'a>> {
    let own = outcomes.first()?;
    let output =
        |it: &'a Outcome| (!it.listings.is_empty()).then_some(Output { release: &it.release, listings: &it.listings });
    match own.status {
        Status::Compiled => Some(Panel::Views(Views {
            main: output(own)?,
            compared: outcomes.get(1).and_then(output),
            wrapper: own.wrapper.as_deref(),
            collapsed: config.collapsed,
        })),
        Status::Rejected => Some(Panel::Rejected { release: &own.release, error: &own.rejection }),
        Status::Error | Status::Unsupported if config.is_served => Some(Panel::Skipped { reason: own.message() }),
        _ => None,
    }
}

/// Labelled fences, for back ends that have no tabs.
fn markdown(outcomes: &[Outcome]) -> Result<String> {
    let mut markdown = String::new();
    for Outcome { release, listings, rejection, .. } in outcomes {
        for (view, listing) in listings {
            let language = match view {
                View::Java => "java",
                View::Bytecode => "text",
                View::Desugared | View::Lowered => "scala",
            };
            labelled_fence(&mut markdown, &format!("{view:?}, Scala {release}"), language, &listing.to_string())?;
        }
        if !rejection.is_empty() {
            labelled_fence(
                &mut markdown,
                &format!("Does not compile, Scala {release}"),
                "text",
                &format!("{rejection}\n"),
            )?;
        }
    }
    Ok(markdown)
}

/// The two parts are written apart, since an empty line between them would loosen a tight list.
fn labelled_fence(markdown: &mut String, label: &str, language: &str, code: &str) -> Result<()> {
    let label = [Event::Start(Tag::Emphasis), Event::Text(label.into()), Event::End(TagEnd::Emphasis)];
    let opening = Tag::CodeBlock(CodeBlockKind::Fenced(language.into()));
    let fence = [Event::Start(opening), Event::Text(code.into()), Event::End(TagEnd::CodeBlock)];
    for events in [label, fence] {
        let code_block_token_count = pulldown_cmark_to_cmark::calculate_code_block_token_count(&events).unwrap_or(3);
        let options = pulldown_cmark_to_cmark::Options { code_block_token_count, ..Default::default() };
        let mut part = String::new();
        pulldown_cmark_to_cmark::cmark_with_options(events.iter(), &mut part, EXTENSIONS, options)?;
        markdown.extend([part.trim(), "\n"]);
    }
    Ok(())
}

fn report(chapters: &[Built]) {
    let notices: BTreeSet<&String> = chapters.iter().flat_map(|chapter| &chapter.notices).collect();
    notices.into_iter().for_each(|notice| Problem::new(notice).print(Severity::Note));
    let problems = || chapters.iter().flat_map(|chapter| &chapter.problems);
    // A gap of ours is worth saying once.
    let mut gaps = BTreeSet::new();
    let news = problems().filter(|problem| problem.code != Some("unsupported") || gaps.insert(&problem.message));
    let shown: Vec<&Problem> = news.take(PROBLEMS_SHOWN).collect();
    shown.iter().for_each(|problem| problem.print(Severity::Warning));
    let statuses = || chapters.iter().flat_map(|chapter| chapter.statuses.iter().copied());
    let more = problems().count() - shown.len();
    let rest = if more > 0 { format!("; `mdbook-scala check` shows {more} more") } else { String::new() };
    if statuses().next().is_some() {
        eprintln!("mdbook-scala: {}{rest}", tally(statuses()));
    }
}
