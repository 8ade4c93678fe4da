//! Compiles a space's index, and chooses how it is read.

use std::sync::Arc;

use enumera_index::{
    CanonicalOrder, ClassProblem, Encoding, Index, Readers, SiteProblem, Tables, plain_problem,
};

use super::compiler::Compiler;
use super::symmetry::few_tilings;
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
            let (encoding, problem, goal) = plain_problem(compiler.input, compiler.budget)?;
            let tables = self.tables(compiler, &problem, goal)?;
            return Ok(self.index_of(compiler, Arc::new(encoding), tables, None));
        }
        let classes = self.classes(compiler)?;
        let count = self.count_with(compiler)?;
        let _group = compiler.budget.hold(self.0.group.bytes() + classes.action.bytes());
        let tables = self.tables_of_classes(compiler, classes, count).map_err(|error| {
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
        Ok(self.index_of(compiler, classes.encoding.clone(), tables, classes.canonical.clone()))
    }

    fn tables_of_classes(
        &self,
        compiler: Compiler,
        classes: &ClassProblem,
        count: &BigUint,
    ) -> Result<Tables> {
        let least =
            classes.canonical.as_ref().map(|it| bytes_at_least(&classes.problem, it, count));
        compiler.budget.check(least.unwrap_or(0))?;
        let problem = classes.to_plan();
        let listed = few_tilings::listed(compiler, &problem, self.burnside(compiler)?.positions())?;
        let planner = compiler.planner(&problem, classes.goal());
        compiler.tables_along(planner, listed.as_ref().unwrap_or(&problem))
    }

    pub(super) fn index_of(
        &self,
        compiler: Compiler,
        encoding: Arc<Encoding>,
        tables: Tables,
        canonical: Option<Arc<CanonicalOrder>>,
    ) -> Index {
        // The faster readers know only edition 1's plans.
        let readers = if self.has_free_order() {
            Readers::Plain("the order is the best plan's")
        } else {
            compiler.tuning.readers.within(|bytes| compiler.budget.has_room(tables.bytes() + bytes))
        };
        Index::new(compiler.definition, encoding, tables, canonical, readers)
    }
}

/// A long first block is hopeless, and can be refused at once: it has at least as many least
/// forms as there are classes for each way to fill the other sites.
fn bytes_at_least(problem: &SiteProblem, canonical: &CanonicalOrder, classes: &BigUint) -> usize {
    let Some(block) = canonical.first_block() else { return 0 };
    let others = problem.sites.iter().enumerate().filter(|(site, _)| !block.contains(site));
    let last_site = block.last().map_or(1, |&site| problem.sites[site].values.len());
    let forms = others.fold(classes / last_site, |forms, (_, site)| forms / site.values.len());
    usize::try_from(forms * BYTES_PER_FORM).unwrap_or(usize::MAX)
}
