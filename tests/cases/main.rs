//! Holds the compiler to real scalac on every snippet of the lessons in this folder. See `README.md` beside this file.

mod harness {
    pub mod judge;
    pub mod lesson;
    pub mod reference;
    pub mod scalac;
}

mod properties;

use harness::lesson::{self, Case, Lesson};
use harness::reference::Reference;
use harness::{judge, scalac};
use mdbook_scala::compiler::STACK_SIZE;
use rayon::prelude::*;

#[test]
fn lessons_match_scalac() {
    let lessons = lesson::selected();
    let references: Vec<_> = lessons.iter().map(Reference::read).collect();
    let cases = lessons.iter().zip(&references).flat_map(|(lesson, reference)| {
        lesson.selected().flat_map(move |case| case.targets().map(move |target| (case, target, reference)))
    });
    let cases: Vec<_> = cases.collect();
    let failures: Vec<_> = with_room_to_compile(|| {
        let failures = cases.par_iter().filter_map(|&(case, target, reference)| {
            let failure = judge::judge(case, target, reference.get(case, target)).err()?;
            Some(format!("---- {} on {}\n{failure}\n", case.name, target.release))
        });
        failures.collect()
    });
    assert!(failures.is_empty(), "\n{}\n{} of {} failed", failures.join("\n"), failures.len(), cases.len());
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn record() {
    let lessons = lesson::selected();
    let mut answers = scalac::compile(&selected_cases(&lessons));
    for lesson in &lessons {
        let mut reference = Reference::read(lesson);
        lesson.selected().zip(&mut answers).for_each(|(case, answer)| reference.set(case, answer));
        reference.write(lesson);
    }
}

/// The references leave out stack map frames, so the JVM judges those.
#[test]
#[ignore = "needs a JDK and Maven"]
fn classes_pass_the_verifier() {
    let lessons = lesson::selected();
    let errors = with_room_to_compile(|| scalac::link_errors(&selected_cases(&lessons)));
    assert!(errors.is_empty(), "\n{errors}");
}

fn selected_cases(lessons: &[Lesson]) -> Vec<&Case> {
    lessons.iter().flat_map(Lesson::selected).collect()
}

fn with_room_to_compile<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().stack_size(STACK_SIZE).build().unwrap().install(work)
}
