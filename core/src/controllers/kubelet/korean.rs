use sai_kinds::ObjectRef;
use sai_lang::korean::Korean;

use super::KubeletReason;
use crate::korean::duration;
use crate::limits::MAX_RETRY_ATTEMPTS;

fn lacking(object: &ObjectRef, key: Option<&String>) -> String {
    key.map_or(format!("{object} 오브젝트가 없어"), |key| format!("{object} 오브젝트에 {key} 키가 없어"))
}

impl Korean for KubeletReason {
    fn korean(&self) -> String {
        use KubeletReason::*;
        match self {
            Gated => "schedulingGates 필드가 비워질 때까지 파드를 노드에 배치하지 않습니다.".into(),
            NoNode => {
                "nodeSelector 필드나 nodeAffinity 필드의 조건에 맞는 노드가 없어 파드가 Pending 상태에 머뭅니다.".into()
            }
            NoNeighbour { selector } => format!(
                "podAffinity 필드가 곁에 두라고 한 파드(`{selector}`)가 없어 배치할 노드가 없습니다. 그런 파드가 생길 때까지 Pending 상태에 머뭅니다."
            ),
            NoClaim { claim } => {
                format!(
                    "{claim} 볼륨 클레임이 없거나 삭제 중이라 파드를 노드에 배치하지 못합니다. 파드는 Pending 상태에 머뭅니다."
                )
            }
            Starting { seconds } => {
                format!("컨테이너를 띄우는 중입니다. 준비되기까지 {} 걸립니다.", duration(*seconds))
            }
            CannotMount { volume, object, key } => format!(
                "{} {volume} 볼륨을 마운트하지 못합니다(FailedMount). 마운트하기 전에는 어느 컨테이너도 시작하지 않습니다.",
                lacking(object, key.as_ref())
            ),
            CannotConfigure { container, object, key } => format!(
                "{} {container} 컨테이너의 환경 변수를 채우지 못합니다(CreateContainerConfigError). 채우기 전에는 컨테이너가 시작하지 않습니다.",
                lacking(object, key.as_ref())
            ),
            CannotPull { image } => {
                format!("{image} 이미지를 받아 오지 못했습니다(ImagePullBackOff). 파드는 Pending 상태에 머뭅니다.")
            }
            InvalidImage { image } => format!(
                "`{image}` 값은 이미지 이름이 될 수 없습니다(InvalidImageName). 채우지 않은 자리 표시자나 대문자가 있는지 살펴보세요."
            ),
            RootForbidden { container } => format!(
                "runAsNonRoot 필드가 켜져 있는데 runAsUser 값이 0이라 {container} 컨테이너를 시작하지 않습니다(CreateContainerConfigError)."
            ),
            InitFailed { container } => {
                format!(
                    "init 컨테이너({container})가 실패했으므로 본 컨테이너를 시작하지 않고 파드를 Failed 상태로 끝냅니다."
                )
            }
            Crashed { image } => format!("{image} 이미지는 뜨자마자 죽도록 설정되어 있습니다. 종료 코드는 1입니다."),
            BackingOff { container, restarts, seconds, succeeded } => {
                let outcome = match succeeded {
                    true => "또 끝났습니다. 계속 떠 있어야 하는 컨테이너는 성공으로 끝나도 다시 띄웁니다",
                    false => "또 실패했습니다",
                };
                format!(
                    "{container} 컨테이너를 {restarts}번 다시 띄웠지만 {outcome}. {} 쉬었다가 다시 띄우며(CrashLoopBackOff), 그동안 파드는 Ready 상태가 아닙니다.",
                    duration(*seconds)
                )
            }
            EndlessRestarts => format!(
                "컨테이너의 재시작이 한도인 {MAX_RETRY_ATTEMPTS}번에 이르러 시뮬레이터가 더 시도하지 않습니다. 실제 클러스터는 계속합니다. 명령이나 이미지를 고치세요."
            ),
            AwaitsProbe { container, probe, seconds } => format!(
                "{container} 컨테이너는 떴지만 {probe} 프로브를 통과하는 것은 시작하고 {} 뒤입니다. 그때까지 파드는 요청을 받지 않습니다.",
                duration(*seconds)
            ),
            AwaitsHook { container, seconds } => {
                format!(
                    "{container} 컨테이너의 postStart 훅({})이 끝날 때까지 파드는 요청을 받지 않습니다.",
                    duration(*seconds)
                )
            }
            ProbeFails { container, probe } => {
                format!("{container} 컨테이너의 {probe} 프로브가 계속 실패합니다. 파드는 Ready 상태가 되지 못합니다.")
            }
            KilledByProbe { container, probe } => format!(
                "{container} 컨테이너의 {probe} 프로브가 failureThreshold 값만큼 연달아 실패했으므로 컨테이너를 강제로 끝냅니다."
            ),
            NoSuchPort { container, probe, port } => format!(
                "{probe} 프로브가 가리키는 {port} 포트가 {container} 컨테이너의 ports 필드에 없습니다. 파드는 Ready 상태가 되지 못합니다."
            ),
            Ready => "컨테이너가 떴습니다. 파드가 Ready 상태가 되어 요청을 받을 수 있습니다.".into(),
            Running => "컨테이너의 상태에 달라진 것이 없습니다.".into(),
            SidecarsEnded => {
                "본 컨테이너가 끝났으므로 남은 사이드카도 끝냅니다. 이때의 종료 코드 143은 실패로 치지 않습니다.".into()
            }
            Signalled => "워크플로 컨트롤러가 보낸 SIGTERM 신호로 컨테이너가 끝났습니다. 종료 코드는 143입니다.".into(),
            Deadline { seconds } => {
                format!(
                    "파드의 activeDeadlineSeconds 기한인 {} 안에 끝나지 않아 컨테이너를 강제로 끝냅니다.",
                    duration(*seconds)
                )
            }
            ExecutorDeadline => "워크플로의 activeDeadlineSeconds 기한이나 재시도의 maxDuration 기한이 되어, \
                 실행 중인 컨테이너를 강제로 끝냅니다. 종료 코드는 143입니다."
                .into(),
            Stopping { seconds, hook: 0 } => {
                format!(
                    "파드를 내리는 중입니다. {} 동안 Terminating 상태로 남지만 새 요청은 받지 않습니다.",
                    duration(*seconds)
                )
            }
            Stopping { seconds, hook } => format!(
                "파드를 내리는 중입니다. preStop 훅({})이 끝난 뒤에 SIGTERM 신호를 보내므로 {} 동안 Terminating 상태로 남습니다. 새 요청은 받지 않습니다.",
                duration(*hook),
                duration(*seconds)
            ),
            GraceRunsOut { grace, needed } => format!(
                "스스로 끝나려면 {} 걸리는데 유예 시간(terminationGracePeriodSeconds)은 {}입니다. 유예 시간이 지나면 강제로 끝냅니다.",
                duration(*needed),
                duration(*grace)
            ),
            Stopped => "컨테이너가 종료되었으므로 파드를 목록에서 지웁니다.".into(),
            AsDumped => "덤프에서 가져온 파드이므로 덤프에 적힌 상태를 그대로 유지합니다.".into(),
            LikeDumpedSibling => {
                "덤프에서 같은 ReplicaSet의 파드가 모두 준비되지 못했으므로 이 파드도 같은 상태가 된다고 봅니다.".into()
            }
            AlreadyEnded => "이미 끝난 파드입니다. 다시 실행하지 않습니다.".into(),
        }
    }
}

pub(super) fn assumed_probe(container: &str, probe: &str) -> String {
    format!("{container} 컨테이너의 {probe} 명령은 실행하지 않고, 통과한다고 가정했습니다.")
}

pub(super) fn assumed_hook(container: &str, hook: &str) -> String {
    format!("{container} 컨테이너의 {hook} 훅에서 sleep 명령이 아닌 부분은 곧바로 성공한다고 가정했습니다.")
}

pub(super) fn assumed_scheduler(name: &str) -> String {
    format!("`{name}` 스케줄러가 설치되어 있어 파드를 배치해 준다고 가정했습니다.")
}

pub(super) fn described_probe(program: &str) -> String {
    format!("프로브의 {program} 프로그램은 실제로 실행하지 않고, 환경에 적어 둔 결과를 따랐습니다.")
}

pub(super) fn what_probe(container: &str, probe: &str, command: &str) -> String {
    format!(
        "{container} 컨테이너의 {probe} 프로브는 `{command}` 명령으로 파일을 살피는데, 시뮬레이터는 프로브의 명령을 실행하지 않습니다. 실제 클러스터에서는 어땠을까요?"
    )
}
