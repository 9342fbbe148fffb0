//! Failures of an Application's overrides.

pub const TWO_TOOLS: &str =
    "한 source에는 helm, kustomize, directory, plugin 가운데 하나만 적을 수 있습니다. 나머지를 지우세요.";
pub const BAD_COUNT: &str = "kustomize.replicas의 count에는 정수를 적어야 합니다.";

pub fn needs_force(key: &str) -> String {
    format!(
        "{key} 키가 kustomization 파일에 이미 있습니다. 덮어쓰려면 forceCommonLabels 또는 forceCommonAnnotations 필드를 true로 두세요."
    )
}

pub fn outside_repository(name: &str) -> String {
    format!("{name} 경로가 저장소 밖을 가리킵니다. values 파일의 경로는 차트 폴더에서 시작합니다.")
}

pub fn no_value_file(name: &str) -> String {
    format!(
        "{name} 파일이 이 커밋에 없습니다. values 파일의 경로는 차트 폴더에서, $로 시작하면 그 ref를 가진 저장소의 맨 위에서 시작합니다. \
         없어도 되는 파일이면 ignoreMissingValueFiles 필드를 true로 두세요."
    )
}
