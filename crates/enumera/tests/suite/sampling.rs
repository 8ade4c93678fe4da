//! Samples are uniform, and depend on the seed and their number alone.

use std::collections::{HashMap, HashSet};

use enumera::{ErrorKind, Model, Position, Space};
use statrs::distribution::{ChiSquared, ContinuousCDF};

fn space(name: &str) -> Space {
    Model::built_in(name).unwrap().space().unwrap()
}

/// The chance of counts at least this uneven, if all `kinds` are equally likely.
fn p_value(samples: impl Iterator<Item = Position>, kinds: usize) -> f64 {
    let mut counts = HashMap::<_, f64>::new();
    samples.for_each(|sample| *counts.entry(sample).or_default() += 1.0);
    assert_eq!(counts.len(), kinds);
    let expected = counts.values().sum::<f64>() / kinds as f64;
    let statistic = counts.values().map(|count| (count - expected).powi(2) / expected).sum();
    ChiSquared::new(kinds as f64 - 1.0).unwrap().sf(statistic)
}

fn assert_uniform(model: Model, kinds: usize) {
    let samples = model.space().unwrap().sample(60 * kinds, 5).unwrap();
    let p = p_value(samples.into_iter(), kinds);
    assert!((0.001..0.999).contains(&p), "p = {p}");
}

#[test]
fn positions_pass_a_chi_square_test() {
    assert_uniform(Model::built_in("chess960").unwrap(), 960);
    assert_uniform(Model::built_in("tic-tac-toe").unwrap(), 5478);
}

#[test]
fn classes_pass_a_chi_square_test() {
    assert_uniform(Model::built_in("tic-tac-toe").unwrap().up_to("all"), 765);
    assert_uniform(Model::built_in("necklace").unwrap().up_to("all"), 122);
}

#[test]
fn the_test_catches_the_representatives_of_plain_samples() {
    let classes = Model::built_in("tic-tac-toe").unwrap().up_to("all").space().unwrap();
    let samples = space("tic-tac-toe").sample(100 * 765, 5).unwrap();
    let biased = samples.iter().map(|sample| classes.canonical(sample).unwrap().position);
    assert!(p_value(biased, 765) < 1e-9);
}

#[test]
fn a_sample_is_the_same_in_any_batch() {
    for name in ["tinyhouse", "bridge"] {
        let sampler = space(name).sampler(9).unwrap();
        let alone: Vec<_> = (0..700).map(|number| sampler.get(number).unwrap()).collect();
        let mut batch = Vec::new();
        sampler.fill(13..700, &mut batch).unwrap();
        assert!(batch == alone[13..], "{name}");
        assert_ne!(space(name).sampler(10).unwrap().get(0).unwrap(), alone[0]);
    }
}

#[test]
fn distinct_samples_are_the_stream_without_its_repeats() {
    let space = space("chess960");
    let sampler = space.sampler(3).unwrap();
    let distinct: Vec<_> = sampler.distinct(960).unwrap().map(Result::unwrap).collect();
    let (mut stream, mut seen) = (space.sample(30_000, 3).unwrap(), HashSet::new());
    stream.retain(|position| seen.insert(position.clone()));
    assert!(distinct.len() == 960 && distinct == stream);
    assert_eq!(sampler.distinct(961).err().map(|error| error.kind()), Some(ErrorKind::Index));
}
