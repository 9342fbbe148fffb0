//! `-o go-template`.

use sai_lang::template::{self, Error, Functions, Numbers, Options};
use sai_lang::time::Time;
use serde_json::Value;

use crate::command::CommandError;
use crate::korean::inspect as korean;

pub(super) fn fill(text: &str, object: &Value, now: Time) -> Result<String, CommandError> {
    let options = Options {
        name: "output",
        functions: Functions::Kubectl,
        numbers: Numbers::Integers,
        now,
        ..Options::default()
    };
    template::render(text, object, &options).map_err(|error| match error {
        Error::Unsupported(_) | Error::Bound => {
            CommandError::new(error.to_string(), korean::TEMPLATE_NOT_SIMULATED.to_owned())
        }
        Error::Parse { .. } => {
            CommandError::new(format!("error: error parsing template {text}, {error}"), korean::TEMPLATE.to_owned())
        }
        _ => {
            CommandError::new(format!("error: error executing template {text:?}: {error}"), korean::TEMPLATE.to_owned())
        }
    })
}
