//! Closes in on a part's values from both sides (interval iteration). Every sweep leaves true bounds.
//!
//! Where players can stall, a bound would keep itself up for ever, so [`Levels`] lowers it to what
//! the exits allow. Points within the part leave no bounds to start from. Those are found first, by
//! giving each move a bonus: once a sweep adds less than the bonus, the values are above the true ones.

use super::graph::{EndComponents, Graph, NONE};
use super::levels::Levels;
use crate::base::cpu::prefetch;
use crate::expectation::numbers::{Bounds, Mean};
use crate::zeroed::AHEAD;

/// The numbers of a part's moves, for the player who wants the value high.
pub struct FloatMoves {
    /// For each link.
    pub chances: Vec<f64>,
    /// For each move, the mean of its points and of the values of its exits.
    pub rewards: Vec<Bounds>,
    /// Holds the points and the value of every exit, taken together.
    pub exits: Bounds,
}

pub struct Sweeps<'a> {
    graph: &'a Graph,
    numbers: FloatMoves,
    /// In a puzzle with costs, endless play is worst. Otherwise it is worth 0.
    has_costs: bool,
    stalls: Levels,
    /// The states of each end component.
    components: Vec<Vec<u32>>,
    values: Vec<Bounds>,
    /// Until the values are known to be bounds.
    bonus: Option<f64>,
    settled: Vec<(usize, f64)>,
}

impl<'a> Sweeps<'a> {
    /// `ends` has the end components whose moves have no points.
    pub fn new(
        graph: &'a Graph,
        numbers: FloatMoves,
        ends: EndComponents,
        has_costs: bool,
    ) -> Self {
        let mut states = Vec::from_iter(
            (0..graph.states() as u32).filter(|&it| ends.component[it as usize] != NONE),
        );
        states.sort_by_key(|&state| ends.component[state as usize]);
        let is_together =
            |a: &u32, b: &u32| ends.component[*a as usize] == ends.component[*b as usize];
        let components = states.chunk_by(is_together).map(<[u32]>::to_vec).collect();
        let largest = numbers.rewards.iter().fold(1.0, |most, it| it.high.max(-it.low).max(most));
        let bonus = graph.moves.iter().any(|made| made.has_points).then_some(largest / 1024.0);
        let start =
            if has_costs { numbers.exits } else { numbers.exits.hull(Bounds::exactly(0.0)) };
        Self {
            graph,
            has_costs,
            stalls: Levels::new(graph, states, ends.stays),
            components,
            values: vec![start; graph.states()],
            numbers,
            bonus,
            settled: Vec::new(),
        }
    }

    /// `None` while no bounds are known.
    pub fn bounds(&self) -> Option<&[Bounds]> {
        self.bonus.is_none().then_some(&self.values[..])
    }

    /// Takes in bounds that were found in another way.
    pub fn learn(&mut self, bounds: &[Bounds]) {
        let is_known = self.bonus.take().is_none();
        for (value, &other) in self.values.iter_mut().zip(bounds) {
            *value = if is_known { value.within(other) } else { other };
        }
    }

    /// For each state, the move that looks best so far.
    pub fn strategy(&self) -> Vec<u32> {
        let best = |state: usize| {
            let merit =
                |&made: &usize| self.worth(made).negated_unless(self.graph.is_max[state]).low;
            let best = self.graph.moves_of(state).max_by(|a, b| merit(a).total_cmp(&merit(b)));
            best.map_or(NONE, |made| made as u32)
        };
        (0..self.graph.states()).map(best).collect()
    }

    /// False if it has changed nothing.
    pub fn sweep(&mut self) -> bool {
        if let Some(bonus) = self.bonus {
            self.bonus = self.bonus.filter(|_| self.widen(bonus) > bonus / 2.0);
            return true;
        }
        let mut has_changed = false;
        for state in 0..self.values.len() {
            let (old, new) = (self.values[state], self.best(state));
            self.values[state] = old.within(new);
            has_changed |= (new.low > old.low) | (new.high < old.high);
        }
        if !self.components.is_empty() {
            has_changed |= self.deflate(true);
            has_changed |= !self.has_costs && self.deflate(false);
        }
        has_changed
    }

    #[inline(always)]
    fn worth(&self, made: usize) -> Bounds {
        worth(self.graph, &self.numbers, &self.values, made)
    }

    #[inline(always)]
    fn best(&self, state: usize) -> Bounds {
        let worths = self.graph.moves_of(state).map(|made| self.worth(made));
        match self.graph.is_max[state] {
            true => worths.fold(Bounds::exactly(f64::NEG_INFINITY), Bounds::max),
            false => worths.fold(Bounds::exactly(f64::INFINITY), Bounds::min),
        }
    }

    /// Lowers what one player can hope for within end components.
    fn deflate(&mut self, is_max: bool) -> bool {
        let Self { graph, numbers, stalls, values, settled, .. } = self;
        let floor = if self.has_costs { f64::NEG_INFINITY } else { 0.0 };
        let level_of = |made: usize, outcome: Option<f64>| {
            let own = worth(graph, numbers, values, made).negated_unless(is_max).high;
            outcome.map_or(own, |level| level.min(own))
        };
        stalls.settle(graph, is_max, floor, level_of, settled);
        if settled.len() < stalls.states.len() {
            settled.sort_unstable_by_key(|&(state, _)| state);
            let is_left = |state: &usize| settled.binary_search_by_key(state, |it| it.0).is_err();
            let left = Vec::from_iter(stalls.states.iter().map(|&it| it as usize).filter(is_left));
            settled.extend(left.into_iter().map(|state| (state, floor)));
        }
        let mut has_changed = false;
        for &(state, high) in &*settled {
            let cap = Bounds { high, ..Bounds::UNKNOWN }.negated_unless(is_max);
            let new = values[state].within(cap);
            has_changed |= std::mem::replace(&mut values[state], new) != new;
        }
        has_changed
    }

    /// A sweep with a bonus, in which an end component counts as one state whose exits all belong to
    /// the side that the bound favours. Gives the most by which a value has widened.
    fn widen(&mut self, bonus: f64) -> f64 {
        let (mut most, has_costs, exits) = (0.0f64, self.has_costs, self.numbers.exits);
        let mut update = |value: &mut Bounds, new: Bounds| {
            // Costs only lower a value, so none is above the best exit.
            let high = if has_costs { exits.high } else { new.high + bonus };
            let new = Bounds { low: new.low - bonus, high };
            most = most.max(value.low - new.low).max(new.high - value.high);
            *value = new;
        };
        for state in 0..self.values.len() {
            if has_costs || !self.graph.moves_of(state).any(|made| self.stalls.stays[made]) {
                let new = self.best(state);
                update(&mut self.values[state], new);
            }
        }
        for states in self.components.iter().filter(|_| !has_costs) {
            let moves = states.iter().flat_map(|&state| self.graph.moves_of(state as usize));
            let exits = moves.filter(|&made| !self.stalls.stays[made]).map(|made| self.worth(made));
            let new = exits.fold(Bounds::exactly(0.0), Bounds::hull);
            states.iter().for_each(|&state| update(&mut self.values[state as usize], new));
        }
        most
    }
}

#[inline(always)]
fn worth(graph: &Graph, numbers: &FloatMoves, values: &[Bounds], made: usize) -> Bounds {
    let links = graph.links_of(made);
    // In a large part nearly every value misses the cache, and the links come in order.
    let look_ahead = |link: usize| {
        let later = graph.targets.get(link + AHEAD).copied().unwrap_or(0);
        prefetch(values.as_ptr().wrapping_add(later as usize));
    };
    if links.is_empty() {
        return numbers.rewards[made];
    } else if links.len() == 1 && !graph.moves[made].leaves && !graph.moves[made].has_points {
        look_ahead(links.start);
        return values[graph.targets[links.start] as usize];
    }
    let mut mean = Mean::default();
    mean.add(1.0, numbers.rewards[made]);
    let each = numbers.chances[links.clone()].iter().zip(&graph.targets[links.clone()]);
    for (link, (&chance, &target)) in links.zip(each) {
        look_ahead(link);
        mean.add(chance, values[target as usize]);
    }
    mean.bounds()
}
