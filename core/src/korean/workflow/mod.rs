pub(crate) mod executor;
mod flaws;
mod locks;
mod storage;

use sai_kinds::workflow::NodePhase;

use super::{Korean, duration};
use crate::reason::workflow::WorkflowReason;
use crate::step::Choice;

impl Choice {
    pub(crate) const TRUE: Choice = Choice { word: "holds", label: "참" };
    pub(crate) const FALSE: Choice = Choice { word: "fails", label: "거짓" };
}

pub(crate) fn template_question(template: &str, kind: &str) -> String {
    format!("{template} 템플릿이 쓰는 `{kind}` 기능은 시뮬레이션하지 않습니다. 실제 클러스터에서는 어떻게 끝났을까요?")
}

pub(crate) fn request_question(template: &str, url: &str) -> String {
    format!(
        "{template} 템플릿이 http 요청을 보내는 {} 주소의 응답은 알 수 없습니다. 실제로는 어떻게 끝났을까요?",
        excerpt(url)
    )
}

pub(crate) fn output_question(template: &str, field: &str) -> String {
    format!(
        "{template} 템플릿은 실행하지 않았으므로 `outputs.{field}` 값을 모릅니다. 어떤 값을 출력했을지 적어 주세요."
    )
}

pub(crate) fn expression_question(tag: &str, what: &str) -> String {
    format!(
        "{} 식에 시뮬레이션하지 않는 기능({})이 있습니다. 이 식의 값을 출력으로 적어 주세요.",
        excerpt(tag),
        excerpt(what)
    )
}

pub(crate) fn condition_question(condition: &str, what: &str) -> String {
    let feature = if what == "=~" { "정규식 문법".to_owned() } else { format!("기능({})", excerpt(what)) };
    format!("{} 조건에 시뮬레이션하지 않는 {feature}이 있습니다. 실제로는 참이었을까요?", excerpt(condition))
}

pub(crate) fn value_stated(name: &str) -> String {
    format!("{} 값은 계산하지 않고, 적어 둔 답을 썼습니다.", excerpt(name))
}

/// A field's value, short enough for a sentence.
pub(super) fn excerpt(value: &str) -> String {
    const LONGEST: usize = 60;
    let line = value.trim().replace('\n', " ");
    match line.chars().count() {
        0 => "없음".into(),
        1..=LONGEST => format!("`{line}`"),
        _ => format!("`{}…`", line.chars().take(LONGEST).collect::<String>()),
    }
}

impl Korean for WorkflowReason {
    fn korean(&self) -> String {
        use WorkflowReason::*;
        match self {
            Started { entrypoint } => {
                format!("검증을 통과했습니다. entrypoint 필드가 가리키는 {entrypoint} 템플릿부터 실행합니다.")
            }
            Invalid { flaw, message } => {
                format!("파드를 만들기 전 검증에서 걸려 워크플로가 실패합니다. {} ({message})", flaw.korean())
            }
            Finished { phase, message, assumed } => {
                let why = if message.is_empty() { String::new() } else { format!(" ({message})") };
                let assumed = if *assumed { " 가정에 따른 결과입니다." } else { "" };
                format!("워크플로가 {phase} 상태로 끝났습니다.{why}{assumed}")
            }
            AlreadyFinished { phase } => format!(
                "이미 {phase} 상태로 끝난 워크플로라서 spec 필드를 고쳐도 다시 실행하지 않습니다. 새로 제출하거나 `argo resubmit` 명령을 쓰세요."
            ),
            Waiting { pods: 0 } => "새로 시작할 수 있는 노드가 없어 그대로 둡니다.".into(),
            Waiting { pods } => format!("파드 {pods}개가 끝나기를 기다립니다. 새로 시작할 노드는 없습니다."),
            MoreAlike { count } => format!("같은 종류의 결정이 {count}개 더 있습니다."),

            TemplatesStored { keys } => {
                let shown = keys.iter().take(4).map(String::as_str).collect::<Vec<_>>().join(", ");
                format!(
                    "참조한 템플릿 {}개({shown}{})를 status.storedTemplates 필드에 복사해 둡니다. \
                     이 워크플로는 원본이 바뀌어도 끝까지 이 사본으로 실행합니다.",
                    keys.len(),
                    if keys.len() > 4 { " 등" } else { "" }
                )
            }
            SpecStored { library } => format!(
                "{library} WorkflowTemplate의 spec 전체를 status.storedWorkflowTemplateSpec 필드에 복사해 둡니다. 원본은 다시 읽지 않습니다."
            ),
            StoredCopyUsed { node, library, template, field, stored, live } => format!(
                "{node} 노드는 고정된 템플릿(사본)으로 실행합니다. {library}/{template} 템플릿의 {field} 값은 사본이 {}, 지금 원본이 {}입니다. \
                 바뀐 원본은 다음 워크플로부터 쓰입니다.",
                excerpt(stored),
                excerpt(live)
            ),
            StoredCopyOutlivesSource { node, library, template } => {
                format!(
                    "{library}/{template} 템플릿의 원본은 사라졌지만, {node} 노드는 고정된 템플릿(사본)으로 시작합니다."
                )
            }
            SourceGone { library, message } => format!(
                "templateRef 필드로 부른 템플릿은 사본이 있어도 원본이 있는지 다시 확인합니다. \
                 {library} WorkflowTemplate에서 찾지 못해 노드가 Error 상태가 됩니다. ({message})"
            ),
            TemplateMissing { library } => {
                format!(
                    "workflowTemplateRef 필드가 가리키는 {library} WorkflowTemplate이 없습니다. 템플릿을 먼저 적용하고 다시 제출하세요."
                )
            }

            PodCreated { node, pod, image, again: false } => {
                format!("{node} 노드를 실행할 {pod} 파드를 {image} 이미지로 만듭니다.")
            }
            PodCreated { node, pod, .. } => {
                format!("{node} 노드는 아직 Pending 상태인데 파드가 없어 {pod} 파드를 다시 만듭니다.")
            }
            PodRunning { node } => format!("{node} 노드의 파드가 떴으므로 노드를 Running 상태로 적습니다."),
            PodEnded { node, phase: NodePhase::Succeeded, .. } => format!("{node} 노드의 파드가 성공했습니다."),
            PodEnded { node, phase, message } => {
                format!("{node} 노드의 파드가 실패해 노드를 {phase} 상태로 적습니다. ({message})")
            }
            PodStuck { node, message } => {
                format!(
                    "{node} 노드의 파드가 뜨지 못합니다. Pending 상태는 실패가 아니므로 재시도 없이 기다립니다. ({message})"
                )
            }
            PodInitializing { node } => {
                format!("{node} 노드의 파드가 init 컨테이너를 실행하고 있습니다. 그동안 노드는 Pending 상태입니다.")
            }
            PodHeld { node } => format!("{node} 노드의 파드가 어떻게 끝날지 시뮬레이터가 알지 못해 기다립니다."),
            PodMissing { node, seconds } => {
                format!(
                    "{node} 노드의 파드가 보이지 않습니다. 노드를 시작하고 {} 동안은 삭제로 단정하지 않고 기다립니다.",
                    duration(*seconds)
                )
            }
            PodDeleted { node } => {
                format!(
                    "{node} 노드의 파드가 실행 도중에 사라졌습니다. 명령이 실패한 것이 아니므로 Failed 대신 Error 상태로 적습니다."
                )
            }
            OverQuota { node, seconds } => format!(
                "네임스페이스의 ResourceQuota 한도가 차서 {node} 노드의 파드를 만들지 못했습니다. Pending 상태로 두고 {seconds}초 뒤에 다시 시도합니다."
            ),
            PodRefused { node } => format!(
                "{node} 노드의 파드를 만들 수 없습니다. 이름과 라벨, 서비스 어카운트, 볼륨은 제출할 때가 아니라 파드를 만들 때 검사합니다."
            ),
            OutputsMissing { node } => format!(
                "{node} 노드의 파드는 성공했지만, 템플릿의 지금 원본에 적힌 출력을 내지 않았습니다. \
                 실제 컨트롤러도 이 출력을 끝없이 기다립니다. 워크플로를 중지하고 다시 제출하세요."
            ),
            DaemonReady { node } => {
                format!("{node} 데몬의 컨테이너가 모두 준비되었습니다. 파드는 계속 실행하면서 다음으로 넘어갑니다.")
            }
            DaemonExited { node } => {
                format!(
                    "{node} 데몬이 스스로 끝났습니다. 데몬은 계속 떠 있어야 하므로 종료 코드가 0이어도 실패로 적습니다."
                )
            }
            DaemonEnded { node } => {
                format!("{node} 데몬을 띄운 템플릿이 끝났으므로 데몬도 끝내고 Succeeded 상태로 적습니다.")
            }
            SetEnded { node, container } => {
                format!("{node} 노드의 {container} 컨테이너가 실패했으므로 같은 파드의 나머지 컨테이너도 종료합니다.")
            }
            RequestQueued { node } => format!("{node} 노드의 http 요청을 에이전트에 맡기고 결과를 기다립니다."),
            Requested { node, url, outcome, phase } => {
                format!(
                    "{node} 노드가 {} 주소로 요청을 보냈습니다({outcome}). 노드를 {phase} 상태로 적습니다.",
                    excerpt(url)
                )
            }
            NodeError { node, message } => format!("{node} 노드를 진행할 수 없어 Error 상태로 적습니다. ({message})"),

            WhenFalse { node, when } => {
                format!("값을 채운 when 조건({})이 거짓이므로 {node} 노드를 건너뜁니다(Skipped).", excerpt(when))
            }
            WhenBroken { node, when, flaw } => {
                format!("{node} 노드의 when 조건({})을 계산할 수 없습니다. {}", excerpt(when), flaws::when_flaw(flaw))
            }
            ReferenceMissing { node, tag } => format!(
                "{node} 노드가 참조하는 `{tag}` 값이 없습니다. 실제 컨트롤러도 오류를 내지 않고 이 값을 끝없이 기다립니다. \
                 건너뛰었거나 먼저 끝나지 않는 노드의 출력이 아닌지 살펴보세요."
            ),
            LoopExpanded { node, items: 0 } => format!("반복할 항목이 없어 {node} 노드를 건너뜁니다(Skipped)."),
            LoopExpanded { node, items } => format!("{node} 반복을 항목마다 하나씩, 노드 {items}개로 펼칩니다."),
            GroupSucceeded { group, steps } => format!("{group} 그룹의 단계 {steps}개가 모두 실패 없이 끝났습니다."),
            GroupFailed { node } => {
                format!("{node} 단계가 실패했으므로 그 단계 그룹도 실패합니다. 뒤의 단계는 시작하지 않습니다.")
            }
            ContinuedOn { node } => {
                format!("{node} 단계가 실패했지만 continueOn 설정이 있어 단계 그룹은 성공으로 처리합니다.")
            }
            DependsDecided { node, depends, parents, holds } => {
                let phases: Vec<_> = parents.iter().take(6).map(|(task, phase)| format!("{task}: {phase}")).collect();
                let skipped = parents.iter().any(|(_, phase)| *phase == NodePhase::Skipped) && !depends.contains('.');
                let outcome = match (holds, skipped) {
                    (true, true) => "참이 되어 차례가 왔습니다. 이름만 적은 의존 조건은 Skipped 상태로도 충족됩니다.",
                    (true, false) => "참이 되어 차례가 왔습니다.",
                    (false, _) => "거짓이므로 실행하지 않고 생략합니다(Omitted).",
                };
                format!(
                    "{node} 태스크의 앞 태스크가 모두 끝났습니다({}). 의존 조건({})이 {outcome}",
                    phases.join(", "),
                    excerpt(depends)
                )
            }
            DagSucceeded { node, despite: None } => format!("{node} DAG의 마지막 태스크가 모두 실패 없이 끝났습니다."),
            DagSucceeded { node, despite: Some(task) } => format!(
                "{task} 태스크는 실패했지만 {node} DAG는 성공입니다. DAG의 결과는 각 경로의 마지막 태스크가 정하므로, \
                 뒤에서 성공한 태스크나 continueOn 설정이 앞의 실패를 가립니다."
            ),
            DagFailed { node, target, phase } => {
                format!("{target} 태스크로 끝나는 경로가 실패했으므로 {node} DAG도 {phase} 상태가 됩니다.")
            }
            ParallelismReached { limit, active } => {
                format!("실행 중 {active}개 ≥ parallelism {limit}. 자리가 날 때까지 새 노드를 시작하지 않습니다.")
            }
            FailedFast { node, active: 0 } => {
                format!("failFast 설정에 따라 남은 노드를 시작하지 않고 {node} 노드를 실패로 끝냅니다.")
            }
            FailedFast { node, active } => {
                format!(
                    "{node} 노드 안에서 실패가 났습니다. failFast 설정에 따라 새 노드는 시작하지 않고 남은 파드 {active}개만 기다립니다."
                )
            }

            Retrying { node, failures, limit, inherited } => {
                let budget = match limit {
                    Some(limit) => {
                        format!("limit 값이 {limit}이므로 모두 {}번까지 실행할 수 있어", limit.saturating_add(1))
                    }
                    None => "limit 값이 없으면 끝없이 재시도하므로".into(),
                };
                let note = if *inherited {
                    " 워크플로 전체의 retryStrategy 설정은 steps와 dag 템플릿에도 걸려 횟수가 곱해집니다."
                } else {
                    ""
                };
                format!(
                    "{node} 노드가 {failures}번 실패했습니다. {budget} {}번째 시도를 시작합니다.{note}",
                    failures + 1
                )
            }
            BackingOff { node, failures, seconds } => format!(
                "{node} 노드가 {failures}번 실패했습니다. 백오프로 {} 기다린 뒤 재시도할지 정합니다. \
                 컨트롤러는 조정할 때마다 타이머를 새로 맞추므로 실제로는 조금 더 기다립니다.",
                duration(*seconds)
            ),
            BackoffIgnored { node } => {
                format!(
                    "{node} 노드에 backoff 설정이 있지만 limit 값이 없어 기다리지 않고 바로 재시도합니다. 실제 컨트롤러의 동작이 그렇습니다."
                )
            }
            RetrySucceeded { node, attempts } => {
                format!("{node} 노드가 {attempts}번째 시도에서 성공했습니다. 앞의 실패는 결과에 영향을 주지 않습니다.")
            }
            GaveUp { node, attempts, why } => {
                format!("{node} 노드는 {attempts}번 실행했고 더 재시도하지 않습니다. {}", why.korean())
            }

            Suspended { node, seconds: None } => {
                format!("{node} 노드에서 일시 정지했습니다. `argo resume` 명령이 올 때까지 기다립니다.")
            }
            Suspended { node, seconds: Some(seconds) } => {
                format!(
                    "{node} 노드에서 {} 동안 일시 정지합니다. `argo resume` 명령으로 먼저 넘어갈 수도 있습니다.",
                    duration(*seconds)
                )
            }
            SuspendElapsed { node, seconds } => {
                format!("{node} 노드에서 {} 동안 기다렸으므로 다음으로 넘어갑니다.", duration(*seconds))
            }
            WorkflowSuspended => {
                "spec.suspend 필드가 켜져 있습니다. 실행 중인 파드는 그대로 두고 새 노드만 시작하지 않습니다.".into()
            }
            ShutDown { node, strategy } => {
                format!("spec.shutdown 값이 {strategy}이므로 {node} 노드를 끝내고 Failed 상태로 적습니다.")
            }
            DeadlinePassed { node, seconds } => {
                format!(
                    "워크플로의 activeDeadlineSeconds 기한({})이 지나 {node} 노드를 Failed 상태로 적습니다.",
                    duration(*seconds)
                )
            }
            TooLateToStart { node } => {
                format!("워크플로의 activeDeadlineSeconds 기한이 다 되어 {node} 노드의 파드를 만들지 않습니다.")
            }
            TimedOut { node, seconds } => {
                format!("{node} 노드의 파드가 제한 시간({}) 안에 뜨지 못해 실패로 적습니다.", duration(*seconds))
            }
            HookStarted { node, hook } => format!("{node} 노드에 걸어 둔 {hook} 훅을 실행합니다."),
            HookBroken { node, hook, message } => format!(
                "{node} 노드에 걸어 둔 {hook} 훅을 실행할 수 없습니다. 훅은 제출할 때 검증하지 않으므로 이제야 오류가 납니다. ({message})"
            ),
            ExitHandlerStarted { status } => {
                format!(
                    "본 작업이 {status} 상태로 끝났습니다. 종료 핸들러(onExit)는 결과와 상관없이 실행하지만, 실패를 성공으로 바꾸지는 못합니다."
                )
            }
            ExitHandlerSkipped => "terminate 명령은 stop 명령과 달리 종료 핸들러(onExit)도 실행하지 않습니다.".into(),
            ExitHandlerFailed => {
                "본 작업은 성공했지만 종료 핸들러(onExit)가 실패했으므로 워크플로도 실패합니다.".into()
            }

            Lock(reason) => reason.korean(),
            Storage(reason) => reason.korean(),

            TooDeep { node, depth } => format!(
                "템플릿 호출이 {depth}번 중첩되어 {node} 노드를 Error 상태로 끝냅니다. 실제 컨트롤러의 재귀 한도입니다. \
                 자기 자신을 부르는 단계에 언젠가 거짓이 되는 when 조건이 있는지 살펴보세요."
            ),
            Bounded(bound) => bound.korean(),
            Unsupported { node, what } => {
                format!(
                    "{node} 노드의 결과는 시뮬레이션하지 않는 기능(`{what}`)에 달려 있습니다. 짐작하지 않고 답을 기다립니다."
                )
            }
            StoodIn { node, phase } => {
                format!("{node} 노드는 실행하지 않고, 정해 둔 답에 따라 {phase} 상태로 적습니다.")
            }

            RetriedByHand { nodes, stored_templates } => {
                let kept =
                    format!(" 고정된 템플릿 {stored_templates}개도 그대로여서, 그사이 고친 원본은 쓰이지 않습니다.");
                let kept = if *stored_templates > 0 { kept.as_str() } else { "" };
                format!(
                    "같은 워크플로에서 실패한 노드와 그 뒤의 노드 {nodes}개를 지우고 이어서 실행합니다. 성공한 노드는 남깁니다.{kept}"
                )
            }
            Resubmitted { from } => format!(
                "{from} 워크플로의 spec 필드만 복사해 새 워크플로를 만듭니다. 템플릿은 지금의 원본에서 다시 읽습니다."
            ),
        }
    }
}
