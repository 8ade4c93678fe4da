//! Facts about an index, and its fingerprint.

use sha2::{Digest, Sha256};

use super::classes::Classes;
use super::compiling::plain_problem;
use crate::compiler::Compiler;
use crate::plan::{Goal, Outline};
use crate::{BigUint, Error, ErrorKind, Result, Space};

const FINGERPRINT_BYTES: usize = 8;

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
}

impl Classes {
    pub(super) fn goal(&self) -> Goal<'_> {
        self.ties.as_deref().map_or(Goal::Positions, Goal::Classes)
    }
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
        let outline = self.compile(|compiler| self.outline(compiler))?;
        Ok(Info {
            bits: if count == BigUint::ZERO { 0 } else { (&count - 1u32).bits() },
            group_order: self.0.group.order() as u64,
            layout: self.0.definition.layout,
            plan: outline.to_string(),
            nodes: index.map(|index| index.tables.nodes as u64),
            memory: index.map(|index| index.bytes() as u64),
            fingerprint: self.hash(&outline, &count),
            count,
        })
    }

    /// Sixteen hexadecimal digits that stand for the mapping from index to position. Store them
    /// beside a table, and give them to [`Model::expect_fingerprint`](crate::Model::expect_fingerprint)
    /// when you open it. They are the same on every machine and in every release.
    pub fn fingerprint(&self) -> Result<String> {
        Ok(self.hash(&self.compile(|compiler| self.outline(compiler))?, &self.count()?))
    }

    pub(super) fn check_fingerprint(&self) -> Result<()> {
        let Some(expected) = &self.0.model.expected else { return Ok(()) };
        let actual = self.fingerprint()?;
        if actual.eq_ignore_ascii_case(expected.trim()) {
            return Ok(());
        }
        let message = format!(
            "the fingerprint is {actual}, not the expected {}: the model or the options have \
             changed, so stored indices may mean other positions",
            crate::names::quoted(expected)
        );
        Err(Error::new(ErrorKind::Fingerprint, message))
    }

    fn outline(&self, compiler: Compiler) -> Result<Outline> {
        if self.has_classes() {
            let classes = self.classes(compiler)?;
            return compiler.plan(&classes.problem, classes.goal()).outline();
        }
        let (_, problem, goal) = plain_problem(compiler)?;
        compiler.plan(&problem, goal).outline()
    }

    fn hash(&self, outline: &Outline, count: &BigUint) -> String {
        let group = &self.0.group;
        let mut hash = Sha256::new();
        hash.update(self.0.definition.digest());
        let sizes =
            [self.0.definition.layout.into(), group.order() as u64, outline.words.len() as u64];
        sizes.iter().chain(&outline.words).for_each(|word| hash.update(word.to_le_bytes()));
        let points = (0..group.order()).flat_map(|member| group.points(member));
        points.for_each(|point| hash.update(point.to_le_bytes()));
        hash.update(count.to_bytes_le());
        hash.finalize()[..FINGERPRINT_BYTES].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}
