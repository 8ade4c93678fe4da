//! What a rank gives: the index alone, or with the symmetry that leads to the representative.

/// A position's index, with the symmetry that the rank used and the size of the class, as
/// `Indexer::classify` gives them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct ClassRank {
    /// The index, or `Indexer::NOT_FOUND`.
    pub index: u64,
    /// The number, in `Space::symmetries`, of the first member that takes the position to its
    /// representative.
    pub symmetry: u32,
    /// How many positions the class has. 0 for a position outside the space.
    pub size: u32,
}

/// What a caller wants of a rank. Where that is only the index, the class is never worked out.
pub trait RankResult: Copy {
    const OUTSIDE: Self;
    const IS_INDEX: bool = false;

    /// The results if each is just an index, and otherwise none.
    fn as_indices(_: &mut [Self]) -> &mut [u64] {
        &mut []
    }

    /// `class` gives the member and the size.
    fn new(index: u64, class: impl FnOnce() -> (u32, u32)) -> Self;

    /// The same, where no index means that the position is outside the space.
    #[inline(always)]
    fn of(index: Option<u64>, class: impl FnOnce() -> (u32, u32)) -> Self {
        index.map_or(Self::OUTSIDE, |index| Self::new(index, class))
    }
}

impl RankResult for u64 {
    const OUTSIDE: Self = u64::MAX;
    const IS_INDEX: bool = true;

    #[inline(always)]
    fn as_indices(found: &mut [u64]) -> &mut [u64] {
        found
    }

    #[inline(always)]
    fn new(index: u64, _: impl FnOnce() -> (u32, u32)) -> Self {
        index
    }
}

impl RankResult for ClassRank {
    const OUTSIDE: Self = ClassRank { index: u64::OUTSIDE, symmetry: 0, size: 0 };

    #[inline(always)]
    fn new(index: u64, class: impl FnOnce() -> (u32, u32)) -> Self {
        let (symmetry, size) = class();
        ClassRank { index, symmetry, size }
    }
}
