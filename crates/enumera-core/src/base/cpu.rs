//! Instructions that not every processor has, chosen at run time. Results never depend on them.
//!
//! A hot loop is compiled once for each set of instructions, and [`Cpu`] picks the copy to run. The
//! loop and all that it calls must be `#[inline(always)]`, or they are compiled without them.

/// Asks for the cache line of `item` ahead of its use.
#[inline(always)]
pub fn prefetch<T>(item: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing and cannot fault, and every x86-64 processor has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch(item.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}

/// Which instructions may be used. Only detection makes one that allows any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cpu {
    Portable,
    /// POPCNT, LZCNT, BMI1, BMI2 and AVX2, and perhaps AVX-512.
    #[cfg(target_arch = "x86_64")]
    BitInstructions(x86::Bmi2),
    /// The same, but `pdep` and `pext` are slower than the portable loops.
    #[cfg(target_arch = "x86_64")]
    SlowDeposit(x86::Bmi2),
}

/// `with_bits!(cpu, |bits| work)` is [`Cpu::vectorised`] for work that needs [`Bits`]. It is a macro
/// since a closure cannot be generic, and `bits` has another type for each set of instructions.
#[macro_export]
macro_rules! with_bits {
    ($cpu:expr, |$bits:ident| $work:expr) => {
        match $cpu {
            #[cfg(target_arch = "x86_64")]
            $crate::base::cpu::Cpu::BitInstructions($bits) => $bits.enabled(
                #[inline(always)]
                || $work,
            ),
            cpu => {
                let $bits = $crate::base::cpu::Portable;
                cpu.vectorised(
                    #[inline(always)]
                    || $work,
                )
            }
        }
    };
}

pub use crate::with_bits;

/// The operations on bits that have an instruction of their own on some processors.
pub trait Bits: Copy {
    /// Whether `deposit` and `extract` are single instructions.
    const ARE_QUICK: bool;

    /// Spreads the low bits of `bits` over the set bits of `mask`.
    fn deposit(self, bits: u64, mask: u64) -> u64;
    /// Gathers the bits of `bits` that lie under `mask`.
    fn extract(self, bits: u64, mask: u64) -> u64;
    /// A bit for each of `bytes` that is `value`.
    fn matches(self, bytes: &[u8; 32], value: u8) -> u32;
    /// Adds the bits of `value` to each of `bytes` that has a bit in `cells`.
    fn mark(self, bytes: [u8; 32], cells: u32, value: u8) -> [u8; 32];
}

impl Cpu {
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(bits) = x86::Bmi2::detect() {
            return if *x86::IS_EARLY_ZEN {
                Self::SlowDeposit(bits)
            } else {
                Self::BitInstructions(bits)
            };
        }
        Self::Portable
    }

    #[cfg(target_arch = "x86_64")]
    pub fn has_bit_instructions(self) -> bool {
        self != Self::Portable
    }

    /// Runs the copy of `work` that was compiled with these instructions.
    #[inline(always)]
    pub fn vectorised<T>(self, work: impl FnOnce() -> T) -> T {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::BitInstructions(bits) | Self::SlowDeposit(bits) => bits.enabled(work),
            Self::Portable => run_portably(work),
        }
    }

    /// The same, but with AVX-512 where that is allowed.
    #[inline(always)]
    pub fn with_widest_vectors<T>(self, work: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        if let Some(wide) = self.avx512() {
            return wide.enabled(work);
        }
        self.vectorised(work)
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn avx512(self) -> Option<x86::Avx512> {
        if let Self::BitInstructions(bits) = self { bits.wide } else { None }
    }

    pub fn without_avx512(self) -> Self {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::BitInstructions(_) => Self::BitInstructions(x86::Bmi2 { wide: None }),
            other => other,
        }
    }
}

#[inline(never)]
fn run_portably<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[derive(Clone, Copy)]
pub struct Portable;

impl Bits for Portable {
    const ARE_QUICK: bool = false;

    #[inline(always)]
    fn deposit(self, mut bits: u64, mut mask: u64) -> u64 {
        let mut spread = 0;
        while bits != 0 && mask != 0 {
            spread |= mask & mask.wrapping_neg() & (bits & 1).wrapping_neg();
            (bits, mask) = (bits >> 1, mask & (mask - 1));
        }
        spread
    }

    #[inline(always)]
    fn extract(self, bits: u64, mask: u64) -> u64 {
        let (mut rest, mut gathered) = (bits & mask, 0);
        while rest != 0 {
            gathered |= 1 << (mask & (rest - 1) & !rest).count_ones();
            rest &= rest - 1;
        }
        gathered
    }

    #[inline(always)]
    fn matches(self, bytes: &[u8; 32], value: u8) -> u32 {
        let flags = bytes.map(|byte| u8::from(byte == value));
        // The multiplication gathers the low bits of eight bytes in the top one.
        let gather = |eight| u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        flags.as_chunks().0.iter().rev().fold(0, |high, &eight| high << 8 | gather(eight) as u32)
    }

    #[inline(always)]
    fn mark(self, bytes: [u8; 32], cells: u32, value: u8) -> [u8; 32] {
        let has = |at: usize| cells.to_le_bytes()[at / 8] & 1 << (at % 8) != 0;
        std::array::from_fn(|at| bytes[at] | u8::from(has(at)).wrapping_neg() & value)
    }
}

/// Fetches the memory that lies some way after `items`, where a long slice is read in order. The
/// processor does not foresee that when other lookups come between.
#[inline(always)]
pub fn prefetch_later<T>(items: &[T]) {
    const DISTANCE: usize = 8 << 10;
    for line in (0..size_of_val(items)).step_by(64) {
        prefetch(items.as_ptr().cast::<u8>().wrapping_add(DISTANCE + line));
    }
}

/// An item of a table, with no check in a release build.
///
/// # Safety
/// `index` is in bounds.
#[inline(always)]
pub unsafe fn item<T>(table: &[T], index: usize) -> &T {
    debug_assert!(index < table.len());
    // SAFETY: the caller's.
    unsafe { table.get_unchecked(index) }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::sync::LazyLock;

    use super::Bits;

    /// AMD's family 17h, Zen 1 and 2, runs `pdep` and `pext` in microcode.
    pub static IS_EARLY_ZEN: LazyLock<bool> = LazyLock::new(|| {
        let signature = __cpuid(1).eax;
        let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
        family == 0x17 && __cpuid(0).ebx.to_le_bytes() == *b"Auth"
    });

    /// Proof that the processor has the instructions: only `detect` makes one.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Bmi2 {
        pub(super) wide: Option<Avx512>,
    }

    /// The same for those instructions together with AVX-512, as Ice Lake and Zen 4 have it.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Avx512(());

    impl Avx512 {
        #[inline(always)]
        pub fn enabled<T>(self, work: impl FnOnce() -> T) -> T {
            #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2")]
            #[target_feature(
                enable = "avx512f,avx512cd,avx512bw,avx512dq,avx512vl,avx512bitalg,avx512vpopcntdq"
            )]
            fn run<T>(work: impl FnOnce() -> T) -> T {
                work()
            }
            // SAFETY: `Bmi2::detect` found every feature that `run` enables.
            unsafe { run(work) }
        }
    }

    impl Bmi2 {
        pub(super) fn detect() -> Option<Self> {
            let has_all = is_x86_feature_detected!("popcnt")
                && is_x86_feature_detected!("lzcnt")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("avx2");
            let is_wide = is_x86_feature_detected!("avx512f")
                && is_x86_feature_detected!("avx512cd")
                && is_x86_feature_detected!("avx512bw")
                && is_x86_feature_detected!("avx512vl")
                && is_x86_feature_detected!("avx512dq")
                && is_x86_feature_detected!("avx512bitalg")
                && is_x86_feature_detected!("avx512vpopcntdq");
            has_all.then_some(Self { wide: is_wide.then_some(Avx512(())) })
        }

        #[inline(always)]
        pub fn enabled<T>(self, work: impl FnOnce() -> T) -> T {
            #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2")]
            fn run<T>(work: impl FnOnce() -> T) -> T {
                work()
            }
            // SAFETY: `detect` found every feature that `run` enables.
            unsafe { run(work) }
        }
    }

    impl Bits for Bmi2 {
        const ARE_QUICK: bool = true;

        #[inline(always)]
        fn deposit(self, bits: u64, mask: u64) -> u64 {
            // SAFETY: a `Bmi2` exists only where the processor has BMI2.
            unsafe { _pdep_u64(bits, mask) }
        }

        #[inline(always)]
        fn extract(self, bits: u64, mask: u64) -> u64 {
            // SAFETY: a `Bmi2` exists only where the processor has BMI2.
            unsafe { _pext_u64(bits, mask) }
        }

        #[inline(always)]
        fn matches(self, bytes: &[u8; 32], value: u8) -> u32 {
            // SAFETY: a `Bmi2` exists only where the processor has AVX2, and the load is of `bytes`.
            unsafe {
                let bytes = _mm256_loadu_si256(bytes.as_ptr().cast());
                _mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(value as i8))) as u32
            }
        }

        #[inline(always)]
        fn mark(self, bytes: [u8; 32], cells: u32, value: u8) -> [u8; 32] {
            const EACH: i64 = 0x0101_0101_0101_0101;
            // SAFETY: a `Bmi2` exists only where the processor has AVX2.
            unsafe {
                let eighths = _mm256_setr_epi64x(0, EACH, 2 * EACH, 3 * EACH);
                let own_bit = _mm256_set1_epi64x(0x8040_2010_0804_0201_u64 as i64);
                let cells = _mm256_shuffle_epi8(_mm256_set1_epi32(cells as i32), eighths);
                let has = _mm256_cmpeq_epi8(_mm256_and_si256(cells, own_bit), own_bit);
                let marks = _mm256_and_si256(has, _mm256_set1_epi8(value as i8));
                bytemuck::cast(_mm256_or_si256(bytemuck::cast(bytes), marks))
            }
        }
    }
}
