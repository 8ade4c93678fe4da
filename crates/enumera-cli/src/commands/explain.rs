//! `explain`: what the rules do to a space, or to one position.

use clap::Args;
use enumera::{BigUint, Conflict, Rule, Space, Step};
use serde_json::json;

use super::SpaceCommand;
use crate::failure::{BAD_POSITION, Failure, Outcome};
use crate::input::PositionReader;
use crate::json;
use crate::options::{FormatOptions, SpaceOptions};
use crate::output;

const BEFORE_ANY_RULE: &str = "(supplies and pile sizes)";
const CLASSES: &str = "(classes)";

#[derive(Args)]
pub struct ExplainCommand {
    /// List all that this position breaks; the exit code is 1 if it breaks anything
    #[arg(allow_negative_numbers = true)]
    position: Option<String>,
    #[command(flatten)]
    format: FormatOptions,
}

impl SpaceCommand for ExplainCommand {
    fn run(&self, space: &Space, options: &SpaceOptions) -> Outcome {
        match &self.position {
            Some(text) => self.explain_position(space, text),
            None if self.format.json => explain_as_json(space, options.has_symmetry()),
            None => explain_as_rows(space, options.has_symmetry()),
        }
    }
}

impl ExplainCommand {
    fn explain_position(&self, space: &Space, text: &str) -> Outcome {
        let position = PositionReader::new(space, &self.format)?.read(text)?;
        let broken = space.broken_rules(&position)?;
        if self.format.json {
            json::line(&json!({"in_space": broken.is_empty(), "broken": rules_as_json(&broken)}))?;
        } else if broken.is_empty() {
            output::line("The position is in the space.")?;
        } else {
            output::text(&format!("The position breaks:\n{}", rules_as_lines(&broken)))?;
        }
        if broken.is_empty() { Ok(()) } else { Err(Failure::quiet(BAD_POSITION)) }
    }
}

/// Prints each row as soon as it is known. A count beyond the limits is `?`, and fails the command
/// only at the end.
fn explain_as_rows(space: &Space, with_classes: bool) -> Outcome {
    let mut table = Table { shows_shares: space.shares_are_chances(), ..Table::default() };
    let (mut conflict, mut outcome) = (None, Ok(()));
    for step in space.explain() {
        let name = step.rule.as_ref().map_or(BEFORE_ANY_RULE, |rule| &rule.name);
        table.print(name, step.count.as_ref().ok())?;
        conflict = conflict.or(step.conflict);
        outcome = outcome.and(step.count.map(drop));
    }
    if with_classes && outcome.is_ok() {
        table.print(CLASSES, Some(&space.count()?))?;
    }
    if let Some(Conflict { rules, minimal, .. }) = conflict {
        let doubt = if minimal { "" } else { " (a limit cut short the search for fewer)" };
        let lines = rules_as_lines(&rules);
        output::text(&format!("\nThe space is empty. These rules conflict{doubt}:\n{lines}"))?;
    }
    Ok(outcome?)
}

/// Counts only fall, so the first sets the width of the column.
#[derive(Default)]
struct Table {
    width: usize,
    previous: Option<BigUint>,
    /// The share of the last count that a rule keeps is shown only where it is the chance of that rule.
    shows_shares: bool,
}

impl Table {
    fn print(&mut self, name: &str, count: Option<&BigUint>) -> Outcome {
        let (name, shown) = (output::field(name), count.map_or("?".to_owned(), output::number));
        if !output::is_terminal() {
            return output::line(format_args!("{name}\t{shown}"));
        }
        let kept = match (count, &self.previous) {
            (Some(count), Some(previous)) if self.shows_shares => {
                output::percentage(count, previous)
            }
            _ => String::new(),
        };
        self.previous = count.cloned();
        self.width = self.width.max(shown.len());
        output::line(format_args!(
            "{}{shown}  {kept:>7}  {name}",
            " ".repeat(self.width - shown.len())
        ))
    }
}

fn explain_as_json(space: &Space, with_classes: bool) -> Outcome {
    let steps: Vec<Step> = space.explain().collect();
    let mut failure = steps.iter().find_map(|step| step.count.clone().err());
    let row = |step: &Step| {
        let rule = step.rule.as_ref().map(|rule| &rule.name);
        json!({"rule": rule, "count": step.count.as_ref().ok().map(BigUint::to_string)})
    };
    let mut answer = json!({"steps": Vec::from_iter(steps.iter().map(row))});
    if with_classes && failure.is_none() {
        let classes = space.count();
        answer["classes"] = json!(classes.as_ref().ok().map(BigUint::to_string));
        failure = classes.err();
    }
    if let Some(conflict) = steps.iter().find_map(|step| step.conflict.as_ref()) {
        answer["conflict"] = rules_as_json(&conflict.rules);
        answer["minimal"] = json!(conflict.minimal);
    }
    json::line(&answer)?;
    failure.map_or(Ok(()), |error| Err(error.into()))
}

fn rules_as_lines(rules: &[Rule]) -> String {
    let line = |rule: &Rule| match rule.name == rule.text {
        true => format!("  {}\n", output::field(&rule.name)),
        false => format!("  {}: {}\n", output::field(&rule.name), output::field(&rule.text)),
    };
    rules.iter().map(line).collect()
}

fn rules_as_json(rules: &[Rule]) -> serde_json::Value {
    rules.iter().map(|rule| json!({"rule": rule.name, "text": rule.text})).collect()
}
