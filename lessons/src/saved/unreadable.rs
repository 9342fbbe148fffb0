//! Why saved work, an exported file or a link cannot be opened.

use sai_core::limits::{CLASS_LEARNERS, REPLAYED_STEPS};

/// Its `Display` is Korean, and names the cause and the remedy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    #[error("사이에서 내보낸 내용이 아닙니다. ‘내보내기’로 만든 파일이나 글인지 확인하세요.")]
    Foreign,
    #[error("내용이 중간에 잘렸습니다. 맨 끝의 ‘.end’까지 모두 복사했는지 확인하거나, 파일로 다시 받으세요.")]
    CutOff,
    #[error("내용의 일부가 빠졌거나 바뀌어서 읽을 수 없습니다. 원본을 파일로 다시 받으세요.")]
    Damaged,
    #[error("더 새로운 버전의 사이에서 만든 내용입니다(형식 {format}). 최신 사이에서 여세요.")]
    Newer { format: u64 },
    #[error("내용이 한도인 {} MB보다 큽니다. 파일이나 실행 기록을 줄여서 다시 만드세요.", .limit_bytes >> 20)]
    TooLarge { limit_bytes: usize },
    #[error(
        "실행 기록이 한도인 조정 {REPLAYED_STEPS}번보다 길어서 재생할 수 없습니다. 더 짧은 실행으로 다시 만드세요."
    )]
    TooLong,
    #[error("내보낸 글이 한 파일에 한도인 {CLASS_LEARNERS}개보다 많이 들어 있습니다. 파일을 나누세요.")]
    TooMany,
}
