//! The file for the teacher proves each stage, and carries nothing else that the learner brought in.

use sai_core::action::Action;
use sai_core::timeline::Work;
use sai_lessons::progress::{StageProgress, stage_key};
use sai_lessons::saved::{HandIn, Handed, Learner};
use sai_lessons::{Grader, Pack, Proof};

use crate::{run, text_of, wait, write};

const PACK: &str = include_str!("fixtures/release-1/my-pack.saipack");
const LESSON: &str = "my-pack.first-canary";
const COMPANY: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: payroll}, data: {host: intranet}}\n";
const SECRET: &str = "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {pw: hunter2-Zq9}}\n";

/// Solves the pack's stage after `before`, with `release` making the manifest that is applied, and hands it in.
fn hand_in(
    before: impl FnOnce(&mut Work),
    release: impl FnOnce(&mut Work, String),
    packs_at_hand: bool,
) -> (Handed, Proof) {
    let pack = Pack::from_bundle("", PACK).unwrap();
    let stage = pack.lesson(LESSON).unwrap().stages[0].clone();
    let mut grader = Grader::new(stage.clone()).unwrap();
    let mut work = Work::new(grader.opening());
    let manifest = work.text_of("web.yaml").unwrap().replace("web:v1", "web:v2");
    before(&mut work);
    release(&mut work, manifest);
    wait(&mut work, 20);
    run(&mut work, "kubectl argo rollouts promote web");
    wait(&mut work, 120);

    let (key, mut record) = (stage_key(LESSON, &stage.id), StageProgress::default());
    record.finish(1, grader.finished_run(&work.timeline).unwrap(), 1);
    let mut learner = Learner { packs: vec![PACK.to_owned()], ..Learner::default() };
    learner.progress.stages.insert(key.clone(), record);
    let handed = HandIn::new(&learner, packs_at_hand.then_some(pack).into_iter().collect(), 2).finish();
    assert!(handed.saved.work.is_empty() && handed.saved.learner.packs.is_empty());
    let proof = grader.verify(&handed.saved.learner.progress.stages[&key].finished_run.as_ref().unwrap().scenario);
    (handed, proof)
}

fn apply(file: &'static str, more: &'static str) -> impl FnOnce(&mut Work, String) {
    move |work, manifest| {
        write(work, file, &format!("{manifest}{more}"));
        run(work, &format!("kubectl apply -f {file}"));
    }
}

fn paste_company_files(work: &mut Work) {
    write(work, "company.yaml", COMPANY);
    run(work, "kubectl apply -f company.yaml");
    run(work, "kubectl get configmap payroll");
    write(work, "secret.yaml", SECRET);
    work.act(Action::Remove { file: "secret.yaml".to_owned() });
    write(work, "web.yaml", COMPANY);
    work.act(Action::run("ssh intranet"));
}

fn assert_private(handed: &Handed) {
    let sent = text_of(&handed.saved);
    for word in ["company", "payroll", "intranet", "hunter2", "secret.yaml"] {
        assert!(!sent.contains(word), "{word} in {sent}");
    }
}

#[test]
fn pasted_files_stay_behind_and_the_run_still_proves_the_stage() {
    let appended = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: payroll-2}}\n";
    for packs_at_hand in [true, false] {
        let (handed, proof) = hand_in(paste_company_files, apply("web.yaml", appended), packs_at_hand);
        assert_private(&handed);
        assert_eq!((proof, handed.own_writing.len()), (Proof::Finished, 0));
        let named = Vec::from_iter(handed.without_pack);
        assert_eq!(named, Vec::from_iter((!packs_at_hand).then(|| stage_key(LESSON, "release"))));
    }
}

#[test]
fn what_the_proof_needs_goes_and_is_listed_but_not_what_lies_beside_it() {
    let beside = "---\n{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {pw: hunter2-Zq9}}\n";
    let (handed, proof) = hand_in(paste_company_files, apply("jangbu.yaml", beside), true);
    assert_private(&handed);
    assert_eq!(proof, Proof::Finished);
    assert_eq!(Vec::from_iter(handed.own_writing), ["Rollout web", "kubectl apply -f jangbu.yaml"]);
}

#[test]
fn the_answer_itself_goes_without_its_comments_and_without_a_secrets_value() {
    let (handed, proof) = hand_in(
        paste_company_files,
        apply("web.yaml", "# intranet에서 옮김\n  minReadySeconds: 0 # hunter2-Zq9\n"),
        true,
    );
    assert_private(&handed);
    assert_eq!(proof, Proof::Finished);
}

#[test]
fn a_proof_that_names_a_commit_does_not_need_the_file_that_was_committed_with_it() {
    let commit = |work: &mut Work| {
        run(work, "git add .");
        run(work, "git commit -m next");
    };
    let release = |work: &mut Work, manifest: String| {
        let old = work.text_of("web.yaml").unwrap().to_owned();
        write(work, "web.yaml", &manifest);
        commit(work);
        write(work, "web.yaml", &old);
        commit(work);
        let id = work.timeline.cluster().git.head().unwrap().short_id().to_owned();
        run(work, &format!("git revert --no-edit {id}"));
        run(work, "kubectl apply -f web.yaml");
    };
    let (handed, proof) = hand_in(|work| write(work, "company.yaml", COMPANY), release, true);
    assert_private(&handed);
    assert_eq!(proof, Proof::Finished);
}

fn secret_of(value: &str) -> String {
    SECRET.replace("{pw:", &format!("{{db: '{value}', pw:"))
}

#[test]
fn a_secret_that_repeats_a_name_of_the_course_breaks_no_proof() {
    let (pack, lesson) = (Pack::built_in(), "synced-but-degraded");
    let stage = pack.lesson(lesson).unwrap().stages.into_iter().find(|stage| stage.id == "sync-again").unwrap();
    let mut grader = Grader::new(stage.clone()).unwrap();
    let mut work = Work::new(grader.opening());
    write(&mut work, "secret.yaml", &secret_of("shop"));
    run(&mut work, "argocd app sync shop");
    wait(&mut work, 300);

    let (key, mut learner) = (stage_key(lesson, &stage.id), Learner::default());
    let finished = grader.finished_run(&work.timeline).unwrap();
    learner.progress.stages.entry(key.clone()).or_default().finish(stage.edition, finished, 1);
    let handed = HandIn::new(&learner, vec![pack.clone()], 2).finish();
    assert_private(&handed);
    let sent = &handed.saved.learner.progress.stages[&key].finished_run.as_ref().unwrap().scenario;
    assert_eq!((grader.verify(sent), handed.unproven.len()), (Proof::Finished, 0));
}

#[test]
fn a_proof_that_blanking_breaks_is_named() {
    let release = |work: &mut Work, manifest: String| {
        write(work, "web.yaml", &manifest);
        run(work, "kubectl apply --filename web.yaml");
    };
    let (handed, proof) = hand_in(|work| write(work, "secret.yaml", &secret_of("filename")), release, true);
    assert_private(&handed);
    assert_eq!((proof, Vec::from_iter(handed.unproven)), (Proof::Unfinished, vec![stage_key(LESSON, "release")]));
}

#[test]
fn versions_commands_and_messages_that_the_proof_does_not_need_stay_behind() {
    let detour = |work: &mut Work| {
        let given = work.text_of("web.yaml").unwrap().to_owned();
        write(work, "web.yaml", &given.replace("web:v1", "intranet/unread:v1"));
        write(work, "web.yaml", &given);
        run(work, "git add .");
        run(work, "git commit --allow-empty -m 'payroll 장애 대응'");
        write(work, "web.yaml", &given.replace("web:v1", "intranet/reverted:v1"));
        run(work, "git commit -am payroll");
        run(work, "git revert --no-edit HEAD");
        run(work, "kubectl create namespace company");
    };
    let release = |work: &mut Work, _| {
        let manifest = work.text_of("web.yaml").unwrap().replace("web:v1", "web:v2");
        apply("web.yaml", "")(work, manifest);
    };
    let (handed, proof) = hand_in(detour, release, true);
    assert_private(&handed);
    assert_eq!((proof, Vec::from_iter(handed.own_writing)), (Proof::Finished, vec![]));
}

#[test]
fn an_edit_that_the_proof_needs_is_listed_and_goes_without_its_password() {
    let release = |work: &mut Work, manifest: String| {
        let line = manifest.lines().find(|line| line.contains("image:")).unwrap();
        let indent = " ".repeat(line.find("image:").unwrap());
        let env = format!("{line}\n{indent}env: [{{name: DB_PASSWORD, value: hunter2-Zq9}}]");
        apply("web.yaml", "")(work, manifest.replace(line, &env));
    };
    let (handed, proof) = hand_in(|_| {}, release, true);
    assert_private(&handed);
    assert_eq!((proof, Vec::from_iter(handed.own_writing)), (Proof::Finished, vec!["Rollout web".to_owned()]));
}
