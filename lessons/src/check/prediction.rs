//! Holds a stage's prediction and its slider against the simulator.

use super::Checked;
use super::attempt::listed;
use super::stage::{uncomputable, unvouched};
use crate::grade::attempt::Attempt;
use crate::grade::facts::Facts;
use crate::lesson::{FaultyLine, Form, Happening};
use crate::{Mistake, Stage};

/// An item of the lesson, and what is wrong with it.
type Fault = (String, String);

pub(super) fn check(stage: &Stage, start: &Attempt, solved: &Attempt, checked: &mut Checked) -> Result<(), Mistake> {
    let prediction = &stage.prediction;
    let mut run = match &prediction.steps {
        Some(steps) => start.then(steps).map_err(|stumble| stage.stumbled(stumble))?,
        None => solved.clone(),
    };
    let is_shown_at_start = start.clone().mark().is_some_and(|mark| mark.shown_at.is_some());
    let Some(moment) = run.answer_moment().filter(|_| !is_shown_at_start) else {
        let text = "답이 드러나는 때가 오지 않습니다. 출발점에서는 거짓이고 도중에 참이 되는 조건을 적으세요.";
        checked.mistakes.extend(prediction.when.iter().map(|when| stage.mistake(&when.item, text)));
        return Ok(());
    };
    let mut faults: Vec<Fault> = Vec::new();
    run.at(moment).look(&mut |facts| {
        checked.account += &format!("    예측의 답을 읽는 때\n      {}\n", listed(facts));
        faults.extend(wrong_choices(stage, facts));
        if let Form::Number(quantity) = &prediction.form {
            match quantity.is.number(facts) {
                Ok(number) => checked.account += &format!("    예측의 답: {number}{}\n", quantity.unit),
                Err(why) => faults.push((quantity.is.item.clone(), why)),
            }
        }
    });
    match &prediction.form {
        Form::Order(happenings) => faults.extend(out_of_order(happenings, run, start.timeline.position(), moment)),
        Form::Line(line) => faults.extend(wrong_line(line, start, solved)),
        Form::Choice | Form::Number(_) => {}
    }
    checked.mistakes.extend(faults.into_iter().map(|(item, text)| stage.mistake(&item, text)));
    Ok(())
}

fn wrong_choices(stage: &Stage, facts: &Facts) -> Vec<Fault> {
    let remedy = "`--show`로 값을 보고 정답이나 조건을 고치세요.";
    let mut faults = Vec::new();
    for (index, choice) in stage.prediction.choices.iter().enumerate() {
        let Some(condition) = &choice.condition else { continue };
        let text = match (condition.verdict(facts), index == stage.prediction.right) {
            (Ok(false), true) => format!("정답이라고 적은 보기가 시뮬레이터에서는 거짓입니다. {remedy}"),
            (Ok(true), false) => format!("오답이라고 적은 보기가 시뮬레이터에서는 참입니다. {remedy}"),
            (Err(error), _) => uncomputable(&error),
            _ => continue,
        };
        faults.push((condition.item.clone(), text));
    }
    faults
}

fn out_of_order(happenings: &[Happening], mut run: Attempt, start: usize, end: usize) -> Option<Fault> {
    let mut firsts: Vec<Option<usize>> = vec![None; happenings.len()];
    for position in start..=end {
        run.timeline.seek(position);
        run.look(&mut |facts| {
            for (first, happening) in firsts.iter_mut().zip(happenings) {
                if first.is_none() && happening.condition.holds(facts) {
                    *first = Some(position);
                }
            }
        });
        if firsts.iter().all(Option::is_some) {
            break;
        }
    }
    let mut before = start;
    for (first, happening) in firsts.into_iter().zip(happenings) {
        let text = match first {
            Some(position) if position > before => {
                before = position;
                continue;
            }
            Some(position) if position == start => "출발점에서 이미 참입니다. 도중에 참이 되는 조건을 적으세요.",
            Some(_) => "앞 항목보다 먼저, 또는 동시에 참이 됩니다. 실제로 일어나는 순서대로 적으세요.",
            None => "답이 드러나는 때까지 참이 되지 않습니다. 조건이나 `when`, `steps`를 고치세요.",
        };
        return Some((happening.condition.item.clone(), text.to_owned()));
    }
    None
}

fn wrong_line(line: &FaultyLine, start: &Attempt, solved: &Attempt) -> Option<Fault> {
    let before = line.text_in(&start.timeline);
    let found: Vec<_> = before.lines().filter(|text| text.contains(&line.has)).collect();
    let text = match found[..] {
        [faulty] if line.text_in(&solved.timeline).lines().all(|text| text != faulty) => return None,
        [_] => "풀이가 이 줄을 고치지 않습니다. 풀이가 고치는 줄을 적으세요.".to_owned(),
        _ => format!("{} 파일에 이 글이 든 줄이 {}개입니다. 꼭 한 줄에만 있는 글을 적으세요.", line.file, found.len()),
    };
    Some((line.item.clone(), text))
}

pub(super) fn check_dial(stage: &Stage, start: &Attempt, checked: &mut Checked) -> Result<(), Mistake> {
    let Some(dial) = &stage.dial else { return Ok(()) };
    let mut readings = Vec::new();
    for notch in &dial.notches {
        let (reading, timeline) = start.grader.turn(dial, notch)?;
        checked
            .mistakes
            .extend(unvouched(stage, timeline.cluster()).into_iter().map(|text| stage.mistake(&dial.item, text)));
        let (measured, truth) = (&dial.measured.label, &dial.truth.label);
        checked.account += &format!(
            "    {} {}: {measured} {}, {truth} {}\n",
            dial.label, notch.value, reading.measured, reading.truth
        );
        readings.push(reading);
    }
    if readings.windows(2).all(|pair| pair[0] == pair[1]) {
        checked
            .mistakes
            .push(stage.mistake(&dial.item, "어느 값에서나 결과가 같습니다. 결과가 달라지는 값을 적으세요."));
    }
    Ok(())
}
