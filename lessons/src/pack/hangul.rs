//! Decomposed (NFD) Hangul looks like any other, and would match no glossary term or file name.

const FIRST_SYLLABLE: u32 = 0xac00;
const VOWELS: u32 = 21;
/// Counts the absence of a final consonant as one.
const FINALS: u32 = 28;

/// Joins conjoining letters into syllables.
pub(super) fn compose(text: &str) -> String {
    let mut composed = String::with_capacity(text.len());
    for letter in text.chars() {
        let syllable = composed.chars().next_back().and_then(|last| join(last.into(), letter.into()));
        if syllable.is_some() {
            composed.pop();
        }
        composed.push(syllable.unwrap_or(letter));
    }
    composed
}

fn join(last: u32, next: u32) -> Option<char> {
    char::from_u32(match (last, next) {
        (0x1100..=0x1112, 0x1161..=0x1175) => FIRST_SYLLABLE + ((last - 0x1100) * VOWELS + next - 0x1161) * FINALS,
        (FIRST_SYLLABLE..=0xd7a3, 0x11a8..=0x11c2) if (last - FIRST_SYLLABLE).is_multiple_of(FINALS) => {
            last + next - 0x11a7
        }
        _ => return None,
    })
}
