//! A command that does not return at once.

use std::fmt;

use sai_kinds::ObjectRef;

use super::{CommandError, CommandResult, Output};
use crate::cluster::Cluster;
use crate::korean::{asking, command as korean};
use crate::limits;

/// A closure that a checkpoint can copy, with all that it remembers.
pub(crate) trait Follow {
    fn look(&mut self, cluster: &Cluster, printed: &mut String) -> Option<CommandResult>;
    fn copy(&self) -> Box<dyn Follow>;
}

impl<F: FnMut(&Cluster, &mut String) -> Option<CommandResult> + Clone + 'static> Follow for F {
    fn look(&mut self, cluster: &Cluster, printed: &mut String) -> Option<CommandResult> {
        self(cluster, printed)
    }

    fn copy(&self) -> Box<dyn Follow> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Follow> {
    fn clone(&self) -> Self {
        (**self).copy()
    }
}

impl fmt::Debug for dyn Follow {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Follow")
    }
}

/// Time passes until the command gives the rest of its output, or the timeout is over. It looks whenever the
/// reconciles of a second are done, since a client sees only what has stood for a moment.
#[derive(Clone, Debug)]
pub(crate) struct Wait {
    /// If one of them is held, the command fails with its question.
    pub targets: Vec<ObjectRef>,
    pub timeout_seconds: i64,
    /// What the real program prints when it gives up. Empty for one that would go on for ever, and here ends well.
    pub timed_out: &'static str,
    pub follow: Box<dyn Follow>,
}

impl Wait {
    pub(crate) fn new(
        targets: Vec<ObjectRef>,
        check: impl Fn(&Cluster, &[ObjectRef]) -> Option<CommandResult> + Clone + 'static,
    ) -> Wait {
        Wait::stream(targets.clone(), move |cluster, _| check(cluster, &targets))
    }

    /// For a command that prints as it waits.
    pub(crate) fn stream(
        targets: Vec<ObjectRef>,
        follow: impl FnMut(&Cluster, &mut String) -> Option<CommandResult> + Clone + 'static,
    ) -> Wait {
        let timed_out = "error: timed out waiting for the condition";
        Wait { targets, timeout_seconds: limits::COMMAND_TIMEOUT_SECONDS, timed_out, follow: Box::new(follow) }
    }

    /// Adds to `printed` what is new, and gives the result once there is one.
    pub(crate) fn look(&mut self, cluster: &Cluster, is_over: bool, printed: &mut String) -> Option<CommandResult> {
        let result = self.follow.look(cluster, printed);
        let timeout = || CommandError::new(self.timed_out, korean::timed_out(self.timeout_seconds));
        let at_the_end = || if self.timed_out.is_empty() { Ok(Output::default()) } else { Err(timeout()) };
        // Waiting for a held object would end in a timeout that the real command might never have met.
        let held = || {
            let target = self.targets.iter().find(|target| cluster.is_held(target))?;
            let question = cluster.questions_of(target).into_iter().next()?;
            Some(Err(CommandError::korean(asking::command_held(&question.text))))
        };
        result.or_else(held).or_else(|| is_over.then(at_the_end))
    }
}
