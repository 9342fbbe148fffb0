//! Two amounts that grow at rates which change now and then.

use std::rc::Rc;

use sai_lang::time::Time;

use crate::store::Log;

pub(in crate::world) type Amounts = [f64; 2];

#[derive(Clone, Copy, Debug)]
struct Stretch {
    from: Time,
    so_far: Amounts,
    per_second: Amounts,
}

#[derive(Clone, Debug, Default)]
pub(in crate::world) struct History(Rc<Log<Stretch>>);

/// Whole requests only. The margin keeps a rounding error from hiding the request that is due.
pub(in crate::world) fn whole(amount: f64) -> u64 {
    (amount + 1e-6) as u64
}

impl History {
    pub fn amounts(&self, time: Time) -> Amounts {
        let begun = self.0.partition_point(|stretch| stretch.from <= time);
        let Some(last) = begun.checked_sub(1).and_then(|last| self.0.get(last)) else { return Amounts::default() };
        [0, 1].map(|which| last.so_far[which] + last.per_second[which] * (time - last.from) as f64)
    }

    /// Since when nothing has been added, if nothing is now.
    pub fn still_since(&self) -> Option<Time> {
        self.0.last().filter(|last| last.per_second == Amounts::default()).map(|last| last.from)
    }

    fn rates(&self) -> Amounts {
        self.0.last().map_or(Amounts::default(), |last| last.per_second)
    }

    pub(super) fn change_rates(&mut self, from: Time, per_second: Amounts) {
        if self.rates() != per_second {
            let so_far = self.amounts(from);
            Rc::make_mut(&mut self.0).push(Stretch { from, so_far, per_second });
        }
    }
}
