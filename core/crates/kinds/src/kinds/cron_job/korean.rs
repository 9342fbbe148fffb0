//! How a schedule is written, for whoever refuses one.

pub const SCHEDULE_FORM: &str = "일정은 분(0-59), 시(0-23), 일(1-31), 월(1-12), 요일(0-6)의 다섯 칸으로 적습니다. \
    초를 적는 칸은 없고, 일요일은 0입니다. 예: `0 2 * * *`";
pub const ZONE_FORM: &str =
    "시간대는 `Asia/Seoul`처럼 IANA 이름으로 적습니다. 대소문자를 구별하며, `KST` 같은 약어는 쓸 수 없습니다.";
pub(super) const OWN_SELECTOR: &str =
    "Job마다 셀렉터가 따로 만들어집니다. `selector` 필드와 `manualSelector` 필드를 빼세요.";
