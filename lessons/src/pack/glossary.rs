//! The terms that prose links to, and the spellings that it must not use.

use super::Pack;
use crate::Mistake;
use crate::source::Source;

const FILE: &str = "glossary.yaml";

#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub term: String,
    pub english: String,
    /// Markdown.
    pub means: String,
    /// Synonyms that learners meet elsewhere.
    pub also: Vec<String>,
    pub(crate) avoid: Vec<String>,
}

impl Pack {
    /// The pack's own terms, then the built-in ones that it does not redefine.
    pub fn glossary(&self) -> Vec<Term> {
        let mut terms = self.own_glossary().ok().flatten().map(|(terms, _)| terms).unwrap_or_default();
        if !self.is_built_in() {
            let built_in = Pack::built_in().own_glossary().ok().flatten().map(|(terms, _)| terms).unwrap_or_default();
            let inherited: Vec<_> =
                built_in.into_iter().filter(|term| terms.iter().all(|own| own.term != term.term)).collect();
            terms.extend(inherited);
        }
        terms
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
