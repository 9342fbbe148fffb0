//! The question that a learner answers before anything runs.

use super::files::Shelf;
use super::formula::Formula;
use super::moves::{self, Move};
use crate::source::Node;

#[derive(Debug)]
pub struct Prediction {
    /// Markdown.
    pub ask: String,
    pub choices: Vec<Choice>,
    /// The index of the right choice.
    pub right: usize,
    /// The moment at which the answer shows.
    pub(crate) when: Option<Formula>,
    /// What is played in place of the solution to verify the answer.
    pub(crate) steps: Option<Vec<Move>>,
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

impl Prediction {
    pub(super) fn read(node: &Node, shelf: &Shelf) -> Self {
        node.allow("ask choices when steps");
        let nodes = node.get("choices").items();
        let rights: Vec<_> = (0..nodes.len()).filter(|index| nodes[*index].get("right").flag()).collect();
        if !(2..=6).contains(&nodes.len()) || rights.len() != 1 {
            node.get("choices").refuse("보기를 2개에서 6개까지 적고, 그중 하나에만 `right: true`를 붙이세요.");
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
        Self {
            ask: node.get("ask").markdown(),
            choices: nodes.iter().zip('a'..).map(choice).collect(),
            right: rights.first().copied().unwrap_or(0),
            when: node.get("when").present().map(|when| Formula::read(&when)),
            steps: node.get("steps").present().map(|steps| moves::read(&steps, shelf)),
        }
    }
}
