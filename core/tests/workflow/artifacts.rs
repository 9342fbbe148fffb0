//! Files that pass from pod to pod.

use sai_core::action::Action;
use sai_core::step::NoticeKind;
use sai_core::view::workflow::{stored_artifacts, workflows};
use serde_json::{Value, json};

use crate::lab::{Lab, in_turn, manifest, sh, spec, step};

fn with(mut artifact: Value, fields: Value) -> Value {
    sai_lang::json::merge_patch(&mut artifact, &fields);
    json!({"artifacts": [artifact]})
}

fn maker(script: &str, fields: Value) -> Value {
    sh("make", script, json!({"outputs": with(json!({"name": "it", "path": "/tmp/out"}), fields)}))
}

fn reader(name: &str, script: &str, fields: Value) -> Value {
    sh(name, script, json!({"inputs": with(json!({"name": "it", "path": "/data/in"}), fields)}))
}

fn passing(fields: Value) -> Value {
    let arguments = with(json!({"name": "it", "from": "{{steps.make.outputs.artifacts.it}}"}), fields);
    in_turn(&[step("make"), json!({"name": "use", "template": "use", "arguments": arguments})])
}

fn pass(make: &str, check: &str) -> Lab {
    Lab::finished(json!([passing(json!({})), maker(make, json!({})), reader("use", check, json!({}))]), json!({}))
}

const FOLDER: &str = "mkdir -p /tmp/out/sub; echo a > /tmp/out/a; echo b > /tmp/out/sub/b";

#[test]
fn a_folder_arrives_with_what_it_held_and_nothing_else() {
    let lab = pass(FOLDER, r#"[ "$(cat /data/in/a /data/in/sub/b | xargs)" = "a b" ] && [ ! -e /data/in/c ]"#);
    assert_eq!((lab.verdict(), lab.is_assumed()), (("Succeeded", ""), false));
    assert_eq!(pass(FOLDER, "cat /data/in/c").phases(["use"]), ["Failed"]);
}

#[test]
fn a_sub_path_reaches_only_into_a_folder_that_is_not_packed() {
    let run = |archive: Value| {
        let (make, check) = (maker(FOLDER, archive), reader("use", r#"[ "$(cat /data/in)" = b ]"#, json!({})));
        Lab::finished(json!([passing(json!({"subPath": "sub/b"})), make, check]), json!({}))
    };
    assert_eq!(run(json!({"archive": {"none": {}}})).verdict().0, "Succeeded");
    let message = "init: Error (exit code 64): artifact it failed to load: The specified key does not exist.";
    assert_eq!(run(json!({})).node("use")["message"], message);
}

#[test]
fn an_input_keeps_its_own_mode_when_an_argument_fills_it() {
    let check = reader("use", "cat /data/in", json!({"mode": 493, "recurseMode": true}));
    let make = maker("echo a > /tmp/out", json!({}));
    let lab = Lab::finished(json!([passing(json!({})), make, check]), json!({}));
    let input = &lab.node("use")["inputs"]["artifacts"][0];
    assert_eq!(json!([input["path"], input["mode"], input["recurseMode"]]), json!(["/data/in", 493, true]));
}

#[test]
fn the_items_of_a_loop_meet_under_one_key() {
    let part = json!({"archive": {"none": {}}, "s3": {"key": "parts/{{inputs.parameters.n}}"}});
    let mut make = maker("echo {{inputs.parameters.n}} > /tmp/out", part);
    make["inputs"] = json!({"parameters": [{"name": "n"}]});
    let arguments = json!({"parameters": [{"name": "n", "value": "{{item}}"}]});
    let each = json!({"name": "make", "template": "make", "withItems": [1, 2, 3], "arguments": arguments});
    let sum = reader("sum", r#"[ "$(cat /data/in/* | xargs)" = "1 2 3" ]"#, json!({"s3": {"key": "parts"}}));
    let lab = Lab::finished(json!([in_turn(&[each, step("sum")]), make, sum]), json!({}));
    assert_eq!(lab.verdict(), ("Succeeded", ""));
    assert_eq!(workflows(lab.simulator.cluster()).shown[0].graph.transfers.len(), 3);
}

#[test]
fn an_artifact_passes_out_of_one_nested_template_and_into_another() {
    let outputs = with(json!({"name": "it", "from": "{{steps.inner.outputs.artifacts.it}}"}), json!({}));
    let mut inner = maker("echo deep > /tmp/out", json!({}));
    inner["name"] = "inner".into();
    let arguments = with(json!({"name": "it", "from": "{{inputs.artifacts.it}}"}), json!({}));
    let tasks = json!([{"name": "check", "template": "check", "arguments": arguments}]);
    let templates = json!([
        passing(json!({})),
        {"name": "make", "steps": [[step("inner")]], "outputs": outputs},
        {"name": "use", "inputs": {"artifacts": [{"name": "it"}]}, "dag": {"tasks": tasks}},
        inner,
        reader("check", "grep deep /data/in", json!({})),
    ]);
    assert_eq!(Lab::finished(templates, json!({})).verdict(), ("Succeeded", ""));
}

#[test]
fn an_input_that_was_not_passed_is_absent_in_any_image() {
    let mut main = reader("main", "[ ! -e /data/in ]", json!({"optional": true}));
    main["container"]["image"] = "shop/tools:1".into();
    let lab = Lab::finished(json!([main]), json!({}));
    assert_eq!((lab.verdict().0, lab.is_assumed()), ("Succeeded", false));
}

#[test]
fn what_an_unknown_program_wrote_is_asked_about_only_where_it_decides() {
    for check in ["cat /data/in", "cd /data/in && make"] {
        let lab = pass("compile -o /tmp/out", check);
        assert_eq!((lab.verdict().0, lab.is_assumed()), ("Succeeded", true), "{check}");
    }
    let lab = pass("compile > /tmp/out", "grep -q main /data/in");
    assert!(lab.verdict().0 == "Running" && lab.asks(NoticeKind::Unsupported, "/data/in"));
}

#[test]
fn an_address_outside_the_cluster_is_asked_about() {
    let source = json!({"http": {"url": "https://files.example.com/tool"}});
    for (answer, phase) in [("succeeds", "Succeeded"), ("fails", "Error")] {
        let mut lab = Lab::finished(json!([reader("main", "cat /data/in", source.clone())]), json!({}));
        assert!(lab.asks(NoticeKind::Unsupported, "files.example.com"));
        lab.answer(answer.into());
        assert_eq!((lab.verdict().0, lab.is_assumed()), (phase, true));
    }
    let bucket = json!({"s3": {"endpoint": "s3.example.com", "bucket": "releases", "key": "out.tgz"}});
    let mut lab = Lab::finished(json!([in_turn(&[step("make")]), maker("touch /tmp/out", bucket)]), json!({}));
    assert!(lab.asks(NoticeKind::Unsupported, "s3://releases") && lab.simulator.cluster().artifacts.is_empty());
    lab.answer("succeeds".into());
    assert_eq!(lab.verdict().0, "Succeeded");
}

#[test]
fn a_world_that_makes_up_what_is_missing_takes_such_an_address_to_work() {
    let source = json!({"http": {"url": "https://files.example.com/tool"}});
    for (outcomes, phase) in
        [(json!({}), "Succeeded"), (json!({"artifact https://files.example.com": "fails"}), "Error")]
    {
        let mut lab = Lab::default();
        lab.act(Action::World(json!({"assumeMissing": true, "outcomes": outcomes})));
        lab.apply(&manifest("Workflow", "build", spec(json!([reader("main", "true", source.clone())]), json!({}))));
        lab.settle();
        assert_eq!((lab.verdict().0, lab.is_assumed()), (phase, true));
    }
}

#[test]
fn an_init_container_that_mirrors_the_mounts_finds_the_inputs() {
    let mut main = reader("main", "grep more /data/in", json!({"raw": {"data": "hello\n"}}));
    let command = ["sh", "-c", "grep hello /data/in && echo more >> /data/in"];
    main["initContainers"] =
        json!([{"name": "a", "image": "alpine:3", "command": command, "mirrorVolumeMounts": true}]);
    assert_eq!(Lab::finished(json!([main]), json!({})).verdict(), ("Succeeded", ""));
}

#[test]
fn a_git_artifact_is_a_clone_of_what_was_pushed() {
    let run = |revision: &str| {
        let mut lab = Lab::default();
        lab.act(Action::Write { file: "tag.txt".into(), text: "v1\n".into() });
        for line in ["git add tag.txt", "git commit -m first", "git push"] {
            lab.run(line);
        }
        let git = json!({"git": {"repo": "https://git.example.com/shop.git", "revision": revision}});
        let main = reader("main", "cd /data/in && grep v1 tag.txt && git log --oneline | grep first", git);
        lab.apply(&manifest("Workflow", "build", spec(json!([main]), json!({}))));
        lab.settle();
        (lab.verdict().0.to_owned(), lab.is_assumed())
    };
    assert_eq!([run("main"), run("other")], [("Succeeded".to_owned(), false), ("Error".to_owned(), false)]);
}

#[test]
fn without_a_repository_the_step_that_saves_is_an_error() {
    let mut lab = Lab::default();
    lab.act(Action::World(json!({"artifactRepository": false})));
    let templates = json!([in_turn(&[step("make")]), maker("touch /tmp/out", json!({}))]);
    lab.apply(&manifest("Workflow", "build", spec(templates, json!({}))));
    lab.settle();
    assert_eq!(lab.phases(["make"]), ["Error"]);
    assert!(lab.node("make")["message"].as_str().unwrap().contains("artifact storage is not configured"));
}

#[test]
fn the_repository_shows_what_is_stored_until_it_is_collected() {
    for (strategy, counts) in [("Never", [1, 1]), ("OnWorkflowDeletion", [1, 0]), ("OnWorkflowCompletion", [0, 0])] {
        let templates = json!([in_turn(&[step("make")]), maker(FOLDER, json!({}))]);
        let mut lab = Lab::finished(templates, json!({"artifactGC": {"strategy": strategy}}));
        let stored = stored_artifacts(lab.simulator.cluster()).shown;
        for artifact in &stored {
            let files: Vec<_> =
                artifact.files.shown.iter().map(|file| format!("{}={}", file.name, file.text)).collect();
            assert_eq!((artifact.note.as_str(), files.join(" ").as_str()), ("폴더 · 파일 2개", "a=a sub/b=b"));
        }
        lab.run("argo delete build");
        lab.settle();
        assert_eq!([stored.len(), lab.simulator.cluster().artifacts.len()], counts, "{strategy}");
    }
}

#[test]
fn logs_are_archived_when_asked_for() {
    let lab = Lab::finished(json!([sh("main", "echo hello", json!({}))]), json!({"archiveLogs": true}));
    let stored = stored_artifacts(lab.simulator.cluster()).shown.remove(0);
    assert_eq!((&*stored.url, &*stored.files.shown[0].text), ("s3://artifacts/build/build/main.log", "hello"));
}

#[test]
fn a_full_repository_holds_the_pod() {
    let copies: Value = (0..50).map(|n| json!({"name": format!("copy{n}"), "path": "/tmp/out"})).collect();
    let main = sh(
        "main",
        "seq 1000 > /tmp/a; for i in $(seq 200); do cat /tmp/a; done > /tmp/out",
        json!({"outputs": {"artifacts": copies}}),
    );
    let lab = Lab::finished(json!([main]), json!({}));
    assert!(lab.verdict().0 == "Running" && lab.asks(NoticeKind::Limit, "아티팩트 저장소"));
}
