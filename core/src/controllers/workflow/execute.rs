//! Runs one call of a template as far as it can go now. Every reconcile walks down from the entrypoint again.
//!
//! Upstream: `executeTemplate` in `workflow/controller/operator.go`.

use std::rc::Rc;

use sai_lang::allowance::weight;
use sai_lang::json::{Json, merge_patch, plain};
use sai_lang::tags::{Require, Variables};
use serde_json::Value;

use super::MAX_CALL_DEPTH;
use super::nodes::{is_fulfilled, pod_name};
use super::operation::{Call, Frame, Operation, Stop};
use super::parameters::{self, define};
use super::templates::{self, Library, Resolved, type_of};
use crate::reason::workflow::WorkflowReason;

pub(super) const TOO_DEEP: &str = "Maximum recursion depth exceeded. \
    See https://argo-workflows.readthedocs.io/en/latest/scaling/#maximum-recursion-depth";
const FAILED_FAST: &str = "template has failed or errored children and failFast enabled";

impl Operation<'_, '_> {
    pub fn execute(&mut self, call: &Call) -> Result<(), Stop> {
        if self.depth + 1 >= MAX_CALL_DEPTH {
            self.add_node(call, "Skipped", "Pending", "");
            if self.mark(&call.id, "Error", Some(TOO_DEEP)) {
                self.say(WorkflowReason::TooDeep { node: self.nodes.label(&call.id), depth: MAX_CALL_DEPTH });
            }
            return Err(Stop::TooDeep);
        }
        let resolved = match self.prepare(call) {
            Ok(Some(resolved)) => resolved,
            Ok(None) => return Ok(()),
            Err(Stop::Error(message)) => {
                self.reject(call, &message);
                return Err(Stop::Error(message));
            }
            Err(stop) => return Err(stop),
        };
        self.depth += 1;
        let result = match self.retry_strategy(&resolved.template).cloned() {
            Some(strategy) => self.run_with_retries(call, &resolved, &strategy),
            None => self.run(call, &resolved),
        };
        self.depth -= 1;
        result
    }

    fn retry_strategy<'s>(&'s self, template: &'s Value) -> Option<&'s Value> {
        template.get("retryStrategy").or(self.spec.get("retryStrategy")).filter(|strategy| strategy.is_object())
    }

    pub fn resolve(&mut self, frame: &Frame, step: &Value) -> Result<Resolved, String> {
        let resolved = self.templates.resolve(&self.ctx.cluster.store, frame.library.as_ref(), step);
        let library = Library::of(step.at("templateRef")).or_else(|| frame.library.clone());
        if let (Err(message), Some(library)) = (&resolved, library) {
            self.say(WorkflowReason::SourceGone { library: library.name, message: message.clone() });
        }
        resolved
    }

    /// The call's template with its tags filled, or `None` if its node is done.
    fn prepare(&mut self, call: &Call) -> Result<Option<Resolved>, Stop> {
        let resolved = self.resolve(call.frame, call.step)?;
        if self.nodes.is_fulfilled(&call.id) {
            return Ok(None);
        }
        self.spend_on(&resolved.template)?;
        self.spend(call.name.len().saturating_mul(2) + self.spec.get("templateDefaults").map_or(0, weight))?;
        let mut template = self.with_defaults(&resolved.template);
        // The timeout comes first, or a full `parallelism` would keep a stuck pod from ever timing out.
        self.check_timeout(call, &template)?;
        self.check_parallelism(call, &template)?;
        if !self.nodes.exists(&call.id) {
            self.make_room(1)?;
            self.check_call_fields(call, &template)?;
            self.note_stale_copy(call, &resolved);
        }
        let mut locals = Variables::new();
        define(&mut locals, "node.name", &call.name);
        define(&mut locals, format!("{}.name", call.frame.family()), call.step.text("name"));
        if self.retry_strategy(&template).is_none() {
            self.define_pod_name(&mut locals, call, &template);
        }
        parameters::bind_inputs(&mut template, call.step.at("arguments"))?;
        self.read_config_maps(&mut template)?;
        self.spend_on(template.at("inputs"))?;
        self.fill(&[&locals], |scope| parameters::fill_template(&mut template, scope))?;
        Ok(Some(Resolved { template: Rc::new(template), ..resolved }))
    }

    pub fn define_pod_name(&self, locals: &mut Variables, call: &Call, template: &Value) {
        if matches!(type_of(template), "container" | "script") {
            define(locals, "pod.name", pod_name(&self.target.name, &call.name, template.text("name")));
        }
    }

    /// Reads the inputs that name a ConfigMap.
    fn read_config_maps(&mut self, template: &mut Value) -> Result<(), Stop> {
        let inputs = template.pointer_mut("/inputs/parameters").and_then(Value::as_array_mut);
        for input in inputs.into_iter().flatten().filter(|input| input.has("valueFrom.configMapKeyRef")) {
            // A tag that cannot be filled leaves a name that no ConfigMap has, which is reported below.
            self.in_scope(&[], |scope| scope.fill(input, Require::Nothing))?.ok();
            let value =
                parameters::from_config_map(self.ctx.store(), &self.target.namespace, input).map_err(|error| {
                    format!("unable to retrieve inputs.parameters.{} from ConfigMap: {error}", input.text("name"))
                })?;
            self.spend(value.len())?;
            input.set("value", value);
        }
        Ok(())
    }

    fn with_defaults(&self, template: &Value) -> Value {
        let Some(defaults) = self.spec.get("templateDefaults") else { return template.clone() };
        let mut merged = defaults.clone();
        for other in templates::types(defaults).filter(|kind| *kind != type_of(template)) {
            merged.unset(other);
        }
        merge_patch(&mut merged, template);
        for list in ["container.env", "script.env"].into_iter().filter(|list| template.has(list)) {
            let inherited = defaults.items(list).iter();
            for variable in inherited.filter(|item| templates::named(template.items(list), item.text("name")).is_none())
            {
                merged.push(list, variable.clone());
            }
        }
        merged
    }

    /// Points out a node that starts from a stored copy which the live object no longer matches.
    pub fn note_stale_copy(&mut self, call: &Call, stored: &Resolved) {
        let library = stored.library.clone().or_else(|| Library::of(self.spec.at("workflowTemplateRef")));
        let template = stored.template.text("name").to_owned();
        let Some(library) = library.filter(|_| !call.step.has("inline")) else { return };
        let node = self.display_name(call);
        let reason = match library.template(self.ctx.store(), &self.target.namespace, &template) {
            Err(_) => WorkflowReason::StoredCopyOutlivesSource { node, library: library.name, template },
            Ok(live) => {
                let Some((field, stored, live)) = templates::first_difference(&stored.template, live, "") else {
                    return;
                };
                let (stored, live) = (plain(stored), plain(live));
                WorkflowReason::StoredCopyUsed { node, library: library.name, template, field, stored, live }
            }
        };
        self.say(reason);
    }

    /// `timeout` covers the wait for a pod too. Once that runs, its own deadline takes over.
    fn check_timeout(&mut self, call: &Call, template: &Value) -> Result<(), Stop> {
        let seconds = parameters::seconds(template.at("timeout")).ok().flatten();
        let is_waiting = self.nodes.phase(&call.id) == "Pending" && self.pods.contains_key(&call.id);
        let started = self.nodes.get(&call.id).time("startedAt").filter(|_| is_waiting);
        let Some((seconds, started)) = seconds.zip(started) else { return Ok(()) };
        let Some(due) = self.due(started, seconds) else { return Ok(()) };
        if self.now() < due {
            self.ctx.wake_at(due);
            return Ok(());
        }
        if let Some(pod) = self.pods.get(&call.id) {
            self.ctx.delete(&sai_kinds::ObjectRef::of(pod));
        }
        self.mark(&call.id, "Failed", Some("timeout"));
        self.say(WorkflowReason::TimedOut { node: self.nodes.label(&call.id), seconds });
        Err(Stop::Timeout)
    }

    fn check_parallelism(&mut self, call: &Call, template: &Value) -> Result<(), Stop> {
        let own_limit = |template: &Value| template.int("parallelism").filter(|limit| *limit > 0);
        self.hold_at(self.spec.int("parallelism"), self.active_pods_in(None))?;
        if !self.nodes.exists(&call.id) {
            self.fail_fast(&call.frame.boundary, &call.frame.template)?;
            self.hold_at(own_limit(&call.frame.template), self.nodes.tally(&call.frame.boundary).active)
        } else if matches!(type_of(template), "steps" | "dag") {
            self.fail_fast(&call.id, template)?;
            self.hold_at(own_limit(template), self.active_pods_in(Some(&call.id)))
        } else {
            Ok(())
        }
    }

    fn active_pods_in(&self, boundary: Option<&str>) -> i64 {
        self.active_pods.get(&boundary.map(str::to_owned)).copied().unwrap_or(0)
    }

    fn hold_at(&mut self, limit: Option<i64>, active: i64) -> Result<(), Stop> {
        let Some(limit) = limit.filter(|limit| active >= *limit) else { return Ok(()) };
        self.say(WorkflowReason::ParallelismReached { limit, active });
        Err(Stop::Wait)
    }

    /// After a failure under a template's `failFast`, nothing more starts, and the template fails once its pods are done.
    fn fail_fast(&mut self, boundary: &str, template: &Value) -> Result<(), Stop> {
        if !template.flag("failFast") || self.nodes.tally(boundary).unsuccessful == 0 {
            return Ok(());
        }
        let active = self.active_pods_in(Some(boundary));
        self.say(WorkflowReason::FailedFast { node: self.nodes.label(boundary), active });
        if active == 0 && !is_fulfilled(self.nodes.phase(boundary)) {
            let groups = self.nodes.descendants(boundary).filter(|node| node.text("type") == "StepGroup");
            let last_group = groups.last().filter(|_| template.has("steps")).map(|group| group.text("id").to_owned());
            for id in last_group.iter().map(String::as_str).chain([boundary]) {
                self.mark(id, "Failed", Some(FAILED_FAST));
            }
        }
        Err(Stop::Wait)
    }

    /// Adds the node of a template that runs, and says whether it is new.
    pub fn start_node(&mut self, call: &Call, template: &Value, kind: &str, phase: &str) -> bool {
        let is_new = self.add_node(call, kind, phase, "");
        if is_new {
            self.nodes.set(&call.id, "inputs", template.at("inputs").clone());
        } else if let Some(name) = template["annotations"].get("workflows.argoproj.io/display-name") {
            self.nodes.set(&call.id, "displayName", name.clone());
        }
        is_new
    }

    /// Runs the body of a filled template, once.
    pub fn run(&mut self, call: &Call, resolved: &Resolved) -> Result<(), Stop> {
        let template = &resolved.template;
        let result = match type_of(template) {
            "container" | "script" if !template.flag("daemon") => self.run_pod(call, template),
            "suspend" => self.run_suspend(call, template),
            kind @ ("steps" | "dag") => {
                let frame = Frame {
                    boundary: call.id.clone(),
                    library: resolved.library.clone(),
                    template: template.clone(),
                    text: template.to_string().into(),
                    in_exit_handler: call.frame.in_exit_handler,
                };
                self.start_node(call, template, if kind == "dag" { "DAG" } else { "Steps" }, "Running");
                if kind == "dag" { self.run_dag(&call.name, &frame) } else { self.run_steps(&call.name, &frame) }
            }
            "" => Err(Stop::Error(format!("template '{}' type is unknown", template.text("name")))),
            kind => self.run_stand_in(call, template, if template.flag("daemon") { "daemon" } else { kind }),
        };
        if let Err(Stop::Error(message)) = &result {
            self.reject(call, message);
        }
        result
    }
}
