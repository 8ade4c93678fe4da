//! The sums through which a question reads the position, and their digits in a key.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::polynomial::Digit;
use crate::model::term::TermId;
use crate::questions::Allowance;
use crate::questions::draws::{Addends, Draws};

pub const MOST_FEATURES: usize = 6;
/// Keys stay below this, so that the recurrence may add two.
const MOST_KEYS: i64 = 1 << 60;

/// A sum, and the values that the rules allow it.
pub struct Feature {
    pub addends: Addends,
    pub range: (i128, i128),
    allowed: (i128, i128),
}

impl Feature {
    /// Whether it just adds up these pile counts, which are in rising order.
    fn is_total_of(&self, counts: &[usize]) -> bool {
        let is_count = |gains: &Vec<i128>| gains.iter().copied().eq(0..gains.len() as i128);
        let by_draw = &self.addends.by_draw;
        by_draw.keys().eq(counts) && by_draw.values().all(is_count)
    }
}

pub type Features = IndexMap<TermId, Feature, FxBuildHasher>;

/// The sums that are `asked` for, and those with `bounds` that some position would break. The
/// total of the counts that are mixed comes last.
pub fn features(
    draws: &Draws,
    asked: &[TermId],
    bounds: &[(TermId, i128, i128)],
    allowance: &mut Allowance,
) -> Option<Features> {
    let mut features = Features::default();
    let asked = asked.iter().map(|&term| (term, None));
    let bounded = bounds.iter().map(|&(term, low, high)| (term, Some((low, high))));
    for (term, bound) in asked.chain(bounded) {
        if !features.contains_key(&term) {
            let addends = draws.addends(term, allowance)?;
            let range = draws.range(&addends)?;
            if bound.is_some_and(|(low, high)| low <= range.0 && range.1 <= high) {
                continue;
            }
            features.insert(term, Feature { addends, range, allowed: range });
        }
        if let Some((low, high)) = bound {
            let allowed = &mut features[&term].allowed;
            *allowed = (allowed.0.max(low), allowed.1.min(high));
        }
        if features.len() > MOST_FEATURES || features[&term].allowed.0 > features[&term].allowed.1 {
            return None;
        }
    }
    if !draws.mixed.is_empty() {
        let total = features.values().position(|feature| feature.is_total_of(&draws.mixed))?;
        features.move_index(total, features.len() - 1);
    }
    Some(features)
}

/// `None` if the keys would be too large.
pub fn digits(draws: &Draws, features: &Features) -> Option<Vec<Digit>> {
    let (mut digits, mut stride) = (Vec::new(), 1i64);
    for Feature { addends, range, allowed } in features.values() {
        let above_least = |value: i128| i64::try_from(value.checked_sub(range.0)?).ok();
        let span = above_least(range.1).filter(|&span| span < MOST_KEYS)?;
        // The recurrence looks one draw past either end, and must not meet another key there.
        let ends = addends.by_draw.iter().map(|(&draw, gains)| draws.all[draw].ends(gains));
        let radix = span + 1 + 2 * ends.map(|ends| (ends.1 - ends.0) as i64).max().unwrap_or(0);
        let (low, high) = (above_least(allowed.0)?, above_least(allowed.1)?);
        digits.push(Digit { stride, radix, low, high });
        stride = stride.checked_mul(radix).filter(|&keys| keys < MOST_KEYS)?;
    }
    Some(digits)
}
