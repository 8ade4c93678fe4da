//! Compiles a space's index.

use std::sync::Arc;

use super::index::Index;
use crate::compiler::Compiler;
use crate::model::definition::Order;
use crate::plan::Goal;
use crate::plan::ties::Ties;
use crate::problem::Problem;
use crate::problem::encoding::Encoding;
use crate::problem::lower::lower;
use crate::{BigUint, Error, Result, Space};

/// The least that building the index spends on each least form of a block.
const BYTES_PER_FORM: u32 = 64;

impl Space {
    #[inline]
    pub(super) fn index(&self) -> Result<&Arc<Index>> {
        self.0.index.get(|| self.compile(|compiler| self.index_with(compiler).map(Arc::new)))
    }

    fn index_with(&self, compiler: Compiler) -> Result<Index> {
        if !self.has_classes() {
            let (encoding, problem, goal) = plain_problem(compiler)?;
            let tables = compiler.tables(&problem, goal)?;
            return Ok(Index::new(compiler, Arc::new(encoding), tables, None));
        }
        let classes = self.classes(compiler)?;
        let count = self.count_with(compiler)?;
        let _group = compiler.budget.hold(self.0.group.bytes() + classes.action.bytes());
        let least_bytes =
            classes.ties.as_ref().map_or(0, |ties| least_bytes(&classes.problem, ties, count));
        let tables = (compiler.budget.check(least_bytes))
            .and_then(|()| compiler.tables(&classes.problem, classes.goal()))
            .map_err(|error| {
                error.within(
                    "there is no room for a gapless index of these classes",
                    "`count`, `canonical` and `sample` do not need one, and fewer symmetries may give one",
                )
            })?;
        if tables.count != *count {
            return Err(Error::internal(
                "the index and Burnside's lemma disagree on the number of classes",
            ));
        }
        Ok(Index::new(compiler, classes.encoding.clone(), tables, classes.ties.clone()))
    }
}

/// What the index of a space without symmetry is compiled from.
pub(super) fn plain_problem(compiler: Compiler) -> Result<(Encoding, Problem, Goal<'static>)> {
    let is_lex = compiler.definition.order == Order::Lex;
    let encoding = Encoding::new(compiler.definition, !is_lex, &[]);
    let problem = lower(compiler.definition, &encoding, compiler.budget)?;
    Ok((encoding, problem, if is_lex { Goal::Lex } else { Goal::Positions }))
}

/// A long first block is hopeless, and can be refused at once: it has at least as many least
/// forms as there are classes for each way to fill the other sites.
fn least_bytes(problem: &Problem, ties: &Ties, classes: &BigUint) -> usize {
    let Some(block) = ties.first_block() else { return 0 };
    let others = problem.sites.iter().enumerate().filter(|(site, _)| !block.contains(site));
    let last_site = block.last().map_or(1, |&site| problem.sites[site].values.len());
    let forms = others.fold(classes / last_site, |forms, (_, site)| forms / site.values.len());
    usize::try_from(forms * BYTES_PER_FORM).unwrap_or(usize::MAX)
}
