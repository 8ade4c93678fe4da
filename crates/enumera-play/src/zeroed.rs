//! Large tables that threads share.

use std::sync::atomic::{AtomicU16, AtomicU32, AtomicU64};

use crate::base::names::spell_bytes;
use crate::{Error, Result, Setting};

/// How many items before its turn a number's memory is asked for.
pub const AHEAD: usize = 32;

/// An atomic integer, so all zeros are a value and shared memory may be written.
pub trait Atom: Sync + bytemuck::Zeroable {}
impl Atom for AtomicU16 {}
impl Atom for AtomicU32 {}
impl Atom for AtomicU64 {}

/// Zeros that take memory only once they are written.
pub struct Zeroed<T> {
    #[cfg(not(target_family = "wasm"))]
    map: memmap2::MmapMut,
    #[cfg(not(target_family = "wasm"))]
    item: std::marker::PhantomData<T>,
    /// WebAssembly has no mappings.
    #[cfg(target_family = "wasm")]
    unmapped: Box<[T]>,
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
        let len = usize::try_from(len).unwrap_or(usize::MAX);
        let bytes = len.saturating_mul(size_of::<T>());
        #[cfg(target_family = "wasm")]
        let table = bytemuck::try_zeroed_slice_box(len).ok().map(|unmapped| Self { unmapped });
        #[cfg(not(target_family = "wasm"))]
        let table = memmap2::MmapMut::map_anon(bytes)
            .ok()
            .map(|map| Self { map, item: Default::default() });
        table.ok_or_else(|| {
            Error::refused_by_system(format!(
                "the system refuses a table of {}",
                spell_bytes(bytes)
            ))
            .about(Setting::MaxMemory)
        })
    }

    #[inline(always)]
    pub fn items(&self) -> &[T] {
        #[cfg(target_family = "wasm")]
        return &self.unmapped;
        #[cfg(not(target_family = "wasm"))]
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
