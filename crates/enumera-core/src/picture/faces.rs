//! What each piece looks like: a chess glyph, a playing card, a plain stone or a lettered token.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::labels::{self, KindLabel, subscript};
use super::palette::{self, Paint};
use crate::model::position::PositionParts;
use crate::model::schema::DeclaredPiece;
use crate::notation::listing_order;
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
/// Kinds that need no letter while they are the only one.
const STONES: [&str; 10] =
    ["stone", "disc", "disk", "checker", "counter", "marble", "peg", "seed", "chip", "mark"];
/// For each player in a terminal, the darker of the first two first.
const STONE_MARKS: [&str; 8] = ["●", "○", "◆", "◇", "▲", "△", "■", "□"];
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
    /// A plain disc, and what stands for it in a terminal.
    Stone(&'static str),
    Cross,
    Nought,
    Token {
        label: String,
        /// For a terminal, where the letters must show the owner too.
        mark: String,
        /// The label is not the model's symbol.
        is_made_up: bool,
    },
}

pub(super) struct Faces {
    /// One for each declared piece, as in the next two.
    pub faces: Vec<Face>,
    pub paints: Vec<Paint>,
    /// It fills its cells, where others stand on them.
    pub is_tile: Vec<bool>,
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
        let players = palette::of_players(schema);
        let first_is_dark = match players[..] {
            [first, second, ..] => palette::brightness(first) < palette::brightness(second),
            _ => schema.players().next() == Some("black"),
        };
        let dark_player = usize::from(!first_is_dark);

        let labels = labels::of_kinds(schema);
        let in_use: FxHashSet<&str> = labels.values().map(|label| label.text.as_str()).collect();
        let pieces = &schema.pieces[..schema.declared_pieces()];
        let face = |(number, piece): (usize, &DeclaredPiece)| {
            let may_be_chess = !is_shogi_like && schema.players.len() <= 2 && !schema.has_shapes();
            let chessman = || {
                let is_its_own = !labels[&*piece.kind].is_made_up;
                chessman(schema, piece, has_chess_symbols).filter(|_| may_be_chess && is_its_own)
            };
            let known = card(schema, piece).or_else(chessman);
            let known = known.or_else(|| stone(schema, number, dark_player));
            known.unwrap_or_else(|| token(piece, &labels[&*piece.kind], &in_use))
        };
        let faces = Vec::from_iter(pieces.iter().enumerate().map(face));
        let is_chess = faces.iter().any(|face| matches!(face, Face::Chessman { .. }));
        let is_tile = faces.iter().enumerate().map(|(piece, face)| is_tile(schema, piece, face));

        let mut piles = listing_order(schema);
        for entries in &mut piles {
            entries.sort_by_key(|&(piece, _)| schema.pieces[piece].owner.unwrap_or(usize::MAX));
        }
        Faces {
            paints: palette::of_pieces(schema, is_chess),
            is_tile: is_tile.collect(),
            faces,
            dark_player,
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
    /// of each kind that shows as a letter, unless its name says no more than that.
    pub fn legend<'a>(&self, schema: &'a Schema, shown: &[Position]) -> Vec<(usize, &'a str)> {
        let mut is_lettered = vec![false; schema.pieces.len()];
        for position in shown {
            for piece in (0..schema.cells.len()).filter_map(|cell| position.occupant(cell)) {
                let piece = schema.whole_of(piece);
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
        let is_plain = |piece: &DeclaredPiece| {
            let is_number = |it: &str| it.bytes().all(|byte| byte.is_ascii_digit());
            piece.symbol.as_deref().is_some_and(|symbol| {
                piece.kind == symbol || is_number(symbol) && piece.kind.ends_with(symbol)
            })
        };
        let mut kinds: Vec<(usize, &str)> = pieces()
            .filter(|&(number, piece)| has_choice && is_lettered[number] && !is_plain(piece))
            .map(|(number, piece)| (number - piece.owner.unwrap_or(0), piece.kind.as_str()))
            .collect();
        kinds.dedup();
        owners.chain(kinds).collect()
    }
}

/// The second player's letters are in lower case, unless that would not tell them apart.
fn token(piece: &DeclaredPiece, label: &KindLabel, in_use: &FxHashSet<&str>) -> Face {
    let (text, lower) = (&label.text, label.text.to_lowercase());
    let (shown, mark) = match piece.owner {
        None | Some(0) => (text.clone(), text.clone()),
        Some(1) if !in_use.contains(&*lower) => (text.clone(), lower),
        Some(1) => (text.clone(), format!("{text}{}", subscript(1))),
        Some(player) => [(); 2].map(|()| format!("{text}{}", subscript(player))).into(),
    };
    Face::Token { label: shown, mark, is_made_up: label.is_made_up }
}

/// Where the players have one kind of piece, or there is just one, its letter says nothing.
fn stone(schema: &Schema, number: usize, dark_player: usize) -> Option<Face> {
    let DeclaredPiece { kind, owner, symbol, .. } = &schema.pieces[number];
    let is_alone =
        |other: &DeclaredPiece| other.kind == *kind || owner.is_some() && other.owner.is_none();
    let is_stone = match symbol.as_deref() {
        Some("X" | "O" | "x" | "o") => true,
        Some(symbol) if symbol.len() > 1 || !symbol.starts_with(char::is_alphabetic) => false,
        None if owner.is_some() && !schema.cells.is_empty() => true,
        _ => STONES.contains(&kind.trim_end_matches('s')),
    };
    let is_plain = is_stone
        && schema.pieces.iter().all(is_alone)
        && schema.parts_of(number).is_empty()
        && schema.players.len() <= STONE_MARKS.len();
    let Some(player) = *owner else { return is_plain.then_some(Face::Stone(STONE_MARKS[0])) };
    let name = schema.players[player].to_lowercase();
    is_plain.then(|| match name.as_str() {
        "cross" | "crosses" | "x" => Face::Cross,
        "nought" | "noughts" | "naught" | "circle" | "o" => Face::Nought,
        _ if player < 2 && schema.players.len() > 1 => {
            Face::Stone(STONE_MARKS[player ^ dark_player])
        }
        _ => Face::Stone(STONE_MARKS[player]),
    })
}

/// Shapes are tiles. In a model without players, so is all that lies among them, and the lettered
/// terrain of a map of hexagons.
fn is_tile(schema: &Schema, piece: usize, face: &Face) -> bool {
    let Face::Token { label, .. } = face else { return false };
    let is_terrain = schema.grid.as_ref().is_some_and(|grid| *grid.is_hex)
        && schema.pieces.len() > 1
        && !label.starts_with(|first: char| first.is_ascii_digit());
    !schema.parts_of(piece).is_empty()
        || schema.players.is_empty() && (schema.has_shapes() || is_terrain)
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
