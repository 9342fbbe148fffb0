//! What pods and commands need and the cluster lacks.

use sai_core::scenario::Scenario;
use sai_lang::json::Json;
use serde_json::{Value, json};

use crate::lab::{Lab, serving};

/// Each Deployment, the status of its pod if it gets one, and what Kubernetes says.
fn needy() -> Vec<(Value, Option<&'static str>, &'static str)> {
    let mounting = |source: Value| {
        let mut volume = source;
        volume["name"] = "data".into();
        serving(json!({"volumeMounts": [{"name": "data", "mountPath": "/data"}]}), json!({"volumes": [volume]}))
    };
    let reading = |source: Value| serving(json!({"env": [{"name": "A", "valueFrom": source}]}), json!({}));
    let (config, creating) = (Some("CreateContainerConfigError"), Some("ContainerCreating"));
    let item = json!([{"key": "b", "path": "b"}]);
    vec![
        (
            serving(json!({"envFrom": [{"configMapRef": {"name": "x"}}]}), json!({})),
            config,
            r#"configmap "x" not found"#,
        ),
        (reading(json!({"secretKeyRef": {"name": "x", "key": "b"}})), config, r#"secret "x" not found"#),
        (
            reading(json!({"configMapKeyRef": {"name": "held", "key": "b"}})),
            config,
            "couldn't find key b in ConfigMap default/held",
        ),
        (
            reading(json!({"secretKeyRef": {"name": "held", "key": "b"}})),
            config,
            "couldn't find key b in Secret default/held",
        ),
        (mounting(json!({"secret": {"secretName": "x"}})), creating, r#"volume "data" : secret "x" not found"#),
        (mounting(json!({"configMap": {"name": "held", "items": item}})), creating, "non-existent config key: b"),
        (
            mounting(json!({"projected": {"sources": [{"configMap": {"name": "x"}}]}})),
            creating,
            r#"configmap "x" not found"#,
        ),
        (
            mounting(json!({"persistentVolumeClaim": {"claimName": "x"}})),
            Some("Pending"),
            r#"persistentvolumeclaim "x" not found"#,
        ),
        (serving(json!({}), json!({"serviceAccountName": "x"})), None, r#"serviceaccount "x" not found"#),
        (serving(json!({}), json!({"priorityClassName": "x"})), None, "no PriorityClass with name x was found"),
    ]
}

fn stocked(world: Value) -> Lab {
    let mut lab = Lab::new(world);
    lab.run("kubectl create configmap held --from-literal=a=1")
        .run("kubectl create secret generic held --from-literal=a=1");
    lab
}

#[test]
fn each_stop_names_its_cause_and_one_command_ends_it() {
    for (deployment, status, message) in needy() {
        let mut lab = stocked(json!({}));
        lab.apply(&deployment).wait(30);
        assert_eq!(lab.statuses(), Vec::from_iter(status), "{message}");
        assert!(lab.warnings().iter().any(|warning| warning.contains(message)), "{:?}", lab.warnings());
        let [lack] = &lab.cluster().lacks()[..] else { panic!("{message}: {:?}", lab.cluster().lacks()) };
        assert_eq!(lack.needed_by.as_ref().unwrap().to_string(), "Deployment/web");
        lab.run(&lack.command()).wait(5);
        assert_eq!((lab.ready(), lab.cluster().lacks().len()), (1, 0), "{}", lack.command());
        assert!(!lab.only("Deployment").condition("ReplicaFailure").is_object());
    }
}

#[test]
fn assume_missing_lets_each_start_and_lists_it() {
    for (deployment, _, message) in needy() {
        let mut lab = stocked(json!({}));
        lab.apply(&deployment).wait(10).world(json!({"assumeMissing": true})).wait(5);
        assert_eq!((lab.ready(), lab.cluster().lacks().len()), (1, 0), "{message}");
        assert!(lab.cluster().is_assumed(lab.only("Deployment")), "{message}");
        assert!(lab.cluster().assumptions().all(|assumption| !assumption.is_guess()));
    }
}

#[test]
fn what_is_optional_unmounted_or_implied_is_not_needed() {
    let container = json!({"envFrom": [{"secretRef": {"name": "x", "optional": true}}],
        "volumeMounts": [{"name": "ca", "mountPath": "/ca"}]});
    let volumes = json!([{"name": "unused", "secret": {"secretName": "x"}},
        {"name": "ca", "configMap": {"name": "kube-root-ca.crt", "items": [{"key": "ca.crt", "path": "ca"}]}}]);
    let spec =
        json!({"volumes": volumes, "serviceAccountName": "default", "priorityClassName": "system-node-critical"});
    let mut lab = Lab::new(json!({}));
    lab.apply(&serving(container, spec)).settle();
    assert_eq!((lab.ready(), lab.cluster().lacks().len()), (1, 0));
}

#[test]
fn a_mended_template_ends_the_offer() {
    let mut lab = Lab::new(json!({}));
    lab.apply(&serving(json!({}), json!({"serviceAccountName": "typo"}))).wait(10);
    assert_eq!(lab.only("Deployment").condition("ReplicaFailure").text("reason"), "FailedCreate");
    lab.apply(&serving(json!({}), json!({"serviceAccountName": "default"}))).settle();
    assert_eq!((lab.ready(), lab.cluster().lacks().len()), (1, 0));
}

#[test]
fn a_namespace_exists_from_its_creation_until_it_is_empty() {
    let mut lab = Lab::new(json!({"podStopSeconds": 20}));
    let refusal = lab.write(&serving(json!({}), json!({}))).try_run("kubectl apply -n shop -f a.yaml");
    assert_eq!(
        refusal.printed.trim(),
        r#"Error from server (NotFound): error when creating "a.yaml": namespaces "shop" not found"#
    );
    let command = lab.cluster().lacks()[0].command();
    lab.run(&command).run("kubectl apply -n shop -f a.yaml").settle().run("kubectl get serviceaccount default -n shop");
    lab.run("kubectl delete namespace shop --wait=false").wait(10);
    assert_eq!(lab.statuses(), ["Terminating"]);
    assert!(lab.try_run("kubectl create configmap a -n shop").printed.contains("because it is being terminated"));
    lab.settle();
    assert_eq!((lab.cluster().store.all().count(), lab.cluster().lacks().len()), (0, 0));
    assert!(lab.try_run("kubectl get namespace shop").fails && lab.try_run("kubectl delete namespace default").fails);
}

#[test]
fn declaring_a_built_in_namespace_gives_pods_the_names_that_creating_one_does() {
    let names = ["argo", "shop"].map(|name| {
        let mut lab = Lab::new(json!({}));
        lab.apply(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}));
        lab.apply(&serving(json!({}), json!({}))).settle().only("Pod").name().to_owned()
    });
    assert_eq!(names[0], names[1]);
}

#[test]
fn a_plain_manifest_is_run_with_what_it_lacks_made_up() {
    let mut deployment = serving(json!({"envFrom": [{"secretRef": {"name": "db"}}]}), json!({}));
    deployment.set("metadata.namespace", "shop");
    let (simulator, report) = Scenario::parse_or_wrap("a.yaml", &deployment.to_string()).unwrap().play();
    assert_eq!(Lab(simulator).ready(), 1);
    let assumed = report.to_json()["assumed"].to_string();
    assert!(assumed.contains("Namespace/shop") && assumed.contains("Secret/db"), "{assumed}");
}
