//! How to see on a real cluster what a lesson showed.

use std::collections::BTreeMap;

use sai_core::limits::LESSON_FILE_BYTES;

use super::files::Shelf;
use crate::source::Node;

#[derive(Debug)]
pub struct RealCluster {
    /// Markdown.
    pub text: String,
    /// Names and texts of manifests, on public images.
    pub files: Vec<(String, String)>,
}

impl RealCluster {
    pub(super) fn read(node: &Node, shelf: &Shelf) -> Self {
        node.allow("text files");
        let publish = |text: String| {
            with_public_images(&text, &shelf.pack.public_images).unwrap_or_else(|| {
                let most = LESSON_FILE_BYTES / 1024;
                node.refuse(format!(
                    "이미지를 바꾸면 글이 {most} KB 넘게 늘어납니다. pack.yaml의 publicImages를 확인하세요."
                ));
                String::new()
            })
        };
        let files = shelf.read(&node.get("files").required());
        let files = files.into_iter().map(|(name, text)| (name, publish(text))).collect();
        Self { text: publish(node.get("text").markdown()), files }
    }
}

/// Replaces images where they are whole words, so that `web:v1` leaves `web:v10` alone. `None` if the text grows too much.
fn with_public_images(text: &str, images: &BTreeMap<String, String>) -> Option<String> {
    let ends_word = |character: char| !character.is_ascii_alphanumeric() && !"/:.-_".contains(character);
    let mut public = String::new();
    for piece in text.split_inclusive(ends_word) {
        let word = piece.trim_end_matches(ends_word);
        public += images.get(word).map_or(word, String::as_str);
        public += &piece[word.len()..];
        if public.len() > text.len() + LESSON_FILE_BYTES {
            return None;
        }
    }
    Some(public)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn swapped(text: &str, images: &[(&str, &str)]) -> Option<String> {
        with_public_images(text, &images.iter().map(|(own, public)| (own.to_string(), public.to_string())).collect())
    }

    #[test]
    fn swaps_whole_images_only() {
        let text = swapped("app=web:v1 \"web:v1\" web:v10 a/web:v1 web:v1", &[("web:v1", "demo:blue")]);
        assert_eq!(text.unwrap(), "app=demo:blue \"demo:blue\" web:v10 a/web:v1 demo:blue");
    }

    #[test]
    fn what_was_swapped_in_is_not_swapped_again_and_growth_is_bounded() {
        assert_eq!(swapped("a b", &[("a", "b b"), ("b", "c c")]).unwrap(), "b b c c");
        assert_eq!(swapped(&"a ".repeat(1000), &[("a", &"x".repeat(1000))]), None);
    }
}
