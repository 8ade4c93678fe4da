//! The primitive integers that callers may keep positions in.

/// A primitive integer type of at most 64 bits, for the numbers of a row.
pub trait Integer: sealed::Integer {}

/// `u16`, `u32`, `u64` or `u128`, for bitboards.
pub trait Word: sealed::Word {}

mod sealed {
    pub trait Integer: Copy + Send + Sync + 'static {
        /// What `widen` gives for a value beyond `i64`. No unsigned type holds it.
        const TOO_WIDE: i64 = i64::MIN;
        const CAN_BE_TOO_WIDE: bool;
        const RANGE: std::ops::RangeInclusive<i128>;

        fn widen(self) -> i64;
        /// The caller has checked that every column's range lies within `RANGE`.
        fn narrow(value: i64) -> Self;
    }

    pub trait Word: bytemuck::Pod + Send + Sync {
        const BITS: u32;

        fn widen(self) -> u128;
        /// The caller has checked that every word fits in `BITS`.
        fn narrow(value: u128) -> Self;
        /// The words, if they are of that type.
        fn as_u16(words: &[Self]) -> Option<&[u16]>;
    }
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Integer for $type {}

        impl sealed::Integer for $type {
            const CAN_BE_TOO_WIDE: bool = <$type>::MAX as i128 > i64::MAX as i128;
            const RANGE: std::ops::RangeInclusive<i128> = <$type>::MIN as i128..=<$type>::MAX as i128;

            #[inline(always)]
            fn widen(self) -> i64 {
                i64::try_from(self).unwrap_or(Self::TOO_WIDE)
            }

            #[inline(always)]
            fn narrow(value: i64) -> Self {
                value as Self
            }
        }
    )*};
}

macro_rules! words {
    ($($type:ty => $as_u16:expr),*) => {$(
        impl Word for $type {}

        impl sealed::Word for $type {
            const BITS: u32 = <$type>::BITS;

            #[inline(always)]
            fn widen(self) -> u128 {
                self.into()
            }

            #[inline(always)]
            fn narrow(value: u128) -> Self {
                value as Self
            }

            #[inline(always)]
            fn as_u16(words: &[Self]) -> Option<&[u16]> {
                $as_u16(words)
            }
        }
    )*};
}

integers!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);
words!(u16 => Some, u32 => |_| None, u64 => |_| None, u128 => |_| None);

/// The caller's rows, by number.
pub trait Rows {
    type Number: Integer;

    fn row(&mut self, item: usize) -> &mut [Self::Number];
}

/// Rows of this width, end to end.
impl<T: Integer> Rows for (&mut [T], usize) {
    type Number = T;

    #[inline(always)]
    fn row(&mut self, item: usize) -> &mut [T] {
        &mut self.0[item * self.1..][..self.1]
    }
}
