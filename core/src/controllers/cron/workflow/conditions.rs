//! A CronWorkflow's `when` and `stopStrategy`.
//!
//! Upstream: `evalWhen`, `checkStopingCondition` and `expressionEnv` in `workflow/cron/operator.go`.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};
use sai_kinds::views::CronWorkflow;
use sai_lang::expr::{self, Error};
use sai_lang::{tags, when};
use serde_json::{Map, json};

use super::Pass;
use crate::korean::workflow::condition_question;
use crate::step::Choice;

/// The object holds still until the learner says how a condition came out.
pub(super) struct Unanswered;

/// A condition's value, or the controller's message.
type Verdict = Result<bool, String>;

/// Our expr has no times. These are the two ways in which Argo's manual reads the one that a schedule has.
static ELAPSED: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"\(\s*now\(\)\s*-\s*cronworkflow\.lastScheduledTime\s*\)\.(Seconds|Minutes|Hours)\(\)";
    Regex::new(pattern).expect("it is a constant")
});
static NEVER_RAN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"cronworkflow\.lastScheduledTime\s*([=!]=)\s*nil\b").expect("it is a constant"));

/// The real timer goes off a moment after the whole second, which decides `> 3600` after exactly an hour.
const TIMER_LAG_SECONDS: f64 = 0.001;

impl Pass<'_, '_> {
    pub(super) fn must_stop(&mut self, declared: &CronWorkflow) -> Result<Verdict, Unanswered> {
        let Some(strategy) = declared.spec().stop_strategy().present() else { return Ok(Ok(false)) };
        let holds = self.evaluate(strategy.expression()).and_then(|value| match value {
            expr::Value::Bool(holds) => Ok(holds),
            other => Err(Error::Invalid(format!("unable to cast expression result '{other}' to bool"))),
        });
        let verdict = self.or_ask(strategy.expression(), holds)?;
        Ok(verdict.map_err(|error| format!("failed to evaluate stop expression: {error}")))
    }

    pub(super) fn is_wanted(&mut self, declared: &CronWorkflow) -> Result<Verdict, Unanswered> {
        let source = declared.spec().when();
        if source.is_empty() {
            return Ok(Ok(true));
        }
        // Unlike in a step's `when`, a bare word is a variable here, and there are none.
        let holds = self.fill(source).and_then(|text| {
            when::is_true(&text, &Map::new()).map_err(|error| match error {
                when::Error::Invalid(mistake) => Error::Invalid(mistake.message),
                when::Error::Unsupported => Error::Unsupported("=~".into()),
                when::Error::TooLarge(_) => Error::TooLarge,
            })
        });
        self.or_ask(source, holds)
    }

    fn or_ask(&mut self, source: &str, holds: Result<bool, Error>) -> Result<Verdict, Unanswered> {
        let what = match holds {
            Ok(holds) => return Ok(Ok(holds)),
            Err(Error::Invalid(message)) => return Ok(Err(message)),
            Err(Error::Unsupported(what)) => what,
            Err(Error::TooLarge) => source.to_owned(),
        };
        let (subject, question) = (format!("CronWorkflow condition {source}"), condition_question(source, &what));
        let answer = self.ctx.outcome(&subject, question, &[Choice::TRUE, Choice::FALSE]);
        answer.map(|choice| Ok(choice == Choice::TRUE)).ok_or(Unanswered)
    }

    fn fill(&self, mut text: &str) -> Result<String, Error> {
        let mut filled = String::new();
        while let Some((before, (tag, after))) = text.split_once("{{").and_then(|(a, b)| Some((a, b.split_once("}}")?)))
        {
            let value = match (tag.strip_prefix('='), tag.trim()) {
                (Some(source), _) => tags::text_of(&self.evaluate(source)?),
                (None, "cronworkflow.name") => self.cron.name().to_owned(),
                (None, "cronworkflow.namespace") => self.cron.namespace().to_owned(),
                (None, name) => return Err(Error::Unsupported(name.to_owned())),
            };
            filled.extend([before, &value]);
            text = after;
        }
        Ok(filled + text)
    }

    fn evaluate(&self, source: &str) -> Result<expr::Value, Error> {
        let (cron, status) = (&self.cron, self.cron.status());
        let elapsed = status.last_scheduled_time().map(|last| (self.ctx.now() - last) as f64 + TIMER_LAG_SECONDS);
        let source = ELAPSED.replace_all(source, |found: &Captures| format!("cronworkflow.elapsed.{}", &found[1]));
        let source = NEVER_RAN.replace_all(&source, "cronworkflow.elapsed $1 nil");
        if let Some(what) = ["lastScheduledTime", "sprig.", ".json"].into_iter().find(|word| source.contains(word)) {
            return Err(Error::Unsupported(what.trim_matches('.').to_owned()));
        }
        let variables = json!({"cronworkflow": {
            "name": cron.name(),
            "namespace": cron.namespace(),
            "labels": cron.labels().json(),
            // Upstream hands out the labels under both names.
            "annotations": cron.labels().json(),
            "succeeded": status.succeeded().unwrap_or(0),
            "failed": status.failed().unwrap_or(0),
            "elapsed": elapsed.map(|it| json!({"Seconds": it, "Minutes": it / 60.0, "Hours": it / 3600.0})),
        }});
        expr::evaluate(&source, &variables)
    }
}
