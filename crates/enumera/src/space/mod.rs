//! The public face of the engine: a space, and the parts of it that are compiled on demand.
//!
//! A `Model` is text and options. Opening it reads the text into a definition and checks that the
//! chosen symmetries keep the rules; that is a `Space`, and nothing has been counted yet. The
//! `compiler` lowers the rules to a problem and builds a decision diagram, whose paths are the
//! positions. Counting the paths gives the count, and keeping the count below each node gives rank
//! and unrank: an index is a path's place in their order. A uniform sample is the position at a
//! uniform index. Each of these results is `Lazy`, so it is built once, by the first thread that
//! asks.
//!
//! A count may follow whichever plan is quickest, but an index follows the frozen plan of the
//! edition, since users store indices. Under a symmetry, the count comes from Burnside's lemma, and
//! the index numbers one canonical form of each class.

mod best_plan;
mod built_in;
mod classes;
mod compiler;
mod completing;
mod counting;
mod finding;
mod index;
mod indexer;
mod info;
mod layers;
pub(crate) mod lazy;
mod list;
mod model;
mod notations;
mod options;
mod playing;
#[cfg(test)]
mod pooling_tests;
mod portfolio;
mod ranking;
mod sampler;
mod saved;
mod saving;
mod symmetry;
mod table;
mod weighing;

use std::fmt;
use std::sync::Arc;

use enumera_index::{ClassProblem, Dealer, Index};

use crate::base::budget::Budget;
use crate::model::definition::Definition;
use crate::model::evaluate::Evaluator;
use crate::model::group::Group;
use crate::model::position::PositionParts;
use crate::questions::completion::Formula;
use crate::{BigUint, Error, ErrorKind, Position, Result};
pub use classes::{Canonical, Symmetry};
use compiler::Compiler;
pub use completing::Completions;
pub use indexer::Indexer;
pub use info::Info;
pub use layers::Layers;
use lazy::Lazy;
pub use list::Positions;
pub use model::Model;
pub use options::Options;
pub use sampler::Sampler;
use sampler::TermTables;
pub(crate) use sampler::sample_key;
use symmetry::burnside::Burnside;
use symmetry::choose;
pub use table::TableRow;

/// The page's first engine takes no symmetry, saved index or fingerprint. Those need the tables of an
/// index, so with their branches closed the linker drops that code.
const ONLY_COUNTS: bool = cfg!(all(target_family = "wasm", feature = "only-counts"));

/// The positions of a model or, under [`Model::up_to`], their classes.
///
/// The count and the index are compiled by the first call that needs them, which is why those
/// calls can fail with [`ErrorKind::Limit`]. Clones share that work, also between threads.
#[derive(Clone)]
pub struct Space(Arc<SpaceParts>);

struct SpaceParts {
    model: Model,
    definition: Arc<Definition>,
    evaluator: Evaluator,
    group: Group,
    count: Lazy<BigUint>,
    index: Lazy<Arc<Index>>,
    dealer: Lazy<Arc<Dealer>>,
    formula: Lazy<Formula>,
    /// These three serve only a group of more than one member.
    classes: Lazy<ClassProblem>,
    burnside: Lazy<Burnside>,
    term_tables: Lazy<TermTables>,
}

impl Space {
    fn new(model: Model) -> Result<Space> {
        let definition =
            Arc::new(crate::language::read(&model.source, &model.changes, &[], &model.limits)?);
        let evaluator = Evaluator::new(definition.clone());
        if !model.up_to.is_empty() && !model.has_stored_symmetries && !model.changes.is_verbatim {
            choose::require_symmetries(&definition)?;
        }
        let budget = Budget::new(&model.limits);
        let group = Compiler::with(&definition, &budget, model.tuning, |compiler| {
            if !ONLY_COUNTS {
                return choose::group(compiler, &evaluator, &model.up_to);
            } else if model.up_to.is_empty() && model.expected.is_none() {
                return Ok(Group::trivial(&definition.schema));
            }
            Err(Error::new(ErrorKind::Model, "this build takes no symmetry and no fingerprint"))
        })?;
        let space = Space(Arc::new(SpaceParts {
            definition,
            evaluator,
            group,
            count: Lazy::new(&model.limits),
            index: Lazy::new(&model.limits),
            dealer: Lazy::new(&model.limits),
            formula: Lazy::new(&model.limits),
            classes: Lazy::new(&model.limits),
            burnside: Lazy::new(&model.limits),
            term_tables: Lazy::new(&model.limits),
            model,
        }));
        if !ONLY_COUNTS {
            space.restore()?;
            space.check_fingerprint()?;
        }
        Ok(space)
    }

    /// The model and options that this space came from.
    pub fn model(&self) -> &Model {
        &self.0.model
    }

    /// The model's `name`.
    pub fn name(&self) -> Option<&str> {
        self.0.definition.name.as_deref()
    }

    /// The model's `about`.
    pub fn about(&self) -> Option<&str> {
        self.0.definition.about.as_deref()
    }

    /// What the model and its options allow but probably do not mean, written out for people.
    pub fn warnings(&self) -> &[String] {
        &self.0.definition.warnings
    }

    /// The memory limit, or what the system has left if that is less.
    #[doc(hidden)]
    pub fn available_memory(&self) -> u64 {
        Budget::new(&self.0.model.limits).max_memory()
    }

    /// What positions are made of.
    pub fn schema(&self) -> &crate::Schema {
        self.0.definition.schema.view()
    }

    /// The position with this number in each of [`Schema::columns`]. The rules are not judged.
    pub fn position(&self, row: &[i64]) -> Result<Position> {
        Position::from_row(&self.0.definition.schema, row)
    }

    /// Fails, naming the first rule that it breaks, unless the position is in the space. This
    /// compiles nothing.
    pub fn check(&self, position: &Position) -> Result<()> {
        let Some(rule) = self.0.evaluator.first_broken(self.row_of(position)?) else {
            return Ok(());
        };
        let rule = &self.0.definition.rules[rule];
        let text = rule.text.split_whitespace().collect::<Vec<_>>().join(" ");
        let demand = if rule.name == rule.text { String::new() } else { format!(" ({text})") };
        let message = format!(
            "the position is outside the space: it breaks the rule `{}`{demand}",
            rule.name
        );
        Err(Error::new(ErrorKind::Position, message).blaming(&rule.name))
    }

    pub(crate) fn definition(&self) -> &Definition {
        &self.0.definition
    }

    #[inline]
    fn row_of<'a>(&self, position: &'a Position) -> Result<&'a [i64]> {
        position.row_in(&self.0.definition.schema)
    }

    /// Why the index has refused a row.
    #[cold]
    fn refusal(&self, row: &[i64]) -> Error {
        let verdict = self.position(row).and_then(|position| self.check(&position));
        verdict
            .err()
            .unwrap_or_else(|| Error::internal("the index refuses a position that obeys the rules"))
    }

    fn blank(&self) -> Position {
        Position::blank(&self.0.definition.schema)
    }

    /// Makes `positions` this many positions of this space, keeping their memory where it can.
    fn make_room(&self, positions: &mut Vec<Position>, length: usize) {
        positions
            .retain(|position| Arc::ptr_eq(position.shared_schema(), &self.0.definition.schema));
        positions.resize_with(length, || self.blank());
    }

    fn has_classes(&self) -> bool {
        !ONLY_COUNTS && self.0.group.order() > 1
    }

    /// Runs `work` within one allowance of the model's limits.
    fn compile<T>(&self, work: impl FnOnce(Compiler) -> Result<T>) -> Result<T> {
        self.compile_within(&Budget::new(&self.0.model.limits), work)
    }

    fn compile_within<T>(
        &self,
        budget: &Budget,
        work: impl FnOnce(Compiler) -> Result<T>,
    ) -> Result<T> {
        Compiler::with(&self.0.definition, budget, self.0.model.tuning, work)
    }
}

impl fmt::Debug for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let model = &self.0.model;
        f.debug_struct("Space")
            .field("model", &model.source.origin)
            .field("changes", &model.changes)
            .field("up_to", &model.up_to)
            .finish_non_exhaustive()
    }
}
