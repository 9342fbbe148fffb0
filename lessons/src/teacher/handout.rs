//! A lesson on paper: pages for a learner to fill in, or the answer key.

use std::rc::Rc;

use sai_core::korean::{Korean, duration};

use super::{choice_mark, stage_name};
use crate::itinerary::Itinerary;
use crate::prose::{Prose, Style, escape};
use crate::{Form, Grader, Lesson, Pack, Part, Stage, shuffled};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paper {
    /// One question to a page.
    Worksheet,
    /// One lesson to a page, with room for answers to the questions on the screen.
    AnswerSheet,
    AnswerKey,
}

const NAME_BLANK: &str = "이름: ______________";
const SHORT_BLANK: &str = "______";
const BLANK: &str = "<div class=\"handout-blank\"></div>";

/// HTML in which all that the lesson says is escaped, with an `article` for each page that must begin anew.
///
/// Paper cannot wait for an answer as the screen does. A stage's task and goals tell how its question ends, and so may
/// any word of a later stage, so a learner's page holds none of those beside a question.
pub fn handout(pack: &Pack, lesson: &Lesson, paper: Paper) -> String {
    let entry = &lesson.entry;
    let page = |corner: &str, body: String| {
        let title = escape(&entry.title);
        let number = if pack.is_built_in() { format!("{}. ", entry.number) } else { String::new() };
        format!("<article><header><h2>{number}{title}</h2><span>{corner}</span></header>{body}</article>")
    };
    let section = |index: usize, title: &str, body: String| {
        format!("<section><h3>{}</h3>{body}</section>", escape(stage_name(entry, index, title).trim_end()))
    };
    let stages = lesson.stages.iter().enumerate();
    match paper {
        Paper::Worksheet => stages
            .map(|(index, stage)| page(NAME_BLANK, section(index, "", question(pack, stage, index == 0))))
            .collect(),
        Paper::AnswerSheet => {
            page(NAME_BLANK, stages.map(|(index, stage)| section(index, "", blanks(stage))).collect())
        }
        Paper::AnswerKey => {
            page("정답지", stages.map(|(index, stage)| section(index, &stage.title, answers(pack, stage))).collect())
        }
    }
}

/// The page that comes before a route's lessons. Its questions for the room may tell an answer, so only the key has them.
pub fn timetable(pack: &Pack, route: &Itinerary, paper: Paper) -> String {
    let mut rows = String::new();
    for (place, item) in route.items.iter().enumerate() {
        let ask = item.ask.as_deref().filter(|_| paper == Paper::AnswerKey);
        let ask = ask.map(|ask| format!("<br><small>{}</small>", escape(ask))).unwrap_or_default();
        let (clock, title) = (route.clock(place), escape(&item.title(pack)));
        rows += &format!("<tr><td>{clock}</td><td>{}분</td><td>{title}{ask}</td></tr>", item.minutes);
    }
    let (title, start, end) = (escape(&route.title), route.clock(0), route.clock(route.items.len()));
    format!(
        "<article class=\"handout-timetable\"><header><h2>{title}</h2><span>{start}–{end}</span></header><table>{rows}</table></article>"
    )
}

fn question(pack: &Pack, stage: &Stage, is_first: bool) -> String {
    // A later situation begins where an earlier question ended.
    let situation =
        if is_first { &stage.situation } else { "화면에서 이 실습을 열고 상황을 먼저 읽으세요." };
    [
        paragraphs(pack, situation),
        part("예측: 실행하기 전에 답하세요", &(paragraphs(pack, &stage.prediction.ask) + &room_to_answer(stage))),
        part("그렇게 예측한 이유", &BLANK.repeat(2)),
        part("실제로 본 것과 그 이유", &BLANK.repeat(3)),
        "<p><small>화면에서 결과를 확인한 뒤에 다음 쪽으로 넘어가세요.</small></p>".to_owned(),
    ]
    .concat()
}

fn room_to_answer(stage: &Stage) -> String {
    let item = |(place, say): (usize, &String)| format!("<li>{} {}</li>", choice_mark(place), inline(say));
    match &stage.prediction.form {
        Form::Choice => list(stage.prediction.choices.iter().map(|choice| &choice.say).enumerate().map(item).collect()),
        Form::Number(quantity) => format!("<p>{SHORT_BLANK} {}</p>", escape(&quantity.unit)),
        Form::Order(happenings) => {
            let says = shuffled(happenings).into_iter().map(|index| &happenings[index].say);
            let blanks = vec![SHORT_BLANK; happenings.len()].join(" → ");
            format!("{}<p>{blanks}</p>", list(says.enumerate().map(item).collect()))
        }
        Form::Line(line) => format!("<p>화면에 나온 {} 파일의 {SHORT_BLANK}번째 줄</p>", escape(&line.file)),
    }
}

/// The answer to a prediction that has no choices. An order is told with the worksheet's marks.
fn other_answer(stage: &Rc<Stage>) -> Option<String> {
    let prediction = &stage.prediction;
    let note: String = match &prediction.form {
        Form::Choice => return None,
        Form::Number(quantity) if quantity.within > 0.0 => format!("(±{})", quantity.within),
        Form::Number(_) => String::new(),
        Form::Order(happenings) => {
            let offered = shuffled(happenings);
            let places = (0..offered.len()).filter_map(|index| offered.iter().position(|one| *one == index));
            places.map(choice_mark).collect()
        }
        Form::Line(line) => format!("<code>{}</code>", escape(&line.has)),
    };
    let words = inline(&prediction.words(&stage.right_guess()?));
    Some(format!("<li>{words} {note} <b>정답</b><br><small>{}</small></li>", inline(&prediction.why)))
}

fn blanks(stage: &Stage) -> String {
    let marks: String = (0..stage.prediction.choices.len()).map(|index| format!(" {}", choice_mark(index))).collect();
    let marks = if marks.is_empty() { format!(" {SHORT_BLANK}") } else { marks };
    format!("<p>화면의 질문에 대한 내 예측:{marks}</p>{}", part("실제로 본 것과 그 이유", &BLANK.repeat(2)))
}

fn answers(pack: &Pack, stage: &Rc<Stage>) -> String {
    let choices = stage.prediction.choices.iter().enumerate().map(|(index, choice)| {
        let verdict = if index == stage.prediction.right { " <b>정답</b>" } else { "" };
        format!(
            "<li>{} {}{verdict}<br><small>{}</small></li>",
            choice_mark(index),
            inline(&choice.say),
            inline(&choice.why)
        )
    });
    let solution = match Grader::new(stage.clone()).and_then(|grader| grader.solution()) {
        Ok(solution) => format!("<ol>{}</ol>", solution.parts.iter().map(solution_step).collect::<String>()),
        Err(mistake) => format!("<p>{}</p>", escape(&mistake.to_string())),
    };
    let myth = stage.myth.as_ref().map(|myth| {
        part("흔한 설명과 실제", &format!("<p>“{}”</p>{}", inline(&myth.said), paragraphs(pack, &myth.actual)))
    });
    [
        part("예측", &(paragraphs(pack, &stage.prediction.ask) + &list(choices.chain(other_answer(stage)).collect()))),
        part("풀이", &solution),
        myth.unwrap_or_default(),
        part("기억할 것", &paragraphs(pack, &stage.remember)),
    ]
    .concat()
}

fn solution_step(step: &Part) -> String {
    let (words, listing) = match step {
        Part::Edit { file, diff, .. } => (
            format!("{file} 파일을 고칩니다."),
            diff.iter().map(|line| format!("{} {}\n", line.sign, line.text)).collect(),
        ),
        Part::Act(action) => (action.korean(), String::new()),
        Part::Wait(seconds) => (format!("{} 동안 재생합니다.", duration(*seconds)), String::new()),
        Part::Settle => ("더 바뀌지 않을 때까지 재생합니다.".to_owned(), String::new()),
        Part::Reconcile { until, .. } => (format!("{}까지 진행합니다.", until.clock()), String::new()),
    };
    let listing = if listing.is_empty() { listing } else { format!("<pre>{}</pre>", escape(&listing)) };
    format!("<li>{}{listing}</li>", escape(&words))
}

fn part(heading: &str, html: &str) -> String {
    format!("<div class=\"handout-part\"><h4>{heading}</h4>{html}</div>")
}

fn list(items: String) -> String {
    format!("<ul class=\"handout-list\">{items}</ul>")
}

fn paragraphs(pack: &Pack, markdown: &str) -> String {
    Prose::render(markdown, &Style { pack: Some(pack), ..Style::default() }).html
}

fn inline(markdown: &str) -> String {
    Prose::plain(markdown).inline_html().to_owned()
}
