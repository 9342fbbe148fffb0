//! The `sai` program.

mod check;
mod folder;
mod output;
mod pack;
mod run;
mod text_file;
mod unit;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// 사이: Argo 컨트롤러 시뮬레이터
#[derive(Parser)]
#[command(name = "sai", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// 시나리오나 매니페스트를 시뮬레이터에서 실행합니다
    Run(run::Options),
    /// 레슨 묶음의 풀이와 편법을 모두 재생해서 검사합니다
    Check(check::Options),
    /// 레슨 하나가 든 새 묶음을 만듭니다
    New(pack::NewOptions),
    /// 묶음을 검사한 뒤, 페이지에서 열 수 있는 파일 하나로 만듭니다
    Pack(pack::PackOptions),
}

fn main() -> ExitCode {
    output::exit_code(match Cli::parse().command {
        Command::Run(options) => run::run(&options),
        Command::Check(options) => check::run(&options),
        Command::New(options) => pack::new(&options),
        Command::Pack(options) => pack::pack(&options),
    })
}
