use super::{Korean, duration};
use crate::limits::{MAX_RETRY_ATTEMPTS, MAX_SHELL_COMMANDS};
use crate::reason::batch::BatchReason;

impl Korean for BatchReason {
    fn korean(&self) -> String {
        use BatchReason::*;
        match self {
            Working { elapsed: 0, seconds } => format!("컨테이너가 명령을 실행하기 시작했습니다. {} 걸립니다.", duration(*seconds)),
            Working { elapsed, seconds } => {
                format!("컨테이너가 실행 중입니다. {} 중 {} 지났습니다.", duration(*seconds), duration(*elapsed))
            }
            Exited { code, seconds } => {
                let when = if *seconds == 0 { "곧바로".into() } else { format!("{} 만에", duration(*seconds)) };
                let verdict = if *code == 0 { "0은 성공입니다" } else { "0이 아니면 실패입니다" };
                format!("명령이 {when} 끝났고 종료 코드는 {code}입니다. {verdict}.")
            }
            Crashed { image } => format!("{image} 이미지는 뜨자마자 죽도록 설정되어 있습니다. 종료 코드는 1입니다."),
            Assumed { program } if matches!(program.as_str(), "sh" | "bash" | "ash" | "dash") => format!(
                "가정: 스크립트에 작은 셸이 읽지 못하는 문법(case, 함수, here 문서, & 등)이 있어 통째로 성공했다고 칩니다. \
                 환경 설정의 programs 항목에 {program} 프로그램의 종료 코드와 출력을 적으면 그대로 따릅니다."
            ),
            Assumed { program } => format!(
                "가정: {program} 프로그램은 실제로 실행하지 않고, 곧바로 성공했다고 칩니다. \
                 걸리는 시간, 종료 코드, 출력은 환경 설정의 programs 항목에서 정할 수 있습니다."
            ),
            NeedsOutput { program } => format!(
                "이어 가려면 {program} 쪽에서 나온 값이 필요한데 시뮬레이터는 그 값을 모릅니다. 짐작하지 않고 여기서 기다립니다. \
                 환경 설정의 programs 항목에 {program} 이름으로 output 값을 적어 주세요."
            ),
            NeverEnds => format!(
                "이 명령은 끝없이 잠들거나, 셸의 한도(명령 {MAX_SHELL_COMMANDS}개와 출력 크기)에 이르도록 끝나지 않습니다. \
                 파드는 멈추게 할 때까지 Running 상태로 둡니다."
            ),
            OutputFileMissing { message } => {
                format!("명령은 성공했지만 valueFrom.path 필드가 가리키는 파일이 없어 wait 컨테이너가 실패합니다: {message}")
            }
            OnlyFirstContainer => {
                "이 파드에서는 첫 번째 컨테이너만 실행합니다. 나머지 컨테이너와 initContainers 필드는 시뮬레이션하지 않습니다.".into()
            }
            Signalled => "워크플로 컨트롤러가 보낸 SIGTERM 신호로 컨테이너가 끝났습니다. 종료 코드는 143입니다.".into(),
            PodDeadline { seconds } => {
                format!("파드의 activeDeadlineSeconds 기한인 {} 안에 끝나지 않아 컨테이너를 강제로 끝냅니다.", duration(*seconds))
            }
            ExecutorDeadline => "워크플로의 activeDeadlineSeconds 기한이나 재시도의 maxDuration 기한이 되어, \
                 실행 중인 컨테이너를 강제로 끝냅니다. 종료 코드는 143입니다."
                .into(),
            RestartDelayed { restarts, seconds } => {
                format!("컨테이너를 {restarts}번 다시 띄웠지만 또 실패했습니다. {} 쉬었다가 다시 띄웁니다.", duration(*seconds))
            }
            EndlessRestarts => format!(
                "{MAX_RETRY_ATTEMPTS}번 실패하도록 끝나지 않아 시뮬레이터가 더 시도하지 않습니다. 실제 클러스터는 계속합니다. \
                 명령을 고치거나 backoffLimit 값을 줄이세요."
            ),
            PodAlreadyEnded => "이미 끝난 파드입니다. 다시 실행하지 않습니다.".into(),
            JobPodsCreated { count, failed: 0 } => format!("Job을 실행할 파드 {count}개를 만듭니다."),
            JobPodsCreated { count, failed } => format!("파드가 {failed}번 실패했지만 한도 안이므로 새 파드 {count}개를 만듭니다."),
            JobWaiting { active, succeeded } => format!("파드 {active}개가 끝나기를 기다립니다. 지금까지 {succeeded}개가 성공했습니다."),
            JobBackingOff { failed, limit, seconds } => {
                format!("실패 {failed}번 ≤ backoffLimit {limit}. {} 쉬었다가 새 파드를 만듭니다.", duration(*seconds))
            }
            JobComplete { succeeded } => format!("필요한 파드 {succeeded}개가 성공했으므로 Job을 Complete 상태로 끝냅니다."),
            JobGaveUp { failures, limit } => {
                format!("{failures}번 실패해서 backoffLimit 값({limit})이 허락하는 재시도를 다 썼습니다. Job을 Failed 상태로 끝냅니다.")
            }
            JobDeadline { seconds } => {
                format!("activeDeadlineSeconds 기한인 {} 안에 끝나지 않아 파드를 지우고 Job을 Failed 상태로 끝냅니다.", duration(*seconds))
            }
            JobSuspended => "spec.suspend 필드가 켜져 있어 파드를 두지 않습니다.".into(),
            JobAlreadyEnded => "이미 끝난 Job입니다. 다시 실행하지 않습니다.".into(),
        }
    }
}
