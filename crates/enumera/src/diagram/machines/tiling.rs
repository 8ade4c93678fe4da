//! A [`Tiling`] remembers a bit for each undecided cell, in turn: whether it is covered already.

use super::turn::{Progress, SiteTurn};
use crate::problem::machine::Tiling;

pub(super) struct TilingStep {
    /// Those of the cell that is decided, if one is. No fork comes before a tiling.
    shadows: Option<Vec<Box<[u16]>>>,
    covered: u32,
    is_last: bool,
}

impl TilingStep {
    pub fn new(tiling: &Tiling, turn: SiteTurn) -> Self {
        Self {
            shadows: turn.site.and_then(|site| tiling.shadows.get(site)).cloned(),
            covered: tiling.covered,
            is_last: (0..tiling.shadows.len()).all(|cell| turn.open(cell).is_none()),
        }
    }

    #[inline]
    pub fn take(&self, before: &[u16], label: u32, after: &mut Vec<u16>) -> Progress {
        let Some(shadows) = &self.shadows else {
            after.extend_from_slice(before);
            return Progress::OPEN;
        };
        let word = |words: &[u16], at: usize| words.get(at).copied().unwrap_or(0);
        if (word(before, 0) & 1 == 1) != (label == self.covered) {
            return Progress::FAILED;
        }
        let shadow = &shadows[label as usize];
        for at in 0..before.len().max(shadow.len()) {
            let (old, new) = (word(before, at) >> 1 | word(before, at + 1) << 15, word(shadow, at));
            if old & new != 0 {
                return Progress::FAILED;
            }
            after.push(old | new);
        }
        after.pop_if(|last| *last == 0);
        if self.is_last { Progress::HOLDS } else { Progress::OPEN }
    }
}
