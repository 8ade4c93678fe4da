//! Pieces that cover several cells. A notation names the piece on each of its cells, with a *tag*
//! that tells it from others of its kind. Reading cuts the cells of one piece and tag into
//! placements, and accepts them if there is just one way.
//!
//! A row may also hold stray parts, or a shaped piece itself on a cell. Those are written as they
//! are, so every row reads back.

use std::collections::{BTreeMap, BTreeSet};

use super::unreadable;
use crate::base::allowance::with_stack;
use crate::model::schema::DeclaredPiece;
use crate::{Error, Result, Schema};

/// The tag of a cell that holds just the piece or part that is named.
pub(super) const AS_NAMED: u32 = 0;
/// How many cells a reader tries to cover before it asks for tags.
const MOST_STEPS: usize = 1 << 20;

/// So many files and ranks.
type Stride = (i64, i64);

pub(super) struct Shapes {
    /// For each declared piece, the offsets at which two of its cells count as touching. A
    /// placement never spans two pieces that do not touch. Empty for a piece without a shape.
    links: Vec<Vec<Stride>>,
}

/// Each shaped piece that lies whole on the board, and its cells, by their first cells.
pub fn whole_pieces(schema: &Schema, row: &[i64]) -> Vec<(usize, Vec<usize>)> {
    let starting_on = |cell: usize| {
        let first = (row[cell] as usize).checked_sub(1)?;
        let part = schema.pieces[first].part.filter(|part| part.first == first)?;
        let placement = schema.placement(cell, first)?;
        let is_whole = placement.iter().all(|&(cell, part)| row[cell] == part as i64 + 1);
        is_whole.then(|| (part.whole, placement.into_iter().map(|(cell, _)| cell).collect()))
    };
    (0..schema.cells.len()).filter_map(starting_on).collect()
}

impl Shapes {
    pub fn new(schema: &Schema) -> Option<Shapes> {
        let links = (0..schema.declared_pieces()).map(|piece| links(schema, piece));
        schema.has_shapes().then(|| Shapes { links: links.collect() })
    }

    pub fn is_shaped(&self, piece: usize) -> bool {
        self.links.get(piece).is_some_and(|links| !links.is_empty())
    }

    /// The cells of a row with each whole piece in place of its parts, and their tags. A piece gets
    /// the least tag that no earlier one of its kind that it touches has.
    pub fn tag_touching(&self, schema: &Schema, row: &[i64]) -> (Vec<i64>, Vec<u32>) {
        let mut named = row[..schema.cells.len()].to_vec();
        let mut tags = vec![AS_NAMED; named.len()];
        for (piece, cells) in whole_pieces(schema, row) {
            let value = piece as i64 + 1;
            let near = cells.iter().flat_map(|&cell| self.touching(schema, piece, cell));
            let used = Vec::from_iter(near.filter(|&it| named[it] == value).map(|it| tags[it]));
            let tag = (1..).find(|tag| !used.contains(tag)).expect("numbers do not run out");
            cells.into_iter().for_each(|cell| (named[cell], tags[cell]) = (value, tag));
        }
        (named, tags)
    }

    fn touching(&self, schema: &Schema, piece: usize, cell: usize) -> impl Iterator<Item = usize> {
        self.links[piece].iter().filter_map(move |&link| schema.grid.as_ref()?.step(cell, link))
    }

    /// Turns the tagged cells of a row into parts. `advice` says how the notation writes a tag.
    pub fn cut(&self, schema: &Schema, row: &mut [i64], tags: &[u32], advice: &str) -> Result<()> {
        let mut classes = BTreeMap::<(usize, u32), BTreeSet<usize>>::new();
        for (cell, &tag) in tags.iter().enumerate().filter(|&(_, &tag)| tag != AS_NAMED) {
            classes.entry((row[cell] as usize - 1, tag)).or_default().insert(cell);
        }
        let mut steps = 0;
        for ((piece, _), mut cells) in classes {
            while let Some(first) = cells.pop_first() {
                let (mut patch, mut done) = (vec![first], 0);
                while let Some(&cell) = patch.get(done) {
                    patch.extend(self.touching(schema, piece, cell).filter(|it| cells.remove(it)));
                    done += 1;
                }
                patch.sort_unstable();
                let mut cutting = ExactCover::new(schema, piece, &patch, &mut steps);
                cutting.cover(0);
                let Some(parts) = cutting.only_way() else { return Err(cutting.fault(advice)) };
                patch.iter().zip(parts).for_each(|(&cell, &part)| row[cell] = part as i64 + 1);
            }
        }
        Ok(())
    }
}

/// The four sides and, if the shape is in several islands, every offset within it.
fn links(schema: &Schema, piece: usize) -> Vec<Stride> {
    const SIDES: [Stride; 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];
    let mut links = BTreeSet::new();
    for first in schema.first_parts(piece) {
        let parts = schema.orientation(first).filter_map(|part| schema.pieces[part].part);
        let offsets = Vec::from_iter(parts.map(|part| part.offset));
        let (mut apart, mut reached) = (BTreeSet::from_iter(&offsets[1..]), vec![offsets[0]]);
        while let Some((x, y)) = reached.pop() {
            let beside = SIDES.iter().map(|side| (x + side.0, y + side.1));
            reached.extend(beside.filter(|offset| apart.remove(offset)));
        }
        links.extend(SIDES);
        for a in offsets.iter().filter(|_| !apart.is_empty()) {
            links.extend(offsets.iter().map(|b| (a.0 - b.0, a.1 - b.1)));
        }
    }
    links.into_iter().collect()
}

/// The search for the ways to cut a patch of cells into placements of one piece.
struct ExactCover<'a> {
    schema: &'a Schema,
    piece: usize,
    /// In cell order.
    patch: &'a [usize],
    /// The part on each cell of the patch so far.
    parts: Vec<Option<usize>>,
    /// At most two.
    ways: Vec<Vec<usize>>,
    steps: &'a mut usize,
}

impl<'a> ExactCover<'a> {
    fn new(schema: &'a Schema, piece: usize, patch: &'a [usize], steps: &'a mut usize) -> Self {
        ExactCover { schema, piece, patch, parts: vec![None; patch.len()], ways: Vec::new(), steps }
    }

    /// All is covered before `from`. The first bare cell can only be the first of a placement.
    fn cover(&mut self, from: usize) {
        let Some(at) = (from..self.patch.len()).find(|&at| self.parts[at].is_none()) else {
            return self.ways.push(self.parts.iter().flatten().copied().collect());
        };
        for first in self.schema.first_parts(self.piece) {
            if self.ways.len() > 1 || *self.steps > MOST_STEPS {
                return;
            }
            let orientation = self.schema.orientation(first);
            *self.steps += orientation.len();
            let lay = |part| {
                let cell = self.schema.cell_of_part(self.patch[at], first, part)?;
                self.patch.binary_search(&cell).ok().filter(|&it| self.parts[it].is_none())
            };
            let Some(covered) = orientation.map(lay).collect::<Option<Vec<_>>>() else { continue };
            covered.iter().zip(first..).for_each(|(&it, part)| self.parts[it] = Some(part));
            with_stack(|| self.cover(at + 1));
            covered.iter().for_each(|&it| self.parts[it] = None);
        }
    }

    fn only_way(&self) -> Option<&[usize]> {
        (self.ways.len() == 1 && *self.steps <= MOST_STEPS).then(|| &self.ways[0][..])
    }

    #[cold]
    fn fault(&self, advice: &str) -> Error {
        const MOST_SHOWN: usize = 8;
        let names = self.patch.iter().take(MOST_SHOWN).map(|&cell| &*self.schema.cells[cell]);
        let more = (self.patch.len() > MOST_SHOWN).then_some("...");
        let cells = Vec::from_iter(names.chain(more)).join(", ");
        let DeclaredPiece { name, kind, .. } = &self.schema.pieces[self.piece];
        let size = self.schema.orientation(self.schema.parts_of(self.piece).start).len();
        let reason = match self.patch.len() {
            given if !given.is_multiple_of(size) => {
                format!("{name} covers {size} cells, but here it is on {given}: {cells}")
            }
            _ if self.ways.len() > 1 => {
                return unreadable(format!(
                    "{name} can lie on {cells} in more than one way; {advice}"
                ));
            }
            _ if *self.steps > MOST_STEPS => {
                return unreadable(format!(
                    "it takes too long to find how {name} lies on {cells}; {advice}"
                ));
            }
            given if given == size => format!("{cells} are no placement of {name}"),
            _ => format!("{cells} cannot be cut into placements of {name}"),
        };
        let rule = format!("pieces.{kind}.shape");
        unreadable(format!("the position breaks `{rule}`: {reason}")).blaming(rule)
    }
}
