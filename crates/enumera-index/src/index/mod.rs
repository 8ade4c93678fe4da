//! Ranks and unranks: from a position to its index, and back.
//!
//! The positions are the paths of a decision diagram, in the order of their labels. Once each edge
//! knows how many paths come before it, a position's index is the sum over its own edges, and an
//! index finds its position by a search at each node. That is the usual ranking of the paths of an
//! acyclic graph (Wilf's), and the sites that a pool step takes are one more digit, in the
//! combinatorial number system. Under a symmetry a position is first taken to its canonical form.
//!
//! [`Tables`] do that on the values of sites, and are what a saved index holds. An [`Index`] adds
//! the ways between those and the caller's rows and bitboards and, where the count fits 64 bits, a
//! faster *reader* that works on the bitboards themselves: `fused` takes a run of steps in one
//! lookup, and `sparse` jumps from piece to piece. No reader changes an index.

mod bitboards;
mod compiled;
mod cursor;
mod dealer;
mod file;
mod finding;
mod flatten;
mod fused;
mod guide;
mod nodes;
mod pages;
mod product;
mod rank;
mod readers;
mod row_words;
mod source;
mod sparse;
mod stabiliser;
mod stored;
mod subsets;
mod tables;
mod unrank;

pub use bitboards::BitboardLayout;
pub use compiled::Index;
pub use cursor::Cursor;
pub use dealer::Dealer;
pub use file::{IndexFile, SectionTag, damaged, is_saved_index, too_new, write_sections};
pub use finding::{ClassRank, RankResult};
pub use readers::Readers;
pub use tables::Tables;
