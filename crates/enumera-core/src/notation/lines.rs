//! The positions or indices of a list, however the file was saved, in bounded memory.

use std::io::BufRead;

use super::decoding::DecodedText;
use super::json_list::{self, JsonList};
use super::pbn_file::PbnFile;
use super::table::ColumnReader;
use super::{Format, Found, trim, unreadable};
use crate::Result;

/// Streams the lines of a list. It takes UTF-8, UTF-16 with a byte-order mark, and any style of
/// line end. The items of a JSON array come as if each were a line. For a list of positions, get
/// one from [`Notation::lines`].
///
/// ```
/// let mut lines = enumera::LineReader::new(&b"# ids\r\n1,000 \r\n"[..]);
/// assert_eq!(lines.next_line()?, Some((1, "")));
/// assert_eq!(lines.next_line()?, Some((2, "1,000")));
/// assert_eq!(lines.next_line()?, None);
/// # Ok::<(), enumera::Error>(())
/// ```
///
/// [`Notation::lines`]: crate::Notation::lines
pub struct LineReader<R> {
    text: DecodedText<R>,
    format: Format,
    comment_marks: &'static [char],
    layout: FileLayout,
    json: JsonList,
    lines_taken: u64,
    found: Found,
    /// The last that `found` gave, and its line.
    item: String,
    line_number: u64,
}

enum FileLayout {
    Lines,
    Pbn(PbnFile),
    Table(Box<ColumnReader>),
}

impl<R: BufRead> LineReader<R> {
    /// Reads from `input`, a chunk at a time.
    pub fn new(input: R) -> Self {
        Self::of_format(input, Format::Text, &['#', '%'])
    }

    pub(super) fn of_format(input: R, format: Format, comment_marks: &'static [char]) -> Self {
        LineReader {
            text: DecodedText::new(input),
            format,
            comment_marks,
            layout: match format {
                Format::Pbn => FileLayout::Pbn(PbnFile::default()),
                _ => FileLayout::Lines,
            },
            json: JsonList::default(),
            lines_taken: 0,
            found: Found::default(),
            item: String::new(),
            line_number: 0,
        }
    }

    /// Takes the input for a table with commas, semicolons or tabs, or for JSON records, and gives
    /// only the column of this name, in any letter case. Rows above the header count as blank.
    ///
    /// ```
    /// let mut lines = enumera::LineReader::new(&b"Name;ID\nbest;440\n"[..]).in_column("id");
    /// assert_eq!(lines.next_line()?, Some((1, "")));
    /// assert_eq!(lines.next_line()?, Some((2, "440")));
    /// # Ok::<(), enumera::Error>(())
    /// ```
    #[must_use]
    pub fn in_column(self, name: &str) -> Self {
        Self { layout: FileLayout::Table(Box::new(ColumnReader::new(name))), ..self }
    }

    /// The next line's number, from 1, and its text without the space around it. Blank lines come
    /// too, and comments come as blank lines.
    ///
    /// An error does not name its line, which is [`line_number`](Self::line_number). A line over
    /// 1 MiB is a [`Limit`](crate::ErrorKind::Limit) error, given without reading to its end. After
    /// that or a badly encoded line, reading may go on with the next line.
    pub fn next_line(&mut self) -> Result<Option<(u64, &str)>> {
        if self.found.items.is_empty() {
            self.line_number = self.lines_taken + 1;
            if self.json.is_next(&mut self.text, self.format != Format::Pbn)? {
                self.take_json_item();
            } else if let Some(range) =
                self.text.take_line().inspect_err(|_| self.lines_taken += 1)?
            {
                self.lines_taken += 1;
                let (number, line) = (self.lines_taken, without_padding(self.text.get(range))?);
                match &mut self.layout {
                    FileLayout::Lines if is_comment(trim(line), self.comment_marks) => {}
                    FileLayout::Lines => {
                        // Notes and EPD operations are ignored, and are often in Latin-1.
                        if !matches!(self.format, Format::Fen | Format::Epd) {
                            self.text.check_encoding(line)?;
                        }
                        return Ok(Some((number, trim(line))));
                    }
                    FileLayout::Pbn(file) => file.read_line(number, trim(line), &mut self.found),
                    FileLayout::Table(table) => table.read_line(number, line, &mut self.found),
                }
            } else {
                self.line_number = self.lines_taken;
                match std::mem::replace(&mut self.layout, FileLayout::Lines) {
                    FileLayout::Lines => {}
                    FileLayout::Pbn(file) => file.end(&mut self.found),
                    FileLayout::Table(table) => table.end(self.lines_taken, &mut self.found),
                }
                if self.found.items.is_empty() {
                    return Ok(None);
                }
            }
        }
        let blank = (self.line_number, Ok(String::new()));
        let (number, item) = self.found.items.pop_front().unwrap_or(blank);
        self.line_number = number;
        self.item = item?;
        Ok(Some((number, trim(&self.item))))
    }

    fn take_json_item(&mut self) {
        let Some((number, item)) = self.json.take_item(&mut self.text, &mut self.lines_taken)
        else {
            return;
        };
        let item = item.and_then(|json| match &mut self.layout {
            FileLayout::Table(table) => table.field_of_record(&json),
            _ => json_list::unquoted(&json),
        });
        self.found.items.push_back((number, item));
    }

    /// The number of the line that was last read or refused.
    pub fn line_number(&self) -> u64 {
        self.line_number
    }

    /// Whether [`next_line`](Self::next_line) can answer without waiting for input. A program that
    /// works in batches should answer the lines that it has when this is false.
    pub fn is_ready(&self) -> bool {
        !self.found.items.is_empty() || self.text.has_line() || self.json.has_more(&self.text)
    }

    /// Tells of what looked like a position and was passed over since the last call, such as a deal
    /// in PBN's commentary. Each names its line.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.found.warnings)
    }
}

/// What a spreadsheet writes for a cell that it could not work out is a lost row, and no comment.
pub(super) fn is_comment(line: &str, marks: &[char]) -> bool {
    const FAILED: [&str; 8] =
        ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#ERROR!"];
    line.starts_with(marks) && !FAILED.iter().any(|failed| line.starts_with(failed))
}

/// Drops what stands before a line but tabs, which may be empty cells. C programs end a file with
/// zero bytes, and DOS programs with Ctrl-Z.
fn without_padding(line: &str) -> Result<&str> {
    let line = line.trim_end_matches(['\0', '\u{1a}']);
    if memchr::memchr(0, line.as_bytes()).is_some() {
        return Err(unreadable(
            "the line has zero bytes, as in a binary file, UTF-32, or UTF-16 without a byte-order \
             mark; save it as UTF-8",
        ));
    }
    Ok(line.trim_start_matches(|it: char| it != '\t' && it.is_whitespace() || it == '\u{feff}'))
}
