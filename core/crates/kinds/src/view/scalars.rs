//! Views of single values that are more than a Rust scalar, and what setters take.

use std::fmt;

use sai_lang::json::plain;

use super::View;

pub enum AnyValue {}
pub enum IntOrText {}
pub enum Amount {}

/// An item of a list or a map that has no view of its own. Read it by [`View::json`].
pub type Raw = View<AnyValue>;
/// `3` or `"25%"`. It displays as written, and as nothing when absent.
pub type IntOrString = View<IntOrText>;
/// `500m` or `1Gi`. It displays as written, and as nothing when absent.
pub type Quantity = View<Amount>;

impl IntOrString {
    pub fn int(&self) -> Option<i64> {
        self.0.as_i64()
    }

    pub fn text(&self) -> Option<&str> {
        self.0.as_str()
    }

    /// The 25 of `"25%"`.
    pub fn percent(&self) -> Option<i64> {
        self.text()?.strip_suffix('%')?.parse().ok()
    }
}

impl Quantity {
    /// In whole units, or `None` when absent or malformed.
    pub fn amount(&self) -> Option<f64> {
        crate::quantity::parse(&plain(&self.0))
    }
}

impl fmt::Display for IntOrString {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&plain(&self.0))
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&plain(&self.0))
    }
}

/// What the setter of a string takes. `None` clears the field.
pub trait Text {
    fn into_text(self) -> Option<String>;
}

impl Text for String {
    fn into_text(self) -> Option<String> {
        Some(self)
    }
}

impl<S: AsRef<str> + ?Sized> Text for &S {
    fn into_text(self) -> Option<String> {
        Some(self.as_ref().to_owned())
    }
}

impl<S: Text> Text for Option<S> {
    fn into_text(self) -> Option<String> {
        self?.into_text()
    }
}

/// Go's `omitempty`, for a setter: `status.set_replicas(omit_empty(count))` clears the field at zero.
pub fn omit_empty<T: Default + PartialEq>(value: T) -> Option<T> {
    (value != T::default()).then_some(value)
}
