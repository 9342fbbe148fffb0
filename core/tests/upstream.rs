//! Checks against Argo's own CRDs and examples, which are not part of the project. They are looked for in
//! `../shared/upstream` beside the checkout, or in the folder that `SAI_UPSTREAM` names. `cargo xtask test` runs
//! these checks wherever that folder is.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use sai_lang::json::Json;
use sai_lang::yaml::{self, Severity};
use serde_json::Value;

use sai_core::action::Action;
use sai_core::controllers::batch_pod::ASSUMED;
use sai_core::simulator::{Settling, Simulator};
use sai_core::step::{NoticeKind, Outcome};
use sai_core::store::Files;
use sai_core::world::World;
use sai_kinds::schema::{Schema, Shape};
use sai_kinds::support::{Place, unsimulated_in};
use sai_kinds::views::Workflow;

/// The first has an unquoted `{{`. The others have indented their name into a label or an annotation, and so have none.
const RIGHTLY_REFUSED: [&str; 3] = ["rollout-linkerd.yaml", "fun-with-gifs.yaml", "k8s-jobs.yaml"];
/// It has one key twice.
const RIGHTLY_OBJECTED_TO: &str = "k8s-patch-json-workflow.yaml";
const FINAL_PHASES: [&str; 7] = ["Healthy", "Degraded", "Succeeded", "Successful", "Failed", "Error", "Inconclusive"];

/// Writes past the test harness, which hides what a passing test prints.
fn say(line: &str) {
    std::io::stderr().write_all(format!("{line}\n").as_bytes()).unwrap();
}

fn upstream() -> PathBuf {
    std::env::var_os("SAI_UPSTREAM")
        .map_or_else(|| Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/upstream"), PathBuf::from)
}

fn yaml_files(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let files = paths.into_iter().flat_map(|path| if path.is_dir() { yaml_files(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "yaml" || extension == "yml")).collect()
}

#[test]
#[ignore = "needs Argo's CRDs and examples, which are not part of the project"]
fn every_field_of_the_crds_is_known() {
    let folder = upstream();
    let mut counts = [0; 3];
    for path in yaml_files(&folder.join("crds")) {
        let crd: Value = serde_yaml::from_slice(&fs::read(path).unwrap()).unwrap();
        let kind = crd.text("spec.names.kind");
        let root = crd.at("spec.versions[0].schema.openAPIV3Schema");
        compare(root, Schema::named(kind), Place::root(kind), kind, &mut counts);
    }
    assert!(counts.iter().all(|count| *count > 0));
    say(&format!("CRD fields: {} simulated, {} inert, {} unsupported", counts[0], counts[1], counts[2]));
}

fn compare(real: &Value, ours: &'static Schema, place: Place, path: &str, counts: &mut [usize; 3]) {
    let untyped = if real.flag("x-kubernetes-int-or-string") { "integer,string" } else { "any" };
    assert_eq!(real["type"].as_str().unwrap_or(untyped), ours.type_name(), "{path}");
    match ours.shape {
        Shape::List => compare(&real["items"], ours.element(), place, path, counts),
        Shape::Map => compare(&real["additionalProperties"], ours.element(), place.child("*"), path, counts),
        _ => {}
    }
    let names: BTreeSet<_> = real.entries("properties").map(|(name, _)| name.as_str()).collect();
    assert_eq!(names, ours.fields.iter().map(|field| field.name).collect(), "{path}");
    for field in &ours.fields {
        assert_eq!(real.items("required").contains(&field.name.into()), field.is_required, "{path}.{}", field.name);
        let place = place.child(field.name);
        counts[place.support as usize] += 1;
        compare(&real["properties"][field.name], field.schema(), place, &format!("{path}.{}", field.name), counts);
    }
}

struct Example {
    name: String,
    text: String,
    objects: Vec<Value>,
}

fn template_names<'a>(value: &'a Value, names: &mut Vec<&'a str>) {
    let own = ["templateRef.name", "workflowTemplateRef.name", "templateName"].map(|path| value.text(path));
    names.extend(own.into_iter().filter(|name| !name.is_empty()));
    value.entries("").map(|(_, inner)| inner).chain(value.items("")).for_each(|inner| template_names(inner, names));
}

/// The templates that an example names and does not hold itself, and those that they name in turn.
fn templates_for<'a>(example: &'a Example, all: &'a [Example]) -> Vec<&'a Value> {
    let (mut names, mut seen, mut found) = (Vec::new(), BTreeSet::new(), Vec::new());
    example.objects.iter().for_each(|object| template_names(object, &mut names));
    while let Some(name) = names.pop() {
        let is_named = |object: &&Value| object.kind().ends_with("Template") && object.name() == name;
        if seen.insert(name) && !example.objects.iter().any(|object| is_named(&object)) {
            for template in all.iter().flat_map(|other| &other.objects).filter(is_named) {
                template_names(template, &mut names);
                found.push(template);
            }
        }
    }
    found
}

#[derive(Debug, PartialEq)]
enum Ending {
    Refused,
    /// Every Rollout, Workflow and Experiment is in a final phase, and nothing was unsupported.
    Finished,
    /// It has a question or a notice, or its controller says what is missing.
    NamesWhatItLacks,
    WaitsForAPerson,
    NothingToRun,
    Stuck,
    /// It has a verdict, and something that it uses is neither simulated nor marked as assumed.
    Guessed,
    /// The editor objects to what runs well.
    FalseAlarm,
}

/// Whether a Workflow has ended after running a template, or under a spec, that has an unsimulated field.
fn rests_on_a_gap(workflow: &Value) -> bool {
    let nodes = || workflow.entries("status.nodes").map(|(_, node)| node).filter(|node| node.text("type") != "Skipped");
    let templates = workflow
        .items("spec.templates")
        .iter()
        .chain(workflow.entries("status.storedTemplates").map(|stored| stored.1));
    let mut ran = templates.filter(|template| {
        nodes().any(|node| sai_kinds::views::Node::of(node).called_template() == template.text("name"))
    });
    let has_gap = ran.any(|template| !unsimulated_in("Template", template, &["steps", "dag"]).is_empty())
        || !unsimulated_in("WorkflowSpec", workflow.at("spec"), &["templates"]).is_empty();
    has_gap && nodes().next().is_some() && FINAL_PHASES.contains(&workflow.text("status.phase"))
}

fn run_on(simulator: &mut Simulator, verb: &str, text: &str) -> Outcome {
    simulator.act(Action::Write { file: "example.yaml".into(), text: text.into() });
    simulator.act(Action::run(format!("kubectl {verb} -f example.yaml").as_str())).outcome.unwrap_or_default()
}

fn settle(simulator: &mut Simulator) {
    let mut settling = Settling::new(simulator.now());
    while settling.step(simulator).is_some() {}
}

/// Whether a Workflow has ended so, be it one that `ttlStrategy` has deleted since.
fn has_event(simulator: &Simulator, reason: &str) -> bool {
    simulator.cluster().events.iter().any(|event| event.reason == reason)
}

fn play(simulator: &mut Simulator, example: &Example, all: &[Example]) -> (Ending, String) {
    // A real cluster too refuses an example until its reader has made the namespace.
    let namespaces: BTreeSet<_> = example.objects.iter().map(|object| object.text("metadata.namespace")).collect();
    for namespace in namespaces.into_iter().filter(|namespace| !namespace.is_empty()) {
        simulator.act(Action::run(format!("kubectl create namespace {namespace}").as_str()));
    }
    for template in templates_for(example, all) {
        run_on(simulator, "apply", &yaml::to_string(template));
    }
    let objection = sai_core::lint::check(&example.text, &simulator.cluster().store)
        .into_iter()
        .find(|problem| problem.severity > Severity::Notice);
    let outcome = run_on(simulator, "create", &example.text);
    if outcome.fails {
        return (Ending::Refused, outcome.printed);
    }
    settle(simulator);
    let cluster = simulator.cluster();
    let runs: Vec<_> =
        ["Rollout", "Workflow", "Experiment"].iter().flat_map(|kind| cluster.store.of_kind(kind)).collect();
    let is_explained = |node: &Value| node.text("phase") == "Pending" && node.has("message");
    let names_its_lack = |run: &Value| {
        run.text("status.message").starts_with("InvalidSpec")
            || run.entries("status.nodes").any(|(_, node)| is_explained(node))
    };
    let is_waiting = |run: &Value| {
        run.text("status.phase") == "Paused"
            || run.kind() == "Experiment" && run.text("status.phase") == "Running" && !run.has("spec.duration")
            || run
                .entries("status.nodes")
                .any(|(_, node)| node.text("type") == "Suspend" && node.text("phase") == "Running")
    };
    let notices = cluster.notices.iter().filter(|notice| notice.kind != NoticeKind::Assumed).map(|notice| &notice.text);
    let lack = cluster.questions().into_iter().map(|question| &question.text).chain(notices).next();
    let ending = match lack {
        _ if runs.iter().any(|run| run.kind() == "Workflow" && rests_on_a_gap(run)) => Ending::Guessed,
        Some(_) => Ending::NamesWhatItLacks,
        None if runs.is_empty() && !has_event(simulator, "WorkflowRunning") => Ending::NothingToRun,
        None if runs.iter().any(|run| names_its_lack(run)) => Ending::NamesWhatItLacks,
        None if runs.iter().all(|run| FINAL_PHASES.contains(&run.text("status.phase"))) => Ending::Finished,
        None if runs.iter().any(|run| is_waiting(run)) => Ending::WaitsForAPerson,
        None => Ending::Stuck,
    };
    let has_succeeded = runs.iter().any(|run| ["Healthy", "Succeeded"].contains(&run.text("status.phase")));
    let objection = objection.filter(|_| !example.name.ends_with(RIGHTLY_OBJECTED_TO));
    if let Some(problem) = objection.filter(|_| has_succeeded && ending == Ending::Finished) {
        return (Ending::FalseAlarm, problem.to_string());
    }
    let states = runs.iter().map(|run| format!("{} {}", run.text("status.phase"), run.text("status.message")));
    (ending, states.chain(lack.cloned()).collect::<Vec<_>>().join(" | "))
}

fn examples_in(parts: &[&str]) -> Vec<Example> {
    let folder = upstream();
    let read = |path: PathBuf| {
        let text = fs::read_to_string(&path).unwrap();
        let objects = yaml::parse_each(&text).into_iter().flatten().map(|document| document.value).collect();
        Example { name: path.strip_prefix(&folder).unwrap().display().to_string(), text, objects }
    };
    parts.iter().flat_map(|part| yaml_files(&folder.join(part))).map(read).collect()
}

#[test]
#[ignore = "needs Argo's CRDs and examples, which are not part of the project"]
fn four_in_five_workflow_examples_end_with_no_question_open() {
    let examples = examples_in(&["workflows"]);
    let (mut counts, mut total, mut wrong) = ([0; 5], 0, Vec::new());
    for example in examples.iter().filter(|example| example.objects.iter().any(|it| it.kind() == Workflow::KIND)) {
        let mut simulator = Simulator::new(World::lenient(), Files::new());
        let (ending, detail) = play(&mut simulator, example, &examples);
        println!("{ending:?} {}: {detail}", example.name);
        total += 1;
        if matches!(ending, Ending::Stuck | Ending::FalseAlarm | Ending::Guessed) {
            wrong.push(&example.name);
        }
        if ending == Ending::WaitsForAPerson {
            simulator.act(Action::run("argo resume @latest"));
            settle(&mut simulator);
        }
        let cluster = simulator.cluster();
        let runs: Vec<_> = cluster.store.of_kind(Workflow::KIND).map(|run| Workflow::of(run)).collect();
        if ending == Ending::Refused || !cluster.questions().is_empty() || runs.iter().any(|run| !run.is_completed()) {
            continue;
        }
        let facts = [
            true,
            has_event(&simulator, "WorkflowFailed"),
            ending == Ending::WaitsForAPerson,
            runs.iter().any(|run| run.annotation(ASSUMED).is_some()),
            cluster.assumptions().any(|assumption| assumption.text.contains("`artifact ")),
        ];
        counts.iter_mut().zip(facts).for_each(|(count, holds)| *count += usize::from(holds));
    }
    let [ended, failed, resumed, programs, addresses] = counts;
    say(&format!(
        "Workflow examples: {ended} of {total} end with no question open. Of these, {failed} fail, {resumed} are resumed \
         by hand, {programs} rest on an assumed program and {addresses} on an outside address that is taken to work."
    ));
    assert!(wrong.is_empty(), "{wrong:?}");
    assert!(ended * 5 >= total * 4);
}

#[test]
#[ignore = "needs Argo's CRDs and examples, which are not part of the project"]
fn every_example_runs_to_its_end_or_names_what_it_lacks() {
    let examples = examples_in(&["rollouts", "workflows"]);
    let (mut finished, mut wrong) = (0, Vec::new());
    for example in &examples {
        let (ending, detail) = play(&mut Simulator::default(), example, &examples);
        let line = format!("{ending:?} {}: {detail}", example.name);
        println!("{line}");
        finished += usize::from(ending == Ending::Finished);
        if matches!(ending, Ending::Stuck | Ending::FalseAlarm | Ending::Guessed)
            || (ending == Ending::Refused) != RIGHTLY_REFUSED.iter().any(|name| example.name.ends_with(name))
        {
            wrong.push(line);
        }
    }
    say(&format!("Examples: {finished} of {} reach a final phase with nothing unsupported", examples.len()));
    assert!(wrong.is_empty(), "{} examples:\n{}", wrong.len(), wrong.join("\n"));
    assert!(finished >= 80);
}
