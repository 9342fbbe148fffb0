//! Reads a text file as people and their editors save it.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use sai_core::limits;
use sai_core::yaml::{Undecodable, decode};

/// The error is in Korean.
pub fn read(path: &Path) -> Result<String, String> {
    // One byte more than `decode` takes is enough for it to refuse.
    let most = 2 * limits::FILE_BYTES as u64 + 1;
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(most).read_to_end(&mut bytes))
        .map_err(|error| unreadable(path, &error))?;
    text_of(&bytes).map_err(|error| error.to_string())
}

fn text_of(bytes: &[u8]) -> Result<String, Undecodable> {
    match decode(bytes) {
        // The encoding standard's EUC-KR is Windows' CP949.
        Err(Undecodable::UnknownEncoding) => {
            let text = encoding_rs::EUC_KR.decode_without_bom_handling_and_without_replacement(bytes);
            decode(text.ok_or(Undecodable::UnknownEncoding)?.as_bytes())
        }
        decoded => decoded,
    }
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
    use super::*;

    #[test]
    fn cp949_is_read_beyond_euc_kr() {
        assert_eq!(text_of(b"# \xb9\xe8\xc6\xf7 \x8c\x63\r\n").as_deref(), Ok("# 배포 똠\n"));
        assert_eq!(text_of(b"a: caf\xe9\n"), Err(Undecodable::UnknownEncoding));
    }

    #[test]
    fn a_huge_file_is_refused_by_its_size() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(1 << 30).unwrap();
        assert_eq!(read(file.path()), Err(Undecodable::TooLarge.to_string()));
    }
}
