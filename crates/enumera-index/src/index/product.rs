//! Rank and unrank over a product, which adds up the counts beside the path as it goes.
//!
//! **Frozen**, since a saved product holds only its steps. The order is that of any tables: by the
//! labels from the first step on, with a pool step's placement as the lowest digit of what is left.

use num_bigint::BigUint;
use num_integer::Integer;

use super::nodes::{Operation, SiteCounts, subsets_for, take};
use super::subsets::{Subsets, big_rank, big_unrank};
use super::unrank::nth_free;
use crate::base::cpu::Portable;
use crate::diagram::{Completions, Count, JointState};
use crate::plan::{DEFERRED, Decision};

#[derive(Debug)]
pub(super) struct ProductTables {
    pub completions: Completions,
    /// One for each step.
    pub actions: Vec<Operation>,
    pub sizes: SiteCounts,
    subsets: Subsets,
}

impl ProductTables {
    pub fn new(completions: Completions, sizes @ [_, spots, _]: SiteCounts) -> Self {
        let actions = completions.steps.iter().map(|step| Operation::of(&step.decision, spots));
        let actions = Vec::from_iter(actions);
        Self { completions, subsets: subsets_for(&actions), actions, sizes }
    }

    pub fn bytes(&self) -> usize {
        self.completions.bytes() + size_of_val(&self.actions[..]) + self.subsets.bytes()
    }

    /// Tells `to` the value of each site at `index`, which is below the count.
    pub fn descend(&self, mut index: BigUint, to: &mut dyn FnMut(usize, u32)) {
        let (product, [_, spots, _]) = (&self.completions, self.sizes);
        let (mut state, mut taken) = (Completions::START, vec![0; spots.div_ceil(64)]);
        for (depth, (step, action)) in product.steps.iter().zip(&self.actions).enumerate() {
            let edges = (0..step.labels.len())
                .filter_map(|nth| Some((nth, product.edge(depth, state, nth)?)));
            let mut edges = edges.peekable();
            while let Some((nth, (next, ways))) = edges.next() {
                if edges.peek().is_some() {
                    let width = BigUint::from(Count::product(&product.from(depth + 1, next), ways));
                    if index >= width {
                        index -= width;
                        continue;
                    }
                }
                let mut number = BigUint::ZERO;
                if *ways != Count::ONE {
                    (index, number) = index.div_rem(&ways.clone().into());
                }
                let mut place = |taken: &mut [u64], site, value| {
                    to(site, value);
                    take(taken, site);
                };
                match (action, step.labels[nth]) {
                    (_, DEFERRED) | (Operation::Pool { .. }, 0) => {}
                    (Operation::Pool { value, mask, .. }, pieces) => {
                        let (free, pieces) = (step.free[state.0 as usize], pieces as usize);
                        let choose = |nth| {
                            let site = nth_free(Portable, mask, &taken, nth);
                            place(&mut taken, site, *value)
                        };
                        match self.subsets.ways(free, pieces).and(u64::try_from(&number).ok()) {
                            Some(number) => self.subsets.unrank(number, pieces, choose),
                            None => big_unrank(number, free, pieces, choose),
                        }
                    }
                    (_, value) => step
                        .decision
                        .site()
                        .into_iter()
                        .for_each(|site| place(&mut taken, site, value)),
                }
                state = next;
                break;
            }
        }
    }

    /// `None` if the position is outside the space.
    pub fn rank(&self, values: &[u32]) -> Option<BigUint> {
        let (product, [_, spots, _]) = (&self.completions, self.sizes);
        let (mut state, mut is_taken) = (Completions::START, vec![false; values.len()]);
        let (mut index, mut scale) = (Count::ZERO, Count::ONE);
        for (depth, step) in product.steps.iter().enumerate() {
            let edge = |label: u32| -> Option<(usize, (JointState, &Count))> {
                let nth = step.labels.binary_search(&label).ok()?;
                Some((nth, product.edge(depth, state, nth)?))
            };
            let (mut offset, mut chosen) = (Count::ZERO, Vec::new());
            let (nth, (next, ways)) = if let Decision::Pool(pool) = &step.decision {
                let mut free = 0;
                for site in pool.sites.ones() {
                    if !is_taken[site] {
                        is_taken[site] = values[site] == pool.value;
                        chosen.extend(is_taken[site].then_some(free));
                        free += 1;
                    }
                }
                let edge = edge(chosen.len() as u32)?;
                offset = match self.subsets.ways(free, chosen.len()) {
                    Some(_) => Count::small(self.subsets.rank(&chosen).into()),
                    None => Count::from(&big_rank(free, &chosen)),
                };
                edge
            } else {
                let site = step.decision.site()?;
                edge(values[site]).inspect(|_| is_taken[site] = true).or_else(|| edge(DEFERRED))?
            };
            for (other, ways) in (0..nth).filter_map(|nth| product.edge(depth, state, nth)) {
                offset.add_product(&product.from(depth + 1, other), ways);
            }
            index.add_product(&scale, &offset);
            if *ways != Count::ONE {
                scale = Count::product(&scale, ways);
            }
            state = next;
        }
        // A piece that no step has claimed stands where it may not, or is one too many.
        (0..spots).all(|site| is_taken[site] || values[site] == 0).then(|| index.into())
    }
}
