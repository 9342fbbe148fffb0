//! Strings, regular expressions and paths.

use regex_lite::Regex;

use crate::pattern::{self, BadPattern};
use crate::template::Param::{Any, Int, Text};
use crate::template::printf::quote;
use crate::template::{Call, CallError, Function, Value};

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("trim", &[Text], |call| Ok(call.text(0).trim().into())),
    Function::new("trimAll", &[Text, Text], trim_all),
    Function::new("trimall", &[Text, Text], trim_all),
    Function::new("trimPrefix", &[Text, Text], |call| {
        Ok(call.text(1).strip_prefix(call.text(0)).unwrap_or(call.text(1)).into())
    }),
    Function::new("trimSuffix", &[Text, Text], |call| {
        Ok(call.text(1).strip_suffix(call.text(0)).unwrap_or(call.text(1)).into())
    }),
    Function::new("upper", &[Text], |call| Ok(call.text(0).to_uppercase().into())),
    Function::new("lower", &[Text], |call| Ok(call.text(0).to_lowercase().into())),
    Function::new("nospace", &[Text], |call| Ok(call.text(0).replace(char::is_whitespace, "").into())),
    Function::new("repeat", &[Int, Text], |call| Ok(repeat(call, call.text(1))?.into())),
    Function::new("substr", &[Int, Int, Text], substring),
    Function::new("trunc", &[Int, Text], |call| {
        let bytes = call.text(1).as_bytes();
        let kept = usize::try_from(call.int(0).unsigned_abs()).unwrap_or(usize::MAX).min(bytes.len());
        Ok(lossy(if call.int(0) < 0 { &bytes[bytes.len() - kept..] } else { &bytes[..kept] }).into())
    }),
    Function::new("abbrev", &[Int, Text], |call| match (call.count(0), call.text(1)) {
        (width, text) if width < 4 || text.len() <= width => Ok(text.into()),
        (width, text) => Ok((lossy(&text.as_bytes()[..width - 3]) + "...").into()),
    }),
    Function::new("contains", &[Text, Text], |call| Ok(call.text(1).contains(call.text(0)).into())),
    Function::new("hasPrefix", &[Text, Text], |call| Ok(call.text(1).starts_with(call.text(0)).into())),
    Function::new("hasSuffix", &[Text, Text], |call| Ok(call.text(1).ends_with(call.text(0)).into())),
    Function::variadic("quote", &[], Any, |call| Ok(spaced(call, quote))),
    Function::variadic("squote", &[], Any, |call| Ok(spaced(call, |text| format!("'{text}'")))),
    Function::variadic("cat", &[], Any, |call| Ok(spaced(call, str::to_owned))),
    Function::new("indent", &[Int, Text], |call| Ok(indent(call)?.into())),
    Function::new("nindent", &[Int, Text], |call| Ok(format!("\n{}", indent(call)?).into())),
    Function::new("replace", &[Text, Text, Text], |call| {
        call.reserve(call.text(2).matches(call.text(0)).count(), call.text(1).len())?;
        Ok(call.text(2).replace(call.text(0), call.text(1)).into())
    }),
    Function::new("plural", &[Text, Text, Int], |call| Ok(call.args[usize::from(call.int(2) != 1)].clone())),
    Function::new("toString", &[Any], |call| Ok(call.args[0].to_string().into())),
    Function::new("toStrings", &[Any], |call| Ok(Value::list(strings(&call.args[0])))),
    Function::new("join", &[Text, Any], |call| {
        let parts = strings(&call.args[1]);
        call.reserve(parts.len(), call.text(0).len())?;
        Ok(parts.join(call.text(0)).into())
    }),
    Function::new("sortAlpha", &[Any], |call| {
        let mut parts = strings(&call.args[0]);
        parts.sort();
        Ok(Value::list(parts))
    }),
    Function::new("splitList", &[Text, Text], |call| Ok(Value::list(split(call, call.text(1), -1)?))),
    Function::new("split", &[Text, Text], |call| Ok(numbered(split(call, call.text(1), -1)?))),
    Function::new("splitn", &[Text, Int, Text], |call| Ok(numbered(split(call, call.text(2), call.int(1))?))),
    Function::new("regexMatch", &[Text, Text], |call| match regex(call) {
        Err(CallError::Failed(_)) => Ok(false.into()),
        compiled => Ok(compiled?.is_match(call.text(1)).into()),
    }),
    Function::new("mustRegexMatch", &[Text, Text], |call| Ok(regex(call)?.is_match(call.text(1)).into())),
    Function::new("regexFind", &[Text, Text], find),
    Function::new("mustRegexFind", &[Text, Text], find),
    Function::new("regexFindAll", &[Text, Text, Int], find_all),
    Function::new("mustRegexFindAll", &[Text, Text, Int], find_all),
    Function::new("regexReplaceAll", &[Text, Text, Text], |call| replace_all(call, call.text(2))),
    Function::new("mustRegexReplaceAll", &[Text, Text, Text], |call| replace_all(call, call.text(2))),
    Function::new("regexReplaceAllLiteral", &[Text, Text, Text], replace_literally),
    Function::new("mustRegexReplaceAllLiteral", &[Text, Text, Text], replace_literally),
    Function::new("regexSplit", &[Text, Text, Int], split_at_matches),
    Function::new("mustRegexSplit", &[Text, Text, Int], split_at_matches),
    Function::new("regexQuoteMeta", &[Text], |call| {
        let escaped = |character| ["\\.+*?()|[]{}^$".contains(character).then_some('\\'), Some(character)];
        Ok(call.text(0).chars().flat_map(escaped).flatten().collect::<String>().into())
    }),
    Function::new("base", &[Text], base),
    Function::new("osBase", &[Text], base),
    Function::new("dir", &[Text], dir),
    Function::new("osDir", &[Text], dir),
    Function::new("ext", &[Text], extension),
    Function::new("osExt", &[Text], extension),
    Function::new("clean", &[Text], |call| Ok(crate::path::clean(call.text(0)).into())),
    Function::new("osClean", &[Text], |call| Ok(crate::path::clean(call.text(0)).into())),
    Function::new("isAbs", &[Text], |call| Ok(call.text(0).starts_with('/').into())),
    Function::new("osIsAbs", &[Text], |call| Ok(call.text(0).starts_with('/').into())),
];

/// Go cuts strings by bytes, even inside a character.
fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn trim_all(call: &mut Call) -> Result<Value, CallError> {
    call.reserve(call.text(0).len(), call.text(1).len())?;
    Ok(call.text(1).trim_matches(|character| call.text(0).contains(character)).into())
}

fn repeat(call: &Call, text: &str) -> Result<String, CallError> {
    if call.int(0) < 0 {
        return Err("strings: negative Repeat count".into());
    }
    call.reserve(call.count(0), text.len())?;
    Ok(text.repeat(call.count(0)))
}

fn indent(call: &Call) -> Result<String, CallError> {
    call.reserve(call.count(0), call.text(1).matches('\n').count())?;
    let margin = repeat(call, " ")?;
    Ok(format!("{margin}{}", call.text(1).replace('\n', &format!("\n{margin}"))))
}

fn substring(call: &mut Call) -> Result<Value, CallError> {
    let bytes = call.text(2).as_bytes();
    let is_open = call.int(0) >= 0 && (call.int(1) < 0 || call.count(1) > bytes.len());
    let (from, to) = (call.count(0), if is_open { bytes.len() } else { call.count(1) });
    let part = bytes.get(from..to).ok_or_else(|| format!("runtime error: slice bounds out of range [{from}:{to}]"))?;
    Ok(lossy(part).into())
}

fn spaced(call: &Call, write: fn(&str) -> String) -> Value {
    let given = call.args.iter().filter(|arg| !arg.is_nil());
    given.map(|arg| write(&arg.to_string())).collect::<Vec<_>>().join(" ").into()
}

fn strings(value: &Value) -> Vec<String> {
    let items = value.as_list().unwrap_or(std::slice::from_ref(value));
    items.iter().filter(|item| !item.is_nil()).map(Value::to_string).collect()
}

/// A negative count sets no limit.
fn at_most(count: i64) -> usize {
    usize::try_from(count).unwrap_or(usize::MAX)
}

fn split<'a>(call: &Call, text: &'a str, count: i64) -> Result<Vec<&'a str>, CallError> {
    call.reserve(text.matches(call.text(0)).count(), size_of::<Value>())?;
    Ok(match call.text(0) {
        "" => text.split_inclusive(|_| true).collect(),
        separator => text.splitn(at_most(count), separator).collect(),
    })
}

fn numbered(parts: Vec<&str>) -> Value {
    Value::map(parts.into_iter().enumerate().map(|(index, part)| (format!("_{index}"), part.into())))
}

fn regex(call: &Call) -> Result<Regex, CallError> {
    call.reserve(call.text(0).len() + size_of::<Value>(), call.text(1).len() + size_of::<Value>())?;
    pattern::compile(call.text(0)).map_err(|problem| match problem {
        BadPattern::Invalid(message) => CallError::Failed(message),
        BadPattern::Unsupported => CallError::Unsupported,
    })
}

fn find(call: &mut Call) -> Result<Value, CallError> {
    Ok(regex(call)?.find(call.text(1)).map_or("", |found| found.as_str()).into())
}

fn find_all(call: &mut Call) -> Result<Value, CallError> {
    Ok(Value::list(regex(call)?.find_iter(call.text(1)).take(at_most(call.int(2))).map(|found| found.as_str())))
}

fn replace_all(call: &Call, replacement: &str) -> Result<Value, CallError> {
    call.reserve(call.text(1).len(), replacement.len())?;
    Ok((*regex(call)?.replace_all(call.text(1), replacement)).into())
}

fn replace_literally(call: &mut Call) -> Result<Value, CallError> {
    replace_all(call, &call.text(2).replace('$', "$$"))
}

fn split_at_matches(call: &mut Call) -> Result<Value, CallError> {
    Ok(Value::list(regex(call)?.splitn(call.text(1), at_most(call.int(2)))))
}

fn base(call: &mut Call) -> Result<Value, CallError> {
    Ok(crate::path::base(call.text(0)).into())
}

fn dir(call: &mut Call) -> Result<Value, CallError> {
    Ok(crate::path::dir(call.text(0)).into())
}

fn extension(call: &mut Call) -> Result<Value, CallError> {
    let path = call.text(0);
    Ok(path.rfind(['.', '/']).map(|at| &path[at..]).filter(|end| end.starts_with('.')).unwrap_or_default().into())
}
