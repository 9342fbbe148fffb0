//! Reads the commands that hold others: conditions, loops, groups and `[[ ]]`.

use std::rc::Rc;

use super::words::Quoting;
use super::{Parsed, Parser, WORD_ENDS, lacking, mistake};
use crate::Dialect;
use crate::syntax::{Body, Condition, List, Part, Source, While, Word, bare_text, is_name, only};

pub(super) fn text(text: &str) -> Word {
    vec![Part { source: Source::Text(text.into()), quoted: false }]
}

impl Parser<'_> {
    pub(super) fn compound(&mut self) -> Parsed<Option<Body>> {
        let body = if self.keyword("if") {
            self.conditional()?
        } else if self.keyword("for") {
            self.for_loop()?
        } else if self.keyword("case") {
            self.case()?
        } else if self.keyword("while") {
            self.while_loop(false)?
        } else if self.keyword("until") {
            self.while_loop(true)?
        } else if self.keyword("{") {
            Body::Group(self.list_until("}")?)
        } else if self.has_extensions() && self.keyword("[[") {
            let condition = self.any_condition()?;
            self.expect_keyword("]]")?;
            Body::Test(condition)
        } else if self.has_extensions() && self.keyword("function") {
            let name = self.required_word()?;
            self.skip_blanks();
            self.take("()");
            self.function(bare_text(&name).unwrap_or_default())?
        } else if self.dialect == Dialect::Bash && self.take("((") {
            Body::Arithmetic(self.arithmetic()?)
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
        let otherwise = if self.keyword("else") { self.list()? } else { List::default() };
        self.expect_keyword("fi")?;
        Ok(Body::If { branches: branches.into(), otherwise })
    }

    fn while_loop(&mut self, until: bool) -> Parsed<Body> {
        let start = self.rest;
        let (condition, after_condition) = (self.list_until("do")?, self.rest);
        let body = self.list_until("done")?;
        let condition_text = start[..start.len() - after_condition.len()].trim_end_matches("do");
        let body_text = &after_condition[..after_condition.len() - self.rest.len()];
        let always: &[&str] = if until { &["false"] } else { &["true", ":", "[ 1 ]", "[ true ]"] };
        let has_no_way_out = always.contains(&condition_text.trim_matches([' ', '\t', '\n', ';']))
            && !["break", "exit", "return", "exec", "eval", "kill"].iter().any(|way| body_text.contains(way));
        Ok(Body::While(Rc::new(While { condition, until, body, step: None, has_no_way_out })))
    }

    fn for_loop(&mut self) -> Parsed<Body> {
        self.skip_blanks();
        if self.dialect == Dialect::Bash && self.take("((") {
            return self.counting_loop();
        }
        let name = self.take_while(|c| !WORD_ENDS.contains(c)).to_owned();
        if !is_name(&name) {
            return match self.dialect {
                Dialect::Bash if !name.is_empty() => lacking(&format!("for {name}")),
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
        Ok(Body::For { name, items, body: self.loop_body()? })
    }

    fn loop_body(&mut self) -> Parsed<List> {
        self.skip_blanks();
        self.take(";");
        self.skip_lines()?;
        if self.dialect == Dialect::Bash && self.at_keyword("{") {
            return lacking("for … { }");
        }
        self.expect_keyword("do")?;
        self.list_until("done")
    }

    /// What follows `for ((`: a start, and then a `while` loop with a step.
    fn counting_loop(&mut self) -> Parsed<Body> {
        let mut clause = || {
            let word = self.parts(";", Quoting::Document)?;
            self.expect_symbol(";").map(|()| word)
        };
        let (start, condition) = (clause()?, clause()?);
        let is_blank =
            |word: &Word| word.iter().all(|part| matches!(&part.source, Source::Text(text) if text.trim().is_empty()));
        let condition = only(Body::Arithmetic(if is_blank(&condition) { text("1") } else { condition }));
        let step = Some(only(Body::Arithmetic(self.arithmetic()?)));
        let shape = While { condition, until: false, body: self.loop_body()?, step, has_no_way_out: false };
        // As a condition, the start cannot trip `set -e` by being 0.
        let rounds = only(Body::While(Rc::new(shape)));
        Ok(Body::If { otherwise: rounds.clone(), branches: Rc::new([(only(Body::Arithmetic(start)), rounds)]) })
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

    fn any_condition(&mut self) -> Parsed<Condition> {
        let all = |parser: &mut Self| parser.conditions("&&", Self::condition).map(Condition::All);
        self.conditions("||", all).map(Condition::Any)
    }

    fn conditions(&mut self, joint: &str, read: impl Fn(&mut Self) -> Parsed<Condition>) -> Parsed<Vec<Condition>> {
        let mut conditions = vec![read(self)?];
        while self.skip_lines().map(|()| self.take(joint))? {
            conditions.push(read(self)?);
        }
        Ok(conditions)
    }

    fn condition(&mut self) -> Parsed<Condition> {
        self.skip_lines()?;
        if self.keyword("!") {
            return Ok(Condition::Not(Box::new(self.nested(Self::condition)?)));
        }
        if self.take("(") {
            let inner = self.nested(Self::any_condition)?;
            return self.expect_symbol(")").map(|()| inner);
        }
        let mut words: Vec<Word> = Vec::new();
        loop {
            self.skip_blanks();
            if words.len() == 2 && bare_text(&words[1]) == Some("=~") {
                words.push(self.parts(" \t\n", Quoting::None)?);
            } else if let Some(order) = ["<", ">"].into_iter().find(|order| self.take(order)) {
                words.push(text(order));
            } else if self.at_word() && !self.at_keyword("]]") {
                words.push(self.word()?);
            } else {
                return if (1..=3).contains(&words.len()) {
                    Ok(Condition::Words(words))
                } else {
                    self.unexpected(None)
                };
            }
        }
    }
}
