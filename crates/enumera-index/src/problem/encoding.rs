//! How a position's row becomes the values of sites, and back.

use std::ops::Range;
use std::sync::Arc;

use super::Site;
use super::anchors::Anchors;
use crate::base::integer::Integer;

/// Wider numbers are written in digits of this many bits, the most significant first.
pub const DIGIT_BITS: usize = 4;

#[derive(Clone, Debug)]
pub struct Encoding {
    pub sites: Vec<Site>,
    pub cells: usize,
    /// Without them, a cell's site has the number that the row has.
    pub anchors: Option<Arc<Anchors>>,
    pub cards: Vec<Card>,
    /// Pile counts other than of cards, then vars.
    pub numbers: Vec<NumberSites>,
    /// For each column, what holds it.
    pub holders: Vec<Holder>,
}

/// A piece with at most one copy that lives only in piles. Its site says which pile has it.
#[derive(Clone, Debug)]
pub struct Card {
    pub piece: usize,
    /// The column for each value of the site.
    pub columns: Vec<Option<usize>>,
}

/// A pile count or a var.
#[derive(Clone, Debug)]
pub struct NumberSites {
    pub column: usize,
    pub min: i64,
    /// The largest value, less `min`.
    pub span: u64,
    /// One site, or one for each digit.
    pub sites: Range<usize>,
}

/// What holds one column of a row.
#[derive(Clone, Copy, Debug)]
pub enum Holder {
    Cell,
    Card {
        site: usize,
        value: u32,
    },
    Number(usize),
    /// A count that a symmetry shows to be always 0.
    Nothing,
}

impl Encoding {
    /// Fills `values` from `row`. False if the sites cannot hold it, and so it is outside the space.
    #[inline]
    pub fn encode<T: Integer>(&self, row: &[T], values: &mut [u32]) -> bool {
        let mut fits = true;
        if let Some(anchors) = &self.anchors {
            for (value, number) in values.iter_mut().zip(&row[..self.cells]) {
                *value = number.widen().try_into().unwrap_or(u32::MAX);
            }
            fits = anchors.shorten(&mut values[..self.cells]);
        } else if let Some(cell) = self.sites[..self.cells].first() {
            for (value, number) in values.iter_mut().zip(&row[..self.cells]) {
                fits &= (number.widen() as u64) < cell.size as u64;
                *value = number.widen() as u32;
            }
        }
        values[self.cells..self.cells + self.cards.len()].fill(0);
        for (&holder, number) in self.holders[self.cells..].iter().zip(&row[self.cells..]) {
            let number = number.widen();
            fits &=
                (number != T::TOO_WIDE || !T::CAN_BE_TOO_WIDE) && self.put(holder, number, values);
        }
        fits
    }

    /// The value of the site of a cell that holds this piece or part.
    pub(crate) fn cell_value(&self, piece: usize) -> Option<u32> {
        self.anchors.as_ref().map_or(Some(piece as u32 + 1), |it| it.site_values[piece + 1])
    }

    /// Enters one column after the cells, where the cards started out undealt.
    #[inline]
    pub(crate) fn put(&self, holder: Holder, number: i64, values: &mut [u32]) -> bool {
        match holder {
            Holder::Number(index) => self.numbers[index].encode(number, values),
            _ if number == 0 => true,
            Holder::Card { site, value } => {
                std::mem::replace(&mut values[site], value) == 0 && number == 1
            }
            Holder::Cell | Holder::Nothing => false,
        }
    }

    #[inline]
    pub fn decode<T: Integer>(&self, values: &[u32], row: &mut [T]) {
        let (cells, rest) = row.split_at_mut(self.cells);
        cells.iter_mut().zip(values).for_each(|(cell, &value)| *cell = T::narrow(value.into()));
        if let Some(anchors) = &self.anchors {
            anchors
                .spread(values)
                .for_each(|(cell, number)| cells[cell] = T::narrow(number.into()));
        }
        rest.fill(T::narrow(0));
        self.dealt(values).for_each(|column| row[column] = T::narrow(1));
        self.numbers
            .iter()
            .for_each(|number| row[number.column] = T::narrow(number.decode(values)));
    }

    /// The column of each card that is in a pile.
    #[inline]
    pub(crate) fn dealt(&self, values: &[u32]) -> impl Iterator<Item = usize> {
        self.cards
            .iter()
            .zip(&values[self.cells..])
            .filter_map(|(card, &value)| card.columns[value as usize])
    }

    /// Brings `row` up to date with one site that held `old`, and may since have changed again.
    /// Anchors need `decode`.
    #[inline]
    pub fn update(&self, site: usize, old: u32, values: &[u32], row: &mut [i64]) {
        if site < self.cells {
            row[site] = values[site].into();
        } else if let Some(card) = self.cards.get(site - self.cells) {
            if let Some(column) = card.columns[old as usize] {
                row[column] = 0;
            }
            if let Some(column) = card.columns[values[site] as usize] {
                row[column] = 1;
            }
        } else {
            let number = self.number_at(site);
            row[number.column] = number.decode(values);
        }
    }

    /// The number that a site after the spots is, or is a digit of.
    #[inline]
    pub(crate) fn number_at(&self, site: usize) -> &NumberSites {
        &self.numbers[self.numbers.partition_point(|number| number.sites.end <= site)]
    }
}

/// Visits the spots that are not vacant. They are found in vector code, with no branch for each.
#[inline(always)]
pub fn for_each_occupied(spots: &[u32], mut visit: impl FnMut(usize, u32)) {
    for (part, values) in spots.chunks(64).enumerate() {
        let mut flags = [0u8; 64];
        flags.iter_mut().zip(values).for_each(|(flag, &value)| *flag = u8::from(value != 0));
        // The multiplication gathers the low bits of eight bytes in the top one.
        let gather =
            |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let mut occupied =
            flags.as_chunks().0.iter().rev().fold(0, |high, eight| high << 8 | gather(eight));
        while occupied != 0 {
            let spot = occupied.trailing_zeros() as usize;
            visit(64 * part + spot, values[spot]);
            occupied &= occupied - 1;
        }
    }
}

impl NumberSites {
    #[inline]
    fn encode(&self, number: i64, values: &mut [u32]) -> bool {
        let mut rest = number.wrapping_sub(self.min) as u64;
        let fits = number >= self.min && rest <= self.span;
        for value in values[self.sites.start + 1..self.sites.end].iter_mut().rev() {
            *value = rest as u32 % (1 << DIGIT_BITS);
            rest >>= DIGIT_BITS;
        }
        values[self.sites.start] = rest as u32;
        fits
    }

    #[inline]
    pub fn decode(&self, values: &[u32]) -> i64 {
        let digits = values[self.sites.clone()].iter();
        let offset = digits.fold(0, |high, &digit| (high << DIGIT_BITS) + u64::from(digit));
        self.min.wrapping_add_unsigned(offset)
    }
}
