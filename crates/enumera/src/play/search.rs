//! Searches from positions of a game. The proving itself is in `enumera-play`.

use enumera_play::moves::packed::Images;
use enumera_play::moves::symmetry::proved_group;
use enumera_play::search::{Aim, Bounds, Edge, Halt, Prover, Scale, Task, Tree, cheapest};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::best::{Best, BestOptions, Proof, Proofs};
use super::game::Game;
use super::moves::Move;
use crate::base::budget::Budget;
use crate::{Error, ErrorKind, Position, Result, SolveOptions};

/// Proves the values of positions without solving the game. See [`Game::search`].
///
/// It keeps its table from one call to the next, within the memory limit.
pub struct Search {
    game: Game,
    options: BestOptions,
    prover: Prover,
}

impl Game {
    /// What a solution would say of one position, found by a search on the current rayon pool.
    ///
    /// ```
    /// use enumera::{BestOptions, Format, Model, Verdict};
    ///
    /// let space = Model::load("tinyhouse")?.space()?;
    /// let position = space.parse("1k2/4/2K1/4[PFUWpfuw] w", Format::Text)?;
    /// let best = space.game()?.best(&position, BestOptions::default())?;
    /// assert_eq!((best.proof.value, best.proof.distance), (Some(Verdict::Win), Some(5)));
    /// # Ok::<(), enumera::Error>(())
    /// ```
    pub fn best(&self, position: &Position, options: BestOptions) -> Result<Best> {
        self.search(options)?.best(position)
    }

    /// For many positions of a game without chance, for one or two players. It uses the declared
    /// symmetries that the rules and the steps show to hold.
    pub fn search(&self, options: BestOptions) -> Result<Search> {
        self.search_in_table(options, usize::MAX)
    }

    /// Tests keep the table to so few buckets that it overflows.
    #[doc(hidden)]
    pub fn search_in_table(&self, options: BestOptions, buckets: usize) -> Result<Search> {
        let refuse = |message: &str| Err(Error::new(ErrorKind::Model, message));
        match self.space().schema().players().len() {
            players @ 3.. => {
                return refuse(&format!(
                    "a search takes at most two players, and this game has {players}; `playtest` plays it"
                ));
            }
            _ if self.has_chance() => {
                return refuse(
                    "a search takes no game of chance; `solve` gives its expected values, and `playtest` plays it",
                );
            }
            _ if options.depth.is_some() && !self.has_verdicts() => {
                return refuse(
                    "a game of points or costs is searched to its end, so it takes no depth",
                );
            }
            _ => {}
        }
        let (interpreter, budget) = (self.interpreter(), self.budget());
        let (packed, group) = rayon::join(|| self.packed(), || proved_group(interpreter, &budget));
        let packed = packed?.clone();
        let images = Images::new(&packed.layout, &interpreter.definition.schema, &group?);
        let prover = Prover::new(Tree::new(packed, images), buckets, &budget)?;
        Ok(Search { game: self.clone(), options, prover })
    }
}

impl Search {
    /// The game that is searched.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The value of a position, with a best move and the best play to the end.
    pub fn best(&mut self, position: &Position) -> Result<Best> {
        let mut best = Best::default();
        let outcome = match self.game.has_costs() {
            true => self.find_cheapest(position, &mut best),
            false => match self.find_best(position, &mut best) {
                Err(Halt::TooDeep | Halt::TooManyPoints) => {
                    self.solve_for_points(position, &mut best)
                }
                outcome => outcome,
            },
        };
        best.stopped = stop_in(outcome)?;
        Ok(best)
    }

    /// The values of many positions, which the threads share out.
    pub fn prove(&mut self, positions: &[Position]) -> Result<Proofs> {
        if self.game.has_costs() {
            return self.prove_in_turn(positions);
        }
        let prepare = |(item, position)| -> Result<_> {
            let task = self.task(position).map_err(|halt| failure(halt).at_item(item))?;
            Ok((self.prover.tree.key(&task.words), task))
        };
        let prepared =
            Vec::from_par_iter(positions.par_iter().with_min_len(256).enumerate().map(prepare));
        let (mut tasks, mut classes, mut members) = (Vec::new(), FxHashMap::default(), Vec::new());
        for prepared in prepared {
            let (key, task) = prepared?;
            members.push(*classes.entry(key).or_insert_with(|| {
                tasks.push(task);
                tasks.len() - 1
            }));
        }
        let stopped =
            match self.prover.prove_all(&mut tasks, self.options.aim(), &self.game.budget()) {
                Err(Halt::TooDeep | Halt::TooManyPoints) => return self.prove_in_turn(positions),
                outcome => stop_in(outcome)?,
            };
        let proofs = members
            .into_iter()
            .map(|class| self.options.proof(self.prover.tree.scale, &tasks[class]));
        Ok(Proofs { proofs: proofs.collect(), stopped })
    }

    fn prove_in_turn(&mut self, positions: &[Position]) -> Result<Proofs> {
        let mut all = Proofs::default();
        for (item, position) in positions.iter().enumerate() {
            let best =
                if all.stopped.is_none() { self.best(position) } else { Ok(Best::default()) };
            let Best { proof, stopped, .. } = best.map_err(|error| error.at_item(item))?;
            all.proofs.push(proof);
            all.stopped = all.stopped.or(stopped);
        }
        Ok(all)
    }

    /// How many legal moves keep both the value and the distance. `None` if those are unknown.
    pub fn best_moves(&mut self, position: &Position) -> Result<Option<u32>> {
        let (budget, aim) =
            (self.game.budget(), Aim { needs_distance: true, ..self.options.aim() });
        let mut count = || {
            let mut task = self.task(position)?;
            self.prover.prove(&mut task, aim, &budget)?;
            if task.is_over || self.options.proof(Scale::Verdicts, &task).value.is_none() {
                return Ok(task.is_over.then_some(0));
            }
            let mut count = 0;
            for (mut child, edge) in self.prover.children(&task)? {
                count +=
                    u32::from(self.prover.reaches(&mut child, edge, task.bounds.low, &budget)?);
            }
            Ok(Some(count))
        };
        count().map_err(failure)
    }

    /// How many positions it has searched, over all calls.
    pub fn searched(&self) -> u64 {
        self.prover.searched()
    }

    fn task(&self, position: &Position) -> Result<Task, Halt> {
        self.prover.task(self.prover.tree.game.layout.pack(self.game.row_in_play(position)?))
    }

    fn find_best(&mut self, position: &Position, best: &mut Best) -> Result<(), Halt> {
        let (budget, scale) = (self.game.budget(), self.prover.tree.scale);
        let mut task = self.task(position)?;
        let outcome = self.prover.prove(&mut task, self.options.aim(), &budget);
        best.proof = self.options.proof(scale, &task);
        outcome?;
        let Proof { value, distance, expected, .. } = best.proof;
        if value.is_none() && expected.is_none() {
            return Ok(());
        }
        let (mut worth, mut line, mut met) =
            (task.bounds.low, Vec::<Move>::new(), FxHashSet::default());
        loop {
            let now = line.last().map_or(position, |made| &made.position);
            let Some((made, edge)) = self.move_worth(now, worth, &budget)? else { break };
            best.best_move.get_or_insert_with(|| made.clone());
            // Only a line of points can come back to a position, and then it has no end.
            if distance.is_none()
                && (expected.is_none() || !met.insert(made.position.row().to_vec()))
            {
                return Ok(());
            }
            worth = scale.after(worth, edge);
            line.push(made);
        }
        best.line = line;
        Ok(())
    }

    /// A move that is worth at least so much, as the position is. `None` if the game is over.
    fn move_worth(
        &mut self,
        position: &Position,
        worth: i32,
        budget: &Budget,
    ) -> Result<Option<(Move, Edge)>, Halt> {
        let (scale, mut options) = (self.prover.tree.scale, Vec::new());
        budget.check(0)?;
        for made in self.game.all_moves(position)? {
            let edge = Edge::new(made.again, made.outcomes[0].points)?;
            options.push((self.task(&made.position)?, edge, made));
        }
        // The search has usually left the proof of one in its table.
        options.sort_by_key(|(child, edge, _)| {
            let Bounds { low, high } = child.bounds;
            std::cmp::Reverse(scale.before(if edge.again { low } else { high }, *edge).min(worth))
        });
        let has_moves = !options.is_empty();
        for (mut child, edge, made) in options {
            if self.prover.reaches(&mut child, edge, worth, budget)? {
                return Ok(Some((made, edge)));
            }
        }
        if has_moves {
            Err(Error::internal("no move keeps a proven value").into())
        } else {
            Ok(None)
        }
    }

    /// For what the table cannot hold: points on cycles, and very many of them.
    fn solve_for_points(&self, position: &Position, best: &mut Best) -> Result<(), Halt> {
        let solution =
            self.game.starting_at(position)?.solve_expected(&SolveOptions::default().exact())?;
        let exact =
            solution.probe(position)?.exact.and_then(|it| i64::try_from(it.to_integer()).ok());
        let overflow = || Error::new(ErrorKind::Limit, "the points overflow 64 bits");
        best.proof.expected = Some(exact.ok_or_else(overflow)?);
        best.line = solution.line(position)?.into_iter().map(|(made, _)| made).collect();
        best.best_move = best.line.first().cloned();
        if let Some(last) = best.line.last()
            && !self.game.is_over(&last.position)?
        {
            best.line.clear();
        }
        Ok(())
    }

    fn find_cheapest(&mut self, position: &Position, best: &mut Best) -> Result<(), Halt> {
        let tree = &self.prover.tree;
        let start = tree.game.layout.pack(self.game.row_in_play(position)?);
        let Some(way) = cheapest(tree, &start, &self.game.budget())? else { return Ok(()) };
        best.proof.expected = way.last().map(|&(_, cost)| cost);
        for [(_, before), (key, cost)] in way.array_windows() {
            let is_next = |made: &Move| {
                made.outcomes[0].points == before - cost
                    && tree.key(&tree.game.layout.pack(made.position.row())) == *key
            };
            let now = best.line.last().map_or(position, |made| &made.position);
            let made = self.game.all_moves(now)?.into_iter().find(is_next);
            best.line.push(made.ok_or_else(|| Error::internal("a cheapest way lacks a move"))?);
        }
        best.best_move = best.line.first().cloned();
        Ok(())
    }
}

fn failure(halt: Halt) -> Error {
    match halt {
        Halt::Failed(error) => *error,
        _ => Error::new(ErrorKind::Limit, "the points pass a search's limit of 536,870,911"),
    }
}

/// A limit or an interruption only ends a search. Any other error is the caller's.
fn stop_in(outcome: Result<(), Halt>) -> Result<Option<Error>> {
    match outcome {
        Ok(()) => Ok(None),
        Err(Halt::Failed(error)) if error.is_stop() || error.is_out_of_memory() => Ok(Some(*error)),
        Err(halt) => Err(failure(halt)),
    }
}

impl std::fmt::Debug for Search {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Search").field("options", &self.options).finish_non_exhaustive()
    }
}
