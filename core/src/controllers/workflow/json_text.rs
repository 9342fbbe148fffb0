//! JSON that keeps its spelling, as Go's `json.RawMessage` does: `3.10` stays `3.10`, and keys keep their order.

use std::collections::BTreeMap;

use serde_json::Value;

/// Valid JSON with no white space between its tokens.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct JsonText(String);

impl From<&Value> for JsonText {
    fn from(value: &Value) -> Self {
        JsonText(value.to_string())
    }
}

/// Each character with its place, and whether it lies outside every string.
fn scan(text: &str) -> impl Iterator<Item = (usize, char, bool)> {
    let (mut in_string, mut is_escaped) = (false, false);
    text.char_indices().map(move |(place, character)| {
        let is_outside = !in_string && character != '"';
        in_string ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        (place, character, is_outside)
    })
}

/// Splits at each separator that no string or bracket encloses.
fn split(text: &str, separator: char) -> Vec<&str> {
    let (mut pieces, mut start, mut depth) = (Vec::new(), 0, 0);
    for (place, character, _) in scan(text).filter(|(_, _, is_outside)| *is_outside) {
        match character {
            '[' | '{' => depth += 1,
            ']' | '}' => depth -= 1,
            _ if character == separator && depth == 0 => {
                pieces.push(&text[start..place]);
                start = place + 1;
            }
            _ => {}
        }
    }
    pieces.extend(Some(&text[start..]).filter(|last| !last.is_empty()));
    pieces
}

/// What Go says of a text that is not JSON.
fn complaint(text: &str, error: &serde_json::Error) -> String {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let culprit = line.get(error.column().saturating_sub(1)..).and_then(|rest| rest.chars().next());
    let context = match error.to_string().split(" at line").next().unwrap_or_default() {
        "expected `,` or `]`" => "after array element",
        "expected `,` or `}`" => "after object key:value pair",
        "expected `:`" => "after object key",
        "key must be a string" => "looking for beginning of object key string",
        "trailing characters" => "after top-level value",
        "expected ident" => "in literal",
        _ => "looking for beginning of value",
    };
    match culprit.filter(|_| !error.is_eof()) {
        Some('\'') => format!(r"invalid character '\'' {context}"),
        Some(character) => format!("invalid character '{character}' {context}"),
        None => "unexpected end of JSON input".into(),
    }
}

impl JsonText {
    /// The error is in Go's words.
    pub fn parse(text: &str) -> Result<JsonText, String> {
        serde_json::from_str::<Value>(text).map_err(|error| complaint(text, &error))?;
        let kept = scan(text).filter(|(_, character, is_outside)| !(*is_outside && character.is_whitespace()));
        Ok(JsonText(kept.map(|(_, character, _)| character).collect()))
    }

    pub fn list(items: &[JsonText]) -> JsonText {
        JsonText(format!("[{}]", items.iter().map(JsonText::as_str).collect::<Vec<_>>().join(",")))
    }

    pub fn map(entries: &BTreeMap<String, JsonText>) -> JsonText {
        let entries = entries.iter().map(|(key, value)| format!("{}:{}", Value::from(key.as_str()), value.0));
        JsonText(format!("{{{}}}", entries.collect::<Vec<_>>().join(",")))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    fn between(&self, open: char, close: char) -> Option<&str> {
        self.0.strip_prefix(open)?.strip_suffix(close)
    }

    /// As Go prints it: a string is escaped, but not quoted.
    pub fn printed(&self) -> &str {
        self.between('"', '"').unwrap_or(&self.0)
    }

    pub fn string(&self) -> Option<String> {
        serde_json::from_str(&self.0).ok()
    }

    /// Go reads `null` as an empty list.
    pub fn items(&self) -> Option<Vec<JsonText>> {
        let inner = if self.0 == "null" { "" } else { self.between('[', ']')? };
        Some(split(inner, ',').into_iter().map(|item| JsonText(item.to_owned())).collect())
    }

    pub fn entries(&self) -> Option<BTreeMap<String, JsonText>> {
        let entry = |text| match split(text, ':')[..] {
            [key, value] => Some((serde_json::from_str(key).ok()?, JsonText(value.to_owned()))),
            _ => None,
        };
        split(self.between('{', '}')?, ',').into_iter().map(entry).collect()
    }

    /// The name of its type in Go's messages.
    pub fn kind(&self) -> &'static str {
        match self.0.chars().next() {
            Some('{') => "object",
            Some('[') => "array",
            Some('"') => "string",
            Some('t' | 'f') => "bool",
            _ => "number",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spelling_and_order_are_kept() {
        let items = JsonText::parse(r#" [1.50, {"z": "a, \"b\\", "a": [1, 2]}, "x y"]"#).unwrap().items().unwrap();
        let printed: Vec<_> = items.iter().map(JsonText::printed).collect();
        assert_eq!(printed, ["1.50", r#"{"z":"a, \"b\\","a":[1,2]}"#, "x y"]);
        assert_eq!(JsonText::map(&items[1].entries().unwrap()).as_str(), r#"{"a":[1,2],"z":"a, \"b\\"}"#);
    }

    #[test]
    fn a_mistake_is_named_as_go_names_it() {
        for (text, message) in [
            ("[east west]", "invalid character 'e' looking for beginning of value"),
            ("[1 2]", "invalid character '2' after array element"),
            ("['a']", r"invalid character '\'' looking for beginning of value"),
            ("[1,", "unexpected end of JSON input"),
        ] {
            assert_eq!(JsonText::parse(text), Err(message.to_owned()));
        }
    }
}
