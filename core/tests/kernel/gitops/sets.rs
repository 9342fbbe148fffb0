//! ApplicationSet: its generators, its two template syntaxes, and what it does to its Applications.

use sai_core::action::Action;
use sai_core::scenario::Scenario;
use sai_core::timeline::Timeline;
use sai_core::view::application::sets;
use sai_lang::json::{Json, merge_patch};
use serde_json::json;

use super::store::{PUSH, application, deployment, parsed};
use crate::Run;

const FOLDERS: &str = "{generators: [{git: {repoURL: 'https://example.org/a', revision: HEAD, directories: [{path: 'envs/*'}]}}],
  template: {metadata: {name: '{{path.basename}}'}, spec: {source: {path: '{{path}}'}, destination: {namespace: '{{path.basename}}'}}}}";
const ELSEWHERE: &str = "{template: {spec: {destination: {server: 'https://far.example.org'}}}}";
const ONLY_DEV: &str = r#"kubectl patch appset shop -n argocd --type merge -p '{"spec":{"generators":[{"list":{"elements":[{"env":"dev"}]}}]}}'"#;
const GO: &str = "goTemplate: true,
  template: {metadata: {name: '{{.env}}'}, spec: {source: {path: 'envs/{{.env}}'}, destination: {namespace: '{{.env}}'}}}";

/// The set `shop`, not yet applied, which lists `dev` and `prod` but for `changes` to its spec.
fn declared(changes: &str) -> Run {
    let deployed = "{source: {path: 'envs/{{env}}'}, destination: {namespace: '{{env}}'},
      syncPolicy: {automated: {}, syncOptions: [CreateNamespace=true]}}";
    let mut spec = json!({
        "generators": [{"list": {"elements": [{"env": "dev"}, {"env": "prod"}]}}],
        "template": {"metadata": {"name": "{{env}}"}, "spec": application("any", deployed).at("spec")},
    });
    merge_patch(&mut spec, &parsed(changes));
    let metadata = json!({"name": "shop", "namespace": "argocd"});
    let set =
        json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "ApplicationSet", "metadata": metadata, "spec": spec});
    let mut run = Run(Timeline::new(&Scenario::parse("{scenario: 1}").unwrap()));
    for file in ["envs/dev/web.yaml", "envs/prod/web.yaml"] {
        run.declare(file, &[deployment("web", "v1", "")]);
    }
    run.declare("set.yaml", &[set]);
    run
}

fn applied(mut run: Run) -> Run {
    run.steps(PUSH).settle_after("kubectl apply -f set.yaml");
    run
}

fn generated(changes: &str) -> Run {
    applied(declared(changes))
}

/// The names of the Applications, and the namespaces that have a Deployment.
fn outcome(run: &Run) -> String {
    let mut names = run.names("Application");
    let deployments = run.0.cluster().store.of_kind("Deployment");
    let mut namespaces: Vec<_> = deployments.map(|object| object.text("metadata.namespace")).collect();
    names.sort_unstable();
    namespaces.sort_unstable();
    format!("[{}] in [{}]", names.join(" "), namespaces.join(" "))
}

fn message(run: &Run) -> String {
    run.only("ApplicationSet").text("status.health.message").to_owned()
}

#[test]
fn a_new_folder_is_seen_at_the_next_poll_and_one_that_leaves_takes_its_objects_along() {
    let mut run = generated(FOLDERS);
    run.declare("envs/qa/web.yaml", &[deployment("web", "v1", "")]).steps(PUSH).steps("[wait: 100s]");
    assert_eq!(outcome(&run), "[dev prod] in [dev prod]");
    run.steps("[run: git rm -r envs/dev]").steps(PUSH).settle();
    assert_eq!(outcome(&run), "[prod qa] in [prod qa]");
}

#[test]
fn each_generator_gives_its_parameters() {
    let cases = [
        ("{list: {elements: [{env: dev}, {env: prod}]}, selector: {matchLabels: {env: dev}}}", "[dev] in [dev]"),
        (
            "{git: {repoURL: 'https://example.org/a', revision: HEAD, files: [{path: 'conf/**/a.json'}]}}",
            "[prod] in [prod]",
        ),
        ("{matrix: {generators: [{clusters: {}}, {list: {elements: [{env: dev}]}}]}}", "[dev] in [dev]"),
        (
            "{merge: {mergeKeys: [id], generators: [{list: {elements: [{id: a, env: dev}]}},
              {list: {elements: [{id: a, env: prod}, {id: b, env: dev}]}}]}}",
            "[prod] in [prod]",
        ),
    ];
    for (generator, expected) in cases {
        let mut run = declared(&format!("{{generators: [{generator}]}}"));
        run.write("conf/eu/a.json", r#"{"env": "prod"}"#);
        assert_eq!(outcome(&applied(run)), expected, "{generator}");
    }
}

#[test]
fn a_patch_can_turn_automation_off_for_one_application() {
    let patch = r#"'{{ if eq .env "prod" }}spec: {syncPolicy: {automated: null}}{{ end }}'"#;
    assert_eq!(outcome(&generated(&format!("{{{GO}, templatePatch: {patch}}}"))), "[dev prod] in [dev]");
}

#[test]
fn a_flaw_that_touches_every_application_makes_none() {
    let missing =
        "goTemplateOptions: [missingkey=error], generators: [{list: {elements: [{env: dev}, {stage: prod}]}}]";
    let missing = format!("{{{GO}, {missing}}}");
    let cases = [
        (missing.as_str(), "map has no entry for key \"env\""),
        ("{goTemplate: true}", "function \"env\" not defined"),
        ("{generators: [{list: {elements: [{env: dev, replicas: 1}]}}]}", "error parsing value as string"),
        ("{template: {metadata: {name: same}}}", "contains applications with duplicate name: same"),
        ("{template: {spec: {project: team}}}", "project team which does not exist (and 1 more)"),
    ];
    for (changes, expected) in cases {
        let run = generated(changes);
        assert!(message(&run).contains(expected), "{}", message(&run));
        assert_eq!(outcome(&run), "[] in []");
    }
}

#[test]
fn the_policy_decides_what_goes_with_an_element() {
    let cases = [
        ("{}", "[dev] in [dev]"),
        ("{syncPolicy: {preserveResourcesOnDeletion: true}}", "[dev] in [dev prod]"),
        ("{syncPolicy: {applicationsSync: create-update}}", "[dev prod] in [dev prod]"),
    ];
    for (changes, expected) in cases {
        assert_eq!(outcome(generated(changes).settle_after(ONLY_DEV)), expected, "{changes}");
    }
}

#[test]
fn a_deleted_application_comes_back_until_its_set_is_deleted() {
    let mut run = generated("{}");
    assert_eq!(outcome(run.settle_after("argocd app delete dev -y")), "[dev prod] in [dev prod]");
    assert_eq!(outcome(run.settle_after("argocd appset delete shop -y")), "[] in []");
}

#[test]
fn an_edit_is_undone_unless_it_is_ignored() {
    let mut run = generated("{ignoreApplicationDifferences: [{name: dev, jsonPointers: [/spec/syncPolicy]}]}");
    for (name, is_undone) in [("dev", false), ("prod", true)] {
        run.settle_after(&format!("argocd app set {name} --sync-policy none"));
        let app = run.0.cluster().store.find("Application", "argocd", name).unwrap();
        assert_eq!(app.at("spec.syncPolicy.automated").is_object(), is_undone, "{name}");
    }
}

#[test]
fn what_cannot_be_known_is_asked_and_gets_no_status() {
    for changes in
        [ELSEWHERE, "{generators: [{pullRequest: {github: {owner: a, repo: b}}}]}", "{strategy: {type: RollingSync}}"]
    {
        let run = generated(changes);
        assert_eq!(run.0.cluster().questions().len(), 1, "{changes}");
        assert_eq!((outcome(&run).as_str(), message(&run).as_str()), ("[] in []", ""));
    }
}

#[test]
fn create_changes_a_set_only_with_upsert_and_list_shows_it() {
    let mut run = generated("{}");
    run.edit("set.yaml", "env: prod", "env: qa");
    assert!(run.outcome("argocd appset create set.yaml").fails);
    run.settle_after("argocd appset create set.yaml --upsert");
    assert_eq!(outcome(&run), "[dev qa] in [dev]");
    assert_eq!(run.printed("argocd appset list -o name"), "argocd/shop\n");
}

#[test]
fn a_failure_that_the_learner_has_told_of_is_marked_as_assumed() {
    for (changes, subject) in
        [(ELSEWHERE, "cluster https://far.example.org"), (FOLDERS, "repository https://example.org/a")]
    {
        let mut run = declared(changes);
        run.0.act(Action::World(json!({"outcomes": {subject: "unreachable"}})));
        let run = applied(run);
        assert!(message(&run).contains("not found"), "{}", message(&run));
        assert!(run.0.cluster().is_assumed(&run.only("ApplicationSet")), "{subject}");
    }
}

#[test]
fn the_tree_goes_from_the_set_down_to_the_pods() {
    let picture = sets(generated("{}").0.cluster()).shown.remove(0);
    let rows = &picture.rows.shown;
    let outline: Vec<_> =
        rows.iter().map(|row| format!("{} {} {}", row.depth, row.object.kind, row.pods.shown.len())).collect();
    assert_eq!(outline, ["0 Application 0", "1 Deployment 0", "2 ReplicaSet 1"].repeat(2));
    assert_eq!([rows[0].object.name.as_str(), rows[3].object.name.as_str()], ["dev", "prod"]);
    assert!(picture.remarks.is_empty() && picture.message.is_empty());
}

#[test]
fn the_picture_of_an_empty_set_says_where_to_look() {
    let remarks = |changes: &str| sets(generated(changes).0.cluster()).shown[0].remarks.concat();
    let of_git = remarks(&FOLDERS.replace("envs/*", "apps/*"));
    assert!(of_git.contains("경로 패턴") && of_git.contains("`https://example.org/a` 저장소에는"), "{of_git}");
    assert!(remarks("{generators: [{clusters: {selector: {matchLabels: {env: dev}}}}]}").contains("클러스터 Secret"));
}

#[test]
fn a_cluster_secret_is_seen_by_the_generator_and_by_cluster_list() {
    let mut run = generated(
        "{generators: [{clusters: {selector: {matchLabels: {env: dev}}, values: {folder: dev}}}],
          template: {metadata: {name: '{{name}}'}, spec: {source: {path: 'envs/{{values.folder}}'}, destination: {namespace: dev}}}}",
    );
    assert_eq!(outcome(&run), "[] in []");
    let secret = "{apiVersion: v1, kind: Secret, stringData: {name: local, server: 'https://kubernetes.default.svc'},
      metadata: {name: local, namespace: argocd, labels: {argocd.argoproj.io/secret-type: cluster, env: dev}}}";
    run.write("cluster.yaml", secret).settle_after("kubectl apply -f cluster.yaml");
    assert_eq!(outcome(&run), "[local] in [dev]");
    let listed = run.printed("argocd cluster list");
    assert!(listed.contains(" local ") && !listed.contains("in-cluster"), "{listed}");
}
