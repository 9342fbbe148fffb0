//! Text that is nobody's secret. What is made of its words alone can go without a replay to show that it is needed.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::Pack;

/// A count, a weight or a duration has no more digits than these.
const NUMBER_DIGITS: usize = 4;

static COURSE: LazyLock<String> = LazyLock::new(|| Pack::built_in().to_bundle());
static COURSE_WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| words(&COURSE).collect());

/// What a stage showed the learner.
#[derive(Default)]
pub(super) struct Public {
    text: String,
    words: HashSet<String>,
}

impl Public {
    pub fn add(&mut self, text: &str) {
        self.words.extend(words(text).map(str::to_owned));
        self.text.extend([text, "\n"]);
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether the stage or the built-in course has this very line.
    pub fn has_line(&self, line: &str) -> bool {
        self.text.contains(line) || COURSE.contains(line)
    }

    /// Whether the stage or the built-in course has each word, small numbers apart.
    pub fn has_words(&self, text: &str) -> bool {
        words(text).all(|word| self.words.contains(word) || is_small_number(word) || COURSE_WORDS.contains(word))
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || "\"'`=,:/{}[]()".contains(c)).filter(|word| !word.is_empty())
}

fn is_small_number(word: &str) -> bool {
    let digits = word.trim_end_matches(['s', 'm', 'h', '%']).replacen('.', "", 1);
    digits.len() <= NUMBER_DIGITS && digits.parse::<u32>().is_ok()
}
