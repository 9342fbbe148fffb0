//! Unicode's normal forms. Under wasm they are JavaScript's, whose engine has the tables already.

#[cfg(not(target_arch = "wasm32"))]
use unicode_normalization::UnicodeNormalization;

/// NFC. Decomposed Hangul looks like any other, and would match no glossary term or file name.
pub(crate) fn composed(text: &str) -> String {
    #[cfg(target_arch = "wasm32")]
    return js_sys::JsString::from(text).normalize("NFC").into();
    #[cfg(not(target_arch = "wasm32"))]
    text.nfc().collect()
}

/// NFKC, in which full-width letters are plain ones too.
pub(crate) fn folded(text: &str) -> String {
    #[cfg(target_arch = "wasm32")]
    return js_sys::JsString::from(text).normalize("NFKC").into();
    #[cfg(not(target_arch = "wasm32"))]
    text.nfkc().collect()
}
