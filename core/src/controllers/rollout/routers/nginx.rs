//! NGINX: a second Ingress that copies the stable one, names the canary Service and carries the weight as an annotation.
//!
//! Upstream: `SetWeight` in `rollout/trafficrouting/nginx/nginx.go`.

use sai_kinds::is_controlled_by;
use sai_kinds::rollout::{Declaration, INGRESS_CLASS};
use sai_kinds::views::Ingress;

use super::check_readable;
use crate::controllers::rollout::pass::{Pass, Stop, create};

/// It has the stable Ingress's rules that lead to the stable Service, made to lead to the canary Service.
fn desired(spec: Declaration, name: &str, stable: &Ingress, weight: i64) -> Ingress {
    let (config, canary) = (spec.routing().nginx(), spec.canary());
    let mut ingress: Ingress = spec.child(name);
    let class = stable.spec().has_ingress_class_name().then(|| stable.spec().ingress_class_name());
    ingress.spec_mut().set_tls(stable.spec().tls()).set_ingress_class_name(class);
    for mut rule in stable.spec().rules().to_vec() {
        let services = rule.http_mut().paths_mut().iter_mut().map(|path| path.backend_mut().service_mut());
        let redirected = services.filter(|service| service.name() == canary.stable_service());
        if redirected.map(|service| _ = service.set_name(canary.canary_service())).count() > 0 {
            ingress.spec_mut().rules_mut().push(rule);
        }
    }

    let prefixed = |key: &str| format!("{}/{key}", config.prefix());
    let annotations = ingress.metadata_mut().annotations_mut();
    annotations.extend(stable.annotation(INGRESS_CLASS).map(|class| (INGRESS_CLASS, class)));
    for (key, value) in config.additional_ingress_annotations().iter() {
        annotations.insert(if key.starts_with(config.prefix()) { key.to_owned() } else { prefixed(key) }, value);
    }
    annotations.extend(config.canary_ingress_annotations().iter());
    annotations.insert(prefixed("canary"), "true");
    annotations.insert(prefixed("canary-weight"), weight.to_string());
    annotations
        .extend(spec.routing().max_traffic_weight().map(|max| (prefixed("canary-weight-total"), max.to_string())));
    ingress
}

impl Pass<'_, '_> {
    pub(super) fn weigh_canary_ingresses(&mut self, weight: i64) -> Result<(), Stop> {
        let spec = self.facts.spec;
        for stable_name in spec.routing().nginx().ingress_names() {
            let Some(stable) = self.neighbour(stable_name) else { continue };
            check_readable(&stable)?;
            let target = spec.canary_ingress(stable_name);
            let name = &target.name;
            let desired = desired(spec, name, &stable, weight);
            match self.ctx.get(&target) {
                None => {
                    self.event(
                        "CreatingCanaryIngress",
                        format!("Creating canary ingress `{name}` with weight `{weight}`"),
                    );
                    create(self.ctx, desired)
                        .map_err(|error| format!("error creating canary ingress `{name}`: {error}"))?;
                }
                Some(found) if !is_controlled_by(&found, spec.object.json()) => {
                    return Err(format!("canary ingress `{name}` controlled by different object").into());
                }
                Some(_) => {
                    // Annotations that others have added stay. Their labels do not.
                    let changed = self.edit(&target, |ingress: &mut Ingress| {
                        let metadata = ingress.set_spec(desired.spec()).metadata_mut();
                        metadata.clear_labels().annotations_mut().extend(desired.metadata().annotations().iter());
                    });
                    if !changed.map_err(|error| format!("error patching canary ingress `{name}`: {error}"))? {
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
