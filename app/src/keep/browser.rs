//! The browser's two storages, either of which may be blocked.

use leptos::prelude::window;
use sai_lessons::saved::{Refusal, Storage, Vault};

struct Browser(Option<web_sys::Storage>);

pub(super) fn vault() -> Vault {
    let shared = Browser(window().local_storage().ok().flatten());
    let tab = Browser(window().session_storage().ok().flatten());
    Vault::new(Box::new(shared), Box::new(tab), || js_sys::Date::now() as u64)
}

impl Storage for Browser {
    fn get(&self, key: &str) -> Option<String> {
        self.0.as_ref()?.get_item(key).ok()?
    }

    fn set(&self, key: &str, value: &str) -> Result<(), Refusal> {
        self.0.as_ref().ok_or(Refusal::Blocked)?.set_item(key, value).map_err(|error| {
            let name = js_sys::Reflect::get(&error, &"name".into()).ok().and_then(|name| name.as_string());
            if name.as_deref() == Some("QuotaExceededError") { Refusal::Full } else { Refusal::Blocked }
        })
    }

    fn remove(&self, key: &str) {
        if let Some(storage) = &self.0 {
            let _ = storage.remove_item(key);
        }
    }

    fn keys(&self) -> Vec<String> {
        let Some(storage) = &self.0 else { return Vec::new() };
        (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?).collect()
    }
}
