//! A solver with no index, circuit or backward move: it asks the direct evaluator for the moves of
//! each position, and applies the definitions until nothing changes.

use std::collections::HashMap;

use enumera::{Game, Position, Verdict};

pub type NaiveScore = (Verdict, Option<u32>);

pub struct NaiveSolution {
    pub positions: Vec<Position>,
    pub depths: Vec<usize>,
    /// Each move's target, and whether the same player moves there.
    pub moves: Vec<Vec<(usize, bool)>>,
    pub scores: Vec<NaiveScore>,
}

pub fn solve(game: &Game, starts: Vec<Position>) -> NaiveSolution {
    let mut numbers: HashMap<Position, usize> = starts.iter().cloned().zip(0..).collect();
    let (mut depths, mut positions) = (vec![0; starts.len()], starts);
    let (mut moves, mut scores) = (Vec::new(), Vec::new());
    while let Some(position) = positions.get(moves.len()).cloned() {
        let depth = depths[moves.len()] + 1;
        let own = game.moves(&position).unwrap().into_iter().map(|made| {
            let number = *numbers.entry(made.position.clone()).or_insert(positions.len());
            if number == positions.len() {
                positions.push(made.position);
                depths.push(depth);
            }
            (number, made.again)
        });
        let own: Vec<_> = own.collect();
        let result = own.is_empty().then(|| game.result(&position).unwrap().unwrap());
        scores.push(
            result
                .filter(|&result| result != Verdict::Draw)
                .map_or((Verdict::Draw, None), |result| (result, Some(0))),
        );
        moves.push(own);
    }
    for distance in 1.. {
        let before = scores.clone();
        for (score, moves) in scores.iter_mut().zip(&moves).filter(|(score, _)| score.1.is_none()) {
            let for_mover = |&(target, again): &(usize, bool)| match (before[target].0, again) {
                (Verdict::Win, false) => Verdict::Loss,
                (Verdict::Loss, false) => Verdict::Win,
                (verdict, _) => verdict,
            };
            if let Some(best @ (Verdict::Win | Verdict::Loss)) = moves.iter().map(for_mover).max() {
                *score = (best, Some(distance));
            }
        }
        if scores == before {
            break;
        }
    }
    NaiveSolution { positions, depths, moves, scores }
}

impl NaiveSolution {
    /// Whether some positions remain once all that lead only to the end are taken away.
    pub fn has_cycle(&self) -> bool {
        let mut ends = vec![false; self.moves.len()];
        loop {
            let next = Vec::from_iter(self.moves.iter().map(|own| own.iter().all(|it| ends[it.0])));
            if next == ends {
                return ends.contains(&false);
            }
            ends = next;
        }
    }

    pub fn perft(&self, depth: usize) -> (Vec<u64>, Vec<u64>) {
        let mut lines: Vec<u64> = self.depths.iter().map(|&depth| u64::from(depth == 0)).collect();
        let counts = (0..depth).map(|_| {
            let mut next = vec![0; lines.len()];
            for (count, moves) in lines.iter().zip(&self.moves) {
                moves.iter().for_each(|&(target, _)| next[target] += count);
            }
            lines = next;
            (lines.iter().sum::<u64>(), lines.iter().filter(|&&count| count > 0).count() as u64)
        });
        counts.collect()
    }
}
