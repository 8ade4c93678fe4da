//! Measures the memory that each thread holds, by counting what it allocates.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

thread_local!(static HELD: Cell<isize> = const { Cell::new(0) });

static ON_FAILURE: OnceLock<fn() -> !> = OnceLock::new();

/// The system's allocator with a count. Where it is the global allocator, as on the command line,
/// in Python and in C, the memory limit holds for what was measured as well as for what each stage reckons.
///
/// ```
/// #[global_allocator]
/// static ALLOCATOR: enumera::MeteredAllocator = enumera::MeteredAllocator;
/// # fn main() {}
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct MeteredAllocator;

/// Runs `end` in place of the abort when the system has no memory to give. It must not allocate.
pub fn on_allocation_failure(end: fn() -> !) {
    let _ = ON_FAILURE.set(end);
}

/// What one thread has allocated since some moment. Other threads see its last reading.
pub(super) struct Meter {
    /// The address of the thread's count, which tells threads apart.
    thread: usize,
    held_before: isize,
    last_reading: AtomicU64,
}

fn this_thread() -> usize {
    HELD.with(|held| std::ptr::from_ref(held).addr())
}

impl Meter {
    pub fn start() -> Self {
        Self { thread: this_thread(), held_before: HELD.get(), last_reading: AtomicU64::new(0) }
    }

    pub fn read(&self) -> u64 {
        if this_thread() == self.thread {
            let bytes = HELD.get().wrapping_sub(self.held_before).max(0);
            self.last_reading.store(bytes as u64, Relaxed);
        }
        self.last_reading.load(Relaxed)
    }
}

/// What this thread has allocated, less what it has freed. It stays 0 under another allocator.
pub(crate) fn held_by_thread() -> isize {
    HELD.get()
}

/// Counts as this thread's what a helper has left behind.
pub(crate) fn adopt(bytes: isize) {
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
