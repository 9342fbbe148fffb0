//! The tools that deal with each line as it comes: `cat`, `tee`, `head`, `cut`, `tr`, `nl` and `rev`.

use super::flags::with_count_option;
use super::{Filter, Flags, Plan, Printed, Refusal, Worked, whole, without_newline};
use crate::builtins::{Escapes, unescape};

#[derive(Clone)]
struct EachLine<F>(F);

impl<F: FnMut(&str, &mut Printed) + Clone + 'static> Filter for EachLine<F> {
    fn line(&mut self, line: &str, printed: &mut Printed) -> Worked {
        (self.0)(line, printed);
        Ok(())
    }
}

fn each_line(files: &[&str], work: impl FnMut(&str, &mut Printed) + Clone + 'static) -> Worked<Plan> {
    Ok(Plan::new(EachLine(work), files))
}

pub(super) fn plan(name: &str, words: &[&str]) -> Worked<Plan> {
    match name {
        "head" => head(&with_count_option(words)),
        "cut" => cut(words),
        "tr" => translate(words),
        "rev" => each_line(&Flags::read(words, "")?.operands, |line, printed| {
            printed.out.extend(without_newline(line).chars().rev().chain(line.ends_with('\n').then_some('\n')));
        }),
        "nl" => {
            let mut count = 0;
            each_line(&Flags::read(words, "")?.operands, move |line, printed| {
                let text = without_newline(line);
                count += usize::from(!text.is_empty());
                printed.line(&if text.is_empty() { " ".repeat(7) } else { format!("{count:6}\t{text}") });
            })
        }
        "tee" => Flags::read(words, "a|append").and_then(|_| each_line(&[], |line, printed| printed.out += line)),
        _ => {
            let flags = Flags::read(words, "n|number")?;
            let (numbers_lines, mut count) = (flags.has('n'), 0);
            each_line(&flags.operands, move |line, printed| {
                count += 1;
                printed.out += &if numbers_lines { format!("{count:6}\t{line}") } else { line.to_owned() };
            })
        }
    }
}

#[derive(Clone)]
struct Head {
    most: usize,
    counts_bytes: bool,
    has_titles: bool,
    files: usize,
    left: usize,
}

impl Filter for Head {
    fn begin(&mut self, name: &str, printed: &mut Printed) -> Worked {
        if self.has_titles {
            printed.line(&format!("{}==> {name} <==", if self.files > 0 { "\n" } else { "" }));
        }
        (self.files, self.left) = (self.files + 1, self.most);
        Ok(())
    }

    fn line(&mut self, line: &str, printed: &mut Printed) -> Worked {
        let length = if self.counts_bytes || self.left == 0 { line.floor_char_boundary(self.left) } else { line.len() };
        printed.out += &line[..length];
        self.left = self.left.saturating_sub(if self.counts_bytes { line.len() } else { 1 });
        printed.is_done = self.left == 0 && !self.has_titles;
        Ok(())
    }
}

fn head(words: &[&str]) -> Worked<Plan> {
    let flags = Flags::read(words, "n:|lines c:|bytes")?;
    if let Some(dropped) = flags.value('n').and_then(|count| count.strip_prefix('-')?.parse::<usize>().ok()) {
        return whole::at_the_end(&flags.operands, move |text| {
            let lines: Vec<&str> = text.split_inclusive('\n').collect();
            Ok(lines[..lines.len().saturating_sub(dropped)].concat())
        });
    }
    let most = flags.number('c')?.or(flags.number('n')?).unwrap_or(10);
    let head = Head { most, counts_bytes: flags.has('c'), has_titles: flags.operands.len() > 1, files: 0, left: 0 };
    Ok(Plan::new(head, &flags.operands))
}

fn cut(words: &[&str]) -> Worked<Plan> {
    let flags = Flags::read(words, "d:|delimiter f:|fields c:|characters s|only-delimited")?;
    let wrong = |message: &str| Refusal::Error(message.to_owned(), 1);
    let list = flags
        .value('f')
        .or(flags.value('c'))
        .ok_or_else(|| wrong("you must specify a list of bytes, characters, or fields"))?;
    let range = |part: &str| {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let end =
            |text: &str, open| if text.is_empty() { Some(open) } else { text.parse::<usize>().ok().filter(|n| *n > 0) };
        Some(end(first, 1)?..=end(last, usize::MAX)?).filter(|range| !range.is_empty() && !part.is_empty())
    };
    let ranges: Vec<_> =
        list.split(',').take(256).map(range).collect::<Option<_>>().ok_or_else(|| wrong("invalid field value"))?;
    let delimiter = flags.value('d').unwrap_or("\t").parse::<char>();
    let delimiter = delimiter.map_err(|_| wrong("the delimiter must be a single character"))?;
    let (by_field, only_delimited) = (flags.has('f'), flags.has('s'));
    each_line(&flags.operands, move |line, printed| {
        let (line, is_kept) = (without_newline(line), |place: &usize| ranges.iter().any(|range| range.contains(place)));
        if !by_field {
            printed
                .line(&(1..).zip(line.chars()).filter(|(place, _)| is_kept(place)).map(|(_, c)| c).collect::<String>());
        } else if line.contains(delimiter) {
            let kept = (1..).zip(line.split(delimiter)).filter(|(place, _)| is_kept(place));
            printed.line(&kept.map(|(_, field)| field).collect::<Vec<_>>().join(&delimiter.to_string()));
        } else if !only_delimited {
            printed.line(line);
        }
    })
}

/// The characters of one of `tr`'s sets, in order. It works on bytes, so only ASCII means the same here.
fn set(text: &str) -> Worked<Vec<char>> {
    let classes = [
        ("[:lower:]", "a-z"),
        ("[:upper:]", "A-Z"),
        ("[:digit:]", "0-9"),
        ("[:alpha:]", "A-Za-z"),
        ("[:alnum:]", "0-9A-Za-z"),
        ("[:space:]", "\t-\r "),
        ("[:blank:]", "\t "),
    ];
    let text = classes.iter().fold(text.to_owned(), |text, (name, ranges)| text.replace(name, ranges));
    let text = unescape(&text, Escapes::Format);
    if text.doubt.is_some() || !text.text.is_ascii() || text.text.contains("[:") || text.text.len() > 256 {
        return Err(Refusal::Lacking);
    }
    let (mut rest, mut set) = (text.text.as_bytes(), Vec::new());
    while let [first, tail @ ..] = rest {
        let (last, tail) = if let [b'-', last, tail @ ..] = tail { (last, tail) } else { (first, tail) };
        set.extend((*first..=*last).map(char::from));
        rest = tail;
    }
    Ok(set)
}

fn translate(words: &[&str]) -> Worked<Plan> {
    let flags = Flags::leading(words, "d|delete s|squeeze-repeats c|complement")?;
    let (deletes, squeezes, complements) = (flags.has('d'), flags.has('s'), flags.has('c'));
    let (from, to) = match flags.operands[..] {
        [from] if deletes != squeezes => (set(from)?, Vec::new()),
        [from, to] if !deletes && !to.is_empty() => (set(from)?, set(to)?),
        [] | [_] => return Err(Refusal::Error("missing operand".into(), 1)),
        _ => return Err(Refusal::Lacking),
    };
    let mut last = None;
    each_line(&[], move |line, printed| {
        for c in line.chars() {
            let place = from.iter().rposition(|listed| *listed == c);
            let is_chosen = place.is_some() != complements;
            let replacement = place.and_then(|place| to.get(place)).or(to.last()).filter(|_| is_chosen);
            let new = replacement.copied().unwrap_or(c);
            let is_squeezed =
                squeezes && last == Some(new) && if to.is_empty() { is_chosen } else { to.contains(&new) };
            if !(deletes && is_chosen || is_squeezed) {
                printed.out.push(new);
                last = Some(new);
            }
        }
    })
}
