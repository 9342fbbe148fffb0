//! A text that was copied from a tutorial's console, as the script that it shows.

use crate::limits::PASTED_LOOKS;

const KEYWORDS: [&str; 6] = ["case", "for", "function", "if", "until", "while"];

pub(super) struct Pasted {
    pub script: String,
    /// The lines that were taken for the output of the command before them.
    pub skipped: usize,
}

/// Takes off a byte order mark, carriage returns and the `$ ` before each command. Once there has been a prompt, a line
/// that has none and names no command is output, in which a `->` would otherwise write a file.
pub(super) fn read(text: &str, is_program: impl Fn(&str) -> bool) -> Pasted {
    let is_command = |line: &str| {
        line.split_whitespace().next().is_none_or(|word| {
            word.starts_with(['#', '(', '.'])
                || word.contains('=')
                || word.ends_with("()")
                || KEYWORDS.contains(&word)
                || sai_shell::is_built_in(word)
                || is_program(word)
        })
    };
    let mut pasted = Pasted { script: String::new(), skipped: 0 };
    let (mut command_start, mut looks) = (None, [0, 0]);
    for line in text.trim_start_matches('\u{feff}').lines() {
        let after_prompt = line.trim_start().strip_prefix("$ ");
        let looks = &mut looks[usize::from(after_prompt.is_some())];
        let is_looked_at =
            *looks < PASTED_LOOKS && (after_prompt.is_some() || command_start.is_some() && !is_command(line));
        *looks += usize::from(is_looked_at);
        let begins_command = is_looked_at && !is_unfinished(&pasted.script[command_start.unwrap_or(0)..]);
        match (begins_command, after_prompt) {
            (true, None) => pasted.skipped += 1,
            (true, Some(command)) => {
                command_start = Some(pasted.script.len());
                pasted.script.extend([command, "\n"]);
            }
            (false, _) => pasted.script.extend([line, "\n"]),
        }
    }
    pasted
}

/// The parser sees a continued line only at the very end of a text.
fn is_unfinished(script: &str) -> bool {
    sai_shell::is_unfinished(script.strip_suffix('\n').unwrap_or(script))
}
