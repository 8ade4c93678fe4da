//! Sees a level that is plainly going to outgrow the memory limit.
//!
//! Levels mostly grow at first and then level off, so this waits until the evidence is strong: the
//! plan is far from half done, the level is large already, and it has long grown fast.

/// How many times the level must have grown in each of the last two quarters of the way so far.
const STEEP: usize = 8;
const SHORTEST_QUARTER: usize = 2;
/// In thousandths of the plan.
const EARLY: usize = 350;
/// A level below this share of the limit may well level off in time.
const SHARE_OF_LIMIT: u64 = 6;

/// The size of each level so far.
#[derive(Default)]
pub(super) struct Growth(Vec<usize>);

impl Growth {
    /// Notes a level, and gives the bytes that a later one will plainly need in place of `bytes`.
    pub fn foresee(
        &mut self,
        states: usize,
        bytes: usize,
        progress: usize,
        limit: u64,
    ) -> Option<usize> {
        self.0.push(states);
        let quarter = self.0.len() / 4;
        if quarter < SHORTEST_QUARTER || progress > EARLY || (bytes as u64) < limit / SHARE_OF_LIMIT
        {
            return None;
        }
        let peak = |nth: usize| self.0.rchunks(quarter).nth(nth)?.iter().max().copied();
        let (last, before, earlier) = (peak(0)?, peak(1)?, peak(2)?);
        let is_steep = states == last && last / STEEP >= before && before / STEEP >= earlier;
        is_steep.then(|| bytes.saturating_mul(last / before.max(1)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn alarm(sizes: impl Iterator<Item = usize>, stages: usize) -> Option<usize> {
        let (mut growth, mut sizes) = (Growth::default(), sizes.enumerate());
        let alarm = sizes.find(|&(done, size)| {
            growth.foresee(size, size, 1000 * done / stages, 1 << 30).is_some()
        });
        alarm.map(|alarm| alarm.1)
    }

    #[test]
    fn only_steep_and_early_growth_is_plain() {
        assert_eq!(alarm((0..30).map(|done| 1 << done), 200), Some(1 << 28));
        assert_eq!(alarm((0..30).map(|done| 1 << done), 60), None);
        assert_eq!(alarm((0..60).map(|done| 1 << done.min(27)), 200), None);
        assert_eq!(alarm((0..60).map(|done| done << 24), 200), None);
    }
}
