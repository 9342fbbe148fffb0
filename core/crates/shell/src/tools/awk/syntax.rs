//! Reads an `awk` program. What is not known here is refused as lacking, since a real one may well run it.

use regex_lite::Regex;

use crate::builtins::{Escapes, unescape};
use crate::limits;
use crate::syntax::is_name_char;
use crate::tools::pattern::{self, Flavour};

/// The binary operators, loosest first. The empty one joins two texts.
const LEVELS: [&[&str]; 7] =
    [&["||"], &["&&"], &["!~", "~"], &["==", "!=", "<=", ">=", "<", ">"], &[""], &["+", "-"], &["*", "/", "%"]];
const ASSIGNMENTS: [&str; 6] = ["+=", "-=", "*=", "/=", "%=", "="];
const FUNCTIONS: &str = "length substr index split sub gsub toupper tolower int sprintf";
const KEYWORDS: &str =
    "BEGIN END break continue delete do else exit for function getline if in next print printf return while";

pub(super) enum When {
    Begin,
    End,
    Always,
    If(Expression),
}

pub(super) enum Statement {
    Print(Vec<Expression>),
    Printf(Vec<Expression>),
    Evaluate(Expression),
    Block(Vec<Statement>),
    If(Expression, Box<Statement>, Option<Box<Statement>>),
    /// A condition, a body and what follows each round.
    While(Expression, Box<Statement>, Option<Expression>),
    ForIn(String, String, Box<Statement>),
    Next,
    Break,
    Continue,
    Exit(Option<Expression>),
}

pub(super) enum Expression {
    Number(f64),
    Text(String),
    Pattern(Regex),
    Place(Place),
    Not(Box<Expression>),
    /// Operands from the left, each after its operator.
    Chain(Box<Expression>, Vec<(&'static str, Expression)>),
    Choice(Box<[Expression; 3]>),
    /// With the operator that it applies, or none.
    Assign(Place, &'static str, Box<Expression>),
    /// `x++` and `x--`
    After(Place, f64),
    In(Box<Expression>, String),
    Call(String, Vec<Expression>),
}

pub(super) enum Place {
    Variable(String),
    Item(String, Box<Expression>),
    Field(Box<Expression>),
}

struct Reader<'a> {
    rest: &'a str,
    depth: usize,
    /// Among the arguments of `print`, `>` would write a file.
    is_printing: bool,
}

pub(super) fn read(text: &str) -> Option<Vec<(When, Statement)>> {
    let (mut reader, mut rules) = (Reader { rest: text, depth: 0, is_printing: false }, Vec::new());
    while reader.has_more() {
        let when = match () {
            () if reader.keyword("BEGIN") => When::Begin,
            () if reader.keyword("END") => When::End,
            () if reader.rest.starts_with('{') => When::Always,
            () => When::If(reader.expression()?),
        };
        rules.push((when, if reader.at("{") { reader.statement()? } else { Statement::Print(Vec::new()) }));
    }
    Some(rules)
}

impl<'a> Reader<'a> {
    fn at(&mut self, symbol: &str) -> bool {
        self.rest = self.rest.trim_start_matches([' ', '\t']);
        self.rest.starts_with(symbol)
    }

    fn take(&mut self, symbol: &str) -> bool {
        self.at(symbol) && self.rest.strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, symbol: &str) -> Option<()> {
        self.take(symbol).then_some(())
    }

    /// Passes the ends of statements.
    fn has_more(&mut self) -> bool {
        self.rest = self.rest.trim_start_matches([' ', '\t', '\n', ';']);
        !self.rest.is_empty()
    }

    fn next_name(&mut self) -> &'a str {
        self.at("");
        &self.rest[..self.rest.find(|c| !is_name_char(c)).unwrap_or(self.rest.len())]
    }

    fn keyword(&mut self, keyword: &str) -> bool {
        self.next_name() == keyword && self.take(keyword)
    }

    fn name(&mut self) -> Option<String> {
        let name = self.next_name();
        (!name.is_empty() && !KEYWORDS.split(' ').any(|keyword| keyword == name) && self.take(name))
            .then(|| name.to_owned())
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let read = if self.depth > limits::MAX_SHELL_DEPTH / 2 { None } else { read(self) };
        self.depth -= 1;
        read
    }

    fn at_statement_end(&mut self) -> bool {
        [";", "\n", "}"].iter().any(|end| self.at(end)) || self.rest.is_empty()
    }

    fn body(&mut self) -> Option<Box<Statement>> {
        self.rest = self.rest.trim_start();
        self.nested(Self::statement).map(Box::new)
    }

    fn statement(&mut self) -> Option<Statement> {
        if self.take("{") {
            let mut block = Vec::new();
            while self.has_more() && !self.at("}") {
                block.push(*self.body()?);
            }
            return self.expect("}").map(|()| Statement::Block(block));
        }
        if self.keyword("if") {
            let (condition, then) = (self.bracketed()?, self.body()?);
            let otherwise = if self.has_more() && self.keyword("else") { Some(self.body()?) } else { None };
            return Some(Statement::If(condition, then, otherwise));
        }
        if self.keyword("while") {
            return Some(Statement::While(self.bracketed()?, self.body()?, None));
        }
        if self.keyword("for") {
            return self.for_loop();
        }
        let statement = match () {
            () if self.keyword("print") => Statement::Print(self.printed()?),
            () if self.keyword("printf") => Statement::Printf(self.printed()?),
            () if self.keyword("next") => Statement::Next,
            () if self.keyword("break") => Statement::Break,
            () if self.keyword("continue") => Statement::Continue,
            () if self.keyword("exit") => {
                Statement::Exit(if self.at_statement_end() { None } else { Some(self.expression()?) })
            }
            () => Statement::Evaluate(self.expression()?),
        };
        self.at_statement_end().then_some(statement)
    }

    fn for_loop(&mut self) -> Option<Statement> {
        self.expect("(")?;
        match self.expression()? {
            Expression::In(key, array) if self.take(")") => match *key {
                Expression::Place(Place::Variable(key)) => Some(Statement::ForIn(key, array, self.body()?)),
                _ => None,
            },
            start => {
                let mut clause = || self.expect(";").and_then(|()| self.expression());
                let (condition, step) = (clause()?, clause()?);
                self.expect(")")?;
                Some(Statement::Block(vec![
                    Statement::Evaluate(start),
                    Statement::While(condition, self.body()?, Some(step)),
                ]))
            }
        }
    }

    fn printed(&mut self) -> Option<Vec<Expression>> {
        let start = self.rest;
        if self.at_statement_end() {
            return Some(Vec::new());
        }
        if let Some(arguments) = self.arguments().filter(|_| self.at_statement_end()) {
            return Some(arguments);
        }
        (self.rest, self.is_printing) = (start, true);
        let arguments = self.list();
        self.is_printing = false;
        arguments
    }

    fn list(&mut self) -> Option<Vec<Expression>> {
        let mut list = vec![self.expression()?];
        while self.take(",") {
            self.rest = self.rest.trim_start();
            list.push(self.expression()?);
        }
        Some(list)
    }

    fn arguments(&mut self) -> Option<Vec<Expression>> {
        self.expect("(")?;
        let was_printing = std::mem::replace(&mut self.is_printing, false);
        let list = if self.at(")") { Vec::new() } else { self.list()? };
        self.is_printing = was_printing;
        self.expect(")").map(|()| list)
    }

    fn bracketed(&mut self) -> Option<Expression> {
        <[Expression; 1]>::try_from(self.arguments()?).ok().map(|[only]| only)
    }

    fn expression(&mut self) -> Option<Expression> {
        self.nested(|reader| {
            let first = reader.binary(0)?;
            if reader.take("?") {
                let then = reader.expression()?;
                reader.expect(":")?;
                return Some(Expression::Choice(Box::new([first, then, reader.expression()?])));
            }
            match (first, ASSIGNMENTS.into_iter().find(|symbol| reader.take(symbol))) {
                (first, None) => Some(first),
                (Expression::Place(place), Some(symbol)) => {
                    Some(Expression::Assign(place, symbol.trim_end_matches('='), Box::new(reader.expression()?)))
                }
                _ => None,
            }
        })
    }

    fn binary(&mut self, level: usize) -> Option<Expression> {
        let Some(symbols) = LEVELS.get(level) else { return self.unary() };
        let (first, mut rest) = (self.binary(level + 1)?, Vec::new());
        while let Some(symbol) = symbols.iter().copied().find(|symbol| self.take_operator(symbol)) {
            rest.push((symbol, self.binary(level + 1)?));
        }
        let whole = if rest.is_empty() { first } else { Expression::Chain(Box::new(first), rest) };
        if symbols.contains(&"~") && self.keyword("in") {
            Some(Expression::In(Box::new(whole), self.name()?))
        } else {
            Some(whole)
        }
    }

    fn take_operator(&mut self, symbol: &str) -> bool {
        match symbol {
            "" => {
                !["in", "else"].contains(&self.next_name())
                    && self.rest.starts_with(|c| is_name_char(c) || "\"$(".contains(c))
            }
            ">" if self.is_printing => false,
            _ => {
                !ASSIGNMENTS.iter().any(|assignment| assignment.len() == 2 && self.at(assignment)) && self.take(symbol)
            }
        }
    }

    fn unary(&mut self) -> Option<Expression> {
        if let Some(symbol) = ["++", "--"].into_iter().find(|symbol| self.take(symbol)) {
            let Expression::Place(place) = self.nested(Self::operand)? else { return None };
            return Some(Expression::Assign(place, &symbol[..1], Box::new(Expression::Number(1.0))));
        }
        if let Some(sign) = ["-", "+"].into_iter().find(|sign| self.take(sign)) {
            return Some(Expression::Chain(Box::new(Expression::Number(0.0)), vec![(sign, self.nested(Self::unary)?)]));
        }
        if self.take("!") {
            return Some(Expression::Not(Box::new(self.nested(Self::unary)?)));
        }
        Some(match self.operand()? {
            Expression::Place(place) if self.take("++") => Expression::After(place, 1.0),
            Expression::Place(place) if self.take("--") => Expression::After(place, -1.0),
            operand => operand,
        })
    }

    fn operand(&mut self) -> Option<Expression> {
        if self.take("$") {
            return Some(Expression::Place(Place::Field(Box::new(self.nested(Self::operand)?))));
        }
        if self.take("\"") {
            return Some(Expression::Text(unescape(&self.until('"')?, Escapes::Format).text));
        }
        if self.take("/") {
            return pattern::compile(&self.until('/')?, Flavour::Extended, false).map(Expression::Pattern);
        }
        if self.at("(") {
            return self.bracketed();
        }
        let digits = &self.rest[..self.rest.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(self.rest.len())];
        if !digits.is_empty() && self.take(digits) {
            return digits.parse().ok().filter(|_| !self.rest.starts_with('e')).map(Expression::Number);
        }
        let name = self.name()?;
        if FUNCTIONS.split(' ').any(|function| function == name) {
            return Some(Expression::Call(name, if self.at("(") { self.arguments()? } else { Vec::new() }));
        }
        if self.rest.starts_with('(') || ["RS", "ENVIRON", "ARGV", "OFMT", "IGNORECASE"].contains(&name.as_str()) {
            return None;
        }
        if !self.take("[") {
            return Some(Expression::Place(Place::Variable(name)));
        }
        let key = self.expression()?;
        self.expect("]").map(|()| Expression::Place(Place::Item(name, Box::new(key))))
    }

    /// The text up to a closing character, with the other escapes left in it.
    fn until(&mut self, end: char) -> Option<String> {
        let (mut text, mut chars) = (String::new(), self.rest.chars());
        loop {
            match chars.next()? {
                '\\' => match chars.next()? {
                    escaped if escaped == end => text.push(end),
                    escaped => text.extend(['\\', escaped]),
                },
                c if c == end => break,
                c => text.push(c),
            }
        }
        self.rest = chars.as_str();
        Some(text)
    }
}
