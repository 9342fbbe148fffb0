//! Reads a script a line at a time, as `sh` does, so that what stands before a mistake has run when it is met.

mod compound;
mod outline;
mod redirects;
mod words;

use std::rc::Rc;

use crate::syntax::{
    Assigned, Assignment, Body, Chain, Command, List, Pipeline, Redirect, STDERR, STDOUT, Target, Word, bare_text,
    is_name, is_name_char, only,
};
use crate::{Dialect, Gap, limits};
pub use outline::{is_unfinished, simple_commands};
use redirects::OpenDocument;

const WORD_ENDS: &str = " \t\n;&|()<>";
const LIST_ENDS: [&str; 8] = ["then", "elif", "else", "fi", "do", "done", "esac", "}"];

pub(crate) enum Unreadable {
    /// A real shell refuses it too.
    Syntax(String),
    /// A real shell may well run it.
    Beyond(Gap),
}

type Parsed<T> = Result<T, Unreadable>;

fn lacking<T>(syntax: &str) -> Parsed<T> {
    Err(Unreadable::Beyond(Gap::Syntax(syntax.into())))
}

fn mistake<T>(message: &str) -> Parsed<T> {
    Err(Unreadable::Syntax(message.into()))
}

pub(crate) struct Parser<'a> {
    rest: &'a str,
    dialect: Dialect,
    depth: usize,
    /// The here-documents whose text begins after this line.
    documents: Vec<OpenDocument>,
    /// The text ended within a here-document, or after a backslash.
    is_cut_short: bool,
}

impl<'a> Parser<'a> {
    pub fn new(script: &'a str, dialect: Dialect) -> Self {
        Parser { rest: script, dialect, depth: 0, documents: Vec::new(), is_cut_short: false }
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// The commands up to the end of a line on which all of them are complete. `None` after the last.
    pub fn line(&mut self) -> Parsed<Option<List>> {
        self.skip_lines()?;
        let mut list = Vec::new();
        while !self.rest.is_empty() && !self.newline()? {
            list.push(self.separated_chain()?);
        }
        self.read_documents()?;
        Ok((!list.is_empty()).then(|| list.into()))
    }

    /// A parser for a text within this one.
    fn inner<'t>(&self, text: &'t str) -> Parser<'t> {
        Parser { depth: self.depth, ..Parser::new(text, self.dialect) }
    }

    fn take(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, keep: fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !keep(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn next_char(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let first = chars.next()?;
        self.rest = chars.as_str();
        Some(first)
    }

    fn skip_blanks(&mut self) {
        while self.take(" ") || self.take("\t") || self.take("\\\n") {}
        if self.take("#") {
            self.take_while(|c| c != '\n');
        }
    }

    fn newline(&mut self) -> Parsed<bool> {
        self.skip_blanks();
        let found = self.take("\n");
        if found {
            self.read_documents()?;
        }
        Ok(found)
    }

    fn skip_lines(&mut self) -> Parsed<()> {
        while self.newline()? {}
        Ok(())
    }

    fn at_keyword(&self, keyword: &str) -> bool {
        self.rest.strip_prefix(keyword).is_some_and(|rest| rest.chars().next().is_none_or(|c| WORD_ENDS.contains(c)))
    }

    fn keyword(&mut self, keyword: &str) -> bool {
        self.skip_blanks();
        self.at_keyword(keyword) && self.take(keyword)
    }

    fn has_extensions(&self) -> bool {
        self.dialect != Dialect::Dash
    }

    fn unexpected<T>(&self, expected: Option<&str>) -> Parsed<T> {
        let word_end = self.rest.find(|c| WORD_ENDS.contains(c)).unwrap_or(self.rest.len());
        let found = match self.rest.chars().next() {
            None => "end of file".to_owned(),
            Some('\n') => "newline".to_owned(),
            Some(_) => format!("\"{}\"", &self.rest[..self.rest.ceil_char_boundary(word_end.max(1))]),
        };
        let expecting = expected.map(|token| format!(" (expecting \"{token}\")")).unwrap_or_default();
        mistake(&format!("{found} unexpected{expecting}"))
    }

    fn expect_keyword(&mut self, keyword: &str) -> Parsed<()> {
        if self.keyword(keyword) { Ok(()) } else { self.unexpected(Some(keyword)) }
    }

    fn expect_symbol(&mut self, symbol: &str) -> Parsed<()> {
        self.skip_blanks();
        if self.take(symbol) { Ok(()) } else { self.unexpected(Some(symbol)) }
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= limits::MAX_SHELL_DEPTH {
            return Err(Unreadable::Beyond(Gap::Depth));
        }
        self.depth += 1;
        let parsed = read(self);
        self.depth -= 1;
        parsed
    }

    fn at_list_end(&self) -> bool {
        self.rest.is_empty()
            || self.rest.starts_with(')')
            || self.rest.starts_with(";;")
            || LIST_ENDS.iter().any(|end| self.at_keyword(end))
    }

    /// A chain and what must follow it. A newline is left for the caller.
    fn separated_chain(&mut self) -> Parsed<Chain> {
        let pipelines = self.chain()?.into();
        self.skip_blanks();
        if let Some(symbol) = [";;&", ";&"].into_iter().find(|symbol| self.rest.starts_with(symbol)) {
            return lacking(symbol);
        }
        let is_background = self.take("&");
        if is_background || self.at_list_end() || self.rest.starts_with('\n') || self.take(";") {
            self.skip_blanks();
            return Ok(Chain { pipelines, is_background });
        }
        self.unexpected(None)
    }

    fn optional_list(&mut self) -> Parsed<List> {
        self.nested(|parser| {
            let mut list = Vec::new();
            parser.skip_lines()?;
            while !parser.at_list_end() {
                list.push(parser.separated_chain()?);
                parser.skip_lines()?;
            }
            Ok(list.into())
        })
    }

    fn list(&mut self) -> Parsed<List> {
        let list = self.optional_list()?;
        if list.is_empty() { self.unexpected(None) } else { Ok(list) }
    }

    fn list_until(&mut self, keyword: &str) -> Parsed<List> {
        let list = self.list()?;
        self.expect_keyword(keyword)?;
        Ok(list)
    }

    fn chain(&mut self) -> Parsed<Vec<Pipeline>> {
        let mut pipelines = Vec::new();
        let mut after_success = None;
        loop {
            // Nothing takes time that is worth reporting.
            if self.dialect == Dialect::Bash {
                self.keyword("time");
            }
            let negated = self.keyword("!");
            pipelines.push(Pipeline { after_success, negated, commands: self.piped_commands()? });
            after_success = Some(self.rest.starts_with("&&"));
            if !self.take("&&") && !self.take("||") {
                return Ok(pipelines);
            }
            self.skip_lines()?;
        }
    }

    fn piped_commands(&mut self) -> Parsed<Vec<Rc<Command>>> {
        let mut commands = Vec::new();
        loop {
            let mut command = self.command()?;
            let goes_on = !self.rest.starts_with("||") && self.take("|");
            if goes_on && self.dialect == Dialect::Bash && self.take("&") {
                command.redirects.push(Redirect { stream: STDERR, target: Target::Copy(STDOUT) });
            }
            commands.push(Rc::new(command));
            if !goes_on {
                return Ok(commands);
            }
            self.skip_lines()?;
        }
    }

    fn command(&mut self) -> Parsed<Command> {
        self.skip_blanks();
        if let Some(keyword) = ["!", "select", "coproc"].into_iter().find(|keyword| self.at_keyword(keyword)) {
            return lacking(keyword);
        }
        if self.at_list_end() || self.at_keyword("in") {
            return self.unexpected(None);
        }
        let mut redirects = Vec::new();
        let body = match self.compound()? {
            Some(body) => body,
            None => self.simple(&mut redirects)?,
        };
        self.redirects(&mut redirects)?;
        Ok(Command { body, redirects })
    }

    fn simple(&mut self, redirects: &mut Vec<Redirect>) -> Parsed<Body> {
        let (mut assignments, mut words) = (Vec::new(), Vec::new());
        self.redirects(redirects)?;
        while self.at_word() {
            if let Some(body) = self.declared_array(&words)? {
                return Ok(body);
            }
            match self.assignment(&words)? {
                Some(assignment) => assignments.push(assignment),
                None => words.push(self.word()?),
            }
            self.redirects(redirects)?;
        }
        let is_plain = assignments.is_empty() && redirects.is_empty();
        match words.as_slice() {
            [] if is_plain => self.unexpected(None),
            [name] if is_plain && self.take("(") => {
                self.expect_symbol(")")?;
                self.function(bare_text(name).unwrap_or_default())
            }
            _ => Ok(Body::Simple { assignments, words }),
        }
    }

    /// `local a=(b c)`, as the declaration and then the assignment.
    fn declared_array(&mut self, words: &[Word]) -> Parsed<Option<Body>> {
        let texts: Vec<_> = words.iter().map(bare_text).collect();
        let declares = matches!(texts[..], [Some("declare" | "local")] | [Some("declare" | "local"), Some("-a")]);
        let is_array = self.rest.trim_start_matches(is_name_char).starts_with("=(");
        if self.dialect != Dialect::Bash || !declares || !is_array {
            return Ok(None);
        }
        let Some(assignment) = self.assignment(&[])? else { return Ok(None) };
        if self.at_word() {
            return lacking(&format!("{}=( ) …", assignment.name));
        }
        let words = [words, &[compound::text(&assignment.name)]].concat();
        let declaration = only(Body::Simple { assignments: Vec::new(), words });
        let filling = only(Body::Simple { assignments: vec![assignment], words: Vec::new() });
        Ok(Some(Body::If { branches: Rc::new([(declaration, filling)]), otherwise: List::default() }))
    }

    /// The assignment that stands next, if the command has no words yet.
    fn assignment(&mut self, words: &[Word]) -> Parsed<Option<Assignment>> {
        let (start, is_bash) = (self.rest, self.dialect == Dialect::Bash);
        let name = self.take_while(is_name_char).to_owned();
        let is_item = self.rest.starts_with('[') && self.rest.split(' ').next().is_some_and(|word| word.contains("]="));
        if is_bash && is_name(&name) && (if words.is_empty() { is_item } else { self.rest.starts_with("=(") }) {
            return lacking(&format!("{name}{}", self.take_while(|c| "=([".contains(c))));
        }
        let appends = is_bash && self.take("+");
        if !words.is_empty() || !is_name(&name) || !self.take("=") {
            self.rest = start;
            return Ok(None);
        }
        if !is_bash || !self.take("(") {
            return Ok(Some(Assignment { name, appends, value: Assigned::Text(self.word()?) }));
        }
        let mut items = Vec::new();
        while self.skip_lines().map(|()| self.at_word())? {
            items.push(self.word()?);
        }
        self.expect_symbol(")")?;
        Ok(Some(Assignment { name, appends, value: Assigned::Array(items) }))
    }

    fn function(&mut self, name: &str) -> Parsed<Body> {
        self.skip_lines()?;
        let body = self.nested(Self::command)?;
        let is_bash_name = self.dialect == Dialect::Bash && is_name(&name.replace(['-', ':'], "_"));
        // Shells differ on other names, and on a body that is a simple command.
        if !is_name(name) && !is_bash_name || matches!(body.body, Body::Simple { .. }) {
            return lacking(&format!("{name}()"));
        }
        Ok(Body::Function { name: name.to_owned(), body: Rc::new(body) })
    }
}
