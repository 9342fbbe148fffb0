//! Gives a new namespace its `default` account, and empties a deleted one before it lets it go.
//!
//! Upstream: `Delete` in `pkg/controller/namespace/deletion/namespaced_resources_deleter.go`; `syncNamespace` in
//! `pkg/controller/serviceaccount/serviceaccounts_controller.go`.

use sai_kinds::ObjectRef;
use sai_kinds::namespace::{FINALIZER, NamespacePhase};
use sai_kinds::views::{Namespace, Pod};
use sai_lang::korean::Korean;

use super::ControllerSpec;
use crate::cluster::{Context, Write};
use crate::controller::{Controller, Identity};
use crate::store::Store;

pub const CONTROLLER: Controller = Controller(&Identity {
    id: "namespace",
    kind: "Namespace",
    component: "namespace-controller",
    korean: "네임스페이스 컨트롤러",
    is_argo: false,
});

pub(super) const SPEC: ControllerSpec = ControllerSpec::new(CONTROLLER, watch, reconcile);

#[derive(Clone, Debug, PartialEq)]
pub enum NamespaceReason {
    Prepared,
    Emptying { left: usize, example: ObjectRef },
    Emptied,
}

impl Korean for NamespaceReason {
    fn korean(&self) -> String {
        match self {
            NamespaceReason::Prepared => "새 네임스페이스에 default 서비스 어카운트를 만듭니다.".into(),
            NamespaceReason::Emptying { left, example } => format!(
                "네임스페이스 안의 오브젝트를 모두 지웁니다. {example} 오브젝트를 비롯한 {left}개가 사라질 때까지 Terminating 상태로 남습니다."
            ),
            NamespaceReason::Emptied => "안에 남은 오브젝트가 없으므로 네임스페이스를 지웁니다.".into(),
        }
    }
}

fn watch(write: &Write, store: &Store, wake: &mut Vec<ObjectRef>) {
    if write.object.kind == Namespace::KIND {
        let is_terminating = |namespace: &std::rc::Rc<_>| Namespace::of(namespace).is_terminating();
        if write.before.as_ref().map(is_terminating) != write.after.as_ref().map(is_terminating) {
            wake.push(write.object.clone());
        }
    } else if write.after.is_none() {
        let home = Namespace::address("", &write.object.namespace);
        wake.extend(
            store.get(&home).is_some_and(|namespace| Namespace::of(namespace).is_terminating()).then_some(home),
        );
    }
}

fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    let Some(namespace) = ctx.get(target).map(Namespace::shared) else { return };
    if !namespace.is_terminating() {
        let now = ctx.now();
        ctx.cluster.store.provide_account(&target.name, now);
        ctx.update(target, |namespace| {
            Namespace::of_mut(namespace).status_mut().set_phase(NamespacePhase::Active);
        });
        return ctx.explain(NamespaceReason::Prepared);
    }
    ctx.update(target, |namespace| {
        Namespace::of_mut(namespace).status_mut().set_phase(NamespacePhase::Terminating);
    });
    let mut contents = contents_of(ctx.store(), &target.name);
    ctx.work += contents.len();
    // Pods go first, so that none runs on without its configuration.
    if contents.iter().any(|object| object.kind == Pod::KIND) {
        contents.iter().filter(|object| object.kind == Pod::KIND).for_each(|pod| ctx.delete(pod));
        contents = contents_of(ctx.store(), &target.name);
    }
    if contents.iter().all(|object| object.kind != Pod::KIND) {
        contents.iter().for_each(|object| ctx.delete(object));
        contents = contents_of(ctx.store(), &target.name);
    }
    match contents.first() {
        Some(example) => ctx.explain(NamespaceReason::Emptying { left: contents.len(), example: example.clone() }),
        None => {
            ctx.announce(NamespaceReason::Emptied);
            ctx.drop_finalizer(target, FINALIZER);
        }
    }
}

fn contents_of(store: &Store, namespace: &str) -> Vec<ObjectRef> {
    store.kinds().flat_map(|kind| store.list(kind, namespace)).map(|object| ObjectRef::of(&object)).collect()
}
