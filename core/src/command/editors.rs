//! `vi` and its like. The page's editor stands for them.

use super::{Args, Command, CommandError, CommandResult, Output, args};
use crate::cluster::process::Caller;
use crate::cluster::{Cluster, Context};
use crate::korean::action::too_many_files;
use crate::limits;

pub(super) const OTHER_NAMES: [&str; 4] = ["code", "emacs", "nano", "vim"];

pub(super) const COMMAND: Command = Command {
    words: "vi",
    usage: "FILE",
    flags: "",
    about: "파일을 편집기에서 엽니다. vim, nano, code 명령도 같습니다.",
    run: open,
};

const OPENED: &str = "이 파일은 편집기에서 고칩니다. 고친 내용은 다음 명령을 실행할 때 저장됩니다.";
const NOT_A_FILE: &str = "편집기에서는 작업 폴더(/work) 안의 파일만 열 수 있습니다. 파일 이름을 확인하세요.";

fn open(ctx: &mut Context, args: &Args) -> CommandResult {
    let (file, files) = (args.path(args.required(0)?), &mut ctx.cluster.files);
    let is_in_the_way =
        |other: &String| other.starts_with(&format!("{file}/")) || file.starts_with(&format!("{other}/"));
    if file.is_empty() || file.starts_with('/') || files.keys().any(is_in_the_way) {
        return Err(CommandError::korean(NOT_A_FILE.to_owned()));
    }
    if files.len() >= limits::MAX_FILES && !files.contains_key(&file) {
        return Err(CommandError::korean(too_many_files()));
    }
    files.entry(file).or_insert_with(|| "".into());
    Ok(Output::hinted(String::new(), OPENED.to_owned()))
}

/// The file that the page brings to the front once this line has run.
pub fn file_to_open(line: &str, cluster: &Cluster) -> Option<String> {
    let words = sai_shell::simple_commands(line.trim_start().trim_start_matches("$ ")).pop()?;
    let typed = words.get(1).filter(|_| args::command_of(&words).is_some_and(|found| found.words == COMMAND.words))?;
    let caller = Caller { pod: None, folder: cluster.terminal_folder().to_owned(), stdin: String::new(), job: None };
    Some(caller.key(typed)).filter(|file| cluster.files.contains_key(file))
}
