//! A pack that is being written. What is added to it leaves the teacher's own text, comments included, as it is.

use sai_core::store::Files;
use sai_lang::json::Json;
use sai_lang::yaml;

use super::scalar;
use crate::drills::Family;
use crate::{Entry, INDEX_FILE, Mistake, Pack, image};

/// The new text of each file. The first is the one to look at.
pub type Changes = Vec<(String, String)>;

pub struct Draft(pub Files);

pub struct NewLesson {
    /// It gets a number if it is taken.
    pub id: String,
    pub title: String,
    /// The rest of its entry in the index, as `key: value` with commas.
    pub(super) details: String,
    /// By their names in the lesson's folder, `lesson.yaml` first.
    pub(super) files: Changes,
}

impl NewLesson {
    /// A built-in lesson with the shared files that it names, to be changed freely.
    pub fn copy_of(entry: &Entry) -> Self {
        let pack = Pack::built_in();
        let text = pack.file(&entry.file()).unwrap_or_default();
        // Other packs begin with a world that makes up what is missing.
        let strict = match text.split_once("\nworld:") {
            Some((before, after)) if after.starts_with(" {") => {
                format!("{before}\nworld: {{assumeMissing: false, {}", &after[2..])
            }
            Some((before, after)) => format!("{before}\nworld:\n  assumeMissing: false{after}"),
            None => format!("world: {{assumeMissing: false}}\n{text}"),
        };
        let mut files = vec![("lesson.yaml".to_owned(), strict)];
        for path in pack.paths_named(entry, &|path| pack.file(path).is_some()) {
            let name = path.split_once('/').map_or("", |(_, name)| name);
            files.push((name.to_owned(), pack.file(&path).unwrap_or_default().to_owned()));
        }
        let drills: Vec<_> =
            Family::all().iter().filter(|one| one.lessons.contains(&entry.id)).map(|one| one.id).collect();
        let (about, needs, drills) = (scalar(&entry.about), entry.needs.join(", "), drills.join(", "));
        let details = format!("about: {about}, minutes: {}, needs: [{needs}], drills: [{drills}]", entry.minutes);
        Self { id: format!("my-{}", entry.id), title: entry.title.clone(), details, files }
    }
}

impl Draft {
    /// The index of an empty pack. `seed` keeps two teachers' packs, and so their learners' records, apart.
    pub fn first_index(seed: u32) -> String {
        let images = Pack::built_in().public_images.iter();
        let images: String = images.map(|(own, public)| format!("  {own}: {public}\n")).collect();
        let id = format!("class-{:05x}", seed & 0xf_ffff);
        format!(
            "pack: 1\nid: {id} # 진도가 이 id 아래에 저장됩니다. 나눠 준 뒤에는 바꾸지 마세요.\ntitle: 우리 팀 Argo 교육\npublicImages:\n{images}"
        )
    }

    /// With only the files that it names, as `sai pack` takes them from a folder.
    pub fn pack(&self) -> Result<Pack, Vec<Mistake>> {
        let paths: Vec<String> = self.0.keys().cloned().collect();
        let pack = Pack::from_folder(&paths, &|path| Ok(self.0[path].to_string()))?;
        pack.id_refusal().map_or(Ok(pack), |refusal| Err(vec![refusal]))
    }

    /// The error is in Korean, here and below.
    pub fn add_lesson(&self, lesson: &NewLesson) -> Result<Changes, String> {
        let id = self.free(&lesson.id, |id| format!("{id}/"));
        let entry = format!("{{id: {id}, title: {}, {}}}", scalar(&lesson.title), lesson.details);
        let chapters = self.index()?.value.items("chapters").len();
        let index = match chapters.checked_sub(1) {
            Some(last) => self.with_item(&format!("chapters[{last}].lessons"), &entry)?,
            None => self.with_item("chapters", &format!("title: 우리 팀의 레슨\n  lessons:\n  - {entry}"))?,
        };
        let files = lesson.files.iter().map(|(name, text)| (format!("{id}/{name}"), text.clone()));
        Ok(files.chain([index]).collect())
    }

    pub fn add_page(&self) -> Result<Changes, String> {
        let id = self.free("page", |id| format!("pages/{id}.md"));
        let text = "## 소제목\n\n글을 적습니다. 제목과 길이는 pack.yaml의 `pages`에서 고칩니다.\n\n\
            - 내장 레슨으로 가는 링크: [카나리의 단계](lesson:canary-steps)\n- 사내 문서로 가는 링크: `[위키](http://…)`\n";
        let index = self.with_item("pages", &format!("{{id: {id}, title: 읽을거리, minutes: 5}}"))?;
        Ok(vec![(format!("pages/{id}.md"), text.to_owned()), index])
    }

    /// The image's path and text.
    pub fn add_image(&self, file_name: &str, bytes: &[u8]) -> Result<(String, String), String> {
        let (stem, ending) = (file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem), image::format_of(bytes)?);
        let stem = crate::unicode::composed(stem).replace(|letter: char| !letter.is_alphanumeric(), "-");
        let path = |stem: &str| format!("{}{stem}.{ending}", image::FOLDER);
        Ok((path(&self.free(&stem, path)), image::to_text(bytes)?))
    }

    /// `wanted`, or `wanted-2` if some file begins with its path.
    fn free(&self, wanted: &str, path: impl Fn(&str) -> String) -> String {
        let mut names = (1..).map(|number| if number == 1 { wanted.to_owned() } else { format!("{wanted}-{number}") });
        names.find(|name| self.0.keys().all(|known| !known.starts_with(&path(name)))).unwrap_or_default()
    }

    fn index(&self) -> Result<yaml::Document, String> {
        let documents = self.0.get(INDEX_FILE).and_then(|text| yaml::parse_own(text).ok());
        documents
            .and_then(|mut all| all.pop())
            .ok_or_else(|| "pack.yaml을 읽을 수 없습니다. 먼저 그 파일을 고치세요.".into())
    }

    /// The index with one more item at the end of a list.
    fn with_item(&self, list: &str, item: &str) -> Result<(String, String), String> {
        let (index, mut text) = (self.index()?, format!("{}\n", self.0[INDEX_FILE].trim_end()));
        let count = index.value.items(list).len();
        if count == 0 && !index.has_place(list) {
            return Ok((INDEX_FILE.to_owned(), format!("{text}{list}:\n- {item}\n")));
        }
        let refusal = || {
            format!(
                "pack.yaml의 `{list}` 목록에 더하지 못했습니다. 항목마다 `- `로 시작하는 줄에 적거나 빈 목록을 지우세요."
            )
        };
        let first_line = index.position(&format!("{list}[{}]", count.checked_sub(1).ok_or_else(refusal)?)).0;
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        let indent = |line: &str| line.len() - line.trim_start().len();
        let dash = lines.get(first_line - 1).filter(|line| line.trim_start().starts_with("- ")).ok_or_else(refusal)?;
        let inside =
            lines[first_line..].iter().take_while(|line| line.trim().is_empty() || indent(line) > indent(dash));
        let end: usize = lines[..first_line].iter().chain(inside).map(|line| line.len()).sum();
        let added = format!("{}- {item}\n", &dash[..indent(dash)]);
        text.insert_str(end, &added);
        Ok((INDEX_FILE.to_owned(), text))
    }
}
