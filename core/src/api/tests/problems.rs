use sai_lang::yaml::{Objector, Problem, Severity};

use super::{Desk, ROLLOUT, SERVICE, WORKFLOW, checkout};
use crate::lint::check;
use crate::scenario::Scenario;
use crate::store::Store;

fn problems(text: &str) -> Vec<Problem> {
    check(text, &Store::default())
}

#[test]
fn the_offered_fix_mends_the_manifest() {
    for (sound, from, to, mended) in [
        (ROLLOUT, "setWeight", "setweight", "setWeight"),
        (ROLLOUT, "setWeight: 20", "setWeight: 20%", "setWeight: 20"),
        (ROLLOUT, "replicas: 2", "replicas: \"2\"", "replicas: 2"),
        (ROLLOUT, "info", "yes", "\"yes\""),
        (ROLLOUT, "info", "1.10", "\"1.10\""),
        (ROLLOUT, "name: web", "name: Web_App", "name: web-app"),
        (ROLLOUT, "argoproj.io/v1alpha1", "apps/v1", "argoproj.io/v1alpha1"),
        (ROLLOUT, "Rollout", "RollOut", "Rollout"),
        (ROLLOUT, "containers", "contianers", "containers"),
        (ROLLOUT, "setWeight: 20", "setWeight:20", "setWeight: 20"),
        (ROLLOUT, "setWeight: 20", "setWeight：20", "setWeight: 20"),
        (ROLLOUT, "- setWeight", "– setWeight", "- setWeight"),
        (ROLLOUT, "{duration: 10s}", "10s", "{duration: 10s}"),
        (ROLLOUT, "replicas: 2", "replicas: ２", "replicas: 2"),
        (ROLLOUT, "replicas: 2", "replicas: 2\u{a0}", "replicas: 2"),
        (ROLLOUT, "kind: Rollout", "kind: Rollout\u{200b}", "kind: Rollout"),
        (ROLLOUT, "name: web", "name: “web”", "name: \"web\""),
        (SERVICE, "80", "'80'", "80"),
        (WORKFLOW, "Always", "always", "Always"),
    ] {
        let mut text = sound.replace(from, to);
        let found = problems(&text);
        let [Problem { fix: Some(fix), severity: Severity::Error, .. }] = &found[..] else {
            panic!("{to}: {found:#?}")
        };
        text.replace_range(fix.range.clone(), &fix.replacement);
        assert_eq!(text, sound.replace(from, mended));
        assert_eq!(problems(&text), []);
    }
}

#[test]
fn all_problems_come_at_once_with_who_objects() {
    let text =
        ROLLOUT.replace("apiVersion: argoproj.io/v1alpha1", "# 한글").replace("info", "on").replace("pause", "pasue");
    let found: Vec<_> =
        problems(&text).iter().map(|problem| (problem.line, problem.column, problem.objector)).collect();
    assert_eq!(found, [(2, 1, Objector::Parser), (18, 18, Objector::ApiServer), (23, 9, Objector::ApiServer)]);
}

#[test]
fn a_file_indented_with_false_spaces_is_told_so_on_every_line() {
    let found = problems(&SERVICE.replace("  ", "\u{a0}\u{a0}"));
    let lines = found.iter().filter(|problem| problem.explanation.contains("U+00A0") && problem.is_error());
    assert_eq!(lines.map(|problem| problem.line).collect::<Vec<_>>(), [4, 6, 7, 8]);
}

#[test]
fn an_analysis_condition_that_does_not_parse_is_a_warning() {
    let text = "apiVersion: argoproj.io/v1alpha1\nkind: AnalysisTemplate\nmetadata: {name: a}\nspec:\n  metrics:\n  - name: m\n    \
        successCondition: result[0 < 1\n    provider: {web: {url: a}}\n";
    let found: Vec<_> = problems(text).iter().map(|problem| (problem.line, problem.objector)).collect();
    assert_eq!(found, [(7, Objector::Controller)]);
}

#[test]
fn a_field_at_the_wrong_depth_is_told_which_way_to_move() {
    assert!(problems(&ROLLOUT.replace("    canary:\n", ""))[0].explanation.contains("`canary`"));
    assert!(problems(&ROLLOUT.replace("    canary:", "    replicas: 1\n    canary:"))[0].explanation.contains("바깥"));
}

#[test]
fn the_rules_of_the_crds_and_of_built_in_kinds() {
    for (text, said) in [
        (format!("{WORKFLOW}    suspend: {{}}\n"), "at most one template type"),
        (WORKFLOW.replace("entrypoint: main", "parallelism: 0"), "greater than or equal to 1"),
        (WORKFLOW.replace("entrypoint: main", "arguments: {parameters: [{name: a.b}]}"), "should match"),
        (ROLLOUT.replace("value: info", "value: a\n        - name: LEVEL"), "Duplicate value: {\"name\":\"LEVEL\"}"),
        (ROLLOUT.replace("- name: app\n       ", "-"), "containers[0].name: Required value"),
        (SERVICE.replace("80", "80\n  - {name: b, port: 81}"), "spec.ports[0].name: Required value"),
        (SERVICE.replace("80", "http"), "Go struct field ServicePort.spec.ports.port of type int32"),
        (SERVICE.replace("name: web", "{name: web, labels: {a.io/v: 1}}"), "ObjectMeta.metadata.labels of type string"),
        (SERVICE.replace("name: web", "{name: web, labels: {a: 한글}}"), "a valid label"),
    ] {
        let found = problems(&text);
        assert!(found.len() == 1 && found[0].message.contains(said), "{said}: {found:#?}");
    }
}

#[test]
fn a_controller_objects_only_to_what_neither_the_file_nor_the_cluster_has() {
    let text = ROLLOUT.replace("      steps:", "      stableService: web\n      steps:");
    let found = problems(&text);
    assert_eq!((found[0].objector, found[0].severity, found[0].line), (Objector::Controller, Severity::Warning, 21));
    assert_eq!(problems(&format!("{text}---\n{SERVICE}")), []);
    let mut desk = Desk::new();
    desk.apply(SERVICE);
    assert_eq!(check(&text, &desk.0.cluster().store), []);
    assert_eq!(problems(&ROLLOUT.replace("setWeight: 20", "setWeight: 120"))[0].line, 22);
    let found = problems(&WORKFLOW.replace("entrypoint: main", "entrypoint: mian"));
    assert_eq!((found[0].objector, found[0].line), (Objector::Controller, 6));
}

#[test]
fn a_problem_in_a_list_is_placed_in_its_item() {
    let item = SERVICE.replace("ports", "prots").replace('\n', "\n  ");
    let found = problems(&format!("apiVersion: v1\nkind: List\nitems:\n- {item}"));
    assert_eq!(found.iter().map(|problem| (problem.line, problem.column)).collect::<Vec<_>>(), [(10, 5)]);
}

#[test]
fn refusals_read_as_the_recorded_ones() {
    let printed = |name: &str| {
        let text = std::fs::read_to_string(checkout().join(format!("tests/recordings/apply/{name}.yaml"))).unwrap();
        Scenario::parse(&text).unwrap().play().1.commands.remove(0).printed
    };
    assert_eq!(
        printed("tab"),
        "error: error parsing web.yaml: error converting YAML to JSON: yaml: line 6: found character that cannot start any token\n"
    );
    assert_eq!(
        printed("second-document-bad"),
        "service/web created\nError from server (BadRequest): error when creating \"web.yaml\": Rollout in version \"v1alpha1\" \
         cannot be handled as a Rollout: strict decoding error: unknown field \"spec.replica\"\n"
    );
    assert_eq!(
        printed("quoted-number"),
        "The Rollout \"web\" is invalid:\n\
         * spec.replicas: Invalid value: \"string\": spec.replicas in body must be of type integer: \"string\"\n\
         * .spec.replicas: Invalid value: 0: .spec.replicas accessor error: 2 is of the type string, expected int64\n\
         * <nil>: Invalid value: null: some validation rules were not checked because the object was invalid; correct the \
         existing errors to complete validation\n"
    );
}
