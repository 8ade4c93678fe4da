//! The order in which ties between a position and its images are broken.
//!
//! The representative of a class is its least member, read question by question. While a subgroup
//! still fixes all that has been read, the next questions are one orbit of that subgroup: a block.
//! The plan keeps only the least forms of each block, and is a plain plan once the ties are gone.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::step::Question;
use crate::problem::action::Action;

#[derive(Debug)]
pub struct TieBreak {
    pub action: Arc<Action>,
    /// The openers, then every other site. The group maps each run of `orbits` to itself.
    pub questions: Vec<Question>,
    /// How many questions are forks, whose answers the planner learns from.
    pub openers: usize,
    /// Whether the sites keep this order after the ties are gone.
    pub is_site_by_site: bool,
    /// Where each site is among the questions.
    turns: Vec<usize>,
    /// For each member and opener, the opener whose answer it carries there.
    opener_sources: Vec<u32>,
    /// For each question, the end of the run of questions that the group maps it within.
    pub orbit_ends: Vec<usize>,
}

impl TieBreak {
    pub fn new(
        action: Arc<Action>,
        questions: Vec<Question>,
        openers: usize,
        is_site_by_site: bool,
    ) -> Self {
        let mut turns = vec![0; questions.iter().filter_map(|question| question.site()).count()];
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
        let mut tie_break =
            Self { action, questions, openers, is_site_by_site, turns, opener_sources, orbit_ends };
        let members: Vec<_> = (0..tie_break.action.order() as u32).collect();
        while tie_break.orbit_ends.len() < tie_break.questions.len() {
            let end = tie_break.orbit_ends.len()
                + tie_break.block(&members, tie_break.orbit_ends.len()).len();
            tie_break.orbit_ends.resize(end, end);
        }
        tie_break
    }

    /// The question whose answer `member` carries to question `turn`.
    #[inline(always)]
    pub fn source(&self, member: u32, turn: usize) -> usize {
        match self.questions[turn] {
            Question::Value(site) => self.turns[self.action.source(member, site)],
            Question::Place { .. } => {
                self.opener_sources[member as usize * self.openers + turn] as usize
            }
        }
    }

    /// What the answer to question `turn` has become when `member` has carried it.
    #[inline(always)]
    pub fn carried(&self, member: u32, turn: usize, answer: u32) -> u32 {
        match self.questions[turn] {
            Question::Value(site) => self.action.renamed(member, site, answer),
            Question::Place { .. } if answer == 0 => 0,
            Question::Place { first, .. } => {
                (self.action.target(member, first + answer as usize - 1) - first) as u32 + 1
            }
        }
    }

    /// The orbit of a question under the subgroup `members`, in order.
    pub fn block(&self, members: &[u32], turn: usize) -> Vec<usize> {
        let mut block = FixedBitSet::with_capacity(self.questions.len());
        block.extend(members.iter().map(|&member| self.source(member, turn)));
        block.ones().collect()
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
