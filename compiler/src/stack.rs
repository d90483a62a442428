//! A stack for the compiler's recursion, whatever the size of its caller's.

use corosensei::stack::DefaultStack;
use std::cell::Cell;

/// Enough for the deepest source that the limits allow. Only the pages that are touched cost
/// anything.
const BYTES: usize = 256 << 20;

thread_local! {
    /// Mapping a stack and touching its first pages would take a fifth of a small shader's time, so
    /// a thread keeps it.
    static SPARE: Cell<Option<DefaultStack>> = const { Cell::new(None) };
}

pub fn on_large_stack<T>(work: impl FnOnce() -> T) -> std::io::Result<T> {
    let mut stack = SPARE.take().map_or_else(|| DefaultStack::new(BYTES), Ok)?;
    let result = corosensei::on_stack(&mut stack, work);
    SPARE.set(Some(stack));
    Ok(result)
}
