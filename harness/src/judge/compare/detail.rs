//! How many differing values a mismatch's message lists.
//!
//! Tools judge thousands of readbacks and read few of the messages, so a message is short. For the
//! files of a failure the case is judged once more, [`in_full`].

use std::cell::Cell;

const BRIEF: usize = 8;
/// Some 8 MB of text.
const FULL: usize = 100_000;

thread_local! {
    static SHOWN: Cell<usize> = const { Cell::new(BRIEF) };
}

pub(crate) fn differences_shown() -> usize {
    SHOWN.get()
}

/// Calls `judge`, whose messages then list every differing value.
pub(crate) fn in_full<T>(judge: impl FnOnce() -> T) -> T {
    SHOWN.set(FULL);
    let judged = judge();
    SHOWN.set(BRIEF);
    judged
}
