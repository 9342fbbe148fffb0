//! Drafts, branches, previews and the terminal's screen.

use sai_core::action::Action;
use sai_core::timeline::{Branch, Preview, Work};
use sai_core::workbench::history::Transcript;

use super::aborted;
use crate::Run;

const WEB: &str = "deploy/web.yaml";
const PROMOTE: &str = "kubectl argo rollouts promote web --full";

/// Rewound to just after the release of v2, while its analysis is still to come.
fn rewound() -> Work {
    let mut work = Work::new(aborted().0);
    rewind(&mut work);
    work
}

fn rewind(work: &mut Work) {
    work.timeline.switch_to(0);
    let release = work.timeline.steps().iter().rposition(|step| step.action().is_some()).unwrap();
    work.timeline.seek(release + 2);
}

fn run(work: &mut Work, line: &str) {
    for action in work.unsaved().into_iter().chain([Action::run(line)]) {
        work.act(action);
    }
}

fn titles(work: &Work) -> Vec<&str> {
    work.timeline.branches().iter().map(Branch::title).collect()
}

#[test]
fn a_draft_stays_on_its_branch() {
    let mut work = rewound();
    let saved = work.text_of(WEB).unwrap().to_owned();
    run(&mut work, PROMOTE);
    work.set_text(WEB, "# second".into());

    work.timeline.switch_to(0);
    run(&mut work, "kubectl get pods");
    assert_eq!(work.text_of(WEB), Some(saved.as_str()));
    work.timeline.switch_to(1);
    assert_eq!(work.text_of(WEB), Some("# second"));
}

#[test]
fn a_new_branch_takes_what_was_typed_while_rewound_and_the_old_one_keeps_the_rest() {
    let mut work = Work::new(aborted().0);
    work.set_text("notes.txt", "at the end".into());
    rewind(&mut work);
    work.set_text(WEB, "# rewound".into());
    run(&mut work, PROMOTE);

    assert!(work.drafts().is_empty());
    assert_eq!((work.text_of("notes.txt"), work.text_of(WEB)), (Some("at the end"), Some("# rewound")));
    assert_eq!(work.drafts_of(0).keys().collect::<Vec<_>>(), ["notes.txt"]);
}

#[test]
fn only_a_command_that_changes_nothing_can_be_looked_at() {
    let mut work = rewound();
    work.set_text("notes.txt", "unsaved".into());
    let looks = ["help", "kubectl get pods", "kubectl argo rollouts get rollout web", "git status", "kubectl aply"];
    for line in looks {
        assert!(work.look(line).is_some(), "{line}");
    }
    for line in [PROMOTE, "kubectl scale ro web --replicas=5", "git add .", "sleep 5"] {
        assert_eq!(work.look(line), None, "{line}");
    }
    assert!(work.look("git status").unwrap().printed.contains("notes.txt"));

    run(&mut work, "git add .");
    assert_eq!(work.look("git commit -m first"), None);
    run(&mut work, "git commit -m first");
    assert_eq!(work.look("git push"), None);
}

#[test]
fn a_removed_branch_comes_back_in_its_place_with_its_drafts() {
    let mut work = rewound();
    work.timeline.set_title("first");
    for title in ["second", "third"] {
        rewind(&mut work);
        run(&mut work, &format!("kubectl scale ro web --replicas={}", title.len()));
        work.timeline.set_title(title);
        work.set_text("notes.txt", title.into());
    }
    let origins: Vec<_> = work.timeline.branches().iter().map(Branch::origin).collect();

    work.remove_branch(0);
    assert_eq!((work.timeline.branch().title(), work.text_of("notes.txt")), ("third", Some("third")));
    assert_eq!(work.timeline.branches()[0].origin(), None);
    work.remove_branch(1);
    assert_eq!((titles(&work), work.text_of("notes.txt")), (vec!["second"], Some("second")));
    work.remove_branch(0);
    assert_eq!(titles(&work), ["second"], "the last one stays");

    work.restore_branch(1);
    work.restore_branch(0);
    assert_eq!((titles(&work), work.timeline.branch().title()), (vec!["first", "second", "third"], "second"));
    assert_eq!(work.drafts_of(2)["notes.txt"], "third");
    assert_eq!(work.timeline.branches().iter().map(Branch::origin).collect::<Vec<_>>(), origins);
}

#[test]
fn a_branch_is_summed_up_by_its_first_command_or_by_having_none() {
    let mut work = rewound();
    work.fork();
    work.timeline.step();
    assert!(work.timeline.branch().summary().unwrap().ends_with("아무것도 하지 않음"));
    work.set_text("notes.txt", "saved first".into());
    run(&mut work, "kubectl delete ro web");
    assert!(work.timeline.branch().summary().unwrap().contains("kubectl delete ro web"));
}

#[test]
fn text_typed_on_trial_is_the_learners_own() {
    let mut own = Work::new(aborted().0);
    own.set_text(WEB, "# mine".into());
    let mut trial = aborted();
    trial.edit("app.yaml", "selfHeal: true", "selfHeal: false");
    let mut shown = own.on_trial(trial.0);
    assert_eq!(shown.text_of(WEB), Some("# mine"));
    assert!(shown.text_of("app.yaml").unwrap().contains("selfHeal: false"), "the trial's own change");

    let mut preview = Preview::new(own);
    preview.set_text(&mut shown, WEB, "# mine, mended".into());
    assert_eq!((preview.own.text_of(WEB), preview.copies().count()), (Some("# mine, mended"), 0));
}

#[test]
fn text_typed_in_another_runs_file_replaces_none_of_the_learners() {
    let mut own = Work::new(aborted().0);
    own.set_text(WEB, "# mine".into());
    own.set_text("web-copy.yaml", "# taken".into());
    let (mut preview, mut shown) = (Preview::new(own), Work::new(aborted().0));
    for typed in ["# a", "# ab"] {
        preview.set_text(&mut shown, WEB, typed.into());
    }
    let texts = [WEB, "web-copy.yaml", "web-copy-2.yaml"].map(|name| preview.own.text_of(name));
    assert_eq!(texts, [Some("# mine"), Some("# taken"), Some("# ab")]);
    assert_eq!(preview.copies().collect::<Vec<_>>(), ["web-copy-2.yaml"]);
}

#[test]
fn the_terminal_shows_what_follows_clear_and_a_rewind() {
    let (mut work, mut transcript) = (Work::new(aborted().0), Transcript::default());
    let last = |transcript: &Transcript, work: &Work| {
        transcript.entries(work.timeline.past(), 1).pop().map(|entry| entry.line)
    };
    run(&mut work, "help");
    transcript.clear(work.timeline.past());
    assert_eq!(last(&transcript, &work), None);

    work.timeline.seek(work.timeline.position() - 1);
    transcript.add_aside(work.timeline.past(), "kubectl get ro", work.look("kubectl get ro").unwrap());
    assert_eq!(last(&transcript, &work).unwrap(), "kubectl get ro");
    run(&mut work, "kubectl delete ro web");
    let lines: Vec<_> = transcript.entries(work.timeline.past(), 2).into_iter().map(|entry| entry.line).collect();
    assert_eq!(lines, ["kubectl get ro", "kubectl delete ro web"]);

    work.timeline.seek(1);
    assert_eq!(last(&transcript, &work).unwrap(), "kubectl apply -f deploy");
}

#[test]
fn a_sync_that_fails_later_says_so_under_its_command() {
    let mut run = Run::shop();
    run.edit("app.yaml", "automated: {selfHeal: true}", "syncOptions: []");
    run.edit("deploy/web.yaml", "replicas: 3", "replicas: many");
    run.steps(
        "[run: git add ., run: git commit -m first, run: git push, run: kubectl apply -f app.yaml, settle: true]",
    );
    run.steps("[run: argocd app sync shop, run: help, settle: true]");
    let entries = Transcript::default().entries(run.0.past(), 2);
    assert!(entries[0].outcome.fails && entries[0].outcome.printed.contains("Failed"), "{:?}", entries[0]);
    assert!(!entries[1].outcome.fails);
}
