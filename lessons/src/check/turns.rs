//! The wrong turns that a learner may take in a stage.

use std::rc::Rc;

use sai_core::action::Action;
use sai_core::cluster::Cluster;
use sai_core::trial::subject::{self, stable_image};
use sai_core::view::{Offer, application, rollout, workflow};
use sai_kinds::ObjectRef;
use sai_lang::json::Json;

use crate::Stage;
use crate::grade::PATIENCE_SECONDS;
use crate::grade::deleted::file_that_declares;
use crate::lesson::moves::{Move, MoveKind};
use crate::play::quoted;

/// Long enough for all that a deleted object owned to go.
const CLEAN_UP_SECONDS: i64 = 5;

/// Buttons that carry on with what was begun. The others, such as `undo`, go back on it.
const CARRYING_ON: [&str; 6] =
    ["kubectl argo rollouts retry ", "argo resume ", "argo retry ", "argo resubmit ", "argocd app sync ", "git push"];

pub(super) struct Turn {
    /// In Korean: a noun phrase.
    pub name: String,
    pub moves: Vec<Move>,
}

impl Turn {
    fn of_commands(name: String, commands: &[&str]) -> Self {
        Self { name, moves: commands.iter().copied().map(run).collect() }
    }

    fn of_button(offer: &Offer) -> Self {
        Self::of_commands(format!("「{}」 버튼({})", offer.label, offer.command), &[&offer.command])
    }
}

/// What can be done at any place: playing first, each button, and each deletion.
pub(super) fn anywhere(cluster: &Cluster) -> Vec<Turn> {
    let playing =
        Turn { name: "그대로 재생".to_owned(), moves: vec![unwritten(MoveKind::Wait(PATIENCE_SECONDS))] };
    let mut turns = vec![playing];
    for offer in buttons(cluster) {
        turns.push(Turn::of_button(&offer));
        // A commit does nothing until it is pushed, which is the next button on offer.
        if offer.command.starts_with("git revert") {
            turns.push(Turn::of_commands(format!("「{}」 버튼과 푸시", offer.label), &[&offer.command, "git push"]));
        }
    }
    let subjects = ["Rollout", "Workflow", "WorkflowTemplate"].into_iter().flat_map(|kind| cluster.store.of_kind(kind));
    for object in subjects {
        let target = ObjectRef::of(object);
        let delete = format!("kubectl delete {} {} -n {}", target.kind.to_lowercase(), target.name, object.namespace());
        let mut turn = Turn::of_commands(format!("{target} 삭제"), &[&delete]);
        turn.moves.push(unwritten(MoveKind::Wait(CLEAN_UP_SECONDS)));
        // The page tells the learner to apply a deleted object again.
        turn.moves.extend(file_that_declares(cluster, &target).map(apply));
        turns.push(turn);
    }
    turns
}

/// What a learner would try by themselves after a wrong turn, before going on with the task.
pub(super) fn ways_on(cluster: &Cluster, start: &Cluster) -> Vec<Vec<Move>> {
    let carries_on = |offer: &Offer| CARRYING_ON.iter().any(|verb| offer.command.starts_with(verb));
    let mut ways: Vec<_> =
        buttons(cluster).into_iter().filter(carries_on).map(|offer| vec![run(&offer.command)]).collect();
    if !has_released(cluster, start) {
        let rollouts = cluster.store.of_kind("Rollout").map(|object| ObjectRef::of(object));
        ways.extend(rollouts.filter_map(|rollout| Some(vec![apply(file_that_declares(cluster, &rollout)?)])));
    }
    ways
}

/// Puts each edited file back and applies it. An edit can be taken back this way, and a release that went through cannot.
pub(super) fn taking_back_edits(cluster: &Cluster, start: &Cluster) -> Vec<Move> {
    let released = has_released(cluster, start).then(|| ObjectRef::of(subject::object(start)));
    let kept = released.and_then(|rollout| file_that_declares(start, &rollout));
    let edited = start.files.iter().filter(|(file, text)| cluster.files.get(*file) != Some(text));
    let put_back = |(file, text): (&String, &Rc<str>)| {
        [unwritten(MoveKind::Act(Action::Write { file: file.clone(), text: text.to_string() })), apply(file)]
    };
    edited.filter(|(file, _)| kept != Some(file.as_str())).flat_map(put_back).collect()
}

/// Whether another version has become the stable one since the start.
fn has_released(cluster: &Cluster, start: &Cluster) -> bool {
    stable_image(start).is_some_and(|image| stable_image(cluster) != Some(image))
}

/// The edits of a solution, made before anything is watched: the stage's own, and those of later repairs from the same files
/// and world.
pub(super) fn early_mends<'a>(stage: &'a Stage, later: &'a [Rc<Stage>]) -> impl Iterator<Item = (&'a Stage, Turn)> {
    let repairs = later.iter().map(|other| &**other).filter(|other| {
        other.has_trials() && (&other.origin.files, &other.origin.world) == (&stage.origin.files, &stage.origin.world)
    });
    std::iter::once(stage).chain(repairs).filter_map(move |from| {
        let moves = &from.solution.moves;
        let is_edit = |index: usize| matches!(moves[index].kind, MoveKind::Write { .. });
        // An `apply` with edits is a write and a command from one item.
        let applies_edit = |index: usize| index > 0 && is_edit(index - 1) && moves[index - 1].item == moves[index].item;
        let edits: Vec<_> = (0..moves.len()).filter(|index| is_edit(*index) || applies_edit(*index)).collect();
        let comes_first_anyway = from.id == stage.id && edits.iter().copied().eq(0..edits.len());
        let name = format!("{} 실습의 풀이대로 먼저 고치기", from.id);
        let moves = edits.iter().map(|index| moves[*index].clone()).collect();
        (!edits.is_empty() && !comes_first_anyway).then_some((from, Turn { name, moves }))
    })
}

/// Every button of every picture. The pods of one ReplicaSet are alike, so one stands for all.
fn buttons(cluster: &Cluster) -> Vec<Offer> {
    let mut offers = Vec::new();
    for picture in rollout::rollouts(cluster).shown {
        offers.extend(picture.offers);
        let sets = picture.flow.rows.shown.into_iter();
        offers.extend(sets.filter_map(|set| set.pods.shown.into_iter().find_map(|pod| pod.delete)));
    }
    for picture in workflow::workflows(cluster).shown {
        offers.extend(picture.offers);
        offers.extend(picture.graph.nodes.into_iter().flat_map(|node| node.offers));
    }
    offers.extend(application::applications(cluster).shown.into_iter().flat_map(|picture| picture.offers));
    offers
}

fn apply(file: &str) -> Move {
    run(&format!("kubectl apply -f {}", quoted(file)))
}

fn run(command: &str) -> Move {
    unwritten(MoveKind::Act(Action::run(command)))
}

/// A move that stands nowhere in the lesson's file.
fn unwritten(kind: MoveKind) -> Move {
    Move { kind, item: String::new() }
}
