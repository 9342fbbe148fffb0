//! The tools that print once they have read all: `sort`, `uniq`, `tail`, `tac`, `wc`, `base64` and `sha256sum`.

use std::cmp::Ordering;
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha2::{Digest, Sha256};

use super::flags::with_count_option;
use super::{Filter, Flags, Plan, Printed, Refusal, Worked};

/// The name and the text of each input.
pub(super) type Inputs = [(String, String)];

#[derive(Clone)]
struct Whole {
    inputs: Vec<(String, String)>,
    work: Rc<Work>,
}

type Work = dyn Fn(&Inputs) -> Worked<String>;

impl Filter for Whole {
    fn begin(&mut self, name: &str, _: &mut Printed) -> Worked {
        self.inputs.push((name.to_owned(), String::new()));
        Ok(())
    }

    fn line(&mut self, line: &str, _: &mut Printed) -> Worked {
        let Some((_, text)) = self.inputs.last_mut() else { return Ok(()) };
        text.push_str(line);
        if text.len() > crate::limits::MAX_SHELL_BYTES { Err(Refusal::Bound) } else { Ok(()) }
    }

    fn finish(&mut self, printed: &mut Printed) -> Worked<i64> {
        printed.out = (self.work)(&self.inputs)?;
        Ok(0)
    }
}

pub(super) fn with_inputs(files: &[&str], work: impl Fn(&Inputs) -> Worked<String> + 'static) -> Worked<Plan> {
    Ok(Plan::new(Whole { inputs: Vec::new(), work: Rc::new(work) }, files))
}

/// For a tool that is followed with one input only.
pub(super) fn at_the_end(files: &[&str], work: impl Fn(&str) -> Worked<String> + 'static) -> Worked<Plan> {
    if files.len() > 1 {
        return Err(Refusal::Lacking);
    }
    with_inputs(files, move |inputs| work(inputs.first().map_or("", |input| &input.1)))
}

pub(super) fn plan(name: &str, words: &[&str]) -> Worked<Plan> {
    match name {
        "sort" => sort(words),
        "uniq" => unique(words),
        "tail" => tail(&with_count_option(words)),
        "wc" => count(words),
        "base64" => base64(words),
        "sha256sum" => with_inputs(&Flags::read(words, "")?.operands, |inputs| {
            let row = |(name, text): &(String, String)| {
                let digest: String = Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect();
                format!("{digest}  {}\n", if name.is_empty() { "-" } else { name })
            };
            Ok(inputs.iter().map(row).collect())
        }),
        _ => at_the_end(&Flags::read(words, "")?.operands, |text| Ok(text.split_inclusive('\n').rev().collect())),
    }
}

/// One `-k`: from a field to a field, counted from 1.
struct Key {
    first: usize,
    last: usize,
    is_numeric: bool,
    is_reversed: bool,
}

impl Key {
    /// Without a separator, the blanks before a field belong to it.
    fn of<'a>(&self, line: &'a str, separator: Option<char>) -> &'a str {
        let ends: Vec<usize> = match separator {
            Some(separator) => line.match_indices(separator).map(|(at, _)| at).collect(),
            None => line
                .match_indices([' ', '\t'])
                .map(|(at, _)| at)
                .filter(|at| *at > 0 && !line[..*at].ends_with([' ', '\t']))
                .collect(),
        };
        let after_field =
            |field: usize| ends.get(field - 1).map_or(line.len(), |end| end + separator.map_or(0, char::len_utf8));
        let start = if self.first > 1 { after_field(self.first - 1) } else { 0 };
        line.get(start..ends.get(self.last - 1).copied().unwrap_or(line.len())).unwrap_or_default()
    }
}

/// The number with which a text begins, or 0.
pub(super) fn leading_number(text: &str) -> f64 {
    let text = text.trim_start();
    let length = text.find(|c: char| !c.is_ascii_digit() && !"-.".contains(c)).unwrap_or(text.len());
    (0..=length.min(64)).rev().find_map(|end| text[..end].parse().ok()).unwrap_or(0.0)
}

/// Runs of digits go by their value, so `v1.9` comes before `v1.10`.
pub fn by_version(one: &str, other: &str) -> Ordering {
    let runs = |text: &str| {
        let runs = text.as_bytes().chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit());
        let weighed = runs
            .map(|run| (!run[0].is_ascii_digit(), if run[0].is_ascii_digit() { run.len() } else { 0 }, run.to_vec()));
        weighed.collect::<Vec<_>>()
    };
    runs(one).cmp(&runs(other))
}

/// In the order of bytes, as in the C locale.
fn sort(words: &[&str]) -> Worked<Plan> {
    let flags = Flags::read(words, "n|numeric-sort r|reverse u|unique V|version-sort k:|key t:|field-separator")?;
    let by_text: fn(&str, &str) -> Ordering = if flags.has('V') { by_version } else { str::cmp };
    let (is_numeric, is_reversed, is_unique) = (flags.has('n'), flags.has('r'), flags.has('u'));
    let key = |text: &str| {
        let fields = text.replace(['n', 'r'], "");
        let field = |text: &str| text.parse::<u16>().ok().filter(|field| *field > 0).map(usize::from);
        let (first, last) =
            fields.split_once(',').map_or((field(&fields), Some(usize::MAX)), |(a, b)| (field(a), field(b)));
        let (is_numeric, is_reversed) =
            if fields == text { (is_numeric, is_reversed) } else { (text.contains('n'), text.contains('r')) };
        Some(Key { first: first?, last: last?, is_numeric, is_reversed })
    };
    let mut keys: Vec<Key> = flags.values('k').take(16).map(key).collect::<Option<_>>().ok_or(Refusal::Lacking)?;
    keys.extend(key("1").filter(|_| keys.is_empty()));
    let separator = flags.value('t').map(|text| text.parse().map_err(|_| Refusal::Lacking)).transpose()?;
    let plan = with_inputs(&flags.operands, move |inputs| {
        let lines = inputs.iter().flat_map(|input| input.1.split_terminator('\n'));
        let mut lines: Vec<(Vec<&str>, &str)> =
            lines.map(|line| (keys.iter().map(|key| key.of(line, separator)).collect(), line)).collect();
        let turned = |order: Ordering, is_reversed| if is_reversed { order.reverse() } else { order };
        let by_keys = |one: &[&str], other: &[&str]| {
            let orders = keys.iter().zip(one.iter().zip(other)).map(|(key, (one, other))| {
                let by_number = || (leading_number(one) + 0.0).total_cmp(&(leading_number(other) + 0.0));
                turned(if key.is_numeric { by_number() } else { by_text(one, other) }, key.is_reversed)
            });
            orders.fold(Ordering::Equal, Ordering::then)
        };
        let last_resort =
            |one: &str, other: &str| if is_unique { Ordering::Equal } else { turned(one.cmp(other), is_reversed) };
        lines.sort_by(|one, other| by_keys(&one.0, &other.0).then_with(|| last_resort(one.1, other.1)));
        lines.dedup_by(|one, other| is_unique && by_keys(&one.0, &other.0).is_eq());
        Ok(lines.iter().map(|(_, line)| format!("{line}\n")).collect())
    });
    Ok(Plan { missing_status: 2, ..plan? })
}

fn unique(words: &[&str]) -> Worked<Plan> {
    let flags = Flags::read(words, "c|count d|repeated u|unique")?;
    let (counts, only_repeated, only_single) = (flags.has('c'), flags.has('d'), flags.has('u'));
    at_the_end(&flags.operands, move |text| {
        let lines: Vec<&str> = text.split_terminator('\n').collect();
        let runs = lines.chunk_by(|one, other| one == other);
        let kept = runs.filter(|run| if run.len() > 1 { !only_single } else { !only_repeated });
        Ok(kept
            .map(|run| if counts { format!("{:7} {}\n", run.len(), run[0]) } else { format!("{}\n", run[0]) })
            .collect())
    })
}

fn tail(words: &[&str]) -> Worked<Plan> {
    let flags = Flags::read(words, "n:|lines c:|bytes")?;
    let from = flags.value('n').and_then(|count| count.strip_prefix('+')?.parse::<usize>().ok());
    let (lines, bytes) = (flags.number('n')?.unwrap_or(10), flags.number('c')?);
    at_the_end(&flags.operands, move |text| {
        if let Some(bytes) = bytes {
            return Ok(text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..].to_owned());
        }
        let all = text.split_inclusive('\n');
        let skipped = from.map_or(all.clone().count().saturating_sub(lines), |from| from.saturating_sub(1));
        Ok(all.skip(skipped).collect())
    })
}

fn count(words: &[&str]) -> Worked<Plan> {
    let flags = Flags::read(words, "l|lines w|words m|chars c|bytes")?;
    let mut chosen: Vec<char> = "lwmc".chars().filter(|letter| flags.has(*letter)).collect();
    chosen.extend(if chosen.is_empty() { "lwc" } else { "" }.chars());
    with_inputs(&flags.operands, move |inputs| {
        let total = ("total".to_owned(), inputs.iter().map(|input| input.1.as_str()).collect::<String>());
        let width = match inputs {
            [_] if chosen.len() == 1 => 1,
            _ if inputs.iter().any(|input| input.0.is_empty()) => 7,
            _ => total.1.len().to_string().len(),
        };
        let row = |(name, text): &(String, String)| {
            let counts = chosen.iter().map(|letter| match letter {
                'l' => text.matches('\n').count(),
                'w' => text.split_ascii_whitespace().count(),
                'm' => text.chars().count(),
                _ => text.len(),
            });
            let cells = counts.map(|count| format!("{count:width$}")).chain((!name.is_empty()).then(|| name.clone()));
            cells.collect::<Vec<_>>().join(" ") + "\n"
        };
        Ok(inputs.iter().chain((inputs.len() > 1).then_some(&total)).map(row).collect())
    })
}

fn base64(words: &[&str]) -> Worked<Plan> {
    let flags = Flags::read(words, "d|decode D w:|wrap")?;
    let (decodes, width) = (flags.has('d') || flags.has('D'), flags.number('w')?.unwrap_or(76));
    at_the_end(&flags.operands, move |text| {
        if decodes {
            let bytes =
                STANDARD.decode(text.replace('\n', "")).map_err(|_| Refusal::Error("invalid input".into(), 1))?;
            return String::from_utf8(bytes).map_err(|_| Refusal::Lacking);
        }
        let encoded = STANDARD.encode(text);
        if width == 0 {
            return Ok(encoded);
        }
        Ok(encoded.as_bytes().chunks(width).map(|line| String::from_utf8_lossy(line) + "\n").collect())
    })
}
