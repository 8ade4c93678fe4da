//! Positions and indices as they come in: from the arguments, or as lines of standard input.

use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::sync::OnceLock;
use std::sync::mpsc::{self, Receiver};

use clap::Args;
use enumera::{Game, LineReader, Notation, Position, Space};

use crate::failure::{self, Failure, LIMIT, Outcome};
use crate::options::FormatOptions;
use crate::output;
use crate::pipeline::{self, Jobs};

/// A batch of long lines ends early, at this many bytes.
const BATCH_BYTES: usize = 1 << 18;

#[derive(Args)]
pub struct ListOptions {
    /// The input is a table with commas, semicolons or tabs, or JSON records: read this column
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
}

impl ListOptions {
    pub fn has_column(&self) -> bool {
        self.column.is_some()
    }

    /// `notation` is that of the positions, or `None` for indices.
    pub fn lines<R: BufRead>(&self, input: R, notation: Option<&Notation>) -> LineReader<R> {
        let lines = match notation {
            Some(notation) => notation.lines(input),
            None => LineReader::new(input),
        };
        self.column.iter().fold(lines, |lines, name| lines.in_column(name))
    }
}

/// Reads positions in `--format`. Without that option, a line may be `text` or `json`.
pub struct PositionReader {
    pub notation: Notation,
    space: Space,
    /// Whether a line may have moves, as `position startpos moves e2e4` has.
    plays: bool,
    /// It is made only when a line needs it.
    game: OnceLock<enumera::Result<Game>>,
    /// The moves that are played from every position.
    after: Option<String>,
}

impl PositionReader {
    pub fn new(space: &Space, options: &FormatOptions) -> Outcome<Self> {
        let notation = space.notation(options.format.unwrap_or_default())?;
        let notation = if options.format.is_none() { notation.or_json() } else { notation };
        Ok(Self {
            notation,
            space: space.clone(),
            plays: false,
            game: OnceLock::new(),
            after: None,
        })
    }

    /// Plays the moves of each line, and then those of `--after`. Without a `game` it is the space's.
    pub fn in_play(self, game: Option<&Game>, after: Option<&str>) -> Self {
        let game = game.map_or_else(OnceLock::new, |game| Ok(game.clone()).into());
        Self { plays: true, game, after: after.map(str::to_owned), ..self }
    }

    fn game(&self) -> enumera::Result<&Game> {
        self.game.get_or_init(|| self.space.game()).as_ref().map_err(Clone::clone)
    }

    fn needs_game(&self, text: &str) -> bool {
        self.plays && (self.after.is_some() || Game::split_moves(text).is_some())
    }

    pub fn read(&self, text: &str) -> enumera::Result<Position> {
        if !self.needs_game(text) {
            return self.notation.read(text);
        }
        let game = self.game()?;
        game.after(&game.parse_in(&self.notation, text)?, self.after.as_deref().unwrap_or_default())
    }

    /// The position that was given, or else the game's one start, after the moves.
    pub fn read_or_start(&self, text: Option<&str>) -> enumera::Result<Position> {
        self.read(text.unwrap_or("startpos"))
    }

    /// Replaces `positions` with those of the batch, as far as the first that is unreadable.
    pub fn read_batch(&self, batch: &Batch, positions: &mut Vec<Position>) -> Outcome {
        positions.truncate(batch.items.len());
        for (item, text) in batch.texts().enumerate() {
            let read = match positions.get_mut(item) {
                Some(position) if self.needs_game(text) => self.read(text).map(|it| *position = it),
                Some(position) => self.notation.read_into(text, position),
                None => self.read(text).map(|position| positions.push(position)),
            };
            if let Err(error) = read {
                positions.truncate(item);
                return Err(batch.blame(item, error));
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Default)]
enum Origin {
    #[default]
    Lines,
    Arguments,
    OnlyArgument,
}

/// Some lines that are not blank, end to end.
#[derive(Default)]
pub struct Batch {
    text: String,
    /// The number of each line or argument, and where its text ends.
    items: Vec<(u64, usize)>,
    origin: Origin,
}

impl Batch {
    fn push(&mut self, number: u64, text: &str) {
        self.text.push_str(text);
        self.items.push((number, self.text.len()));
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.items.iter().scan(0, |start, &(_, end)| {
            let start = std::mem::replace(start, end);
            Some(&self.text[start..end])
        })
    }

    /// The error as a failure that says where the item came from.
    pub fn blame(&self, item: usize, error: enumera::Error) -> Failure {
        let (failure, number) = (Failure::from(error), self.items[item].0);
        match self.origin {
            Origin::Lines => failure.at(format_args!("line {number}")),
            Origin::Arguments => failure.at(format_args!("argument {number}")),
            Origin::OnlyArgument => failure,
        }
    }

    /// The same for the error of a library call on the whole batch.
    pub fn blame_item(&self, error: enumera::Error) -> Failure {
        match error.item() {
            Some(item) => self.blame(item, error),
            None => error.into(),
        }
    }
}

/// Batches as they arrive. One that failed is the last.
pub struct Input(Receiver<Outcome<Batch>>);

impl Input {
    /// `notation` is that of the positions, or `None` for indices.
    pub fn open(
        arguments: &[String],
        space: &Space,
        notation: Option<&Notation>,
        list: &ListOptions,
    ) -> Outcome<Self> {
        let (sender, receiver) = mpsc::sync_channel(4);
        if arguments == ["-"] {
            output::protect(Path::new("/dev/stdin"));
            let size = pipeline::batch_size(space.schema());
            let lines = list.lines(BufReader::with_capacity(BATCH_BYTES, io::stdin()), notation);
            // Never joined: after a bad line the program ends, though more input may be awaited.
            let read = move || read_batches(lines, size, |batch| sender.send(batch).is_ok());
            std::thread::Builder::new().spawn(read).map_err(|error| {
                Failure::new(LIMIT, format!("cannot start a thread to read the input: {error}"))
            })?;
        } else if list.column.is_some() {
            return Err(Failure::wrong_call(
                "`--column` reads a table from standard input: give `- < FILE`",
            ));
        } else if arguments.iter().any(|argument| argument == "-") {
            return Err(Failure::wrong_call("`-` means standard input, and must stand alone"));
        } else {
            let origin = if arguments.len() > 1 { Origin::Arguments } else { Origin::OnlyArgument };
            let mut batch = Batch { origin, ..Batch::default() };
            (1..).zip(arguments).for_each(|(number, text)| batch.push(number, text.trim()));
            let _ = sender.send(Ok(batch));
        }
        Ok(Self(receiver))
    }
}

impl Jobs for Input {
    type Job = Outcome<Batch>;

    fn next_job(&mut self, wait: bool) -> Option<Outcome<Batch>> {
        if wait { self.0.recv().ok() } else { self.0.try_recv().ok() }
    }
}

/// Sends a batch when it is full, and before waiting for input. `send` says whether to go on.
fn read_batches(
    mut lines: LineReader<impl BufRead>,
    size: usize,
    send: impl Fn(Outcome<Batch>) -> bool,
) {
    let mut batch = Batch::default();
    loop {
        match lines.next_line() {
            Ok(Some((_, ""))) => {}
            Ok(Some((number, text))) => batch.push(number, text),
            Ok(None) => {
                lines.take_warnings().iter().for_each(failure::warn);
                send(Ok(batch));
                return;
            }
            Err(error) => {
                send(Ok(batch));
                send(Err(Failure::from(error).at(format_args!("line {}", lines.line_number()))));
                return;
            }
        }
        lines.take_warnings().iter().for_each(failure::warn);
        let full = batch.items.len() >= size || batch.text.len() >= BATCH_BYTES;
        let due = full || !batch.items.is_empty() && !lines.is_ready();
        if due && !send(Ok(std::mem::take(&mut batch))) {
            return;
        }
    }
}
