//! The question that a learner answers before anything runs.

use std::cell::OnceCell;

use sai_core::timeline::Timeline;

use super::files::Shelf;
use super::formula::Formula;
use super::moves::{self, Move};
use crate::Guess;
use crate::source::Node;

#[derive(Debug)]
pub struct Prediction {
    /// Markdown.
    pub ask: String,
    pub form: Form,
    /// Empty in the other forms.
    pub choices: Vec<Choice>,
    /// The index of the right choice.
    pub right: usize,
    /// Markdown. Empty where each choice has its own.
    pub why: String,
    /// The moment at which the answer shows.
    pub(crate) when: Option<Formula>,
    /// What is played in place of the solution to verify the answer.
    pub(crate) steps: Option<Vec<Move>>,
    /// Finding it may take a whole run.
    pub(crate) right_guess: OnceCell<Option<Guess>>,
}

/// How a prediction is answered.
#[derive(Debug)]
pub enum Form {
    Choice,
    Number(Quantity),
    /// In the true order.
    Order(Vec<Happening>),
    Line(FaultyLine),
}

#[derive(Debug)]
pub struct Choice {
    /// What a learner's record names, so that choices can be added and reordered.
    pub id: String,
    /// Markdown.
    pub say: String,
    /// Markdown: why it is right or wrong.
    pub why: String,
    pub(crate) condition: Option<Formula>,
}

#[derive(Debug)]
pub struct Quantity {
    pub unit: String,
    /// How far off a right answer may be.
    pub within: f64,
    pub(crate) is: Formula,
}

#[derive(Debug)]
pub struct Happening {
    /// Markdown.
    pub say: String,
    pub(crate) condition: Formula,
}

#[derive(Debug)]
pub struct FaultyLine {
    pub file: String,
    /// A text that only this line has.
    pub has: String,
    pub(crate) item: String,
}

impl Prediction {
    pub(super) fn read(node: &Node, shelf: &Shelf) -> Self {
        let (form, keys) = if node.has("number") {
            (Form::Number(Quantity::read(node)), "ask number unit within why when steps")
        } else if node.has("order") {
            (Form::Order(happenings(&node.get("order"))), "ask order why when steps")
        } else if node.has("line") {
            (Form::Line(FaultyLine::read(&node.get("line"))), "ask line why when steps")
        } else {
            (Form::Choice, "ask choices number order line when steps")
        };
        node.allow(keys);
        let has_choices = matches!(form, Form::Choice);
        let (choices, right) = if has_choices { choices(&node.get("choices")) } else { (Vec::new(), 0) };
        Self {
            ask: node.get("ask").markdown(),
            form,
            choices,
            right,
            why: if has_choices { String::new() } else { node.get("why").markdown() },
            when: node.get("when").present().map(|when| Formula::read(&when)),
            steps: node.get("steps").present().map(|steps| moves::read(&steps, shelf)),
            right_guess: OnceCell::new(),
        }
    }

    /// Whether it asks about another run than the solution's.
    pub fn has_own_run(&self) -> bool {
        self.steps.is_some()
    }
}

impl Quantity {
    fn read(node: &Node) -> Self {
        let within = node.value["within"].as_f64().filter(|within| *within >= 0.0);
        if node.has("within") && within.is_none() {
            node.get("within").refuse("0 이상의 숫자를 적으세요.");
        }
        Self {
            unit: node.get("unit").present().map(|unit| unit.text()).unwrap_or_default(),
            within: within.unwrap_or(0.0),
            is: Formula::read(&node.get("number")),
        }
    }
}

impl FaultyLine {
    fn read(node: &Node) -> Self {
        node.allow("file has");
        Self { file: node.get("file").text(), has: node.get("has").text(), item: node.item.clone() }
    }

    pub(crate) fn text_in<'a>(&self, timeline: &'a Timeline) -> &'a str {
        timeline.cluster().files.get(&self.file).map_or("", |text| &**text)
    }
}

fn happenings(list: &Node) -> Vec<Happening> {
    let nodes = list.items();
    if !(2..=6).contains(&nodes.len()) {
        list.refuse("일어나는 일을 2개에서 6개까지 적으세요.");
    }
    let happening = |node: &Node| {
        node.allow("say if");
        Happening { say: node.get("say").markdown(), condition: Formula::read(&node.get("if")) }
    };
    nodes.iter().map(happening).collect()
}

/// The choices, and the index of the right one.
fn choices(list: &Node) -> (Vec<Choice>, usize) {
    let nodes = list.items();
    let rights: Vec<_> = (0..nodes.len()).filter(|index| nodes[*index].get("right").flag()).collect();
    if !(2..=6).contains(&nodes.len()) || rights.len() != 1 {
        list.refuse("보기를 2개에서 6개까지 적고, 그중 하나에만 `right: true`를 붙이세요.");
    }
    let mut ids = Vec::new();
    let choice = |(node, by_position): (&Node, char)| {
        node.allow("id say why if right");
        let id = node.get("id").present().map_or_else(|| by_position.to_string(), |id| id.id());
        if ids.contains(&id) {
            node.refuse("id가 같은 보기가 이미 있습니다. 보기마다 다른 `id`를 적으세요.");
        }
        ids.push(id.clone());
        let has_condition = node.has("if") || node.value["right"] == true;
        let condition = has_condition.then(|| Formula::read(&node.get("if")));
        Choice { id, say: node.get("say").markdown(), why: node.get("why").markdown(), condition }
    };
    (nodes.iter().zip('a'..).map(choice).collect(), rights.first().copied().unwrap_or(0))
}
