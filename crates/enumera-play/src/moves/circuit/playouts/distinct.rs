//! Shows which ways exclude one another, and which lead to different positions.
//!
//! Ways that end in the same position are one move, and must not be drawn twice as often. What is
//! known on each way is spread through the circuit in both directions, for 64 ways at a time.

use super::planes::Changes;
use crate::moves::circuit::gates::{Gate, Signal};
use crate::moves::circuit::tracer::Tracer;

const MOST_PASSES: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    MayAgree,
    /// Wherever both can be taken.
    Differ,
    Exclusive,
}

/// For each gate, the ways on which it is known to be off, and those on which it is on.
struct Known(Vec<[u64; 2]>);

impl Known {
    fn on(&self, signal: Signal) -> u64 {
        self.0[signal.gate()][usize::from(!signal.is_inverted())]
    }

    /// Whether that is news.
    fn learn(&mut self, signal: Signal, ways: u64) -> bool {
        let known = &mut self.0[signal.gate()][usize::from(!signal.is_inverted())];
        std::mem::replace(known, *known | ways) & ways != ways
    }

    fn new(tracer: &Tracer, guards: impl Iterator<Item = Signal>) -> Known {
        let mut known = Known(vec![[0; 2]; tracer.gates.len()]);
        known.learn(Signal::ON, u64::MAX);
        tracer.premises.signals().for_each(|premise| _ = known.learn(premise, u64::MAX));
        guards.enumerate().for_each(|(way, guard)| _ = known.learn(guard, 1 << way));
        for pass in 0..MOST_PASSES {
            let (gates, mut has_news) = (tracer.gates.len(), false);
            for gate in (0..gates).map(|at| if pass % 2 == 0 { gates - 1 - at } else { at }) {
                let own = Signal::of_gate(gate);
                let (on, off) = (known.on(own), known.on(!own));
                match tracer.gates.gate(gate) {
                    Gate::And(a, b) => {
                        let (has_a, has_b) = (known.on(a), known.on(b));
                        let lacks_one = known.on(!a) | known.on(!b);
                        let news = [
                            (own, has_a & has_b),
                            (!own, lacks_one),
                            (a, on),
                            (b, on),
                            (!a, off & has_b),
                            (!b, off & has_a),
                        ];
                        news.into_iter()
                            .for_each(|(signal, ways)| has_news |= known.learn(signal, ways));
                    }
                    _ => {
                        let rivals =
                            tracer.premises.rivals.get(gate).into_iter().flat_map(|it| it.iter());
                        rivals
                            .filter(|&&it| it != own)
                            .for_each(|&it| has_news |= known.learn(!it, on));
                    }
                }
            }
            if !has_news {
                break;
            }
        }
        known
    }
}

/// For each two ways, given by their guards and changes.
pub fn relations(tracer: &Tracer, ways: &[(Signal, &Changes)]) -> Vec<Vec<Relation>> {
    let mut all = vec![vec![Relation::MayAgree; ways.len()]; ways.len()];
    for (first, some) in (0..).step_by(64).zip(ways.chunks(64)) {
        let known = Known::new(tracer, some.iter().map(|way| way.0));
        for (at, &(_, changes)) in some.iter().enumerate() {
            let is_on = |signal: Signal| known.on(signal) >> at & 1 == 1;
            for (other, &(guard, theirs)) in ways.iter().enumerate() {
                let differs = |(plane, &own): (&Signal, &Signal)| {
                    let other = theirs.get(plane).copied().unwrap_or(*plane);
                    own == !other || is_on(own) && is_on(!other) || is_on(!own) && is_on(other)
                };
                let relation = match is_on(!guard) {
                    true => Relation::Exclusive,
                    false if changes.iter().any(differs) => Relation::Differ,
                    false => Relation::MayAgree,
                };
                let relation = relation.max(all[first + at][other]);
                (all[first + at][other], all[other][first + at]) = (relation, relation);
            }
        }
    }
    all
}
