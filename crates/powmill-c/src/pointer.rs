//! The checks that C's pointers and lengths pass before they are used. `what` names one in errors.

use std::ptr::null_mut;

use crate::status::{Outcome, POWMILL_ERROR_ARGUMENT, POWMILL_ERROR_MEMORY, fail};

/// Refuses what cannot be `count` values of `T`. Any pointer will do for none.
pub(crate) fn check<T>(what: &str, start: *const T, count: usize) -> Outcome {
    let bytes = count.checked_mul(size_of::<T>()).filter(|&bytes| isize::try_from(bytes).is_ok());
    let flaw = match bytes.and_then(|bytes| start.addr().checked_add(bytes)) {
        _ if count == 0 => return Ok(()),
        _ if start.is_null() => "is a null pointer",
        _ if !start.is_aligned() => "is a misaligned pointer",
        None => "has a length that overflows the address space",
        Some(_) => return Ok(()),
    };
    fail(POWMILL_ERROR_ARGUMENT, format_args!("{what} {flaw}"))
}

/// The caller's array. The contract must hold, and nothing may write to the array while it is borrowed.
pub(crate) unsafe fn array<'a, T>(what: &str, start: *const T, count: usize) -> Outcome<&'a [T]> {
    check(what, start, count)?;
    // SAFETY: `check` and the contract together are what a slice needs.
    Ok(if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(start, count) } })
}

/// The value behind a handle. The contract must hold.
pub(crate) unsafe fn handle<'a, T>(what: &str, handle: *const T) -> Outcome<&'a T> {
    // SAFETY: the contract; and no call writes to a handle's memory.
    Ok(&unsafe { array(what, handle, 1) }?[0])
}

/// Sets `*out` to a handle for what `make` returns, or to null. The contract must hold.
pub(crate) unsafe fn create<T>(out: *mut *mut T, make: impl FnOnce() -> Outcome<T>) -> Outcome {
    check("the place for the new handle", out, 1)?;
    let made = crate::status::contain(make).map(|value| Box::into_raw(Box::new(value)));
    // SAFETY: it passed `check`, and the contract does the rest.
    unsafe { out.write(*made.as_ref().unwrap_or(&null_mut())) };
    made.map(drop)
}

/// Frees a handle, which is null or came from `create` and is not used again.
pub(crate) unsafe fn destroy<T>(handle: *mut T) {
    if !handle.is_null() {
        // SAFETY: `create` made it from a box.
        let value = unsafe { Box::from_raw(handle) };
        let _ = crate::status::contain(|| {
            drop(value);
            Ok(())
        });
    }
}

/// An empty vector for as many items as the caller says it has.
pub(crate) fn room<T>(count: usize) -> Outcome<Vec<T>> {
    let mut items = Vec::new();
    match items.try_reserve_exact(count) {
        Ok(()) => Ok(items),
        Err(_) => fail(POWMILL_ERROR_MEMORY, format_args!("the system refused the memory for {count} items")),
    }
}
