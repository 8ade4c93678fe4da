//! What the shortcuts share: the key of the prefix straight from the words, and how members move words.

use super::prefix::{BranchStart, radix};
use crate::index::source::Source;
use crate::model::words::ones;
use crate::plan::Question;

/// More than any key, and so little that one for each digit still fits a `usize`.
const NO_KEY: u64 = 1 << 24;

/// For a space with no cards, whose prefix asks only for numbers and the places of pieces.
#[derive(Debug)]
pub(super) struct WordKey {
    digits: Vec<WordDigit>,
    /// The words whose values some member renames.
    renamed: u64,
    /// For each member and word, the word that goes there.
    pub sources: Vec<[u8; 64]>,
    /// For each member and cell, the cell that it goes to.
    pub cells: Vec<Vec<usize>>,
}

#[derive(Debug)]
struct WordDigit {
    word: usize,
    is_place: bool,
    radix: u64,
    stride: u64,
}

impl WordKey {
    pub fn new(source: Source, questions: &[Question]) -> Option<Self> {
        let Source { encoding, words, canonical, .. } = source;
        let is_plain = encoding.numbers.iter().all(|number| number.sites.len() == 1);
        if !is_plain || !words.piles.is_empty() || questions.len() > 32 {
            return None;
        }
        let word_of = |site, value| Some(words.spelling(encoding, site, value)?.0);
        let (mut digits, mut stride) = (Vec::new(), 1);
        for &question in questions {
            let word = match question {
                Question::Value(site) if site >= encoding.cells => word_of(site, 1)?,
                Question::Place { value, first: 0, .. } => word_of(0, value)?,
                _ => return None,
            };
            let radix = radix(source, question) as u64;
            digits.push(WordDigit { word, is_place: question.site().is_none(), radix, stride });
            stride *= radix;
        }
        let identity = std::array::from_fn(|word| word as u8);
        let (sources, cells) = (vec![identity], vec![Vec::from_iter(0..encoding.cells)]);
        let mut key = Self { digits, renamed: 0, sources, cells };
        let Some(action) = canonical.map(|own| &own.action) else { return Some(key) };
        for member in 1..action.order() as u32 {
            let mut sources = identity;
            for (word, &value) in words.boards.iter().enumerate() {
                sources[word_of(0, action.renamed(member, 0, value))?] = word as u8;
            }
            for site in encoding.cells..encoding.sites.len() {
                let word = word_of(site, 1)?;
                sources[word_of(action.target(member, site), 1)?] = word as u8;
                let mut values = 0..encoding.sites[site].size as u32;
                key.renamed |=
                    u64::from(values.any(|v| action.renamed(member, site, v) != v)) << word;
            }
            key.sources.push(sources);
            key.cells.push((0..encoding.cells).map(|cell| action.target(member, cell)).collect());
        }
        Some(key)
    }

    /// A bit for each word that the way to `start` has asked for.
    fn words_asked(&self, start: &BranchStart) -> u64 {
        ones(start.asked).fold(0, |words, depth| words | 1 << self.digits[depth].word)
    }

    /// The same, but `None` if a renamed word is left.
    pub fn words_read(&self, start: &BranchStart) -> Option<u64> {
        Some(self.words_asked(start)).filter(|read| self.renamed & !read == 0)
    }

    /// The words that every member sends to one that all the `starts` have asked for.
    pub fn words_all_read<'a>(&self, starts: impl Iterator<Item = &'a BranchStart>) -> u64 {
        let asked = starts.map(|start| self.words_asked(start)).reduce(|a, b| a & b).unwrap_or(0);
        let sent = |sources: &[u8; 64]| ones(asked).fold(0, |all, word| all | 1 << sources[word]);
        self.sources.iter().fold(asked, |all, sources| all & sent(sources))
    }

    /// `None` if an answer is out of range, or a piece is not single.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn read<W: crate::Word>(&self, words: &[W]) -> Option<usize> {
        let mut key = 0;
        for digit in &self.digits {
            key += digit.weigh(words[digit.word].widen().try_into().ok()?)?;
        }
        Some(key as usize)
    }

    /// The same for each lane, with [`NO_KEY`] or more in the place of `None`.
    #[inline(always)]
    pub fn read_columns<const N: usize>(&self, words: &[[u64; N]]) -> [u64; N] {
        let mut keys = [0; N];
        for digit in &self.digits {
            for (key, &word) in keys.iter_mut().zip(&words[digit.word]) {
                *key += digit.weigh(word).unwrap_or(NO_KEY);
            }
        }
        keys
    }
}

impl WordDigit {
    #[inline(always)]
    fn weigh(&self, word: u64) -> Option<u64> {
        let is_single = !self.is_place | (word & word.wrapping_sub(1) == 0);
        let answer = if self.is_place { (u64::BITS - word.leading_zeros()).into() } else { word };
        (is_single & (answer < self.radix)).then_some(answer.wrapping_mul(self.stride))
    }
}
