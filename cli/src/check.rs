//! `sai check`: plays every lesson of a pack, and says what is wrong with it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use sai_lessons::{CheckProgress, Checked, Entry, Mistake, Pack};

use crate::folder::load;
use crate::output::{UNUSABLE, complain, print};

/// How long the check may say nothing before it says where it is.
const LONGEST_SILENCE: Duration = Duration::from_secs(1);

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

enum News {
    Played(CheckProgress),
    Finished(Checked),
}

pub fn run(options: &Options) -> ExitCode {
    let pack = match options.folder.as_deref().map_or_else(|| Ok(Pack::built_in().clone()), load) {
        Ok(pack) => pack,
        Err(mistakes) => return report(&mistakes, UNUSABLE),
    };
    let all = || pack.entries().map(Entry::folder).collect();
    let ids: Vec<_> =
        if options.lesson.is_empty() { all() } else { options.lesson.iter().map(String::as_str).collect() };
    let mistakes = check(&pack, &ids, &mut |id, checked| {
        print(match checked.mistakes.len() {
            0 => format!("ok   {id} (풀이와 편법 {}가지)\n", checked.attempts),
            count => format!("FAIL {id} (문제 {count}개)\n"),
        });
        if options.show {
            print(&checked.account);
        }
    });
    if !mistakes.is_empty() {
        return report(&mistakes, 1);
    }
    print(format!("{} lessons ok\n", ids.len()));
    ExitCode::SUCCESS
}

pub fn report(mistakes: &[Mistake], code: u8) -> ExitCode {
    mistakes.iter().for_each(complain);
    complain(format!("문제가 {}개 있습니다.", mistakes.len()));
    ExitCode::from(code)
}

/// Checks the index and these lessons on every core. `tell` sees each lesson as soon as those before it are done.
pub fn check(pack: &Pack, ids: &[&str], tell: &mut dyn FnMut(&str, &Checked)) -> Vec<Mistake> {
    let mut mistakes = pack.check_index();
    pack.route_remarks().iter().for_each(|remark| complain(format!("경고: {remark}")));
    let (next, (sender, news)) = (AtomicUsize::new(0), mpsc::channel());
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            let (next, sender) = (&next, sender.clone());
            scope.spawn(move || work(pack, ids, next, &sender));
        }
        drop(sender);
        let (mut finished, mut played) = (BTreeMap::new(), BTreeMap::new());
        let (mut told, mut last_word) = (0, Instant::now());
        while let Some(id) = ids.get(told) {
            if let Some(checked) = finished.remove(&told) {
                tell(id, &checked);
                checked.warnings.iter().for_each(|warning| complain(format!("경고: {warning}")));
                mistakes.extend(checked.mistakes);
                (told, last_word) = (told + 1, Instant::now());
                continue;
            }
            match news.recv_timeout(LONGEST_SILENCE.saturating_sub(last_word.elapsed())) {
                Ok((index, News::Finished(checked))) => drop(finished.insert(index, checked)),
                Ok((index, News::Played(progress))) => drop(played.insert(index, progress)),
                Err(RecvTimeoutError::Timeout) => {
                    let part = played.get(&told).map(|at| format!(", {}% 진행", 100 * at.done / at.total.max(1)));
                    complain(format!(
                        "     {id} 검사 중 (레슨 {}/{}{})",
                        told + 1,
                        ids.len(),
                        part.unwrap_or_default()
                    ));
                    last_word = Instant::now();
                }
                // A worker has panicked, which the scope passes on.
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
    });
    mistakes
}

fn work(pack: &Pack, ids: &[&str], next: &AtomicUsize, sender: &Sender<(usize, News)>) {
    loop {
        let index = next.fetch_add(1, Ordering::Relaxed);
        let Some(id) = ids.get(index) else { return };
        let mut checking = pack.checking(id);
        checking.by_ref().for_each(|progress| drop(sender.send((index, News::Played(progress)))));
        drop(sender.send((index, News::Finished(checking.finish()))));
    }
}
