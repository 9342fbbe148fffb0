//! Reads a text file as people and their editors save it.

use std::path::Path;

/// The error is in Korean.
pub fn read(path: &Path) -> Result<String, String> {
    let bytes = std::fs::read(path).map_err(|error| format!("파일을 읽을 수 없습니다({error}). 경로를 확인하세요."))?;
    sai_core::yaml::decode(&bytes).map_err(|error| error.to_string())
}
