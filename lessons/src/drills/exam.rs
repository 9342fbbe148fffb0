//! The tests before and after a class: one drill for each idea of a route, the same for everyone.

use sai_kinds::names::hash64;

use super::{Family, Problem};
use crate::Pack;
use crate::itinerary::{Itinerary, When};
use crate::progress::{Answer, Progress};

/// An answer that no problem has, so that nobody has to guess.
pub const DO_NOT_KNOW: &str = "?";
/// Answers lie among the stages' records, under `test:PACK.ROUTE/WHEN.FAMILY.SEED`. No lesson's id has a colon.
const KEY_PREFIX: &str = "test:";

pub struct Exam {
    /// `pack.route`.
    route: String,
    pub when: When,
    pub problems: Vec<Problem>,
}

/// One answer, as a learner's record has it.
pub(crate) struct Reply<'a> {
    /// `pack.route`.
    pub route: &'a str,
    pub when: When,
    pub family: &'static Family,
    pub seed: u32,
    pub answer: &'a Answer,
}

impl Itinerary {
    /// The families that drill its lessons, in the order in which those come.
    pub fn ideas(&self, pack: &Pack) -> Vec<&'static Family> {
        let mut ideas: Vec<&'static Family> = Vec::new();
        for (_, _, entry) in self.lessons(pack) {
            for family in Family::all() {
                let drills_it = family.lessons.contains(&entry.id) || entry.drills.iter().any(|id| id == family.id);
                if drills_it && ideas.iter().all(|known| known.id != family.id) {
                    ideas.push(family);
                }
            }
        }
        ideas
    }

    /// The test after has the families of the test before, each with other values.
    pub fn exam(&self, pack: &Pack, when: When) -> Exam {
        let route = format!("{}.{}", pack.id, self.id);
        let first = hash64(0, route.as_bytes()) as u32;
        let problem = |family: &'static Family| {
            let mut others = (1..100).map(|step| first.wrapping_add(step));
            let other = (when == When::After).then(|| others.find(|seed| family.fill(*seed) != family.fill(first)));
            Problem::new(family, other.flatten().unwrap_or(first))
        };
        Exam { problems: self.ideas(pack).into_iter().map(problem).collect(), route, when }
    }
}

impl Exam {
    fn key(&self, problem: &Problem) -> String {
        format!("{KEY_PREFIX}{}/{}.{}.{}", self.route, self.when.name(), problem.family.id, problem.seed)
    }

    pub fn given<'a>(&self, problem: &Problem, progress: &'a Progress) -> Option<&'a Answer> {
        progress.stages.get(&self.key(problem))?.prediction.as_ref()
    }

    /// The first problem that has no answer yet.
    pub fn next(&self, progress: &Progress) -> Option<usize> {
        self.problems.iter().position(|problem| self.given(problem, progress).is_none())
    }

    /// The first answer is final.
    pub fn give(&self, problem: &Problem, choice: String, progress: &mut Progress) {
        let was_right = Some(choice == problem.answer());
        progress.stages.entry(self.key(problem)).or_default().prediction.get_or_insert(Answer { choice, was_right });
    }
}

pub(crate) fn replies(progress: &Progress) -> impl Iterator<Item = Reply<'_>> {
    progress.stages.iter().filter_map(|(key, record)| {
        let (route, rest) = key.strip_prefix(KEY_PREFIX)?.split_once('/')?;
        let (when, rest) = rest.split_once('.')?;
        let (family, seed) = rest.split_once('.')?;
        let (when, family, seed) = (When::named(when)?, Family::find(family)?, seed.parse().ok()?);
        Some(Reply { route, when, family, seed, answer: record.prediction.as_ref()? })
    })
}
