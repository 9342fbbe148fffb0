//! The locks that Workflows hold or wait for.

use sai_kinds::ObjectRef;

use crate::cluster::Cluster;
use crate::cluster::locks::{Holder, Lock, LockName};
use crate::limits::PICTURE_OBJECTS;
use crate::view::parts::Listing;

#[derive(Clone, Debug, PartialEq)]
pub struct LockPicture {
    /// `뮤텍스` or `세마포어`.
    pub kind: &'static str,
    pub name: String,
    pub holders: Listing<Party>,
    pub free: usize,
    /// In the order of their turns.
    pub queue: Listing<Party>,
    /// The picture in a sentence.
    pub summary: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Party {
    pub workflow: ObjectRef,
    pub name: String,
    /// Its priority, where it has one.
    pub note: String,
}

/// The locks that somebody holds or waits for.
pub fn locks(cluster: &Cluster) -> Listing<LockPicture> {
    let in_use = cluster.locks.iter().filter(|(_, lock)| lock.parties().next().is_some());
    Listing::of(in_use.collect(), PICTURE_OBJECTS, |(name, lock)| lock_picture(cluster, name, lock))
}

fn lock_picture(cluster: &Cluster, name: &LockName, lock: &Lock) -> LockPicture {
    let party = |holder: &Holder, priority: i64| Party {
        workflow: holder.workflow.clone(),
        name: cluster.name_of_holder(holder),
        note: if priority == 0 { String::new() } else { format!("priority {priority}") },
    };
    let (kind, namespace, name) = match name {
        LockName::Mutex { namespace, name } => ("뮤텍스", namespace, name.clone()),
        LockName::Semaphore { namespace, config_map, key } => ("세마포어", namespace, format!("{config_map}/{key}")),
    };
    let waiting = match lock.queue.len() {
        0 => "기다리는 것은 없습니다".to_owned(),
        count => format!("{count}개가 차례를 기다립니다"),
    };
    LockPicture {
        kind,
        name: if namespace == "default" { name } else { format!("{namespace}/{name}") },
        holders: Listing::of(lock.holders.iter().collect(), PICTURE_OBJECTS, |holder| party(holder, 0)),
        free: lock.free(),
        queue: Listing::of(lock.queue.iter().collect(), PICTURE_OBJECTS, |waiter| {
            party(&waiter.holder, waiter.priority)
        }),
        summary: format!("자리 {}개 가운데 {}개가 찼고, {waiting}.", lock.limit, lock.holders.len()),
    }
}
