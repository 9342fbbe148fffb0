//! The lines with which a tutorial installs its tools and its cluster. All of that is there, and nothing is fetched.

use super::{CommandError, CommandResult, Output};
use crate::store::Files;

const PACKAGE_MANAGERS: [&str; 12] =
    ["apt", "apt-get", "asdf", "brew", "choco", "dnf", "pacman", "port", "scoop", "snap", "winget", "yum"];
const CLUSTER_MAKERS: [&str; 7] = ["colima", "eksctl", "k3d", "k3s", "kind", "microk8s", "minikube"];
/// What is done with a program once it is downloaded.
const FILE_TOOLS: [&str; 9] = ["chmod", "cp", "gunzip", "gzip", "install", "mv", "rm", "tar", "unzip"];
const TOOLS: [&str; 8] = ["argo", "kubectl", "helm", "kustomize", "kind", "minikube", "k3d", "jq"];
const PLATFORMS: [&str; 5] = ["linux", "darwin", "windows", "amd64", "arm64"];

const HAS_TOOLS: &str = "이미 되어 있습니다. kubectl과 Rollouts 플러그인, argo, argocd, git, helm, kustomize, jq 명령을 바로 쓸 수 있습니다. \
    아무것도 내려받거나 설치하지 않았습니다.";
const HAS_CLUSTER: &str = "클러스터는 이미 떠 있고 kubectl 명령도 연결되어 있습니다. 이 줄은 실행하지 않았습니다.";
const HAS_ARGO: &str = "이미 되어 있습니다. Argo의 네 프로젝트는 이 클러스터에 설치되어 있습니다. 아무것도 내려받거나 설치하지 않았습니다.";
const NO_REPOSITORIES: &str =
    "이 줄은 건너뛰어도 됩니다. Argo는 이미 설치되어 있고, 차트 저장소에서는 아무것도 내려받지 않습니다.";
const NO_RELEASES: &str = "Helm 릴리스는 시뮬레이션하지 않습니다. 차트가 파일 목록에 있다면 `helm template NAME CHART | kubectl apply -f -` 명령으로 적용하세요.";

const HAS_COMPLETION: &str = "이미 되어 있습니다. 이 터미널에서는 Tab 키로 명령을 완성할 수 있습니다.";
const NO_BROWSER: &str =
    "웹 화면은 열지 않습니다. Argo의 상태는 이 페이지의 그림으로, Service의 응답은 `curl` 명령으로 볼 수 있습니다.";
const NO_EXEC: &str = "실행 중인 파드에 들어가는 것은 시뮬레이션하지 않습니다. Service에 보낼 요청이라면 이 터미널에서 `curl` 명령을 바로 쓰고, \
    한 번 실행할 명령이라면 `kubectl run NAME --image=IMAGE --restart=Never -- COMMAND` 명령을 쓰세요.";

/// Whether an address is that of a tool's release or of its install script.
pub(super) fn is_download(url: &str) -> bool {
    let places = [
        "/releases/",
        "dl.k8s.io",
        "get.helm.sh",
        "get-helm",
        "kind.sigs.k8s.io",
        "install_kustomize",
        "/stable/VERSION",
    ];
    places.iter().any(|place| url.contains(place))
        && (url.contains("k8s") || TOOLS.iter().any(|tool| url.contains(tool)))
}

pub(super) fn downloaded() -> Output {
    Output::hinted(String::new(), HAS_TOOLS.to_owned())
}

/// A downloaded program, or the place where one is put.
fn is_program_file(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    let is_tool = TOOLS.iter().any(|tool| name.starts_with(tool) || name.starts_with(&format!("get_{tool}")));
    let is_build =
        PLATFORMS.iter().any(|platform| path.contains(platform)) || path.starts_with("./") && !name.contains(".y");
    path.starts_with("/usr/") || is_tool && is_build
}

/// `None` for any other line. `is_own` says whether a path is one of the learner's files or folders.
pub(super) fn answer(words: &[&str], is_own: impl Fn(&str) -> bool) -> Option<CommandResult> {
    let (program, arguments) = words.split_first()?;
    let help = match (*program, arguments) {
        _ if PACKAGE_MANAGERS.contains(program) => HAS_TOOLS,
        _ if CLUSTER_MAKERS.contains(program) => HAS_CLUSTER,
        _ if FILE_TOOLS.contains(program) => {
            let names_program = arguments.iter().any(|word| is_program_file(word));
            (names_program && !arguments.iter().any(|word| is_own(word))).then_some(HAS_TOOLS)?
        }
        ("complete" | "compinit" | "autoload", _)
        | ("kubectl" | "argo" | "argocd" | "helm", ["completion", ..] | ["argo", "rollouts", "completion", ..]) => {
            HAS_COMPLETION
        }
        ("kubectl", ["krew", ..]) => HAS_TOOLS,
        ("open" | "xdg-open", [address]) if address.contains("://") => NO_BROWSER,
        ("kubectl", ["exec" | "attach" | "debug" | "cp", ..]) => {
            return Some(Err(CommandError::korean(NO_EXEC.to_owned())));
        }
        ("helm", ["repo", ..]) => NO_REPOSITORIES,
        ("helm", ["install" | "upgrade", rest @ ..]) => {
            let is_argo_chart = |word: &&str| {
                word.rsplit_once('/').is_some_and(|(_, chart)| chart.starts_with("argo")) && !is_own(word)
            };
            match rest.iter().any(is_argo_chart) {
                true => HAS_ARGO,
                false => return Some(Err(CommandError::korean(NO_RELEASES.to_owned()))),
            }
        }
        _ => return None,
    };
    Some(Ok(Output::hinted(String::new(), help.to_owned())))
}

pub(super) fn is_in(files: &Files, key: &str) -> bool {
    files.keys().any(|name| name.strip_prefix(key).is_some_and(|rest| rest.is_empty() || rest.starts_with('/')))
}
