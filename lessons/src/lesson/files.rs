//! Finds the manifests that a lesson names, and derives its variants of them.

use sai_core::limits::{LESSON_FILE_BYTES, LESSON_TAKEN_BYTES};

use super::edit::Edits;
use crate::Pack;
use crate::pack::lookup_paths;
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
        let in_pack = || {
            node.source.file_names.borrow_mut().insert(name.clone());
            lookup_paths(self.folder, &name).iter().find_map(|path| self.pack.file(path))
        };
        let Some(text) = own.or_else(in_pack) else {
            node.refuse(format!("파일이 없습니다: {name}. {}/ 폴더나 shared/ 폴더에 넣으세요.", self.folder));
            return "";
        };
        let before = node.source.taken_bytes.replace(node.source.taken_bytes.get() + text.len());
        if before + text.len() <= LESSON_TAKEN_BYTES {
            return text;
        }
        if before <= LESSON_TAKEN_BYTES {
            let most = LESSON_TAKEN_BYTES >> 20;
            node.refuse(format!(
                "레슨이 가져다 쓴 파일이 모두 합쳐 {most} MB를 넘습니다. 파일을 줄이거나 레슨을 나누세요."
            ));
        }
        ""
    }
}

pub(super) fn too_large() -> String {
    format!("파일이 {} KB를 넘습니다. 여러 파일로 나누세요.", LESSON_FILE_BYTES / 1024)
}
