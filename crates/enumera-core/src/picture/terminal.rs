//! A position in plain text: the board, a line for each pile and var, and a legend.

use unicode_width::UnicodeWidthStr;

use super::faces::{Face, Faces, MOST_LOOSE_CARDS};
use super::layout::Squares;
use super::text_grid::{self, LINE_WIDTH, pad};
use crate::Position;
use crate::base::names::printable;
use crate::model::position::PositionParts;
use crate::notation::whole_pieces;

pub(super) fn diagram(position: &Position) -> String {
    let schema = &*position.schema;
    let faces = Faces::new(schema);
    let marks: Vec<String> = (0..faces.faces.len()).map(|it| mark(position, &faces, it)).collect();
    let on_cell = |cell| position.occupant(cell).map_or(".", |it| &marks[schema.whole_of(it)]);
    let cells: Vec<&str> = (0..schema.cells.len()).map(on_cell).collect();

    let board = match &Squares::levels(schema)[..] {
        [] => columns(schema.cells().zip(cells).map(|(name, mark)| format!("{name}: {mark}"))),
        levels => text_grid::draw(levels, &cells, boxes(position, &faces).as_deref()),
    };
    let piles = faces.piles(position).into_iter().map(|(pile, contents)| {
        (schema.piles[pile].as_str(), pile_contents(position, &faces, &marks, &contents))
    });
    let vars =
        schema.vars().enumerate().map(|(var, name)| (name, position.var_value(var).to_string()));
    let legend = faces.legend(schema, std::slice::from_ref(position));
    let legend = legend.into_iter().map(|(piece, name)| format!("{} {name}", marks[piece]));

    let parts = [board, labelled(piles.chain(vars).collect()), columns(legend)];
    let paragraph = |lines: &Vec<String>| -> String {
        lines.iter().map(|line| printable(line.trim_end()) + "\n").collect()
    };
    let paragraphs: Vec<String> = parts.iter().filter(|it| !it.is_empty()).map(paragraph).collect();
    if paragraphs.is_empty() { "(nothing)\n".to_owned() } else { paragraphs.join("\n") }
}

/// In a model with shapes, the first cell of the outline that each cell is within.
fn boxes(position: &Position, faces: &Faces) -> Option<Vec<Option<usize>>> {
    let schema = Some(&*position.schema).filter(|schema| schema.has_shapes())?;
    let alone = |cell| faces.is_tile[schema.whole_of(position.occupant(cell)?)].then_some(cell);
    let mut boxes = Vec::from_iter((0..schema.cells.len()).map(alone));
    for (_, cells) in whole_pieces(schema, &position.row) {
        cells.iter().for_each(|&cell| boxes[cell] = Some(cells[0]));
    }
    Some(boxes)
}

pub(super) fn mark(position: &Position, faces: &Faces, piece: usize) -> String {
    match &faces.faces[piece] {
        Face::Chessman { hollow, solid, is_promoted } => {
            let is_dark = position.schema.pieces[piece].owner == Some(faces.dark_player);
            format!(
                "{}{}",
                if is_dark { solid } else { hollow },
                if *is_promoted { "~" } else { "" }
            )
        }
        Face::Card { rank, suit, .. } => printable(&format!("{rank}{suit}")),
        Face::Token { mark, .. } => printable(mark),
        Face::Stone(mark) => (*mark).to_owned(),
        Face::Cross => "X".to_owned(),
        Face::Nought => "O".to_owned(),
    }
}

fn pile_contents(
    position: &Position,
    faces: &Faces,
    marks: &[String],
    contents: &[(usize, i64)],
) -> String {
    let mut words = Vec::new();
    let mut last_suit = None;
    for &(piece, count) in contents {
        let word = match &faces.faces[piece] {
            Face::Card { rank, suit, .. } if contents.len() > MOST_LOOSE_CARDS => {
                if last_suit.replace(suit) != Some(suit) {
                    words.push(if words.is_empty() { suit.clone() } else { format!(" {suit}") });
                }
                rank
            }
            Face::Token { is_made_up: true, .. } => &position.schema.pieces[piece].name,
            _ => &marks[piece],
        };
        words.push(if count == 1 { word.clone() } else { format!("{word}×{count}") });
    }
    if words.is_empty() { "-".to_owned() } else { words.join(" ") }
}

/// Lines of `name: value` with the values aligned.
fn labelled(entries: Vec<(&str, String)>) -> Vec<String> {
    let width = entries.iter().map(|(name, _)| name.width() + 2).max().unwrap_or(0);
    entries.iter().map(|(name, value)| pad(&format!("{name}:"), width) + value).collect()
}

/// As many entries to a line as fit.
fn columns(entries: impl Iterator<Item = String>) -> Vec<String> {
    let entries: Vec<String> = entries.collect();
    let width = entries.iter().map(|entry| entry.width()).max().unwrap_or(0) + 3;
    let lines = entries.chunks((LINE_WIDTH / width).max(1));
    lines.map(|line| line.iter().map(|entry| pad(entry, width)).collect()).collect()
}
