//! The sprig functions (v3) that charts and Argo's manifests use.

mod dates;
mod encoding;
mod lists;
mod maps;
mod numbers;
mod random;
mod text;
mod versions;
mod words;

use serde_json::Value as Json;

pub(super) use numbers::parse_integer;
pub use versions::satisfies;

use super::function::Param::{Any, Bool, Held, Text};
use super::function::{Function, Param};
use super::value::{Data, Numbers, Value};
use super::{CallError, Engine, Functions, Options};
use crate::time::Time;

pub(super) const TABLES: &[&[Function]] = &[
    GENERAL,
    text::FUNCTIONS,
    words::FUNCTIONS,
    numbers::FUNCTIONS,
    lists::FUNCTIONS,
    maps::FUNCTIONS,
    encoding::FUNCTIONS,
    dates::FUNCTIONS,
    versions::FUNCTIONS,
    random::FUNCTIONS,
];

const GENERAL: &[Function] = &[
    Function::variadic("default", &[Held], Held, |call| {
        Ok(call.args.get(1).filter(|given| given.is_true()).unwrap_or(&call.args[0]).clone())
    }),
    Function::new("empty", &[Held], |call| Ok((!call.args[0].is_true()).into())),
    Function::variadic("coalesce", &[], Held, |call| {
        Ok(call.args.iter().find(|value| value.is_true()).cloned().unwrap_or_default())
    }),
    Function::variadic("all", &[], Held, |call| Ok(call.args.iter().all(Value::is_true).into())),
    Function::variadic("any", &[], Held, |call| Ok(call.args.iter().any(Value::is_true).into())),
    Function::new("ternary", &[Held, Held, Bool], |call| Ok(call.args[usize::from(!call.args[2].is_true())].clone())),
    Function::new("fail", &[Text], |call| Err(call.text(0).into())),
    Function::new("typeOf", &[Held], |call| Ok(call.args[0].type_name().into())),
    Function::new("typeIs", &[Text, Held], |call| Ok((call.args[1].type_name() == call.text(0)).into())),
    Function::new("typeIsLike", &[Text, Held], |call| {
        Ok((call.args[1].type_name().trim_start_matches('*') == call.text(0).trim_start_matches('*')).into())
    }),
    Function::new("kindOf", &[Held], |call| Ok(call.args[0].kind_name().into())),
    Function::new("kindIs", &[Text, Held], |call| Ok((call.args[1].kind_name() == call.text(0)).into())),
    Function::new("deepEqual", &[Any, Any], |call| Ok(call.args[0].is_same(&call.args[1]).into())),
];

/// A template that names one of these parses, and stops only if it comes to call it.
const NOT_SIMULATED: &str = "abbrevboth adler32sum b32dec b32enc bcrypt buildCustomCert decryptAES derivePassword \
    durationRound encryptAES genCA genCAWithKey genPrivateKey genSelfSignedCert genSelfSignedCertWithKey genSignedCert \
    genSignedCertWithKey getHostByName hello htpasswd mustToDate toDate urlJoin urlParse";

pub(super) fn not_simulated(name: &str) -> Option<&'static Function> {
    static STAND_IN: Function = Function::variadic("", &[], Held, |_| Err(CallError::Unsupported));
    NOT_SIMULATED.split(' ').any(|listed| listed == name).then_some(&STAND_IN)
}

fn find(name: &str) -> Option<&'static Function> {
    TABLES.iter().copied().flatten().find(|function| function.name == name).or_else(|| not_simulated(name))
}

pub fn has(name: &str) -> bool {
    find(name).is_some()
}

/// Calls a function from outside a template. A time goes in and comes out as RFC 3339.
pub fn call(name: &str, args: &[Json], now: Time) -> Result<Json, CallError> {
    let function = find(name).ok_or_else(|| format!("unknown function {name}"))?;
    if !function.takes(args.len()) {
        let amount = if args.len() < function.params.len() { "not enough" } else { "too many" };
        return Err(format!("{amount} arguments to call {name}").into());
    }
    let mut values = Vec::new();
    for (index, arg) in args.iter().enumerate() {
        let param = function.param(index);
        let numbers = if param == Param::Float { Numbers::Floats } else { Numbers::Integers };
        let time = arg.as_str().and_then(Time::parse).filter(|_| param == Any && dates::takes_time(name));
        values.push(param.accept(time.map_or_else(|| Value::from_json(arg, numbers), dates::value))?);
    }
    let seed = now.unix_seconds().unsigned_abs();
    let mut engine = Engine::new(&Options { functions: Functions::Sprig, now, seed, ..Options::default() });
    let result = function.run(&mut engine, &Value::NIL, &values)?;
    result.pay(&engine.allowance, &mut Vec::new(), 0)?;
    Ok(match result.data {
        Data::Float(number) => number.into(),
        _ => result.to_json(),
    })
}
