use super::{Korean, nearest_or_all};
use crate::reason::plugin::PluginReason;

pub(crate) const ABOUT_GET: &str = "롤아웃의 상태를 리비전, 파드, 분석과 함께 트리로 보여 줍니다.";
pub(crate) const ABOUT_LIST: &str = "롤아웃이나 실험을 표로 보여 줍니다.";
pub(crate) const ABOUT_STATUS: &str = "롤아웃이 Healthy 또는 Degraded 상태가 될 때까지 기다립니다.";
pub(crate) const ABOUT_SET_IMAGE: &str = "선언의 컨테이너 이미지를 바꿉니다. 파일은 바뀌지 않습니다.";
pub(crate) const ABOUT_PROMOTE: &str =
    "일시 정지한 롤아웃을 승격합니다. --full 옵션은 남은 단계와 분석을 모두 건너뜁니다.";
pub(crate) const ABOUT_PAUSE: &str = "롤아웃을 일시 정지합니다.";
pub(crate) const ABOUT_ABORT: &str = "배포를 중단하고 안정 버전으로 요청을 돌립니다. 선언은 그대로입니다.";
pub(crate) const ABOUT_RETRY: &str = "중단된 배포를 재시도합니다.";
pub(crate) const ABOUT_UNDO: &str = "선언의 파드 템플릿을 이전 리비전의 것으로 바꿉니다.";
pub(crate) const ABOUT_RESTART: &str = "리비전은 그대로 두고 파드만 차례로 새로 띄웁니다.";
pub(crate) const ABOUT_TERMINATE: &str = "돌고 있는 분석이나 실험을 그만두게 합니다.";
pub(crate) const ABOUT_LINT: &str = "파일의 롤아웃을 컨트롤러의 규칙으로 검사합니다. 클러스터는 보지 않습니다.";
pub(crate) const ABOUT_CREATE: &str = "파일에 적은 롤아웃, 실험, 분석 템플릿, 분석을 새로 만듭니다.";
pub(crate) const ABOUT_CREATE_RUN: &str = "분석 템플릿으로 분석을 하나 만들어 바로 실행합니다.";
pub(crate) const ABOUT_VERSION: &str = "시뮬레이터가 따르는 Argo Rollouts 버전을 보여 줍니다.";
pub(crate) const INSTALLED: &str = "플러그인과 컨트롤러는 이미 설치되어 있습니다.";
pub(crate) const NO_DASHBOARD: &str = "대시보드는 따로 띄우지 않습니다. 롤아웃의 그림이 같은 내용을 보여 줍니다.";
pub(crate) const LINTED: &str = "문제를 찾지 못했습니다. 이 파일에 없는 서비스나 분석 템플릿은 검사하지 않습니다.";
pub(crate) const NOTHING_TO_LINT: &str = "이 파일에는 롤아웃이 없어 검사한 것이 없습니다.";

impl Korean for PluginReason {
    fn korean(&self) -> String {
        use PluginReason::*;
        match self {
            ImageSet { object, is_changed: true } => {
                return format!("{object} 오브젝트의 `spec.template`에 새 이미지를 적습니다. 파일과 Git 저장소는 그대로입니다.");
            }
            StepSkipped { index, was_inconclusive } => {
                let why = if *was_inconclusive { "판정이 보류된 분석을 넘기려고" } else { "컨트롤러가 건 일시 정지가 없으므로" };
                let next = index.saturating_add(1);
                return format!("{why} 지금 단계를 건너뜁니다. `status.currentStepIndex` 값을 직접 올립니다({index} → {next}).");
            }
            Undone { revision, is_stable } => {
                let warning = if *is_stable { "" } else { " 이 리비전은 지금의 안정 버전이 아닙니다." };
                return format!("{revision}번 리비전의 파드 템플릿을 선언에 덮어씁니다.{warning} 파일과 Git 저장소는 그대로입니다.");
            }
            UndoSkipped { revision } => {
                return format!(
                    "지금 선언에 적힌 내용이 {revision}번 리비전에도 모두 있어 아무것도 바꾸지 않습니다. 필드를 지우기만 한 변경은 실제 플러그인도 알아보지 못합니다."
                );
            }
            ImageSet { .. } => "선언에 이미 같은 이미지가 적혀 있어 바뀌는 것이 없습니다.",
            Paused => "`spec.paused` 값을 켭니다. `promote` 명령으로 풀 때까지 배포가 진행되지 않습니다.",
            Unpaused => "`spec.paused` 값을 꺼서 사람이 건 일시 정지를 풉니다.",
            Resumed => "`status.pauseConditions` 목록을 비웁니다. 다음으로 넘어가는 일은 컨트롤러가 합니다.",
            FullyPromoted => "`status.promoteFull` 값을 켭니다. 컨트롤러는 남은 단계와 분석을 모두 건너뜁니다.",
            NothingToPromote => "풀 일시 정지도 건너뛸 단계도 없어 바뀌는 것이 없습니다.",
            Aborted => "`status.abort` 값만 켭니다. `spec.template`에 적힌 선언은 그대로입니다.",
            Retried { was_aborted: true } => "`status.abort` 값을 끕니다. 선언이 그대로이므로 같은 버전을 다시 배포합니다.",
            Retried { .. } => "중단된 롤아웃이 아니어서 바뀌는 것이 없습니다.",
            ExperimentRetried => "실험의 `status`를 비웁니다. 컨트롤러는 새 실험으로 보고 처음부터 시작합니다.",
            Restarted => "`spec.restartAt`에 시각을 적습니다. 그보다 먼저 만든 파드가 차례로 교체됩니다.",
            Terminated => "`spec.terminate` 값을 켭니다. 그때까지 넘긴 한도가 없으면 성공(Successful)으로 끝납니다.",
            PrintedOnce => "이 터미널은 `--watch` 화면을 갱신하지 않고 한 번만 보여 줍니다. 변화는 그림에서 보거나, 명령 앞에 `watch` 명령을 붙이세요.",
        }
        .to_owned()
    }
}

pub(crate) fn not_found(kind: &str, name: &str, namespace: &str, known: &[&str]) -> String {
    let remedy = if known.is_empty() {
        "매니페스트를 적용했는지 확인하세요.".to_owned()
    } else {
        nearest_or_all(name, known)
    };
    format!("{namespace} 네임스페이스에 {kind}/{name} 오브젝트가 없습니다. {remedy}")
}

pub(crate) fn no_container(name: &str, known: &[&str]) -> String {
    format!(
        "파드 템플릿에 `{name}` 컨테이너가 없습니다. 등호 앞에는 컨테이너의 이름을 적습니다. {}",
        nearest_or_all(name, known)
    )
}

pub(crate) fn no_revision(asked: i64, known: &[i64]) -> String {
    if asked == 0 {
        return "돌아갈 이전 리비전이 없습니다. 리비전이 둘 이상 남아 있어야 합니다.".to_owned();
    }
    let known: Vec<_> = known.iter().map(i64::to_string).collect();
    format!(
        "{asked}번 리비전의 레플리카셋이 없습니다. 남아 있는 리비전: {}",
        if known.is_empty() { "없음".into() } else { known.join(", ") }
    )
}

pub(crate) fn not_a_duration(flag: &str) -> String {
    format!("`{flag}` 옵션에는 `30s`, `5m`처럼 단위가 붙은 시간을 주세요.")
}

pub(crate) fn degraded(name: &str) -> String {
    format!(
        "롤아웃이 Degraded 상태라서 실패로 끝납니다. `kubectl argo rollouts get rollout {name}` 명령으로 원인을 살펴보세요."
    )
}

pub(crate) fn not_creatable(kind: &str) -> String {
    format!("플러그인은 {kind} 객체를 만들지 못합니다. `kubectl apply -f` 명령을 쓰세요.")
}

pub(crate) fn unreadable(file: &str) -> String {
    format!("{file} 파일을 YAML로 읽지 못했습니다. 편집기에서 열어 표시된 곳을 고치세요.")
}

pub(crate) fn unresolved(name: &str) -> String {
    format!("템플릿의 `{name}` 인자에 값이 없습니다. `--argument {name}=값` 옵션으로 주세요.")
}
