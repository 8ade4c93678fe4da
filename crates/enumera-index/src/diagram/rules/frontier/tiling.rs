//! A [`Tiling`] remembers how much of its limit is spent, and then a bit for each undecided cell in
//! turn: whether it is covered already. Zeros at the end are left out.

use super::change::{FrontierGain, SiteChange};
use crate::problem::{Tiling, TilingLimit};

pub(super) struct TilingTransition {
    /// Those of the cell that is decided, if one is. No fork comes before a tiling.
    shadows: Option<Vec<Box<[u16]>>>,
    limit: TilingLimit,
    is_last: bool,
}

impl TilingTransition {
    pub fn new(tiling: &Tiling, change: SiteChange) -> Self {
        Self {
            shadows: change.site.and_then(|site| tiling.shadows.get(site)).cloned(),
            limit: tiling.limit,
            is_last: (0..tiling.shadows.len()).all(|cell| change.open(cell).is_none()),
        }
    }

    #[inline]
    pub fn take(&self, before: &[u16], label: u32, after: &mut Vec<u16>) -> FrontierGain {
        let Some(shadows) = &self.shadows else {
            after.extend_from_slice(before);
            return FrontierGain::OPEN;
        };
        let (&spent, bits) = before.split_first().unwrap_or((&0, &[]));
        let word = |words: &[u16], at: usize| words.get(at).copied().unwrap_or(0);
        let (is_covered, is_anchor) = (word(bits, 0) & 1 == 1, label != 0);
        let (spent, most) = match self.limit {
            TilingLimit::None => (0, 0),
            TilingLimit::Gaps(most) => (spent + u16::from(!is_covered && !is_anchor), most),
            TilingLimit::Pieces(most) => (spent + u16::from(is_anchor), most),
        };
        if is_covered && is_anchor || spent > most {
            return FrontierGain::FAILED;
        }
        after.push(spent);
        let shadow = &shadows[label as usize];
        for at in 0..bits.len().max(shadow.len()) {
            let (old, new) = (word(bits, at) >> 1 | word(bits, at + 1) << 15, word(shadow, at));
            if old & new != 0 {
                return FrontierGain::FAILED;
            }
            after.push(old | new);
        }
        // No piece is left that could overlap, and the rules of the supplies see to that.
        if self.is_last || self.limit == TilingLimit::Pieces(spent) {
            return FrontierGain::HOLDS;
        }
        while after.pop_if(|last| *last == 0).is_some() {}
        FrontierGain::OPEN
    }
}
