//! What users ask of a space, beyond its count and its index.
//!
//! Nothing here builds a diagram itself. Each job restates its question as counts, ranks or samples
//! of the model read again with some expressions added: a chance is a ratio of two weighted counts,
//! an explanation is a count for each set of rules, and an estimate is a share of samples.

pub(crate) mod audit;
pub(crate) mod deck_list;
pub(crate) mod duplicates;
pub(crate) mod estimate;
pub(crate) mod explain;
pub(crate) mod odds;
