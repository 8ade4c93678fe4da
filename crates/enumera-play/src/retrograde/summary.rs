//! What a solution adds up to.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::base::budget::Budget;
use crate::numbering::ABSENT;
use crate::retrograde::discovered::Discovered;
use crate::retrograde::table::TableEntry;
use crate::retrograde::{Context, Retrograde};
use crate::score::{Score, Verdict};

/// The positions, or classes, of a solution by their value for the player to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// All of them.
    pub count: u64,
    /// Those that are won.
    pub wins: u64,
    /// Those that are drawn.
    pub draws: u64,
    /// Those that are lost.
    pub losses: u64,
    /// The greatest distance of a win, or 0 if there is none or the solution has no distances.
    pub longest_win: u32,
    /// The greatest distance of a loss, likewise.
    pub longest_loss: u32,
    /// The start's score, if there is exactly one start.
    pub start: Option<Score>,
    /// The positions in which play goes on, whatever conditions were added.
    pub unfinished: u64,
    /// How many moves those have in all.
    pub moves: u64,
}

impl Summary {
    /// Of a finished search's range. `starts` are words.
    pub fn of(
        found: Discovered,
        search: &Retrograde,
        context: Context,
        starts: &[u64],
        budget: &Budget,
    ) -> Result<Summary> {
        let score = |number: u64| search.table.as_ref()?.get(number - search.range.start).score();
        let mut summary = Summary {
            unfinished: search.progress.unfinished,
            moves: search.progress.moves,
            ..Summary::default()
        };
        let tally = |numbers: &[u64], _: &[u64]| {
            let mut part = Summary::default();
            numbers.iter().filter_map(|&number| score(number)).for_each(|score| part.note(score));
            Ok(part)
        };
        found.visit(false, budget, tally, |part| {
            summary.add(part);
            Ok(())
        })?;
        let mut numbers = Vec::new();
        context.numbering.find(starts, context.width, &mut numbers)?;
        numbers.dedup();
        if let [start] = numbers[..] {
            summary.start =
                (start != ABSENT && search.range.contains(&start)).then(|| score(start)).flatten();
        }
        Ok(summary)
    }

    #[doc(hidden)]
    pub fn keeping_distances(self, has_distances: bool) -> Summary {
        let start = self.start.map(|start| start.keeping_distance(has_distances));
        if has_distances {
            self
        } else {
            Summary { longest_win: 0, longest_loss: 0, start, ..self }
        }
    }

    #[inline]
    fn note(&mut self, Score { value, distance }: Score) {
        let (is_won, is_lost, distance) =
            (value == Verdict::Win, value == Verdict::Loss, distance.unwrap_or(0));
        self.count += 1;
        self.wins += u64::from(is_won);
        self.losses += u64::from(is_lost);
        self.draws += u64::from(value == Verdict::Draw);
        self.longest_win = self.longest_win.max(distance * u32::from(is_won));
        self.longest_loss = self.longest_loss.max(distance * u32::from(is_lost));
    }

    pub fn add(&mut self, other: Summary) {
        *self = Summary {
            count: self.count + other.count,
            wins: self.wins + other.wins,
            draws: self.draws + other.draws,
            losses: self.losses + other.losses,
            longest_win: self.longest_win.max(other.longest_win),
            longest_loss: self.longest_loss.max(other.longest_loss),
            start: self.start.or(other.start),
            unfinished: self.unfinished + other.unfinished,
            moves: self.moves + other.moves,
        };
    }
}

/// A summary in a solution's header. **Frozen**: every later release reads this.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct StoredSummary {
    wins: u64,
    draws: u64,
    losses: u64,
    longest_win: u32,
    longest_loss: u32,
    /// A `TableEntry`.
    start: u32,
    unfinished: u64,
    moves: u64,
}

impl From<Summary> for StoredSummary {
    fn from(summary: Summary) -> Self {
        let Summary { wins, draws, losses, longest_win, longest_loss, unfinished, moves, .. } =
            summary;
        let start = summary.start.map_or(TableEntry::ABSENT, |score| {
            TableEntry::decided(score.value, score.distance.unwrap_or(0))
        });
        Self { wins, draws, losses, longest_win, longest_loss, start: start.0, unfinished, moves }
    }
}

impl From<StoredSummary> for Summary {
    fn from(stored: StoredSummary) -> Self {
        let StoredSummary {
            wins, draws, losses, longest_win, longest_loss, unfinished, moves, ..
        } = stored;
        let count = wins.saturating_add(draws).saturating_add(losses);
        let start = TableEntry(stored.start).score();
        Self { count, wins, draws, losses, longest_win, longest_loss, start, unfinished, moves }
    }
}
