//! Facts about an index, and its fingerprint.

use enumera_index::{Outline, fingerprint, plain_problem};

use super::compiler::Compiler;
use crate::{BigUint, Error, ErrorKind, Result, Space};

/// Facts about a space and its index. See [`Space::info`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Info {
    /// How many positions or classes there are.
    pub count: BigUint,
    /// How many bits the largest index has.
    pub bits: u64,
    /// How many members the group has: 1 without a symmetry.
    pub group_order: u64,
    /// The planner's edition.
    pub layout: u32,
    /// How the plan goes, for people. The wording may change.
    pub plan: String,
    /// How many nodes the diagram has. `None` where an index of classes would pass the memory limit.
    pub nodes: Option<u64>,
    /// How many bytes its tables take. `None` likewise.
    pub memory: Option<u64>,
    /// See [`Space::fingerprint`].
    pub fingerprint: String,
    /// How rank reads a position and, if there is a faster way, why not that. For people: the
    /// wording may change. `None` where `nodes` is.
    pub rank_path: Option<String>,
    /// The same for unrank.
    pub unrank_path: Option<String>,
}

impl Space {
    /// Builds the index, if it fits, and describes it.
    pub fn info(&self) -> Result<Info> {
        let index = match self.index() {
            Ok(index) => Some(index),
            Err(error) if self.has_classes() && error.is_out_of_memory() => None,
            Err(error) => return Err(error),
        };
        let count = self.count()?;
        let (plan, fingerprint) = self.outline_and_fingerprint()?;
        let [rank_path, unrank_path] = index.map_or([None, None], |index| index.paths().map(Some));
        Ok(Info {
            rank_path,
            unrank_path,
            bits: if count == BigUint::ZERO { 0 } else { (&count - 1u32).bits() },
            group_order: self.0.group.order() as u64,
            layout: self.0.definition.layout,
            plan,
            nodes: index.map(|index| index.tables.nodes as u64),
            memory: index.map(|index| index.bytes() as u64),
            fingerprint,
            count,
        })
    }

    /// Sixteen hexadecimal digits that stand for the mapping from index to position. Store them
    /// beside a table, and give them to [`Model::expect_fingerprint`](crate::Model::expect_fingerprint)
    /// when you open it. They are the same on every machine and, but for the
    /// [best plan](crate::Model::best_plan), in every release.
    pub fn fingerprint(&self) -> Result<String> {
        match self.0.model.saved_index() {
            Some(saved) => Ok(saved.fingerprint.clone()),
            None => Ok(self.outline_and_fingerprint()?.1),
        }
    }

    pub(super) fn check_fingerprint(&self) -> Result<()> {
        let Some(expected) = &self.0.model.expected else { return Ok(()) };
        if self.0.model.saved_index().is_some_and(|saved| saved.fingerprint == *expected) {
            return Ok(());
        }
        let actual = self.outline_and_fingerprint()?.1;
        if actual.eq_ignore_ascii_case(expected.trim()) {
            return Ok(());
        }
        let message = format!(
            "the fingerprint is {actual}, not the expected {}: the model or the options have \
             changed, so stored indices may mean other positions",
            crate::base::names::quoted(expected)
        );
        Err(Error::new(ErrorKind::Fingerprint, message))
    }

    pub(super) fn outline_and_fingerprint(&self) -> Result<(String, String)> {
        if self.has_free_order() {
            let plan = "the best that was found, which may change with the release".to_owned();
            return Ok((plan, self.free_fingerprint()?));
        }
        let count = self.count()?;
        self.compile(|compiler| {
            let Compiler { input, budget, .. } = compiler;
            let outline = self.outline(compiler)?;
            let print =
                fingerprint(input, &self.0.group, self.0.classes.peek(), &outline, &count, budget)?;
            Ok((outline.to_string(), print))
        })
    }

    fn outline(&self, compiler: Compiler) -> Result<Outline> {
        if self.has_classes() {
            let classes = self.classes(compiler)?;
            return compiler.planner(&classes.to_plan(), classes.goal()).outline();
        }
        let (_, problem, goal) = plain_problem(compiler.input, compiler.budget)?;
        compiler.planner(&problem, goal).outline()
    }
}
