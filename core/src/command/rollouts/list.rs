//! `list rollouts` and `list experiments`.

use sai_lang::json::Json;
use sai_lang::time::{Time, age, parse_duration};
use serde_json::Value;

use super::kind_argument;
use super::progress::{self, count};
use crate::cluster::Context;
use crate::command::{Args, CommandResult, Output, table};
use crate::korean::kubectl::elsewhere;
use crate::reason::analysis::Verdict;

pub(super) fn run(ctx: &mut Context, args: &Args) -> CommandResult {
    let kind = kind_argument(args, ["Rollout", "Experiment"])?;
    let everywhere = args.is_set("--all-namespaces");
    let mut rows = vec![table::header(match kind {
        "Rollout" => "NAMESPACE|NAME|STRATEGY|STATUS|STEP|SET-WEIGHT|READY|DESIRED|UP-TO-DATE|AVAILABLE",
        _ => "NAMESPACE|NAME|STATUS|DURATION|REMAINING|AGE",
    })];
    for object in ctx.store().of_kind(kind) {
        if (everywhere || object.namespace() == args.namespace())
            && args.value("--name").is_none_or(|name| name == object.name())
        {
            let mut row = vec![object.namespace().to_owned(), format!("{:10}", object.name())];
            row.extend(if kind == "Rollout" { rollout_cells(object) } else { experiment_cells(object, ctx.now()) });
            rows.push(row);
        }
    }
    if !everywhere {
        rows.iter_mut().for_each(|row| drop(row.remove(0)));
    }
    if rows.len() > 1 {
        return Ok(table::render(&rows, 2).into());
    }
    let named =
        ctx.store().of_kind(kind).filter(|object| args.value("--name").is_none_or(|name| name == object.name()));
    Ok(Output::hinted("No resources found.".to_owned(), elsewhere(named, args.namespace())))
}

fn or_dash(cell: Option<String>) -> String {
    cell.unwrap_or_else(|| "-".to_owned())
}

fn rollout_cells(rollout: &Value) -> Vec<String> {
    let strategy = progress::strategy(rollout);
    vec![
        format!("{:9}", if strategy.is_empty() { "unknown" } else { strategy }),
        format!("{:12}", progress::phase(rollout).0),
        or_dash(progress::step(rollout)),
        or_dash((strategy == "Canary").then(|| progress::set_weight(rollout).to_string())),
        format!("{}/{}", count(rollout, "readyReplicas"), count(rollout, "replicas")),
        rollout.int("spec.replicas").unwrap_or(1).to_string(),
        count(rollout, "updatedReplicas").to_string(),
        count(rollout, "availableReplicas").to_string(),
    ]
}

fn experiment_cells(experiment: &Value, now: Time) -> Vec<String> {
    let phase = experiment.text("status.phase");
    let duration = parse_duration(experiment.text("spec.duration"));
    let remaining = experiment.time("status.availableAt").zip(duration).map(|(start, duration)| start + duration - now);
    let remaining = remaining.filter(|seconds| *seconds > 0 && Verdict::parse(phase).is_none());
    vec![phase.to_owned(), or_dash(duration.map(age)), or_dash(remaining.map(age)), age(now - experiment.created_at())]
}
