//! Instructions that not every processor has, chosen at run time. Results never depend on them.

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
    /// POPCNT, LZCNT, BMI1, BMI2 and AVX2.
    #[cfg(target_arch = "x86_64")]
    BitInstructions,
    /// The same, but `pdep` and `pext` are slower than the portable loops.
    #[cfg(target_arch = "x86_64")]
    SlowDeposit,
}

/// Code that is compiled once for each set of instructions. `run` and all that it calls on its
/// hot path must be `#[inline(always)]`, or they are compiled without them.
pub trait Job {
    type Output;

    fn run<B: Bits>(self, bits: B) -> Self::Output;
}

pub trait Bits: Copy {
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
        if is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("avx2")
        {
            return if *x86::IS_EARLY_ZEN { Self::SlowDeposit } else { Self::BitInstructions };
        }
        Self::Portable
    }

    #[cfg(target_arch = "x86_64")]
    pub fn has_bit_instructions(self) -> bool {
        self != Self::Portable
    }

    #[inline(always)]
    pub fn run<J: Job>(self, job: J) -> J::Output {
        match self {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `detect` found every feature that the function enables.
            Self::BitInstructions => unsafe { x86::run(job) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            Self::SlowDeposit => unsafe { x86::run_without_deposit(job) },
            Self::Portable => run_portably(job),
        }
    }

    /// Compiles `work` with these instructions. It must be inlined, with all that it calls.
    #[inline(always)]
    pub fn vectorised<T>(self, work: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        if self.has_bit_instructions() {
            // SAFETY: `detect` found every feature that the function enables.
            return unsafe { x86::run_closure(work) };
        }
        work()
    }
}

#[inline(never)]
fn run_portably<J: Job>(job: J) -> J::Output {
    job.run(Portable)
}

#[derive(Clone, Copy)]
pub struct Portable;

impl Bits for Portable {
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

    use super::{Bits, Job, Portable};

    /// AMD's family 17h, Zen 1 and 2, runs `pdep` and `pext` in microcode.
    pub static IS_EARLY_ZEN: LazyLock<bool> = LazyLock::new(|| {
        let signature = __cpuid(1).eax;
        let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
        family == 0x17 && __cpuid(0).ebx.to_le_bytes() == *b"Auth"
    });

    /// Exists only inside `run`.
    #[derive(Clone, Copy)]
    struct Bmi2;

    #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2")]
    pub fn run<J: Job>(job: J) -> J::Output {
        job.run(Bmi2)
    }

    #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2")]
    pub fn run_without_deposit<J: Job>(job: J) -> J::Output {
        job.run(Portable)
    }

    #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2")]
    pub fn run_closure<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    impl Bits for Bmi2 {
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
