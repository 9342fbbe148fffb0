//! Reads from a pod's spec what its container will run.

use std::collections::BTreeMap;

use serde_json::Value;

use super::executor;
use crate::json::{Json, plain};
use crate::world::World;
use crate::world::shell::{self, Behaviour, Data, Process, Run};

/// Images without an entrypoint, whose `args` are the command.
const BARE_IMAGES: [&str; 4] = ["alpine", "busybox", "debian", "ubuntu"];

/// Works out the container's whole run. `attempt` counts from 0, and picks among a program's exit codes.
pub(super) fn run(pod: &Value, container: &Value, template: &Value, world: &World, attempt: usize) -> Run {
    let mut variables: BTreeMap<_, _> = [("HOSTNAME".to_owned(), Data::known(pod.name()))].into_iter().collect();
    for variable in container.items("env") {
        let name = variable.text("name");
        let unknown = variable.has("valueFrom").then(|| Data::unknown(&format!("${name}")));
        variables.insert(name.to_owned(), unknown.unwrap_or_else(|| Data::known(plain(variable.at("value")))));
    }
    let mut files = BTreeMap::new();
    if template.has("script.source") {
        files.insert(executor::SCRIPT_PATH.to_owned(), Data::known(template.text("script.source")));
    }
    let mounts = container.items("volumeMounts").iter().map(|mount| mount.text("mountPath"));
    let mounts = mounts.chain(template.items("inputs.artifacts").iter().map(|artifact| artifact.text("path")));
    let programs = |name: &str| {
        let program = world.program(name)?;
        let exit_code = program.exit_codes.get(attempt).or(program.exit_codes.last()).copied().unwrap_or(0);
        Some(Behaviour { seconds: program.seconds.unwrap_or(0), exit_code, output: program.output })
    };
    shell::run(Process {
        command: command(container).iter().map(|word| expand(word, &variables)).collect(),
        variables,
        open_environment: container.has("envFrom"),
        files,
        mounts: mounts.map(str::to_owned).collect(),
        programs: &programs,
    })
}

fn command(container: &Value) -> Vec<String> {
    let mut words: Vec<String> = container.items("command").iter().map(plain).collect();
    if words.iter().map(String::as_str).take(executor::EMISSARY.len()).eq(executor::EMISSARY) {
        words.drain(..executor::EMISSARY.len());
    }
    let image = container.text("image").rsplit('/').next().unwrap_or_default();
    if words.is_empty() && !image.split([':', '@']).next().is_some_and(|name| BARE_IMAGES.contains(&name)) {
        // The entrypoint is inside the image, so the image's name stands for the program.
        words.push(image.to_owned());
    }
    words.extend(container.items("args").iter().map(plain));
    words
}

/// Kubernetes itself replaces `$(NAME)` in a command.
fn expand(word: &str, variables: &BTreeMap<String, Data>) -> String {
    let mut pieces = word.split("$(");
    let mut expanded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known = piece.split_once(')').and_then(|(name, rest)| Some((variables.get(name)?, rest)));
        match known.filter(|(value, _)| value.unknown_from.is_none() && expanded.len() < crate::limits::MAX_SHELL_BYTES)
        {
            Some((value, rest)) => expanded.extend([&value.text, rest]),
            None => expanded.extend(["$(", piece]),
        }
    }
    expanded
}
