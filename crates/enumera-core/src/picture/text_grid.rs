//! A grid in plain text: squares in rows, hexagons in staggered rows, and levels side by side.

use unicode_width::UnicodeWidthStr;

use super::layout::Squares;
use crate::model::grid::file_letters;

pub(super) const LINE_WIDTH: usize = 78;
const BETWEEN_LEVELS: usize = 4;
/// By the lines that meet: 1 for up, 2 for down, 4 for left and 8 for right.
const JOINTS: [char; 16] =
    [' ', '│', '│', '│', '─', '┘', '┐', '┤', '─', '└', '┌', '├', '─', '┴', '┬', '┼'];

/// A mark for each cell. With `boxes`, the cells that share a number there get one outline.
pub(super) fn draw(
    levels: &[Squares],
    marks: &[&str],
    boxes: Option<&[Option<usize>]>,
) -> Vec<String> {
    let longest_file = file_letters(levels[0].files - 1).len();
    let width = marks.iter().map(|mark| mark.width()).fold(longest_file, usize::max);
    let block = |squares: &Squares| {
        let mut lines = match boxes {
            Some(boxes) => boxed(squares, marks, boxes, width),
            None => plain(squares, marks, width),
        };
        let indent = " ".repeat(margin(squares) + if boxes.is_some() { 1 } else { 2 });
        lines.splice(..0, squares.title.as_ref().map(|title| indent + title));
        lines
    };
    side_by_side(&Vec::from_iter(levels.iter().map(block)))
}

pub(super) fn pad(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(text.width()))
}

fn margin(squares: &Squares) -> usize {
    squares.ranks.to_string().len()
}

fn plain(squares: &Squares, marks: &[&str], width: usize) -> Vec<String> {
    // Hexagons need a pitch that can be halved, and look regular when it is wide.
    let pitch = if squares.is_hex { (width + 1).next_multiple_of(2).max(4) } else { width + 1 };
    let (leftmost, margin) = (squares.leftmost(), margin(squares));
    let put = |line: &mut String, file: usize, rank: i64, mark: &str| {
        let halves = (squares.halves(file as i64, rank) - leftmost).max(0) as usize;
        *line = pad(line, margin + 2 + halves * pitch / 2) + mark;
    };
    let mut lines = Vec::from_iter((1..=squares.ranks).map(|rank| format!("{rank:>margin$}")));
    let mut is_used = vec![!squares.is_hex; squares.files];
    let mut from_the_left = squares.cells.clone();
    from_the_left.sort_unstable_by_key(|&(_, place)| place);
    for (cell, (file, rank)) in from_the_left {
        put(&mut lines[rank], file, rank as i64, marks[cell]);
        is_used[file] = true;
    }
    lines.reverse();
    let mut names = String::new();
    for file in (0..squares.files).filter(|&file| is_used[file]) {
        put(&mut names, file, -1, &file_letters(file));
    }
    lines.push(names);
    lines
}

fn boxed(squares: &Squares, marks: &[&str], boxes: &[Option<usize>], width: usize) -> Vec<String> {
    // From the top down, with a rim of squares that hold nothing.
    let mut rows = vec![vec![("", None); squares.files + 2]; squares.ranks + 2];
    for &(cell, (file, rank)) in &squares.cells {
        rows[squares.ranks - rank][file + 1] = (marks[cell], boxes[cell]);
    }
    let (mut lines, margin) = (Vec::new(), margin(squares));
    for (pair, rank) in rows.windows(2).zip((0..=squares.ranks).rev()) {
        let (mut border, mut line) = (" ".repeat(margin + 1), format!("{rank:>margin$} "));
        for (above, below) in pair[0].windows(2).zip(pair[1].windows(2)) {
            let ends = [
                (above[0], above[1]),
                (below[0], below[1]),
                (above[0], below[0]),
                (above[1], below[1]),
            ];
            let meets @ [_, down, _, right] = ends.map(|(a, b)| a.1 != b.1);
            border.push(JOINTS[meets.iter().rev().fold(0, |bits, &it| 2 * bits + usize::from(it))]);
            border.push_str(&if right { "─" } else { " " }.repeat(width + 2));
            line.extend([if down { "│ " } else { "  " }, &pad(below[1].0, width + 1)]);
        }
        lines.push(border);
        lines.extend((rank > 0).then_some(line));
    }
    let names = (0..squares.files).map(|file| pad(&file_letters(file), width + 3));
    lines.push(" ".repeat(margin + 3) + &String::from_iter(names));
    lines
}

/// Blocks of as many lines each, in rows that fit a terminal.
fn side_by_side(blocks: &[Vec<String>]) -> Vec<String> {
    let widest = blocks.iter().flatten().map(|line| line.trim_end().width()).max().unwrap_or(0);
    let pitch = widest + BETWEEN_LEVELS;
    let row = |blocks: &[Vec<String>]| {
        let line = |at: usize| blocks.iter().map(|it| pad(it[at].trim_end(), pitch)).collect();
        (0..blocks[0].len()).map(line).collect::<Vec<String>>()
    };
    let rows = blocks.chunks(((LINE_WIDTH + BETWEEN_LEVELS) / pitch).max(1)).map(row);
    Vec::from_iter(rows).join(&String::new())
}
