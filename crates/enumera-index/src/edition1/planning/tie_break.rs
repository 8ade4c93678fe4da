//! Chooses the order in which ties are broken, and the blocks that follow from it.

use std::cmp::Ordering;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::deductions::Deductions;
use super::forks::{MOST_BRANCHES, MOST_VAR_BRANCHES};
use super::route::Router;
use super::{Strategy, cost, forks, scan};
use crate::Result;
use crate::base::budget::Budget;
use crate::plan::{Question, TieBreak};
use crate::problem::action::Action;
use crate::problem::{SiteKind, SiteProblem};

/// A space this cheap, with blocks this small, is scanned site by site to the end.
const MOST_SCAN_COST: u128 = 1 << 18;
const MOST_SCAN_FORMS: usize = 1 << 13;
const MOST_PIECES_LOCATED: usize = 2;

pub fn choose_tie_break(
    problem: &SiteProblem,

    action: Arc<Action>,
    strategy: Strategy,
    budget: &Budget,
) -> Result<Option<TieBreak>> {
    let Some(deductions) = &Deductions::new(problem, budget)? else { return Ok(None) };
    let router = Router { problem, deductions, decided: &deductions.known };
    let scan_turns = [0, 1].map(|scan| {
        let orbits = site_orbits(problem, &action, scan);
        let steps = router.site_by_site(orbits.iter().flatten().copied()).steps;
        (cost::edges(problem, deductions, &steps), orbits)
    });
    let [first, second] = scan_turns;
    let (cost, orbits) = match problem.machines.is_empty() {
        true => {
            if second.0 < first.0 {
                second
            } else {
                first
            }
        }
        // The guess cannot see what machines remember.
        false => (u128::MAX, if scan::for_machines(problem) == 1 { second.1 } else { first.1 }),
    };
    let forms = |orbit: &Vec<usize>| {
        orbit
            .iter()
            .fold(1usize, |forms, &site| forms.saturating_mul(deductions.values[site].len()))
    };
    let is_small = cost <= MOST_SCAN_COST && orbits.iter().all(|o| forms(o) <= MOST_SCAN_FORMS);
    let is_site_by_site = strategy == Strategy::Sites || (strategy == Strategy::Best && is_small);

    let mut questions =
        if is_site_by_site { Vec::new() } else { openers(problem, deductions, &action, &orbits) };
    let openers = questions.len();
    for question in orbits.into_iter().flatten().map(Question::Value) {
        if !questions[..openers].contains(&question) {
            questions.push(question);
        }
    }
    Ok(Some(TieBreak::new(action, questions, openers, is_site_by_site)))
}

impl TieBreak {
    /// The next block of sites, unless `members` move nothing that is undecided.
    pub(super) fn next_block(
        &self,
        members: &[u32],
        deductions: &Deductions,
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
                    || deductions.values[site].iter().any(|&v| action.renamed(member, site, v) != v)
            })
        })?;
        Some(self.block(members, if self.is_site_by_site { first.0 } else { moved.0 }))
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
}

/// The group's orbits on sites: vars first, since a turn settles a swap of colours at once.
fn site_orbits(problem: &SiteProblem, action: &Action, scan: usize) -> Vec<Vec<usize>> {
    let stage = |kind| match kind {
        SiteKind::Var => 0,
        SiteKind::Cell => 1,
        SiteKind::Card => 2,
        SiteKind::Count | SiteKind::Chain => 3,
    };
    let turn = |&site: &usize| {
        (stage(problem.sites[site].kind), problem.sites[site].scan_turns[scan], site)
    };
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
    problem: &SiteProblem,
    deductions: &Deductions,
    action: &Action,
    orbits: &[Vec<usize>],
) -> Vec<Question> {
    let members = 0..action.order() as u32;
    let mut openers = Vec::new();
    let mut branches = 1;
    let mut try_to_add = |orbit: Vec<Question>, most: usize, openers: &mut Vec<Question>| {
        let product = orbit
            .iter()
            .fold(branches, |n: usize, q| n.saturating_mul(q.answers(deductions).len()));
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
            || deductions.values[site].iter().any(is_renamed)
            || deductions.is_gate(problem, site)
        {
            try_to_add(
                orbit.iter().copied().map(Question::Value).collect(),
                MOST_VAR_BRANCHES,
                &mut openers,
            );
        }
    }
    let vars = openers.len();
    let mut singles = forks::singles(problem, deductions);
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
