//! The Rust of the views. Each method is one call of a helper in `src/view/`, so that thousands compile quickly.

use crate::model::{Field, Model, Type, View};

/// Keywords, and the methods that all views have. A field of such a name gets an underscore.
const TAKEN: &str = "as break const continue default else enum fn for if impl in loop match mod move ref return self \
    static struct type use where while build cast clone exists json new of present shared";

pub fn views(model: &Model) -> String {
    let markers: String = model.views.keys().map(|name| format!("pub enum {name} {{}}\n")).collect();
    let views: String = model.views.iter().map(|(name, shown)| view(name, shown)).collect();
    format!("#[doc(hidden)] pub mod of {{\n{markers}}}\n{views}")
}

fn view(name: &str, view: &View) -> String {
    let (group, path) = &view.origin;
    let mut text = format!("\n/// `[{group}] {path}`\npub type {name} = View<of::{name}>;\n");
    if let Some(base) = &view.base {
        text += &format!("extends!({name}, {base});\n");
    }
    if view.is_kind {
        text += &format!("impl Kind for of::{name} {{ const NAME: &'static str = {name:?}; }}\n");
    }
    let methods: String = view.fields.iter().map(|(key, field)| methods(key, field)).collect();
    text + &format!("impl {name} {{\n{methods}}}\n")
}

fn methods(key: &str, field: &Field) -> String {
    let name = snake_case(key);
    let getter = if TAKEN.split_whitespace().any(|taken| taken == name) { format!("{name}_") } else { name.clone() };
    let scalar = |of_type: &str, helper: &str| (of_type.to_owned(), format!("self.{helper}({key:?})"));
    let (returned, reading) = match &field.of_type {
        Type::Flag if field.is_optional => scalar("Option<bool>", "optional_flag_at"),
        Type::Flag => scalar("bool", "flag_at"),
        Type::Text if field.is_optional => scalar("Option<&str>", "optional_text_at"),
        Type::Text => scalar("&str", "text_at"),
        Type::Int => scalar("Option<i64>", "int_at"),
        Type::Number => ("Option<f64>".to_owned(), format!("self.value_at({key:?}).as_f64()")),
        Type::Time => scalar("Option<Time>", "time_at"),
        Type::Raw => scalar("&Value", "value_at"),
        Type::Words(words) => {
            (format!("Option<crate::{words}>"), format!("crate::{words}::parse(self.text_at({key:?}))"))
        }
        other => scalar(&format!("&{}", view_name(other)), "view_at"),
    };
    let (taken, written) = match &field.of_type {
        Type::Flag | Type::Int | Type::Number | Type::Time | Type::Words(_) => {
            let bare = returned.trim_start_matches("Option<").trim_end_matches('>');
            (format!("impl Into<Option<{bare}>>"), "value.into()")
        }
        Type::Text => ("impl Text".to_owned(), "value.into_text()"),
        Type::Raw | Type::IntOrString | Type::Quantity => ("impl Into<Value>".to_owned(), "value"),
        other => (format!("impl Into<{}>", view_name(other)), "value.into()"),
    };
    let mut lines = vec![
        format!("{getter}(&self) -> {returned} {{ {reading} }}"),
        format!("has_{name}(&self) -> bool {{ self.has_at({key:?}) }}"),
        format!("set_{name}(&mut self, value: {taken}) -> &mut Self {{ self.put_at({key:?}, {written}) }}"),
        format!("clear_{name}(&mut self) -> &mut Self {{ self.remove_at({key:?}) }}"),
    ];
    let editing = |helper| format!("{name}_mut(&mut self) -> &mut {} {{ self.{helper}({key:?}) }}", &returned[1..]);
    match &field.of_type {
        Type::Raw => lines.push(editing("value_slot")),
        Type::List(_) => lines.push(editing("list_slot")),
        Type::View(_) | Type::Map(_) => lines.push(editing("map_slot")),
        Type::Words(_) => lines.push(format!("{name}_text(&self) -> &str {{ self.text_at({key:?}) }}")),
        _ => {}
    }
    lines.iter().map(|line| format!("#[inline] pub fn {line}\n")).collect()
}

fn view_name(of_type: &Type) -> String {
    match of_type {
        Type::View(name) => name.clone(),
        Type::IntOrString => "IntOrString".to_owned(),
        Type::Quantity => "Quantity".to_owned(),
        Type::List(item) if **item == Type::Text => "Strings".to_owned(),
        Type::List(item) => format!("List<{}>", view_name(item)),
        Type::Map(item) if **item == Type::Text => "StringMap".to_owned(),
        Type::Map(item) => format!("Map<{}>", view_name(item)),
        _ => "Raw".to_owned(),
    }
}

/// `stableRS` is `stable_rs`, `HPAReplicas` is `hpa_replicas` and `podIPs` is `pod_ips`.
fn snake_case(key: &str) -> String {
    let mut name = String::new();
    for (at, letter) in key.char_indices() {
        let (before, after) = (&key[..at], &key[at + 1..]);
        let follows_word = before.ends_with(|last: char| last.is_ascii_lowercase() || last.is_ascii_digit());
        let ends_acronym =
            before.ends_with(char::is_uppercase) && after.starts_with(char::is_lowercase) && after != "s";
        if letter.is_uppercase() && (follows_word || ends_acronym) {
            name.push('_');
        }
        name.push(if letter.is_ascii_alphanumeric() { letter.to_ascii_lowercase() } else { '_' });
    }
    name
}
