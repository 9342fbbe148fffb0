//! `argocd`, with what Argo CD's API server does for each command.

mod actions;
mod appset;
mod diff;
mod edit;
mod korean;
mod options;
mod project;
mod setup;
mod show;
mod sync;
mod wait;

use std::rc::Rc;

use sai_kinds::application::NAMESPACE;
use sai_kinds::selector;
use sai_kinds::views::Application;
use sai_lang::yaml;
use serde_json::Value;

use super::{Args, Command, CommandError};
use crate::cluster::Cluster;
use crate::korean::{Korean, asking};
use crate::reason::application::SourceError;

/// A command, which takes the flags that say how to reach the server beside its own. There is only one server.
macro_rules! argocd {
    ($words:literal, $usage:literal, $about:ident, $run:path $(, $flags:expr)*) => {
        Command {
            words: concat!("argocd ", $words),
            usage: $usage,
            flags: concat!(
                $($flags, " ",)*
                "--server= --auth-token= --core --grpc-web --insecure --plaintext --port-forward --port-forward-namespace="
            ),
            about: korean::$about,
            run: $run,
        }
    };
}

/// The flags of `create` and `set`, which [`options`] reads.
macro_rules! spec_flags {
    () => {
        "--repo= --path= --revision= --helm-chart= --ref= --source-name= --project= --dest-server= --dest-name= \
         --dest-namespace= --revision-history-limit= --sync-policy= --sync-option= --auto-prune --self-heal --allow-empty \
         --sync-retry-limit= --sync-retry-backoff-duration= --sync-retry-backoff-max-duration= \
         --sync-retry-backoff-factor= --sync-retry-refresh --directory-recurse --directory-include= --directory-exclude= \
         -p|--parameter= --values= --values-literal-file= --ignore-missing-value-files --release-name= --helm-set= \
         --helm-set-string= --helm-set-file= --helm-skip-crds --helm-skip-tests --nameprefix= --namesuffix= \
         --kustomize-image= --kustomize-replica= --kustomize-namespace= --kustomize-common-label= \
         --kustomize-common-annotation= --config-management-plugin= --validate -N|--app-namespace="
    };
}

#[rustfmt::skip]
pub(super) const COMMANDS: &[Command] = &[
    argocd!("app create", "NAME --repo URL --path FOLDER --dest-server URL --dest-namespace NAME", ABOUT_CREATE, edit::create,
        "-f|--file= --name= --upsert -l|--label= --annotations= --set-finalizer", spec_flags!()),
    argocd!("app set", "NAME [--sync-policy automated] [--revision REVISION]", ABOUT_SET, edit::set, "--source-position=", spec_flags!()),
    argocd!("app unset", "NAME [-p KEY] [--values FILE]", ABOUT_UNSET, edit::unset,
        "-p|--parameter= --values= --values-literal --ignore-missing-value-files --nameprefix --namesuffix --kustomize-image= \
         --kustomize-replica= --kustomize-namespace --ref --source-position="),
    argocd!("app delete", "NAME [--cascade=false]", ABOUT_DELETE, edit::delete,
        "--cascade -p|--propagation-policy= -y|--yes -l|--selector= --wait"),
    argocd!("app get", "NAME [--refresh]", ABOUT_GET, show::get, "--refresh --hard-refresh --show-operation -o|--output="),
    argocd!("app list", "", ABOUT_LIST, show::list, "-o|--output= -l|--selector= -p|--project="),
    argocd!("app history", "NAME", ABOUT_HISTORY, show::history, "-o|--output="),
    argocd!("app resources", "NAME", ABOUT_RESOURCES, show::resources),
    argocd!("app manifests", "NAME", ABOUT_MANIFESTS, diff::manifests, "--source= --revision="),
    argocd!("app diff", "NAME", ABOUT_DIFF, diff::diff, "--exit-code --revision= --refresh --hard-refresh"),
    argocd!("app sync", "NAME [--prune]", ABOUT_SYNC, sync::sync,
        "--prune --dry-run --force --replace --server-side --apply-out-of-sync-only --strategy= --resource= --label= \
         --revision= --revisions= --source-positions= -l|--selector= --project= --retry-limit= --retry-refresh \
         --retry-backoff-duration= --retry-backoff-max-duration= --retry-backoff-factor= --async --timeout= --assumeYes"),
    argocd!("app rollback", "NAME [ID]", ABOUT_ROLLBACK, sync::rollback, "--prune --timeout="),
    argocd!("app terminate-op", "NAME", ABOUT_TERMINATE, sync::terminate),
    argocd!("app confirm-deletion", "NAME", ABOUT_CONFIRM, sync::confirm_deletion),
    argocd!("app wait", "NAME [--sync] [--health]", ABOUT_WAIT, wait::wait,
        "--sync --health --suspended --degraded --operation --delete --resource= -l|--selector= --timeout="),
    argocd!("app actions list", "NAME", ABOUT_ACTIONS, actions::list, "--kind= --group= --resource-name="),
    argocd!("app actions run", "NAME ACTION --kind KIND [--resource-name NAME]", ABOUT_ACTION, actions::run,
        "--kind= --group= --resource-name= --all --param="),
    argocd!("appset list", "", ABOUT_SET_LIST, appset::list, "-o|--output= -l|--selector= -p|--project="),
    argocd!("appset get", "NAME", ABOUT_SET_GET, appset::get, "-o|--output="),
    argocd!("appset create", "FILE", ABOUT_SET_CREATE, appset::create, "-o|--output= --upsert"),
    argocd!("appset delete", "NAME", ABOUT_SET_DELETE, appset::delete, "-y|--yes"),
    argocd!("proj list", "", ABOUT_PROJECTS, project::list, "-o|--output="),
    argocd!("proj get", "NAME", ABOUT_PROJECT, project::get, "-o|--output="),
    argocd!("proj create", "NAME [-s REPO] [-d SERVER,NAMESPACE]", ABOUT_CREATE_PROJECT, project::create,
        "-s|--src= -d|--dest= --description="),
    argocd!("proj add-source", "NAME REPO", ABOUT_ADD_SOURCE, project::add_source),
    argocd!("proj add-destination", "NAME SERVER NAMESPACE", ABOUT_ADD_DESTINATION, project::add_destination),
    argocd!("proj windows list", "NAME", ABOUT_WINDOWS, project::windows),
    argocd!("login", "SERVER", ABOUT_DONE, setup::log_in, "--username= --password= --sso --name= --skip-test-tls --grpc-web-root-path="),
    argocd!("logout", "SERVER", ABOUT_DONE, setup::log_in),
    argocd!("context", "", ABOUT_DONE, setup::log_in),
    argocd!("account update-password", "", ABOUT_DONE, setup::log_in, "--account= --current-password= --new-password="),
    argocd!("admin initial-password", "", ABOUT_DONE, setup::log_in),
    argocd!("repo add", "URL", ABOUT_DONE, setup::add_repository,
        "--username= --password= --name= --type= --project= --ssh-private-key-path= --insecure-skip-server-verification \
         --insecure-ignore-host-key --enable-oci --upsert"),
    argocd!("repo list", "", ABOUT_REPOSITORIES, setup::repositories),
    argocd!("cluster add", "CONTEXT", ABOUT_DONE, setup::add_cluster, "--name= --in-cluster --kubeconfig= --label= --upsert -y|--yes"),
    argocd!("cluster list", "", ABOUT_CLUSTERS, setup::clusters),
    argocd!("version", "", ABOUT_VERSION, setup::version, "--client --short"),
];

/// The real client's exit code for an error of the server's.
const SERVER_ERROR: i64 = 20;

fn rpc_error(code: &str, description: &str, help: impl Into<String>) -> CommandError {
    CommandError::new(format!("rpc error: code = {code} desc = {description}"), help.into()).with_code(SERVER_ERROR)
}

/// The source is no error while the Application is asking about it.
fn source_error(cluster: &Cluster, app: &Application, error: &SourceError) -> CommandError {
    own_question(cluster, app).unwrap_or_else(|| rpc_error("FailedPrecondition", &error.to_string(), error.korean()))
}

fn own_question(cluster: &Cluster, app: &Application) -> Option<CommandError> {
    let target = app.reference();
    let question = cluster.questions_of(&target).into_iter().find(|question| question.object == target)?;
    Some(CommandError::korean(asking::command_held(&question.text)))
}

fn find(cluster: &Cluster, name: &str) -> Result<Rc<Application>, CommandError> {
    let address = Application::address(NAMESPACE, name.strip_prefix("argocd/").unwrap_or(name));
    // The real server does not tell whether a name exists.
    let denied = || rpc_error("PermissionDenied", "permission denied", korean::no_application(name));
    cluster.store.get(&address).cloned().map(Application::shared).ok_or_else(denied)
}

/// The Applications that `--selector` matches, or all without one.
fn selected(cluster: &Cluster, args: &Args) -> Result<Vec<Rc<Application>>, CommandError> {
    let parse = |text| selector::parse(text).ok_or_else(|| CommandError::korean(korean::bad_selector(text)));
    let wanted = args.value("--selector").map(parse).transpose()?;
    let apps = cluster.store.list(Application::KIND, NAMESPACE).into_iter().map(Application::shared);
    Ok(apps.filter(|app| wanted.as_ref().is_none_or(|wanted| selector::selects(wanted, app.labels().json()))).collect())
}

/// The Applications that a command line names, or else selects.
fn named_or_selected(cluster: &Cluster, args: &Args) -> Result<Vec<Rc<Application>>, CommandError> {
    let Some(text) = args.value("--selector") else {
        args.required(0)?;
        return args.positional.iter().map(|name| find(cluster, name)).collect();
    };
    let none =
        || CommandError::new(format!("No matching apps found for filter: selector {text}"), korean::NO_MATCH.into());
    Some(selected(cluster, args)?).filter(|apps| !apps.is_empty()).ok_or_else(none)
}

/// `-o json` or `-o yaml`. `None` for no format, or one of `others`, which the command prints itself.
fn as_data(args: &Args, others: &[&str], value: impl FnOnce() -> Value) -> Result<Option<String>, CommandError> {
    match args.value("--output") {
        Some("json") => Ok(Some(format!("{:#}\n", value()))),
        Some("yaml") => Ok(Some(yaml::to_string(&value()))),
        Some(format) if !others.contains(&format) => Err(CommandError::korean(korean::bad_format(format, others))),
        _ => Ok(None),
    }
}

/// A row of a table.
fn cells<const N: usize>(texts: [&str; N]) -> Vec<String> {
    texts.map(str::to_owned).into()
}

/// Lines of a label and its value.
fn labelled<'a>(lines: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    lines.into_iter().map(|(label, value)| format!("{label:19} {value}").trim_end().to_owned() + "\n").collect()
}
