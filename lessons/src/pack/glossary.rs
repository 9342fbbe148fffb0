//! The terms that prose links to, and the spellings that it must not use.

use super::Pack;
use crate::Mistake;
use crate::source::Source;
use crate::unicode;

pub(super) const FILE: &str = "glossary.yaml";

#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub term: String,
    pub english: String,
    /// Markdown.
    pub means: String,
    /// Synonyms that learners meet elsewhere.
    pub also: Vec<String>,
    avoid: Vec<String>,
}

impl Term {
    /// The term that a link names: by its own word, or else by another spelling.
    pub fn find<'a>(terms: &'a [Term], name: &str) -> Option<&'a Term> {
        let by_spelling = || terms.iter().find(|term| term.other_spellings().any(|other| other == name));
        terms.iter().find(|term| term.term == name).or_else(by_spelling)
    }

    /// Whether each term is found. Names are searched first, and explanations only if no name has the text.
    pub fn search(terms: &[Term], query: &str) -> Vec<bool> {
        let folded = |text: &str| unicode::folded(text).replace(char::is_whitespace, "").to_lowercase();
        let query = folded(query);
        let has_query = |text: &str| folded(text).contains(&query);
        let by_name =
            |term: &Term| has_query(&term.term) || has_query(&term.english) || term.other_spellings().any(has_query);
        let found: Vec<_> = terms.iter().map(by_name).collect();
        if found.contains(&true) { found } else { terms.iter().map(|term| has_query(&term.means)).collect() }
    }

    pub(crate) fn other_spellings(&self) -> impl Iterator<Item = &str> {
        self.also.iter().chain(&self.avoid).map(String::as_str)
    }
}

impl Pack {
    /// The pack's own terms, then the built-in ones that it does not redefine.
    pub fn glossary(&self) -> Vec<Term> {
        let mut terms = self.own_terms();
        if !self.is_built_in() {
            let mut inherited = Pack::built_in().own_terms();
            inherited.retain(|term| terms.iter().all(|own| own.term != term.term));
            terms.extend(inherited);
        }
        terms
    }

    pub(crate) fn own_terms(&self) -> Vec<Term> {
        self.own_glossary().ok().flatten().map(|(terms, _)| terms).unwrap_or_default()
    }

    pub(crate) fn own_glossary(&self) -> Result<Option<(Vec<Term>, Source)>, Vec<Mistake>> {
        let Some(text) = self.file(FILE) else { return Ok(None) };
        let source = Source::parse(FILE, text)?;
        let mut terms: Vec<Term> = Vec::new();
        for node in source.root().items() {
            node.allow("term english means also avoid");
            let term = node.get("term").label();
            if terms.iter().any(|earlier| earlier.term == term) {
                node.get("term").refuse("이미 있는 용어입니다. 하나로 합치세요.");
            }
            terms.push(Term {
                term,
                english: node.get("english").text(),
                means: node.get("means").markdown(),
                also: node.get("also").texts(),
                avoid: node.get("avoid").texts(),
            });
        }
        source.verdict()?;
        Ok(Some((terms, source)))
    }
}
