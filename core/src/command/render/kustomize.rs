//! `kustomize build`, `kustomize edit set image`, and the same build inside kubectl.

use sai_render::kustomize::{self, LoadRestrictor};
use sai_render::{Error, Tool, Unknown, Unsupported};

use super::{korean, refusal, remember};
use crate::cluster::Context;
use crate::command::{Args, CommandError, CommandResult, Output};

fn built(ctx: &mut Context, args: &Args, folder: &str) -> CommandResult {
    let error_word = if args.command.words.starts_with("kubectl") { "error" } else { "Error" };
    let restrictor = match args.optional("--load-restrictor") {
        None | Some("LoadRestrictionsRootOnly") => LoadRestrictor::RootOnly,
        Some("LoadRestrictionsNone") => LoadRestrictor::None,
        Some(other) => {
            let printed = format!("{error_word}: illegal flag value --load-restrictor {other}");
            return Err(CommandError::new(printed, korean::BAD_RESTRICTOR.to_owned()));
        }
    };
    let rendering = match kustomize::is_remote(folder) {
        true => Err(Error::Unknown(Unknown { what: Unsupported::RemoteBase, name: folder.to_owned() })),
        false => kustomize::build(&ctx.cluster.files, &args.path(folder), restrictor),
    };
    let rendering = rendering.map_err(|error| refusal(error_word, &error))?;
    let stderr = rendering.warnings.iter().map(|warning| format!("{warning}\n")).collect();
    let printed = kustomize::printed(&rendering);
    remember(ctx, rendering.manifests);
    Ok(Output { stderr, ..printed.into() })
}

pub(super) fn build(ctx: &mut Context, args: &Args) -> CommandResult {
    let mut output = built(ctx, args, args.positional.first().map_or(".", String::as_str))?;
    if let Some(file) = args.value("--output") {
        ctx.cluster.files.insert(args.path(file), std::mem::take(&mut output.printed).into());
    }
    Ok(output)
}

/// What `-k` stands for.
pub(in crate::command) fn built_for_kubectl(ctx: &mut Context, args: &Args, folder: &str) -> CommandResult {
    let refuse = |printed: &str| Err(CommandError::new(printed, korean::FILES_AND_FOLDER.to_owned()));
    match (args.optional("--filename"), args.optional("--recursive")) {
        (Some(_), _) => refuse("error: only one of -f or -k can be specified"),
        (_, Some(_)) => refuse("error: the -k flag can't be used with -f or -R"),
        _ => built(ctx, args, folder),
    }
}

pub(super) fn set_image(ctx: &mut Context, args: &Args) -> CommandResult {
    if args.positional.is_empty() {
        return Err(CommandError { printed: "Error: no image specified".to_owned(), ..args.misused() });
    }
    let (folder, images) = (args.path("."), args.positional.iter().map(String::as_str).collect::<Vec<_>>());
    let (name, text) = kustomize::set_images(&ctx.cluster.files, &folder, &images).map_err(|error| {
        let refused = refusal("Error", &error);
        match Tool::of_folder(&ctx.cluster.files, &folder) {
            Some(Tool::Kustomize) => refused,
            _ => CommandError { help: korean::EDIT_IN_FOLDER.to_owned(), ..refused },
        }
    })?;
    ctx.cluster.files.insert(name, text.into());
    Ok(Output::default())
}

/// Any other subcommand.
pub(super) fn other(_: &mut Context, args: &Args) -> CommandResult {
    match args.required(0)? {
        "version" => Ok(format!("{}\n", kustomize::VERSION).into()),
        _ => Err(CommandError::korean(korean::EDIT_BY_HAND.to_owned())),
    }
}
