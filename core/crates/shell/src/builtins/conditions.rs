//! `test`, `[ ]` and `[[ ]]`.

use crate::machine::{Jump, Shell, Status, certain};
use crate::syntax::{Condition, Word, bare_text};
use crate::tools::pattern::{self, Flavour};
use crate::{Data, Dialect, Gap, Presence};

const COMPARISONS: [&str; 6] = ["-eq", "-ne", "-lt", "-le", "-gt", "-ge"];

enum Failure {
    /// Every shell says that it is malformed.
    Wrong(String),
    Lacking,
    Jump(Jump),
}

type Holds = Result<bool, Failure>;

impl Shell<'_> {
    pub(super) fn test(&mut self, name: &str, words: &[&str]) -> Result<Option<i64>, Jump> {
        let operands = if name == "[" { words.strip_suffix(&["]"]) } else { Some(words) };
        match operands.map_or(Err(Failure::Wrong("missing ]".into())), |operands| self.either(operands)) {
            Ok(holds) => Ok(Some(i64::from(!holds))),
            Err(Failure::Wrong(message)) => self.own_error(&format!("{name}: {message}"), 2).map(Some),
            Err(Failure::Lacking) => Ok(None),
            Err(Failure::Jump(jump)) => Err(jump),
        }
    }

    pub fn extended_test(&mut self, condition: &Condition) -> Status {
        match self.holds(condition) {
            Ok(holds) => Ok(i64::from(!holds)),
            Err(Failure::Wrong(message)) => self.own_error(&format!("[[: {message}"), 2),
            Err(Failure::Lacking) => Err(Gap::Syntax("[[ ]]".into()).into()),
            Err(Failure::Jump(jump)) => Err(jump),
        }
    }

    fn holds(&mut self, condition: &Condition) -> Holds {
        match condition {
            Condition::Not(inner) => self.holds(inner).map(|holds| !holds),
            Condition::All(all) => all.iter().try_fold(true, |so_far, next| Ok(so_far && self.holds(next)?)),
            Condition::Any(any) => any.iter().try_fold(false, |so_far, next| Ok(so_far || self.holds(next)?)),
            Condition::Words(words) => match self.compare_words(words).map_err(Failure::Jump)? {
                Some(holds) => Ok(holds),
                None => {
                    let texts = words.iter().map(|word| self.known_text(word)).collect::<Result<Vec<_>, _>>();
                    self.condition(&texts.map_err(Failure::Jump)?.iter().map(String::as_str).collect::<Vec<_>>())
                }
            },
        }
    }

    /// The tests that mean more in `[[ ]]` than in `[ ]`.
    fn compare_words(&mut self, words: &[Word]) -> Result<Option<bool>, Jump> {
        let [left, operator, right] = words else { return Ok(None) };
        Ok(Some(match bare_text(operator).unwrap_or_default() {
            operator @ ("=" | "==" | "!=") => {
                let text = self.known_text(left)?;
                self.matches(&text, right)? == (operator != "!=")
            }
            "=~" => {
                let (text, source) = (self.known_text(left)?, self.regular_expression(right)?);
                let regex = pattern::compile(&source, Flavour::Extended, false).ok_or(Gap::Syntax(source))?;
                self.spend(text.len().saturating_mul(regex.as_str().len()) / 16)?;
                let found = regex.captures(&text);
                let groups = found.iter().flat_map(|found| found.iter());
                let groups = groups.map(|group| Data::known(group.map_or("", |group| group.as_str())));
                self.local.variables.set_items("BASH_REMATCH", groups.collect());
                found.is_some()
            }
            operator if self.is_bash() && COMPARISONS.contains(&operator) => {
                compare_numbers(self.number(left)?, operator, self.number(right)?)
            }
            _ => return Ok(None),
        }))
    }

    /// Conditions joined by `-o` and `-a`.
    fn either(&mut self, operands: &[&str]) -> Holds {
        let is_joined = operands.iter().any(|word| matches!(*word, "-a" | "-o"));
        if !is_joined || matches!(operands, [_] | ["-n" | "-z", _] | [_, "=" | "!=", _]) {
            return self.condition(operands);
        }
        let mut any = false;
        for alternative in operands.split(|word| *word == "-o") {
            let mut all = true;
            for part in alternative.split(|word| *word == "-a") {
                // Shells part ways over how a malformed one is grouped.
                all &= match self.condition(part) {
                    Err(Failure::Wrong(_)) => Err(Failure::Lacking),
                    _ if matches!(part, [] | ["!" | "(" | ")"] | ["!", _]) => Err(Failure::Lacking),
                    holds => holds,
                }?;
            }
            any |= all;
        }
        Ok(any)
    }

    fn condition(&mut self, operands: &[&str]) -> Holds {
        match *operands {
            [] => Ok(false),
            [text] | ["-n", text] => Ok(!text.is_empty()),
            ["-z", text] => Ok(text.is_empty()),
            [left, "=", right] => Ok(left == right),
            [left, "==", right] if self.local.dialect != Dialect::Dash => Ok(left == right),
            [left, "!=", right] => Ok(left != right),
            [left, "<", right] => Ok(left < right),
            [left, ">", right] => Ok(left > right),
            [left, operator, right] if COMPARISONS.contains(&operator) => {
                compare(left, operator, right, self.is_bash())
            }
            ["!", ref rest @ ..] if rest.len() <= 3 => self.condition(rest).map(|holds| !holds),
            ["(", ref inside @ .., ")"] if (1..=3).contains(&inside.len()) => self.condition(inside),
            [operator @ ("-e" | "-f" | "-d" | "-s" | "-r" | "-w"), path] => self.file_test(operator, path),
            ["-t", _] => Ok(self.system.is_interactive()),
            ["-x", path] if !self.run.files.may_run(&self.path(path)) => Ok(false),
            ["-x" | "-L" | "-h", path] if self.run.files.at(&self.path(path)) == Presence::Absent => Ok(false),
            [operator, _] if operator.len() == 2 && operator.starts_with('-') => Err(Failure::Lacking),
            [_, "-nt" | "-ot" | "-ef" | "=~", _] => Err(Failure::Lacking),
            _ if operands.iter().any(|word| matches!(*word, "!" | "(" | ")")) => Err(Failure::Lacking),
            [first, ..] => Err(Failure::Wrong(format!("{first}: unexpected operator"))),
        }
    }

    fn file_test(&mut self, operator: &str, name: &str) -> Holds {
        let path = self.path(name);
        let is_unknown = self.run.files.at(&path) == Presence::Unknown;
        let stated = is_unknown.then(|| self.described(&format!("cat {path}"))).flatten();
        match (operator, self.run.files.at(&path)) {
            _ if name.is_empty() => Ok(false),
            _ if stated.is_some() => Ok(operator != "-d" && stated.is_some_and(|cat| cat.exit_code == 0)),
            (_, Presence::Unknown) => Err(Failure::Jump(Gap::File(name.into()).into())),
            (_, Presence::Absent) | ("-d", Presence::File(_)) | ("-f", Presence::Folder) => Ok(false),
            ("-s", Presence::File(data)) if data.text.is_empty() => certain(data).map(|_| false).map_err(Failure::Jump),
            _ => Ok(true),
        }
    }
}

/// Numbers are decimal here, whatever zeros lead them.
fn compare(left: &str, operator: &str, right: &str, is_bash: bool) -> Holds {
    let complaint = if is_bash { "integer expression expected" } else { "bad number" };
    let number = |text: &str| text.trim().parse::<i64>().map_err(|_| Failure::Wrong(format!("{text}: {complaint}")));
    Ok(compare_numbers(number(left)?, operator, number(right)?))
}

fn compare_numbers(left: i64, operator: &str, right: i64) -> bool {
    match operator {
        "-eq" => left == right,
        "-ne" => left != right,
        "-lt" => left < right,
        "-le" => left <= right,
        "-gt" => left > right,
        _ => left >= right,
    }
}
