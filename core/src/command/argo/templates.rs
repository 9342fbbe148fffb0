//! `argo template` and `argo cluster-template`. Unlike kubectl, they check a template before it is stored.
//!
//! Upstream: `cmd/argo/commands/template`, `cmd/argo/commands/clustertemplate`.

use sai_kinds::views::{ClusterWorkflowTemplate, Object, WorkflowTemplate};
use sai_lang::time::Time;

use super::{file_names, lint::lint_kinds, misuse, select, show};
use crate::api::admit;
use crate::cluster::{Context, apply};
use crate::command::kubectl::files::visit_named;
use crate::command::{Args, CommandResult, table};
use crate::controllers::workflow::{Library, spell_parameters_as_text, validate};
use crate::korean::{Korean, argo as words};

fn is_cluster_scope(args: &Args) -> bool {
    args.command.words.starts_with("argo cluster-template")
}

fn kind(args: &Args) -> &'static str {
    if is_cluster_scope(args) { ClusterWorkflowTemplate::KIND } else { WorkflowTemplate::KIND }
}

fn address(args: &Args, name: &str) -> sai_kinds::ObjectRef {
    Library { cluster_scope: is_cluster_scope(args), name: name.to_owned() }.address(args.namespace())
}

fn print(template: &Object, args: &Args, now: Time) -> String {
    show::formatted(template, args).unwrap_or_else(|| {
        let namespace =
            if is_cluster_scope(args) { String::new() } else { show::line("Namespace:", template.namespace()) };
        show::line("Name:", template.name())
            + &namespace
            + &show::line("Created:", &show::timestamp(template.created_at(), now))
    })
}

pub(super) fn create(ctx: &mut Context, args: &Args) -> CommandResult {
    write(ctx, args, "create")
}

pub(super) fn update(ctx: &mut Context, args: &Args) -> CommandResult {
    write(ctx, args, "update")
}

fn write(ctx: &mut Context, args: &Args, verb: &str) -> CommandResult {
    show::check_format(args)?;
    let mut has_found = false;
    let report = visit_named(ctx, args, &file_names(args)?, false, &mut |ctx, manifest, report| {
        let mut template = WorkflowTemplate::from(manifest.value.clone());
        if template.kind() != kind(args) {
            return Ok(());
        }
        has_found = true;
        spell_parameters_as_text(template.json_mut());
        let plan = if verb == "create" { admit::plan_create } else { admit::plan_apply };
        let plan = plan(ctx.store(), template.json(), args.namespace())?;
        let target = Object::of(&plan.object).reference();
        if let Err(invalid) = validate::check(&plan.object, ctx.store()) {
            let message = format!(
                "failed to {verb} workflow template: rpc error: code = InvalidArgument desc = {}",
                invalid.message
            );
            report.fail(misuse(&message, invalid.flaw.korean()));
        } else if verb == "create" {
            report.printed += &print(Object::of(&apply::commit(ctx, plan, template.json())?.object), args, ctx.now());
        } else {
            match ctx.update(&target, |live| _ = WorkflowTemplate::of_mut(live).set_spec(template.spec())) {
                Some(updated) => report.printed += &print(Object::of(&updated), args, ctx.now()),
                None => report.fail(select::not_found(ctx, &target)),
            }
        }
        Ok(())
    });
    let output = report.finish()?;
    if has_found {
        Ok(output)
    } else {
        Err(misuse("No workflow template found in given files", words::no_template(kind(args))))
    }
}

pub(super) fn get(ctx: &mut Context, args: &Args) -> CommandResult {
    show::check_format(args)?;
    args.required(0)?;
    let mut printed = String::new();
    for target in args.positional.iter().map(|name| address(args, name)) {
        let template = ctx.get(&target).ok_or_else(|| select::not_found(ctx, &target).after(&printed))?;
        printed += &print(Object::of(&template), args, ctx.now());
    }
    Ok(printed.into())
}

pub(super) fn list(ctx: &mut Context, args: &Args) -> CommandResult {
    show::check_format(args)?;
    let is_everywhere = super::is_given(args, "--all-namespaces");
    let templates = select::labelled(ctx, args, kind(args))?;
    let templates = templates.iter().map(|template| Object::of(template));
    if args.value("--output") == Some("name") {
        return Ok(templates.map(|template| format!("{}\n", template.name())).collect::<String>().into());
    }
    let rows = templates
        .map(|it| is_everywhere.then(|| it.namespace()).into_iter().chain([it.name()]).map(str::to_owned).collect());
    Ok(table::with_header(if is_everywhere { "NAMESPACE|NAME" } else { "NAME" }, rows, 3).into())
}

pub(super) fn delete(ctx: &mut Context, args: &Args) -> CommandResult {
    let targets: Vec<_> = match args.is_set("--all") {
        true => select::labelled(ctx, args, kind(args))?.iter().map(|it| Object::of(it).reference()).collect(),
        false => args.required(0).map(|_| args.positional.iter().map(|name| address(args, name)).collect())?,
    };
    let mut printed = String::new();
    for target in targets {
        ctx.get(&target).ok_or_else(|| select::not_found(ctx, &target).after(&printed))?;
        ctx.delete(&target);
        printed += &format!("{} '{}' deleted\n", target.kind, target.name);
    }
    Ok(printed.into())
}

pub(super) fn lint(ctx: &mut Context, args: &Args) -> CommandResult {
    lint_kinds(ctx, args, &[kind(args)])
}
