//! Routes that take the cards rank by rank, or suit by suit.

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;

use super::single_route::{SingleRoute, sort_steps};
use super::survey::{PieceWeights, RuleSurvey};
use crate::plan::PlanStep;
use crate::problem::{SiteKind, SiteProblem};

/// With fewer steps to move, any order will do.
const FEWEST_STEPS: usize = 16;

/// Cards that no rule tells apart, and what one adds in each pile that it may go to.
type CardClass = (Vec<Option<PieceWeights>>, FixedBitSet);

/// `steps` with those on cards sorted by each scan, where that gives another route. Site steps stay
/// before pool steps, and only pools that have merged with no other are moved.
pub(super) fn other_orders(problem: &SiteProblem, steps: &[PlanStep]) -> Vec<Vec<PlanStep>> {
    let is_card = |site: usize| problem.sites[site].kind == SiteKind::Card;
    let (mut sites, mut pools) = (Vec::new(), Vec::new());
    let (mut seen, mut covered) = (Vec::<&FixedBitSet>::new(), FixedBitSet::new());
    for (depth, step) in steps.iter().enumerate() {
        match step {
            &PlanStep::Site { site, .. } if is_card(site) => sites.push((depth, site)),
            PlanStep::Pool(pool) => {
                let Some(first) = pool.sites.minimum().filter(|&site| is_card(site)) else {
                    continue;
                };
                if covered.is_disjoint(&pool.sites) {
                    covered.union_with(&pool.sites);
                    seen.push(&pool.sites);
                } else if !seen.contains(&&pool.sites) {
                    break;
                }
                pools.push((depth, first));
            }
            PlanStep::Site { .. } => {}
        }
    }
    let mut orders = Vec::new();
    for scan in (0..2).filter(|_| sites.len() + pools.len() >= FEWEST_STEPS) {
        let mut order = steps.to_vec();
        for movable in [&sites, &pools] {
            sort_steps(&mut order, movable, |site| (problem.sites[site].scan_keys[scan], site));
        }
        if order != steps && !orders.contains(&order) {
            orders.push(order);
        }
    }
    orders
}

/// Deals each suit to all the piles before the next: first those that most tallies read. A suit's
/// length is needed only from its last cards on, so its largest class comes last. The piles that
/// tell no cards apart take theirs at the end.
pub(super) fn suit_route(problem: &SiteProblem) -> Option<SingleRoute> {
    let cards = problem.spots(SiteKind::Card);
    let may_wait =
        |card: usize| problem.sites[card].values[0] == 0 && !problem.ways.contains_key(&card);
    if cards.is_empty() || !cards.clone().all(may_wait) {
        return None;
    }
    let survey = &RuleSurvey::new(problem);
    let mut suits = suits(survey);
    suits.sort_by_cached_key(|suit| {
        let weights = suit.iter().flat_map(|class| class.0.iter().flatten().flatten());
        weights.map(|weight| weight.0.index()).collect::<FixedBitSet>().count_ones(..)
    });
    let first = &suits[0][0].0;
    let is_alike = |&pile: &usize| suits.iter().flatten().all(|class| class.0[pile] == first[pile]);
    let (last, picky): (Vec<_>, Vec<_>) = (1..first.len()).partition(is_alike);
    let deal = |(weights, sites): (&[Option<PieceWeights>], &FixedBitSet), piles: &[usize]| {
        let step =
            |&pile: &usize| Some(survey.pool_step(pile, sites.clone(), weights[pile].as_ref()?));
        Vec::from_iter(piles.iter().filter_map(step))
    };
    let others = (cards.end..problem.sites.len()).rev().chain(0..cards.start);
    let mut steps = Vec::from_iter(others.map(|site| PlanStep::site(problem, site)));
    steps.extend(suits.iter().rev().flatten().flat_map(|class| deal((&class.0, &class.1), &picky)));
    steps.extend(deal((first, &cards.collect()), &last));
    Some(SingleRoute::new(problem, steps))
}

/// The classes of the cards, each with the first suit that has any of it, and the smallest first.
fn suits(survey: &RuleSurvey) -> Vec<Vec<CardClass>> {
    let (problem, spots) = (survey.problem, survey.problem.spots(SiteKind::Card));
    let tallies = problem.formulas.tallies_in(&survey.conditions);
    let piles = problem.sites[spots.clone()].iter().map(|card| card.size).max().unwrap_or(0);
    let mut cards = Vec::from_iter(spots.clone());
    cards.sort_by_key(|&card| problem.sites[card].scan_keys[1]);
    let is_same_suit =
        |a: &usize, b: &usize| problem.sites[*a].scan_keys[0] <= problem.sites[*b].scan_keys[0];
    let mut classes = IndexMap::<_, (usize, FixedBitSet)>::new();
    for (suit, cards) in cards.chunk_by(is_same_suit).enumerate() {
        for &card in cards {
            let weights = survey.piece_weights(card, &tallies, piles, |_| true);
            let blank = || (suit, FixedBitSet::with_capacity(spots.end));
            classes.entry(weights).or_insert_with(blank).1.insert(card);
        }
    }
    let mut classes = Vec::from_iter(classes);
    classes.sort_by_key(|(_, (suit, cards))| (*suit, cards.count_ones(..)));
    let suits = classes.chunk_by(|a, b| a.1.0 == b.1.0);
    suits.map(|suit| suit.iter().map(|it| (it.0.clone(), it.1.1.clone())).collect()).collect()
}
