//! Which entry of the world's `programs` speaks for a program in one container.

use sai_kinds::ObjectRef;
use sai_kinds::views::{Job, Object, Pod, Template};
use sai_kinds::workflow::{executor, keys};
use sai_shell::Behaviour;

use super::{Subject, launch};
use crate::cluster::Cluster;
use crate::world::World;

const METRIC_NAME: &str = "analysisrun.argoproj.io/metric-name";

pub(super) struct Programs {
    /// The Workflow's template, or what stands for one. It holds no generated name.
    template: String,
    /// `TEMPLATE/CONTAINER`: the name under which the world may say how the container's command ends.
    pub script: String,
    /// The container's command, unless that is a shell.
    own_program: Option<String>,
    /// Counts from 0, and picks among a program's exit codes.
    attempt: usize,
}

/// The step or task that a Workflow's pod runs, without its item or attempt.
pub(super) fn step_name(pod: &Pod) -> Option<&str> {
    let node = pod.annotation(keys::NODE_NAME)?;
    let mut outside_brackets = node.rsplit('(').filter_map(|piece| piece.rsplit(')').next());
    outside_brackets.find_map(|piece| Some(piece.rsplit_once('.')?.1))
}

impl Programs {
    pub fn new(cluster: &Cluster, pod: &Pod, subject: &Subject, template: &Template, restarts: i64) -> Programs {
        let store = &cluster.store;
        let controller =
            |object: &Object| store.get(&ObjectRef::controller_of(object.json())?).map(|owner| Object::of(owner));
        let owner = controller(pod).unwrap_or(pod);
        // A ReplicaSet's name holds a hash.
        let named = if owner.kind() == "ReplicaSet" { controller(owner).unwrap_or(owner) } else { owner };
        let names = [
            template.name(),
            step_name(pod).unwrap_or_default(),
            named.annotation(METRIC_NAME).unwrap_or_default(),
            named.metadata().generate_name(),
            named.name(),
        ];
        let template = names.into_iter().find(|name| !name.is_empty()).unwrap_or_default().to_owned();
        let earlier_pods = || {
            let pods = store.owned_by(Job::cast(owner.json())?.json(), Pod::KIND);
            Some(pods.iter().take_while(|other| store.creation_order(other) < store.creation_order(pod.json())).count())
        };
        let earlier = executor::attempt(pod).or_else(earlier_pods).unwrap_or(0);
        let program = launch::command(subject.spec).first().and_then(|path| path.rsplit('/').next().map(str::to_owned));
        Programs {
            script: format!("{template}/{}", subject.spec.name()),
            template,
            own_program: program.filter(|name| !["sh", "ash", "dash", "bash"].contains(&name.as_str())),
            attempt: earlier.saturating_add(usize::try_from(restarts).unwrap_or(0)),
        }
    }

    /// An entry for this template wins over one for all.
    pub fn key(&self, world: &World, name: &str) -> Option<String> {
        let own = (self.own_program.as_deref() == Some(name)).then(|| self.script.clone());
        let mut keys = [format!("{}/{name}", self.template)].into_iter().chain(own).chain([name.to_owned()]);
        keys.find(|key| world.program(key).is_some())
    }

    pub fn behaviour(&self, world: &World, name: &str) -> Option<Behaviour> {
        Some(world.program(&self.key(world, name)?)?.behaviour(self.attempt))
    }
}
