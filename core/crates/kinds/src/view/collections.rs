//! Views of lists and maps. An absent one reads as empty.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::TransparentWrapper;
use serde_json::Value;

use super::View;
use super::fields::{entries_mut, items_mut};

pub struct ListOf<V>(PhantomData<V>);
pub struct MapOf<V>(PhantomData<V>);
pub enum ListOfText {}
pub enum MapOfText {}

/// A list of views, which is also a slice of them.
pub type List<V> = View<ListOf<V>>;
/// Views by any key, in the order of the keys.
pub type Map<V> = View<MapOf<V>>;
pub type Strings = View<ListOfText>;
/// Labels, annotations and the like.
pub type StringMap = View<MapOfText>;

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn entries(value: &Value) -> impl DoubleEndedIterator<Item = (&str, &Value)> {
    value.as_object().into_iter().flatten().map(|(key, inner)| (key.as_str(), inner))
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

impl<T> Deref for List<View<T>> {
    type Target = [View<T>];

    fn deref(&self) -> &[View<T>] {
        View::wrap_slice(items(&self.0))
    }
}

impl<T> DerefMut for List<View<T>> {
    fn deref_mut(&mut self) -> &mut [View<T>] {
        View::wrap_slice_mut(self.0.as_array_mut().map_or(&mut [], Vec::as_mut_slice))
    }
}

impl<T> List<View<T>> {
    pub fn push(&mut self, item: impl Into<View<T>>) {
        items_mut(&mut self.0).push(item.into().0);
    }

    /// An index past the end appends.
    pub fn insert(&mut self, index: usize, item: impl Into<View<T>>) {
        let items = items_mut(&mut self.0);
        items.insert(index.min(items.len()), item.into().0);
    }

    pub fn remove(&mut self, index: usize) -> Option<View<T>> {
        self.0.as_array_mut().filter(|items| index < items.len()).map(|items| items.remove(index).into())
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&View<T>) -> bool) {
        if let Some(items) = self.0.as_array_mut() {
            items.retain(|item| keep(View::of(item)));
        }
    }
}

impl<'a, T> IntoIterator for &'a List<View<T>> {
    type Item = &'a View<T>;
    type IntoIter = std::slice::Iter<'a, View<T>>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T> IntoIterator for &'a mut List<View<T>> {
    type Item = &'a mut View<T>;
    type IntoIter = std::slice::IterMut<'a, View<T>>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<T, I: Into<View<T>>> Extend<I> for List<View<T>> {
    fn extend<A: IntoIterator<Item = I>>(&mut self, items: A) {
        items_mut(&mut self.0).extend(items.into_iter().map(|item| item.into().0));
    }
}

impl<T, I: Into<View<T>>> FromIterator<I> for List<View<T>> {
    fn from_iter<A: IntoIterator<Item = I>>(items: A) -> Self {
        Value::Array(items.into_iter().map(|item| item.into().0).collect()).into()
    }
}

impl<T> From<Vec<View<T>>> for List<View<T>> {
    fn from(items: Vec<View<T>>) -> Self {
        items.into_iter().collect()
    }
}

impl<T, const N: usize> From<[View<T>; N]> for List<View<T>> {
    fn from(items: [View<T>; N]) -> Self {
        items.into_iter().collect()
    }
}

impl<T> Map<View<T>> {
    pub fn get(&self, key: &str) -> Option<&View<T>> {
        self.0.get(key).map(View::of)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut View<T>> {
        self.0.get_mut(key).map(View::of_mut)
    }

    pub fn contains_key(&self, key: &str) -> bool {
        self.0.get(key).is_some()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&str, &View<T>)> {
        entries(&self.0).map(|(key, value)| (key, View::of(value)))
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &str> {
        entries(&self.0).map(|(key, _)| key)
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &View<T>> {
        entries(&self.0).map(|(_, value)| View::of(value))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut View<T>> {
        self.0.as_object_mut().into_iter().flatten().map(|(_, value)| View::of_mut(value))
    }

    pub fn len(&self) -> usize {
        self.0.as_object().map_or(0, serde_json::Map::len)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn insert(&mut self, key: impl Into<String>, value: impl Into<View<T>>) {
        entries_mut(&mut self.0).insert(key.into(), value.into().0);
    }

    pub fn remove(&mut self, key: &str) -> Option<View<T>> {
        self.0.as_object_mut()?.remove(key).map(View::wrap)
    }
}

type Texts<'a> = std::iter::Map<std::slice::Iter<'a, Value>, fn(&Value) -> &str>;

impl Strings {
    pub fn iter(&self) -> Texts<'_> {
        items(&self.0).iter().map(text)
    }

    pub fn get(&self, index: usize) -> Option<&str> {
        items(&self.0).get(index).map(text)
    }

    pub fn contains(&self, wanted: &str) -> bool {
        self.iter().any(|item| item == wanted)
    }

    pub fn to_vec(&self) -> Vec<String> {
        self.iter().map(str::to_owned).collect()
    }

    pub fn join(&self, separator: &str) -> String {
        self.iter().collect::<Vec<_>>().join(separator)
    }

    pub fn len(&self) -> usize {
        items(&self.0).len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn push(&mut self, item: impl Into<String>) {
        items_mut(&mut self.0).push(item.into().into());
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&str) -> bool) {
        if let Some(items) = self.0.as_array_mut() {
            items.retain(|item| keep(text(item)));
        }
    }
}

impl<'a> IntoIterator for &'a Strings {
    type Item = &'a str;
    type IntoIter = Texts<'a>;

    fn into_iter(self) -> Texts<'a> {
        self.iter()
    }
}

impl<S: Into<String>> FromIterator<S> for Strings {
    fn from_iter<A: IntoIterator<Item = S>>(items: A) -> Self {
        items.into_iter().map(Into::<String>::into).collect::<Value>().into()
    }
}

impl<S: Into<String>> From<Vec<S>> for Strings {
    fn from(items: Vec<S>) -> Self {
        items.into_iter().collect()
    }
}

impl<S: Into<String>, const N: usize> From<[S; N]> for Strings {
    fn from(items: [S; N]) -> Self {
        items.into_iter().collect()
    }
}

impl StringMap {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key)?.as_str()
    }

    pub fn contains_key(&self, key: &str) -> bool {
        self.0.get(key).is_some()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&str, &str)> {
        entries(&self.0).map(|(key, value)| (key, text(value)))
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &str> {
        entries(&self.0).map(|(key, _)| key)
    }

    pub fn len(&self) -> usize {
        self.0.as_object().map_or(0, serde_json::Map::len)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn insert(&mut self, key: impl Into<String>, value: impl Into<String>) {
        entries_mut(&mut self.0).insert(key.into(), value.into().into());
    }

    /// Whether the key was there.
    pub fn remove(&mut self, key: &str) -> bool {
        self.0.as_object_mut().and_then(|entries| entries.remove(key)).is_some()
    }
}

impl<K: Into<String>, V: Into<String>> Extend<(K, V)> for StringMap {
    fn extend<A: IntoIterator<Item = (K, V)>>(&mut self, pairs: A) {
        pairs.into_iter().for_each(|(key, value)| self.insert(key, value));
    }
}

impl<K: Into<String>, V: Into<String>> FromIterator<(K, V)> for StringMap {
    fn from_iter<A: IntoIterator<Item = (K, V)>>(pairs: A) -> Self {
        Self::build(|map| map.extend(pairs))
    }
}

impl<K: Into<String>, V: Into<String>, const N: usize> From<[(K, V); N]> for StringMap {
    fn from(pairs: [(K, V); N]) -> Self {
        pairs.into_iter().collect()
    }
}
