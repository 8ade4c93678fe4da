//! The options that commands share: those that choose a space, and those that spell positions.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueHint};
use enumera::{Format, Limits, Model, Notation, Space};

use crate::failure::{self, Failure, Outcome};
use crate::{progress, quantities, threads};

const HEADING: &str = "Choosing the space";

#[derive(Args, Clone)]
pub struct SpaceOptions {
    /// A TOML or JSON file, or the name of a built-in model (see `enumera models`)
    #[arg(value_hint = ValueHint::FilePath)]
    model: PathBuf,
    /// Override a param; repeats
    #[arg(long, value_name = "NAME=N", value_parser = quantities::param, help_heading = HEADING)]
    set: Vec<(String, i64)>,
    /// Add a rule; repeats
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true, help_heading = HEADING)]
    conditions: Vec<String>,
    /// Drop a rule, whose name stays usable as a condition; repeats
    #[arg(long, value_name = "RULE", help_heading = HEADING)]
    without: Vec<String>,
    /// Work with classes under these symmetries (A,B), under `all`, or under the members of the
    /// whole group that keep this space (`preserved`)
    #[arg(long, value_name = "SYMMETRIES", help_heading = HEADING)]
    up_to: Vec<String>,
    /// Refuse unless the index has this fingerprint (see `enumera info`)
    #[arg(long, value_name = "FINGERPRINT", help_heading = HEADING)]
    expect: Option<String>,
    /// How many threads work [default: all cores]
    #[arg(long, value_name = "N", value_parser = quantities::positive, help_heading = "Limits")]
    threads: Option<u64>,
    /// The most memory to use: bytes, or with K, M or G [default: 4G]
    #[arg(long, value_name = "SIZE", value_parser = quantities::size, help_heading = "Limits")]
    max_memory: Option<u64>,
    /// The longest that a compile or an estimate may take
    #[arg(long, value_name = "SECONDS", value_parser = quantities::seconds, help_heading = "Limits")]
    pub timeout: Option<Duration>,
}

impl SpaceOptions {
    pub fn open(&self) -> Outcome<Space> {
        threads::start(self.threads)?;
        let mut model = self.plain_model()?.limits(self.limits());
        for symmetries in &self.up_to {
            model = model.up_to(symmetries);
        }
        if let Some(fingerprint) = &self.expect {
            model = model.expect_fingerprint(fingerprint);
        }
        let space = model.space()?;
        space.warnings().iter().for_each(failure::warn);
        Ok(space)
    }

    pub fn has_symmetry(&self) -> bool {
        !self.up_to.is_empty()
    }

    fn plain_model(&self) -> enumera::Result<Model> {
        let model = Model::load(&self.model)?;
        let model = self.set.iter().fold(model, |model, (name, value)| model.set(name, *value));
        let model = self.conditions.iter().fold(model, |model, rule| model.require(rule));
        Ok(self.without.iter().fold(model, |model, rule| model.without(rule)))
    }

    fn limits(&self) -> Limits {
        let mut limits = progress::watch_compiles(Limits::default());
        if let Some(bytes) = self.max_memory {
            limits = limits.max_memory(bytes);
        }
        if let Some(timeout) = self.timeout {
            limits = limits.timeout(timeout);
        }
        limits
    }

    /// The `estimate` command that tests `rule` on samples instead of compiling it, along with a
    /// `test` that was asked for already. `None` where that would not count the same things.
    pub fn estimate_command(&self, rule: &str, test: Option<&str>) -> Option<String> {
        // Fewer rules may preserve another group.
        if self.up_to.iter().flat_map(|names| names.split(',')).any(|n| n.trim() == "preserved") {
            return None;
        }
        let mut wider = self.clone();
        wider.conditions.retain(|condition| condition.trim() != rule.trim());
        if wider.conditions.len() == self.conditions.len() {
            wider.without.push(rule.to_owned());
        }
        // A supply or a pile's size cannot be dropped, which reading the model finds out.
        wider.plain_model().ok()?.space().ok()?;

        let mut words = vec!["enumera".into(), "estimate".into(), self.model.to_str()?.to_owned()];
        let mut add = |flag: &str, value: String| words.extend([flag.to_owned(), value]);
        wider.set.iter().for_each(|(name, value)| add("--set", format!("{name}={value}")));
        wider.conditions.into_iter().for_each(|condition| add("--where", condition));
        wider.without.into_iter().for_each(|rule| add("--without", rule));
        wider.up_to.into_iter().for_each(|names| add("--up-to", names));
        add("--test", test.map_or(rule.to_owned(), |test| format!("({rule}) and ({test})")));
        shlex::try_join(words.iter().map(String::as_str)).ok()
    }
}

#[derive(Args)]
pub struct FormatOptions {
    /// How positions are spelled, one a line [default: text]
    #[arg(long, ignore_case = true, value_parser = formats())]
    pub format: Option<Format>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

fn formats() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(["text", "json", "fen", "epd", "sfen", "pbn"])
        .try_map(|name| name.to_ascii_lowercase().parse::<Format>())
}

impl FormatOptions {
    /// For a command that reads no positions and prints some.
    pub fn writer(&self, space: &Space) -> Outcome<Notation> {
        let format = match (self.format, self.json) {
            (None | Some(Format::Json), true) => Format::Json,
            (format, false) => format.unwrap_or_default(),
            (Some(other), true) => {
                return Err(Failure::wrong_call(format!(
                    "here `--json` means `--format json`, so it cannot go with `--format {other}`"
                )));
            }
        };
        Ok(space.notation(format)?)
    }
}

/// The seed that was given, or a fresh one, which is reported so that the run can be repeated.
pub fn seed_or_fresh(seed: Option<u64>) -> u64 {
    seed.unwrap_or_else(|| {
        let seed = getrandom::u64().expect("the operating system has random numbers");
        failure::note(format_args!("seed: {seed}"));
        seed
    })
}
