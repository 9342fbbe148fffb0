//! The CEL rules of Argo's CRDs.

use sai_lang::json::{Json, item_path};
use serde_json::Value;

use super::Fault;
use crate::{korean, limits};

const LOCATIONS: &str = "s3 git http artifactory hdfs raw oss gcs azure plugin";
const TEMPLATE_TYPES: &str = "container script dag steps resource suspend containerSet data http plugin";

/// `rule` is the name that `cargo xtask schema` gives it.
pub(super) fn check_rule(rule: &str, value: &Value, path: &str, faults: &mut Vec<Fault>) {
    let several = |value: &Value, names: &str| names.split(' ').filter(|name| value.has(name)).count() > 1;
    let mut refuse = |is_broken: bool, at: &str, message: &str, explanation: &dyn Fn() -> String| {
        if is_broken {
            let shape = if value.is_array() { "array" } else { "object" };
            faults.push(Fault { path: at.to_owned(), ..Fault::invalid(path, &shape.into(), message, explanation()) });
        }
    };
    let mut only_one =
        |names: &str, message: &str| refuse(several(value, names), path, message, &|| korean::only_one(names));
    match rule {
        "location" => only_one(LOCATIONS, "at most one artifact location can be specified"),
        "sequence" => only_one("count end", "only one of count or end can be defined"),
        "manifest" => only_one("manifest manifestFrom", "only one of manifest or manifestFrom can be specified"),
        "task" => {
            only_one("depends dependencies", "cannot use both 'depends' and 'dependencies'");
            only_one("depends continueOn", "cannot use 'continueOn' when using 'depends'");
            let is_broken = (value.has("depends") || value.has("dependencies"))
                && value.text("name").starts_with(|first: char| first.is_ascii_digit());
            let message = "task name cannot begin with a digit when using 'depends' or 'dependencies'";
            refuse(is_broken, path, message, &korean::task_name);
        }
        "gauge" => {
            let is_broken = value.flag("realtime") && value.text("value").contains("resourcesDuration.");
            let message = "'resourcesDuration.*' metrics cannot be used in real-time gauges";
            refuse(is_broken, path, message, &korean::realtime_gauge);
        }
        "templates" => {
            for (index, template) in value.items("").iter().enumerate().take(limits::PROBLEMS * 2) {
                let (at, is_group) = (item_path(path, index), template.has("steps") || template.has("dag"));
                let message = "template must have at most one template type";
                refuse(several(template, TEMPLATE_TYPES), &at, message, &|| korean::only_one(TEMPLATE_TYPES));
                let message = "timeout cannot be applied to steps or dag templates";
                refuse(is_group && !template.text("timeout").is_empty(), &at, message, &|| {
                    korean::leaf_only("timeout")
                });
                let (field, message) =
                    ("activeDeadlineSeconds", "activeDeadlineSeconds is only valid for leaf templates");
                refuse(is_group && template.has(field), &at, message, &|| korean::leaf_only(field));
            }
        }
        _ => {}
    }
}
