//! Holds what learners read: links resolve, spellings follow the glossary, and no Markdown is left showing.

use crate::lesson::panel_names;
use crate::prose::{Link, Prose};
use crate::source::{Source, Wording};
use crate::{Mistake, Pack, Term};

pub(super) fn check(pack: &Pack, source: &Source) -> Vec<Mistake> {
    let glossary = pack.glossary();
    let mut mistakes = Vec::new();
    for wording in source.wordings() {
        mistakes.extend(faults(pack, &glossary, &wording).into_iter().map(|text| source.mistake(&wording.item, text)));
    }
    mistakes
}

fn faults(pack: &Pack, glossary: &[Term], wording: &Wording) -> Vec<String> {
    let prose = wording.is_markdown.then(|| Prose::plain(&wording.text));
    let words = prose.as_ref().map_or(&wording.text, |prose| &prose.words);
    let links = prose.iter().flat_map(|prose| &prose.links);
    let mut faults: Vec<_> = links.filter_map(|link| dead_link(pack, glossary, link)).collect();
    for sign in ["**", "[[", "](", "`"].into_iter().filter(|sign| words.contains(sign)) {
        let remedy = if wording.is_markdown {
            "짝을 맞추세요."
        } else {
            "이 항목은 Markdown이 아닙니다. 표시를 빼세요."
        };
        faults.push(format!("{sign} 표시가 화면에 그대로 나옵니다. {remedy}"));
    }
    for term in glossary {
        let spellings =
            term.also.iter().chain(&term.avoid).filter(|spelling| !spelling.is_empty() && words.contains(*spelling));
        faults.extend(
            spellings.map(|spelling| format!("용어집과 다른 표기입니다: {spelling}. 이렇게 쓰세요: {}", term.term)),
        );
    }
    faults
}

fn dead_link(pack: &Pack, glossary: &[Term], link: &Link) -> Option<String> {
    Some(match link {
        Link::Term(name) if glossary.iter().all(|term| term.term != *name) => {
            format!("용어집에 없는 용어입니다: {name}. 표기를 맞추거나 glossary.yaml에 더하세요.")
        }
        Link::Panel(name) if !panel_names().contains(&name.as_str()) => {
            format!("없는 패널입니다: {name}. 쓸 수 있는 이름: {}", panel_names().join(", "))
        }
        Link::Lesson(id) if pack.entry(id).is_none() => {
            format!("목차에 없는 레슨입니다: {id}. pack.yaml에 적은 id를 쓰세요.")
        }
        Link::Unknown(target) => {
            format!("열 수 없는 링크입니다: {target}. panel:, lesson:, https:// 가운데 하나로 시작하게 고치세요.")
        }
        _ => return None,
    })
}
