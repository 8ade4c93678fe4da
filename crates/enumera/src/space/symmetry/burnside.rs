//! Burnside's lemma: the number of classes is the mean number of positions that a member fixes.
//! Conjugate members fix equally many, so there is one term for each conjugacy class.
//!
//! **Frozen**: a seed's samples of classes rest on the order of the terms.

use std::collections::BTreeMap;

use enumera_index::{Action, Fixed, Int, SiteProblem, conjugacy_classes};
use num_bigint::BigUint;
use num_integer::Integer;

use crate::model::group::Group;
use crate::space::compiler::Compiler;
use crate::{Error, Result};

pub(crate) struct Burnside {
    /// The terms that are not 0, in the order of their members.
    pub terms: Vec<BurnsideTerm>,
    /// The number of classes for each combination of values of the problem's queries.
    pub classes: BTreeMap<Vec<Int>, BigUint>,
}

pub(crate) struct BurnsideTerm {
    pub member: u32,
    /// The sum of the terms so far, this one included.
    pub running_total: BigUint,
}

impl Burnside {
    /// How many there are, whatever the symmetry: those that the identity fixes.
    pub fn positions(&self) -> &BigUint {
        self.terms.first().map_or(&BigUint::ZERO, |term| &term.running_total)
    }

    pub fn new(
        compiler: Compiler,
        problem: &SiteProblem,
        group: &Group,
        action: &Action,
    ) -> Result<Self> {
        let _tables = compiler.budget.hold(group.bytes() + action.bytes());
        let mut terms = Vec::new();
        let mut sums = BTreeMap::<_, BigUint>::new();
        let mut running_total = BigUint::ZERO;
        for (member, conjugates) in conjugacy_classes(group, compiler.budget)? {
            let member = member as u32;
            let counts = compiler.count_by(
                &Fixed::new(compiler.input, problem, action, member, compiler.budget)?.1,
            )?;
            if counts.is_empty() {
                continue;
            }
            for (answers, count) in counts {
                running_total += &count * conjugates;
                *sums.entry(answers).or_default() += count * conjugates;
            }
            terms.push(BurnsideTerm { member, running_total: running_total.clone() });
        }
        let classes =
            sums.into_iter().map(|(answers, sum)| match sum.div_rem(&group.order().into()) {
                (classes, rest) if rest == BigUint::ZERO => Ok((answers, classes)),
                _ => Err(Error::internal("Burnside's sum is not a multiple of the group's order")),
            });
        Ok(Self { terms, classes: classes.collect::<Result<_>>()? })
    }
}
