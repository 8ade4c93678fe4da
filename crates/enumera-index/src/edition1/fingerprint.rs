//! The fingerprint: a hash of all that the index order follows from.

use num_bigint::BigUint;
use sha2::{Digest, Sha256};

use super::class_problem::ClassProblem;
use super::input::{Hints, Input};
use super::planning::{Outline, Strategy};
use crate::model::group::Group;
use crate::{Budget, Result};

const BYTES: usize = 8;

/// `classes` is the problem that `outline` was planned from, under a symmetry.
pub fn fingerprint(
    input: &Input,
    group: &Group,
    classes: Option<&ClassProblem>,
    outline: &Outline,
    count: &BigUint,
    budget: &Budget,
) -> Result<String> {
    let mut hash = Sha256::new();
    hash.update(input.digest());
    let sizes = [input.layout.into(), group.order() as u64, outline.words.len() as u64];
    sizes.iter().chain(&outline.words).for_each(|word| hash.update(word.to_le_bytes()));
    let points = (0..group.order()).flat_map(|member| group.points(member));
    points.for_each(|point| hash.update(point.to_le_bytes()));
    hash.update(count.to_bytes_le());

    // A whole outline shows all that the hints did.
    if let Some(classes) = classes.filter(|_| !outline.is_whole())
        && hints_matter(input, group, classes, budget)?
    {
        let Hints { cell_keys, amounts, slot_limits } = &input.hints;
        let numbers = cell_keys.iter().chain([&amounts.end]).map(|&number| number as i64);
        hash.update("hints");
        numbers
            .chain(slot_limits.iter().copied())
            .for_each(|number| hash.update(number.to_le_bytes()));
    }
    Ok(spell(hash))
}

/// Whether the planner gets another problem than the digest alone would give it.
fn hints_matter(
    input: &Input,
    group: &Group,
    classes: &ClassProblem,
    budget: &Budget,
) -> Result<bool> {
    // No hints are implied for shapes, whose rules do not go piece by piece.
    if input.schema.has_shapes() {
        return Ok(true);
    }
    let implied = input.with_implied_hints();
    Ok(implied.hints != input.hints
        && ClassProblem::new(&implied, group, Strategy::Best, budget)?.to_plan()
            != classes.to_plan())
}

fn spell(hash: Sha256) -> String {
    hash.finalize()[..BYTES].iter().map(|byte| format!("{byte:02x}")).collect()
}
