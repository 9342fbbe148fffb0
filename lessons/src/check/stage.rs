//! Plays one stage in every way that must pass and every way that must not.

use std::rc::Rc;

use sai_core::cluster::Cluster;
use sai_core::controllers::timed_events::TimedReason;
use sai_core::step::{Notice, NoticeKind};
use sai_lang::json::Json;

use super::attempt::unmet;
use super::{Checked, prediction, standard};
use crate::grade::PATIENCE_SECONDS;
use crate::grade::attempt::Attempt;
use crate::grade::facts::Facts;
use crate::lesson::goal::Test;
use crate::lesson::moves::{Move, MoveKind};
use crate::lesson::stage::Way;
use crate::{Grader, Mistake, Report, Stage};

struct Inspection<'a> {
    stage: &'a Stage,
    checked: &'a mut Checked,
    /// For each goal, whether some shortcut left it unmet.
    tripped: Vec<bool>,
    /// For each stop, whether some shortcut reached it.
    visited: Vec<bool>,
}

/// The runs of a stage from which its wrong turns are taken.
pub(super) struct Played {
    pub start: Attempt,
    pub solved: Attempt,
    /// The positions in the solution at which a learner is likely to pause, each with a name.
    pub places: Vec<(String, usize)>,
    /// The first dead end of each solution and alternative that meets one.
    pub false_alarms: Vec<Attempt>,
}

/// The error is a mistake after which nothing more can be tried.
pub(super) fn check(stage: &Rc<Stage>, checked: &mut Checked) -> Result<Played, Mistake> {
    checked.account += &format!("  실습 {}\n", stage.id);
    let mut start = Attempt::new(Grader::new(stage.clone())?);
    let (tripped, visited) = (vec![false; stage.goals.len()], vec![false; stage.stops.len()]);
    let mut inspection = Inspection { stage, checked, tripped, visited };
    inspection.start(&mut start);
    let mut solved = inspection.honest_way(&start, &stage.solution)?;
    if solved.is_finished() {
        inspection.solved(&mut start, &mut solved);
    }
    prediction::check(stage, &start, &solved, inspection.checked)?;
    prediction::check_dial(stage, &start, inspection.checked)?;
    let mut false_alarms = Vec::from_iter(solved.first_dead_end());
    for way in &stage.alternatives {
        false_alarms.extend(inspection.honest_way(&start, way)?.first_dead_end());
    }
    for way in &stage.shortcuts {
        if inspection.pays_off(&start, &way.item, way.moves.clone())? {
            inspection.refuse(&way.item, "이 편법으로도 목표가 모두 이루어집니다. 이것을 걸러 낼 목표를 더하세요.");
        }
    }
    inspection.standard_shortcuts(&start, true)?;
    let mut places = stops(&mut solved);
    if let Some(middle) = mid_update(&start, &mut solved) {
        inspection.standard_shortcuts(&middle, false)?;
        let position = middle.timeline.position();
        if places.iter().all(|(_, known)| *known != position) {
            places.push(("배포 도중".to_owned(), position));
        }
    }
    inspection.unused_guards();
    Ok(Played { start, solved, places, false_alarms })
}

impl Inspection<'_> {
    fn refuse(&mut self, item: &str, text: impl Into<String>) {
        self.checked.mistakes.push(self.stage.mistake(item, text));
    }

    fn tell(&mut self, what: &str, report: &Report) {
        let result =
            if report.is_finished { "통과".to_owned() } else { format!("미달 {}", unmet(report).join(" ")) };
        self.checked.account += &format!("    {}: {result}\n", self.stage.local_name(what));
    }

    fn trip(&mut self, report: &Report) {
        self.tripped.iter_mut().zip(&report.goals).for_each(|(tripped, goal)| *tripped |= goal.seen.is_some());
    }

    /// A `never` goal or a detour that no shortcut meets has not been seen to work.
    fn unused_guards(&mut self) {
        let stage = self.stage;
        for (goal, tripped) in stage.goals.iter().zip(self.tripped.clone()) {
            if matches!(goal.test, Test::Never(_)) && !tripped {
                let text = "어떤 편법도 이 목표에 걸리지 않습니다. 걸리는 편법을 `shortcuts`에 적거나 목표를 빼세요.";
                self.refuse(&goal.item, text);
            }
        }
        for (stop, visited) in stage.stops.iter().zip(self.visited.clone()) {
            if stop.is_detour && !visited {
                self.refuse(
                    &stop.when.item,
                    "어떤 편법도 여기서 멈추지 않습니다. 멈추는 편법을 `shortcuts`에 적으세요.",
                );
            }
        }
    }

    fn start(&mut self, start: &mut Attempt) {
        let (stage, report) = (self.stage, start.report());
        self.tell("출발점", &report);
        self.trip(&report);
        self.checked.account += &start.variables();
        if report.is_finished {
            self.refuse(
                &stage.item,
                "출발점에서 이미 목표가 모두 이루어져 있습니다. 과제를 해야만 참이 되는 목표를 더하세요.",
            );
        }
        let elsewhere = stage.goals.iter().filter(|goal| goal.run.is_some());
        for goal in elsewhere.filter(|goal| goal.excused.is_some() || !goal.lost.is_empty()) {
            self.refuse(
                &goal.item,
                "`lost`와 `excused`는 학습자의 실행을 보는 목표에만 씁니다. 이 키나 `in`을 빼세요.",
            );
        }
        let files = &start.timeline.cluster().files;
        for file in stage.open.iter().chain(&stage.condition).filter(|file| !files.contains_key(*file)) {
            self.refuse(
                &stage.item,
                format!("`open`이나 `condition`에 적은 파일이 없습니다: {file}. `files`에 넣으세요."),
            );
        }
    }

    fn honest_way(&mut self, start: &Attempt, way: &Way) -> Result<Attempt, Mistake> {
        self.checked.attempts += 1;
        let mut attempt = start.then(&way.moves).map_err(|stumble| self.stage.stumbled(stumble))?;
        let report = attempt.report();
        self.tell(&way.item, &report);
        self.checked.account += &attempt.variables();
        if !report.is_finished {
            self.refuse(
                &way.item,
                format!("이 풀이로는 목표가 이루어지지 않습니다. 풀이나 목표를 고치세요: {}", unmet(&report).join(" ")),
            );
        }
        attempt.look(&mut |facts| self.notices(&way.item, facts));
        for step in attempt.timeline.steps() {
            if let Some(TimedReason::Failed { printed, .. }) = step.main_reason().and_then(|reason| reason.of()) {
                let item = format!("{}.events", self.stage.item);
                self.refuse(&item, format!("사건의 명령이 실패합니다. 명령이나 시각을 고치세요: {printed}"));
            }
        }
        attempt.look_elsewhere(&mut |_, run, facts, stumble| {
            self.notices(&run.item, facts);
            self.checked.mistakes.extend(stumble.map(|stumble| self.stage.stumbled(stumble.clone())));
        });
        Ok(attempt)
    }

    fn notices(&mut self, item: &str, facts: &Facts) {
        for text in unvouched(self.stage, facts.simulator.cluster()) {
            self.refuse(item, text);
        }
    }

    /// What only a finished run can show: that stops are reached, and that no formula is beyond evaluating.
    fn solved(&mut self, start: &mut Attempt, solved: &mut Attempt) {
        let stage = self.stage;
        let (before, after) = (start.mark().map(|mark| mark.stops), solved.mark().map(|mark| mark.stops));
        for (stop, (before, after)) in stage.stops.iter().zip(before.iter().flatten().zip(after.iter().flatten())) {
            if stop.is_detour {
                if after.is_some() {
                    self.refuse(&stop.when.item, "풀이도 여기서 멈춥니다. 조건을 좁히거나 `detour`를 빼세요.");
                }
            } else if before.is_some() || after.is_none() {
                self.refuse(&stop.when.item, "풀이를 재생해도 여기서 멈추지 않습니다. 출발점에서는 거짓이고 풀이 도중에 참이 되는 조건을 적으세요.");
            }
        }
        let mut fills_at_start = Vec::new();
        start.look(&mut |facts| {
            fills_at_start =
                stage.goals.iter().map(|goal| goal.run.is_none() && goal.seen.error(facts).is_none()).collect()
        });
        let mut evaluate = |run: Option<usize>, facts: &Facts| {
            for (goal, fills) in stage.goals.iter().zip(&fills_at_start).filter(|(goal, _)| goal.run == run) {
                if let Some(error) = goal.seen.error(facts).filter(|_| !fills) {
                    self.refuse(&goal.seen.item, uncomputable(&error));
                }
                if let Test::Never(condition) = &goal.test
                    && let Err(error) = condition.verdict(facts)
                {
                    self.refuse(&condition.item, uncomputable(&error));
                }
            }
        };
        solved.look(&mut |facts| evaluate(None, facts));
        solved.look_elsewhere(&mut |index, _, facts, _| evaluate(Some(index), facts));
    }

    fn pays_off(&mut self, from: &Attempt, name: &str, mut moves: Vec<Move>) -> Result<bool, Mistake> {
        self.checked.attempts += 1;
        moves.push(Move { kind: MoveKind::Wait(PATIENCE_SECONDS), item: self.stage.item.clone() });
        let mut attempt = from.then(&moves).map_err(|stumble| self.stage.stumbled(stumble))?;
        let (report, stops) = (attempt.report(), attempt.mark().map(|mark| mark.stops).unwrap_or_default());
        self.visited.iter_mut().zip(stops).for_each(|(visited, stop)| *visited |= stop.is_some());
        self.tell(name, &report);
        self.trip(&report);
        Ok(report.is_finished)
    }

    fn standard_shortcuts(&mut self, from: &Attempt, is_start: bool) -> Result<(), Mistake> {
        let stage = self.stage;
        let place = if is_start { "출발점에서" } else { "배포 도중에" };
        let mut waiting_passes = false;
        for name in standard::NAMES {
            // Where waiting passes, so does whatever has no effect. Skipping the steps always has one.
            if waiting_passes && name != "promote-full" {
                continue;
            }
            let Some(actions) = standard::actions(name, stage, from.timeline.cluster()) else { continue };
            let moves =
                actions.into_iter().map(|action| Move { kind: MoveKind::Act(action), item: stage.item.clone() });
            if !self.pays_off(from, &format!("{place} {name}"), moves.collect())? {
                continue;
            }
            // In the middle, waiting may be all that is left of the solution.
            if (is_start || name != "wait") && !stage.honest.iter().any(|honest| honest == name) {
                let remedy = "이것을 걸러 낼 목표를 더하거나, 정당한 풀이라면 `honest`에 적으세요";
                self.refuse(&stage.item, format!("{place} {name} 편법을 쓰면 목표가 모두 이루어집니다. {remedy}."));
            }
            waiting_passes |= name == "wait";
        }
        Ok(())
    }
}

/// The stops that come before the finish.
fn stops(solved: &mut Attempt) -> Vec<(String, usize)> {
    let Some(mark) = solved.mark() else { return Vec::new() };
    let place = |(index, position): (usize, &Option<usize>)| {
        let position = position.filter(|position| Some(*position) < mark.finished_at)?;
        Some((format!("stops[{index}]"), position))
    };
    mark.stops.iter().enumerate().filter_map(place).collect()
}

/// The solution's run at the first moment when a version that it released has a ready pod, if it is not finished by then.
fn mid_update(start: &Attempt, solved: &mut Attempt) -> Option<Attempt> {
    let hash_at_start = sai_core::trial::subject::object(start.timeline.cluster()).text("status.currentPodHash");
    let end = solved.mark()?.finished_at?;
    let mut run = solved.clone();
    for position in start.timeline.position()..end {
        run.timeline.seek(position);
        let cluster = run.timeline.cluster();
        let rollout = sai_core::trial::subject::object(cluster);
        let hash = rollout.text("status.currentPodHash");
        let replica_set = cluster.store.find("ReplicaSet", rollout.namespace(), &format!("{}-{hash}", rollout.name()));
        if standard::is_mid_update(rollout)
            && hash != hash_at_start
            && replica_set.is_some_and(|set| set.int("status.readyReplicas") > Some(0))
        {
            return Some(run);
        }
    }
    None
}

pub(super) fn uncomputable(error: &str) -> String {
    format!("식을 계산하지 못했습니다. 없을 수도 있는 값에는 `?.`나 `??`를 쓰세요: {error}")
}

/// What a run rests on that the simulator does not vouch for, and that the lesson does not acknowledge.
pub(super) fn unvouched(stage: &Stage, cluster: &Cluster) -> Vec<String> {
    let falls_short = |notice: &&Notice| {
        !matches!(notice.kind, NoticeKind::Missing | NoticeKind::Assumed)
            && !stage.acknowledged.iter().any(|part| notice.text.contains(part))
    };
    let notices = cluster.notices.iter().filter(falls_short);
    let notices = notices
        .map(|notice| (&notice.text, "그 부분을 빼거나, 결과와 상관없다면 이 글의 일부를 `acknowledge`에 적으세요"));
    let questions = cluster.questions().into_iter().map(|question| &question.text);
    let guesses = cluster.assumptions().filter(|one| one.is_guess()).map(|guess| &guess.text);
    let texts = notices.chain(questions.chain(guesses).map(|text| (text, "그 부분을 빼거나 `world`에 적으세요")));
    texts.map(|(text, remedy)| format!("시뮬레이터가 보증하지 못하는 것에 기댑니다. {remedy}: {text}")).collect()
}
