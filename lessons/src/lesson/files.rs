//! Finds the manifests that a lesson names, and derives its variants of them.

use sai_core::limits::LESSON_FILE_BYTES;

use super::edit::Edits;
use crate::Pack;
use crate::source::Node;

/// Names and texts, in the lesson's order.
pub(crate) type Files = Vec<(String, String)>;

/// Where a lesson's file names are looked up.
pub(super) struct Shelf<'a> {
    pub pack: &'a Pack,
    pub folder: &'a str,
    /// The lesson's own `files`.
    pub own: Files,
}

impl Shelf<'_> {
    pub fn read(&self, list: &Node) -> Files {
        list.items().iter().map(|node| self.file(node)).collect()
    }

    /// The text that a node's `text` or `from` gives.
    pub fn base(&self, node: &Node) -> Option<String> {
        if node.has("text") {
            return Some(node.get("text").text());
        }
        let sources = node.get("from").present()?.items();
        let texts: Vec<_> = sources.iter().map(|name| self.find(name)).collect();
        if texts.iter().map(|text| text.len()).sum::<usize>() > LESSON_FILE_BYTES {
            node.refuse(too_large());
            return None;
        }
        Some(texts.join("---\n"))
    }

    fn file(&self, node: &Node) -> (String, String) {
        if !node.value.is_object() {
            return (node.text(), self.find(node).to_owned());
        }
        node.allow("name from text replace set");
        let name = node.get("name");
        let base = self.base(node).unwrap_or_else(|| self.find(&name).to_owned());
        let text = Edits::read(node).apply(&base).unwrap_or_else(|why| {
            node.refuse(why);
            base
        });
        (name.text(), text)
    }

    fn find(&self, node: &Node) -> &str {
        let name = node.text();
        let own = self.own.iter().find(|(own, _)| *own == name).map(|(_, text)| text.as_str());
        let in_folder = |folder: &str| self.pack.file(&format!("{folder}/{name}"));
        own.or_else(|| in_folder(self.folder)).or_else(|| in_folder("shared")).unwrap_or_else(|| {
            node.refuse(format!("파일이 없습니다: {name}. {}/ 폴더나 shared/ 폴더에 넣으세요.", self.folder));
            ""
        })
    }
}

pub(super) fn too_large() -> String {
    format!("파일이 {} KB를 넘습니다. 여러 파일로 나누세요.", LESSON_FILE_BYTES / 1024)
}
