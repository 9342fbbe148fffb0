//! Builds a template's trees, with the messages of Go's `text/template/parse/parse.go`.

use std::rc::Rc;

use super::engine::Engine;
use super::error::Error;
use super::lexer::{Kind, Token, lex, unquote};
use super::printf::quote;
use super::sprig::parse_integer;
use super::syntax::{Branch, Command, Control, Node, Operand, Pipeline, Term, Tree};
use super::value::Value;
use crate::limits;

struct Parser<'a> {
    file: Rc<str>,
    engine: &'a Engine,
    tokens: Vec<Token<'a>>,
    lexer_error: String,
    next: usize,
    variables: Vec<Rc<str>>,
    trees: Vec<Tree>,
    depth: usize,
    open_ranges: usize,
}

/// What ends a list of nodes.
#[derive(PartialEq)]
enum Ending {
    End,
    Else,
    Text,
}

/// The templates that a text defines, and then the text itself.
pub(super) fn parse(name: &str, text: &str, engine: &Engine) -> Result<Vec<Tree>, Error> {
    let (tokens, lexer_error) = lex(text);
    let (file, variables, trees) = (name.into(), vec!["$".into()], Vec::new());
    let mut parser = Parser { file, engine, tokens, lexer_error, next: 0, variables, trees, depth: 0, open_ranges: 0 };
    match parser.list()? {
        (body, Ending::Text) => parser.define(name, body)?,
        (_, Ending::End) => return parser.fail("unexpected {{end}}"),
        (_, Ending::Else) => return parser.fail("unexpected {{else}}"),
    }
    Ok(parser.trees)
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token<'a> {
        self.tokens[self.next.min(self.tokens.len() - 1)]
    }

    fn take(&mut self) -> Token<'a> {
        self.next += 1;
        self.tokens[(self.next - 1).min(self.tokens.len() - 1)]
    }

    fn peek_word(&mut self) -> Token<'a> {
        self.next += usize::from(self.peek().kind == Kind::Space);
        self.peek()
    }

    fn take_word(&mut self) -> Token<'a> {
        self.peek_word();
        self.take()
    }

    fn fail<T>(&self, message: &str) -> Result<T, Error> {
        let line = self.tokens[self.next.saturating_sub(1).min(self.tokens.len() - 1)].place.line;
        Err(Error::Parse { file: self.file.to_string(), line, message: message.to_owned() })
    }

    fn unexpected<T>(&self, token: Token, context: &str) -> Result<T, Error> {
        if token.kind != Kind::Error {
            return self.fail(&format!("unexpected {token} in {context}"));
        }
        let opening = self.tokens.iter().rfind(|token| matches!(token.kind, Kind::Open | Kind::Close));
        match opening.filter(|opening| opening.kind == Kind::Open && opening.place.line != token.place.line) {
            Some(opening) => {
                let joint = if self.lexer_error.ends_with(" action") { "" } else { " in action" };
                self.fail(&format!("{}{joint} started at {}:{}", self.lexer_error, self.file, opening.place.line))
            }
            None => self.fail(&self.lexer_error),
        }
    }

    fn close(&mut self, context: &str) -> Result<(), Error> {
        let token = self.take_word();
        if token.kind == Kind::Close { Ok(()) } else { self.unexpected(token, context) }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        self.depth += 1;
        let parsed = if self.depth > limits::EXPRESSION_DEPTH { Err(Error::Bound) } else { parse(self) };
        self.depth -= 1;
        parsed
    }

    fn define(&mut self, name: &str, body: Vec<Node>) -> Result<(), Error> {
        let tree = Tree { name: name.into(), file: self.file.clone(), body };
        self.engine.allowance.spend(self.trees.len())?;
        if !tree.is_blank() && self.trees.iter().any(|earlier| earlier.name == tree.name && !earlier.is_blank()) {
            return self.fail(&format!("template: multiple definition of template {}", quote(name)));
        }
        self.trees.push(tree);
        Ok(())
    }

    fn list(&mut self) -> Result<(Vec<Node>, Ending), Error> {
        let mut nodes = Vec::new();
        loop {
            let token = self.take();
            match token.kind {
                Kind::End => return Ok((nodes, Ending::Text)),
                Kind::Text => nodes.push(Node::Text(token.place, token.text.to_owned())),
                Kind::Open if self.peek_word().is_keyword("end") => {
                    self.take();
                    return self.close("end").map(|()| (nodes, Ending::End));
                }
                Kind::Open if self.peek().is_keyword("else") => {
                    self.take();
                    return Ok((nodes, Ending::Else));
                }
                Kind::Open if self.peek().is_keyword("define") && self.depth == 0 => {
                    self.take();
                    let name = self.template_name("define clause")?;
                    self.close("define clause")?;
                    self.definition(&name, "define clause")?;
                }
                Kind::Open => nodes.push(self.action()?),
                _ => return self.unexpected(token, "input"),
            }
        }
    }

    /// A list that something must end.
    fn inner_list(&mut self) -> Result<(Vec<Node>, Ending), Error> {
        let (nodes, ending) = self.nested(Self::list)?;
        if ending == Ending::Text { self.fail("unexpected EOF") } else { Ok((nodes, ending)) }
    }

    fn definition(&mut self, name: &str, context: &str) -> Result<(), Error> {
        let outer = (std::mem::replace(&mut self.variables, vec!["$".into()]), std::mem::take(&mut self.open_ranges));
        let (body, ending) = self.inner_list()?;
        (self.variables, self.open_ranges) = outer;
        if ending == Ending::Else {
            return self.fail(&format!("unexpected {{{{else}}}} in {context}"));
        }
        self.define(name, body)
    }

    fn template_name(&mut self, context: &str) -> Result<String, Error> {
        let token = self.take_word();
        if token.kind != Kind::Quoted {
            return self.unexpected(token, context);
        }
        unquote(token.text).map_or_else(|| self.fail("invalid syntax"), Ok)
    }

    fn action(&mut self) -> Result<Node, Error> {
        let token = self.take();
        match if token.kind == Kind::Keyword { token.text } else { "" } {
            "if" => self.branch(Control::If, "if"),
            "with" => self.branch(Control::With, "with"),
            "range" => self.branch(Control::Range, "range"),
            word @ ("break" | "continue") => {
                self.close(&format!("{{{{{word}}}}}"))?;
                if self.open_ranges == 0 {
                    return self.fail(&format!("{{{{{word}}}}} outside {{{{range}}}}"));
                }
                Ok(if word == "break" { Node::Break } else { Node::Continue })
            }
            "template" => {
                let place = self.peek_word().place;
                let name = self.template_name("template clause")?;
                if self.peek_word().kind == Kind::Close {
                    return self.close("template clause").map(|()| Node::Template(place, name, None));
                }
                Ok(Node::Template(place, name, Some(self.pipeline("template clause", "}}")?)))
            }
            "block" => {
                let name = self.template_name("block clause")?;
                let pipeline = self.pipeline("block clause", "}}")?;
                self.definition(&name, "block clause")?;
                Ok(Node::Template(token.place, name, Some(pipeline)))
            }
            _ => {
                self.next -= 1;
                Ok(Node::Action(token.place, self.pipeline("command", "}}")?))
            }
        }
    }

    fn branch(&mut self, control: Control, word: &str) -> Result<Node, Error> {
        let known_variables = self.variables.len();
        let pipeline = self.pipeline(word, "}}")?;
        self.open_ranges += usize::from(control == Control::Range);
        let (body, ending) = self.inner_list()?;
        self.open_ranges -= usize::from(control == Control::Range);
        let mut otherwise = Vec::new();
        if ending == Ending::Else && control != Control::Range && self.peek_word().is_keyword(word) {
            self.take();
            otherwise.push(self.nested(|parser| parser.branch(control, word))?);
        } else if ending == Ending::Else {
            let next = self.peek_word();
            self.close(if next.is_keyword("if") || next.is_keyword("with") { "input" } else { "else" })?;
            let (nodes, ending) = self.inner_list()?;
            if ending == Ending::Else {
                return self.fail("expected end; found {{else}}");
            }
            otherwise = nodes;
        }
        self.variables.truncate(known_variables);
        Ok(Node::Branch(control, Box::new(Branch { pipeline, body, otherwise })))
    }

    fn declarations(&mut self, pipeline: &mut Pipeline, context: &str) -> Result<(), Error> {
        while self.peek_word().kind == Kind::Variable {
            let start = self.next;
            let (variable, sign) = (self.take(), self.take_word());
            if !["=", ":=", ","].iter().any(|text| sign.is_sign(text)) {
                self.next = start;
                break;
            }
            pipeline.variables.push(variable.text.into());
            self.variables.push(variable.text.into());
            if !sign.is_sign(",") {
                pipeline.assigns = sign.is_sign("=");
                break;
            }
            if context != "range" || pipeline.variables.len() > 1 {
                return self.fail(&format!("too many declarations in {context}"));
            }
            if self.peek_word().kind != Kind::Variable {
                return self.fail("range can only initialize variables");
            }
        }
        Ok(())
    }

    fn pipeline(&mut self, context: &str, end: &str) -> Result<Pipeline, Error> {
        let mut pipeline = Pipeline { variables: Vec::new(), assigns: false, commands: Vec::new() };
        self.declarations(&mut pipeline, context)?;
        while self.peek_word().text != end {
            let Some(head) = self.operand()? else {
                let token = self.take();
                return self.unexpected(token, context);
            };
            pipeline.commands.push(Command { head, args: self.arguments()? });
        }
        self.take();
        if pipeline.commands.is_empty() {
            return self.fail(&format!("missing value for {context}"));
        }
        let is_constant =
            |head: &Operand| head.fields.is_empty() && matches!(head.term, Term::Dot | Term::Nil | Term::Literal(..));
        match pipeline.commands.iter().skip(1).position(|command| is_constant(&command.head)) {
            Some(index) => self.fail(&format!("non executable command in pipeline stage {}", index + 2)),
            None => Ok(pipeline),
        }
    }

    fn arguments(&mut self) -> Result<Vec<Operand>, Error> {
        let mut args = Vec::new();
        while self.peek().kind != Kind::Close && !self.peek().is_sign(")") {
            let token = self.take();
            match token.kind {
                Kind::Space => args.extend(self.operand()?),
                _ if token.is_sign("|") => break,
                _ => return self.unexpected(token, "operand"),
            }
        }
        Ok(args)
    }

    fn operand(&mut self) -> Result<Option<Operand>, Error> {
        let token = self.take();
        let Some(term) = self.term(token)? else {
            self.next -= 1;
            return Ok(None);
        };
        let mut operand = Operand { place: token.place, term, fields: Vec::new() };
        if token.kind == Kind::Field {
            operand.fields.push(token.text[1..].to_owned());
        }
        if self.peek().kind == Kind::Field {
            if token.kind == Kind::Dot || matches!(operand.term, Term::Nil | Term::Literal(..)) {
                return self.fail(&format!("unexpected . after term {}", quote(token.text)));
            }
            // Go's errors point at the second link of a chain.
            operand.place = self.peek().place;
        }
        while self.peek().kind == Kind::Field {
            operand.fields.push(self.take().text[1..].to_owned());
        }
        Ok(Some(operand))
    }

    fn term(&mut self, token: Token) -> Result<Option<Term>, Error> {
        let literal = |value: Option<Value>, complaint: String| match value {
            Some(value) => Ok(Term::Literal(value, token.text.to_owned())),
            None => self.fail(&complaint),
        };
        let term = match token.kind {
            Kind::Dot | Kind::Field => Term::Dot,
            Kind::Keyword if token.text == "nil" => Term::Nil,
            Kind::Identifier => match (token.text.parse::<bool>(), self.engine.function(token.text)) {
                (Ok(flag), _) => Term::Literal(flag.into(), token.text.to_owned()),
                (_, Some(function)) => Term::Function(token.text.to_owned(), function),
                _ => return self.fail(&format!("function {} not defined", quote(token.text))),
            },
            Kind::Variable => {
                self.engine.allowance.spend(self.variables.len())?;
                match self.variables.iter().rfind(|name| ***name == *token.text) {
                    Some(name) => Term::Variable(name.clone()),
                    None => return self.fail(&format!("undefined variable {}", quote(token.text))),
                }
            }
            Kind::Quoted => literal(unquote(token.text).map(Value::from), "invalid syntax".to_owned())?,
            Kind::Character => {
                let character = unquote(token.text).and_then(|text| text.parse::<char>().ok());
                let value = character.map(|character| Value::int(u32::from(character).into()));
                literal(value, format!("malformed character constant: {}", token.text))?
            }
            Kind::Number => {
                let float = || token.text.replace('_', "").parse::<f64>().ok().map(Value::from);
                let value = if token.text.contains(['.', 'e', 'E']) { float() } else { None };
                let value = value.or_else(|| parse_integer(token.text).map(Value::int));
                literal(value, format!("illegal number syntax: {}", quote(token.text)))?
            }
            _ if token.is_sign("(") => {
                Term::Pipeline(self.nested(|parser| parser.pipeline("parenthesized pipeline", ")"))?)
            }
            _ => return Ok(None),
        };
        Ok(Some(term))
    }
}
