//! Plays a lesson's moves on a timeline.

mod setup;

use sai_core::action::Action;
use sai_core::korean::Korean;
use sai_core::limits::LESSON_WAIT_SECONDS;
use sai_core::store::Files;
use sai_core::timeline::Timeline;
use sai_core::trial::{Driver, Interruption};
use sai_lang::json::Json;
use sai_lang::time::Time;

pub use self::setup::Setup;
use crate::grade::facts::Facts;
use crate::grade::history::History;
use crate::lesson::formula::Template;
use crate::lesson::moves::{Move, MoveKind};
use crate::{Mistake, Stage};

pub(crate) struct Player<'a> {
    pub timeline: &'a mut Timeline,
    history: History,
    /// Called after every step.
    watch: &'a mut dyn FnMut(&Timeline),
}

/// Where in the lesson, and why, a move could not be played.
#[derive(Clone, Debug)]
pub(crate) struct Stumble {
    pub item: String,
    /// The first line may reach a learner whose declarations stop a trial. Any second is for the lesson's writer only.
    pub why: String,
}

impl Stage {
    /// The run up to the point at which the learner takes over.
    pub fn start(&self) -> Result<Timeline, Mistake> {
        Setup::new(self).finish(self)
    }

    /// The files before the set-up.
    pub(crate) fn first_files(&self) -> Files {
        self.origin.files.iter().map(|(name, text)| (name.clone(), text.as_str().into())).collect()
    }

    pub(crate) fn stumbled(&self, stumble: Stumble) -> Mistake {
        self.mistake(&stumble.item, stumble.why.replace('\n', " "))
    }
}

impl<'a> Player<'a> {
    pub fn new(timeline: &'a mut Timeline, watch: &'a mut dyn FnMut(&Timeline)) -> Self {
        Self { history: History::begin(timeline.cluster()), timeline, watch }
    }

    pub fn play(&mut self, moves: &[Move]) -> Result<(), Stumble> {
        moves.iter().try_for_each(|one| self.make(&one.kind).map_err(|why| Stumble { item: one.item.clone(), why }))
    }

    pub fn facts(&self) -> Facts<'_> {
        Facts::new(self.timeline.simulator(), &self.history)
    }

    pub fn make(&mut self, kind: &MoveKind) -> Result<(), String> {
        let began = self.timeline.cluster().now;
        while !self.go_on(kind, began)? {}
        Ok(())
    }

    /// Makes a move, or a few more steps of one that lets time pass. Says whether the move is over.
    fn go_on(&mut self, kind: &MoveKind, began: Time) -> Result<bool, String> {
        let latest = began + LESSON_WAIT_SECONDS;
        let made = match kind {
            MoveKind::Wait(seconds) => return Ok(!self.drive(|driver| driver.step_until(began + *seconds))?),
            MoveKind::Settle => match self.drive(|driver| driver.settle_further(latest))? {
                None => return Ok(false),
                Some(true) => Ok(()),
                Some(false) => Err("한 시간이 지나도 끝나지 않습니다.\n`settle` 대신 시간이나 `until`을 적으세요.".into()),
            },
            MoveKind::Until(condition) if condition.holds(&self.facts()) => Ok(()),
            MoveKind::Until(_) if self.drive(|driver| driver.step_until(latest))? => return Ok(false),
            MoveKind::Until(_) => Err(
                "한 시간을 기다려도 다음 상황에 이르지 못했습니다.\n조건이 참이 되지 않습니다. 조건이나 그 앞의 순서를 고치세요.".into()
            ),
            MoveKind::Act(action) => self.act(action.clone()),
            MoveKind::Run { command, fails, detach } => self.run_filled(command, *fails, *detach),
            MoveKind::Write { file, base, edits } => {
                let current = self.timeline.cluster().files.get(file).map(|text| &**text);
                let text = base
                    .as_deref()
                    .or(current)
                    .ok_or_else(|| format!("파일이 없습니다: {file}.\n`files`에 넣거나 `text`로 만드세요."))?;
                self.act(Action::Write { file: file.clone(), text: edits.apply(text)? })
            }
            MoveKind::Push(message) => self.push(message),
            MoveKind::Reconcile(count) => (0..*count).try_for_each(|_| match self.drive(|driver| driver.step())? {
                true => Ok(()),
                false => Err("더 조정할 것이 없습니다.\n횟수를 줄이세요.".into()),
            }),
        };
        made.map(|()| true)
    }

    fn run_filled(&mut self, command: &Template, fails: bool, detach: bool) -> Result<(), String> {
        let facts = self.facts();
        if let Some(error) = command.error(&facts) {
            return Err(format!(
                "명령의 대상을 찾지 못했습니다.\n식이 그 시점에 있는 오브젝트를 가리키게 고치세요: {error}"
            ));
        }
        let command = command.fill(&facts);
        if detach {
            return self.drive(|driver| driver.act_detached(Action::Run(command)));
        }
        match (self.run(&command), fails) {
            (Ok(()), true) => Err(format!("실패해야 할 명령이 성공했습니다: {command}\n`fails: true`를 빼세요.")),
            (Err(_), true) => Ok(()),
            (result, false) => result,
        }
    }

    /// Lets time pass until the command returns.
    pub fn run(&mut self, command: &str) -> Result<(), String> {
        self.act(Action::run(command))
    }

    pub fn act(&mut self, action: Action) -> Result<(), String> {
        self.drive(|driver| driver.act(action))
    }

    pub fn wait(&mut self, seconds: i64) -> Result<(), String> {
        self.drive(|driver| driver.wait(seconds))
    }

    /// Whether it did settle within the longest wait.
    pub fn settle(&mut self) -> Result<bool, String> {
        self.drive(|driver| driver.settle())
    }

    pub fn drive<T>(&mut self, go: impl FnOnce(&mut Driver) -> Result<T, Interruption>) -> Result<T, String> {
        let mut watch = |timeline: &Timeline| {
            if let Some(step) = timeline.past().last() {
                self.history.observe(timeline.cluster(), step);
            }
            (self.watch)(timeline);
        };
        go(&mut Driver { timeline: self.timeline, watch: &mut watch }).map_err(|interruption| match interruption {
            Interruption::Refused { .. } => {
                format!("{}\n고치거나, 일부러 그런 것이면 `fails: true`를 붙이세요.", interruption.korean())
            }
            _ => interruption.korean(),
        })
    }

    fn push(&mut self, message: &str) -> Result<(), String> {
        self.run("git add .")?;
        self.run(&format!("git commit -m {}", quoted(message)))?;
        self.run("git push")?;
        let names: Vec<_> =
            self.timeline.cluster().store.of_kind("Application").map(|app| app.name().to_owned()).collect();
        names.iter().try_for_each(|name| self.run(&format!("argocd app get {name} --refresh")))
    }
}

/// One word for the terminal, whatever the text holds.
pub(crate) fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
