//! Counts the lines of play of a small tree, which is over before a circuit could be built.

use super::{MoveList, PackedGame};

/// A circuit takes about as long to build as it takes to list so many moves.
const MOST_MOVES: u64 = 4_000_000;

impl PackedGame {
    /// How many lines there are of each length from 1 to `depth`. `None` if they are many, or a
    /// position is declined. The game has no chance.
    pub fn perft_briefly(&self, starts: Vec<u64>, depth: usize) -> Option<Vec<u64>> {
        let (width, mut list) = (self.layout.width(), MoveList::default());
        let (mut layer, mut counts, mut listed) = (starts, Vec::new(), 0);
        while counts.len() < depth {
            let (mut next, mut count, mut moves) = (Vec::new(), 0, Vec::new());
            for words in layer.chunks(width) {
                let player = self.player(words).ok()?;
                if self.ending(words, player, false).ok()?.is_some() {
                    continue;
                }
                self.list_moves(words, player, &mut list).ok()?;
                moves.clear();
                moves.extend(0..list.outcomes.len());
                let identity = |&at: &usize| (list.position(at, width), list.outcomes[at].points);
                moves.sort_unstable_by_key(identity);
                moves.dedup_by(|a, b| identity(a) == identity(b));
                count += moves.len() as u64;
                if listed + count > MOST_MOVES {
                    return None;
                }
                if counts.len() + 1 < depth {
                    next.extend(moves.iter().flat_map(|&at| list.position(at, width)));
                }
            }
            // Where the tree grows as it has, the rest of it would be too large.
            let growth = count / (layer.len() / width).max(1) as u64;
            let left = u32::try_from(depth - counts.len() - 1).unwrap_or(u32::MAX);
            if count.saturating_mul(growth.saturating_pow(left)) > MOST_MOVES {
                return None;
            }
            counts.push(count);
            (layer, listed) = (next, listed + count);
        }
        Some(counts)
    }
}
