//! The order of questions that defines the canonical form of a class of positions.
//!
//! The representative of a class is its least member, read question by question. The members of the
//! group that fix all that has been read are the *stabiliser*, and the next questions are one of
//! its orbits: a *block*. The plan keeps only the least forms of each block, as in orderly
//! generation, and is a plain plan once the stabiliser moves nothing. The first few questions are
//! the *prefix*: the turn and the places of the kings, say, which mostly leave the identity alone.
//!
//! **Frozen**: the representatives and the index of classes follow from it.

use std::ops::Range;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::step::{Domains, Question};
use crate::problem::Action;

#[derive(Debug)]
pub struct CanonicalOrder {
    pub action: Arc<Action>,
    /// The prefix, then every other site, orbit by orbit.
    pub questions: Vec<Question>,
    /// How many questions are forks, whose answers the planner learns from.
    pub prefix: usize,
    /// Whether the sites keep this order once the stabiliser is trivial.
    pub is_site_by_site: bool,
    /// Where each site is among the questions.
    depths: Vec<usize>,
    /// For each member and question of the prefix, the question whose answer it carries there.
    prefix_sources: Vec<u32>,
    /// For each question, the end of the run of questions that the group maps it within.
    pub orbit_ends: Vec<usize>,
}

impl CanonicalOrder {
    pub fn new(
        action: Arc<Action>,
        questions: Vec<Question>,
        prefix: usize,
        is_site_by_site: bool,
    ) -> Self {
        let mut depths = vec![0; questions.iter().filter_map(|question| question.site()).count()];
        for (depth, question) in questions.iter().enumerate() {
            if let Question::Value(site) = *question {
                depths[site] = depth;
            }
        }
        let source = |member: u32, question: Question| match question {
            Question::Value(site) => Question::Value(action.source(member, site)),
            Question::Place { value, first, end } => {
                let value = action.renamed(action.inverse(member), first, value);
                Question::Place { value, first, end }
            }
        };
        let mut prefix_sources = Vec::new();
        for member in 0..action.order() as u32 {
            prefix_sources.extend(questions[..prefix].iter().map(|&question| {
                let source = source(member, question);
                questions.iter().take_while(|&&other| other != source).count() as u32
            }));
        }
        let orbit_ends = Vec::new();
        let mut canonical =
            Self { action, questions, prefix, is_site_by_site, depths, prefix_sources, orbit_ends };
        let members: Vec<_> = (0..canonical.action.order() as u32).collect();
        while canonical.orbit_ends.len() < canonical.questions.len() {
            let end = canonical.orbit_ends.len()
                + canonical.block(&members, canonical.orbit_ends.len()).len();
            canonical.orbit_ends.resize(end, end);
        }
        canonical
    }

    /// The question whose answer `member` carries to question `depth`.
    #[inline(always)]
    pub fn source(&self, member: u32, depth: usize) -> usize {
        match self.questions[depth] {
            Question::Value(site) => self.depths[self.action.source(member, site)],
            Question::Place { .. } => {
                self.prefix_sources[member as usize * self.prefix + depth] as usize
            }
        }
    }

    /// What the answer to question `depth` has become when `member` has carried it.
    #[inline(always)]
    pub(crate) fn carried(&self, member: u32, depth: usize, answer: u32) -> u32 {
        match self.questions[depth] {
            Question::Value(site) => self.action.renamed(member, site, answer),
            Question::Place { .. } if answer == 0 => 0,
            Question::Place { first, .. } => {
                (self.action.target(member, first + answer as usize - 1) - first) as u32 + 1
            }
        }
    }

    /// The orbit of a question under the subgroup `members`, in order.
    pub(crate) fn block(&self, members: &[u32], depth: usize) -> Vec<usize> {
        let mut block = FixedBitSet::with_capacity(self.questions.len());
        block.extend(members.iter().map(|&member| self.source(member, depth)));
        block.ones().collect()
    }

    /// The next block of sites, unless `members` move nothing that is undecided.
    pub(crate) fn next_block(
        &self,
        members: &[u32],
        domains: &Domains,
        decided: &FixedBitSet,
    ) -> Option<Vec<usize>> {
        let action = &self.action;
        let sites = self.questions.iter().enumerate();
        let sites = sites.filter_map(|(depth, question)| Some((depth, question.site()?)));
        let mut undecided = sites.filter(|&(_, site)| !decided[site]);
        let first = undecided.clone().next()?;
        let moved = undecided.find(|&(_, site)| {
            members[1..].iter().any(|&member| {
                action.target(member, site) != site
                    || domains.values[site].iter().any(|&v| action.renamed(member, site, v) != v)
            })
        })?;
        Some(self.block(members, if self.is_site_by_site { first.0 } else { moved.0 }))
    }

    /// Those of `members` that do not yet make `answers`, the start of a block, greater. Once the block
    /// is whole they are its stabiliser. `None` if one makes it less, so that it is not canonical.
    pub(crate) fn stabiliser(
        &self,
        members: &[u32],
        block: &[usize],
        answers: &[u32],
    ) -> Option<Vec<u32>> {
        let mut stabiliser = Vec::new();
        for &member in members {
            let images = block.iter().map_while(|&depth| {
                let source = self.source(member, depth);
                let answer = *answers.get(block.binary_search(&source).ok()?)?;
                Some(self.carried(member, source, answer))
            });
            let mut orders = images.zip(answers).map(|(image, own)| image.cmp(own));
            match orders.find(|order| order.is_ne()) {
                Some(std::cmp::Ordering::Less) => return None,
                Some(_) => {}
                None => stabiliser.push(member),
            }
        }
        Some(stabiliser)
    }

    /// Where a site is among the questions.
    pub(crate) fn depth(&self, site: usize) -> usize {
        self.depths[site]
    }

    /// The sites that are decided first, if those are a block that the group moves.
    pub fn first_block(&self) -> Option<Vec<usize>> {
        self.orbits().into_iter().next().filter(|orbit| self.prefix == 0 && orbit.len() > 1)
    }

    /// The sites in order, in runs that the group maps to themselves.
    pub(crate) fn orbits(&self) -> Vec<Vec<usize>> {
        let sites = |orbit| self.sites_in(orbit).collect();
        self.orbits_in(self.prefix..self.questions.len()).map(sites).collect()
    }

    /// The depths of each orbit that starts within `depths`.
    pub(crate) fn orbits_in(&self, depths: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let is_first = |&depth: &usize| depth == 0 || self.orbit_ends[depth - 1] == depth;
        depths.filter(is_first).map(|depth| depth..self.orbit_ends[depth])
    }

    /// The sites whose values are asked for at these depths.
    pub(crate) fn sites_in(&self, depths: Range<usize>) -> impl Iterator<Item = usize> {
        self.questions[depths].iter().filter_map(|question| question.site())
    }
}
