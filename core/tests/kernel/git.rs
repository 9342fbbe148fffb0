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
    assert!(run.refusal("git commit --allow-empty").contains("-m"));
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

/// `main` and `next` both have a commit of their own, and `main` is checked out.
fn diverged(on_next: (&str, &str), on_main: (&str, &str)) -> Run {
    let mut run = committed();
    run.printed("git switch -c next");
    run.edit("deploy/web.yaml", on_next.0, on_next.1).steps("[run: git commit -am theirs, run: git checkout main]");
    run.edit("deploy/web.yaml", on_main.0, on_main.1).printed("git commit -am ours");
    run
}

fn web(run: &Run) -> String {
    run.0.cluster().files["deploy/web.yaml"].to_string()
}

#[test]
fn a_merge_joins_edits_of_different_lines_in_a_commit_with_two_parents() {
    let mut run = diverged(("web:v1", "web:v2"), ("replicas: 3", "replicas: 5"));
    assert!(run.printed("git merge next").contains("Merge made by the 'ort' strategy."));
    assert!(web(&run).contains("web:v2") && web(&run).contains("replicas: 5"));
    assert_eq!(run.printed("git rev-parse HEAD^2"), run.printed("git rev-parse next"));
    assert!(run.refusal("git revert HEAD").contains("-m 1"));
    run.printed("git revert -m 1 HEAD");
    assert!(web(&run).contains("web:v1") && web(&run).contains("replicas: 5"));
}

#[test]
fn a_conflict_is_marked_and_holds_everything_until_it_is_resolved_or_aborted() {
    let mut run = diverged(("web:v1", "web:v2"), ("web:v1", "web:v3"));
    let before = web(&run);
    assert!(run.refusal("git merge next").contains("git merge --abort"));
    let markers = "<<<<<<< HEAD\n        image: web:v3\n=======\n        image: web:v2\n>>>>>>> next\n";
    assert!(web(&run).contains(markers));
    assert_eq!(run.printed("git status -s"), "UU deploy/web.yaml\n");
    for line in ["git commit -m early", "git switch next", "git pull", "git merge next"] {
        assert!(run.refusal(line).contains("충돌"), "{line}");
    }
    run.printed("git merge --abort");
    assert_eq!(web(&run), before);
    run.refusal("git merge next");
    run.edit("deploy/web.yaml", markers, "        image: web:v4\n").printed("git add .");
    assert!(run.printed("git commit").ends_with("] Merge branch 'next'\n"));
    assert_eq!(run.printed("git merge next"), "Already up to date.\n");
}

#[test]
fn uncommitted_work_survives_every_change_of_branch() {
    let mut run = diverged(("web:v1", "web:v2"), ("replicas: 3", "replicas: 5"));
    run.edit("deploy/web.yaml", "web:v1", "web:mine");
    for line in ["git switch next", "git merge next", "git rebase next", "git cherry-pick next"] {
        assert!(run.refusal(line).contains("커밋하지 않은 변경"), "{line}");
    }
    run.steps("[run: git stash, run: git switch next, run: git switch -, run: git stash pop]");
    assert!(web(&run).contains("web:mine"));
}

#[test]
fn the_remote_knows_only_what_was_pushed_and_takes_master_for_main() {
    let mut run = committed();
    run.steps("[run: git tag one, run: git push origin master, run: git switch -c next]");
    run.edit("deploy/web.yaml", "web:v1", "web:v2").printed("git commit -am next");
    assert!(run.refusal("git push").contains("git push -u origin next"));
    let subjects = |run: &Run| {
        let git = &run.0.cluster().git;
        let names = ["HEAD", "master", "one", "next", git.head().unwrap().short_id()];
        names.map(|name| git.pushed(name).map_or("-", |commit| commit.subject())).join(" ")
    };
    assert_eq!(subjects(&run), "first first - - -");
    run.steps("[run: git push -u origin next, run: git push --tags]");
    assert_eq!(subjects(&run), "first first first next next");
    run.printed("git commit --amend -m amended");
    assert!(run.refusal("git push").contains("git pull"));
    run.printed("git push --force-with-lease");
    assert_eq!(subjects(&run), "first first first amended amended");
}

#[test]
fn gitignore_hides_files_by_name_folder_and_exception() {
    let mut run = committed();
    let rules = r#"{file: .gitignore, text: "\uFEFF*.log\r\n!keep.log\r\n/build/\r\n"}"#;
    run.steps(&format!("[write: {rules}]"));
    for file in ["a.log", "deploy/b.log", "keep.log", "build/keep.log", "deploy/build/c.txt"] {
        run.steps(&format!("[write: {{file: {file}, text: x}}]"));
    }
    run.printed("git add .");
    assert_eq!(run.printed("git diff --staged --name-only"), ".gitignore\ndeploy/build/c.txt\nkeep.log\n");
    assert!(run.refusal("git add a.log").contains(".gitignore"));
}

#[test]
fn the_first_lines_of_a_tutorial_succeed_and_change_no_file() {
    let mut run = Run::shop();
    let files = run.0.cluster().files.clone();
    for line in [
        "git clone https://example.com/me/demo.git",
        "git init",
        "git config --global user.name Me",
        "git add .",
        "git -c user.email=me@example.com commit -m first",
        "git branch -M main",
        "git remote add origin git@example.com:me/demo.git",
        "git push -u origin main",
    ] {
        run.printed(line);
    }
    assert_eq!(run.0.cluster().git.remote_head().unwrap().files, files);
    assert_eq!(run.printed("git remote get-url origin"), "git@example.com:me/demo.git\n");
}

#[test]
fn the_plumbing_of_a_pipeline_answers_as_git_does() {
    let mut run = committed();
    let line = "git diff-index --quiet HEAD && git rev-list --count HEAD && git symbolic-ref --short HEAD";
    assert_eq!(run.printed(line), "1\nmain\n");
    run.edit("deploy/web.yaml", "web:v1", "web:v2").refusal(line);
    assert_eq!(run.printed("git tag v1.9; git tag v1.10; git tag --sort=-v:refname"), "v1.10\nv1.9\n");
}

#[test]
fn status_and_clean_go_by_the_current_folder() {
    let mut run = committed();
    run.printed("mkdir deploy/new; touch top.txt deploy/a.txt deploy/new/b.txt; cd deploy");
    assert_eq!(run.printed("git status -s"), "?? a.txt\n?? new/\n?? ../top.txt\n");
    run.refusal("git clean");
    assert_eq!(run.printed("git clean -f; git clean -nd"), "Removing a.txt\nWould remove new/\n");
    assert_eq!(run.printed("git clean -fdq; git status --porcelain"), "?? top.txt\n");
}
