//! The `sai` program.

mod run;
mod text_file;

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
}

fn main() -> ExitCode {
    match Cli::parse().command {
        Command::Run(options) => run::run(&options),
    }
}
