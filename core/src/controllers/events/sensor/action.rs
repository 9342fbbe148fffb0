//! What a trigger does: writes an object, runs `argo`, sends a request or logs.
//!
//! Upstream: `triggerOne` in `pkg/sensors/listener.go`; `Execute` in `pkg/sensors/triggers/standard-k8s`, `argo-workflow`
//! and `log`.

use sai_kinds::admission::Refusal;
use sai_kinds::events::{ObjectOperation, WorkflowOperation};
use sai_kinds::views::{ConfigMap, KubernetesTrigger, Object, Trigger, TriggerSource, Workflow, WorkflowTrigger};
use sai_kinds::{ObjectRef, served};
use sai_lang::json::{Json, merge_patch};
use sai_lang::yaml;
use serde_json::Value;

use super::parameters::{self, Stop};
use super::{Events, Pass};
use crate::api::admit::{self, Plan};
use crate::api::merge;
use crate::cluster::apply;
use crate::cluster::process::Caller;
use crate::controllers::events::program::{self, ask};
use crate::controllers::events::{Fate, korean};
use crate::step::Choice;
use crate::store::Store;

const FOREIGN_TRIGGERS: &str =
    "awsLambda azureEventHubs azureServiceBus custom email kafka nats openWhisk pulsar slack";
const FOREIGN_SOURCES: [&str; 4] = ["s3", "file", "url", "git"];

/// What came of it, and the object whose labels a policy can watch.
type Done = (Fate, Option<ObjectRef>);

impl Pass<'_, '_> {
    pub(super) fn act(&mut self, declared: &Trigger, events: &Events) -> Result<Done, Stop> {
        let mut template = declared.template().clone();
        parameters::apply(self.ctx, template.json_mut(), declared.parameters(), events)?;
        let trigger = template.name().to_owned();
        if let Some(k8s) = template.k8s().present() {
            self.write(trigger, k8s, events)
        } else if let Some(workflow) = template.argo_workflow().present() {
            self.run_argo(trigger, workflow, events)
        } else if let Some(http) = template.http().present() {
            Ok((self.request(trigger, http, declared.policy().status(), events)?, None))
        } else if let Some(kind) = FOREIGN_TRIGGERS.split(' ').find(|kind| !template.json()[kind].is_null()) {
            let (subject, question) = (format!("{} {trigger}", self.target), korean::foreign_trigger(&trigger, kind));
            Ok((self.as_told(trigger, &subject, question)?, None))
        } else if template.has_log() {
            for (dependency, event) in events {
                program::log(self.ctx, self.pod, "info", &event.data, ("dependencyName", dependency));
            }
            Ok((Fate::Logged { trigger }, None))
        } else {
            Err(format!("invalid trigger {trigger}, could not find an implementation").into())
        }
    }

    pub(super) fn as_told(&mut self, trigger: String, subject: &str, question: String) -> Result<Fate, Stop> {
        match self.ctx.outcome(subject, question, &[Choice::SUCCEEDS, Choice::FAILS]).ok_or(Stop::Held)? {
            Choice::SUCCEEDS => Ok(Fate::AssumedDone { trigger }),
            _ => Err("failed to execute trigger".to_owned().into()),
        }
    }

    fn fetch(&mut self, trigger: &str, source: &TriggerSource) -> Result<Value, Stop> {
        if let Some(kind) = FOREIGN_SOURCES.into_iter().find(|kind| !source.json()[kind].is_null()) {
            return Err(ask(self.ctx, korean::foreign_source(trigger, kind)).into());
        }
        let text = match source.configmap().present() {
            _ if source.has_inline() => source.inline().to_owned(),
            Some(key) => program::mounted(self.ctx, ConfigMap::KIND, &self.target.namespace, key)?,
            None if source.has_resource() => return has_kind(source.resource().clone()),
            None => return Err("unknown artifact location".to_owned().into()),
        };
        let documents =
            yaml::parse(&text).map_err(|problems| problems.first().map(|it| it.message.clone()).unwrap_or_default())?;
        has_kind(documents.into_iter().next().map(|document| document.value).unwrap_or_default())
    }

    fn label(&self, object: &mut Object, trigger: &str) {
        object.set_label("events.argoproj.io/sensor", &self.target.name);
        object.set_label("events.argoproj.io/trigger", trigger);
        object.set_label("events.argoproj.io/action-timestamp", (self.ctx.now().unix_seconds() * 1000).to_string());
    }

    fn write(&mut self, trigger: String, k8s: &KubernetesTrigger, events: &Events) -> Result<Done, Stop> {
        let operation = k8s.operation().unwrap_or(ObjectOperation::Create);
        let mut manifest = self.fetch(&trigger, k8s.source())?;
        if k8s.live_object() && operation == ObjectOperation::Update {
            let named = ObjectRef::of(&manifest);
            if named.namespace.is_empty() && served::is_namespaced(&named.kind) {
                return Err("resource namespace must be specified for fetching live object".to_owned().into());
            }
            manifest = Value::clone(&*self.ctx.get(&named).ok_or_else(|| format!("{:?} not found", named.name))?);
        }
        parameters::apply(self.ctx, &mut manifest, k8s.parameters(), events)?;
        let mut manifest = Object::from(manifest);
        if manifest.namespace().is_empty() && served::is_namespaced(&manifest.reference().kind) {
            manifest.metadata_mut().set_namespace(&self.target.namespace);
        }
        let failed = |why: &dyn std::fmt::Display| Stop::Failed(format!("failed to execute trigger, {why}"));
        if operation == ObjectOperation::Create {
            self.label(&mut manifest, &trigger);
        } else if manifest.name().is_empty() {
            return Err(failed(&"failed to retrieve existing object. err: name is required"));
        }
        let (object, live) = (manifest.reference(), self.ctx.get(&manifest.reference()));
        let (verb, wanted, live) = match (operation, live) {
            (ObjectOperation::Delete, None) => return Ok((Fate::NothingToDelete { trigger, object }, None)),
            (ObjectOperation::Delete, Some(_)) => {
                self.ctx.delete(&object);
                return Ok((Fate::Wrote { trigger, verb: "delete", object }, None));
            }
            (ObjectOperation::Create, _) | (_, None) => ("create", manifest.json().clone(), None),
            (ObjectOperation::Update, Some(live)) => ("update", patched(&live, manifest.json(), "")?, Some(live)),
            (ObjectOperation::Patch, Some(live)) => {
                ("patch", patched(&live, manifest.json(), k8s.patch_strategy())?, Some(live))
            }
        };
        let applied =
            plan(self.ctx.store(), wanted, live).and_then(|plan| apply::commit(self.ctx, plan, manifest.json()));
        let object = match applied {
            Ok(applied) => ObjectRef::of(&applied.object),
            Err(refusal) if refusal.is_bound() => return Err(ask(self.ctx, refusal.korean()).into()),
            Err(refusal) => return Err(failed(&refusal)),
        };
        Ok((Fate::Wrote { trigger, verb, object: object.clone() }, Some(object)))
    }

    fn run_argo(&mut self, trigger: String, declared: &WorkflowTrigger, events: &Events) -> Result<Done, Stop> {
        let mut manifest = self.fetch(&trigger, declared.source())?;
        parameters::apply(self.ctx, &mut manifest, declared.parameters(), events)?;
        let (mut manifest, operation) =
            (Object::from(manifest), declared.operation().unwrap_or(WorkflowOperation::Submit));
        let failed = |why: &str| Stop::Failed(format!("failed to execute trigger, {why}"));
        let (name, verb) = (manifest.name().to_owned(), operation.to_string());
        let namespace =
            Some(manifest.namespace()).filter(|it| !it.is_empty()).unwrap_or(&self.target.namespace).to_owned();
        let line = match (operation, manifest.kind().to_lowercase().as_str()) {
            (WorkflowOperation::Submit, _) if name.is_empty() && !manifest.wants_generated_name() => {
                return Err(failed("failed to trigger the workflow, neither name nor generateName is given"));
            }
            (WorkflowOperation::Submit, _) => {
                self.label(&mut manifest, &trigger);
                vec![verb.clone(), "-".to_owned()]
            }
            _ if name.is_empty() => {
                return Err(failed(&format!("failed to execute the workflow {verb} operation, no name is given")));
            }
            (WorkflowOperation::SubmitFrom, kind @ ("cronworkflow" | "workflowtemplate")) => {
                vec!["submit".to_owned(), "--from".to_owned(), format!("{kind}/{name}")]
            }
            (WorkflowOperation::SubmitFrom, _) => return Err(failed(&format!("invalid kind {}", manifest.kind()))),
            _ => vec![verb.clone(), name.clone()],
        };
        let mut words = vec!["argo".to_owned()];
        words.extend(line.into_iter().chain(declared.args().to_vec()));
        let command = words.join(" ");
        words.extend(["-n".to_owned(), namespace.clone()]);
        let caller = Caller {
            pod: Some(self.pod.reference()),
            folder: "/".into(),
            stdin: manifest.json().to_string(),
            job: None,
        };
        match (self.ctx.commands.run)(self.ctx, &words, caller) {
            Ok(_) => {}
            // Only the simulator refuses with nothing printed.
            Err(error) if error.printed.is_empty() => return Err(ask(self.ctx, error.help).into()),
            Err(error) => {
                return Err(failed(&format!(
                    "failed to execute {verb} command for workflow {name}, {}",
                    error.printed.trim()
                )));
            }
        }
        // After `submit` the Sensor has its Workflow in a form that its policy cannot read. After any other operation it
        // looks the name up, and so reports a `submit-from` as failed though the Workflow runs.
        let named = (operation != WorkflowOperation::Submit).then(|| Workflow::address(&namespace, &name));
        if named.as_ref().is_some_and(|named| self.ctx.get(named).is_none()) {
            self.tell(events.values(), Fate::Ran { trigger, command });
            return Err(failed(&format!("workflows.argoproj.io {name:?} not found")));
        }
        Ok((Fate::Ran { trigger, command }, named))
    }
}

fn has_kind(manifest: Value) -> Result<Value, Stop> {
    if Object::of(&manifest).has_kind() { Ok(manifest) } else { Err("Object 'Kind' is missing".to_owned().into()) }
}

fn patched(live: &Value, patch: &Value, strategy: &str) -> Result<Value, Stop> {
    let schema = admit::strategic_schema(live.kind()).filter(|_| strategy == "application/strategic-merge-patch+json");
    if schema.is_some() {
        return Ok(merge::three_way(&Value::Null, patch, live, schema));
    }
    if !["", "application/merge-patch+json"].contains(&strategy) {
        return Err(format!("failed to execute trigger, the server refuses this body as {strategy}").into());
    }
    let mut object = live.clone();
    merge_patch(&mut object, patch);
    Ok(object)
}

/// Unlike kubectl, the Sensor's client lets the API server drop the fields that it does not know.
fn plan(store: &Store, mut wanted: Value, live: Option<std::rc::Rc<Value>>) -> Result<Plan, Refusal> {
    loop {
        let planned = match &live {
            None => admit::plan_create(store, &wanted, wanted.namespace()),
            Some(live) => admit::updated_object(live, wanted.clone(), false).map(|object| Plan {
                is_unchanged: object == **live,
                object,
                live: Some(live.clone()),
            }),
        };
        match planned {
            Err(refusal) if refusal.unknown_fields().filter(|path| wanted.unset(path).is_some()).count() > 0 => {}
            planned => return planned,
        }
    }
}
