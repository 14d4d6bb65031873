//! Gets the Scala out of what a fence holds: without the marks of hidden lines, and without the REPL's part.

use super::mapped::Mapped;

const PROMPT: &str = "scala>";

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
    Input,
    Reply,
}

fn typed_at_prompts(transcript: &Mapped) -> Mapped {
    let mut code = Mapped::default();
    let mut reading = Reading::PlainCode;
    for (start, line) in transcript.lines() {
        let content = line.trim_start();
        let mut typed = "";
        if let Some(input) = content.strip_prefix(PROMPT).map(|input| input.trim_start_matches([' ', '\t'])) {
            // An empty line keeps two inputs from being read as one statement.
            code.push_ours("\n");
            (reading, typed) = match input.strip_prefix(':') {
                Some(command) if command.starts_with("pa") => (Reading::PlainCode, ""),
                Some(_) => (Reading::Reply, ""),
                None => (Reading::Input, input),
            };
            if let Some(name) =
                result_used_later(&transcript.text()[start + line.len()..]).filter(|_| !typed.is_empty())
            {
                code.push_ours(&format!("val {name} = "));
            }
        } else if let Some(continued) = content.strip_prefix('|').filter(|_| reading == Reading::Input) {
            typed = continued;
        } else if reading == Reading::PlainCode && !content.starts_with("// Exiting paste mode") {
            typed =
                if content.starts_with("Welcome to Scala") || content.starts_with("Type in expr") { "" } else { line };
        } else {
            reading = Reading::Reply;
        }
        code.push_slice(transcript, start + line.len() - typed.len()..start + line.len());
    }
    code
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
