//! Holds what learners read: links resolve, spellings follow the pack's own glossary, and no Markdown is left showing.

use std::collections::BTreeSet;

use aho_corasick::{AhoCorasick, Match, MatchKind};

use crate::lesson::panel_names;
use crate::pack::{image, unknown_lesson, unknown_page};
use crate::prose::{Link, Prose};
use crate::source::{Source, Wording};
use crate::{Mistake, Pack, Page, Term};

/// How the particles begin that can follow a noun.
const PARTICLES: &str = "이가은는을를의으로과와도에만입인";

pub(super) fn check(pack: &Pack, source: &Source) -> Vec<Mistake> {
    let (glossary, spellings) = (pack.glossary(), Spellings::of(pack));
    let mut mistakes = Vec::new();
    for wording in source.wordings() {
        let faults = faults(pack, &glossary, &spellings, &wording);
        mistakes.extend(faults.into_iter().map(|text| source.mistake(&wording.item, text)));
    }
    mistakes
}

/// Of a page of reading, only the links and the images are held.
pub(super) fn check_page(pack: &Pack, page: &Page) -> Vec<Mistake> {
    let file = page.file();
    let Some(text) = pack.page_text(page) else {
        return vec![Mistake::in_file(&file, "파일이 없습니다. 글을 쓰거나 pack.yaml의 pages에서 빼세요.")];
    };
    let place = |(target, fault): (String, String)| Mistake {
        line: text.lines().position(|line| line.contains(&target)).map(|index| index + 1),
        ..Mistake::in_file(&file, fault)
    };
    dead_references(pack, &pack.glossary(), &Prose::plain(text)).into_iter().map(place).collect()
}

/// Each link or image that leads nowhere: its target, and the fault.
fn dead_references(pack: &Pack, glossary: &[Term], prose: &Prose) -> Vec<(String, String)> {
    let links =
        prose.links.iter().filter_map(|link| Some((link.target().to_owned(), dead_link(pack, glossary, link)?)));
    let images =
        prose.images.iter().filter_map(|path| Some((path.clone(), format!("{path}: {}", pack.image(path).err()?))));
    links.chain(images).collect()
}

/// What a pack's own glossary rules out. The built-in glossary does not bind another author's words.
struct Spellings {
    /// Each with the term to write in its place.
    unwanted: Vec<(String, String)>,
    finder: Option<AhoCorasick>,
}

impl Spellings {
    fn of(pack: &Pack) -> Self {
        let terms = pack.own_terms();
        let unwanted =
            terms.iter().flat_map(|term| term.other_spellings().map(|other| (other.to_owned(), term.term.clone())));
        let unwanted: Vec<_> = unwanted.filter(|(spelling, _)| !spelling.is_empty()).collect();
        let spellings = unwanted.iter().map(|(spelling, _)| spelling);
        Self { finder: AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(spellings).ok(), unwanted }
    }

    fn faults(&self, words: &str) -> Vec<String> {
        let found = self.finder.iter().flat_map(|finder| finder.find_iter(words));
        let found: BTreeSet<_> = found.filter(|at| is_meant(words, at)).map(|at| at.pattern().as_usize()).collect();
        let fault = |(spelling, term): &(String, String)| {
            format!("용어집과 다른 표기입니다: {spelling}. 이렇게 쓰세요: {term}")
        };
        found.into_iter().map(|index| fault(&self.unwanted[index])).collect()
    }
}

/// One syllable counts only as a word of its own: 판 is in 판을, and not in 판정 or 칠판.
fn is_meant(words: &str, found: &Match) -> bool {
    words[found.range()].chars().count() > 1
        || !words[..found.start()].ends_with(char::is_alphabetic)
            && !words[found.end()..].starts_with(|next: char| next.is_alphabetic() && !PARTICLES.contains(next))
}

fn faults(pack: &Pack, glossary: &[Term], spellings: &Spellings, wording: &Wording) -> Vec<String> {
    let prose = wording.is_markdown.then(|| Prose::plain(&wording.text));
    let words = prose.as_ref().map_or(&wording.text, |prose| &prose.words);
    let references = prose.iter().flat_map(|prose| dead_references(pack, glossary, prose));
    let mut faults: Vec<_> = references.map(|(_, fault)| fault).collect();
    for sign in ["**", "[[", "](", "`"].into_iter().filter(|sign| words.contains(sign)) {
        let remedy = if wording.is_markdown {
            "짝을 맞추세요."
        } else {
            "이 항목은 Markdown이 아닙니다. 표시를 빼세요."
        };
        faults.push(format!("{sign} 표시가 화면에 그대로 나옵니다. {remedy}"));
    }
    faults.extend(spellings.faults(words));
    faults
}

fn dead_link(pack: &Pack, glossary: &[Term], link: &Link) -> Option<String> {
    Some(match link {
        Link::Term(name) if Term::find(glossary, name).is_none() => {
            format!("용어집에 없는 용어입니다: {name}. 표기를 맞추거나 glossary.yaml에 더하세요.")
        }
        Link::Panel(name) if !panel_names().contains(&name.as_str()) => {
            format!("없는 패널입니다: {name}. 쓸 수 있는 이름: {}", panel_names().join(", "))
        }
        Link::Lesson(id) if pack.find_lesson(id).is_none() => unknown_lesson(id),
        Link::Page(id) if pack.page(id).is_none() => unknown_page(id),
        Link::Image(_) => format!(
            "그림은 내려받지 않습니다. PNG, JPEG, GIF, WebP 파일을 {} 폴더에 넣고 그 경로를 적으세요.",
            image::FOLDER
        ),
        Link::Unknown(target) => {
            format!(
                "열 수 없는 링크입니다: {target}. panel:, lesson:, page:, https://, http:// 가운데 하나로 시작하게 고치세요."
            )
        }
        _ => return None,
    })
}
