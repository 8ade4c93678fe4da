//! Clues, their completions, and puzzles. None of it needs a count or an index.

use std::fmt;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;

use crate::base::budget::Budget;
use crate::model::position::PositionParts;
use crate::notation::{ClueNotation, Clues};
use crate::questions::completion::{Formula, Search, puzzle};
use crate::{Error, ErrorKind, Limits, Position, Result, Space};

/// How many positions fit some clues, with the proof in hand. See [`Space::complete`].
///
/// It displays as `none`, `one` or `several`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Completions {
    /// No position fits.
    None,
    /// This one, and no other.
    One(Position),
    /// These two, and perhaps more.
    Several([Position; 2]),
}

impl Completions {
    /// None, one or two.
    pub fn positions(&self) -> &[Position] {
        match self {
            Completions::None => &[],
            Completions::One(position) => std::slice::from_ref(position),
            Completions::Several(positions) => positions,
        }
    }
}

impl fmt::Display for Completions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["none", "one", "several"][self.positions().len()])
    }
}

impl Space {
    /// Reads clues: a symbol for each cell from the top rank down, with `?` for an open cell and `-`
    /// for a vacant one.
    pub fn parse_clues(&self, text: &str) -> Result<Clues> {
        let schema = &self.0.definition.schema;
        Ok(Clues::new(schema, ClueNotation::new(schema).read(text)?))
    }

    /// Whether no position of the space fits the clues, or one, or several. Without clues, all fit.
    /// Under a symmetry, the members of one class count as one. A SAT solver proves it, so the space
    /// may be far too large to count.
    ///
    /// ```
    /// let queens = enumera::Model::load("queens")?.set("n", 6).space()?;
    /// let clues = queens.parse_clues("?Q????/??????/??????/??????/??????/??????")?;
    /// let found = queens.complete(Some(&clues))?;
    /// assert_eq!(format!("{found} {}", found.positions()[0]), "one 1Q4/3Q2/5Q/Q5/2Q3/4Q1");
    /// # Ok::<(), enumera::Error>(())
    /// ```
    pub fn complete(&self, clues: Option<&Clues>) -> Result<Completions> {
        let (schema, budget) = (&self.0.definition.schema, &Budget::new(&self.0.model.limits));
        if clues.is_some_and(|clues| clues.shared_schema() != schema) {
            let message = "the clues belong to a model with other cells, pieces, piles or vars";
            return Err(Error::new(ErrorKind::Position, message));
        }
        let formula = self.formula(budget)?;
        let cells = clues.map_or(&[][..], Clues::cells).iter().zip(&formula.clues);
        let known =
            Vec::from_iter(cells.filter_map(|(clue, signals)| Some(signals[(*clue)? as usize])));
        let mut search = Search::new(formula, &self.0.evaluator, &known, None, budget)?;
        let Some(first) = search.find(&[])? else { return Ok(Completions::None) };
        for image in self.images(&first, budget)? {
            search.exclude(&image, None)?;
        }
        let first = self.checked(first, clues)?;
        Ok(match search.find(&[])? {
            Some(second) => Completions::Several([first, self.checked(second, clues)?]),
            None => Completions::One(first),
        })
    }

    /// Puzzle number `number` of a seed: clues with exactly one completion, of which none can be left
    /// out. Puzzles are varied but not uniform, and another release may give others for a seed.
    ///
    /// ```
    /// let space = enumera::Model::load("sudoku")?.set("w", 2).set("h", 2).space()?;
    /// assert_eq!(space.complete(Some(&space.puzzle(1, 0)?))?.to_string(), "one");
    /// # Ok::<(), enumera::Error>(())
    /// ```
    pub fn puzzle(&self, seed: u64, number: u64) -> Result<Clues> {
        self.puzzle_within(seed, number, &self.0.model.limits)
    }

    /// The [puzzles](Space::puzzle) of a seed in order. The timeout holds for all of them together.
    pub fn puzzles(&self, seed: u64) -> impl Iterator<Item = Result<Clues>> {
        let limits = self.0.model.limits.clone().for_one_run();
        (0..).map(move |number| self.puzzle_within(seed, number, &limits))
    }

    fn puzzle_within(&self, seed: u64, number: u64, limits: &Limits) -> Result<Clues> {
        let (schema, budget) = (&self.0.definition.schema, &Budget::new(limits));
        if schema.cells.is_empty() {
            return Err(Error::new(
                ErrorKind::Model,
                "a puzzle's clues are about cells, and this model has no [board]",
            ));
        }
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(number);
        let model = (self.formula(budget)?, &self.0.evaluator, &**schema);
        Ok(Clues::new(schema, puzzle(model, |row| self.images(row, budget), &mut random, budget)?))
    }

    fn formula(&self, budget: &Budget) -> Result<&Formula> {
        self.0.formula.get(|| Formula::new(&self.0.definition, budget))
    }

    /// The row under each member of the group.
    fn images(&self, row: &[i64], budget: &Budget) -> Result<Vec<Vec<i64>>> {
        budget.check(self.0.group.order().saturating_mul(size_of_val(row) + 32))?;
        let position = Position::new(&self.0.definition.schema, row.to_vec());
        self.symmetries().map(|symmetry| Ok(symmetry.apply(&position)?.into_row())).collect()
    }

    /// The search has had the rules judged. This does the same for the clues.
    fn checked(&self, row: Vec<i64>, clues: Option<&Clues>) -> Result<Position> {
        let position = self.position(&row)?;
        let full = Clues::of(&position);
        let mut pairs = clues.map_or(&[][..], Clues::cells).iter().zip(full.cells());
        if pairs.any(|(clue, own)| clue.is_some() && clue != own) {
            return Err(Error::internal("the solver has passed over a clue"));
        }
        Ok(position)
    }
}
