//! What each piece looks like: a chess glyph, a playing card or a lettered token.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use crate::model::schema::Piece;
use crate::notation::{Spelling, listing_order};
use crate::{Position, Schema};

/// Symbol, name, and the hollow and solid glyphs. U+FE0E keeps a glyph from becoming an emoji.
const CHESSMEN: [(&str, &str, [&str; 2]); 6] = [
    ("K", "king", ["♔", "♚"]),
    ("Q", "queen", ["♕", "♛"]),
    ("R", "rook", ["♖", "♜"]),
    ("B", "bishop", ["♗", "♝"]),
    ("N", "knight", ["♘", "♞"]),
    ("P", "pawn", ["♙", "♟\u{fe0e}"]),
];
const SUITS: [(&str, &str, bool); 4] = [
    ("spades", "♠\u{fe0e}", false),
    ("hearts", "♥\u{fe0e}", true),
    ("diamonds", "♦\u{fe0e}", true),
    ("clubs", "♣\u{fe0e}", false),
];
/// The most characters on a token.
const LONGEST_LABEL: usize = 3;
/// Where a model has more piles than this, the empty ones are left out.
const MOST_EMPTY_PILES: usize = 6;

pub(super) enum Face {
    Chessman {
        hollow: &'static str,
        solid: &'static str,
        is_promoted: bool,
    },
    Card {
        rank: String,
        suit: String,
        is_red: bool,
    },
    /// `is_made_up` says that the label is not the model's symbol, so a legend must explain it.
    Token {
        label: String,
        is_made_up: bool,
    },
}

pub(super) struct Faces {
    /// One for each piece.
    pub faces: Vec<Face>,
    /// The player with the solid chessmen and the dark tokens.
    pub dark_player: usize,
    /// Promotion is marked by `+`, as in shogi.
    pub is_shogi_like: bool,
    /// For each pile, its pieces and their columns as a player would sort them.
    piles: Vec<Vec<(usize, usize)>>,
}

/// A pile that is drawn: its number, and each piece in it with its count.
pub(super) type Pile = (usize, Vec<(usize, i64)>);

impl Faces {
    pub fn new(schema: &Schema) -> Faces {
        let symbols = || schema.pieces.iter().map(|piece| piece.symbol.as_deref().unwrap_or(""));
        let is_shogi_like = schema.players.len() == 2
            && symbols().any(|symbol| symbol.len() > 1 && symbol.starts_with('+'));
        let has_chess_symbols = symbols().any(|symbol| symbol == "K")
            && symbols().all(|symbol| CHESSMEN.iter().any(|man| man.0 == symbol));
        let spelling = Spelling::new(schema);

        let known_face = |(number, piece): (usize, &Piece)| {
            let word = spelling.word(number);
            if let Some(card) = card(schema, piece) {
                return Some(card);
            }
            if word == piece.name && piece.symbol.as_ref() != Some(&piece.name) {
                return None;
            }
            let may_be_chess = !is_shogi_like && schema.players.len() <= 2;
            chessman(schema, piece, has_chess_symbols).filter(|_| may_be_chess).or_else(|| {
                let fits = word.chars().count() <= LONGEST_LABEL;
                fits.then(|| Face::Token { label: word.to_owned(), is_made_up: false })
            })
        };
        let known: Vec<Option<Face>> = schema.pieces.iter().enumerate().map(known_face).collect();
        let mut taken = (0..known.len())
            .filter(|&piece| known[piece].is_some())
            .map(|piece| spelling.word(piece).to_owned())
            .collect();
        let faces = known.into_iter().zip(&schema.pieces).map(|(face, piece)| {
            face.unwrap_or_else(|| Face::Token {
                label: make_up(piece, &mut taken),
                is_made_up: true,
            })
        });

        let mut piles = listing_order(schema);
        for entries in &mut piles {
            entries.sort_by_key(|&(piece, _)| {
                let Piece { owner, card, .. } = schema.pieces[piece];
                (card.map(|(_, suit)| Reverse(suit)), owner)
            });
        }
        let first_is_dark =
            schema.players().next() == Some("black") || schema.players().nth(1) == Some("white");
        Faces {
            faces: faces.collect(),
            dark_player: usize::from(!first_is_dark),
            is_shogi_like,
            piles,
        }
    }

    pub fn piles(&self, position: &Position) -> Vec<Pile> {
        let contents = |entries: &Vec<(usize, usize)>| -> Vec<(usize, i64)> {
            let counts = entries.iter().map(|&(piece, column)| (piece, position.row[column]));
            counts.filter(|&(_, count)| count > 0).collect()
        };
        let piles = self.piles.iter().map(contents).enumerate();
        piles.filter(|(_, it)| !it.is_empty() || self.piles.len() <= MOST_EMPTY_PILES).collect()
    }

    /// The pieces that a legend explains, and what it calls them: one of each player's, and each
    /// one on a board whose label is made up.
    pub fn legend<'a>(&self, schema: &'a Schema, shown: &[Position]) -> Vec<(usize, &'a str)> {
        let mut is_on_board = vec![false; schema.pieces.len()];
        for position in shown {
            for piece in (0..schema.cells.len()).filter_map(|cell| position.occupant(cell)) {
                is_on_board[piece] = true;
            }
        }
        let is_made_up =
            |piece: usize| matches!(self.faces[piece], Face::Token { is_made_up: true, .. });
        let pieces = || 0..schema.pieces.len();
        let owners = schema.players().enumerate().filter_map(|(player, name)| {
            let is_theirs =
                |&it: &usize| schema.pieces[it].owner == Some(player) && !is_made_up(it);
            Some((pieces().find(is_theirs)?, name))
        });
        let made_up = pieces().filter(|&piece| is_on_board[piece] && is_made_up(piece));
        owners.chain(made_up.map(|piece| (piece, schema.pieces[piece].name.as_str()))).collect()
    }
}

/// A symbol alone does not make a chessman: `P` may be pasture. Its name must agree, unless the
/// whole set is chess's.
fn chessman(schema: &Schema, piece: &Piece, has_chess_symbols: bool) -> Option<Face> {
    let symbol = piece.symbol.as_deref()?;
    let (symbol, is_promoted) = symbol.strip_suffix('~').map_or((symbol, false), |it| (it, true));
    let &(_, name, [hollow, solid]) = CHESSMEN.iter().find(|man| man.0 == symbol)?;
    let is_base = |it: &Piece| it.kind == name && it.symbol.as_deref() == Some(symbol);
    // A king by promotion is a checker.
    let is_checker = piece.promoted_from.is_some() && symbol == "K";
    let is_named = if is_promoted { schema.pieces.iter().any(is_base) } else { is_base(piece) };
    let is_neutral = piece.owner.is_none() && !schema.players.is_empty();
    ((is_named || has_chess_symbols) && !is_checker && !is_neutral).then_some(Face::Chessman {
        hollow,
        solid,
        is_promoted,
    })
}

fn card(schema: &Schema, piece: &Piece) -> Option<Face> {
    let (deck, (rank, suit)) = (schema.deck.as_ref()?, piece.card?);
    let shown = |(name, symbol): &(String, String), all: &[(String, String)]| {
        let is_shared = all.iter().filter(|(_, other)| other == symbol).count() > 1;
        if symbol.trim().is_empty() || is_shared { name.clone() } else { symbol.clone() }
    };
    let (suit, is_red) = match SUITS.iter().find(|known| known.0 == deck.suits[suit].0) {
        Some(&(_, glyph, is_red)) => (glyph.to_owned(), is_red),
        None => (shown(&deck.suits[suit], &deck.suits), false),
    };
    Some(Face::Card { rank: shown(&deck.ranks[rank], &deck.ranks), suit, is_red })
}

/// A short label that no other piece has, from the piece's symbol or name and its owner.
fn make_up(piece: &Piece, taken: &mut FxHashSet<String>) -> String {
    let symbol = piece.symbol.as_deref().filter(|it| it.chars().all(char::is_alphanumeric));
    let source = symbol.filter(|symbol| !symbol.is_empty()).unwrap_or(&piece.kind);
    let prefix = |length: usize| {
        let letters: String = source.chars().take(length).collect();
        match piece.owner {
            None | Some(0) => letters.to_uppercase(),
            Some(1) => letters.to_lowercase(),
            Some(player) => format!("{}{}", letters.to_uppercase(), player + 1),
        }
    };
    let numbered = (2..).map(|number: usize| format!("{}{number}", prefix(1)));
    let mut labels = (1..LONGEST_LABEL).map(prefix).chain(numbered);
    labels.find(|label| taken.insert(label.clone())).expect("the numbers do not run out")
}
