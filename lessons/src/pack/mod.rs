//! A pack of lessons: its files and its index. A lesson is parsed only when it is asked for.

mod bundle;
pub mod class_file;
mod folder;
mod glossary;
pub mod image;
pub mod itinerary;
mod page;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::OnceLock;

pub(crate) use folder::lookup_paths;
pub use glossary::Term;
pub use page::Page;
use sai_core::limits::FILE_BYTES;

use crate::drills::Family;
use crate::source::{Node, Source};
use crate::unicode::composed;
use crate::{Lesson, Mistake};

pub const INDEX_FILE: &str = "pack.yaml";
const BUILT_IN_ID: &str = "sai";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pack {
    pub id: String,
    pub title: String,
    /// Markdown: what to install before trying a lesson on a real cluster.
    pub prepare: Option<String>,
    pub chapters: Vec<Chapter>,
    pub pages: Vec<Page>,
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
    /// The lessons that it builds on, by names for [`Pack::find_lesson`].
    pub needs: Vec<String>,
    /// The ids of the families of drills that test its idea. A built-in lesson is named by its families instead.
    pub drills: Vec<String>,
}

impl Entry {
    /// The id as the pack writes it.
    pub fn folder(&self) -> &str {
        self.id.rsplit('.').next().unwrap_or_default()
    }

    pub fn file(&self) -> String {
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

    /// Why its file could not be opened, if that would be too large.
    pub fn size_refusal(&self) -> Option<String> {
        let most = FILE_BYTES >> 20;
        (self.to_bundle().len() > FILE_BYTES).then(|| {
            format!("묶음이 {most} MiB를 넘어서 열 수 없는 파일이 됩니다. 그림을 줄이거나 여러 묶음으로 나누세요.")
        })
    }

    /// Whether it has the id of the built-in course.
    pub fn is_built_in(&self) -> bool {
        self.id == BUILT_IN_ID
    }

    /// Why it cannot be handed out or loaded under its id.
    pub fn id_refusal(&self) -> Option<Mistake> {
        self.is_built_in().then(|| Mistake::in_file(INDEX_FILE, "내장 과정과 id가 같습니다. 묶음의 id를 바꾸세요."))
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.chapters.iter().flat_map(|chapter| &chapter.entries)
    }

    /// Takes the id with or without the pack's prefix.
    pub fn entry(&self, id: &str) -> Option<&Entry> {
        self.entries().find(|entry| entry.id == id || entry.folder() == id)
    }

    /// A lesson of this pack, or else a built-in one, with the pack that has it. `sai.ID` is always the built-in one.
    pub fn find_lesson(&self, name: &str) -> Option<(&Pack, &Entry)> {
        let own = self.entry(name).map(|entry| (self, entry));
        let built_in = Pack::built_in();
        own.or_else(|| Some((built_in, built_in.entry(name.strip_prefix("sai.").unwrap_or(name))?)))
    }

    /// The shortest name by which [`Self::find_lesson`] finds this lesson.
    pub fn name_for(&self, entry: &Entry) -> String {
        let is_hidden = self.entry(entry.folder()).is_some_and(|own| own.id != entry.id);
        if is_hidden { format!("sai.{}", entry.id) } else { entry.folder().to_owned() }
    }

    /// The same pack under another id, so that playing it leaves this one's records alone.
    pub fn renamed(mut self, id: &str) -> Self {
        for entry in self.chapters.iter_mut().flat_map(|chapter| &mut chapter.entries) {
            entry.id = format!("{id}.{}", entry.folder());
        }
        self.pages.iter_mut().for_each(|page| page.id = format!("{id}.{}", page.name()));
        Self { id: id.to_owned(), ..self }
    }

    /// Whether a file is a pack's own YAML, and no manifest.
    pub fn is_own_file(path: &str) -> bool {
        [INDEX_FILE, glossary::FILE, itinerary::FILE].contains(&path) || path.ends_with("/lesson.yaml")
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

    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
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
        root.allow("pack id title publicImages prepare chapters pages competencies");
        self.id = root.get("id").id();
        self.title = root.get("title").label();
        self.prepare = root.get("prepare").present().map(|node| node.markdown());
        self.public_images =
            root.get("publicImages").entries().iter().map(|(from, to)| ((*from).to_owned(), to.text())).collect();
        for chapter in root.get("chapters").items() {
            chapter.allow("title recap lessons");
            let recap = chapter.get("recap").present().map(|node| node.markdown());
            self.chapters.push(Chapter { title: chapter.get("title").label(), recap, entries: Vec::new() });
            for node in chapter.get("lessons").required().items() {
                self.add_entry(&node);
            }
        }
        for node in root.get("pages").items() {
            self.pages.push(Page::read(&node, self));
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
        node.allow("id title about minutes class needs drills");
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
            needs: node.get("needs").texts(),
            drills: node.get("drills").items().iter().map(|id| id.one_of(&Family::ids())).collect(),
        };
        if let Some(chapter) = self.chapters.last_mut() {
            chapter.entries.push(entry);
        }
    }
}

pub(crate) fn unknown_lesson(name: &str) -> String {
    format!("목차에 없는 레슨입니다: {name}. pack.yaml에 적은 id나 내장 레슨의 id를 쓰세요.")
}

pub(crate) fn unknown_page(name: &str) -> String {
    format!("목차에 없는 읽을거리입니다: {name}. pack.yaml의 pages에 적은 id를 쓰세요.")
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
