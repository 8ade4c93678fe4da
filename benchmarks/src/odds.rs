//! Chances, heat maps and weighted samples, beside the plain counts and samples of the same spaces.

use std::process::{Command, Stdio};

use enumera::Model;

use crate::Result;
use crate::reports::ACT_AS_COMMAND_LINE;
use crate::timing::{Race, duration, ensure, race, timed};

const CASES: &str = include_str!("../../crates/enumera-cli/tests/data/odds.toml");

/// The nanoseconds that the command line takes.
fn command(words: &[&str]) -> Result<f64> {
    let mut command = Command::new(std::env::current_exe()?);
    command.env(ACT_AS_COMMAND_LINE, "1").args(words).stdout(Stdio::null());
    let (status, time) = timed(|| Ok(command.status()?))?;
    ensure(status.success(), "the command failed").map(|()| time)
}

pub fn heatmap(name: &str, rule: &str, pieces: &str) -> Result<Race> {
    let model = Model::built_in(name)?.require(rule).positions();
    race(
        |_| Ok(timed(|| Ok(model.space()?.heatmap(pieces, &[])?))?.1),
        |_| Ok(timed(|| Ok(model.space()?.count()?))?.1),
    )
}

/// A million hands, each spelled as a line.
pub fn weighted_hands(model: &str) -> Result<Race> {
    let plain = ["sample", model, "-n", "1000000", "--seed", "1", "--threads", "1"];
    race(
        |_| Ok(command(&[&plain[..], &["--weighted"]].concat())? / 1e6),
        |_| Ok(command(&plain)? / 1e6),
    )
}

/// The tests hold the answers. Each may take a second.
pub fn cases() -> Result<()> {
    let cases: toml::Table = CASES.parse()?;
    for case in cases["case"].as_array().into_iter().flatten() {
        let words = case["args"].as_array().into_iter().flatten();
        let mut words = Vec::from_iter(words.filter_map(toml::Value::as_str));
        words.insert(1, case["model"].as_str().ok_or("a case has no model")?);
        let time = command(&words)?;
        let verdict = if time <= 1e9 { "" } else { "  missed" };
        println!("{:60.58}{:>11}{verdict}", words.join(" "), duration(time));
    }
    Ok(())
}
