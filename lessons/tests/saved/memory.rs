//! A browser's storage, for the vault's tests.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use sai_lessons::saved::{Refusal, Storage, Vault};

#[derive(Clone, Default)]
pub struct Memory {
    pub items: Rc<RefCell<BTreeMap<String, String>>>,
    /// Keys that start with this are refused as if storage were full.
    pub refused: Rc<Cell<Option<&'static str>>>,
    /// The most that all values may add up to.
    pub quota: Rc<Cell<Option<usize>>>,
}

impl Memory {
    pub fn used(&self) -> usize {
        self.items.borrow().values().map(String::len).sum()
    }
}

impl Storage for Memory {
    fn get(&self, key: &str) -> Option<String> {
        self.items.borrow().get(key).cloned()
    }

    fn set(&self, key: &str, value: &str) -> Result<(), Refusal> {
        let needed = self.used() + value.len() - self.get(key).map_or(0, |old| old.len());
        if self.refused.get().is_some_and(|start| key.starts_with(start))
            || self.quota.get().is_some_and(|quota| needed > quota)
        {
            return Err(Refusal::Full);
        }
        self.items.borrow_mut().insert(key.to_owned(), value.to_owned());
        Ok(())
    }

    fn remove(&self, key: &str) {
        self.items.borrow_mut().remove(key);
    }

    fn keys(&self) -> Vec<String> {
        self.items.borrow().keys().cloned().collect()
    }
}

pub fn load(shared: &Memory, tab: &Memory) -> Vault {
    Vault::new(Box::new(shared.clone()), Box::new(tab.clone()), || 1_000)
}

pub fn new_tab(shared: &Memory) -> Vault {
    load(shared, &Memory::default())
}
