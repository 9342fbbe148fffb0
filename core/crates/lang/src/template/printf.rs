//! Go's `fmt` and `strconv.Quote`, for the values that templates have.

use super::error::CallError;
use super::function::Call;
use super::value::{Data, Value};

/// `fmt.Sprint`, which puts a space only between two operands that are not strings.
pub(super) fn print(args: &[Value]) -> String {
    let mut out = String::new();
    for (index, arg) in args.iter().enumerate() {
        if index > 0 && arg.as_text().is_none() && args[index - 1].as_text().is_none() {
            out.push(' ');
        }
        out += &arg.to_string();
    }
    out
}

pub(super) fn quote(text: &str) -> String {
    let mut out = String::from('"');
    for character in text.chars() {
        match "\x07\x08\x0c\n\r\t\x0b\\\"".find(character) {
            Some(at) => out.extend(['\\', char::from(b"abfnrtv\\\""[at])]),
            None if character.is_ascii_control() => out += &format!("\\x{:02x}", u32::from(character)),
            None if is_invisible(character) => out += &format!("\\u{:04x}", u32::from(character)),
            None => out.push(character),
        }
    }
    out + "\""
}

fn is_invisible(character: char) -> bool {
    let is_format = matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{feff}');
    character != ' ' && (character.is_control() || character.is_whitespace() || is_format)
}

/// A float as `%v` writes it. This is why a chart prints a million from its values as `1e+06`.
pub(super) fn shortest(number: f64) -> String {
    if number.is_infinite() {
        return if number > 0.0 { "+Inf" } else { "-Inf" }.to_owned();
    }
    let is_plain = number == 0.0 || number.is_nan() || (1e-4..1e6).contains(&number.abs());
    if is_plain { number.to_string() } else { with_go_exponent(&format!("{number:e}")) }
}

fn with_go_exponent(scientific: &str) -> String {
    match scientific.split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
        Some((digits, power)) => format!("{digits}e{power:+03}"),
        None => scientific.to_owned(),
    }
}

struct Directive<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    verb: char,
}

fn leading_number(text: &str) -> (usize, &str) {
    let rest = text.trim_start_matches(|character: char| character.is_ascii_digit());
    let number = text[..text.len() - rest.len()].parse::<u16>().unwrap_or(0);
    (number.into(), rest)
}

/// The first argument is the format.
pub(super) fn printf(call: &Call) -> Result<String, CallError> {
    let (mut rest, args) = (call.text(0), &call.args[1..]);
    let (mut out, mut next, mut is_reordered) = (String::new(), 0, false);
    while let Some((plain, directive)) = rest.split_once('%') {
        out.push_str(plain);
        let after_flags = directive.trim_start_matches(['+', '-', '#', ' ', '0']);
        let flags = &directive[..directive.len() - after_flags.len()];
        let (width, tail) = leading_number(after_flags);
        let precise = tail.strip_prefix('.').map(leading_number);
        let mut tail = precise.map_or(tail, |(_, tail)| tail);
        if let Some((position, after)) = tail.strip_prefix('[').map(leading_number) {
            (next, is_reordered) = (position.saturating_sub(1), true);
            tail = after.strip_prefix(']').unwrap_or(after);
        }
        let Some(verb) = tail.chars().next() else { return Ok(out + "%!(NOVERB)") };
        rest = &tail[verb.len_utf8()..];
        let directive = Directive { flags, width, precision: precise.map(|(digits, _)| digits), verb };
        match (verb, args.get(next)) {
            ('*', _) => return Err(CallError::Unsupported),
            ('%', _) => out.push('%'),
            (_, None) => out += &format!("%!{verb}(MISSING)"),
            (_, Some(arg)) => {
                out += &directive.format(arg, call)?;
                next += 1;
            }
        }
    }
    out.push_str(rest);
    if !is_reordered && next < args.len() {
        out += &format!("%!(EXTRA {})", args[next..].iter().map(typed).collect::<Vec<_>>().join(", "));
    }
    Ok(out)
}

fn typed(value: &Value) -> String {
    if value.is_nil() { value.to_string() } else { format!("{}={value}", value.type_name()) }
}

impl Directive<'_> {
    fn format(&self, value: &Value, call: &Call) -> Result<String, CallError> {
        let text = match (&value.data, self.verb) {
            (_, 'T') => value.type_name().to_owned(),
            (Data::Text(text), 'v') if self.flags.contains('#') => quote(text),
            (Data::List(_) | Data::Map(_), 'v') if self.flags.contains('#') => return Err(CallError::Unsupported),
            (Data::Object(object), _) if object.text.is_none() && value.as_map().is_some() => {
                return self.format(&object.contents, call);
            }
            (Data::List(items), _) => {
                let items: Result<Vec<_>, _> = items.iter().map(|item| self.format(item, call)).collect();
                return Ok(format!("[{}]", items?.join(" ")));
            }
            (Data::Map(map), _) => {
                let mut entries = Vec::new();
                for (key, item) in map.borrow().iter() {
                    entries.push(format!("{}:{}", self.format(&key.as_str().into(), call)?, self.format(item, call)?));
                }
                return Ok(format!("map[{}]", entries.join(" ")));
            }
            _ => self.scalar(value).unwrap_or_else(|| format!("%!{}({})", self.verb, typed(value))),
        };
        call.reserve(1, text.len() + self.width)?;
        Ok(self.padded(text))
    }

    /// `None` when the verb is not for this type.
    fn scalar(&self, value: &Value) -> Option<String> {
        match (&value.data, self.verb) {
            (Data::Int(number) | Data::Int64(number), _) => self.integer(*number),
            (Data::Float(number), _) => self.float(*number),
            (Data::Text(_) | Data::Object(_), _) => {
                let text: String = value.to_string().chars().take(self.precision.unwrap_or(usize::MAX)).collect();
                match self.verb {
                    's' | 'v' => Some(text),
                    'q' => Some(quote(&text)),
                    'x' => Some(text.bytes().map(|byte| format!("{byte:02x}")).collect()),
                    'X' => Some(text.bytes().map(|byte| format!("{byte:02X}")).collect()),
                    _ => None,
                }
            }
            (Data::Bool(_), 't') | (_, 'v') => Some(value.to_string()),
            _ => None,
        }
    }

    fn integer(&self, number: i64) -> Option<String> {
        let size = number.unsigned_abs();
        let character = || u32::try_from(number).ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER);
        let (prefix, digits) = match self.verb {
            'd' | 'v' => ("", size.to_string()),
            'x' => ("0x", format!("{size:x}")),
            'X' => ("0X", format!("{size:X}")),
            'o' => ("0", format!("{size:o}")),
            'b' => ("0b", format!("{size:b}")),
            'c' => return Some(character().to_string()),
            'q' => return Some(format!("'{}'", character().escape_debug())),
            _ => return None,
        };
        let prefix = if self.flags.contains('#') { prefix } else { "" };
        Some(format!("{}{prefix}{digits:0>least$}", self.sign(number < 0), least = self.precision.unwrap_or(0)))
    }

    fn float(&self, number: f64) -> Option<String> {
        let (size, precision) = (number.abs(), self.precision.unwrap_or(6).min(1000));
        let digits = match self.verb {
            'f' | 'F' => format!("{size:.precision$}"),
            'e' => with_go_exponent(&format!("{size:.precision$e}")),
            'g' | 'v' if self.precision.is_none() => shortest(size),
            'g' | 'v' => shortest(format!("{size:.*e}", precision.saturating_sub(1)).parse().ok()?),
            _ => return None,
        };
        Some(format!("{}{digits}", self.sign(number < 0.0)))
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        match is_negative {
            true => "-",
            false if self.flags.contains('+') && self.verb != 'v' => "+",
            false if self.flags.contains(' ') => " ",
            false => "",
        }
    }

    fn padded(&self, text: String) -> String {
        let missing = self.width.saturating_sub(text.chars().count());
        if self.flags.contains('-') {
            text + &" ".repeat(missing)
        } else if self.flags.contains('0') {
            let (sign, digits) = text.split_at(usize::from(text.starts_with(['-', '+'])));
            format!("{sign}{}{digits}", "0".repeat(missing))
        } else {
            " ".repeat(missing) + &text
        }
    }
}
