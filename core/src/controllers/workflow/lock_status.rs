//! What a Workflow's `status.synchronization` says of its locks. An entry under `waiting` names the holder, not the
//! waiter, and may outlast the wait.
//!
//! Upstream: `MutexStatus`, `SemaphoreStatus` in `pkg/apis/workflow/v1alpha1/workflow_types.go`.

use sai_kinds::views::{Strings, View, Workflow};

use crate::cluster::locks::{Holder, LockName};

/// The first item that matches, which is added if there is none.
fn entry<T>(list: &mut sai_kinds::views::List<View<T>>, matches: impl Fn(&View<T>) -> bool) -> &mut View<T> {
    let place = list.iter().position(matches).unwrap_or(list.len());
    if place == list.len() {
        list.push(View::new());
    }
    &mut list[place]
}

pub(super) fn wait(workflow: &mut Workflow, lock: &LockName, holders: &[Holder]) {
    let (status, name) = (workflow.status_mut().synchronization_mut(), lock.to_string());
    match (lock, holders.first()) {
        (LockName::Mutex { .. }, None) => _ = status.mutex_mut(),
        (LockName::Mutex { .. }, Some(holder)) => {
            entry(status.mutex_mut().waiting_mut(), |it| it.mutex() == name)
                .set_mutex(&name)
                .set_holder(holder.to_string());
        }
        (LockName::Semaphore { .. }, _) => {
            let holders: Strings = holders.iter().map(Holder::to_string).collect();
            entry(status.semaphore_mut().waiting_mut(), |it| it.semaphore() == name)
                .set_semaphore(&name)
                .set_holders(holders);
        }
    }
}

pub(super) fn hold(workflow: &mut Workflow, lock: &LockName, holder: &Holder) {
    let (status, name) = (workflow.status_mut().synchronization_mut(), lock.to_string());
    match lock {
        LockName::Mutex { .. } => {
            entry(status.mutex_mut().holding_mut(), |it| it.mutex() == name)
                .set_mutex(&name)
                .set_holder(holder.to_string());
        }
        LockName::Semaphore { .. } => {
            let held = entry(status.semaphore_mut().holding_mut(), |it| it.semaphore() == name);
            held.set_semaphore(&name).holders_mut().push(holder.to_string());
        }
    }
}

pub(super) fn let_go(workflow: &mut Workflow, lock: &LockName, holder: &Holder) {
    let (status, name, holder) = (workflow.status_mut().synchronization_mut(), lock.to_string(), holder.to_string());
    match lock {
        LockName::Mutex { .. } => status.mutex_mut().holding_mut().retain(|it| it.mutex() != name),
        LockName::Semaphore { .. } => {
            let held = entry(status.semaphore_mut().holding_mut(), |it| it.semaphore() == name);
            held.set_semaphore(&name).holders_mut().retain(|other| other != holder);
        }
    }
}
