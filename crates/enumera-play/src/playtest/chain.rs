//! A Markov chain with exact chances, and the two kinds of sum over its paths.

use num_rational::BigRational;
use num_traits::{One, Zero};

use crate::expectation::components::strong_components;
use crate::expectation::elimination::{self, Equation};
use crate::expectation::numbers::Real;
use crate::expectation::work::{Halt, Work};

/// For each state, its links with their chances. One with none is an end.
pub type Links = Vec<Vec<(u32, BigRational)>>;

pub struct Chain {
    pub links: Links,
    /// For each state, whether play that has come there never ends.
    pub is_endless: Vec<bool>,
    /// The states of each strong component, the last in play first.
    components: Vec<Vec<u32>>,
    /// For each state, its component and its place in that.
    places: Vec<(u32, u32)>,
}

impl Chain {
    pub fn new(links: Links) -> Chain {
        let numbers =
            strong_components(links.len(), |state| links[state as usize].iter().map(|link| link.0));
        let (mut components, mut places) = (Vec::<Vec<u32>>::new(), Vec::new());
        for (state, &number) in (0..).zip(&numbers) {
            components.resize(components.len().max(number as usize + 1), Vec::new());
            places.push((number, components[number as usize].len() as u32));
            components[number as usize].push(state);
        }
        let stays = |&state: &u32| {
            let own = &links[state as usize];
            !own.is_empty()
                && own.iter().all(|link| numbers[link.0 as usize] == numbers[state as usize])
        };
        let is_closed = Vec::from_iter(components.iter().map(|states| states.iter().all(stays)));
        let is_endless = numbers.iter().map(|&number| is_closed[number as usize]).collect();
        Chain { links, is_endless, components, places }
    }

    /// For each state, the mean sum of the `rewards` of the states from there on, up to an endless one.
    pub fn sums_ahead(
        &self,
        rewards: Vec<BigRational>,
        work: &mut Work,
    ) -> Result<Vec<BigRational>, Halt> {
        self.solve(&self.links, self.components.iter(), rewards, work)
    }

    /// For each state, how often it is met on average, if play begins in each with these chances. For
    /// an endless state, that counts only the coming in.
    pub fn visits(
        &self,
        starts: Vec<BigRational>,
        work: &mut Work,
    ) -> Result<Vec<BigRational>, Halt> {
        let mut entering = vec![Vec::new(); self.links.len()];
        for (state, links) in
            (0..).zip(&self.links).filter(|&(state, _)| !self.is_endless[state as usize])
        {
            links.iter().for_each(|(target, chance)| {
                entering[*target as usize].push((state, chance.clone()))
            });
        }
        self.solve(&entering, self.components.iter().rev(), starts, work)
    }

    /// Adds to each of `values` the others, as the links weigh them.
    fn solve<'a>(
        &self,
        links: &Links,
        components: impl Iterator<Item = &'a Vec<u32>>,
        mut values: Vec<BigRational>,
        work: &mut Work,
    ) -> Result<Vec<BigRational>, Halt> {
        for states in components {
            let mut equations = Vec::new();
            for &state in states {
                let reward = std::mem::take(&mut values[state as usize]);
                let mut equation = Equation { links: Vec::new(), leak: BigRational::one(), reward };
                for (target, chance) in &links[state as usize] {
                    let ((component, place), value) =
                        (self.places[*target as usize], &values[*target as usize]);
                    if component == self.places[state as usize].0 {
                        equation.leak -= chance;
                        equation.links.push((place, chance.clone()));
                    } else if !value.is_zero() {
                        equation.reward = chance.times(value).plus(&equation.reward);
                    }
                    work.spend(equation.reward.work())?;
                }
                equations.push(equation);
            }
            let solved = match equations.iter().all(|equation| equation.links.is_empty()) {
                true => equations.into_iter().map(|equation| equation.reward).collect(),
                false => elimination::solve(equations, work)?.values,
            };
            for (&state, value) in states.iter().zip(solved) {
                work.bytes += 8 * value.words();
                values[state as usize] = value;
            }
        }
        Ok(values)
    }
}
