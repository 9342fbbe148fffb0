//! `test` and `[ ]`.

use crate::machine::{Jump, Shell, certain};
use crate::{Dialect, Presence, ShellGap};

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
            Err(Failure::Wrong(message)) => self.complain(&format!("sh: {name}: {message}"), 2).map(Some),
            Err(Failure::Lacking) => Ok(None),
            Err(Failure::Jump(_)) if self.described(name).is_some() => Ok(None),
            Err(Failure::Jump(jump)) => Err(jump),
        }
    }

    /// Conditions joined by `-o` and `-a`.
    fn either(&self, operands: &[&str]) -> Holds {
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

    fn condition(&self, operands: &[&str]) -> Holds {
        match *operands {
            [] => Ok(false),
            [text] | ["-n", text] => Ok(!text.is_empty()),
            ["-z", text] => Ok(text.is_empty()),
            [left, "=", right] => Ok(left == right),
            [left, "==", right] if self.local.dialect != Dialect::Dash => Ok(left == right),
            [left, "!=", right] => Ok(left != right),
            [left, "<", right] => Ok(left < right),
            [left, ">", right] => Ok(left > right),
            [left, operator, right] if COMPARISONS.contains(&operator) => compare(left, operator, right),
            ["!", ref rest @ ..] if rest.len() <= 3 => self.condition(rest).map(|holds| !holds),
            ["(", ref inside @ .., ")"] if (1..=3).contains(&inside.len()) => self.condition(inside),
            [operator @ ("-e" | "-f" | "-d" | "-s"), path] => self.file_test(operator, path),
            [operator, _] if operator.len() == 2 && operator.starts_with('-') => Err(Failure::Lacking),
            [_, "-nt" | "-ot" | "-ef" | "=~", _] => Err(Failure::Lacking),
            _ if operands.iter().any(|word| matches!(*word, "!" | "(" | ")")) => Err(Failure::Lacking),
            [first, ..] => Err(Failure::Wrong(format!("{first}: unexpected operator"))),
        }
    }

    fn file_test(&self, operator: &str, name: &str) -> Holds {
        match (operator, self.run.files.at(&self.path(name))) {
            _ if name.is_empty() => Ok(false),
            (_, Presence::Unknown) => Err(Failure::Jump(ShellGap::File(name.into()).into())),
            (_, Presence::Absent) | ("-d", Presence::File(_)) | ("-f", Presence::Folder) => Ok(false),
            ("-s", Presence::File(data)) if data.text.is_empty() => certain(data).map(|_| false).map_err(Failure::Jump),
            _ => Ok(true),
        }
    }
}

/// Numbers are decimal here, whatever zeros lead them.
fn compare(left: &str, operator: &str, right: &str) -> Holds {
    let number = |text: &str| text.trim().parse::<i64>().map_err(|_| Failure::Wrong(format!("{text}: bad number")));
    let (left, right) = (number(left)?, number(right)?);
    Ok(match operator {
        "-eq" => left == right,
        "-ne" => left != right,
        "-lt" => left < right,
        "-le" => left <= right,
        "-gt" => left > right,
        _ => left >= right,
    })
}
