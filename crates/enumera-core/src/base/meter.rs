//! Measures the memory that each thread holds, by counting what it allocates.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::OnceLock;

thread_local!(static HELD: Cell<isize> = const { Cell::new(0) });

static ON_FAILURE: OnceLock<fn() -> !> = OnceLock::new();

/// The system's allocator with a count. Where it is the global allocator, as on the command line and
/// in Python, the memory limit holds for what was measured as well as for what each stage reckons.
///
/// ```
/// #[global_allocator]
/// static ALLOCATOR: enumera::MeteredAllocator = enumera::MeteredAllocator;
/// # fn main() {}
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct MeteredAllocator;

impl MeteredAllocator {
    /// Runs `end` in place of the abort when the system has no memory to give. It must not allocate.
    #[doc(hidden)]
    pub fn on_failure(end: fn() -> !) {
        let _ = ON_FAILURE.set(end);
    }
}

/// What this thread has allocated, less what it has freed. It stays 0 under another allocator.
pub(super) fn held_by_thread() -> isize {
    HELD.get()
}

/// Counts as this thread's what a helper has left behind.
pub(super) fn adopt(bytes: isize) {
    HELD.set(HELD.get().wrapping_add(bytes));
}

/// Whether running out of memory ends the program with a message.
pub(super) fn fails_cleanly() -> bool {
    ON_FAILURE.get().is_some()
}

#[inline]
fn counted(block: *mut u8, change: isize) -> *mut u8 {
    if !block.is_null() {
        HELD.set(HELD.get().wrapping_add(change));
    } else if let Some(end) = ON_FAILURE.get() {
        end();
    }
    block
}

// SAFETY: Each call goes to `System` as it came, and the count neither allocates nor unwinds.
unsafe impl GlobalAlloc for MeteredAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: The caller keeps the same contract.
        counted(unsafe { System.alloc(layout) }, layout.size() as isize)
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: The caller keeps the same contract.
        counted(unsafe { System.alloc_zeroed(layout) }, layout.size() as isize)
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: The caller keeps the same contract.
        counted(
            unsafe { System.realloc(block, layout, size) },
            size as isize - layout.size() as isize,
        )
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        HELD.set(HELD.get().wrapping_sub(layout.size() as isize));
        // SAFETY: The caller keeps the same contract.
        unsafe { System.dealloc(block, layout) }
    }
}
