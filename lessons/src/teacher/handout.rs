//! A lesson on paper: a worksheet to fill in, or its answer key.

use std::rc::Rc;

use sai_core::korean::{Korean, duration};

use super::{choice_mark, stage_name};
use crate::prose::{Prose, escape};
use crate::{Grader, Lesson, Part, Stage};

/// HTML in which all that the lesson says is escaped. For an answer key, each stage's solution is played.
pub fn handout(lesson: &Lesson, with_answers: bool) -> String {
    let entry = &lesson.entry;
    let corner = if with_answers { "정답지" } else { "이름: ______________" };
    let mut html =
        format!("<article><header><h2>{}. {}</h2><span>{corner}</span></header>", entry.number, escape(&entry.title));
    for (index, stage) in lesson.stages.iter().enumerate() {
        html += &format!("<section><h3>{}</h3>", escape(&stage_name(entry, index, &stage.title)));
        html += &if with_answers { answers(stage) } else { questions(stage) };
        html += "</section>";
    }
    html + "</article>"
}

fn questions(stage: &Stage) -> String {
    let choices = stage.prediction.choices.iter().enumerate();
    let choices = choices.map(|(index, choice)| format!("<li>{} {}</li>", choice_mark(index), inline(&choice.say)));
    let goals = stage.goals.iter().map(|goal| format!("<li>☐ {}</li>", escape(&goal.name)));
    let blank = "<div class=\"handout-blank\"></div>";
    [
        paragraphs(&stage.situation),
        part("예측: 돌려 보기 전에 고르세요", &(paragraphs(&stage.prediction.ask) + &list(choices.collect()))),
        part("할 일", &(paragraphs(&stage.task) + &list(goals.collect()))),
        part("실제로 본 것과 그 이유", blank),
    ]
    .concat()
}

fn answers(stage: &Rc<Stage>) -> String {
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
    let myth = stage
        .myth
        .as_ref()
        .map(|myth| part("흔한 설명과 실제", &format!("<p>“{}”</p>{}", inline(&myth.said), paragraphs(&myth.actual))));
    [
        part("예측", &(paragraphs(&stage.prediction.ask) + &list(choices.collect()))),
        part("풀이", &solution),
        myth.unwrap_or_default(),
        part("기억할 것", &paragraphs(&stage.remember)),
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
    format!("<h4>{heading}</h4>{html}")
}

fn list(items: String) -> String {
    format!("<ul class=\"handout-list\">{items}</ul>")
}

fn paragraphs(markdown: &str) -> String {
    Prose::plain(markdown).html
}

fn inline(markdown: &str) -> String {
    Prose::plain(markdown).inline_html().to_owned()
}
