//! One problem: what the learner is shown, and the run that answers it.

use sai_core::action::Action;
use sai_core::scenario::Scenario;
use sai_core::timeline::{Timeline, Work};
use sai_lang::json::{Json, plain};
use serde_json::Value;

use super::DO_NOT_KNOW;
use super::family::{Family, document};

/// Its texts mark code with backticks.
#[derive(Clone, Debug)]
pub struct Problem {
    pub family: &'static Family,
    pub seed: u32,
    pub ask: String,
    /// With none, the answer is a whole number of `unit`.
    pub choices: Vec<Choice>,
    pub unit: String,
    /// The rule at work. It is the same whatever the answer.
    pub why: String,
    /// The command that prints the answer once the scenario is played.
    pub read: String,
    pub scenario: Scenario,
    shown_files: Vec<String>,
    shows_output: bool,
}

#[derive(Clone, Debug)]
pub struct Choice {
    /// What `read` prints when this one is right.
    pub is: String,
    pub say: String,
}

impl Problem {
    pub fn new(family: &'static Family, seed: u32) -> Self {
        let source = document(&family.fill(seed));
        let text = |key: &str| source.text(key).to_owned();
        let choice = |one: &Value| Choice { is: one.text("is").to_owned(), say: one.text("say").to_owned() };
        Self {
            family,
            seed,
            ask: text("ask"),
            choices: source.items("choices").iter().map(choice).collect(),
            unit: text("unit"),
            why: text("why"),
            read: text("read"),
            scenario: Scenario::from_value(source.at("play")).unwrap_or_default(),
            shown_files: source.items("show").iter().map(plain).collect(),
            shows_output: source.flag("showsOutput"),
        }
    }

    /// What to answer from, each under its caption: files, and what the scenario's last command printed.
    pub fn listings(&self) -> Vec<(String, String)> {
        let files = self.scenario.files.iter().filter(|(name, _)| self.shown_files.contains(name));
        let mut listings: Vec<_> = files.map(|(name, text)| (name.clone(), text.to_string())).collect();
        if self.shows_output {
            listings.push(("터미널 출력".to_owned(), last_output(&self.scenario)));
        }
        listings
    }

    /// Plays the scenario, and reads the answer off the cluster.
    pub fn answer(&self) -> String {
        let mut scenario = self.scenario.clone();
        scenario.steps.push(Action::run(self.read.as_str()).into());
        last_output(&scenario).trim().to_owned()
    }

    /// An answer in the learner's words.
    pub fn label(&self, answer: &str) -> String {
        if answer == DO_NOT_KNOW {
            return "모르겠습니다".to_owned();
        }
        let choice = self.choices.iter().find(|choice| choice.is == answer);
        choice.map_or_else(|| format!("{answer}{}", self.unit), |choice| choice.say.clone())
    }

    /// The whole run, with the cursor on the step that gave the answer its final value.
    /// Where the answer is that nothing changed after the last action, the cursor is at the end.
    pub fn shown(&self) -> Work {
        let mut work = Work::new(Timeline::from_scenario(&self.scenario).0);
        let steps = work.timeline.steps().to_vec();
        let is_cause =
            |index: &usize| steps[*index].action().is_some() && !(self.shows_output && *index + 1 == steps.len());
        let last_action = (0..steps.len()).rfind(is_cause).unwrap_or(0);
        let (mut deciding, mut earlier) = (None, None);
        for (index, step) in steps.iter().enumerate().skip(last_action.saturating_sub(1)) {
            if earlier.is_none() || !step.patches.is_empty() {
                work.timeline.seek(index + 1);
                let reading = work.look(&self.read).map(|outcome| outcome.printed).unwrap_or_default();
                if earlier.is_some_and(|earlier: String| earlier != reading) {
                    deciding = Some(index + 1);
                }
                earlier = Some(reading);
            }
        }
        work.timeline.seek(deciding.unwrap_or(steps.len()));
        work.after_run = deciding.is_none();
        work
    }
}

fn last_output(scenario: &Scenario) -> String {
    scenario.play().1.commands.pop().map(|outcome| outcome.printed).unwrap_or_default()
}
