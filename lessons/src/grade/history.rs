//! What conditions can ask about the past of a run, kept up step by step.

use std::rc::Rc;

use sai_core::cluster::Cluster;
use sai_core::step::Step;
use sai_core::view::measures::Meter;
use sai_lang::json::Json;
use sai_lang::time::Time;

#[derive(Clone, Debug)]
pub(crate) struct History {
    pub began: Time,
    /// How many events the cluster had when the run began.
    pub earlier_events: usize,
    pub meter: Rc<Meter>,
    pub aborts: usize,
    is_aborted: bool,
    /// Whether the last command failed, and what it printed.
    pub failed: bool,
    pub printed: Rc<str>,
}

impl History {
    pub fn begin(cluster: &Cluster) -> Self {
        let mut meter = Meter::default();
        meter.observe(cluster);
        Self {
            began: cluster.now,
            earlier_events: cluster.events.len(),
            meter: Rc::new(meter),
            aborts: 0,
            is_aborted: is_aborted(cluster),
            failed: false,
            printed: "".into(),
        }
    }

    pub fn observe(&mut self, cluster: &Cluster, step: &Step) {
        if let Some(outcome) = step.returned.as_ref().or(step.outcome.as_ref()) {
            (self.failed, self.printed) = (outcome.fails, format!("{}{}", outcome.printed, outcome.help).into());
        }
        if !step.patches.is_empty() {
            Rc::make_mut(&mut self.meter).observe(cluster);
            let was_aborted = std::mem::replace(&mut self.is_aborted, is_aborted(cluster));
            self.aborts += usize::from(self.is_aborted && !was_aborted);
        }
    }
}

fn is_aborted(cluster: &Cluster) -> bool {
    sai_core::trial::subject::object(cluster).flag("status.abort")
}
