//! A relation between the lanes of two frames, as steps that each move many bits of one word.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::base::cpu::{Bits, Cpu, item, prefetch, with_bits};
use crate::model::words::ones;

/// With fewer than one word in so many of interest, it pays to look up their steps.
const SPARSE: usize = 2;
const WORDS_IN_A_LINE: usize = 8;

/// The bits `from` of a source word go, in their order, to the bits `to` of a target word.
#[derive(Clone, Copy)]
struct Step {
    from: u64,
    to: u64,
    source: u32,
    target: u32,
}

/// Steps in the order of their words at one end.
struct SortedSteps {
    steps: Vec<Step>,
    /// The first step of each word, and last the number of steps.
    starts: Vec<u32>,
}

impl SortedSteps {
    fn new(mut steps: Vec<Step>, words: usize, word_of: impl Fn(&Step) -> u32) -> Self {
        steps.sort_by_key(&word_of);
        let start = |word: u32| steps.partition_point(|step| word_of(step) < word) as u32;
        Self { starts: (0..=words as u32).map(start).collect(), steps }
    }

    #[inline(always)]
    fn of(&self, word: usize) -> &[Step] {
        &self.steps[self.starts[word] as usize..self.starts[word + 1] as usize]
    }
}

pub struct Transfer {
    pub target_frame: u32,
    pub target_words: u32,
    source_words: usize,
    by_source: SortedSteps,
    by_target: OnceLock<SortedSteps>,
    cpu: Cpu,
}

/// Some lanes of a source block, with a list of their words.
#[derive(Default)]
pub struct Sources {
    pub lanes: Vec<u64>,
    words: Vec<u32>,
    /// Room for what the steps of each word have carried.
    carried: Vec<u64>,
}

impl Sources {
    fn is_dense(&self) -> bool {
        SPARSE * self.words.len() >= self.lanes.len()
    }

    /// Whether it is less work to start from so many words of a target.
    pub fn are_more_than(&self, words: usize) -> bool {
        words < self.words.len().min(self.lanes.len() / SPARSE)
    }

    /// Asks for the plane that these will be pulled from next, if they will read most of its lines.
    #[inline(always)]
    pub fn prefetch(&self, plane: &[AtomicU64]) {
        if WORDS_IN_A_LINE * self.words.len() >= self.lanes.len() {
            plane.iter().step_by(WORDS_IN_A_LINE).for_each(|word| prefetch(word));
        }
    }

    /// Takes the lanes that are in the mask, if there is one. False if there are none.
    pub fn choose(&mut self, lanes: &[u64], mask: Option<&[u64]>) -> bool {
        self.lanes.clear();
        match mask {
            Some(mask) => self.lanes.extend(lanes.iter().zip(mask).map(|(own, mask)| own & mask)),
            None => self.lanes.extend_from_slice(lanes),
        }
        self.words.resize(lanes.len(), 0);
        let mut count = 0;
        for (at, &word) in (0..).zip(&self.lanes) {
            self.words[count] = at;
            count += usize::from(word != 0);
        }
        self.words.truncate(count);
        count > 0
    }

    /// Drops some lanes. False if none are left.
    pub fn remove(&mut self, lanes: &[u64]) -> bool {
        let mut count = 0;
        for at in 0..self.words.len() {
            let word = self.words[at];
            self.lanes[word as usize] &= !lanes[word as usize];
            self.words[count] = word;
            count += usize::from(self.lanes[word as usize] != 0);
        }
        self.words.truncate(count);
        count > 0
    }
}

fn are_quick<B: Bits>(_: B) -> bool {
    B::ARE_QUICK
}

impl Transfer {
    /// `pairs` are source and target lanes, and may repeat. `words` are those of the two frames.
    pub fn new(pairs: Vec<[u32; 2]>, words: [usize; 2], target_frame: u32, cpu: Cpu) -> Self {
        // Without a quick `pext` and `pdep`, each step is a plain shift.
        let (shifts, mut steps) = (!with_bits!(cpu, |bits| are_quick(bits)), Vec::<Step>::new());
        // By the two words, then the source's bit, and last the target's from the top down.
        let key = |[source, target]: [u64; 2]| {
            (source / 64) << 38 | (target / 64) << 12 | (source % 64) << 6 | (!target % 64)
        };
        let mut keys = Vec::from_iter(pairs.into_iter().map(|pair| key(pair.map(u64::from))));
        keys.sort_unstable();
        keys.dedup();
        for between in keys.chunk_by(|a, b| a >> 12 == b >> 12) {
            let (source, target) =
                ((between[0] >> 38) as u32, (between[0] >> 12) as u32 % (1 << 26));
            let first = steps.len();
            // Patience sorting covers the pairs with the fewest rising chains.
            for key in between {
                let (from, to) = (1u64 << (key / 64 % 64), 1u64 << (!key % 64));
                let gap =
                    |from: u64, to: u64| to.leading_zeros().wrapping_sub(from.leading_zeros());
                let fits = |step: &&mut Step| match shifts {
                    true => gap(step.from, step.to) == gap(from, to),
                    false => step.from < from && step.to < to,
                };
                match steps[first..].iter_mut().filter(fits).max_by_key(|step| step.to) {
                    Some(step) => (step.from, step.to) = (step.from | from, step.to | to),
                    None => steps.push(Step { from, to, source, target }),
                }
            }
        }
        Self::of_steps(steps, words, target_frame, cpu)
    }

    /// Each of these lanes goes to itself.
    pub fn keeping(lanes: &[u64], frame: u32, cpu: Cpu) -> Self {
        let words = (0..).zip(lanes).filter(|(_, word)| **word != 0);
        let steps = words.map(|(at, &word)| Step { from: word, to: word, source: at, target: at });
        Self::of_steps(steps.collect(), [lanes.len(); 2], frame, cpu)
    }

    fn of_steps(steps: Vec<Step>, words: [usize; 2], target_frame: u32, cpu: Cpu) -> Self {
        assert!(steps.iter().all(|step| (step.target as usize) < words[1]));
        Self {
            target_frame,
            target_words: words[1] as u32,
            source_words: words[0],
            by_source: SortedSteps::new(steps, words[0], |step| step.source),
            by_target: OnceLock::new(),
            cpu,
        }
    }

    pub fn len(&self) -> usize {
        self.by_source.steps.len()
    }

    /// With the steps in both orders.
    pub fn bytes(&self) -> usize {
        2 * size_of::<Step>() * self.len() + 4 * (self.source_words + self.target_words as usize)
    }

    /// Visits each source and target lane.
    pub fn for_each_pair(&self, mut visit: impl FnMut(usize, usize)) {
        for step in &self.by_source.steps {
            let (source, target) = (64 * step.source as usize, 64 * step.target as usize);
            ones(step.from)
                .zip(ones(step.to))
                .for_each(|(from, to)| visit(source + from, target + to));
        }
    }

    /// Adds to `targets` all that the sources lead to. Gives about how many steps that took.
    pub fn push(&self, sources: &Sources, targets: &mut [u64]) -> usize {
        let lanes = &sources.lanes[..];
        with_bits!(self.cpu, |bits| {
            let mut push = |steps: &[Step]| {
                for step in steps {
                    let word = lanes[step.source as usize];
                    targets[step.target as usize] |= carry(bits, word, step.from, step.to);
                }
            };
            match sources.is_dense() {
                true => push(&self.by_source.steps),
                false => {
                    sources.words.iter().for_each(|&word| push(self.by_source.of(word as usize)))
                }
            }
        });
        self.len() * (SPARSE * sources.words.len()).min(lanes.len()) / lanes.len().max(1)
    }

    /// Adds to `found` each of the sources that leads to a lane which `pick` takes from the words of
    /// the target's `planes`. Gives how many pairs that is if it `COUNTS`.
    #[inline(always)]
    pub fn pull<const COUNTS: bool, const N: usize>(
        &self,
        sources: &mut Sources,
        planes: [&[AtomicU64]; N],
        pick: impl Fn([u64; N]) -> u64 + Copy,
        found: &mut [u64],
    ) -> u64 {
        assert!(planes.iter().all(|plane| plane.len() == self.target_words as usize));
        with_bits!(self.cpu, |bits| {
            let (is_dense, Sources { lanes, words, carried }) = (sources.is_dense(), &mut *sources);
            let (planes, lanes, mut count) = (planes, &lanes[..], 0);
            let mut pull = |step: &Step| {
                // SAFETY: every step's target is below `target_words`, as `of_steps` has checked.
                let word = |at: usize| unsafe { item(planes[at], step.target as usize) };
                let picked = pick(std::array::from_fn(|at| word(at).load(Relaxed)));
                let own = carry(bits, picked, step.to, step.from);
                if COUNTS {
                    count += u64::from((own & lanes[step.source as usize]).count_ones());
                }
                own
            };
            if is_dense {
                carried.clear();
                carried.resize(lanes.len(), 0);
                // A word's sum stays in a register, since adding in memory would wait for each step.
                let (carried, mut sum, mut last) = (&mut carried[..], 0, 0);
                for step in &self.by_source.steps {
                    sum = std::hint::select_unpredictable(step.source == last, sum, 0) | pull(step);
                    (carried[step.source as usize], last) = (sum, step.source);
                }
                let each = found.iter_mut().zip(carried).zip(lanes);
                each.for_each(|((found, carried), lanes)| *found |= *carried & lanes);
            } else {
                for word in words.iter().map(|&word| word as usize) {
                    let mut sum = 0;
                    for step in self.by_source.of(word) {
                        sum |= pull(step);
                    }
                    found[word] |= sum & lanes[word];
                }
            }
            count
        })
    }

    /// The same, where only these `words` of the target have anything new to pick.
    #[inline(always)]
    pub fn pull_from(
        &self,
        words: impl Iterator<Item = usize>,
        sources: &Sources,
        pick: impl Fn(usize) -> u64,
        found: &mut [u64],
    ) {
        let by_target = self.by_target.get_or_init(|| {
            let steps = self.by_source.steps.clone();
            SortedSteps::new(steps, self.target_words as usize, |step| step.target)
        });
        let lanes = &sources.lanes[..];
        with_bits!(self.cpu, |bits| {
            for word in words {
                let picked = pick(word);
                for step in by_target.of(word) {
                    let source = step.source as usize;
                    found[source] |= carry(bits, picked, step.to, step.from) & lanes[source];
                }
            }
        });
    }
}

/// Moves the bits `from` of a word to the bits `to`, by a step that was made for these instructions.
#[inline(always)]
fn carry<B: Bits>(bits: B, word: u64, from: u64, to: u64) -> u64 {
    match B::ARE_QUICK {
        true => bits.deposit(bits.extract(word, from), to),
        false => (word & from).rotate_left(from.leading_zeros().wrapping_sub(to.leading_zeros())),
    }
}
