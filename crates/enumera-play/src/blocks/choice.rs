//! Chooses the inner part: whole kinds of piece, piles and vars, or else a stretch of the board.
//!
//! Each candidate is compiled and tried on the blocks of a few positions. Its cost is reckoned from
//! their steps, edges and gates, and not timed, so every computer of one kind makes the same choice.
//! No result depends on that.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::discovery::Patience;
use super::lanes::{count, unite};
use super::literals::Simplifier;
use super::plan::{Plan, Setting};
use super::split::Split;
use super::survey::Survey;
use super::trial::{Aim, Trial};
use super::units::Units;
use crate::Result;
use crate::base::budget::Budget;
use crate::moves::circuit::{Material, Relation};

/// Every image of a block is stored, and a position with more words than this is slow to hash.
const MOST_MEMBERS: usize = 48;
const MOST_WORDS: usize = 96;
/// The most lanes of whole kinds, which have one frame, and of cells, which have many.
const MOST_KIND_LANES: u64 = 1 << 15;
const USUAL_CELL_LANES: u64 = 1 << 18;
/// A very large game may have more, since with small blocks their edges would outgrow the memory.
/// Each lane then needs so many positions, and so many bytes of the limit.
const MOST_CELL_LANES: u64 = 1 << 20;
const POSITIONS_FOR_A_LANE: u64 = 1 << 12;
const BYTES_FOR_A_LANE: u64 = 1 << 9;
/// With fewer blocks than this, compiling the lanes would be most of the work.
const LEAST_BLOCKS: u64 = 128;
/// So many bits of the board have few enough values to be tried out of hand.
const FEW_BITS: u64 = 18;
/// A plan is not made larger if that could not bring a thousand positions under so many nanoseconds.
const HOPELESS: u64 = 200_000;
/// The size that is assumed of a game whose space cannot be counted.
const USUAL_POSITIONS: u64 = 1 << 23;

pub struct Choice {
    pub plan: Plan,
    /// Where play may reach few of the lanes.
    pub patience: Option<Patience>,
    /// About how many bytes a thousand classes of positions take, without distances.
    pub bytes: u64,
}

pub struct Chooser<'a> {
    setting: Setting<'a>,
    relation: Relation,
    units: Units<'a>,
    /// Positions from whose inner parts the moves lead to all the others.
    seeds: &'a [u64],
    /// How many more pairs of lanes and moves may be looked at.
    effort: u64,
}

impl<'a> Chooser<'a> {
    /// `starts` decide the material, unless all is covered. `None` if blocks cannot serve.
    pub fn new(setting: Setting<'a>, starts: &[u64], seeds: &'a [u64]) -> Option<Self> {
        let Setting { interpreter, format, .. } = setting;
        let width = interpreter.layout.width();
        if format.members() > MOST_MEMBERS
            || width > MOST_WORDS
            || interpreter.game().has_outcomes()
        {
            return None;
        }
        let material = if setting.covers_all {
            Material::whole(interpreter)
        } else {
            let images = |start| (0..format.members()).map(move |it| format.image_words(start, it));
            let images: Vec<_> = starts.chunks(width).flat_map(images).collect::<Option<_>>()?;
            Material::of(interpreter, &images.concat())
        };
        let mut relation = Relation::new(interpreter, material, |bits| format.orbit(bits))?;
        let mut simplifier = Simplifier::new(&mut relation.gates, &relation.cells);
        relation.moves =
            relation.moves.drain(..).filter_map(|it| simplifier.simplify(it)).collect();
        let units = Units { interpreter, format, free: relation.material.free.clone() };
        Some(Self { setting, relation, units, seeds, effort: u64::MAX })
    }

    /// The plan for one split, whatever it costs.
    pub fn plan(&mut self, inner: &[u64], by_counts: bool) -> Option<Plan> {
        let is_free =
            inner.iter().zip(&self.relation.material.free).all(|(own, free)| own & !free == 0);
        let is_usable = is_free && inner.len() == self.relation.material.free.len();
        is_usable.then(|| self.plan_within(inner, by_counts, 2 * MOST_CELL_LANES))?
    }

    fn plan_within(&mut self, inner: &[u64], by_counts: bool, lanes: u64) -> Option<Plan> {
        self.effort = self.effort.checked_sub(4 * self.relation.moves.len() as u64)?;
        let Self { setting, relation, seeds, effort, .. } = self;
        Plan::new(*setting, relation, (inner, by_counts), seeds, lanes as usize, effort)
    }

    /// For tests: any split at all, of kinds, numbers and cells.
    pub fn any_plan(&mut self, seed: u64) -> Option<Plan> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut units = self.units.kinds(true);
        units.extend((0..self.setting.interpreter.layout.cells).map(|cell| self.units.cell(cell)));
        (0..8).rev().find_map(|most| {
            let mut inner = vec![0; self.relation.material.free.len()];
            for _ in 0..(1 + random.next_u32() % 4).min(most).min(units.len() as u32) {
                unite(&mut inner, &units[random.next_u32() as usize % units.len()]);
            }
            self.plan_within(&inner, random.next_u32() % 2 == 0, 1 << 12)
        })
    }

    /// `None` unless blocks promise to be a good deal faster.
    pub fn choose(&mut self, survey: &Survey, aim: Aim, budget: &Budget) -> Result<Option<Choice>> {
        let members = self.setting.format.members() as u64;
        let bounds = aim.positions.into_iter().chain(survey.positions.map(|it| it / members));
        let positions = bounds.min().unwrap_or(USUAL_POSITIONS);
        let to_find = (40 + 25 * survey.moves) * if aim.is_keyed { 4 } else { 1 };
        let plain = 1000 * to_find * if aim.solves { 2 } else { 1 };
        let lanes = positions.saturating_mul(members) / LEAST_BLOCKS;
        let cell_lanes = (positions / POSITIONS_FOR_A_LANE)
            .min(budget.max_memory() / BYTES_FOR_A_LANE)
            .clamp(USUAL_CELL_LANES, MOST_CELL_LANES);
        // Choosing should take a small part of what the other solver would.
        self.effort =
            (positions.saturating_mul(survey.moves + 1) / 16).clamp(1 << 19, 32 * cell_lanes);
        let kinds = self.best_kinds(survey, aim, lanes.min(MOST_KIND_LANES), budget)?;
        let cells = match &kinds {
            Some(kinds) if 5 * kinds.nanoseconds < plain => None,
            _ => self.best_cells(survey, aim, lanes.min(cell_lanes), budget)?,
        };
        // A piece that walks gets nearly everywhere in time, and cells are less sure to fill up.
        // Where play goes one way, a block has all that it will get at once.
        let candidates = kinds
            .map(|it| (it, to_find / 4))
            .into_iter()
            .chain(cells.map(|it| (it, if survey.is_one_way { 0 } else { to_find / 8 })));
        let Some((best, for_each_in_play)) = candidates.min_by_key(|it| it.0.nanoseconds) else {
            return Ok(None);
        };
        let patience = Patience { for_each_found: to_find, for_each_in_play };
        let patience = (!self.setting.covers_all).then_some(patience);
        let margin = if self.setting.covers_all { 2 } else { 3 };
        Ok((margin * best.nanoseconds < plain).then_some(Choice {
            plan: best.plan,
            patience,
            bytes: best.bytes,
        }))
    }

    /// Adds one kind after another, first those whose moves share edges best.
    fn best_kinds(
        &mut self,
        survey: &Survey,
        aim: Aim,
        most: u64,
        budget: &Budget,
    ) -> Result<Option<Trial>> {
        let (mut units, width) = (Vec::new(), self.units.free.len());
        let positions = survey.samples.chunks(width).chain(self.seeds.chunks(width).take(1));
        let positions = Vec::from_iter(positions);
        for unit in self.units.kinds(false) {
            budget.check(0)?;
            let values = self.units.values_of(&unit, &positions);
            if (3..=most).contains(&values) && self.effort > 16 * self.relation.moves.len() as u64 {
                self.effort -= self.relation.moves.len() as u64;
                let split = Split::new(&mut self.relation, &unit);
                units.extend(split.map(|split| (split.scatter(), values, unit)));
            }
        }
        units.sort();
        let mut best = None::<Trial>;
        for (_, values, mut inner) in units {
            budget.check(0)?;
            best.iter().for_each(|best| unite(&mut inner, &best.plan.inner.bits));
            let so_far = best.as_ref().map_or(1, |best| best.plan.lanes.patterns.keys.len() as u64);
            let is_hopeless =
                best.as_ref().is_some_and(|it| it.nanoseconds / HOPELESS * so_far > most);
            if !is_hopeless && so_far * values <= most + most / 4 {
                let plan = self.plan_within(&inner, survey.is_one_way, most);
                let trial = plan.and_then(|plan| Trial::new(plan, survey, aim));
                best = trial.filter(|it| it.beats(best.as_ref())).or(best);
            }
        }
        Ok(best)
    }

    /// Takes the last files or the first ranks, as many as there are lanes for.
    fn best_cells(
        &mut self,
        survey: &Survey,
        aim: Aim,
        most: u64,
        budget: &Budget,
    ) -> Result<Option<Trial>> {
        let schema = &self.setting.interpreter.definition.schema;
        let (mut best, mut tried) = (None::<Trial>, Vec::new());
        for axis in [0, 1] {
            let line =
                |cell: usize| schema.grid.as_ref().map_or(cell as i64, |it| it.point(cell)[axis]);
            let mut cells = Vec::from_iter(0..schema.cells.len());
            // An index goes through the last files fastest, so a block's positions are then neighbours.
            cells.sort_by_key(|&cell| if axis == 0 { -line(cell) } else { line(cell) });
            let stretch = |this: &Self, length: usize| {
                let mut inner = vec![0; this.relation.material.free.len()];
                cells[..length].iter().for_each(|&cell| unite(&mut inner, &this.units.cell(cell)));
                inner
            };
            let ends_line = |&length: &usize| line(cells[length - 1]) != line(cells[length]);
            // A few cells show how fast the lanes grow.
            let few = (1..cells.len()).find(ends_line).unwrap_or(1).clamp(3, 6).min(cells.len());
            let few = (1..=few).rev().map(|it| stretch(self, it)).find(|it| count(it) <= FEW_BITS);
            let Some(small) = few.and_then(|few| self.plan_within(&few, true, most)) else {
                continue;
            };
            let growth = (small.lanes.patterns.keys.len().max(2) as f64).ln()
                / count(&small.inner.bits) as f64;
            let fits = |&length: &usize| {
                count(&stretch(self, length)) as f64 * growth <= (most as f64).ln()
            };
            let Some(longest) = (1..=cells.len() * 2 / 3).take_while(fits).last() else { continue };
            let whole_lines = (longest * 2 / 3 + 1..=longest).rev().find(ends_line);
            let inner = stretch(self, whole_lines.unwrap_or(longest));
            budget.check(0)?;
            if !tried.contains(&inner) && best.as_ref().is_none_or(|it| !it.is_negligible()) {
                let trial = self
                    .plan_within(&inner, true, 2 * most)
                    .and_then(|it| Trial::new(it, survey, aim));
                best = trial.filter(|it| it.beats(best.as_ref())).or(best);
                tried.push(inner);
            }
        }
        Ok(best)
    }
}
