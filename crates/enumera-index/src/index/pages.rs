//! Large tables that are read at random spend much of their time translating addresses.

/// The size of a large page on the usual processors.
#[cfg(target_os = "linux")]
const LARGE_PAGE: usize = 2 << 20;

/// The same items with no room to spare, on large pages where the system gives those.
pub(super) fn on_large_pages<T: Copy>(items: Vec<T>) -> Vec<T> {
    let mut moved = Vec::<T>::with_capacity(items.len());
    #[cfg(target_os = "linux")]
    {
        let start = moved.as_mut_ptr().cast::<u8>();
        let skipped = start.align_offset(LARGE_PAGE);
        let length = size_of_val(&items[..]).saturating_sub(skipped) / LARGE_PAGE * LARGE_PAGE;
        if length > 0 {
            let advice = rustix::mm::Advice::LinuxHugepage;
            // SAFETY: the pages lie within the allocation, and this advice leaves their contents alone.
            let _ = unsafe { rustix::mm::madvise(start.add(skipped).cast(), length, advice) };
        }
    }
    moved.extend_from_slice(&items);
    moved
}
