//! The shapes that names, keys and addresses must have, each with the API server's words for a breach.
//!
//! Upstream: `k8s.io/apimachinery/pkg/util/validation/validation.go`.

use serde_json::Value;

use super::{Faults, Field, Remedy};
use crate::korean::formats as korean;

const SUBDOMAIN: &str = "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', \
    and must start and end with an alphanumeric character (e.g. 'example.com', regex used for validation is \
    '[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*')";
const LABEL: &str = "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', and must start \
    and end with an alphanumeric character (e.g. 'my-name',  or '123-abc', regex used for validation is \
    '[a-z0-9]([-a-z0-9]*[a-z0-9])?')";
const HOST_LABEL: &str = "a DNS-1035 label must consist of lower case alphanumeric characters or '-', start with an \
    alphabetic character, and end with an alphanumeric character (e.g. 'my-name',  or 'abc-123', regex used for \
    validation is '[a-z]([-a-z0-9]*[a-z0-9])?')";
const WILDCARD: &str = "a wildcard DNS-1123 subdomain must start with '*.', followed by a valid DNS subdomain, which must \
    consist of lower case alphanumeric characters, '-' or '.' and end with an alphanumeric character (e.g. \
    '*.example.com', regex used for validation is '\\*\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*')";
const KEY_NAME: &str = "must consist of alphanumeric characters, '-', '_' or '.', and must start and end with an \
    alphanumeric character (e.g. 'MyName',  or 'my.name',  or '123-abc', regex used for validation is \
    '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]')";
const LABEL_VALUE: &str = "a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.', \
    and must start and end with an alphanumeric character (e.g. 'MyValue',  or 'my_value',  or '12345', regex used for \
    validation is '(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?')";
const DATA_KEY: &str = "a valid config key must consist of alphanumeric characters, '-', '_' or '.' (e.g. 'key.name',  or \
    'KEY_NAME',  or 'key-name', regex used for validation is '[-._a-zA-Z0-9]+')";
const VARIABLE: &str =
    "a valid environment variable name must consist only of printable ASCII characters other than '='";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameRule {
    /// DNS labels with dots between them.
    Subdomain,
    Label,
    /// A label that starts with a letter.
    HostLabel,
    /// `*.` and a subdomain.
    Wildcard,
    /// Anything that fits into a URL.
    PathSegment,
    /// The key of a label or an annotation, with or without a domain.
    Key,
    LabelValue,
    /// A key of a ConfigMap or a Secret.
    DataKey,
    PortName,
    Variable,
}

fn is_word(text: &str, is_inner: fn(u8) -> bool) -> bool {
    let is_edge = |letter: char| letter.is_ascii_alphanumeric();
    text.starts_with(is_edge) && text.ends_with(is_edge) && text.bytes().all(is_inner)
}

fn is_dns_byte(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-')
}

fn is_key_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-_.".contains(&byte)
}

fn is_subdomain(text: &str) -> bool {
    text.split('.').all(|label| is_word(label, is_dns_byte))
}

/// The messages of those demands that are not met.
fn unmet(text: &str, longest: usize, demands: &[(bool, &str)]) -> Vec<String> {
    let too_long = (text.len() > longest).then(|| format!("must be no more than {longest} characters"));
    let broken = demands.iter().filter(|(is_met, _)| !is_met).map(|(_, message)| (*message).to_owned());
    too_long.into_iter().chain(broken).collect()
}

fn key_breaches(key: &str) -> Vec<String> {
    let (prefix, name) = key.split_once('/').map_or((None, key), |(prefix, name)| (Some(prefix), name));
    if name.contains('/') {
        let prefix = "with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')";
        return vec![format!("a qualified name {KEY_NAME} {prefix}")];
    }
    let in_prefix = match prefix {
        None => Vec::new(),
        Some("") => vec!["must be non-empty".to_owned()],
        Some(prefix) => NameRule::Subdomain.breaches(prefix),
    };
    let in_name = unmet(name, 63, &[(!name.is_empty(), "must be non-empty"), (is_word(name, is_key_byte), KEY_NAME)]);
    let in_prefix = in_prefix.into_iter().map(|breach| format!("prefix part {breach}"));
    in_prefix.chain(in_name.into_iter().map(|breach| format!("name part {breach}"))).collect()
}

impl NameRule {
    pub fn breaches(self, text: &str) -> Vec<String> {
        let is_label = || is_word(text, is_dns_byte);
        match self {
            Self::Subdomain => unmet(text, 253, &[(is_subdomain(text), SUBDOMAIN)]),
            Self::Label if is_subdomain(text) => unmet(text, 63, &[(is_label(), "must not contain dots")]),
            Self::Label => unmet(text, 63, &[(false, LABEL)]),
            Self::HostLabel => unmet(text, 63, &[(is_label() && text.starts_with(char::is_alphabetic), HOST_LABEL)]),
            Self::Wildcard => unmet(text, 253, &[(text.strip_prefix("*.").is_some_and(is_subdomain), WILDCARD)]),
            Self::PathSegment => {
                let demands =
                    [(!text.contains('/'), "may not contain '/'"), (!text.contains('%'), "may not contain '%'")];
                unmet(text, 253, &demands)
            }
            Self::Key => key_breaches(text),
            Self::LabelValue => unmet(text, 63, &[(text.is_empty() || is_word(text, is_key_byte), LABEL_VALUE)]),
            Self::DataKey => {
                let demands = [
                    (!text.is_empty() && text.bytes().all(is_key_byte), DATA_KEY),
                    (text != ".", "must not be '.'"),
                    (!text.starts_with(".."), "must not start with '..'"),
                ];
                unmet(text, 253, &demands)
            }
            Self::PortName => {
                let demands = [
                    (
                        text.bytes().all(is_dns_byte),
                        "must contain only alpha-numeric characters (a-z, 0-9), and hyphens (-)",
                    ),
                    (text.bytes().any(|byte| byte.is_ascii_lowercase()), "must contain at least one letter (a-z)"),
                    (!text.contains("--"), "must not contain consecutive hyphens"),
                    (!text.starts_with('-') && !text.ends_with('-'), "must not begin or end with a hyphen"),
                ];
                unmet(text, 15, &demands)
            }
            Self::Variable => {
                let is_printable = text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'=');
                unmet(text, usize::MAX, &[(is_printable, VARIABLE)])
            }
        }
    }

    /// What the writer most likely should have written.
    pub(super) fn remedy(self, text: &str) -> Remedy {
        let mended = text.to_lowercase().replace(['_', ' '], "-");
        let helps = mended != text && self.breaches(&super::metadata::completed(&mended)).is_empty();
        if helps { Remedy::Replace(mended) } else { Remedy::None }
    }
}

impl Field<'_> {
    /// An absent or empty value passes.
    pub fn check_format(self, rule: NameRule, faults: &mut Faults) {
        if !self.text().is_empty() {
            self.check_format_even_if_empty(rule, faults);
        }
    }

    pub fn check_format_even_if_empty(self, rule: NameRule, faults: &mut Faults) {
        let text = Value::from(self.text());
        for breach in rule.breaches(self.text()) {
            faults.push(self.showing(&text).invalid(&breach, korean::rule(rule)).with(rule.remedy(self.text())));
        }
    }

    pub fn require_format(self, rule: NameRule, faults: &mut Faults) {
        self.require(faults);
        self.check_format(rule, faults);
    }

    pub fn require(self, faults: &mut Faults) {
        if self.is_empty() {
            faults.push(self.required(""));
        }
    }

    /// A number or a name. Go reads an absent port as 0.
    pub fn check_port(self, faults: &mut Faults) {
        if self.value.is_string() {
            self.check_format(NameRule::PortName, faults);
        } else if !matches!(self.int(), Some(1..=65535)) {
            let number = self.int().unwrap_or(0).into();
            faults.push(self.showing(&number).invalid("must be between 1 and 65535, inclusive", korean::PORT));
        }
    }

    pub fn check_address(self, faults: &mut Faults) {
        if self.text().parse::<std::net::IpAddr>().is_err() {
            faults.push(self.invalid("must be a valid IP address, (e.g. 10.9.8.7 or 2001:db8::ffff)", korean::ADDRESS));
        }
    }
}
