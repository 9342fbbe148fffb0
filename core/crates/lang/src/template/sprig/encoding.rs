//! JSON, base64 and checksums.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};

use crate::json::escaped_as_go;
use crate::template::Param::{Any, Text};
use crate::template::builtins::decode_base64;
use crate::template::{Call, CallError, Function, Numbers, Value};

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("b64enc", &[Text], |call| Ok(STANDARD.encode(call.text(0)).into())),
    Function::new("b64dec", &[Text], |call| Ok(decode_base64(call.text(0)).unwrap_or_else(|problem| problem).into())),
    Function::new("sha1sum", &[Text], checksum::<Sha1>),
    Function::new("sha256sum", &[Text], checksum::<Sha256>),
    Function::new("sha512sum", &[Text], checksum::<Sha512>),
    Function::new("toJson", &[Any], to_json),
    Function::new("mustToJson", &[Any], to_json),
    Function::new("toPrettyJson", &[Any], to_pretty_json),
    Function::new("mustToPrettyJson", &[Any], to_pretty_json),
    Function::new("toRawJson", &[Any], |call| Ok(call.args[0].to_json().to_string().into())),
    Function::new("mustToRawJson", &[Any], |call| Ok(call.args[0].to_json().to_string().into())),
    Function::new("fromJson", &[Text], |call| match from_json(call) {
        Err(CallError::Failed(_)) => Ok(Value::NIL),
        read => read,
    }),
    Function::new("mustFromJson", &[Text], from_json),
];

fn checksum<Hash: Digest>(call: &mut Call) -> Result<Value, CallError> {
    Ok(Hash::digest(call.text(0)).iter().map(|byte| format!("{byte:02x}")).collect::<String>().into())
}

fn to_json(call: &mut Call) -> Result<Value, CallError> {
    Ok(escaped_as_go(&call.args[0].to_json().to_string()).into())
}

fn to_pretty_json(call: &mut Call) -> Result<Value, CallError> {
    Ok(escaped_as_go(&format!("{:#}", call.args[0].to_json())).into())
}

fn from_json(call: &mut Call) -> Result<Value, CallError> {
    call.reserve(call.text(0).len(), size_of::<Value>())?;
    let json = serde_json::from_str(call.text(0)).map_err(|problem| format!("invalid JSON: {problem}"))?;
    Ok(Value::from_json(&json, Numbers::Floats))
}
