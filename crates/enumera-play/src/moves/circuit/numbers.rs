//! Exact arithmetic on numbers whose bits are signals.

use num_integer::Integer;

use super::gates::{Gates, Signal};

/// Keeps every product of two bounds within `i128`. The direct evaluator takes larger numbers.
const LARGEST: i128 = 1 << 62;

/// `offset` plus a binary number. Adding a constant makes no gate, and leaves the bits as they are.
#[derive(Clone, PartialEq, Eq)]
pub struct Sliced {
    pub offset: i128,
    /// The lowest first.
    pub bits: Vec<Signal>,
    /// The most that the bits can spell.
    pub most: i128,
}

impl Sliced {
    pub fn constant(offset: i128) -> Self {
        Self { offset, bits: Vec::new(), most: 0 }
    }
}

impl From<Signal> for Sliced {
    fn from(signal: Signal) -> Self {
        match signal {
            Signal::OFF | Signal::ON => Self::constant((signal == Signal::ON).into()),
            _ => Self { offset: 0, bits: vec![signal], most: 1 },
        }
    }
}

fn length(most: i128) -> usize {
    (i128::BITS - most.leading_zeros()) as usize
}

impl Gates {
    pub fn sum<'a>(
        &mut self,
        mut offset: i128,
        parts: impl IntoIterator<Item = (i128, &'a Sliced)>,
    ) -> Sliced {
        let (mut columns, mut most) = (Vec::<Vec<Signal>>::new(), 0);
        for (weight, part) in parts {
            let magnitudes = [weight, part.offset, part.most, offset, most];
            self.is_void |= magnitudes.iter().any(|number| number.abs() > LARGEST);
            if self.is_void {
                return Sliced::constant(0);
            }
            // Less some bits is their complement, less all ones.
            let ones = (1 << part.bits.len()) - 1;
            offset += weight * (part.offset + if weight < 0 { ones } else { 0 });
            most += weight.abs() * if weight < 0 { ones } else { part.most };
            for shift in (0..length(weight.abs())).filter(|shift| weight.abs() >> shift & 1 == 1) {
                columns.resize(columns.len().max(shift + part.bits.len()), Vec::new());
                for (column, bit) in columns[shift..].iter_mut().zip(&part.bits) {
                    column.push(bit.is(weight > 0));
                }
            }
        }
        self.is_void |= offset.abs().max(most) > LARGEST;
        if self.is_void {
            Sliced::constant(0)
        } else {
            Sliced { offset, bits: self.add_columns(columns, most), most }
        }
    }

    fn add_columns(&mut self, mut columns: Vec<Vec<Signal>>, most: i128) -> Vec<Signal> {
        columns.resize(length(most) + 1, Vec::new());
        let mut bits = Vec::new();
        for place in 0..length(most) {
            let mut column = std::mem::take(&mut columns[place]);
            column.retain(|&bit| bit != Signal::OFF);
            let mut sum = column.pop().unwrap_or(Signal::OFF);
            for pair in column.chunks(2) {
                let (partial, first) =
                    self.add_bits(pair[0], pair.get(1).copied().unwrap_or(Signal::OFF));
                let second;
                (sum, second) = self.add_bits(partial, sum);
                columns[place + 1].push(self.or(first, second));
            }
            bits.push(sum);
        }
        bits
    }

    /// The same number with a lower offset.
    fn rebased(&mut self, number: &Sliced, offset: i128) -> Sliced {
        let most = number.offset - offset;
        let rest = Sliced {
            offset: 0,
            bits: (0..length(most)).map(|bit| (most >> bit & 1 == 1).into()).collect(),
            most,
        };
        self.sum(offset - number.offset, [(1, number), (1, &rest)])
    }

    pub fn at_least(&mut self, number: &Sliced, bound: i128) -> Signal {
        let bound = bound - number.offset;
        if bound <= 0 || bound > number.most {
            return (bound <= 0).into();
        }
        number.bits.iter().enumerate().fold(Signal::ON, |lower, (place, &bit)| {
            if bound >> place & 1 == 1 { self.and(bit, lower) } else { self.or(bit, lower) }
        })
    }

    pub fn equals(&mut self, number: &Sliced, value: i128) -> Signal {
        let value = value - number.offset;
        if !(0..=number.most).contains(&value) {
            return Signal::OFF;
        }
        self.all(
            number
                .bits
                .iter()
                .enumerate()
                .rev()
                .map(|(place, bit)| bit.is(value >> place & 1 == 1)),
        )
    }

    pub fn difference(&mut self, a: &Sliced, b: &Sliced) -> Sliced {
        if a.bits == b.bits {
            Sliced::constant(a.offset - b.offset)
        } else {
            self.sum(0, [(1, a), (-1, b)])
        }
    }

    pub fn choose_number(
        &mut self,
        condition: Signal,
        then: &Sliced,
        otherwise: &Sliced,
    ) -> Sliced {
        if then == otherwise || matches!(condition, Signal::ON | Signal::OFF) {
            return if condition == Signal::ON { then } else { otherwise }.clone();
        }
        let offset = then.offset.min(otherwise.offset);
        let [then, otherwise] = [then, otherwise].map(|number| self.rebased(number, offset));
        let most = then.most.max(otherwise.most);
        let bit =
            |number: &Sliced, place: usize| number.bits.get(place).copied().unwrap_or(Signal::OFF);
        let bits = (0..length(most))
            .map(|place| self.choose(condition, bit(&then, place), bit(&otherwise, place)));
        Sliced { offset, bits: bits.collect(), most }
    }

    /// The greater of two numbers, or else the less.
    pub fn extreme(&mut self, greatest: bool, a: &Sliced, b: &Sliced) -> Sliced {
        let difference = self.difference(a, b);
        let is_ahead = self.at_least(&difference, 0);
        self.choose_number(is_ahead.is(greatest), a, b)
    }

    pub fn product(&mut self, a: &Sliced, b: &Sliced) -> Sliced {
        let rows = b.bits.iter().map(|&gate| {
            let bits = a.bits.iter().map(|&bit| self.and(bit, gate)).collect();
            Sliced { offset: 0, bits, most: a.most }
        });
        let rows: Vec<_> = rows.collect();
        let low = Sliced { offset: 0, ..b.clone() };
        let shifted = rows.iter().enumerate().map(|(place, row)| (1 << place, row));
        self.sum(0, shifted.chain([(b.offset, a), (a.offset, &low)]))
    }

    /// The quotient rounded down, and the remainder with the sign of the divisor.
    pub fn divide(&mut self, dividend: &Sliced, divisor: i128) -> (Sliced, Sliced) {
        if divisor < 0 {
            let negated = self.sum(0, [(-1, dividend)]);
            let (quotient, remainder) = self.divide(&negated, -divisor);
            return (quotient, self.sum(0, [(-1, &remainder)]));
        }
        let offset = Integer::div_floor(&dividend.offset, &divisor);
        let mut rest = Sliced { offset: 0, ..self.rebased(dividend, offset * divisor) };
        let most = rest.most / divisor;
        let mut bits = vec![Signal::OFF; length(most)];
        for (place, bit) in bits.iter_mut().enumerate().rev() {
            let part = divisor << place;
            *bit = self.at_least(&rest, part);
            // Subtracts modulo a power of two, which is exact where the part fits.
            let modulus = 1 << rest.bits.len();
            let wrapped = self.rebased(&rest, part - modulus);
            let kept = rest.bits.iter().zip(&wrapped.bits).take(length(part - 1));
            let lower = kept.map(|(&same, &less)| self.choose(*bit, less, same)).collect();
            rest = Sliced { offset: 0, bits: lower, most: part - 1 };
            if self.is_void {
                return (Sliced::constant(0), Sliced::constant(0));
            }
        }
        (Sliced { offset, bits, most }, rest)
    }
}
