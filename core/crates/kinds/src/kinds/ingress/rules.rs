//! The API server's defaults and checks.
//!
//! Upstream: `ValidateIngressCreate` in `pkg/apis/networking/validation`.

use sai_lang::json::{Json, object};
use serde_json::Value;

use crate::admission::{Faults, Field, NameRule, Objects};
use crate::korean::{self, rules};
use crate::views::Ingress;

const CLASS_ANNOTATION: &str = "kubernetes.io/ingress.class";

pub(super) fn on_create(ingress: &mut Value, _: &dyn Objects, faults: &mut Faults) {
    ingress.set("status.loadBalancer", object([]));
    let class = Ingress::of(ingress).spec().ingress_class_name();
    if let Some(annotated) =
        ingress.annotation(CLASS_ANNOTATION).filter(|annotated| !class.is_empty() && *annotated != class)
    {
        let mut fault = Field::new(&annotated.into(), "annotations.kubernetes.io/ingress.class")
            .invalid("must match `ingressClassName` when both are specified", rules::INGRESS_CLASS);
        fault.path = "spec.ingressClassName".to_owned();
        faults.push(fault);
    }
}

pub(super) fn check(ingress: Field, faults: &mut Faults) {
    let spec = ingress.at("spec");
    if let Some(backend) = spec.at("defaultBackend").present() {
        check_backend(backend, faults);
    } else if spec.at("rules").is_empty() {
        faults.push(
            spec.showing(spec.at("rules").value)
                .invalid("either `defaultBackend` or `rules` must be specified", rules::EMPTY_INGRESS),
        );
    }
    for rule in spec.at("rules").items() {
        let host = rule.at("host");
        if host.text().parse::<std::net::IpAddr>().is_ok() {
            faults.push(host.invalid("must be a DNS name, not an IP address", rules::INGRESS_HOST));
        }
        check_host(host, faults);
        if let Some(http) = rule.at("http").present() {
            http.at("paths").require(faults);
            http.at("paths").items().for_each(|path| check_path(path, faults));
        }
    }
    for certificate in spec.at("tls").items() {
        certificate.at("hosts").items().for_each(|host| check_host(host, faults));
        certificate.at("secretName").check_format(NameRule::Subdomain, faults);
    }
    spec.at("ingressClassName").check_format(NameRule::Subdomain, faults);
}

fn check_host(host: Field, faults: &mut Faults) {
    host.check_format(if host.text().contains('*') { NameRule::Wildcard } else { NameRule::Subdomain }, faults);
}

fn check_path(route: Field, faults: &mut Faults) {
    let (path_type, path) = (route.at("pathType"), route.at("path"));
    let text = path.text();
    let mut breaches = Vec::new();
    let is_literal = matches!(path_type.text(), "Exact" | "Prefix");
    if !path_type.exists() {
        return faults.push(path_type.required("pathType must be specified"));
    }
    if !text.starts_with('/') && (is_literal || !text.is_empty()) {
        breaches.push("must be an absolute path".to_owned());
    }
    if is_literal {
        let inside = ["//", "/./", "/../", "%2f", "%2F"].into_iter().filter(|part| text.contains(part));
        breaches.extend(inside.map(|part| format!("must not contain '{part}'")));
        let at_end = ["/..", "/."].into_iter().filter(|part| text.ends_with(part));
        breaches.extend(at_end.map(|part| format!("cannot end with '{part}'")));
    }
    faults.extend(breaches.iter().map(|breach| path.showing(&text.into()).invalid(breach, rules::INGRESS_PATH)));
    path_type.check_one_of(&["Exact", "ImplementationSpecific", "Prefix"], faults);
    check_backend(route.at("backend"), faults);
}

fn check_backend(backend: Field, faults: &mut Faults) {
    let mut refuse = |detail, explanation| faults.push(backend.showing(&"".into()).invalid(detail, explanation));
    let (name, number) = (backend.at("service.port.name"), backend.at("service.port.number"));
    match (backend.at("service").exists(), backend.at("resource").exists()) {
        (false, true) => return,
        (true, true) => {
            return refuse("cannot set both resource and service backends", korean::only_one("service resource"));
        }
        (false, false) => {
            return refuse("resource or service backend is required", rules::needs_one_of(&["service", "resource"]));
        }
        (true, false) if !name.is_empty() && !number.is_empty() => {
            return refuse("cannot set both port name & port number", korean::only_one("name number"));
        }
        (true, false) => {}
    }
    backend.at("service.name").require_format(NameRule::HostLabel, faults);
    name.check_format(NameRule::PortName, faults);
    if !number.is_empty() {
        number.check_port(faults);
    } else if name.is_empty() {
        let explanation = rules::needs_one_of(&["service.port.number", "service.port.name"]);
        faults.push(backend.required("port name or number is required").explained(explanation));
    }
}
