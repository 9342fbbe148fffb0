//! Tokens to a tree, by precedence climbing.

use super::check::{check, signature};
use super::lexer::{self, Placed, Token};
use super::tree::{Grouping, Join, Kind, Matcher, Node, Op, Operator, Reach, Selector};
use super::{Error, NAME_LABEL};
use crate::limits;
use crate::pattern::{self, BadPattern};

const AGGREGATIONS: &str = "sum avg min max count group stddev stdvar topk bottomk quantile";
const OTHER_FUNCTIONS: &str = "acos acosh asin asinh atan atanh cos cosh day_of_month day_of_week day_of_year \
    days_in_month deg histogram_count histogram_fraction histogram_sum holt_winters hour minute month rad sin sinh tan \
    tanh timestamp year";
/// A subquery that names no step takes the server's `evaluation_interval`. This is its default.
const DEFAULT_STEP_SECONDS: f64 = 60.0;

const OPERATORS: [(&str, u8); 15] = [
    ("or", 1),
    ("and", 2),
    ("unless", 2),
    ("==", 3),
    ("!=", 3),
    ("<", 3),
    (">", 3),
    ("<=", 3),
    (">=", 3),
    ("+", 4),
    ("-", 4),
    ("*", 5),
    ("/", 5),
    ("%", 5),
    ("^", POWER),
];
const POWER: u8 = 6;

type Parsed = Result<Node, Error>;

pub(super) fn parse(source: &str) -> Parsed {
    let mut parser = Parser { source, tokens: lexer::tokens(source), position: 0, depth: 0 };
    if parser.peek().token == Token::End {
        return parser.refuse(0, "no expression found in input");
    }
    let mut root = parser.expression(0)?;
    if parser.peek().token != Token::End {
        return parser.unexpected("");
    }
    check(&root).or_else(|(start, message)| parser.refuse(start, &message))?;
    root.note_sums(None);
    if root.kind == Kind::Text { unsupported("\"string\"") } else { Ok(root) }
}

fn unsupported<T>(what: &str) -> Result<T, Error> {
    Err(Error::Unsupported(what.to_owned()))
}

fn node(op: Op, children: Vec<Node>, start: usize) -> Parsed {
    Some(Node::new(op, children, start)).filter(|node| node.height <= limits::EXPRESSION_DEPTH).ok_or(Error::TooLarge)
}

fn lists(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

struct Parser<'a> {
    source: &'a str,
    /// Ends with `End` or a mistake, which `position` never passes.
    tokens: Vec<Placed<'a>>,
    position: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &Placed<'a> {
        &self.tokens[self.position]
    }

    fn advance(&mut self) {
        self.position = (self.position + 1).min(self.tokens.len() - 1);
    }

    /// Whether this sign or keyword comes next. Keywords ignore case.
    fn sees(&self, word: &str) -> bool {
        let next = self.peek();
        matches!(next.token, Token::Sign(_) | Token::Name(_)) && next.written.eq_ignore_ascii_case(word)
    }

    fn eat(&mut self, word: &str) -> bool {
        self.sees(word).then(|| self.advance()).is_some()
    }

    fn expect(&mut self, sign: &str, context: &str) -> Result<(), Error> {
        if self.eat(sign) { Ok(()) } else { self.unexpected(context) }
    }

    fn refuse<T>(&self, start: usize, message: &str) -> Result<T, Error> {
        Err(self.error(start, message))
    }

    fn error(&self, start: usize, message: &str) -> Error {
        let before = self.source.get(..start).unwrap_or_default();
        let (line, column) = (before.matches('\n').count() + 1, start - before.rfind('\n').map_or(0, |at| at + 1) + 1);
        Error::Parse(format!("invalid parameter \"query\": {line}:{column}: parse error: {message}"))
    }

    fn unexpected<T>(&self, context: &str) -> Result<T, Error> {
        match self.peek() {
            Placed { token: Token::Mistake(message), start, .. } => self.refuse(*start, message),
            next => self.refuse(next.start, &format!("unexpected {next}{context}")),
        }
    }

    fn expression(&mut self, floor: u8) -> Parsed {
        if self.depth >= limits::EXPRESSION_DEPTH {
            return Err(Error::TooLarge);
        }
        self.depth += 1;
        let mut left = self.operand()?;
        while let Some(&(sign, level)) = OPERATORS.iter().find(|&&(sign, level)| level >= floor && self.sees(sign)) {
            let start = self.peek().start;
            self.advance();
            let as_bool = self.eat("bool");
            let grouping = self.grouping("on", "ignoring")?;
            let join = if grouping.is_some() { self.join()? } else { None };
            let operator = Operator { sign, start, as_bool, grouping: grouping.unwrap_or_default(), join };
            let right = self.expression(if level == POWER { level } else { level + 1 })?;
            let start = left.start;
            left = node(Op::Binary(operator), vec![left, right], start)?;
        }
        self.depth -= 1;
        if self.sees("atan2") { unsupported("atan2") } else { Ok(left) }
    }

    fn operand(&mut self) -> Parsed {
        let Placed { token, start, .. } = self.peek().clone();
        let is_keyword = |name: &str| lists("bool on ignoring group_left group_right", name);
        match &token {
            Token::Sign("{") => return self.selector(None, start).and_then(|selector| self.modifiers(selector)),
            Token::Name(name) if is_keyword(name) => return self.unexpected(""),
            Token::Sign("(" | "-" | "+") | Token::Number(_) | Token::Text(_) | Token::Name(_) => self.advance(),
            _ => return self.unexpected(""),
        }
        let operand = match token {
            Token::Number(number) => node(Op::Number(number), Vec::new(), start)?,
            Token::Text(text) => node(Op::Text(text), Vec::new(), start)?,
            Token::Name(name) => self.named(name, start)?,
            Token::Sign("(") => {
                let inner = self.expression(0)?;
                self.expect(")", "")?;
                node(Op::Parentheses, vec![inner], start)?
            }
            Token::Sign("+") => return self.expression(POWER),
            _ => {
                let sides = vec![node(Op::Number(-1.0), Vec::new(), start)?, self.expression(POWER)?];
                return node(Op::Binary(Operator { sign: "*", ..Operator::default() }), sides, start);
            }
        };
        self.modifiers(operand)
    }

    fn named(&mut self, name: String, start: usize) -> Parsed {
        let lower = name.to_ascii_lowercase();
        let aggregates = self.sees("(") || self.sees("by") || self.sees("without");
        if let Some(aggregation) = AGGREGATIONS.split(' ').find(|&known| aggregates && known == lower) {
            let before = self.grouping("by", "without")?;
            let arguments = self.arguments(" in aggregation")?;
            let grouping = if before.is_some() { before } else { self.grouping("by", "without")? };
            let grouping = grouping.unwrap_or(Grouping { keeps: true, labels: Vec::new() });
            return node(Op::Aggregate(aggregation, grouping), arguments, start);
        }
        if (aggregates && lower == "count_values") || (self.sees("(") && lists(OTHER_FUNCTIONS, &name)) {
            return unsupported(&format!("{name}()"));
        }
        match lower.as_str() {
            "nan" => node(Op::Number(f64::NAN), Vec::new(), start),
            "inf" => node(Op::Number(f64::INFINITY), Vec::new(), start),
            _ if !self.sees("(") => self.selector(Some(name), start),
            _ => match (self.arguments("")?, signature(&name)) {
                (arguments, Some(function)) => node(Op::Call(function.name), arguments, start),
                _ => self.refuse(start, &format!("unknown function with name {name:?}")),
            },
        }
    }

    fn arguments(&mut self, context: &str) -> Result<Vec<Node>, Error> {
        self.expect("(", context)?;
        let mut arguments = Vec::new();
        while !(arguments.is_empty() && self.sees(")")) {
            arguments.push(self.expression(0)?);
            if !self.eat(",") {
                break;
            }
        }
        self.expect(")", context).map(|()| arguments)
    }

    fn label(&mut self, context: &str) -> Result<String, Error> {
        let Token::Name(label) = self.peek().token.clone() else { return self.unexpected(context) };
        self.advance();
        Ok(label)
    }

    fn grouping(&mut self, keeping: &str, dropping: &str) -> Result<Option<Grouping>, Error> {
        let keeps = self.eat(keeping);
        if !keeps && !self.eat(dropping) {
            return Ok(None);
        }
        Ok(Some(Grouping { keeps, labels: self.labels()? }))
    }

    fn join(&mut self) -> Result<Option<Join>, Error> {
        let many_on_the_right = self.eat("group_right");
        if !many_on_the_right && !self.eat("group_left") {
            return Ok(None);
        }
        let copied = if self.sees("(") { self.labels()? } else { Vec::new() };
        Ok(Some(Join { many_on_the_right, copied }))
    }

    fn labels(&mut self) -> Result<Vec<String>, Error> {
        self.expect("(", " in grouping opts, expected \"(\"")?;
        let mut labels = Vec::new();
        while !self.eat(")") {
            labels.push(self.label(" in grouping opts, expected label")?);
            if !self.sees(")") {
                self.expect(",", " in grouping opts, expected \",\" or \")\"")?;
            }
        }
        Ok(labels)
    }

    fn selector(&mut self, metric: Option<String>, start: usize) -> Parsed {
        let named = |value| Matcher { label: NAME_LABEL.into(), sign: "=", value, pattern: None };
        let mut matchers: Vec<Matcher> = metric.map(named).into_iter().collect();
        if self.eat("{") {
            while !self.eat("}") {
                matchers.push(self.matcher()?);
                if !self.sees("}") {
                    self.expect(",", " in label matching, expected \",\" or \"}\"")?;
                }
            }
        }
        let written = self.source.get(start..self.peek().start).unwrap_or_default().trim_end().to_owned();
        node(Op::Select(Selector { written, matchers, summed_by: None }, Reach::default()), Vec::new(), start)
    }

    fn matcher(&mut self) -> Result<Matcher, Error> {
        let start = self.peek().start;
        let label = self.label(" in label matching, expected identifier or \"}\"")?;
        let Token::Sign(sign @ ("=" | "!=" | "=~" | "!~")) = self.peek().token else {
            return self.unexpected(" in label matching, expected label matching operator");
        };
        self.advance();
        let Token::Text(value) = self.peek().token.clone() else {
            return self.unexpected(" in label matching, expected string");
        };
        self.advance();
        let pattern = match sign.ends_with('~').then(|| pattern::compile_anchored(&value)).transpose() {
            Ok(pattern) => pattern,
            Err(BadPattern::Invalid(message)) => return self.refuse(start, &message),
            Err(BadPattern::Unsupported) => return unsupported(&format!("{sign}{value:?}")),
        };
        Ok(Matcher { label, sign, value, pattern })
    }

    fn duration(&mut self) -> Result<f64, Error> {
        match self.peek().token {
            Token::Seconds(0.0) => self.refuse(self.peek().start, "duration must be greater than 0"),
            Token::Seconds(seconds) => {
                self.advance();
                Ok(seconds)
            }
            Token::Number(_) => self.refuse(self.peek().start, "missing unit character in duration"),
            _ => self.unexpected(", expected duration"),
        }
    }

    /// A range, a subquery's range and step, and offsets.
    fn modifiers(&mut self, mut operand: Node) -> Parsed {
        loop {
            let bracket = self.peek().start;
            if self.eat("[") {
                operand = self.range(operand, bracket)?;
            } else if self.eat("offset") {
                let seconds = if self.eat("-") { -self.duration()? } else { self.duration()? };
                let (Op::Select(_, reach) | Op::Subquery { reach, .. }) = &mut operand.op else {
                    let message = "offset modifier must be preceded by an instant vector selector or range vector \
                        selector or a subquery";
                    return self.refuse(operand.start, message);
                };
                if std::mem::replace(&mut reach.offset_seconds, seconds) != 0.0 {
                    return self.refuse(operand.start, "offset may not be set multiple times");
                }
            } else {
                return if self.sees("@") { unsupported("@") } else { Ok(operand) };
            }
        }
    }

    fn range(&mut self, mut operand: Node, bracket: usize) -> Parsed {
        let range_seconds = Some(self.duration()?);
        if self.eat(":") {
            let step_seconds = if self.sees("]") { DEFAULT_STEP_SECONDS } else { self.duration()? };
            self.expect("]", " in subquery selector, expected \"]\"")?;
            let (reach, start) = (Reach { range_seconds, offset_seconds: 0.0 }, operand.start);
            return node(Op::Subquery { reach, step_seconds }, vec![operand], start);
        }
        self.expect("]", " in subquery or range, expected \":\" or \"]\"")?;
        match &mut operand.op {
            Op::Select(_, reach) if reach.offset_seconds != 0.0 => {
                return self.refuse(bracket, "no offset modifiers allowed before range");
            }
            Op::Select(_, reach) if reach.range_seconds.is_none() => reach.range_seconds = range_seconds,
            _ => return self.refuse(bracket, "ranges only allowed for vector selectors"),
        }
        operand.kind = Kind::Range;
        Ok(operand)
    }
}
