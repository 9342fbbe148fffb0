//! Filling ordered maps and sets. Each `collect` into one sorts first, and adds some 5 KB of its own to the wasm.

pub trait Gather: Iterator + Sized {
    /// Like `collect`, one item at a time. Of equal keys, the last value stays.
    fn gather<Collection: Default + Extend<Self::Item>>(self) -> Collection {
        let mut collection = Collection::default();
        collection.extend(self);
        collection
    }
}

impl<Items: Iterator> Gather for Items {}
