//! `sai check`: plays every lesson of a pack, and says what is wrong with it.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use sai_lessons::{Checked, Entry, Pack};

use crate::pack::{UNREADABLE, load, report};

#[derive(clap::Args)]
pub struct Options {
    /// 이 레슨만 검사합니다. 여러 번 쓸 수 있습니다
    #[arg(long, short, value_name = "ID")]
    lesson: Vec<String>,
    /// 풀이와 편법이 각각 어떻게 끝났는지, 변수의 값과 함께 보여 줍니다
    #[arg(long)]
    show: bool,
    /// 레슨 묶음의 폴더나 .saipack 파일. 없으면 내장 과정을 검사합니다
    folder: Option<PathBuf>,
}

pub fn run(options: &Options) -> ExitCode {
    let pack = match options.folder.as_deref().map_or_else(|| Ok(Pack::built_in().clone()), load) {
        Ok(pack) => pack,
        Err(mistakes) => return report(&mistakes, UNREADABLE),
    };
    let all = || pack.entries().map(Entry::folder).collect();
    let ids: Vec<_> =
        if options.lesson.is_empty() { all() } else { options.lesson.iter().map(String::as_str).collect() };

    let mut mistakes = pack.check_index();
    let mut text = String::new();
    for (id, checked) in ids.iter().zip(check_all(&pack, &ids)) {
        text += &match checked.mistakes.len() {
            0 => format!("ok   {id} (풀이와 편법 {}가지)\n", checked.attempts),
            count => format!("FAIL {id} (문제 {count}개)\n"),
        };
        if options.show {
            text += &checked.account;
        }
        mistakes.extend(checked.mistakes);
    }
    if mistakes.is_empty() {
        text += &format!("{} lessons ok\n", ids.len());
    }
    crate::output::print(text);
    if mistakes.is_empty() { ExitCode::SUCCESS } else { report(&mistakes, 1) }
}

/// On every core, with the results in the order of `ids`.
fn check_all(pack: &Pack, ids: &[&str]) -> Vec<Checked> {
    let next = AtomicUsize::new(0);
    let work = || {
        let take = || {
            let index = next.fetch_add(1, Ordering::Relaxed);
            Some((index, pack.check_lesson(ids.get(index)?)))
        };
        std::iter::from_fn(take).collect::<Vec<_>>()
    };
    let mut results: Vec<_> = thread::scope(|scope| {
        let workers: Vec<_> =
            (0..thread::available_parallelism().map_or(1, usize::from)).map(|_| scope.spawn(work)).collect();
        workers
            .into_iter()
            .flat_map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, checked)| checked).collect()
}
