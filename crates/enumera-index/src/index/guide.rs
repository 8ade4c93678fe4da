//! Guide tables, which spare unranking a binary search: the high bits of an index choose a bucket,
//! and the bucket names an edge at or beside the right one.

/// Where a node's buckets start in a guide, above six bits for the shift of an index.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct GuideEntry(pub u32);

impl GuideEntry {
    /// The least shift that leaves `count` indices at most so many buckets.
    pub fn shift_for(count: u64, buckets: u64) -> u32 {
        u64::BITS - ((count - 1) / buckets).leading_zeros()
    }

    pub fn new(first_bucket: usize, shift: u32) -> Self {
        Self((first_bucket as u32) << 6 | shift)
    }

    #[inline(always)]
    pub fn bucket(self, index: u64) -> usize {
        (self.0 >> 6) as usize + (index >> (self.0 % 64)) as usize
    }
}
