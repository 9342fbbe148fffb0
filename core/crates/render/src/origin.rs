//! Where a rendered field comes from.

use std::rc::Rc;

use sai_lang::json::{child_path, item_path, path_covers};
use sai_lang::yaml::Document;
use serde_json::Value;

#[derive(Clone, Debug, PartialEq)]
pub struct Origin {
    pub role: Role,
    pub source: Source,
    /// The path of what is written there, such as `images[0]` or `image.tag`.
    pub key: String,
    /// The field as this left it. For Helm's values, the value itself.
    pub value: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A file among a kustomization's `resources`.
    Declared,
    Generated,
    Patched,
    /// A kustomization's `images`, `namePrefix` or the like.
    Transformed,
    /// The hash of a generated object's content, after its name.
    Hashed,
    /// It follows the new name of the object that it refers to.
    Reference,
    Template,
    /// A value that the template printed.
    Value,
    /// A value that lost to a stronger source.
    Overridden,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    File {
        name: String,
        line: usize,
    },
    /// A path in the Application's `source`.
    Application(String),
    CommandLine,
}

/// A place in an input. Its line is worked out only when someone asks.
#[derive(Clone)]
pub(crate) struct Spot {
    pub holder: Holder,
    pub path: String,
}

#[derive(Clone)]
pub(crate) enum Holder {
    File(Rc<str>, Rc<Document>),
    Application,
    CommandLine,
}

impl Spot {
    pub fn top(holder: Holder) -> Spot {
        Spot { holder, path: String::new() }
    }

    pub fn child(&self, key: &str) -> Spot {
        Spot { holder: self.holder.clone(), path: child_path(&self.path, key) }
    }

    pub fn item(&self, index: usize) -> Spot {
        Spot { holder: self.holder.clone(), path: item_path(&self.path, index) }
    }

    pub fn source(&self) -> Source {
        match &self.holder {
            Holder::File(name, document) => {
                Source::File { name: name.to_string(), line: document.position(&self.path).0 }
            }
            Holder::Application => Source::Application(self.path.clone()),
            Holder::CommandLine => Source::CommandLine,
        }
    }

    pub fn origin(&self, role: Role, value: Value) -> Origin {
        Origin { role, source: self.source(), key: self.path.clone(), value }
    }
}

/// One step of a path.
pub(crate) enum Step<'a> {
    Key(&'a str),
    /// The index, and the list that it was taken in.
    Item(usize, &'a [Value]),
}

/// The steps of a path through a value, and what they reach.
pub(crate) fn follow<'a>(mut value: &'a Value, path: &str) -> Option<(Vec<Step<'a>>, &'a Value)> {
    let (mut steps, mut reached) = (Vec::new(), String::new());
    while reached != path {
        let children: Vec<_> = match value {
            Value::Object(map) => {
                map.iter().map(|(key, child)| (child_path(&reached, key), Step::Key(key), child)).collect()
            }
            Value::Array(items) => {
                (0..items.len()).map(|at| (item_path(&reached, at), Step::Item(at, items), &items[at])).collect()
            }
            _ => return None,
        };
        let (next, step, child) = children.into_iter().find(|(next, ..)| path_covers(next, path))?;
        steps.push(step);
        (reached, value) = (next, child);
    }
    Some((steps, value))
}
