//! Every state that one object went through, from which the origin of any field can be read afterwards.

use sai_lang::json::Json;
use serde_json::Value;

use crate::origin::{Holder, Spot, Step, follow};
use crate::{Origin, Role};

/// Never empty. The last state is the object as it is.
#[derive(Clone)]
pub(crate) struct History {
    pub(super) states: Vec<State>,
}

#[derive(Clone)]
pub(super) struct State {
    pub value: Value,
    pub role: Role,
    pub spot: Spot,
}

impl History {
    pub fn origins(&self, last: &Value, path: &str) -> Vec<Origin> {
        let Some((steps, _)) = follow(last, path) else { return Vec::new() };
        let mut origins = Vec::new();
        let mut before = None;
        for state in &self.states {
            let now = retrace(&state.value, &steps, state.spot.clone()).map(|(value, _)| value);
            if let Some(value) = now.filter(|_| now != before) {
                origins.push(state.nearest_spot(&steps).origin(state.role, value.clone()));
            }
            before = now;
        }
        origins.reverse();
        origins
    }

    /// What last changed the object's name or namespace.
    pub(super) fn last_renaming(&self) -> &Spot {
        let identity = |state: &State| (state.value.name().to_owned(), state.value.namespace().to_owned());
        let change = self.states.windows(2).rfind(|pair| identity(&pair[0]) != identity(&pair[1]));
        &change.map_or(&self.states[0], |pair| &pair[1]).spot
    }
}

impl State {
    /// A file that holds the object or a patch of it has a line for the very field.
    fn nearest_spot(&self, steps: &[Step]) -> Spot {
        let found = match (&self.spot.holder, self.role) {
            (Holder::File(_, document), Role::Declared | Role::Patched) => {
                retrace(document.value.at(&self.spot.path), steps, self.spot.clone())
            }
            _ => None,
        };
        found.map_or_else(|| self.spot.clone(), |(_, spot)| spot)
    }
}

/// Takes the same steps through another state. A patch moves a list's items, so those with names are found by name.
fn retrace<'a>(mut value: &'a Value, steps: &[Step], mut spot: Spot) -> Option<(&'a Value, Spot)> {
    for step in steps {
        (value, spot) = match step {
            Step::Key(key) => (value.get(key)?, spot.child(key)),
            Step::Item(index, last_items) => {
                let items = value.as_array()?;
                let name = last_items[*index].get("name");
                let by_name = items.iter().position(|item| name.is_some() && item.get("name") == name);
                let by_value = || items.iter().position(|item| *item == last_items[*index]);
                let at = by_name.or_else(by_value).or((items.len() == last_items.len()).then_some(*index))?;
                (&items[at], spot.item(at))
            }
        };
    }
    Some((value, spot))
}
