//! Argo CD's example apps, which are not part of the project. They are looked for in `../shared/upstream` beside the
//! checkout, or in the folder that `SAI_UPSTREAM` names.

use std::fs;
use std::path::{Path, PathBuf};

use sai_lang::json::Json;

use super::store::{PUSH, config};
use crate::Run;

const REPOSITORY: &str = "https://github.com/argoproj/argocd-example-apps";

fn copy(run: &mut Run, root: &Path, folder: &Path) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            copy(run, root, &path);
        } else {
            run.write(path.strip_prefix(root).unwrap().to_str().unwrap(), &fs::read_to_string(&path).unwrap());
        }
    }
}

#[test]
#[ignore = "needs the upstream folder"]
fn the_example_apps_sync_and_get_healthy_unedited() {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/upstream");
    let root = std::env::var_os("SAI_UPSTREAM").map_or_else(beside, PathBuf::from).join("example-apps");
    let mut run = Run::store("{}", &[config("a", "")]);
    copy(&mut run, &root, &root);
    run.steps(PUSH).printed(&format!(
        "argocd app create apps --repo {REPOSITORY} --path apps --dest-name in-cluster --dest-namespace argocd"
    ));
    run.settle_after("argocd app sync apps");

    let folders = fs::read_dir(&root).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names: Vec<_> =
        folders.map(|folder| if folder == "apps" { folder } else { format!("example.{folder}") }).collect();
    assert!(names.len() > 1);
    let cluster = run.0.cluster();
    for name in names {
        let app = cluster.store.find("Application", "argocd", &name).unwrap();
        let report = ["sync.status", "health.status", "operationState.phase"].map(|path| app.at("status").text(path));
        assert_eq!(
            report,
            ["Synced", "Healthy", "Succeeded"],
            "{name}: {}\n{:?}",
            app.at("status"),
            cluster.questions()
        );
    }
}
