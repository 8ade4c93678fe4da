//! The lines of a list of positions or indices, however the file was saved, in bounded memory.

use std::io::{self, BufRead};
use std::ops::Range;

use super::decoding::Decoder;
use super::pbn_file::Commentary;
use super::{Format, MAX_LINE, line_too_long, trim, unreadable};
use crate::{Error, ErrorKind, Result};

/// The most bytes taken from the input at a time.
const CHUNK: usize = 1 << 16;

/// Streams the lines of a list. It takes UTF-8 and UTF-16, with or without a byte-order mark, and
/// any style of line end. For a list of positions, get one from [`Notation::lines`].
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
    input: R,
    format: Format,
    decoder: Decoder,
    text: Vec<u8>,
    /// The part of `text` that is whole lines not yet handed out.
    whole_lines: Range<usize>,
    line_number: u64,
    has_ended: bool,
    /// The rest of a line that was refused for its length is still to come.
    is_in_long_line: bool,
    commentary: Commentary,
    /// A line whose bad bytes were replaced.
    mended: String,
}

impl<R: BufRead> LineReader<R> {
    /// Reads from `input`, a chunk at a time.
    pub fn new(input: R) -> Self {
        Self::of_format(input, Format::Text)
    }

    pub(super) fn of_format(input: R, format: Format) -> Self {
        LineReader {
            input,
            format,
            decoder: Decoder::default(),
            text: Vec::new(),
            whole_lines: 0..0,
            line_number: 0,
            has_ended: false,
            is_in_long_line: false,
            commentary: Commentary::default(),
            mended: String::new(),
        }
    }

    /// The next line's number, from 1, and its text without the space around it. Blank lines come
    /// too, and comments come as blank lines.
    ///
    /// An error does not name its line, which is [`line_number`](Self::line_number). A line over
    /// 1 MiB is a [`Limit`](ErrorKind::Limit) error, given without reading to its end. After
    /// that or a badly encoded line, reading may go on with the next line.
    pub fn next_line(&mut self) -> Result<Option<(u64, &str)>> {
        let Some(range) = self.advance().inspect_err(|_| self.line_number += 1)? else {
            if std::mem::take(&mut self.commentary).is_open() {
                return Err(unreadable("the file ends inside commentary: a `{` lacks its `}`"));
            }
            return Ok(None);
        };
        self.line_number += 1;
        let bytes = &self.text[range];
        if bytes.len() > MAX_LINE {
            return Err(line_too_long());
        }
        if memchr::memchr(0, bytes).is_some() {
            return Err(unreadable(
                "the line has zero bytes, as in a binary or UTF-32 file; save it as UTF-8",
            ));
        }
        let line = match str::from_utf8(bytes) {
            Ok(line) => trim(line),
            Err(error) => {
                self.mended = String::from_utf8_lossy(bytes).into_owned();
                // Comments, PBN tags and EPD operations are ignored, and are often in Latin-1.
                let is_comment = trim(&self.mended).starts_with('#');
                if !is_comment && !matches!(self.format, Format::Pbn | Format::Epd) {
                    return Err(badly_encoded(&self.decoder, error.valid_up_to()));
                }
                trim(&self.mended)
            }
        };
        let line = if self.format == Format::Pbn { self.commentary.skip(line) } else { line };
        // DOS programs end a file with Ctrl-Z.
        let is_blank = line.starts_with('#') || line == "\u{1a}";
        Ok(Some((self.line_number, if is_blank { "" } else { line })))
    }

    /// The number of the line that was last read or refused.
    pub fn line_number(&self) -> u64 {
        self.line_number
    }

    /// Whether [`next_line`](Self::next_line) can answer without waiting for input. A program that
    /// works in batches should answer the lines that it has when this is false.
    pub fn is_ready(&self) -> bool {
        !self.whole_lines.is_empty() || self.has_ended
    }

    /// Where the next line is in `text`.
    fn advance(&mut self) -> Result<Option<Range<usize>>> {
        loop {
            let Range { start, end } = self.whole_lines;
            if let Some(length) = memchr::memchr(b'\n', &self.text[start..end]) {
                self.whole_lines.start += length + 1;
                return Ok(Some(start..start + length));
            }
            if self.has_ended {
                return Ok(None);
            }
            self.text.drain(..end);
            self.whole_lines = 0..0;
            if self.text.len() > MAX_LINE {
                self.text.clear();
                self.is_in_long_line = true;
                return Err(line_too_long());
            }
            self.refill()?;
        }
    }

    /// Adds one chunk to `text`, which holds no whole line.
    fn refill(&mut self) -> Result<()> {
        let bytes = match self.input.fill_buf() {
            Ok(bytes) => &bytes[..bytes.len().min(CHUNK)],
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(()),
            Err(error) => {
                self.has_ended = true;
                return Err(Error::new(ErrorKind::Model, format!("cannot read the list: {error}")));
            }
        };
        let (taken, start) = (bytes.len(), self.text.len());
        self.decoder.decode(bytes, &mut self.text);
        self.input.consume(taken);
        self.has_ended = taken == 0;
        if self.is_in_long_line {
            let end = memchr::memchr(b'\n', &self.text);
            self.text.drain(..end.map_or(self.text.len(), |end| end + 1));
            self.is_in_long_line = end.is_none();
        }
        if self.has_ended && self.text.last().is_some_and(|&byte| byte != b'\n') {
            self.text.push(b'\n');
        }
        if let Some(last) = memchr::memrchr(b'\n', &self.text[start..]) {
            self.whole_lines.end = start + last + 1;
        }
        Ok(())
    }
}

#[cold]
fn badly_encoded(decoder: &Decoder, good_bytes: usize) -> Error {
    if decoder.is_utf16() {
        return unreadable("the line is broken UTF-16; save the file as UTF-8");
    }
    let byte = good_bytes + 1;
    unreadable(format!(
        "byte {byte} of the line is not UTF-8, perhaps Latin-1 or Windows-1252; save the file as UTF-8"
    ))
}
