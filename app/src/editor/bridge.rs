//! The border with CodeMirror (web/editor). Bytes become UTF-16 offsets here and nowhere else.

use sai_core::api::{Support, assist};
use sai_lang::json::object;
use sai_lang::yaml::{Problem, Severity, utf8_offset, utf16_offset};
use serde_json::Value;
use wasm_bindgen::prelude::*;

pub(super) type Host = Closure<dyn Fn(String, String, usize) -> String>;

#[wasm_bindgen(js_namespace = saiEditor)]
extern "C" {
    pub(super) type Editor;

    #[wasm_bindgen(constructor)]
    pub(super) fn new(parent: &web_sys::Element, host: &Host) -> Editor;
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(method)]
    pub(super) fn show(this: &Editor, file: &str, text: &str);
    #[wasm_bindgen(method)]
    pub(super) fn forget(this: &Editor);
    #[wasm_bindgen(method)]
    pub(super) fn review(this: &Editor);
    #[wasm_bindgen(method)]
    pub(super) fn reveal(this: &Editor, offset: usize);
    #[wasm_bindgen(method)]
    pub(super) fn replace(this: &Editor, from: usize, to: usize, insert: &str);
}

pub(super) fn review(text: &str, problems: &[Problem], unapplied: &[usize]) -> Value {
    let mark = |problem: &Problem| {
        let severity = match problem.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Notice => "info",
        };
        object([
            ("from", utf16_offset(text, problem.range.start).into()),
            ("to", utf16_offset(text, problem.range.end).into()),
            ("severity", severity.into()),
            ("message", problem.explanation.as_str().into()),
        ])
    };
    object([("marks", problems.iter().map(mark).collect()), ("unapplied", unapplied.into())])
}

pub(super) fn complete(text: &str, offset: usize) -> Option<Value> {
    let found = assist::complete(text, utf8_offset(text, offset))?;
    let option = |option: assist::Completion| {
        let detail = match option.support {
            Support::Unsupported => format!("{} · {}", option.detail, option.support),
            _ => option.detail,
        };
        let (label, apply, info) = (option.label.into(), option.insert.into(), option.info.into());
        object([("label", label), ("apply", apply), ("detail", detail.into()), ("info", info)])
    };
    let from = utf16_offset(text, found.range.start).into();
    Some(object([("from", from), ("options", found.options.into_iter().map(option).collect())]))
}

pub(super) fn hover(text: &str, offset: usize) -> Option<Value> {
    let found = assist::hover(text, utf8_offset(text, offset))?;
    Some(object([
        ("from", utf16_offset(text, found.range.start).into()),
        ("to", utf16_offset(text, found.range.end).into()),
        ("title", found.path.into()),
        ("paragraphs", vec![found.explanation, format!("`{}` · {}", found.type_name, found.support)].into()),
    ]))
}
