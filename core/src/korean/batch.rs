use sai_shell::ShellGap;

use super::api::bytes;
use super::workflow::excerpt;
use super::{Korean, duration};
use crate::limits::{MAX_SHELL_BYTES, MAX_SHELL_COMMANDS, MAX_SHELL_DEPTH};
use crate::reason::batch::BatchReason;

fn shell_gap(gap: &ShellGap) -> String {
    match gap {
        ShellGap::Syntax(syntax) => {
            format!("스크립트에 시뮬레이터의 셸이 지원하지 않는 문법({})이 있습니다.", excerpt(syntax))
        }
        ShellGap::Command(usage) => {
            format!("스크립트에 시뮬레이터의 셸이 지원하지 않는 명령({})이 있습니다.", excerpt(usage))
        }
        ShellGap::File(path) => {
            format!(
                "결과가 {} 파일에 달려 있는데, 이미지나 볼륨에 들었거나 다른 프로그램이 만든 파일은 알 수 없습니다.",
                excerpt(path)
            )
        }
        ShellGap::WhichShell => {
            "이 스크립트는 이미지의 `sh` 셸이 BusyBox인지 dash인지에 따라 결과가 달라집니다.".into()
        }
        ShellGap::Commands => {
            format!("스크립트가 셸의 한도인 명령 {MAX_SHELL_COMMANDS}개를 실행하고도 끝나지 않았습니다.")
        }
        ShellGap::Bytes => {
            format!("스크립트가 펼치거나 출력하는 글이 셸의 한도({})를 넘습니다.", bytes(MAX_SHELL_BYTES))
        }
        ShellGap::Depth => {
            format!("스크립트의 블록, 괄호, 호출이 셸의 중첩 한도({MAX_SHELL_DEPTH}겹)보다 깊습니다.")
        }
    }
}

impl Korean for BatchReason {
    fn korean(&self) -> String {
        use BatchReason::*;
        match self {
            Working { elapsed: 0, seconds } => {
                format!("컨테이너가 명령을 실행하기 시작했습니다. {} 걸립니다.", duration(*seconds))
            }
            Working { elapsed, seconds } => {
                format!("컨테이너가 실행 중입니다. {} 중 {} 지났습니다.", duration(*seconds), duration(*elapsed))
            }
            Exited { code, seconds } => {
                let when = if *seconds == 0 { "곧바로".into() } else { format!("{} 만에", duration(*seconds)) };
                let verdict = if *code == 0 { "0은 성공입니다" } else { "0이 아니면 실패입니다" };
                format!("명령이 {when} 끝났고 종료 코드는 {code}입니다. {verdict}.")
            }
            FurtherExited { container, code } => format!("{container} 컨테이너가 끝났고 종료 코드는 {code}입니다."),
            SyntaxError { message } => {
                format!("스크립트에 문법 오류가 있습니다({message}). 실제 셸도 그 줄에서 종료 코드 2로 끝납니다.")
            }
            Assumed { program } if program == "cat" || program == "cd" => {
                format!("이미지에 든 파일은 알 수 없으므로, `{program}` 명령이 찾는 경로가 있다고 가정했습니다.")
            }
            Assumed { program } => format!(
                "{program} 프로그램은 실제로 실행하지 않고, 곧바로 성공했다고 가정했습니다. 걸리는 시간, 종료 코드, 출력은 환경에서 정할 수 있습니다."
            ),
            AssumedToServe { program } => {
                format!("{program} 프로그램은 실제로 실행하지 않고, 계속 떠 있다고 가정했습니다.")
            }
            Described { program } => {
                format!("{program} 프로그램은 실제로 실행하지 않고, 환경에 적어 둔 결과를 따랐습니다.")
            }
            ScriptDescribed { program } => {
                format!(
                    "시뮬레이터의 셸이 끝까지 실행하지 못한 스크립트는 환경에 {program} 이름으로 적어 둔 결과를 따랐습니다."
                )
            }
            NeedsOutput { program } if program.starts_with('$') => {
                format!(
                    "이어 가려면 `{program}` 변수의 값이 필요한데 시뮬레이터는 그 값을 모릅니다. 그 값을 출력으로 적어 주세요."
                )
            }
            NeedsOutput { program } => {
                format!(
                    "이어 가려면 {program} 프로그램의 출력이 필요한데 시뮬레이터는 그 값을 모릅니다. 무엇을 출력했을지 적어 주세요."
                )
            }
            BeyondShell { gap, program } => format!(
                "{} 스크립트를 고치거나, 이 {program} 스크립트가 어떻게 끝났을지(종료 코드와 출력) 적어 주세요.",
                shell_gap(gap)
            ),
            NeverEnds => "이 명령은 스스로 끝나지 않습니다. 기한이 되거나 누가 끝낼 때까지 실행합니다.".into(),
            OutputFileMissing { message } => {
                format!(
                    "명령은 성공했지만 valueFrom.path 필드가 가리키는 파일이 없어 wait 컨테이너가 실패합니다: {message}"
                )
            }
        }
    }
}
