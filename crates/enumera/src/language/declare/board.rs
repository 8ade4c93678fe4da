//! The `[board]` section: a grid, perhaps with cells left out, or a graph.

use crate::base::allowance::{MAX_CELLS, MAX_GRID_CELLS};
use crate::base::fault::{Fault, Outcome, quote};
use crate::language::expand::names::Meaning;
use crate::language::expand::{Phase, Scope};
use crate::language::text::document::Node;
use crate::model::schema::Grid;

pub(super) fn read(scope: &mut Scope<'_>, board: Option<&Node<'_>>) -> Outcome<()> {
    if let Some(board) = board {
        match board.fields("[board]", ["files", "ranks", "keep", "cells", "edges"])? {
            [Some(files), ranks, keep, None, None] => read_grid(scope, files, ranks, keep)?,
            [None, None, None, Some(cells), edges] => read_graph(scope, cells, edges)?,
            [None, _, _, None, _] => {
                let message = "a board needs `files` for a grid, or `cells` for a graph";
                return Err(Fault::new(message).at(board.span));
            }
            _ => {
                let fault = Fault::new("a board is a grid or a graph, not both").at(board.span);
                return Err(fault
                    .help("`files`, `ranks` and `keep` make a grid; `cells` and `edges` a graph"));
            }
        }
    }
    scope.advance(Phase::Board);
    Ok(())
}

fn too_many_cells(cells: impl std::fmt::Display) -> Fault {
    Fault::limit(format!("the board has {cells} cells, more than the limit of 1,024"))
}

fn read_grid(
    scope: &mut Scope<'_>,
    files_node: &Node<'_>,
    ranks: Option<&Node<'_>>,
    keep: Option<&Node<'_>>,
) -> Outcome<()> {
    let files = scope.at_least(1, files_node, "`files`")?;
    let ranks = ranks.map_or(Ok(1), |ranks| scope.at_least(1, ranks, "`ranks`"))?;
    let cells = i128::from(files) * i128::from(ranks);
    if cells > if keep.is_some() { MAX_GRID_CELLS } else { MAX_CELLS } as i128 {
        let fault = too_many_cells(cells).at(files_node.span);
        return Err(fault.help("with `keep` to choose among them, the whole grid may have 16,384"));
    }
    let (files, ranks) = (files as usize, ranks as usize);
    lay_out(scope, files, ranks, 0..files * ranks);
    let Some(keep) = keep else { return Ok(()) };
    scope.advance(Phase::Board);
    let kept = scope.places(keep)?;
    match kept.count_ones(..) {
        0 => Err(Fault::new("`keep` leaves the board with no cells").at(keep.span)),
        1..=MAX_CELLS => {
            lay_out(scope, files, ranks, kept.ones());
            Ok(())
        }
        cells => Err(too_many_cells(cells).at(keep.span)),
    }
}

/// Makes the board the `kept` cells of a grid.
fn lay_out(scope: &mut Scope<'_>, files: usize, ranks: usize, kept: impl Iterator<Item = usize>) {
    let coordinates: Vec<(usize, usize)> =
        kept.map(|place| (place % files, place / files)).collect();
    let mut cell_at = vec![None; files * ranks];
    for (cell, &(file, rank)) in coordinates.iter().enumerate() {
        cell_at[rank * files + file] = Some(cell);
    }
    let name = |&(file, rank): &(usize, usize)| format!("{}{}", file_letters(file), rank + 1);
    scope.schema.cells = coordinates.iter().map(name).collect();
    scope.schema.grid = Some(Grid { files, ranks, coordinates, cell_at });
}

fn file_letters(file: usize) -> String {
    let mut letters = if file < 26 { String::new() } else { file_letters(file / 26 - 1) };
    letters.push(char::from(b'a' + (file % 26) as u8));
    letters
}

fn read_graph(scope: &mut Scope<'_>, cells: &Node<'_>, edges: Option<&Node<'_>>) -> Outcome<()> {
    let names = cells.names("a list of cell names")?;
    match names.len() {
        0 => return Err(Fault::new("a board needs at least one cell").at(cells.span)),
        1..=MAX_CELLS => {}
        len => return Err(too_many_cells(len).at(cells.span)),
    }
    for (cell, name) in names.iter().enumerate() {
        scope.declare(name, Meaning::Cell(cell))?;
        scope.schema.cells.push(name.text.to_string());
    }
    for edge in edges.map_or(Ok(&[][..]), |edges| edges.list("a list of pairs of cells"))? {
        let ends = edge.names("a pair of cells, such as [\"a\", \"b\"]")?;
        let ends = ends.iter().map(|end| match scope.meaning(&end.text) {
            Some(&Meaning::Cell(cell)) => Ok(cell),
            _ => Err(Fault::new(format!("unknown cell {}", quote(&end.text)))
                .at(end.span)
                .suggest(&end.text, scope.schema.cells.iter().map(String::as_str))),
        });
        match ends.collect::<Outcome<Vec<_>>>()?[..] {
            [a, b] if a != b => scope.schema.edges.push((a, b)),
            _ => return Err(Fault::new("an edge joins two different cells").at(edge.span)),
        }
    }
    Ok(())
}
