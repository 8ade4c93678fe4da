//! A table over params: the command is run for each combination of values, and what it would print
//! in a pipe becomes that combination's row.

use enumera::TableRow;
use serde_json::{Map, Value, json};

use crate::failure::{Failure, INTERRUPTED, Outcome};
use crate::options::SpaceOptions;
use crate::{json, output};

/// How a command's plain output becomes rows.
pub enum RowLayout {
    /// Each line is a row, with these headings on a terminal.
    Lines(Vec<String>),
    /// Each line has a name and a value, and the values together are one row.
    Facts,
}

/// Prints the rows that `answer` can give, and names the others.
pub fn print(
    rows: impl Iterator<Item = TableRow>,
    options: &SpaceOptions,
    layout: &RowLayout,
    answer: &dyn Fn(&TableRow) -> Outcome,
) -> Outcome {
    let (mut printer, mut last_failure) = (Printer::default(), None::<Failure>);
    let mut rows = rows.peekable();
    while let Some(row) = rows.next() {
        let (outcome, printed) = output::captured(|| answer(&row));
        printer.print(&row.set, &printed, layout)?;
        let Err(failure) = outcome else { continue };
        if failure.code == INTERRUPTED {
            return Err(failure);
        }
        let is_repeated = last_failure.as_ref().is_some_and(|last| last.message == failure.message);
        let shown = if is_repeated {
            Failure::new(failure.code, "the same error")
        } else {
            failure.clone()
        };
        shown.at(name(&row)).report();
        if let Some(next) =
            rows.peek().filter(|_| options.time_left().is_some_and(|left| left.is_zero()))
        {
            let message = format!("no time is left for the rows from {} on", name(next));
            return Err(Failure::new(failure.code, message));
        }
        last_failure = Some(failure);
    }
    last_failure.map_or(Ok(()), |failure| Err(Failure::quiet(failure.code)))
}

fn name(row: &TableRow) -> String {
    let words = row.set.iter().map(|(name, value)| format!("{}={value}", output::field(name)));
    Vec::from_iter(words).join(" ")
}

/// Rows are printed as they come, since the next may take for ever. So a terminal's columns are as
/// wide as the rows so far need.
#[derive(Default)]
struct Printer {
    widths: Vec<usize>,
}

impl Printer {
    fn print(&mut self, set: &[(String, i64)], printed: &str, layout: &RowLayout) -> Outcome {
        if printed.is_empty() {
            return Ok(());
        }
        if let Ok(mut object) = serde_json::from_str::<Map<String, Value>>(printed) {
            let set = set.iter().map(|(name, value)| (name.clone(), json!(value)));
            object.insert("set".into(), Value::Object(set.collect()));
            return json::line(&object);
        }
        let lines = printed.lines().map(|line| Vec::from_iter(line.split('\t').map(str::to_owned)));
        let (headings, rows) = match layout {
            RowLayout::Lines(headings) => (headings.clone(), Vec::from_iter(lines)),
            RowLayout::Facts => {
                let (mut headings, mut row) = (Vec::new(), Vec::new());
                for mut fields in lines {
                    headings.push(fields.remove(0));
                    row.append(&mut fields);
                    headings.resize(row.len(), String::new());
                }
                (headings, vec![row])
            }
        };
        let values = || set.iter().map(|(_, value)| value.to_string());
        let mut rows =
            Vec::from_iter(rows.into_iter().map(|row| Vec::from_iter(values().chain(row))));
        if !output::is_terminal() {
            return crate::table::print_plain(rows.into_iter());
        }
        if self.widths.is_empty() {
            let names = set.iter().map(|(name, _)| name).chain(&headings);
            rows.insert(0, names.map(|name| output::field(name)).collect());
        }
        for row in &rows {
            self.widths.resize(self.widths.len().max(row.len()), 0);
            for (width, field) in self.widths.iter_mut().zip(row) {
                *width = field.chars().count().max(*width);
            }
        }
        let aligned = |row: &Vec<String>| {
            let fields =
                row.iter().zip(&self.widths).map(|(field, &width)| format!("{field:>width$}"));
            Vec::from_iter(fields).join("  ")
        };
        rows.iter().try_for_each(|row| output::line(aligned(row)))
    }
}
