//! The group that declared symmetries generate.
//!
//! **Frozen**: stored samples and the numbers of symmetries rest on the order of the members.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::base::budget::Budget;
use crate::model::definition::Renaming;
use crate::{Error, ErrorKind, Result, Schema, Setting};

const MAX_MEMBERS: usize = 1_000_000;

/// Every member, in an order that depends on the set of members alone. Member 0 is the identity.
#[derive(Clone, Debug)]
pub struct Group {
    /// Each one outside the group of those before it.
    pub generators: Vec<Renaming>,
    identity: Renaming,
    /// The length of a member written as one permutation.
    degree: usize,
    order: usize,
    points: Vec<u32>,
}

impl Group {
    pub fn trivial(schema: &Schema) -> Self {
        let identity = Renaming::identity(schema);
        let points = identity.to_points();
        Self { generators: Vec::new(), identity, degree: points.len(), order: 1, points }
    }

    /// The group that this one and `generator` generate.
    pub fn with(mut self, generator: &Renaming, budget: &Budget) -> Result<Self> {
        if self.find(&generator.to_points()).is_some() {
            return Ok(self);
        }
        self.generators.push(generator.clone());
        let generators: Vec<_> = self.generators.iter().map(Renaming::to_points).collect();
        let hash = |points: &[u32]| FxBuildHasher.hash_one(points);
        let mut known = HashTable::new();
        for member in 0..self.order {
            known.insert_unique(hash(self.points(member)), member, |&other| {
                hash(self.points(other))
            });
        }
        let mut product = Vec::new();
        let mut member = 0;
        while member < self.order {
            for generator in &generators {
                product.clear();
                product.extend(self.points(member).iter().map(|&point| generator[point as usize]));
                if known.find(hash(&product), |&other| self.points(other) == product).is_none() {
                    self.points.extend_from_slice(&product);
                    known.insert_unique(hash(&product), self.order, |&other| {
                        hash(self.points(other))
                    });
                    self.order += 1;
                }
            }
            if self.order > MAX_MEMBERS {
                let message = "the symmetries generate a group of more than 1,000,000 members, \
                    which is the limit; name fewer of them";
                return Err(Error::new(ErrorKind::Limit, message).about(Setting::UpTo));
            }
            budget.check(2 * self.bytes() + 32 * self.order).map_err(|error| {
                error.continued(" while listing the group; name fewer symmetries")
            })?;
            member += 1;
        }
        let mut sorted: Vec<_> = self.points.chunks(self.degree).collect();
        sorted.sort_unstable();
        self.points = sorted.concat();
        Ok(self)
    }

    pub fn order(&self) -> usize {
        self.order
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.points[..])
    }

    pub fn member(&self, member: usize) -> Renaming {
        self.identity.with_points(self.points(member))
    }

    pub fn points(&self, member: usize) -> &[u32] {
        &self.points[member * self.degree..][..self.degree]
    }

    pub fn find(&self, points: &[u32]) -> Option<usize> {
        let (mut low, mut high) = (0, self.order);
        while low + 1 < high {
            let middle = low.midpoint(high);
            if self.points(middle) <= points { low = middle } else { high = middle }
        }
        (self.points(low) == points).then_some(low)
    }

    /// The member that does `first` and then `second`.
    pub fn product(&self, first: &[u32], second: &[u32]) -> usize {
        let points: Vec<_> = first.iter().map(|&point| second[point as usize]).collect();
        self.find(&points).expect("a group holds the products of its members")
    }

    pub fn inverse(&self, member: usize) -> usize {
        let mut points = vec![0; self.degree];
        (0..).zip(self.points(member)).for_each(|(point, &image)| points[image as usize] = point);
        self.find(&points).expect("a group holds the inverses of its members")
    }
}
