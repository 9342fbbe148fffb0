//! What a real cluster keeps as objects and this one only knows: its nodes, its CRDs and each Service's endpoints.
//! They are made up when somebody looks, and cannot be changed.

use std::rc::Rc;

use sai_kinds::columns::{self, Column};
use sai_kinds::views::{Pod, Service, ServicePort};
use sai_kinds::{ObjectRef, pod, served};
use sai_lang::json::Json;
use sai_lang::time::Time;
use serde_json::{Value, json};

use super::config::VERSION;
use crate::controllers::nodes::NODES;
use crate::store::Store;

const NODE: &str = "Node";
const ENDPOINTS: &str = "Endpoints";
const SHOWN_ADDRESSES: usize = 3;

/// Without those that the learner has stored under the same name.
pub(super) fn of_kind(store: &Store, kind: &str) -> Vec<Rc<Value>> {
    let objects = match kind {
        NODE => NODES.iter().map(|name| node(name)).collect(),
        "CustomResourceDefinition" => definitions(),
        ENDPOINTS => store.of_kind(Service::KIND).map(|service| endpoints(store, Service::of(service))).collect(),
        _ => Vec::new(),
    };
    objects.into_iter().filter(|object| store.get(&ObjectRef::of(object)).is_none()).map(Rc::new).collect()
}

/// A stored object, or else a derived one.
pub(super) fn look_up(store: &Store, target: &ObjectRef) -> Option<Rc<Value>> {
    let derived = || of_kind(store, &target.kind).into_iter().find(|object| ObjectRef::of(object) == *target);
    store.get(target).cloned().or_else(derived)
}

fn node(name: &str) -> Value {
    let labels = json!({"kubernetes.io/hostname": name, "kubernetes.io/os": "linux"});
    json!({
        "apiVersion": "v1", "kind": NODE,
        "metadata": {"name": name, "labels": labels, "creationTimestamp": Value::from(Time::default())},
        "status": {"conditions": [{"type": "Ready", "status": "True"}], "nodeInfo": {"kubeletVersion": VERSION}},
    })
}

fn definitions() -> Vec<Value> {
    let mut kinds: Vec<_> = served::all().filter(|kind| !kind.is_built_in()).collect();
    kinds.sort_by_key(|kind| kind.plural);
    let definition = |kind: &sai_kinds::KindSpec| {
        json!({
            "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
            "metadata": {"name": served::plural_name(kind.name), "creationTimestamp": Value::from(Time::default())},
            "spec": {"group": kind.group, "names": {"kind": kind.name, "plural": kind.plural, "shortNames": kind.short_names}},
            "status": {"conditions": [{"type": "Established", "status": "True"}]},
        })
    };
    kinds.into_iter().map(definition).collect()
}

fn serving_pods(store: &Store, service: &Service) -> Vec<Rc<Value>> {
    let Some(selector) = service.spec().selector().present() else { return Vec::new() };
    let mut pods = store.with_labels(Pod::KIND, service.namespace(), selector.json());
    pods.retain(|it| pod::is_serving(it));
    pods
}

/// A pod that has no address goes by its name.
fn address(pod: &Pod) -> &str {
    Some(pod.status().pod_ip()).filter(|ip| !ip.is_empty()).unwrap_or(pod.name())
}

fn endpoints(store: &Store, service: &Service) -> Value {
    let metadata = json!({
        "name": service.name(), "namespace": service.namespace(), "labels": service.labels().json(),
        "creationTimestamp": Value::from(service.created_at()),
    });
    let mut object = json!({"apiVersion": "v1", "kind": ENDPOINTS, "metadata": metadata});
    let entry =
        |pod: &Rc<Value>| json!({"ip": address(Pod::of(pod)), "targetRef": {"kind": Pod::KIND, "name": pod.name()}});
    let addresses: Vec<_> = serving_pods(store, service).iter().map(entry).collect();
    let ports: Vec<_> = service
        .spec()
        .ports()
        .iter()
        .map(|port| json!({"port": port.target_port().json(), "protocol": port.protocol()}))
        .collect();
    if !addresses.is_empty() {
        object["subsets"] = json!([{"addresses": addresses, "ports": ports}]);
    }
    object
}

fn abridged(mut addresses: Vec<String>) -> String {
    let more = addresses.split_off(addresses.len().min(SHOWN_ADDRESSES)).len();
    columns::listed(addresses) + &if more > 0 { format!(" + {more} more...") } else { String::new() }
}

/// Where one port of a Service leads.
pub(super) fn targets_of(store: &Store, service: &Service, port: &ServicePort) -> String {
    let number = sai_lang::json::plain(port.target_port().json());
    abridged(serving_pods(store, service).iter().map(|pod| format!("{}:{number}", address(Pod::of(pod)))).collect())
}

/// Those between NAME and AGE.
pub(super) fn columns(object: &Value) -> Vec<Column> {
    match object.kind() {
        NODE => vec![Column::new("STATUS", "Ready"), Column::new("VERSION", VERSION)],
        ENDPOINTS => {
            let pairs = object.items("subsets").iter().flat_map(|subset| {
                let with_ports = move |at: &Value| {
                    subset
                        .items("ports")
                        .iter()
                        .map(|port| format!("{}:{}", at.text("ip"), sai_lang::json::plain(&port["port"])))
                        .collect::<Vec<_>>()
                };
                subset.items("addresses").iter().flat_map(with_ports)
            });
            vec![Column::new("ENDPOINTS", abridged(pairs.collect()))]
        }
        _ => Vec::new(),
    }
}
