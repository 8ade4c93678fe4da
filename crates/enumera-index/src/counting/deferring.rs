//! Makes routes for local rules that are crossed with inventories, such as castling in chess. Site steps
//! place only the pieces that the local rules are about, and pools take the rest: see [`DeferredPieces`].

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;

use super::single_route::SingleRoute;
use super::survey::{PieceWeights, RuleSurvey};
use crate::plan::{DeferredPieces, PlanStep};
use crate::problem::SiteKind;

/// With more kinds of cell than this, pools gain nothing.
const MOST_CLASSES: usize = 24;

/// Cells that no wide tally tells apart, and what each late piece adds there, if it may stand there.
struct CellClass {
    cells: FixedBitSet,
    weights: Vec<Option<PieceWeights>>,
}

/// For each cell, some of its values.
type EarlyPieces = Vec<FixedBitSet>;

/// The choices of early pieces: those that local rules single out on most of their cells, and also
/// the others, just where they are singled out. On a cell that cannot be vacant all are early.
pub(super) fn early_choices(survey: &RuleSurvey) -> Vec<EarlyPieces> {
    let singled_out = survey.singled_out();
    let choice = |is_eager: bool| {
        let on_cell = |cell: usize| {
            let is_early = |&value: &usize| {
                2 * singled_out[value].count_ones(..) > survey.homes[value]
                    || is_eager && singled_out[value].contains(cell)
                    || survey.problem.sites[cell].values[0] != 0
            };
            (1..survey.homes.len()).filter(is_early).collect()
        };
        survey.problem.spots(SiteKind::Cell).map(on_cell).collect()
    };
    let mut choices: Vec<EarlyPieces> = vec![choice(false), choice(true)];
    choices.dedup();
    // A lone kind of piece is either early or asked about.
    choices.retain(|_| {
        survey.homes.len() > 2 || survey.narrow.len() < survey.homes.iter().sum::<usize>() / 8
    });
    choices
}

/// `scan` has a key for each cell. `None` where nothing would be deferred, or nothing left to the pools.
pub(super) fn deferring_route(
    survey: &RuleSurvey,
    early: &[FixedBitSet],
    scan: &[usize],
) -> Option<SingleRoute> {
    let problem = survey.problem;
    let cells = problem.spots(SiteKind::Cell);

    if cells.clone().any(|cell| problem.ways.contains_key(&cell)) {
        return None;
    }
    let classes = classes(survey, early)?;
    let mut asked: FixedBitSet = cells
        .filter(|&cell| {
            problem.sites[cell].values.iter().any(|&it| early[cell].contains(it as usize))
        })
        .collect();
    asked.extend(survey.narrow.iter().flat_map(|&tally| survey.weighed(tally)).map(|it| it.0));
    let mut order: Vec<usize> = asked.ones().collect();
    order.sort_by_key(|&cell| scan[cell]);
    let pool_steps = pool_steps(survey, &classes);
    if order.is_empty() || pool_steps.is_empty() {
        return None;
    }

    let mut depths = vec![None; problem.sites.len()];
    order.iter().enumerate().for_each(|(depth, &cell)| depths[cell] = Some(depth));
    // A var comes just before the first cell that it bears on, so that it can spare that a look.
    let needs = survey.first_needs(|site| depths[site]);
    let vars = problem.spots(SiteKind::Var).map(|var| ((needs[var].unwrap_or(0), false), var));
    let mut first: Vec<_> = vars.chain((0..).map(|depth| (depth, true)).zip(order)).collect();
    first.sort_unstable();
    let mut last =
        Vec::from_iter(problem.spots(SiteKind::Card).start..problem.spots(SiteKind::Var).start);
    last.sort_by_key(|&site| {
        (problem.sites[site].kind.is_spot(), problem.sites[site].scan_keys[1])
    });
    let site_step = |site: usize| PlanStep::site(problem, site);
    let steps = first.into_iter().map(|it| site_step(it.1)).chain(pool_steps);
    let steps = steps.chain(last.into_iter().map(site_step)).collect();

    // A cell that no late piece may have is simply decided.
    let in_pools = classes.iter().flat_map(|class| class.cells.ones());
    let sites = in_pools.filter(|&cell| asked.contains(cell)).collect();
    let pooled = survey.wide.iter().map(|tally| tally.index()).collect();
    let deferred = Some(Rc::new(DeferredPieces { sites, early: early.to_vec(), pooled }));
    Some(SingleRoute { deferred, ..SingleRoute::new(problem, steps) })
}

fn classes(survey: &RuleSurvey, early: &[FixedBitSet]) -> Option<Vec<CellClass>> {
    let problem = survey.problem;
    let mut classes = IndexMap::<Vec<Option<PieceWeights>>, FixedBitSet>::new();
    for cell in problem.spots(SiteKind::Cell) {
        let is_late = |value| !early[cell].contains(value);
        let weights = survey.piece_weights(cell, &survey.wide, survey.homes.len(), is_late);
        if weights.iter().any(Option::is_some) {
            let blank = || FixedBitSet::with_capacity(problem.spots(SiteKind::Card).end);
            classes.entry(weights).or_insert_with(blank).insert(cell);
        }
        if classes.len() > MOST_CLASSES {
            return None;
        }
    }
    Some(classes.into_iter().map(|(weights, cells)| CellClass { cells, weights }).collect())
}

/// The pieces with the smallest regions go first, so that pools merge early.
fn pool_steps(survey: &RuleSurvey, classes: &[CellClass]) -> Vec<PlanStep> {
    let region_size = |&value: &usize| {
        let regions = classes.iter().filter_map(|class| class.weights[value].as_ref());
        survey.homes[value] / rustc_hash::FxHashSet::from_iter(regions).len().max(1)
    };
    let mut values = Vec::from_iter(1..survey.homes.len());
    values.sort_by_cached_key(region_size);
    // From the last step back: classes share a step only if they also share the next one.
    let (mut steps, mut next) = (Vec::new(), vec![None; classes.len()]);
    for value in values.into_iter().rev() {
        let mut pools = IndexMap::<_, Vec<usize>>::new();
        for (nth, class) in classes.iter().enumerate() {
            class.weights[value]
                .iter()
                .for_each(|it| pools.entry((next[nth], it)).or_default().push(nth));
        }
        for ((_, weights), members) in pools {
            let mut sites = FixedBitSet::new();
            for nth in members {
                sites |= &classes[nth].cells;
                next[nth] = Some(steps.len());
            }
            steps.push(survey.pool_step(value, sites, weights));
        }
    }
    steps.reverse();
    steps
}
