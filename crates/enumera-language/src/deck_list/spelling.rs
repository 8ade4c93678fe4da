//! When two spellings are one card, and what a model calls it.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::syntax::is_identifier;

const LONGEST_IDENTIFIER: usize = 60;

/// In lower case, without apostrophes and without the accents of Latin letters.
pub(super) fn folded(text: &str) -> String {
    let mut plain = String::new();
    for letter in text.nfkd().flat_map(char::to_lowercase) {
        match letter {
            '\'' | '’' | '‘' | '`' | 'ʼ' => {}
            'æ' => plain.push_str("ae"),
            'œ' => plain.push_str("oe"),
            'ß' => plain.push_str("ss"),
            'ø' => plain.push('o'),
            _ if is_combining_mark(letter) && plain.ends_with(|it: char| it.is_ascii()) => {}
            _ => plain.push(letter),
        }
    }
    plain.nfc().collect()
}

/// What the spellings of one card have in common: `Fire // Ice` is `fire/ice`.
pub fn likeness(name: &str) -> String {
    let name = folded(name);
    let is_space = |it: char| it.is_whitespace() || ",-–—\"“”".contains(it);
    let words =
        |half: &str| Vec::from_iter(half.split(is_space).filter(|it| !it.is_empty())).join(" ");
    Vec::from_iter(name.split('/').map(words).filter(|half| !half.is_empty())).join("/")
}

/// The likeness of a card's front. Some programs leave out the back.
pub fn front(likeness: &str) -> &str {
    likeness.split('/').next().unwrap_or_default()
}

/// The words of a name with `_` between them. It may be empty, or start with a digit.
pub fn snake_case(name: &str) -> String {
    let name = folded(name).replace('♀', " f").replace('♂', " m");
    let keep = |letter: char| if is_identifier(&format!("a{letter}")) { letter } else { ' ' };
    let plain: String = name.chars().take(LONGEST_IDENTIFIER).map(keep).collect();
    Vec::from_iter(plain.split_whitespace()).join("_")
}
