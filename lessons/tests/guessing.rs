//! Over the built-in course, no way of picking a choice by its looks does better or worse than chance.

use sai_lessons::{Choice, Pack};

/// Whether a guesser would consider the choice at this index.
type Habit<'a> = &'a dyn Fn(&[Choice], usize) -> bool;

fn says(choice: &Choice, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| choice.say.contains(phrase))
}

fn is_longest(choices: &[Choice], index: usize) -> bool {
    let length = |choice: &Choice| choice.say.chars().count();
    choices.iter().all(|other| length(other) <= length(&choices[index]))
}

#[test]
fn no_wording_or_position_beats_chance() {
    let pack = Pack::built_in();
    let stages: Vec<_> = pack.entries().flat_map(|entry| pack.lesson(&entry.id).unwrap().stages).collect();
    let unchanged = ["그대로", "아무 일", "아무것도", "바뀌지 않", "달라지지 않"];
    let habits: [(&str, Habit); 6] = [
        ("nothing changes", &|choices, index| says(&choices[index], &unchanged)),
        ("refused", &|choices, index| says(&choices[index], &["거부", "거절"])),
        ("the longest", &is_longest),
        ("the first", &|_, index| index == 0),
        ("the second", &|_, index| index == 1),
        ("the last", &|choices, index| index + 1 == choices.len()),
    ];
    let mut faults = Vec::new();
    for (name, habit) in habits {
        let (mut hits, mut expected, mut variance) = (0.0_f64, 0.0_f64, 0.0_f64);
        for prediction in stages.iter().map(|stage| &stage.prediction).filter(|one| !one.choices.is_empty()) {
            let choices = prediction.choices.as_slice();
            let chance =
                (0..choices.len()).filter(|index| habit(choices, *index)).count() as f64 / choices.len() as f64;
            hits += f64::from(u8::from(habit(choices, prediction.right)));
            expected += chance;
            variance += chance * (1.0 - chance);
        }
        // A choice that is never right can be struck out, even where its count is too small for the deviation to say so.
        if (hits - expected).abs() > 2.0 * variance.sqrt() || (hits == 0.0 && expected >= 2.0) {
            faults.push(format!("\"{name}\" is right {hits} times, and by chance it would be {expected:.1}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
