//! Gets the Scala out of what a fence holds: without the marks of hidden lines, and without the REPL's part.

use super::mapped::Mapped;

const PROMPT: &str = "scala>";

/// How the REPL starts to speak where no prompt has come just before.
const GREETINGS: [&str; 3] = ["$ scala", "Welcome to Scala", "// Exiting paste mode"];

pub fn scala_in(fenced: &Mapped, hidden_prefix: Option<&str>) -> Mapped {
    let code = reveal(fenced, hidden_prefix.unwrap_or_default());
    let is_transcript = code.lines().any(|(_, line)| line.trim_start().starts_with(PROMPT));
    if is_transcript { typed_at_prompts(&code) } else { code }
}

/// Also drops the byte order mark that an included file may bring.
fn reveal(fenced: &Mapped, prefix: &str) -> Mapped {
    let mut code = Mapped::default();
    for (start, line) in fenced.lines() {
        let content = line.trim_start();
        let indentation = line.len() - content.len();
        let kept = content.strip_prefix(prefix).unwrap_or(content).trim_start_matches('\u{feff}');
        code.push_slice(fenced, start..start + indentation);
        code.push_slice(fenced, start + line.len() - kept.len()..start + line.len());
    }
    code
}

#[derive(Clone, Copy, PartialEq)]
enum Reading {
    /// Before the first prompt, or after `:paste`.
    PlainCode,
    /// With the number of brackets that are open. While one is, the input goes on even without a `|`.
    Input(isize),
    Reply,
}

fn typed_at_prompts(transcript: &Mapped) -> Mapped {
    let mut code = Mapped::default();
    let mut reading = Reading::PlainCode;
    for (start, line) in transcript.lines() {
        let end = start + line.len();
        let typed;
        (reading, typed) = reading.read(line);
        if line.trim_start().starts_with(PROMPT) {
            // An empty line keeps two inputs from being read as one statement.
            code.push_ours("\n");
            if let Some(name) = result_used_later(&transcript.text()[end..]).filter(|_| !typed.is_empty()) {
                code.push_ours(&format!("val {name} = "));
            }
        }
        code.push_slice(transcript, end - typed.len()..end);
    }
    code
}

impl Reading {
    /// What is being read after `line`, and the end of it that is Scala.
    fn read(self, line: &str) -> (Self, &str) {
        let content = line.trim_start();
        let count = |text: &str, brackets: [char; 2]| text.matches(brackets).count() as isize;
        let input = |open, text| (Self::Input(open + count(text, ['(', '{']) - count(text, [')', '}'])), text);
        match (self, content.strip_prefix(PROMPT).map(|typed| typed.trim_start_matches([' ', '\t']))) {
            (_, Some(command)) if command.starts_with(":pa") => (Self::PlainCode, ""),
            (_, Some(command)) if command.starts_with(':') => (Self::Reply, ""),
            (_, Some(typed)) => input(0, typed),
            (Self::Input(open), None) if content.starts_with('|') => input(open, &content[1..]),
            (Self::Input(open), None) if open > 0 && line.starts_with([' ', '\t', '}', ')', '\n']) => input(open, line),
            (Self::PlainCode, None) if GREETINGS.iter().any(|it| content.starts_with(it)) => (Self::Reply, ""),
            (Self::PlainCode, None) => (self, line),
            _ => (Self::Reply, ""),
        }
    }
}

/// The `res0` of a reply at the start of `rest`, if a later input needs that name.
fn result_used_later(rest: &str) -> Option<&str> {
    let (reply, later) = rest.split_once(PROMPT)?;
    let mut names = reply.lines().filter_map(|line| Some(line.trim().trim_start_matches("val ").split_once(':')?.0));
    let name = names.find(|name| name.strip_prefix("res").is_some_and(|number| number.parse::<u32>().is_ok()))?;
    words(later).any(|word| word == name).then_some(name)
}

/// Every run of characters that could be an alphanumeric identifier.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}
