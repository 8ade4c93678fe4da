//! A second natural order for the cells, for rules that are more local in it than in cell order.

use std::collections::VecDeque;

use crate::Schema;

/// A key that sorts the cells as when a grid is scanned file by file, or a graph breadth first.
/// Levels are scanned all together, in slices across the longer side.
pub fn across(schema: &Schema, edges: &[(usize, usize)]) -> Vec<usize> {
    if let Some(grid) = schema.grid.as_ref().filter(|grid| grid.levels > 1) {
        let key = |(&(file, rank), level): (&(usize, usize), &usize)| {
            let by_files = grid.files >= grid.ranks;
            let stack = if by_files { file * grid.ranks + rank } else { rank * grid.files + file };
            stack * grid.levels + level
        };
        return grid.coordinates.iter().zip(&grid.level_of).map(key).collect();
    }
    if let Some(grid) = &schema.grid {
        return grid.coordinates.iter().map(|&(file, rank)| file * grid.ranks + rank).collect();
    }
    let mut neighbours = vec![Vec::new(); schema.cells.len()];
    for &(a, b) in edges {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    neighbours.iter_mut().for_each(|cells| cells.sort_unstable());
    let mut starts: Vec<_> = (0..schema.cells.len()).collect();
    starts.sort_by_key(|&cell| neighbours[cell].len());
    let mut keys = vec![usize::MAX; schema.cells.len()];
    let mut visited = 0;
    for start in starts {
        let mut queue = VecDeque::from([start]);
        while let Some(cell) = queue.pop_front() {
            if keys[cell] == usize::MAX {
                keys[cell] = visited;
                visited += 1;
                queue.extend(&neighbours[cell]);
            }
        }
    }
    keys
}
