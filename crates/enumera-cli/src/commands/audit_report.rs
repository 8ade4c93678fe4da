//! What `audit` prints. Findings come as they turn up, and the totals last.

use enumera::{BigUint, Notation, Position};
use serde_json::json;

use crate::failure::Outcome;
use crate::{json, output};

pub enum Finding {
    Duplicate { line: u64, first: u64 },
    Outside { line: u64, error: enumera::Error },
    Unreadable { line: u64, error: enumera::Error },
    Missing { index: BigUint, position: Position },
}

pub struct Report {
    json: bool,
    classes: bool,
    notation: Notation,
    /// Not printed yet.
    text: String,
    pub findings: u64,
    /// How many lines are duplicates, outside and unreadable.
    faults: [u64; 3],
}

impl Report {
    const JSON_START: &str = "{\"findings\": [";

    pub fn new(json: bool, classes: bool, notation: Notation) -> Report {
        Report { json, classes, notation, text: String::new(), findings: 0, faults: [0; 3] }
    }

    pub fn add(&mut self, finding: Finding) -> Outcome {
        match finding {
            Finding::Duplicate { .. } => self.faults[0] += 1,
            Finding::Outside { .. } => self.faults[1] += 1,
            Finding::Unreadable { .. } => self.faults[2] += 1,
            Finding::Missing { .. } => {}
        }
        if self.json {
            self.text += if self.findings == 0 { Self::JSON_START } else { ", " };
            self.text += &json::text(&self.as_json(finding)?);
        } else {
            self.text += &output::field(&self.as_line(finding)?);
            self.text.push('\n');
        }
        self.findings += 1;
        if self.text.len() >= 1 << 16 || output::is_terminal() {
            output::text(&std::mem::take(&mut self.text))?;
        }
        Ok(())
    }

    fn as_line(&self, finding: Finding) -> Outcome<String> {
        Ok(match finding {
            Finding::Duplicate { line, first } => {
                let class = if self.classes { "the class of " } else { "" };
                format!("line {line}: duplicate of {class}line {first}")
            }
            Finding::Outside { line, error } => format!("line {line}: {error}"),
            Finding::Unreadable { line, error } => format!("line {line}: unreadable: {error}"),
            Finding::Missing { index, position } => {
                format!("missing: {} (index {index})", output::spell(&self.notation, &position)?)
            }
        })
    }

    fn as_json(&self, finding: Finding) -> Outcome<serde_json::Value> {
        Ok(match finding {
            Finding::Duplicate { line, first } => {
                json!({"kind": "duplicate", "line": line, "of": first})
            }
            Finding::Outside { line, error } => {
                let message = error.to_string();
                json!({"kind": "outside", "line": line, "rule": error.rule(), "message": message})
            }
            Finding::Unreadable { line, error } => {
                json!({"kind": "unreadable", "line": line, "message": error.to_string()})
            }
            Finding::Missing { index, position } => {
                let position = json::embed(output::spell(&self.notation, &position)?);
                json!({"kind": "missing", "index": index.to_string(), "position": position})
            }
        })
    }

    /// What was found before a failure still counts. JSON is of no use without its end.
    pub fn cut_short(&self) -> Outcome {
        if self.json { Ok(()) } else { output::text(&self.text) }
    }

    /// `missing` is `None` where they were not counted.
    pub fn finish(self, distinct: u64, missing: Option<BigUint>) -> Outcome {
        let [duplicates, outside, unreadable] = self.faults.map(|total| Some(BigUint::from(total)));
        let totals = [
            ("distinct", Some(distinct.into())),
            ("duplicates", duplicates),
            ("outside", outside),
            ("unreadable", unreadable),
            ("missing", missing),
        ];
        if self.json {
            let start = if self.findings == 0 { Self::JSON_START } else { "" };
            let totals = totals.map(|(name, total)| (name, total.map(|it| it.to_string())));
            let totals = json::text(&serde_json::Value::from_iter(totals));
            return output::line(format_args!("{start}{}], {}", self.text, &totals[1..]));
        }
        let totals = totals.map(|(name, total)| {
            format!("{} {name}", total.map_or("?".to_owned(), output::number))
        });
        output::line(format_args!("{}{}", self.text, totals.join(", ")))
    }
}
