//! Counts the work done on this thread, so that a caller can bound all that it starts, however many simulators that takes.
//!
//! Work is counted and never timed, so every machine gives up at the same point. Counting changes no run: it is for the
//! loops that drive a simulator to ask [`is_spent`]. A unit is about the work of copying one JSON value.

use std::cell::Cell;

use serde_json::Value;

const BYTES_IN_A_UNIT: usize = 16;

thread_local! {
    /// Absent while no budget pays.
    static LEFT: Cell<Option<u64>> = const { Cell::new(None) };
}

#[derive(Debug)]
pub struct Budget {
    left: u64,
}

impl Budget {
    pub fn new(units: u64) -> Self {
        Self { left: units }
    }

    pub fn left(&self) -> u64 {
        self.left
    }

    /// `None` if the budget ran out, since the work may then have been cut short.
    pub fn pay_for<T>(&mut self, work: impl FnOnce() -> T) -> Option<T> {
        let outer = LEFT.replace(Some(self.left));
        let result = work();
        self.left = LEFT.replace(outer).unwrap_or_default();
        (self.left > 0).then_some(result)
    }
}

/// Whether the work in progress is paid from a budget that has run out.
pub fn is_spent() -> bool {
    LEFT.get() == Some(0)
}

pub fn count(units: usize) {
    count_with(|| units as u64);
}

/// Counts a walk over a whole value.
pub fn count_value(value: &Value) {
    count_with(|| size(value));
}

/// Works the amount out only while a budget pays.
pub fn count_with(units: impl FnOnce() -> u64) {
    LEFT.set(LEFT.get().map(|left| left.saturating_sub(units())));
}

pub fn size(value: &Value) -> u64 {
    1 + match value {
        Value::String(text) => (text.len() / BYTES_IN_A_UNIT) as u64,
        Value::Array(items) => items.iter().map(size).sum(),
        Value::Object(map) => map.iter().map(|(key, item)| (key.len() / BYTES_IN_A_UNIT) as u64 + size(item)).sum(),
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_budget_pays_for_several_pieces_of_work_and_for_nothing_between_them() {
        let mut budget = Budget::new(10);
        assert_eq!(budget.pay_for(|| count(6)), Some(()));
        count(100);
        assert_eq!((budget.left(), is_spent()), (4, false));
        let overspend = || {
            count(6);
            assert!(is_spent());
        };
        assert_eq!(budget.pay_for(overspend), None);
        assert!(!is_spent());
    }
}
