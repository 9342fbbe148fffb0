//! One object in one phase of a sync: gitops-engine's `syncTask`.

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::application::{DeletePolicy, OperationPhase, ResultCode, SyncPhase, hooks};
use sai_kinds::served;
use sai_kinds::views::{Object, TaskResult, omit_empty};
use serde_json::Value;

#[derive(Clone)]
pub(crate) struct Task {
    pub object: ObjectRef,
    pub phase: SyncPhase,
    pub wave: i64,
    /// `None` for an object to prune.
    pub target: Option<Rc<Value>>,
    /// As it was when this step began.
    pub live: Option<Rc<Value>>,
    pub is_hook: bool,
    /// Whether the live object was found to match its manifest.
    pub is_synced: bool,
    pub code: Option<ResultCode>,
    /// `None` until its wave comes. An object that was applied is Running until it is Healthy.
    pub state: Option<OperationPhase>,
    pub message: String,
}

impl Task {
    pub(super) fn new(phase: SyncPhase, target: Option<Rc<Value>>, live: Option<Rc<Value>>) -> Task {
        let either = target.as_deref().or(live.as_deref()).unwrap_or(&Value::Null);
        let (object, wave, is_hook) = (ObjectRef::of(either), hooks::wave(either), hooks::is_hook(either));
        Task {
            object,
            phase,
            wave,
            target,
            live,
            is_hook,
            is_synced: false,
            code: None,
            state: None,
            message: String::new(),
        }
    }

    /// The manifest, or else the live object.
    pub fn either(&self) -> &Value {
        self.target.as_deref().or(self.live.as_deref()).unwrap_or(&Value::Null)
    }

    /// Group, kind, namespace and name.
    pub fn key(&self) -> [&str; 4] {
        let object = Object::of(self.either());
        [object.group(), object.kind(), object.namespace(), object.name()]
    }

    pub fn stage(&self) -> (SyncPhase, i64) {
        (self.phase, self.wave)
    }

    pub fn is_prune(&self) -> bool {
        self.target.is_none()
    }

    pub fn is_pending(&self) -> bool {
        self.state.is_none()
    }

    pub fn is_running(&self) -> bool {
        self.state == Some(OperationPhase::Running)
    }

    pub fn is_completed(&self) -> bool {
        self.state.is_some_and(OperationPhase::is_completed)
    }

    pub fn has_failed(&self) -> bool {
        self.is_completed() && self.state != Some(OperationPhase::Succeeded)
    }

    /// Whether it is a hook that is there, and that this policy would delete.
    pub(super) fn is_deleted_by(&self, policy: DeletePolicy) -> bool {
        self.is_hook && self.live.is_some() && policy.holds_for(self.either())
    }

    /// How the operation's message names it.
    pub(super) fn spelling(&self) -> String {
        let [group, kind, _, name] = self.key();
        format!("{group}/{kind}/{name}")
    }

    pub(super) fn result(&self) -> TaskResult {
        let object = Object::of(self.either());
        TaskResult::build(|result| {
            result.name_after(object);
            // Unlike in `status.resources`, these two are there even when empty.
            result.set_group(object.group()).set_namespace(object.namespace());
            result
                .set_version(served::split(object.api_version()).1)
                .set_status(self.code)
                .set_message(omit_empty(self.message.as_str()));
            result
                .set_sync_phase(self.phase)
                .set_hook_phase(self.state)
                .set_hook_type(self.is_hook.then_some(self.phase));
        })
    }
}
