//! Conditions in the expr language, and texts with `${...}` in them.

use sai_core::limits::{LESSON_FILE_BYTES, LESSON_ITEMS};
use sai_lang::effort;
use sai_lang::expr::{Program, Scope, Value};

use crate::grade::facts;
use crate::source::Node;

/// An absent value prints as a noun, and these are the places where a sentence needs the verb.
const ABSENT_AS_A_VERB: [(&str, &str); 6] = [
    ("없음입니다", "없습니다"),
    ("없음이고", "없고"),
    ("은 없음, ", "은 없고, "),
    ("는 없음, ", "는 없고, "),
    ("없음 상태입니다", "아직 상태가 없습니다"),
    ("없음 상태이고", "아직 상태가 없고"),
];

#[derive(Clone, Debug)]
pub(crate) struct Formula {
    /// Absent only in a lesson that was refused.
    program: Option<Program>,
    pub item: String,
}

impl Formula {
    pub fn read(node: &Node) -> Self {
        let text = node.text();
        if text.is_empty() && !node.value.is_string() {
            return Self { program: None, item: node.item.clone() };
        }
        Self::parse(&text, node)
    }

    /// Mistakes are laid at `node`.
    pub fn parse(text: &str, node: &Node) -> Self {
        Self::parse_with(text, node, None)
    }

    /// `own` is a variable that only this formula has.
    pub fn parse_with(text: &str, node: &Node, own: Option<&str>) -> Self {
        let program = Program::parse(text)
            .map_err(|error| node.refuse(format!("식을 읽지 못했습니다. expr 문법에 맞게 고치세요: {error}")))
            .ok();
        let names = program.iter().flat_map(Program::variables);
        for name in names.filter(|name| !facts::is_known(name) && Some(*name) != own) {
            node.refuse(format!(
                "모르는 변수입니다: {name}. 글이라면 따옴표로 감싸세요. 쓸 수 있는 변수: {}",
                facts::NAMES.replace(' ', ", ")
            ));
        }
        Self { program, item: node.item.clone() }
    }

    pub fn variables(&self) -> Vec<&str> {
        self.program.as_ref().map(Program::variables).unwrap_or_default()
    }

    pub fn members(&self) -> Vec<(&str, &str)> {
        self.program.as_ref().map(Program::members).unwrap_or_default()
    }

    /// A condition that cannot be evaluated does not hold.
    pub fn holds(&self, scope: &dyn Scope) -> bool {
        self.verdict(scope) == Ok(true)
    }

    pub fn verdict(&self, scope: &dyn Scope) -> Result<bool, String> {
        self.affordable().map_or(Ok(false), |program| program.holds(scope).map_err(|error| error.to_string()))
    }

    /// To two decimals, as it is shown.
    pub fn number(&self, scope: &dyn Scope) -> Result<f64, String> {
        let value = self.value(scope).map_err(|error| format!("식을 계산하지 못했습니다: {error}"))?;
        let number = value.as_number().map(|number| (number * 100.0).round() / 100.0);
        let refusal = || format!("숫자가 나와야 하는데 이 값이 나옵니다: {}. 식을 고치세요.", show(&value));
        number.filter(|number| number.is_finite()).ok_or_else(refusal)
    }

    /// A check that has used up its budget drops its results, so nothing more is worth evaluating.
    fn affordable(&self) -> Option<&Program> {
        self.program.as_ref().filter(|_| !effort::is_spent())
    }

    fn value(&self, scope: &dyn Scope) -> Result<Value, String> {
        self.affordable().map_or(Ok(Value::Nil), |program| program.run(scope).map_err(|error| error.to_string()))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Template {
    /// Each text, and the formula that follows it.
    parts: Vec<(String, Option<Formula>)>,
    pub item: String,
}

impl Template {
    pub fn parse(text: &str, node: &Node) -> Self {
        let mut parts = Vec::new();
        let mut rest = text;
        while let Some((before, after)) = rest.split_once("${") {
            if parts.len() == LESSON_ITEMS {
                node.refuse(format!("`${{…}}`가 {LESSON_ITEMS}개를 넘습니다. 글을 줄이세요."));
                break;
            }
            let Some((formula, after)) = split_at_closing_brace(after) else {
                node.refuse("`${`를 닫는 `}`가 없습니다. 괄호를 닫으세요.");
                break;
            };
            parts.push((before.to_owned(), Some(Formula::parse(formula, node))));
            rest = after;
        }
        parts.push((rest.to_owned(), None));
        Self { parts, item: node.item.clone() }
    }

    /// What cannot be evaluated is shown as absent, so that a learner always gets a sentence.
    pub fn fill(&self, scope: &dyn Scope) -> String {
        let mut filled = String::new();
        for (text, formula) in &self.parts {
            filled += text;
            filled.extend(formula.iter().map(|formula| show(&formula.value(scope).unwrap_or(Value::Nil))));
            if filled.len() > LESSON_FILE_BYTES {
                filled.truncate(filled.ceil_char_boundary(LESSON_FILE_BYTES));
                return filled + "…";
            }
        }
        ABSENT_AS_A_VERB.into_iter().fold(filled, |text, (noun, verb)| text.replace(noun, verb))
    }

    /// The first part that cannot be evaluated.
    pub fn error(&self, scope: &dyn Scope) -> Option<String> {
        let too_long =
            || format!("`${{…}}`를 채운 글이 {} KB를 넘습니다. 짧은 값을 내는 식을 쓰세요.", LESSON_FILE_BYTES / 1024);
        let error = self.parts.iter().find_map(|(_, formula)| formula.as_ref()?.value(scope).err());
        error.or_else(|| (self.fill(scope).len() > LESSON_FILE_BYTES).then(too_long))
    }
}

fn split_at_closing_brace(text: &str) -> Option<(&str, &str)> {
    let mut depth = 0;
    let (end, _) = text.char_indices().find(|(_, character)| {
        depth += i32::from(*character == '{') - i32::from(*character == '}');
        depth < 0
    })?;
    Some((&text[..end], &text[end + 1..]))
}

fn show(value: &Value) -> String {
    match value {
        Value::Nil => "없음".to_owned(),
        Value::List(items) if items.is_empty() => "없음".to_owned(),
        Value::List(items) => items.iter().map(show).collect::<Vec<_>>().join(", "),
        Value::Float(number) => Value::Float((number * 100.0).round() / 100.0).to_string(),
        other => other.to_string(),
    }
}
