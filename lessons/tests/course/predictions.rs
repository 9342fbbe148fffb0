//! Predictions of a number, an order and a line, sliders, and the rules against give-aways.

use std::rc::Rc;

use sai_lessons::teacher::handout::{Paper, handout};
use sai_lessons::{Form, Grader, Guess, Pack, Reading, Stage, shuffled};

const INDEX: &str = "pack: 1\nid: forms\ntitle: 예측\npublicImages: {\"web:v1\": \"argoproj/rollouts-demo:blue\"}\n\
    chapters:\n- {title: 예측, recap: 정리입니다., lessons: [{id: scale, title: 늘리기, about: 파드를 늘립니다., minutes: 5}]}\n";

const LESSON: &str = r#"
files: [{name: web.yaml, set: {replicas: 2, steps: [setWeight: 50]}}]
setup: [apply: web.yaml, settle]
stages:
- id: up
  title: 늘리기
  situation: 파드가 모자랍니다.
  predict: PREDICT
  dial:
    label: replicas
    values: [1, 3]
    steps: [{apply: web.yaml, set: {replicas: "${value}"}}, settle]
    measured: {label: 파드, is: podCount.v1}
    truth: {label: 두 배, is: value * 2}
  task: 넷으로 늘리세요.
  goals: [{name: 넷입니다, now: podCount.v1 == 4, seen: 아직입니다.}]
  hints: [replicas를 보세요.]
  solution: [{apply: web.yaml, set: {replicas: 4}}, settle]
  remember: 늘었습니다.
real: {files: [web.yaml], text: "```sh\nkubectl apply -f web.yaml\n```"}
"#;

const NUMBER: &str = "{ask: 몇 개일까요?, number: podCount.v1, unit: 개, within: 1, why: 넷입니다.}";
const ORDER: &str = "{ask: 순서는?, why: 차례입니다., order: [{say: 선언, if: rollout.spec.replicas == 4}, \
    {say: 생성, if: len(pods) == 4}, {say: 준비, if: podCount.v1 == 4}]}";
const LINE: &str = "{ask: 어느 줄일까요?, line: {file: web.yaml, has: \"replicas: 2\"}, why: 모자랍니다.}";

fn pack_of(index: &str, lesson: &str) -> Pack {
    let web = include_str!("../../course/shared/web.yaml");
    let files = [("pack.yaml", index), ("scale/lesson.yaml", lesson), ("shared/web.yaml", web)];
    Pack::from_files(files.map(|(path, text)| (path.to_owned(), text.to_owned()))).unwrap()
}

fn pack(predict: &str) -> Pack {
    pack_of(INDEX, &LESSON.replace("PREDICT", predict))
}

fn stage(predict: &str) -> Rc<Stage> {
    pack(predict).lesson("scale").unwrap().stages[0].clone()
}

#[track_caller]
fn is_told(pack: &Pack, expected: &str) {
    let checked = pack.checking("scale").finish();
    let found = [pack.check_index(), checked.mistakes, checked.warnings].concat();
    assert!(found.iter().any(|mistake| mistake.text.contains(expected)), "{expected} in {found:#?}");
}

#[test]
fn each_form_passes_its_check_and_keeps_its_answer() {
    for predict in [NUMBER, ORDER, LINE] {
        assert_eq!(crate::mistakes(&pack(predict)), [""; 0]);
        let stage = stage(predict);
        let right = stage.right_guess().unwrap();
        let answer = stage.answer(&right);
        assert_eq!(answer.is_right(&stage.prediction), Some(true));
        let key = handout(&pack(predict), &pack(predict).lesson("scale").unwrap(), Paper::AnswerKey);
        assert_eq!(key.matches("<b>정답</b>").count(), 1);
        assert_eq!(answer.guess(&stage.prediction), Some(right));
    }
}

#[test]
fn a_wrong_guess_is_wrong_and_no_answer_to_another_form() {
    let (number, order, line) = (stage(NUMBER), stage(ORDER), stage(LINE));
    let verdict = |text: &str| Guess::typed(text, "개").and_then(|guess| number.answer(&guess).was_right);
    assert_eq!(["4", " 5 개", "5.5", "넷", "NaN"].map(verdict), [Some(true), Some(true), Some(false), None, None]);
    let swapped = order.answer(&Guess::Order(vec![1, 0, 2]));
    assert_eq!((swapped.was_right, swapped.guess(&number.prediction)), (Some(false), None));
    assert_eq!(line.answer(&Guess::Line(1)).was_right, Some(false));
    let Form::Order(happenings) = &order.prediction.form else { panic!("not an order") };
    assert!(!shuffled(happenings).is_sorted());
}

#[test]
fn an_answer_that_the_simulator_does_not_give_is_refused() {
    is_told(&pack(&NUMBER.replace("podCount.v1", "phase")), "숫자가 나와야");
    is_told(&pack(&ORDER.replace("len(pods) == 4", "len(pods) == 2")), "출발점에서 이미 참");
    is_told(&pack(&ORDER.replace("rollout.spec.replicas", "podCount.v1")), "앞 항목보다 먼저");
    is_told(&pack(&LINE.replace("replicas: 2", "kind: Rollout")), "고치지 않습니다");
    is_told(&pack(&LINE.replace("replicas: 2", "nowhere")), "0개입니다");
}

#[test]
fn a_slider_plays_each_value_from_the_start() {
    let stage = stage(NUMBER);
    let (grader, dial) = (Grader::new(stage.clone()).unwrap(), stage.dial.as_ref().unwrap());
    let readings: Vec<_> = dial.notches.iter().map(|notch| grader.reading(dial, notch).unwrap()).collect();
    assert_eq!(readings, [Reading { measured: 1.0, truth: 2.0 }, Reading { measured: 3.0, truth: 6.0 }]);
}

#[test]
fn give_aways_are_reported() {
    is_told(&pack(&NUMBER.replace("podCount.v1", "4")), "실행해 보지 않는 예측");
    let choices = "{ask: 어떻게 될까요?, choices: [{say: 파드를 늘립니다, right: true, if: podCount.v1 == 4, why: 예}, \
        {say: 그대로입니다, why: 아니요}]}";
    is_told(&pack(choices), "레슨 지도의 소개에 정답이 미리");
}

#[test]
fn a_competency_names_only_lessons_of_the_pack() {
    let index = format!("{INDEX}competencies: [{{domain: 배포, title: 기초, lessons: [scale, gone]}}]\n");
    is_told(&pack_of(&index, &LESSON.replace("PREDICT", NUMBER)), "목차에 없는 레슨입니다: gone");
}
