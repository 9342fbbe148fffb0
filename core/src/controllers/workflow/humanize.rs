//! Lengths of time in the words of Argo's messages and of the `argo` command.
//!
//! Upstream: `util/humanize/humanize.go`.

const UNITS: [(i64, &str); 6] =
    [(31_104_000, "year"), (2_592_000, "month"), (604_800, "week"), (86_400, "day"), (3600, "hour"), (60, "minute")];

/// In the largest unit only: `2 minutes`.
pub(crate) fn roughly(seconds: i64) -> String {
    let (size, unit) = UNITS.into_iter().find(|(size, _)| seconds >= *size).unwrap_or((1, "second"));
    let count = seconds.max(0) / size;
    format!("{count} {unit}{}", if count == 1 { "" } else { "s" })
}

/// With the next smaller unit: `2 minutes 0 seconds`.
pub(crate) fn duration(seconds: i64) -> String {
    let rest = match seconds {
        ..60 => String::new(),
        60..3600 => format!(" {} seconds", seconds % 60),
        3600..86_400 => format!(" {} minutes", seconds / 60 % 60),
        _ => format!(" {} hours", seconds / 3600 % 24),
    };
    roughly(seconds) + &rest
}

/// As a table shows it: `2m`.
pub(crate) fn short(seconds: i64) -> String {
    let (size, unit) =
        [(86_400, 'd'), (3600, 'h'), (60, 'm')].into_iter().find(|(size, _)| seconds >= *size).unwrap_or((1, 's'));
    format!("{}{unit}", seconds.max(0) / size)
}
