//! Finds the legal move that a person means.

use enumera_play::moves::row_moves::RowMove;
use enumera_play::text::reading::{fitting, in_file};
use enumera_play::text::words::MoveWords;
use enumera_play::text::writing::texts;

use super::game::Game;
use super::moves::Move;
use crate::base::names::{printable, quoted};
use crate::{Error, ErrorKind, Position, Result};

/// A message lists no more moves than this.
const MOST_LISTED: usize = 60;

/// The legal moves of one position, whatever the symmetry.
pub(super) struct LegalMoves {
    pub is_over: bool,
    pub moves: Vec<RowMove>,
    pub texts: Vec<String>,
    pub words: Vec<MoveWords>,
}

impl LegalMoves {
    pub fn fitting(&self, game: &Game, text: &str) -> Vec<usize> {
        match self.texts.iter().position(|own| own == text) {
            Some(exact) => vec![exact],
            None => fitting(game.interpreter(), text, &self.words),
        }
    }

    /// The one move that is sure to end as another way through the steps does.
    fn like(&self, way: &RowMove) -> Option<usize> {
        let end = &way.outcomes[0];
        self.moves.iter().position(|made| matches!(&made.outcomes[..], [own] if own.row == end.row && own.points == end.points))
    }

    fn listed(&self, numbers: impl ExactSizeIterator<Item = usize>) -> String {
        let more = if numbers.len() > MOST_LISTED { " ..." } else { "" };
        let texts = Vec::from_iter(numbers.take(MOST_LISTED).map(|it| printable(&self.texts[it])));
        texts.join(" ") + more
    }
}

impl Game {
    pub(super) fn legal_moves(&self, row: &[i64]) -> Result<LegalMoves> {
        let interpreter = self.interpreter();
        let (verdict, moves) = interpreter.distinct_moves(row)?;
        let words = Vec::from_iter(moves.iter().map(|it| MoveWords::of(interpreter, row, it)));
        let texts = texts(interpreter, &words);
        Ok(LegalMoves { is_over: verdict.is_some(), moves, texts, words })
    }

    /// The one legal move that a text names: its own [`text`](Move::text), or any other cells,
    /// pieces, piles and entry that fit it alone. If several fit, the error lists them, and if none
    /// does, it says what forbids the move.
    ///
    /// ```
    /// let game = enumera::Model::load("tinyhouse")?.space()?.game()?;
    /// assert_eq!(game.find_move(&game.start()?, "a2-a3")?.text, "a2a3");
    /// # Ok::<(), enumera::Error>(())
    /// ```
    pub fn find_move(&self, position: &Position, text: &str) -> Result<Move> {
        let row = self.row_in_play(position)?;
        let mut legal = self.legal_moves(row)?;
        let number = self.choose(row, &legal, text.trim())?;
        Ok(self.public_move(row, legal.moves.swap_remove(number), legal.texts.swap_remove(number)))
    }

    pub(super) fn choose(&self, row: &[i64], legal: &LegalMoves, text: &str) -> Result<usize> {
        let (interpreter, name) = (self.interpreter(), quoted(text));
        let refuse = |message: String| Err(Error::new(ErrorKind::Position, message));
        if legal.is_over {
            return refuse(format!("{name} is not legal, since the game is over"));
        }
        let (mut fits, mut cause) = (legal.fitting(self, text), String::new());
        if let (true, Ok(file)) = (fits.is_empty(), text.parse()) {
            fits = in_file(&interpreter.definition.schema, file, &legal.words);
        }
        if fits.is_empty() {
            let ways = interpreter.ways(row)?;
            let words =
                Vec::from_iter(ways.iter().map(|it| MoveWords::of(interpreter, row, &it.0)));
            for (way, objection) in
                fitting(interpreter, text, &words).into_iter().map(|it| &ways[it])
            {
                match objection {
                    None => fits.extend(legal.like(way).filter(|it| !fits.contains(it))),
                    Some(objection) if cause.is_empty() => {
                        let broken = interpreter.describe_on(*objection, &way.outcomes[0].row);
                        cause = format!(": it would break {}", printable(&broken));
                    }
                    Some(_) => {}
                }
            }
        }
        match fits[..] {
            [only] => Ok(only),
            [] => refuse(format!(
                "{name} is not legal{cause}; the legal moves are {}",
                legal.listed(0..legal.moves.len())
            )),
            _ => refuse(format!(
                "{name} fits several legal moves: {}",
                legal.listed(fits.into_iter())
            )),
        }
    }
}
