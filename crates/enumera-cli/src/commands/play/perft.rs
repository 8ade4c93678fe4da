//! `perft`: the lines of play of each length, by first move, or against a suite.

use std::path::{Path, PathBuf};

use clap::Args;
use enumera::{Game, PerftMismatch, Space};
use serde_json::json;

use super::reach::{by_depth, depth, print, strings};
use crate::commands::{SpaceCommand, audit};
use crate::failure::{BAD_POSITION, Failure, Outcome};
use crate::game::GameOptions;
use crate::options::SpaceOptions;
use crate::{json, output};

#[derive(Args)]
pub struct PerftCommand {
    /// Check a suite, or with `-` that on standard input: each line is a position with fields such
    /// as `;D1 20 ;D2 400`
    #[arg(conflicts_with_all = ["from", "after", "distinct", "divide"])]
    suite: Option<PathBuf>,
    /// The most moves [default for a suite: all that it has]
    #[arg(long, value_name = "N", value_parser = depth, required_unless_present = "suite")]
    depth: Option<u32>,
    /// Count the different positions after exactly so many moves, not the lines of play
    #[arg(long)]
    distinct: bool,
    /// Give the last count for each first move
    #[arg(long, conflicts_with = "distinct")]
    divide: bool,
    #[command(flatten)]
    game: GameOptions,
}

impl SpaceCommand for PerftCommand {
    fn run(&self, space: &Space, options: &SpaceOptions) -> Outcome {
        if options.has_symmetry() && !self.distinct {
            return Err(Failure::wrong_call(
                "lines of play cannot be counted with --up-to; add --distinct to count classes",
            ));
        }
        let (game, depth) = (self.game.open(space)?, self.depth.unwrap_or(u32::MAX));
        if let Some(suite) = &self.suite {
            return self.check_suite(&game, suite, depth);
        }
        if self.divide {
            return self.print_divided(&game, depth);
        }
        let counts = if self.distinct { game.perft_distinct(depth) } else { game.perft(depth) }?;
        if self.game.format.json {
            json::line(&json!({"counts": strings(&counts)}))
        } else {
            print(by_depth(1, &counts))
        }
    }
}

impl PerftCommand {
    fn print_divided(&self, game: &Game, depth: u32) -> Outcome {
        if depth == 0 {
            return Err(Failure::wrong_call("--divide needs a --depth of at least 1"));
        }
        let moves = game.perft_divide(depth)?;
        let of_length = |length: usize| moves.iter().map(|it| it.1[length]).sum();
        let counts: Vec<u64> = (0..depth as usize).map(of_length).collect();
        let last = moves.iter().map(|(made, own)| (&made.text, own[own.len() - 1]));
        if self.game.format.json {
            let moves = last.map(|(text, count)| json!({"text": text, "count": count.to_string()}));
            return json::line(
                &json!({"counts": strings(&counts), "moves": Vec::from_iter(moves)}),
            );
        }
        let mut rows = Vec::from_iter(
            last.map(|(text, count)| vec![output::field(text), output::number(count)]),
        );
        if output::is_terminal() {
            rows.push(vec!["total".into(), output::number(counts[counts.len() - 1])]);
        }
        print(rows)
    }

    fn check_suite(&self, game: &Game, path: &Path, depth: u32) -> Outcome {
        let (format, as_json) =
            (self.game.format.format.unwrap_or_default(), self.game.format.json);
        let mut lines = game.space().notation(format)?.lines(audit::open(path)?);
        let (mut positions, mut differing, mut findings) = (0, 0, Vec::new());
        while let Some(line) = lines.next_line().transpose() {
            let checked = match line {
                Ok((_, "")) => continue,
                line => line.and_then(|(_, text)| game.check_perft(text, format, depth)),
            };
            let line = lines.line_number();
            let mismatches =
                checked.map_err(|error| Failure::from(error).at(format_args!("line {line}")))?;
            positions += 1;
            differing += u64::from(!mismatches.is_empty());
            for PerftMismatch { depth, expected, found, .. } in mismatches {
                if as_json {
                    let [expected, found] = [expected, found].map(|count| count.to_string());
                    findings.push(
                        json!({"line": line, "depth": depth, "expected": expected, "found": found}),
                    );
                } else {
                    output::line(format_args!("line {line}: D{depth} is {found}, not {expected}"))?;
                }
            }
        }
        if positions == 0 {
            return Err(Failure::new(BAD_POSITION, "the suite has no positions"));
        }
        if as_json {
            let [positions, differing] = [positions, differing].map(|count| count.to_string());
            json::line(
                &json!({"findings": findings, "positions": positions, "differing": differing}),
            )?;
        } else {
            output::line(format_args!("{positions} checked, {differing} wrong"))?;
        }
        if differing == 0 { Ok(()) } else { Err(Failure::quiet(BAD_POSITION)) }
    }
}
