use crate::korean::Korean;

#[derive(Debug, PartialEq)]
pub enum QuotaReason {
    /// Each total as `name used/hard`.
    Counted { shares: Vec<String> },
}

impl Korean for QuotaReason {
    fn korean(&self) -> String {
        let Self::Counted { shares } = self;
        format!(
            "네임스페이스의 사용량을 다시 셌습니다({}). 총량을 넘기는 새 객체는 API 서버가 거부합니다.",
            shares.join(", ")
        )
    }
}
