//! What a class learnt: its tests before and after, by idea.

use std::collections::BTreeSet;

use super::{Class, Sheet};
use crate::drills::{DO_NOT_KNOW, Family, Problem, Reply, replies};
use crate::itinerary::When;
use crate::prose::escape;

pub struct Mastery {
    /// That of the route.
    pub title: String,
    ideas: Vec<Idea>,
    /// How many learners answered anything, before and after.
    takers: [usize; 2],
    /// The answers to ideas that the same person answered both times.
    matched: [Tally; 2],
    matched_learners: usize,
}

struct Idea {
    family: &'static Family,
    /// Before and after.
    tallies: [Tally; 2],
    commonest: Option<Miss>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    right: usize,
    answered: usize,
}

struct Miss {
    problem: Problem,
    when: When,
    choice: String,
    count: usize,
}

impl Tally {
    fn add(&mut self, reply: &Reply) {
        self.answered += 1;
        self.right += usize::from(is_right(reply));
    }

    fn percent(self) -> Option<usize> {
        (self.right * 100 + self.answered / 2).checked_div(self.answered)
    }

    fn words(self) -> String {
        let said = |percent| format!("{}명 중 {}명({percent}%)", self.answered, self.right);
        self.percent().map_or_else(|| "답 없음".to_owned(), said)
    }
}

fn is_right(reply: &Reply) -> bool {
    reply.answer.was_right == Some(true)
}

impl Class {
    /// One for each route whose tests anyone took.
    pub fn masteries(&self) -> Vec<Mastery> {
        let mut routes = BTreeSet::new();
        routes.extend(self.learners.iter().flat_map(|one| replies(&one.progress)).map(|reply| reply.route));
        routes.into_iter().filter_map(|route| self.mastery(route)).collect()
    }

    fn mastery(&self, route: &str) -> Option<Mastery> {
        let paper = |progress| replies(progress).filter(|reply| reply.route == route).collect();
        let papers: Vec<Vec<Reply>> = self.learners.iter().map(|one| paper(&one.progress)).collect();
        let (pack_id, route_id) = route.split_once('.')?;
        let known =
            self.packs.iter().find(|pack| pack.id == pack_id).and_then(|pack| Some((pack, pack.route(route_id)?)));

        let (mut matched, mut matched_learners) = ([Tally::default(); 2], 0);
        for paper in &papers {
            let is_paired =
                |one: &&Reply| paper.iter().any(|other| other.family.id == one.family.id && other.when != one.when);
            paper.iter().filter(is_paired).for_each(|reply| matched[reply.when as usize].add(reply));
            matched_learners += usize::from(paper.iter().any(|reply| is_paired(&reply)));
        }
        let in_route = known.as_ref().map(|(pack, route)| route.ideas(pack)).unwrap_or_default();
        let others = Family::all().iter().filter(|family| in_route.iter().all(|known| known.id != family.id));
        let ideas = in_route.iter().copied().chain(others).filter_map(|family| Idea::of(family, &papers)).collect();
        let took = |when| papers.iter().filter(|paper| paper.iter().any(|reply| reply.when == when)).count();
        let title = known.map_or_else(|| route.to_owned(), |(_, route)| route.title);
        Some(Mastery { title, ideas, takers: When::BOTH.map(took), matched, matched_learners })
    }
}

impl Idea {
    fn of(family: &'static Family, papers: &[Vec<Reply>]) -> Option<Self> {
        let replies: Vec<&Reply> = papers.iter().flatten().filter(|reply| reply.family.id == family.id).collect();
        let mut tallies = [Tally::default(); 2];
        replies.iter().for_each(|reply| tallies[reply.when as usize].add(reply));
        // What is still wrong after the class matters more than what was before.
        let when = if tallies[1].answered > 0 { When::After } else { When::Before };
        let is_miss = |reply: &&&Reply| reply.when == when && !is_right(reply) && reply.answer.choice != DO_NOT_KNOW;
        let votes = |one: &Reply| {
            replies.iter().filter(is_miss).filter(|other| other.seed == one.seed && other.answer == one.answer).count()
        };
        let commonest = replies.iter().filter(is_miss).max_by_key(|reply| votes(reply)).map(|reply| Miss {
            problem: Problem::new(family, reply.seed),
            when,
            choice: reply.answer.choice.clone(),
            count: votes(reply),
        });
        (!replies.is_empty()).then_some(Self { family, tallies, commonest })
    }
}

impl Mastery {
    /// How [`Self::summary`] begins.
    pub const SUMMARY_START: &str = "<article class=\"summary\">";

    pub fn sheet(&self) -> Sheet {
        let row = |idea: &Idea| {
            let (wrong, right) = idea.commonest.as_ref().map_or_else(Default::default, |miss| {
                let label = |answer: &str| miss.problem.label(answer).replace('`', "");
                (
                    format!("{} ({}, {}명)", label(&miss.choice), miss.when.title(), miss.count),
                    label(&miss.problem.answer()),
                )
            });
            vec![idea.family.title.clone(), idea.tallies[0].words(), idea.tallies[1].words(), wrong, right]
        };
        let head = ["개념", "사전 평가 정답", "사후 평가 정답", "가장 많은 오답", "그 문제의 정답"]
            .map(str::to_owned)
            .to_vec();
        Sheet {
            title: "개념별 이해도", file_name: "sai-mastery.csv", head, rows: self.ideas.iter().map(row).collect()
        }
    }

    /// The sheet, with a link from each wrong answer to the run that refutes it.
    pub fn to_html(&self, address: &dyn Fn(&Problem) -> String) -> String {
        let link = |idea: &Idea| {
            let link = |miss: &Miss| format!("<a href=\"{}\">실행으로 확인</a>", escape(&address(&miss.problem)));
            idea.commonest.as_ref().map(link).unwrap_or_default()
        };
        self.sheet().to_html_with(&self.ideas.iter().map(link).collect::<Vec<_>>())
    }

    /// One page of HTML for print. It names nobody, and holds nothing that a learner typed.
    pub fn summary(&self) -> String {
        let bar = |tally: Tally| {
            let width = tally.percent().unwrap_or(0);
            format!("<td><span class=\"summary-bar\"><i style=\"width:{width}%\"></i></span>{}</td>", tally.words())
        };
        let row = |idea: &Idea| {
            format!(
                "<tr><th scope=\"row\">{}</th>{}{}</tr>",
                escape(&idea.family.title),
                bar(idea.tallies[0]),
                bar(idea.tallies[1])
            )
        };
        let headline = match self.matched.map(Tally::percent) {
            [Some(before), Some(after)] => {
                format!("두 평가를 모두 본 {}명의 정답률: 수업 전 {before}% → 수업 후 {after}%", self.matched_learners)
            }
            _ => "두 평가를 모두 본 사람이 아직 없습니다.".to_owned(),
        };
        let [before, after] = self.takers;
        format!(
            "{}<header><h2>{}</h2><span>수업 전후 비교</span></header>\
             <p class=\"summary-headline\">{headline}</p><p>사전 평가 {before}명, 사후 평가 {after}명이 답했습니다.</p>\
             <table><thead><tr><th scope=\"col\">개념</th><th scope=\"col\">수업 전</th><th scope=\"col\">수업 후</th></tr></thead>\
             <tbody>{}</tbody></table><p><small>개념마다 한 문제씩, 수업 전후에 같은 유형을 다른 값으로 냈습니다. \
             정답은 시뮬레이터가 실행해서 구했고 ‘모르겠습니다’는 오답으로 셌습니다. 감독 없이 본 평가입니다.</small></p></article>",
            Self::SUMMARY_START,
            escape(&self.title),
            self.ideas.iter().map(row).collect::<String>(),
        )
    }
}
