//! Counts the lines of play. It needs no index.

use enumera_play::moves::perft::perft;
use enumera_play::numbering::keys::KeySet;

use super::game::Game;
use super::moves::Move;
use crate::base::names::quoted;
use crate::{Error, ErrorKind, Format, Result, Setting, parse_index};

const MOST_DEPTH: u32 = 1_000_000;

fn check_depth(depth: u32) -> Result<usize> {
    match depth {
        0..=MOST_DEPTH => Ok(depth as usize),
        _ => Err(Error::new(ErrorKind::Limit, "the depth is above the limit of 1,000,000")),
    }
}

impl Game {
    /// How many lines of play there are of each length from 1 to `depth`. It takes no symmetry.
    pub fn perft(&self, depth: u32) -> Result<Vec<u64>> {
        if !self.space().model().up_to.is_empty() {
            let message =
                "lines of play cannot be counted up to symmetry; the distinct positions can";
            return Err(Error::new(ErrorKind::Model, message).about(Setting::UpTo));
        }
        let (starts, depth) = (self.start_words()?, check_depth(depth)?);
        if self.is_slow_to_compile()
            && !self.has_chance()
            && self.space().model().changes.added_rules.is_empty()
        {
            let (packed, layout) = (self.packed()?, &self.interpreter().layout);
            let rows = starts.chunks(self.width()).map(|words| layout.row(words));
            if let Some(counts) =
                packed.perft_briefly(rows.flat_map(|row| packed.layout.pack(&row)).collect(), depth)
            {
                return Ok(counts);
            }
        }
        perft(self.compiled()?, starts, depth, &self.budget())
    }

    /// How many different positions, or classes, there are after exactly 1 to `depth` moves.
    pub fn perft_distinct(&self, depth: u32) -> Result<Vec<u64>> {
        let budget = self.budget();
        let mut keyed = self.keyed_reach(&budget)?;
        let mut now = keyed.starts();
        let layers = (0..check_depth(depth)?).map(|ply| {
            budget.set_ply(ply as u32, false);
            let (_held, mut next) =
                (budget.hold(now.bytes_for(now.len())), KeySet::new(keyed.format.width));
            keyed.expand(Some(&now), 0..now.len(), &mut next)?;
            now = next;
            Ok(keyed.count_shown(&now, 0..now.len()))
        });
        layers.collect()
    }
}

/// A count of a perft suite that the game does not give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PerftMismatch {
    /// How many moves the lines have.
    pub depth: u32,
    /// The suite's count.
    pub expected: u64,
    /// The game's count.
    pub found: u64,
}

impl Game {
    /// For each legal move from the start, its [`perft`](Self::perft) for 1 to `depth` moves, that move included.
    pub fn perft_divide(&self, depth: u32) -> Result<Vec<(Move, Vec<u64>)>> {
        self.perft(0)?;
        let (start, length) = (self.start()?, check_depth(depth)?);
        let shown =
            rustc_hash::FxHashSet::from_iter(self.moves(&start)?.into_iter().map(|made| made.text));
        let (budget, layout) = (self.budget(), &self.interpreter().layout);
        let divide = |made: Move| {
            let mut counts = vec![0; length];
            if let Some((first, later)) = counts.split_first_mut() {
                *first = if shown.contains(&made.text) { made.outcomes.len() as u64 } else { 0 };
                let mut ends = Vec::new();
                made.outcomes.iter().for_each(|it| layout.push(it.position.row(), &mut ends));
                later.copy_from_slice(&perft(self.compiled()?, ends, later.len(), &budget)?);
            }
            Ok((made, counts))
        };
        self.all_moves(&start)?.into_iter().map(divide).collect()
    }

    /// Checks one line of a perft suite: a position, then fields such as `;D1 20 ;D2 400`. Those
    /// beyond `depth` are left out. It gives the counts that differ.
    pub fn check_perft(
        &self,
        line: &str,
        format: Format,
        depth: u32,
    ) -> Result<Vec<PerftMismatch>> {
        let (position, fields) =
            line.trim().trim_matches('"').split_once(';').unwrap_or((line, ""));
        let game = self.starting_at(&self.parse(position, format)?)?;
        let fields = fields.split(';').map(str::trim);
        let is_count = |field: &&str| {
            field.starts_with(['D', 'd']) && field[1..].starts_with(char::is_numeric)
        };
        let mut wanted = fields.filter(is_count).map(read_count).collect::<Result<Vec<_>>>()?;
        if wanted.is_empty() {
            let message = "the line has no count to check; write them after the position, as in `;D1 20 ;D2 400`";
            return Err(Error::new(ErrorKind::Position, message));
        }
        wanted.retain(|count| count.0 <= depth);
        let counts = game.perft(wanted.iter().map(|count| count.0).max().unwrap_or(0))?;
        let compared = wanted.into_iter().map(|(depth, expected)| {
            let found = depth.checked_sub(1).map_or(1, |it| counts[it as usize]);
            PerftMismatch { depth, expected, found }
        });
        Ok(compared.filter(|it| it.expected != it.found).collect())
    }
}

/// The depth and the count of `D2 400`.
fn read_count(field: &str) -> Result<(u32, u64)> {
    let read = || {
        let (depth, count) = field[1..].split_once(|it: char| !it.is_ascii_digit())?;
        let count = parse_index(count.trim_start_matches([' ', '\t', ':', '='])).ok()?;
        Some((depth.parse().ok()?, count.try_into().ok()?))
    };
    read().ok_or_else(|| {
        let message =
            format!("cannot read {}; expected a depth and a count, as in `D2 400`", quoted(field));
        Error::new(ErrorKind::Position, message)
    })
}
