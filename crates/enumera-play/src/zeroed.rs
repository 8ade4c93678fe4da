//! Large tables that threads share.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicU16, AtomicU32, AtomicU64};

#[cfg(not(target_family = "wasm"))]
use memmap2::MmapMut;

#[cfg(target_family = "wasm")]
use crate::base::unmapped::MmapMut;
use crate::{Error, ErrorKind, Result, Setting};

/// How many items before its turn a number's memory is asked for.
pub const AHEAD: usize = 32;

/// An atomic integer, so all zeros are a value and shared memory may be written.
pub trait Atom: Sync {}
impl Atom for AtomicU16 {}
impl Atom for AtomicU32 {}
impl Atom for AtomicU64 {}

/// Zeros that take memory only once they are written.
pub struct Zeroed<T> {
    map: MmapMut,
    items: PhantomData<T>,
}

impl<T: Atom> Zeroed<T> {
    pub fn new(len: u64) -> Result<Self> {
        let table = Self::on_small_pages(len)?;
        // With small pages, nearly every look-up would also miss the page tables' cache.
        #[cfg(target_os = "linux")]
        let _ = table.map.advise(memmap2::Advice::HugePage);
        Ok(table)
    }

    /// For a table of which little is used.
    pub fn on_small_pages(len: u64) -> Result<Self> {
        let bytes = usize::try_from(len).unwrap_or(usize::MAX).saturating_mul(size_of::<T>());
        let map = MmapMut::map_anon(bytes).map_err(|error| {
            Error::new(
                ErrorKind::Limit,
                format!("the system refuses a table of {bytes} bytes: {error}"),
            )
            .about(Setting::MaxMemory)
        })?;
        Ok(Self { map, items: PhantomData })
    }

    #[inline(always)]
    pub fn items(&self) -> &[T] {
        // SAFETY: a mapping is aligned for any atom, starts as zeros, and is only ever seen as atomics.
        // No safe allocation takes the advice above.
        unsafe {
            std::slice::from_raw_parts(self.map.as_ptr().cast(), self.map.len() / size_of::<T>())
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, item: u64) {
        crate::base::cpu::prefetch(self.items().as_ptr().wrapping_add(item as usize));
    }
}
