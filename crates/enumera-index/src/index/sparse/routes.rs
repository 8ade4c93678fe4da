//! Rank by columns, where the prefix leaves a single stretch with no fork in it.
//!
//! It reads the same tables as the rank by `stretches`, which is its slow twin. Each piece becomes a
//! *visit* to its step. The visits of each lane are sorted, and all lanes then make their first one,
//! their second, and so on.

use std::hint::select_unpredictable as select;

use super::SpotSet;
use super::codes::CodeReader;
use super::columns::{Batch, ColumnRank, LANES, choices, is_blank};
use super::prefix::BranchStart;
use super::scripts::Scripts;
use super::stretches::{EXIT, NO_STOP, StretchTables};
use super::word_key::WordKey;
use crate::base::cpu::{item, prefetch};
use crate::index::source::Source;
use crate::model::words::ones;

const MOST_VISITS: usize = 32;
/// A visit is a stop above a code. From here on it is to no step.
const NO_VISIT: u32 = (NO_STOP as u32) << 16;

type Column = [u64; LANES];
type Visits = [u32; LANES];

#[derive(Debug)]
pub(super) struct Routes {
    starts: Vec<RouteStart>,
    /// For each word, its code for 0 or for the first cell, and the most that it can be. A word that
    /// the prefix has read has the `padding` for a code.
    words: Vec<(u32, u64)>,
    padding: u32,
    boards: usize,
    /// See [`CodeReader::cells_of_codes`].
    piece_codes: u32,
    cell_mask: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct RouteStart {
    offset: u64,
    taken: u64,
    asked: u64,
    chain: u32,
    stretch: u32,
    /// Whether the position is complete if it makes no visit.
    ends: bool,
    is_route: bool,
}

/// The tables, and room for the visits of a batch.
pub(super) struct RouteRank<'a, M> {
    routes: &'a Routes,
    tables: &'a StretchTables<M>,
    visits: [Visits; MOST_VISITS + 1],
}

/// The lanes on their way down.
struct Walkers {
    index: Column,
    scale: Column,
    /// The cells that no pool can have, and the pieces that have come to the step at hand.
    closed: Column,
    pieces: Column,
    chain: Column,
    /// 1 or 0: whether every edge so far was there, and whether the last one leads to the end.
    fits: Column,
    ends: Column,
}

impl Routes {
    /// `None` if positions have too many pieces.
    pub fn new<M: SpotSet>(
        source: Source,
        scripts: &Scripts,
        (key, reader): (&WordKey, &CodeReader),
        tables: &StretchTables<M>,
        starts: &[BranchStart],
    ) -> Option<Self> {
        let (boards, cells) = (source.words.boards.len(), source.encoding.cells);
        let is_route = |start: &BranchStart| {
            scripts.is_settled[start.node] && scripts.script(start.node).length <= EXIT
        };
        let (padding, read) = (
            reader.meanings.len() as u32 - 1,
            key.words_all_read(starts.iter().filter(|it| is_route(it))),
        );
        let mut words = vec![(padding, 0); source.words.len()];
        for (code, meaning) in (0..).zip(&reader.meanings) {
            let Some((site, value)) = *meaning else { continue };
            let Some((word, _)) = source.words.spelling(source.encoding, site.into(), value.into())
            else {
                continue;
            };
            words[word] = match word < boards {
                true => (code - u32::from(site), u64::MAX >> (64 - cells)),
                false => (code - u32::from(value), value.into()),
            };
        }
        ones(read).for_each(|word| words[word].0 = padding);
        let pieces = |own: &Vec<u128>| own[..boards].iter().map(|it| it.count_ones()).sum::<u32>();
        let most = source.typical_positions().iter().map(pieces).max().unwrap_or(0);
        if most as usize + words.len() - boards > MOST_VISITS {
            return None;
        }
        let starts = starts.iter().zip(&tables.starts[1..]).map(|(start, &(edge, taken))| {
            let effect = &tables.effects[edge.effect_and_label as usize >> 8];
            RouteStart {
                offset: edge.offset,
                taken: taken.widen() as u64,
                asked: effect.closes.widen() as u64,
                chain: edge.chain,
                stretch: effect.stretch,
                ends: effect.ends,
                is_route: is_route(start),
            }
        });
        let starts = std::iter::once(RouteStart::default()).chain(starts).collect();
        let (piece_codes, cell_mask) = reader.cells_of_codes();
        Some(Self {
            starts,
            words,
            padding,
            boards,
            piece_codes: piece_codes as u32,
            cell_mask: cell_mask as u32,
        })
    }

    pub fn takes(&self, start: usize) -> bool {
        self.starts[start].is_route
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.starts[..])
    }

    #[inline(always)]
    pub fn with<'a, M>(&'a self, tables: &'a StretchTables<M>) -> RouteRank<'a, M> {
        RouteRank { routes: self, tables, visits: [[0; LANES]; MOST_VISITS + 1] }
    }

    /// The cell of a visit's code, as a bit. A number has none.
    #[inline(always)]
    fn cell(&self, visit: u64) -> u64 {
        u64::from(visit % (1 << 16) < self.piece_codes.into())
            << (visit & u64::from(self.cell_mask) & 63)
    }

    /// Lists each lane's codes, and says how many rows they fill. A lane that is no position is left.
    #[inline(always)]
    fn list_codes(&self, batch: &mut Batch<LANES>, rows: &mut [Visits]) -> usize {
        let (mut occupied, mut is_odd, mut filled) = ([0; LANES], [false; LANES], 0);
        let (mut listed, mut boards) = ([0; LANES], 0u64);
        for (number, (column, &(code, most))) in batch.words.iter().zip(&self.words).enumerate() {
            is_odd.iter_mut().zip(column).for_each(|(is_odd, &word)| *is_odd |= word > most);
            if number >= self.boards && code != self.padding {
                let codes = rows[filled].iter_mut().zip(column);
                codes.for_each(|(own, &value)| *own = code + value.min(most) as u32);
                filled += 1;
            } else if number < self.boards && !is_blank(column) {
                let is_listed = code != self.padding;
                boards |= u64::from(is_listed) << number;
                for lane in 0..LANES {
                    is_odd[lane] |= occupied[lane] & column[lane] != 0;
                    occupied[lane] |= column[lane];
                    listed[lane] |= select(is_listed, column[lane], 0);
                }
            }
        }
        for lane in 0..LANES {
            is_odd[lane] |= filled + listed[lane].count_ones() as usize > MOST_VISITS;
            listed[lane] = select(is_odd[lane], 0, listed[lane]);
            batch.is_left[lane] |= is_odd[lane];
        }
        while !is_blank(&listed) {
            let (mut first, mut codes) = ([0; LANES], [0; LANES]);
            first
                .iter_mut()
                .zip(&listed)
                .for_each(|(first, all)| *first = all & all.wrapping_neg());
            for board in ones(boards) {
                let (code, column) = (u64::from(self.words[board].0), &batch.words[board]);
                for lane in 0..LANES {
                    codes[lane] = select(column[lane] & first[lane] == 0, codes[lane], code);
                }
            }
            for lane in 0..LANES {
                let code = codes[lane] as u32 + first[lane].wrapping_sub(1).count_ones();
                rows[filled][lane] = select(first[lane] == 0, self.padding, code);
                listed[lane] ^= first[lane];
            }
            filled += 1;
        }
        filled
    }
}

impl<M: SpotSet> ColumnRank<LANES> for RouteRank<'_, M> {
    #[inline(always)]
    fn rank(&mut self, batch: &mut Batch<LANES>) -> Column {
        let Self { routes, tables, visits } = self;
        let (blank, one) = ([0; LANES], [1; LANES]);
        let mut own = Walkers {
            index: blank,
            scale: one,
            closed: blank,
            pieces: blank,
            chain: blank,
            fits: one,
            ends: blank,
        };
        let (mut images, mut stops, mut taken) = ([0; LANES], [0; LANES], blank);
        for lane in 0..LANES {
            let start = &routes.starts[batch.starts[lane] as usize];
            (own.index[lane], own.closed[lane]) = (start.offset, start.taken | start.asked);
            (own.chain[lane], own.ends[lane]) = (start.chain.into(), start.ends.into());
            (own.fits[lane], taken[lane]) = (start.is_route.into(), start.taken);
            (images[lane], stops[lane]) =
                (batch.members[lane] * tables.spots.len() as u32, start.stretch);
            batch.is_left[lane] |= !start.is_route & (batch.starts[lane] != 0);
        }
        let rows = routes.list_codes(batch, visits);
        for row in &mut visits[..rows] {
            for lane in 0..LANES {
                // SAFETY: each member has an image of every code, and each stretch a stop for it.
                row[lane] = unsafe {
                    let code =
                        u32::from(*item(&tables.images, (images[lane] + row[lane]) as usize));
                    u32::from(*item(&tables.stops, (stops[lane] + code) as usize)) << 16 | code
                };
            }
            // A piece that neither the prefix nor any step takes stands where it may not.
            let mut wide = [0; LANES];
            for lane in 0..LANES {
                let visit = u64::from(row[lane]);
                let is_taken = routes.cell(visit) & taken[lane] != 0;
                let is_stray = visit.wrapping_sub(NO_VISIT.into()) < routes.piece_codes.into();
                own.fits[lane] &= u64::from(is_taken | !is_stray);
                wide[lane] = select(is_taken, NO_VISIT.into(), visit);
            }
            row.iter_mut().zip(wide).for_each(|(own, visit)| *own = visit as u32);
        }
        sort_lanes(&mut visits[..rows]);
        visits[rows] = [NO_VISIT; LANES];
        for [row, next] in visits[..=rows].array_windows() {
            if row.iter().fold(NO_VISIT, |least, &it| least.min(it)) == NO_VISIT {
                break;
            }
            own.visit(routes, tables, row, next);
        }
        std::array::from_fn(|it| select(own.fits[it] & own.ends[it] == 1, own.index[it], u64::MAX))
    }
}

impl Walkers {
    /// Makes a visit in each lane, and takes the step's edge unless the `next` is to the same step.
    #[inline(always)]
    fn visit<M: SpotSet>(
        &mut self,
        routes: &Routes,
        tables: &StretchTables<M>,
        row: &Visits,
        next: &Visits,
    ) {
        let [mut due, mut pieces, mut labels, mut edges] = [[0; LANES]; 4];
        for lane in 0..LANES {
            let (visit, step) = (row[lane], row[lane] >> 24);
            let is_due = (visit < NO_VISIT) & (step != next[lane] >> 24);
            let all = self.pieces[lane] | routes.cell(visit.into());
            (pieces[lane], self.pieces[lane]) = select(is_due, (all, 0), (0, all));
            labels[lane] = select(is_due, u64::from(all.count_ones() + (visit >> 16) % 256), 0);
            edges[lane] = select(is_due, self.chain[lane] + u64::from(step), 0);
            due[lane] = u64::from(is_due);
        }
        for lane in 0..LANES {
            // SAFETY: every chain has a jump for each step up to `EXIT`.
            edges[lane] =
                u64::from(*unsafe { item(&tables.jumps, edges[lane] as usize) }) + labels[lane];
            prefetch(tables.edges.as_ptr().wrapping_add(edges[lane] as usize));
        }
        let [mut offsets, mut links, mut open, mut ways, mut flags] = [[0; LANES]; 5];
        for lane in 0..LANES {
            // SAFETY: the edges are padded for any label.
            let edge = unsafe { item(&tables.edges, edges[lane] as usize) };
            (offsets[lane], links[lane]) =
                (edge.offset, u64::from(edge.effect_and_label) << 32 | u64::from(edge.chain));
        }
        for lane in 0..LANES {
            // SAFETY: each edge was written with its effect.
            let effect = unsafe { item(&tables.effects, (links[lane] >> 40) as usize) };
            (open[lane], ways[lane]) = (effect.pool.widen() as u64, effect.ways);
            flags[lane] = u64::from(effect.ends) << 8 | u64::from(effect.pieces);
        }
        open.iter_mut().zip(&self.closed).for_each(|(open, closed)| *open &= !closed);
        let numbers = choices(&tables.subsets, pieces, &open);
        for lane in 0..LANES {
            let is_due = due[lane] != 0;
            let is_own = ((links[lane] >> 32) % 256 == labels[lane])
                & (flags[lane] % 256 == u64::from(pieces[lane].count_ones()));
            self.fits[lane] &= u64::from(is_own | !is_due);
            // The arithmetic can wrap only for a position that is refused.
            let gain = self.scale[lane].wrapping_mul(offsets[lane].wrapping_add(numbers[lane]));
            self.index[lane] = self.index[lane].wrapping_add(select(is_due, gain, 0));
            self.scale[lane] = self.scale[lane].wrapping_mul(select(is_due, ways[lane], 1));
            self.closed[lane] |= pieces[lane];
            self.chain[lane] = select(is_due, links[lane] % (1 << 32), self.chain[lane]);
            self.ends[lane] = select(is_due, flags[lane] >> 8, self.ends[lane]);
        }
    }
}

/// An insertion sort with no branch, in all lanes at once.
#[inline(always)]
fn sort_lanes(rows: &mut [Visits]) {
    for sorted in 1..rows.len() {
        let mut greater = rows[sorted];
        for row in &mut rows[..sorted] {
            for (own, greater) in row.iter_mut().zip(&mut greater) {
                (*own, *greater) = ((*own).min(*greater), (*own).max(*greater));
            }
        }
        rows[sorted] = greater;
    }
}
