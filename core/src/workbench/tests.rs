use sai_kinds::ObjectRef;
use sai_lang::json::Json;
use sai_lang::yaml;
use serde_json::json;

use super::manifest::Standing;
use super::rows::{Filter, Row, Who, row_of};
use super::*;
use crate::action::Action;
use crate::controllers;
use crate::simulator::Settling;
use crate::timeline::Timeline;

const ROLLOUT: &str = "\
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: web
spec:
  replicas: 3
  minReadySeconds: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - name: app
        image: web:v1
  strategy: {canary: {}}
";

const APPLICATION: &str = "\
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop, namespace: argocd}
spec:
  project: default
  source: {repoURL: 'https://git.example.com/shop.git', path: .}
  destination: {server: 'https://kubernetes.default.svc', namespace: default}
";

fn write(timeline: &mut Timeline, file: &str, text: &str) {
    timeline.act(Action::Write { file: file.to_owned(), text: text.to_owned() });
}

fn run(timeline: &mut Timeline, line: &str) {
    let outcome = timeline.act(Action::run(line)).outcome.clone().unwrap();
    assert!(!outcome.fails, "{line}: {outcome:?}");
}

fn settle(timeline: &mut Timeline) {
    let mut settling = Settling::new(timeline.cluster().now);
    while timeline.step_to_settle(&mut settling).is_some() {}
}

fn deployed() -> Timeline {
    let mut timeline = Timeline::default();
    write(&mut timeline, "web.yaml", ROLLOUT);
    run(&mut timeline, "kubectl apply -f web.yaml");
    settle(&mut timeline);
    timeline
}

fn standing(timeline: &Timeline, text: &str) -> Standing {
    manifest::standing(&yaml::parse(text).unwrap(), &timeline.cluster().store)
}

#[test]
fn a_listing_is_the_yaml_that_kubectl_prints() {
    let awkward = json!({"a.b": [[1, "x\n\ny\n"], {"k": [], "m": {"n": null}}, "yes"], "text": "one\ntwo", "on": {}});
    let timeline = deployed();
    for object in timeline.cluster().store.all().map(AsRef::as_ref).chain([&awkward]) {
        let lines = listing::lines(object);
        let joined: String = lines.iter().map(|line| format!("{}{}{}\n", line.lead, line.key, line.value)).collect();
        assert_eq!(joined, yaml::to_string(object));
    }
}

#[test]
fn each_line_of_a_listing_names_its_field() {
    let lines = listing::lines(&json!({"a.b": [{"c": "x\ny"}, 2]}));
    let paths: Vec<_> = lines.iter().map(|line| line.path.as_str()).collect();
    assert_eq!(paths, ["[\"a.b\"]", "[\"a.b\"][0].c", "[\"a.b\"][0].c", "[\"a.b\"][0].c", "[\"a.b\"][1]"]);
}

#[test]
fn a_search_keeps_the_keys_above_what_it_finds() {
    let lines = listing::lines(&json!({"spec": {"a": 1, "image": "web"}, "status": {"stableRS": "x", "z": "Image"}}));
    let found = |wanted| listing::matching(lines.clone(), wanted).into_iter().map(|line| line.path).collect::<Vec<_>>();
    assert_eq!(found("image"), ["spec", "spec.image", "status", "status.z"]);
    assert_eq!(found("status.stablers"), ["status", "status.stableRS"]);
    assert_eq!(found(" ").len(), lines.len());
}

#[test]
fn a_long_value_is_cut_between_characters() {
    assert_eq!(listing::brief(&"가".repeat(300).into()), "가".repeat(240) + "…");
    assert_eq!(listing::brief(&"".into()), "\"\"");
}

#[test]
fn a_text_is_held_against_the_cluster_and_not_against_its_last_text() {
    assert_eq!(standing(&Timeline::default(), ROLLOUT), Standing::Absent);
    let mut timeline = deployed();
    assert_eq!(standing(&timeline, &format!("# 주석\n{ROLLOUT}")), Standing::Same);
    assert_eq!(standing(&timeline, &ROLLOUT.replace("web:v1", "web:v2")), Standing::Differs(vec![14]));
    assert_eq!(standing(&timeline, &ROLLOUT.replace("  minReadySeconds: 1\n", "")), Standing::Differs(vec![5]));
    run(&mut timeline, "kubectl scale rollout web --replicas=4");
    assert_eq!(standing(&timeline, ROLLOUT), Standing::Differs(vec![6]));
}

#[test]
fn the_apply_command_fits_the_file() {
    let command = |file, text: &str| manifest::apply_command(file, &yaml::parse(text).unwrap());
    assert_eq!(command("web.yaml", ROLLOUT), "kubectl apply -f web.yaml");
    assert_eq!(
        command("run.yaml", &ROLLOUT.replace("  name: web", "  generateName: web-")),
        "kubectl create -f run.yaml"
    );
    let (mut timeline, awkward) = (Timeline::default(), "내 '웹' (1).yaml");
    write(&mut timeline, awkward, ROLLOUT);
    run(&mut timeline, &command(awkward, ROLLOUT));
}

#[test]
fn pushing_is_offered_under_argo_cd_until_the_text_is_in_git() {
    let mut timeline = deployed();
    let commands = |timeline: &Timeline| manifest::push_commands("web.yaml", ROLLOUT, &[], timeline.cluster());
    assert!(commands(&timeline).is_empty());
    write(&mut timeline, "app.yaml", APPLICATION);
    run(&mut timeline, "kubectl apply -f app.yaml");
    let offered = commands(&timeline);
    assert_eq!(offered, ["git add web.yaml", "git commit -m 'Update web.yaml'", "git push"]);
    offered[..2].iter().for_each(|command| run(&mut timeline, command));
    assert_eq!(commands(&timeline), ["git push"]);
    run(&mut timeline, "git push");
    assert!(commands(&timeline).is_empty());
}

#[test]
fn routine_steps_fold_and_unfold_with_none_lost() {
    let timeline = deployed();
    let mut filter = Filter::default();
    let folded = filter.rows(timeline.steps());
    assert!(folded.len() < timeline.steps().len());
    filter.unfolded = folded.iter().map(|row| row.first()).collect();
    let rows = filter.rows(timeline.steps());
    let shown = rows.iter().filter(|row| matches!(row, Row::Step { .. })).map(|row| row.first());
    assert!(shown.eq(0..timeline.steps().len()));

    let group = folded.iter().position(|row| matches!(row, Row::Group { .. })).unwrap();
    assert_eq!(row_of(&folded, folded[group].first() + 1), Some(group));
}

#[test]
fn filters_keep_only_their_steps() {
    let timeline = deployed();
    let kept = |filter: Filter| -> Vec<_> {
        filter.rows(timeline.steps()).iter().map(|row| timeline.steps()[row.first()].controller()).collect()
    };
    assert_eq!(kept(Filter { who: Who::Learner, ..Filter::default() }), [None, None]);
    let object = timeline.cluster().store.of_kind("Pod").next().map(|pod| ObjectRef::of(pod));
    let mut writers = kept(Filter { object, ..Filter::default() });
    writers.dedup();
    assert_eq!(writers, [Some(controllers::replica_set::CONTROLLER), Some(controllers::kubelet::CONTROLLER)]);
}

#[test]
fn a_waiting_command_gets_its_output_when_it_returns() {
    let mut timeline = deployed();
    run(&mut timeline, "kubectl scale rollout web --replicas=4");
    timeline.step();
    run(&mut timeline, "kubectl argo rollouts status web");
    let printed =
        |timeline: &Timeline| history::Transcript::default().entries(timeline.past(), 1).remove(0).outcome.printed;
    assert!(!printed(&timeline).contains("Healthy"));
    settle(&mut timeline);
    assert!(printed(&timeline).contains("Healthy"));
    assert_eq!(
        history::Transcript::default().entries(timeline.past(), 2)[0].line,
        "kubectl scale rollout web --replicas=4"
    );
}

#[test]
fn completion_knows_commands_flags_files_and_objects() {
    let timeline = deployed();
    let files = ["web.yaml".to_owned(), "가나.yaml".to_owned(), "가다.yaml".to_owned()];
    let completed = |line| completion::complete(line, &files, &timeline.cluster().store).line;
    assert_eq!(completed("kub"), "kubectl ");
    assert_eq!(completed("k app"), "k apply ");
    assert_eq!(completed("kubectl apply -f w"), "kubectl apply -f web.yaml ");
    assert_eq!(completed("kubectl apply -f 가"), "kubectl apply -f 가");
    assert_eq!(completed("kubectl scale --rep"), "kubectl scale --replicas ");
    assert_eq!(completed("kubectl get ro"), "kubectl get rollout ");
    assert_eq!(completed("kubectl get ro "), "kubectl get ro web ");
    assert_eq!(completed("kubectl argo rollouts abort "), "kubectl argo rollouts abort web ");
    assert_eq!(completed("nothing 'at all"), "nothing 'at all");
}

#[test]
fn forms_become_patches_that_the_world_takes() {
    let world = Timeline::default().cluster().world.clone();
    let world = world.patched(&script::answer("up", "[0.3]\n\nunavailable\n{ok: true}").unwrap()).unwrap();
    assert_eq!(world.answers("up"), [json!([0.3]), json!("unavailable"), json!({"ok": true})]);
    let program = world.patched(&script::program(" python ", "", "1, 0", "done").unwrap()).unwrap().program("python");
    assert_eq!(program.map(|program| (program.seconds, program.exit_codes)), Some((None, vec![1, 0])));
    assert_eq!(script::share("7"), Ok(json!(0.07)));
}

#[test]
fn forms_name_what_is_wrong() {
    assert!(script::share("101").unwrap_err().contains("0에서 100"));
    assert!(script::share("NaN").is_err());
    assert!(script::answer("up", "[1]\n[2").unwrap_err().contains("2번째 줄"));
    assert!(script::answer("up", " ").is_err());
    assert!(script::program("", "1", "", "").is_err());
}

#[test]
fn images_come_from_the_cluster_and_from_text_not_yet_applied() {
    let timeline = deployed();
    let edited = yaml::parse(&ROLLOUT.replace("web:v1", "web:v9")).unwrap();
    assert_eq!(script::images(timeline.cluster(), edited.iter()), ["web:v1", "web:v9"]);
}

#[test]
fn the_last_change_of_an_object_is_the_last_step_that_wrote_it() {
    let mut timeline = deployed();
    run(&mut timeline, "kubectl scale rollout web --replicas=4");
    run(&mut timeline, "kubectl get pods");
    let rollout = timeline.cluster().store.all().find(|object| object.kind() == "Rollout").unwrap();
    let (step, patches) = history::last_change(timeline.past(), &ObjectRef::of(rollout)).unwrap();
    assert_eq!(step.command(), Some("kubectl scale rollout web --replicas=4"));
    assert!(patches[0].changes().iter().any(|change| change.path == "spec.replicas"));
}
