//! A value that is compiled on first use, once, whichever thread asks.

use std::sync::{Mutex, OnceLock, PoisonError};

use crate::{ErrorKind, Result};

pub(crate) struct Lazy<T> {
    value: OnceLock<Result<T>>,
    compiling: Mutex<()>,
}

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self { value: OnceLock::new(), compiling: Mutex::new(()) }
    }
}

impl<T> Lazy<T> {
    pub fn peek(&self) -> Option<&T> {
        self.value.get()?.as_ref().ok()
    }

    /// A failure is remembered too, unless it was an interruption.
    #[inline]
    pub fn get(&self, compile: impl FnOnce() -> Result<T>) -> Result<&T> {
        if let Some(value) = self.peek() {
            return Ok(value);
        }
        let _turn = self.compiling.lock().unwrap_or_else(PoisonError::into_inner);
        let result = match self.value.get() {
            Some(result) => result,
            None => match compile() {
                Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
                result => self.value.get_or_init(|| result),
            },
        };
        result.as_ref().map_err(Clone::clone)
    }
}
