//! Finds the least member of a position's class. It starts with the whole group, and at each question
//! keeps the members whose image has the least answer, in the order in which the plan asks.
//!
//! **Frozen**: users store representatives, and the first member that gives one.

use std::ops::Range;

use smallvec::SmallVec;

use super::canonical::CanonicalOrder;
use super::step::Question;
use crate::base::scratch::scratch;

/// How to get from a position to its representative.
#[derive(Clone, Copy, Debug)]
pub struct ToRepresentative {
    pub member: u32,
    /// How many members fix the position.
    pub fixing: usize,
}

impl CanonicalOrder {
    /// The first member that takes the position with these site values to its representative.
    #[inline(always)]
    pub fn to_representative(&self, values: &[u32]) -> ToRepresentative {
        scratch!(best: [u32; self.action.order()]);
        best.iter_mut().zip(0..).for_each(|(own, member)| *own = member);
        let fixing = self.keep_lowest_images(best, 0..self.questions.len(), values);
        ToRepresentative { member: best[0], fixing }
    }

    /// Moves to the front those of `members` that give the least answers in `depths`, which are
    /// whole orbits, and says how many they are. They keep their order.
    #[inline(always)]
    pub(crate) fn keep_lowest_images(
        &self,
        members: &mut [u32],
        depths: Range<usize>,
        values: &[u32],
    ) -> usize {
        scratch!(places: [u32; self.prefix]);
        places.iter_mut().zip(&self.questions).for_each(|(own, q)| *own = q.answer(values));
        let (mut left, mut start) = (members.len(), depths.start);
        let mut order = SmallVec::<[usize; 64]>::new();
        while left > 1 && start < depths.end {
            let orbit = start..self.orbit_ends[start];
            // With all members left the orbit is one block, and two questions have only one order.
            let mut sorted =
                if orbit.len() <= 2 || left == self.action.order() { orbit.len() } else { 0 };
            order.clear();
            if sorted == 0 {
                order.extend(orbit.clone());
            }
            for at in 0..orbit.len() {
                if at == sorted {
                    sorted += self.bring_block_forward(&members[..left], &mut order[at..]);
                }
                let depth = order.get(at).copied().unwrap_or(orbit.start + at);
                (_, left) = match self.questions[depth] {
                    Question::Value(site) => keep_least(
                        &mut members[..left],
                        u32::MAX,
                        self.action.arrivals(site, values),
                    ),
                    Question::Place { .. } => keep_least(
                        &mut members[..left],
                        u32::MAX,
                        #[inline(always)]
                        |member| {
                            let source = self.source(member, depth);
                            self.carried(member, source, places[source])
                        },
                    ),
                };
                if left == 1 {
                    break;
                }
            }
            start = orbit.end;
        }
        left
    }

    /// Moves the block of the first of `depths` to their front, and gives its length. The remaining
    /// members are a coset of the subgroup that fixes the answers so far.
    fn bring_block_forward(&self, left: &[u32], depths: &mut [usize]) -> usize {
        let origin = self.source(left[0], depths[0]);
        let mut length = 0;
        for &member in left {
            let depth = self.source(self.action.inverse(member), origin);
            if let Some(at) = depths[length..].iter().position(|&other| other == depth) {
                depths[length..=length + at].rotate_right(1);
                length += 1;
            }
        }
        depths[..length].sort_unstable();
        length
    }
}

/// Moves to the front the members whose image is least, with no branch. Gives that image, and how
/// many they are. No image is above `least`.
#[inline(always)]
pub fn keep_least<M: Copy, T: Copy + Ord>(
    members: &mut [M],
    mut least: T,
    image: impl Fn(M) -> T,
) -> (T, usize) {
    let mut kept = 0;
    for index in 0..members.len() {
        let (member, image) = (members[index], image(members[index]));
        kept = std::hint::select_unpredictable(image < least, 0, kept);
        least = least.min(image);
        members[kept] = member;
        kept += usize::from(image == least);
    }
    (least, kept)
}
