//! A small slip in a program gets classes, an error or a refusal, and never shows a bug of ours.
//!
//! `MUTANTS=50` tries more for each case.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use mdbook_scala::book::guard::guarded;
use mdbook_scala::compiler::{Classpath, Fault, Job, Source, Target};
use mdbook_scala::views::{self, View};
use rayon::prelude::*;

use crate::harness::lesson;
use crate::{selected_cases, with_room_to_compile};

const REPLACEMENTS: &str = "_ 0 1L null () this Nil ??? Int Unit Any Nothing String val var def lazy private override \
    final implicit case object class trait abstract new";

/// Drops a word, replaces one, or moves or drops a line.
fn mutant(source: &str, random: &mut fastrand::Rng) -> String {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut pieces: Vec<&str> = source.split_inclusive(|letter| !is_word(letter)).collect();
    let words: Vec<usize> = (0..pieces.len()).filter(|&index| pieces[index].starts_with(is_word)).collect();
    let [place, other] = [(); 2].map(|()| words[random.usize(..words.len())]);
    let (word, rest) = (pieces[other].trim_end_matches(|it| !is_word(it)), pieces[place].trim_start_matches(is_word));
    let replacement = match random.u8(..8) {
        0 => "",
        1..=4 => word,
        5 | 6 => random.choice(REPLACEMENTS.split(' ').collect::<Vec<_>>()).unwrap(),
        _ => {
            let mut lines: Vec<_> = source.lines().collect();
            let line = lines.remove(random.usize(..lines.len()));
            lines.insert(random.usize(..=lines.len()), if random.bool() { line } else { "" });
            return lines.join("\n");
        }
    };
    pieces.splice(place..=place, [replacement, rest]);
    pieces.concat()
}

fn bug_in(text: &str, target: &'static Target) -> Option<String> {
    let sources = &[Source { name: "Unit.scala".to_owned(), text: text.to_owned() }];
    let outcome = guarded(|| {
        let compiled = views::compile(&Job { target, classpath: &Classpath::default(), sources, earlier: &[] })?;
        Ok(views::render(View::Java, &compiled).unwrap())
    });
    outcome.err()?.into_iter().find(|it| it.fault == Fault::Bug).map(|bug| bug.message)
}

#[test]
fn mutated_programs_show_no_bug() {
    let count: u32 = std::env::var("MUTANTS").map_or(2, |count| count.parse().unwrap());
    let lessons = lesson::selected();
    let cases = selected_cases(&lessons);
    let bugs: Vec<String> = with_room_to_compile(|| {
        let bugs = cases.par_iter().flat_map_iter(|case| {
            let seed = BuildHasherDefault::<DefaultHasher>::default().hash_one(&case.source);
            let mut random = fastrand::Rng::with_seed(seed);
            (0..count).filter_map(move |_| {
                let target = random.choice(case.targets().collect::<Vec<_>>())?;
                let text = mutant(&case.source, &mut random);
                let change =
                    similar::TextDiff::from_lines(&case.source, &text).unified_diff().context_radius(0).to_string();
                Some(format!("---- {} on {}: {}\n{change}", case.name, target.release, bug_in(&text, target)?))
            })
        });
        bugs.collect()
    });
    assert!(bugs.is_empty(), "\n{}", bugs.join("\n"));
}
