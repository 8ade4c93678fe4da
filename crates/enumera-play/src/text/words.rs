//! All that can be said of one move.

use crate::model::evaluate::prospect::Action;
use crate::model::schema::Schema;
use crate::moves::interpreter::MoveInterpreter;
use crate::moves::row_moves::RowMove;

/// The variants are in the order in which they are tried, to tell moves apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Word {
    /// The piece that is put on the board, or that the moving piece becomes.
    Arrival(usize),
    Entry(usize),
    Pile(usize),
    /// A piece that enters a pile or leaves it.
    Stocked(usize),
    /// How many of a piece a pile gains or loses. It is the first if the piece is `None`.
    Amount(Option<usize>, u64),
    /// A cell beside those that the move goes from and to.
    Cell(usize),
    Var(usize, i64),
}

impl Word {
    pub fn kind(self) -> u8 {
        match self {
            Word::Arrival(_) => 0,
            Word::Entry(_) => 1,
            Word::Pile(_) => 2,
            Word::Stocked(_) => 3,
            Word::Amount(..) => 4,
            Word::Cell(_) => 5,
            Word::Var(..) => 6,
        }
    }
}

pub struct MoveWords {
    pub from: Option<usize>,
    /// The cell that a piece goes to, or else the first that changes.
    pub to: Option<usize>,
    /// The piece on `from`, or the one that is taken from `to`.
    pub piece: Option<usize>,
    /// By their kind, and within a kind in the order of the steps.
    pub more: Vec<Word>,
    /// It puts pieces on the board and takes none off, so its cells have no order.
    pub is_only_puts: bool,
    /// Two pieces of one player change their places, as in castling.
    pub moves_two: bool,
}

impl MoveWords {
    pub fn of(interpreter: &MoveInterpreter, row: &[i64], made: &RowMove) -> MoveWords {
        let (schema, after) = (&*interpreter.definition.schema, &made.outcomes[0].row);
        let occupant = |row: &[i64], cell: usize| {
            (row[cell] as usize).checked_sub(1).map(|it| schema.whole_of(it))
        };
        let (mut put, mut taken, mut cells) = (Vec::new(), Vec::new(), Vec::new());
        let mut more = vec![Word::Entry(made.entry)];
        for action in &made.actions {
            match *action {
                Action::Move { from, to, .. } => cells.extend([from, to]),
                Action::Put { piece, cell } => {
                    put.push((schema.whole_of(piece), cell));
                    cells.push(cell);
                }
                Action::Take { piece, cell } => {
                    taken.push((schema.whole_of(piece), cell));
                    cells.push(cell);
                }
                Action::Cycle(ref cycle) => cells.extend(cycle),
                Action::Stock { pile, piece, change } => {
                    let is_first = !more.iter().any(|word| matches!(word, Word::Pile(_)));
                    more.extend([Word::Pile(pile), Word::Stocked(piece)]);
                    more.extend(is_first.then_some(Word::Amount(None, change.unsigned_abs())));
                    more.push(Word::Amount(Some(piece), change.unsigned_abs()));
                }
                Action::Set { var, value } => {
                    let column = schema.var_column(var);
                    let lasts = value != row[column]
                        && made.outcomes.iter().all(|it| it.row[column] == value);
                    more.extend(lasts.then_some(Word::Var(var, value)));
                }
            }
        }

        let path =
            made.cells().or_else(|| cycled(made, &put)).or_else(|| lifted(schema, &put, &taken));
        let (from, to) = match path {
            Some((from, to)) => (Some(from), Some(to)),
            None => (None, put.first().or(taken.first()).map(|it| it.1).or(cells.first().copied())),
        };
        let piece = from.or(to).and_then(|cell| occupant(row, cell));
        // A piece that is put and then moved on has still arrived.
        let is_put = |to: &usize| put.iter().any(|it| it.1 == *to);
        let arrival = match from {
            Some(_) => {
                to.filter(is_put).and_then(|to| occupant(after, to)).filter(|&it| Some(it) != piece)
            }
            None => put.first().map(|it| it.0),
        };
        more.extend(arrival.map(Word::Arrival));
        cells.retain(|&cell| Some(cell) != from && Some(cell) != to);
        more.extend(cells.into_iter().map(Word::Cell));
        more.sort_by_key(|word| word.kind());
        let mut seen = rustc_hash::FxHashSet::default();
        more.retain(|&word| seen.insert(word));
        let owner = |piece: usize| schema.pieces[piece].owner;
        let is_companion = |action: &Action| match *action {
            Action::Move { piece: other, .. } | Action::Take { piece: other, .. } => {
                piece.is_some_and(|piece| piece != other && owner(piece) == owner(other))
            }
            _ => false,
        };
        let is_only_puts =
            made.actions.iter().all(|it| !matches!(it, Action::Take { .. } | Action::Cycle(_)));
        MoveWords {
            from,
            to,
            piece,
            more,
            is_only_puts,
            moves_two: made.actions.iter().any(is_companion),
        }
    }

    pub fn arrival(&self) -> Option<usize> {
        if let Some(&Word::Arrival(piece)) = self.more.first() { Some(piece) } else { None }
    }
}

/// A single `cycle` swaps two cells, or takes its last piece round to the front.
fn cycled(made: &RowMove, put: &[(usize, usize)]) -> Option<(usize, usize)> {
    let mut cycles = made.actions.iter().filter_map(|action| match action {
        Action::Cycle(cells) => Some(cells),
        _ => None,
    });
    match (&cycles.next()?[..], cycles.next()) {
        (&[first, second], None) if put.is_empty() => Some((first, second)),
        (&[first, .., last], None) if put.iter().all(|it| it.1 == last) => Some((last, first)),
        _ => None,
    }
}

/// One piece that is taken off the board and put back elsewhere has moved, as a shape always does.
fn lifted(
    schema: &Schema,
    put: &[(usize, usize)],
    taken: &[(usize, usize)],
) -> Option<(usize, usize)> {
    let piece = put.first()?.0;
    let [from, to] = [taken, put]
        .map(|steps| Vec::from_iter(steps.iter().filter(|it| it.0 == piece).map(|it| it.1)));
    let is_one = from.len() == 1 && to.len() == 1
        || !schema.parts_of(piece).is_empty() && from.len() == to.len();
    Some((*from.iter().min()?, *to.iter().min()?)).filter(|(from, to)| is_one && from != to)
}
