//! A shell's variables: which of them its children get, and which a function has hidden.

use std::collections::{BTreeMap, BTreeSet};

use super::Data;

/// A variable as it was before something hid it for a while.
#[derive(Clone, PartialEq)]
struct Hidden {
    name: String,
    value: Option<Data>,
    was_exported: bool,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Variables {
    values: BTreeMap<String, Data>,
    exported: BTreeSet<String>,
    /// One for each function, and each command with assignments before it, that is under way.
    scopes: Vec<Vec<Hidden>>,
}

impl Variables {
    pub fn exported(values: BTreeMap<String, Data>) -> Variables {
        Variables { exported: values.keys().cloned().collect(), values, scopes: Vec::new() }
    }

    /// What a new shell starts with.
    pub fn inherited(&self) -> Variables {
        let mut values = self.values.clone();
        values.retain(|name, _| self.exported.contains(name) && name != "IFS");
        Variables::exported(values)
    }

    pub fn get(&self, name: &str) -> Option<&Data> {
        self.values.get(name)
    }

    pub fn set(&mut self, name: &str, value: Data) {
        self.values.insert(name.to_owned(), value);
    }

    pub fn unset(&mut self, name: &str) {
        self.values.remove(name);
        self.exported.remove(name);
    }

    pub fn export(&mut self, name: &str) {
        self.exported.insert(name.to_owned());
    }

    pub fn has_scope(&self) -> bool {
        !self.scopes.is_empty()
    }

    pub fn open_scope(&mut self) {
        self.scopes.push(Vec::new());
    }

    /// Has the variable restored when the innermost scope closes.
    pub fn keep_local(&mut self, name: &str) {
        let (value, was_exported) = (self.values.get(name).cloned(), self.exported.contains(name));
        if let Some(scope) = self.scopes.last_mut() {
            scope.push(Hidden { name: name.to_owned(), value, was_exported });
        }
    }

    pub fn close_scope(&mut self) {
        for Hidden { name, value, was_exported } in self.scopes.pop().into_iter().flatten().rev() {
            self.unset(&name);
            self.exported.extend(was_exported.then(|| name.clone()));
            self.values.extend(value.map(|value| (name, value)));
        }
    }

    /// About the memory that they take.
    pub fn bytes(&self) -> usize {
        let hidden = self.scopes.iter().flatten().map(|hidden| hidden.value.as_ref());
        let values = self.values.values().map(Some).chain(hidden);
        values.map(|value| value.map_or(0, |value| value.text.len()) + 64).sum::<usize>() + self.exported.len() * 32
    }
}
