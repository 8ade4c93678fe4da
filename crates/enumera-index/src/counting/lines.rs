//! Rules that keep pieces from seeing one another, as a limit for each line.
//!
//! Where no two occupied cells of a line may have only vacant ones between them, the line holds at
//! most one piece. A limit says so with one bit of state, and shows how many pieces can still fit.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;

use crate::problem::{Formula, FormulaNode, INFINITY, SiteKind, SiteProblem};

/// The most ways that one condition may be broken in, and the most formulas to read in all.
const MOST_SIGHTS: usize = 1 << 10;
const MOST_WORK: usize = 1 << 21;
const DEEPEST: usize = 8;

/// Cells that are occupied, and cells that are vacant.
type Sight = [Vec<usize>; 2];
/// For pairs of cells, the lesser first, the cells between them in rising order.
type Gaps = IndexMap<(usize, usize), Vec<usize>>;

/// Replaces the conditions that only forbid two pieces to see one another, if those make whole lines.
pub(super) fn lines_as_limits(problem: &mut SiteProblem) {
    let (mut gaps, mut kept, mut origin, mut work) = (Gaps::new(), Vec::new(), None, 0);
    for &rule in &problem.rules {
        let is_plain = problem.formulas.limit(rule.formula).is_some();
        let sights = sights(problem, rule.formula, false, (DEEPEST, &mut work));
        let Some(sights) = sights.filter(|all| !is_plain && all.iter().all(|it| it[0].len() == 2))
        else {
            kept.push(rule);
            continue;
        };
        origin = Some(rule.origin);
        for [ends, between] in sights {
            if *gaps.entry((ends[0], ends[1])).or_insert_with(|| between.clone()) != between {
                return;
            }
        }
    }
    let (Some(origin), Some(lines)) = (origin, lines(gaps)) else { return };
    problem.rules = kept;
    for line in lines {
        let parts = line.into_iter().filter_map(|cell| {
            let weights = Vec::from_iter((0..problem.sites[cell].size).map(|it| (it > 0).into()));
            Some((cell, problem.tallies.share(&weights)?))
        });
        let parts = parts.collect();
        let pieces = problem.formulas.add(FormulaNode::Tally(problem.tallies.add(parts)));
        let formula = problem.formulas.add(FormulaNode::Within(pieces, -INFINITY, 1));
        problem.require(formula, origin);
    }
}

/// The ways for a condition to be as `wanted`, if it only asks which cells are occupied.
fn sights(
    problem: &SiteProblem,
    condition: Formula,
    wanted: bool,
    (depth, work): (usize, &mut usize),
) -> Option<Vec<Sight>> {
    *work += 1;
    let depth = depth.checked_sub(1).filter(|_| *work < MOST_WORK)?;
    let (parts, is_choice) = match &problem.formulas[condition] {
        &FormulaNode::Not(inner) => return sights(problem, inner, !wanted, (depth, work)),
        FormulaNode::All(parts) => (parts, !wanted),
        FormulaNode::Any(parts) => (parts, wanted),
        _ => return sights_of_limit(problem, condition, wanted),
    };
    let mut all = if is_choice { Vec::new() } else { vec![Sight::default()] };
    for &part in parts {
        let own = sights(problem, part, wanted, (depth, work))?;
        if is_choice {
            all.extend(own);
        } else {
            if all.len() * own.len() > MOST_SIGHTS {
                return None;
            }
            all = all.iter().flat_map(|old| own.iter().map(|new| both(old, new))).collect();
        }
        *work += all.len();
    }
    Some(all).filter(|all| all.len() <= MOST_SIGHTS)
}

fn both(a: &Sight, b: &Sight) -> Sight {
    [0, 1].map(|kind| {
        a[kind].iter().chain(&b[kind]).copied().collect::<FixedBitSet>().ones().collect()
    })
}

fn sights_of_limit(problem: &SiteProblem, condition: Formula, wanted: bool) -> Option<Vec<Sight>> {
    let (tally, low, high) = problem.formulas.limit(condition)?;
    let cells = problem.tallies.parts(tally).map(|(site, weights)| {
        let own = &problem.sites[site];
        let is_any_piece = own.values.iter().all(|&it| weights[it as usize] == (it > 0).into());
        (own.kind == SiteKind::Cell && is_any_piece).then_some(site)
    });
    let cells: Vec<usize> = cells.collect::<Option<_>>()?;
    let says_some = match (low, high) {
        (..=0, 0) => false,
        (1, _) if high >= cells.len().try_into().ok()? => true,
        _ => return None,
    };
    Some(match says_some == wanted {
        true => cells.into_iter().map(|cell| [vec![cell], Vec::new()]).collect(),
        false => vec![[Vec::new(), cells]],
    })
}

/// The cells of lines whose pairs have just these gaps, in rising order.
fn lines(mut gaps: Gaps) -> Option<Vec<Vec<usize>>> {
    gaps.sort_by_cached_key(|_, between| Reverse(between.len()));
    let (mut lines, mut covered) = (Vec::new(), FixedBitSet::with_capacity(gaps.len()));
    for (nth, (&(first, last), between)) in gaps.iter().enumerate() {
        if covered[nth] {
            continue;
        }
        let gap = |a: usize, b: usize| gaps.get_full(&(a.min(b), a.max(b)));
        let mut line = between.clone();
        line.sort_by_key(|&cell| gap(first, cell).map(|it| it.2.len()));
        let mut line = [&[first], &line[..], &[last]].concat();
        for (a, b) in (0..line.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let (number, _, between) = gap(line[a], line[b])?;
            let inside = &line[a + 1..b];
            if between.len() != inside.len() || !inside.iter().all(|it| between.contains(it)) {
                return None;
            }
            covered.insert(number);
        }
        line.sort_unstable();
        lines.push(line);
    }
    Some(lines)
}
