//! Samples: exactly uniform ones, and fair deals.
//!
//! A uniform sample of positions is the position at a uniform index. A sample of classes needs no index of
//! classes: every class owns equally many pairs of a member and a position that it fixes (that is
//! Burnside's lemma), so it is the class of a uniform pair, the method of Dixon and Wilf.
//!
//! **Frozen**: a seed's samples rest on the order of Burnside's terms and of the draws made here.

use std::ops::Range;
use std::sync::Arc;

use enumera_index::{ClassProblem, Dealer, Fixed, Goal, Tables, UniformStream};
use rustc_hash::FxHashSet;

use super::compiler::Compiler;
use super::lazy::Lazy;
use crate::base::budget::Budget;
use crate::base::scratch::scratch;
use crate::model::position::PositionParts;
use crate::{BigUint, Error, ErrorKind, Position, Result, Space};

const BATCH: u64 = 256;

/// For each term of Burnside's sum, the positions that its member fixes. Most are never drawn.
pub(super) type TermTables = Vec<Lazy<(Fixed, Tables)>>;

/// The endless stream of samples for one seed. See [`Space::sampler`].
#[derive(Clone, Debug)]
pub struct Sampler {
    space: Space,
    stream: UniformStream,
    /// Unless every position is as likely as any other.
    dealer: Option<Arc<Dealer>>,
    is_weighted: bool,
}

impl Space {
    /// The stream of independent samples for a seed. Sample number `i` depends on the seed and `i`
    /// alone. [A deck, a bag or dice](Space::deals_fairly) get a
    /// [`weighted_sampler`](Space::weighted_sampler), and other spaces a
    /// [`uniform_sampler`](Space::uniform_sampler). An empty space is an error.
    pub fn sampler(&self, seed: u64) -> Result<Sampler> {
        if self.deals_fairly() { self.weighted_sampler(seed) } else { self.uniform_sampler(seed) }
    }

    /// A stream in which all positions are exactly equally likely. Under a symmetry the classes
    /// are, and each comes as its representative.
    pub fn uniform_sampler(&self, seed: u64) -> Result<Sampler> {
        let bound = if self.has_classes() {
            self.compile(|compiler| self.count_with(compiler))? * self.0.group.order()
        } else {
            self.index()?.tables.count.clone()
        };
        let sampler = self.sampler_below(bound, seed, None)?;
        if self.has_classes() {
            self.fixed_by(0)?;
        }
        Ok(sampler)
    }

    /// A stream in which a position comes as often as a fair shuffle deals it: in
    /// proportion to its [weight](Space::weighted_count).
    ///
    /// ```
    /// let roll = enumera::Model::load("dice")?.space()?.weighted_sampler(1)?.get(0)?;
    /// assert_eq!(roll.row().iter().sum::<i64>(), 5);
    /// # Ok::<(), enumera::Error>(())
    /// ```
    pub fn weighted_sampler(&self, seed: u64) -> Result<Sampler> {
        let sampler = match self.dealer()? {
            Some(dealer) => {
                self.sampler_below(dealer.tables.count.clone(), seed, Some(dealer.clone()))
            }
            None => self.uniform_sampler(seed),
        };
        Ok(Sampler { is_weighted: true, ..sampler? })
    }

    fn sampler_below(
        &self,
        bound: BigUint,
        seed: u64,
        dealer: Option<Arc<Dealer>>,
    ) -> Result<Sampler> {
        if bound == BigUint::ZERO {
            let message = "there is nothing to sample: the space is empty";
            return Err(Error::new(ErrorKind::Index, message));
        }
        Ok(Sampler {
            space: self.clone(),
            stream: UniformStream::new(seed, bound),
            dealer,
            is_weighted: false,
        })
    }

    /// The first `n` samples for a seed.
    ///
    /// ```
    /// let space = enumera::Model::load("tinyhouse")?.space()?;
    /// assert_eq!(space.sample(10, 1)?[..3], space.sample(3, 1)?);
    /// # Ok::<(), enumera::Error>(())
    /// ```
    pub fn sample(&self, n: usize, seed: u64) -> Result<Vec<Position>> {
        let mut positions = Vec::new();
        self.sampler(seed)?.fill(0..n as u64, &mut positions)?;
        Ok(positions)
    }

    /// The positions that the member of a term of Burnside's sum fixes.
    fn fixed_by(&self, term: usize) -> Result<&(Fixed, Tables)> {
        if let Some(known) = self.0.term_tables.peek().and_then(|all| all[term].peek()) {
            return Ok(known);
        }
        self.compile(|compiler| {
            let Compiler { input, budget, .. } = compiler;
            let (classes, terms) = (self.classes(compiler)?, &self.burnside(compiler)?.terms);
            let unmade = || terms.iter().map(|_| Lazy::new(&self.0.model.limits)).collect();
            let all = self.0.term_tables.get(|| Ok(unmade()))?;
            let _others =
                budget.hold(all.iter().filter_map(Lazy::peek).map(|it| it.1.bytes()).sum());
            all[term].get(|| {
                let member = terms[term].member;
                let (fixed, problem) =
                    Fixed::new(input, &classes.problem, &classes.action, member, budget)?;
                Ok((fixed, self.tables(compiler, &problem, Goal::Positions)?))
            })
        })
    }

    /// The representative of the class of pair number `pair`.
    fn class_of_pair(&self, pair: BigUint, row: &mut [i64]) -> Result<()> {
        let (Some(classes @ ClassProblem { canonical: Some(canonical), .. }), Some(burnside)) =
            (self.0.classes.peek(), self.0.burnside.peek())
        else {
            return Err(Error::internal("a sampler exists before the count"));
        };
        let (fixed, tables) =
            self.fixed_by(burnside.terms.partition_point(|term| term.running_total <= pair))?;
        scratch!(cycles: [u32; tables.sites]);
        scratch!(values: [u32; classes.encoding.sites.len()]);
        scratch!(image: [u32; values.len()]);
        // A term's pairs are consecutive, and a whole number of rounds of its count.
        tables.unrank(&(pair % &tables.count), cycles);
        fixed.expand(cycles, &classes.encoding, row, values);
        tables.represent(canonical, values, image);
        classes.encoding.decode(image, row);
        Ok(())
    }

    /// Fails if `items` things of `bytes` each would pass the memory limit.
    fn afford(&self, items: u64, bytes: usize, advice: &str) -> Result<()> {
        let bytes = usize::try_from(items).unwrap_or(usize::MAX).saturating_mul(bytes);
        Budget::new(&self.0.model.limits).check(bytes).map_err(|error| error.continued(advice))
    }
}

impl Sampler {
    /// What the samples are drawn from, and an estimate is a share of: the space's count or, for fair
    /// deals, its weighted count.
    pub fn total(&self) -> Result<BigUint> {
        if self.is_weighted { self.space.weighted_count() } else { self.space.count() }
    }

    /// Sample number `number`, from 0.
    pub fn get(&self, number: u64) -> Result<Position> {
        let mut position = self.space.blank();
        self.draw(number, std::slice::from_mut(&mut position))?;
        Ok(position)
    }

    /// Replaces the contents of `positions` with these samples, reusing their memory.
    pub fn fill(&self, numbers: Range<u64>, positions: &mut Vec<Position>) -> Result<()> {
        let n = numbers.end.saturating_sub(numbers.start);
        if n > 1 << 16 {
            let bytes = size_of::<Position>() + 8 * self.space.schema().width();
            self.space.afford(
                n,
                bytes,
                &format!(" by {n} samples at once; take them in batches"),
            )?;
        }
        self.space.make_room(positions, n as usize);
        self.draw(numbers.start, positions).inspect_err(|_| positions.clear())
    }

    fn draw(&self, first: u64, positions: &mut [Position]) -> Result<()> {
        let mut draws = self.stream.draws(first);
        if self.space.has_classes() {
            return positions.iter_mut().try_for_each(|position| {
                self.space.class_of_pair(draws.next(), position.parts_mut().1)
            });
        }
        let mut indices = Vec::new();
        for batch in positions.chunks_mut(BATCH as usize) {
            indices.clear();
            batch.iter().for_each(|_| draws.append_next(&mut indices));
            match &self.dealer {
                Some(dealer) => dealer.deal(&mut indices, batch),
                None => self.space.index()?.unrank_rows(&indices, batch),
            }
        }
        Ok(())
    }

    /// The first `n` different samples of the stream: the stream with its repeats skipped. It is
    /// an error if the space has fewer, or if remembering them would pass the memory limit.
    pub fn distinct(
        &self,
        n: u64,
    ) -> Result<impl Iterator<Item = Result<Position>> + Send + use<>> {
        self.check_distinct(n)?;
        // The rarest positions of a weighted stream may take for ever to come.
        let budget = self.dealer.is_some().then(|| Budget::new(&self.space.0.model.limits));
        let (sampler, mut seen) = (self.clone(), FxHashSet::default());
        let (mut batch, mut used, mut drawn, mut left) = (Vec::new(), 0, 0, n);
        Ok(std::iter::from_fn(move || {
            left = left.checked_sub(1)?;
            loop {
                if used == batch.len() {
                    let in_time = budget.as_ref().map_or(Ok(()), |budget| budget.check(0));
                    let drawing =
                        in_time.and_then(|()| sampler.fill(drawn..drawn + BATCH, &mut batch));
                    if let Err(error) = drawing {
                        left = 0;
                        return Some(Err(error));
                    }
                    (used, drawn) = (0, drawn + BATCH);
                }
                used += 1;
                if seen.insert(sample_key(&batch[used - 1])) {
                    return Some(Ok(batch[used - 1].clone()));
                }
            }
        }))
    }

    pub(crate) fn space(&self) -> &Space {
        &self.space
    }

    /// Fails unless the space has `n` different samples, and there is room to remember them.
    pub(crate) fn check_distinct(&self, n: u64) -> Result<()> {
        let count = self.space.count()?;
        if count < n.into() {
            let message = format!("cannot draw {n} different samples from a space of only {count}");
            return Err(Error::new(ErrorKind::Index, message));
        }
        let key_bytes = 64 + sample_key(&self.get(0)?).len();
        self.space.afford(
            n,
            key_bytes,
            &format!(" by remembering {n} samples; raise it, or draw fewer"),
        )
    }
}

/// A short string of bytes that only this position has: each number other than 0, after the
/// distance from the last one, both in base 128.
pub(crate) fn sample_key(position: &Position) -> Box<[u8]> {
    let mut key = smallvec::SmallVec::<[u8; 256]>::new();
    let mut last = 0;
    for (column, &number) in position.row().iter().enumerate().filter(|(_, number)| **number != 0) {
        for mut rest in [(column - std::mem::replace(&mut last, column)) as u64, number as u64] {
            while rest >= 0x80 {
                key.push(rest as u8 | 0x80);
                rest >>= 7;
            }
            key.push(rest as u8);
        }
    }
    key[..].into()
}
