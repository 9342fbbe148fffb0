//! Long work goes in short slices, between which the page draws and answers.

use gloo::timers::callback::Timeout;
use leptos::prelude::*;

const SLICE_MS: f64 = 40.0;
/// Work that ends this soon is better waited for than announced.
const FIRST_SLICE_MS: f64 = 100.0;

/// Says whether the slice that begins now has time left.
pub(crate) fn slice() -> impl FnMut() -> bool {
    lasting(SLICE_MS)
}

fn lasting(length_ms: f64) -> impl FnMut() -> bool {
    let until = js_sys::Date::now() + length_ms;
    move || js_sys::Date::now() <= until
}

/// Calls `work` until it returns false, but only for a moment. Says whether that was enough.
pub(crate) fn ends_at_once(work: &mut dyn FnMut() -> bool) -> bool {
    ends_within(work, lasting(FIRST_SLICE_MS))
}

/// Calls `work` until it returns false, beginning once the page has had a turn.
pub(crate) fn in_slices(mut work: Box<dyn FnMut() -> bool>) {
    Timeout::new(0, move || {
        if !ends_within(&mut work, slice()) {
            in_slices(work);
        }
    })
    .forget();
}

/// Advances what `pending` holds in slices, then takes it out for `done`. Disposing of `pending` cancels that.
pub(crate) fn advance_in_slices<T: 'static>(
    pending: StoredValue<Option<T>, LocalStorage>,
    advance: impl Fn(&mut T) -> bool + 'static,
    done: impl Fn(T) + 'static,
) {
    in_slices(Box::new(move || {
        let Some(mut pending) = pending.try_write_value() else { return false };
        if let Some(finished) = pending.take_if(|work| !advance(work)) {
            done(finished);
        }
        pending.is_some()
    }));
}

fn ends_within(work: &mut dyn FnMut() -> bool, mut has_time: impl FnMut() -> bool) -> bool {
    while work() {
        if !has_time() {
            return false;
        }
    }
    true
}
