use super::api::bytes;
use super::{Korean, duration};
use crate::limits;
use crate::reason::workflow::{Bound, Excess, Flaw, GiveUp, WhenFlaw, WorkflowReason};
use crate::step::Choice;

impl Choice {
    pub(crate) const TRUE: Choice = Choice { word: "holds", label: "참" };
    pub(crate) const FALSE: Choice = Choice { word: "fails", label: "거짓" };
}

pub(crate) fn template_question(template: &str, kind: &str) -> String {
    let ending = if kind == "daemon" {
        "잘 떴다고 보려면 성공을 고르세요."
    } else {
        "실제 클러스터에서는 어떻게 끝났을까요?"
    };
    format!("{template} 템플릿이 쓰는 `{kind}` 기능은 시뮬레이션하지 않습니다. {ending}")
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
                let assumed = if *assumed { " 가정에 기댄 결과입니다." } else { "" };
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
            PodEnded { node, phase: "Succeeded", .. } => format!("{node} 노드의 파드가 성공했습니다."),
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
            PodsCollected { strategy, count } => {
                format!("podGC 설정({strategy})에 따라 끝난 파드 {count}개를 지웁니다.")
            }
            NodeError { node, message } => format!("{node} 노드를 진행할 수 없어 Error 상태로 적습니다. ({message})"),

            WhenFalse { node, when } => {
                format!("값을 채운 when 조건({})이 거짓이므로 {node} 노드를 건너뜁니다(Skipped).", excerpt(when))
            }
            WhenBroken { node, when, flaw } => {
                format!("{node} 노드의 when 조건({})을 계산할 수 없습니다. {}", excerpt(when), when_flaw(flaw))
            }
            ReferenceMissing { node, tag } => format!(
                "{node} 노드가 참조하는 `{tag}` 값이 없습니다. 실제 컨트롤러도 오류를 내지 않고 이 값을 끝없이 기다립니다. \
                 건너뛰었거나 먼저 끝나지 않는 노드의 출력이 아닌지 살펴보세요."
            ),
            LoopExpanded { node, items: 0 } => format!("반복할 항목이 없어 {node} 노드를 건너뜁니다(Skipped)."),
            LoopExpanded { node, items } => format!("{node} 반복을 항목마다 하나씩, 노드 {items}개로 펼칩니다."),
            GroupSucceeded { group, steps } => format!("{group} 묶음의 단계 {steps}개가 모두 실패 없이 끝났습니다."),
            GroupFailed { node } => {
                format!("{node} 단계가 실패했으므로 그 묶음도 실패합니다. 뒤의 단계는 시작하지 않습니다.")
            }
            ContinuedOn { node } => format!("{node} 단계가 실패했지만 continueOn 설정이 있어 묶음은 성공으로 칩니다."),
            DependsDecided { node, depends, parents, holds } => {
                let phases: Vec<_> = parents.iter().take(6).map(|(task, phase)| format!("{task}: {phase}")).collect();
                let skipped = parents.iter().any(|(_, phase)| phase == "Skipped") && !depends.contains('.');
                let outcome = match (holds, skipped) {
                    (true, true) => "참이 되어 차례가 왔습니다. 이름만 적은 의존은 Skipped 상태로도 채워집니다.",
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
                "{node} 노드가 {failures}번 실패했습니다. 백오프로 {} 쉬고 나서 재시도할지 정합니다. \
                 컨트롤러는 들여다볼 때마다 타이머를 새로 맞추므로 실제로는 조금 더 쉽니다.",
                duration(*seconds)
            ),
            BackoffIgnored { node } => {
                format!(
                    "{node} 노드에 backoff 설정이 있지만 limit 값이 없어 쉬지 않고 바로 재시도합니다. 실제 컨트롤러의 동작이 그렇습니다."
                )
            }
            RetrySucceeded { node, attempts } => {
                format!("{node} 노드가 {attempts}번째 시도에서 성공했습니다. 앞의 실패는 결과에 영향을 주지 않습니다.")
            }
            GaveUp { node, attempts, why } => {
                format!("{node} 노드는 {attempts}번 실행하고 그만둡니다. {}", why.korean())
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
                format!("{node} 노드의 파드가 timeout 기한({}) 안에 뜨지 못해 실패로 적습니다.", duration(*seconds))
            }
            HookStarted { node, hook } => format!("{node} 노드에 걸어 둔 {hook} 훅을 실행합니다."),
            ExitHandlerStarted { status } => {
                format!(
                    "본 작업이 {status} 상태로 끝났습니다. 종료 핸들러(onExit)는 결과와 상관없이 실행하지만, 실패를 성공으로 바꾸지는 못합니다."
                )
            }
            ExitHandlerSkipped => "terminate 명령은 stop 명령과 달리 종료 핸들러(onExit)도 실행하지 않습니다.".into(),
            ExitHandlerFailed => {
                "본 작업은 성공했지만 종료 핸들러(onExit)가 실패했으므로 워크플로도 실패합니다.".into()
            }

            TooDeep { node, depth } => format!(
                "템플릿 호출이 {depth}겹에 이르러 {node} 노드를 Error 상태로 끝냅니다. 실제 컨트롤러의 재귀 한도입니다. \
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

impl Korean for Bound {
    fn korean(&self) -> String {
        let (cause, remedy) = match self {
            Bound::Attempts { node } => (
                format!("{node} 노드의 시도가 한도({}번)에 이르렀는데 재시도가 남아", limits::MAX_RETRY_ATTEMPTS),
                "실제 컨트롤러는 계속 재시도합니다. retryStrategy.limit 값을 작게 정하세요.",
            ),
            Bound::Nodes => (
                format!("반복이나 재귀, 겹친 재시도로 노드 수가 한도({}개)를 넘게 되어", limits::MAX_WORKFLOW_NODES),
                "항목 수를 줄이거나 재귀를 끝낼 when 조건을 넣으세요.",
            ),
            Bound::Size(Excess::Value) => (
                format!("태그를 채운 값 하나가 한도({})를 넘어", bytes(limits::MAX_PARAMETER_BYTES)),
                "반복이나 재귀로 값이 불어나지 않는지 살펴보세요.",
            ),
            Bound::Size(Excess::Expression) => (
                format!(
                    "식이 한도(길이 {}, 중첩 {}겹, 연산 {}번)를 넘어",
                    bytes(limits::EXPRESSION_BYTES),
                    limits::EXPRESSION_DEPTH,
                    limits::EXPRESSION_WORK
                ),
                "식을 더 간단하게 고치세요.",
            ),
            Bound::Size(Excess::Pattern) => (
                format!("when 조건의 정규식이 크기 한도({})를 넘어", bytes(limits::PATTERN_BYTES)),
                "`{1000}` 같은 반복 횟수를 줄이세요.",
            ),
            Bound::Size(Excess::Total) => (
                format!(
                    "노드들에 채우거나 계산하는 값의 합이 워크플로 하나의 한도({})를 넘어",
                    bytes(limits::MAX_WORKFLOW_BYTES)
                ),
                "항목 수나 파라미터, 출력의 크기를 줄이세요.",
            ),
        };
        format!(
            "{cause} 시뮬레이터가 더 진행하지 않습니다. {remedy} 이 워크플로는 `argo stop` 명령으로 중지할 수 있습니다."
        )
    }
}

fn when_flaw(flaw: &WhenFlaw) -> String {
    match flaw {
            WhenFlaw::Unquoted => {
                "값을 먼저 채우고 나서 식으로 읽기 때문에, 하이픈, 점, 공백이 들었거나 숫자로 시작하는 값은 양쪽 모두 따옴표로 감싸야 합니다."
            }
            WhenFlaw::MissingValue => "연산자의 한쪽이 비어 있습니다. 빈 값이 채워질 수 있는 태그는 따옴표로 감싸세요.",
            WhenFlaw::UnfilledTag => "채워지지 않은 태그가 남아 있습니다. 그 변수를 이 자리에서 쓸 수 있는지 확인하세요.",
            WhenFlaw::Unbalanced => "괄호나 따옴표의 짝이 맞지 않습니다.",
            WhenFlaw::Operator => "when 조건에 없는 기호나 함수가 있습니다. 비교는 `==`, `!=`로 하고 `&&`, `||`로 이으세요. 값에 든 기호라면 값을 따옴표로 감싸세요.",
            WhenFlaw::WrongType => "연산자가 받지 않는 종류의 값이 있습니다. 숫자는 숫자끼리, 문자열은 문자열끼리 비교하세요.",
            WhenFlaw::NotBoolean => "결과가 참이나 거짓이 아닙니다. `값 == 값`처럼 비교하는 식을 적으세요.",
            WhenFlaw::Pattern => "정규식의 문법이 틀렸습니다.",
        }
        .into()
}

impl Korean for GiveUp {
    fn korean(&self) -> String {
        match self {
            GiveUp::Limit { limit } => {
                format!("limit 값은 재시도 횟수입니다. 첫 실행 1번에 재시도 {limit}번을 다 썼습니다.")
            }
            GiveUp::Policy { policy, phase } => {
                format!(
                    "{policy} 정책(retryPolicy)은 이 {phase} 상태를 재시도하지 않습니다. 어느 경우든 재시도하려면 Always 정책을 쓰세요."
                )
            }
            GiveUp::Expression { expression, exit_code } => {
                format!("재시도 조건({})이 거짓입니다. 마지막 종료 코드: {}.", excerpt(expression), excerpt(exit_code))
            }
            GiveUp::MaxDuration { allowed, elapsed } => {
                format!(
                    "첫 시도를 시작한 지 {} 지나 maxDuration 기한({})을 다 썼습니다.",
                    duration(*elapsed),
                    duration(*allowed)
                )
            }
            GiveUp::BackoffTooLong { allowed, wait } => {
                format!(
                    "{} 더 쉬면 maxDuration 기한({})을 넘기므로 미리 포기합니다.",
                    duration(*wait),
                    duration(*allowed)
                )
            }
            GiveUp::Deadline { seconds } => {
                format!(
                    "워크플로의 activeDeadlineSeconds 기한({})은 모든 시도와 백오프를 합쳐서 셉니다. 그 기한이 지났습니다.",
                    duration(*seconds)
                )
            }
            GiveUp::Shutdown => "워크플로를 중지하거나 강제 종료하는 중에는 재시도하지 않습니다.".into(),
        }
    }
}

impl Korean for Flaw {
    fn korean(&self) -> String {
        match self {
            Flaw::NoEntrypoint => "spec.entrypoint 필드에 처음 실행할 템플릿의 이름을 적으세요.".into(),
            Flaw::UnknownTemplate(name) => {
                format!("`{name}` 템플릿이 templates 목록에 없습니다. 이름의 철자를 맞추세요.")
            }
            Flaw::UnknownReference(name) => {
                format!(
                    "참조한 `{name}` 템플릿을 클러스터에서 찾지 못했습니다. WorkflowTemplate 파일을 먼저 적용했는지, 이름이 맞는지 확인하세요."
                )
            }
            Flaw::UnknownTask(name) => {
                format!(
                    "`{name}` 태스크가 이 DAG에 없습니다. 철자를 확인하세요. 결과는 `a.Failed`처럼 대문자로 시작합니다."
                )
            }
            Flaw::UnknownVariable(name) => {
                format!(
                    "`{name}` 변수는 이 자리에서 쓸 수 없습니다. 파라미터를 선언했는지, 앞 단계의 이름이 맞는지 확인하세요."
                )
            }
            Flaw::MissingInput(name) => {
                format!(
                    "템플릿이 받는 `{name}` 입력에 값이 없습니다. 부르는 쪽의 arguments 필드로 넘기거나 default 값을 정하세요."
                )
            }
            Flaw::MissingValue(name) => {
                format!("`{name}` 파라미터에 값이 없습니다. value 필드를 적거나 `-p {name}=값` 옵션으로 넘기세요.")
            }
            Flaw::MissingDependency(name) => {
                format!("`{name}` 태스크의 출력을 쓰려면 depends 필드에도 그 태스크를 적어야 합니다.")
            }
            Flaw::Cycle(name) => {
                format!("`{name}` 태스크의 의존을 따라가면 자기 자신으로 돌아옵니다. 순환하는 의존 하나를 빼세요.")
            }
            Flaw::RepeatedName(name) => format!("`{name}` 이름이 두 번 나옵니다. 하나를 다른 이름으로 바꾸세요."),
            Flaw::BadName => "쓸 수 없는 이름입니다. 영문자로 시작해 영문자, 숫자, 하이픈만으로 짧게 지으세요.".into(),
            Flaw::BadValue => "이 필드가 받지 않는 값입니다. 철자와 단위, 고를 수 있는 값을 확인하세요.".into(),
            Flaw::BadTaskResult => {
                "depends 필드에 쓸 수 있는 결과는 Succeeded, Failed, Errored, Skipped, Omitted, Daemoned입니다. \
                 AnySucceeded와 AllFailed는 반복하는 태스크에만 씁니다."
                    .into()
            }
            Flaw::TemplateType => {
                "템플릿에는 container, script, steps, dag, suspend 같은 필드 가운데 꼭 하나만 적습니다.".into()
            }
            Flaw::Conflict => "함께 쓸 수 없는 필드가 같이 있습니다. 하나만 남기세요.".into(),
            Flaw::Incomplete => "꼭 있어야 하는 필드가 비어 있습니다. 메시지가 가리키는 필드를 채우세요.".into(),
            Flaw::TooLarge => format!(
                "검증하면서 훑는 양이 워크플로 하나의 한도({})를 넘습니다. 단계 수나 입력과 출력의 크기를 줄이세요.",
                bytes(limits::MAX_WORKFLOW_BYTES)
            ),
            Flaw::WrongPlace => "이 자리에는 쓸 수 없는 필드입니다. 빼거나 알맞은 템플릿으로 옮기세요.".into(),
        }
    }
}
