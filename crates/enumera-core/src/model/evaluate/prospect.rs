//! Where steps lead: a tree in which the player picks among options, and chance among branches.
//!
//! A move is sound if the player picks only at the root. That is judged at its very end, since a
//! later step or a rule may yet leave one option of several.

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use num_rational::BigRational;
use num_traits::Zero;
use rustc_hash::FxBuildHasher;

use crate::model::cosmetic::Cosmetic;

/// What a step has done, for naming a move. Pieces, cells and columns are given by their numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Move {
        piece: usize,
        from: usize,
        to: usize,
    },
    Put {
        piece: usize,
        cell: usize,
    },
    Take {
        piece: usize,
        cell: usize,
    },
    /// A pile has gained so many of a piece, or lost them.
    Stock {
        pile: usize,
        piece: usize,
        change: i64,
    },
    Cycle(Vec<usize>),
    Set {
        var: usize,
        value: i64,
    },
}

/// Where some steps have led. The position may be outside the space.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct StepResult {
    pub row: Rc<[i64]>,
    pub again: bool,
    /// What the mover has gained, less what the steps have cost.
    pub points: i64,
    /// Of the first way that leads here.
    pub actions: Cosmetic<Vec<Action>>,
    /// Into how many branches chance has split that way.
    pub spread: Cosmetic<u64>,
}

/// One option of the player.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Prospect {
    Sure(StepResult),
    /// At least two branches, not all of which have failed. Their chances add up to 1.
    Chance(Vec<Branch>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Branch {
    pub chance: BigRational,
    pub sequel: Sequel,
}

/// What follows once chance has picked a branch.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Sequel {
    /// At least one.
    Options(Vec<Prospect>),
    /// A later step has failed here.
    Failed(StepResult),
    /// The move has ended here, outside play.
    Outside(StepResult),
}

/// More results of one step than this are taken as a runaway.
pub const MOST_RESULTS: usize = 100_000;

/// A step has more than [`MOST_RESULTS`].
pub struct Runaway;

impl StepResult {
    pub(super) fn spread_by(&self, branches: u64) -> StepResult {
        StepResult { spread: Cosmetic(self.spread.saturating_mul(branches.max(1))), ..self.clone() }
    }
}

impl Prospect {
    /// The first position that it has come to.
    pub fn example(&self) -> &StepResult {
        match self {
            Prospect::Sure(result) => result,
            Prospect::Chance(branches) => match &branches[0].sequel {
                Sequel::Options(options) => options[0].example(),
                Sequel::Failed(result) | Sequel::Outside(result) => result,
            },
        }
    }

    fn size(&self) -> usize {
        match self {
            Prospect::Sure(_) => 1,
            Prospect::Chance(branches) => branches.iter().map(|it| it.sequel.size()).sum(),
        }
    }
}

impl Sequel {
    fn size(&self) -> usize {
        match self {
            Sequel::Options(options) => options.iter().map(Prospect::size).sum(),
            _ => 1,
        }
    }
}

/// Collects options, each once, in the order in which they come.
#[derive(Default)]
pub struct Options {
    all: IndexSet<Prospect, FxBuildHasher>,
    size: usize,
}

impl Options {
    pub fn add(&mut self, options: Vec<Prospect>) -> Result<(), Runaway> {
        for option in options {
            let size = option.size();
            self.size += if self.all.insert(option) { size } else { 0 };
        }
        if self.size > MOST_RESULTS { Err(Runaway) } else { Ok(()) }
    }

    pub fn finish(self) -> Vec<Prospect> {
        self.all.into_iter().collect()
    }
}

/// Collects the branches of one act of chance. Equal ones add their weights.
#[derive(Default)]
pub struct Lottery {
    weights: IndexMap<Sequel, BigRational, FxBuildHasher>,
    size: usize,
}

impl Lottery {
    pub fn add(&mut self, weight: BigRational, mut sequel: Sequel) -> Result<(), Runaway> {
        // Chance that follows chance is one act, so that dice in a row do not multiply.
        if let Sequel::Options(options) = &mut sequel
            && let [Prospect::Chance(branches)] = &mut options[..]
        {
            return branches.drain(..).try_for_each(|it| self.add(&weight * it.chance, it.sequel));
        }
        let size = sequel.size();
        let sum = self.weights.entry(sequel).or_insert_with(|| {
            self.size += size;
            BigRational::zero()
        });
        *sum += weight;
        if self.size > MOST_RESULTS { Err(Runaway) } else { Ok(()) }
    }

    /// None if all branches have failed. With a single branch, chance has had nothing to decide.
    pub fn finish(mut self) -> Vec<Prospect> {
        if !self.weights.keys().any(|sequel| matches!(sequel, Sequel::Options(_))) {
            return Vec::new();
        }
        if self.weights.len() == 1
            && let Some((Sequel::Options(options), _)) = self.weights.pop()
        {
            return options;
        }
        let total: BigRational = self.weights.values().sum();
        let branch = |(sequel, weight)| Branch { chance: weight / &total, sequel };
        vec![Prospect::Chance(self.weights.into_iter().map(branch).collect())]
    }
}

/// Goes on with `next` from every position that `options` have come to. A branch of chance from
/// which nothing follows is kept, as `failure` words it.
pub fn continued<E: From<Runaway>>(
    options: &[Prospect],
    failure: fn(StepResult) -> Sequel,
    next: &mut impl FnMut(&StepResult) -> Result<Vec<Prospect>, E>,
) -> Result<Vec<Prospect>, E> {
    if let [Prospect::Sure(only)] = options {
        return next(only);
    }
    let mut all = Options::default();
    for option in options {
        let branches = match option {
            Prospect::Sure(result) => {
                all.add(next(result)?)?;
                continue;
            }
            Prospect::Chance(branches) => branches,
        };
        let mut lottery = Lottery::default();
        for Branch { chance, sequel } in branches {
            let sequel = match sequel {
                Sequel::Options(before) => match continued(before, failure, next)? {
                    none if none.is_empty() => failure(before[0].example().clone()),
                    after => Sequel::Options(after),
                },
                failed => failed.clone(),
            };
            lottery.add(chance.clone(), sequel)?;
        }
        all.add(lottery.finish())?;
    }
    Ok(all.finish())
}
