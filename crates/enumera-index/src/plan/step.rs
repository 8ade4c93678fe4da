//! What a stage decides: the value of a site, the place of a lone piece, or how many stand on a pool.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use crate::problem::{Int, SiteProblem, TallyId, Values};

/// What the sites may hold on a branch.
#[derive(Clone, Debug)]
pub struct Domains {
    /// For each site. A plan allows no other value, so a rule that these settle needs no state.
    pub values: Vec<Values>,
    /// The sites that the forks on the way here have decided.
    pub known: FixedBitSet,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PlanStep {
    /// Decides one site, which may take only these values.
    Site {
        site: usize,
        values: Values,
    },
    Pool(Arc<PoolStep>),
}

/// Decides how many of a piece stand on a pool: sites that nothing later tells apart. Which of
/// the free ones they take is a digit of the index, and never part of the state.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PoolStep {
    pub value: u32,
    pub sites: FixedBitSet,
    pub most: u32,
    /// The last step into a pool that may have no vacancy takes all that is free.
    pub fills: bool,
    /// What one piece adds to each live tally, sorted by tally.
    pub weights: Vec<(TallyId, Int)>,
}

/// What a plan can fork on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Question {
    /// The value of a site.
    Value(usize),
    /// Which of the sites `first..end` has a value that at most one may have: 0 for none, and
    /// otherwise its number from 1.
    Place { value: u32, first: usize, end: usize },
}

/// What a stage decides, as far as rank and unrank need to know.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Decision {
    Ask(Question),
    /// Adds one to a site, or stops.
    OneMore(usize),
    Pool(Arc<PoolStep>),
    End,
}

impl PlanStep {
    /// Allows all the site's values.
    pub fn site(problem: &SiteProblem, site: usize) -> Self {
        PlanStep::Site { site, values: problem.sites[site].values.clone() }
    }

    pub fn choices(&self) -> usize {
        match self {
            PlanStep::Site { values, .. } => values.len(),
            PlanStep::Pool(pool) => pool.most as usize + 1,
        }
    }
}

impl Decision {
    /// The site whose value it asks for.
    pub fn site(&self) -> Option<usize> {
        if let Decision::Ask(question) = self { question.site() } else { None }
    }

    /// The site that a label decides, and its value.
    #[inline]
    pub fn assignment(&self, label: u32) -> Option<(usize, u32)> {
        if let Decision::Ask(question) = self { question.assignment(label) } else { None }
    }
}

impl Domains {
    /// Nothing is known, and each site may hold all its values.
    pub fn all(problem: &SiteProblem) -> Self {
        let values = problem.sites.iter().map(|site| site.values.clone()).collect();
        Self { values, known: FixedBitSet::with_capacity(problem.sites.len()) }
    }
}

impl PoolStep {
    /// A step for an index, which needs no weights.
    pub fn bare(value: u32, sites: FixedBitSet, most: u32) -> Decision {
        Decision::Pool(Arc::new(Self { value, sites, most, fills: false, weights: Vec::new() }))
    }
    pub fn weight(&self, tally: TallyId) -> Int {
        self.weights
            .binary_search_by_key(&tally, |entry| entry.0)
            .map_or(0, |at| self.weights[at].1)
    }
}

impl Question {
    pub fn site(self) -> Option<usize> {
        if let Question::Value(site) = self { Some(site) } else { None }
    }

    /// The site that an answer decides, and its value.
    #[inline(always)]
    pub fn assignment(self, answer: u32) -> Option<(usize, u32)> {
        match self {
            Question::Value(site) => Some((site, answer)),
            Question::Place { value, first, .. } => {
                Some((first + answer.checked_sub(1)? as usize, value))
            }
        }
    }

    pub fn answers(self, domains: &Domains) -> Vec<u32> {
        match self {
            Question::Value(site) => domains.values[site].to_vec(),
            Question::Place { value, first, end } => {
                let sites = (first..end).filter(|&site| domains.values[site].contains(&value));
                std::iter::once(0).chain(sites.map(|site| (site - first) as u32 + 1)).collect()
            }
        }
    }

    #[inline(always)]
    pub fn answer(self, values: &[u32]) -> u32 {
        match self {
            Question::Value(site) => values[site],
            // Looking at every site is faster than stopping at the piece, since it vectorises.
            Question::Place { value, first, end } => {
                let mut found = 0;
                for (at, &own) in values[first..end].iter().enumerate() {
                    found = found
                        .max(u32::from(own == value).wrapping_neg() & (at as u32).wrapping_add(1));
                }
                found
            }
        }
    }
}
