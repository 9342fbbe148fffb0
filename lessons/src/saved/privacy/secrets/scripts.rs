//! What a shell line adds to a command: here-documents, variables, and files that it writes.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::env::says_secret;
use super::{LEFT_OUT, Secrets, WORD, WRITES_SECRET, pattern, unquoted};
use crate::saved::privacy::names;

static HERE_DOCUMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?:^|[^<])<<-?\s*["'\\]?([^\s"'<>|;&]+)"#));
static WRITES_FILE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?:>|\btee\s+(?:-a\s+)?)\s*["']?([\w./-]+)"#));
static VARIABLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$\{?([A-Za-z_]\w*)"));
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| pattern(&assignment()));
/// Assignments in a row, where the shell reads them as such.
static SETS_VARIABLES: LazyLock<Regex> = LazyLock::new(|| {
    let declaring = r"\b(?:export|local|declare|readonly|env)(?:[ \t]+[\w-]+)*?";
    pattern(&format!(r"(?:^|[;&(|{{]|(?:{declaring}|\b(?:do|then|else))\s)(?:\s*{})+", assignment()))
});
/// A header of `curl` that proves who is calling, or its `-u`.
static CREDENTIAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?i)((?:authorization|[\w-]*(?:api-key|token|secret)):\s*(?:(?:bearer|basic|token)\s+)?|\s(?:-u|--user)\s+["']?[^\s:]+:)([^\s"']+)"#,
    )
});

fn assignment() -> String {
    // The `;` after a value is left for the next assignment to begin with.
    let value = WORD.replace(r"\S", r"\\.|[^\s;]");
    format!(r"([A-Za-z_]\w*)=((?:{value})?)")
}

/// The files that a line's redirections and `tee` write.
pub(in crate::saved::privacy) fn written_files(line: &str) -> impl Iterator<Item = String> {
    WRITES_FILE.captures_iter(line).map(|found| found[1].trim_start_matches("./").to_owned())
}

impl Secrets {
    /// A here-document is blanked as the file that it is, and each other line as a command.
    pub(super) fn in_script(&mut self, script: &str) -> String {
        let (mut blanked, mut lines) = (Vec::new(), script.split('\n'));
        while let Some(first) = lines.next() {
            let mut command = first.to_owned();
            while !HERE_DOCUMENT.is_match(&command)
                && !command.trim_start().starts_with('#')
                && (command.trim_end().ends_with(['\\', '|']) || shlex::split(&command).is_none())
                && let Some(next) = lines.next()
            {
                command = format!("{command}\n{next}");
            }
            let Some(delimiter) =
                HERE_DOCUMENT.captures(&command).map(|found| found[1].to_owned()).filter(|_| !command.starts_with('#'))
            else {
                blanked.push(self.in_line(&command));
                continue;
            };
            let text: String =
                lines.by_ref().take_while(|line| line.trim() != delimiter).map(|line| format!("{line}\n")).collect();
            let text = self.in_here_document(&command, &text);
            let (command, end) =
                (self.in_flags(&command), if text.is_empty() || text.ends_with('\n') { "" } else { "\n" });
            blanked.push(format!("{}\n{text}{end}{delimiter}", self.in_variables(&command)));
        }
        blanked.join("\n")
    }

    fn in_here_document(&mut self, command: &str, text: &str) -> String {
        let file = written_files(command).next().unwrap_or_default();
        match command {
            _ if command.contains("--from-env-file") => self.in_file(".env", text),
            _ if WRITES_SECRET.is_match(command) && command.contains("--from-file") => self.stand_in(text, false),
            _ if WRITES_SECRET.is_match(command) || self.secret_files.contains(&file) && command.contains(">>") => {
                self.in_manifests(text, true, super::EMBEDDING)
            }
            _ => {
                let text = self.in_file(&file, text);
                Vec::from_iter(text.split('\n').map(|line| self.in_variables(line))).join("\n")
            }
        }
    }

    fn in_line(&mut self, line: &str) -> String {
        let edits = names(line, "sed") && self.secret_files.iter().any(|file| !file.is_empty() && names(line, file));
        let line = self.in_variables(line);
        let writes_text = ["echo", "printf", "sed", "awk", "jq"].iter().any(|program| names(&line, program));
        let blanked = self.in_command(&line);
        if edits
            || writes_text
                && written_files(&line).any(|file| self.holding(&file).is_some() || self.secret_files.contains(&file))
        {
            self.learn_from_echo(&line);
            return LEFT_OUT.to_owned();
        }
        if blanked == LEFT_OUT {
            self.learn_from_echo(&line);
        }
        let blank = |found: &Captures| format!("{}{}", &found[1], self.stand_in(&found[2], false));
        if names(&blanked, "curl") || names(&blanked, "wget") {
            CREDENTIAL.replace_all(&blanked, blank).into_owned()
        } else {
            blanked
        }
    }

    /// What a line that is left out prints is a value, wherever else it stands.
    fn learn_from_echo(&mut self, line: &str) {
        self.note_variables(line);
        let words = shlex::split(line).unwrap_or_default();
        let after_echo = words.iter().skip_while(|word| !["echo", "printf"].contains(&word.as_str())).skip(1);
        let printed =
            after_echo.take_while(|word| !word.starts_with(['>', '|'])).filter(|word| !word.starts_with(['-', '%']));
        printed.for_each(|word| drop(self.stand_in(word.split_once('=').map_or(word, |(_, value)| value), false)));
    }

    fn in_variables(&mut self, line: &str) -> String {
        // A later assignment may pass on an earlier one's value.
        let assignments = SETS_VARIABLES.find_iter(line).flat_map(|row| ASSIGNMENT.captures_iter(row.as_str()));
        for found in Vec::from_iter(assignments).iter().rev() {
            if self.is_secret_variable(&found[1]) {
                self.note_variables(&found[2]);
            }
        }
        let mut blank = |found: &Captures| match self.is_secret_variable(&found[1]) && !found[2].is_empty() {
            true => format!("{}={}", &found[1], self.in_word(&found[2])),
            false => found[0].to_owned(),
        };
        SETS_VARIABLES
            .replace_all(line, |row: &Captures| ASSIGNMENT.replace_all(&row[0], &mut blank).into_owned())
            .into_owned()
    }

    fn is_secret_variable(&self, name: &str) -> bool {
        says_secret(name) || self.variables.contains(name)
    }

    /// The stand-in for a word of a command line. A `;` that ends it is the shell's.
    pub(super) fn in_word(&mut self, word: &str) -> String {
        let value = word.trim_end_matches(';');
        if let Some((_, inner)) = value.split_once("$(") {
            self.learn_from_echo(inner.trim_end_matches(['"', ')']));
        }
        self.stand_in(&unquoted(value), false) + &word[value.len()..]
    }

    pub(super) fn note_variables(&mut self, value: &str) {
        self.variables.extend(VARIABLE.captures_iter(value).map(|found| found[1].to_owned()));
    }
}
