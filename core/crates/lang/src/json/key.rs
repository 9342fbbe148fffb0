//! Finds a map's entry, which a run does more often than anything else.

use std::borrow::Borrow;
use std::cmp::Ordering;

use bytemuck::TransparentWrapper;
use serde_json::Value;

/// The value under a key, or null.
// It has thousands of callers. A copy of the search in each would crowd the rest out of the processor's cache.
#[inline(never)]
pub fn field<'a>(value: &'a Value, key: &str) -> &'a Value {
    value.as_object().and_then(|entries| entries.get(Key::wrap_ref(key))).unwrap_or(&Value::Null)
}

/// Sorts as `str` does. Most keys differ in their first byte, which is far cheaper to see than to call `memcmp`.
#[derive(PartialEq, Eq, Hash, TransparentWrapper)]
#[repr(transparent)]
struct Key(str);

impl Ord for Key {
    fn cmp(&self, other: &Self) -> Ordering {
        let (left, right) = (self.0.as_bytes(), other.0.as_bytes());
        match (left, right) {
            ([first, ..], [other_first, ..]) if first != other_first => first.cmp(other_first),
            _ => left.cmp(right),
        }
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Borrow<Key> for String {
    fn borrow(&self) -> &Key {
        Key::wrap_ref(self)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn it_finds_what_the_map_itself_finds(keys in prop::collection::vec("[abZ가]{0,3}", 0..40), sought in "[abZ가]{0,3}") {
            let map: Value = keys.iter().map(|key| (key.clone(), Value::from(key.as_str()))).collect();
            prop_assert_eq!(field(&map, &sought), &map[&sought]);
        }
    }
}
