//! `kustomize`, `kubectl kustomize` and `helm`.

mod helm;
mod korean;
mod kustomize;

use std::rc::Rc;

pub(super) use korean::lines_are_of_the_build;
pub(super) use kustomize::built_for_kubectl;
use sai_render::{Error, Manifest};

use super::{Command, CommandError};
use crate::cluster::Context;

pub(super) const COMMANDS: &[Command] = &[
    Command {
        words: "kustomize build",
        usage: "[DIR]",
        flags: "--load-restrictor= -o|--output=",
        about: korean::ABOUT_BUILD,
        run: kustomize::build,
    },
    Command {
        words: "kubectl kustomize",
        usage: "[DIR]",
        flags: "--load-restrictor= -o|--output=",
        about: korean::ABOUT_BUILD,
        run: kustomize::build,
    },
    Command {
        words: "kustomize edit set image",
        usage: "NAME=IMAGE:TAG...",
        flags: "",
        about: korean::ABOUT_SET_IMAGE,
        run: kustomize::set_image,
    },
    Command {
        words: "helm template",
        usage: "[NAME] CHART",
        flags: "-f|--values= --set= --set-string= --set-json= --set-file= --set-literal= -s|--show-only= --name-template= \
                --kube-version= -a|--api-versions= --include-crds --skip-crds --no-hooks --skip-tests \
                --skip-schema-validation --is-upgrade --debug --dry-run --create-namespace --dependency-update \
                --repo= --version=",
        about: korean::ABOUT_TEMPLATE,
        run: helm::template,
    },
    Command {
        words: "helm dependency",
        usage: "build|update [CHART]",
        flags: "--skip-refresh",
        about: korean::ABOUT_DEPENDENCY,
        run: helm::dependency,
    },
    Command {
        words: "helm",
        usage: "version",
        flags: "--short -A|--all-namespaces -a|--all -f|--values= --set= --strict --untar --version= --repo= --wait -o|--output=",
        about: korean::ABOUT_HELM,
        run: helm::other,
    },
    Command {
        words: "kustomize",
        usage: "version",
        flags: "--short --autodetect --recursive --resources= --from-literal= --from-file= --path= --force",
        about: korean::ABOUT_KUSTOMIZE,
        run: kustomize::other,
    },
];

/// The real tool's complaint after its own word for an error. For what Sai cannot render, no real tool has words.
fn refusal(error_word: &str, error: &Error) -> CommandError {
    match error {
        Error::Failed(failure) => CommandError::new(format!("{error_word}: {failure}"), error.explanation()),
        Error::Unknown(_) | Error::Bound(_) => CommandError::korean(error.explanation()),
    }
}

/// What the commands of the latest step that rendered have made. "왜?" finds there what set a field that they applied.
#[derive(Clone, Default)]
pub(crate) struct LastRendered {
    pub step: usize,
    pub manifests: Vec<Rc<Manifest>>,
}

fn remember(ctx: &mut Context, manifests: impl IntoIterator<Item = Manifest>) {
    let step = ctx.step.index;
    ctx.cluster.memories.change(|last: &mut LastRendered| {
        if last.step != step || last.manifests.len() >= sai_render::limits::RENDERED_OBJECTS {
            *last = LastRendered { step, manifests: Vec::new() };
        }
        last.manifests.extend(manifests.into_iter().map(Rc::new));
    });
}
