//! Positions and indices as they come in: from the arguments, or as lines of standard input.

use std::io::{self, BufRead, BufReader};
use std::sync::mpsc::{self, Receiver};

use enumera::{Format, LineReader, Notation, Position, Space};

use crate::failure::{Failure, Outcome};
use crate::options::FormatOptions;
use crate::pipeline::{self, Jobs};

/// A batch of long lines ends early, at this many bytes.
const BATCH_BYTES: usize = 1 << 18;

/// Reads positions in `--format`. Without that option, a line may be `text` or `json`.
pub struct PositionReader {
    pub notation: Notation,
    json: Option<Notation>,
}

impl PositionReader {
    pub fn new(space: &Space, options: &FormatOptions) -> Outcome<Self> {
        Ok(Self {
            notation: space.notation(options.format.unwrap_or_default())?,
            json: options.format.is_none().then(|| space.notation(Format::Json)).transpose()?,
        })
    }

    fn notation_of(&self, text: &str) -> &Notation {
        let is_object = |rest: &str| rest.trim_start().starts_with(['"', '}']);
        match &self.json {
            Some(json) if text.strip_prefix('{').is_some_and(is_object) => json,
            _ => &self.notation,
        }
    }

    pub fn read(&self, text: &str) -> enumera::Result<Position> {
        let text = text.trim();
        self.notation_of(text).read(text)
    }

    /// Replaces `positions` with those of the batch, as far as the first that is unreadable.
    pub fn read_batch(&self, batch: &Batch, positions: &mut Vec<Position>) -> Outcome {
        positions.truncate(batch.items.len());
        for (item, text) in batch.texts().enumerate() {
            let notation = self.notation_of(text);
            let read = match positions.get_mut(item) {
                Some(position) => notation.read_into(text, position),
                None => notation.read(text).map(|position| positions.push(position)),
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
    pub fn open(arguments: &[String], space: &Space, notation: Option<&Notation>) -> Outcome<Self> {
        let (sender, receiver) = mpsc::sync_channel(4);
        if arguments == ["-"] {
            let (size, notation) = (pipeline::batch_size(space.schema()), notation.cloned());
            // Never joined: after a bad line the program ends, though more input may be awaited.
            std::thread::spawn(move || {
                let stdin = BufReader::with_capacity(BATCH_BYTES, io::stdin());
                read_batches(stdin, size, notation, |batch| sender.send(batch).is_ok());
            });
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
    input: impl BufRead,
    size: usize,
    notation: Option<Notation>,
    send: impl Fn(Outcome<Batch>) -> bool,
) {
    let mut lines = match &notation {
        Some(notation) => notation.lines(input),
        None => LineReader::new(input),
    };
    let is_blank = |text: &str| notation.as_ref().map_or(text.is_empty(), |n| n.is_blank(text));
    let mut batch = Batch::default();
    loop {
        match lines.next_line() {
            Ok(Some((_, text))) if is_blank(text) => {}
            Ok(Some((number, text))) => batch.push(number, text),
            Ok(None) => {
                send(Ok(batch));
                return;
            }
            Err(error) => {
                send(Ok(batch));
                send(Err(Failure::from(error).at(format_args!("line {}", lines.line_number()))));
                return;
            }
        }
        let full = batch.items.len() >= size || batch.text.len() >= BATCH_BYTES;
        let due = full || !batch.items.is_empty() && !lines.is_ready();
        if due && !send(Ok(std::mem::take(&mut batch))) {
            return;
        }
    }
}
