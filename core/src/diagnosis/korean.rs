use sai_lang::korean::duration;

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

pub(super) fn pod_trouble(image: &str, count: usize, status: &str, message: &str) -> String {
    let state = match status {
        "Running" => "실행 중이지만 준비(Ready)되지 않았습니다".to_owned(),
        _ => format!("{status} 상태여서 준비되지 못했습니다"),
    };
    format!("{image} 파드 {count}개가 {state}{}.", quoted(message))
}

pub(super) fn story(seconds: i64, phase: &str, message: &str, ready: &[(&str, usize)], declared: Option<&str>) -> String {
    let when = if seconds > 0 { format!("{} 뒤 ", duration(seconds)) } else { String::new() };
    let ending = format!("{when}{phase} 상태에 머뭅니다{}.", quoted(message));
    let Some(declared) = declared else { return ending };
    let pods: Vec<_> = ready.iter().map(|(image, count)| format!("{image} {count}개")).collect();
    let pods = if pods.is_empty() { "없고".to_owned() } else { format!("{}이고", pods.join(", ")) };
    format!("{ending} 준비된 파드는 {pods}, 선언된 버전은 {declared}입니다.")
}
