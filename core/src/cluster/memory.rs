//! What the real programs keep outside the API server, each as a type of its own.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_kinds::views::Pod;

use super::Cluster;
use crate::limits::MAX_OWN_LOG_BYTES;

/// Copies share each value until one of them changes it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memories(BTreeMap<TypeId, Rc<dyn Any>>);

impl Memories {
    /// `None` until something was kept.
    pub(crate) fn get<T: Any>(&self) -> Option<&T> {
        self.0.get(&TypeId::of::<T>())?.downcast_ref()
    }

    pub(crate) fn change<T: Any + Clone + Default, R>(&mut self, change: impl FnOnce(&mut T) -> R) -> R {
        let kept = self.0.remove(&TypeId::of::<T>()).and_then(|kept| kept.downcast().ok());
        let mut kept: Rc<T> = kept.unwrap_or_default();
        let result = change(Rc::make_mut(&mut kept));
        self.0.insert(TypeId::of::<T>(), kept);
        result
    }
}

/// The logs of pods whose program is one of the controllers, by each pod's address and uid.
#[derive(Clone, Default)]
struct OwnLogs(BTreeMap<(ObjectRef, String), Rc<String>>);

impl Cluster {
    pub(crate) fn print_own_log(&mut self, pod: &ObjectRef, line: &str) {
        let uid_of = |pod: &ObjectRef| self.store.get(pod).map(|pod| Pod::of(pod).uid());
        let Some(uid) = uid_of(pod) else { return };
        self.memories.change(|OwnLogs(logs): &mut OwnLogs| {
            logs.retain(|(pod, uid), _| uid_of(pod) == Some(uid));
            let log = logs.entry((pod.clone(), uid.to_owned())).or_default();
            if log.len() + line.len() < MAX_OWN_LOG_BYTES {
                Rc::make_mut(log).extend([line, "\n"]);
            }
        });
    }

    pub(super) fn own_log(&self, pod: &Pod) -> Option<String> {
        self.memories.get::<OwnLogs>()?.0.get(&(pod.reference(), pod.uid().to_owned())).map(|log| log.to_string())
    }
}
