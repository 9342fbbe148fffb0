//! Help and errors of `argo cron`.

pub(crate) const ABOUT_CREATE: &str = "CronWorkflow를 검증한 뒤 만듭니다.";
pub(crate) const ABOUT_UPDATE: &str =
    "CronWorkflow를 검증한 뒤 파일의 내용으로 바꿉니다. 성공과 실패 횟수도 지워집니다.";
pub(crate) const ABOUT_GET: &str = "일정과 다음 실행 시각, 실행 중인 워크플로를 보여 줍니다.";
pub(crate) const ABOUT_LIST: &str = "CronWorkflow 목록을 보여 줍니다.";
pub(crate) const ABOUT_SUSPEND: &str = "새 워크플로를 만들지 않도록 일정을 일시 정지합니다.";
pub(crate) const ABOUT_RESUME: &str = "일시 정지한 일정을 다시 시작합니다.";
pub(crate) const ABOUT_DELETE: &str = "CronWorkflow와 그 일정이 만든 워크플로를 지웁니다.";
pub(crate) const ABOUT_LINT: &str = "CronWorkflow 파일을 만들지 않고 검증만 합니다.";
pub(crate) const NONE_IN_FILES: &str = "파일에 `kind: CronWorkflow` 오브젝트가 없습니다.";
