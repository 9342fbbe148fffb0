//! Reads a script. Whatever is beyond this small shell gives `None`, and the script then counts as another program.

use super::syntax::{Body, Chain, Command, List, Part, Pipeline, Redirect, Source, Word};
use crate::limits::MAX_SHELL_DEPTH;

pub(super) fn parse(script: &str) -> Option<List> {
    let mut parser = Parser { rest: script, depth: 0 };
    let list = parser.list()?;
    parser.rest.is_empty().then_some(list)
}

const WORD_ENDS: &str = " \t\n;&|()<>";
const LIST_ENDS: [&str; 7] = ["then", "elif", "else", "fi", "do", "done", "}"];

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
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

    fn skip_lines(&mut self) {
        self.skip_blanks();
        while self.take("\n") {
            self.skip_blanks();
        }
    }

    fn at_keyword(&self, keyword: &str) -> bool {
        self.rest.strip_prefix(keyword).is_some_and(|rest| rest.chars().next().is_none_or(|c| WORD_ENDS.contains(c)))
    }

    fn keyword(&mut self, keyword: &str) -> bool {
        self.skip_blanks();
        self.at_keyword(keyword) && self.take(keyword)
    }

    fn descend(&mut self) -> Option<()> {
        self.depth += 1;
        (self.depth <= MAX_SHELL_DEPTH).then_some(())
    }

    fn list(&mut self) -> Option<List> {
        self.descend()?;
        let mut list = Vec::new();
        loop {
            self.skip_lines();
            if self.rest.is_empty() || self.rest.starts_with(')') || LIST_ENDS.iter().any(|end| self.at_keyword(end)) {
                self.depth -= 1;
                return Some(list);
            }
            list.push(self.chain()?);
            self.take(";");
        }
    }

    fn list_until(&mut self, keyword: &str) -> Option<List> {
        let list = self.list()?;
        self.keyword(keyword).then_some(list)
    }

    fn chain(&mut self) -> Option<Chain> {
        let mut pipelines = Vec::new();
        let mut after_success = None;
        loop {
            let negated = self.keyword("!");
            let mut commands = vec![self.command()?];
            while !self.rest.starts_with("||") && self.take("|") {
                self.skip_lines();
                commands.push(self.command()?);
            }
            pipelines.push(Pipeline { after_success, negated, commands });
            after_success = Some(self.rest.starts_with("&&"));
            if !self.take("&&") && !self.take("||") {
                // A parenthesis here starts a function definition.
                return (!self.rest.starts_with('(')).then_some(Chain(pipelines));
            }
            self.skip_lines();
        }
    }

    fn command(&mut self) -> Option<Command> {
        let mut redirects = Vec::new();
        let body = if self.keyword("if") {
            self.conditional()?
        } else if self.keyword("for") {
            self.for_loop()?
        } else if self.keyword("while") {
            Body::While { condition: self.list_until("do")?, until: false, body: self.list_until("done")? }
        } else if self.keyword("until") {
            Body::While { condition: self.list_until("do")?, until: true, body: self.list_until("done")? }
        } else if self.keyword("{") {
            Body::Group(self.list_until("}")?)
        } else if self.rest.starts_with("((") || ["case", "function", "[["].iter().any(|word| self.at_keyword(word)) {
            return None;
        } else if self.take("(") {
            Body::Subshell(self.parenthesised()?)
        } else {
            self.simple(&mut redirects)?
        };
        self.redirects(&mut redirects)?;
        Some(Command { body, redirects })
    }

    fn parenthesised(&mut self) -> Option<List> {
        let list = self.list()?;
        self.take(")").then_some(list)
    }

    fn conditional(&mut self) -> Option<Body> {
        let mut branches = vec![(self.list_until("then")?, self.list()?)];
        while self.keyword("elif") {
            branches.push((self.list_until("then")?, self.list()?));
        }
        let otherwise = if self.keyword("else") { self.list()? } else { Vec::new() };
        self.keyword("fi").then_some(Body::If { branches, otherwise })
    }

    fn for_loop(&mut self) -> Option<Body> {
        self.skip_blanks();
        let name = self.take_while(is_name_char).to_string();
        self.keyword("in").then_some(())?;
        let mut items = Vec::new();
        while self.at_word() {
            items.push(self.word()?);
        }
        self.take(";");
        self.skip_lines();
        self.keyword("do").then_some(())?;
        Some(Body::For { name, items, body: self.list_until("done")? })
    }

    fn simple(&mut self, redirects: &mut Vec<Redirect>) -> Option<Body> {
        let (mut assignments, mut words) = (Vec::new(), Vec::new());
        loop {
            self.redirects(redirects)?;
            if !self.at_word() {
                let empty = assignments.is_empty() && words.is_empty() && redirects.is_empty();
                return (!empty).then_some(Body::Simple { assignments, words });
            }
            let start = self.rest;
            let name = self.take_while(is_name_char);
            if words.is_empty() && !name.is_empty() && self.take("=") {
                assignments.push((name.to_string(), self.word()?));
            } else {
                self.rest = start;
                words.push(self.word()?);
            }
        }
    }

    fn redirects(&mut self, found: &mut Vec<Redirect>) -> Option<()> {
        loop {
            self.skip_blanks();
            let stream = if self.take("2>") {
                2
            } else if self.take("1>") || self.take(">") {
                1
            } else if self.take("<") {
                self.at_word().then_some(())?;
                found.push(Redirect::Read(self.word()?));
                continue;
            } else {
                return Some(());
            };
            if self.take("&1") {
                found.push(Redirect::Copy { stream, from: 1 });
            } else if self.take("&2") {
                found.push(Redirect::Copy { stream, from: 2 });
            } else {
                let append = self.take(">");
                self.at_word().then_some(())?;
                found.push(Redirect::Write { stream, path: self.word()?, append });
            }
        }
    }

    fn at_word(&mut self) -> bool {
        self.skip_blanks();
        self.rest.starts_with(|c| !WORD_ENDS.contains(c))
    }

    fn word(&mut self) -> Option<Word> {
        self.parts(WORD_ENDS, false)
    }

    /// Reads up to one of `ends`, which it leaves.
    fn parts(&mut self, ends: &str, quoted: bool) -> Option<Word> {
        self.descend()?;
        let mut word = Word::new();
        while self.rest.starts_with(|c| !ends.contains(c)) {
            match self.next_char()? {
                '`' => return None,
                '$' => word.push(Part { source: self.expansion(quoted)?, quoted }),
                '\\' if self.take("\n") => {}
                '\\' if !quoted || self.rest.starts_with(['$', '`', '"', '\\']) => {
                    push_text(&mut word, self.next_char()?.encode_utf8(&mut [0; 4]), true);
                }
                '\'' if !quoted => {
                    push_text(&mut word, self.take_while(|c| c != '\''), true);
                    self.take("'").then_some(())?;
                }
                '"' => {
                    push_text(&mut word, "", true);
                    word.extend(self.parts("\"", true)?);
                    self.take("\"").then_some(())?;
                }
                c => push_text(&mut word, c.encode_utf8(&mut [0; 4]), quoted),
            }
        }
        self.depth -= 1;
        Some(word)
    }

    /// What follows a `$`.
    fn expansion(&mut self, quoted: bool) -> Option<Source> {
        if self.take("((") {
            let mut sum = self.parts("()", true)?;
            let mut open = 0_usize;
            while open > 0 || !self.take("))") {
                let bracket = self.next_char()?;
                open = if bracket == '(' { open + 1 } else { open.checked_sub(1)? };
                push_text(&mut sum, bracket.encode_utf8(&mut [0; 4]), true);
                sum.extend(self.parts("()", true)?);
            }
            return Some(Source::Arithmetic(sum));
        }
        if self.take("(") {
            return self.parenthesised().map(Source::Output);
        }
        if self.take("{") {
            let name = self.take_while(is_name_char).to_string();
            let fallback = if self.take(":-") { Some(self.parts("}", quoted)?) } else { None };
            return (!name.is_empty() && self.take("}")).then_some(Source::Variable { name, fallback });
        }
        let name = match self.rest.chars().next() {
            Some('0'..='9' | '?' | '#') => self.next_char()?.to_string(),
            Some('@' | '*' | '$' | '!' | '-') => return None,
            _ => self.take_while(is_name_char).to_string(),
        };
        Some(if name.is_empty() { Source::Text("$".into()) } else { Source::Variable { name, fallback: None } })
    }
}

fn push_text(word: &mut Word, text: &str, quoted: bool) {
    match word.last_mut() {
        Some(Part { source: Source::Text(last), quoted: same }) if *same == quoted => last.push_str(text),
        _ => word.push(Part { source: Source::Text(text.into()), quoted }),
    }
}
