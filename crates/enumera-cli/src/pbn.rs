//! Deals printed as a whole PBN file.

use clap::Args;
use enumera::{Format, Notation, Space};

use crate::failure::{Failure, Outcome};
use crate::options::FormatOptions;
use crate::output;

#[derive(Args)]
pub struct PbnOptions {
    /// Print the deals as a whole PBN file, which bridge programs open
    #[arg(long, conflicts_with = "json")]
    pbn_file: bool,
}

impl PbnOptions {
    pub fn writer(&self, options: &FormatOptions, space: &Space) -> Outcome<Notation> {
        match options.format {
            _ if !self.pbn_file => options.writer(space),
            None | Some(Format::Pbn) => Ok(space.notation(Format::Pbn)?),
            Some(other) => {
                Err(Failure::wrong_call(format!("`--pbn-file` cannot go with `--format {other}`")))
            }
        }
    }

    /// Prints the lines that [`writer`](Self::writer) spelled.
    pub fn printer(&self) -> impl FnMut(&str) -> Outcome {
        let mut boards = 1..;
        move |lines| {
            if !self.pbn_file {
                return output::text(lines);
            }
            let games = lines
                .lines()
                .zip(&mut boards)
                .map(|(deal, board)| enumera::front_end::pbn_game(board, deal));
            output::text(&games.collect::<String>())
        }
    }
}
