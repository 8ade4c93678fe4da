//! Expected values and playtests beside programs for one game, from the model's text on, on one thread.

use enumera::{Game, Model, PlaytestOptions, SolveOptions};

use crate::timing::{Race, ensure, race, timed};
use crate::{Result, dice_by_hand, playouts_by_hand};

fn game(model: &Model) -> Result<Game> {
    Ok(model.space()?.game()?)
}

/// Both sides must come within `tolerance` of the `truth`. The times are for one of so many `items`.
fn both(
    truth: f64,
    tolerance: f64,
    items: u64,
    ours: impl Fn() -> Result<f64>,
    peer: impl Fn() -> f64,
) -> Result<Race> {
    let check = |(found, time): (f64, f64)| {
        ensure((found - truth).abs() <= tolerance, &format!("got {found} instead of {truth}"))
            .map(|()| time / items as f64)
    };
    race(|_| check(timed(&ours)?), |_| check(timed(|| Ok(peer()))?))
}

fn solve(model: Model, truth: f64, peer: impl Fn() -> f64) -> Result<Race> {
    let ours = || {
        let start = game(&model)?.solve_expected(&SolveOptions::default())?.start()?;
        Ok(start.ok_or("the game has no one start")?.expected)
    };
    both(truth, 1e-9 * truth.max(1.0), 1, ours, peer)
}

pub fn pig() -> Result<Race> {
    solve(Model::built_in("pig")?, 0.5305927252737, || dice_by_hand::pig(100))
}

pub fn yahtzee() -> Result<Race> {
    solve(Model::built_in("yahtzee")?.set("target", 0), 229.6384995505, dice_by_hand::yahtzee)
}

fn playtest(name: &str, games: u64, share: f64, peer: unsafe fn(u64) -> f64) -> Result<Race> {
    ensure(
        is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("popcnt"),
        "the peer needs BMI2",
    )?;
    let (model, options) = (Model::built_in(name)?, PlaytestOptions::seeded(1).games(games));
    let ours = || Ok(game(&model)?.playtest(&options)?.wins[0].1.value);
    // SAFETY: the processor has the instructions that the peers are compiled with.
    both(share, 0.004, games, ours, || unsafe { peer(games) })
}

pub fn connect_four() -> Result<Race> {
    playtest("connect-four", 4_000_000, 0.556, playouts_by_hand::connect_four)
}

pub fn othello() -> Result<Race> {
    playtest("othello", 1_000_000, 0.454, playouts_by_hand::othello)
}
