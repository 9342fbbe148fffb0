//! `grep`.

use std::collections::VecDeque;
use std::rc::Rc;

use regex_lite::Regex;

use super::pattern::{self, Flavour};
use super::{Filter, Flags, Plan, Printed, Refusal, Worked, without_newline};

const OPTIONS: &str = "e:|regexp i|ignore-case v|invert-match c|count q|quiet|silent o|only-matching n|line-number \
    w|word-regexp x|line-regexp s|no-messages l|files-with-matches h|no-filename H|with-filename r|recursive R m:|max-count \
    A:|after-context B:|before-context C:|context E|extended-regexp F|fixed-strings P|perl-regexp a|text|color|colour|line-buffered";

#[derive(Clone, Copy, PartialEq)]
enum Show {
    Lines,
    Matches,
    Count,
    Names,
    Nothing,
}

struct Search {
    regex: Regex,
    inverts: bool,
    show: Show,
    shows_names: bool,
    shows_numbers: bool,
    most: usize,
    before: usize,
    after: usize,
}

#[derive(Clone)]
struct Grep {
    search: Rc<Search>,
    file: Option<File>,
    has_found: bool,
}

#[derive(Clone, Default)]
struct File {
    name: String,
    number: usize,
    found: usize,
    /// The lines that a match would show before it.
    earlier: VecDeque<String>,
    owed_lines: usize,
    last_shown: Option<usize>,
}

pub(super) fn plan(name: &str, words: &[&str]) -> Worked<Plan> {
    let mut flags = Flags::read(words, OPTIONS)?;
    let patterns = flags.scripts('e');
    if patterns.is_empty() {
        return Err(Refusal::Error("usage: grep [OPTION]... PATTERNS [FILE]...".into(), 2));
    }
    let flavour = match name {
        _ if name == "fgrep" || flags.has('F') => Flavour::Fixed,
        _ if name == "egrep" || flags.has('E') => Flavour::Extended,
        _ if flags.has('P') => Flavour::Perl,
        _ => Flavour::Basic,
    };
    let translated = patterns.iter().flat_map(|text| text.split('\n')).map(|text| pattern::translate(text, flavour));
    let any = translated.collect::<Option<Vec<_>>>().ok_or(Refusal::Lacking)?.join("|");
    let source = match (flags.has('x'), flags.has('w')) {
        (true, _) => format!("^({any})$"),
        (_, true) => format!(r"\b{{start-half}}({any})\b{{end-half}}"),
        _ => any,
    };
    let shows = [('q', Show::Nothing), ('l', Show::Names), ('c', Show::Count), ('o', Show::Matches)];
    let (descends, around) = (flags.has('r') || flags.has('R'), flags.number('C')?.unwrap_or(0));
    if descends && flags.operands.is_empty() {
        flags.operands.push(".");
    }
    let search = Search {
        regex: pattern::compile(&source, Flavour::Perl, flags.has('i')).ok_or(Refusal::Lacking)?,
        inverts: flags.has('v'),
        show: shows.into_iter().find(|(letter, _)| flags.has(*letter)).map_or(Show::Lines, |(_, show)| show),
        shows_names: !flags.has('h') && (flags.has('H') || descends || flags.operands.len() > 1),
        shows_numbers: flags.has('n'),
        most: flags.number('m')?.unwrap_or(usize::MAX),
        before: flags.number('B')?.unwrap_or(around),
        after: flags.number('A')?.unwrap_or(around),
    };
    let grep = Grep { search: Rc::new(search), file: None, has_found: false };
    Ok(Plan {
        judges: true,
        missing_status: 2,
        descends,
        hides_missing: flags.has('s'),
        ..Plan::new(grep, &flags.operands)
    })
}

impl File {
    fn show(&mut self, search: &Search, number: usize, mark: char, text: &str, printed: &mut Printed) {
        if search.before + search.after > 0 && self.last_shown.is_some_and(|last| last + 1 < number) {
            printed.line("--");
        }
        self.last_shown = Some(number);
        let name = if search.shows_names { format!("{}{mark}", self.name) } else { String::new() };
        let number = if search.shows_numbers { format!("{number}{mark}") } else { String::new() };
        printed.line(&format!("{name}{number}{text}"));
    }
}

impl Grep {
    fn end_file(&mut self, printed: &mut Printed) {
        match (self.file.take(), self.search.show) {
            (Some(file), Show::Count) if self.search.shows_names => {
                printed.line(&format!("{}:{}", file.name, file.found))
            }
            (Some(file), Show::Count) => printed.line(&file.found.to_string()),
            (Some(file), Show::Names) if file.found > 0 => printed.line(&file.name),
            _ => {}
        }
    }
}

impl Filter for Grep {
    fn begin(&mut self, name: &str, printed: &mut Printed) -> Worked {
        self.end_file(printed);
        self.file =
            Some(File { name: if name.is_empty() { "(standard input)" } else { name }.into(), ..File::default() });
        Ok(())
    }

    fn line(&mut self, line: &str, printed: &mut Printed) -> Worked {
        let (search, file, line) = (&*self.search, self.file.get_or_insert_default(), without_newline(line));
        printed.spend(pattern::cost(&search.regex, line))?;
        file.number += 1;
        let is_found = file.found < search.most && search.regex.is_match(line) != search.inverts;
        file.found += usize::from(is_found);
        self.has_found |= is_found;
        match search.show {
            Show::Lines if is_found => {
                for (number, earlier) in (file.number - file.earlier.len()..).zip(std::mem::take(&mut file.earlier)) {
                    file.show(search, number, '-', &earlier, printed);
                }
                file.show(search, file.number, ':', line, printed);
                file.owed_lines = search.after;
            }
            Show::Lines if file.owed_lines > 0 => {
                file.owed_lines -= 1;
                file.show(search, file.number, '-', line, printed);
            }
            Show::Lines => {
                file.earlier.push_back(line.to_owned());
                file.earlier.drain(..file.earlier.len().saturating_sub(search.before));
            }
            Show::Matches if is_found => {
                for found in search.regex.find_iter(line).filter(|found| !found.is_empty()) {
                    file.show(search, file.number, ':', found.as_str(), printed);
                }
            }
            _ => {}
        }
        let has_enough = file.found == search.most && file.owed_lines == 0 && !search.shows_names;
        printed.is_done = has_enough || is_found && search.show == Show::Nothing;
        Ok(())
    }

    fn finish(&mut self, printed: &mut Printed) -> Worked<i64> {
        self.end_file(printed);
        Ok(i64::from(!self.has_found))
    }
}
