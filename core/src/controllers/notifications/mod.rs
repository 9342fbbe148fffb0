//! Who is told what by the notification controllers of Argo Rollouts and Argo CD. Nothing is sent: each message goes to
//! a channel that the page shows. No outcome hangs on one, so what cannot be worked out is said there and holds nothing.
//!
//! Upstream: `sendNotifications` in Argo Rollouts' `utils/record/record.go`; `processResourceWithAPI` in
//! notifications-engine's `pkg/controller/controller.go`.

mod korean;
mod settings;
mod trigger;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::views::{AppProject, Application, ConfigMap, Object, Rollout};
use sai_lang::time::Time;
use serde_json::Value;

use self::settings::{Settings, Subscription};
use self::trigger::Truth;
use super::{ControllerSpec, application, rollout};
use crate::cluster::{Cluster, Context, Write};
use crate::controller::{Controller, Identity};
use crate::limits::POSTS_KEPT;
use crate::store::Store;

pub const FOR_ROLLOUTS: Controller = Controller(&Identity {
    id: "rollout-notifications",
    kind: "Rollout",
    component: "rollouts-controller",
    korean: "롤아웃 알림 컨트롤러",
    is_argo: false,
});

pub const FOR_APPLICATIONS: Controller = Controller(&Identity {
    id: "argocd-notifications",
    kind: "Application",
    component: "argocd-notifications-controller",
    korean: "Argo CD 알림 컨트롤러",
    is_argo: false,
});

pub(super) const ROLLOUTS_SPEC: ControllerSpec = ControllerSpec {
    runs_inside: Some(rollout::CONTROLLER),
    ..ControllerSpec::new(FOR_ROLLOUTS, |write, store, wake| watch(Rollout::KIND, write, store, wake), reconcile)
};

pub(super) const APPLICATIONS_SPEC: ControllerSpec = ControllerSpec {
    runs_inside: Some(application::CONTROLLER),
    ..ControllerSpec::new(
        FOR_APPLICATIONS,
        |write, store, wake| watch(Application::KIND, write, store, wake),
        reconcile,
    )
};

#[derive(Clone, Debug, PartialEq)]
pub struct Post {
    pub time: Time,
    pub object: ObjectRef,
    pub trigger: String,
    pub service: String,
    pub recipient: String,
    pub text: String,
    /// Its condition could be worked out only in part.
    pub is_uncertain: bool,
}

/// A subscription that will never hear anything.
#[derive(Clone, Debug, PartialEq)]
pub struct Unheard {
    pub recipient: String,
    pub cause: Silence,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Silence {
    NoSettings { config_map: ObjectRef },
    NoTrigger { name: String, known: Vec<String> },
    NoService { name: String },
    NoTemplate { name: String },
}

#[derive(Clone, Debug, PartialEq)]
pub enum NotificationReason {
    Posted(Post),
    Unheard(Unheard),
    NothingNew,
}

#[derive(Clone, Default)]
struct Channel {
    posts: Vec<Rc<Post>>,
    /// By uid.
    readers: BTreeMap<String, Reader>,
}

#[derive(Clone, Default)]
struct Reader {
    /// How many of the cluster's events it has been through.
    events_read: usize,
    /// The conditions that have been told of, each with its subscription.
    told: BTreeSet<String>,
    unheard: Vec<Unheard>,
}

/// The latest, oldest first.
pub fn posts(cluster: &Cluster) -> &[Rc<Post>] {
    cluster.memories.get::<Channel>().map_or(&[], |channel| &channel.posts)
}

pub fn unheard<'a>(cluster: &'a Cluster, object: &Object) -> &'a [Unheard] {
    cluster
        .memories
        .get::<Channel>()
        .and_then(|channel| channel.readers.get(object.uid()))
        .map_or(&[], |reader| &reader.unheard)
}

pub fn has_subscribers(store: &Store, object: &Object) -> bool {
    settings::may_have_subscribers(store, object)
}

fn watch(kind: &str, write: &Write, store: &Store, wake: &mut Vec<ObjectRef>) {
    let is_setting = [ConfigMap::KIND, AppProject::KIND].contains(&write.object.kind.as_str())
        && (write.object == settings::address(kind) || write.object.kind == AppProject::KIND);
    if write.object.kind == kind {
        let mut states = write.before.iter().chain(&write.after);
        wake.extend(states.any(|state| has_subscribers(store, Object::of(state))).then(|| write.object.clone()));
    } else if is_setting {
        let objects = store.of_kind(kind).map(|object| Object::of(object));
        wake.extend(objects.filter(|object| has_subscribers(store, object)).map(Object::reference));
    }
}

fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    let Some(object) = ctx.get(target).map(Object::shared) else { return };
    let (settings, events) = (Settings::read(ctx.store(), &target.kind), &ctx.cluster.events);
    let known = ctx.cluster.memories.get::<Channel>().and_then(|channel| channel.readers.get(object.uid())).cloned();
    let now = ctx.now();
    let mut reader = known.unwrap_or_else(|| Reader {
        events_read: events.partition_point(|event| event.time < now),
        ..Reader::default()
    });
    let news = (reader.events_read..events.len()).filter_map(|index| events.get(index));
    let news = news.filter(|event| event.object == *target && target.kind == Rollout::KIND);
    let news: Vec<(String, String)> = news.map(|it| (trigger::of_event(&it.reason), it.message.clone())).collect();
    reader.events_read = events.len();
    let (mut posts, mut unheard) = (Vec::new(), Vec::new());
    for subscription in settings.subscriptions(ctx.store(), &object) {
        match settings.conditions(&subscription) {
            Ok(conditions) => {
                for (place, condition) in conditions.iter().enumerate() {
                    let scope = trigger::scope(&object, &subscription, &settings);
                    let post = |scope: &Value, is_uncertain: bool| {
                        let Subscription { trigger, service, recipient } = subscription.clone();
                        let text = trigger::message(&settings, condition, scope, now);
                        Post { time: now, object: target.clone(), trigger, service, recipient, text, is_uncertain }
                    };
                    let Some(truth) = trigger::truth(condition, &scope) else {
                        let own = news.iter().filter(|(name, _)| *name == subscription.trigger);
                        posts.extend(own.map(|(_, message)| post(&trigger::at_event(&scope, message), false)));
                        continue;
                    };
                    let once_per = trigger::once_per(condition, &scope);
                    let key = format!("{subscription:?} {place} {}", once_per.as_deref().unwrap_or_default());
                    if truth == Truth::False && once_per.is_none() {
                        reader.told.remove(&key);
                    } else if truth != Truth::False && reader.told.insert(key) {
                        posts.push(post(&scope, truth == Truth::Maybe));
                    }
                }
            }
            Err(cause) => unheard.push(Unheard { recipient: subscription.recipient, cause }),
        }
    }
    unheard
        .iter()
        .filter(|it| !reader.unheard.contains(it))
        .for_each(|it| ctx.announce(NotificationReason::Unheard(it.clone())));
    posts.iter().for_each(|post| ctx.announce(NotificationReason::Posted(post.clone())));
    if ctx.step.reasons.is_empty() {
        ctx.explain(NotificationReason::NothingNew);
    }
    let is_subscribed = has_subscribers(ctx.store(), &object);
    ctx.cluster.memories.change(|channel: &mut Channel| {
        // Whoever subscribes later must not hear of the events in between.
        if is_subscribed {
            channel.readers.insert(object.uid().to_owned(), Reader { unheard, ..reader });
        } else {
            channel.readers.remove(object.uid());
        }
        channel.posts.extend(posts.into_iter().map(Rc::new));
        channel.posts.drain(..channel.posts.len().saturating_sub(POSTS_KEPT));
    });
}
