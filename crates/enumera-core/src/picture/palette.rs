//! The colour of each piece: the model's own, that of its or its owner's name, or the next tint.

use super::canvas::INK;
use crate::Schema;
use crate::model::schema::Rgb;

pub(super) const WHITE: &str = "#ffffff";

const NAMED: [(&str, Rgb); 8] = [
    ("white", [0xff, 0xff, 0xff]),
    ("black", [0x30, 0x34, 0x3a]),
    ("red", [0xc4, 0x36, 0x2f]),
    ("blue", [0x25, 0x63, 0xb0]),
    ("green", [0x2b, 0x7d, 0x46]),
    ("yellow", [0xf6, 0xd2, 0x3c]),
    ("orange", [0xf3, 0x9a, 0x3d]),
    ("purple", [0x75, 0x47, 0xa3]),
];
/// For pieces without an owner, in turn.
const TINTS: [u32; 12] = [
    0xa9d3a0, 0xfdfbf0, 0xf7dc7a, 0xeeab8f, 0xb9c7dc, 0xdcc3e6, 0x9fdad6, 0xf5c1d3, 0xd3e07e,
    0x8fb8f0, 0xf5b860, 0xc9c4bb,
];

pub(super) struct Paint {
    pub fill: Rgb,
    /// The owner's colour, where the piece has another.
    pub rim: Option<Rgb>,
    /// The fill is the model's choice.
    pub is_given: bool,
    /// The fill is too like that of the first player's piece to be told from it in grey.
    pub needs_ring: bool,
}

impl Paint {
    /// What shows on the fill.
    pub fn ink(&self) -> &'static str {
        if is_dark(self.fill) { WHITE } else { INK }
    }
}

pub(super) fn css([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn is_dark(colour: Rgb) -> bool {
    brightness(colour) < 140
}

pub(super) fn brightness([red, green, blue]: Rgb) -> u32 {
    (30 * u32::from(red) + 59 * u32::from(green) + 11 * u32::from(blue)) / 100
}

fn named(name: &str) -> Option<Rgb> {
    name.to_lowercase().split(['_', '.']).find_map(|word| {
        let word = match word {
            "light" => "white",
            "dark" => "black",
            word => word,
        };
        NAMED.iter().find(|colour| colour.0 == word).map(|colour| colour.1)
    })
}

/// Those without a colour of their own take the first that is free.
pub(super) fn of_players(schema: &Schema) -> Vec<Rgb> {
    let own = |(player, name)| schema.colors.players.get(&player).copied().or_else(|| named(name));
    let own = Vec::from_iter(schema.players().enumerate().map(own));
    let all = NAMED.iter().map(|colour| colour.1);
    let mut spare = all.clone().filter(|&colour| !own.contains(&Some(colour))).chain(all.cycle());
    own.iter().filter_map(|colour| colour.or_else(|| spare.next())).collect()
}

/// One for each declared piece. With `is_chess`, pieces of nobody are white.
pub(super) fn of_pieces(schema: &Schema, is_chess: bool) -> Vec<Paint> {
    let players = of_players(schema);
    let given = |piece: usize| schema.colors.pieces.get(&piece).copied();
    let paint = |number: usize| {
        let piece = &schema.pieces[number];
        let Some(owner) = piece.owner else {
            let [_, tint @ ..] = TINTS[number % TINTS.len()].to_be_bytes();
            let is_white = piece.card.is_some() || is_chess && players.is_empty();
            let usual = if is_white { NAMED[0].1 } else { tint };
            let fill = given(number).or_else(|| named(&piece.kind)).unwrap_or(usual);
            return Paint { fill, rim: None, is_given: given(number).is_some(), needs_ring: false };
        };
        let first = number - owner;
        let fill_of = |player: usize| given(first + player).unwrap_or(players[player]);
        let fill = fill_of(owner);
        let is_shared = (0..players.len()).any(|other| other != owner && fill_of(other) == fill);
        let rim = (is_shared && given(number).is_some()).then(|| players[owner]);
        Paint {
            fill,
            rim,
            is_given: given(number).is_some() || schema.colors.players.contains_key(&owner),
            needs_ring: owner == 1
                && rim.is_none()
                && brightness(fill).abs_diff(brightness(fill_of(0))) < 40,
        }
    };
    (0..schema.declared_pieces()).map(paint).collect()
}
