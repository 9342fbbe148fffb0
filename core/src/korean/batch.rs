use sai_shell::ShellGap;

use super::api::bytes;
use super::workflow::excerpt;
use super::{Korean, duration};
use crate::limits::{MAX_PODS_PER_SET, MAX_RETRY_ATTEMPTS, MAX_SHELL_BYTES, MAX_SHELL_COMMANDS, MAX_SHELL_DEPTH};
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
            Crashed { image } => format!("{image} 이미지는 뜨자마자 죽도록 설정되어 있습니다. 종료 코드는 1입니다."),
            FurtherExited { container, code } => format!("{container} 컨테이너가 끝났고 종료 코드는 {code}입니다."),
            InitFailed { container } => {
                format!(
                    "init 컨테이너({container})가 실패했으므로 본 컨테이너를 시작하지 않고 파드를 Failed 상태로 끝냅니다."
                )
            }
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
                format!("사이드카의 {program} 프로그램은 실제로 실행하지 않고, 계속 떠 있다고 가정했습니다.")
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
            SidecarsEnded => {
                "본 컨테이너가 끝났으므로 남은 사이드카도 끝냅니다. 이때의 종료 코드 143은 실패로 치지 않습니다.".into()
            }
            Signalled => "워크플로 컨트롤러가 보낸 SIGTERM 신호로 컨테이너가 끝났습니다. 종료 코드는 143입니다.".into(),
            PodDeadline { seconds } => {
                format!(
                    "파드의 activeDeadlineSeconds 기한인 {} 안에 끝나지 않아 컨테이너를 강제로 끝냅니다.",
                    duration(*seconds)
                )
            }
            ExecutorDeadline => "워크플로의 activeDeadlineSeconds 기한이나 재시도의 maxDuration 기한이 되어, \
                 실행 중인 컨테이너를 강제로 끝냅니다. 종료 코드는 143입니다."
                .into(),
            RestartDelayed { restarts, seconds } => {
                format!(
                    "컨테이너를 {restarts}번 다시 띄웠지만 또 실패했습니다. {} 쉬었다가 다시 띄웁니다.",
                    duration(*seconds)
                )
            }
            EndlessRestarts => format!(
                "실패가 한도인 {MAX_RETRY_ATTEMPTS}번에 이르러 시뮬레이터가 더 시도하지 않습니다. 실제 클러스터는 계속합니다. \
                 명령을 고치거나 backoffLimit 값을 줄이세요."
            ),
            PodAlreadyEnded => "이미 끝난 파드입니다. 다시 실행하지 않습니다.".into(),
            JobPodsCreated { count, failed: 0 } => format!("Job을 실행할 파드 {count}개를 만듭니다."),
            JobPodsCreated { count, failed } => {
                format!("파드가 {failed}번 실패했지만 한도 안이므로 새 파드 {count}개를 만듭니다.")
            }
            JobWaiting { active, succeeded } => {
                format!("파드 {active}개가 끝나기를 기다립니다. 지금까지 {succeeded}개가 성공했습니다.")
            }
            JobBackingOff { failed, limit, seconds } => {
                format!("실패 {failed}번 ≤ backoffLimit {limit}. {} 쉬었다가 새 파드를 만듭니다.", duration(*seconds))
            }
            JobComplete { succeeded } => {
                format!("필요한 파드 {succeeded}개가 성공했으므로 Job을 Complete 상태로 끝냅니다.")
            }
            JobGaveUp { failures, limit } => {
                format!(
                    "{failures}번 실패해서 backoffLimit 값({limit})이 허락하는 재시도를 다 썼습니다. Job을 Failed 상태로 끝냅니다."
                )
            }
            JobDeadline { seconds } => {
                format!(
                    "activeDeadlineSeconds 기한인 {} 안에 끝나지 않아 파드를 지우고 Job을 Failed 상태로 끝냅니다.",
                    duration(*seconds)
                )
            }
            JobTooWide { pods } => format!(
                "파드 {pods}개를 한꺼번에 실행해야 하는데 시뮬레이터의 한도는 {MAX_PODS_PER_SET}개입니다. parallelism 값을 줄이세요."
            ),
            JobSuspended => "spec.suspend 필드가 켜져 있어 파드를 두지 않습니다.".into(),
            PodOrphaned => "이 파드를 세던 잡이 없으므로 파드를 붙잡아 두던 파이널라이저를 지웁니다.".into(),
            JobAlreadyEnded => "이미 끝난 Job입니다. 다시 실행하지 않습니다.".into(),
        }
    }
}
