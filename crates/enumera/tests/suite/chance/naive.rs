//! Expected values by their definition: every pair of strategies is valued in exact fractions, by
//! Gauss-Jordan elimination on the moves that the direct evaluator gives.

use enumera::{BigRational, Game, Position, Verdict};
use num_traits::{One, Zero};

/// A chance, the position that it leads to, and what the first player gains on the way.
pub type Link = (BigRational, usize, BigRational);

pub struct Table {
    pub positions: Vec<Position>,
    /// For each position, whether the first player moves, and the outcomes of each move.
    pub is_first: Vec<bool>,
    pub moves: Vec<Vec<Vec<Link>>>,
}

pub fn whole(number: i64) -> BigRational {
    BigRational::from_integer(number.into())
}

impl Table {
    pub fn new(game: &Game) -> Table {
        let positions = Vec::from_iter(game.space().list(..).unwrap());
        let is_first = Vec::from_iter(
            positions.iter().map(|it| game.player_to_move(it).unwrap() != Some("b")),
        );
        let moves = positions.iter().zip(&is_first).map(|(position, &is_first)| {
            let link = |it: &enumera::MoveOutcome| {
                let next = positions.iter().position(|other| *other == it.position).unwrap();
                (it.chance.clone(), next, whole(if is_first { it.points } else { -it.points }))
            };
            game.moves(position)
                .unwrap()
                .iter()
                .map(|made| made.outcomes.iter().map(link).collect())
                .collect()
        });
        Table { moves: moves.collect(), positions, is_first }
    }

    /// For the first player, the mean of the points and of the `ends` under a chain, in which endless
    /// play adds nothing. `None` if play can stay for ever on links with points.
    pub fn value_chain(chain: &[&[Link]], ends: &[BigRational]) -> Option<Vec<BigRational>> {
        let (len, reaches) = (chain.len(), reachability(chain));
        let is_endless = |from: usize| {
            !chain[from].is_empty() && (0..len).all(|to| !reaches[from][to] || reaches[to][from])
        };
        let mut rows = vec![vec![BigRational::zero(); len + 1]; len];
        for (from, row) in rows.iter_mut().enumerate() {
            row[from] = BigRational::one();
            if chain[from].is_empty() {
                row[len] = ends[from].clone();
            } else if !is_endless(from) {
                for (chance, to, points) in chain[from] {
                    row[*to] -= chance;
                    row[len] += chance * points;
                }
            } else if chain[from].iter().any(|link| !link.2.is_zero()) {
                return None;
            }
        }
        for pivot in 0..len {
            let own = Vec::from_iter(
                rows[pivot]
                    .iter()
                    .map(|it| if it.is_zero() { it.clone() } else { it / &rows[pivot][pivot] }),
            );
            for row in rows.iter_mut().filter(|row| !row[pivot].is_zero()) {
                let factor = row[pivot].clone();
                row.iter_mut()
                    .zip(&own)
                    .filter(|(_, own)| !own.is_zero())
                    .for_each(|(it, own)| *it -= &factor * own);
            }
            rows[pivot] = own;
        }
        Some(rows.into_iter().map(|mut row| row.remove(len)).collect())
    }

    /// Every way for one player to pick a move in each of their positions.
    fn strategies(&self, is_first: bool) -> Vec<Vec<usize>> {
        (0..self.moves.len()).fold(vec![Vec::new()], |all, position| {
            let picks = if self.is_first[position] == is_first {
                self.moves[position].len().max(1)
            } else {
                1
            };
            all.iter()
                .flat_map(|before| (0..picks).map(move |pick| [&before[..], &[pick]].concat()))
                .collect()
        })
    }

    fn chain(&self, first: &[usize], second: &[usize]) -> Vec<&[Link]> {
        (0..self.moves.len())
            .map(|at| self.moves[at].get(first[at] + second[at]).map_or(&[][..], |links| links))
            .collect()
    }

    /// What `expected` is in each position, or `None` if play can stay for ever among points.
    /// `score` gives the first player's lead where the game is over.
    pub fn solve(
        &self,
        game: &Game,
        score: impl Fn(usize) -> i64,
    ) -> Option<Vec<Option<BigRational>>> {
        let (len, has_opponent) = (self.positions.len(), self.is_first.contains(&false));
        let end = |at: usize| match (self.moves[at].is_empty(), game.has_points()) {
            (false, _) => whole(0),
            (true, true) => whole(score(at)),
            (true, false) => match game.result(&self.positions[at]).unwrap().unwrap() {
                Verdict::Win => whole(if self.is_first[at] { 1 } else { -1 }),
                Verdict::Loss if has_opponent => whole(if self.is_first[at] { -1 } else { 1 }),
                _ => whole(0),
            },
        };
        let ends = Vec::from_iter((0..len).map(end));
        let mut best = vec![None; len];
        for first in self.strategies(true) {
            let mut worst = vec![None::<BigRational>; len];
            for second in self.strategies(false) {
                let chain = self.chain(&first, &second);
                let values = if game.has_costs() {
                    costs(&chain, &ends)
                } else {
                    Table::value_chain(&chain, &ends)?.into_iter().map(Some).collect()
                };
                for (worst, value) in worst.iter_mut().zip(values) {
                    *worst = if worst.is_none() { value } else { worst.take().min(value) };
                }
            }
            best.iter_mut().zip(worst).for_each(|(best, worst)| *best = best.take().max(worst));
        }
        let for_mover = |(value, &is_first): (Option<BigRational>, &bool)| {
            let value = if is_first && !game.has_costs() { value? } else { -value? };
            Some(if has_opponent && !game.has_points() {
                (value + whole(1)) / whole(2)
            } else {
                value
            })
        };
        Some(best.into_iter().zip(&self.is_first).map(for_mover).collect())
    }
}

fn reachability(chain: &[&[Link]]) -> Vec<Vec<bool>> {
    let len = chain.len();
    let mut reaches = Vec::from_iter((0..len).map(|from| {
        Vec::from_iter((0..len).map(|to| to == from || chain[from].iter().any(|link| link.1 == to)))
    }));
    for via in 0..len {
        let onward = reaches[via].clone();
        reaches
            .iter_mut()
            .filter(|row| row[via])
            .for_each(|row| row.iter_mut().zip(&onward).for_each(|(own, more)| *own |= more));
    }
    reaches
}

/// The mean points from each position that is sure to reach a win.
fn costs(chain: &[&[Link]], wins: &[BigRational]) -> Vec<Option<BigRational>> {
    let (len, reaches) = (chain.len(), reachability(chain));
    let may_win = |from: usize| (0..len).any(|to| reaches[from][to] && wins[to].is_one());
    let is_sure = |from: usize| (0..len).all(|to| !reaches[from][to] || may_win(to));
    let kept = Vec::from_iter((0..len).map(|at| if is_sure(at) { chain[at] } else { &[] }));
    let values = Table::value_chain(&kept, &vec![whole(0); len]).unwrap();
    values.into_iter().enumerate().map(|(at, value)| is_sure(at).then_some(value)).collect()
}
