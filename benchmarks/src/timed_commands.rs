//! The cases with `seconds` in a folder of the command's tests, each a line of bash, once each.

use std::path::Path;
use std::process::Command;

use serde_json::Value as Json;

use crate::Result;
use crate::reports::ACT_AS_COMMAND_LINE;
use crate::timing::{duration, ensure, timed};
use crate::wanted::has_all;

/// Cases marked `aim` take long, so they run only where this variable is set.
const WITH_AIMS: &str = "ENUMERA_AIMS";

pub fn run(name: &str) -> Result<()> {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates/enumera-cli/tests/data");
    let file: toml::Table = std::fs::read_to_string(data.join(name).join("cases.toml"))?.parse()?;
    let programs = tempfile::tempdir()?;
    std::os::unix::fs::symlink(std::env::current_exe()?, programs.path().join("enumera"))?;
    let path = format!("{}:{}", programs.path().display(), std::env::var("PATH")?);
    println!("{:>11}{:>9}  Case", "time", "most");
    for case in file["case"].as_array().into_iter().flatten() {
        let seconds = case
            .get("seconds")
            .and_then(|it| it.as_float().or(it.as_integer().map(|it| it as f64)));
        let is_wanted = case.get("aim").is_none() || std::env::var_os(WITH_AIMS).is_some();
        let Some(seconds) = seconds.filter(|_| is_wanted) else { continue };
        let text = |key: &str| case.get(key).and_then(toml::Value::as_str);
        let line = text("run").unwrap_or_default();
        let folder = tempfile::tempdir()?;
        let copied = Command::new("cp")
            .arg("-R")
            .arg(data.join(name).join("."))
            .arg(folder.path())
            .status()?;
        ensure(copied.success(), "the cases cannot be copied")?;
        let mut bash = Command::new("bash");
        bash.args(["-o", "pipefail", "-c", line]).env("PATH", &path);
        bash.env(ACT_AS_COMMAND_LINE, "1").current_dir(folder.path());
        let (output, time) = timed(|| Ok(bash.output()?))?;
        let [out, err] =
            [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        let wanted = text("want").map(serde_json::from_str::<Json>).transpose()?;
        let is_right = match output.status.success() {
            true => {
                wanted.is_none_or(|wanted| {
                    serde_json::from_str(&out).is_ok_and(|it| has_all(&it, &wanted))
                }) && text("prints").is_none_or(|words| out.contains(words))
            }
            false => text("refused").is_some_and(|words| err.contains(words)),
        };
        ensure(is_right, &format!("`{line}` gives {out}{err}"))?;
        let verdict = if time <= seconds * 1e9 { "" } else { "  missed" };
        println!("{:>11}{seconds:>7} s  {line:.110}{verdict}", duration(time));
    }
    Ok(())
}
