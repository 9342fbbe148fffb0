use crate::Run;

fn committed() -> Run {
    let mut run = Run::shop();
    run.steps("[run: git add -A, run: git commit -m first]");
    run
}

#[test]
fn status_follows_a_change_from_the_work_tree_to_the_remote() {
    let mut run = committed();
    run.edit("deploy/web.yaml", "web:v1", "web:v2").steps("[write: {file: new.txt, text: hi}]");
    assert_eq!(run.printed("git status -s"), " M deploy/web.yaml\n?? new.txt\n");
    assert!(run.printed("git diff").contains("-        image: web:v1\n+        image: web:v2\n"));
    run.printed("git add deploy");
    assert_eq!(run.printed("git diff"), "");
    assert!(run.printed("git diff --staged").starts_with("diff --git a/deploy/web.yaml b/deploy/web.yaml\n"));
    assert!(
        run.printed("git commit -m '새 버전'").ends_with("] 새 버전\n 1 file changed, 1 insertion(+), 1 deletion(-)\n")
    );
    assert!(run.printed("git status").contains("ahead of 'origin/main' by 2 commits"));
    run.printed("git push origin main");
    assert!(run.printed("git log --oneline -n 1").ends_with(" (HEAD -> main, origin/main) 새 버전\n"));
    assert!(run.printed("git show HEAD~1:deploy/web.yaml").contains("web:v1"));
    assert!(run.printed("git show").contains("+        image: web:v2"));
}

#[test]
fn reverting_an_older_commit_keeps_later_edits_of_the_same_file() {
    let mut run = committed();
    run.edit("deploy/web.yaml", "web:v1", "web:v2").printed("git commit -am image");
    run.edit("deploy/web.yaml", "replicas: 3", "replicas: 5").printed("git commit -am replicas");
    assert!(run.printed("git revert HEAD^").contains("Revert \"image\""));
    let text = &run.0.cluster().files["deploy/web.yaml"];
    assert!(text.contains("web:v1") && text.contains("replicas: 5"));
}

#[test]
fn a_revert_that_cannot_be_done_loses_nothing() {
    let mut run = committed();
    run.edit("deploy/web.yaml", "web:v1", "web:v2").printed("git commit -am two");
    run.edit("deploy/web.yaml", "web:v2", "web:v3");
    assert!(run.refusal("git revert HEAD").contains("커밋하지 않은 변경"));
    run.printed("git commit -am three");
    assert!(run.refusal("git revert HEAD~1").contains("충돌"));
    assert!(run.0.cluster().files["deploy/web.yaml"].contains("web:v3"));
}

#[test]
fn mistakes_name_their_remedy() {
    assert!(Run::shop().refusal("git push").contains("git commit"));
    let mut run = committed();
    assert!(run.refusal("git commit -am again").contains("커밋할 변경이 없습니다"));
    assert!(run.refusal("git commit").contains("-m"));
    assert!(run.refusal("git add absent.yaml").contains("absent.yaml"));
    assert!(run.refusal("git show HEAD~7").contains("git log"));
}

#[test]
fn paths_and_ranges_are_not_taken_for_missing_commits() {
    let mut run = committed();
    run.printed("git push");
    run.edit("deploy/web.yaml", "web:v1", "web:v2").printed("git commit -am image");
    run.steps("[write: {file: notes.txt, text: hi}, run: git add *.txt, run: git commit -m notes]");
    for (arguments, subjects) in [
        ("deploy/web.yaml", "image first"),
        ("-- notes.txt", "notes"),
        ("origin/main..HEAD", "notes image"),
        ("origin/main.. deploy", "image"),
        ("HEAD...HEAD~1", "notes"),
        ("HEAD..origin/main", ""),
    ] {
        let log = run.printed(&format!("git log --oneline {arguments}"));
        assert_eq!(log.lines().filter_map(|line| line.rsplit(' ').next()).collect::<Vec<_>>().join(" "), subjects);
    }
    assert!(run.printed("git diff origin/main.. deploy").contains("+        image: web:v2"));
    assert!(run.printed("git show HEAD~1 deploy/web.yaml").contains("+        image: web:v2"));
    assert!(run.refusal("git show HEAD@{1}").contains("시뮬레이션하지 않습니다"));
    assert!(run.refusal("git show HEAD~2:notes.txt").contains("그 커밋에는"));
    run.printed("git revert origin/main..HEAD");
    assert_eq!(run.printed("git diff origin/main"), "");
}
