//! What crosses the boundary: statuses, messages, strings and buffers. No panic does.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use enumera::ErrorKind;

/// How a call went.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum EnumeraStatus {
    Ok = 0,
    /// A position is unreadable or outside the space.
    Position = 1,
    /// An index is out of range.
    Index = 2,
    /// The model, a file or the call is wrong.
    Model = 3,
    /// A symmetry does not keep the space.
    Symmetry = 4,
    /// The index is not the one with the expected fingerprint.
    Fingerprint = 5,
    /// A limit on size, memory or time was reached.
    Limit = 6,
    /// A fault in Enumera. Please report it.
    Internal = 7,
}

pub struct Failure(EnumeraStatus, String);

pub type Outcome<T = ()> = Result<T, Failure>;

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

impl From<enumera::Error> for Failure {
    fn from(error: enumera::Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Position => EnumeraStatus::Position,
            ErrorKind::Index => EnumeraStatus::Index,
            ErrorKind::Symmetry => EnumeraStatus::Symmetry,
            ErrorKind::Fingerprint => EnumeraStatus::Fingerprint,
            ErrorKind::Limit => EnumeraStatus::Limit,
            ErrorKind::Internal => EnumeraStatus::Internal,
            _ => EnumeraStatus::Model,
        };
        Self(
            status,
            error.item().map_or_else(|| error.to_string(), |item| format!("item {item}: {error}")),
        )
    }
}

pub fn wrong_call(message: String) -> Failure {
    Failure(EnumeraStatus::Model, message)
}

/// Why the last call that failed on this thread did so. The text lasts until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn enumera_error() -> *const c_char {
    MESSAGE.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[inline]
pub fn guarded(work: impl FnOnce() -> Outcome) -> EnumeraStatus {
    let Failure(status, message) = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => return EnumeraStatus::Ok,
        Ok(Err(failure)) => failure,
        Err(_) => Failure(
            EnumeraStatus::Internal,
            "internal error. Please report this, with the model".into(),
        ),
    };
    let message = CString::new(message.replace('\0', "\\0")).unwrap_or_default();
    let _ = MESSAGE.try_with(|last| last.replace(message));
    status
}

#[inline]
pub fn given<T>(pointer: Option<T>, name: &str) -> Outcome<T> {
    pointer.ok_or_else(|| wrong_call(format!("`{name}` is null")))
}

pub unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Outcome<&'a str> {
    given(pointer.as_ref(), name)?;
    CStr::from_ptr(pointer).to_str().map_err(|_| wrong_call(format!("`{name}` is not UTF-8")))
}

pub unsafe fn write_text(text: &str, buffer: *mut c_char, size: usize) -> Outcome {
    let Some(buffer) = items_mut(buffer.cast::<u8>(), size, 1, "buffer")?.get_mut(..=text.len())
    else {
        return Err(wrong_call(format!(
            "the buffer has {size} bytes, but needs {}",
            text.len() + 1
        )));
    };
    buffer[..text.len()].copy_from_slice(text.as_bytes());
    buffer[text.len()] = 0;
    Ok(())
}

/// The length of `count` items of this width. With none, the pointer may be null.
#[inline]
fn length<T>(pointer: *const T, count: usize, width: usize, name: &str) -> Outcome<usize> {
    match count.checked_mul(width).filter(|&length| length <= isize::MAX as usize / size_of::<T>())
    {
        Some(length) if length == 0 || !pointer.is_null() && pointer.is_aligned() => Ok(length),
        Some(_) => Err(wrong_call(format!("`{name}` is null or not aligned"))),
        None => Err(wrong_call(format!("`{name}` cannot have {count} items"))),
    }
}

#[inline]
pub unsafe fn items<'a, T>(
    pointer: *const T,
    count: usize,
    width: usize,
    name: &str,
) -> Outcome<&'a [T]> {
    let length = length(pointer, count, width, name)?;
    Ok(if length == 0 { &[] } else { std::slice::from_raw_parts(pointer, length) })
}

#[inline]
pub unsafe fn items_mut<'a, T>(
    pointer: *mut T,
    count: usize,
    width: usize,
    name: &str,
) -> Outcome<&'a mut [T]> {
    let length = length(pointer, count, width, name)?;
    Ok(if length == 0 { &mut [] } else { std::slice::from_raw_parts_mut(pointer, length) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fault_in_the_engine_is_not_blamed_on_the_model() {
        let status = guarded(|| Err(enumera::Error::internal("two counts differ").into()));
        assert!(matches!(status, EnumeraStatus::Internal));
    }
}
