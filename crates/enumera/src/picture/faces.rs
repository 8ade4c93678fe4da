//! What each piece looks like: a chess glyph, a playing card or a lettered token.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::schema::DeclaredPiece;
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
/// A pile of more cards than this is sorted by suit.
pub(super) const MOST_LOOSE_CARDS: usize = 5;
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
    /// `is_made_up` says that the label is not the model's symbol.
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
pub(super) type PileFaces = (usize, Vec<(usize, i64)>);

impl Faces {
    pub fn new(schema: &Schema) -> Faces {
        let symbols = || schema.pieces.iter().map(|piece| piece.symbol.as_deref().unwrap_or(""));
        let is_shogi_like = schema.players.len() == 2
            && symbols().any(|symbol| symbol.len() > 1 && symbol.starts_with('+'));
        let has_chess_symbols = symbols().any(|symbol| symbol == "K")
            && symbols().all(|symbol| CHESSMEN.iter().any(|man| man.0 == symbol));
        let spelling = Spelling::new(schema);

        let symbol_of = |piece: usize| {
            let (word, DeclaredPiece { name, symbol, .. }) =
                (spelling.word(piece), &schema.pieces[piece]);
            let is_symbol = word != name || symbol.as_ref() == Some(name);
            Some(word).filter(|_| is_symbol && word.chars().count() <= LONGEST_LABEL)
        };
        let known_face = |(number, piece): (usize, &DeclaredPiece)| {
            if let Some(card) = card(schema, piece) {
                return Some(card);
            }
            if piece.owner > Some(1) {
                // Later players' labels go on from the first one's symbol.
                let first = number - piece.owner?;
                let label = format!("{}{}", symbol_of(first)?, piece.owner? + 1);
                return Some(Face::Token { label, is_made_up: false });
            }
            let word = symbol_of(number)?;
            let may_be_chess = !is_shogi_like && schema.players.len() <= 2;
            let chessman = chessman(schema, piece, has_chess_symbols).filter(|_| may_be_chess);
            Some(chessman.unwrap_or(Face::Token { label: word.to_owned(), is_made_up: false }))
        };
        let known: Vec<Option<Face>> = schema.pieces.iter().enumerate().map(known_face).collect();
        let with_face = (0..known.len()).filter(|&piece| known[piece].is_some());
        let mut labels = Labels {
            taken: with_face.map(|piece| spelling.word(piece).to_uppercase()).collect(),
            stems: FxHashMap::default(),
        };
        let faces = known.into_iter().zip(&schema.pieces);
        let faces = faces.map(|(face, piece)| face.unwrap_or_else(|| labels.token(piece)));

        let mut piles = listing_order(schema);
        for entries in &mut piles {
            entries.sort_by_key(|&(piece, _)| schema.pieces[piece].owner.unwrap_or(usize::MAX));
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

    pub fn has_chessmen(&self) -> bool {
        self.faces.iter().any(|face| matches!(face, Face::Chessman { .. }))
    }

    pub fn piles(&self, position: &Position) -> Vec<PileFaces> {
        let contents = |entries: &Vec<(usize, usize)>| {
            let counts = entries.iter().map(|&(piece, column)| (piece, position.row[column]));
            let mut contents: Vec<(usize, i64)> = counts.filter(|&(_, count)| count > 0).collect();
            if contents.len() > MOST_LOOSE_CARDS {
                let suit =
                    |piece: usize| position.schema.pieces[piece].card.map(|it| Reverse(it.1));
                contents.sort_by_key(|&(piece, _)| suit(piece));
            }
            contents
        };
        let piles = self.piles.iter().map(contents).enumerate();
        piles.filter(|(_, it)| !it.is_empty() || self.piles.len() <= MOST_EMPTY_PILES).collect()
    }

    /// The pieces that a legend explains, and what it calls them: one of each player's, then one
    /// of each kind that shows as a letter.
    pub fn legend<'a>(&self, schema: &'a Schema, shown: &[Position]) -> Vec<(usize, &'a str)> {
        let mut is_lettered = vec![false; schema.pieces.len()];
        for position in shown {
            for piece in (0..schema.cells.len()).filter_map(|cell| position.occupant(cell)) {
                is_lettered[piece] |= matches!(self.faces[piece], Face::Token { .. });
            }
            for (piece, _) in self.piles(position).into_iter().flat_map(|(_, contents)| contents) {
                is_lettered[piece] |=
                    matches!(self.faces[piece], Face::Token { is_made_up: false, .. });
            }
        }
        let pieces = || schema.pieces.iter().enumerate();
        let owners = schema.players().enumerate().filter_map(|(player, name)| {
            Some((schema.pieces.iter().position(|piece| piece.owner == Some(player))?, name))
        });
        let has_choice = pieces().any(|(_, piece)| piece.kind != schema.pieces[0].kind);
        let mut kinds: Vec<(usize, &str)> = pieces()
            .filter(|&(number, _)| has_choice && is_lettered[number])
            .map(|(number, piece)| (number - piece.owner.unwrap_or(0), piece.kind.as_str()))
            .collect();
        kinds.dedup();
        owners.chain(kinds).collect()
    }
}

/// A symbol alone does not make a chessman: `P` may be pasture. Its name must agree, unless the
/// whole set is chess's.
fn chessman(schema: &Schema, piece: &DeclaredPiece, has_chess_symbols: bool) -> Option<Face> {
    let symbol = piece.symbol.as_deref()?;
    let (symbol, is_promoted) = symbol.strip_suffix('~').map_or((symbol, false), |it| (it, true));
    let &(_, name, [hollow, solid]) = CHESSMEN.iter().find(|man| man.0 == symbol)?;
    let is_base = |it: &DeclaredPiece| it.kind == name && it.symbol.as_deref() == Some(symbol);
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

fn card(schema: &Schema, piece: &DeclaredPiece) -> Option<Face> {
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

/// Makes up labels for the pieces that have no symbol to show.
struct Labels<'a> {
    /// In capitals.
    taken: FxHashSet<String>,
    /// What the labels of each kind start with.
    stems: FxHashMap<&'a str, String>,
}

impl<'a> Labels<'a> {
    fn token(&mut self, piece: &'a DeclaredPiece) -> Face {
        let stem = self.stems.entry(&piece.kind).or_insert_with(|| {
            let prefix = |length| String::from_iter(piece.kind.chars().take(length)).to_uppercase();
            let numbered = (1..).map(|number: usize| format!("{number}{}", prefix(1)));
            let mut stems = (1..=LONGEST_LABEL).map(prefix).chain(numbered);
            stems.find(|stem| self.taken.insert(stem.clone())).expect("numbers do not run out")
        });
        let label = match piece.owner {
            None | Some(0) => stem.clone(),
            Some(1) if stem.to_lowercase() != *stem => stem.to_lowercase(),
            Some(player) => format!("{stem}{}", player + 1),
        };
        Face::Token { label, is_made_up: true }
    }
}
