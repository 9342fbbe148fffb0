//! The random functions, which draw from the engine's seed.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;

use crate::template::Param::{Int, Text};
use crate::template::{Call, CallError, Function, Value};

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("randAlphaNum", &[Int], |call| Ok(draw(call, call.count(0), u8::is_ascii_alphanumeric)?.into())),
    Function::new("randAlpha", &[Int], |call| Ok(draw(call, call.count(0), u8::is_ascii_alphabetic)?.into())),
    Function::new("randNumeric", &[Int], |call| Ok(draw(call, call.count(0), u8::is_ascii_digit)?.into())),
    Function::new("randAscii", &[Int], |call| Ok(draw(call, call.count(0), u8::is_ascii_graphic)?.into())),
    Function::new("randBytes", &[Int], |call| Ok(STANDARD.encode(draw(call, call.count(0), u8::is_ascii)?).into())),
    Function::new("randInt", &[Int, Int], |call| {
        let (low, high) = (call.int(0), call.int(1));
        if low >= high {
            return Err("invalid argument to Intn".into());
        }
        Ok(Value::int(low.wrapping_add_unsigned(call.engine.random_below(high.abs_diff(low)))))
    }),
    Function::new("uuidv4", &[], |call| {
        let hex = draw(call, 30, |byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))?;
        Ok(format!("{}-{}-4{}-a{}-{}", &hex[..8], &hex[8..12], &hex[12..15], &hex[15..18], &hex[18..]).into())
    }),
    Function::new("shuffle", &[Text], |call| {
        let mut characters: Vec<char> = call.text(0).chars().collect();
        for index in 1..characters.len() {
            characters.swap(index, call.engine.random_below(index as u64 + 1) as usize);
        }
        Ok(String::from_iter(characters).into())
    }),
];

fn draw(call: &mut Call, count: usize, is_wanted: fn(&u8) -> bool) -> Result<String, CallError> {
    call.reserve(count, size_of::<u64>())?;
    let alphabet: Vec<u8> = (0..128).filter(is_wanted).collect();
    Ok((0..count).map(|_| char::from(alphabet[call.engine.random_below(alphabet.len() as u64) as usize])).collect())
}
