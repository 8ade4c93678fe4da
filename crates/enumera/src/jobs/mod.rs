//! What users ask of a space, beyond its count and its index.

pub(crate) mod audit;
pub(crate) mod estimate;
pub(crate) mod explain;
