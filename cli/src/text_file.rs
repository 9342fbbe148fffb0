//! Reads a text file as people and their editors save it.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use sai_core::limits;
use sai_lang::text::decode;

/// The error is in Korean.
pub fn read(path: &Path) -> Result<String, String> {
    decode(&bytes(path, 2 * limits::FILE_BYTES)?).map_err(|error| error.to_string())
}

/// At most one byte more than `most`, which is enough for a reader to refuse the file.
pub fn bytes(path: &Path, most: usize) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(most as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(path, &error))?;
    Ok(bytes)
}

fn unreadable(path: &Path, error: &io::Error) -> String {
    match error.kind() {
        _ if path.is_dir() => "파일이 아니라 폴더입니다. 그 안의 파일을 주세요.".to_owned(),
        ErrorKind::NotFound => "파일이 없습니다. 경로를 확인하세요.".to_owned(),
        ErrorKind::PermissionDenied => "파일을 읽을 권한이 없습니다. 권한을 확인하세요.".to_owned(),
        _ => format!("파일을 읽을 수 없습니다({error}). 경로를 확인하세요."),
    }
}

#[cfg(test)]
mod tests {
    use sai_lang::text::Undecodable;

    use super::*;

    #[test]
    fn a_huge_file_is_refused_by_its_size() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(1 << 30).unwrap();
        assert_eq!(read(file.path()), Err(Undecodable::TooLarge.to_string()));
    }
}
