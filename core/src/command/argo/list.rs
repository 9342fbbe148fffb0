//! `argo list`.
//!
//! Upstream: `PrintWorkflows` in `util/printer/workflow-printer.go`.

use sai_kinds::views::Workflow;
use sai_kinds::workflow::{NodePhase, NodeType};
use sai_lang::time::Time;
use serde_json::Value;

use super::{select, show};
use crate::cluster::Context;
use crate::command::{Args, CommandResult, Output, table};
use crate::controllers::workflow::humanize;

fn row(workflow: &Workflow, now: Time) -> Vec<String> {
    vec![
        workflow.name().to_owned(),
        show::status(workflow).to_owned(),
        humanize::short(now - workflow.created_at()),
        humanize::short(show::seconds_run(workflow, now)),
        workflow.spec().priority().unwrap_or(0).to_string(),
        workflow.status().message().to_owned(),
    ]
}

/// How many pods are pending, running and completed, and the parameters.
fn wide_cells(workflow: &Workflow) -> [String; 2] {
    let pods = || workflow.status().nodes().values().filter(|node| node.is(NodeType::Pod));
    let [pending, running] =
        [NodePhase::Pending, NodePhase::Running].map(|phase| pods().filter(|it| it.is_in(phase)).count());
    let parameters = workflow.spec().arguments().parameters().iter();
    let parameters: Vec<_> = parameters.filter_map(|it| Some(format!("{}={}", it.name(), it.value()?))).collect();
    [format!("{pending}/{running}/{}", pods().count() - pending - running), parameters.join(",")]
}

pub(super) fn list(ctx: &mut Context, args: &Args) -> CommandResult {
    show::check_format(args)?;
    let (workflows, format) = (select::filtered(ctx, args)?, args.value("--output"));
    let all = || workflows.iter().map(|workflow| workflow.json().clone()).collect::<Value>();
    match format {
        Some("json") => return Ok(format!("{:#}\n", all()).into()),
        Some("yaml") => return Ok(sai_lang::yaml::to_string(&all()).into()),
        _ if workflows.is_empty() => {
            let hint = crate::korean::kubectl::elsewhere(ctx.store().of_kind(Workflow::KIND), args.namespace());
            return Ok(Output::hinted("No workflows found".to_owned(), hint));
        }
        Some("name") => return Ok(workflows.iter().map(|it| format!("{}\n", it.name())).collect::<String>().into()),
        _ => {}
    }
    let (is_everywhere, is_wide) = (args.is_set("--all-namespaces"), format == Some("wide"));
    let names = [
        is_everywhere.then_some("NAMESPACE"),
        Some("NAME|STATUS|AGE|DURATION|PRIORITY|MESSAGE"),
        is_wide.then_some("P/R/C|PARAMETERS"),
    ];
    let header = table::header(&names.into_iter().flatten().collect::<Vec<_>>().join("|"));
    let rows = workflows.iter().map(|workflow| {
        let namespace = is_everywhere.then(|| workflow.namespace().to_owned());
        let wide = is_wide.then(|| wide_cells(workflow)).into_iter().flatten();
        namespace.into_iter().chain(row(workflow, ctx.now())).chain(wide).collect()
    });
    let rows: Vec<_> = (!args.is_set("--no-headers")).then_some(header).into_iter().chain(rows).collect();
    Ok(table::render(&rows, 3).into())
}
