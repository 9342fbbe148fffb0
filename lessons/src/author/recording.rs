//! A run as a lesson: what came before a chosen action is the set-up, and the rest is the solution.

use sai_core::action::Action;
use sai_core::korean::Korean;
use sai_core::limits::{LESSON_ITEMS, LESSON_WAIT_SECONDS, RECORDED_STEPS};
use sai_core::scenario::{Instruction, Scenario};
use sai_core::timeline::{Timeline, Work};

use super::{Changes, NewLesson, Observation, Observed, scalar};
use crate::grade::facts::Facts;
use crate::grade::history::History;
use crate::lesson::moves::SWITCHES;
use crate::play::quoted;
use crate::saved::Outgoing;

pub struct Recording {
    /// As a link would hold it: without deleted files, and without the values of Secrets.
    run: Scenario,
    timeline: Timeline,
    pub has_blanks: bool,
    /// The place, among the actions, of the one with which the learner begins.
    pub start: usize,
    observed: Vec<Observed>,
}

/// What the teacher says and picks. The indexes are of [`Recording::questions`] and [`Recording::observations`].
#[derive(Clone, Default)]
pub struct Picks {
    pub title: String,
    pub situation: String,
    pub task: String,
    pub remember: String,
    pub question: usize,
    pub goals: Vec<usize>,
}

impl Recording {
    /// The error is in Korean.
    pub fn of(work: &Work) -> Result<Self, String> {
        if work.timeline.steps().len() > RECORDED_STEPS {
            return Err(format!(
                "기록이 {RECORDED_STEPS}개를 넘는 실행입니다. 새로 시작해서 가르칠 부분만 다시 해 보세요."
            ));
        }
        let (Outgoing { blanked_values, .. }, run) = Outgoing::with_run(work, false);
        if run.steps.len() > LESSON_ITEMS {
            return Err("동작이 너무 많습니다. 새로 시작해서 가르칠 부분만 다시 해 보세요.".into());
        }
        let timeline = Timeline::from_scenario(&run).0;
        // The learner most likely takes over once the cluster has been set up and time has passed.
        let set_up = run.steps.iter().take_while(|step| matches!(step, Instruction::Act { .. })).count();
        let mut recording = Self { run, timeline, has_blanks: blanked_values > 0, start: 0, observed: Vec::new() };
        recording.begin_at(if set_up < recording.actions().len() { set_up } else { 0 });
        Ok(recording)
    }

    /// Each with its time, in Korean.
    pub fn actions(&self) -> Vec<String> {
        let steps = self.timeline.steps().iter();
        steps
            .filter_map(|step| Some(format!("{} {}", step.time.clock(), step.action()?.korean().replace('`', ""))))
            .collect()
    }

    pub fn begin_at(&mut self, action: usize) {
        let (end, timeline) = (self.timeline.steps().len(), &mut self.timeline);
        let first =
            timeline.steps().iter().filter(|step| step.action().is_some()).nth(action).map_or(0, |step| step.index);
        (self.start, self.observed) = (action, Observed::nothing());
        timeline.seek(first);
        let history = History::begin(timeline.cluster());
        for position in first..=end {
            timeline.seek(position);
            if position == first || timeline.past().last().is_some_and(|step| !step.patches.is_empty()) {
                let facts = Facts::new(timeline.simulator(), &history);
                self.observed.iter_mut().for_each(|observed| observed.look(&facts));
            }
        }
    }

    pub fn observations(&self) -> Vec<Observation> {
        self.observed.iter().flat_map(Observed::observations).collect()
    }

    /// What can be asked. There is nothing unless the run changed something.
    pub fn questions(&self) -> Vec<&Observed> {
        let has_change = self.observed.iter().any(Observed::has_moved);
        let is_open = |one: &&Observed| has_change && one.last().is_some() && one.choices(&self.observed).len() > 1;
        self.observed.iter().filter(is_open).collect()
    }

    /// `None` if the picks name no question.
    pub fn lesson(&self, picks: &Picks) -> Option<NewLesson> {
        let question = *self.questions().get(picks.question)?;
        let observations = self.observations();
        let mut goals: Vec<String> =
            picks.goals.iter().filter_map(|at| Some(observations.get(*at)?.to_yaml())).collect();
        // The answer is read when the goals first hold, which must be when the subject has its last value.
        goals.extend(question.last().map(|last| last.to_yaml()).filter(|goal| !goals.contains(goal)));

        let mut writer = MoveWriter { files: Vec::new() };
        let first_files: Vec<_> = self.run.files.iter().map(|(name, text)| writer.first_file(name, text)).collect();
        let acts = self.run.steps.iter().enumerate().filter(|(_, step)| matches!(step, Instruction::Act { .. }));
        let (setup, solution) = self.run.steps.split_at(acts.map(|(place, _)| place).nth(self.start)?);
        let (setup, solution) = (writer.moves(setup, ""), writer.moves(solution, "  "));
        let world = Some(self.run.world.settings().clone()).filter(|settings| settings.is_object());
        let mut world = world.unwrap_or_else(|| sai_lang::json::object([]));
        world["assumeMissing"] = self.run.world.assumes_missing().into();
        let world = sai_lang::yaml::to_string(&sai_lang::json::object([("world", world)]));
        let text = format!(
            "files: [{}]\n{world}setup:\n{setup}\nstages:\n- id: first\n  title: {}\n  situation: {}\n  predict:\n    ask: {}\n    \
             choices:\n{}  task: {}\n  goals:\n{}  hints:\n  - 고친 파일은 적용해야 하고, 적용한 뒤에는 재생해야 시간이 흐릅니다.\n  \
             solution:\n{solution}  remember: {}\n",
            first_files.join(", "),
            scalar(&picks.title),
            scalar(&picks.situation),
            scalar(&question.question()),
            question.choices_yaml(&self.observed),
            scalar(&picks.task),
            goals.concat(),
            scalar(&picks.remember),
        );
        writer.files.insert(0, ("lesson.yaml".to_owned(), text));
        let details = "about: 직접 실행해 보고 결과를 확인합니다., minutes: 10".to_owned();
        Some(NewLesson { id: "lesson".to_owned(), title: picks.title.clone(), details, files: writer.files })
    }
}

/// Writes a scenario's steps as a lesson's, with whole texts in files of their own.
struct MoveWriter {
    files: Changes,
}

impl MoveWriter {
    fn first_file(&mut self, name: &str, text: &str) -> String {
        if name.contains('/') || name == "lesson.yaml" {
            return format!("{{name: {}, from: {}}}", scalar(name), self.keep(name, text));
        }
        self.files.push((name.to_owned(), text.to_owned()));
        scalar(name)
    }

    fn keep(&mut self, name: &str, text: &str) -> String {
        let kept = format!("{}-{}", self.files.len() + 1, name.replace('/', "-"));
        self.files.push((kept.clone(), text.to_owned()));
        scalar(&kept)
    }

    fn moves(&mut self, steps: &[Instruction], indent: &str) -> String {
        let mut moves = Vec::new();
        for step in steps {
            match *step {
                Instruction::Act { ref action, fails, detach } => moves.extend(self.act(action, fails, detach)),
                Instruction::Wait(seconds) => {
                    moves.extend((0..seconds / LESSON_WAIT_SECONDS).map(|_| format!("{LESSON_WAIT_SECONDS}s")));
                    moves.push(format!("{}s", seconds % LESSON_WAIT_SECONDS));
                }
                Instruction::Reconcile(count) => moves.push(format!("{{reconcile: {count}}}")),
                Instruction::Settle | Instruction::Expect(_) | Instruction::Digest(_) => {}
            }
        }
        moves.iter().map(|one| format!("{indent}- {one}\n")).collect()
    }

    fn act(&mut self, action: &Action, fails: bool, detach: bool) -> Option<String> {
        let run = |line: &str| {
            let flag = if detach {
                ", detach: true"
            } else if fails {
                ", fails: true"
            } else {
                ""
            };
            // A lesson would fill in the shell's `${name}`.
            format!("{{run: {}{flag}}}", scalar(&line.replace("${", "${'$'}{")))
        };
        let replace = |file: &str, old: &str, new: &str| {
            format!("{{edit: {}, replace: {{{}: {}}}}}", scalar(file), scalar(old), scalar(new))
        };
        Some(match action {
            Action::Run(line) => run(line),
            // It was refused, and so did nothing.
            _ if fails => return None,
            Action::Remove { file } => run(&format!("rm {}", quoted(file))),
            Action::Edit { file, replace: old, with } => replace(file, old, with),
            Action::Write { file, text } => format!("{{edit: {}, from: {}}}", scalar(file), self.keep(file, text)),
            Action::Import { file, at: Some(at) } => format!("{{import: {}, at: \"{at}\"}}", scalar(file)),
            Action::Import { file, at: None } => format!("{{import: {}}}", scalar(file)),
            Action::World(patch) => format!("{{world: {patch}}}"),
            Action::Switch { controller, enabled } => {
                let (name, _) = SWITCHES.iter().find(|(_, known)| known == controller)?;
                format!("{{{}: {name}}}", if *enabled { "start" } else { "stop" })
            }
        })
    }
}
