//! Vector instructions for the loops over a batch, chosen at run time. Results never depend on them.

/// Compiles `work` with AVX2 where that is allowed and there. It must be inlined, with all that it calls.
#[inline(always)]
pub(super) fn vectorised<T>(may_use_avx2: bool, work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        if may_use_avx2 && crate::index::Cpu::detect() != crate::index::Cpu::Portable {
            // SAFETY: the processor has these instructions. They make a gate one operation, not two.
            return unsafe { with_avx2(work) };
        }
    }
    let _ = may_use_avx2;
    work()
}
