//! Weighted samples, and samples with a test.

use std::collections::BTreeMap;
use std::time::Duration;

use enumera::{ErrorKind, Limits, Model, Position, Sampler, Setting, Space};
use sha2::{Digest, Sha256};

use super::{built_in, open};
use crate::random_model::Row;
use crate::tunings;

fn first(sampler: &Sampler, n: u64) -> Vec<Position> {
    let mut positions = Vec::new();
    sampler.fill(0..n, &mut positions).unwrap();
    positions
}

/// Pearson's statistic may lie seven standard deviations above its mean, and some more for few rows.
pub fn assert_frequencies(space: &Space, deals: &BTreeMap<Row, u64>, seed: u64, title: &str) {
    let total: u64 = deals.values().sum();
    let samples = (4 * total).max(2000);
    let mut seen = BTreeMap::<Row, u64>::new();
    for position in first(&space.weighted_sampler(seed).unwrap(), samples) {
        assert!(deals.contains_key(position.row()), "{position} is outside the space, {title}");
        *seen.entry(position.row().to_vec()).or_default() += 1;
    }
    let misfit = |(row, &ways): (&Row, &u64)| {
        let expected = (samples * ways) as f64 / total as f64;
        (seen.get(row).map_or(0.0, |&times| times as f64) - expected).powi(2) / expected
    };
    let (statistic, freedom) = (deals.iter().map(misfit).sum::<f64>(), deals.len() as f64 - 1.0);
    assert!(
        statistic <= freedom + 7.0 * (2.0 * freedom).sqrt() + 12.0,
        "{statistic} for {freedom}, {title}"
    );
}

/// These totals pass 64 bits, and the last two lots are too large to label.
#[test]
fn wide_deals_have_the_exact_means() {
    let models = [
        "deck.copies = 4\npiles = { mine.size = 13, other = { size = 20, number = 2 } }",
        "piles.mine.size = 90\npieces.face.number = 3",
        "piles.mine.size = 30\npieces = { red.total = [0, 5000], blue.total = [0, 20000] }",
    ];
    for toml in models {
        let space = open(toml);
        let piece = space.schema().pieces().next().unwrap();
        let mean = space.heatmap(piece, &[]).unwrap().get("mine").unwrap().clone();
        let mean = (mean * enumera::BigRational::from_integer(2000.into())).to_integer();
        let hands = first(&space.weighted_sampler(1).unwrap(), 2000);
        assert!(hands.iter().all(|hand| space.check(hand).is_ok()), "{toml}");
        let (mean, sum) =
            (i64::try_from(mean).unwrap(), hands.iter().map(|it| it.row()[0]).sum::<i64>());
        assert!((sum - mean).pow(2) < 20 * mean, "{sum} for {mean} in {toml}");
    }
}

/// A line of the file never changes. See `golden.rs`.
#[test]
fn weighted_samples_keep_their_order() {
    let mut faults = Vec::new();
    for entry in include_str!("../../data/golden/weighted.txt").split("\n== ").skip(1) {
        let (name, rest) = entry.split_once('\n').unwrap();
        let (text, pinned) = rest.split_once("->").unwrap();
        let model =
            if text.is_empty() { Model::built_in(name).unwrap() } else { Model::from_toml(text) };
        for tuning in [tunings::DEFAULT, tunings::PORTABLE] {
            let sampler =
                model.clone().tuning(tuning).space().unwrap().weighted_sampler(2026).unwrap();
            let numbers = first(&sampler, 70).into_iter().flat_map(|it| it.row().to_vec());
            let digest = Sha256::digest(Vec::from_iter(numbers.flat_map(i64::to_le_bytes)));
            let found: String = digest[..8].iter().map(|byte| format!("{byte:02x}")).collect();
            faults.extend((found != pinned.trim()).then(|| format!("{name}: -> {found}")));
        }
    }
    assert!(faults.is_empty(), "the order has moved:\n{}", faults.join("\n"));
}

#[test]
fn a_sample_depends_on_its_number_alone_and_even_weights_change_nothing() {
    let sampler = built_in("hanabi").weighted_sampler(3).unwrap();
    assert_eq!(first(&sampler, 600)[599], sampler.get(599).unwrap());
    for space in ["holdem", "minesweeper"].map(built_in) {
        assert_eq!(first(&space.weighted_sampler(3).unwrap(), 9), space.sample(9, 3).unwrap());
    }
}

fn select(sampler: &Sampler, n: u64, test: &str, distinct: bool) -> enumera::Result<Vec<Position>> {
    Ok(sampler.select(n, Some(test), distinct)?.collect::<Result<Vec<_>, _>>()?.concat())
}

#[test]
fn a_test_leaves_the_stream_less_what_fails() {
    let space = built_in("magic");
    for sampler in [space.uniform_sampler(5).unwrap(), space.weighted_sampler(5).unwrap()] {
        let mut passing = first(&sampler, 3000);
        passing.retain(|hand| hand.row()[0] == 1);
        assert_eq!(select(&sampler, 300, "count(bolt) == 1", false).unwrap(), passing[..300]);
        let mut seen = std::collections::HashSet::new();
        passing.retain(|hand| seen.insert(hand.clone()));
        assert_eq!(select(&sampler, 12, "count(bolt) == 1", true).unwrap(), passing[..12]);
    }
    let error = select(&space.uniform_sampler(5).unwrap(), 1, "[has(bolt)]", false).unwrap_err();
    assert!(error.to_string().contains("not a condition"), "{error}");
}

#[test]
fn a_test_that_too_few_pass_ends_with_the_cause() {
    let coin = open("vars.side = { min = 0, max = 1 }").sampler(1).unwrap();
    for (test, distinct, words) in
        [("side > 1", false, "no position"), ("side > 0", true, "only 1")]
    {
        let error = select(&coin, 2, test, distinct).unwrap_err();
        assert!(error.kind() == ErrorKind::Index && error.to_string().contains(words), "{error}");
    }
    let limits = Limits::default().timeout(Duration::from_secs(1));
    let wide = Model::from_toml("vars.v = { min = 0, max = '2 ** 60' }").limits(limits);
    let error = wide.space().unwrap().sampler(1).and_then(|it| select(&it, 1, "v == 7", false));
    assert_eq!(error.unwrap_err().setting(), Some(Setting::Timeout));
}
