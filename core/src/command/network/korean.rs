pub(super) const ABOUT_CURL: &str = "Service나 Ingress에 요청을 하나 보내고, 어느 버전이 응답했는지 보여 줍니다.";
pub(super) const ABOUT_WGET: &str = "curl 명령처럼 클러스터 안으로 요청을 하나 보냅니다.";
pub(super) const ABOUT_PORT_FORWARD: &str = "localhost의 포트를 파드 하나에 잇습니다.";
pub(super) const NO_DASHBOARD: &str = "Argo의 웹 화면은 시뮬레이터에 없으므로 이 줄은 건너뛰어도 됩니다. 같은 내용을 이 페이지의 그림과 argo, argocd 명령으로 볼 수 있습니다.";

pub(super) fn unknown_host(host: &str) -> String {
    format!(
        "클러스터에 {host} 이름의 Service나 Ingress 호스트가 없습니다. 다른 네임스페이스의 Service라면 `이름.네임스페이스` 꼴로 적으세요. \
         클러스터 밖으로는 요청을 보내지 않습니다."
    )
}

pub(super) fn no_port(host: &str, port: u16) -> String {
    format!("{host} Service에는 {port}번 포트가 없습니다. `kubectl get service` 명령으로 포트를 확인하세요.")
}

pub(super) fn no_pods(name: &str) -> String {
    format!(
        "{name} 뒤에 요청을 받을 파드가 없습니다. 파드가 준비되었는지, selector 필드가 파드의 라벨과 맞는지 확인하세요."
    )
}

pub(super) fn not_forwarded(port: u16) -> String {
    format!(
        "localhost의 {port}번 포트에 이어진 파드가 없습니다. 먼저 `kubectl port-forward` 명령을 실행하거나 Service 이름으로 요청하세요."
    )
}

pub(super) fn forward_lost(pod: &str) -> String {
    format!(
        "port-forward로 이어 둔 {pod} 파드가 없어져 연결이 끊겼습니다. 실제로도 이때는 port-forward 명령을 다시 실행해야 합니다."
    )
}

pub(super) fn sticks_to(pod: &str, is_job: bool) -> String {
    let window = if is_job { "" } else { " 다른 터미널에서 실행한 것처럼 계속 열어 둡니다." };
    format!(
        "{pod} 파드 하나에 이었습니다.{window} 실제 port-forward 명령도 요청을 모두 한 파드로 보내므로, \
         버전별 비율을 보려면 Service 이름으로 curl 명령을 실행하세요."
    )
}

pub(super) fn port_taken(port: u16) -> String {
    format!(
        "{port}번 포트는 백그라운드의 port-forward 명령이 쓰고 있습니다. `kill %%` 명령으로 끝내거나 다른 포트를 고르세요."
    )
}

pub(super) fn no_target(target: &str) -> String {
    format!("{target} 오브젝트가 없습니다. 이름과 네임스페이스(-n)를 확인하세요.")
}

pub(super) const NOT_LISTENING: &str = "파드에는 닿았지만 그 포트에서 요청을 받지 않습니다. Service의 `targetPort` 값이 EventSource에 적은 `port` 값과 같은지, \
    EventBus의 파드가 떠 있는지 확인하세요.";
pub(super) const NOT_SIMULATED: &str = "이 요청에 EventSource가 어떻게 답할지는 시뮬레이션하지 않습니다. `sai event` 명령으로 이벤트를 직접 보낼 수 있습니다.";
pub(super) const POLICY: &str = "이 파드에는 NetworkPolicy가 걸려 있어 요청이 닿을지 알 수 없습니다. 규칙은 시뮬레이션하지 않으므로, \
    닿는다고 보려면 환경의 outcomes 항목에 `NetworkPolicy spec.ingress: ignore` 값을 적으세요.";
pub(super) const NOT_TIMED: &str = "요청 하나에 걸리는 시간은 시뮬레이션하지 않습니다. `time_total` 값은 환경의 `latencyMs` 값과 상관없이 늘 같습니다.";
