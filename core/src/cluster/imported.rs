//! What is known of a cluster that was taken over from a dump, beside its objects.

use std::collections::{BTreeMap, BTreeSet};

use sai_kinds::views::{Pod, PodStatus};
use sai_kinds::{ObjectRef, pod};

use super::Cluster;
use crate::world::{Fault, World};

#[derive(Clone, Debug, Default)]
pub struct Imported {
    /// The pods that stay as they are, by uid, for as long as the world says the same of their images.
    pub(crate) kept: BTreeMap<String, Faults>,
    /// What becomes of a new pod of a ReplicaSet of which none got ready, by that one's uid.
    pub(crate) doomed: BTreeMap<String, (Faults, PodStatus)>,
    /// What was made up, and so is no evidence of anything.
    pub(crate) stand_ins: BTreeSet<ObjectRef>,
    pub gaps: Vec<Gap>,
    /// In Korean: where a real cluster may go on differently.
    pub caveats: Vec<String>,
}

type Faults = Vec<Option<Fault>>;

/// An object that another one needs, and that the dump lacks.
#[derive(Clone, Debug, PartialEq)]
pub struct Gap {
    pub needed_by: ObjectRef,
    pub missing: ObjectRef,
    /// If not, nothing can be said without it, and the one that needs it holds still.
    pub is_made_up: bool,
    /// In Korean, with the command that gets it.
    pub text: String,
}

pub(crate) fn faults(pod: &Pod, world: &World) -> Faults {
    pod::images(pod.json()).map(|image| world.image(image).fault).collect()
}

impl Imported {
    pub(crate) fn keeps(&self, pod: &Pod, world: &World) -> bool {
        self.kept.get(pod.uid()).is_some_and(|then| *then == faults(pod, world))
    }

    pub(crate) fn fate_of_sibling(&self, pod: &Pod, world: &World) -> Option<&PodStatus> {
        let (then, status) = self.doomed.get(pod.controller()?.uid())?;
        (*then == faults(pod, world)).then_some(status)
    }
}

impl Cluster {
    pub fn imported(&self) -> Option<&Imported> {
        self.memories.get()
    }

    /// Why an object cannot be reconciled until more of the real cluster is there.
    pub(crate) fn gap_of(&self, object: &ObjectRef) -> Option<&Gap> {
        let mut gaps = self.imported()?.gaps.iter();
        gaps.find(|gap| gap.needed_by == *object && !gap.is_made_up && self.store.get(&gap.missing).is_none())
    }
}
