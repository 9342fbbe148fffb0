//! Upstream: `validateContainers`, `validateInitContainers` and `validateContainerCommon`.

use std::collections::BTreeSet;

use super::{environment, probes, resources, security, volumes};
use crate::admission::{Faults, Field, NameRule};
use crate::korean::rules;

/// What a container's checks need of the pod around it.
pub(super) struct Pod {
    pub volumes: BTreeSet<String>,
    pub grace_seconds: i64,
}

/// `names` are those of the containers before it.
pub(super) fn check_main(container: Field, pod: &Pod, names: &mut BTreeSet<String>, faults: &mut Faults) {
    check_common(container, pod, names, faults);
    probes::check(container, pod.grace_seconds, faults);
}

pub(super) fn check_init(container: Field, pod: &Pod, names: &mut BTreeSet<String>, faults: &mut Faults) {
    check_common(container, pod, names, faults);
    container.at("restartPolicy").check_one_of(&["Always"], faults);
    if container.at("restartPolicy").text() == "Always" {
        return probes::check(container, pod.grace_seconds, faults);
    }
    for name in ["lifecycle", "livenessProbe", "readinessProbe", "startupProbe"] {
        if let Some(field) = container.at(name).present() {
            faults.push(
                field.forbidden("may not be set for init containers without restartPolicy=Always", rules::INIT_PROBE),
            );
        }
    }
}

fn check_common(container: Field, pod: &Pod, names: &mut BTreeSet<String>, faults: &mut Faults) {
    let name = container.at("name");
    name.require_format(NameRule::Label, faults);
    container.at("image").require(faults);
    container.at("terminationMessagePolicy").check_one_of(&["File", "FallbackToLogsOnError"], faults);
    check_ports(container.at("ports"), faults);
    environment::check(container, faults);
    volumes::check_mounts(container.at("volumeMounts"), &pod.volumes, faults);
    container.at("imagePullPolicy").check_one_of(&["Always", "IfNotPresent", "Never"], faults);
    resources::check(container.at("resources"), faults);
    security::check(container.at("securityContext"), faults);
    if !names.insert(name.text().to_owned()) {
        faults.push(name.duplicate());
    }
}

fn check_ports(ports: Field, faults: &mut Faults) {
    let mut names = BTreeSet::new();
    for port in ports.items() {
        let (name, number, host_port) = (port.at("name"), port.at("containerPort"), port.at("hostPort"));
        name.check_format(NameRule::PortName, faults);
        if !name.is_empty() && !names.insert(name.text().to_owned()) {
            faults.push(name.duplicate());
        }
        if number.is_empty() {
            number.require(faults)
        } else {
            number.check_port(faults)
        }
        if !host_port.is_empty() {
            host_port.check_port(faults);
        }
        port.at("protocol").check_one_of(&["SCTP", "TCP", "UDP"], faults);
    }
}

pub(super) fn check_host_ports(containers: Field, uses_host_network: bool, faults: &mut Faults) {
    let mut taken = BTreeSet::new();
    for container in containers.items() {
        for port in container.at("ports").items().filter(|port| !port.at("hostPort").is_empty()) {
            let host_port = port.at("hostPort");
            let address = format!("{}/{}/{}", port.at("protocol").text(), port.at("hostIP").text(), host_port.value);
            if !taken.insert(address.clone()) {
                faults.push(host_port.showing(&address.into()).duplicate());
            }
            if uses_host_network && host_port.int() != port.at("containerPort").int() {
                faults
                    .push(host_port.invalid("must match `containerPort` when `hostNetwork` is true", rules::HOST_PORT));
            }
        }
    }
}
