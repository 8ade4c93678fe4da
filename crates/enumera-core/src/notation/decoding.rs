//! From the bytes of a file to text in which every line ends in `\n`, a chunk at a time.

use std::io::{self, BufRead};
use std::ops::Range;

use encoding_rs::{Decoder, UTF_8};

use super::{MAX_LINE, line_too_long, unreadable};
use crate::{Error, ErrorKind, Result};

/// The most bytes taken from the input at a time.
const CHUNK: usize = 1 << 16;

pub(super) struct DecodedText<R> {
    input: R,
    /// It follows a byte-order mark, and gives U+FFFD for what it cannot decode.
    decoder: Decoder,
    chunk: String,
    after_carriage_return: bool,
    text: String,
    /// Where the text that has not been taken starts, and where its last whole line ends.
    start: usize,
    lines_end: usize,
    has_ended: bool,
    /// The rest of a line that was refused for its length is still to come.
    is_in_long_line: bool,
}

impl<R: BufRead> DecodedText<R> {
    pub fn new(input: R) -> Self {
        DecodedText {
            input,
            decoder: UTF_8.new_decoder(),
            chunk: String::new(),
            after_carriage_return: false,
            text: String::new(),
            start: 0,
            lines_end: 0,
            has_ended: false,
            is_in_long_line: false,
        }
    }

    /// What has come and has not been taken.
    pub fn waiting(&self) -> &str {
        &self.text[self.start..]
    }

    pub fn take(&mut self, bytes: usize) {
        self.start += bytes;
    }

    /// Drops all that is left of the input.
    pub fn abandon(&mut self) {
        (self.start, self.has_ended) = (self.text.len(), true);
    }

    pub fn has_line(&self) -> bool {
        self.start < self.lines_end || self.has_ended
    }

    /// Takes the next line, which [`get`](Self::get) then has.
    pub fn take_line(&mut self) -> Result<Option<Range<usize>>> {
        while !self.has_line() {
            if self.waiting().len() > MAX_LINE {
                (self.start, self.is_in_long_line) = (self.text.len(), true);
                return Err(line_too_long());
            }
            self.refill()?;
        }
        let start = self.start;
        let Some(length) = memchr::memchr(b'\n', self.waiting().as_bytes()) else {
            return Ok(None);
        };
        self.start += length + 1;
        if length > MAX_LINE { Err(line_too_long()) } else { Ok(Some(start..start + length)) }
    }

    pub fn get(&self, line: Range<usize>) -> &str {
        &self.text[line]
    }

    /// Waits for more text, and says whether the input goes on.
    pub fn refill(&mut self) -> Result<bool> {
        if self.has_ended {
            return Ok(false);
        }
        self.text.drain(..self.start);
        (self.lines_end, self.start) = (self.lines_end.saturating_sub(self.start), 0);
        self.decode_chunk()?;
        let mut chunk = &self.chunk[..];
        if self.is_in_long_line {
            let rest = chunk.split_once('\n');
            (chunk, self.is_in_long_line) = (rest.map_or("", |(_, rest)| rest), rest.is_none());
        }
        let known = self.text.len();
        self.text.push_str(chunk);
        if self.has_ended && !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
        if let Some(last) = memchr::memrchr(b'\n', &self.text.as_bytes()[known..]) {
            self.lines_end = known + last + 1;
        }
        Ok(true)
    }

    fn decode_chunk(&mut self) -> Result<()> {
        self.chunk.clear();
        let bytes = match self.input.fill_buf() {
            Ok(bytes) => &bytes[..bytes.len().min(CHUNK)],
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(()),
            Err(error) => {
                self.abandon();
                return Err(Error::new(ErrorKind::Model, format!("cannot read the list: {error}")));
            }
        };
        self.has_ended = bytes.is_empty();
        self.chunk.reserve(self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(CHUNK));
        let (_, taken, _) = self.decoder.decode_to_string(bytes, &mut self.chunk, self.has_ended);
        self.input.consume(taken);
        if self.chunk.is_empty() {
            return Ok(());
        }
        let ends_in_return = self.chunk.ends_with('\r');
        if std::mem::replace(&mut self.after_carriage_return, ends_in_return)
            && self.chunk.starts_with('\n')
        {
            self.chunk.remove(0);
        }
        if self.chunk.contains('\r') {
            self.chunk = self.chunk.replace("\r\n", "\n").replace('\r', "\n");
        }
        Ok(())
    }

    /// Refuses a line that has bytes which could not be decoded.
    pub fn check_encoding(&self, line: &str) -> Result<()> {
        let Some(good_bytes) = (!line.is_ascii()).then(|| line.find('\u{fffd}')).flatten() else {
            return Ok(());
        };
        if self.decoder.encoding() != UTF_8 {
            return Err(unreadable("the line is broken UTF-16; save the file as UTF-8"));
        }
        let byte = good_bytes + 1;
        Err(unreadable(format!(
            "byte {byte} of the line is not UTF-8, perhaps Latin-1 or Windows-1252; save the file as UTF-8"
        )))
    }
}
