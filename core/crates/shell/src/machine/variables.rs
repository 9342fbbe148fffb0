//! A shell's variables: which of them its children get, and which a function has hidden. Copies share their values.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::Data;

/// A plain variable is an array of one item.
type Items = Rc<[Data]>;

/// A variable as it was before something hid it for a while.
#[derive(Clone, Debug, PartialEq)]
struct Hidden {
    name: String,
    value: Option<Items>,
    was_exported: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Variables {
    values: Rc<BTreeMap<Rc<str>, Items>>,
    exported: Rc<BTreeSet<String>>,
    /// One for each function, and each command with assignments before it, that is under way.
    scopes: Rc<Vec<Vec<Hidden>>>,
    bytes: usize,
}

fn size(items: &[Data]) -> usize {
    items.iter().map(|item| item.text.len()).sum::<usize>() + 4096
}

impl Variables {
    pub fn exported(values: &BTreeMap<String, Data>) -> Variables {
        let mut variables = Variables::default();
        for (name, value) in values {
            variables.set(name, value.clone());
            variables.export(name);
        }
        variables
    }

    pub fn environment(&self) -> BTreeMap<String, Data> {
        self.exported.iter().filter_map(|name| Some((name.clone(), self.get(name)?.clone()))).collect()
    }

    /// What a new shell starts with.
    pub fn inherited(&self) -> Variables {
        let mut environment = self.environment();
        environment.remove("IFS");
        Variables::exported(&environment)
    }

    pub fn get(&self, name: &str) -> Option<&Data> {
        self.items(name).first()
    }

    pub fn items(&self, name: &str) -> &[Data] {
        self.values.get(name).map_or(&[], |items| items)
    }

    pub fn set(&mut self, name: &str, value: Data) {
        self.set_items(name, vec![value]);
    }

    pub fn set_items(&mut self, name: &str, items: Vec<Data>) {
        self.replace(name, Some(items.into()));
    }

    fn replace(&mut self, name: &str, items: Option<Items>) {
        let values = Rc::make_mut(&mut self.values);
        self.bytes += items.as_deref().map_or(0, size);
        let old = match items {
            Some(items) => values.insert(name.into(), items),
            None => values.remove(name),
        };
        self.bytes -= old.as_deref().map_or(0, size);
    }

    pub fn unset(&mut self, name: &str) {
        self.replace(name, None);
        if self.exported.contains(name) {
            Rc::make_mut(&mut self.exported).remove(name);
        }
    }

    pub fn export(&mut self, name: &str) {
        if !self.exported.contains(name) {
            Rc::make_mut(&mut self.exported).insert(name.to_owned());
        }
    }

    pub fn is_exported(&self, name: &str) -> bool {
        self.exported.contains(name)
    }

    pub fn has_scope(&self) -> bool {
        !self.scopes.is_empty()
    }

    pub fn open_scope(&mut self) {
        Rc::make_mut(&mut self.scopes).push(Vec::new());
    }

    /// Has the variable restored when the innermost scope closes.
    pub fn keep_local(&mut self, name: &str) {
        let (value, was_exported) = (self.values.get(name).cloned(), self.exported.contains(name));
        if let Some(scope) = Rc::make_mut(&mut self.scopes).last_mut()
            && scope.iter().all(|hidden| hidden.name != name)
        {
            scope.push(Hidden { name: name.to_owned(), value, was_exported });
        }
    }

    pub fn close_scope(&mut self) {
        for Hidden { name, value, was_exported } in Rc::make_mut(&mut self.scopes).pop().unwrap_or_default() {
            self.unset(&name);
            self.replace(&name, value);
            if was_exported {
                self.export(&name);
            }
        }
    }

    /// Their text. Each counts for much more, since every assignment copies the list of them.
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}
