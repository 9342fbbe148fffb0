use sai_lang::korean::duration;

use super::state::{Position, Standing};

pub(super) const AS_DUMPED: &str = "덤프를 뜬 때";
pub(super) const DELETED: &str = "오브젝트가 지워집니다.";
pub(super) const NO_SUBJECT: &str = "덤프에 Rollout, Deployment, Workflow가 없습니다. \
    `kubectl get rollouts,replicasets,pods,services,analysisruns,analysistemplates -o yaml` 명령의 출력을 주세요.";
pub(super) const NOT_IN_A_DUMP: &str =
    "덤프에는 지표의 이력, 외부 서비스의 응답, Git이 없습니다. 파드가 남아 있지 않은 버전은 문제없이 뜬다고 봅니다.";

pub(super) fn title(future: &str) -> &'static str {
    match future {
        "promote" => "승격(promote)",
        "abort" => "중단(abort)",
        "retry" => "재시도(retry)",
        "undo" => "이전 버전으로(undo)",
        "resume" => "재개(resume)",
        "stop" => "중지(stop)",
        _ => "그대로 두기",
    }
}

pub(super) fn refused(said: &str) -> String {
    format!("명령이 거부됩니다. {said}")
}

pub(super) fn unknown(doubt: &str) -> String {
    format!("결과를 알 수 없습니다. {doubt}")
}

fn quoted(message: &str) -> String {
    if message.is_empty() { String::new() } else { format!("({message})") }
}

pub(super) fn pod_trouble(image: &str, count: usize, status: Option<&str>, message: &str) -> String {
    let state = match status {
        None => "준비되지 않았습니다. 덤프에 그 파드가 없어 이유는 알 수 없습니다".to_owned(),
        Some("Running") => "실행 중이지만 준비(Ready)되지 않았습니다".to_owned(),
        Some(status) => format!("{status} 상태여서 준비되지 못했습니다"),
    };
    format!("{image} 파드 {count}개가 {state}{}.", quoted(message))
}

/// `has_left` says whether it was in another phase on the way.
pub(super) fn story(before: &Standing, after: &Standing, has_left: bool, seconds: i64) -> String {
    let Position { phase, message, step, .. } = &after.position;
    let step = step.map(|(step, count)| format!("{count}단계 중 {step}번째 단계에서 ")).unwrap_or_default();
    if before == after && !has_left {
        return format!("아무것도 바뀌지 않습니다. {step}{phase} 상태 그대로입니다.");
    }
    let when = if seconds > 0 { format!("{} 뒤 ", duration(seconds)) } else { String::new() };
    let state = if before.position.phase != *phase {
        format!("{phase} 상태가 됩니다")
    } else if has_left {
        format!("다시 {phase} 상태가 됩니다")
    } else {
        format!("여전히 {phase} 상태입니다")
    };
    let ending = format!("{when}{step}{state}{}.", quoted(message));
    let Some(declared) = &after.declared else { return ending };
    let pods: Vec<_> = after.ready.iter().map(|(image, count)| format!("{image} {count}개")).collect();
    let pods = if pods.is_empty() { "없고".to_owned() } else { format!("{}이고", pods.join(", ")) };
    format!("{ending} 준비된 파드는 {pods}, 선언된 버전은 {declared}입니다.")
}
