//! Pieces as players type them: `AsKs`, `10h`, `A♠` or `SEAT`. This serves only words that are no
//! piece's own, and refuses one that can be read in two ways.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::spelling::Spelling;
use super::unreadable;
use crate::base::names::quoted;
use crate::{Result, Schema};

const SUIT_SIGNS: [(&str, [&str; 2]); 4] = [
    ("spades", ["♠", "♤"]),
    ("hearts", ["♥", "♡"]),
    ("diamonds", ["♦", "♢"]),
    ("clubs", ["♣", "♧"]),
];
/// Follows a sign that is to be drawn as an emoji.
const EMOJI_MARK: char = '\u{fe0f}';
/// Longer names are not looked for inside a word.
const LONGEST: usize = 32;

pub(super) struct RunReader {
    /// Other spellings in lower case. `None` is one that two pieces share.
    loose: FxHashMap<String, Option<usize>>,
    longest: usize,
}

impl RunReader {
    pub fn new(schema: &Schema, spelling: &Spelling) -> RunReader {
        let mut loose = FxHashMap::default();
        for piece in 0..schema.pieces.len() {
            for other in card_spellings(schema, piece)
                .iter()
                .map(String::as_str)
                .chain([spelling.word(piece)])
            {
                match loose.entry(other.to_lowercase()) {
                    Entry::Vacant(entry) => _ = entry.insert(Some(piece)),
                    Entry::Occupied(mut entry) if *entry.get() != Some(piece) => {
                        _ = entry.insert(None)
                    }
                    Entry::Occupied(_) => {}
                }
            }
        }
        RunReader { longest: loose.keys().map(String::len).max().unwrap_or(0).min(LONGEST), loose }
    }

    /// The pieces of a word, in order.
    pub fn read(&self, spelling: &Spelling, word: &str) -> Result<Vec<usize>> {
        let text = word.replace(EMOJI_MARK, "");
        // For each start: in how many ways the rest reads, and the first piece and its end in one.
        let mut ways = vec![(0_u8, 0, 0); text.len() + 1];
        ways[text.len()].0 = 1;
        for (start, _) in text.char_indices().rev() {
            for end in start + 1..=text.len().min(start + self.longest) {
                let Some(part) = text.get(start..end).filter(|_| ways[end].0 > 0) else { continue };
                if let Some(piece) =
                    spelling.get(part).or_else(|| *self.loose.get(&part.to_lowercase())?)
                {
                    ways[start] = (ways[start].0.saturating_add(ways[end].0), piece, end);
                }
            }
        }
        match ways[0].0 {
            1 if !text.is_empty() => {
                let starts = std::iter::successors(Some(0), |&start| {
                    Some(ways[start].2).filter(|&end| end < text.len())
                });
                Ok(starts.map(|start| ways[start].1).collect())
            }
            0 | 1 => spelling.find(word).map(|piece| vec![piece]),
            _ => Err(unreadable(format!(
                "{} can be read as pieces in several ways; put spaces between them",
                quoted(word)
            ))),
        }
    }
}

fn card_spellings(schema: &Schema, piece: usize) -> Vec<String> {
    let (Some(deck), Some((rank, suit))) = (&schema.deck, schema.pieces[piece].card) else {
        return Vec::new();
    };
    let ((rank_name, rank), (suit_name, suit)) = (&deck.ranks[rank], &deck.suits[suit]);
    let mut ranks = vec![rank.as_str()];
    if rank_name == "ten" || rank == "10" {
        ranks.extend(["T", "10"]);
    }
    let mut suits = vec![suit.as_str()];
    suits.extend(
        SUIT_SIGNS.iter().filter(|(name, _)| name == suit_name).flat_map(|(_, signs)| signs),
    );
    let pairs = ranks.iter().flat_map(|rank| suits.iter().map(move |suit| (rank, suit)));
    // With digits for both, `12` and `21` would be one card.
    let may_swap = |suit: &str| !suit.starts_with(|it: char| it.is_ascii_digit());
    pairs
        .flat_map(|(rank, suit)| {
            [Some(format!("{rank}{suit}")), may_swap(suit).then(|| format!("{suit}{rank}"))]
        })
        .flatten()
        .collect()
}
