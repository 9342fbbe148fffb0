//! What can be told of a template, a step or a spec from its fields alone.

use super::{NodePhase, NodeType};
use crate::views::{Hook, List, Step, Template, VolumeMount, Workflow, WorkflowSpec};

crate::words! {
    /// Spelt as Argo's messages spell them.
    pub enum TemplateType { Container, ContainerSet, Steps, Dag = "DAG", Script, Resource, Data, Suspend, Http = "HTTP", Plugin }
}

impl TemplateType {
    /// The field of a template that gives it this type.
    pub fn field(self) -> &'static str {
        match self {
            Self::Container => "container",
            Self::ContainerSet => "containerSet",
            Self::Steps => "steps",
            Self::Dag => "dag",
            Self::Script => "script",
            Self::Resource => "resource",
            Self::Data => "data",
            Self::Suspend => "suspend",
            Self::Http => "http",
            Self::Plugin => "plugin",
        }
    }

    pub fn has_pod(self) -> bool {
        matches!(self, Self::Container | Self::ContainerSet | Self::Script | Self::Resource | Self::Data)
    }

    /// It does work of its own.
    pub fn is_leaf(self) -> bool {
        self.has_pod() || matches!(self, Self::Http | Self::Plugin)
    }

    /// It calls other templates.
    pub fn has_members(self) -> bool {
        matches!(self, Self::Steps | Self::Dag)
    }

    pub fn node_type(self) -> NodeType {
        match self {
            Self::Container | Self::ContainerSet | Self::Script | Self::Resource | Self::Data => NodeType::Pod,
            Self::Steps => NodeType::Steps,
            Self::Dag => NodeType::Dag,
            Self::Suspend => NodeType::Suspend,
            Self::Http => NodeType::Http,
            Self::Plugin => NodeType::Plugin,
        }
    }
}

/// The container whose exit code and output are a pod's.
pub const MAIN: &str = "main";
/// The hook that runs at the end, and needs no expression.
pub const EXIT_HOOK: &str = "exit";

impl Template {
    /// A valid template has exactly one.
    pub fn types(&self) -> impl Iterator<Item = TemplateType> {
        let is_set = |kind: &TemplateType| self.json().get(kind.field()).is_some_and(|body| !body.is_null());
        TemplateType::ALL.iter().copied().filter(is_set)
    }

    pub fn template_type(&self) -> Option<TemplateType> {
        self.types().next()
    }

    pub fn is(&self, question: fn(TemplateType) -> bool) -> bool {
        self.template_type().is_some_and(question)
    }

    /// The steps of every group, or the tasks.
    pub fn members(&self) -> impl Iterator<Item = &Step> {
        self.steps().iter().flatten().chain(self.dag().tasks().iter().map(|task| &**task))
    }

    /// The mounts that the executor shares with the main container.
    pub fn volume_mounts(&self) -> &List<VolumeMount> {
        match self.template_type() {
            Some(TemplateType::Script) => self.script().volume_mounts(),
            Some(TemplateType::ContainerSet) => self.container_set().volume_mounts(),
            _ => self.container().volume_mounts(),
        }
    }

    /// Whether a path of the main container lies in one of those mounts.
    pub fn has_volume_at(&self, path: &str) -> bool {
        self.volume_mounts().iter().any(|mount| mount.covers(path))
    }

    pub fn is_main_container(&self, name: &str) -> bool {
        match self.container_set().present() {
            Some(set) => set.containers().iter().any(|container| container.name() == name),
            None => name == MAIN,
        }
    }

    /// Whether its node offers `outputs.result` and `exitCode`.
    pub fn has_result(&self) -> bool {
        self.is(TemplateType::is_leaf) && !self.has_resource() && self.is_main_container(MAIN)
    }
}

impl VolumeMount {
    pub fn covers(&self, path: &str) -> bool {
        let rest = path.strip_prefix(self.mount_path().trim_end_matches('/'));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

impl Step {
    /// Its `withItems`.
    pub fn items(&self) -> &[serde_json::Value] {
        self.with_items().as_array().map_or(&[], Vec::as_slice)
    }

    pub fn is_loop(&self) -> bool {
        !self.items().is_empty() || !self.with_param().is_empty() || self.has_with_sequence()
    }

    pub fn continues_on(&self, phase: NodePhase) -> bool {
        match phase {
            NodePhase::Failed => self.continue_on().failed(),
            NodePhase::Error => self.continue_on().error(),
            _ => false,
        }
    }

    pub fn has_exit_hook(&self) -> bool {
        !self.on_exit().is_empty() || self.hooks().contains_key(EXIT_HOOK)
    }

    pub fn lifecycle_hooks(&self) -> impl Iterator<Item = (&str, &Hook)> {
        self.hooks().iter().filter(|(name, _)| *name != EXIT_HOOK)
    }

    pub fn has_lifecycle_hooks(&self) -> bool {
        self.lifecycle_hooks().next().is_some()
    }
}

impl Workflow {
    /// Its own spec, or the one joined with its `workflowTemplateRef`.
    pub fn running_spec(&self) -> &WorkflowSpec {
        self.status().stored_workflow_template_spec().present().unwrap_or(self.spec())
    }

    pub fn is_completed(&self) -> bool {
        self.status().phase().is_some_and(super::WorkflowPhase::is_completed)
    }

    pub fn is_suspended(&self) -> bool {
        self.spec().suspend() || self.status().nodes().values().any(|node| node.is_active_suspend())
    }
}
