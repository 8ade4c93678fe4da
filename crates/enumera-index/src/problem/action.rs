//! The action of a group on a problem, as tables: where each member sends each site and its values.

use super::encoding::{Encoding, Holder, for_each_occupied};
use crate::model::definition::Renaming;
use crate::model::group::Group;
use crate::{Budget, Result, Schema};

/// Marks a site whose values keep their meaning when it moves.
const UNRENAMED: u32 = u32::MAX;

#[derive(Debug)]
pub struct Action {
    sites: usize,
    spots: usize,
    /// For each member, the site that each site goes to.
    targets: Vec<u32>,
    /// For each member, the new values of a cell, a card and each named var, end to end.
    values: Vec<u32>,
    values_per_member: usize,
    /// Where a site's own values start among those.
    first_value: Vec<u32>,
    inverses: Vec<u32>,
    /// Whether any member changes the value of any spot.
    renames_spots: bool,
}

impl Action {
    /// `encoding` must have been made for this group.
    pub fn new(
        group: &Group,
        schema: &Schema,
        encoding: &Encoding,
        budget: &Budget,
    ) -> Result<Self> {
        let mut first_value = vec![0; encoding.cells];
        first_value.resize(encoding.cells + encoding.cards.len(), schema.pieces.len() as u32 + 1);
        first_value.resize(encoding.sites.len(), UNRENAMED);
        let mut values_per_member = schema.pieces.len() + schema.piles.len() + 2;
        let vars = &encoding.numbers[encoding.numbers.len() - schema.vars.len()..];
        for (var, number) in vars.iter().enumerate() {
            if let Some(names) = schema.var_values(var) {
                first_value[number.sites.start] = values_per_member as u32;
                values_per_member += names.len();
            }
        }
        let sites = encoding.sites.len();
        let bytes = group.order() * (sites + values_per_member + 1) * size_of::<u32>();
        let (targets, values, inverses) = Default::default();
        let spots = encoding.cells + encoding.cards.len();
        let mut action = Self {
            sites,
            spots,
            targets,
            values,
            values_per_member,
            first_value,
            inverses,
            renames_spots: false,
        };
        for member in 0..group.order() {
            budget.check(bytes)?;
            action.add(&group.member(member), schema, encoding);
            action.inverses.push(group.inverse(member) as u32);
        }
        Ok(action)
    }

    fn add(&mut self, renaming: &Renaming, schema: &Schema, encoding: &Encoding) {
        self.targets.extend(renaming.cells.iter().map(|&cell| cell as u32));
        self.targets.extend(encoding.cards.iter().map(|card| {
            let piece = renaming.pieces[card.piece];
            (encoding.cells + encoding.cards.partition_point(|card| card.piece < piece)) as u32
        }));
        for number in &encoding.numbers {
            let column = match schema.slots.get(number.column - encoding.cells) {
                Some(slot) => {
                    schema.slot_column(renaming.piles[slot.pile], renaming.pieces[slot.piece])
                }
                None => {
                    Some(schema.var_column(renaming.vars[number.column - schema.var_column(0)]))
                }
            };
            let Some(Holder::Number(image)) = column.map(|column| encoding.holders[column]) else {
                unreachable!("the encoding keeps only the counts whose images it keeps");
            };
            self.targets.extend(encoding.numbers[image].sites.clone().map(|site| site as u32));
        }
        for images in [&renaming.pieces, &renaming.piles] {
            self.renames_spots |= images.iter().copied().ne(0..images.len());
            self.values.push(0);
            self.values.extend(images.iter().map(|&image| image as u32 + 1));
        }
        self.values.extend(renaming.values.iter().flatten().map(|&image| image as u32));
    }

    pub fn order(&self) -> usize {
        self.inverses.len()
    }

    pub fn bytes(&self) -> usize {
        (self.targets.len() + self.values.len() + self.inverses.len()) * size_of::<u32>()
    }

    #[inline]
    pub fn inverse(&self, member: u32) -> u32 {
        self.inverses[member as usize]
    }

    /// The site that `site` goes to.
    #[inline]
    pub(crate) fn target(&self, member: u32, site: usize) -> usize {
        self.targets[member as usize * self.sites + site] as usize
    }

    /// The site that goes to `site`.
    #[inline]
    pub fn source(&self, member: u32, site: usize) -> usize {
        self.target(self.inverse(member), site)
    }

    /// What `value` at `site` has become when it arrives at its target.
    #[inline]
    pub(crate) fn renamed(&self, member: u32, site: usize, value: u32) -> u32 {
        match self.first_value[site] {
            UNRENAMED => value,
            first => {
                self.values[member as usize * self.values_per_member + (first + value) as usize]
            }
        }
    }

    /// What each member carries to `site` from a position with these values.
    #[inline(always)]
    pub(crate) fn arrivals(&self, site: usize, values: &[u32]) -> impl Fn(u32) -> u32 {
        let (sources, inverses, sites) = (&self.targets[site..], &self.inverses[..], self.sites);
        let is_renamed = self.renames_spots || site >= self.spots;
        move |member| {
            let source = sources[inverses[member as usize] as usize * sites] as usize;
            if is_renamed { self.renamed(member, source, values[source]) } else { values[source] }
        }
    }

    #[inline(always)]
    pub fn apply(&self, member: u32, values: &[u32], image: &mut [u32]) {
        let (spots, others) = image.split_at_mut(self.spots);
        let targets = &self.targets[member as usize * self.sites..][..self.sites];
        spots.fill(0);
        for_each_occupied(&values[..self.spots], |site, value| {
            spots[targets[site] as usize] = self.renamed(member, site, value);
        });
        for site in self.spots..self.sites {
            others[targets[site] as usize - self.spots] = self.renamed(member, site, values[site]);
        }
    }
}
