//! Which moves a text can mean.
//!
//! A text is parts with commas between them. A part is one word, such as `tiger`, or cells with what
//! players write around them, such as `Nbxd2` or `e7e8=Q`. It may be read in several ways, and a
//! move fits if some reading of each part does.

use super::words::{MoveWords, Word};
use super::writing::name;
use crate::model::grid::file_letters;
use crate::model::schema::Schema;
use crate::moves::interpreter::MoveInterpreter;

/// No move needs more, and these bound the work on any text.
const LONGEST_TEXT: usize = 400;
const MOST_READINGS: usize = 64;

/// Cells, and what is written around them.
#[derive(Clone, Default)]
struct Cells<'a> {
    /// The symbol of the piece.
    symbol: &'a str,
    /// The file or the rank that the piece comes from.
    hint: &'a str,
    is_drop: bool,
    cells: Vec<usize>,
    /// The symbol of what the piece becomes.
    promotion: &'a str,
}

/// How well a move fits. A lone cell means a piece that is put there before one that moves there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Loose,
    Close,
}

/// The numbers of the moves that fit a text best.
pub fn fitting(interpreter: &MoveInterpreter, text: &str, moves: &[MoveWords]) -> Vec<usize> {
    let schema = &*interpreter.definition.schema;
    let text = text.trim().trim_end_matches(['!', '?']);
    let parts = Vec::from_iter(
        text.split([',', '/', ';', ':', ' ', '(', ')']).filter(|part| !part.is_empty()),
    );
    if parts.is_empty() || text.len() > LONGEST_TEXT {
        return Vec::new();
    }
    let readings = Vec::from_iter(parts.iter().map(|part| readings(schema, part)));
    let fits = Vec::from_iter(moves.iter().map(|made| {
        if let [part] = parts[..]
            && castles(schema, part, made)
        {
            return Some(Fit::Close);
        }
        fit(interpreter, &parts, &readings, made)
    }));
    let best = fits.iter().max().copied().flatten();
    (0..moves.len()).filter(|&number| best.is_some() && fits[number] == best).collect()
}

/// The numbers of the moves that put a piece in the file which a digit or a letter names.
pub fn in_file(schema: &Schema, file: char, moves: &[MoveWords]) -> Vec<usize> {
    let file = match file {
        '1'..='9' => file as usize - '1' as usize,
        'a'..='z' | 'A'..='Z' => file.to_ascii_lowercase() as usize - 'a' as usize,
        _ => return Vec::new(),
    };
    let file_of = |made: &MoveWords| {
        Some(schema.grid.as_ref()?.coordinates[made.to.filter(|_| made.from.is_none())?].0)
    };
    (0..moves.len()).filter(|&number| file_of(&moves[number]) == Some(file)).collect()
}

/// The names of the cells that a text such as `f5d6c3` consists of.
pub fn run_of_cells<'a>(schema: &'a Schema, text: &str) -> Option<Vec<&'a str>> {
    let (mut rest, mut cells) = (text, Vec::new());
    while !rest.is_empty() {
        let cell = cells_at(schema, rest).max_by_key(|&cell| schema.cells[cell].len())?;
        rest = &rest[schema.cells[cell].len()..];
        cells.push(&*schema.cells[cell]);
    }
    Some(cells)
}

fn cells_at<'a>(schema: &'a Schema, text: &'a str) -> impl Iterator<Item = usize> + 'a {
    let starts =
        |name: &str| text.get(..name.len()).is_some_and(|it| it.eq_ignore_ascii_case(name));
    (0..schema.cells.len()).filter(move |&cell| starts(&schema.cells[cell]))
}

fn readings<'a>(schema: &Schema, part: &'a str) -> Vec<Cells<'a>> {
    let mut open = Vec::new();
    if let Some((symbol, rest)) = part.split_once(['@', '*']) {
        open.push((Cells { symbol, is_drop: true, ..Cells::default() }, rest));
    }
    // A symbol is in capitals, so that `bxc3` is a pawn's move and `Bxc3` a bishop's.
    let symbols = (0..=2).filter_map(|length| part.split_at_checked(length));
    for (symbol, rest) in symbols.filter(|(symbol, _)| !symbol.contains(char::is_lowercase)) {
        let hints = (0..=1).filter_map(|length| rest.split_at_checked(length));
        for (hint, rest) in hints.filter(|(hint, _)| !hint.contains(char::is_uppercase)) {
            open.push((Cells { symbol, hint, ..Cells::default() }, rest));
            open.extend(
                rest.strip_prefix('x')
                    .map(|rest| (Cells { symbol, hint, ..Cells::default() }, rest)),
            );
        }
    }
    let (mut found, mut tries) = (Vec::new(), 0);
    while let Some((reading, rest)) = open.pop().filter(|_| tries < MOST_READINGS * LONGEST_TEXT) {
        tries += 1;
        let joined = rest.strip_prefix(['-', 'x', '–', '>']).filter(|_| !reading.cells.is_empty());
        for rest in [rest].into_iter().chain(joined) {
            for cell in cells_at(schema, rest) {
                let mut longer = reading.clone();
                longer.cells.push(cell);
                open.push((longer, &rest[schema.cells[cell].len()..]));
            }
        }
        if !reading.cells.is_empty() && rest.len() <= 5 && found.len() < MOST_READINGS {
            found.push(Cells {
                promotion: rest.trim_start_matches('=').trim_end_matches('#'),
                ..reading
            });
        }
    }
    found
}

fn fit(
    interpreter: &MoveInterpreter,
    parts: &[&str],
    readings: &[Vec<Cells>],
    made: &MoveWords,
) -> Option<Fit> {
    let schema = &*interpreter.definition.schema;
    let (mut fit, mut said, mut has_cells) = (Fit::Close, Vec::new(), false);
    for (part, readings) in parts.iter().zip(readings) {
        let is_said = |&word: &Word| match word {
            Word::Arrival(piece) | Word::Stocked(piece) => is_piece(schema, part, piece),
            Word::Cell(_) => false,
            _ => name(interpreter, word).eq_ignore_ascii_case(part),
        };
        let are_more = |cells: &[usize]| {
            cells.iter().all(|&it| made.to == Some(it) || made.more.contains(&Word::Cell(it)))
        };
        let as_cells = readings.iter().filter_map(|reading| match has_cells {
            false => fit_of_cells(schema, reading, made),
            true => (reading.is_bare() && are_more(&reading.cells)).then_some(Fit::Close),
        });
        if let Some(own) = as_cells.max() {
            (fit, has_cells) = (fit.min(own), true);
        } else if let Some(at) = made.more.iter().position(is_said) {
            said.push(at);
        } else if !made.piece.is_some_and(|piece| is_piece(schema, part, piece)) {
            return None;
        }
    }
    // `pit2` is the move that starts there and not one that sows into it, and piles go in order.
    let family = |at: usize| match made.more[at] {
        Word::Pile(pile) => Some(schema.piles[pile].trim_end_matches(char::is_numeric)),
        Word::Stocked(_) => Some(""),
        _ => None,
    };
    let has_leader = |&at: &usize| {
        (0..at)
            .find(|&it| family(at).is_some() && family(it) == family(at))
            .is_none_or(|it| said.contains(&it))
    };
    let piles = said.iter().filter(|&&at| matches!(made.more[at], Word::Pile(_)));
    (said.iter().all(has_leader) && piles.is_sorted()).then_some(fit)
}

impl Cells<'_> {
    fn is_bare(&self) -> bool {
        self.symbol.is_empty() && self.hint.is_empty() && self.promotion.is_empty() && !self.is_drop
    }
}

fn fit_of_cells(schema: &Schema, reading: &Cells, made: &MoveWords) -> Option<Fit> {
    let Cells { symbol, hint, promotion, .. } = *reading;
    let is_there = |word: &str, piece: Option<usize>| {
        word.is_empty() || piece.is_some_and(|it| is_piece(schema, word, it))
    };
    let are_more =
        |cells: &[usize]| cells.iter().all(|&cell| made.more.contains(&Word::Cell(cell)));
    let (&first, rest) = reading.cells.split_first()?;
    // A last `+` is a check, unless it can be shogi's promotion.
    let promotes =
        |piece: usize| schema.pieces[piece].symbol.as_ref().is_some_and(|it| it.starts_with('+'));
    let is_promotion = match promotion {
        "+" if (0..schema.pieces.len()).any(promotes) => made.arrival().is_some_and(promotes),
        _ => is_there(
            promotion.trim_end_matches('+'),
            made.arrival().filter(|_| made.from.is_some()),
        ),
    };
    let Some(from) = made.from else {
        let others =
            Vec::from_iter(reading.cells.iter().copied().filter(|&cell| Some(cell) != made.to));
        let is_cell = others.len() < reading.cells.len() && are_more(&others);
        let fits = is_cell
            && hint.is_empty()
            && is_promotion
            && is_there(symbol, made.arrival().or(made.piece));
        // `d1,g7` is not `g7,d1`, though a domino's cells may come in any order.
        let is_shape = made.arrival().is_some_and(|piece| !schema.parts_of(piece).is_empty());
        let is_placed = |cell: usize| made.to == Some(cell) || is_shape || made.is_only_puts;
        return (fits && is_placed(first)).then_some(if symbol.is_empty() || reading.is_drop {
            Fit::Close
        } else {
            Fit::Loose
        });
    };
    if reading.is_drop || !is_promotion || !is_there(symbol, made.piece) {
        return None;
    }
    if let [to, rest @ ..] = rest {
        return (first == from && made.to == Some(*to) && hint.is_empty() && are_more(rest))
            .then_some(Fit::Close);
    }
    // As in algebraic notation, where no symbol means a pawn if the game has those.
    let is_pawn = |piece: usize| schema.pieces[piece].symbol.as_deref() == Some("P");
    let is_named = !symbol.is_empty()
        || made.piece.is_some_and(is_pawn)
        || !(0..schema.pieces.len()).any(is_pawn);
    let origin = schema.grid.as_ref().map(|grid| grid.coordinates[from]);
    let is_hinted = hint.is_empty()
        || origin.is_some_and(|(file, rank)| {
            hint == file_letters(file) || hint == (rank + 1).to_string()
        });
    (made.to == Some(first) && is_named && is_hinted).then_some(Fit::Loose)
}

fn is_piece(schema: &Schema, word: &str, piece: usize) -> bool {
    let piece = &schema.pieces[piece];
    let symbols = piece.symbol.iter().flat_map(|symbol| [symbol, symbol.trim_end_matches('~')]);
    symbols.chain([&*piece.name, &piece.kind]).any(|name| name.eq_ignore_ascii_case(word))
}

/// `O-O` and `O-O-O`: a move of a king along its rank, in which another piece changes its place too.
fn castles(schema: &Schema, text: &str, made: &MoveWords) -> bool {
    let is_short = match &*text.trim_end_matches(['+', '#']).replace(['0', 'o'], "O") {
        "O-O" => true,
        "O-O-O" => false,
        _ => return false,
    };
    let (Some(grid), Some(from), Some(to)) = (&schema.grid, made.from, made.to) else {
        return false;
    };
    let is_king = made.piece.is_some_and(|piece| is_piece(schema, "K", piece));
    is_king && made.moves_two && (grid.coordinates[to].0 > grid.coordinates[from].0) == is_short
}
