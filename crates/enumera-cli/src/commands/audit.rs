//! `audit`: a list of positions held against the space. Findings are printed as they turn up, and
//! the totals last.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use clap::Args;
use enumera::{BigUint, ErrorKind, Format, Notation, Position, Space};
use serde_json::json;

use super::SpaceCommand;
use crate::failure::{BAD_POSITION, Failure, Outcome};
use crate::input::{ListOptions, PositionReader};
use crate::json;
use crate::options::{FormatOptions, SpaceOptions};
use crate::{output, quantities};

#[derive(Args)]
pub struct AuditCommand {
    /// A list of positions, one a line, or `-` for standard input
    file: PathBuf,
    /// List the missing positions if there are at most this many; otherwise only count them
    #[arg(long, value_name = "N", default_value = "100", value_parser = quantities::whole)]
    max_missing: u64,
    #[command(flatten)]
    format: FormatOptions,
    #[command(flatten)]
    list: ListOptions,
}

enum Finding {
    Duplicate { line: u64, first: u64 },
    Outside { line: u64, error: enumera::Error },
    Unreadable { line: u64, error: enumera::Error },
    Missing { index: BigUint, position: Position },
}

impl SpaceCommand for AuditCommand {
    fn run(&self, space: &Space, options: &SpaceOptions) -> Outcome {
        let reader = PositionReader::new(space, &self.format)?;
        let mut lines = self.list.lines(open(&self.file)?, Some(&reader.notation));
        let mut audit = space.audit()?;
        let json = self.format.json;
        let notation = if json { space.notation(Format::Json)? } else { reader.notation.clone() };
        let classes = options.has_symmetry();
        let mut report =
            Report { json, classes, notation, text: String::new(), findings: 0, faults: [0; 3] };
        loop {
            let (line, read) = match lines.next_line() {
                Ok(None) => break,
                Ok(Some((_, text))) if reader.notation.is_blank(text) => continue,
                Ok(Some((line, text))) => (line, reader.read(text)),
                Err(error) => (lines.line_number(), Err(error)),
            };
            let readable = read.is_ok();
            match read.and_then(|position| audit.add(&position, line)) {
                Ok(None) => {}
                Ok(Some(first)) => report.add(Finding::Duplicate { line, first })?,
                Err(error) if error.kind() != ErrorKind::Position => {
                    return Err(Failure::from(error).at(format_args!("line {line}")));
                }
                Err(error) if readable => report.add(Finding::Outside { line, error })?,
                Err(error) => report.add(Finding::Unreadable { line, error })?,
            }
        }
        let missing = audit.missing_count();
        if missing <= BigUint::from(self.max_missing) {
            for found in audit.missing() {
                let (index, position) = found?;
                report.add(Finding::Missing { index, position })?;
            }
        }
        let clean = report.findings == 0 && missing == BigUint::ZERO;
        report.finish(audit.distinct(), &missing)?;
        if clean { Ok(()) } else { Err(Failure::quiet(BAD_POSITION)) }
    }
}

fn open(path: &Path) -> Outcome<Box<dyn BufRead>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin().lock()));
    }
    let file =
        if path.is_dir() { Err(io::ErrorKind::IsADirectory.into()) } else { File::open(path) };
    match file {
        Ok(file) => Ok(Box::new(BufReader::new(file))),
        Err(error) => Err(Failure::wrong_call(format!("cannot read {}: {error}", path.display()))),
    }
}

struct Report {
    json: bool,
    classes: bool,
    notation: Notation,
    /// Not printed yet.
    text: String,
    findings: u64,
    /// How many lines are duplicates, outside and unreadable.
    faults: [u64; 3],
}

impl Report {
    const JSON_START: &str = "{\"findings\": [";

    fn add(&mut self, finding: Finding) -> Outcome {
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
            Finding::Duplicate { line, first } if self.classes => {
                format!("line {line}: duplicate of the class of line {first}")
            }
            Finding::Duplicate { line, first } => format!("line {line}: duplicate of line {first}"),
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

    fn finish(self, distinct: u64, missing: &BigUint) -> Outcome {
        let [duplicates, outside, unreadable] = self.faults.map(BigUint::from);
        let totals = [
            ("distinct", &distinct.into()),
            ("duplicates", &duplicates),
            ("outside", &outside),
            ("unreadable", &unreadable),
            ("missing", missing),
        ];
        if self.json {
            let start = if self.findings == 0 { Self::JSON_START } else { "" };
            let totals = totals.map(|(name, total)| format!("\"{name}\": \"{total}\"")).join(", ");
            return output::line(format_args!("{start}{}], {totals}}}", self.text));
        }
        let totals = totals.map(|(name, total)| format!("{} {name}", output::number(total)));
        output::line(format_args!("{}{}", self.text, totals.join(", ")))
    }
}
