//! The built-in sets and functions that know the shape of the board.

use std::iter::successors;

use super::object::{Object, Operand, Sort};
use super::{Phase, Scope};
use crate::base::fault::{Fault, Outcome, quote};
use crate::model::schema::Grid;

const ORTHOGONAL: [(i64, i64); 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];
const DIAGONAL: [(i64, i64); 4] = [(1, 1), (-1, -1), (-1, 1), (1, -1)];

const WHERE_A_PIECE_IS: &str = "cells never depend on the position; ask `has(king, rank(1))`, \
                                or take `sum(x(c) * count(king, c) for c in board)`";

/// The number, from 1, of the file with these letters: `z` is 26 and `aa` is 27.
fn file_number(letters: &str) -> Option<i64> {
    let digit = |letter: u8| letter.is_ascii_lowercase().then(|| i64::from(letter - b'a') + 1);
    let number =
        letters.bytes().try_fold(0i64, |n, letter| n.checked_mul(26)?.checked_add(digit(letter)?));
    number.filter(|&number| number > 0)
}

impl Scope<'_> {
    pub fn grid(&self) -> Outcome<&Grid> {
        self.require(Phase::Board)?;
        self.schema.grid.as_ref().ok_or_else(|| {
            Fault::new("this needs a grid, and the model has none")
                .help("a [board] with `files` and `ranks` is a grid")
        })
    }

    /// The file and rank, from 0, that a name such as `e4` spells, if the board is a grid.
    pub(super) fn cell_coordinates(&self, name: &str) -> Option<(i64, i64)> {
        self.schema.grid.as_ref()?;
        let (letters, digits) = name.split_at(name.find(|c: char| !c.is_ascii_lowercase())?);
        let rank: i64 =
            digits.parse().ok().filter(|_| digits.starts_with(|c| matches!(c, '1'..='9')))?;
        Some((file_number(letters)? - 1, rank - 1))
    }

    /// Whether this names a cell of the whole grid, kept or not.
    pub(super) fn is_on_grid(&self, name: &str) -> bool {
        let place = self.schema.grid.as_ref().zip(self.cell_coordinates(name));
        place.is_some_and(|(grid, (file, rank))| {
            file < grid.files as i64 && rank < grid.ranks as i64
        })
    }

    /// The grid cell of this name.
    pub fn grid_cell(&self, name: &str) -> Outcome<Option<usize>> {
        match self.cell_coordinates(name) {
            Some((file, rank)) if self.is_on_grid(name) => {
                self.grid()?.cell(file, rank).map(Some).ok_or_else(|| {
                    Fault::new(format!(
                        "{} is off the board, because `keep` leaves it out",
                        quote(name)
                    ))
                })
            }
            _ => Ok(None),
        }
    }

    fn cells_where(&mut self, wanted: impl Fn(usize, usize) -> bool) -> Outcome<Object> {
        self.builder.allowance.steps(self.schema.cells.len() / 16)?;
        let cells = self.grid()?.coordinates.iter().enumerate();
        Ok(self.set(Sort::Places, cells.filter(|(_, at)| wanted(at.0, at.1)).map(|(cell, _)| cell)))
    }

    pub(super) fn colour(&mut self, parity: usize) -> Outcome<Object> {
        self.cells_where(|file, rank| (file + rank) % 2 == parity)
    }

    /// The non-empty sets of cells that share a key, in the order of the keys.
    fn grouped(&self, key: impl Fn(&Grid, usize, usize) -> usize) -> Outcome<Vec<Object>> {
        let grid = self.grid()?;
        let mut groups = vec![Vec::new(); grid.files + grid.ranks];
        for (cell, &(file, rank)) in grid.coordinates.iter().enumerate() {
            groups[key(grid, file, rank)].push(cell);
        }
        groups.retain(|cells| !cells.is_empty());
        Ok(groups.into_iter().map(|cells| self.set(Sort::Places, cells)).collect())
    }

    pub(super) fn files(&self) -> Outcome<Object> {
        Object::list(self.grouped(|_, file, _| file)?)
    }

    pub(super) fn ranks(&self) -> Outcome<Object> {
        Object::list(self.grouped(|_, _, rank| rank)?)
    }

    pub(super) fn diagonals(&self) -> Outcome<Object> {
        let rising = self.grouped(|grid, file, rank| file + (grid.ranks - 1 - rank))?;
        Object::list([rising, self.grouped(|_, file, rank| file + rank)?].concat())
    }

    /// `rank(a, b)` or `file(a, b)`.
    pub(super) fn band(&mut self, of_ranks: bool, ends: &[Operand]) -> Outcome<Object> {
        let grid = self.grid()?;
        let (noun, size) = if of_ranks { ("rank", grid.ranks) } else { ("file", grid.files) };
        let number = |end: &Operand| {
            let (number, shown) = match end.value {
                Object::Text(letters) if !of_ranks => {
                    (file_number(&self.words[letters]), quote(&self.words[letters]))
                }
                Object::Set(Sort::Pieces, _) | Object::Player(_) => {
                    return Err(end.value.expected("a number").at(end.span).help(WHERE_A_PIECE_IS));
                }
                Object::Set(..) => {
                    return Err(end
                        .value
                        .expected("a number")
                        .at(end.span)
                        .help("`x(c)` and `y(c)` give a cell's file and rank"));
                }
                _ => end.constant().map(|number| (Some(number), number.to_string()))?,
            };
            number
                .filter(|number| (1..=size as i64).contains(number))
                .map(|n| n as usize - 1)
                .ok_or_else(|| {
                    Fault::new(format!(
                        "there is no {noun} {shown}: the {noun}s run from 1 to {size}"
                    ))
                    .at(end.span)
                })
        };
        let (first, last) = (number(&ends[0])?, number(&ends[ends.len() - 1])?);
        if first > last {
            return Err(Fault::new(format!(
                "the lower {noun} comes first, but {} is above {}",
                first + 1,
                last + 1
            )));
        }
        self.cells_where(|file, rank| (first..=last).contains(if of_ranks { &rank } else { &file }))
    }

    /// The file and rank of one cell, from 1.
    pub(super) fn coordinates(&mut self, cell: &Operand) -> Outcome<(i64, i64)> {
        self.grid()?;
        let cells = self.cells_argument(cell).map_err(|fault| fault.or_help(WHERE_A_PIECE_IS))?;
        match (cells.minimum(), cells.count_ones(..)) {
            (Some(only), 1) => {
                let (file, rank) = self.grid()?.coordinates[only];
                Ok((file as i64 + 1, rank as i64 + 1))
            }
            (_, len) => {
                Err(Fault::new(format!("expected one cell, found a set of {len}")).at(cell.span))
            }
        }
    }

    pub(super) fn cell(&self, x: &Operand, y: &Operand) -> Outcome<Object> {
        let cell =
            self.grid()?.cell(x.constant()?.saturating_sub(1), y.constant()?.saturating_sub(1));
        Ok(self.set(Sort::Places, cell))
    }

    /// The cells that one of `steps` reaches from one of `cells`.
    fn stepped(&mut self, cells: &Operand, steps: &[(i64, i64)]) -> Outcome<Object> {
        self.grid()?;
        let cells = self.cells_argument(cells)?;
        self.builder.allowance.steps(cells.count_ones(..) * steps.len() / 8)?;
        let grid = self.grid()?;
        let reached =
            cells.ones().flat_map(|cell| steps.iter().filter_map(move |&by| grid.step(cell, by)));
        Ok(self.set(Sort::Places, reached))
    }

    pub(super) fn shift(&mut self, cells: &Operand, dx: &Operand, dy: &Operand) -> Outcome<Object> {
        self.stepped(cells, &[(dx.constant()?, dy.constant()?)])
    }

    pub(super) fn around(&mut self, cells: &Operand) -> Outcome<Object> {
        self.stepped(cells, [ORTHOGONAL, DIAGONAL].as_flattened())
    }

    pub(super) fn beside(&mut self, cells: &Operand) -> Outcome<Object> {
        self.require(Phase::Board)?;
        if self.schema.grid.is_some() {
            return self.stepped(cells, &ORTHOGONAL);
        }
        if self.schema.edges.is_empty() {
            return Err(Fault::new("`beside` needs a grid, or a [board] with `edges`"));
        }
        let cells = self.cells_argument(cells)?;
        self.builder.allowance.steps(self.schema.edges.len() / 8)?;
        let ends = self.schema.edges.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
        Ok(self.set(Sort::Places, ends.filter(|&(from, _)| cells[from]).map(|(_, to)| to)))
    }

    pub(super) fn lines(&mut self, length: &Operand) -> Outcome<Object> {
        self.grid()?;
        let length = match length.constant()? {
            ..1 => return Err(Fault::new("a line must have at least 1 cell").at(length.span)),
            length => usize::try_from(length).unwrap_or(usize::MAX),
        };
        let directions = [(1, 0), (0, 1), (1, 1), (-1, 1)];
        let mut lines = Vec::new();
        let mut run = Vec::new();
        // A run of one cell is the same in every direction.
        for &direction in &directions[..if length == 1 { 1 } else { 4 }] {
            for start in 0..self.schema.cells.len() {
                let grid = self.grid()?;
                run.clear();
                run.extend(
                    successors(Some(start), |&cell| grid.step(cell, direction)).take(length),
                );
                self.builder.allowance.steps(1 + run.len() / 8)?;
                if run.len() == length {
                    let line = self.set(Sort::Places, run.iter().copied());
                    self.push(&mut lines, line)?;
                }
            }
        }
        Object::list(lines)
    }
}
