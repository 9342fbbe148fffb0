//! `argoproj/argosay:v2`, the image of Argo's examples, whose few verbs are each a line of shell.

use sai_shell::Data;

pub(super) const IMAGE: &str = "argosay:v2";

/// The same work for the shell. Any other use of it stays an unknown program.
pub(super) fn translated(command: &[Data]) -> Option<Vec<Data>> {
    let words: Vec<&str> = command.iter().map(|word| word.text.as_str()).collect();
    let script = match words[..] {
        [IMAGE | "/argosay"] | [IMAGE | "/argosay", "echo"] => "echo hello argo",
        [IMAGE | "/argosay", ref verb @ ..] => match verb {
            ["echo", _] => r#"echo "$2""#,
            ["echo", _, _] => r#"mkdir -p "$(dirname "$3")" && echo "$2" > "$3""#,
            ["cat" | "exit" | "sleep", _] => r#""$@""#,
            ["assert_contains", _, _] => r#"grep -F -e "$3" "$2""#,
            _ => return None,
        },
        _ => return None,
    };
    Some(["sh", "-c", script].into_iter().map(Data::known).chain(command.iter().cloned()).collect())
}
