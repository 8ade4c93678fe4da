//! Turns a part's approximate solution into proven bounds.
//!
//! Fix a strategy of the player who wants the value low, and merge each end component that is left
//! into one state. Any values that no move can raise are then upper bounds. To find some, the merged
//! game is solved with a tiny bonus on each move, and they are checked with rounding against them.
//! The proof rests on that check alone, not on how the strategy or the values were found.

use super::graph::{Graph, NONE};
use super::strategies::Subgame;
use crate::expectation::numbers::{Double, Real};
use crate::expectation::work::{Halt, Work};

/// The bonus, as a share of the largest number in the game. It must outweigh what counts as a tie.
const BONUS: f64 = 16.0 * Double::TOLERANCE;

/// Upper bounds on the values. The rewards must be upper bounds themselves. `strategy` is a guess,
/// and is improved.
pub fn upper_bounds(
    game: &Subgame<Double>,
    strategy: &mut [u32],
    work: &mut Work,
) -> Result<Vec<f64>, Halt> {
    let values = game.optimise(false, strategy, work)?;
    let (mut merged, classes) = merge(game, strategy);
    let sizes = values.iter().chain(&game.rewards).map(|number| number.rounded().abs());
    let bonus = Double::float(BONUS * sizes.fold(1.0, f64::max));

    let mut guesses = vec![Double::default(); merged.graph.states()];
    classes.iter().zip(&values).for_each(|(&class, &value)| guesses[class as usize] = value);
    let best = |class: usize| {
        let worths =
            merged.graph.moves_of(class).map(|made| (merged.worth(made, &guesses).rounded(), made));
        worths.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(NONE, |best| best.1 as u32)
    };
    let mut guess = Vec::from_iter((0..guesses.len()).map(best));
    merged.graph.make_proper(&mut guess);
    if guess.contains(&NONE) {
        return Err(Halt::GaveUp);
    }

    let raised = merged.rewards.iter().map(|reward| reward.plus(&bonus)).collect();
    let rewards = std::mem::replace(&mut merged.rewards, raised);
    let bounds = merged.optimise(true, &mut guess, work)?;
    merged.rewards = rewards;
    if !(0..merged.rewards.len()).all(|made| is_below(&merged, made, &bounds)) {
        return Err(Halt::GaveUp);
    }
    Ok(classes.iter().map(|&class| bounds[class as usize].rounded_up()).collect())
}

/// Whether a move is surely worth less than the bound of its state. It is not if any number is NaN.
fn is_below(game: &Subgame<Double>, made: usize, bounds: &[Double]) -> bool {
    let targets = game.graph.targets_of(made);
    let largest = targets.iter().map(|&it| bounds[it as usize].rounded().abs()).fold(1.0, f64::max);
    let size = largest + game.rewards[made].rounded().abs();
    // The chances add up to 1 at most, and a double-double's sum errs by a sixteenth of `ROUNDING`.
    let slack = size * Double::ROUNDING * (2.0 + targets.len() as f64 / 8.0);
    game.worth(made, bounds).plus(&Double::float(slack))
        < bounds[game.graph.moves[made].state as usize]
}

/// The game that is left to the player who wants the value high, and each state's class in it.
fn merge(game: &Subgame<Double>, strategy: &[u32]) -> (Subgame<Double>, Vec<u32>) {
    let graph = &game.graph;
    let is_allowed = |made: usize| {
        let state = graph.moves[made].state as usize;
        graph.is_max[state] || strategy[state] == made as u32
    };
    let ends = graph.end_components(|made| is_allowed(made) && !graph.moves[made].has_points);
    let (mut members, mut of_component) = (Vec::<Vec<usize>>::new(), vec![NONE; graph.states()]);
    let mut classes = Vec::with_capacity(graph.states());
    for (state, &component) in ends.component.iter().enumerate() {
        let mut class = members.len() as u32;
        match of_component.get_mut(component as usize) {
            Some(known) if *known != NONE => class = *known,
            Some(unknown) => *unknown = class,
            None => {}
        }
        members.resize(members.len().max(class as usize + 1), Vec::new());
        members[class as usize].push(state);
        classes.push(class);
    }
    let (chances, leaks, rewards) = Default::default();
    let mut merged = Subgame { graph: Graph::new(), chances, leaks, rewards, may_stall: false };
    for states in &members {
        let moves = states.iter().flat_map(|&state| graph.moves_of(state));
        for made in moves.filter(|&made| is_allowed(made) && !ends.stays[made]) {
            merged
                .graph
                .targets
                .extend(graph.targets_of(made).iter().map(|&it| classes[it as usize]));
            merged.graph.end_move(graph.moves[made].leaves, graph.moves[made].has_points);
            merged.chances.extend(&game.chances[graph.links_of(made)]);
            merged.leaks.push(game.leaks[made]);
            merged.rewards.push(game.rewards[made]);
        }
        // To stay for ever is one more way out.
        if game.may_stall && ends.component[states[0]] != NONE {
            merged.graph.end_move(true, false);
            merged.leaks.push(Double::whole(1));
            merged.rewards.push(Double::whole(0));
        }
        merged.graph.end_state(true);
    }
    (merged, classes)
}
