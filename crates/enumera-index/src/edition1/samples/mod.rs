//! Which position a seed draws.

pub mod fixed;
mod fixed_machines;
pub mod labelled;
pub mod random;

use crate::Result;
use crate::base::budget::Budget;
use crate::model::definition::Renaming;
use crate::model::group::Group;

/// The first member and the size of each conjugacy class, in the order of Burnside's sum.
pub fn conjugacy_classes(group: &Group, budget: &Budget) -> Result<Vec<(usize, u64)>> {
    let generators: Vec<_> = group.generators.iter().map(Renaming::to_points).collect();
    let mut seen = vec![false; group.order()];
    let mut conjugate = vec![0; group.points(0).len()];
    let mut classes = Vec::new();
    for first in 0..group.order() {
        let mut pending = vec![first];
        let mut size = 0;
        while let Some(member) = pending.pop() {
            if std::mem::replace(&mut seen[member], true) {
                continue;
            }
            size += 1;
            budget.check(0)?;
            for generator in &generators {
                for (&point, &image) in generator.iter().zip(group.points(member)) {
                    conjugate[point as usize] = generator[image as usize];
                }
                pending.extend(group.find(&conjugate));
            }
        }
        classes.extend((size > 0).then_some((first, size)));
    }
    Ok(classes)
}
