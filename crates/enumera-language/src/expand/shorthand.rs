//! Players' shorthand that stands for many hands, such as `AKs` and `AQxx`. A set of cards cannot
//! say it, so `cards` answers with the condition that does.

use crate::model::schema::Deck;

const SUIT_SIGNS: [(&str, &str); 4] =
    [("spades", "♠♤"), ("hearts", "♥♡"), ("diamonds", "♦♢"), ("clubs", "♣♧")];

/// The condition that `word` stands for in the pile `place`, if it is such shorthand.
pub(super) fn help_with(deck: &Deck, word: &str, place: &str) -> Option<String> {
    match word.contains('.') {
        true => with_small_cards(deck, word, place),
        false => starting_hand(deck, word, place),
    }
}

/// The ranks that `text` starts with, how many `x` come among them, and the rest of it.
fn ranks<'t>(deck: &Deck, mut text: &'t str) -> (Vec<usize>, usize, &'t str) {
    let (mut ranks, mut small) = (Vec::new(), 0);
    loop {
        if let Some((rank, rest)) = take(&deck.ranks, text) {
            ranks.push(rank);
            text = rest;
        } else if let Some(rest) = text.strip_prefix(['x', 'X']) {
            small += 1;
            text = rest;
        } else {
            return (ranks, small, text);
        }
    }
}

/// A bridge hand. A small card is one below the ten that is not written out.
fn with_small_cards(deck: &Deck, word: &str, place: &str) -> Option<String> {
    let holdings = Vec::from_iter(word.split('.').map(|holding| ranks(deck, holding)));
    if holdings.len() != deck.suits.len() || holdings.iter().all(|holding| holding.1 == 0) {
        return None;
    }
    let ten = deck.ranks.iter().position(|rank| rank.0 == "ten").unwrap_or(deck.ranks.len());
    let known = word.replace(['x', 'X'], "");
    let mut parts = vec![format!("has_all(cards('{known}'), {place})")];
    for (suit, (named, small, _)) in deck.suits.iter().rev().zip(&holdings) {
        let low = (0..ten).filter(|rank| !named.contains(rank));
        let low = String::from_iter(low.map(|rank| format!("{}{}", deck.ranks[rank].1, suit.1)));
        parts.extend((*small > 0).then(|| format!("count(cards('{low}'), {place}) == {small}")));
    }
    Some(format!("`x` is no one card; count the small cards: `{}`", parts.join(" and ")))
}

/// Ranks with no suits: a holding in one suit, or a starting hand with perhaps `s` for suited or `o`
/// for offsuit.
fn starting_hand(deck: &Deck, word: &str, place: &str) -> Option<String> {
    let (named, small, mark) = ranks(deck, word);
    let cards = named.len() + small;
    if cards < 2 && small == 0 {
        return None;
    }
    if small > 0
        && cards > 2
        && mark.is_empty()
        && let Some((suit, sign)) = deck.suits.last()
    {
        let honours =
            String::from_iter(named.iter().map(|&rank| format!("{}{sign}", deck.ranks[rank].1)));
        return Some(format!(
            "`x` is no one card; for such a holding in {suit}, ask \
             `has_all(cards('{honours}'), {place}) and count({suit}, {place}) == {cards}`"
        ));
    }
    let mut parts = Vec::new();
    for copies in named.chunk_by(|a, b| a == b) {
        parts.push(format!("count({}, {place}) == {}", deck.ranks[copies[0]].0, copies.len()));
    }
    if parts.is_empty() {
        let lowest = Vec::from_iter(deck.ranks.iter().take(3).map(|rank| &*rank.0)).join(" | ");
        return Some(format!(
            "`x` is no one card; count the small cards, as in `count({lowest}, {place}) == {small}`"
        ));
    }
    let is_suited = format!("any(count(s, {place}) >= {cards} for s in suits)");
    let name = match mark {
        "s" => {
            parts.push(is_suited);
            "suited cards"
        }
        "o" => {
            parts.push(format!("not {is_suited}"));
            "cards that are not suited"
        }
        "" => "these ranks in any suits",
        _ => return None,
    };
    Some(format!("for {name}, ask `{}`", parts.join(" and ")))
}

/// The rank or suit that `text` starts with, and the rest. The longest spelling wins, and among
/// those the one in the declared case.
pub(super) fn take<'t>(faces: &[(String, String)], text: &'t str) -> Option<(usize, &'t str)> {
    let spelled = faces.iter().enumerate().filter_map(|(number, (name, symbol))| {
        let signs = SUIT_SIGNS.iter().find(|it| it.0 == name).map_or("", |it| it.1);
        let length = match text.chars().next()? {
            _ if text.get(..symbol.len()).is_some_and(|it| it.eq_ignore_ascii_case(symbol)) => {
                symbol.len()
            }
            _ if name == "ten" && text.starts_with("10") => 2,
            sign if signs.contains(sign) => sign.len_utf8(),
            _ => return None,
        };
        Some((length, text.starts_with(symbol), number))
    });
    spelled.max().map(|(length, _, number)| (number, &text[length..]))
}
