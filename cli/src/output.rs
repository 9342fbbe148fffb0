//! All that `sai` prints goes through here, so that it neither panics nor hands a file's escapes to the terminal.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;
use std::sync::OnceLock;

/// The exit code for input that cannot be read, and for output that cannot be written.
pub const UNUSABLE: u8 = 2;

static WRITE_ERROR: OnceLock<io::Error> = OnceLock::new();

/// Writes to standard output. A reader that has seen enough, such as `head`, is no failure.
pub fn print(text: impl Display) {
    let mut out = io::stdout().lock();
    let written = out.write_all(defused(&text.to_string()).as_bytes()).and_then(|()| out.flush());
    if let Some(error) = written.err().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
        WRITE_ERROR.get_or_init(|| error);
    }
}

/// Writes a line to standard error, whose own failure cannot be told to anybody.
pub fn complain(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", defused(&line.to_string()));
}

/// The command's own exit code, unless some of its output was lost.
pub fn exit_code(own: ExitCode) -> ExitCode {
    let Some(error) = WRITE_ERROR.get() else { return own };
    complain(format!("결과를 쓰지 못했습니다({error}). 출력하는 곳의 남은 공간과 권한을 확인하세요."));
    ExitCode::from(UNUSABLE)
}

/// Spells control characters out as JSON does, so that JSON stays the same JSON.
fn defused(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' | '\t' => safe.push(character),
            _ if character.is_control() => safe += &format!("\\u{:04x}", u32::from(character)),
            _ => safe.push(character),
        }
    }
    safe
}
