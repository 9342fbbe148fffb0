//! The text files of all kinds, which the build script has joined.

pub(crate) fn schemas() -> &'static str {
    include_str!(concat!(env!("OUT_DIR"), "/schemas.txt"))
}

pub(crate) fn fields() -> &'static str {
    include_str!(concat!(env!("OUT_DIR"), "/fields.txt"))
}

pub(crate) fn help() -> &'static str {
    include_str!(concat!(env!("OUT_DIR"), "/help.txt"))
}
