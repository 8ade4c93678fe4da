//! `moves`: the legal moves of one position.

use clap::Args;
use enumera::Space;

use super::{MoveWriter, lines_of};
use crate::commands::SpaceCommand;
use crate::failure::{self, Failure, Outcome};
use crate::game::GameOptions;
use crate::options::SpaceOptions;
use crate::{json, output};

#[derive(Args)]
pub struct MovesCommand {
    /// The position [default: the start]
    #[arg(allow_negative_numbers = true, conflicts_with = "from")]
    position: Option<String>,
    #[command(flatten)]
    game: GameOptions,
}

impl SpaceCommand for MovesCommand {
    fn run(&self, space: &Space, _: &SpaceOptions) -> Outcome {
        let game = self.game.open_at(space, self.position.as_deref())?;
        let writer = MoveWriter::new(space, Some(&game), &self.game.format)?;
        let position = match self.position.as_deref() {
            Some("-") => return Err(Failure::wrong_call("`moves` takes one position, not a list")),
            _ => game.start()?,
        };
        if game.has_points() && game.is_over(&position)? {
            failure::note("note: the game is over");
        } else if let Some(result) = game.result(&position)? {
            failure::note(format_args!(
                "note: the game is over, as a {result} for the player to move"
            ));
        }
        let moves = game.moves(&position)?;
        if self.game.format.json {
            return moves.iter().try_for_each(|made| json::line(&writer.json(made)?));
        }
        let rows = moves.iter().map(|made| writer.outcome_rows(made));
        output::text(&lines_of(&rows.collect::<enumera::Result<Vec<_>>>()?.concat()))
    }
}
