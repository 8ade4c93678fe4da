//! Expressions that may speak of a position's `value`, `distance` and `best_moves`.
//!
//! Whoever knows those, a solution or a search, gives them as a [`Judgement`]. They cost far more
//! than the position does, so a condition is split at its `and`s into stages, and each stage
//! is asked only about the positions that have passed the earlier ones.

use std::sync::Arc;

use enumera_index::MISSING;
use enumera_play::score::Score;

use crate::base::names::quoted;
use crate::language::{Changes, ExpectedRange, JUDGED_NAMES, VALUE_LABELS};
use crate::model::definition::{Definition, QueryKind, RuleOrigin};
use crate::model::evaluate::Evaluator;
use crate::model::position::PositionParts;
use crate::model::term::{Term, TermId};
use crate::{BigUint, Error, ErrorKind, Position, Result, Space, Value};

/// How much must be known of a position, from the cheapest up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    #[default]
    Position,
    Score,
    BestMoves,
}

/// What is known of one position. With no score its value is `'unknown'`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Judgement {
    pub score: Option<Score>,
    pub best_moves: Option<u32>,
    /// In the place of a score, for a game that has it. A cost that is infinite is missing.
    pub expected: Option<Option<i64>>,
}

/// What a term reads.
#[derive(Clone, Copy, Default)]
struct Reads {
    position: bool,
    stage: Stage,
}

pub(crate) struct ValueQueries {
    space: Space,
    definition: Arc<Definition>,
    evaluator: Evaluator,
    /// The parts of the conditions, or else the queries.
    terms: Vec<(TermId, Reads)>,
}

impl ValueQueries {
    /// Expressions of any kind, for [`answers`](Self::answers).
    pub fn new(
        space: &Space,
        expressions: &[&str],
        expected: Option<ExpectedRange>,
    ) -> Result<ValueQueries> {
        let changes = Changes { is_judged: true, expected, ..space.model().changes.clone() };
        let definition = Arc::new(space.read_question(&changes, expressions)?);
        let reads = reads(&definition);
        let terms = definition.queries.iter().map(|it| (it.term, reads[it.term.index()])).collect();
        Ok(ValueQueries {
            space: space.clone(),
            evaluator: Evaluator::new(definition.clone()),
            definition,
            terms,
        })
    }

    /// Conditions that must all hold, along with those that were added to the space.
    pub fn of_conditions(space: &Space, conditions: &[&str]) -> Result<ValueQueries> {
        ValueQueries::new(space, conditions, None)?.into_conditions()
    }

    /// The same for expressions that have been read.
    pub fn into_conditions(self) -> Result<ValueQueries> {
        let mut queries = self;
        let (definition, reads) = (&queries.definition, reads(&queries.definition));
        if let Some(other) = definition.queries.iter().find(|it| it.kind != QueryKind::Condition) {
            let message = format!("{} is not a condition", quoted(&other.text));
            return Err(Error::new(ErrorKind::Model, message));
        }
        let added = definition.rules.iter().filter(|rule| rule.origin == RuleOrigin::Added);
        let mut pending = Vec::from_iter(
            added.map(|rule| rule.term).chain(queries.terms.drain(..).map(|it| it.0)),
        );
        while let Some(term) = pending.pop() {
            match &definition.terms[term] {
                Term::All(parts) => pending.extend(parts.iter()),
                _ => queries.terms.push((term, reads[term.index()])),
            }
        }
        Ok(queries)
    }

    /// The most that must be known.
    pub fn stage(&self) -> Stage {
        self.terms.iter().map(|it| it.1.stage).max().unwrap_or_default()
    }

    /// If not, any row of the model will do for the position.
    pub fn reads_position(&self) -> bool {
        self.terms.iter().any(|it| it.1.position)
    }

    /// Whether the conditions of this very stage hold.
    pub fn passes(&self, stage: Stage, row: &[i64], judgement: Judgement) -> Result<bool> {
        let terms = self.terms.iter().filter(|it| it.1.stage == stage);
        if terms.clone().next().is_none() {
            return Ok(true);
        }
        self.on_class(row, judgement, |row| {
            let mut trial = self.evaluator.trial(row);
            terms.clone().all(|it| trial.holds(it.0))
        })
    }

    /// The answer to each query, for [`rows`](Self::rows).
    pub fn answers(&self, row: &[i64], judgement: Judgement) -> Result<Vec<i128>> {
        self.on_class(row, judgement, |row| {
            let mut trial = self.evaluator.trial(row);
            self.terms.iter().map(|it| trial.value(it.0).map_or(MISSING, i128::from)).collect()
        })
    }

    /// The table for answers and how often each has come.
    pub fn rows(
        &self,
        counts: impl IntoIterator<Item = (Vec<i128>, u64)>,
    ) -> Vec<(Vec<Value>, BigUint)> {
        let counts = counts.into_iter().map(|(answers, count)| (answers, count.into()));
        crate::model::queries::rows(&self.definition, counts.collect())
    }

    /// A value is that of a whole class, so what is said of the position must be too.
    fn on_class<T: PartialEq>(
        &self,
        row: &[i64],
        judgement: Judgement,
        ask: impl Fn(&[i64]) -> T,
    ) -> Result<T> {
        let Judgement { score, best_moves, expected } = judgement;
        let value = score.map_or(VALUE_LABELS.len() - 1, |score| score.value as usize) as i64;
        let [distance, best_moves] =
            [score.and_then(|it| it.distance), best_moves].map(|it| it.map_or(-1, i64::from));
        let [value, distance] =
            expected.map_or([value, distance], |it| [it.unwrap_or(0), it.is_none().into()]);
        let ask = |row: &[i64]| ask(&[row, &[value, distance, best_moves]].concat());
        let (answer, group, schema) =
            (ask(row), self.space.group(), &self.space.definition().schema);
        for member in (1..group.order()).filter(|_| self.reads_position()) {
            if let Ok(image) = group.member(member).apply(schema, row)
                && ask(&image) != answer
            {
                let [one, other] = [row.to_vec(), image].map(|row| Position::new(schema, row));
                let texts =
                    Vec::from_iter(self.definition.queries.iter().map(|it| quoted(&it.text)));
                let message = format!(
                    "{} differs within a class, between {one} and {other}; ask what holds for all \
                     of a class, or solve without the symmetry",
                    texts.join(" or ")
                );
                return Err(Error::new(ErrorKind::Symmetry, message));
            }
        }
        Ok(answer)
    }
}

/// For each term. Its parts come before it.
fn reads(definition: &Definition) -> Vec<Reads> {
    let first = definition.schema.vars.len() - JUDGED_NAMES.len();
    let mut all = Vec::<Reads>::new();
    for term in definition.terms.iter() {
        let mut reads = match term {
            &Term::Var(var) if var >= first => {
                let is_last = var + 1 == definition.schema.vars.len();
                Reads {
                    position: false,
                    stage: if is_last { Stage::BestMoves } else { Stage::Score },
                }
            }
            // The position of no piece stands for a missing number.
            Term::Pos { pieces, .. } if pieces.is_clear() => Reads::default(),
            Term::Count(..)
            | Term::Pos { .. }
            | Term::Attacks { .. }
            | Term::Groups(_)
            | Term::Whole(_)
            | Term::Var(_)
            | Term::Can(_) => Reads { position: true, stage: Stage::Position },
            _ => Reads::default(),
        };
        term.for_each_part(&mut |part: TermId| {
            let Reads { position, stage } = all[part.index()];
            reads = Reads { position: reads.position || position, stage: reads.stage.max(stage) };
        });
        all.push(reads);
    }
    all
}
