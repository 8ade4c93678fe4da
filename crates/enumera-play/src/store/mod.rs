//! Solutions and checkpoints as files. docs/stability.md specifies the format, which is promised.
//!
//! A solution may be far larger than the memory of whoever probes it. So, as in an endgame
//! tablebase, it is cut into blocks that are compressed one by one, and a probe reads only the
//! block that it needs. `container` is that frame, with its checksums. `values` fills it with wins,
//! draws and losses, `expected` with expected values, and `checkpoint` with the state of an
//! unfinished solve. A solve by layers adds each to its checkpoint, which is then a `journal`.

pub mod block_checkpoint;
pub mod checkpoint;
pub mod container;
pub mod expected;
mod journal;
pub mod values;
