//! The order in which ties between a position and its images are broken.
//!
//! The representative of a class is its least member, read question by question. While a subgroup
//! still fixes all that has been read, the next questions are one orbit of that subgroup: a block.
//! The plan keeps only the least forms of each block, and is a plain plan once the ties are gone.

use std::cmp::Ordering;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::forks::{self, MOST_BRANCHES, MOST_VAR_BRANCHES};
use super::knowledge::Knowledge;
use super::route::Router;
use super::{Question, Strategy, cost};
use crate::group::action::Action;
use crate::problem::{Problem, SiteKind};

/// A space this cheap, with blocks this small, is swept site by site to the end.
const MOST_SWEEP_COST: u128 = 1 << 18;
const MOST_SWEEP_FORMS: usize = 1 << 13;
const MOST_PIECES_LOCATED: usize = 2;

#[derive(Debug)]
pub(crate) struct Ties {
    pub action: Arc<Action>,
    /// The openers, then every other site. The group maps each run of `orbits` to itself.
    pub questions: Vec<Question>,
    /// How many questions are forks, whose answers the planner learns from.
    pub(super) openers: usize,
    /// Whether the sites keep this order after the ties are gone.
    pub is_sweep: bool,
    /// Where each site is among the questions.
    turns: Vec<usize>,
    /// For each member and opener, the opener whose answer it carries there.
    opener_sources: Vec<u32>,
    /// For each question, the end of the run of questions that the group maps it within.
    pub(super) orbit_ends: Vec<usize>,
}

impl Ties {
    pub fn new(
        problem: &Problem,
        knowledge: &Knowledge,
        action: Arc<Action>,
        strategy: Strategy,
    ) -> Self {
        let router = Router { problem, knowledge, decided: &knowledge.known };
        let sweeps = [0, 1].map(|sweep| {
            let orbits = site_orbits(problem, &action, sweep);
            let steps = router.site_by_site(orbits.iter().flatten().copied()).steps;
            (cost::edges(problem, knowledge, &steps), orbits)
        });
        let [first, second] = sweeps;
        let (cost, orbits) = if second.0 < first.0 { second } else { first };
        let forms = |orbit: &Vec<usize>| {
            orbit
                .iter()
                .fold(1usize, |forms, &site| forms.saturating_mul(knowledge.values[site].len()))
        };
        let is_small =
            cost <= MOST_SWEEP_COST && orbits.iter().all(|o| forms(o) <= MOST_SWEEP_FORMS);
        let is_sweep = strategy == Strategy::Sites || (strategy == Strategy::Best && is_small);

        let mut questions =
            if is_sweep { Vec::new() } else { openers(problem, knowledge, &action, &orbits) };
        let openers = questions.len();
        for question in orbits.into_iter().flatten().map(Question::Value) {
            if !questions[..openers].contains(&question) {
                questions.push(question);
            }
        }
        let mut turns = vec![0; problem.sites.len()];
        for (turn, question) in questions.iter().enumerate() {
            if let Question::Value(site) = *question {
                turns[site] = turn;
            }
        }
        let source = |member: u32, question: Question| match question {
            Question::Value(site) => Question::Value(action.source(member, site)),
            Question::Place { value, first, end } => {
                let value = action.renamed(action.inverse(member), first, value);
                Question::Place { value, first, end }
            }
        };
        let mut opener_sources = Vec::new();
        for member in 0..action.order() as u32 {
            opener_sources.extend(questions[..openers].iter().map(|&question| {
                let source = source(member, question);
                questions.iter().take_while(|&&other| other != source).count() as u32
            }));
        }
        let orbit_ends = Vec::new();
        let mut ties =
            Self { action, questions, openers, is_sweep, turns, opener_sources, orbit_ends };
        let members: Vec<_> = (0..ties.action.order() as u32).collect();
        while ties.orbit_ends.len() < ties.questions.len() {
            let end = ties.orbit_ends.len() + ties.block(&members, ties.orbit_ends.len()).len();
            ties.orbit_ends.resize(end, end);
        }
        ties
    }

    /// The question whose answer `member` carries to question `turn`.
    #[inline(always)]
    pub(super) fn source(&self, member: u32, turn: usize) -> usize {
        match self.questions[turn] {
            Question::Value(site) => self.turns[self.action.source(member, site)],
            Question::Place { .. } => {
                self.opener_sources[member as usize * self.openers + turn] as usize
            }
        }
    }

    /// What the answer to question `turn` has become when `member` has carried it.
    #[inline(always)]
    pub(super) fn carried(&self, member: u32, turn: usize, answer: u32) -> u32 {
        match self.questions[turn] {
            Question::Value(site) => self.action.renamed(member, site, answer),
            Question::Place { .. } if answer == 0 => 0,
            Question::Place { first, .. } => {
                (self.action.target(member, first + answer as usize - 1) - first) as u32 + 1
            }
        }
    }

    /// The orbit of a question under the subgroup `members`, in order.
    pub(super) fn block(&self, members: &[u32], turn: usize) -> Vec<usize> {
        let mut block = FixedBitSet::with_capacity(self.questions.len());
        block.extend(members.iter().map(|&member| self.source(member, turn)));
        block.ones().collect()
    }

    /// The next block of sites, unless `members` move nothing that is undecided.
    pub(super) fn next_block(
        &self,
        members: &[u32],
        knowledge: &Knowledge,
        decided: &FixedBitSet,
    ) -> Option<Vec<usize>> {
        let action = &self.action;
        let mut undecided =
            self.questions.iter().enumerate().filter_map(|(turn, question)| match *question {
                Question::Value(site) if !decided[site] => Some((turn, site)),
                _ => None,
            });
        let first = undecided.clone().next()?;
        let moved = undecided.find(|&(_, site)| {
            members[1..].iter().any(|&member| {
                action.target(member, site) != site
                    || knowledge.values[site].iter().any(|&v| action.renamed(member, site, v) != v)
            })
        })?;
        Some(self.block(members, if self.is_sweep { first.0 } else { moved.0 }))
    }

    /// The members that do not yet make `answers`, the start of a block, greater. `None` if one
    /// makes it less.
    pub(super) fn still_tied(
        &self,
        members: &[u32],
        block: &[usize],
        answers: &[u32],
    ) -> Option<Vec<u32>> {
        let mut tied = Vec::new();
        for &member in members {
            let images = block.iter().map_while(|&turn| {
                let source = self.source(member, turn);
                Some(self.carried(
                    member,
                    source,
                    *answers.get(block.binary_search(&source).ok()?)?,
                ))
            });
            match images.zip(answers).map(|(image, own)| image.cmp(own)).find(|order| order.is_ne())
            {
                Some(Ordering::Less) => return None,
                Some(_) => {}
                None => tied.push(member),
            }
        }
        Some(tied)
    }

    /// Where a site is among the questions.
    pub fn turn(&self, site: usize) -> usize {
        self.turns[site]
    }

    /// The sites that are decided first, if those are a block that the group moves.
    pub fn first_block(&self) -> Option<Vec<usize>> {
        self.orbits().into_iter().next().filter(|orbit| self.openers == 0 && orbit.len() > 1)
    }

    /// The sites in order, in runs that the group maps to themselves.
    pub fn orbits(&self) -> Vec<Vec<usize>> {
        let mut orbits = Vec::new();
        let mut turn = self.openers;
        while let Some(&end) = self.orbit_ends.get(turn) {
            orbits.push(self.questions[turn..end].iter().filter_map(|q| q.site()).collect());
            turn = end;
        }
        orbits
    }
}

/// The group's orbits on sites: vars first, since a turn settles a swap of colours at once.
fn site_orbits(problem: &Problem, action: &Action, sweep: usize) -> Vec<Vec<usize>> {
    let stage = |kind| match kind {
        SiteKind::Var => 0,
        SiteKind::Cell => 1,
        SiteKind::Card => 2,
        SiteKind::Count | SiteKind::Chain => 3,
    };
    let turn =
        |&site: &usize| (stage(problem.sites[site].kind), problem.sites[site].sweeps[sweep], site);
    let mut sites: Vec<_> = (0..problem.sites.len()).collect();
    sites.sort_by_key(turn);
    let mut seen = FixedBitSet::with_capacity(sites.len());
    let mut orbits = Vec::new();
    for site in sites {
        if !seen[site] {
            let images = (0..action.order() as u32).map(|member| action.target(member, site));
            let mut orbit: Vec<_> = images.filter(|&image| !seen.put(image)).collect();
            orbit.sort_by_key(turn);
            orbits.push(orbit);
        }
    }
    orbits
}

/// The vars that the group moves or that switch rules, then one or two single pieces.
fn openers(
    problem: &Problem,
    knowledge: &Knowledge,
    action: &Action,
    orbits: &[Vec<usize>],
) -> Vec<Question> {
    let members = 0..action.order() as u32;
    let mut openers = Vec::new();
    let mut branches = 1;
    let mut try_to_add = |orbit: Vec<Question>, most: usize, openers: &mut Vec<Question>| {
        let product =
            orbit.iter().fold(branches, |n: usize, q| n.saturating_mul(q.answers(knowledge).len()));
        if product <= most {
            branches = product;
            openers.extend(orbit);
        }
    };
    for orbit in orbits.iter().filter(|orbit| problem.sites[orbit[0]].kind == SiteKind::Var) {
        let site = orbit[0];
        let is_renamed =
            |&v: &u32| members.clone().any(|member| action.renamed(member, site, v) != v);
        if orbit.len() > 1
            || knowledge.values[site].iter().any(is_renamed)
            || knowledge.is_gate(problem, site)
        {
            try_to_add(
                orbit.iter().copied().map(Question::Value).collect(),
                MOST_VAR_BRANCHES,
                &mut openers,
            );
        }
    }
    let vars = openers.len();
    let mut singles = forks::singles(problem, knowledge);
    singles.sort_by_key(|&(_, rules_hang_on_it)| !rules_hang_on_it);
    for &(question, _) in &singles {
        let Question::Place { value, first, end } = question else { continue };
        if openers.len() - vars >= MOST_PIECES_LOCATED || openers.contains(&question) {
            continue;
        }
        let mut values: Vec<_> =
            members.clone().map(|member| action.renamed(member, first, value)).collect();
        values.sort_unstable();
        values.dedup();
        let orbit: Vec<_> =
            values.into_iter().map(|value| Question::Place { value, first, end }).collect();
        if orbit.iter().all(|question| singles.iter().any(|single| single.0 == *question)) {
            try_to_add(orbit, 4 * MOST_BRANCHES, &mut openers);
        }
    }
    openers
}
