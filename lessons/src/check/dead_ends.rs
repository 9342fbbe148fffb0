//! Takes every wrong turn of a stage, and holds that the learner can still finish or is told that they cannot.

use std::rc::Rc;

use sai_lang::effort;

use super::attempt::unmet;
use super::stage::{Played, uncomputable};
use super::turns::{self, Turn};
use crate::grade::attempt::Attempt;
use crate::grade::dead_end::may_decide;
use crate::lesson::moves::{Move, MoveKind};
use crate::{Mistake, Stage};

#[derive(Default)]
pub(super) struct Findings {
    pub faults: Vec<Mistake>,
    pub account: String,
}

/// How a learner stands after a wrong turn.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    CanFinish,
    Told,
    Stranded,
}

/// What becomes of a turn's edits before the learner goes on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Edits {
    Stay,
    MayBeTakenBack,
}

struct Walk<'a> {
    stage: &'a Stage,
    start: &'a Attempt,
    findings: Findings,
}

pub(super) fn check(stage: &Stage, later: &[Rc<Stage>], played: Played) -> Findings {
    // Other runs see only what is declared, and that can be declared anew after any turn.
    if !stage.judges_own_run() {
        return Findings::default();
    }
    let Played { start, solved, places, false_alarms } = played;
    let account = format!("  실습 {}의 잘못 든 길\n", stage.id);
    let mut walk = Walk { stage, start: &start, findings: Findings { faults: Vec::new(), account } };
    for mut alarm in false_alarms {
        walk.false_alarm(&mut alarm, "풀이 도중");
    }
    let later_places = places.into_iter().map(|(name, position)| (name, solved.at(position)));
    let places = std::iter::once(("출발점".to_owned(), start.clone())).chain(later_places);
    for (place, attempt) in places.take_while(|_| !effort::is_spent()) {
        let turns = turns::anywhere(attempt.timeline.cluster());
        for turn in turns.iter().take_while(|_| !effort::is_spent()).filter(|turn| has_effect(&attempt, turn)) {
            walk.take(&format!("{place}에서 {}", turn.name), attempt.then_try(&turn.moves), Edits::Stay);
        }
    }
    let asked = stage.prediction.steps.iter().map(|moves| ("예측 문제대로 하기", moves));
    let shortcuts = stage.shortcuts.iter().map(|way| (stage.local_name(&way.item), &way.moves));
    for (name, moves) in asked.chain(shortcuts) {
        walk.take(name, start.then_try(moves), Edits::MayBeTakenBack);
    }
    let opening = start.grader.opening();
    for (index, branch) in opening.branches().iter().enumerate().skip(1) {
        let mut other = Attempt { timeline: opening.clone(), grader: start.grader.clone() };
        other.timeline.switch_to(index);
        walk.take(&format!("「{}」 분기로 옮기기", branch.title()), other, Edits::Stay);
    }
    for (from, turn) in turns::early_mends(stage, later) {
        // Where a repair is the point, being told to go back on it is no way out.
        if walk.take(&turn.name, start.then_try(&turn.moves), Edits::Stay) == Standing::Told && from.has_trials() {
            let remedy = "고치기 전의 모습을 보는 목표에 `excused`를 적으세요";
            walk.fault(&stage.item, format!("{} 뒤에는 고친 것을 되돌려야만 끝낼 수 있습니다. {remedy}.", turn.name));
        }
    }
    walk.findings
}

impl Walk<'_> {
    /// Judges where a turn leaves the learner once they have played on.
    fn take(&mut self, name: &str, turned: Attempt, edits: Edits) -> Standing {
        let mut after = turned.at_rest();
        let told = after.obstacle();
        // What the grader knows by itself needs no second opinion.
        let is_certain = told.is_some() && after.declared_dead_end().is_none();
        let can_finish = after.is_finished() || (!is_certain && self.can_go_on(&after));
        if let Some(mut alarm) = after.first_dead_end()
            && alarm.declared_dead_end().is_some()
            && (can_finish || alarm.can_finish())
        {
            self.false_alarm(&mut alarm, &format!("{name} 뒤"));
        }

        self.check_remarks(&mut after);

        let (standing, outcome) = if after.is_finished() {
            (Standing::CanFinish, "통과".to_owned())
        } else if let Some(told) = told {
            (Standing::Told, format!("알림: {told}"))
        } else if can_finish || (edits == Edits::MayBeTakenBack && self.can_start_over(&after)) {
            (Standing::CanFinish, "이어서 풀 수 있음".to_owned())
        } else {
            let unmet = unmet(&after.report()).join(" ");
            let remedy = "이룰 수 없게 된 목표에는 `lost`를, 먼저 고쳐서 볼 수 없게 된 목표에는 `excused`를, 다른 길이 \
                          있다면 `alternatives`를 적으세요";
            let text = format!("{name} 뒤에는 목표를 이룰 수 없는데 학습자에게 알리지 않습니다. {remedy}: {unmet}");
            self.fault(&self.stage.item, text);
            (Standing::Stranded, format!("알리지 않는 막다른 길: {unmet}"))
        };
        self.findings.account += &format!("    {name}: {outcome}\n");
        standing
    }

    /// Advice and dead ends are said only after a wrong turn, so this is where their texts can be tried.
    fn check_remarks(&mut self, after: &mut Attempt) {
        let goals = self.stage.goals.iter().filter(|goal| goal.run.is_none());
        let remarks: Vec<_> = goals.flat_map(|goal| goal.advice.iter().chain(&goal.lost)).collect();
        after.look(&mut |facts| {
            for remark in remarks.iter().filter(|remark| remark.when.holds(facts)) {
                if let Some(error) = remark.say.error(facts) {
                    self.fault(&remark.say.item, uncomputable(&error));
                }
            }
        });
    }

    /// Tries the known solutions, and then each with one obvious move before or after it.
    fn can_go_on(&self, from: &Attempt) -> bool {
        let ways_on = |from: &Attempt| turns::ways_on(from.timeline.cluster(), self.start.timeline.cluster());
        let first = |way: &Vec<Move>| {
            let next = from.then_try(way);
            next.can_finish() || next.at_rest().can_finish()
        };
        from.can_finish() || ways_on(from).iter().any(first) || {
            let solved = from.then_try(&self.stage.solution.moves).at_rest();
            ways_on(&solved).iter().any(|way| solved.then_try(way).at_rest().is_finished())
        }
    }

    fn can_start_over(&self, from: &Attempt) -> bool {
        let moves = turns::taking_back_edits(from.timeline.cluster(), self.start.timeline.cluster());
        !moves.is_empty() && self.can_go_on(&from.then_try(&moves).at_rest())
    }

    fn false_alarm(&mut self, stranded: &mut Attempt, when: &str) {
        let item = stranded.declared_dead_end().unwrap_or_else(|| self.stage.item.as_str().into());
        self.fault(&item, format!("{when}에 막다른 길이라고 알리지만 목표를 아직 이룰 수 있습니다. 조건을 좁히세요."));
    }

    fn fault(&mut self, item: &str, text: String) {
        self.findings.faults.push(self.stage.mistake(item, text));
    }
}

/// A button that only shows something leaves the run as playing first does.
fn has_effect(from: &Attempt, turn: &Turn) -> bool {
    match turn.moves.first().map(|first| &first.kind) {
        Some(MoveKind::Act(action)) => may_decide(&from.timeline.simulator().clone().act(action.clone())),
        _ => true,
    }
}
