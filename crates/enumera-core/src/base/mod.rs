//! What every other folder needs: errors, limits, integers and the spelling of names.

pub mod allowance;
pub mod budget;
pub mod clock;
pub mod cpu;
pub mod crew;
pub mod error;
pub mod fault;
pub mod files;
pub mod integer;
pub mod limbs;
pub mod limits;
pub mod machine;
pub mod names;
pub mod scratch;
