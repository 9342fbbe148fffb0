//! What the artifact repository holds.

use std::cmp::Reverse;

use sai_kinds::ObjectRef;
use sai_shell::Data;

use crate::cluster::Cluster;
use crate::cluster::artifacts::StoredArtifact;
use crate::limits::{PICTURE_ARTIFACT_CHARACTERS, PICTURE_TABLE_ROWS};
use crate::view::parts::Listing;

#[derive(Clone, Debug, PartialEq)]
pub struct StoredPicture {
    pub url: String,
    pub workflow: ObjectRef,
    /// What it is, and whether more may be in it.
    pub note: String,
    pub files: Listing<StoredFile>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StoredFile {
    /// Empty for an artifact that is one file.
    pub name: String,
    /// Its start, on one line.
    pub text: String,
}

/// Newest first.
pub fn stored_artifacts(cluster: &Cluster) -> Listing<StoredPicture> {
    let mut all: Vec<_> = cluster.artifacts.iter().collect();
    all.sort_by_key(|(_, artifact)| Reverse(artifact.saved_at));
    Listing::of(all, PICTURE_TABLE_ROWS, |(url, artifact)| StoredPicture {
        url: url.clone(),
        workflow: artifact.workflow.clone(),
        note: note(artifact),
        files: Listing::of(artifact.content.files.iter().collect(), PICTURE_TABLE_ROWS, |(name, data)| StoredFile {
            name: name.trim_start_matches('/').to_owned(),
            text: start_of(data),
        }),
    })
}

fn note(artifact: &StoredArtifact) -> String {
    let content = &artifact.content;
    match (content.files.len(), content.is_open) {
        _ if content.files.contains_key("") => "파일".to_owned(),
        (0, true) => "내용을 알 수 없음".to_owned(),
        (0, false) => "빈 폴더".to_owned(),
        (count, true) => format!("폴더 · 파일 {count}개 이상"),
        (count, false) => format!("폴더 · 파일 {count}개"),
    }
}

fn start_of(data: &Data) -> String {
    let mut characters = data.text.trim_end().chars().map(|it| if it == '\n' { '↵' } else { it });
    let start: String = characters.by_ref().take(PICTURE_ARTIFACT_CHARACTERS).collect();
    match characters.next() {
        _ if data.doubt.is_some() => "(내용을 알 수 없음)".to_owned(),
        _ if data.text.is_empty() => "(빈 파일)".to_owned(),
        Some(_) => start + "…",
        None => start,
    }
}
