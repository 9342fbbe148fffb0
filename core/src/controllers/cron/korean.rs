use sai_lang::korean::Korean;
use sai_lang::time::Time;

use super::CronReason;
use crate::cluster::schedules::Skip;
use crate::korean::duration;

/// Korea has no daylight saving time.
const KOREA_SECONDS: i64 = 9 * 3600;

/// As `1월 2일 02:00`.
pub(crate) fn in_utc(time: Time) -> String {
    time.format(if time.0 % 60 == 0 { "%-m월 %-d일 %H:%M" } else { "%-m월 %-d일 %H:%M:%S" })
}

pub(crate) fn in_korea(time: Time) -> String {
    in_utc(time + KOREA_SECONDS)
}

/// On both clocks, since taking one for the other is the commonest mistake with a schedule.
pub(crate) fn moment(time: Time) -> String {
    format!("UTC {}(한국 시간 {})", in_utc(time), in_korea(time))
}

pub(super) const LONG_NAME: &str = "Workflow 이름에 실행 시각이 덧붙으므로 CronWorkflow 이름은 52자 이하여야 합니다.";
pub(super) const NO_SCHEDULE: &str = "`schedules` 필드에 일정을 하나 이상 적으세요.";
pub(super) const BAD_STOP: &str =
    "stopStrategy 식을 계산하지 못했습니다. `cronworkflow.failed >= 3`처럼 참이나 거짓이 되는 식을 적으세요.";
pub(super) const BAD_WHEN: &str = "when 조건을 계산하지 못했습니다. `{{= cronworkflow.failed < 3 }}`처럼 적으세요.";

impl Korean for Skip {
    fn korean(&self) -> String {
        match self {
            Skip::Suspended => "일시 정지 중",
            Skip::StillRunning => "앞선 실행이 끝나지 않음(Forbid)",
            Skip::Condition => "when 조건이 거짓",
            Skip::Error => "오류로 만들지 못함",
            Skip::ControllerOff => "컨트롤러가 꺼져 있었음",
            Skip::Held => "앞선 실행이 답을 기다림",
        }
        .to_owned()
    }
}

impl Korean for CronReason {
    fn korean(&self) -> String {
        use CronReason::*;
        match self {
            Waiting { next } => format!("다음 차례인 {} 시각을 기다립니다.", moment(*next)),
            NeverDue => "일정에 맞는 날짜가 없어 실행할 차례가 오지 않습니다. 일과 월을 살펴보세요.".into(),
            Unregistered => "컨트롤러가 아직 이 일정을 등록하지 않았습니다.".into(),
            Started { name, due, late_seconds: 0 } => format!("{} 차례가 되어 {name} 실행을 시작합니다.", moment(*due)),
            Started { name, due, late_seconds } => {
                format!("놓쳤던 {} 차례를 {} 늦게 {name} 실행으로 시작합니다.", moment(*due), duration(*late_seconds))
            }
            Suspended => "spec.suspend 필드가 켜져 있어 새 실행을 시작하지 않습니다.".into(),
            Skipped { active } => {
                format!("{active} 실행이 끝나지 않았고 concurrencyPolicy 값이 Forbid이므로 이번 차례를 건너뜁니다.")
            }
            Deferred { active } => format!(
                "{active} 실행이 끝나지 않았고 concurrencyPolicy 값이 Forbid이므로 시작하지 않습니다. \
                 그 실행이 끝나면 마지막으로 놓친 차례를 늦게 시작합니다(startingDeadlineSeconds 값이 있으면 그 안에서만)."
            ),
            Terminated { name } => {
                format!("concurrencyPolicy 값이 Replace이므로 끝나지 않은 {name} 실행을 강제 종료합니다.")
            }
            ReplacedJob { name } => format!("concurrencyPolicy 값이 Replace이므로 끝나지 않은 {name} 실행을 지웁니다."),
            ConditionFails => "when 조건이 거짓이므로 이번 차례를 건너뜁니다.".into(),
            AwaitsAnswer => "시뮬레이터의 질문에 답할 때까지 새 실행을 시작하지 않습니다.".into(),
            Missed { count, deadline_seconds: None } => format!(
                "컨트롤러가 꺼진 동안 차례를 {count}번 놓쳤습니다. startingDeadlineSeconds 값이 없으므로 늦게 시작하지 않습니다."
            ),
            Missed { count, deadline_seconds: Some(seconds) } => format!(
                "컨트롤러가 꺼진 동안 차례를 {count}번 놓쳤습니다. 같은 일정으로 실행한 적이 있고 마지막 차례부터 {} 안이면 그 차례만 늦게 시작합니다.",
                duration(*seconds)
            ),
            Counted { name, has_succeeded } => {
                let ending = if *has_succeeded { "성공" } else { "실패" };
                format!("{name} 실행이 {ending}했으므로 status.active 목록에서 뺍니다.")
            }
            Adopted { name } => format!("직접 시작한 {name} 실행도 이 일정의 것이므로 status.active 목록에 넣습니다."),
            Gone { name } => format!("{name} 실행이 지워졌으므로 status.active 목록에서 뺍니다."),
            CountsSoon => "실행의 상태가 바뀌었습니다. 10초마다 하는 다음 집계 때 status 필드에 반영합니다.".into(),
            Pruned { count, limit, of_successes } => {
                let (ending, field) = if *of_successes { ("성공", "successful") } else { ("실패", "failed") };
                format!("{ending}한 실행은 {limit}개만 남기므로({field}JobsHistoryLimit) 오래된 {count}개를 지웁니다.")
            }
            Stopped { succeeded, failed } => {
                format!("성공 {succeeded}번, 실패 {failed}번으로 stopStrategy 식이 참이 되어 일정을 중지합니다.")
            }
            StaysStopped => {
                "stopStrategy 식으로 중지된 일정입니다. 다시 실행하려면 CronWorkflow를 지우고 새로 만드세요.".into()
            }
            Invalid { why, keeps_old_schedule: false } => format!(
                "선언이 검증을 통과하지 못해 일정을 등록하지 않습니다. 실제 컨트롤러는 이 오류를 로그에만 남기고, \
                 선언이 바뀌거나 20분마다 다시 읽을 때 다시 검증합니다. {why}"
            ),
            Invalid { why, keeps_old_schedule: true } => {
                format!("바뀐 선언이 검증을 통과하지 못해 이전에 등록한 일정이 그대로 남습니다. {why}")
            }
            Failed { why } => format!("이번 차례의 실행을 만들지 못했습니다. {why}"),
            IntervalRestarts => {
                "컨트롤러는 20분마다 일정을 다시 등록하고, @every 간격은 그때마다 처음부터 다시 셉니다. \
                그래서 20분보다 긴 간격은 차례가 오지 않습니다. `0 * * * *`처럼 시각으로 적으세요."
                    .into()
            }
            OtherInstance => "controller-instanceid 라벨이 다른 컨트롤러를 가리키므로 이 일정을 맡지 않습니다.".into(),
            Deleting => "삭제 중이므로 새 실행을 시작하지 않습니다.".into(),
        }
    }
}
