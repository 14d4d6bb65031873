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
