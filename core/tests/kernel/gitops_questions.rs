//! What Argo CD would do with something that is not simulated is asked, and never reported.

use sai_core::action::Action;
use sai_core::step::Offer;
use sai_lang::json::Json;
use serde_json::json;

use crate::Run;
use crate::gitops::{DEPLOY, SHIP};

impl Run {
    fn hook(&mut self, annotation: &str) -> &mut Run {
        let spec = "{template: {spec: {restartPolicy: Never, containers: [{name: m, image: m, command: ['true']}]}}}";
        let metadata = format!("{{generateName: migrate-, annotations: {{{annotation}}}}}");
        self.write(
            "deploy/hook.yaml",
            &format!("{{apiVersion: batch/v1, kind: Job, metadata: {metadata}, spec: {spec}}}"),
        )
    }

    /// The subjects of the questions that stand.
    fn asked(&self) -> Vec<String> {
        let questions = self.0.cluster().questions();
        questions
            .iter()
            .flat_map(|question| &question.offer)
            .map(|offer| Offer::entry(offer).name().to_owned())
            .collect()
    }

    #[track_caller]
    fn answer(&mut self, subject: &str, word: &str) -> &mut Run {
        self.0.act(Action::World(json!({"outcomes": {subject: word}})));
        self.steps("[settle: true]")
    }

    /// Sync status, health, the operation's phase, and whether the Rollout is there.
    fn standing(&self) -> String {
        let app = self.only("Application");
        let words =
            ["status.sync.status", "status.health.status", "status.operationState.phase"].map(|path| app.text(path));
        let deployed = if self.0.cluster().store.of_kind("Rollout").count() > 0 { "deployed" } else { "" };
        [&words[..], &[deployed]].concat().join(" ").trim_end().to_owned()
    }

    fn is_assumed(&self) -> bool {
        self.0.cluster().is_assumed(&self.only("Application"))
    }
}

const UNKNOWN: &str = "Unknown Unknown";
const DONE: &str = "Synced Healthy Succeeded deployed";

/// Deploys, and holds that the one question stands for an hour in this state, and where each answer then leads.
#[track_caller]
fn assert_asks(prepare: impl Fn(&mut Run) -> &mut Run, subject: &str, held: &str, endings: &[(&str, &str)]) {
    for (word, ending) in endings {
        let mut run = Run::shop();
        prepare(&mut run).steps(DEPLOY).steps("[wait: 1h]");
        assert_eq!((run.asked(), run.standing()), (vec![subject.to_owned()], held.to_owned()));
        assert!(!run.is_assumed());
        run.answer(subject, word);
        assert_eq!((run.asked(), run.standing().as_str(), run.is_assumed()), (vec![], *ending, true), "{word}");
    }
}

#[test]
fn a_post_sync_hook_is_never_reached_by_a_release_that_aborts() {
    let mut run = Run::shop();
    run.steps(DEPLOY).hook("argocd.argoproj.io/hook: PostSync").edit("deploy/web.yaml", "web:v1", "web:v2");
    run.steps(SHIP).steps("[settle: true]");
    assert_eq!((run.asked(), run.standing().as_str()), (vec![], "Synced Degraded Failed deployed"));
}

#[test]
fn another_cluster_is_asked_about_and_another_repository_is_not() {
    let endings = [("same", DONE), ("unreachable", UNKNOWN)];
    assert_asks(
        |run| run.edit("app.yaml", "kubernetes.default.svc", "prod"),
        "cluster https://prod",
        UNKNOWN,
        &endings,
    );

    let mut run = Run::shop();
    run.edit("app.yaml", "git.example", "other.example").edit("app.yaml", "main", "master").steps(DEPLOY);
    assert_eq!((run.asked(), run.standing().as_str(), run.is_assumed()), (vec![], DONE, false));
    run.answer("repository https://other.example.com/shop.git", "unreachable").steps("[wait: 3m]");
    assert_eq!(run.standing(), "Unknown Healthy Succeeded deployed");
}

#[test]
fn settings_and_project_rules_that_are_not_simulated_are_asked_about() {
    let key = "resource.customizations.health.argoproj.io_Application";
    let settings = format!(
        "{{apiVersion: v1, kind: ConfigMap, metadata: {{name: argocd-cm, namespace: argocd}}, data: {{url: a, {key}: b}}}}"
    );
    let apply = "[run: kubectl apply -f more.yaml]";
    assert_asks(
        |run| run.write("more.yaml", &settings).steps(apply),
        &format!("argocd-cm {key}"),
        UNKNOWN,
        &[("ignore", DONE)],
    );
    let signed = r#"[run: "kubectl patch appproject default -n argocd --type merge -p '{\"spec\":{\"signatureKeys\":[{\"keyID\":\"A\"}]}}'"]"#;
    assert_asks(|run| run.steps(signed), "AppProject spec.signatureKeys", UNKNOWN, &[("ignore", DONE)]);
}

#[test]
fn manifests_that_would_have_to_be_fetched_or_run_have_no_status() {
    let endings = [("Healthy", "Synced Healthy"), ("Degraded", "Synced Degraded"), ("fails", "Unknown Healthy")];
    assert_asks(
        |run| run.edit("app.yaml", "path: deploy", "chart: redis"),
        "Application/shop redis",
        UNKNOWN,
        &endings,
    );
    let base = "https://example.org/base";
    let kustomization = format!("resources: ['{base}']");
    assert_asks(
        |run| run.write("deploy/kustomization.yaml", &kustomization),
        &format!("Application/shop {base}"),
        UNKNOWN,
        &endings[..1],
    );

    let mut run = Run::shop();
    run.steps(DEPLOY).write("deploy/more.jsonnet", "[]").steps(SHIP);
    assert_eq!(run.standing(), "Unknown Unknown Succeeded deployed");
    assert!(run.refusal("argocd app diff shop").contains("Jsonnet"));
    run.steps("[run: git rm deploy/more.jsonnet]").steps(SHIP);
    assert_eq!((run.asked(), run.standing().as_str(), run.is_assumed()), (vec![], DONE, false));
}

#[test]
fn a_kind_that_argo_cd_checks_and_nothing_runs_is_not_healthy_unless_said_to_be() {
    let certificate = "{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: a}}";
    let (held, degraded) = ("Synced Progressing Succeeded deployed", "Synced Degraded Succeeded deployed");
    let subject = "Certificate/a health";
    assert_asks(
        |run| run.write("deploy/a.yaml", certificate),
        subject,
        held,
        &[("Healthy", DONE), ("Degraded", degraded)],
    );

    let mut run = Run::shop();
    run.write("deploy/a.yaml", certificate).steps(DEPLOY).answer(subject, "Fine");
    assert!(run.0.cluster().questions()[0].text.contains("`Fine`"));
    assert_eq!(run.answer(subject, "Healthy").answer(subject, "Degraded").standing(), degraded);
    run.steps("[world: {outcomes: null}, settle: true]");
    assert_eq!((run.asked(), run.standing().as_str()), (vec![subject.to_owned()], held));

    let mut run = Run::shop();
    run.write("deploy/a.yaml", &certificate.replace("cert-manager.io", "example.org")).steps(DEPLOY);
    assert_eq!((run.asked(), run.standing().as_str()), (vec![], DONE));
}

#[test]
fn an_application_waits_for_and_rests_on_what_its_rollout_does() {
    let mut run = Run::shop();
    run.edit("deploy/check.yaml", "status=", "tenant=").steps(DEPLOY).edit("deploy/web.yaml", "web:v1", "web:v2");
    run.steps(SHIP).steps("[wait: 1h]");
    assert_eq!(run.standing(), "Synced Progressing Succeeded deployed");
    let Some(sai_core::step::Offer::Metric(asked)) = run.0.cluster().questions()[0].offer.clone() else { panic!() };
    run.0.act(Action::World(json!({"answers": {asked.request: [[0]]}})));
    assert_eq!((run.steps("[settle: true]").standing().as_str(), run.is_assumed()), (DONE, true));
}

#[test]
fn an_object_that_says_so_outlives_its_application() {
    let mut run = Run::shop();
    run.edit("app.yaml", "name: shop,", "name: shop, finalizers: [resources-finalizer.argocd.argoproj.io],");
    run.edit(
        "deploy/check.yaml",
        "name: check}",
        "name: check, annotations: {argocd.argoproj.io/sync-options: Delete=false}}",
    );
    run.steps(DEPLOY).steps("[run: kubectl delete application shop -n argocd, settle: true]");
    run.steps("[expect: {Rollout: [], AnalysisTemplate: [{}]}]");
}

#[test]
fn a_rule_for_comparing_is_asked_about_once_there_is_a_difference() {
    let mut run = Run::shop();
    let rule = "  ignoreDifferences: [{group: argoproj.io, kind: Rollout, jqPathExpressions: ['..|.replicas']}]\n  syncPolicy:";
    assert_eq!(run.edit("app.yaml", "  syncPolicy:", rule).steps(DEPLOY).standing(), DONE);
    run.steps("[run: kubectl scale rollout web --replicas=6, settle: true]");
    assert_eq!((run.asked(), run.only("Rollout").int("spec.replicas")), (vec!["jq ..|.replicas".to_owned()], Some(6)));
}

#[test]
fn a_source_file_overrides_the_application() {
    for file in ["deploy/.argocd-source.yaml", "deploy/.argocd-source-shop.yaml"] {
        let mut run = Run::shop();
        run.write(file, "directory: {exclude: web.yaml}").steps(DEPLOY);
        assert_eq!((run.asked(), run.standing().as_str()), (vec![], "Synced Healthy Succeeded"));
    }
}
