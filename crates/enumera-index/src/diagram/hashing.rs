//! Hashes of formulas that do not depend on the order in which they were made.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use crate::problem::{FormulaNode, Int};

/// Spreads every bit of a word over all of it.
#[inline(always)]
pub fn mix(word: u64) -> u64 {
    let product = u128::from(word) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// A hash that is even enough to be added to others.
pub fn stir(what: impl Hash) -> u64 {
    mix(FxBuildHasher.hash_one(what))
}

/// A hash of a node other than a leaf, given those of its parts in order. It ignores an order that
/// means nothing.
pub fn shape_of(node: &FormulaNode, parts: impl Iterator<Item = u64>) -> u64 {
    let (numbers, is_ordered) = match *node {
        FormulaNode::Constant(a) | FormulaNode::Sum(a, _) => ((a, 0), false),
        FormulaNode::Quotient(_, a) | FormulaNode::Remainder(_, a) => ((a, 0), false),
        FormulaNode::Within(_, low, high) => ((low, high), false),
        FormulaNode::Query(number, _) => ((number as Int, 0), false),
        _ => ((0, 0), matches!(node, FormulaNode::If(_))),
    };
    let parts = parts.enumerate().map(|(nth, part)| match node {
        FormulaNode::Sum(_, weighted) => stir((weighted[nth].0, part)),
        _ => stir((if is_ordered { nth } else { 0 }, part)),
    });
    stir((std::mem::discriminant(node), numbers, parts.fold(0, u64::wrapping_add)))
}
