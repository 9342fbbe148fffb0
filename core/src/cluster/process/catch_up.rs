//! A real command takes long enough for the controllers to answer the one before it. Ours take no time, so within one
//! line or script a command waits until the reconciles that an earlier one set off are done.

use sai_lang::time::Time;

use crate::cluster::Cluster;
use crate::limits;

#[derive(Clone, Debug, Default)]
pub(super) struct CatchUp {
    /// A command is waiting for that, as of the last advance.
    pub is_awaited: bool,
    /// `Processes::lulls` when a command last wrote.
    lull: Option<usize>,
    second: Time,
    writes_this_second: usize,
}

impl CatchUp {
    pub fn note_write(&mut self, cluster: &Cluster) {
        let earlier = if self.second == cluster.now { self.writes_this_second } else { 0 };
        (self.lull, self.second, self.writes_this_second) = (Some(cluster.processes.lulls), cluster.now, earlier + 1);
    }

    /// Whether the next command may start.
    pub fn is_over(&mut self, cluster: &Cluster) -> bool {
        let waits = self.lull == Some(cluster.processes.lulls) && self.writes_this_second <= limits::CATCH_UPS;
        self.is_awaited |= waits;
        !waits
    }
}
