//! `column -t` and `paste`.

use super::whole::{at_the_end, with_inputs};
use super::{Flags, Plan, Refusal, Worked};
use crate::builtins::{Escapes, unescape};
use crate::limits;

pub(super) fn plan(name: &str, words: &[&str]) -> Worked<Plan> {
    if name == "paste" { paste(words) } else { column(words) }
}

fn column(words: &[&str]) -> Worked<Plan> {
    let flags = Flags::read(words, "t|table s:|separator")?;
    if !flags.has('t') {
        return Err(Refusal::Lacking);
    }
    let separators = flags.value('s').map(str::to_owned);
    at_the_end(&flags.operands, move |text| {
        let rows = text.lines().filter(|line| !line.trim().is_empty()).map(|line| match &separators {
            Some(separators) => Vec::from_iter(line.split(|c| separators.contains(c))),
            None => Vec::from_iter(line.split_whitespace()),
        });
        let (rows, mut widths) = (Vec::from_iter(rows), Vec::<usize>::new());
        for row in &rows {
            widths.resize(widths.len().max(row.len()), 0);
            widths.iter_mut().zip(row).for_each(|(width, cell)| *width = (cell.chars().count() + 2).max(*width));
        }
        if widths.iter().sum::<usize>().saturating_mul(rows.len()) > limits::MAX_SHELL_BYTES {
            return Err(Refusal::Bound);
        }
        let padded = |(cell, width): (&&str, &usize)| (*cell).to_owned() + &" ".repeat(width - cell.chars().count());
        let line =
            |row: &Vec<&str>| row.iter().zip(&widths).map(padded).collect::<String>().trim_end().to_owned() + "\n";
        Ok(rows.iter().map(line).collect())
    })
}

fn paste(words: &[&str]) -> Worked<Plan> {
    let flags = Flags::read(words, "s|serial d:|delimiters")?;
    let (is_serial, joint) = (flags.has('s'), unescape(flags.value('d').unwrap_or("\t"), Escapes::Format).text);
    if joint.chars().count() != 1 || flags.operands.iter().filter(|name| **name == "-").count() > 1 {
        return Err(Refusal::Lacking);
    }
    with_inputs(&flags.operands, move |inputs| {
        let columns: Vec<Vec<&str>> = inputs.iter().map(|input| input.1.split_terminator('\n').collect()).collect();
        if is_serial {
            return Ok(columns.iter().map(|lines| lines.join(&joint) + "\n").collect());
        }
        let height = columns.iter().map(Vec::len).max().unwrap_or(0);
        if height.saturating_mul(columns.len()) > limits::SHELL_TOOL_WORK {
            return Err(Refusal::Bound);
        }
        let row = |at: usize| Vec::from_iter(columns.iter().map(|lines| lines.get(at).copied().unwrap_or_default()));
        Ok((0..height).map(|at| row(at).join(&joint) + "\n").collect())
    })
}
