//! Plays a list of moves, as `--after` and `position startpos moves ...` give it.

use enumera_play::text::reading::{in_file, run_of_cells};

use super::game::Game;
use crate::base::names::{printable, quoted};
use crate::{Error, ErrorKind, Format, Notation, Position, Result};

const RESULTS: [&str; 5] = ["1-0", "0-1", "1/2-1/2", "½-½", "*"];

impl Game {
    /// The position after some moves, with white space between them. Move numbers such as `1.` are
    /// passed over, and where a file tells the move, `4453` is four moves. Where chance acts, a move
    /// ends with vars that tell its outcome: `roll,held=4`.
    ///
    /// ```
    /// let game = enumera::Model::load("connect-four")?.space()?.game()?;
    /// assert_eq!(game.after(&game.start()?, "4453")?, game.after(&game.start()?, "1. d1 d2 2. e1 c1")?);
    /// # Ok::<(), enumera::Error>(())
    /// ```
    pub fn after(&self, position: &Position, moves: &str) -> Result<Position> {
        self.row_in_play(position)?;
        let (mut position, mut made) = (position.clone(), 0);
        for word in moves.split_whitespace() {
            let numbered = word.trim_start_matches(|it: char| it.is_ascii_digit());
            let word =
                if numbered.starts_with('.') { numbered.trim_start_matches('.') } else { word };
            let word = word.trim_matches([',', ';']);
            if word.is_empty() || RESULTS.contains(&word) {
                continue;
            }
            let whole = self.after_one(&position, word);
            let run = whole.as_ref().err().and_then(|_| self.as_run(&position, word));
            let Some(run) = run else {
                made += 1;
                position = whole.map_err(|error| at_move(made, &error))?;
                continue;
            };
            for word in run {
                made += 1;
                position =
                    self.after_one(&position, &word).map_err(|error| at_move(made, &error))?;
            }
        }
        Ok(position)
    }

    /// The moves of a word that has several with no space between them, if the first is legal.
    fn as_run(&self, position: &Position, word: &str) -> Option<Vec<String>> {
        let legal = self.legal_moves(position.row()).ok()?;
        let schema = &self.interpreter().definition.schema;
        let is_placed = |cell: &str| matches!(legal.fitting(self, cell)[..], [it] if legal.words[it].from.is_none());
        let cells =
            run_of_cells(schema, word).filter(|cells| cells.len() > 1 && is_placed(cells[0]));
        let first = word.chars().next()?;
        let is_alike = word
            .chars()
            .all(|it| it.is_ascii_alphanumeric() && it.is_ascii_digit() == first.is_ascii_digit());
        let is_files =
            word.len() > 1 && is_alike && in_file(schema, first, &legal.words).len() == 1;
        match word.split_once(',') {
            _ if !legal.fitting(self, word).is_empty() => None,
            Some((first, _)) if legal.texts.iter().any(|text| text == first) => {
                Some(word.split(',').map(String::from).collect())
            }
            None if is_files => Some(word.chars().map(String::from).collect()),
            _ => cells.map(|cells| cells.into_iter().map(String::from).collect()),
        }
    }

    fn after_one(&self, position: &Position, text: &str) -> Result<Position> {
        let (interpreter, row) = (self.interpreter(), position.row());
        let legal = self.legal_moves(row)?;
        let is_var = |part: &&str| {
            part.split_once('=')
                .is_some_and(|it| self.space().schema().vars().any(|var| var == it.0))
        };
        let (vars, others): (Vec<&str>, Vec<&str>) = text.split(',').partition(is_var);
        let number = match self.has_chance() && legal.fitting(self, text).is_empty() {
            true => self.choose(row, &legal, &others.join(","))?,
            false => self.choose(row, &legal, text)?,
        };
        let outcomes =
            legal.moves[number].outcomes.iter().map(|it| interpreter.position(it.row.clone()));
        let has = |outcome: &Position, part: &&str| {
            part.split_once('=').is_some_and(|(var, value)| {
                outcome.var(var).is_ok_and(|it| it.to_string().eq_ignore_ascii_case(value))
            })
        };
        let mut outcomes =
            Vec::from_iter(outcomes.filter(|outcome| vars.iter().all(|part| has(outcome, part))));
        outcomes.dedup();
        let cause = match outcomes.len() {
            1 => return Ok(outcomes.remove(0)),
            0 => format!("no outcome of {} has those values", quoted(text)),
            count => format!(
                "chance gives {} {count} outcomes; add the vars of one, as in `{},VAR=VALUE`, or give the position that it leads to",
                quoted(text),
                printable(text)
            ),
        };
        Err(Error::new(ErrorKind::Position, cause))
    }

    /// The position in which play starts, if there is just one.
    pub fn start(&self) -> Result<Position> {
        match <[Position; 1]>::try_from(self.starts()?) {
            Ok([start]) => Ok(start),
            Err(starts) => {
                let message =
                    format!("give a position, since the game has {} starts", starts.len());
                Err(Error::new(ErrorKind::Model, message))
            }
        }
    }

    /// Reads a position as [`Space::parse`](crate::Space::parse) does, or as engines write it:
    /// `position startpos moves e2e4 e7e5`, or any position with `moves` after it.
    pub fn parse(&self, text: &str, format: Format) -> Result<Position> {
        self.parse_in(&self.space().notation(format)?, text)
    }

    #[doc(hidden)]
    pub fn parse_in(&self, notation: &Notation, text: &str) -> Result<Position> {
        let Some((start, moves)) = Game::split_moves(text) else { return notation.read(text) };
        self.after(&start.map_or_else(|| self.start(), |text| notation.read(text))?, moves)
    }

    /// The position and the moves of a line that only a game can read. `None` for the position is `startpos`.
    #[doc(hidden)]
    pub fn split_moves(text: &str) -> Option<(Option<&str>, &str)> {
        if !text.contains("moves") && !text.contains("startpos") {
            return None;
        }
        let text = text.trim().trim_matches('"');
        let before_notes = &text[..text.find([';', '"', '#', '{']).unwrap_or(text.len())];
        let keyword = before_notes.split_whitespace().find(|&word| word == "moves");
        let (start, moves) = keyword.map_or((before_notes, ""), |word| {
            let at = word.as_ptr().addr() - text.as_ptr().addr();
            (&text[..at], &text[at + word.len()..])
        });
        let words = Vec::from_iter(start.split_whitespace());
        match words[..] {
            ["startpos"] | [.., "position", "startpos"] => Some((None, moves)),
            _ if moves.trim().is_empty() => None,
            _ => Some((Some(start), moves)),
        }
    }
}

fn at_move(number: usize, error: &Error) -> Error {
    match error.kind() {
        ErrorKind::Position => Error::new(ErrorKind::Position, format!("move {number}: {error}")),
        _ => error.clone(),
    }
}
