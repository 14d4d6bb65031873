//! Suggestions for a word that is not one of ours.

use anyhow::{Result, anyhow};
use clap::ValueEnum;

/// The known word that `written` is most likely a slip for.
pub fn near_miss<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let written = written.to_lowercase();
    let distances = known.into_iter().map(|word| (strsim::damerau_levenshtein(&written, word), word));
    distances.filter(|(distance, word)| *distance <= 1 + word.len() / 8).min().map(|(_, word)| word)
}

/// The error for a word that should have been one of `known`. `what` is its role, such as "view".
pub fn unknown(what: &str, written: &str, known: &[&str]) -> anyhow::Error {
    match near_miss(written, known.iter().copied()) {
        Some(word) => anyhow!("unknown {what} `{written}`: did you mean `{word}`?"),
        None => anyhow!("unknown {what} `{written}`: use one of {}", known.join(", ")),
    }
}

/// How a choice is spelled in attributes, in book.toml and on the command line.
pub fn name_of(choice: &impl ValueEnum) -> String {
    choice.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

pub fn choice<T: ValueEnum>(what: &str, written: &str) -> Result<T> {
    T::from_str(written, true).map_err(|_| {
        let names: Vec<String> = T::value_variants().iter().map(name_of).collect();
        unknown(what, written, &names.iter().map(String::as_str).collect::<Vec<_>>())
    })
}
