//! Chooses which automata make the columns of a product, and which its rows.
//!
//! Each side should have few states, so automata that move together belong on one side. A thin beam
//! of joint states shows which do: how often two of them agree on a side says how wide that is.

use super::automaton::Automaton;
use super::legs::{Headers, Leg};
use super::table::{NO_STATE, StepTable};
use crate::diagram::level::Level;
use crate::plan::Plan;
use crate::{Budget, Result};

/// The looks into tables that the beam may take.
const BEAM_WORK: usize = 1 << 23;
const BEAM_WIDTHS: (usize, usize) = (64, 2048);
const LEVELS_SAMPLED: usize = 8;
const TRIES_AN_AUTOMATON: usize = 12;
const MOST_TRIES: usize = 320;
/// What a row costs, in columns.
const ROW: u64 = 2;

/// For each automaton and then the header, a random word for its state in each state of the beam.
struct BeamSample(Vec<Vec<u32>>);

/// Whether each automaton is among the columns, and the work that it took to say. The header is not.
pub(super) fn columns(
    automata: &[Automaton],
    (plan, legs, header): (&Plan, &[Leg], &[u32]),
    budget: &Budget,
) -> Result<(Vec<bool>, u64)> {
    let labels = legs.iter().map(|leg| leg.open.len().min(16)).sum::<usize>().max(1);
    let width = (BEAM_WORK / labels / (automata.len() + 1)).clamp(BEAM_WIDTHS.0, BEAM_WIDTHS.1);
    let (mut beam, mut headers) = (vec![vec![1; automata.len() + 1]], Headers::only(header));
    let (mut samples, mut work, mut next) = (Vec::new(), 0, Vec::new());
    let period = legs.len() / LEVELS_SAMPLED + 1;
    for (depth, leg) in legs.iter().enumerate() {
        budget.check(0)?;
        let used = beam.iter().map(|state| state[automata.len()]);
        let moved = headers.step(used, &leg.choices(plan), &leg.open, budget)?.0;
        let tables = automata.iter().map(|automaton| &automaton.tables[depth]);
        let tables: Vec<&StepTable> = tables.chain([&moved]).collect();
        let mut level = Level::default();
        for state in beam.iter().take((BEAM_WIDTHS.1 * 16).div_ceil(leg.open.len().max(1))) {
            for &nth in &leg.open {
                let targets =
                    tables.iter().zip(state).map(|(it, &own)| it.under(nth)[own as usize]);
                next.clear();
                next.extend(targets.take_while(|&target| target != NO_STATE));
                if next.len() == tables.len() {
                    level.insert(&next, || ());
                }
            }
            work += leg.open.len() as u64;
        }
        let mut numbers = Vec::from_iter(0..level.len());
        numbers.sort_by_cached_key(|&number| scatter(depth, number as u32));
        beam = numbers.into_iter().take(width).map(|it| level.state(it).to_vec()).collect();
        if depth % period == period / 2 {
            let words = |side| beam.iter().map(|state| scatter(side, state[side])).collect();
            samples.push(BeamSample((0..=automata.len()).map(words).collect()));
        }
    }
    let tries = MOST_TRIES.min(TRIES_AN_AUTOMATON * automata.len());
    let columns = search(automata.len(), tries, &mut |columns| {
        work += samples.iter().map(|sample| sample.0[0].len() as u64 / 2).sum::<u64>();
        budget.check(0).map(|()| samples.iter().map(|sample| sample.cost(columns)).sum())
    })?;
    Ok((columns, work))
}

/// Moves one automaton at a time while that helps, from several starts.
fn search(
    automata: usize,
    mut tries: usize,
    cost_of: &mut dyn FnMut(&[bool]) -> Result<u64>,
) -> Result<Vec<bool>> {
    let mut best = (u64::MAX, vec![false; automata]);
    while tries > 0 {
        let mut columns =
            Vec::from_iter((0..automata as u32).map(|it| scatter(tries, it) < 1 << 31));
        let (mut cost, mut failures) = (cost_of(&columns)?, 0);
        for nth in (0..automata).cycle() {
            if failures == automata || tries == 0 {
                break;
            }
            columns[nth] ^= true;
            let new = cost_of(&columns)?;
            (failures, tries) = (if new < cost { 1 } else { failures + 1 }, tries - 1);
            columns[nth] ^= new >= cost;
            cost = cost.min(new);
        }
        best = best.min((cost, columns));
    }
    Ok(best.1)
}

impl BeamSample {
    fn cost(&self, columns: &[bool]) -> u64 {
        let mut sides = [(); 2].map(|()| vec![0u32; self.0[0].len()]);
        for (words, &is_column) in self.0.iter().zip(columns.iter().chain([&false])) {
            let side = sides[usize::from(is_column)].iter_mut();
            side.zip(words).for_each(|(sum, word)| *sum = sum.wrapping_add(*word));
        }
        ROW * likely_width(&sides[0]) + likely_width(&sides[1])
    }
}

/// How many words there may be in all, going by how many pairs of these are equal.
fn likely_width(words: &[u32]) -> u64 {
    let mut seen = vec![(0, 0u32); (4 * words.len()).next_power_of_two()];
    let (mut distinct, mut pairs, mask) = (0, 0, seen.len() - 1);
    for &word in words {
        let mut place = word as usize & mask;
        while seen[place].1 != 0 && seen[place].0 != word {
            place = (place + 1) & mask;
        }
        distinct += u64::from(seen[place].1 == 0);
        pairs += u64::from(seen[place].1);
        seen[place] = (word, seen[place].1 + 1);
    }
    distinct + (words.len() as u64).pow(2) / (2 * pairs + 2)
}

/// The same on every computer, since the order of an index may follow from it.
fn scatter(kind: usize, number: u32) -> u32 {
    let mix = |word: u64| (word ^ word >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mix(mix((kind as u64 + 1) << 32 | u64::from(number))) >> 32) as u32
}
