//! Pages of reading: Markdown files that the index lists.

use super::Pack;
use crate::source::Node;

#[derive(Clone, Debug, PartialEq)]
pub struct Page {
    /// Unique among all packs: `pack.page`.
    pub id: String,
    pub title: String,
    pub minutes: u64,
}

impl Page {
    pub(super) fn read(node: &Node, pack: &Pack) -> Self {
        node.allow("id title minutes");
        let name = node.get("id").id();
        if pack.page(&name).is_some() {
            node.get("id").refuse("같은 id의 읽을거리가 이미 있습니다. 다른 id를 쓰세요.");
        }
        let (title, minutes) = (node.get("title").label(), node.get("minutes").count(180));
        Self { id: format!("{}.{name}", pack.id), title, minutes }
    }

    /// The id as the pack writes it.
    pub fn name(&self) -> &str {
        self.id.rsplit('.').next().unwrap_or_default()
    }

    pub fn file(&self) -> String {
        format!("pages/{}.md", self.name())
    }
}

impl Pack {
    /// Takes the id with or without the pack's prefix.
    pub fn page(&self, id: &str) -> Option<&Page> {
        self.pages.iter().find(|page| page.id == id || page.name() == id)
    }

    pub fn page_text(&self, page: &Page) -> Option<&str> {
        self.file(&page.file())
    }
}
