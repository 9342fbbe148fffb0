//! Label selectors, in their three spellings.

use sai_lang::json::Json;
use serde_json::Value;

/// A plain map of labels, as in a Service's `spec.selector`.
pub fn has_labels(wanted: &Value, labels: &Value) -> bool {
    wanted.entries("").all(|(key, value)| labels.get(key) == Some(value))
}

/// `matchLabels` and `matchExpressions`, as in a ReplicaSet's `spec.selector`.
pub fn selects(selector: &Value, labels: &Value) -> bool {
    has_labels(selector.at("matchLabels"), labels)
        && selector.items("matchExpressions").iter().all(|rule| {
            let value = labels.get(rule.text("key"));
            let listed = value.is_some_and(|value| rule.items("values").contains(value));
            match rule.text("operator") {
                "In" => listed,
                "NotIn" => !listed,
                "Exists" => value.is_some(),
                "DoesNotExist" => value.is_none(),
                _ => false,
            }
        })
}

/// Reads kubectl's `-l` syntax (`a=b,c!=d,e,!f,g in (h,i)`) into the form that [`selects`] takes.
pub fn parse(text: &str) -> Option<Value> {
    let mut in_brackets = false;
    let terms = text.split(|c| {
        in_brackets = (in_brackets || c == '(') && c != ')';
        c == ',' && !in_brackets
    });
    let mut selector = Value::Null;
    for term in terms.map(str::trim).filter(|term| !term.is_empty()) {
        let (key, operator, values) = if let Some((head, list)) = term.split_once('(') {
            let operator = match head.split_whitespace().nth(1)? {
                "in" => "In",
                "notin" => "NotIn",
                _ => return None,
            };
            (head.split_whitespace().next()?, operator, list.strip_suffix(')')?)
        } else if let Some((key, value)) = term.split_once("!=") {
            (key, "NotIn", value)
        } else if let Some((key, value)) = term.split_once("==").or_else(|| term.split_once('=')) {
            (key, "In", value)
        } else {
            term.strip_prefix('!').map_or((term, "Exists", ""), |key| (key, "DoesNotExist", ""))
        };
        let key = key.trim();
        if key.is_empty() || !key.chars().all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c)) {
            return None;
        }
        let values = values.split(',').map(str::trim).collect();
        let rule = sai_lang::json::object([("key", key.into()), ("operator", operator.into()), ("values", values)]);
        selector.push("matchExpressions", rule);
    }
    Some(selector)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_operator_of_the_command_line() {
        let labels = serde_json::json!({"app": "web", "tier": "front"});
        let holds = |text| selects(&parse(text).unwrap(), &labels);
        assert!(holds("app=web,tier in (back, front),!gone,app,tier!=back"));
        assert!(!holds("app==api") && !holds("tier notin (front)") && !holds("gone"));
        assert_eq!(parse("app web"), None);
    }
}
