//! `import`: a model from a file of another kind.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::{Subcommand, ValueHint};
use enumera::DeckList;

use crate::failure::{self, Failure, LIMIT, Outcome};
use crate::{output, quantities};

/// A longer list would not fit a model file, and the input may be endless.
const MOST_BYTES: u64 = 1 << 20;

#[derive(Subcommand)]
pub enum ImportCommand {
    /// Print a model of a hand drawn from a deck list, with the pile `hand` and the param `hand_size`
    #[command(after_help = "\
The list is text with a line such as `4 Lightning Bolt` for each card, or CSV, .dek, .cod, .dck or
.ydk. Sideboards, commanders and tokens are left out. In the model a card's name is in lower case,
with `_` between its words: `lightning_bolt`. It may also be written card(\"Lightning Bolt\").

Examples:
  enumera import deck list.txt > deck.toml
  enumera odds deck.toml 'has(lightning_bolt)'
  enumera odds deck.toml --by 'count(mountain)' --set hand_size=10")]
    Deck {
        /// The list as a deck builder exports it, or `-` for standard input
        #[arg(value_hint = ValueHint::FilePath)]
        file: PathBuf,
        /// The deck is the first N cards: for a list in which an empty line may or may not end it
        #[arg(long, value_name = "N", value_parser = quantities::whole)]
        size: Option<u64>,
    },
}

impl ImportCommand {
    pub fn run(self) -> Outcome {
        let Self::Deck { file, size } = self;
        let is_stdin = file == Path::new("-");
        let name = if is_stdin { "standard input".into() } else { file.to_string_lossy() };
        let mut list = Vec::new();
        let mut read = |input: &mut dyn Read| input.take(MOST_BYTES + 1).read_to_end(&mut list);
        match is_stdin {
            true => read(&mut io::stdin()),
            false => File::open(&file).and_then(|mut file| read(&mut file)),
        }
        .map_err(|error| Failure::wrong_call(format!("cannot read {name}: {error}")))?;
        if list.len() as u64 > MOST_BYTES {
            return Err(Failure::new(LIMIT, format!("{name} is larger than the limit of 1 MiB")));
        }
        let list = DeckList::read(list, size).map_err(|error| Failure::from(error).at(name))?;
        failure::note(&list.summary);
        output::text(list.model.source())
    }
}
