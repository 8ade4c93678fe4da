//! A renaming as one permutation, and what it does to a position's row.

use super::definition::Renaming;
use crate::Schema;

impl Renaming {
    pub fn identity(schema: &Schema) -> Self {
        let unmoved = |length: usize| (0..length).collect::<Vec<_>>();
        let values = (0..schema.vars.len()).map(|var| schema.var_values(var).map_or(0, <[_]>::len));
        Self {
            cells: unmoved(schema.cells.len()),
            piles: unmoved(schema.piles.len()),
            pieces: unmoved(schema.pieces.len()),
            vars: unmoved(schema.vars.len()),
            values: values.map(unmoved).collect(),
        }
    }

    pub fn inverse(&self) -> Self {
        let invert = |images: &[usize]| {
            let mut sources = vec![0; images.len()];
            images.iter().enumerate().for_each(|(source, &image)| sources[image] = source);
            sources
        };
        let vars = invert(&self.vars);
        Self {
            cells: invert(&self.cells),
            piles: invert(&self.piles),
            pieces: invert(&self.pieces),
            values: vars.iter().map(|&source| invert(&self.values[source])).collect(),
            vars,
        }
    }

    /// The image of a row, or the pile and piece of a count that has no column.
    pub fn apply(&self, schema: &Schema, row: &[i64]) -> Result<Vec<i64>, (usize, usize)> {
        let mut image = vec![0; row.len()];
        for (cell, &value) in row[..self.cells.len()].iter().enumerate().filter(|cell| *cell.1 != 0)
        {
            image[self.cells[cell]] = self.pieces[value as usize - 1] as i64 + 1;
        }
        for (slot, &count) in schema.slots.iter().zip(&row[self.cells.len()..]) {
            if count != 0 {
                let (pile, piece) = (self.piles[slot.pile], self.pieces[slot.piece]);
                image[schema.slot_column(pile, piece).ok_or((pile, piece))?] = count;
            }
        }
        for (var, values) in self.values.iter().enumerate() {
            let value = row[schema.var_column(var)];
            image[schema.var_column(self.vars[var])] =
                if values.is_empty() { value } else { values[value as usize] as i64 };
        }
        Ok(image)
    }

    /// Cells, piles, pieces, vars and the values of each var, numbered on from one another.
    pub fn to_points(&self) -> Vec<u32> {
        let mut points = Vec::new();
        for images in [&self.cells, &self.piles, &self.pieces, &self.vars] {
            let first = points.len();
            points.extend(images.iter().map(|image| (first + image) as u32));
        }
        let firsts = self.first_values(points.len());
        for (images, &var) in self.values.iter().zip(&self.vars) {
            points.extend(images.iter().map(|image| (firsts[var] + image) as u32));
        }
        points
    }

    /// The renaming of the same schema that `to_points` writes as `points`.
    pub fn with_points(&self, points: &[u32]) -> Self {
        let read = |at: usize, length: usize, first: usize| {
            points[at..at + length].iter().map(|&point| point as usize - first).collect::<Vec<_>>()
        };
        let mut at = 0;
        let [cells, piles, pieces, vars] = [&self.cells, &self.piles, &self.pieces, &self.vars]
            .map(|list| {
                at += list.len();
                read(at - list.len(), list.len(), at - list.len())
            });
        let firsts = self.first_values(at);
        let values = self.values.iter().enumerate();
        let values = values.map(|(var, list)| read(firsts[var], list.len(), firsts[vars[var]]));
        Self { cells, piles, pieces, values: values.collect(), vars }
    }

    fn first_values(&self, mut next: usize) -> Vec<usize> {
        let firsts = self.values.iter().map(|values| {
            next += values.len();
            next - values.len()
        });
        firsts.collect()
    }
}
