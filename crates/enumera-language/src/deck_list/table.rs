//! A list with a row for each card, and commas, semicolons or tabs between its cells.

use super::cards::{Card, flagged_zone};
use super::headings::{self, Zone, type_tag};
use super::zones::WHOLE_DECK;
use super::{Item, Line, mistake, whole_number};
use crate::Result;
use crate::base::names::quoted;

/// The names of columns, without spaces or case. Of several that a table has, the first here counts.
const NAME: [&str; 5] = ["cardname", "name", "card", "englishname", "title"];
const COPIES: [&str; 9] =
    ["quantity", "qty", "count", "amount", "copies", "main", "maindeck", "mainboard", "number"];
const ZONE: [&str; 4] = ["board", "zone", "section", "location"];
const CATEGORIES: [&str; 4] = ["category", "categories", "secondarycategories", "tags"];

/// The number of the line that a row starts on, and its cells.
type Row = (usize, Vec<String>);

struct Columns {
    /// Empty if the table has no header.
    names: Vec<String>,
    name: usize,
    copies: usize,
}

/// `None` if the list is no table.
pub(super) fn read(list: &str) -> Result<Option<Vec<Line>>> {
    let tables = [b',', b';', b'\t'].map(|delimiter| rows(list, delimiter));
    for rows in &tables {
        if let Some((at, columns)) =
            rows.iter().enumerate().find_map(|(at, row)| Some((at, Columns::named(&row.1)?)))
        {
            let is_card = |row: &&Row| columns.card(row).is_ok();
            if let Some((line, _)) = rows[..at].iter().find(is_card) {
                return Err(mistake(*line, "this card stands above the header of the table"));
            }
            return columns.read(&rows[at + 1..]).map(Some);
        }
    }
    for rows in &tables {
        if let Some(columns) =
            [(0, 1), (1, 0)].into_iter().find_map(|it| Columns::unnamed(rows, it))
        {
            return columns.read(rows).map(Some);
        }
    }
    Ok(None)
}

fn rows(list: &str, delimiter: u8) -> Vec<Row> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    let mut rows = Vec::new();
    for record in builder.from_reader(list.as_bytes()).records().flatten() {
        // A record's position is before the empty lines that the reader has skipped.
        let Some(position) = record.position() else { continue };
        let skipped =
            list.as_bytes()[position.byte() as usize..].iter().take_while(|&&it| it == b'\n');
        let (first, skipped) = (position.line() as usize, skipped.count());
        rows.extend((skipped > 0).then_some((first, Vec::new())));
        let mut cells: Vec<String> = record.iter().map(str::to_owned).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        rows.push((first + skipped, cells));
    }
    rows
}

fn plain(name: &str) -> String {
    name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A data frame writes `4.0`, and people `4x`.
fn number(cell: &str) -> Option<u64> {
    whole_number(
        [".0", ".00", ",0", ",00", "x"].iter().find_map(|it| cell.strip_suffix(it)).unwrap_or(cell),
    )
}

impl Columns {
    fn named(header: &[String]) -> Option<Columns> {
        let names: Vec<String> = header.iter().map(|name| plain(name)).collect();
        let find =
            |wanted: &[&str]| wanted.iter().find_map(|it| names.iter().position(|name| name == it));
        Some(Columns { name: find(&NAME)?, copies: find(&COPIES)?, names })
    }

    /// Without a header, every row must have a number and a name in these places.
    fn unnamed(rows: &[Row], (copies, name): (usize, usize)) -> Option<Columns> {
        let fits = |cells: &[String]| {
            cells.len() > 1
                && number(&cells[copies]).is_some()
                && !cells[name].starts_with(|it: char| it.is_ascii_digit())
        };
        let mut filled = rows.iter().filter(|row| !row.1.is_empty()).peekable();
        let is_table = filled.peek().is_some() && filled.all(|row| fits(&row.1));
        is_table.then_some(Columns { names: Vec::new(), name, copies })
    }

    fn read(&self, rows: &[Row]) -> Result<Vec<Line>> {
        let (mut lines, mut copies) = (Vec::new(), 0);
        let last = rows.iter().rfind(|row| !row.1.is_empty()).map(|row| row.0);
        for row @ (line, cells) in rows {
            if cells.is_empty() {
                // Spreadsheets are full of empty rows, so one can end only a whole deck.
                lines.push((*line, Item::Gap));
                lines.extend((copies != WHOLE_DECK).then_some((*line, Item::Remark)));
            } else if let Some(item) = self.other_than_card(cells, last == Some(*line)) {
                lines.push((*line, item));
            } else {
                for card in self.cards(row)? {
                    copies += card.copies;
                    lines.push((*line, Item::Card(card)));
                }
            }
        }
        Ok(lines)
    }

    /// A heading, a total, a remark or the header once more.
    fn other_than_card(&self, cells: &[String], is_last: bool) -> Option<Item> {
        let cell = |column: usize| cells.get(column).map_or("", String::as_str);
        let (name, copies) = (cell(self.name), cell(self.copies));
        let is_remark = cells.len() == 1 && cells[0].starts_with(['#', '/', '`']);
        if Columns::named(cells).is_some_and(|header| header.names == self.names) {
            return Some(Item::Remark);
        }
        let filled = Vec::from_iter(cells.iter().filter(|cell| !cell.is_empty()));
        let mut words = filled.iter().filter(|cell| number(cell).is_none());
        match (words.next(), number(copies)) {
            (None, Some(total)) if is_last => Some(Item::Total(total)),
            (Some(words), Some(total)) if name.is_empty() || name == *words => {
                let is_total =
                    matches!(headings::read(&format!("{words} 0")), Some(Item::Total(_)));
                is_total.then_some(Item::Total(total))
            }
            (Some(words), None) if filled.len() == 1 => {
                headings::read(words.trim_start_matches(['#', '/']))
                    .or(is_remark.then_some(Item::Remark))
            }
            _ => None,
        }
    }

    fn card(&self, (line, cells): &Row) -> Result<Card> {
        if !self.names.is_empty() && cells.len() > self.names.len() {
            let advice = "a name with a comma needs quotes";
            return Err(mistake(
                *line,
                format!("the row has more cells than the header; {advice}"),
            ));
        }
        let cell = |column: usize| cells.get(column).map_or("", String::as_str);
        let copies = cell(self.copies);
        let copies = number(copies)
            .or((copies.is_empty() && self.counts_by_zone()).then_some(0))
            .ok_or_else(|| {
            mistake(*line, format!("the number of copies must be whole, not {}", quoted(copies)))
        })?;
        Card::named(copies, cell(self.name)).ok_or_else(|| mistake(*line, "the card has no name"))
    }

    /// Whether the columns are such as `Name, Main, Sideboard`, each with a number of copies.
    fn counts_by_zone(&self) -> bool {
        self.names.get(self.copies).is_some_and(|name| name.starts_with("main"))
    }

    fn cards(&self, row @ (line, cells): &Row) -> Result<Vec<Card>> {
        let (mut card, mut beside) = (self.card(row)?, Vec::new());
        let others = (0..cells.len().max(self.names.len()))
            .filter(|&it| it != self.name && it != self.copies);
        for column in others {
            let cell = cells.get(column).map_or("", String::as_str);
            let Some(name) = self.names.get(column).map(String::as_str) else {
                card.zone = flagged_zone(cell).or(card.zone);
                continue;
            };
            let unknown = |wanted: &str| {
                mistake(
                    *line,
                    format!("column {} needs {wanted}, not {}", quoted(name), quoted(cell)),
                )
            };
            let flag = Zone::named(name.trim_start_matches("is").trim_end_matches("ed"));
            let flag = flag.filter(|&zone| zone != Zone::Deck);
            if ZONE.contains(&name) || flag.is_some() {
                card.zone = card.zone.or(Some(Zone::Deck));
            }
            let zone = match flag {
                _ if cell.is_empty() => None,
                Some(zone) if self.counts_by_zone() => {
                    let copies = number(cell).ok_or_else(|| unknown("a number"))?;
                    beside.push(Card { copies, zone: Some(zone), ..card.clone() });
                    None
                }
                Some(zone) => match &*cell.to_lowercase() {
                    "yes" | "true" | "1" | "y" | "x" => Some(zone),
                    "no" | "false" | "0" | "n" => None,
                    _ => return Err(unknown("yes or no")),
                },
                None if ZONE.contains(&name) => match type_tag(cell) {
                    Some(tag) => {
                        card.tags.push(tag);
                        None
                    }
                    None => Some(Zone::named(cell).ok_or_else(|| unknown("`main` or `side`"))?),
                },
                None if CATEGORIES.contains(&name) => {
                    card.add_categories(cell);
                    None
                }
                // A column of any name may hold the zone, as `Deck` or `Type` do in some tables.
                None if ["deck", "type", "part", "pile", "list"].contains(&name) => {
                    card.tags.extend(type_tag(cell));
                    Zone::named(cell)
                }
                None => None,
            };
            card.zone = zone.filter(|&zone| zone != Zone::Deck).or(card.zone);
        }
        beside.insert(0, card);
        beside.retain(|card| card.copies > 0 || !self.counts_by_zone());
        Ok(beside)
    }
}
