//! The dialog that says what this is and lists the keys.

use leptos::prelude::*;

use super::shortcuts::SHORTCUTS;
use crate::widgets::dialog;

pub(super) const VERSIONS: [(&str, &str); 5] = [
    ("Argo Rollouts", "v1.9.1"),
    ("Workflows", "v4.1.2"),
    ("CD", "v3.5.1"),
    ("Events", "v1.9.11"),
    ("Kubernetes", "1.34"),
];

const TYPING_KEYS: [(&str, &str); 5] = [
    ("Ctrl+Enter", "편집기: 파일 적용 (Mac은 ⌘+Enter)"),
    ("Ctrl+Space", "편집기: 필드 자동 완성"),
    ("F1", "편집기: 커서가 있는 필드 설명"),
    ("Esc, Tab", "편집기와 터미널에서 벗어나기"),
    ("Tab, ↑, ↓", "터미널: 자동 완성과 이전 명령"),
];

pub(super) fn help(open: RwSignal<bool>) -> AnyView {
    dialog("도움말과 단축키", open, || {
        let versions = VERSIONS.map(|(name, version)| format!("{name} {version}")).join(", ");
        let keys = SHORTCUTS.iter().map(|shortcut| (shortcut.label, shortcut.meaning)).chain(TYPING_KEYS);
        view! {
            <div class="stack">
                <p>
                    "사이는 브라우저 안에서 도는 시뮬레이터입니다. 실제 클러스터나 매니페스트에 적힌 주소에는 접속하지 않습니다. 따르는 버전은 "
                    {versions} "입니다."
                </p>
                <dl class="facts">
                    {keys.map(|(key, meaning)| view! { <dt><kbd>{key}</kbd></dt> <dd>{meaning}</dd> }).collect_view()}
                </dl>
                <p class="muted">"한 글자 단축키는 글을 입력하는 중이 아닐 때만 동작합니다. 한글 입력 상태에서도 같은 자리의 키를 누르면 됩니다."</p>
                {super::shortcuts::switch()}
            </div>
        }
        .into_any()
    })
}
