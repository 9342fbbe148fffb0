//! What travels outside the API server: pushes, requests and events. Unlike wake-ups, messages never merge. Each
//! arrives in the order of sending, with its payload, and becomes a cause of the step that reads it.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use sai_kinds::ObjectRef;
use serde_json::Value;

use super::Context;
use crate::step::{Actor, Cause, Topic};

pub(crate) const PUSH: Topic = Topic { id: "push", korean: "새로 푸시된 커밋이 있었습니다." };

#[derive(Debug)]
pub(crate) struct Message {
    pub topic: &'static Topic,
    pub payload: Value,
    /// The step that sent it.
    step: usize,
}

impl Message {
    pub(crate) fn new(topic: &'static Topic, payload: Value, step: usize) -> Message {
        Message { topic, payload, step }
    }

    pub(crate) fn cause(&self) -> Cause {
        Cause::Message { step: self.step, topic: self.topic }
    }
}

/// The messages that each object has yet to read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Inboxes(Rc<BTreeMap<ObjectRef, VecDeque<Rc<Message>>>>);

impl Inboxes {
    pub(crate) fn deliver(&mut self, addressee: ObjectRef, message: Rc<Message>) {
        Rc::make_mut(&mut self.0).entry(addressee).or_default().push_back(message);
    }

    pub(crate) fn next_for(&self, addressee: &ObjectRef) -> Option<&Rc<Message>> {
        self.0.get(addressee)?.front()
    }

    pub(crate) fn discard(&mut self, addressee: &ObjectRef) {
        if self.0.contains_key(addressee) {
            Rc::make_mut(&mut self.0).remove(addressee);
        }
    }
}

impl Context<'_> {
    /// Sends a message to the objects that the controllers' `listen` functions name once this step is over.
    pub(crate) fn publish(&mut self, topic: &'static Topic, payload: Value) {
        self.step.publishes = true;
        self.sent.push(Message::new(topic, payload, self.step.index));
    }

    /// The oldest message for the object that is being reconciled. A controller that reads one, and leaves others, is
    /// woken again for them.
    pub(crate) fn receive(&mut self) -> Option<Rc<Message>> {
        let target = self.step.target()?;
        let message = self.cluster.inboxes.next_for(target)?.clone();
        Rc::make_mut(&mut self.cluster.inboxes.0).get_mut(target)?.pop_front();
        self.follow(message.cause());
        self.has_received = true;
        Some(message)
    }

    /// Notes that this reconcile carries on what an earlier step began, as when it takes up a message that it had kept.
    pub(crate) fn follow(&mut self, cause: Cause) {
        if let Actor::Controller { causes, .. } = &mut self.step.actor
            && !causes.contains(&cause)
        {
            causes.push(cause);
        }
    }
}
