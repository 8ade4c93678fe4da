//! Stands in for an anonymous mapping in WebAssembly, which has none.

use std::collections::TryReserveError;
use std::sync::atomic::AtomicU64;

/// Zeros that are aligned for any integer, and may be written through a shared reference.
pub struct MmapMut {
    words: Vec<AtomicU64>,
    bytes: usize,
}

impl MmapMut {
    pub fn map_anon(bytes: usize) -> Result<Self, TryReserveError> {
        let mut words = Vec::new();
        words.try_reserve_exact(bytes.div_ceil(8))?;
        words.resize_with(bytes.div_ceil(8), AtomicU64::default);
        Ok(Self { words, bytes })
    }

    pub fn as_ptr(&self) -> *const u8 {
        self.words.as_ptr().cast()
    }

    pub fn len(&self) -> usize {
        self.bytes
    }
}
