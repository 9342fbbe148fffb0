//! Reads a script a line at a time, as `sh` does, so that what stands before a mistake has run when it is met.

mod redirects;
mod words;

use std::rc::Rc;

use super::Dialect;
use super::syntax::{Body, Chain, Command, List, Part, Pipeline, Redirect, Source, bare_text, is_name, is_name_char};
use crate::ShellGap;
use crate::limits::MAX_SHELL_DEPTH;
use redirects::OpenDocument;

const WORD_ENDS: &str = " \t\n;&|()<>";
const LIST_ENDS: [&str; 8] = ["then", "elif", "else", "fi", "do", "done", "esac", "}"];

pub(super) enum Unreadable {
    /// A real shell refuses it too.
    Syntax(String),
    /// A real shell may well run it.
    Beyond(ShellGap),
}

type Parsed<T> = Result<T, Unreadable>;

fn lacking<T>(syntax: &str) -> Parsed<T> {
    Err(Unreadable::Beyond(ShellGap::Syntax(syntax.into())))
}

fn mistake<T>(message: &str) -> Parsed<T> {
    Err(Unreadable::Syntax(message.into()))
}

pub(super) struct Parser<'a> {
    rest: &'a str,
    dialect: Dialect,
    depth: usize,
    /// The here-documents whose text begins after this line.
    documents: Vec<OpenDocument>,
}

impl<'a> Parser<'a> {
    pub fn new(script: &'a str, dialect: Dialect) -> Self {
        Parser { rest: script, dialect, depth: 0, documents: Vec::new() }
    }

    /// The commands up to the end of a line on which all of them are complete. `None` after the last.
    pub fn line(&mut self) -> Parsed<Option<List>> {
        self.skip_lines()?;
        let mut list = Vec::new();
        while !self.rest.is_empty() && !self.newline()? {
            list.push(self.chain()?);
            self.separator()?;
        }
        Ok(Some(list).filter(|list| !list.is_empty()))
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

    fn unexpected<T>(&self, expected: Option<&str>) -> Parsed<T> {
        let word_end = self.rest.find(|c| WORD_ENDS.contains(c)).unwrap_or(self.rest.len());
        let found = match self.rest.chars().next() {
            None => "end of file".to_owned(),
            Some('\n') => "newline".to_owned(),
            Some(_) => format!("\"{}\"", &self.rest[..word_end.max(1)]),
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
        if self.depth >= MAX_SHELL_DEPTH {
            return Err(Unreadable::Beyond(ShellGap::Depth));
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

    /// What must follow a command. A newline is left for the caller.
    fn separator(&mut self) -> Parsed<()> {
        self.skip_blanks();
        if let Some(symbol) = [";;&", ";&", "&"].into_iter().find(|symbol| self.rest.starts_with(symbol)) {
            return lacking(symbol);
        }
        if self.at_list_end() || self.rest.starts_with('\n') || self.take(";") {
            self.skip_blanks();
            return Ok(());
        }
        self.unexpected(None)
    }

    fn optional_list(&mut self) -> Parsed<List> {
        self.nested(|parser| {
            let mut list = Vec::new();
            parser.skip_lines()?;
            while !parser.at_list_end() {
                list.push(parser.chain()?);
                parser.separator()?;
                parser.skip_lines()?;
            }
            Ok(list)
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

    fn chain(&mut self) -> Parsed<Chain> {
        let mut pipelines = Vec::new();
        let mut after_success = None;
        loop {
            let negated = self.keyword("!");
            let mut commands = vec![self.command()?];
            while !self.rest.starts_with("||") && self.take("|") {
                if self.rest.starts_with('&') {
                    return lacking("|&");
                }
                self.skip_lines()?;
                commands.push(self.command()?);
            }
            pipelines.push(Pipeline { after_success, negated, commands });
            after_success = Some(self.rest.starts_with("&&"));
            if !self.take("&&") && !self.take("||") {
                return Ok(Chain(pipelines));
            }
            self.skip_lines()?;
        }
    }

    fn command(&mut self) -> Parsed<Command> {
        self.skip_blanks();
        let extensions = ["[[", "!", "function", "select", "coproc", "time"];
        if let Some(keyword) = extensions.into_iter().find(|keyword| self.at_keyword(keyword)) {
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

    fn compound(&mut self) -> Parsed<Option<Body>> {
        let body = if self.keyword("if") {
            self.conditional()?
        } else if self.keyword("for") {
            self.for_loop()?
        } else if self.keyword("case") {
            self.case()?
        } else if self.keyword("while") {
            Body::While { condition: self.list_until("do")?, until: false, body: self.list_until("done")? }
        } else if self.keyword("until") {
            Body::While { condition: self.list_until("do")?, until: true, body: self.list_until("done")? }
        } else if self.keyword("{") {
            Body::Group(self.list_until("}")?)
        } else if self.rest.starts_with("((") && self.dialect == Dialect::Bash {
            return lacking("(( ))");
        } else if self.take("(") {
            let list = self.list()?;
            self.expect_symbol(")")?;
            Body::Subshell(list)
        } else {
            return Ok(None);
        };
        Ok(Some(body))
    }

    fn conditional(&mut self) -> Parsed<Body> {
        let mut branches = vec![(self.list_until("then")?, self.list()?)];
        while self.keyword("elif") {
            branches.push((self.list_until("then")?, self.list()?));
        }
        let otherwise = if self.keyword("else") { self.list()? } else { Vec::new() };
        self.expect_keyword("fi")?;
        Ok(Body::If { branches, otherwise })
    }

    fn for_loop(&mut self) -> Parsed<Body> {
        self.skip_blanks();
        let name = self.take_while(|c| !WORD_ENDS.contains(c)).to_owned();
        if !is_name(&name) {
            return match self.dialect {
                Dialect::Bash if name.is_empty() => lacking("for (( ))"),
                Dialect::Bash => lacking(&format!("for {name}")),
                _ => mistake("Bad for loop variable"),
            };
        }
        self.skip_lines()?;
        let mut items = Vec::new();
        if self.keyword("in") {
            while self.at_word() {
                items.push(self.word()?);
            }
        } else {
            items.push(vec![Part { source: Source::Variable("@".into()), quoted: true }]);
        }
        self.take(";");
        self.skip_lines()?;
        if self.dialect == Dialect::Bash && self.at_keyword("{") {
            return lacking("for … { }");
        }
        self.expect_keyword("do")?;
        Ok(Body::For { name, items, body: self.list_until("done")? })
    }

    fn case(&mut self) -> Parsed<Body> {
        let subject = self.required_word()?;
        self.skip_lines()?;
        self.expect_keyword("in")?;
        let mut arms = Vec::new();
        self.skip_lines()?;
        while !self.keyword("esac") {
            self.take("(");
            let mut patterns = vec![self.required_word()?];
            while !self.at_word() && self.take("|") {
                patterns.push(self.required_word()?);
            }
            self.expect_symbol(")")?;
            arms.push((patterns, self.optional_list()?));
            if !self.at_keyword("esac") {
                self.expect_symbol(";;")?;
                self.skip_lines()?;
            }
        }
        Ok(Body::Case { subject, arms })
    }

    fn simple(&mut self, redirects: &mut Vec<Redirect>) -> Parsed<Body> {
        let (mut assignments, mut words) = (Vec::new(), Vec::new());
        self.redirects(redirects)?;
        while self.at_word() {
            let start = self.rest;
            let name = self.take_while(is_name_char);
            if is_name(name) && self.dialect == Dialect::Bash && self.at_bash_assignment(words.is_empty()) {
                return lacking(&format!("{name}{}", self.take_while(|c| "+=([".contains(c))));
            }
            if words.is_empty() && is_name(name) && self.take("=") {
                assignments.push((name.to_owned(), self.word()?));
            } else {
                self.rest = start;
                words.push(self.word()?);
            }
            self.redirects(redirects)?;
        }
        let is_plain = assignments.is_empty() && redirects.is_empty();
        match words.as_slice() {
            [] if is_plain => self.unexpected(None),
            [name] if is_plain && self.take("(") => self.function(bare_text(name).unwrap_or_default()),
            _ => Ok(Body::Simple { assignments, words }),
        }
    }

    /// After a name: an array, one of its items, or `+=`.
    fn at_bash_assignment(&self, starts_command: bool) -> bool {
        self.rest.starts_with("=(") || starts_command && (self.rest.starts_with("+=") || self.rest.starts_with('['))
    }

    fn function(&mut self, name: &str) -> Parsed<Body> {
        self.expect_symbol(")")?;
        self.skip_lines()?;
        let body = self.nested(Self::command)?;
        // Shells differ on other names, and on a body that is a simple command.
        if !is_name(name) || matches!(body.body, Body::Simple { .. }) {
            return lacking(&format!("{name}()"));
        }
        Ok(Body::Function { name: name.to_owned(), body: Rc::new(body) })
    }
}
