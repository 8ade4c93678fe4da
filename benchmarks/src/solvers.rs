//! Whole solves on every core, timed once each, from the model's text to the totals.

use std::process::Command;

use enumera::{Model, SolveOptions};
use serde_json::Value as Json;

use crate::reports::ACT_AS_COMMAND_LINE;
use crate::timing::{duration, ensure, timed};
use crate::{Result, solvers_by_hand};

const MOST_RATIO: f64 = 3.0;

pub fn beside_hand_written() -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().build()?;
    let connect_four = Model::built_in("connect-four")?.set("width", 5).set("height", 5);
    let quixo = Model::built_in("quixo")?.set("n", 4).up_to("all");
    let games = [
        ("connect-four 5x5", connect_four, solvers_by_hand::connect_four as fn() -> _),
        ("quixo 4x4, up to all", quixo, solvers_by_hand::quixo),
    ];
    println!("{:24}{:>11}{:>11}{:>11}{:>9}", "Solve", "ours", "by hand", "ratio", "target");
    for (name, model, by_hand) in games {
        let solve = || model.space()?.game()?.solve(&SolveOptions::default());
        let (totals, ours) = timed(|| {
            let solution = pool.install(solve)?;
            let summary = solution.summary();
            Ok([summary.wins, summary.draws, summary.losses])
        })?;
        let (expected, peer) = timed(|| Ok(pool.install(by_hand)))?;
        ensure(totals == expected, "the solvers disagree")?;
        let (ratio, ours, peer) = (ours / peer, duration(ours), duration(peer));
        println!("{name:24}{ours:>11}{peer:>11}{ratio:>11.2}{MOST_RATIO:>9}");
    }
    Ok(())
}

/// The cases that are too large for the tests, through the command line.
pub fn large_games() -> Result<()> {
    let file: toml::Table =
        include_str!("../../crates/enumera-cli/tests/data/games.toml").parse()?;
    let cases = file["case"].as_array().into_iter().flatten();
    println!("{:>11}  Large game", "time");
    for case in cases.filter(|case| case.get("seconds").is_some()) {
        let args = case["args"].as_array().into_iter().flatten();
        let mut args = Vec::from_iter(args.filter_map(toml::Value::as_str));
        args.insert(1, case["model"].as_str().unwrap_or_default());
        let mut command = Command::new(std::env::current_exe()?);
        command.env(ACT_AS_COMMAND_LINE, "1").args(&args).args(["--json", "--max-memory", "4GiB"]);
        let (output, time) = timed(|| Ok(command.output()?))?;
        ensure(output.status.success(), &String::from_utf8_lossy(&output.stderr))?;
        let wanted = serde_json::from_str(case["want"].as_str().unwrap_or_default())?;
        ensure(includes(&serde_json::from_slice(&output.stdout)?, &wanted), "a result is wrong")?;
        println!("{:>11}  {}", duration(time), args.join(" "));
    }
    Ok(())
}

fn includes(found: &Json, wanted: &Json) -> bool {
    match wanted {
        Json::Object(keys) => keys.iter().all(|(key, wanted)| includes(&found[key], wanted)),
        _ => found == wanted,
    }
}
