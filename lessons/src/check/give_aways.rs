//! Holds that a prediction is played, and that what is read before it does not say the answer.

use std::collections::BTreeSet;

use crate::lesson::formula::Formula;
use crate::{Entry, Form, Lesson, Mistake, Prediction, Stage};

/// One shared word is chance.
const TELLING_WORDS: usize = 2;
const ENDINGS: [&str; 3] = ["입니다", "합니다", "됩니다"];

pub(super) fn check(lesson: &Lesson) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    for stage in &lesson.stages {
        let item = format!("{}.predict", stage.item);
        if !is_played(&stage.prediction) {
            let text = "실행해 보지 않는 예측입니다. 실행의 결과를 읽는 조건과 그 결과에 이르는 `steps`를 적으세요.";
            mistakes.push(stage.mistake(&item, text));
        }
        for place in telling_places(&lesson.entry, stage) {
            mistakes.push(stage.mistake(&item, format!("{place}에 정답이 미리 나옵니다. 그 말을 빼세요.")));
        }
    }
    mistakes
}

/// The solution and `steps` are both played on the page, so what is left is an answer that reads nothing of them.
fn is_played(prediction: &Prediction) -> bool {
    let answer: Option<&Formula> = match &prediction.form {
        Form::Choice => prediction.choices.get(prediction.right).and_then(|choice| choice.condition.as_ref()),
        Form::Number(quantity) => Some(&quantity.is),
        Form::Order(_) | Form::Line(_) => None,
    };
    answer.is_none_or(|formula| !formula.variables().is_empty())
        && prediction.steps.as_ref().is_none_or(|steps| !steps.is_empty())
}

fn telling_places(entry: &Entry, stage: &Stage) -> Vec<&'static str> {
    let prediction = &stage.prediction;
    let mut wrong: Vec<_> = (0..prediction.choices.len()).map(|index| own_words(prediction, index)).collect();
    let right = if wrong.is_empty() { BTreeSet::new() } else { wrong.remove(prediction.right) };
    // A sentence that speaks of a wrong choice too only lays the choices out.
    let is_telling = |words: BTreeSet<String>| {
        right.len() >= TELLING_WORDS && right.is_subset(&words) && wrong.iter().all(|own| own.is_disjoint(&words))
    };
    let tells = |text: &str| match &prediction.form {
        Form::Line(line) => text.contains(&line.has),
        _ => text.split("다.").any(|sentence| is_telling(stems(sentence))),
    };
    let places = [
        ("실습의 제목", &stage.title),
        ("상황 설명", &stage.situation),
        ("레슨의 제목", &entry.title),
        ("레슨 지도의 소개", &entry.about),
    ];
    places.into_iter().filter(|(_, text)| tells(text.as_str())).map(|(place, _)| place).collect()
}

/// The words of a choice that neither the question nor another choice has.
fn own_words(prediction: &Prediction, of: usize) -> BTreeSet<String> {
    let (mut own, mut common) = (BTreeSet::new(), stems(&prediction.ask));
    for (index, choice) in prediction.choices.iter().enumerate() {
        let words = if index == of { &mut own } else { &mut common };
        words.extend(stems(&choice.say));
    }
    own.retain(|word| !common.contains(word));
    own
}

/// A Korean word counts by its first two syllables, which leaves out its particle or ending.
fn stems(text: &str) -> BTreeSet<String> {
    let latin = text.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let korean = text.split(|letter: char| !('가'..='힣').contains(&letter));
    let korean = korean.filter(|word| word.chars().count() > 1 && !ENDINGS.contains(word));
    latin.map(str::to_ascii_lowercase).chain(korean.map(|word| word.chars().take(2).collect::<String>())).collect()
}
