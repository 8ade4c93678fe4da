//! Sums in which each position counts as often as it can be dealt.

use std::sync::Arc;

use enumera_index::{Aim, Dealer, Goal, Groundwork, Labelled, Purpose, SiteRole, marginals};

use super::compiler::Compiler;
use crate::base::budget::Budget;
use crate::model::definition::{Definition, Query, QueryKind};
use crate::model::position::PositionParts;
use crate::model::queries::rows;
use crate::model::term::{PieceSet, PlaceSet, Term};
use crate::model::weights::Weights;
use crate::questions::thresholds::through_counts;
use crate::questions::{Question, Rows, Summary};
use crate::{BigUint, Error, ErrorKind, Result, Setting, Space, Value};

impl Space {
    /// The sum of the positions' weights. A position's weight is the number of ways to lay it out
    /// with every copy of a piece told apart, so a fair shuffle deals it in proportion to that.
    ///
    /// ```
    /// let hands = enumera::Model::load("magic")?.space()?;
    /// assert_eq!(hands.weighted_count()?, 386_206_920u32.into());
    /// # Ok::<(), enumera::Error>(())
    /// ```
    pub fn weighted_count(&self) -> Result<BigUint> {
        self.weigh(self.0.definition.clone())
    }

    /// As [`count_by`](Space::count_by), with sums of weights.
    pub fn weighted_count_by(&self, expressions: &[&str]) -> Result<Vec<(Vec<Value>, BigUint)>> {
        self.weigh_by(self.read_with(expressions)?)
    }

    /// Whether this is a deck, a bag or dice, whose [samples](Space::sampler) are fair deals: it has
    /// no board, no players and no symmetry, and its positions have weights.
    pub fn deals_fairly(&self) -> bool {
        let definition = &self.0.definition;
        let schema = &definition.schema;
        schema.cells.is_empty() && schema.players.is_empty() && self.weights(definition).is_ok()
    }

    /// Whether a share of the count is also the chance, as it is where all positions weigh the same.
    #[doc(hidden)]
    pub fn shares_are_chances(&self) -> bool {
        let definition = &self.0.definition;
        self.weights(definition).is_ok_and(|weights| weights.is_even(definition))
    }

    /// Whether some hands or rolls are likelier than others.
    #[doc(hidden)]
    pub fn deals_copies(&self) -> bool {
        let definition = &self.0.definition;
        Weights::new(definition).is_ok_and(|weights| weights.has_uneven_hands(definition))
    }

    /// `definition` is this space's model, perhaps with more rules.
    pub(crate) fn weigh(&self, definition: impl Into<Arc<Definition>>) -> Result<BigUint> {
        Ok(self.weigh_by(definition)?.into_iter().map(|row| row.1).sum())
    }

    pub(crate) fn weigh_by(
        &self,
        definition: impl Into<Arc<Definition>>,
    ) -> Result<Vec<(Vec<Value>, BigUint)>> {
        let definition = &definition.into();
        Ok(rows(definition, through_counts(definition, |asked| self.weigh_queries(asked))?))
    }

    pub(super) fn weigh_queries(&self, definition: &Arc<Definition>) -> Result<Rows> {
        let weights = Some(self.weights(definition)?);
        let by_diagram = |compiler: Compiler, labelled: Labelled| {
            let counts = compiler.count_by(&labelled.problem)?.into_iter();
            Ok(counts.map(|(answers, paths)| (answers, labelled.weight(paths))).collect())
        };
        let question =
            Question { definition: definition.clone(), weights, summary: Summary::Table };
        self.race(question, |budget| {
            self.with_labels(definition, Purpose::Sums, budget, by_diagram)
        })
    }

    /// A multiple of the total weight, and for each place the same multiple of the sum over the
    /// positions of their weight times the number of `pieces` there.
    pub(crate) fn weigh_places(
        &self,
        definition: &Definition,
        pieces: &PieceSet,
    ) -> Result<(BigUint, Vec<BigUint>)> {
        let mut by_place = definition.clone();
        let places = definition.schema.cells.len() + definition.schema.piles.len();
        for place in 0..places {
            let mut only = PlaceSet::with_capacity(places);
            only.insert(place);
            let term = by_place.terms.add(Term::Count(pieces.clone(), only));
            by_place.queries.push(Query { text: String::new(), term, kind: QueryKind::Number });
        }
        let weights = Some(self.weights(definition)?);
        let question = Question { definition: Arc::new(by_place), weights, summary: Summary::Sums };
        let rows = self.race(question, |budget| {
            let (total, sums) = self.weigh_places_by_diagram(definition, pieces, budget)?;
            Ok([total].into_iter().chain(sums).map(|sum| (Vec::new(), sum)).collect())
        });
        let mut sums = rows?.into_iter().map(|row| row.1);
        Ok((sums.next().unwrap_or_default(), sums.collect()))
    }

    fn weigh_places_by_diagram(
        &self,
        definition: &Definition,
        pieces: &PieceSet,
        budget: &Budget,
    ) -> Result<(BigUint, Vec<BigUint>)> {
        let (schema, cells) = (&definition.schema, definition.schema.cells.len());
        // Vacancy is what the other pieces leave.
        let counts_vacancy = pieces.contains(schema.pieces.len());
        let in_pile = |column: usize, number: u32| {
            let slot = schema.slots.get(column - cells)?;
            (number > 0 && pieces[slot.piece]).then_some((cells + slot.pile, number))
        };
        let (total, mut sums) =
            self.with_labels(definition, Purpose::Sums, budget, |compiler, labelled| {
                // Each value of an anchor gets a place of its own, and is spread over its cells after.
                let (places, anchors) = (cells + schema.piles.len(), labelled.anchors.as_deref());
                let fillings = Vec::from_iter(anchors.iter().flat_map(|it| &it.fillings).flatten());
                let is_wanted =
                    |number: u32| number > 0 && pieces[number as usize - 1] != counts_vacancy;
                let gain = |site: usize, value: u32| match labelled.roles.get(site)? {
                    _ if site < cells && anchors.is_some() => {
                        let at = site * (fillings.len() / cells) + value as usize;
                        is_wanted(fillings[at].first()?.1).then_some((places + at, 1))
                    }
                    _ if site < cells => is_wanted(value).then_some((site, 1)),
                    SiteRole::Number { column, .. } => in_pile(*column, value),
                    SiteRole::Copy(columns) => {
                        in_pile((*columns.get(value as usize)?)? as usize, 1)
                    }
                    SiteRole::InPlay => None,
                };
                let (groundwork, gains) = (&Groundwork::default(), places + fillings.len());
                let plans = compiler.plans(&labelled.problem, Aim::HeatMap, groundwork)?;
                let (total, mut sums) =
                    marginals(plans, (gains, &gain), definition, compiler.budget)?;
                for (filling, sum) in fillings.iter().zip(sums.split_off(places)) {
                    filling.iter().for_each(|&(cell, _)| sums[cell] += &sum);
                }
                Ok((total, sums))
            })?;
        if counts_vacancy {
            sums[..cells].iter_mut().for_each(|others| *others = &total - &*others);
        }
        Ok((total, sums))
    }

    /// `None` where all positions weigh the same, and the index deals them fairly.
    pub(super) fn dealer(&self) -> Result<Option<&Arc<Dealer>>> {
        let definition = &self.0.definition;
        if self.weights(definition)?.is_even(definition) {
            return Ok(None);
        }
        let build = |compiler: Compiler, labelled: Labelled| {
            let tables = self.tables(compiler, &labelled.problem, Goal::Positions)?;
            Ok(Arc::new(Dealer::new(labelled, tables, self.blank().into_row())))
        };
        self.0
            .dealer
            .get(|| {
                self.with_labels(
                    definition,
                    Purpose::Samples,
                    &Budget::new(&self.0.model.limits),
                    build,
                )
            })
            .map(Some)
    }

    fn weights(&self, definition: &Definition) -> Result<Weights> {
        if !self.0.model.up_to.is_empty() {
            let message = "weights belong to positions, so they cannot go with a symmetry; \
                           a chance needs none";
            return Err(Error::new(ErrorKind::Model, message).about(Setting::UpTo));
        }
        Weights::new(definition)
    }

    fn with_labels<T>(
        &self,
        definition: &Definition,
        purpose: Purpose,
        budget: &Budget,
        work: impl FnOnce(Compiler, Labelled) -> Result<T>,
    ) -> Result<T> {
        let weights = self.weights(definition)?;
        Compiler::with(definition, budget, self.0.model.tuning, |compiler| {
            work(compiler, Labelled::new(compiler.input, &weights, purpose, compiler.budget)?)
        })
    }
}
