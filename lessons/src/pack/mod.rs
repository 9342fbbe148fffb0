//! A pack of lessons: its files and its index. A lesson is parsed only when it is asked for.

mod bundle;
mod folder;
mod glossary;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::OnceLock;

pub(crate) use folder::lookup_paths;
pub use glossary::Term;
use unicode_normalization::UnicodeNormalization;

use crate::source::{Node, Source};
use crate::{Lesson, Mistake};

pub(crate) const INDEX_FILE: &str = "pack.yaml";
const BUILT_IN_ID: &str = "sai";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pack {
    pub id: String,
    pub title: String,
    /// Markdown: what to install before trying a lesson on a real cluster.
    pub prepare: Option<String>,
    pub chapters: Vec<Chapter>,
    pub competencies: Vec<Competency>,
    pub(crate) public_images: BTreeMap<String, String>,
    files: BTreeMap<String, Cow<'static, str>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Chapter {
    pub title: String,
    /// Markdown, for the end of its last lesson.
    pub recap: Option<String>,
    pub entries: Vec<Entry>,
}

/// One item of a curriculum, and the lessons that teach it.
#[derive(Clone, Debug, PartialEq)]
pub struct Competency {
    pub domain: String,
    pub title: String,
    /// Ids, for [`Pack::entry`].
    pub lessons: Vec<String>,
}

/// What the course map knows of a lesson.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// Unique among all packs: outside the built-in course it is `pack.lesson`.
    pub id: String,
    /// Its place in the pack, from 1.
    pub number: usize,
    pub title: String,
    pub about: String,
    pub minutes: u64,
    /// Whether it belongs to the three-hour class.
    pub in_class: bool,
}

impl Entry {
    /// The id as the pack writes it.
    pub fn folder(&self) -> &str {
        self.id.rsplit('.').next().unwrap_or_default()
    }

    pub(crate) fn file(&self) -> String {
        format!("{}/lesson.yaml", self.folder())
    }
}

impl Pack {
    pub fn built_in() -> &'static Pack {
        static PACK: OnceLock<Pack> = OnceLock::new();
        PACK.get_or_init(|| {
            let files = bundle::split(include_str!(concat!(env!("OUT_DIR"), "/course.saipack"))).unwrap_or_default();
            // The crate's tests hold that this cannot fail.
            Self::read(files.into_iter().map(|(path, text)| (path.to_owned(), text.into())).collect())
                .unwrap_or_default()
        })
    }

    /// From the texts of a folder, by their paths with `/`.
    pub fn from_files(files: impl IntoIterator<Item = (String, String)>) -> Result<Self, Vec<Mistake>> {
        Self::read(files.into_iter().map(|(path, text)| (composed(&path), composed(&text).into())).collect())
    }

    /// From the text of a `.saipack` file. `name` is for messages.
    pub fn from_bundle(name: &str, text: &str) -> Result<Self, Vec<Mistake>> {
        let files = bundle::split(text).map_err(|unreadable| {
            let text = match unreadable {
                bundle::Unreadable::NoHeader => {
                    "레슨 묶음 파일이 아닙니다. `sai pack 폴더` 명령이 만든 .saipack 파일을 고르세요.".to_owned()
                }
                bundle::Unreadable::OtherVersion(version) => other_version(version),
            };
            vec![Mistake::in_file(name, text)]
        })?;
        Self::from_files(files.into_iter().map(|(path, text)| (path.to_owned(), text.to_owned())))
    }

    /// Whether a text is a `.saipack` file, of whatever version.
    pub fn is_bundle(text: &str) -> bool {
        bundle::split(text) != Err(bundle::Unreadable::NoHeader)
    }

    pub fn to_bundle(&self) -> String {
        bundle::join(self.files())
    }

    /// Whether it has the id of the built-in course, beside which it therefore cannot be loaded.
    pub fn is_built_in(&self) -> bool {
        self.id == BUILT_IN_ID
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.chapters.iter().flat_map(|chapter| &chapter.entries)
    }

    /// Takes the id with or without the pack's prefix.
    pub fn entry(&self, id: &str) -> Option<&Entry> {
        self.entries().find(|entry| entry.id == id || entry.folder() == id)
    }

    /// The chapter that ends with this lesson.
    pub fn chapter_ended_by(&self, entry: &Entry) -> Option<&Chapter> {
        self.chapters.iter().find(|chapter| chapter.entries.last() == Some(entry))
    }

    pub fn lesson(&self, id: &str) -> Result<Lesson, Vec<Mistake>> {
        let missing = |file: &str, text: String| vec![Mistake::in_file(file, text)];
        let entry = self.entry(id).ok_or_else(|| {
            missing(INDEX_FILE, format!("목차에 없는 레슨입니다: {id}. chapters에 적은 id를 쓰세요."))
        })?;
        let file = entry.file();
        let text = self
            .file(&file)
            .ok_or_else(|| missing(&file, "파일이 없습니다. 레슨을 쓰거나 pack.yaml의 목차에서 빼세요.".into()))?;
        Lesson::read(self, entry, Source::parse(&file, text)?)
    }

    /// The lesson and the stage, from 0, that a code such as `12-2` or `12` stands for.
    pub fn stage_code(&self, code: &str) -> Option<(String, usize)> {
        let (lesson, stage) = code.split_once('-').unwrap_or((code, "1"));
        let entry = self.entries().nth(lesson.trim().parse::<usize>().ok()?.checked_sub(1)?)?;
        let stage = stage.trim().parse::<usize>().ok()?.checked_sub(1)?;
        (stage < self.lesson(&entry.id).ok()?.stages.len()).then(|| (entry.id.clone(), stage))
    }

    pub(crate) fn file(&self, path: &str) -> Option<&str> {
        self.files.get(path).map(|text| &**text)
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|(path, text)| (path.as_str(), &**text))
    }

    /// The index file as parsed, for the checks on its wording.
    pub(crate) fn index_source(&self) -> Result<Source, Vec<Mistake>> {
        Self::default().read_index(self.file(INDEX_FILE))
    }

    fn read(files: BTreeMap<String, Cow<'static, str>>) -> Result<Self, Vec<Mistake>> {
        let mut pack = Self::default();
        pack.read_index(files.get(INDEX_FILE).map(|text| &**text))?;
        Ok(Self { files, ..pack })
    }

    fn read_index(&mut self, text: Option<&str>) -> Result<Source, Vec<Mistake>> {
        let absent = || {
            vec![Mistake::in_file(
                INDEX_FILE,
                "파일이 없습니다. 이 파일이 든 폴더를 고르거나 `sai new 폴더` 명령으로 시작하세요.",
            )]
        };
        let source = Source::parse(INDEX_FILE, text.ok_or_else(absent)?)?;
        let root = source.root();
        match root.value["pack"].as_u64() {
            Some(bundle::VERSION) => {}
            Some(version) => return Err(vec![source.mistake("pack", other_version(version))]),
            None => root.get("pack").refuse("형식 번호가 없습니다. 첫 줄에 `pack: 1`을 적으세요."),
        }
        root.allow("pack id title publicImages prepare chapters competencies");
        self.id = root.get("id").id();
        self.title = root.get("title").label();
        self.prepare = root.get("prepare").present().map(|node| node.markdown());
        self.public_images =
            root.get("publicImages").entries().iter().map(|(from, to)| ((*from).to_owned(), to.text())).collect();
        for chapter in root.get("chapters").required().items() {
            chapter.allow("title recap lessons");
            let recap = chapter.get("recap").present().map(|node| node.markdown());
            self.chapters.push(Chapter { title: chapter.get("title").label(), recap, entries: Vec::new() });
            for node in chapter.get("lessons").required().items() {
                self.add_entry(&node);
            }
        }
        for node in root.get("competencies").items() {
            node.allow("domain title lessons");
            let (domain, title) = (node.get("domain").label(), node.get("title").label());
            self.competencies.push(Competency { domain, title, lessons: node.get("lessons").required().texts() });
        }
        source.verdict()?;
        Ok(source)
    }

    fn add_entry(&mut self, node: &Node) {
        node.allow("id title about minutes class");
        let folder = node.get("id").id();
        if self.entry(&folder).is_some() {
            node.get("id").refuse("같은 id의 레슨이 이미 있습니다. 다른 id를 쓰세요.");
        }
        let entry = Entry {
            id: if self.is_built_in() { folder } else { format!("{}.{folder}", self.id) },
            number: self.entries().count() + 1,
            title: node.get("title").label(),
            about: node.get("about").label(),
            minutes: node.get("minutes").count(180),
            in_class: node.get("class").flag(),
        };
        if let Some(chapter) = self.chapters.last_mut() {
            chapter.entries.push(entry);
        }
    }
}

/// Decomposed Hangul looks like any other, and would match no glossary term or file name.
fn composed(text: &str) -> String {
    text.nfc().collect()
}

fn other_version(version: u64) -> String {
    format!(
        "형식 번호가 {version}인 묶음입니다. 이 사이(Sai)는 {}번 형식만 읽습니다. 최신 사이에서 여세요.",
        bundle::VERSION
    )
}

/// Whether a line of a file would be taken for the start of the next one in a `.saipack`.
pub(crate) fn breaks_bundle(line: &str) -> bool {
    bundle::path_of(line).is_some()
}
