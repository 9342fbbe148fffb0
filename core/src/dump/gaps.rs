//! What a dump lacks. Where the rest of it tells enough, a stand-in is made. Elsewhere the object that needs it holds still.

use std::collections::BTreeSet;

use sai_kinds::replica_set::REPLICA_FAILURE;
use sai_kinds::rollout::{Analysis, HASH_LABEL};
use sai_kinds::views::{
    AnalysisRun, Application, Deployment, Object, Pod, ReplicaSet, Rollout, Service, StatefulSet, Workflow,
};
use sai_kinds::workflow::NodeType;
use sai_kinds::{ObjectRef, names, pod};
use sai_lang::json::Json;
use sai_lang::time::Time;
use serde_json::{Value, json};

use super::korean;
use crate::cluster::imported::{Gap, Imported};

struct Survey<'a> {
    objects: &'a [Value],
    present: BTreeSet<ObjectRef>,
    now: Time,
    made: Vec<Value>,
    imported: &'a mut Imported,
}

pub(super) fn fill(objects: &mut Vec<Value>, now: Time, imported: &mut Imported) {
    let present = objects.iter().map(ObjectRef::of).collect();
    let mut survey = Survey { objects, present, now, made: Vec::new(), imported };
    survey.objects.iter().for_each(|object| survey.look_at(Object::of(object)));
    let mut made = survey.made;
    // The garbage collector would take an object whose owner was only left out.
    let uids: BTreeSet<_> = objects.iter().map(|object| object.uid().to_owned()).collect();
    for object in objects.iter_mut().map(Object::of_mut).filter(|object| object.metadata().has_owner_references()) {
        object.metadata_mut().owner_references_mut().retain(|owner| uids.contains(owner.uid()));
    }
    objects.append(&mut made);
}

/// Every map at any depth that has this key.
fn holding<'a>(key: &str, value: &'a Value, found: &mut Vec<&'a Value>) {
    match value {
        Value::Object(fields) if fields.contains_key(key) => found.push(value),
        Value::Object(fields) => fields.values().for_each(|field| holding(key, field, found)),
        Value::Array(items) => items.iter().for_each(|item| holding(key, item, found)),
        _ => {}
    }
}

/// Whether the user's own status says that the real cluster lacks it too. Then that is why it is stuck, and no gap.
fn is_really_absent(user: &Object, missing: &ObjectRef) -> bool {
    let cause = user.json()["status"]["message"]
        .text("")
        .rsplit(": ")
        .next()
        .unwrap_or_default()
        .to_lowercase()
        .replace('\'', "\"");
    cause.starts_with(&missing.kind.to_lowercase()) && cause.ends_with(&format!("\"{}\" not found", missing.name))
}

impl<'a> Survey<'a> {
    fn look_at(&mut self, object: &'a Object) {
        let has_own = |survey: &Self, kind: &str| survey.owned(object, kind).next().is_some();
        let any = |kind| object.reference().sibling(kind, "");
        match object.kind() {
            Rollout::KIND => self.rollout(Rollout::of(object.json())),
            Deployment::KIND if object.json()["status"]["replicas"].is_i64() && !has_own(self, ReplicaSet::KIND) => {
                self.need(object, any(ReplicaSet::KIND));
            }
            ReplicaSet::KIND => {
                self.make_pods(ReplicaSet::of(object.json()));
                self.keep_refusal(ReplicaSet::of(object.json()));
            }
            StatefulSet::KIND | "DaemonSet" if !has_own(self, "ControllerRevision") => {
                self.need(object, any("ControllerRevision"))
            }
            "Job" if object.json()["status"]["active"].is_i64() && !has_own(self, Pod::KIND) => {
                self.need(object, any(Pod::KIND))
            }
            Workflow::KIND if !has_own(self, Pod::KIND) => {
                let mut nodes = Workflow::of(object.json()).status().nodes().values();
                if nodes.any(|node| node.is(NodeType::Pod) && node.phase().is_some_and(|phase| !phase.is_final())) {
                    self.need(object, any(Pod::KIND));
                }
            }
            Application::KIND | "ApplicationSet" => self.note(object, any("Git"), false, korean::NO_GIT.to_owned()),
            AnalysisRun::KIND if AnalysisRun::of(object.json()).verdict().is_none() => self.caveat(korean::NO_HISTORY),
            _ => {}
        }
    }

    fn owned(&self, owner: &'a Object, kind: &'a str) -> impl Iterator<Item = &'a Object> + use<'a> {
        self.objects
            .iter()
            .map(Object::of)
            .filter(move |object| object.kind() == kind && object.is_controlled_by(owner))
    }

    fn caveat(&mut self, text: &str) {
        if !self.imported.caveats.iter().any(|known| known == text) {
            self.imported.caveats.push(text.to_owned());
        }
    }

    fn note(&mut self, user: &Object, missing: ObjectRef, is_made_up: bool, text: String) {
        if !self.imported.gaps.iter().any(|gap| gap.needed_by == user.reference() && gap.text == text) {
            self.imported.gaps.push(Gap { needed_by: user.reference(), missing, is_made_up, text });
        }
    }

    fn need(&mut self, user: &Object, missing: ObjectRef) {
        if !self.present.contains(&missing) && !is_really_absent(user, &missing) {
            let text = korean::lacks(&missing);
            self.note(user, missing, false, text);
        }
    }

    fn make_up(&mut self, user: &Object, mut stand_in: Value) {
        let (address, now) = (ObjectRef::of(&stand_in), self.now);
        if !is_really_absent(user, &address) && self.present.insert(address.clone()) {
            let serial = names::hash64(0, format!("{} {address}", address.namespace).as_bytes());
            Object::of_mut(&mut stand_in).metadata_mut().set_uid(names::uid(serial)).set_creation_timestamp(now);
            self.made.push(stand_in);
            self.imported.stand_ins.insert(address.clone());
            let text = korean::made_up(&address);
            self.note(user, address, true, text);
        }
    }

    fn rollout(&mut self, rollout: &'a Rollout) {
        let (status, strategy, own) = (rollout.status(), rollout.spec().strategy(), rollout.reference());
        for hash in [status.stable_rs(), status.current_pod_hash()].into_iter().filter(|hash| !hash.is_empty()) {
            if !self.owned(rollout, ReplicaSet::KIND).any(|set| set.label(HASH_LABEL) == Some(hash)) {
                self.need(rollout, own.sibling(ReplicaSet::KIND, &format!("{}-{hash}", own.name)));
            }
        }
        let runs = [Analysis::Step, Analysis::Background, Analysis::PrePromotion, Analysis::PostPromotion];
        let runs = runs.map(|analysis| (AnalysisRun::KIND, status.current_run(analysis).name()));
        let (canary, blue_green) = (strategy.canary(), strategy.blue_green());
        let routing = canary.traffic_routing().json();
        let routers = [
            ("VirtualService", "istio.virtualService.name"),
            ("DestinationRule", "istio.destinationRule.name"),
            ("Ingress", "nginx.stableIngress"),
            ("Ingress", "alb.ingress"),
        ];
        let routers = routers.map(|(kind, path)| (kind, routing.text(path).split('.').next().unwrap_or_default()));
        let mut listed: Vec<_> = routing["istio"]["virtualServices"]
            .items("")
            .iter()
            .map(|it| ("VirtualService", it.text("name")))
            .collect();
        let ingresses =
            routing["nginx"]["stableIngresses"].items("").iter().chain(routing["alb"]["ingresses"].items(""));
        listed.extend(ingresses.map(|name| ("Ingress", name.text(""))));
        listed.extend(routing["plugins"].entries("").map(|(_, plugin)| ("HTTPRoute", plugin["httpRoute"].text(""))));
        let others = [
            (Deployment::KIND, rollout.spec().workload_ref().name()),
            ("Experiment", status.canary().current_experiment()),
        ];
        for (kind, name) in
            runs.into_iter().chain(routers).chain(listed).chain(others).filter(|(_, name)| !name.is_empty())
        {
            self.need(rollout, own.sibling(kind, name));
        }
        let is_new_served = !status.abort()
            && self.owned(rollout, ReplicaSet::KIND).any(|set| {
                set.label(HASH_LABEL) == Some(status.current_pod_hash())
                    && ReplicaSet::of(set.json()).status().available_replicas() > Some(0)
            });
        let services = [
            (canary.stable_service(), status.stable_rs()),
            (canary.canary_service(), if is_new_served { status.current_pod_hash() } else { status.stable_rs() }),
            (blue_green.active_service(), status.blue_green().active_selector()),
            (blue_green.preview_service(), status.blue_green().preview_selector()),
        ];
        for (name, hash) in services.into_iter().filter(|(name, _)| !name.is_empty()) {
            let mut service = Service::named(&own.namespace, name);
            let labels = rollout.spec().selector().match_labels().iter().chain([(HASH_LABEL, hash)]);
            service.spec_mut().selector_mut().extend(labels.filter(|(_, value)| !value.is_empty()));
            service.spec_mut().set_ports(json!([{"port": 80, "protocol": "TCP", "targetPort": 80}]));
            service.set_annotation("argo-rollouts.argoproj.io/managed-by-rollouts", &own.name);
            self.make_up(rollout, service.into());
        }
        let mut references = Vec::new();
        holding("templateName", strategy.json(), &mut references);
        references.into_iter().for_each(|reference| self.make_template(rollout, reference));
    }

    /// Its one metric has a provider that is not simulated, so a run of it asks how it ends.
    fn make_template(&mut self, rollout: &Rollout, reference: &Value) {
        let name = reference["templateName"].text("");
        let (kind, metadata) = match reference["clusterScope"] == true {
            true => ("ClusterAnalysisTemplate", json!({"name": name})),
            false => ("AnalysisTemplate", json!({"name": name, "namespace": rollout.namespace()})),
        };
        let metric = json!({"name": name, "provider": {"plugin": {"not-in-the-dump": {}}}});
        self.make_up(rollout, json!({"apiVersion": "argoproj.io/v1alpha1", "kind": kind, "metadata": metadata, "spec": {"metrics": [metric]}}));
    }

    /// Pods that the real API server refuses would be let in here, where whatever is missing is taken to be there.
    fn keep_refusal(&mut self, set: &ReplicaSet) {
        let conditions = set.status().conditions();
        let has_quota = self.present.iter().any(|it| it.kind == "ResourceQuota");
        let message = conditions.of_type(REPLICA_FAILURE).message();
        if conditions.is_true(REPLICA_FAILURE) && !(has_quota && message.contains("quota")) {
            self.note(
                set,
                set.reference().sibling(Pod::KIND, ""),
                false,
                korean::pods_refused(&set.reference(), message),
            );
        }
    }

    /// Until there are as many as its status counts, and as ready.
    fn make_pods(&mut self, set: &'a ReplicaSet) {
        let is_counted = |it: &&Object| !it.is_terminating() && !pod::is_finished(it.json());
        let dumped: Vec<_> = self.owned(set, Pod::KIND).filter(is_counted).collect();
        let ready_count = set.status().ready_replicas().unwrap_or(0)
            - dumped.iter().filter(|it| pod::is_serving(it.json())).count() as i64;
        let (template, since) = (set.spec().template(), set.created_at());
        let count =
            (set.status().replicas().unwrap_or(0) - dumped.len() as i64).min(crate::limits::DUMP_OBJECTS as i64 + 1);
        for place in 0..count {
            let is_ready = place < ready_count;
            let serial = names::hash64(place.unsigned_abs(), set.uid().as_bytes());
            let mut pod = Pod::named(set.namespace(), &names::generated(&format!("{}-", set.name()), serial));
            pod.metadata_mut().set_labels(template.metadata().labels());
            pod.set_spec(template.spec()).set_controller(set);
            let state = json!({"running": {"startedAt": Value::from(since)}});
            let status = |container: &Value| json!({"name": container["name"], "image": container["image"], "ready": is_ready, "restartCount": 0, "state": state});
            let statuses: Vec<_> =
                template.spec().containers().iter().map(|container| status(container.json())).collect();
            let ready = json!({"type": "Ready", "status": if is_ready { "True" } else { "False" }, "lastTransitionTime": Value::from(since)});
            pod.set_status(json!({"phase": "Running", "startTime": Value::from(since), "conditions": [ready], "containerStatuses": statuses}));
            self.make_up(set, pod.into());
            if let Some(made) = self.made.last_mut() {
                Object::of_mut(made).metadata_mut().set_creation_timestamp(since);
            }
        }
    }
}
