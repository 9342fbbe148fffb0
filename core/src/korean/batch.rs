use super::command::shell_gap;
use super::{Korean, duration};
use crate::reason::batch::BatchReason;

impl Korean for BatchReason {
    fn korean(&self) -> String {
        use BatchReason::*;
        match self {
            Working { elapsed: 0, left } => {
                format!("컨테이너가 명령을 실행하기 시작했습니다. 지금 하는 일은 {} 걸립니다.", duration(*left))
            }
            Working { elapsed, left } => {
                format!(
                    "컨테이너가 {} 동안 실행했습니다. 지금 하는 일은 {} 뒤에 끝납니다.",
                    duration(*elapsed),
                    duration(*left)
                )
            }
            AwaitsCommand => "컨테이너가 클러스터에 보낸 명령이 끝나기를 기다립니다.".into(),
            Repeats => "컨테이너가 반복문을 돌면서 클러스터나 공유 파일을 계속 살펴봅니다.".into(),
            Exited { code, seconds } => {
                let when = if *seconds == 0 { "곧바로".into() } else { format!("{} 만에", duration(*seconds)) };
                let verdict = if *code == 0 { "0은 성공입니다" } else { "0이 아니면 실패입니다" };
                format!("명령이 {when} 끝났고 종료 코드는 {code}입니다. {verdict}.")
            }
            FurtherExited { container, code } => format!("{container} 컨테이너가 끝났고 종료 코드는 {code}입니다."),
            SyntaxError { message } => {
                format!("스크립트에 문법 오류가 있습니다({message}). 실제 셸도 그 줄에서 종료 코드 2로 끝납니다.")
            }
            Assumed { program } if program.starts_with("cat ") || program == "cd" => {
                format!(
                    "이미지, 아티팩트, 볼륨에 든 파일은 알 수 없으므로, `{program}` 명령이 찾는 경로가 있다고 가정했습니다."
                )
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
            NeedsOutput { program } if program == "cd" => {
                "스크립트가 `cd` 명령으로 들어가는 폴더가 이미지에 있는지 알 수 없습니다. \
                 있다면 종료 코드를 0으로, 없다면 2로 적어 주세요."
                    .into()
            }
            NeedsOutput { program } if program.starts_with("cat ") => format!(
                "이어 가려면 {} 파일이 필요한데 이미지나 볼륨에 든 파일은 알 수 없습니다. 내용을 출력으로 적거나, 없는 파일이라면 종료 코드를 1로 적어 주세요.",
                program.trim_start_matches("cat ")
            ),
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
        }
    }
}
