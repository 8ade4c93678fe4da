//! What a move changes, in words for people: `peg f4-d4, -peg e4`.

use crate::model::evaluate::prospect::Action;
use crate::model::position::PositionParts;
use crate::model::schema::{Column, Schema};
use crate::moves::interpreter::MoveInterpreter;

pub const NO_CHANGE: &str = "nothing";

/// The steps say which piece went where. Where they do not, the two positions are compared.
pub fn describe(
    interpreter: &MoveInterpreter,
    before: &[i64],
    actions: &[Action],
    after: &[i64],
) -> String {
    let schema = &*interpreter.definition.schema;
    let (mut words, mut unexplained) = (Vec::new(), [before.to_vec(), after.to_vec()]);
    for (from, to) in journeys(schema, before, actions) {
        let piece = before[from] as usize - 1;
        if after[to] == before[from] && schema.pieces[piece].part.is_none() {
            words.push(format!(
                "{} {}-{}",
                schema.pieces[piece].name, schema.cells[from], schema.cells[to]
            ));
            (unexplained[0][from], unexplained[1][to]) = (0, 0);
        }
    }
    let [old, new] = &unexplained;
    let mut gone = only_in(schema, old, new);
    for (piece, to) in only_in(schema, new, old) {
        let origins = Vec::from_iter((0..gone.len()).filter(|&it| gone[it].0 == piece));
        words.push(match origins[..] {
            [from] => format!("{piece} {}-{to}", gone.remove(from).1),
            _ => format!("+{piece} {to}"),
        });
    }
    words.extend(gone.into_iter().map(|(piece, cells)| format!("-{piece} {cells}")));
    for (column, kind) in schema.columns().enumerate().filter(|&(it, _)| before[it] != after[it]) {
        match kind {
            Column::Count { pile, piece } => {
                let (piece, pile) = (&schema.pieces[piece].name, &schema.piles[pile]);
                words.push(format!("{:+} {piece} in {pile}", after[column] - before[column]));
            }
            Column::Var(var) if Some(var) != interpreter.game().turn_var => {
                let value = interpreter.position(after.to_vec()).var_value(var);
                words.push(format!("{}={value}", schema.vars[var].name));
            }
            _ => {}
        }
    }
    if words.is_empty() { NO_CHANGE.into() } else { words.join(", ") }
}

/// From and to of each piece that `move` and `cycle` steps have carried elsewhere, in the order of those steps.
fn journeys(schema: &Schema, before: &[i64], actions: &[Action]) -> Vec<(usize, usize)> {
    let mut origins =
        Vec::from_iter((0..schema.cells.len()).map(|cell| (before[cell] != 0).then_some(cell)));
    let mut order = Vec::new();
    for action in actions {
        match *action {
            Action::Move { from, to, .. } => {
                origins[to] = origins[from].take();
                order.extend(origins[to]);
            }
            Action::Cycle(ref cells) => {
                let carried = Vec::from_iter(cells.iter().map(|&cell| origins[cell]));
                for (&to, origin) in cells.iter().cycle().skip(1).zip(carried) {
                    origins[to] = origin;
                    order.extend(origin);
                }
            }
            Action::Take { cell, .. } => origins[cell] = None,
            _ => {}
        }
    }
    let ends = origins
        .iter()
        .enumerate()
        .filter_map(|(to, from)| Some((from.filter(|&it| it != to)?, to)));
    let mut journeys = Vec::from_iter(ends);
    journeys.sort_by_key(|&(from, _)| order.iter().position(|&it| it == from));
    journeys
}

/// The name and the cells of each piece on the board of `row` that `other` does not have there.
fn only_in<'a>(schema: &'a Schema, row: &[i64], other: &[i64]) -> Vec<(&'a str, String)> {
    let starting_on = |cell: usize| {
        let piece = (row[cell] as usize).checked_sub(1).filter(|_| row[cell] != other[cell])?;
        let cells = schema.placement(cell, piece).unwrap_or_else(|| vec![(cell, piece)]);
        let names = Vec::from_iter(cells.iter().map(|&(cell, _)| &*schema.cells[cell]));
        let name = &*schema.pieces[schema.whole_of(piece)].name;
        (cells[0].0 == cell).then(|| (name, names.join("+")))
    };
    (0..schema.cells.len()).filter_map(starting_on).collect()
}
