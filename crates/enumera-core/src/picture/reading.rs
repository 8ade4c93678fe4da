//! Reads a board that is written as a diagram shows it: one mark for each cell, and `.` for a vacant one.

use rustc_hash::FxHashMap;

use super::faces::Faces;
use super::terminal::mark;
use crate::Position;
use crate::model::position::PositionParts;
use crate::notation::Spelling;

const VACANT: [&str; 5] = [".", "0", "_", "-", "·"];
const NUMBERS: [&str; 15] = [
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen",
];

/// The same position in the `text` format, if each mark can mean only one piece. `blank` is any
/// position of the model.
pub fn drawn_board_as_text(blank: &Position, text: &str) -> Option<String> {
    let schema = blank.shared_schema();
    let grid = schema.grid.as_ref()?;
    let (spelling, meanings) = (Spelling::new(schema), meanings(blank));
    let is_diagram = text.contains('\n');
    let mut ranks =
        text.split(if is_diagram { '\n' } else { '/' }).filter(|it| !it.trim().is_empty());
    let (mut out, mut rest) = (String::new(), String::new());
    for above in 0..grid.ranks * grid.levels {
        let (level, rank) = (above / grid.ranks, grid.ranks - 1 - above % grid.ranks);
        let cells = &grid.cell_at[(level * grid.ranks + rank) * grid.files..][..grid.files];
        let label = is_diagram.then(|| (rank + 1).to_string());
        let mut marks = marks(ranks.next()?, cells, label.as_deref(), &mut rest)?.into_iter();
        if above > 0 {
            out += if rank + 1 == grid.ranks { "//" } else { "/" };
        }
        let (mut vacant, has_holes) = (0, marks.len() == cells.len());
        for cell in cells {
            let mark = if cell.is_some() || has_holes { marks.next()? } else { "." };
            let Some(piece) = meanings.get(mark) else {
                VACANT.contains(&mark).then_some(())?;
                vacant += 1;
                continue;
            };
            out.extend((vacant > 0).then(|| std::mem::take(&mut vacant).to_string()));
            out += &format!("({})", spelling.word((*piece)?));
        }
        out.extend((vacant > 0).then(|| vacant.to_string()));
        if !rest.is_empty() && above + 1 < grid.ranks * grid.levels {
            return None;
        }
    }
    // Below a diagram stand the letters of its files, its piles, its vars and a legend.
    for line in ranks {
        match line.trim().split_once(':') {
            _ if !is_diagram => return None,
            Some((var, value)) if schema.vars().any(|it| it == var) => {
                rest += &format!(" {var}={}", value.trim())
            }
            Some((_, contents)) if contents.trim() != "-" => return None,
            None if line.split_whitespace().all(|it| meanings.contains_key(it) || it == ".") => {
                return None;
            }
            _ => {}
        }
    }
    Some(out + &rest)
}

/// The marks of one rank, with spaces or commas between them or with nothing. What follows them goes to `rest`.
fn marks<'a>(
    line: &'a str,
    cells: &[Option<usize>],
    label: Option<&str>,
    rest: &mut String,
) -> Option<Vec<&'a str>> {
    let kept = cells.iter().flatten().count();
    let mut words = Vec::from_iter(line.split([' ', '\t', '\r', ',']).filter(|it| !it.is_empty()));
    if label.is_some()
        && words.first().copied() == label
        && [kept, cells.len()].contains(&(words.len() - 1))
    {
        words.remove(0);
    }
    let first = *words.first()?;
    let (marks, taken) = if first.chars().count() == cells.len() {
        (first.char_indices().map(|(at, it)| &first[at..at + it.len_utf8()]).collect(), 1)
    } else {
        let taken = if words.len() == kept { kept } else { cells.len() };
        (words.get(..taken)?.to_vec(), taken)
    };
    words[taken..].iter().for_each(|word| rest.extend([" ", word]));
    Some(marks)
}

/// The piece that each mark stands for, or `None` if it could be several.
fn meanings(blank: &Position) -> FxHashMap<String, Option<usize>> {
    let schema = blank.shared_schema();
    let (faces, spelling) = (Faces::new(schema), Spelling::new(schema));
    let mut meanings = FxHashMap::default();
    for piece in 0..faces.faces.len() {
        let name = &schema.pieces[piece].name;
        let number =
            NUMBERS.iter().position(|number| number == name).map(|it| (it + 1).to_string());
        for mark in
            [mark(blank, &faces, piece), spelling.word(piece).to_owned()].into_iter().chain(number)
        {
            let meaning = meanings.entry(mark).or_insert(Some(piece));
            *meaning = meaning.filter(|&known| known == piece);
        }
    }
    meanings
}
