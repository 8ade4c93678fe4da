//! FEN, EPD, and the `text` of chess-like models. They read alike and differ in how they end.

use super::board::Board;
use super::pocket::{Counts, Pocket};
use super::spelling::Spelling;
use super::start_position::{BackRanks, as_in_model};
use super::{Codec, MAX_LINE, Unsupported, rights, unreadable};
use crate::base::names::quoted;
use crate::{Result, Schema, Setting};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Text,
    /// Text that was stored, in which a letter stands for the side to move in every model.
    Stored,
    Fen,
    Epd,
}

/// What FEN and SFEN can say: lettered pieces on a grid, one pocket and a side to move.
pub(super) struct ChessLike {
    pub spelling: Spelling,
    pub board: Board,
    pub pocket: Pocket,
    /// The column of the var that says whose turn it is.
    turn: Option<usize>,
}

impl ChessLike {
    pub fn new(schema: &Schema) -> Result<ChessLike, Unsupported> {
        let spelling = Spelling::new(schema);
        let board = Board::new(schema, &spelling).ok_or("it has no board")?;
        if schema.grid.as_ref().ok_or("its board is a graph, not a grid")?.has_levels {
            return Err("its board has levels".to_owned());
        }
        if schema.has_shapes() {
            return Err("some of its pieces cover several cells".to_owned());
        }
        if schema.players.len() > 2 {
            return Err(format!(
                "it has {} players, and there are two sides",
                schema.players.len()
            ));
        }
        let is_turn = |&var: &usize| {
            schema.players.len() == 2
                && schema.var_values(var) == Some(&schema.players)
                && !schema.fen.holds(var)
        };
        let turn = (0..schema.vars.len()).find(is_turn);
        if let Some(other) =
            (0..schema.vars.len()).find(|&var| Some(var) != turn && !schema.fen.holds(var))
        {
            return Err(format!("there is no field for var {}", schema.vars[other].name));
        }
        Ok(ChessLike {
            spelling: spelling.in_letters()?,
            board,
            pocket: Pocket::new(schema)?,
            turn: turn.map(|var| schema.var_column(var)),
        })
    }

    /// The player to move, or `None` if the model does not say.
    pub fn mover(&self, row: &[i64]) -> Option<usize> {
        self.turn.map(|column| row[column] as usize)
    }

    /// Reads the side to move, given each player's letter.
    pub fn read_side(&self, field: &str, letters: [&str; 2], row: &mut [i64]) -> Result<usize> {
        let Some(player) = letters.iter().position(|&letter| letter == field) else {
            let field = quoted(field);
            return Err(unreadable(format!("the side to move must be `w` or `b`, not {field}")));
        };
        if let Some(column) = self.turn {
            row[column] = player as i64;
        }
        Ok(player)
    }
}

pub(super) struct Fen {
    parts: ChessLike,
    style: Style,
    has_ties: bool,
    /// The model has hands or `+` promotions, so its users may have SFEN.
    is_shogi_like: bool,
    /// `w` or `b` would contradict the name of its player, so the line has `turn=NAME`.
    names_side: bool,
}

impl Fen {
    pub fn new(schema: &Schema, style: Style) -> Result<Fen, Unsupported> {
        let has_ties = (0..schema.vars.len()).any(|var| schema.fen.holds(var));
        let parts = ChessLike::new(schema)?;
        let has_plus = parts.spelling.tokens().iter().any(|token| token.starts_with('+'));
        let is_shogi_like =
            parts.turn.is_some() && !has_ties && (has_plus || !parts.pocket.entries.is_empty());
        let is_called =
            |player: usize, name: &str| schema.players[player].eq_ignore_ascii_case(name);
        let names_side = style == Style::Text
            && parts.turn.is_some()
            && (is_called(0, "black") || is_called(1, "white"));
        let style = if style == Style::Stored { Style::Text } else { style };
        Ok(Fen { parts, style, has_ties, is_shogi_like, names_side })
    }

    pub fn has_ties(&self) -> bool {
        self.has_ties
    }

    fn counts(&self) -> Counts {
        if self.style == Style::Text { Counts::Allowed } else { Counts::Refused }
    }

    /// `turn=NAME` for one player, if the model has a var for the turn.
    fn side_by_name(&self, schema: &Schema, player: usize) -> Option<String> {
        let var = &schema.vars[self.parts.turn? - schema.var_column(0)];
        Some(format!("{}={}", var.name, schema.players[player]))
    }

    fn read_side(&self, schema: &Schema, field: &str, row: &mut [i64]) -> Result<usize> {
        const LETTERS: [&str; 2] = ["w", "b"];
        if !self.names_side && (self.style != Style::Text || !field.contains('=')) {
            return self.parts.read_side(field, LETTERS, row);
        }
        let [Some(first), Some(second)] = [0, 1].map(|player| self.side_by_name(schema, player))
        else {
            return self.parts.read_side(field, LETTERS, row);
        };
        if field != first && field != second {
            let cause = if LETTERS.contains(&field) {
                "could mean either player"
            } else {
                "is no side to move"
            };
            return Err(unreadable(format!(
                "{} {cause}; write `{first}` or `{second}`",
                quoted(field)
            )));
        }
        self.parts.read_side(field, [&first, &second], row)
    }

    /// SFEN's `b` is FEN's `w`, and its hand would pass for castling rights. `fields` follow a board.
    fn refuse_sfen(&self, schema: &Schema, fields: &str) -> Result<()> {
        let mut fields = before_notes(fields).split_whitespace();
        let (Some("b" | "w"), Some(hand)) = (fields.next(), fields.next()) else { return Ok(()) };
        let is_number = |field: &str| field.starts_with(|it: char| it.is_ascii_digit());
        let ChessLike { spelling, pocket, .. } = &self.parts;
        let is_hand = || {
            pocket
                .read_letters(schema, spelling, Counts::Allowed, hand, &mut vec![0; schema.width()])
                .is_ok()
        };
        let is_sfen = match (fields.next(), fields.next()) {
            (None, _) => is_hand(),
            // Two numbers are FEN's clocks.
            (Some(third), fourth) if is_number(third) => match fourth.is_some_and(is_number) {
                true => hand != "-" && is_hand(),
                false => !hand.bytes().all(|byte| byte.is_ascii_digit()),
            },
            _ => false,
        };
        if !is_sfen {
            return Ok(());
        }
        let message = "this looks like the format sfen, in which `b` and `w` mean the other sides";
        Err(unreadable(message).about(Setting::Format))
    }

    /// FEN repeats a letter for each piece in the pocket, and the line must stay readable.
    fn check_pocket_fits(&self, row: &[i64], board_length: usize) -> Result<()> {
        let ChessLike { spelling, pocket, .. } = &self.parts;
        let lengths = pocket.entries.iter().map(|&(piece, column)| {
            u128::from(row[column].unsigned_abs()) * spelling.word(piece).len() as u128
        });
        if lengths.sum::<u128>() + (board_length + "[] w - - 0 1".len()) as u128 > MAX_LINE as u128
        {
            return Err(unreadable(
                "FEN cannot hold this position: its pocket would make a line of over 1 MiB",
            ));
        }
        Ok(())
    }
}

impl Codec for Fen {
    fn read(&self, schema: &Schema, text: &str, row: &mut [i64]) -> Result<()> {
        let ChessLike { spelling, board, pocket, .. } = &self.parts;
        let text = without_command(text, "fen");
        if let Some(start) = BackRanks::of(schema, text)? {
            start.are_alike()?;
            return self.read(schema, &(as_in_model(schema, start.white) + start.fields), row);
        }
        let rest = board.read(spelling, text, row)?;
        if self.is_shogi_like && rest.starts_with(char::is_whitespace) {
            self.refuse_sfen(schema, rest)?;
        }
        let rest = pocket.read(schema, spelling, self.counts(), rest, row)?.trim_start();
        if rest.is_empty() {
            return Ok(());
        }
        let end = rest.find(|it: char| it.is_whitespace() || it == ';');
        let (side, rest) = rest.split_at(end.unwrap_or(rest.len()));
        let mover = self.read_side(schema, side, row)?;
        // The usual ending needs no closer look.
        if matches!(rest, "" | " - -" | " - - 0 1") {
            return Ok(());
        }
        check_ignored_fields(rest)?;
        rights::read(schema, before_notes(rest), mover, row)
    }

    fn takes_for_fen(&self, _: &str) -> bool {
        true
    }

    fn write(&self, schema: &Schema, row: &[i64], out: &mut String) -> Result<()> {
        let ChessLike { spelling, board, pocket, .. } = &self.parts;
        let start = out.len();
        board.write(spelling, row, out);
        if self.counts() == Counts::Refused {
            self.check_pocket_fits(row, out.len() - start)?;
        }
        pocket.write(spelling, self.counts(), row, out);
        match (self.parts.mover(row), self.style) {
            (None, Style::Text) => {}
            (Some(mover), _) if self.names_side => {
                out.push(' ');
                out.extend(self.side_by_name(schema, mover));
            }
            (mover, _) => out.push_str([" w", " b"][mover.unwrap_or(0)]),
        }
        if self.style != Style::Text {
            rights::write(schema, self.parts.mover(row).unwrap_or(0), row, out)?;
        }
        if self.style == Style::Fen {
            out.push_str(" 0 1");
        }
        Ok(())
    }
}

/// Drops what engines, their logs and PGN put around a position. `keyword` is `fen` or `sfen`.
pub fn without_command<'a>(text: &'a str, keyword: &str) -> &'a str {
    // A board has no space before its first `/`, and one of a single rank has no `/`.
    let first_rank = &text[..memchr::memchr(b'/', text.as_bytes()).unwrap_or(text.len())];
    if !first_rank.contains([' ', '\t']) {
        return text;
    }
    let is_word = |word: &str| word.trim_end_matches(':').eq_ignore_ascii_case(keyword);
    let mut words = first_rank.split_whitespace().peekable();
    let (mut previous, mut is_first) = ("", true);
    while let (Some(word), Some(next)) = (words.next(), words.peek()) {
        let board = &text[next.as_ptr().addr() - text.as_ptr().addr()..];
        let opens = is_first && !matches!(*next, "w" | "b");
        if opens && word.strip_prefix('[').is_some_and(is_word) {
            let value = board.strip_prefix('"').and_then(|value| value.strip_suffix("\"]"));
            return value.map_or(text, str::trim);
        }
        if is_word(word) && (opens || previous.ends_with("position"))
            || opens && (word == "setboard" || word == "position" && !is_word(next))
        {
            return board;
        }
        if matches!(word, "w" | "b") || word.contains(['"', '#', ';']) {
            break;
        }
        (previous, is_first) = (word, false);
    }
    text
}

pub(super) fn before_notes(text: &str) -> &str {
    &text[..text.find([';', '"', '#']).unwrap_or(text.len())]
}

/// Clocks, EPD operations and notes say nothing that a model holds. Refuses only what would mean
/// another position than the one read.
fn check_ignored_fields(text: &str) -> Result<()> {
    for field in before_notes(text).split_whitespace() {
        let fault = if field == "moves" && !text.trim_end().ends_with(" moves") {
            super::MOVES_NEED_PLAY
        } else if field.contains('/') && field.contains(char::is_alphabetic) {
            "a line holds one position"
        } else {
            continue;
        };
        return Err(unreadable(format!("unexpected {}: {fault}", quoted(field))));
    }
    Ok(())
}
