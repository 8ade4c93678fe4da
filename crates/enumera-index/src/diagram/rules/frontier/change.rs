//! What a frontier rule is told of a change, and what it answers.

use crate::diagram::rules::undecided::Undecided;
use crate::plan::Domains;
use crate::problem::Values;

#[derive(Clone, Copy)]
pub struct SiteChange<'a> {
    /// The site that takes the label.
    pub site: Option<usize>,
    /// At the start of a branch, all that its forks have decided.
    pub known: Option<&'a Domains>,
    /// After the change.
    pub undecided: &'a Undecided,
}

/// The value of a site that a change decides. `None` is the label.
pub(super) type NewValue = Option<u32>;

impl<'a> SiteChange<'a> {
    pub(super) fn decides(self, site: usize) -> Option<NewValue> {
        match self.known {
            Some(domains) => domains.known[site].then(|| Some(domains.values[site][0])),
            None => (self.site == Some(site)).then_some(None),
        }
    }

    /// What a site may still take afterwards.
    pub(super) fn open(self, site: usize) -> Option<&'a Values> {
        self.undecided.values(site)
    }

    pub(super) fn was_open(self, site: usize) -> bool {
        self.open(site).is_some() || self.decides(site).is_some()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FrontierGain {
    /// What the rule's value has gained for good.
    pub gained: u32,
    /// The least that the rest can add, unless nothing is left.
    pub rest: Option<u32>,
}

impl FrontierGain {
    pub const FAILED: FrontierGain = FrontierGain { gained: 0, rest: None };
    pub const HOLDS: FrontierGain = FrontierGain { gained: 1, rest: None };
    pub const OPEN: FrontierGain = FrontierGain { gained: 0, rest: Some(0) };
}
