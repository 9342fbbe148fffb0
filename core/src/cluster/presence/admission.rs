//! The admission plugins that look for other objects before a new one is stored.
//!
//! Upstream: `NamespaceLifecycle` in `k8s.io/apiserver`; `serviceaccount` and `priority` in `plugin/pkg/admission`.

use sai_kinds::ObjectRef;
use sai_kinds::admission::{Fault, Refusal, Stage};
use sai_kinds::views::{Namespace, Object, Pod, PriorityClass, ServiceAccount};
use serde_json::Value;

use super::remedy;
use crate::cluster::Context;

impl Context<'_> {
    pub(crate) fn admit_surroundings(&mut self, object: &Value) -> Result<(), Box<Refusal>> {
        self.forget_earlier_commands();
        let fault = self.namespace_fault(object).or_else(|| self.pod_fault(Pod::cast(object)?));
        fault.map_or(Ok(()), |fault| Err(Box::new(Refusal::new(object, vec![fault]))))
    }

    fn namespace_fault(&mut self, object: &Value) -> Option<Fault> {
        const PATH: &str = "metadata.namespace";
        let name = Some(Object::of(object).namespace()).filter(|name| !name.is_empty())?;
        let address = Namespace::address("", name);
        if self.require(&address, None).is_err() {
            let message = format!("namespaces {name:?} not found");
            return Some(Fault::new(Stage::NotFound, PATH, message, remedy::how_to_make(&address)));
        }
        Namespace::of(self.store().get(&address)?).is_terminating().then(|| {
            let cause = format!("unable to create new content in namespace {name} because it is being terminated");
            Fault::forbidden(object, PATH, &cause, remedy::namespace_is_terminating(name))
        })
    }

    fn pod_fault(&mut self, pod: &Pod) -> Option<Fault> {
        let (namespace, account, class) =
            (pod.namespace(), pod.spec().service_account_name(), pod.spec().priority_class_name());
        let mut lacking = |address: ObjectRef, path: &str, cause: String| {
            let is_missing = !address.name.is_empty() && self.require(&address, None).is_err();
            is_missing.then(|| Fault::forbidden(pod.json(), path, &cause, remedy::how_to_make(&address)))
        };
        let cause =
            format!("error looking up service account {namespace}/{account}: serviceaccount {account:?} not found");
        let no_account = lacking(ServiceAccount::address(namespace, account), "spec.serviceAccountName", cause);
        let cause = format!("no PriorityClass with name {class} was found");
        no_account.or(lacking(PriorityClass::address("", class), "spec.priorityClassName", cause))
    }
}
