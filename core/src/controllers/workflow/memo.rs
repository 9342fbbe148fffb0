//! What one reconcile of a Workflow leaves for the next, so that the cost of each follows what has changed and not the
//! size of the Workflow. The real controller has no such thing.
//!
//! All of it can be worked out again from the objects. It is used only while nobody else has written the Workflow and
//! its WorkflowTemplates are all still there.

use std::collections::BTreeMap;
use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::views::{Arguments, Pod, Template, Workflow};
use sai_kinds::workflow::keys;
use sai_lang::tags::Variables;

use super::agenda::Agenda;
use super::dag::Tasks;
use super::index::Index;
use super::scope::LocalScope;
use super::templates::{Resolved, Templates};
use crate::cluster::Context;
use sai_kinds::workflow::executor;

/// Words that make a template's tags come out differently from one reconcile to the next.
const VOLATILE_WORDS: [&str; 4] = ["duration", "now", "configMapKeyRef", "sprig.ago"];

/// Whether this JSON must be filled anew each time.
pub(super) fn is_volatile(text: &str) -> bool {
    let mut tags = text.split("{{").skip(1).map(|rest| rest.split("}}").next().unwrap_or(rest));
    text.contains("\"valueFrom\":{\"configMapKeyRef\"")
        || tags.any(|tag| VOLATILE_WORDS.iter().any(|w| tag.contains(w)))
}

/// How far a running `steps` or `dag` template has come.
#[derive(Clone, Default)]
pub(super) struct Walk {
    /// The filled template that all the rest was made from, and the same as JSON.
    pub template: Rc<Template>,
    pub text: Rc<str>,
    pub tasks: Option<Rc<Tasks>>,
    /// The leading groups of steps in which nothing more can happen, and what they offer to the later ones.
    pub sealed_groups: usize,
    pub sealed_scope: Option<Rc<LocalScope>>,
    /// By the id of a group or a task.
    pub agendas: BTreeMap<String, Agenda>,
}

/// What rests on the Workflow's variables, by node id.
#[derive(Clone, Default)]
pub(super) struct Filled {
    /// The variables, but for `workflow.duration`.
    pub globals: Variables,
    /// Each running `steps` or `dag` template with the arguments that filled it.
    pub templates: BTreeMap<String, (Arguments, Resolved)>,
    pub walks: BTreeMap<String, Walk>,
}

/// The pods that are still to be read or cleaned up.
#[derive(Clone, Default)]
pub(super) struct Pods {
    /// By node id.
    pub open: BTreeMap<String, ObjectRef>,
    /// About what all of the Workflow's pods hold.
    pub bytes: usize,
}

impl Pods {
    pub fn add(&mut self, pod: &Pod) {
        self.bytes += executor::template_text(pod).len();
        if let Some(id) = pod.annotation(keys::NODE_ID) {
            self.open.insert(id.to_owned(), pod.reference());
        }
    }
}

#[derive(Clone)]
pub(super) struct Memo {
    /// The `resourceVersion` of the Workflow that it describes.
    pub version: String,
    pub index: Index,
    pub templates: Templates,
    pub pods: Pods,
    pub filled: Filled,
}

impl Memo {
    /// The memo of this Workflow as it is now, which is made afresh if none holds.
    pub fn take(ctx: &mut Context, target: &ObjectRef, workflow: &Workflow) -> Memo {
        let kept = Memo::forget(ctx, target).map(Rc::unwrap_or_clone);
        let holds = |memo: &Memo| {
            memo.version == workflow.metadata().resource_version() && memo.templates.sources_exist(ctx.store())
        };
        if let Some(memo) = kept.filter(holds) {
            return memo;
        }
        let mut pods = Pods::default();
        ctx.store().owned_by(workflow.json(), Pod::KIND).iter().for_each(|pod| pods.add(Pod::of(pod)));
        ctx.work += workflow.status().nodes().len();
        Memo {
            version: String::new(),
            index: Index::of(workflow.status().nodes().iter()),
            templates: Templates::new(workflow, workflow.running_spec().templates()),
            pods,
            filled: Filled::default(),
        }
    }

    pub fn keep(self, ctx: &mut Context, target: &ObjectRef) {
        Rc::make_mut(&mut ctx.cluster.memos).insert(target.clone(), Rc::new(self));
    }

    pub fn forget(ctx: &mut Context, target: &ObjectRef) -> Option<Rc<Memo>> {
        Rc::make_mut(&mut ctx.cluster.memos).remove(target)?.downcast().ok()
    }
}
