//! The options that commands share: those that choose a space, and those that spell positions.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueHint};
use enumera::front_end::AnySolution;
use enumera::{Format, Limits, Model, Notation, Solution, Space};

use crate::failure::{self, Failure, Outcome};
use crate::params::{self, Param};
use crate::{guard, output, progress, quantities, threads};

static STARTED: LazyLock<Instant> = LazyLock::new(Instant::now);

const HEADING: &str = "Choosing the space";

#[derive(Args, Clone)]
pub struct SpaceOptions {
    /// A TOML or JSON file, a saved index, or the name of a built-in model (see `enumera models`)
    #[arg(value_hint = ValueHint::FilePath)]
    model: PathBuf,
    /// Override a param; repeats. Several values (n=4..10 or n=4,6,8) make a table
    #[arg(long, value_name = "NAME=N", value_parser = params::parse, help_heading = HEADING)]
    set: Vec<Param>,
    /// Add a rule; repeats
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true, help_heading = HEADING)]
    conditions: Vec<String>,
    /// Keep the positions that fit these clues: a symbol for each cell from the top rank down, with
    /// `?` for open and `-` for vacant
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, help_heading = HEADING)]
    clues: Vec<String>,
    /// Drop a rule, whose name stays usable as a condition; repeats
    #[arg(long, value_name = "RULE", help_heading = HEADING)]
    without: Vec<String>,
    /// Work with classes under these symmetries (A,B), under `all`, or under the members of the
    /// whole group that keep this space (`preserved`)
    #[arg(long, value_name = "SYMMETRIES", help_heading = HEADING)]
    up_to: Vec<String>,
    /// Rank and sample with the best plan, where the usual index is too large. That order may change
    /// with the release, unless it is saved with `compile`
    #[arg(long, help_heading = HEADING)]
    best_plan: bool,
    /// Refuse unless the index has this fingerprint (see `enumera info`)
    #[arg(long, value_name = "FINGERPRINT", help_heading = HEADING)]
    expect: Option<String>,
    #[command(flatten)]
    pub limits: LimitOptions,
}

#[derive(Args, Clone)]
pub struct LimitOptions {
    /// How many threads work [default: all cores]
    #[arg(long, value_name = "N", value_parser = quantities::positive, help_heading = "Limits")]
    threads: Option<u64>,
    /// The most memory to use: bytes, or with K, M or G [default: 4G]
    #[arg(long, value_name = "SIZE", value_parser = quantities::size, help_heading = "Limits")]
    max_memory: Option<u64>,
    /// The longest that all the work may take, apart from reading and printing positions
    #[arg(long, value_name = "SECONDS", value_parser = quantities::seconds, help_heading = "Limits")]
    pub timeout: Option<Duration>,
}

impl LimitOptions {
    /// Starts the clock, the threads and the watch on memory.
    pub fn start(&self) -> Outcome<Limits> {
        LazyLock::force(&STARTED);
        let (threads, limits) = (threads::start(self.threads)?, self.limits());
        guard::watch_memory(limits.bytes(), threads);
        let warn = |warning: &str| {
            failure::warn(warning);
            true
        };
        Ok(limits.threads(threads as usize).on_warning(warn).for_one_run())
    }

    pub fn limits(&self) -> Limits {
        let mut limits = progress::watch_compiles(Limits::default());
        if let Some(bytes) = self.max_memory {
            limits = limits.max_memory(bytes);
        }
        if let Some(timeout) = self.timeout {
            limits = limits.timeout(timeout);
        }
        limits
    }
}

impl SpaceOptions {
    pub fn open(&self) -> Outcome<Space> {
        self.open_model(self.model(self.limits.start()?)?)
    }

    /// The solution, if that is what was given in the place of a model.
    pub fn open_solution(&self) -> Outcome<Option<AnySolution>> {
        if !Solution::is_at(&self.model) {
            return Ok(None);
        }
        let fixed = [
            ("--set", self.set.is_empty()),
            ("--without", self.without.is_empty()),
            ("--up-to", self.up_to.is_empty()),
            ("--best-plan", !self.best_plan),
            ("--expect", self.expect.is_none()),
        ];
        if let Some((option, _)) = fixed.iter().find(|(_, is_absent)| !is_absent) {
            return Err(fixed_by_solution(option));
        }
        output::protect(&self.model);
        Ok(Some(AnySolution::open(&self.model, self.limits.start()?)?))
    }

    pub fn conditions(&self) -> impl Iterator<Item = &str> {
        self.conditions.iter().map(String::as_str)
    }

    /// The params that have several values, and so make a table.
    pub fn varying_params(&self) -> Outcome<Vec<(String, Vec<i64>)>> {
        let name = |(Param::One(name, _) | Param::Several(name, _)): &Param| name.clone();
        let mut varying = Vec::new();
        for param in &self.set {
            let Param::Several(own, values) = param else { continue };
            if self.set.iter().filter(|other| name(other) == *own).count() > 1 {
                let message = format!("`{own}` is set twice; give all its values in one --set");
                return Err(Failure::wrong_call(output::field(&message)));
            }
            varying.push((own.clone(), values.clone()));
        }
        Ok(varying)
    }

    fn fixed_params(&self) -> impl Iterator<Item = (&str, i64)> {
        self.set.iter().filter_map(|param| match param {
            Param::One(name, value) => Some((name.as_str(), *value)),
            Param::Several(..) => None,
        })
    }

    /// The space of `model`, which comes from these options.
    pub fn open_model(&self, mut model: Model) -> Outcome<Space> {
        if model.has_saved_source() {
            guard::watch_mapped_index();
        }
        if let Some(fingerprint) = &self.expect {
            model = model.expect_fingerprint(fingerprint);
        }
        let space = model.space()?;
        space.warnings().iter().for_each(failure::warn);
        Ok(space)
    }

    pub fn has_symmetry(&self) -> bool {
        // A saved index brings options of its own.
        let is_of_classes = |model: Model| !model.chosen_options().up_to.is_empty();
        !self.up_to.is_empty()
            || self.model.is_file() && Model::load(&self.model).is_ok_and(is_of_classes)
    }

    /// What `--timeout` leaves of the time since the command began.
    pub fn time_left(&self) -> Option<Duration> {
        self.limits.timeout.map(|timeout| timeout.saturating_sub(STARTED.elapsed()))
    }

    pub fn model(&self, limits: Limits) -> enumera::Result<Model> {
        let model = self
            .up_to
            .iter()
            .fold(Model::load(&self.model)?.limits(limits), |model, names| model.up_to(names));
        let model = if self.best_plan { model.best_plan() } else { model };
        let model = self.fixed_params().fold(model, |model, (name, value)| model.set(name, value));
        let model = self.clues.iter().fold(model, |model, clues| model.clues(clues));
        let model = self.conditions.iter().fold(model, |model, rule| model.require(rule));
        Ok(self.without.iter().fold(model, |model, rule| model.without(rule)))
    }

    /// The options without a rule, unless that changes the group or the model cannot be read again.
    pub fn without(&self, rule: &str) -> Option<SpaceOptions> {
        if self.model.exists() && !self.model.is_file() {
            return None;
        }
        // Fewer rules may preserve another group.
        if self.up_to.iter().flat_map(|names| names.split(',')).any(|n| n.trim() == "preserved") {
            return None;
        }
        let mut wider = self.clone();
        wider.conditions.retain(|condition| condition.trim() != rule.trim());
        if wider.conditions.len() == self.conditions.len() {
            wider.without.push(rule.to_owned());
        }
        Some(wider)
    }

    /// A call of `command` on this space, as a shell takes it.
    pub fn command<const N: usize>(&self, command: &str, more: [&str; N]) -> Option<String> {
        let mut words = vec!["enumera".into(), command.into(), self.model.to_str()?.to_owned()];
        let mut add = |flag: &str, value: &str| words.extend([flag, value].map(str::to_owned));
        self.fixed_params().for_each(|(name, value)| add("--set", &format!("{name}={value}")));
        self.clues.iter().for_each(|clues| add("--clues", clues));
        self.conditions.iter().for_each(|condition| add("--where", condition));
        self.without.iter().for_each(|rule| add("--without", rule));
        self.up_to.iter().for_each(|names| add("--up-to", names));
        words.extend(more.map(str::to_owned));
        words.extend(self.best_plan.then(|| "--best-plan".to_owned()));
        shlex::try_join(words.iter().map(String::as_str)).ok()
    }
}

pub fn fixed_by_solution(option: &str) -> Failure {
    Failure::wrong_call(format!(
        "{option} does not go with a solution file, which has the positions that were solved, each once"
    ))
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
