//! What the shortcuts share: the key of the prefix straight from the words, and how members move words.

use super::prefix::{BranchStart, radix};
use crate::Word;
use crate::index::source::Source;
use crate::plan::Question;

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

    /// A bit for each word that the way to `start` has read. `None` if a renamed word is left.
    pub fn words_read(&self, start: &BranchStart) -> Option<u64> {
        let asked =
            self.digits.iter().enumerate().filter(|(depth, _)| start.asked >> depth & 1 == 1);
        Some(asked.fold(0, |words, (_, digit)| words | 1 << digit.word))
            .filter(|read| self.renamed & !read == 0)
    }

    /// `None` if an answer is out of range, or a piece is not single.
    #[inline(always)]
    pub fn read<W: Word>(&self, words: &[W]) -> Option<usize> {
        let mut key = 0;
        for digit in &self.digits {
            let mut answer = u64::try_from(words[digit.word].widen()).ok()?;
            if digit.is_place {
                if answer & answer.wrapping_sub(1) != 0 {
                    return None;
                }
                answer = (u64::BITS - answer.leading_zeros()).into();
            }
            if answer >= digit.radix {
                return None;
            }
            key += answer * digit.stride;
        }
        Some(key as usize)
    }
}
