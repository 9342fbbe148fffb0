//! How a pod finds other hosts. Upstream: `validatePodDNSConfig` and `ValidateHostAliases`.

use crate::admission::{Faults, Field, NameRule};
use crate::korean::{self, formats};

const MOST_NAMESERVERS: usize = 3;
const SEARCH_DOMAIN: &str = "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '_', '-' or \
    '.', and must start and end with an alphanumeric character (e.g. 'example.com', regex used for validation is \
    '_?[a-z0-9]([-_a-z0-9]*[a-z0-9])?(\\._?[a-z0-9]([-_a-z0-9]*[a-z0-9])?)*')";

pub(super) fn check_dns(spec: Field, faults: &mut Faults) {
    let (config, servers) = (spec.at("dnsConfig"), spec.at("dnsConfig.nameservers"));
    if spec.at("dnsPolicy").text() == "None" {
        if !config.exists() {
            faults.push(config.required("must provide `dnsConfig` when `dnsPolicy` is None"));
        } else if servers.is_empty() {
            faults.push(servers.required("must provide at least one DNS nameserver when `dnsPolicy` is None"));
        }
    }
    if servers.items().count() > MOST_NAMESERVERS {
        let detail = format!("must not have more than {MOST_NAMESERVERS} nameservers");
        faults.push(servers.invalid(&detail, korean::too_many_items(MOST_NAMESERVERS as i64)));
    }
    servers.items().for_each(|server| server.check_address(faults));
    for domain in config.at("searches").items().filter(|domain| domain.text() != ".") {
        if !NameRule::Subdomain.breaches(&domain.text().trim_end_matches('.').replace('_', "a")).is_empty() {
            faults.push(domain.invalid(SEARCH_DOMAIN, formats::rule(NameRule::Subdomain)));
        }
    }
    for option in config.at("options").items().filter(|option| option.at("name").is_empty()) {
        faults.push(option.required("must not be empty").explained(korean::required("name")));
    }
}

pub(super) fn check_aliases(aliases: Field, faults: &mut Faults) {
    for alias in aliases.items() {
        alias.at("ip").check_address(faults);
        alias.at("hostnames").items().for_each(|name| name.check_format_even_if_empty(NameRule::Subdomain, faults));
    }
}
