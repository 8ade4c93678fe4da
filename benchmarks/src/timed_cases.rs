//! The cases that are too large for the tests, through the command line, on every core, once each.

use std::process::Command;

use serde_json::Value as Json;

use crate::Result;
use crate::reports::ACT_AS_COMMAND_LINE;
use crate::timing::{duration, ensure, timed};
use crate::wanted::has_all;

pub fn games() -> Result<()> {
    run(include_str!("../../crates/enumera-cli/tests/data/games.toml"))
}

pub fn counts() -> Result<()> {
    run(include_str!("../../crates/enumera-cli/tests/data/hard.toml"))
}

pub fn boards() -> Result<()> {
    run(include_str!("../../crates/enumera-cli/tests/data/boards.toml"))?;
    let shots = "has(pieces, e5) and has(pieces, e6) and not has(pieces, b2 | c7 | e4 | g3 | h8)";
    let (_, count) = command(&["count", "battleship", "--where", shots])?;
    let (_, map) = command(&["heatmap", "battleship", "pieces", "--given", shots])?;
    let ratio = map / count;
    println!(
        "{:>11}{:>7}  heatmap battleship after 7 shots: {ratio:.2} counts",
        duration(map),
        "3x"
    );
    Ok(())
}

/// The best of three. Two counts side by side show how much the machine's second core can give.
pub fn two_cores() -> Result<()> {
    let raise = data_file("hard/forcing-raise.toml");
    let counts: [(&str, &[&str]); 4] = [
        ("14 queens", &["queens", "--set", "n=14"]),
        ("Go 9x9", &["go", "--set", "n=9"]),
        ("Battleship", &["battleship"]),
        ("A forcing raise", &[&raise]),
    ];
    println!(
        "{:24}{:>11}{:>11}{:>11}{:>14}",
        "Count", "1 thread", "2 threads", "gain", "side by side"
    );
    for (name, model) in counts {
        let count =
            |threads| Ok(command(&[&["count"], model, &["--threads", threads]].concat())?.1);
        let mut best = [f64::INFINITY; 3];
        for _ in 0..3 {
            let both: Result<f64> = std::thread::scope(|scope| {
                let other = scope.spawn(|| count("1").ok());
                let own: Result<f64> = count("1");
                Ok(own?.max(other.join().ok().flatten().ok_or("a count failed")?))
            });
            let times = [count("1")?, count("2")?, both?];
            best = std::array::from_fn(|nth| best[nth].min(times[nth]));
        }
        let ([one, two], gain, most) =
            ([best[0], best[1]].map(duration), best[0] / best[1], 2.0 * best[0] / best[2]);
        let verdict = if gain >= 1.7 { "" } else { "  missed" };
        println!("{name:24}{one:>11}{two:>11}{gain:>11.2}{most:>14.2}{verdict}");
    }
    Ok(())
}

fn data_file(name: &str) -> String {
    format!("{}/../crates/enumera-cli/tests/data/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// The output, and the nanoseconds that it took.
fn command(words: &[&str]) -> Result<(Json, f64)> {
    let mut command = Command::new(std::env::current_exe()?);
    command.env(ACT_AS_COMMAND_LINE, "1").args(words).args(["--json", "--max-memory", "4GiB"]);
    let (output, time) = timed(|| Ok(command.output()?))?;
    ensure(output.status.success(), &String::from_utf8_lossy(&output.stderr))?;
    Ok((serde_json::from_slice(&output.stdout)?, time))
}

fn run(file: &str) -> Result<()> {
    let file: toml::Table = file.parse()?;
    println!("{:>11}{:>7}  Case", "time", "most");
    for case in file["case"].as_array().into_iter().flatten() {
        let Some(seconds) = case.get("seconds").and_then(toml::Value::as_integer) else { continue };
        let words = case["args"].as_array().into_iter().flatten();
        let mut words = Vec::from_iter(words.filter_map(toml::Value::as_str));
        let model = case["model"].as_str().unwrap_or_default();
        let file = data_file(model);
        words.insert(1, if model.ends_with(".toml") { &file } else { model });
        let (output, time) = command(&words)?;
        words[1] = model;
        let wanted = serde_json::from_str(case["want"].as_str().unwrap_or_default())?;
        ensure(has_all(&output, &wanted), "a result is wrong")?;
        let verdict = if time <= seconds as f64 * 1e9 { "" } else { "  missed" };
        println!("{:>11}{seconds:>5} s  {}{verdict}", duration(time), words.join(" "));
    }
    Ok(())
}
