//! A [`Listing`] remembers the numbers of the rows that agree with all that is decided.

use super::change::{FrontierGain, NewValue, SiteChange};
use crate::problem::Listing;

pub(super) struct ListingTransition {
    rows: usize,
    /// What each row has at each site that is decided.
    decided: Vec<(Vec<u32>, NewValue)>,
    is_last: bool,
}

impl ListingTransition {
    pub fn new(listing: &Listing, change: SiteChange) -> Self {
        let column = |site: usize| listing.rows.iter().map(|row| row[site]).collect();
        let decided = (0..listing.sites).filter_map(|it| Some((change.decides(it)?, it)));
        Self {
            rows: listing.rows.len(),
            decided: decided.map(|(value, site)| (column(site), value)).collect(),
            is_last: (0..listing.sites).all(|site| change.open(site).is_none()),
        }
    }

    pub fn take(&self, before: &[u16], label: u32, after: &mut Vec<u16>) -> FrontierGain {
        let all = (0..if before.is_empty() { self.rows } else { 0 }).map(|row| row as u16);
        after.extend(all.chain(before.iter().copied()).filter(|&row| {
            self.decided.iter().all(|(own, value)| own[row as usize] == value.unwrap_or(label))
        }));
        match (after.is_empty(), self.is_last) {
            (true, _) => FrontierGain::FAILED,
            (_, true) => FrontierGain::HOLDS,
            _ => FrontierGain::OPEN,
        }
    }
}
