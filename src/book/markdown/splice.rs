//! Changes a chapter by byte range, so that all else stays as the author wrote it.

use super::fence::Fence;
use crate::book::mapped::line_start;

/// Ends a list item's or a quote's other content as a fence does, and shows nothing.
const NOTHING: &str = "<!-- -->";

/// Fences must be given in the chapter's order.
pub struct Splicer<'a> {
    chapter: &'a str,
    newline: &'static str,
    output: String,
    copied: usize,
}

impl<'a> Splicer<'a> {
    pub fn new(chapter: &'a str) -> Self {
        let newline = if chapter.contains("\r\n") { "\r\n" } else { "\n" };
        Self { chapter, newline, output: String::new(), copied: 0 }
    }

    pub fn remove(&mut self, fence: &Fence) {
        self.copy_to(fence.range.start);
        self.output.push_str(NOTHING);
        self.copied = fence.range.end;
    }

    /// Puts Markdown right under a fence, inside the same list item or quote.
    pub fn add_under(&mut self, fence: &Fence, markdown: &str) {
        self.copy_to(fence.range.end);
        let prefix = self.prefix(fence);
        let opening = &self.chapter[fence.range.clone()];
        let closing =
            (!fence.is_closed).then(|| &opening[..opening.len() - opening.trim_start_matches(&opening[..1]).len()]);
        for line in closing.into_iter().chain(markdown.lines()) {
            self.output.extend([self.newline, &prefix, line]);
        }
    }

    /// Puts one line of HTML under a fence.
    ///
    /// HTML that opens with a comment ends with its line. Any other needs an empty line after it, which would turn
    /// a tight list into a loose one.
    pub fn add_html_under(&mut self, fence: &Fence, html: &str) {
        self.add_under(fence, &format!("{NOTHING}{html}"));
    }

    pub fn finish(mut self) -> String {
        self.copy_to(self.chapter.len());
        self.output
    }

    fn copy_to(&mut self, offset: usize) {
        self.output.push_str(&self.chapter[self.copied..offset]);
        self.copied = offset;
    }

    /// What a line needs to stay in the fence's containers.
    fn prefix(&self, fence: &Fence) -> String {
        if fence.is_closed {
            let closing = &self.chapter[line_start(self.chapter, fence.range.end)..fence.range.end];
            return closing.trim_end().trim_end_matches(['`', '~']).to_owned();
        }
        let before = &self.chapter[line_start(self.chapter, fence.range.start)..fence.range.start];
        before.chars().map(|c| if matches!(c, '>' | '\t') { c } else { ' ' }).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use pulldown_cmark::{Event, Parser, Tag, TagEnd};

    use super::super::fence::{EXTENSIONS, fences};
    use super::*;

    const PANEL: &str = "<div class='panel'></div>";

    /// Lines of Markdown, nested in lists, quotes and footnotes.
    fn lines() -> impl Strategy<Value = Vec<String>> {
        let leaves = [
            "é text",
            "",
            "# Title",
            "```scala\nval x = 1\n\n\tx\n```",
            "  ~~~Scala\n  ~~~  ",
            "````\n```scala\n```\n````",
        ];
        let leaf =
            proptest::sample::select(leaves.to_vec()).prop_map(|text| text.split('\n').map(String::from).collect());
        leaf.prop_recursive(4, 24, 4, |inner| {
            let markers =
                [("", ""), ("> ", "> "), (">", ">"), ("- ", "  "), ("7. ", "   "), ("*\t", "\t"), ("[^a]: ", "    ")];
            (proptest::sample::select(markers.to_vec()), proptest::collection::vec(inner, 1..4)).prop_map(
                |((first, rest), parts)| {
                    let prefixes = std::iter::once(first).chain(std::iter::repeat(rest));
                    prefixes.zip(parts.concat()).map(|(prefix, line): (_, String)| format!("{prefix}{line}")).collect()
                },
            )
        })
    }

    fn structure(markdown: &str) -> Vec<Event<'_>> {
        let is_html = |event: &Event<'_>| {
            matches!(event, Event::Html(_) | Event::Start(Tag::HtmlBlock) | Event::End(TagEnd::HtmlBlock))
        };
        let is_indentation = |event: &Event<'_>| matches!(event, Event::Text(text) if text.trim().is_empty());
        Parser::new_ext(markdown, EXTENSIONS).filter(|event| !is_html(event) && !is_indentation(event)).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 1000, ..ProptestConfig::default() })]

        #[test]
        fn splicing_keeps_all_other_bytes_and_the_structure(lines in lines(), newline in "\r?\n") {
            let chapter = lines.join(&newline) + &newline;
            let mut splicer = Splicer::new(&chapter);
            let closed: Vec<Fence> = fences(&chapter).into_iter().filter(|fence| fence.is_closed).collect();
            closed.iter().for_each(|fence| splicer.add_html_under(fence, PANEL));
            let spliced = splicer.finish();
            let others: String = spliced.split_inclusive('\n').filter(|line| !line.contains(PANEL)).collect();
            prop_assert_eq!(&others, &chapter);
            prop_assert_eq!(structure(&spliced), structure(&chapter));
            let panels = Parser::new_ext(&spliced, EXTENSIONS).filter(|it| matches!(it, Event::Html(html) if html.contains(PANEL)));
            prop_assert_eq!(panels.count(), closed.len());
        }
    }
}
