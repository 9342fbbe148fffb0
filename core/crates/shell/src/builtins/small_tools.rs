//! Programs of a few lines each.

use std::collections::BTreeMap;

use super::Followed;
use crate::files::{base_name, parent};
use crate::machine::Shell;
use crate::machine::task::Frame;
use crate::syntax::{is_name, is_name_char, quote};
use crate::tools::Flags;
use crate::{Data, Doubt, Gap};

impl Shell<'_> {
    pub(super) fn small_tool(&mut self, name: &str, words: &[&str]) -> Followed {
        let line = match (name, words) {
            ("seq", _) => return self.seq(words),
            ("watch", _) => return self.watch(words),
            ("printenv", _) => return self.print_environment(words),
            ("which", [program]) => return self.which(program),
            ("expr", _) => return self.expr(words),
            ("clear", []) => return self.print_text("\x0c").map(Some),
            ("yes", [] | [_]) => {
                let word = quote(words.first().unwrap_or(&"y"));
                return self.run_script_apart(&format!("while :; do echo {word}; done")).map(Some);
            }
            ("envsubst", []) => {
                let then = |shell: &mut Shell, _: &[Data], input: Data| shell.substitute_environment(input);
                return self.then(Frame::Input { words: Vec::new(), is_one_line: false, then }).map(Some);
            }
            ("date", _) => self.date(words),
            ("uname", [] | ["-s"]) => Some("Linux".to_owned()),
            ("uname", ["-m"]) if self.system.is_interactive() => Some("x86_64".to_owned()),
            ("whoami", []) if self.system.is_interactive() => self.variable("USER").map(|name| name.text),
            ("hostname", []) => self.local.variables.get("HOSTNAME").map(|name| name.text.clone()),
            ("mktemp", [] | ["-d"]) => Some(self.make_temporary(!words.is_empty())),
            (_, [path, ..]) if path.starts_with('-') || path.trim_matches('/').is_empty() => None,
            ("basename", [path] | [path, _]) => {
                let name = base_name(path.trim_end_matches('/'));
                let stem = words.get(1).and_then(|suffix| name.strip_suffix(suffix));
                Some(stem.filter(|stem| !stem.is_empty()).unwrap_or(name).to_owned())
            }
            ("dirname", [path]) => {
                let path = path.trim_end_matches('/');
                Some(if path.contains('/') { parent(path) } else { "." }.to_owned())
            }
            _ => None,
        };
        line.map(|line| self.print_text(line + "\n")).transpose()
    }

    fn make_temporary(&mut self, is_folder: bool) -> String {
        let path = format!("/tmp/tmp.{:010x}", self.draw() >> 24);
        if is_folder {
            self.run.files.put_folder(&path)
        } else {
            self.run.files.put(&path, Data::default())
        }
        path
    }

    fn seq(&mut self, words: &[&str]) -> Followed {
        let (separator, pads, words) = match words {
            ["-w", rest @ ..] => ("\n", true, rest),
            ["-s", separator, rest @ ..] => (*separator, false, rest),
            [first, rest @ ..] if first.starts_with("-s") => (&first[2..], false, rest),
            _ => ("\n", false, words),
        };
        let numbers: Option<Vec<i64>> = words.iter().map(|word| word.parse().ok()).collect();
        let (first, step, last) = match numbers.as_deref() {
            Some(&[last]) => (1, 1, last),
            Some(&[first, last]) => (first, 1, last),
            Some(&[first, step, last]) if step != 0 => (first, step, last),
            _ => return Ok(None),
        };
        let count = (i128::from(last) - i128::from(first)) / i128::from(step);
        self.spend(usize::try_from(count.max(0) * (15 + separator.len() as i128)).unwrap_or(usize::MAX))?;
        let numbers = std::iter::successors(Some(first), |number| number.checked_add(step));
        let numbers = numbers.take_while(|number| if step > 0 { *number <= last } else { *number >= last });
        let width = if pads { words[0].len().max(words[words.len() - 1].len()).min(32) } else { 0 };
        let text = Vec::from_iter(numbers.map(|number| format!("{number:0width$}"))).join(separator);
        self.print_text(if text.is_empty() { text } else { text + "\n" }).map(Some)
    }

    fn expr(&mut self, words: &[&str]) -> Followed {
        let is_comparison = matches!(words, [_, "<" | "<=" | "!=" | ">=" | ">", _]);
        let is_sum = words.len() % 2 == 1
            && words.iter().step_by(2).all(|word| word.parse::<i32>().is_ok_and(|number| number.to_string() == *word))
            && words.iter().skip(1).step_by(2).all(|word| ["+", "-", "*", "/", "%"].contains(word) || is_comparison);
        if !is_sum || words.windows(2).any(|pair| matches!(pair, ["/" | "%", "0"])) {
            return Ok(None);
        }
        let value = self.calculate(&Data::known(words.join(" ")))?.text;
        self.print_text(format!("{value}\n")).map(|_| Some(i64::from(value == "0")))
    }

    /// A form feed starts a new screen. One that has not changed is not printed again.
    fn watch(&mut self, words: &[&str]) -> Followed {
        let Ok(flags) = Flags::leading(words, "n:|interval d|differences t|no-title c|color") else { return Ok(None) };
        let Some(seconds) = flags.value('n').unwrap_or("2").parse::<f64>().ok().filter(|_| !flags.operands.is_empty())
        else {
            return Ok(None);
        };
        let (seconds, command) = (seconds.max(1.0), flags.operands.join(" "));
        let (title, command) = (quote(&format!("Every {seconds:.1}s: {command}")), quote(&command));
        let script = format!(
            r#"shown=$'\f'
            while :; do
              now=$(bash -c {command} 2>&1)
              [ "$now" = "$shown" ] || printf '\f%s\n\n%s\n' {title} "$now"
              shown=$now
              sleep {seconds}
            done"#
        );
        self.run_script_apart(&script).map(Some)
    }

    /// A container has more variables than we know of.
    fn print_environment(&mut self, names: &[&str]) -> Followed {
        let environment: BTreeMap<String, Data> = self.local.variables.environment();
        let mut printed = Data::default();
        match names {
            [] => {
                for (name, value) in &environment {
                    printed.append(&Data { text: format!("{name}={}\n", value.text), doubt: value.doubt.clone() });
                }
                printed.doubt = (!self.system.is_interactive()).then(|| Doubt::Gap(Gap::Command("env".into())));
            }
            [name] => match self.exported(name) {
                Some(value) => printed = Data { text: value.text + "\n", ..value },
                None => return Ok(Some(1)),
            },
            _ => return Ok(None),
        }
        self.print(&printed).map(Some)
    }

    fn exported(&mut self, name: &str) -> Option<Data> {
        let is_private = self.local.variables.get(name).is_some() && !self.local.variables.is_exported(name);
        if is_private { None } else { self.variable(name) }
    }

    fn substitute_environment(&mut self, input: Data) -> crate::machine::Status {
        let (mut printed, mut rest) = (Data { text: String::new(), doubt: input.doubt }, input.text.as_str());
        while let Some((before, after)) = rest.split_once('$') {
            let braced = after.strip_prefix('{');
            let start = braced.unwrap_or(after);
            let (name, tail) = start.split_at(start.find(|c| !is_name_char(c)).unwrap_or(start.len()));
            let tail = if braced.is_some() { tail.strip_prefix('}') } else { Some(tail) }.filter(|_| is_name(name));
            let value = if tail.is_some() { self.exported(name).unwrap_or_default() } else { Data::known("$") };
            self.spend(value.text.len())?;
            printed.text += before;
            printed.append(&value);
            rest = tail.unwrap_or(after);
        }
        printed.text += rest;
        self.print(&printed)
    }

    pub(super) fn describe_command(&mut self, words: &[&str]) -> Followed {
        match words {
            [name] if self.knows(name) => self.print_text(format!("{name} is /usr/bin/{name}\n")).map(Some),
            [name] if self.system.is_interactive() => self.own_error(&format!("type: {name}: not found"), 1).map(Some),
            _ => Ok(None),
        }
    }

    /// Whether an image has a program that we do not know is not known either.
    pub(super) fn which(&mut self, name: &str) -> Followed {
        match self.knows(name) || self.described(name).is_some() {
            true => self.print_text(format!("/usr/bin/{name}\n")).map(Some),
            false => Ok(self.system.is_interactive().then_some(1)),
        }
    }
}
