//! A small cluster with one Rollout, `web`, and every object that its strategy may name.

use std::rc::Rc;

use sai_core::action::Action;
use sai_core::simulator::Simulator;
use sai_core::step::Step;
use sai_core::store::Files;
use sai_core::world::World;
use sai_lang::json::Json;
use serde_json::{Value, json};

pub struct Shop {
    pub simulator: Simulator,
    pub steps: Vec<Step>,
}

pub fn rollout(replicas: i64, strategy: Value) -> Value {
    let pod =
        json!({"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [{"name": "app", "image": "web:v1"}]}});
    let spec = json!({"replicas": replicas, "selector": {"matchLabels": {"app": "web"}}, "template": pod, "strategy": strategy});
    object("argoproj.io/v1alpha1", "Rollout", "web", spec)
}

pub fn object(api_version: &str, kind: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec})
}

/// A canary strategy's fields for one of `none`, `nginx`, `alb`, `hosts`, `subsets` and `gateway`.
pub fn routed_by(router: &str) -> Value {
    let routing = match router {
        "none" => return json!({}),
        "nginx" => json!({"nginx": {"stableIngress": "web"}}),
        "alb" => json!({"alb": {"ingress": "balancer", "servicePort": 80}}),
        "hosts" => json!({"istio": {"virtualService": {"name": "hosts"}}}),
        "gateway" => json!({"plugins": {"argoproj-labs/gatewayAPI": {"httpRoute": "web"}}}),
        _ => {
            let rule = json!({"name": "web", "stableSubsetName": "stable", "canarySubsetName": "canary"});
            return json!({"trafficRouting": {"istio": {"virtualService": {"name": "subsets"}, "destinationRule": rule}}});
        }
    };
    json!({"stableService": "stable", "canaryService": "canary", "trafficRouting": routing})
}

/// An analysis that ends after ten seconds as `passes`, `fails` or `unsure`.
pub fn analysis(outcome: &str) -> Value {
    json!({"templates": [{"templateName": outcome}]})
}

fn surroundings() -> Vec<Value> {
    let service = |name| object("v1", "Service", name, json!({"selector": {"app": "web"}, "ports": [{"port": 80}]}));
    let istio = |kind, name, spec| object("networking.istio.io/v1alpha3", kind, name, spec);
    let virtual_service = |name, stable: Value, canary: Value| {
        let route = json!([{"destination": stable, "weight": 100}, {"destination": canary, "weight": 0}]);
        istio("VirtualService", name, json!({"hosts": ["web"], "http": [{"route": route}]}))
    };
    let template = |name: &str| {
        let metric = json!({"name": "errors", "count": 2, "interval": "10s", "failureLimit": 1, "inconclusiveLimit": 1,
            "successCondition": "result[0] < 1", "failureCondition": "result[0] > 2",
            "provider": {"prometheus": {"address": "http://prometheus.example.com", "query": name}}});
        object("argoproj.io/v1alpha1", "AnalysisTemplate", name, json!({"metrics": [metric]}))
    };
    let path =
        json!({"path": "/", "pathType": "Prefix", "backend": {"service": {"name": "stable", "port": {"number": 80}}}});
    let backends = json!([{"name": "stable", "port": 80, "weight": 100}, {"name": "canary", "port": 80, "weight": 0}]);
    let subset = |name| json!({"name": name, "labels": {"app": "web"}});
    let action = json!({"path": "/*", "pathType": "ImplementationSpecific",
        "backend": {"service": {"name": "stable", "port": {"name": "use-annotation"}}}});
    let balancer =
        json!({"ingressClassName": "alb", "rules": [{"host": "alb.example.com", "http": {"paths": [action]}}]});
    vec![
        object("networking.k8s.io/v1", "Ingress", "balancer", balancer),
        service("stable"),
        service("canary"),
        object("networking.k8s.io/v1", "Ingress", "web", json!({"rules": [{"http": {"paths": [path]}}]})),
        object(
            "gateway.networking.k8s.io/v1",
            "HTTPRoute",
            "web",
            json!({"hostnames": ["gateway.example.com"], "rules": [{"backendRefs": backends}]}),
        ),
        virtual_service("hosts", json!({"host": "stable"}), json!({"host": "canary"})),
        virtual_service(
            "subsets",
            json!({"host": "stable", "subset": "stable"}),
            json!({"host": "stable", "subset": "canary"}),
        ),
        istio("DestinationRule", "web", json!({"host": "stable", "subsets": [subset("stable"), subset("canary")]})),
        template("passes"),
        template("fails"),
        template("unsure"),
    ]
}

impl Shop {
    pub fn empty() -> Shop {
        let settings = json!({
            "images": {"web:broken": {"fault": "CrashLoopBackOff"}},
            "answers": {"passes": [[0]], "unsure": [[1.5]], "fails": [[3]]},
        });
        let mut shop =
            Shop { simulator: Simulator::new(World::new(&settings).unwrap(), Files::new()), steps: Vec::new() };
        surroundings().iter().for_each(|object| shop.apply(object));
        shop
    }

    pub fn with(rollout: &Value) -> Shop {
        let mut shop = Shop::empty();
        shop.apply(rollout);
        shop.wait(10);
        shop
    }

    pub fn apply(&mut self, object: &Value) {
        self.simulator.act(Action::Write { file: "object.json".into(), text: object.to_string() });
        self.run("kubectl apply -f object.json");
    }

    pub fn run(&mut self, line: &str) {
        let outcome = self.simulator.act(Action::run(line)).outcome.unwrap();
        assert!(!outcome.fails, "{line}: {outcome:?}");
    }

    /// Runs a `kubectl argo rollouts` command, and lets time pass.
    pub fn plugin(&mut self, words: &str, seconds: i64) {
        self.run(&format!("kubectl argo rollouts {words}"));
        self.wait(seconds);
    }

    pub fn wait(&mut self, seconds: i64) {
        let end = self.simulator.now() + seconds;
        self.steps.extend(std::iter::from_fn(|| self.simulator.step_until(end)));
    }

    pub fn get(&self, kind: &str, name: &str) -> Rc<Value> {
        self.simulator.cluster().store.find(kind, "default", name).unwrap_or_else(|| panic!("no {kind} {name}")).clone()
    }

    pub fn all(&self, kind: &str) -> Vec<Rc<Value>> {
        self.simulator.cluster().store.owned_by(&self.get("Rollout", "web"), kind)
    }

    pub fn status(&self, path: &str) -> Value {
        self.get("Rollout", "web").at("status").at(path).clone()
    }

    /// What each ReplicaSet asks for, oldest first.
    pub fn sizes(&self) -> Vec<i64> {
        self.all("ReplicaSet").iter().filter_map(|set| set.int("spec.replicas")).collect()
    }
}
