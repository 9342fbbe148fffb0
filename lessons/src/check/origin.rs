//! A manifest that the cluster refuses fails every step that uses it. Its writer is told once, at the manifest's line.

use sai_core::store::Store;
use sai_lang::yaml::{Objector, Problem};

use super::real::is_manifest;
use crate::pack::lookup_paths;
use crate::{Lesson, Mistake, Pack};

/// What is wrong in the manifests that a lesson names, each with the words in which a cluster refuses it.
#[derive(Default)]
pub(super) struct Origins(Vec<(String, Mistake)>);

impl Origins {
    pub fn of(pack: &Pack, lesson: &Lesson) -> Self {
        let mut origins = Vec::new();
        for name in lesson.source.file_names.borrow().iter().filter(|name| is_manifest(name)) {
            let paths = lookup_paths(lesson.entry.folder(), name);
            let Some((path, text)) = paths.iter().find_map(|path| Some((path, pack.file(path)?))) else { continue };
            for problem in sai_core::lint::check(text, &Store::default()).into_iter().filter(is_refusal) {
                let quote = problem.message.lines().next().unwrap_or_default();
                let mistake = Mistake::in_file(path, format!("{} ({quote})", problem.explanation));
                origins.push((quote.to_owned(), Mistake { line: Some(problem.line), ..mistake }));
            }
        }
        Self(origins)
    }

    /// Replaces each mistake that quotes a refusal. A fault that none quotes is one that the lesson has on purpose.
    pub fn trace(&self, mistakes: &mut Vec<Mistake>) {
        let traced = |mistake: Mistake| {
            let quoted = self.0.iter().filter(|(quote, _)| mistake.text.contains(quote));
            let origins: Vec<_> = quoted.map(|(_, origin)| origin.clone()).collect();
            if origins.is_empty() { vec![mistake] } else { origins }
        };
        *mistakes = mistakes.drain(..).flat_map(traced).collect();
    }
}

fn is_refusal(problem: &Problem) -> bool {
    problem.is_error() && problem.objector != Objector::Controller && !problem.message.is_empty()
}
