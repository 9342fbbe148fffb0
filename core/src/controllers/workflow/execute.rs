//! Runs one call of a template as far as it can go now. Every reconcile walks down from the entrypoint again.
//!
//! Upstream: `executeTemplate` in `workflow/controller/operator.go`.

use std::rc::Rc;

use sai_kinds::views::{RetryStrategy, Step, Template};
use sai_kinds::workflow::{NodePhase, NodeType, TemplateType, keys, pod_name};
use sai_lang::allowance::weight;
use sai_lang::json::plain;
use sai_lang::tags::{Require, Variables};

use super::MAX_CALL_DEPTH;
use super::memo::{Walk, is_volatile};
use super::operation::{Call, Frame, Operation, Stop};
use super::parameters::{self, define};
use super::templates::{self, Library, Resolved};
use crate::reason::workflow::WorkflowReason;

pub(super) const TOO_DEEP: &str = "Maximum recursion depth exceeded. \
    See https://argo-workflows.readthedocs.io/en/latest/scaling/#maximum-recursion-depth";
const BAD_DISPLAY_NAME: &str = r"displayName must match the regex ^[a-zA-Z0-9][a-zA-Z0-9\-\.]{0,61}[a-zA-Z0-9]$";

fn is_display_name(name: &str) -> bool {
    let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '.'));
    is_word && (2..=63).contains(&name.len()) && name.trim_matches(['-', '.']) == name
}

impl Operation<'_, '_> {
    pub fn execute(&mut self, call: &Call) -> Result<(), Stop> {
        if self.depth + 1 >= MAX_CALL_DEPTH {
            self.add_node(call, NodeType::Skipped, NodePhase::Pending);
            if self.mark_with(&call.id, NodePhase::Error, TOO_DEEP) {
                self.say(WorkflowReason::TooDeep { node: self.nodes.label(&call.id), depth: MAX_CALL_DEPTH });
            }
            return Err(Stop::TooDeep);
        }
        self.depth += 1;
        let result = self.execute_prepared(call);
        self.depth -= 1;
        if let Err(Stop::Error(message)) = &result {
            self.reject(call, message);
        }
        if self.nodes.get(&call.id).is_fulfilled() {
            self.filled.templates.remove(&call.id);
            self.release_locks_of(&call.id);
        }
        result
    }

    fn execute_prepared(&mut self, call: &Call) -> Result<(), Stop> {
        // The template is looked up even for a node that is done, so deleting its source makes that node an Error.
        let unfilled = self.resolve(call.frame, call.step)?;
        if self.nodes.get(&call.id).is_final() {
            return Ok(());
        }
        let resolved = self.prepare(call, &unfilled)?;
        let template = &*resolved.template;
        self.show_display_name(call, template)?;
        // The timeout comes first, or a full `parallelism` would keep a stuck pod from ever timing out.
        self.check_timeouts(call, template)?;
        self.check_parallelism(call, template)?;
        let is_new = !self.nodes.exists(&call.id);
        if is_new {
            self.make_room(1)?;
            self.check_call_fields(call, template)?;
            self.note_stale_copy(call, &unfilled);
        }
        // The cache is read only with the lock in hand, so that whoever waited finds what the holder has saved.
        if !self.acquire_node_locks(call, template)? {
            return Ok(());
        }
        if template.has_memoize()
            && !self.nodes.get(&call.id).has_memoization_status()
            && self.recall(call, template)?
        {
            return Ok(());
        }
        match self.retry_strategy(template).cloned() {
            Some(strategy) => self.run_with_retries(call, &resolved, &strategy),
            None => self.run(call, &resolved),
        }
    }

    pub fn retry_strategy<'s>(&'s self, template: &'s Template) -> Option<&'s RetryStrategy> {
        template.retry_strategy().present().or(self.spec.retry_strategy().present())
    }

    pub fn resolve(&mut self, frame: &Frame, step: &Step) -> Result<Resolved, String> {
        let resolved = self.templates.resolve(&self.ctx.cluster.store, frame.library.as_ref(), step);
        if let Err(message) = &resolved
            && let Some(library) = Library::of(step.template_ref()).or_else(|| frame.library.clone())
        {
            self.say(WorkflowReason::SourceGone { library: library.name, message: message.clone() });
        }
        resolved
    }

    /// The call's template with its defaults, its inputs and its tags filled.
    fn prepare(&mut self, call: &Call, unfilled: &Resolved) -> Result<Resolved, Stop> {
        let arguments = call.step.arguments();
        if let Some((_, known)) = self.filled.templates.get(&call.id).filter(|(given, _)| given == arguments) {
            return Ok(known.clone());
        }
        self.spend_on(unfilled.template.json())?;
        self.spend(call.name.len().saturating_mul(2) + weight(self.spec.template_defaults().json()))?;
        let mut template = templates::with_defaults(&unfilled.template, self.spec.template_defaults());
        let mut locals = Variables::new();
        define(&mut locals, "node.name", &call.name);
        define(&mut locals, format!("{}.name", call.frame.family()), call.step.name());
        if self.retry_strategy(&template).is_none() {
            self.define_pod_name(&mut locals, call, &template);
        }
        parameters::bind_inputs(&mut template, arguments)?;
        parameters::bind_artifacts(&mut template, arguments, true)?;
        let is_worth_keeping = template.is(TemplateType::has_members) && !is_volatile(&template.json().to_string());
        self.read_config_maps(&mut template)?;
        self.spend_on(template.inputs().json())?;
        self.fill(&[&locals], |scope| parameters::fill_template(&mut template, scope))?;
        let resolved = Resolved { template: Rc::new(template), library: unfilled.library.clone() };
        if is_worth_keeping && self.stated.is_empty() && !call.step.has_inline() {
            self.filled.templates.insert(call.id.clone(), (arguments.clone(), resolved.clone()));
        }
        Ok(resolved)
    }

    pub fn define_pod_name(&self, locals: &mut Variables, call: &Call, template: &Template) {
        if template.is(TemplateType::has_pod) {
            define(locals, "pod.name", pod_name(&self.target.name, &call.name, template.name()));
        }
    }

    /// Reads the inputs that name a ConfigMap.
    fn read_config_maps(&mut self, template: &mut Template) -> Result<(), Stop> {
        if !template.inputs().has_parameters() {
            return Ok(());
        }
        let inputs = template.inputs_mut().parameters_mut().iter_mut();
        for input in inputs.filter(|input| input.value_from().has_config_map_key_ref()) {
            // A tag that cannot be filled leaves a name that no ConfigMap has, which is reported below.
            self.in_scope(&[], |scope| scope.fill(input.json_mut(), Require::Nothing))?.ok();
            let value =
                parameters::from_config_map(self.ctx.store(), &self.target.namespace, input).map_err(|error| {
                    format!("unable to retrieve inputs.parameters.{} from ConfigMap: {error}", input.name())
                })?;
            self.spend(value.len())?;
            input.set_value(value);
        }
        Ok(())
    }

    /// A node takes its template's display name at the second look, so a bad one is met when the pod exists already.
    fn show_display_name(&mut self, call: &Call, template: &Template) -> Result<(), Stop> {
        let node = self.nodes.get(&call.id);
        match template.annotations().get(keys::DISPLAY_NAME).filter(|name| node.exists() && !name.is_empty()) {
            Some(name) if !is_display_name(name) => return Err(Stop::Error(BAD_DISPLAY_NAME.into())),
            Some(name) if name != node.display_name() => {
                self.nodes.edit(&call.id, |node| _ = node.set_display_name(name))
            }
            _ => {}
        }
        Ok(())
    }

    /// Points out a node that starts from a stored copy which the live object no longer matches.
    pub fn note_stale_copy(&mut self, call: &Call, stored: &Resolved) {
        let library = stored.library.clone().or_else(|| Library::of(self.spec.workflow_template_ref()));
        let Some(library) = library.filter(|_| !call.step.has_inline()) else { return };
        let (node, template) = (self.display_name(call), stored.template.name().to_owned());
        let (store, namespace) = (self.ctx.store(), &self.target.namespace);
        // A stored spec has its `podMetadata` beside its templates, not in them.
        let live = match stored.library {
            Some(_) => library.template_with_metadata(store, namespace, &template),
            None => library.template(store, namespace, &template).cloned(),
        };
        let reason = match &live {
            Err(_) => WorkflowReason::StoredCopyOutlivesSource { node, library: library.name, template },
            Ok(live) => {
                let difference = templates::first_difference(stored.template.json(), live.json(), "");
                let Some((field, stored, live)) = difference else { return };
                let (stored, live) = (plain(stored), plain(live));
                WorkflowReason::StoredCopyUsed { node, library: library.name, template, field, stored, live }
            }
        };
        self.say(reason);
    }

    /// Adds the node of a template that runs, and says whether it is new.
    pub fn start_node(&mut self, call: &Call, template: &Template, kind: NodeType, phase: NodePhase) -> bool {
        let is_new = self.add_node(call, kind, phase);
        if is_new && template.inputs().exists() {
            self.nodes.edit(&call.id, |node| _ = node.set_inputs(template.inputs()));
        }
        is_new
    }

    /// Adds the node of a template that must wait for a lock or look into a cache before it runs.
    pub fn start_pending(&mut self, call: &Call, template: &Template) {
        let own_kind = template.template_type().map_or(NodeType::Skipped, TemplateType::node_type);
        let kind = if self.retry_strategy(template).is_some() { NodeType::Retry } else { own_kind };
        self.start_node(call, template, kind, NodePhase::Pending);
    }

    /// Runs the body of a filled template, once.
    pub fn run(&mut self, call: &Call, resolved: &Resolved) -> Result<(), Stop> {
        let template = &resolved.template;
        let result = match template.template_type() {
            Some(kind @ (TemplateType::Data | TemplateType::Plugin)) => self.run_stand_in(call, template, kind),
            Some(TemplateType::Http) => self.run_http(call, template),
            Some(TemplateType::Suspend) => self.run_suspend(call, template),
            Some(kind @ (TemplateType::Steps | TemplateType::Dag)) => self.run_members(call, resolved, kind),
            Some(_) => self.run_pod(call, template),
            None => Err(Stop::Error(format!("template '{}' type is unknown", template.name()))),
        };
        if let Err(Stop::Error(message)) = &result {
            self.reject(call, message);
        }
        result
    }

    fn run_members(&mut self, call: &Call, resolved: &Resolved, kind: TemplateType) -> Result<(), Stop> {
        let template = resolved.template.clone();
        self.start_node(call, &template, kind.node_type(), NodePhase::Running);
        let known = self.filled.walks.remove(&call.id).filter(|walk| walk.template == template);
        let is_known = known.is_some();
        let mut walk = known.unwrap_or_else(|| Walk {
            template: template.clone(),
            text: template.json().to_string().into(),
            ..Walk::default()
        });
        let frame = Frame {
            boundary: call.id.clone(),
            library: resolved.library.clone(),
            template,
            // The controller looks the template up again by its name, and an inline one has none.
            text: if call.step.has_inline() { Rc::default() } else { walk.text.clone() },
            in_exit_handler: call.frame.in_exit_handler,
        };
        let result = match kind {
            TemplateType::Dag => self.run_dag(&call.name, &frame, &mut walk),
            _ => self.run_steps(&call.name, &frame, &mut walk),
        };
        if self.nodes.get(&call.id).is_final() {
            self.end_daemons(Some(&call.id));
        } else if is_known || !is_volatile(&walk.text) {
            self.filled.walks.insert(call.id.clone(), walk);
        }
        result
    }
}
