//! The lines with which tutorials install Argo and wait for it. Here the controllers run from the start, without pods.

use crate::cluster::Context;
use crate::command::{Args, Output};
use crate::korean::kubectl as korean;
use sai_lang::json::Json;

/// A part of an address, and what it installs.
const PROJECTS: [(&str, &str); 8] = [
    ("/argo-cd/", "Argo CD"),
    ("/argo-rollouts/", "Argo Rollouts"),
    ("/argo-workflows/", "Argo Workflows"),
    ("/argoproj/argo/", "Argo Workflows"),
    ("/argo-events/", "Argo Events"),
    ("/ingress-nginx/", "NGINX Ingress"),
    ("/metrics-server/", "Metrics Server"),
    ("/gateway-api/", "Gateway API"),
];
const INSTALLERS: [&str; 5] = ["install", "quick-start", "deploy.yaml", "components.yaml", "crds"];
const NAMESPACES: [&str; 4] = ["argocd", "argo", "argo-rollouts", "argo-events"];
const ADMIN_SECRET: &str = "argocd-initial-admin-secret";
const COMPONENTS: [&str; 10] = [
    "argocd-server",
    "argocd-repo-server",
    "argocd-redis",
    "argocd-dex-server",
    "argocd-application-controller",
    "argocd-applicationset-controller",
    "argo-server",
    "workflow-controller",
    "argo-rollouts",
    "controller-manager",
];

fn done(help: String) -> Option<Output> {
    Some(Output::hinted(String::new(), help))
}

/// For a command whose only manifest is the address of an installer.
pub(super) fn manifest(args: &Args) -> Option<Output> {
    let addresses: Vec<_> = args.values("--filename").chain(args.optional("--kustomize")).collect();
    let [address] = addresses[..] else { return None };
    let file = address.strip_prefix("https://")?.rsplit('/').next()?;
    let (_, project) = PROJECTS.iter().find(|(part, _)| address.contains(part))?;
    done(korean::already_installed(project)).filter(|_| INSTALLERS.iter().any(|word| file.contains(word)))
}

/// For a command about one of Argo's own workloads, unless the learner has an object of that name.
pub(super) fn component(ctx: &Context, args: &Args) -> Option<Output> {
    let namespace = Some(args.namespace()).filter(|namespace| NAMESPACES.contains(namespace))?;
    let words = args.positional.iter().map(String::as_str).chain(args.optional("--selector"));
    let name = words
        .filter_map(|word| word.rsplit(['/', '=']).next())
        .find(|name| *name == ADMIN_SECRET || COMPONENTS.contains(name))?;
    let is_own = ctx.store().all().any(|object| object.name() == name && object.namespace() == namespace);
    let is_namespace = args.positional.first().is_some_and(|word| word == "ns" || word.starts_with("namespace"));
    let help = if name == ADMIN_SECRET { korean::NO_LOGIN.to_owned() } else { korean::runs_without_pods(name) };
    done(help).filter(|_| !is_own && !is_namespace)
}

/// For a listing of workloads that found none where Argo's own would be.
pub(super) fn absent_workloads(args: &Args) -> Option<Output> {
    let types = args.positional.first().filter(|_| NAMESPACES.contains(&args.namespace()))?;
    let is_workload = ["po", "deploy", "all", "svc", "service"].iter().any(|start| types.starts_with(start));
    done(korean::CONTROLLERS_HAVE_NO_PODS.to_owned()).filter(|_| is_workload && args.optional("--selector").is_none())
}
