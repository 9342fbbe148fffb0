//! What `kustomize` and `helm` say in Korean.

pub const ABOUT_BUILD: &str = "kustomization 폴더를 렌더링해 매니페스트를 출력합니다. 클러스터는 바꾸지 않습니다.";
pub const ABOUT_SET_IMAGE: &str = "현재 폴더의 kustomization 파일에서 이미지의 이름이나 태그를 바꿉니다.";
pub const ABOUT_TEMPLATE: &str = "차트를 렌더링해 매니페스트를 출력합니다. Argo CD도 Helm을 이 명령으로만 씁니다.";
pub const ABOUT_DEPENDENCY: &str = "하위 차트가 모두 작업 폴더에 있는지 확인합니다. 내려받지는 않습니다.";
pub const ABOUT_HELM: &str = "Sai가 따르는 Helm 버전을 보여 줍니다.";
pub const ABOUT_KUSTOMIZE: &str = "Sai가 따르는 Kustomize 버전을 보여 줍니다.";
pub const NO_CREATE: &str = "기본 차트는 들어 있지 않습니다. 자기 컴퓨터에서 이 명령으로 만든 폴더를 끌어다 놓거나, Chart.yaml 파일과 templates 폴더의 파일을 붙여 넣으세요.";
pub const NO_LINT: &str =
    "편집기가 차트를 렌더링해서 틀린 줄을 표시합니다. 결과를 보려면 `helm template NAME CHART` 명령을 쓰세요.";
pub const NO_REPOSITORY: &str = "차트 저장소와는 아무것도 주고받지 않습니다. 자기 컴퓨터에서 `helm pull --untar` 명령으로 받은 폴더를 끌어다 놓으세요.";
pub const NO_RELEASE: &str = "Helm 릴리스는 시뮬레이션하지 않습니다. Argo CD도 릴리스를 만들지 않고 `helm template` 명령의 결과를 적용합니다. \
    배포한 것은 `argocd app list` 또는 `kubectl get all` 명령으로 보세요.";
pub const EDIT_BY_HAND: &str = "kustomize 명령은 build와 edit set image만 실행합니다. 다른 내용은 편집기에서 kustomization.yaml 파일에 직접 적으세요.";
pub const FILES_AND_FOLDER: &str =
    "-k 옵션은 -f, -R 옵션과 함께 쓸 수 없습니다. kustomization 폴더는 -k 옵션만으로 적용하세요.";
pub const BAD_RESTRICTOR: &str = "--load-restrictor 값은 LoadRestrictionsRootOnly 또는 LoadRestrictionsNone입니다.";
pub const EDIT_IN_FOLDER: &str =
    "이 명령은 현재 폴더의 kustomization 파일을 고칩니다. 먼저 `cd` 명령으로 그 파일이 있는 폴더에 들어가세요.";
pub const DEPENDENCIES_ARE_HERE: &str = "필요한 하위 차트가 모두 작업 폴더에 있습니다. Sai는 charts 폴더와 file:// 경로의 차트를 그 자리에서 읽으므로 따로 받을 것이 없습니다.";

pub fn no_file(name: &str) -> String {
    format!("{name} 파일이 없습니다. 이 경로는 차트 폴더가 아니라 현재 폴더에서 시작합니다.")
}

pub fn no_chart(name: &str) -> String {
    format!("{name} 폴더가 없습니다. Chart.yaml 파일이 있는 폴더를 적으세요.")
}

pub fn lines_are_of_the_build(folder: &str) -> String {
    format!(
        "위의 행 번호는 `kubectl kustomize {folder}` 명령의 출력에서 센 것입니다. 편집기에서는 그 값을 정한 파일에 표시됩니다."
    )
}
