//! What Argo CD would do with something that is not simulated is asked, and never reported.

use sai_core::action::Action;
use sai_core::step::Offer;
use sai_lang::json::Json;
use serde_json::json;

use crate::Run;
use crate::gitops::{DEPLOY, SHIP};

const POD: &str = "{metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}";

impl Run {
    fn write(&mut self, file: &str, text: &str) -> &mut Run {
        self.0.act(Action::Write { file: file.into(), text: text.into() });
        self
    }

    fn hook(&mut self, annotation: &str) -> &mut Run {
        let spec = "{template: {spec: {restartPolicy: Never, containers: [{name: m, image: m}]}}}";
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
const UNWRITTEN: &str = "OutOfSync Missing Running";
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
fn a_hook_decides_the_sync_at_its_moment() {
    let failed_late = "Synced Healthy Failed deployed";
    for (annotation, phase, held, failed) in [
        ("argocd.argoproj.io/hook: PreSync", "PreSync", UNWRITTEN, "OutOfSync Missing Failed"),
        ("helm.sh/hook: 'pre-install,pre-upgrade'", "PreSync", UNWRITTEN, "OutOfSync Missing Failed"),
        ("argocd.argoproj.io/hook: Sync", "Sync", "Synced Healthy Running deployed", failed_late),
        ("argocd.argoproj.io/hook: PostSync", "PostSync", "Synced Healthy Running deployed", failed_late),
    ] {
        let subject = format!("{phase} hook Job/migrate-");
        assert_asks(|run| run.hook(annotation), &subject, held, &[("succeeds", DONE), ("fails", failed)]);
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
fn a_held_sync_goes_on_once_git_or_the_application_is_mended() {
    let mut run = Run::shop();
    let options = "  syncPolicy:\n    syncOptions: [Replace=true]";
    run.hook("argocd.argoproj.io/hook: PreSync").edit("app.yaml", "  syncPolicy:", options).steps(DEPLOY);
    run.edit("app.yaml", options, "  syncPolicy:").steps("[run: kubectl apply -f app.yaml, settle: true]");
    assert_eq!(run.asked(), ["PreSync hook Job/migrate-"]);
    run.steps("[run: git rm deploy/hook.yaml, run: git commit -m mend, run: git push, settle: true]");
    assert_eq!((run.asked(), run.standing().as_str(), run.is_assumed()), (vec![], DONE, false));
}

#[test]
fn what_cannot_change_the_ending_is_not_asked_about() {
    let settings = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, annotations: \
                    {argocd.argoproj.io/sync-wave: '-1', argocd.argoproj.io/sync-options: Prune=false}}}";
    let mut run = Run::shop();
    run.hook("argocd.argoproj.io/hook: SyncFail").write("deploy/a.yaml", settings);
    run.write("deploy/b.yaml", "{apiVersion: v1, kind: ServiceAccount, metadata: {name: b}}");
    run.edit("app.yaml", "  syncPolicy:", "  syncPolicy:\n    syncOptions: [CreateNamespace=true]").steps(DEPLOY);
    assert_eq!((run.asked(), run.standing().as_str(), run.is_assumed()), (vec![], DONE, false));
    run.steps("[expect: {Job: []}]");
}

#[test]
fn waves_and_options_hold_the_sync_before_it_writes() {
    let late =
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, annotations: {argocd.argoproj.io/sync-wave: '1'}}}";
    assert_asks(|run| run.write("deploy/a.yaml", late), "Application/shop sync-wave", UNWRITTEN, &[("ignore", DONE)]);
    let options = "  syncPolicy:\n    syncOptions: [Replace=true]";
    let subject = "sync option Replace=true";
    assert_asks(|run| run.edit("app.yaml", "  syncPolicy:", options), subject, UNWRITTEN, &[("ignore", DONE)]);
}

#[test]
fn other_repositories_clusters_and_projects_are_asked_about() {
    let subject = "repository https://other.example.com/shop.git";
    let endings = [("same", DONE), ("unreachable", "Unknown Healthy")];
    assert_asks(|run| run.edit("app.yaml", "git.example", "other.example"), subject, UNKNOWN, &endings);
    let endings = [("same", DONE), ("unreachable", UNKNOWN)];
    assert_asks(
        |run| run.edit("app.yaml", "kubernetes.default.svc", "prod"),
        "cluster https://prod",
        UNKNOWN,
        &endings,
    );
    let project = "{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: default, namespace: argocd}, \
                   spec: {destinations: [{server: '*', namespace: 'def*'}]}}";
    let apply = "[run: kubectl apply -f project.yaml]";
    assert_asks(
        |run| run.write("project.yaml", project).steps(apply),
        "AppProject/default",
        UNKNOWN,
        &[("ignore", DONE)],
    );
    let mut run = Run::shop();
    run.write("project.yaml", &project.replace("def*", "team-*")).steps(apply).steps(DEPLOY);
    assert_eq!((run.asked(), run.only("Application").text("status.conditions[0].type")), (vec![], "InvalidSpecError"));
    let (field, subject) = ("path: deploy, directory: {exclude: a}", "Application spec.source.directory.exclude");
    assert_asks(|run| run.edit("app.yaml", "path: deploy", field), subject, UNKNOWN, &[("ignore", DONE)]);
}

#[test]
fn manifests_that_only_a_tool_could_make_have_no_status() {
    let endings = [("Healthy", "Synced Healthy"), ("Degraded", "Synced Degraded")];
    let kustomization = "deploy/kustomization.yaml";
    assert_asks(|run| run.write(kustomization, "resources: []"), "Application/shop Kustomize", UNKNOWN, &endings);
    let chart = "path: deploy, helm: {releaseName: a}";
    assert_asks(|run| run.edit("app.yaml", "path: deploy", chart), "Application/shop Helm", UNKNOWN, &endings);

    let mut run = Run::shop();
    run.steps(DEPLOY).write("deploy/Chart.yaml", "name: a").steps(SHIP);
    assert_eq!(run.standing(), "Unknown Unknown Succeeded deployed");
    assert_eq!(run.outcome("argocd app diff shop").printed, "");
    run.steps("[run: git rm deploy/Chart.yaml]").steps(SHIP);
    assert_eq!((run.asked(), run.standing().as_str(), run.is_assumed()), (vec![], DONE, false));
}

#[test]
fn a_kind_that_nothing_runs_is_not_healthy_unless_said_to_be() {
    let spec = format!("{{selector: {{matchLabels: {{app: a}}}}, template: {POD}}}");
    let deployment = format!("{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: a}}, spec: {spec}}}");
    let (held, degraded) = ("Synced Progressing Succeeded deployed", "Synced Degraded Succeeded deployed");
    let subject = "Deployment/a health";
    assert_asks(
        |run| run.write("deploy/a.yaml", &deployment),
        subject,
        held,
        &[("Healthy", DONE), ("Degraded", degraded)],
    );

    let mut run = Run::shop();
    run.write("deploy/a.yaml", &deployment).steps(DEPLOY).answer(subject, "Fine");
    assert!(run.0.cluster().questions()[0].text.contains("`Fine`"));
    assert_eq!(run.answer(subject, "Healthy").answer(subject, "Degraded").standing(), degraded);
    run.steps("[world: {outcomes: null}, settle: true]");
    assert_eq!((run.asked(), run.standing().as_str()), (vec![subject.to_owned()], held));
}

#[test]
fn an_application_waits_for_and_rests_on_what_its_rollout_does() {
    let mut run = Run::shop();
    run.edit("deploy/check.yaml", "status=", "code=").steps(DEPLOY).edit("deploy/web.yaml", "web:v1", "web:v2");
    run.steps(SHIP).steps("[wait: 1h]");
    assert_eq!(run.standing(), "Synced Progressing Succeeded deployed");
    let request = run.asked().remove(0);
    run.0.act(Action::World(json!({"answers": {request: [[0]]}})));
    assert_eq!((run.steps("[settle: true]").standing().as_str(), run.is_assumed()), (DONE, true));
}

#[test]
fn a_sync_that_fails_on_an_unknown_field_is_a_guess_until_it_is_done_over() {
    let mut run = Run::shop();
    run.edit("deploy/web.yaml", "replicas: 3", "replica: 3").steps(DEPLOY);
    assert_eq!((run.standing().as_str(), run.is_assumed()), ("OutOfSync Missing Failed", true));
    run.edit("deploy/web.yaml", "replica: 3", "replicas: 3").steps(SHIP).steps("[settle: true]");
    assert_eq!((run.standing().as_str(), run.is_assumed()), (DONE, false));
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
fn a_source_file_is_asked_about_and_a_marked_file_is_skipped() {
    let subject = "Application/shop .argocd-source.yaml";
    for file in ["deploy/.argocd-source.yaml", "deploy/.argocd-source-shop.yaml"] {
        let mut run = Run::shop();
        run.write(file, "directory: {exclude: web.yaml}").steps(DEPLOY);
        assert_eq!((run.asked(), run.standing().as_str()), (vec![subject.to_owned()], UNKNOWN));
    }
    let mut run = Run::shop();
    run.write("deploy/values.yaml", "# +argocd:skip-file-rendering\nkind: [").steps(DEPLOY);
    assert_eq!(run.standing(), DONE);
}

#[test]
fn a_hook_with_no_health_check_succeeds_unless_it_could_be_refused() {
    for (data, standing) in [("{a: b}", DONE), ("[a]", UNWRITTEN)] {
        let metadata = "{name: c, annotations: {argocd.argoproj.io/hook: PreSync}}";
        let mut run = Run::shop();
        run.write(
            "deploy/hook.yaml",
            &format!("{{apiVersion: v1, kind: ConfigMap, metadata: {metadata}, data: {data}}}"),
        );
        assert_eq!((run.steps(DEPLOY).standing().as_str(), run.is_assumed()), (standing, false));
    }
}

#[test]
fn a_suspended_job_is_suspended() {
    let spec = "{suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: m, image: m}]}}}";
    let mut run = Run::shop();
    run.write("deploy/job.yaml", &format!("{{apiVersion: batch/v1, kind: Job, metadata: {{name: j}}, spec: {spec}}}"));
    assert_eq!(run.steps(DEPLOY).standing(), "Synced Suspended Succeeded deployed");
}
