//! `kubectl`.

mod apply;
mod columns;
mod delete;
mod describe;
pub(super) mod files;
mod get;
mod jsonpath;
mod logs;
mod patch;
mod scale;
mod targets;

use super::Command;
use crate::korean::command::ABOUT_APPLY;
use crate::korean::inspect;
use crate::korean::kubectl as korean;

pub(super) const COMMANDS: &[Command] = &[
    Command {
        words: "kubectl get",
        usage: "TYPE [NAME] [-o yaml|json|jsonpath=TEMPLATE] [-l SELECTOR]",
        flags: "-o|--output= -l|--selector= -A|--all-namespaces --show-labels --no-headers -w|--watch",
        about: inspect::ABOUT_GET,
        run: get::run,
    },
    Command {
        words: "kubectl describe",
        usage: "TYPE [NAME]",
        flags: "-l|--selector= -A|--all-namespaces",
        about: inspect::ABOUT_DESCRIBE,
        run: describe::run,
    },
    Command {
        words: "kubectl logs",
        usage: "(POD | job/NAME | -l SELECTOR)",
        flags: "-l|--selector= -c|--container= --tail=",
        about: inspect::ABOUT_LOGS,
        run: logs::run,
    },
    Command {
        words: "kubectl apply",
        usage: "-f FILE",
        flags: "-f|--filename= -R|--recursive --dry-run",
        about: ABOUT_APPLY,
        run: apply::run,
    },
    Command {
        words: "kubectl create",
        usage: "-f FILE",
        flags: "-f|--filename= -R|--recursive --dry-run",
        about: korean::ABOUT_CREATE,
        run: apply::create,
    },
    Command {
        words: "kubectl delete",
        usage: "(TYPE NAME | TYPE -l SELECTOR | -f FILE)",
        flags: "-f|--filename= -R|--recursive -l|--selector= --all --wait --timeout= --force --grace-period= --cascade --ignore-not-found",
        about: korean::ABOUT_DELETE,
        run: delete::run,
    },
    Command {
        words: "kubectl scale",
        usage: "TYPE NAME --replicas=COUNT",
        flags: "--replicas= --current-replicas= -l|--selector= --all",
        about: korean::ABOUT_SCALE,
        run: scale::run,
    },
    Command {
        words: "kubectl patch",
        usage: "TYPE NAME --type merge -p PATCH",
        flags: "-p|--patch= --patch-file= --type= --subresource=",
        about: korean::ABOUT_PATCH,
        run: patch::run,
    },
];
