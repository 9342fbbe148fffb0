use sai_lang::korean::Korean;

use super::JobReason;
use crate::korean::duration;
use crate::limits::{MAX_PODS_PER_SET, MAX_RETRY_ATTEMPTS};

impl Korean for JobReason {
    fn korean(&self) -> String {
        use JobReason::*;
        match self {
            PodsCreated { count, failed: 0 } => format!("Job을 실행할 파드 {count}개를 만듭니다."),
            PodsCreated { count, failed } => {
                format!("파드가 {failed}번 실패했지만 한도 안이므로 새 파드 {count}개를 만듭니다.")
            }
            Waiting { active, succeeded } => {
                format!("파드 {active}개가 끝나기를 기다립니다. 지금까지 {succeeded}개가 성공했습니다.")
            }
            Excess { count } => format!("parallelism 값보다 많은 파드 {count}개를 지웁니다. 실패로 세지는 않습니다."),
            BackingOff { failed, limit, seconds } => {
                format!("실패 {failed}번 ≤ backoffLimit {limit}. {} 쉬었다가 새 파드를 만듭니다.", duration(*seconds))
            }
            Complete { succeeded } => {
                format!("필요한 파드 {succeeded}개가 성공했으므로 Job을 Complete 상태로 끝냅니다.")
            }
            GaveUp { failures, limit } => {
                format!(
                    "{failures}번 실패해서 backoffLimit 값({limit})이 허락하는 재시도를 다 썼습니다. Job을 Failed 상태로 끝냅니다."
                )
            }
            Deadline { seconds } => format!(
                "activeDeadlineSeconds 기한인 {} 안에 끝나지 않아 파드를 지우고 Job을 Failed 상태로 끝냅니다.",
                duration(*seconds)
            ),
            AwaitsPods { pods } => format!("결과는 정해졌지만, 내려가는 중인 파드 {pods}개가 사라져야 Job이 끝납니다."),
            PodsGone { ending } => format!("남은 파드가 모두 사라졌으므로 Job을 {ending} 상태로 끝냅니다."),
            TooWide { pods } => format!(
                "파드 {pods}개를 한꺼번에 실행해야 하는데 시뮬레이터의 한도는 {MAX_PODS_PER_SET}개입니다. parallelism 값을 줄이세요."
            ),
            EndlessFailures => format!(
                "실패가 한도인 {MAX_RETRY_ATTEMPTS}번에 이르러 시뮬레이터가 더 시도하지 않습니다. 실제 클러스터는 계속합니다. \
                 명령을 고치거나 backoffLimit 값을 줄이세요."
            ),
            Suspended => "spec.suspend 필드가 켜져 있어 파드를 두지 않습니다.".into(),
            AlreadyEnded => "이미 끝난 Job입니다. 다시 실행하지 않습니다.".into(),
            PodOrphaned => "이 파드의 결과를 셀 Job이 없으므로 파드를 붙잡고 있던 파이널라이저를 뗍니다.".into(),
            Expired { seconds } => {
                format!(
                    "끝난 뒤 보관 기간(ttlSecondsAfterFinished, {})이 지났으므로 Job과 파드를 지웁니다.",
                    duration(*seconds)
                )
            }
        }
    }
}
