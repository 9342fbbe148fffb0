//! `diff` and `cmp`, for two files.

use std::ops::Range;

use similar::{DiffTag, TextDiff};

use super::{Filter, Flags, Plan, Printed, Refusal, Worked};

#[derive(Clone, Copy)]
enum Show {
    Changes,
    Unified,
    Whether,
    FirstByte,
    Nothing,
}

#[derive(Clone)]
struct Comparison {
    show: Show,
    /// Each with its name.
    texts: Vec<(String, String)>,
}

pub(super) fn plan(name: &str, words: &[&str]) -> Worked<Plan> {
    let flags = Flags::read(words, if name == "cmp" { "s|silent|quiet" } else { "u|unified q|brief a|text|color" })?;
    if flags.operands.len() != 2 {
        return Err(Refusal::Error("missing operand".into(), 2));
    }
    let usual = if name == "cmp" { Show::FirstByte } else { Show::Changes };
    let shows = [('s', Show::Nothing), ('q', Show::Whether), ('u', Show::Unified)];
    let show = shows.into_iter().find(|(letter, _)| flags.has(*letter)).map_or(usual, |(_, show)| show);
    Ok(Plan { judges: true, missing_status: 2, ..Plan::new(Comparison { show, texts: Vec::new() }, &flags.operands) })
}

impl Filter for Comparison {
    fn begin(&mut self, name: &str, _: &mut Printed) -> Worked {
        self.texts.push((if name.is_empty() { "-" } else { name }.to_owned(), String::new()));
        Ok(())
    }

    fn line(&mut self, line: &str, _: &mut Printed) -> Worked {
        let Some((_, text)) = self.texts.last_mut() else { return Ok(()) };
        text.push_str(line);
        if text.len() > crate::limits::SHELL_FILE_BYTES { Err(Refusal::Bound) } else { Ok(()) }
    }

    fn finish(&mut self, printed: &mut Printed) -> Worked<i64> {
        let [(old_name, old), (new_name, new)] = &self.texts[..] else { return Ok(2) };
        if old == new {
            return Ok(0);
        }
        match self.show {
            Show::Nothing => {}
            Show::Whether => printed.line(&format!("Files {old_name} and {new_name} differ")),
            Show::FirstByte => {
                let same = Vec::from_iter(old.bytes().zip(new.bytes()).take_while(|(one, other)| one == other));
                let line = 1 + same.iter().filter(|(byte, _)| *byte == b'\n').count();
                printed.line(&format!("{old_name} {new_name} differ: byte {}, line {line}", same.len() + 1));
            }
            Show::Changes | Show::Unified => {
                printed.spend(old.lines().count().saturating_mul(new.lines().count()) / 16)?;
                let diff = TextDiff::from_lines(old.as_str(), new.as_str());
                printed.out = match self.show {
                    Show::Unified => diff.unified_diff().header(old_name, new_name).to_string(),
                    _ => changes(&diff),
                };
            }
        }
        Ok(1)
    }
}

/// The format that `diff` has unless it is asked for another.
fn changes(diff: &TextDiff<'_, '_, '_, str>) -> String {
    let numbers = |lines: &Range<usize>| match lines.len() {
        0 | 1 => lines.end.to_string(),
        _ => format!("{},{}", lines.start + 1, lines.end),
    };
    let marked = |mark: char, lines: &[&str]| {
        let ending = |line: &str| if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
        lines.iter().map(|line| format!("{mark} {line}{}", ending(line))).collect::<String>()
    };
    let mut text = String::new();
    for (tag, old, new) in diff.ops().iter().map(|operation| operation.as_tag_tuple()) {
        let (letter, between) = match tag {
            DiffTag::Equal => continue,
            DiffTag::Delete => ('d', ""),
            DiffTag::Insert => ('a', ""),
            DiffTag::Replace => ('c', "---\n"),
        };
        text += &format!("{}{letter}{}\n", numbers(&old), numbers(&new));
        text += &(marked('<', &diff.old_slices()[old]) + between + &marked('>', &diff.new_slices()[new]));
    }
    text
}
