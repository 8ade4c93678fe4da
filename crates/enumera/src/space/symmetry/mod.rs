//! Symmetry apart from the index: that a group keeps a space, and how many classes it makes.
//!
//! `choose` builds the group that a caller names. Its classes, or orbits, make sense only if it
//! maps the space onto itself, so `check` proves that for each generator, or finds a position that
//! it sends outside. `burnside` then counts the classes without listing any: their number is the
//! mean, over the group, of the positions that a member leaves as they are, and each of those is an
//! ordinary count with some sites tied together.

pub(crate) mod burnside;
pub(crate) mod check;
pub(crate) mod choose;
pub(super) mod few_tilings;
