//! What a class did, as tables. A stage counts as finished only once its replay has shown that.

use std::cmp::Reverse;

use super::class::{Class, Finding, Handed};
use super::{Sheet, choice_mark, lesson_code, stage_name};
use crate::progress::{Answer, stage_key};
use crate::prose::Prose;
use crate::{Guess, Lesson, Proof, Stage};

impl Class {
    /// Who finished what, which predictions went wrong, and every record.
    pub fn sheets(&self) -> [Sheet; 3] {
        [self.overview(), self.predictions(), self.records()]
    }

    fn overview(&self) -> Sheet {
        let mut head = words(&["이름", "마친 실습", "확인되지 않은 완료", "본 힌트", "본 풀이", "틀린 예측"]);
        let count_older = |handed: &Handed| handed.findings.keys().filter(|key| handed.has_finished_older(key)).count();
        let has_older = self.learners.iter().any(|handed| count_older(handed) > 0);
        head.extend(has_older.then(|| "개정 전에 마친 실습".to_owned()));
        head.extend(
            self.lessons.values().map(|lesson| format!("{}. {}", lesson_code(&lesson.entry), lesson.entry.title)),
        );
        let row = |(handed, label): (&Handed, String)| {
            let mut totals = [0_usize; 5];
            for (key, _, _, stage) in self.stages() {
                let Some(record) = handed.record(&key) else { continue };
                let is_finished = handed.has_finished(&key);
                let counts = [
                    usize::from(is_finished),
                    usize::from(record.finished_run.is_some() && !is_finished),
                    record.hints_used.min(stage.hints.len()),
                    usize::from(record.solution_viewed),
                    usize::from(
                        answer(handed, &key).and_then(|answer| answer.is_right(&stage.prediction)) == Some(false),
                    ),
                ];
                totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
            }
            let mut row = vec![label];
            row.extend(totals.iter().map(usize::to_string));
            row.extend(has_older.then(|| count_older(handed).to_string()));
            row.extend(self.lessons.values().map(|lesson| standing(handed, lesson)));
            row
        };
        Sheet {
            title: "학습자별 진도",
            file_name: "sai-class.csv",
            head,
            rows: self.learners.iter().zip(self.labels()).map(row).collect(),
        }
    }

    /// The questions that the largest share got wrong come first.
    fn predictions(&self) -> Sheet {
        let mut rows = Vec::new();
        for (key, lesson, index, stage) in self.stages() {
            let prediction = &stage.prediction;
            let answers = self.learners.iter().filter_map(|handed| answer(handed, &key));
            let answers: Vec<&Answer> = answers.filter(|answer| answer.guess(prediction).is_some()).collect();
            let is_wrong = |answer: &&Answer| answer.is_right(prediction) == Some(false);
            let misses: Vec<&Answer> = answers.iter().copied().filter(is_wrong).collect();
            let votes = |one: &Answer| misses.iter().filter(|other| other.choice == one.choice).count();
            let favourite = misses.iter().copied().max_by_key(|one| (votes(one), Reverse(one.choice.clone())));
            let Some(favourite) = favourite else { continue };
            let wrong = misses.len();
            let percent = (wrong * 100 + answers.len() / 2) / answers.len();
            let row = vec![
                stage_name(&lesson.entry, index, &stage.title),
                format!("{}명 중 {wrong}명({percent}%)", answers.len()),
                plain(&prediction.ask),
                format!("{} ({}명)", guess_text(stage, favourite.guess(prediction)), votes(favourite)),
                guess_text(stage, stage.right_guess()),
            ];
            let place = rows.partition_point(|(other, _)| *other >= percent);
            rows.insert(place, (percent, row));
        }
        Sheet {
            title: "많이 틀린 예측",
            file_name: "sai-predictions.csv",
            head: words(&["실습", "틀린 사람", "질문", "가장 많이 고른 오답", "정답"]),
            rows: rows.into_iter().map(|(_, row)| row).collect(),
        }
    }

    fn records(&self) -> Sheet {
        let mut rows = Vec::new();
        for (handed, label) in self.learners.iter().zip(self.labels()) {
            for (key, lesson, index, stage) in self.stages() {
                let Some(record) = handed.record(&key) else { continue };
                let completion = match handed.findings.get(&key) {
                    Some(Finding::Replayed(Proof::Finished)) => "완료",
                    Some(Finding::OlderEdition) => "완료(개정 전): 실습이 바뀌어 재생하지 않았습니다",
                    Some(Finding::Replayed(Proof::Unfinished)) => "확인되지 않음: 재생해도 목표를 이루지 못합니다",
                    Some(Finding::Replayed(Proof::OtherStart)) => "확인되지 않음: 실습의 출발점이 다릅니다",
                    Some(Finding::Replayed(Proof::Unreadable)) => "확인되지 않음: 실행 기록을 읽을 수 없습니다",
                    None if record.finished_run.is_some() => "확인하는 중",
                    None => "하는 중",
                };
                rows.push(vec![
                    label.clone(),
                    stage_name(&lesson.entry, index, &stage.title),
                    completion.to_owned(),
                    answer(handed, &key).map(|answer| answer_text(answer, stage)).unwrap_or_default(),
                    record.hints_used.min(stage.hints.len()).to_string(),
                    if record.solution_viewed { "봄" } else { "" }.to_owned(),
                ]);
            }
        }
        let head = words(&["이름", "실습", "완료", "예측", "본 힌트", "풀이"]);
        Sheet { title: "실습별 기록", file_name: "sai-records.csv", head, rows }
    }
}

fn words(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| (*word).to_owned()).collect()
}

/// Never `2/3`, which a spreadsheet would turn into a date.
fn standing(handed: &Handed, lesson: &Lesson) -> String {
    let keys: Vec<_> = lesson.required_stages().iter().map(|stage| stage_key(&lesson.entry.id, &stage.id)).collect();
    let older = if keys.iter().any(|key| handed.has_finished_older(key)) { "(개정 전 포함)" } else { "" };
    match keys.iter().filter(|key| handed.has_finished(key)).count() {
        _ if keys.iter().all(|key| handed.record(key).is_none()) => String::new(),
        finished if finished == keys.len() => format!("완료{older}"),
        finished => format!("{}개 중 {finished}개{older}", keys.len()),
    }
}

fn answer<'a>(handed: &'a Handed, key: &str) -> Option<&'a Answer> {
    handed.record(key)?.prediction.as_ref()
}

fn answer_text(answer: &Answer, stage: &Stage) -> String {
    let mark = match answer.guess(&stage.prediction) {
        Some(Guess::Choice(index)) => choice_mark(index).to_string(),
        Some(guess) => plain(&stage.prediction.words(&guess)),
        None => "개정 전 보기".to_owned(),
    };
    match answer.is_right(&stage.prediction) {
        Some(true) => format!("{mark} 맞음"),
        Some(false) => format!("{mark} 틀림"),
        None => mark,
    }
}

fn guess_text(stage: &Stage, guess: Option<Guess>) -> String {
    let Some(guess) = guess else { return String::new() };
    let words = plain(&stage.prediction.words(&guess));
    if let Guess::Choice(index) = guess { format!("{} {words}", choice_mark(index)) } else { words }
}

/// Markdown as a reader sees it. In the rendered text every `<` opens a tag, since all others are escaped.
fn plain(markdown: &str) -> String {
    let html = Prose::plain(markdown).html;
    let text: String = html.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text)).collect();
    text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&").replace('\n', " ")
}
