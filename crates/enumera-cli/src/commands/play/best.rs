//! `best`: the proven value of a position, by a search.

use clap::Args;
use enumera::{Best, BestOptions, Game, Position, Proof, Search, Space};
use serde_json::json;

use super::lines_of;
use super::proofs::{self, StartOptions};
use crate::commands::SpaceCommand;
use crate::failure::{Failure, Outcome};
use crate::game::GameOptions;
use crate::input::{Input, ListOptions};
use crate::options::SpaceOptions;
use crate::param_table::RowLayout;
use crate::pipeline::Jobs;
use crate::{json, output, progress};

#[derive(Args)]
pub struct BestCommand {
    /// A position, or `-` for all those on standard input [default: the start]
    #[arg(allow_negative_numbers = true, conflicts_with_all = ["from", "each_start"])]
    position: Option<String>,
    /// Look only for a win or a loss within so many moves (plies)
    #[arg(long, value_name = "N", value_parser = super::reach::depth)]
    depth: Option<u32>,
    /// Prove the value alone, which is faster
    #[arg(long)]
    no_distance: bool,
    #[command(flatten)]
    starts: StartOptions,
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    list: ListOptions,
}

impl SpaceCommand for BestCommand {
    fn row_layout(&self) -> Outcome<RowLayout> {
        Ok(RowLayout::Facts)
    }

    fn run(&self, space: &Space, space_options: &SpaceOptions) -> Outcome {
        let game = self.game.open_at(space, self.position.as_deref())?;
        let mut options =
            self.depth.map_or(BestOptions::default(), |it| BestOptions::default().depth(it));
        if self.no_distance {
            options = options.no_distance();
        }
        let mut search = game.search(options).map_err(|error| {
            let players = space.schema().players().len();
            let others = [
                ("solve", players <= 2 && game.has_chance()),
                ("playtest", players > 2 || game.has_chance()),
            ];
            let serving = others.into_iter().filter(|(_, serves)| *serves);
            let commands = serving.filter_map(|(name, _)| space_options.command(name, []));
            let mut failure = Failure::from(error);
            commands.for_each(|command| failure.message += &format!("\n    {command}"));
            failure
        })?;
        if self.position.as_deref() == Some("-") {
            return self.stream(&game, &mut search);
        }
        let positions = game.starts()?;
        progress::save_search_at_signal();
        let stopped = match &positions[..] {
            [] => return Err(Failure::wrong_call("give a position, since the game has no start")),
            [position] if !self.starts.each_start => {
                let best = search.best(position)?;
                self.print(&game, position, &best)?;
                best.stopped
            }
            starts => {
                let proofs = search.prove(starts)?;
                if let Some(tally) =
                    self.starts.print(&game, starts, &proofs.proofs, &self.game.format)?
                {
                    json::line(&json!({"starts": tally}))?;
                }
                proofs.stopped
            }
        };
        stopped.map_or(Ok(()), |error| Err(error.into()))
    }
}

impl BestCommand {
    fn print(&self, game: &Game, position: &Position, best: &Best) -> Outcome {
        if game.is_over(position)? {
            proofs::note_finished(self.position.is_none() && !self.game.moves_start());
        }
        if self.game.format.json {
            return json::line(&to_json(game, best));
        }
        let Proof { value, depth, .. } = best.proof;
        let line = Vec::from_iter(best.line.iter().map(|made| &*made.text)).join(" ");
        let heading = if game.has_verdicts() { "value" } else { "expected" };
        let mut rows = vec![[vec![heading.into()], proofs::fields(game, best.proof)].concat()];
        rows.extend(
            best.best_move.iter().map(|made| vec!["move".into(), output::field(&made.text)]),
        );
        rows.extend((!line.is_empty()).then(|| vec!["line".into(), output::field(&line)]));
        rows.extend(depth.filter(|_| value.is_none()).map(|depth| match output::is_terminal() {
            true => vec![
                "depth".into(),
                format!("{depth}: nobody can force a win within so many moves"),
            ],
            false => vec!["depth".into(), depth.to_string()],
        }));
        output::text(&lines_of(&rows))
    }

    /// One line for each position: its value and distance, or the whole answer as JSON.
    fn stream(&self, game: &Game, search: &mut Search) -> Outcome {
        let reader = self.game.reader(game)?;
        let mut positions = Vec::new();
        let mut input =
            Input::open(&["-".into()], game.space(), Some(&reader.notation), &self.list)?;
        while let Some(batch) = input.next_job(true) {
            let batch = batch?;
            let mut read = reader.read_batch(&batch, &mut positions);
            // The lines before one that is outside play still get their answers.
            let mut proofs = search.prove(&positions);
            if let Err(error) = &proofs
                && let Some(item) = error.item()
            {
                read = Err(batch.blame(item, error.clone()));
                positions.truncate(item);
                proofs = search.prove(&positions);
            }
            let proofs = proofs?;
            for (position, &proof) in positions.iter().zip(&proofs.proofs) {
                match (self.game.format.json, &proofs.stopped) {
                    (true, None) => json::line(&to_json(game, &search.best(position)?))?,
                    (true, Some(_)) => json::line(&proofs::to_json(game, proof))?,
                    (false, _) => output::text(&(proofs::fields(game, proof).join("\t") + "\n"))?,
                }
            }
            proofs.stopped.map_or(read, |error| Err(error.into()))?;
        }
        Ok(())
    }
}

fn to_json(game: &Game, best: &Best) -> serde_json::Value {
    let mut all = proofs::to_json(game, best.proof);
    all["move"] = json!(best.best_move.as_ref().map(|made| &made.text));
    all["line"] = best.line.iter().map(|made| &*made.text).collect();
    all["depth"] = json!(best.proof.depth);
    all
}
