//! `estimate`: a count from samples. Whenever it stops, it has judged a prefix of the seed's
//! stream, so a run that is cut short gives what a smaller `-n` would.

use std::time::{Duration, Instant};

use clap::{ArgGroup, Args, ValueHint};
use enumera::{BigUint, Classmates, Estimator, Space};
use serde_json::json;

use super::SpaceCommand;
use crate::dealing::DealingOptions;
use crate::failure::{self, Failure, INTERRUPTED, LIMIT, Outcome};
use crate::json;
use crate::options::{self, FormatOptions, SpaceOptions};
use crate::param_table::RowLayout;
use crate::test_command::{self, Questions, Tally};
use crate::{output, pipeline, progress, quantities, signals};

/// Rounds of samples grow until they take about this long, which is how soon Ctrl-C is heard.
const ROUND: Duration = Duration::from_millis(100);

#[derive(Args)]
#[command(group = ArgGroup::new("judge").required(true))]
pub struct EstimateCommand {
    /// Count the positions for which this condition holds
    #[arg(long, value_name = "EXPR", group = "judge", allow_hyphen_values = true)]
    test: Option<String>,
    /// Count those that this shell command accepts. It is started once, reads positions as lines
    /// and answers each with a line `0` or `1`
    #[arg(long, value_name = "COMMAND", group = "judge", value_hint = ValueHint::CommandString)]
    test_cmd: Option<String>,
    /// How many samples to judge
    #[arg(short = 'n', value_name = "N", default_value = "100,000")]
    #[arg(value_parser = quantities::positive)]
    samples: u64,
    /// The same seed gives the same estimate [default: a fresh one, told on standard error]
    #[arg(long, value_name = "S", value_parser = quantities::whole)]
    seed: Option<u64>,
    /// The least chance that the interval covers the true count
    #[arg(long, value_name = "LEVEL", default_value = "0.95", value_parser = quantities::confidence)]
    confidence: f64,
    #[command(flatten)]
    dealing: DealingOptions,
    #[command(flatten)]
    format: FormatOptions,
}

impl SpaceCommand for EstimateCommand {
    fn run(&self, space: &Space, options: &SpaceOptions) -> Outcome {
        let notation = space.notation(self.format.format.unwrap_or_default())?;
        let seed = options::seed_or_fresh(self.seed);
        let sampler = self.dealing.sampler(space, seed)?;
        let count = sampler.total()?;
        let tally = if let Some(test) = &self.test {
            self.judge_in_rounds(&sampler.estimator(test)?, self.overseer(options))?
        } else {
            let command = self.test_cmd.as_deref().unwrap_or_default();
            let questions = Questions { sampler, classmates: Classmates::new(space), notation };
            let batch = pipeline::batch_size(space.schema());
            test_command::judge(command, questions, self.samples, batch, self.overseer(options))?
        };
        if tally.samples > 0 {
            let Tally { accepted, samples } = tally;
            let estimate = enumera::Estimate::new(&count, accepted, samples, self.confidence)?;
            self.print(&estimate, &count, seed)?;
        }
        if tally.samples < self.samples {
            failure::note(format!(
                "interrupted after {} of {} samples",
                tally.samples, self.samples
            ));
            return Err(Failure::quiet(INTERRUPTED));
        }
        Ok(())
    }

    fn row_layout(&self) -> Outcome<RowLayout> {
        Ok(RowLayout::Facts)
    }

    fn way_round(&self, options: &SpaceOptions, rule: &str) -> Option<String> {
        crate::suggestion::estimate_command(
            options,
            rule,
            Some(self.test.as_deref()?),
            self.dealing.choice(),
        )
    }
}

impl EstimateCommand {
    /// From now on Ctrl-C only asks to stop. The function shows progress and says whether to go on.
    fn overseer(&self, options: &SpaceOptions) -> impl Fn(Tally) -> Outcome<bool> + use<> {
        progress::clear();
        signals::defer(true);
        let (start, timeout, wanted) = (Instant::now(), options.limits.timeout, self.samples);
        let time_left = options.time_left().unwrap_or_default();
        move |Tally { accepted, samples }| {
            progress::sampling(accepted, samples, wanted);
            match timeout {
                Some(timeout) if samples < wanted && start.elapsed() > time_left => {
                    let message = format!(
                        "the time limit of {} s was reached after {samples} of {wanted} samples; \
                         try a smaller `-n` or a longer `--timeout`",
                        timeout.as_secs_f64()
                    );
                    Err(Failure::new(LIMIT, message))
                }
                // With every answer in, only the checks on them remain.
                _ => Ok(samples == wanted || !signals::is_pending()),
            }
        }
    }

    fn judge_in_rounds(
        &self,
        estimator: &Estimator,
        go_on: impl Fn(Tally) -> Outcome<bool>,
    ) -> Outcome<Tally> {
        let mut tally = Tally::default();
        let mut round = 16u64;
        while tally.samples < self.samples && go_on(tally)? {
            let (start, end) =
                (Instant::now(), tally.samples.saturating_add(round).min(self.samples));
            tally.accepted += estimator.accepted(tally.samples..end)?;
            tally.samples = end;
            if start.elapsed() < ROUND / 2 {
                round = round.saturating_mul(2);
            }
        }
        Ok(tally)
    }

    fn print(&self, estimate: &enumera::Estimate, count: &BigUint, seed: u64) -> Outcome {
        if self.format.json {
            return json::line(&json!({
                "estimate": estimate.estimate.to_string(),
                "low": estimate.low.to_string(),
                "high": estimate.high.to_string(),
                "confidence": estimate.confidence,
                "accepted": estimate.accepted.to_string(),
                "samples": estimate.samples.to_string(),
                "count": count.to_string(),
                "seed": seed.to_string(),
            }));
        }
        let number = |number: &BigUint| match scientific(number) {
            Some(short) if output::is_terminal() => {
                format!("{short}  ({})", output::grouped(number))
            }
            _ => output::number(number),
        };
        output::facts(&[
            ("estimate", number(&estimate.estimate)),
            ("low", number(&estimate.low)),
            ("high", number(&estimate.high)),
            ("confidence", estimate.confidence.to_string()),
            ("accepted", output::number(estimate.accepted)),
            ("samples", output::number(estimate.samples)),
            ("count", number(count)),
        ])
    }
}

/// The first five digits and the power of ten of a number too long to take in.
fn scientific(number: &BigUint) -> Option<String> {
    let digits = number.to_string();
    (digits.len() > 12).then(|| format!("{}.{}e{}", &digits[..1], &digits[1..5], digits.len() - 1))
}
