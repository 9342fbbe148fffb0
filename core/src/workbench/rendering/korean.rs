//! What the workbench says about rendered fields.

use sai_render::Error;

pub(super) fn broken_elsewhere(error: &Error) -> String {
    format!("렌더링이 실패해서 이 파일의 결과는 검사하지 못했습니다. {}", error.explanation())
}
