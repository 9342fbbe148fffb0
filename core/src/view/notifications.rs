//! The channel to which notifications go, and the subscribers who would hear nothing.

use sai_kinds::ObjectRef;
use sai_kinds::views::{Application, Object, Rollout};
use sai_lang::korean::Korean;

use super::objects::all;
use crate::cluster::Cluster;
use crate::controllers::notifications::{has_subscribers, posts, unheard};
use crate::limits::PICTURE_TABLE_ROWS;

#[derive(Clone, Debug, PartialEq)]
pub struct ChannelPicture {
    /// The time, the address and the text of each, newest first.
    pub posts: Vec<[String; 3]>,
    pub unheard: Vec<(ObjectRef, String)>,
}

pub(super) fn subscribed(cluster: &Cluster) -> impl Iterator<Item = &Object> {
    let objects = all(cluster, Rollout::KIND).chain(all(cluster, Application::KIND)).map(Object::of);
    objects.filter(|object| has_subscribers(&cluster.store, object))
}

pub fn channel(cluster: &Cluster) -> ChannelPicture {
    let silences = subscribed(cluster)
        .flat_map(|object| unheard(cluster, object).iter().map(|it| (object.reference(), it.korean())));
    ChannelPicture {
        posts: posts(cluster).iter().rev().map(|post| [post.time.clock(), post.address(), post.text.clone()]).collect(),
        unheard: silences.take(PICTURE_TABLE_ROWS).collect(),
    }
}
