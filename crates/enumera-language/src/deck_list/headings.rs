//! The words that deck builders use for the parts of a list.

use super::spelling::folded;
use super::{Item, whole_number};

/// Where a card is. Only the deck is shuffled.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Zone {
    Deck,
    Commander,
    Companion,
    Sideboard,
    Maybeboard,
    ExtraDeck,
    Tokens,
    Outside,
}

/// Each zone's names, without accents, in the languages of Arena. The first is the one in messages.
const ZONES: [(Zone, &str); 8] = [
    (
        Zone::Deck,
        "deck,main,main deck,maindeck,mainboard,main board,deck list,decklist,library,nonlands,\
         hauptdeck,deck principal,mazo,mazo principal,mazzo,mazzo principale,baralho,колода,\
         основная колода,デッキ,メインデッキ,メインボード,덱,메인 덱,套牌,主牌,牌组,牌組",
    ),
    (
        Zone::Commander,
        "commander,commanders,cmdr,command zone,oathbreaker,signature spell,signature spells,\
         kommandeur,commandant,comandante,командир,統率者,커맨더,사령관,지휘관,指挥官,指揮官",
    ),
    (
        Zone::Companion,
        "companion,companions,gefahrte,compagnon,companero,compagno,companheiro,компаньон,\
         спутник,相棒,단짝,동료,行侣,行侶",
    ),
    (
        Zone::Sideboard,
        "sideboard,side,side board,side deck,sidedeck,sb,reserve,reserva,riserva,banquillo,\
         сайдборд,сайд,дополнительная колода,サイドボード,サイドデッキ,사이드보드,备牌,備牌",
    ),
    (Zone::Maybeboard, "maybeboard,maybe,maybe board,considering,acquire,acquireboard,wishlist"),
    (Zone::ExtraDeck, "extra deck,extra,extradeck"),
    (Zone::Tokens, "tokens,token,tokens & extras,tokens and extras,emblems"),
    (
        Zone::Outside,
        "outside the deck,outside,scratchpad,avatar,planes,schemes,conspiracy,dungeon,attractions,\
         contraptions,stickers",
    ),
];

/// The types of card: the tag that each gives, and its singular.
const TYPES: [(&str, &str); 21] = [
    ("artifacts", "artifact"),
    ("battles", "battle"),
    ("creatures", "creature"),
    ("enchantments", "enchantment"),
    ("energies", "energy"),
    ("energies", "energie"),
    ("energies", "energia"),
    ("instants", "instant"),
    ("lands", "land"),
    ("monsters", "monster"),
    ("others", "other"),
    ("planeswalkers", "planeswalker"),
    ("pokemon", "pokemon"),
    ("sorceries", "sorcery"),
    ("sorceries", "sorc"),
    ("spells", "spell"),
    ("trainers", "trainer"),
    ("trainers", "dresseur"),
    ("trainers", "entrenador"),
    ("trainers", "treinador"),
    ("traps", "trap"),
];

const TOTALS: &str = "total,total cards,cards,cards total,total de cartas,total de cartes,cartas totales,\
                      carte totali,karten,karten insgesamt";

impl Zone {
    pub fn named(text: &str) -> Option<Zone> {
        let words = folded(text.trim());
        let words = words.strip_suffix(" cards").unwrap_or(&words);
        ZONES.iter().find(|(_, names)| names.split(',').any(|name| name == words)).map(|it| it.0)
    }

    pub fn name(self) -> &'static str {
        ZONES[self as usize].1.split(',').next().unwrap_or_default()
    }

    /// A zone of a card or two, which any break in the list ends.
    pub fn is_short(self) -> bool {
        matches!(self, Zone::Commander | Zone::Companion)
    }
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Role {
    Zone(Zone),
    /// A type of card, with the tag that it gives.
    Type(String),
    /// A group that the user has named, such as `Ramp (10)`.
    Category,
    /// Words that may as well be a zone in a language that is not known here.
    Unknown,
}

pub(super) struct Heading {
    pub words: String,
    pub role: Role,
    /// How many cards or lines it says that it has.
    pub number: Option<u64>,
}

impl Heading {
    pub fn is_in_capitals(&self) -> bool {
        !self.words.replace(" and ", " ").contains(char::is_lowercase)
    }
}

/// The tag for one type of card or several, as in `INSTANTS and SORC.`.
pub(super) fn type_tag(text: &str) -> Option<String> {
    let text = folded(text);
    let words = text.split(|it: char| it.is_whitespace() || "&+/,.".contains(it));
    let words = words.filter(|word| !["", "and", "cards"].contains(word));
    let tag = |word| TYPES.iter().find(|it| it.0 == word || it.1 == word).map(|it| it.0);
    let tags: Vec<&str> = words.map(tag).collect::<Option<_>>()?;
    (!tags.is_empty()).then(|| tags.join("_"))
}

/// The words and the number of `Lands (24)`, `Lands: 24`, `[Lands]`, `**Lands**` or `24 Lands`.
pub(super) fn split_number(text: &str) -> (&str, Option<u64>) {
    let is_decoration = |it: char| it.is_whitespace() || ":：()（）[]-–—=*_!~".contains(it);
    let text = text.trim_matches(is_decoration);
    if let Some((first, words)) = text.split_once(char::is_whitespace)
        && let Some(number) = whole_number(first)
    {
        return (words.trim_start(), Some(number));
    }
    let counted = [" cards", " Cards", " card"].iter().find_map(|unit| text.strip_suffix(unit));
    let counted = counted.unwrap_or(text);
    let words = counted.trim_end_matches(|it: char| it.is_ascii_digit());
    match whole_number(&counted[words.len()..]) {
        Some(number) if words.ends_with(is_decoration) => {
            (words.trim_end_matches(is_decoration), Some(number))
        }
        _ => (text, None),
    }
}

/// A heading or a total, if its words are known.
pub(super) fn read(text: &str) -> Option<Item> {
    let (words, number) = split_number(text);
    let plain = folded(words);
    if TOTALS.split(',').any(|total| total == plain) {
        return Some(number.map_or(Item::Remark, Item::Total));
    }
    // A sideboard's heading may go on, as in `Sideboard (best of three)`.
    let first_word = words.split(|it: char| !it.is_alphabetic()).next().unwrap_or_default();
    let is_board = ["sideboard", "maybeboard"].contains(&&*folded(first_word));
    let role = match Zone::named(if is_board { first_word } else { words }) {
        Some(zone) => Role::Zone(zone),
        None => Role::Type(type_tag(words)?),
    };
    Some(Item::Heading(Heading { words: words.to_owned(), role, number }))
}
