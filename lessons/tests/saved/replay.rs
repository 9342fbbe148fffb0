//! Runs that are saved and played again, by this version and by later ones.

use sai_core::action::Action;
use sai_core::limits::REPLAYED_STEPS;
use sai_core::scenario::Scenario;
use sai_core::timeline::Work;
use sai_core::view::compare::compare;
use sai_lessons::saved::{Restored, SavedWork, Trouble, Unreadable, is_untouched};
use sai_lessons::{Grader, Pack, link};
use serde_json::{Value, json};

use crate::{played, read, restored, run, text_of, wait, write};

pub const START: &str = "
scenario: 1
files:
  web.yaml: |
    apiVersion: apps/v1
    kind: ReplicaSet
    metadata: {name: web}
    spec:
      replicas: 2
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: web, image: 'web:v1'}]}
steps:
- run: kubectl apply -f web.yaml
- wait: 10s
";

/// The work as it opens once `change` has been at its stored JSON.
fn restored_after(work: &Work, change: impl FnOnce(&mut Value)) -> Restored {
    let mut value = json!(SavedWork::of(work, None));
    change(&mut value);
    restored(&serde_json::from_value(value).unwrap())
}

fn of_format_1(run: Value) -> SavedWork {
    let work = json!({"key": {"run": run, "drafts": {"notes.txt": "쓰다 만 글"}}});
    read(json!({"sai": 1, "name": "", "progress": {}, "packs": [], "work": work})).work.remove("key").unwrap()
}

/// Three branches: one forked within a second, and one within a wait and without a step of its own.
fn branched() -> Work {
    let mut work = played(START);
    write(&mut work, "notes.txt", "첫째");
    work.set_text("web.yaml", "# 첫째 분기의 글".to_owned());
    let end = work.timeline.position();
    work.timeline.seek(2);
    run(&mut work, "kubectl delete -f web.yaml --wait=false");
    wait(&mut work, 40);
    work.set_text("web.yaml", "# 둘째 분기의 글".to_owned());
    work.timeline.set_title("지운 쪽");
    work.timeline.switch_to(0);
    work.timeline.seek(end - 2);
    work.fork();
    work
}

#[test]
fn every_branch_comes_back_with_its_drafts_and_the_cursor_on_its_step() {
    let mut work = branched();
    for branch in 0..3 {
        work.timeline.switch_to(branch);
        for position in 0..=work.timeline.steps().len() {
            work.timeline.seek(position);
            work.after_run = position % 2 == 0;
            let saved = SavedWork::of(&work, Some(3));
            let back = restored(&link::read(&link::payload(&saved).unwrap()).unwrap());
            let timeline = &back.work.timeline;
            assert_eq!((timeline.branch_index(), timeline.position()), (branch, position));
            assert_eq!(timeline.steps(), work.timeline.steps());
            assert_eq!(timeline.cluster().digest(), work.timeline.cluster().digest());
            assert_eq!((back.work.after_run, back.edition, &back.trouble), (work.after_run, Some(3), &None));
            assert_eq!(SavedWork::of(&back.work, Some(3)), saved);
        }
    }
}

#[test]
fn branches_share_their_start_when_stored_and_when_replayed() {
    let saved = SavedWork::of(&branched(), None);
    assert_eq!(text_of(&saved).matches("kind: ReplicaSet").count(), 1);
    assert_eq!(text_of(&saved).matches("kubectl apply").count(), 1);
    let back = restored(&saved).work.timeline;
    let [first, _, third] = back.branches() else { panic!("three branches") };
    assert!(third.steps().iter().zip(first.steps()).all(|(ours, theirs)| std::rc::Rc::ptr_eq(ours, theirs)));
}

#[test]
fn compared_cases_go_by_their_titles_also_once_saved() {
    let stage = Pack::built_in().lesson("choose-a-strategy").unwrap().stages[0].clone();
    let opened = Work::new(Grader::new(stage).unwrap().opening());
    for work in [restored(&SavedWork::of(&opened, None)).work, opened] {
        assert_eq!(compare(&work.timeline, [1, 2]).unwrap().tracks.map(|track| track.opening), ["카나리", "블루그린"]);
    }
}

#[test]
fn the_cursor_keeps_its_action_and_time_when_a_simulator_takes_more_steps() {
    let mut work = played(START);
    run(&mut work, "kubectl get pods");
    let position = work.timeline.position();
    wait(&mut work, 5);
    run(&mut work, "kubectl get replicasets");
    work.timeline.seek(position);
    let back = restored_after(&work, |saved| {
        let text = &mut saved["branches"][0]["start"]["files"]["web.yaml"];
        *text = text.as_str().unwrap().replace("replicas: 2", "replicas: 9").into();
    });
    assert!(back.work.timeline.position() > position);
    assert_eq!(back.work.timeline.past().last().unwrap().action(), Some(&Action::run("kubectl get pods")));
}

#[test]
fn a_count_of_reconciles_does_not_run_on_beyond_its_second() {
    let steps = json!([{"run": "kubectl apply -f web.yaml"}, {"reconcile": 500}, {"run": "kubectl get pods"}]);
    let back = restored_after(&played(START), |saved| saved["branches"][0]["log"] = steps);
    assert_eq!(back.work.timeline.steps().last().unwrap().time.0, 0);
}

#[test]
fn another_outcome_is_a_difference_and_another_field_is_not() {
    let mut work = played(START);
    run(&mut work, "kubectl get pods");
    // As if pods had started at another pace when it was saved.
    let back = restored_after(&work, |saved| saved["branches"][0]["start"]["world"] = json!({"podStartSeconds": 30}));
    let Some(trouble @ Trouble::Differs(difference)) = &back.trouble else { panic!("a difference") };
    assert_eq!(difference.position, back.work.timeline.steps().len());
    assert!(trouble.korean().contains("00:10 시점($ kubectl get pods)"), "{}", trouble.korean());

    let back = restored_after(&work, |saved| {
        let text = &mut saved["branches"][0]["start"]["files"]["web.yaml"];
        *text = text.as_str().unwrap().replace("{name: web}", "{name: web, labels: {new: default}}").into();
    });
    assert_eq!(back.trouble, None);
}

#[test]
fn a_command_that_ends_otherwise_now_is_a_difference_in_format_1_too_unless_it_only_reads() {
    let files = json!({"a.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"});
    for (line, failed, differs) in [
        ("kubectl delete pod gone", false, true),
        ("kubectl apply -f a.yaml", true, true),
        ("kubectl get pods", true, false),
    ] {
        let branch = json!({"scenario": 1, "files": files, "steps": [{"run": line, "fails": failed}]});
        let back = restored(&of_format_1(json!({"branches": [branch], "branch": 0})));
        assert_eq!(matches!(back.trouble, Some(Trouble::Differs(_))), differs, "{line}");
    }
}

#[test]
fn a_scenario_may_hold_a_digest_of_either_kind() {
    let cluster = played(START).timeline.cluster().clone();
    for (digest, holds) in [(cluster.digest(), true), (cluster.outcome_digest(), true), ("0000abcd".to_owned(), false)]
    {
        let (_, report) = Scenario::parse(&format!("{START}- digest: '{digest}'")).unwrap().play();
        assert_eq!((report.differs_at.is_none(), report.unmet), (holds, vec![]), "{digest}");
    }
}

#[test]
fn a_file_that_the_replay_leaves_otherwise_comes_back_as_a_draft() {
    let mut work = played(START);
    write(&mut work, "mine.yaml", "a: 1\n");
    let back = restored_after(&work, |saved| saved["branches"][0]["log"] = json!([]));
    assert_eq!(back.work.text_of("mine.yaml"), Some("a: 1\n"));
}

#[test]
fn a_run_from_another_version_of_its_lesson_says_what_changed() {
    let mut work = played(START);
    run(&mut work, "kubectl get pods");
    let back = restored_after(&work, |saved| saved["branches"][0]["start"]["world"] = json!({"assumeMissing": true}));
    assert_eq!(back.start_differs(&played(START).timeline), None);
    for (today, named) in [
        (START.replace("replicas: 2", "replicas: 3"), "web.yaml 파일"),
        (format!("{START}world: {{podStartSeconds: 5}}"), "환경"),
        (format!("{START}- run: git status"), "준비 과정($ git status)"),
    ] {
        assert!(back.start_differs(&played(&today).timeline).unwrap().contains(named), "{named}");
    }
}

#[test]
fn a_branch_that_cannot_be_played_opens_its_files_and_harms_no_other() {
    let write = json!({"write": {"file": "b.yaml", "text": "b"}});
    let branch = |scenario, step| json!({"scenario": scenario, "files": {"a.yaml": "a"}, "steps": [write, step]});
    let good = branch(1, json!({"wait": "5s"}));
    for (bad, why) in [
        (branch(1, json!({"jump": 1})), Unreadable::Damaged),
        (branch(2, json!({"wait": "5s"})), Unreadable::Newer { format: 2 }),
    ] {
        let back = restored(&of_format_1(json!({"branches": [bad, good], "branch": 0})));
        assert_eq!(back.trouble, Some(Trouble::Unplayable(why)));
        let texts = ["a.yaml", "b.yaml", "notes.txt"].map(|name| back.work.text_of(name).unwrap());
        assert_eq!((texts, back.work.timeline.branches()[1].steps().len()), (["a", "b", "쓰다 만 글"], 2));
    }
    assert_eq!(restored(&of_format_1(json!({}))).work.text_of("notes.txt"), Some("쓰다 만 글"));
}

#[test]
fn past_the_bound_or_given_up_every_branch_still_opens_its_files() {
    let branch = |number| json!({"scenario": 1, "files": {"a.yaml": format!("{number}")}, "steps": [{"wait": "1s"}]});
    let count = REPLAYED_STEPS / 100;
    let saved = of_format_1(json!({"branches": (0..count).map(branch).collect::<Value>(), "branch": count - 1}));
    let mut given_up = saved.replay().unwrap();
    given_up.give_up();
    for (back, why) in
        [(restored(&saved), Trouble::Unplayable(Unreadable::TooLong)), (given_up.finish(), Trouble::GivenUp)]
    {
        assert_eq!((back.trouble, back.work.timeline.branches().len()), (Some(why), count));
        assert_eq!(back.work.text_of("a.yaml"), Some((count - 1).to_string().as_str()));
    }
}

#[test]
fn a_branch_that_names_itself_or_none_is_damaged() {
    for from in [0, 7] {
        let back = restored_after(&played(START), |saved| {
            saved["branches"][0].as_object_mut().unwrap().remove("start");
            saved["branches"][0]["from"] = json!({"branch": from, "entries": 1});
        });
        assert_eq!(back.trouble, Some(Trouble::Unplayable(Unreadable::Damaged)));
    }
}

#[test]
fn only_failed_lines_that_may_succeed_today_become_comments() {
    for (line, is_comment) in [
        ("kubectl get pods -o yaml > web.yaml", true),
        ("kubectl delete pod \"$(kubectl get pods -o name)\"", true),
        ("$ rm web.yaml", true),
        ("git checkout .", true),
        ("kubectl get pod none -o 'jsonpath={a|b}'", false),
        ("git push", true),
        ("kubectl apply -f none.yaml", false),
    ] {
        let branch = json!({"scenario": 1, "steps": [{"run": line, "fails": true}]});
        let back = restored(&of_format_1(json!({"branches": [branch], "branch": 0})));
        let expected = if is_comment { format!("# {line}") } else { line.to_owned() };
        assert_eq!(back.work.timeline.steps()[0].action(), Some(&Action::Run(expected)));
    }
}

#[test]
fn work_is_untouched_until_the_learner_acts_or_types_also_after_a_reload() {
    let mut work = played(START);
    wait(&mut work, 60);
    let mut work = restored(&SavedWork::of(&work, None)).work;
    assert!(is_untouched(&work));
    let mut typed = work.clone();
    typed.set_text("web.yaml", String::new());
    run(&mut work, "kubectl get pods");
    assert!(!is_untouched(&typed) && !is_untouched(&restored(&SavedWork::of(&work, None)).work));
}

#[test]
fn text_that_was_typed_while_rewound_leaves_its_branch_also_after_a_reload() {
    let mut work = played(START);
    let (rewound, second) = (work.timeline.position(), work.text_of("web.yaml").unwrap().replace("web:v1", "web:v2"));
    write(&mut work, "web.yaml", &second);
    run(&mut work, "kubectl apply -f web.yaml");
    work.set_text("notes.txt", "끝에서 쓴 글".to_owned());
    assert!(!text_of(&SavedWork::of(&work, None)).contains("draftsAtEnd"));
    work.timeline.seek(rewound);
    work.set_text("web.yaml", "# 되감고 쓴 글".to_owned());
    work.set_text("notes.txt", "되감고 고친 글".to_owned());

    let mut back = restored(&serde_json::from_str(&text_of(&SavedWork::of(&work, None))).unwrap()).work;
    run(&mut back, "kubectl scale replicaset web --replicas=3");
    assert_eq!(back.drafts(), work.drafts());
    back.timeline.switch_to(0);
    assert_eq!((back.text_of("web.yaml"), back.text_of("notes.txt")), (Some(second.as_str()), Some("끝에서 쓴 글")));
}
