//! Korean wording that every layer uses.

/// What a learner reads for this value.
pub trait Korean {
    fn korean(&self) -> String;
}

/// A length of time, as `1분 30초`.
pub fn duration(seconds: i64) -> String {
    let parts = [(seconds / 3600, "시간"), (seconds / 60 % 60, "분"), (seconds % 60, "초")];
    let parts: Vec<_> = parts.iter().filter(|part| part.0 != 0).map(|(size, unit)| format!("{size}{unit}")).collect();
    if parts.is_empty() { "0초".to_owned() } else { parts.join(" ") }
}

/// A sentence that offers the known word nearest to a mistyped one, or else lists the known words.
pub fn nearest_or_all(word: &str, known: &[&str]) -> String {
    let distance = |other: &str| strsim::osa_distance(&word.to_lowercase(), &other.to_lowercase());
    match known.iter().filter(|other| distance(other) <= 2.min(other.len() / 2)).min_by_key(|other| distance(other)) {
        Some(nearest) => format!("혹시 `{nearest}` 아닌가요?"),
        None if known.is_empty() => "빼고 다시 해 보세요.".to_owned(),
        None => format!("쓸 수 있는 것: {}", known.join(", ")),
    }
}

/// The candidate that a mistyped name most likely stands for.
pub fn nearest<'a>(word: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_NAME: usize = 64;
    let fold = |text: &str| -> String {
        text.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
    };
    let word = Some(fold(word)).filter(|word| (1..LONGEST_NAME).contains(&word.len()))?;
    let distances = candidates.map(|candidate| (strsim::osa_distance(&word, &fold(candidate)), candidate));
    distances.filter(|(distance, _)| *distance <= (word.len() / 4).clamp(1, 3)).min().map(|(_, candidate)| candidate)
}
