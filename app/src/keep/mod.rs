//! Saved work.

use crate::state::Work;

pub(crate) fn restore(_key: &str) -> Option<Work> {
    None
}

pub(crate) fn before_reset(_key: &str, _work: &Work) {}
