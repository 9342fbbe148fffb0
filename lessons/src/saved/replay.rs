//! Plays saved work again, and finds where today's simulator or lesson differs. Its files open whatever happens.

use std::collections::VecDeque;

use sai_core::korean::Korean;
use sai_core::limits::{REPLAYED_BRANCHES, REPLAYED_STEPS};
use sai_core::scenario::{FORMAT_VERSION, Instruction, Player, Scenario};
use sai_core::step::Step;
use sai_core::store::Files;
use sai_core::timeline::{Timeline, Work};
use sai_core::world::World;
use sai_lang::json::Json;
use sai_lang::time::Time;
use serde_json::Value;

use super::work::{Moment, Start, start_of};
use super::{SavedWork, Unreadable};

/// What an empty branch counts as, so that the bound on steps is also one on branches.
const STEPS_PER_BRANCH: usize = REPLAYED_STEPS / REPLAYED_BRANCHES;
/// So many steps or entries that a branch takes over from another count as one that is played.
const SHARED_PER_STEP: usize = 20;

/// Work that is being played again, a step at a time, so that a page can stay responsive.
pub struct Replay {
    saved: SavedWork,
    /// As they were saved, for the end of each branch.
    files: Vec<Files>,
    /// The branches that are done.
    timeline: Option<Timeline>,
    /// For each of those, whether its log was played.
    played: Vec<bool>,
    playing: Option<Playing>,
    steps: usize,
    /// Why no more is played.
    stopped: Option<Trouble>,
    trouble: Option<Trouble>,
}

pub struct Restored {
    pub work: Work,
    /// That of the stage in which it was begun.
    pub edition: Option<u64>,
    /// With any, the saved text holds something that `work` does not, and must outlive the next save.
    pub trouble: Option<Trouble>,
}

/// How a replay falls short of the run that was saved. Unless it only differs, some branch has its files and no run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trouble {
    Differs(Difference),
    Unplayable(Unreadable),
    GivenUp,
}

/// The first place at which a replay is known not to be the run that was saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub branch: usize,
    pub position: usize,
    /// In Korean: the time and the action.
    place: String,
}

/// One branch on its way.
struct Playing {
    timeline: Timeline,
    left: VecDeque<Instruction>,
    doing: Doing,
    follows_wait: bool,
    differs_at: Option<usize>,
}

enum Doing {
    Nothing,
    Instruction {
        player: Box<Player>,
        /// For an action, whether it failed when it was saved.
        failed: Option<bool>,
    },
    /// A log counts reconciles within one second. A simulator that needs fewer must not run on beyond it.
    Reconciles {
        left: usize,
        second: Time,
    },
}

impl SavedWork {
    pub fn replay(&self) -> Result<Replay, Unreadable> {
        if self.cursor.branch >= self.branches.len() {
            return Err(Unreadable::Damaged);
        } else if self.branches.len() > REPLAYED_BRANCHES {
            return Err(Unreadable::TooLong);
        }
        Ok(Replay {
            saved: self.clone(),
            files: self.end_files(),
            timeline: None,
            played: Vec::new(),
            playing: None,
            steps: 0,
            stopped: None,
            trouble: None,
        })
    }
}

impl Replay {
    /// Takes one step, and says whether any is left.
    pub fn advance(&mut self) -> bool {
        if self.played.len() == self.saved.branches.len() {
            return false;
        }
        if self.steps > REPLAYED_STEPS {
            self.stopped.get_or_insert(Trouble::Unplayable(Unreadable::TooLong));
        }
        if let Some(why) = self.stopped.clone() {
            self.add_files_only(why);
        } else if let Some(playing) = &mut self.playing {
            self.steps += 1;
            if !playing.advance() {
                self.add_played();
            }
        } else {
            match self.begin() {
                Ok(playing) => self.playing = Some(playing),
                Err(why) => self.add_files_only(Trouble::Unplayable(why)),
            }
        }
        true
    }

    /// Plays no more. The branches that are left open with their files alone.
    pub fn give_up(&mut self) {
        self.stopped = Some(Trouble::GivenUp);
    }

    /// Plays whatever is left.
    pub fn finish(mut self) -> Restored {
        while self.advance() {}
        let mut work = Work::new(self.timeline.unwrap_or_default());
        (work.after_run, work.given_actions) = (self.saved.cursor.after_run, self.saved.given_actions);
        for (index, (saved, files)) in self.saved.branches.into_iter().zip(self.files).enumerate() {
            let branch = &work.timeline.branches()[index];
            let end = branch.simulator_at(branch.steps().len());
            // Where today's run leaves a file otherwise, the learner's text lies on top of it.
            let lost = files.into_iter().filter(|(name, text)| end.cluster().files.get(name) != Some(text));
            let lost = lost.filter(|_| !saved.files_are_estimated).map(|(name, text)| (name, text.to_string()));
            let lost: Vec<_> = lost.collect();
            work.set_drafts(index, lost.iter().cloned().chain(saved.drafts).collect());
            if let Some(at_end) = saved.drafts_at_end {
                work.set_drafts_at_end(index, lost.into_iter().chain(at_end).collect());
            }
        }
        // Last, because drafts that are set while rewound would leave their branch at the next fork.
        self.saved.cursor.restore(&mut work.timeline);
        Restored { work, edition: self.saved.edition, trouble: self.trouble }
    }

    fn begin(&mut self) -> Result<Playing, Unreadable> {
        let index = self.played.len();
        let (start, log) = self.saved.unshared(index).ok_or(Unreadable::Damaged)?;
        self.steps += STEPS_PER_BRANCH + log.len() / SHARED_PER_STEP;
        if let Some(playing) = self.take_over(index, &log)? {
            self.steps += playing.timeline.position() / SHARED_PER_STEP;
            return Ok(playing);
        }
        if let Some(format) = start.int("scenario").filter(|format| *format > FORMAT_VERSION) {
            return Err(Unreadable::Newer { format: format.unsigned_abs() });
        }
        let start = Scenario::from_value(start).map_err(|_| Unreadable::Damaged)?;
        Ok(Playing::new(Timeline::new(&start), instructions(&log)?))
    }

    /// Begins a branch where it leaves one that is played already: after their last common action and wait.
    fn take_over(&self, index: usize, log: &[&Value]) -> Result<Option<Playing>, Unreadable> {
        let (Start::Shared { branch, entries }, Some(done)) = (&self.saved.branches[index].start, &self.timeline)
        else {
            return Ok(None);
        };
        let shared = &log[..log.len().min(*entries)];
        let Some(last) = shared.iter().rposition(|entry| is_action(entry)).filter(|_| self.played[*branch]) else {
            return Ok(None);
        };
        let mut timeline = done.clone();
        timeline.switch_to(*branch);
        let action = shared.iter().filter(|entry| is_action(entry)).count();
        let mut fork = Moment { action, time: i64::MIN, reconciles: None };
        timeline.seek(fork.position_in(timeline.steps()));
        if timeline.simulator().is_waiting() && !log[last].flag("detach") {
            return Ok(None);
        }
        let mut left = instructions(&log[last + 1..])?;
        left.pop_front_if(|next| matches!(next, Instruction::Digest(_)));
        if let Some(Instruction::Wait(seconds)) = left.front_mut() {
            fork.time = timeline.cluster().now.0 + *seconds;
            timeline.seek(fork.position_in(timeline.steps()));
            *seconds = fork.time - timeline.cluster().now.0;
        }
        timeline.fork();
        Ok(Some(Playing::new(timeline, left)))
    }

    fn add_played(&mut self) {
        let Some(Playing { timeline, differs_at, .. }) = self.playing.take() else { return };
        let branch = self.played.len();
        let is_news = match &self.trouble {
            None => true,
            Some(Trouble::Differs(_)) => branch == self.saved.cursor.branch,
            Some(Trouble::Unplayable(_) | Trouble::GivenUp) => false,
        };
        if let Some(position) = differs_at.filter(|_| is_news && !self.saved.is_abridged) {
            self.trouble = Some(Trouble::Differs(Difference { branch, position, place: place(&timeline, position) }));
        }
        self.add(timeline, true);
    }

    fn add_files_only(&mut self, why: Trouble) {
        let index = self.played.len();
        let world = self.saved.unshared(index).and_then(|(start, _)| World::new(start.at("world")).ok());
        let start =
            Scenario { world: world.unwrap_or_default(), files: self.files[index].clone(), ..Scenario::default() };
        (self.playing, self.trouble) = (None, Some(why));
        self.add(Timeline::new(&start), false);
    }

    fn add(&mut self, mut branch: Timeline, was_played: bool) {
        branch.set_title(&self.saved.branches[self.played.len()].title);
        self.played.push(was_played);
        match &mut self.timeline {
            Some(timeline) => timeline.adopt(branch),
            None => self.timeline = Some(branch),
        }
    }
}

fn instructions(log: &[&Value]) -> Result<VecDeque<Instruction>, Unreadable> {
    let list = log.iter().copied().cloned().collect();
    Instruction::list_from_value(&list, "log").map(VecDeque::from).map_err(|_| Unreadable::Damaged)
}

fn is_action(entry: &Value) -> bool {
    !["wait", "reconcile", "digest", "settle", "expect"].iter().any(|verb| entry.has(verb))
}

impl Playing {
    fn new(timeline: Timeline, left: VecDeque<Instruction>) -> Self {
        Self { timeline, left, doing: Doing::Nothing, follows_wait: false, differs_at: None }
    }

    /// Takes one step, and says whether there was one.
    fn advance(&mut self) -> bool {
        while !self.go_on() {
            let Some(instruction) = self.left.pop_front() else { return false };
            let followed_wait = std::mem::replace(&mut self.follows_wait, matches!(instruction, Instruction::Wait(_)));
            self.doing = match instruction {
                Instruction::Reconcile(left) => {
                    Doing::Reconciles { left, second: self.timeline.cluster().now + i64::from(followed_wait) }
                }
                _ => Doing::Instruction {
                    failed: if let Instruction::Act { fails, .. } = instruction { Some(fails) } else { None },
                    player: Box::new(Player::new(vec![instruction])),
                },
            };
        }
        true
    }

    fn go_on(&mut self) -> bool {
        match &mut self.doing {
            Doing::Nothing | Doing::Reconciles { left: 0, .. } => false,
            Doing::Reconciles { left, second } => {
                *left -= 1;
                self.timeline.step_until(*second).is_some()
            }
            Doing::Instruction { player, failed } => {
                let step = self.timeline.play(player);
                // An action that ends otherwise is a difference too, unless it was refused then and only reads now.
                let differs = match (&step, *failed) {
                    (Some(step), Some(true)) => step.action().is_some() && !step.patches.is_empty() && !fails(step),
                    (None, Some(false)) => !player.report.unmet.is_empty(),
                    _ => player.report.differs_at.is_some(),
                };
                if differs {
                    self.differs_at.get_or_insert(self.timeline.position());
                }
                step.is_some()
            }
        }
    }
}

fn fails(step: &Step) -> bool {
    step.outcome.as_ref().is_some_and(|outcome| outcome.fails)
}

/// Digests follow actions and end the run, so the difference arose since the action before.
fn place(played: &Timeline, position: usize) -> String {
    let Some(step) = played.steps().get(position.saturating_sub(1)) else { return String::new() };
    let what = step.action().map_or_else(|| "실행의 끝".to_owned(), Korean::korean);
    format!(" 처음으로 다른 곳은 {} 시점({what})입니다.", step.time.clock())
}

impl Trouble {
    pub fn korean(&self) -> String {
        let cause = match self {
            Self::Differs(Difference { place, .. }) => {
                return format!("다른 버전의 시뮬레이터에서 저장한 실행이라 재생 결과가 그때와 다릅니다.{place}");
            }
            Self::GivenUp => "재생을 그만둔".to_owned(),
            Self::Unplayable(Unreadable::TooLong) => format!("한도인 조정 {REPLAYED_STEPS}번을 넘어서 재생하지 못한"),
            Self::Unplayable(Unreadable::Newer { .. }) => "더 새로운 버전의 사이에서 만들어서 재생하지 못한".to_owned(),
            Self::Unplayable(_) => "실행 기록을 읽을 수 없는".to_owned(),
        };
        format!("{cause} 분기는 파일만 열었습니다. 여기서 작업을 이어 가면 원래 기록은 보관함에 남습니다.")
    }
}

impl Restored {
    /// In Korean, how the stage that this was begun in differed from `start`, the stage as it begins today.
    pub fn start_differs(&self, start: &Timeline) -> Option<String> {
        let (then, now) = (self.work.timeline.branches().first()?, start.branches().first()?);
        let (old, new) = (start_of(then), start_of(now));
        let file = old.files.keys().chain(new.files.keys()).find(|name| old.files.get(*name) != new.files.get(*name));
        let mut done = then.steps().iter().filter_map(|step| step.action());
        let set_up = now.steps().iter().filter_map(|step| step.action()).find(|action| done.next() != Some(action));
        let part = match (file, set_up) {
            (Some(file), _) => format!("시작할 때의 {file} 파일이"),
            _ if stated_world(&old) != stated_world(&new) => "시작할 때의 환경이".to_owned(),
            (None, Some(action)) => format!("준비 과정({})이", action.korean()),
            (None, None) => return None,
        };
        Some(format!(
            "저장한 뒤에 이 실습이 바뀌었습니다. {part} 지금의 실습과 다릅니다. 하던 작업은 그대로 열었습니다."
        ))
    }
}

/// Without the key that the migration sets.
fn stated_world(start: &Scenario) -> Vec<(&String, &Value)> {
    start.world.settings().entries("").filter(|(key, _)| *key != "assumeMissing").collect()
}
