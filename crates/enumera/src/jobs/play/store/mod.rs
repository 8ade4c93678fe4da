//! Solutions and checkpoints as files. docs/stability.md specifies the format, which is promised.

pub(super) mod checkpoint;
pub(super) mod container;
pub(super) mod header;
pub(super) mod standings;
