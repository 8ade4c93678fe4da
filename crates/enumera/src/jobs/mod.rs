//! What users ask of a space, beyond its count and its index.

pub(crate) mod audit;
pub(crate) mod deck_list;
pub(crate) mod duplicates;
pub(crate) mod estimate;
pub(crate) mod explain;
pub(crate) mod odds;
