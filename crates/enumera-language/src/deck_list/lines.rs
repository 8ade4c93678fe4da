//! One line of a deck list, as deck builders export it.

/// Where the cards under a heading are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Zone {
    Deck,
    /// Beside the deck, up to the next heading.
    Side,
    /// Beside the deck, up to the next heading or empty line.
    Command,
}

pub(super) enum ListLine<'a> {
    Empty,
    Remark,
    Title(&'a str),
    Zone(Zone),
    /// A heading such as `Lands (24)`, as the tag that it gives.
    Group(&'static str),
    /// The zone is there if the line itself names one.
    Cards {
        copies: u32,
        name: &'a str,
        zone: Option<Zone>,
    },
}

const ZONES: [(&str, Zone); 15] = [
    ("deck", Zone::Deck),
    ("main", Zone::Deck),
    ("main deck", Zone::Deck),
    ("maindeck", Zone::Deck),
    ("mainboard", Zone::Deck),
    ("side", Zone::Side),
    ("side deck", Zone::Side),
    ("sideboard", Zone::Side),
    ("extra deck", Zone::Side),
    ("maybeboard", Zone::Side),
    ("considering", Zone::Side),
    ("tokens", Zone::Side),
    ("commander", Zone::Command),
    ("commanders", Zone::Command),
    ("companion", Zone::Command),
];

/// Only these are headings, since anything else may be a card that lacks its number.
const GROUPS: [(&str, &str); 16] = [
    ("artifact", "artifacts"),
    ("battle", "battles"),
    ("creature", "creatures"),
    ("enchantment", "enchantments"),
    ("energy", "energies"),
    ("instant", "instants"),
    ("land", "lands"),
    ("monster", "monsters"),
    ("other", "others"),
    ("planeswalker", "planeswalkers"),
    ("pokemon", "pokemon"),
    ("pokémon", "pokemon"),
    ("sorcery", "sorceries"),
    ("spell", "spells"),
    ("trainer", "trainers"),
    ("trap", "traps"),
];

/// `None` if the line is none of these.
pub(super) fn read(line: &str) -> Option<ListLine<'_>> {
    if line.is_empty() {
        return Some(ListLine::Empty);
    }
    if let Some(title) = line.strip_prefix("### ").or(line.strip_prefix("Name ")) {
        return heading(title).or(Some(ListLine::Title(title.trim())));
    }
    if let Some(remark) = line.strip_prefix("//").or(line.strip_prefix('#')).map(str::trim) {
        // Hearthstone lists its cards in remarks, each after its cost: `# 2x (4) Fireball`.
        let card = leading_copies(remark).and_then(|(copies, rest)| {
            let (cost, name) = rest.strip_prefix('(')?.split_once(") ")?;
            is_number(cost).then_some(ListLine::Cards { copies, name: name.trim(), zone: None })
        });
        return card.or_else(|| heading(remark)).or(Some(ListLine::Remark));
    }
    let is_deck_code = line.starts_with("AAE") && line.len() > 20 && !line.contains(' ');
    if is_deck_code {
        return Some(ListLine::Remark);
    }
    heading(line).or_else(|| cards(line))
}

fn heading(line: &str) -> Option<ListLine<'static>> {
    let is_decoration =
        |it: char| it.is_ascii_digit() || it.is_whitespace() || ":()[]-".contains(it);
    let words = line.trim_start_matches('[').trim_end_matches(is_decoration).to_lowercase();
    let zone = ZONES.iter().find(|zone| zone.0 == words).map(|zone| ListLine::Zone(zone.1));
    let group = GROUPS.iter().find(|group| group.0 == words || group.1 == words);
    let is_remark = ["about", "total cards"].contains(&&*words);
    zone.or(group.map(|group| ListLine::Group(group.1))).or(is_remark.then_some(ListLine::Remark))
}

fn cards(line: &str) -> Option<ListLine<'_>> {
    let (line, mut zone) = match line.split_at_checked(3) {
        Some((mark, rest)) if mark.eq_ignore_ascii_case("SB:") => (rest.trim(), Some(Zone::Side)),
        _ => (line, None),
    };
    let (copies, mut name) = leading_copies(line).or_else(|| {
        let (name, last) = line.rsplit_once(char::is_whitespace)?;
        let copies = last.strip_prefix(['x', 'X', '×']).filter(|it| is_number(it))?;
        Some((copies.parse().ok()?, name.trim()))
    })?;
    if let Some((code, rest)) = name.strip_prefix('[').and_then(|it| it.split_once("] "))
        && is_set_code(code.split(':').next()?)
    {
        name = rest.trim();
    }
    // From the end: a label, categories, a finish, and the set with the card's number in it.
    name = cut(name, " ^", '^').0;
    let categories;
    (name, categories) = cut(name, " [", ']');
    for category in categories.split(',').filter_map(|it| it.split('{').next()) {
        if let Some(ListLine::Zone(named)) = heading(category) {
            zone = Some(named);
        }
    }
    name =
        ["*F*", "*E*"].iter().fold(name, |name, finish| name.trim_end_matches(finish).trim_end());
    if let Some((before, after)) = name.rsplit_once(" (")
        && let Some((code, number)) = after.split_once(')')
        && is_set_code(code)
        && (number.is_empty() || number.contains(|it: char| it.is_ascii_digit()))
        && !number.trim().contains(' ')
    {
        name = before.trim_end();
    }
    (!name.is_empty()).then_some(ListLine::Cards { copies, name, zone })
}

/// `4 Name`, `4x Name` or `4 x Name`.
fn leading_copies(line: &str) -> Option<(u32, &str)> {
    let (first, rest) = line.split_once(char::is_whitespace)?;
    let (number, rest) = match first.strip_suffix(['x', 'X', '×']) {
        Some(number) => (number, rest),
        None => (first, ["x ", "× "].iter().find_map(|it| rest.strip_prefix(it)).unwrap_or(rest)),
    };
    Some((number.parse().ok().filter(|_| is_number(number))?, rest.trim()))
}

/// `text` without a last part between `open` and `close`, and that part.
fn cut<'a>(text: &'a str, open: &str, close: char) -> (&'a str, &'a str) {
    let parts = text.strip_suffix(close).and_then(|it| it.rsplit_once(open));
    parts.map_or((text, ""), |(before, inside)| (before.trim_end(), inside))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// In one case throughout, unlike a word that belongs to the name.
fn is_set_code(text: &str) -> bool {
    let is_mixed = text.contains(char::is_lowercase) && text.contains(char::is_uppercase);
    (2..=6).contains(&text.len()) && text.bytes().all(|it| it.is_ascii_alphanumeric()) && !is_mixed
}
