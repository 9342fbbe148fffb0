//! A stage's set-up, played a few steps at a time so that a page can stay responsive.

use sai_core::scenario::Scenario;
use sai_core::timeline::Timeline;
use sai_lang::time::Time;

use super::{Player, Stumble};
use crate::grade::history::History;
use crate::{Mistake, Stage};

/// Every method takes the stage that it was made for.
pub struct Setup {
    timeline: Timeline,
    history: History,
    moves_made: usize,
    /// When the move that is under way began.
    began: Time,
    stumble: Option<Stumble>,
}

impl Setup {
    pub fn new(stage: &Stage) -> Self {
        let (world, files) = (stage.origin.world.clone(), stage.first_files());
        let timeline = Timeline::new(&Scenario { world, files, ..Scenario::default() });
        let (history, began) = (History::begin(timeline.cluster()), timeline.cluster().now);
        Self { timeline, history, moves_made: 0, began, stumble: None }
    }

    /// Says whether there was anything left to play.
    pub fn advance(&mut self, stage: &Stage) -> bool {
        let Some(next) = stage.origin.setup.get(self.moves_made).filter(|_| self.stumble.is_none()) else {
            return false;
        };
        let mut player = Player { timeline: &mut self.timeline, history: self.history.clone(), watch: &mut |_| {} };
        let progress = player.go_on(&next.kind, self.began);
        self.history = player.history;
        match progress {
            Ok(true) => (self.moves_made, self.began) = (self.moves_made + 1, self.timeline.cluster().now),
            Ok(false) => {}
            Err(why) => self.stumble = Some(Stumble { item: next.item.clone(), why }),
        }
        true
    }

    /// Plays whatever is left.
    pub(crate) fn finish(mut self, stage: &Stage) -> Result<Timeline, Mistake> {
        while self.advance(stage) {}
        self.stumble.map_or(Ok(self.timeline), |stumble| Err(stage.stumbled(stumble)))
    }
}
