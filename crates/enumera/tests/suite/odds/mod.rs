//! Weights, chances, heat maps and weighted samples.

mod deck_lists;
mod formulas;
mod labelled_game;
mod language;
mod random;
pub mod samples;

use enumera::{BigRational, BigUint, Model, Space};

fn open(toml: &str) -> Space {
    Model::from_toml(toml).space().unwrap_or_else(|error| panic!("{error}\nin\n{toml}"))
}

fn built_in(name: &str) -> Space {
    Model::built_in(name).unwrap().space().unwrap()
}

fn ratio(part: impl Into<BigUint>, whole: impl Into<BigUint>) -> BigRational {
    BigRational::new(part.into().into(), whole.into().into())
}
