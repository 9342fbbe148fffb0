//! Typed views of JSON trees, generated from each kind's `fields.txt`. Only a simulated field has methods.
//!
//! A view *is* its tree, so `&Value`, `&mut Value`, `Rc<Value>` and `Value` all turn into one for free, and no field is lost.
//!
//! ```
//! use sai_kinds::rollout::RolloutPhase;
//! use sai_kinds::views::Rollout;
//!
//! let mut rollout = Rollout::named("default", "web");
//! rollout.status_mut().set_abort(true).set_phase(RolloutPhase::Degraded);
//! assert!(rollout.status().abort() && rollout.spec().strategy().canary().steps().is_empty());
//! ```
//!
//! An inert field cannot be read:
//!
//! ```compile_fail,E0599
//! sai_kinds::views::Pod::new().spec().dns_policy();
//! ```
//!
//! | A field `x` that is | `x()` gives | `set_x` takes |
//! |---|---|---|
//! | a string | `&str`, empty when absent | `&str`, `String`, or an `Option` of one |
//! | a flag | `bool` | `bool` or `Option<bool>` |
//! | an integer, a time, an enum | an `Option` | the value or an `Option` |
//! | an object, a list, a map | its view, which reads as empty when absent | that view, a reference to it, or a `Value` |
//! | of any type | `&Value` | `impl Into<Value>` |
//!
//! Each also has `has_x` and `clear_x`, and setting `None` clears. `x_mut` makes an absent object, list or map.

use sai_lang::time::Time;
use serde_json::Value;

pub use crate::view::{IntOrString, Kind, List, Map, Quantity, Raw, StringMap, Strings, Text, View, omit_empty};

/// A group has the methods of its base.
macro_rules! extends {
    ($view:ident, $base:ident) => {
        impl std::ops::Deref for $view {
            type Target = $base;
            #[inline]
            fn deref(&self) -> &$base {
                $base::of(self.json())
            }
        }
        impl std::ops::DerefMut for $view {
            #[inline]
            fn deref_mut(&mut self) -> &mut $base {
                $base::of_mut(self.json_mut())
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/views.rs"));
