//! `solve`: who wins, and how fast.

use std::path::PathBuf;

use clap::Args;
use enumera::{Game, Proof, Score, Solution, SolveOptions, Space, Summary, Verdict};
use serde_json::json;

use super::proofs::{self, StartOptions};
use super::{JsonScore, in_words, lines_of, score_fields};
use crate::commands::SpaceCommand;
use crate::failure::{self, Outcome};
use crate::game::GameOptions;
use crate::options::SpaceOptions;
use crate::param_table::RowLayout;
use crate::{json, output, progress};

#[derive(Args)]
pub struct SolveCommand {
    /// Solve every position in play, not only those that the start reaches
    #[arg(long)]
    all: bool,
    /// Keep the values alone
    #[arg(long)]
    no_distance: bool,
    #[command(flatten)]
    starts: StartOptions,
    /// Write the solution here, for `probe`. An interrupted solve goes on from FILE.checkpoint.
    /// `-` is standard output, and the totals then go to standard error
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// With chance: the most that a value may be off, as a share of its size or of 1 [default: 1e-9]
    #[arg(long, value_name = "BOUND", conflicts_with = "exact")]
    error: Option<f64>,
    /// With chance, points or costs: also give each value as an exact fraction
    #[arg(long)]
    exact: bool,
    #[command(flatten)]
    overwrite: output::Overwrite,
    #[command(flatten)]
    game: GameOptions,
}

impl SpaceCommand for SolveCommand {
    fn row_layout(&self) -> Outcome<RowLayout> {
        if self.out.is_some() {
            return Err(failure::Failure::wrong_call(
                "`--out` holds one solution, so give each param one value",
            ));
        }
        Ok(RowLayout::Facts)
    }

    fn run(&self, space: &Space, _: &SpaceOptions) -> Outcome {
        let game = self.game.open(space)?;
        let mut options =
            if self.all { SolveOptions::default().all() } else { SolveOptions::default() };
        if let Some(path) = &self.out {
            progress::save_search_at_signal();
            output::make_way_for(path);
            options = options.out(path);
        }
        if self.overwrite.force {
            options = options.force();
        }
        if !game.has_verdicts() {
            let options = self.error.into_iter().fold(options, SolveOptions::error);
            let solution =
                game.solve_expected(&if self.exact { options.exact() } else { options })?;
            solution.warnings().iter().for_each(failure::warn);
            return super::expected::print_solved(
                &solution,
                self.starts.each_start,
                &self.game.format,
            );
        }
        let solution =
            game.solve(&if self.no_distance { options.no_distance() } else { options })?;
        solution.warnings().iter().for_each(failure::warn);
        let starts = game.starts()?;
        let proofs = starts.iter().map(|start| solution.probe(start).map(Proof::from));
        let proofs: Vec<_> = proofs.collect::<enumera::Result<_>>()?;
        if let [start] = &starts[..]
            && game.is_over(start)?
        {
            proofs::note_finished(!self.game.moves_start());
        }
        let tally = || match starts.len() {
            0 | 1 if !self.starts.each_start => Ok(None),
            _ => self.starts.print(&game, &starts, &proofs, &self.game.format),
        };
        if self.starts.each_start {
            return tally().map(drop);
        }
        let Summary { count, wins, draws, losses, longest_win, longest_loss, start, .. } =
            *solution.summary();
        let longest = solution.has_distances().then_some([longest_win, longest_loss]);
        if self.game.format.json {
            let [count, wins, draws, losses] =
                [count, wins, draws, losses].map(|number| number.to_string());
            let mut all = json!({
                "count": count, "wins": wins, "draws": draws, "losses": losses,
                "longest_win": longest.map(|it| it[0]), "longest_loss": longest.map(|it| it[1]),
            });
            start.inspect(|&start| all["start"] = json!(JsonScore::from(start)));
            if let Some(tally) = tally()? {
                all["starts"] = tally;
            }
            return json::line(&all);
        }
        let mut rows = Vec::from_iter(
            [
                ("count", count),
                ("wins", wins),
                ("draws", draws),
                ("losses", losses),
                ("longest win", longest_win.into()),
                ("longest loss", longest_loss.into()),
            ]
            .map(|(name, number)| vec![name.to_owned(), output::number(number)]),
        );
        rows.retain(|row| longest.is_some() || !row[0].starts_with("longest"));
        if !output::is_terminal() {
            rows.extend(start.map(|start| [vec!["start".into()], score_fields(start)].concat()));
            return output::text(&lines_of(&rows)).and_then(|()| tally().map(drop));
        }
        let Summary { unfinished, moves, .. } = *solution.summary();
        rows.push(vec![
            "moves a position".into(),
            format!(
                "{:.2} on average, where play goes on",
                moves as f64 / unfinished.max(1) as f64
            ),
        ]);
        let opening = start.map_or(Ok(String::new()), |start| opening(&game, &solution, start))?;
        output::text(&(opening + &lines_of(&rows))).and_then(|()| tally().map(drop))
    }
}

/// Who wins from the start, and what each first move is worth.
fn opening(game: &Game, solution: &Solution, score: Score) -> Outcome<String> {
    let start = game.starts()?.swap_remove(0);
    let mover = game.player_to_move(&start)?;
    let other = game.space().schema().players().find(|&player| Some(player) != mover);
    let within = |whose: &str| match score.distance {
        Some(1) => format!(" in 1 move{whose}"),
        Some(distance) => format!(" in {distance} moves{whose}"),
        None => String::new(),
    };
    let moves = within(" of both players");
    let headline = match (score.value, mover, other) {
        (Verdict::Win, Some(mover), Some(_)) => {
            format!("{mover} moves first, and wins{moves}.")
        }
        (Verdict::Loss, Some(mover), Some(other)) => {
            format!("{mover} moves first, and {other} wins{moves}.")
        }
        (Verdict::Draw, _, Some(_)) => "With best play the game is a draw.".into(),
        (Verdict::Win, ..) => format!("The goal can be reached{}.", within("")),
        _ => "The goal cannot be reached.".into(),
    };
    let first = solution.moves(&start)?.into_iter().map(|(made, score)| {
        vec![in_words(score), super::called(&made), output::field(&made.change)]
    });
    Ok(format!("{headline}\n\n{}\n", lines_of(&Vec::from_iter(first))))
}
