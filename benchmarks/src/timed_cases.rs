//! The cases that are too large for the tests, through the command line, on every core, once each.

use std::process::Command;

use serde_json::Value as Json;

use crate::Result;
use crate::reports::ACT_AS_COMMAND_LINE;
use crate::timing::{duration, ensure, timed};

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

/// The cases of a folder that are lines of bash, each in a copy of that folder.
pub fn commands(folder: &str) -> Result<()> {
    let source =
        format!("{}/../crates/enumera-cli/tests/data/{folder}", env!("CARGO_MANIFEST_DIR"));
    let file: toml::Table = std::fs::read_to_string(format!("{source}/cases.toml"))?.parse()?;
    let programs = tempfile::tempdir()?;
    std::os::unix::fs::symlink(std::env::current_exe()?, programs.path().join("enumera"))?;
    let path = format!("{}:{}", programs.path().display(), std::env::var("PATH")?);
    println!("{:>11}{:>7}  Case", "time", "most");
    for case in file["case"].as_array().into_iter().flatten() {
        let Some(seconds) = case.get("seconds") else { continue };
        let seconds =
            seconds.as_float().or(seconds.as_integer().map(|it| it as f64)).unwrap_or(0.0);
        let text = |key: &str| case.get(key).and_then(toml::Value::as_str);
        let (script, copy) = (text("run").unwrap_or_default(), tempfile::tempdir()?);
        ensure(
            Command::new("cp")
                .arg("-R")
                .arg(format!("{source}/."))
                .arg(copy.path())
                .status()?
                .success(),
            "cannot copy the cases",
        )?;
        let mut bash = Command::new("bash");
        bash.args(["-c", script])
            .current_dir(copy.path())
            .env("PATH", &path)
            .env(ACT_AS_COMMAND_LINE, "1");
        let (output, time) = timed(|| Ok(bash.output()?))?;
        let [out, err] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
        let has_json = |wanted| match (serde_json::from_str(&out), serde_json::from_str(wanted)) {
            (Ok(found), Ok(wanted)) => includes(&found, &wanted),
            _ => false,
        };
        let is_right = text("prints").is_some_and(|wanted| out.contains(wanted))
            || text("want").is_some_and(has_json)
            || text("refused").is_some_and(|wanted| err.contains(wanted));
        ensure(is_right, &format!("`{script}` gives {out}{err}"))?;
        let verdict = if time <= seconds * 1e9 { "" } else { "  missed" };
        println!("{:>11}{seconds:>5} s  {script:.90}{verdict}", duration(time));
    }
    Ok(())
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
        let file =
            format!("{}/../crates/enumera-cli/tests/data/{model}", env!("CARGO_MANIFEST_DIR"));
        words.insert(1, if model.ends_with(".toml") { &file } else { model });
        let (output, time) = command(&words)?;
        words[1] = model;
        let wanted = serde_json::from_str(case["want"].as_str().unwrap_or_default())?;
        ensure(includes(&output, &wanted), "a result is wrong")?;
        let verdict = if time <= seconds as f64 * 1e9 { "" } else { "  missed" };
        println!("{:>11}{seconds:>5} s  {}{verdict}", duration(time), words.join(" "));
    }
    Ok(())
}

pub fn includes(found: &Json, wanted: &Json) -> bool {
    match wanted {
        Json::Object(keys) => keys.iter().all(|(key, wanted)| includes(&found[key], wanted)),
        _ => found == wanted,
    }
}
