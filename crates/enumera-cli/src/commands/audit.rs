//! `audit`: a list of positions held against the space.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use clap::Args;
use enumera::{BigUint, Duplicates, ErrorKind, Format, LineReader, Space};

use super::SpaceCommand;
use super::audit_report::{Finding, Report};
use crate::failure::{self, BAD_POSITION, Failure, Outcome};
use crate::input::{ListOptions, PositionReader};
use crate::options::{FormatOptions, SpaceOptions};
use crate::quantities;

#[derive(Args)]
pub struct AuditCommand {
    /// A list of positions, one a line, or `-` for standard input
    file: PathBuf,
    /// List the missing positions if there are at most this many; otherwise only count them
    #[arg(long, value_name = "N", default_value = "100", value_parser = quantities::whole)]
    max_missing: u64,
    /// Count the missing positions even where that is slow and there are plainly many
    #[arg(long)]
    count_missing: bool,
    #[command(flatten)]
    format: FormatOptions,
    #[command(flatten)]
    list: ListOptions,
}

impl SpaceCommand for AuditCommand {
    fn run(&self, space: &Space, options: &SpaceOptions) -> Outcome {
        let reader = PositionReader::new(space, &self.format)?;
        let mut lines = self.list.lines(open(&self.file)?, Some(&reader.notation));
        let mut audit = space.duplicates()?;
        let json = self.format.json;
        let notation = if json { space.notation(Format::Json)? } else { reader.notation.clone() };
        let mut report = Report::new(json, options.has_symmetry(), notation);
        let read = read_list(&mut lines, &reader, &mut audit, &mut report);
        let distinct = audit.distinct();
        let has_many_missing = || {
            distinct == 0 && report.findings > 0 || audit.plainly_lacks_more_than(self.max_missing)
        };
        let missing = match read {
            Ok(()) if !self.count_missing && !audit.is_counted() && has_many_missing() => Ok(None),
            read => read.and_then(|()| self.find_missing(audit, &mut report)).map(Some),
        };
        let missing = missing.or_else(|failure| report.cut_short().and(Err(failure)))?;
        let clean = report.findings == 0 && missing == Some(BigUint::ZERO);
        report.finish(distinct, missing)?;
        if clean { Ok(()) } else { Err(Failure::quiet(BAD_POSITION)) }
    }
}

impl AuditCommand {
    fn find_missing(&self, seen: Duplicates, report: &mut Report) -> Outcome<BigUint> {
        let audit = seen.into_audit()?;
        if audit.missing_count() <= BigUint::from(self.max_missing) {
            for found in audit.missing() {
                let (index, position) = found?;
                report.add(Finding::Missing { index, position })?;
            }
        }
        Ok(audit.missing_count())
    }
}

fn read_list(
    lines: &mut LineReader<impl BufRead>,
    reader: &PositionReader,
    seen: &mut Duplicates,
    report: &mut Report,
) -> Outcome {
    loop {
        lines.take_warnings().iter().for_each(failure::warn);
        let (line, read) = match lines.next_line() {
            Ok(None) => break,
            Ok(Some((_, ""))) => continue,
            Ok(Some((line, text))) => (line, reader.read(text)),
            Err(error) => (lines.line_number(), Err(error)),
        };
        let readable = read.is_ok();
        match read.and_then(|position| seen.add(&position, line)) {
            Ok(None) => {}
            Ok(Some(first)) => report.add(Finding::Duplicate { line, first })?,
            Err(error) if error.kind() != ErrorKind::Position => {
                return Err(Failure::from(error).at(format_args!("line {line}")));
            }
            Err(error) if readable => report.add(Finding::Outside { line, error })?,
            Err(error) => report.add(Finding::Unreadable { line, error })?,
        }
    }
    lines.take_warnings().iter().for_each(failure::warn);
    Ok(())
}

pub(super) fn open(path: &Path) -> Outcome<Box<dyn BufRead>> {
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
