//! The lists of fields, one `fields.txt` in each kind's folder. A field is unsupported until it is listed.
//!
//! `[Name] Base` opens a group that adds to another. A kind's group has the kind's name, and `Object` as its base.
//! Each further line is a sign and any number of paths:
//!
//! | Sign | The fields are |
//! |---|---|
//! | `+` | simulated, and have methods in [`crate::views`] |
//! | `-` | inert: a real cluster would end the same without them |
//! | `~` | unsupported, but cannot change how anything ends |
//! | `!` | unsupported, though the base lists them |
//!
//! Lists do not show in a path, and `*` is any key. A field or a group with nothing listed below it speaks for all
//! that it contains. After a simulated path may come, in this order:
//!
//! | Mark | Means |
//! |---|---|
//! | `?` | absent differs from empty, so a string or a flag reads as an `Option` |
//! | `:type` | its type in the schema tables, where the API server leaves it open |
//! | `@Group` | that group lists what is inside, and is its view |
//! | `=module::Enum` | it reads as that enum of [`crate::words!`] |
//!
//! After an unsupported path, `=a|b` names values that change nothing, such as its default. They pass quietly.
//!
//! The build script shares this file, so it uses nothing but `std` and `crate::tables`.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Support {
    Simulated,
    /// Accepted quietly: a real cluster would end the same without it.
    Inert,
    /// Accepted with a notice, and not modelled. Whatever could end differently for it holds still and asks.
    Unsupported,
}

#[derive(Debug)]
pub struct Entry {
    /// The group that lists it.
    pub group: &'static str,
    pub path: &'static str,
    /// `None` at the top of the group. Every lookup compares it, and glibc's `memcmp` can be very slow on `""`.
    pub parent: Option<&'static str>,
    pub key: &'static str,
    pub support: Support,
    pub is_harmless: bool,
    pub is_optional: bool,
    pub schema: Option<&'static str>,
    pub inside: Option<&'static str>,
    pub words: Option<&'static str>,
}

#[derive(Debug)]
pub struct Group {
    pub name: &'static str,
    base_name: &'static str,
    base: OnceLock<Option<&'static Group>>,
    lines: &'static str,
    entries: OnceLock<Vec<Entry>>,
}

/// The build script puts it in place of the line break and `[` that open a group: one character is found far sooner.
pub const GROUP_START: char = '\u{c}';

static GROUPS: LazyLock<BTreeMap<&str, Group>> =
    LazyLock::new(|| sections(crate::tables::fields()).map(|group| (group.name, group)).collect());

/// The groups of a text, in its order.
pub fn sections(text: &'static str) -> impl Iterator<Item = Group> {
    text.split(GROUP_START).skip(1).filter_map(|section| {
        let (head, lines) = section.split_once('\n').unwrap_or((section, ""));
        let (name, base) = head.split_once(']')?;
        Some(Group { name, base_name: base.trim(), base: OnceLock::new(), lines, entries: OnceLock::new() })
    })
}

impl Group {
    pub fn named(name: &str) -> Option<&'static Self> {
        GROUPS.get(name)
    }

    pub fn all() -> impl Iterator<Item = &'static Self> {
        GROUPS.values()
    }

    pub fn base_name(&self) -> &'static str {
        self.base_name
    }

    /// Itself, its base, that one's base and so on.
    pub fn lineage(&'static self) -> impl Iterator<Item = &'static Self> {
        std::iter::successors(Some(self), |group| *group.base.get_or_init(|| Self::named(group.base_name)))
    }

    /// Whether it describes a whole object, of the kind that it is named after.
    pub fn is_kind(&'static self) -> bool {
        self.lineage().skip(1).any(|group| group.name == "Object")
    }

    /// Each line's first word and the rest.
    pub fn lines(&self) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
        self.lines.lines().filter_map(|line| line.split_once(' '))
    }

    /// Its own entries, without those of its base.
    pub fn entries(&self) -> &[Entry] {
        self.entries.get_or_init(|| {
            let words = self.lines().flat_map(|(sign, rest)| rest.split_whitespace().map(move |word| (sign, word)));
            words.map(|(sign, word)| Entry::parse(self.name, sign, word)).collect()
        })
    }
}

impl Entry {
    fn parse(group: &'static str, sign: &str, word: &'static str) -> Self {
        let split = |text: &'static str, mark| text.split_once(mark).map_or((text, None), |(a, b)| (a, Some(b)));
        let (word, words) = split(word, '=');
        let (word, inside) = split(word, '@');
        let (word, schema) = split(word, ':');
        let path = word.trim_end_matches('?');
        let (parent, key) = path.rsplit_once('.').map_or((None, path), |(parent, key)| (Some(parent), key));
        let support = match sign {
            "+" => Support::Simulated,
            "-" => Support::Inert,
            _ => Support::Unsupported,
        };
        let (is_harmless, is_optional) = (sign == "~", word.ends_with('?'));
        Self { group, path, parent, key, support, is_harmless, is_optional, schema, inside, words }
    }
}
