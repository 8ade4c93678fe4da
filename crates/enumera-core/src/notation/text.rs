//! The `text` of a model that is not chess-like: the board, the piles, then `name=value` for each
//! var. **Frozen**: people store these lines, so what is written here never changes.

use std::borrow::Cow;

use smallvec::{SmallVec, smallvec};

use super::board::Board;
use super::fen::Fen;
use super::index::without_zero_fraction;
use super::lookup::{Names, missing_var};
use super::pile_list::{PileCursor, PileList};
use super::pocket::{Counts, Pocket};
use super::shapes::{AS_NAMED, Shapes};
use super::spelling::Spelling;
use super::{Codec, push_number, unreadable};
use crate::base::names::quoted;
use crate::{Result, Schema};

pub(super) struct Text {
    spelling: Spelling,
    board: Option<Board>,
    shapes: Option<Shapes>,
    piles: Piles,
    vars: Names,
    values: Vec<Option<Names>>,
    /// Where `[fen]` lets FEN express the model, such a line is read too.
    fen: Option<Fen>,
}

enum Piles {
    Pocket(Pocket),
    List(Box<PileList>),
}

impl Text {
    pub fn new(schema: &Schema, fen: Option<Fen>) -> Text {
        let spelling = Spelling::new(schema);
        let board = Board::new(schema, &spelling);
        let all_letters = schema.slots.iter().all(|slot| spelling.is_letter(slot.piece));
        let piles = match Pocket::new(schema) {
            Ok(pocket) if board.is_some() && all_letters => Piles::Pocket(pocket),
            _ => Piles::List(Box::new(PileList::new(schema, &spelling))),
        };
        let (vars, values) = (Names::new("var", schema.vars()), Names::of_values(schema));
        Text { spelling, board, shapes: Shapes::new(schema), piles, vars, values, fen }
    }

    /// A shaped piece's tag is one more than the `_` that follow it, and with `#` it has none.
    fn read_board<'a>(
        &self,
        schema: &Schema,
        board: &Board,
        text: &'a str,
        row: &mut [i64],
        tags: &mut Vec<u32>,
    ) -> Result<&'a str> {
        let Some(shapes) = &self.shapes else { return board.read(&self.spelling, text, row) };
        tags.resize(schema.cells.len(), AS_NAMED);
        board.read_with(&self.spelling, text, row, |cell, piece, rest| {
            let marks = rest.bytes().take_while(|&byte| byte == b'_').count();
            match cell {
                _ if !shapes.is_shaped(piece) => return 0,
                _ if rest.starts_with('#') => return 1,
                Some(cell) => tags[cell] = 1 + marks as u32,
                None => {}
            }
            marks
        })
    }

    fn write_board(&self, schema: &Schema, board: &Board, row: &[i64], out: &mut String) {
        let Some(shapes) = &self.shapes else { return board.write(&self.spelling, row, out) };
        let (named, tags) = shapes.tag_touching(schema, row);
        board.write_with(&self.spelling, &named, out, |cell, out| match tags[cell] {
            AS_NAMED => out.extend(shapes.is_shaped(named[cell] as usize - 1).then_some('#')),
            tag => out.extend((1..tag).map(|_| '_')),
        });
    }

    /// Reads the value that `text` starts with, and returns it and what follows.
    fn take_value<'a>(&self, schema: &Schema, var: usize, text: &'a str) -> Result<(i64, &'a str)> {
        let (word, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
        match &self.values[var] {
            Some(names) => Ok((names.find(word)? as i64, rest)),
            None => {
                let value = without_zero_fraction(word).parse().map_err(|_| {
                    let (name, word) = (self.vars.name(var), quoted(word));
                    unreadable(format!("var {name} needs an integer of 64 bits, not {word}"))
                })?;
                schema.check_var(var, value)?;
                Ok((value, rest))
            }
        }
    }
}

impl Codec for Text {
    fn read(&self, schema: &Schema, mut text: &str, row: &mut [i64]) -> Result<()> {
        if let Some(fen) = self.fen.as_ref().filter(|_| self.takes_for_fen(text)) {
            return fen.read(schema, text, row);
        }
        let mut tags = Vec::new();
        if let Some(board) = &self.board {
            text = self.read_board(schema, board, text, row, &mut tags)?;
        }
        if let Piles::Pocket(pocket) = &self.piles {
            text = pocket.read(schema, &self.spelling, Counts::Allowed, text, row)?;
        } else if self.board.is_some() && text.starts_with('/') {
            return Err(unreadable("the position has more ranks than the board"));
        }
        if let Some(shapes) = &self.shapes {
            shapes.cut(schema, row, &tags, "where two touch, write `_` after each cell of one")?;
        }

        let text = match &self.piles {
            Piles::List(_) if text.contains('[') => Cow::from(without_brackets(text)?),
            _ => Cow::from(text),
        };
        let mut text = &*text;
        let mut given: SmallVec<[bool; 64]> = smallvec![false; schema.vars.len()];
        let mut filling = PileCursor::default();
        while let Some((word, rest)) = take_word(text) {
            text = rest;
            if let Some(name) = word.strip_suffix('=') {
                let var = self.vars.find(name)?;
                if std::mem::replace(&mut given[var], true) {
                    return Err(unreadable(format!("var {name} is given twice")));
                }
                (row[schema.var_column(var)], text) = self.take_value(schema, var, rest)?;
            } else if let Piles::List(list) = &self.piles {
                list.read_word(schema, &self.spelling, word, &mut filling, row)?;
            } else {
                let word = quoted(word);
                return Err(unreadable(format!("unexpected {word}: a var is written name=value")));
            }
        }
        if let Piles::List(list) = &self.piles {
            list.finish(schema, &mut filling, row)?;
        }
        given.iter().position(|given| !given).map_or(Ok(()), |var| Err(missing_var(schema, var)))
    }

    /// No line of `text` has a bare side to move, since it names every var.
    fn takes_for_fen(&self, text: &str) -> bool {
        self.fen.is_some() && text.split_whitespace().any(|field| matches!(field, "w" | "b"))
    }

    fn write(&self, schema: &Schema, row: &[i64], out: &mut String) -> Result<()> {
        let start = out.len();
        if let Some(board) = &self.board {
            self.write_board(schema, board, row, out);
            if let Piles::Pocket(pocket) = &self.piles {
                pocket.write(&self.spelling, Counts::Allowed, row, out);
            }
            out.push(' ');
        }
        if let Piles::List(list) = &self.piles {
            list.write(&self.spelling, row, out);
        }
        for (var, &value) in row[schema.var_column(0)..].iter().enumerate() {
            out.extend([self.vars.name(var), "="]);
            match &self.values[var] {
                Some(names) => out.push_str(names.name(value as usize)),
                None => push_number(out, value),
            }
            out.push(' ');
        }
        if out.len() == start {
            out.push('.');
        } else {
            out.pop();
        }
        Ok(())
    }
}

/// `[As Ks] [Qh 7c 2d]` as `As Ks | Qh 7c 2d`.
fn without_brackets(text: &str) -> Result<String> {
    let mut plain = String::new();
    for (number, part) in text.split(['[', ']']).enumerate() {
        let (is_inside, part) = (number % 2 == 1, part.trim_matches([' ', '\t', ',']));
        let is_named = take_word(part).is_some_and(|(word, _)| word.ends_with([':', '=', '|']));
        let is_open = plain.is_empty() || plain.trim_end().ends_with([':', '|']);
        if is_inside || !part.is_empty() {
            plain += if is_open || is_named { "" } else { "| " };
            plain.extend([if part.is_empty() { "." } else { part }, " "]);
        }
    }
    let brackets = String::from_iter(text.matches(['[', ']']));
    if !brackets.replace("[]", "").is_empty() {
        return Err(unreadable("each `[` needs its `]`, with one pile between them"));
    }
    Ok(plain)
}

/// The next word and what follows. A `|` is a word of its own, and `:` and `=` end their words.
fn take_word(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start();
    let is_end = |&(_, it): &(usize, char)| matches!(it, '|' | ':' | '=') || it.is_whitespace();
    let end = match text.char_indices().find(is_end) {
        Some((0, '|')) => 1,
        Some((at, ':' | '=')) => at + 1,
        Some((at, _)) => at,
        None => text.len(),
    };
    (end > 0).then(|| text.split_at(end))
}
