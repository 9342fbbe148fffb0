//! A timeline as scenarios, and back. The way back also finds where today's simulator or lesson differs.

use std::collections::BTreeMap;

use sai_core::json::Json;
use sai_core::korean::Korean;
use sai_core::limits::REPLAYED_STEPS;
use sai_core::scenario::{FORMAT_VERSION, Player, Scenario};
use sai_core::timeline::{Branch, Timeline};
use serde_json::Value;

use super::{SavedWork, Unreadable, object};

/// What an empty branch counts as, so that the bound on steps is also one on branches.
const STEPS_PER_BRANCH: usize = 100;

/// Work that is being played again, a step at a time, so that a page can stay responsive.
pub struct Replay {
    waiting: std::vec::IntoIter<Scenario>,
    playing: Option<(Timeline, Player)>,
    timeline: Option<Timeline>,
    steps: usize,
    branch: usize,
    position: Option<usize>,
    drafts: BTreeMap<String, String>,
    difference: Option<Difference>,
}

pub struct Restored {
    pub timeline: Timeline,
    pub drafts: BTreeMap<String, String>,
    pub difference: Option<Difference>,
}

/// The first place at which a replay is known not to be the run that was saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub branch: usize,
    pub position: usize,
    /// In Korean.
    pub explanation: String,
}

impl SavedWork {
    /// Every branch, also beyond the cursor, and where the cursor is.
    pub fn of(timeline: &Timeline, drafts: &BTreeMap<String, String>) -> Self {
        let scenario = |branch: &Branch| branch.to_scenario(usize::MAX, true).to_value();
        let run = object([
            ("branches", timeline.branches().iter().map(scenario).collect()),
            ("branch", timeline.branch_index().into()),
            // The end of a run is still its end when another simulator takes more steps to get there.
            ("position", (!timeline.is_at_end()).then(|| timeline.position()).into()),
        ]);
        Self { run, drafts: drafts.clone() }
    }

    pub fn with_drafts(self, drafts: BTreeMap<String, String>) -> Self {
        Self { drafts, ..self }
    }

    pub fn replay(&self) -> Result<Replay, Unreadable> {
        let scenarios = self.run.items("branches").iter().map(read_scenario).collect::<Result<Vec<_>, _>>()?;
        let index = |key| self.run.int(key).and_then(|number| usize::try_from(number).ok());
        let branch = index("branch").filter(|branch| *branch < scenarios.len()).ok_or(Unreadable::Damaged)?;
        Ok(Replay {
            waiting: scenarios.into_iter(),
            playing: None,
            timeline: None,
            steps: 0,
            branch,
            position: index("position"),
            drafts: self.drafts.clone(),
            difference: None,
        })
    }
}

fn read_scenario(value: &Value) -> Result<Scenario, Unreadable> {
    match value.int("scenario") {
        Some(format) if format > FORMAT_VERSION => Err(Unreadable::Newer { format: format.unsigned_abs() }),
        _ => Scenario::from_value(value).map_err(|_| Unreadable::Damaged),
    }
}

impl Replay {
    /// Takes one step, and says whether any is left.
    pub fn advance(&mut self) -> bool {
        if self.steps > REPLAYED_STEPS {
            return false;
        }
        let Some((timeline, player)) = &mut self.playing else {
            self.steps += STEPS_PER_BRANCH;
            self.playing = self.waiting.next().map(|scenario| {
                let mut timeline = Timeline::new(&scenario);
                timeline.set_title(&scenario.title);
                (timeline, Player::new(scenario.steps))
            });
            return self.playing.is_some();
        };
        self.steps += 1;
        if timeline.play(player).is_none()
            && let Some((played, player)) = self.playing.take()
        {
            self.add_branch(played, player.report.differs_at);
        }
        true
    }

    /// Plays whatever is left.
    pub fn finish(mut self) -> Result<Restored, Unreadable> {
        while self.advance() {}
        let is_whole = self.playing.is_none() && self.waiting.len() == 0;
        let mut timeline = self.timeline.filter(|_| is_whole).ok_or(Unreadable::TooLong)?;
        timeline.switch_to(self.branch);
        timeline.seek(self.position.unwrap_or(usize::MAX).min(timeline.steps().len()));
        Ok(Restored { timeline, drafts: self.drafts, difference: self.difference })
    }

    fn add_branch(&mut self, played: Timeline, differs_at: Option<usize>) {
        let branch = self.timeline.as_ref().map_or(0, |timeline| timeline.branches().len());
        if let Some(position) = differs_at.filter(|_| self.difference.is_none() || branch == self.branch) {
            self.difference = Some(Difference { branch, position, explanation: explain(&played, position) });
        }
        match &mut self.timeline {
            Some(timeline) => timeline.adopt(played),
            None => self.timeline = Some(played),
        }
    }
}

/// Digests follow actions and end the run, so the difference arose since the action before.
fn explain(played: &Timeline, position: usize) -> String {
    let place = match played.steps().get(position.saturating_sub(1)) {
        Some(step) => {
            let what = step.action().map_or_else(|| "실행의 끝".to_owned(), Korean::korean);
            format!(" 처음으로 다른 곳은 {} 시점({what})입니다.", step.time.clock())
        }
        None => String::new(),
    };
    format!("다른 버전의 시뮬레이터에서 저장한 실행이라 재생 결과가 그때와 다릅니다.{place}")
}

impl Restored {
    /// In Korean, how the stage that this was begun in differed from `start`, the stage as it begins today.
    pub fn start_differs(&self, start: &Timeline) -> Option<String> {
        let (then, now) = (self.timeline.branches().first()?, start.branches().first()?);
        let (old, new) = (then.to_scenario(0, false), now.to_scenario(0, false));
        let file = old.files.keys().chain(new.files.keys()).find(|name| old.files.get(*name) != new.files.get(*name));
        let mut done = then.steps().iter().filter_map(|step| step.action());
        let set_up = now.steps().iter().filter_map(|step| step.action()).find(|action| done.next() != Some(action));
        let part = match (file, set_up) {
            (Some(file), _) => format!("시작할 때의 {file} 파일이"),
            _ if old.world != new.world => "시작할 때의 환경이".to_owned(),
            (None, Some(action)) => format!("준비 과정({})이", action.korean()),
            (None, None) => return None,
        };
        Some(format!(
            "저장한 뒤에 이 실습이 바뀌었습니다. {part} 지금의 실습과 다릅니다. 하던 작업은 그대로 열었습니다. \
             목표가 이루어지지 않으면 실습을 처음부터 다시 시작하세요."
        ))
    }
}
