//! Symmetry apart from the index: that a group keeps a space, and how many classes it makes.

pub(crate) mod burnside;
pub(crate) mod check;
pub(crate) mod choose;
pub(super) mod few_tilings;
