//! One column of a table, as spreadsheets and data frames save it.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use indexmap::IndexMap;
use serde_json::value::RawValue;

use super::json_list::{is_object, not_json, unquoted};
use super::{Found, MAX_LINE, trim, unreadable};
use crate::base::names::{quoted, unknown};
use crate::{Error, ErrorKind, Result, Setting};

/// The first stands for none, in a table of one column, whose cells may hold any of the others.
const DELIMITERS: [u8; 4] = [0, b'\t', b';', b','];

pub(super) struct ColumnReader {
    name: String,
    header: Option<Header>,
    has_data: bool,
    /// The cells of the widest row that was no header, for the message if none is.
    likeliest_header: Vec<String>,
}

struct Header {
    line: String,
    column: usize,
    width: usize,
    rows: RowReader,
    /// Where the row that is being read began.
    first_line: u64,
}

/// A cell in quotes may take several lines.
struct RowReader {
    csv: Reader,
    cells: Vec<String>,
    cell: Vec<u8>,
    /// The bytes of the row so far.
    length: usize,
}

impl RowReader {
    fn new(delimiter: u8) -> RowReader {
        let csv = ReaderBuilder::new().delimiter(delimiter).build();
        RowReader { csv, cells: Vec::new(), cell: Vec::new(), length: 0 }
    }

    /// The row that ends with this line, if one does.
    fn read_line(&mut self, line: &str) -> Option<Vec<String>> {
        let mut buffer = [0; 256];
        self.length += line.len() + 1;
        for mut input in [line.as_bytes(), b"\n"] {
            while !input.is_empty() {
                let (result, taken, given) = self.csv.read_field(input, &mut buffer);
                input = &input[taken..];
                self.cell.extend(&buffer[..given]);
                if let ReadFieldResult::Field { record_end } = result {
                    self.cells.push(trim(&String::from_utf8_lossy(&self.cell)).to_owned());
                    self.cell.clear();
                    if record_end {
                        self.length = 0;
                        return Some(std::mem::take(&mut self.cells));
                    }
                }
            }
        }
        None
    }
}

impl ColumnReader {
    pub fn new(name: &str) -> ColumnReader {
        let name = trim(name).to_owned();
        ColumnReader { name, header: None, has_data: false, likeliest_header: Vec::new() }
    }

    fn is_wanted(&self, name: &str) -> bool {
        trim(name.trim_matches('"')).to_lowercase() == self.name.to_lowercase()
    }

    pub fn read_line(&mut self, number: u64, line: &str, found: &mut Found) {
        let is_in_row = self.header.as_ref().is_some_and(|header| header.rows.length > 0);
        if !is_in_row && trim(line).is_empty() {
            return;
        }
        if self.header.is_none() && is_object(trim(line)) {
            return found.items.push_back((number, self.field_of_record(line)));
        }
        // A title may be just the column's name, and then the real header is wider.
        let may_be_title = |header: &Header| header.width == 1 && !is_in_row && !self.has_data;
        if self.header.as_ref().is_none_or(may_be_title) {
            match self.header_in(line) {
                Ok(Some(header)) if header.width == 1 && self.header.is_some() => {}
                Ok(None) => {}
                Ok(header) => return self.header = header,
                Err(error) => return found.items.push_back((number, Err(error))),
            }
        }
        // Files that were joined repeat their header.
        let Some(header) = self.header.as_mut().filter(|it| is_in_row || it.line != line) else {
            return;
        };
        if !is_in_row {
            header.first_line = number;
        }
        let cell = match header.rows.read_line(line) {
            Some(cells) => header.cell_of(cells, &self.name).transpose(),
            None if header.rows.length > MAX_LINE => {
                let message = "the row is longer than the limit of 1 MiB; a quote may lack its end";
                (header.rows.cells, header.rows.cell) = Default::default();
                Some(Err(Error::new(ErrorKind::Limit, message)))
            }
            None => None,
        };
        self.has_data |= cell.is_some();
        found.items.extend(cell.map(|cell| (header.first_line, cell)));
    }

    fn header_in(&mut self, line: &str) -> Result<Option<Header>> {
        for delimiter in DELIMITERS {
            let mut rows = RowReader::new(delimiter);
            let Some(cells) = rows.read_line(line) else { continue };
            let mut columns = (0..cells.len()).filter(|&column| self.is_wanted(&cells[column]));
            match (columns.next(), columns.next()) {
                (Some(column), None) => {
                    let (line, width) = (line.to_owned(), cells.len());
                    return Ok(Some(Header { line, column, width, rows, first_line: 0 }));
                }
                (Some(_), Some(_)) => {
                    return Err(wrong_column(format!(
                        "two columns are named {}",
                        quoted(&self.name)
                    )));
                }
                _ => {}
            }
            let named = Vec::from_iter(cells.into_iter().filter(|cell| !cell.is_empty()));
            if named.len() > self.likeliest_header.len() {
                self.likeliest_header = named;
            }
        }
        Ok(None)
    }

    /// The column's value in a JSON object.
    pub fn field_of_record(&self, json: &str) -> Result<String> {
        let record: IndexMap<String, &RawValue> =
            serde_json::from_str(json).map_err(|error| not_json("record", &error))?;
        let exact = record.get(&self.name);
        match exact.or_else(|| Some(record.iter().find(|(key, _)| self.is_wanted(key))?.1)) {
            Some(value) => unquoted(value.get()),
            None => {
                Err(unreadable(unknown("column", &self.name, record.keys().map(String::as_str))))
            }
        }
    }

    pub fn end(self, last_line: u64, found: &mut Found) {
        match self.header {
            Some(header) if header.rows.length > 0 => {
                let error = unreadable("the file ends inside a cell: a quote lacks its end");
                found.items.push_back((header.first_line, Err(error)));
            }
            None if !self.likeliest_header.is_empty() => {
                let known = self.likeliest_header.iter().map(String::as_str);
                let error = wrong_column(unknown("column", &self.name, known));
                found.items.push_back((last_line, Err(error)));
            }
            _ => {}
        }
    }
}

impl Header {
    /// `None` for a row that is empty or a comment.
    fn cell_of(&self, mut cells: Vec<String>, name: &str) -> Result<Option<String>> {
        // A row such as `#N/A,2` or `#7,...` is data.
        let is_comment =
            (cells[0] == "#" || cells[0].starts_with("# ")) && cells.len() < self.width.max(2);
        let used = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        if used == 0 || is_comment {
            return Ok(None);
        }
        if used > self.width {
            return Err(unreadable(format!(
                "the row has {used} cells, but the header has {}; a cell that holds the delimiter \
                 needs quotes",
                self.width
            )));
        }
        match cells.get_mut(self.column).filter(|cell| !cell.is_empty()) {
            Some(cell) => Ok(Some(std::mem::take(cell))),
            None => Err(unreadable(format!("the row has nothing in column {}", quoted(name)))),
        }
    }
}

fn wrong_column(message: String) -> Error {
    Error::new(ErrorKind::Model, message).about(Setting::Column)
}
