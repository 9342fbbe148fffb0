//! The processes of containers, their logs, and the volumes that they share.

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::views::Pod;
use sai_shell::{Files, Image, Run, Tree};
use serde_json::Value;

use super::{Process, Processes};
use crate::cluster::{Cluster, Write};

/// Where a volume's files lie within its own [`Files`].
const VOLUME_ROOT: &str = "/volume";

#[derive(Clone, Debug)]
pub(crate) struct ContainerProcess {
    pub pod: ObjectRef,
    /// The container's `restartCount` when it started.
    pub restarts: i64,
    pub progress: Progress,
    pub mounts: Vec<Mount>,
    /// The log of its run before the last restart.
    pub previous_log: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) enum Progress {
    Running(Box<Process>),
    /// It has exited or was stopped.
    Ended(Box<Run>),
}

/// A volume that containers can write. It goes with the object that has this uid.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Volume {
    pub owner: String,
    pub name: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Mount {
    volume: Volume,
    /// Within the volume's files, and within the container's.
    source: String,
    target: String,
    /// What each of the two held when they were last made the same.
    seen: Option<(Tree, Tree)>,
}

impl Mount {
    pub fn new(volume: Volume, sub_path: &str, target: &str) -> Mount {
        let source = sai_shell::resolve("/", &format!("{VOLUME_ROOT}/{sub_path}"));
        Mount { volume, source, target: target.to_owned(), seen: None }
    }
}

impl ContainerProcess {
    pub fn run(&self) -> &Run {
        match &self.progress {
            Progress::Running(process) => &process.machine.run,
            Progress::Ended(run) => run,
        }
    }
}

impl Processes {
    /// Takes a container's process out while it runs.
    pub fn take(&mut self, pod: &Pod, container: &str) -> Option<ContainerProcess> {
        let key = (pod.uid().to_owned(), container.to_owned());
        self.waiting.remove(&key);
        Rc::make_mut(&mut self.containers).remove(&key).map(Rc::unwrap_or_clone)
    }

    pub fn put(&mut self, pod: &Pod, container: &str, process: ContainerProcess) {
        let key = (pod.uid().to_owned(), container.to_owned());
        if matches!(&process.progress, Progress::Running(process) if process.is_awaiting() && process.machine.run.ending.is_none())
        {
            self.waiting.insert(key.clone());
        }
        Rc::make_mut(&mut self.containers).insert(key, Rc::new(process));
    }

    pub fn of(&self, pod: &Pod, container: &str) -> Option<&ContainerProcess> {
        self.containers.get(&(pod.uid().to_owned(), container.to_owned())).map(Rc::as_ref)
    }

    /// Gives a container what others have written to its volumes, and says whether there was any.
    pub fn read_volumes(&self, mounts: &mut [Mount], files: &mut Files) -> bool {
        let mut has_changed = false;
        for mount in mounts {
            let tree = self.volumes.get(&mount.volume).map(|volume| volume.tree(&mount.source)).unwrap_or_default();
            if mount.seen.as_ref().is_none_or(|(seen, _)| *seen != tree) {
                files.graft(&mount.target, &tree);
                mount.seen = Some((tree, files.tree(&mount.target)));
                has_changed = true;
            }
        }
        has_changed
    }

    pub fn write_volumes(&mut self, mounts: &mut [Mount], files: &Files) {
        for mount in mounts {
            let tree = files.tree(&mount.target);
            if mount.seen.as_ref().is_none_or(|(_, seen)| *seen != tree) {
                let volume = Rc::make_mut(&mut self.volumes).entry(mount.volume.clone());
                let volume = Rc::make_mut(volume.or_insert_with(|| Rc::new(Files::new("/", Image::Empty))));
                volume.graft(&mount.source, &tree);
                mount.seen = Some((volume.tree(&mount.source), tree));
            }
        }
    }

    /// Drops what belonged to an object that has gone.
    pub fn note(&mut self, write: &Write) {
        let (Some(gone), None) = (&write.before, &write.after) else { return };
        let uid = Pod::of(gone).uid().to_owned();
        let containers = self.containers.range((uid.clone(), String::new())..).map(|(key, _)| key.clone());
        for key in containers.take_while(|key| key.0 == uid).collect::<Vec<_>>() {
            Rc::make_mut(&mut self.containers).remove(&key);
            self.waiting.remove(&key);
        }
        let volumes =
            self.volumes.range(Volume { owner: uid.clone(), name: String::new() }..).map(|(key, _)| key.clone());
        for key in volumes.take_while(|key| key.owner == uid).collect::<Vec<_>>() {
            Rc::make_mut(&mut self.volumes).remove(&key);
        }
    }
}

impl Cluster {
    /// What a container's process has done, also once it has ended.
    pub(crate) fn run_of(&self, pod: &Value, container: &str) -> Option<&Run> {
        self.processes.of(Pod::of(pod), container).map(ContainerProcess::run)
    }

    /// What one container has printed since it last started.
    pub fn container_logs(&self, pod: &Value, container: &str) -> String {
        let of_process = || self.run_of(pod, container).map(|run| run.log.clone());
        self.own_log(Pod::of(pod)).or_else(of_process).unwrap_or_default()
    }

    /// What it printed before that, if it has been restarted.
    pub fn previous_logs(&self, pod: &Value, container: &str) -> Option<String> {
        self.processes.of(Pod::of(pod), container)?.previous_log.clone()
    }

    /// The log of a pod's first container that has a process. Argo's executor has none.
    pub fn logs_of(&self, pod: &Value) -> String {
        let mut runs =
            Pod::of(pod).spec().containers().iter().filter_map(|container| self.run_of(pod, container.name()));
        runs.next().map(|run| run.log.clone()).unwrap_or_default()
    }

    /// The pods in which a command that waits would print or end.
    pub(crate) fn pods_with_news(&self) -> Vec<ObjectRef> {
        let waiting = self.processes.waiting.iter().filter_map(|key| self.processes.containers.get(key));
        let has_news = |container: &&Rc<ContainerProcess>| {
            !self.is_held(&container.pod)
                && matches!(&container.progress, Progress::Running(process) if process.has_news(self))
        };
        waiting.filter(has_news).map(|container| container.pod.clone()).collect()
    }
}
