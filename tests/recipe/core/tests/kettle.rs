//! The new kind works from the editor to Argo CD, though none of them was told of it.

use sai_core::api::{Support, assist};
use sai_core::scenario::Scenario;

const KETTLE: &str =
    "apiVersion: kitchen.example.com/v1\nkind: Kettle\nmetadata: {name: tea}\nspec:\n  colour: red\n  litres: 2\n";

#[test]
fn it_is_admitted_run_listed_and_judged() {
    let (_, report) =
        Scenario::parse(include_str!("kettle.yaml")).unwrap_or_else(|problems| panic!("{}", problems[0])).play();
    let unmet: Vec<_> = report.unmet.iter().map(|unmet| (unmet.instruction + 1, &unmet.explanation)).collect();
    assert_eq!(unmet, []);
}

#[test]
fn the_editor_explains_its_fields() {
    let hover = |key| assist::hover(KETTLE, KETTLE.find(key).unwrap()).unwrap();
    assert!(hover("litres").explanation.contains("리터"));
    assert_eq!(hover("colour").support, Support::Inert);
}
