//! The glossary finds a term by whatever people call it.

use sai_lessons::{Pack, Term};

#[test]
fn search_finds_terms_by_spellings_and_by_names_on_the_screen() {
    let terms = Pack::built_in().glossary();
    for (query, term) in [
        ("워크플로우", "워크플로"),
        ("카나리아", "카나리"),
        ("버전", "버전"),
        ("안정판", "안정 버전"),
        ("새 판", "새 버전"),
        ("stablers", "안정 버전"),
        ("AnalysisRun", "AnalysisRun"),
        ("degraded", "Degraded"),
        ("Healthy", "Healthy"),
        ("max surge", "maxSurge"),
        ("블루 그린", "블루그린"),
        ("ＯｕｔＯｆＳｙｎｃ", "OutOfSync"),
        ("previewService", "미리 보기"),
    ] {
        let found =
            terms.iter().zip(Term::search(&terms, query)).any(|(known, is_found)| is_found && known.term == term);
        assert!(found, "{query}");
    }
    assert!(!Term::search(&terms, "없는 말입니다만").contains(&true));
}
