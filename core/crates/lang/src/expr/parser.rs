//! Tokens to a tree, by precedence climbing.

use super::lexer::Token;
use super::{Dialect, Error, Value, closures, invalid, unsupported};
use crate::limits;

#[derive(Clone, Debug)]
pub(super) enum Op {
    Constant(Value),
    Name(String),
    /// `#`, `#index` or `#acc`, named with the `#`.
    Pointer(String),
    Unary(&'static str),
    Binary(&'static str),
    /// Children: the container and the key.
    Member {
        optional: bool,
    },
    /// Children: the container and both ends, nil where left out.
    Slice,
    Call(String),
    /// Children: the condition and both branches.
    Choice,
    /// Children: the value and the body.
    Let(String),
    List,
    /// Children: keys and values in turn.
    Map,
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub op: Op,
    pub children: Vec<Node>,
    height: usize,
}

impl Node {
    pub fn free_names<'a>(&'a self, bound: &mut Vec<&'a str>, names: &mut Vec<&'a str>) {
        match (&self.op, self.children.as_slice()) {
            (Op::Name(name), _) if !bound.contains(&&**name) && !names.contains(&&**name) => names.push(name),
            (Op::Let(name), [value, body]) => {
                value.free_names(bound, names);
                bound.push(name);
                body.free_names(bound, names);
                bound.pop();
            }
            (_, children) => children.iter().for_each(|child| child.free_names(bound, names)),
        }
    }
}

type Parsed = Result<Node, Error>;

/// Every walk over the tree recurses, so its height is bounded here, where it is built.
fn node(op: Op, children: Vec<Node>) -> Parsed {
    let height = children.iter().map(|child| child.height).max().unwrap_or(0) + 1;
    if height > limits::EXPRESSION_DEPTH { Err(Error::TooLarge) } else { Ok(Node { op, children, height }) }
}

fn constant(value: Value) -> Node {
    Node { op: Op::Constant(value), children: Vec::new(), height: 1 }
}

fn precedence(sign: &str) -> Option<u16> {
    Some(match sign {
        "|" => 0,
        "or" | "||" => 10,
        "and" | "&&" => 15,
        "==" | "!=" | "<" | ">" | "<=" | ">=" | "in" | "matches" | "contains" | "startsWith" | "endsWith" => 20,
        ".." => 25,
        "+" | "-" => 30,
        "*" | "/" | "%" => 60,
        "**" | "^" => 100,
        "??" => 500,
        _ => return None,
    })
}

fn is_ordering(sign: &str) -> bool {
    matches!(sign, "<" | ">" | "<=" | ">=")
}

pub(super) fn parse(mut tokens: Vec<Token>, dialect: Dialect) -> Parsed {
    tokens.reverse();
    let mut parser = Parser { tokens, dialect, depth: 0, closures: 0 };
    let root = parser.expression(0)?;
    match parser.next() {
        Token::End => Ok(root),
        Token::Sign(";") if dialect == Dialect::Workflows => unsupported("a; b"),
        extra => unexpected(&extra),
    }
}

fn unexpected<T>(token: &Token) -> Result<T, Error> {
    invalid(format!("unexpected token {token}"))
}

struct Parser {
    /// Reversed, so that the next token is the last.
    tokens: Vec<Token>,
    dialect: Dialect,
    depth: usize,
    closures: usize,
}

impl Parser {
    fn next(&mut self) -> Token {
        self.tokens.pop().unwrap_or(Token::End)
    }

    /// The sign that is `ahead` tokens away, or "" if that token is no sign.
    fn sign(&self, ahead: usize) -> &'static str {
        if let Some(Token::Sign(sign)) = self.tokens.iter().rev().nth(ahead) { sign } else { "" }
    }

    fn eat(&mut self, sign: &str) -> bool {
        self.sign(0) == sign && self.tokens.pop().is_some()
    }

    fn expect(&mut self, sign: &str) -> Result<(), Error> {
        if self.eat(sign) { Ok(()) } else { unexpected(&self.next()) }
    }

    fn name(&mut self) -> Result<String, Error> {
        match self.next() {
            Token::Name(name) => Ok(name),
            other => unexpected(&other),
        }
    }

    fn expression(&mut self, floor: u16) -> Parsed {
        if self.depth >= limits::EXPRESSION_DEPTH {
            return Err(Error::TooLarge);
        }
        self.depth += 1;
        let parsed = if floor == 0 && self.eat("let") { self.declaration() } else { self.operations(floor) };
        self.depth -= 1;
        parsed
    }

    fn declaration(&mut self) -> Parsed {
        let name = self.name()?;
        self.expect("=")?;
        let value = self.expression(0)?;
        self.expect(";")?;
        node(Op::Let(name), vec![value, self.expression(0)?])
    }

    fn operations(&mut self, floor: u16) -> Parsed {
        let mut left = self.operand()?;
        let mut previous = "";
        // The right side of the last ordering, which a chain such as `1 < x < 3` compares again.
        let mut middle: Option<Node> = None;
        loop {
            let negated = self.sign(0) == "not";
            let sign = self.sign(usize::from(negated));
            let Some(level) = precedence(sign).filter(|&level| level >= floor) else { break };
            self.eat("not");
            self.next();
            if sign == "|" {
                let name = self.name()?;
                left = self.call(name, vec![left])?;
            } else if previous == "??" && sign != "??" {
                return invalid(format!(
                    "Operator ({sign}) and coalesce expressions (??) cannot be mixed. Wrap either by parentheses."
                ));
            } else {
                let right = self.expression(if level == 100 { level } else { level + 1 })?;
                let chains = self.dialect == Dialect::Workflows && is_ordering(sign);
                left = match std::mem::replace(&mut middle, chains.then(|| right.clone())) {
                    // Only a small operand is repeated, or nested chains would double the tree at each level.
                    Some(middle) if chains && middle.height > 4 => return unsupported("a < b < c"),
                    Some(middle) if chains => {
                        node(Op::Binary("&&"), vec![left, node(Op::Binary(sign), vec![middle, right])?])?
                    }
                    _ => node(Op::Binary(sign), vec![left, right])?,
                };
            }
            if negated {
                left = node(Op::Unary("not"), vec![left])?;
            }
            previous = sign;
        }
        while floor == 0 && self.eat("?") {
            if self.sign(0) == ":" {
                self.next();
                left = node(Op::Binary("?:"), vec![left, self.expression(0)?])?;
                continue;
            }
            let then = self.expression(0)?;
            self.expect(":")?;
            left = node(Op::Choice, vec![left, then, self.expression(0)?])?;
        }
        Ok(left)
    }

    fn operand(&mut self) -> Parsed {
        let base = match self.next() {
            Token::Sign(sign @ ("not" | "!")) => node(Op::Unary(sign), vec![self.expression(50)?])?,
            Token::Sign(sign @ ("-" | "+")) => node(Op::Unary(sign), vec![self.expression(90)?])?,
            Token::Sign("(") => self.enclosed(")")?,
            Token::Sign("[") => node(Op::List, self.items("]", Vec::new(), false)?)?,
            Token::Sign("{") => self.map()?,
            Token::Sign(sign @ ("#" | ".")) => self.pointer(sign)?,
            Token::Number(digits) => constant(number(&digits)?),
            Token::Text(text) => constant(text.into()),
            Token::Name(name) => match name.as_str() {
                "true" | "false" => constant(Value::Bool(name == "true")),
                "nil" => constant(Value::Nil),
                "$env" => return unsupported("$env"),
                "if" if self.dialect == Dialect::Workflows => self.if_else()?,
                _ if self.sign(0) == "(" => self.call(name, Vec::new())?,
                _ => node(Op::Name(name), Vec::new())?,
            },
            other => return unexpected(&other),
        };
        self.postfix(base)
    }

    fn enclosed(&mut self, close: &str) -> Parsed {
        let inner = self.expression(0)?;
        self.expect(close)?;
        Ok(inner)
    }

    fn if_else(&mut self) -> Parsed {
        let condition = self.expression(0)?;
        self.expect("{")?;
        let then = self.enclosed("}")?;
        match self.next() {
            Token::Name(word) if word == "else" => {}
            other => return unexpected(&other),
        }
        let otherwise = if self.eat("{") { self.enclosed("}")? } else { self.expression(0)? };
        node(Op::Choice, vec![condition, then, otherwise])
    }

    fn pointer(&mut self, sign: &'static str) -> Parsed {
        if self.closures == 0 {
            return invalid("cannot use pointer accessor outside closure");
        }
        let mut name = String::from("#");
        if sign == "." {
            // `.field` is short for `#.field`.
            self.tokens.push(Token::Sign(sign));
        } else if matches!(self.tokens.last(), Some(Token::Name(_))) {
            name += &self.name()?;
        }
        node(Op::Pointer(name), Vec::new())
    }

    fn call(&mut self, name: String, piped: Vec<Node>) -> Parsed {
        self.expect("(")?;
        let arguments = self.items(")", piped, closures::takes_closure(&name, self.dialect))?;
        node(Op::Call(name), arguments)
    }

    fn items(&mut self, close: &str, mut items: Vec<Node>, second_is_closure: bool) -> Result<Vec<Node>, Error> {
        while !self.eat(close) {
            let is_closure = second_is_closure && items.len() == 1;
            self.closures += usize::from(is_closure);
            items.push(if is_closure && self.eat("{") { self.enclosed("}")? } else { self.expression(0)? });
            self.closures -= usize::from(is_closure);
            if self.sign(0) != close {
                self.expect(",")?;
            }
        }
        Ok(items)
    }

    fn map(&mut self) -> Parsed {
        let mut entries = Vec::new();
        while !self.eat("}") {
            entries.push(match self.next() {
                Token::Name(key) | Token::Number(key) | Token::Text(key) => constant(key.into()),
                Token::Sign("(") => self.enclosed(")")?,
                other => return unexpected(&other),
            });
            self.expect(":")?;
            entries.push(self.expression(0)?);
            if self.sign(0) != "}" {
                self.expect(",")?;
            }
        }
        node(Op::Map, entries)
    }

    fn postfix(&mut self, mut base: Node) -> Parsed {
        loop {
            let optional = self.eat("?.");
            let takes_index = !optional || self.dialect == Dialect::Workflows;
            base = if takes_index && self.eat("[") {
                self.subscript(base, optional)?
            } else if optional || self.eat(".") {
                self.field(base, optional)?
            } else {
                return Ok(base);
            };
        }
    }

    fn field(&mut self, base: Node, optional: bool) -> Parsed {
        let field = match self.next() {
            Token::Name(name) => name,
            Token::Sign(word) if word.starts_with(char::is_alphabetic) => word.to_owned(),
            _ => return invalid("expected name"),
        };
        match &base.op {
            _ if self.sign(0) != "(" => node(Op::Member { optional }, vec![base, constant(field.into())]),
            Op::Name(owner) => self.call(format!("{owner}.{field}"), Vec::new()),
            _ => unsupported(&format!(".{field}()")),
        }
    }

    fn subscript(&mut self, base: Node, optional: bool) -> Parsed {
        let from = if self.sign(0) == ":" { constant(Value::Nil) } else { self.expression(0)? };
        if !self.eat(":") {
            self.expect("]")?;
            return node(Op::Member { optional }, vec![base, from]);
        }
        let to = if self.eat("]") { constant(Value::Nil) } else { self.enclosed("]")? };
        node(Op::Slice, vec![base, from, to])
    }
}

fn number(written: &str) -> Result<Value, Error> {
    let digits = written.replace('_', "");
    let value = match digits.strip_prefix("0x") {
        Some(hex) => i64::from_str_radix(hex, 16).ok().map(Value::Int),
        None if digits.contains(['.', 'e', 'E']) => digits.parse::<f64>().ok().map(Value::Float),
        None => digits.parse().ok().map(Value::Int),
    };
    value.map_or_else(
        || invalid(format!("invalid integer literal: strconv.ParseInt: parsing {digits:?}: value out of range")),
        Ok,
    )
}
