//! The `sai` program.

mod check;
mod class_page;
mod explain;
mod folder;
mod output;
mod pack;
mod rehearse;
mod run;
mod text_file;
mod unit;
mod world_file;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A run copies and drops many small trees, on which the system's allocator spends a fifth of its instructions.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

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
    /// 나쁜 버전을 배포했을 때 Rollout의 분석이 잡아내는지 미리 해 봅니다
    Rehearse(rehearse::Options),
    /// 실제 클러스터의 덤프를 읽고, 무엇을 기다리는지와 명령마다 어떻게 끝나는지 알려 줍니다
    Explain(explain::Options),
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
        Command::Rehearse(options) => rehearse::run(&options),
        Command::Explain(options) => explain::run(&options),
        Command::Check(options) => check::run(&options),
        Command::New(options) => pack::new(&options),
        Command::Pack(options) => pack::pack(&options),
    })
}
