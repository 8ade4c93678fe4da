//! The few characters that stand for a kind of piece: its symbol, or else letters of its name.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Schema;
use crate::base::names::is_invisible;

/// The most characters of a symbol that is shown.
const LONGEST_SYMBOL: usize = 3;

pub(super) struct KindLabel {
    pub text: String,
    /// It is not the model's symbol.
    pub is_made_up: bool,
}

/// A different label for each kind, the cards apart.
pub(super) fn of_kinds(schema: &Schema) -> FxHashMap<&str, KindLabel> {
    let pieces = schema.pieces.iter().filter(|piece| piece.card.is_none());
    let symbols: IndexMap<&str, Option<&str>> =
        pieces.map(|piece| (piece.kind.as_str(), piece.symbol.as_deref())).collect();
    let (mut labels, mut taken, mut nameless) =
        (FxHashMap::default(), FxHashSet::default(), Vec::new());
    for (&kind, symbol) in &symbols {
        // A dot is a vacant cell.
        let shows = |symbol: &&str| {
            symbol.chars().count() <= LONGEST_SYMBOL
                && *symbol != "."
                && !symbol.chars().all(is_invisible)
        };
        match symbol.filter(shows).filter(|symbol| taken.insert(symbol.to_string())) {
            Some(symbol) => {
                labels.insert(kind, KindLabel { text: symbol.to_owned(), is_made_up: false });
            }
            None => nameless.push(kind),
        }
    }
    let mut taken: FxHashSet<String> = taken.iter().map(|symbol| symbol.to_uppercase()).collect();
    let mut sharing = FxHashMap::<String, usize>::default();
    nameless.iter().for_each(|kind| *sharing.entry(initial(kind)).or_default() += 1);
    for kind in nameless {
        let mut labels_to_try = candidates(kind).skip(usize::from(sharing[&initial(kind)] > 1));
        let text = labels_to_try.find(|label| taken.insert(label.to_uppercase()));
        let text = text.expect("numbers do not run out");
        labels.insert(kind, KindLabel { text, is_made_up: true });
    }
    labels
}

fn initial(word: &str) -> String {
    word.chars().find(|&letter| letter != '_').unwrap_or('_').to_uppercase().collect()
}

/// From the best down: the initial, then that with the name's number, its other initials, or one of
/// its later letters.
fn candidates(kind: &str) -> impl Iterator<Item = String> {
    let first = initial(kind);
    let number = &kind[kind.trim_end_matches(|it: char| it.is_ascii_digit()).len()..];
    let words = kind.split('_').filter(|word| !word.is_empty());
    let initials = String::from_iter(words.skip(1).take(LONGEST_SYMBOL - 1).map(initial));
    let letters = kind.chars().filter(|&letter| letter != '_').skip(1).map(String::from);
    let fits = |ending: &String| (1..=LONGEST_SYMBOL).contains(&ending.chars().count());
    let endings = [number.to_owned(), initials].into_iter().filter(fits).chain(letters);
    let endings =
        [String::new()].into_iter().chain(endings).chain((2..).map(|n: u32| n.to_string()));
    endings.map(move |ending| format!("{first}{ending}"))
}

/// A player's number, from 1, as a subscript.
pub(super) fn subscript(player: usize) -> String {
    let lowered = |digit: char| char::from_u32(u32::from('₀') + digit.to_digit(10)?);
    (player + 1).to_string().chars().filter_map(lowered).collect()
}
