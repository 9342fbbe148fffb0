//! Format 2 as format 3. Its terminal was no shell: it refused a line with a pipe or a redirection, and took `$` and
//! `*` as they stood. Each of its lines becomes one that does in bash what it did then.

use sai_lang::json::Json;
use sai_lang::{time, yaml};
use serde_json::{Value, json};

use crate::saved::Saved;
use crate::saved::work::Start;

/// Each command of format 2, and its flags.
const COMMANDS: &str = include_str!("format-2-commands.txt");
const REFUSED: &str = "|&;><`‘’“”–—\u{a0}\u{3000}";

pub(in crate::saved) fn from_format_2(mut saved: Saved) -> Saved {
    for branch in saved.work.values_mut().flat_map(|work| &mut work.branches) {
        if let Start::Own(start) = &mut branch.start {
            assume_missing(start);
        }
        branch.log.iter_mut().for_each(entry);
    }
    for run in saved.learner.progress.stages.values_mut().filter_map(|stage| stage.finished_run.as_mut()) {
        if let Ok([document]) = yaml::parse(&run.scenario).as_deref() {
            let mut scenario = document.value.clone();
            assume_missing(&mut scenario);
            scenario.get_mut("steps").and_then(Value::as_array_mut).into_iter().flatten().for_each(entry);
            run.scenario = yaml::to_string(&scenario);
        }
    }
    saved
}

/// Its simulator never asked whether a namespace, a ConfigMap, a Secret or an account exists.
fn assume_missing(scenario: &mut Value) {
    scenario.set("world.assumeMissing", true);
}

/// An entry stays one entry, since other branches share a count of them.
fn entry(entry: &mut Value) {
    let Some(typed) = entry.at("run").as_str() else { return };
    let line = typed.trim().strip_prefix("$ ").unwrap_or(typed.trim());
    let words = shlex::split(line)
        .filter(|_| !line.starts_with('#') && !unquoted(line).any(|(c, _)| c.is_some_and(|c| REFUSED.contains(c))));
    match words {
        None if line.starts_with('#') => entry.set("run", typed.replace('\n', " ")),
        Some(words) if !entry.flag("fails") || may_have_acted(&words) => {
            if let Some(line) = for_bash(line, &words) {
                entry.set("run", line);
            }
        }
        _ => *entry = json!({"run": format!("# {}", typed.replace('\n', " "))}),
    }
}

/// Each character: as the first of the pair if it is outside all quotes, and as the second if only in double ones.
fn unquoted(line: &str) -> impl Iterator<Item = (Option<char>, Option<char>)> {
    line.chars().scan(None, |quote, c| {
        let open = *quote;
        if open.is_none() && "'\"".contains(c) || open == Some(c) {
            *quote = open.xor(Some(c));
            return Some((None, None));
        }
        Some((open.is_none().then_some(c), (open == Some('"')).then_some(c)))
    })
}

/// Whether a line that failed got as far as its command. One that did not has done nothing, and may succeed today.
fn may_have_acted(words: &[String]) -> bool {
    let mut words: Vec<&str> = words.iter().map(String::as_str).collect();
    match words[..] {
        // These did all or nothing, and knew one branch and no patterns. A conflict left the files alone.
        ["sleep", ..]
        | ["git", "add" | "commit" | "push" | "rm", ..]
        | ["git", "revert", _]
        | ["git", "revert", _, "--no-edit"]
        | ["git", "revert", "--no-edit", _] => return false,
        ["k", ..] => words[0] = "kubectl",
        _ => {}
    }
    if let Some(at) = words
        .iter()
        .position(|word| matches!(word.split('=').next(), Some("-n" | "--namespace")))
        .filter(|_| words[0] != "git")
    {
        let length = if words[at].contains('=') { 1 } else { 2 };
        words.drain(at..words.len().min(at + length));
    }
    let has = |starts: &[&str]| words.iter().any(|word| starts.iter().any(|start| word.starts_with(start)));
    let was_refused = match words[..] {
        ["kubectl", "get", ..] => has(&["-w", "--watch"]),
        ["kubectl", "create", ..] => !has(&["-f", "--filename", "-Rf"]),
        ["kubectl", "delete", ..] => has(&["--cascade"]),
        _ => false,
    };
    if was_refused {
        return false;
    }
    let commands = COMMANDS.lines().filter_map(|line| line.split_once(':'));
    let named = commands.filter(|(name, _)| words.starts_with(&Vec::from_iter(name.split(' '))));
    named.max_by_key(|(name, _)| name.len()).is_some_and(|(_, flags)| {
        let is_known = |flag: &str| flags.split(' ').any(|known| known == flag);
        let mut given = words.iter().take_while(|word| **word != "--").filter(|word| word.starts_with('-'));
        given.all(|word| {
            is_known(if word.starts_with("--") {
                word.split('=').next().unwrap_or(word)
            } else {
                word.get(..2).unwrap_or(word)
            })
        })
    })
}

/// The line written anew, if bash would make other words of it.
fn for_bash(line: &str, words: &[String]) -> Option<String> {
    if let [program, length, ..] = words
        && program == "sleep"
    {
        let seconds = length.parse().ok().or_else(|| time::parse_duration(length))?;
        let is_plain =
            words.len() == 2 && length.strip_suffix(['s', 'm', 'h']).unwrap_or(length).parse::<u32>().is_ok();
        return (!is_plain).then(|| format!("sleep {seconds}"));
    }
    let bare: String = unquoted(line).filter_map(|(c, _)| c).collect();
    let expands = |word: &str| {
        let is_list = word.split_once('{').is_some_and(|(_, rest)| rest.contains(',') || rest.contains(".."));
        is_list || word.starts_with('~') || word.contains(['*', '?', '[']) && !word.contains(['=', '{'])
    };
    let differs = bare.contains(['$', '(', ')', '\n', '\r'])
        || bare.split(' ').any(expands)
        || unquoted(line).any(|(_, c)| matches!(c, Some('$' | '`')));
    differs.then(|| {
        shlex::try_join(words.iter().map(String::as_str)).unwrap_or_else(|_| format!("# {}", line.replace('\n', " ")))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn migrated(line: &str, fails: bool) -> (String, bool) {
        let mut logged = json!({"run": line, "fails": fails});
        entry(&mut logged);
        (logged.text("run").to_owned(), logged.flag("fails"))
    }

    #[test]
    fn a_line_that_was_refused_becomes_a_comment() {
        for line in [
            "kubectl get rollout web -o yaml > web.yaml",
            "rm web.yaml",
            "sed -i s/a/b/ web.yaml",
            "A=1",
            "kubectl get pods; git push",
            "git commit -m “x”",
            "git commit -m 'open",
            "git checkout .",
            "git commit --amend -m x",
            "git revert HEAD",
            "kubectl -n shop label pod a b=c",
            "k get pods --sort-by=.a",
            "sleep 0.5",
            "kubectl get pods -w",
            "kubectl create namespace shop",
            "k -n shop delete rollout web --cascade=orphan",
            "git push origin HEAD:next",
            "git rm deploy/*.yaml",
        ] {
            assert_eq!(migrated(line, true), (format!("# {line}"), false));
        }
        assert_eq!(migrated("cat <<EOF\nrm web.yaml\nEOF", true).0, "# cat <<EOF rm web.yaml EOF");
        assert_eq!(migrated("# note\nrm web.yaml", false).0, "# note rm web.yaml");
    }

    #[test]
    fn a_line_that_ran_stays() {
        for (line, fails) in [
            ("kubectl apply -f half-wrong.yaml", true),
            ("$ k -n shop delete pod a b --wait=false", true),
            ("git commit -am 'a > b costs $5'", false),
            ("kubectl get pods -o jsonpath={.items[*].metadata.name}", false),
            ("sleep 2m", false),
            ("", false),
        ] {
            assert_eq!(migrated(line, fails), (line.to_owned(), fails));
        }
    }

    #[test]
    fn a_line_that_bash_would_read_otherwise_keeps_its_words() {
        for (line, today) in [
            ("git commit -m \"costs $5\"", "git commit -m 'costs $5'"),
            ("git rm *.yaml", "git rm '*.yaml'"),
            ("git commit -m fix(web)", "git commit -m 'fix(web)'"),
            ("kubectl patch cm a -p {a:1,b:2}", "kubectl patch cm a -p '{a:1,b:2}'"),
            ("git add\nweb.yaml", "git add web.yaml"),
            ("sleep 1m30s", "sleep 90"),
        ] {
            assert_eq!(migrated(line, false).0, today);
        }
    }
}
