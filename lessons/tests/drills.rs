//! Every drill has one right answer that cannot be guessed, and misses come back.

use std::collections::{BTreeMap, BTreeSet};

use sai_core::trial::Doubt;
use sai_lessons::Pack;
use sai_lessons::drills::{Code, Family, History, Problem, Turn};
use sai_lessons::progress::Progress;
use sai_lessons::saved::{Learner, Saved};
use serde_json::json;

const SEEDS: u32 = 200;

/// The answer, once the problem is known to be sound. A choice is named by its place.
fn checked_answer(problem: &Problem) -> String {
    let name = format!("{} with seed {}", problem.family.id, problem.seed);
    assert!(!problem.ask.is_empty() && !problem.why.is_empty() && !problem.scenario.steps.is_empty(), "{name}");
    assert!(!format!("{} {} {:?}", problem.ask, problem.read, problem.scenario).contains("${"), "{name}");
    assert!(!problem.listings().is_empty(), "{name}");

    let (simulator, report) = problem.scenario.play();
    assert!(report.unmet.is_empty(), "{name}: a step failed");
    assert_eq!(Doubt::of(&simulator), None, "{name}");

    let answer = problem.answer();
    if problem.choices.is_empty() {
        assert_eq!(answer.parse::<u32>().map(|number| number.to_string()).as_ref(), Ok(&answer), "{name}");
        return answer;
    }
    let right: Vec<usize> = (0..problem.choices.len()).filter(|place| problem.choices[*place].is == answer).collect();
    assert_eq!(right.len(), 1, "{name}: {answer}");
    format!("choice {}", right[0])
}

#[test]
fn every_seed_has_one_right_answer_and_no_answer_is_right_too_often() {
    assert!(Family::all().len() >= 12);
    std::thread::scope(|scope| {
        for family in Family::all() {
            let check = move || {
                let mut counts = BTreeMap::<String, u32>::new();
                for seed in 0..SEEDS {
                    *counts.entry(checked_answer(&Problem::new(family, seed))).or_default() += 1;
                }
                assert!(counts.values().all(|count| count * 100 <= SEEDS * 60), "{}: {counts:?}", family.id);
            };
            scope.spawn(check);
        }
    });
}

#[test]
fn a_run_opens_where_its_answer_can_be_read() {
    for family in Family::all() {
        for seed in 0..3 {
            let problem = Problem::new(family, seed);
            let seen = problem.shown().look(&problem.read).map(|outcome| outcome.printed.trim().to_owned());
            assert_eq!(seen, Some(problem.answer()), "{} with seed {seed}", family.id);
        }
    }
}

#[test]
fn an_aborted_run_opens_on_the_step_that_failed_the_analysis() {
    let problem = Problem::new(Family::find("aborting-measurement").unwrap(), 0);
    let mut work = problem.shown();
    assert!(!work.timeline.is_at_end());
    work.timeline.seek(work.timeline.position() - 1);
    assert_eq!(work.look(&problem.read).unwrap().printed.trim(), "");
}

#[test]
fn every_family_names_lessons_of_the_course() {
    for family in Family::all() {
        assert!(!family.title.is_empty() && !family.lessons.is_empty(), "{}", family.id);
        for lesson in &family.lessons {
            assert!(Pack::built_in().entry(lesson).is_some(), "{}: {lesson}", family.id);
        }
    }
}

#[test]
fn a_code_gives_the_same_ten_problems_however_it_is_typed() {
    let drawn = |code: Code| code.problems().iter().map(|one| (one.family.id, one.seed)).collect::<BTreeSet<_>>();
    let sheet = drawn(Code::parse("K7QM").unwrap());
    assert_eq!(sheet.len(), 10);
    assert_eq!(sheet, drawn(Code::parse(" k7qm ").unwrap()));
    assert_ne!(sheet, drawn(Code::parse("K7QN").unwrap()));
    assert_eq!(["", "K7Q", "K7QMM", "K0QM", "가a"].map(Code::parse), [None, None, None, None, None]);
    assert_eq!(Code::parse(Code::new(5).as_str()), Some(Code::new(5)));
}

#[test]
fn a_missed_drill_comes_back_after_two_others_with_other_numbers() {
    let (mut history, progress) = (History::default(), Progress::default());
    let mut asked = Vec::new();
    for round in 0..5 {
        let problem = history.fresh(history.next_family(&progress, 1), 1);
        // The clock stands still.
        history.note(&problem, round > 0, &progress, 1_000);
        asked.push(problem);
    }
    let is_first_family: Vec<bool> = asked.iter().map(|problem| problem.family.id == asked[0].family.id).collect();
    assert_eq!(is_first_family, [true, false, false, true, false]);
    assert!(asked[0].scenario != asked[3].scenario || asked[0].ask != asked[3].ask);
    assert_eq!(history.turn(asked[0].family, &progress), Turn::Ordinary);
}

#[test]
fn a_missed_prediction_brings_its_drill_until_that_is_answered_right() {
    let missed = json!({"retry-limit/any": {"prediction": {"choice": "a", "right": false}}});
    let progress: Progress = serde_json::from_value(missed).unwrap();
    let mut history = History::default();
    let family = history.next_family(&progress, 9);
    assert_eq!((family.id, history.turn(family, &progress)), ("attempts", Turn::MissedPrediction));
    history.note(&history.fresh(family, 9), true, &progress, 1);
    assert_eq!(history.turn(family, &progress), Turn::Ordinary);
}

#[test]
fn the_later_answer_wins_a_merge_either_way_and_is_saved() {
    let (progress, problem) = (Progress::default(), Problem::new(&Family::all()[0], 1));
    let (mut earlier, mut later) = (Learner::default(), Learner::default());
    earlier.drills.note(&problem, true, &progress, 1);
    earlier.drills.note(&Problem::new(&Family::all()[1], 1), false, &progress, 2);
    later.drills.note(&problem, false, &progress, 3);
    for (mut ours, theirs) in [(earlier.clone(), &later), (later.clone(), &earlier)] {
        ours.merge(theirs);
        assert!(Family::all()[..2].iter().all(|family| ours.drills.turn(family, &progress) == Turn::MissedDrill));
        let saved = Saved { learner: ours, ..Saved::default() };
        assert_eq!(serde_json::from_value::<Saved>(json!(saved)).unwrap(), saved);
    }
    assert_eq!(json!(Learner::default()).get("drills"), None);
}
