//! What each failure means and how to mend it, in Korean.

pub(crate) mod argo;
pub(crate) mod helm;
pub(crate) mod kustomize;

use crate::{Failure, Unknown, Unsupported, limits};

pub(crate) fn located(Failure { file, line, explanation, .. }: &Failure) -> String {
    match (file, line) {
        (Some(file), Some(line)) => format!("{file} {line}번째 줄: {explanation}"),
        (Some(file), None) => format!("{file}: {explanation}"),
        (None, _) => explanation.clone(),
    }
}

pub(crate) fn not_found(name: &str) -> String {
    format!(
        "{name} 경로에 파일도 폴더도 없습니다. 경로는 그것을 적은 파일의 폴더에서 시작합니다. 철자를 확인하고, Argo CD가 읽는 파일이라면 커밋하고 푸시했는지도 확인하세요."
    )
}

pub(crate) fn unknown(Unknown { what, name }: &Unknown) -> String {
    match what {
        Unsupported::RemoteChart => format!(
            "{name} 차트는 원격 저장소에 있고, Sai는 아무것도 내려받지 않습니다. 자기 컴퓨터에서 `helm pull --untar` 명령으로 받은 폴더를 \
             여기에 끌어다 놓은 뒤, chart 대신 path에 그 폴더를 적으세요. `helm template` 명령의 출력을 파일로 붙여 넣어도 됩니다."
        ),
        Unsupported::RemoteDependency => format!(
            "{name} 하위 차트는 내려받거나 압축을 풀어야 읽을 수 있는데, Sai는 둘 다 하지 않습니다. 자기 컴퓨터에서 `helm pull --untar` \
             명령으로 받은 폴더를 이 차트의 charts 폴더 아래에 넣으세요."
        ),
        Unsupported::RemoteBase => format!(
            "{name} 주소는 원격에 있고, Sai는 아무것도 내려받지 않습니다. 자기 컴퓨터에서 그 주소로 `kustomize build` 명령을 실행해 출력을 \
             파일로 붙여 넣은 뒤, 주소 대신 그 파일 이름을 적으세요."
        ),
        Unsupported::RemoteFile => {
            format!("{name} 파일은 원격에 있고, Sai는 아무것도 내려받지 않습니다. 내용을 파일로 붙여 넣은 뒤, 주소 대신 그 파일 이름을 적으세요.")
        }
        Unsupported::Plugin => {
            "플러그인은 Sai가 실행할 수 없는 프로그램입니다. 플러그인이 만든 매니페스트를 파일로 붙여 넣고 plugin 필드를 지우세요.".to_owned()
        }
        Unsupported::Feature => format!(
            "{name} 기능은 시뮬레이션하지 않으므로 어떤 매니페스트가 나올지 알 수 없습니다. 그 부분을 빼거나, 자기 컴퓨터에서 렌더링한 결과를 \
             파일로 붙여 넣으세요."
        ),
    }
}

pub(crate) fn bound() -> String {
    format!(
        "렌더링이 Sai의 한도를 넘었습니다. 오브젝트는 {}개, base와 하위 차트는 {}단계까지입니다. 템플릿이 자기 자신을 부르거나 반복이 너무 많지 \
         않은지도 확인하세요.",
        limits::RENDERED_OBJECTS,
        limits::RENDER_DEPTH
    )
}
