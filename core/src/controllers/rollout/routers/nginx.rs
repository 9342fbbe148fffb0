//! NGINX: a second Ingress that copies the stable one, names the canary Service and carries the weight as an annotation.
//!
//! Upstream: `SetWeight` in `rollout/trafficrouting/nginx/nginx.go`.

use sai_kinds::{ObjectRef, is_controlled_by};
use sai_lang::json::{Json, object};
use serde_json::Value;

use crate::controllers::rollout::maps::{ANNOTATIONS, copy_entries, entries, items_mut};
use crate::controllers::rollout::pass::{Pass, create};
use crate::controllers::rollout::spec::Spec;

const CLASS: &str = "kubernetes.io/ingress.class";

pub fn has_default_class(ingress: &Value) -> bool {
    ingress.annotation(CLASS).unwrap_or(ingress.text("spec.ingressClassName")) == "nginx"
}

pub fn stable_ingresses(spec: Spec<'_>) -> Vec<&str> {
    let config = spec.routing().at("nginx");
    config.items("stableIngresses").iter().chain([config.at("stableIngress")]).filter_map(Value::as_str).collect()
}

pub(super) fn canary_ingress(spec: Spec, stable: &str) -> ObjectRef {
    spec.neighbour("Ingress", &format!("{}-{stable}-canary", spec.object.name()))
}

/// The stable Ingress's rules that lead to the stable Service, made to lead to the canary Service.
pub fn canary_rules(spec: Spec, stable: &Value) -> Result<Vec<Value>, String> {
    let [stable_service, canary_service] = spec.weighted_services();
    let mut rules = stable.items("spec.rules").to_vec();
    rules.retain_mut(|rule| {
        let paths = items_mut(rule, "http.paths").iter_mut();
        let mut redirected = false;
        for path in paths.filter(|path| path.text("backend.service.name") == stable_service) {
            path.set("backend.service.name", canary_service);
            redirected = true;
        }
        redirected
    });
    if rules.is_empty() {
        return Err(format!("ingress `{}` has no rules using service {stable_service} backend", stable.name()));
    }
    Ok(rules)
}

fn desired(spec: Spec, name: &str, stable: &Value, weight: i64) -> Result<Value, String> {
    let config = spec.routing().at("nginx");
    let prefix = config.at("annotationPrefix").as_str().unwrap_or("nginx.ingress.kubernetes.io");
    let mut ingress = spec.child("networking.k8s.io/v1", "Ingress", name);
    let copied = |field| (field, stable.at("spec").at(field).clone());
    ingress.set(
        "spec",
        object([copied("tls"), copied("ingressClassName"), ("rules", canary_rules(spec, stable)?.into())]),
    );
    ingress.set("status.loadBalancer", object([]));
    if let Some(class) = stable.annotation(CLASS) {
        ingress.set_annotation(CLASS, class);
    }
    for (key, value) in entries(config, "additionalIngressAnnotations") {
        ingress
            .set_annotation(&if key.starts_with(prefix) { key.to_owned() } else { format!("{prefix}/{key}") }, value);
    }
    copy_entries(&mut ingress, ANNOTATIONS, config, "canaryIngressAnnotations");
    ingress.set_annotation(&format!("{prefix}/canary"), "true");
    ingress.set_annotation(&format!("{prefix}/canary-weight"), &weight.to_string());
    if spec.routing().has("maxTrafficWeight") {
        ingress.set_annotation(&format!("{prefix}/canary-weight-total"), &spec.max_weight().to_string());
    }
    Ok(ingress)
}

impl Pass<'_, '_> {
    pub(super) fn weigh_ingresses(&mut self, weight: i64) -> Result<(), String> {
        let spec = self.facts.spec;
        for stable in stable_ingresses(spec) {
            let Some(stable) = self.ctx.get(&spec.neighbour("Ingress", stable)) else { continue };
            let target = canary_ingress(spec, stable.name());
            let name = &target.name;
            let desired = desired(spec, name, &stable, weight)?;
            match self.ctx.get(&target) {
                None => {
                    self.event(
                        "CreatingCanaryIngress",
                        format!("Creating canary ingress `{name}` with weight `{weight}`"),
                    );
                    create(self.ctx, desired)?;
                }
                Some(found) if !is_controlled_by(&found, spec.object) => {
                    return Err(format!("canary ingress `{name}` controlled by different object"));
                }
                Some(_) => {
                    let changed = self.edit(&target, &|ingress| {
                        copy_entries(ingress, ANNOTATIONS, &desired, ANNOTATIONS);
                        ingress.set("spec", desired.at("spec").clone());
                    });
                    if !changed {
                        continue;
                    }
                    self.event(
                        "PatchingCanaryIngress",
                        format!("Updating Ingress `{name}` to desiredWeight '{weight}'"),
                    );
                }
            }
            self.tell_written(&target, weight);
        }
        Ok(())
    }
}
