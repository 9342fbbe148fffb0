//! Semantic versions and their ranges, as Masterminds/semver reads them.

use std::cmp::Ordering;

use crate::template::Param::Text;
use crate::template::{Function, Object, Value};

const INVALID: &str = "invalid semantic version";

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("semverCompare", &[Text, Text], |call| Ok(satisfies(call.text(1), call.text(0))?.into())),
    Function::new("semver", &[Text], |call| {
        let Version { numbers, prerelease, .. } = Version::parse(call.text(0)).ok_or(INVALID)?;
        let [major, minor, patch] = numbers;
        let metadata = call.text(0).split_once('+').map_or("", |(_, metadata)| metadata);
        let suffix = call.text(0).find(['-', '+']).map_or("", |at| &call.text(0)[at..]);
        let contents = Value::map([
            ("Major", Value::from(major)),
            ("Minor", minor.into()),
            ("Patch", patch.into()),
            ("Prerelease", prerelease.into()),
            ("Metadata", metadata.into()),
            ("Original", call.text(0).into()),
        ]);
        let text = Some(format!("{major}.{minor}.{patch}{suffix}"));
        Ok(Object { type_name: "*semver.Version", contents, is_struct: true, methods: &[], text }.into())
    }),
];

struct Version<'a> {
    numbers: [i64; 3],
    /// How many of the numbers are written. In a range the others stand for any.
    written: usize,
    prerelease: &'a str,
}

impl<'a> Version<'a> {
    fn parse(text: &'a str) -> Option<Version<'a>> {
        Self::parse_bound(text)
            .filter(|version| version.written == text.split(['-', '+']).next().unwrap_or_default().split('.').count())
    }

    fn parse_bound(text: &'a str) -> Option<Version<'a>> {
        let text = text.strip_prefix('v').unwrap_or(text).split('+').next()?;
        let (core, prerelease) = text.split_once('-').unwrap_or((text, ""));
        let mut version = Version { numbers: [0; 3], written: 0, prerelease };
        for part in core.split('.').take_while(|part| !["x", "X", "*"].contains(part)) {
            *version.numbers.get_mut(version.written)? = part.parse().ok()?;
            version.written += 1;
        }
        Some(version)
    }

    fn compare(&self, other: &Version) -> Ordering {
        // A release follows its prereleases, and in those a word follows any number.
        let rank = |version: &Version| {
            let parts = version.prerelease.split('.').map(|part| part.parse::<u64>().map_err(|_| part.to_owned()));
            (version.numbers, version.prerelease.is_empty(), parts.collect::<Vec<_>>())
        };
        rank(self).cmp(&rank(other))
    }

    fn meets(&self, operator: &str, bound: &Version) -> Option<bool> {
        let order = self.compare(bound);
        let shares = |count: usize| self.numbers[..count] == bound.numbers[..count];
        let is_within = if bound.written == 3 { order.is_eq() } else { order.is_ge() && shares(bound.written) };
        let first_nonzero = bound.numbers.iter().position(|number| *number > 0).map_or(bound.written, |at| at + 1);
        match operator {
            "" | "=" => Some(is_within),
            "!=" => Some(!is_within),
            ">" => Some(order.is_gt() && !is_within),
            "<" => Some(order.is_lt()),
            ">=" | "=>" => Some(order.is_ge()),
            "<=" | "=<" => Some(order.is_le() || is_within),
            "~" | "~>" => Some(order.is_ge() && shares(bound.written.min(2))),
            "^" => Some(order.is_ge() && shares(first_nonzero)),
            _ => None,
        }
    }
}

/// Whether a version lies in a range such as `>=1.19-0 <2 || ^3.1`.
pub fn satisfies(version: &str, range: &str) -> Result<bool, String> {
    let parsed = Version::parse(version);
    let version = parsed.as_ref().unwrap_or(&Version { numbers: [0; 3], written: 3, prerelease: "" });
    let mut is_met = false;
    for alternative in range.split("||") {
        is_met |= meets_all(version, alternative).ok_or_else(|| format!("improper constraint: {alternative}"))?;
    }
    parsed.as_ref().map(|_| is_met).ok_or_else(|| INVALID.to_owned())
}

fn meets_all(version: &Version, conditions: &str) -> Option<bool> {
    let spelt_out = match conditions.split_once(" - ") {
        Some((low, high)) => format!(">={low} <={high}"),
        None => conditions.replace(',', " "),
    };
    let mut rest = Some(spelt_out.trim()).filter(|rest| !rest.is_empty())?;
    let (mut is_met, mut takes_prereleases) = (true, false);
    while !rest.is_empty() {
        let (operator, tail) = rest.split_at(rest.find(|character| !"<>=!~^".contains(character))?);
        let (bound, tail) = tail.trim_start().split_once(' ').unwrap_or((tail.trim_start(), ""));
        let bound = Version::parse_bound(bound)?;
        is_met &= version.meets(operator, &bound)?;
        takes_prereleases |= !bound.prerelease.is_empty();
        rest = tail.trim_start();
    }
    Some(is_met && (takes_prereleases || version.prerelease.is_empty()))
}
