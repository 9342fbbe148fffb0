//! `sed`, without its hold space and its branches.

mod script;

use std::rc::Rc;

use super::pattern::{self, Flavour};
use super::{Filter, Flags, Plan, Printed, Refusal, Worked, without_newline};
use script::{Action, Address, Instruction, Piece, Substitution};

#[derive(Clone)]
struct Sed {
    script: Rc<[Instruction]>,
    is_quiet: bool,
    /// For each instruction, whether its range has begun.
    in_range: Vec<bool>,
    number: usize,
    /// A line is held back only if the script asks whether it is the last.
    held: Option<String>,
    /// After `n` or `N`: the instruction that goes on with the next line, and the text that is put before that.
    resumes: Option<(usize, String)>,
    /// The last line printed had no newline.
    owes_newline: bool,
}

pub(super) fn plan(words: &[&str]) -> Worked<Plan> {
    // The suffix of `-i` is attached to it. A tutorial written on macOS gives an empty one as the next word.
    let (mut in_place, mut others) = (None, Vec::new());
    for (index, word) in words.iter().copied().enumerate() {
        let cluster = word.strip_prefix('-').and_then(|letters| letters.split_once('i'));
        match cluster.filter(|(before, _)| before.chars().all(|letter| "nEr".contains(letter))) {
            Some((before, suffix)) => {
                in_place = Some(suffix.to_owned());
                others.extend(Some(&word[..=before.len()]).filter(|_| !before.is_empty()));
            }
            None if word == "--in-place" => in_place = Some(String::new()),
            None if word.is_empty() && index > 0 && words[index - 1] == "-i" => {}
            None => others.push(word),
        }
    }
    let mut flags = Flags::read(&others, "e:|expression n|quiet|silent E|regexp-extended r u|unbuffered")?;
    let scripts = flags.scripts('e');
    if scripts.is_empty() || in_place.is_some() && flags.operands.is_empty() {
        return Err(Refusal::Error(
            if scripts.is_empty() { "no script specified" } else { "no input files" }.into(),
            1,
        ));
    }
    let flavour = if flags.has('E') || flags.has('r') { Flavour::Extended } else { Flavour::Basic };
    let script: Rc<[Instruction]> = script::read(&scripts.join("\n"), flavour)?.into();
    let in_range = vec![false; script.len()];
    let sed =
        Sed { script, is_quiet: flags.has('n'), in_range, number: 0, held: None, resumes: None, owes_newline: false };
    Ok(Plan { in_place, missing_status: 2, ..Plan::new(sed, &flags.operands) })
}

impl Filter for Sed {
    fn line(&mut self, line: &str, printed: &mut Printed) -> Worked {
        let asks_for_last =
            |instruction: &Instruction| instruction.addresses.iter().any(|address| matches!(address, Address::Last));
        if !self.script.iter().any(asks_for_last) {
            return self.cycle(line, false, printed);
        }
        self.held.replace(line.to_owned()).map_or(Ok(()), |held| self.cycle(&held, false, printed))
    }

    fn finish(&mut self, printed: &mut Printed) -> Worked<i64> {
        self.held.take().map_or(Ok(()), |held| self.cycle(&held, true, printed))?;
        printed.out.extend(self.resumes.take().filter(|_| !self.is_quiet).map(|(_, kept)| kept));
        Ok(0)
    }
}

impl Sed {
    fn cycle(&mut self, line: &str, is_last: bool, printed: &mut Printed) -> Worked {
        let (script, has_newline) = (self.script.clone(), line.ends_with('\n'));
        let (mut next, kept) = self.resumes.take().unwrap_or_default();
        let (mut text, mut appended, mut is_shown) = (kept + without_newline(line), Vec::new(), !self.is_quiet);
        self.number += 1;
        while let Some(instruction) = script.get(next) {
            printed.spend(1 + text.len() / 16)?;
            let is_chosen = self.chooses(next, &text, is_last) != instruction.is_negated;
            match (&instruction.action, is_chosen) {
                (Action::Block { end }, false) => next = *end - 1,
                (Action::Block { .. }, true) | (_, false) => {}
                (Action::Substitute(substitution), _) => {
                    if substitution.apply(&mut text, printed)? && substitution.prints {
                        self.emit(&text, has_newline, printed);
                    }
                }
                (Action::Print, _) => self.emit(&text, has_newline, printed),
                (Action::Number, _) => self.emit(&self.number.to_string(), true, printed),
                (Action::Insert(inserted), _) => self.emit(inserted, true, printed),
                (Action::Append(more), _) => appended.push(more),
                (action @ (Action::Delete | Action::Change(_)), _) => {
                    if let (Action::Change(new), false) = (action, self.in_range[next]) {
                        self.emit(new, true, printed);
                    }
                    is_shown = false;
                    break;
                }
                (Action::Next { joins }, _) => {
                    self.resumes = Some((next + 1, if *joins { format!("{text}\n") } else { String::new() }));
                    is_shown &= !joins;
                    break;
                }
                (Action::Quit, _) => {
                    (printed.is_done, self.held) = (true, None);
                    break;
                }
            }
            next += 1;
        }
        if is_shown {
            self.emit(&text, has_newline, printed);
        }
        appended.into_iter().for_each(|more| self.emit(more, true, printed));
        Ok(())
    }

    fn emit(&mut self, text: &str, has_newline: bool, printed: &mut Printed) {
        printed.out.extend([if self.owes_newline { "\n" } else { "" }, text, if has_newline { "\n" } else { "" }]);
        self.owes_newline = !has_newline;
    }

    fn chooses(&mut self, index: usize, text: &str, is_last: bool) -> bool {
        let (number, in_range) = (self.number, &mut self.in_range[index]);
        let fits = |address: &Address| match address {
            Address::Line(line) => *line == number,
            Address::Last => is_last,
            Address::Pattern(regex) => regex.is_match(text),
        };
        let has_passed = |address: &Address| matches!(address, Address::Line(line) if *line <= number);
        match &self.script[index].addresses[..] {
            [] => true,
            [only] => fits(only),
            // With `0,/x/`, the first line may end the range.
            [first, last, ..] if *in_range || number == 1 && matches!(first, Address::Line(0)) => {
                *in_range = !has_passed(last) && !fits(last);
                true
            }
            [first, last, ..] => {
                let begins = fits(first);
                *in_range = begins && !has_passed(last);
                begins
            }
        }
    }
}

impl Substitution {
    /// Whether anything was replaced.
    fn apply(&self, text: &mut String, printed: &mut Printed) -> Worked<bool> {
        printed.spend(pattern::cost(&self.regex, text))?;
        let (mut new, mut end) = (String::new(), None);
        let matches = self.regex.captures_iter(text).skip(self.skipped);
        for found in matches.take(if self.is_global { usize::MAX } else { 1 }) {
            let Some(whole) = found.get(0) else { continue };
            new += &text[end.unwrap_or(0)..whole.start()];
            for piece in &self.replacement {
                let piece = match piece {
                    Piece::Text(text) => text,
                    Piece::Group(group) => found.get(*group).map_or("", |group| group.as_str()),
                };
                printed.spend(1 + piece.len() / 8)?;
                new += piece;
            }
            end = Some(whole.end());
        }
        if let Some(end) = end {
            *text = new + &text[end..];
        }
        Ok(end.is_some())
    }
}
