//! The catalogue of all that is said in Korean.

pub(crate) mod yaml;
