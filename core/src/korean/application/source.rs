//! What is wrong with an Application or with what it reads, and the remedy.

use sai_kinds::app_project::Closure;
use sai_kinds::application::IN_CLUSTER_SERVER;
use sai_lang::yaml::Problem;

use crate::korean::Korean;
use crate::reason::application::{SourceError, SourceFault, SpecFlaw, Warning};
use crate::world::git::REMOTE_URL;

/// A change of a project wakes no Application.
const THEN_REFRESH: &str = "프로젝트의 변경은 다음 폴링이나 `--refresh` 옵션으로 다시 읽을 때 반영됩니다.";

impl Korean for SpecFlaw {
    fn korean(&self) -> String {
        let own_cluster = format!("destination.server 필드에 {IN_CLUSTER_SERVER} 주소를 적으세요.");
        match self {
            Self::NoProject(name) => format!(
                "이 클러스터에는 {name} 프로젝트가 없습니다. spec.project 값을 default로 바꾸거나 그 AppProject 오브젝트를 적용하세요. {THEN_REFRESH}"
            ),
            Self::NoPath => "source 항목에는 repoURL 필드와 path 필드가 모두 있어야 합니다. 저장소의 맨 위 폴더라면 path 값을 `.`으로 적으세요.".into(),
            Self::NoPathOrRef => "sources 목록의 항목마다 repoURL 필드가 있어야 하고, path, chart, ref 필드 중 하나도 있어야 합니다.".into(),
            Self::NoChartVersion => "chart 필드를 쓸 때는 targetRevision 필드에 차트 버전을 적어야 합니다.".into(),
            Self::Repository { url, project } => format!(
                "{project} 프로젝트는 {url} 저장소를 허용하지 않습니다. 프로젝트의 sourceRepos 목록을 확인하세요. {THEN_REFRESH}"
            ),
            Self::NoDestination => format!("배포할 클러스터가 적혀 있지 않습니다. {own_cluster}"),
            Self::TwoDestinations { .. } => "destination 항목에는 name 필드와 server 필드 중 하나만 적어야 합니다.".into(),
            Self::UnknownServer(name) | Self::UnknownName(name) => {
                format!("Argo CD에 등록되지 않은 클러스터({name})입니다. {own_cluster}")
            }
            Self::Destination { server, namespace, project } => format!(
                "{project} 프로젝트는 이 대상({server} 클러스터의 `{namespace}` 네임스페이스)에 배포하는 것을 허용하지 않습니다. 프로젝트의 destinations 목록을 확인하세요. {THEN_REFRESH}"
            ),
        }
    }
}

/// Without the parser's own words, which Argo CD's message has.
pub(crate) fn unreadable(file: &str, problem: &Problem) -> String {
    format!("{file} 파일 {}행: {}", problem.line, problem.explanation)
}

impl Korean for SourceFault {
    fn korean(&self) -> String {
        match self {
            Self::Repository(url) => {
                format!("저장소({url})에 접속하지 못했습니다. repoURL 필드에 {REMOTE_URL} 주소를 적으세요.")
            }
            Self::Revision(name) => format!(
                "원격 저장소에서 `{}` 리비전을 찾지 못했습니다. 어떤 repoURL 값이든 이 작업 폴더의 저장소를 가리키므로, 여기서 커밋하고 푸시한 뒤 `--refresh` 옵션으로 다시 읽게 하세요.",
                if name.is_empty() { "HEAD" } else { name }
            ),
            Self::Path(path) => format!(
                "푸시한 커밋에 {path} 폴더가 없습니다. 어떤 repoURL 값이든 이 작업 폴더의 저장소를 가리키므로, 그 폴더에 매니페스트를 넣어 푸시하거나 path 값을 고치세요."
            ),
            Self::Absolute(path) | Self::Outside(path) => {
                format!("path 값({path})은 저장소의 맨 위 폴더에서 시작하는 상대 경로여야 합니다.")
            }
            Self::Syntax { file, problem } => unreadable(file, problem),
            Self::NoKind { file, .. } => format!(
                "{file} 파일에 kind 필드가 없는 문서가 있습니다. 오타를 고치거나, 매니페스트가 아니라면 directory.exclude 설정으로 빼세요."
            ),
            Self::Annotation { object, key } => {
                format!(
                    "{object} 오브젝트의 `{key}` 어노테이션 값이 문자열이 아닙니다. 숫자나 true도 따옴표로 감싸세요."
                )
            }
            Self::Tool { explanation, .. } => explanation.clone(),
        }
    }
}

impl Korean for SourceError {
    fn korean(&self) -> String {
        match self {
            Self::Spec(flaw) => flaw.korean(),
            Self::Failed { of: 1, fault, .. } => fault.korean(),
            Self::Failed { position, fault, .. } => format!("{}번째 소스: {}", position + 1, fault.korean()),
            Self::Unknown { explanation, .. } | Self::Bound(explanation) => explanation.clone(),
        }
    }
}

impl SourceError {
    pub(crate) fn unsupported(tool: &str) -> SourceError {
        let explanation = format!(
            "{tool} 방식은 시뮬레이션하지 않아 어떤 오브젝트가 배포될지 알 수 없습니다. 완성된 YAML 파일을 커밋하면 직접 실행해 볼 수 있습니다."
        );
        SourceError::Unknown { key: tool.to_owned(), explanation }
    }
}

impl Korean for Warning {
    fn korean(&self) -> String {
        match self {
            Self::Repeated { key, times } => {
                format!(
                    "같은 오브젝트({})가 {times}번 선언되어 있습니다. 마지막 선언만 씁니다.",
                    key.trim_start_matches('/')
                )
            }
            Self::Shared { object, other, .. } => format!(
                "{object} 오브젝트는 {other} 애플리케이션도 관리합니다. 둘이 서로 덮어쓰지 않도록 한쪽에서만 선언하세요."
            ),
            Self::Excluded { object, .. } => format!(
                "{object} 오브젝트는 Argo CD가 기본 설정(resource.exclusions)에서 제외하는 종류여서 적용하지도 비교하지도 않습니다."
            ),
            Self::NoNamespace { object, .. } => format!(
                "{object} 오브젝트를 넣을 네임스페이스가 없습니다. 매니페스트나 애플리케이션의 destination.namespace 필드에 적으세요."
            ),
        }
    }
}

pub(crate) fn closure(closure: &Closure) -> String {
    match closure {
        Closure::Denied(schedule) => format!("지금은 프로젝트가 동기화를 금지한 시간대(`{schedule}`)입니다."),
        Closure::NotAllowed(schedule) => format!("지금은 프로젝트가 동기화를 허용한 시간대(`{schedule}`)가 아닙니다."),
        Closure::Invalid(message) => format!("프로젝트의 syncWindows 설정을 읽을 수 없습니다({message})."),
    }
}
