//! No page for a learner shows an answer before the learner has given it.

use sai_lessons::prose::Prose;
use sai_lessons::teacher::handout::{Paper, handout};
use sai_lessons::{Form, Lesson, Pack, shuffled};

fn lessons() -> impl Iterator<Item = Lesson> {
    Pack::built_in().entries().map(|entry| Pack::built_in().lesson(&entry.id).unwrap())
}

fn html(markdown: &str) -> String {
    Prose::plain(markdown).inline_html().to_owned()
}

fn without_tags(html: &str) -> String {
    let text = html.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text));
    text.flat_map(str::chars).filter(|letter| letter.is_alphabetic()).collect()
}

/// Whatever the screen shows before the prediction is taken away. What is left must be the same printed words on every page.
#[test]
fn a_worksheets_page_holds_one_question_and_nothing_that_follows_it() {
    let mut leftovers = Vec::new();
    for lesson in lessons() {
        let worksheet = handout(Pack::built_in(), &lesson, Paper::Worksheet);
        let pages: Vec<_> = worksheet.split_terminator("</article>").collect();
        assert_eq!(pages.len(), lesson.stages.len());
        for (index, (page, stage)) in pages.iter().zip(&lesson.stages).enumerate() {
            let mut page = page.split_once("</header>").unwrap().1.to_owned();
            let situation = if index == 0 {
                &stage.situation
            } else {
                "화면에서 이 실습을 열고 상황을 먼저 읽으세요."
            };
            let item = |say: &str| format!("{}</li>", html(say));
            let choices: Vec<String> = match &stage.prediction.form {
                Form::Choice => stage.prediction.choices.iter().map(|choice| item(&choice.say)).collect(),
                Form::Number(quantity) => vec![format!("______ {}</p>", quantity.unit)],
                Form::Order(all) => shuffled(all).into_iter().map(|index| item(&all[index].say)).collect(),
                Form::Line(line) => vec![format!("화면에 나온 {} 파일의 ______번째 줄", line.file)],
            };
            for shown in [html(situation), html(&stage.prediction.ask)].into_iter().chain(choices) {
                assert!(page.contains(&shown), "{}: {shown}", stage.title);
                page = page.replacen(&shown, "", 1);
            }
            leftovers.push(without_tags(&page));
        }
    }
    leftovers.dedup();
    assert_eq!(
        leftovers,
        ["예측실행하기전에답하세요그렇게예측한이유실제로본것과그이유화면에서결과를확인한뒤에다음쪽으로넘어가세요"]
    );
}

#[test]
fn an_answer_sheet_has_no_word_of_any_stage() {
    for lesson in lessons() {
        let sheet = handout(Pack::built_in(), &lesson, Paper::AnswerSheet);
        let words = without_tags(sheet.split_once("</header>").unwrap().1);
        assert_eq!(words, "화면의질문에대한내예측실제로본것과그이유".repeat(lesson.stages.len()));
    }
}

#[test]
fn the_key_has_each_answer_and_the_solution() {
    let lesson = Pack::built_in().lesson("rollback-keeps-template").unwrap();
    let key = handout(Pack::built_in(), &lesson, Paper::AnswerKey);
    assert_eq!(key.matches("<b>정답</b>").count(), lesson.stages.len());
    assert!(key.contains("$ kubectl apply -f web.yaml") && key.contains("image: web:v2"), "{key}");
    assert!(!key.contains("<a href"));
}
