//! The options of a Unix tool.

use super::{Refusal, Worked};

pub(crate) struct Flags<'a> {
    /// Each under its letter, with its value.
    given: Vec<(char, &'a str)>,
    pub operands: Vec<&'a str>,
}

impl<'a> Flags<'a> {
    /// `known` lists the options, as `n:|lines q`: a letter, a colon if it takes a value, and its long names.
    /// Options may follow operands, as in GNU's tools.
    pub fn read(words: &[&'a str], known: &str) -> Worked<Flags<'a>> {
        Flags::parse(words, known, false)
    }

    /// For a tool whose operands are another command, with options of its own.
    pub fn leading(words: &[&'a str], known: &str) -> Worked<Flags<'a>> {
        Flags::parse(words, known, true)
    }

    fn parse(words: &[&'a str], known: &str, stops_at_operand: bool) -> Worked<Flags<'a>> {
        let describe = |entry: Option<&str>| {
            let entry = entry.ok_or(Refusal::Lacking)?;
            Ok((entry.chars().next().unwrap_or_default(), entry.contains(':')))
        };
        let (mut flags, mut words) = (Flags { given: Vec::new(), operands: Vec::new() }, words.iter().copied());
        while let Some(word) = words.next() {
            if word == "--" || stops_at_operand && !word.starts_with('-') {
                flags.operands.extend([word].into_iter().filter(|word| *word != "--").chain(words.by_ref()));
            } else if let Some(long) = word.strip_prefix("--") {
                let (name, value) = long.split_once('=').map_or((long, None), |(name, value)| (name, Some(value)));
                let (letter, has_value) =
                    describe(known.split(' ').find(|entry| entry.split('|').skip(1).any(|long| long == name)))?;
                let value =
                    if has_value { value.or_else(|| words.next()).ok_or_else(|| needs_value(name))? } else { "" };
                flags.given.push((letter, value));
            } else if let Some(letters) = word.strip_prefix('-').filter(|letters| !letters.is_empty()) {
                for (at, typed) in letters.char_indices() {
                    let (letter, has_value) = describe(known.split(' ').find(|entry| entry.starts_with(typed)))?;
                    if has_value {
                        let value = Some(&letters[at + 1..]).filter(|rest| !rest.is_empty()).or_else(|| words.next());
                        flags.given.push((letter, value.ok_or_else(|| needs_value(&letters[at..]))?));
                        break;
                    }
                    flags.given.push((letter, ""));
                }
            } else {
                flags.operands.push(word);
            }
        }
        Ok(flags)
    }

    pub fn has(&self, letter: char) -> bool {
        self.value(letter).is_some()
    }

    pub fn values(&self, letter: char) -> impl Iterator<Item = &'a str> {
        self.given.iter().filter(move |given| given.0 == letter).map(|given| given.1)
    }

    pub fn value(&self, letter: char) -> Option<&'a str> {
        self.values(letter).last()
    }

    pub fn number(&self, letter: char) -> Worked<Option<usize>> {
        let read = |text: &str| text.parse::<u32>().map_err(|_| Refusal::Error(format!("invalid number: '{text}'"), 1));
        Ok(self.value(letter).map(read).transpose()?.map(|number| number as usize))
    }

    /// The values of an option that gives a script or a pattern, or else the first operand.
    pub fn scripts(&mut self, letter: char) -> Vec<&'a str> {
        let given: Vec<_> = self.values(letter).collect();
        if given.is_empty() && !self.operands.is_empty() { vec![self.operands.remove(0)] } else { given }
    }
}

fn needs_value(option: &str) -> Refusal {
    Refusal::Error(format!("option requires an argument -- '{option}'"), 2)
}

/// `head -5` is `head -n 5`.
pub(super) fn with_count_option<'a>(words: &[&'a str]) -> Vec<&'a str> {
    let count = words.first().and_then(|word| word.strip_prefix('-')).filter(|count| count.parse::<u32>().is_ok());
    count.map_or_else(|| words.to_vec(), |count| [&["-n", count], &words[1..]].concat())
}
