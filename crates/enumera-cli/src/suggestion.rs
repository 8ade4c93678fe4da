//! The `estimate` command that is offered when a rule is too large to compile. It is tried first, so
//! that what is offered runs and finds something.

use std::time::{Duration, Instant};

use enumera::{Limits, Sampler, Space};

use crate::options::SpaceOptions;

/// Rules that are moved into the test, one after another, until the rest compiles.
const MOST_RULES: usize = 3;
/// If this many of the samples pass, the default number of samples gives about one digit.
const TRIAL_SAMPLES: u64 = 16_384;
const ENOUGH_PASSED: u64 = 4;
/// After a timeout, the offer may add only this much.
const TIME_AFTER_TIMEOUT: Duration = Duration::from_millis(500);

/// The command that tests `rule` on samples instead of compiling it, along with a `test` that was
/// asked for already. `None` where that would not count the same things, or would find none.
/// `weighted` says how to draw, unless that is left to the kind of model.
pub fn estimate_command(
    options: &SpaceOptions,
    rule: &str,
    test: Option<&str>,
    weighted: Option<bool>,
) -> Option<String> {
    let deadline = options.limits.timeout.map(|_| Instant::now() + TIME_AFTER_TIMEOUT);
    let limits = Limits::default()
        .max_memory((options.limits.limits().bytes() / 2).clamp(14 << 20, 256 << 20));
    let limits =
        deadline.iter().fold(limits, |limits, _| limits.timeout(TIME_AFTER_TIMEOUT)).for_one_run();
    let (mut wider, mut rules) = (options.without(rule)?, vec![rule.to_owned()]);
    loop {
        let tests = Vec::from_iter(rules.iter().map(String::as_str).chain(test));
        let test = match tests[..] {
            [only] => only.to_owned(),
            _ => format!("({})", tests.join(") and (")),
        };
        let space = wider.model(limits.clone()).and_then(|model| model.space());
        let is_fair = space.as_ref().is_ok_and(Space::deals_fairly);
        let is_weighted = weighted.unwrap_or(is_fair);
        let open = if is_weighted { Space::weighted_sampler } else { Space::uniform_sampler };
        match space.and_then(|space| finds_enough(&open(&space, 0)?, &test, deadline)) {
            Ok(is_useful) => {
                let dealing = match (is_weighted, is_fair) {
                    (true, false) => " --weighted",
                    (false, true) => " --uniform",
                    _ => "",
                };
                return Some(
                    wider.command("estimate", ["--test", &test]).filter(|_| is_useful)? + dealing,
                );
            }
            Err(error) => {
                let next = error.rule().filter(|_| {
                    error.kind() == enumera::ErrorKind::Limit && rules.len() < MOST_RULES
                })?;
                wider = wider.without(next)?;
                rules.push(next.to_owned());
            }
        }
    }
}

fn finds_enough(sampler: &Sampler, test: &str, deadline: Option<Instant>) -> enumera::Result<bool> {
    const ROUND: u64 = 128;
    let (estimator, mut passed) = (sampler.estimator(test)?, 0);
    for start in (0..TRIAL_SAMPLES).step_by(ROUND as usize) {
        passed += estimator.accepted(start..start + ROUND)?;
        if passed >= ENOUGH_PASSED || deadline.is_some_and(|end| Instant::now() > end) {
            break;
        }
    }
    Ok(passed >= ENOUGH_PASSED)
}
