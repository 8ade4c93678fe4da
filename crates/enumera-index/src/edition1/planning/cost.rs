//! A rough guess at how many edges a route needs, good enough to choose between routes.
//!
//! Between two steps the state holds the tallies that are begun but not finished, what unfinished
//! rules remember, and how much of each pool is taken. The guess multiplies their ranges. It works
//! in whole numbers, so that every computer makes the same choice.

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::deductions::Deductions;
use crate::plan::{PlanStep, PoolStep};
use crate::problem::{Bounds, Int, SiteProblem};

/// Logarithms to base 2, in sixteenths.
type Log = u64;

/// Above this many steps times tallies, or weights to read, the guess itself would take too long.
const MOST_WORK: usize = 1 << 25;
/// Above this many steps, tallies that the pools give away are not looked for.
const MOST_STEPS_TO_COMPARE: usize = 400;

pub(super) fn edges(problem: &SiteProblem, deductions: &Deductions, steps: &[PlanStep]) -> u128 {
    let weights = steps.iter().map(|step| match step {
        PlanStep::Site { site, values } => deductions.readers[*site].len() * values.len(),
        PlanStep::Pool(pool) => pool.weights.len(),
    });
    let pairs = steps.len().saturating_mul(deductions.tallies.len() + deductions.demands.len());
    if pairs.max(weights.sum()) > MOST_WORK {
        return u128::MAX;
    }
    let reads: Vec<_> = steps.iter().map(|step| reads(problem, deductions, step)).collect();
    let mut tallies = vec![TallyUse::default(); deductions.tallies.len()];
    for (depth, reads) in reads.iter().enumerate() {
        for read in reads {
            tallies[read.live].depths.push(depth);
            tallies[read.live].remaining = tallies[read.live].remaining.saturating_add(read.span);
        }
    }
    let (memories, needed_until) = survey_rules(deductions, steps.len(), &mut tallies);
    let taken = pool_bits(steps);

    let (mut total, mut width, mut decided) = (0u128, 0, 0);
    let mut frontier = Some(Vec::new());
    let mut active = Vec::new();
    for (depth, step) in steps.iter().enumerate() {
        let choices = log(step.choices() as u128);
        total = total.saturating_add(exp(width + choices));
        decided += choices;
        for read in &reads[depth] {
            let tally = &mut tallies[read.live];
            if tally.depths[0] == depth && tally.is_demanded {
                active.push(read.live);
            }
            tally.advance(depth, read, choices);
        }
        active.retain(|&live| tallies[live].depths.last() > Some(&depth));

        // Tallies that have counted the same things so far hold one number between them.
        let mut held: Vec<_> = (active.iter())
            .filter(|&&live| !taken[depth].reveals(&tallies[live]))
            .map(|&live| {
                (tallies[live].history, tallies[live].bits(deductions, live), tallies[live].is_wide)
            })
            .collect();
        held.sort_unstable_by(|a, b| b.cmp(a));
        held.dedup_by_key(|tally| tally.0);
        let remembered = memories.iter().filter(|memory| memory.depths.contains(&depth));
        let mut bits = [0, 0];
        for (size, is_wide) in
            held.iter().map(|t| (t.1, t.2)).chain(remembered.map(|m| (m.bits, m.is_wide)))
        {
            bits[usize::from(is_wide)] += size;
        }

        // Narrow rules cannot remember more than the decided sites that they read.
        frontier = frontier.filter(|_| matches!(step, PlanStep::Site { .. }));
        if let Some(frontier) = &mut frontier {
            frontier.push((needed_until[depth], choices));
            frontier.retain(|&(until, _)| until > depth);
            bits[0] = bits[0].min(frontier.iter().map(|site| site.1).sum());
        }
        width = decided.min(bits[0] + bits[1] + taken[depth].bits);
    }
    total
}

/// What one step can add to a live tally: how wide a range, and a hash of its weights.
struct Read {
    live: usize,
    span: Int,
    digest: u64,
    /// What one piece adds, at a pool step.
    weight: Option<Int>,
}

fn reads(problem: &SiteProblem, deductions: &Deductions, step: &PlanStep) -> Vec<Read> {
    match step {
        PlanStep::Site { site, values } => (deductions.readers[*site].iter())
            .filter_map(|&live| {
                let weights = problem.tallies.weights(deductions.tallies[live].id, *site)?;
                let weights = values.iter().map(|&value| weights[value as usize]);
                let bounds = Bounds::spanning(weights.clone());
                let digest = weights.fold(0, |digest, weight| mix(digest, weight as u64));
                let span = bounds.high.saturating_sub(bounds.low);
                (span > 0).then_some(Read { live, span, digest, weight: None })
            })
            .collect(),
        PlanStep::Pool(pool) => (pool.weights.iter())
            .map(|&(id, weight)| Read {
                live: deductions.tallies.partition_point(|tally| tally.id < id),
                span: weight.saturating_abs().saturating_mul(pool.most.into()),
                digest: weight as u64,
                weight: Some(weight),
            })
            .collect(),
    }
}

/// How the steps of a route add to one tally, and how far that has come.
#[derive(Clone, Default)]
struct TallyUse {
    depths: Vec<usize>,
    /// The depths so far, each with what one piece added if it was a pool step.
    weights: Vec<(usize, Option<Int>)>,
    done: Int,
    remaining: Int,
    choices: Log,
    history: u64,
    is_demanded: bool,
    is_compound: bool,
    is_wide: bool,
}

impl TallyUse {
    fn advance(&mut self, depth: usize, read: &Read, choices: Log) {
        self.done = self.done.saturating_add(read.span);
        self.remaining -= read.span.min(self.remaining);
        self.choices += choices;
        self.weights.push((depth, read.weight));
        self.history = mix(mix(self.history, depth as u64), read.digest);
    }

    fn bits(&self, deductions: &Deductions, live: usize) -> Log {
        let range = self.done.min(deductions.tallies[live].reach);
        let range = if self.is_compound { range } else { range.min(self.remaining) };
        log(range.max(0) as u128 + 1).min(self.choices)
    }
}

/// What a rule keeps of its finished tallies until its last one is finished.
struct Memory {
    depths: std::ops::Range<usize>,
    bits: Log,
    is_wide: bool,
}

/// The rules' memories, and for each step the last depth of a narrow rule that reads it.
fn survey_rules(
    deductions: &Deductions,
    steps: usize,
    tallies: &mut [TallyUse],
) -> (Vec<Memory>, Vec<usize>) {
    let mut memories = Vec::new();
    let mut needed_until = vec![0; steps];
    for demand in deductions.demands.iter().filter(|demand| !demand.is_implied) {
        let mut depths = FixedBitSet::with_capacity(steps);
        demand.tallies.iter().for_each(|&live| depths.extend(tallies[live].depths.iter().copied()));
        let Some(last) = depths.maximum() else { continue };
        let is_wide = 3 * depths.count_ones(..) > steps;
        for &live in &demand.tallies {
            tallies[live].is_demanded = true;
            tallies[live].is_compound |= !demand.is_linear;
            tallies[live].is_wide |= is_wide;
        }
        if !is_wide {
            depths.ones().for_each(|depth| needed_until[depth] = needed_until[depth].max(last));
        }
        let first_finished =
            demand.tallies.iter().filter_map(|&live| tallies[live].depths.last()).min();
        if let Some(&first) = first_finished.filter(|&&first| first < last) {
            memories.push(Memory {
                depths: first..last,
                bits: log(demand.tallies.len().min(8) as u128),
                is_wide,
            });
        }
    }
    (memories, needed_until)
}

/// The pools after a step.
#[derive(Default)]
struct Taken {
    bits: Log,
    /// For each step so far, the depth of the next step into the pool that now holds its pieces.
    awaited: Vec<Option<usize>>,
    /// For each depth, how many steps await it.
    waiting: Vec<usize>,
}

fn pool(step: &PlanStep) -> Option<&PoolStep> {
    if let PlanStep::Pool(pool) = step { Some(pool) } else { None }
}

fn pool_bits(steps: &[PlanStep]) -> Vec<Taken> {
    let pools: Vec<_> =
        steps.iter().enumerate().filter_map(|(depth, s)| Some((depth, pool(s)?))).collect();
    let mut successor = vec![None; steps.len()];
    let mut next_on_site = rustc_hash::FxHashMap::default();
    for &(depth, pool) in pools.iter().rev() {
        successor[depth] = pool.sites.minimum().and_then(|site| next_on_site.get(&site).copied());
        next_on_site.extend(pool.sites.ones().map(|site| (site, depth)));
    }
    // Pools that wait to merge count as one: only their total matters to the step that follows.
    let mut taken = std::collections::BTreeMap::<usize, (usize, usize)>::new();
    let (mut awaited, mut waiting) = (Vec::new(), Vec::new());
    let after_each = steps.iter().enumerate().map(|(depth, step)| {
        if let Some(pool) = pool(step) {
            let size = pool.sites.count_ones(..);
            let most = size.min(taken.remove(&depth).map_or(0, |own| own.0) + pool.most as usize);
            if let Some(next) = successor[depth] {
                let merged = taken.entry(next).or_default();
                *merged = (merged.0 + most, merged.1 + size);
            }
            if steps.len() <= MOST_STEPS_TO_COMPARE {
                awaited.resize(depth, None);
                awaited.push(Some(depth));
                awaited
                    .iter_mut()
                    .filter(|t| **t == Some(depth))
                    .for_each(|t| *t = successor[depth]);
                waiting.resize(steps.len(), 0);
                if let Some(next) = successor[depth] {
                    waiting[next] += waiting[depth] + 1;
                }
            }
        }
        let bits = taken.values().map(|&(most, size)| log(most.min(size) as u128 + 1)).sum();
        Taken { bits, awaited: awaited.clone(), waiting: waiting.clone() }
    });
    after_each.collect()
}

impl Taken {
    /// Whether a tally so far follows from how much of each pool is taken.
    fn reveals(&self, tally: &TallyUse) -> bool {
        let mut pools = SmallVec::<[(usize, Int, usize); 8]>::new();
        for &(depth, weight) in &tally.weights {
            let (Some(weight), Some(&Some(next))) = (weight, self.awaited.get(depth)) else {
                return false;
            };
            match pools.iter_mut().find(|pool| pool.0 == next) {
                Some(pool) if pool.1 == weight => pool.2 += 1,
                Some(_) => return false,
                None => pools.push((next, weight, 1)),
            }
        }
        pools.iter().all(|&(next, _, steps)| steps == self.waiting[next])
    }
}

fn mix(digest: u64, word: u64) -> u64 {
    (digest.rotate_left(23) ^ word).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Linear between powers of two, which is close enough.
fn log(number: u128) -> Log {
    let whole = number.max(1).ilog2();
    let sixteenths = (number.max(1) << (127 - whole) >> 123) as u64 - 16;
    16 * u64::from(whole) + sixteenths
}

fn exp(bits: Log) -> u128 {
    // Hopeless routes stay comparable, so that the least hopeless one is tried.
    const HOPELESS: Log = 16 * 80;
    let power = u128::from(16 + bits.min(HOPELESS) % 16) << (bits.min(HOPELESS) / 16) >> 4;
    power.saturating_mul(u128::from(bits.saturating_sub(HOPELESS)) + 1)
}
