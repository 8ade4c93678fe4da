//! How each piece is written.
//!
//! A piece's *word* is its symbol, in lower case for the second player, or its name where that
//! symbol is missing, unfit or shared. A word that is one letter, perhaps with `+` before it or
//! `~` after it, can stand in a row with nothing between. Any other goes in parentheses there.

use rustc_hash::FxHashMap;

use super::lookup::Names;
use super::{Unsupported, unreadable};
use crate::base::names::{is_invisible, quoted};
use crate::model::schema::DeclaredPiece;
use crate::{Result, Schema};

/// Characters with a meaning of their own in a line.
const RESERVED: &str = "()[]|/:*=#.-\"";

pub struct Spelling {
    words: Names,
    /// Each word as it stands in a row.
    tokens: Vec<String>,
    /// For each ASCII letter and its marks, 1 plus the piece, or 0.
    by_letter: Box<[[u16; 4]; 128]>,
    /// Why the first piece that is not written as an ASCII letter of its own is not.
    flaw: Option<Unsupported>,
}

/// A word that needs no parentheses.
#[derive(Clone, Copy)]
struct Letter {
    plus: bool,
    character: char,
    tilde: bool,
}

impl Letter {
    /// The letter that `text` starts with, and what follows.
    fn take(text: &str) -> Option<(Letter, &str)> {
        let (plus, text) = text.strip_prefix('+').map_or((false, text), |rest| (true, rest));
        let character = text.chars().next()?;
        let text = &text[character.len_utf8()..];
        let (tilde, text) = text.strip_prefix('~').map_or((false, text), |rest| (true, rest));
        let is_letter = character.is_ascii_alphabetic() || !character.is_ascii();
        is_letter.then_some((Letter { plus, character, tilde }, text))
    }

    fn of(word: &str) -> Option<Letter> {
        Letter::take(word).filter(|(_, rest)| rest.is_empty()).map(|(letter, _)| letter)
    }

    fn marks(self) -> usize {
        usize::from(self.plus) * 2 + usize::from(self.tilde)
    }
}

impl Spelling {
    pub fn new(schema: &Schema) -> Spelling {
        let symbols: Vec<Option<String>> = schema.pieces.iter().map(cased_symbol).collect();
        let mut claims: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for (number, (piece, symbol)) in schema.pieces.iter().zip(&symbols).enumerate() {
            for spelling in symbol.iter().chain([&piece.name]) {
                claims.entry(spelling).or_default().push(number);
            }
        }

        let mut flaw = None;
        let mut words = Vec::new();
        for (number, (piece, symbol)) in schema.pieces.iter().zip(&symbols).enumerate() {
            let name = &piece.name;
            let word = match symbol {
                None => Err(format!("{name} has no symbol")),
                Some(symbol) => match claims[symbol.as_str()].iter().find(|&&it| it != number) {
                    Some(&other) => {
                        let (other, symbol) = (&schema.pieces[other].name, quoted(symbol));
                        Err(format!("{name} and {other} are both written {symbol}"))
                    }
                    None if is_fit(symbol) => Ok(symbol.as_str()),
                    None => Err(not_a_letter(name, symbol)),
                },
            };
            flaw = flaw.or_else(|| match &word {
                Ok(word) if word.is_ascii() && Letter::of(word).is_some() => None,
                Ok(word) => Some(not_a_letter(name, word)),
                Err(reason) => Some(reason.clone()),
            });
            words.push(word.unwrap_or(name));
        }

        let mut by_letter = Box::new([[0; 4]; 128]);
        let mut tokens = Vec::new();
        for (value, &word) in (1..).zip(&words) {
            let letter = Letter::of(word);
            if let Some(letter) = letter.filter(|letter| letter.character.is_ascii()) {
                by_letter[letter.character as usize][letter.marks()] = value;
            }
            tokens.push(if letter.is_some() { word.to_owned() } else { format!("({word})") });
        }
        Spelling { words: Names::new("piece", words.into_iter()), tokens, by_letter, flaw }
    }

    /// Refuses unless each piece has an ASCII letter of its own, as FEN and SFEN need.
    pub fn in_letters(mut self) -> Result<Spelling, Unsupported> {
        self.flaw.take().map_or(Ok(self), Err)
    }

    pub fn word(&self, piece: usize) -> &str {
        self.words.name(piece)
    }

    pub fn is_letter(&self, piece: usize) -> bool {
        !self.tokens[piece].starts_with('(')
    }

    pub(super) fn tokens(&self) -> &[String] {
        &self.tokens
    }

    pub(super) fn get(&self, word: &str) -> Option<usize> {
        self.words.get(word)
    }

    pub(super) fn find(&self, word: &str) -> Result<usize> {
        self.words.find(word)
    }

    /// Writes a piece as it stands in a row.
    #[inline]
    pub(super) fn push(&self, piece: usize, out: &mut String) {
        let token = &self.tokens[piece];
        match *token.as_bytes() {
            [letter] => out.push(char::from(letter & 0x7f)),
            _ => out.push_str(token),
        }
    }

    /// Reads the piece that a row goes on with at byte `at`, and moves past it.
    #[inline]
    pub(super) fn take(&self, text: &str, at: &mut usize) -> Result<usize> {
        let byte = |at: usize| text.as_bytes().get(at).copied().unwrap_or(0);
        let plus = usize::from(byte(*at) == b'+');
        let tilde = usize::from(byte(*at + plus + 1) == b'~');
        let forms = self.by_letter.get(usize::from(byte(*at + plus)));
        match forms.map_or(0, |forms| forms[plus * 2 + tilde]) {
            0 => self.take_other(text, at),
            value => {
                *at += plus + 1 + tilde;
                Ok(usize::from(value) - 1)
            }
        }
    }

    /// Reads a piece that is not an ASCII letter.
    fn take_other(&self, text: &str, at: &mut usize) -> Result<usize> {
        let text = &text[*at..];
        if let Some(inside) = text.strip_prefix('(') {
            let (word, _) =
                inside.split_once(')').ok_or_else(|| unreadable("a `(` lacks its `)`"))?;
            *at += word.len() + 2;
            return self.find(word);
        }
        let length = match (Letter::take(text), text.chars().next()) {
            (Some((_, rest)), _) => text.len() - rest.len(),
            (None, Some(character)) => {
                let found = quoted(&text[..character.len_utf8()]);
                return Err(unreadable(format!("expected a piece, but found {found}")));
            }
            (None, None) => return Err(unreadable("expected a piece, but the text ends")),
        };
        *at += length;
        self.find(&text[..length])
    }
}

fn cased_symbol(piece: &DeclaredPiece) -> Option<String> {
    let symbol = piece.symbol.as_ref().filter(|_| piece.part.is_none())?;
    match piece.owner {
        None | Some(0) => Some(symbol.clone()),
        Some(1) => Some(symbol.to_lowercase()),
        Some(_) => None,
    }
}

/// Whether text can stand as a word in a line without being taken for something else.
fn is_fit(text: &str) -> bool {
    let is_unfit = |it: char| it.is_whitespace() || is_invisible(it) || RESERVED.contains(it);
    !text.is_empty() && !text.contains(is_unfit)
}

fn not_a_letter(name: &str, symbol: &str) -> Unsupported {
    format!("the symbol of {name}, {}, is not one of the letters A to Z", quoted(symbol))
}
