//! Bounds many small pieces of work together, where each alone is within its own bound and their product is not.

use std::cell::Cell;

use serde_json::Value;

/// What any value costs, apart from its text.
pub const VALUE_BYTES: usize = 16;
/// A map takes far more memory than its entries do.
const MAP_BYTES: usize = 128;

/// Bytes that may be copied or gone over. They are paid for before the work is done.
pub struct Allowance {
    limit: usize,
    spent: Cell<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overspent;

/// The bound that filling a tag or evaluating a condition has met.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Excess {
    /// One string is too long once it is filled.
    Value,
    Expression,
    Pattern,
    /// All of them together.
    Total,
}

impl From<Overspent> for Excess {
    fn from(_: Overspent) -> Excess {
        Excess::Total
    }
}

impl Allowance {
    pub fn new(limit: usize) -> Allowance {
        Allowance { limit, spent: Cell::new(0) }
    }

    /// Once it has failed, it always does.
    pub fn spend(&self, bytes: usize) -> Result<(), Overspent> {
        self.spent.set(self.spent.get().saturating_add(bytes));
        if self.spent.get() <= self.limit { Ok(()) } else { Err(Overspent) }
    }

    /// Pays for a copy of a value.
    pub fn spend_on(&self, value: &Value) -> Result<(), Overspent> {
        self.spend(0)?;
        self.spend(weight(value))
    }

    pub fn spent(&self) -> usize {
        self.spent.get().min(self.limit)
    }
}

pub fn weight(value: &Value) -> usize {
    match value {
        Value::String(text) => VALUE_BYTES + text.len(),
        Value::Array(items) => items.iter().map(weight).fold(VALUE_BYTES, usize::saturating_add),
        Value::Object(map) => {
            map.iter().map(|(key, item)| key.len() + weight(item)).fold(MAP_BYTES, usize::saturating_add)
        }
        _ => VALUE_BYTES,
    }
}
