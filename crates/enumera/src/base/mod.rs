//! What every other folder needs: errors, limits, integers and the spelling of names.

pub(crate) mod allowance;
pub(crate) mod budget;
pub(crate) mod clock;
pub(crate) mod crew;
pub(crate) mod error;
pub(crate) mod fault;
pub(crate) mod files;
pub(crate) mod integer;
pub(crate) mod limbs;
pub(crate) mod limits;
pub(crate) mod machine;
pub(crate) mod meter;
pub(crate) mod names;
pub(crate) mod prefetch;
pub(crate) mod scratch;
#[cfg(target_family = "wasm")]
pub(crate) mod unmapped;
