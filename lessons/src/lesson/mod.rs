//! A lesson as read from its file. docs/lessons.md describes the format.

pub(crate) mod dial;
pub(crate) mod edit;
mod files;
pub(crate) mod formula;
pub(crate) mod goal;
pub(crate) mod moves;
pub(crate) mod other_run;
mod prediction;
mod real;
pub(crate) mod stage;

use std::rc::Rc;

use sai_core::limits::LESSON_STAGES;

pub use dial::{Dial, Gauge, Notch};
pub use prediction::{Choice, FaultyLine, Form, Happening, Prediction, Quantity};
pub use real::RealCluster;
pub use stage::{Myth, Stage};

use crate::source::Source;
use crate::{Entry, Mistake, Pack};
use files::{Files, Shelf};

/// The panels that are not pictures.
const DESK_PANELS: [&str; 6] = ["editor", "terminal", "timeline", "objects", "world", "rehearsal"];

#[derive(Debug)]
pub struct Lesson {
    pub entry: Entry,
    /// At least one.
    pub stages: Vec<Rc<Stage>>,
    pub real: Option<RealCluster>,
    pub(crate) source: Rc<Source>,
}

impl Lesson {
    /// The stages that finish the lesson. The extra ones come after them.
    pub fn required_stages(&self) -> &[Rc<Stage>] {
        &self.stages[..self.stages.iter().take_while(|stage| !stage.is_extra).count()]
    }

    pub(crate) fn read(pack: &Pack, entry: &Entry, source: Source) -> Result<Self, Vec<Mistake>> {
        let source = Rc::new(source);
        let root = source.root();
        root.allow("panels files world setup stages real acknowledge");
        let mut shelf = Shelf { pack, folder: entry.folder(), own: Files::new() };
        shelf.own = shelf.read(&root.get("files"));

        let common = stage::Common::read(&root, &shelf);
        let nodes = root.get("stages").required().items();
        if nodes.len() > LESSON_STAGES {
            root.get("stages").refuse(format!("실습이 {LESSON_STAGES}개를 넘습니다. 레슨을 나누세요."));
        }
        let mut stages = Vec::new();
        for node in nodes.iter().take(LESSON_STAGES) {
            stages.push(Rc::new(Stage::read(node, &source, &shelf, &common, &stages)));
        }

        let real = root.get("real").present().map(|real| RealCluster::read(&real, &shelf));
        source.verdict()?;
        Ok(Self { entry: entry.clone(), stages, real, source })
    }
}

pub(crate) fn panel_names() -> Vec<&'static str> {
    sai_core::view::Panel::ALL.iter().map(|panel| panel.name()).chain(DESK_PANELS).collect()
}
