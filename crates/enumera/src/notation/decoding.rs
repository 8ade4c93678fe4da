//! From the bytes of a file as it was saved to UTF-8 in which every line ends in `\n`.

/// Stands for text that could not be decoded. UTF-8 never has it, so its line is refused.
const UNDECODABLE: u8 = 0xff;

#[derive(Clone, Copy, PartialEq, Eq)]
enum TextEncoding {
    Utf8,
    Utf16 { big_endian: bool },
}

#[derive(Default)]
pub(super) struct Decoder {
    /// Unknown until two bytes have come.
    encoding: Option<TextEncoding>,
    /// Bytes that wait for the rest of their character.
    pending: Vec<u8>,
    after_carriage_return: bool,
}

impl Decoder {
    pub fn is_utf16(&self) -> bool {
        matches!(self.encoding, Some(TextEncoding::Utf16 { .. }))
    }

    /// Appends the text of the next bytes to `out`. No bytes mean the end of the input.
    pub fn decode(&mut self, bytes: &[u8], out: &mut Vec<u8>) {
        let (start, is_last) = (out.len(), bytes.is_empty());
        if self.encoding == Some(TextEncoding::Utf8) {
            out.extend_from_slice(bytes);
        } else {
            self.pending.extend_from_slice(bytes);
            if self.pending.len() < 2 && !is_last {
                return;
            }
            match *self.encoding.get_or_insert_with(|| detect(&self.pending)) {
                TextEncoding::Utf8 => out.append(&mut self.pending),
                TextEncoding::Utf16 { big_endian } => self.decode_utf16(big_endian, out),
            }
            if is_last && !self.pending.is_empty() {
                out.push(UNDECODABLE);
            }
        }
        self.unify_line_ends(out, start);
    }

    fn decode_utf16(&mut self, big_endian: bool, out: &mut Vec<u8>) {
        let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        let (mut pairs, _) = self.pending.as_chunks();
        if let [whole @ .., last] = pairs
            && (0xd800..0xdc00).contains(&unit(*last))
        {
            pairs = whole;
        }
        for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
            match character {
                Ok(character) => out.extend(character.encode_utf8(&mut [0; 4]).bytes()),
                Err(_) => out.push(UNDECODABLE),
            }
        }
        self.pending.drain(..pairs.len() * 2);
    }

    /// Turns CRLF and a lone CR into `\n`, from `start` on.
    fn unify_line_ends(&mut self, text: &mut Vec<u8>, start: usize) {
        if !self.after_carriage_return && memchr::memchr(b'\r', &text[start..]).is_none() {
            return;
        }
        let mut end = start;
        for at in start..text.len() {
            let byte = text[at];
            if byte != b'\n' || !self.after_carriage_return {
                text[end] = if byte == b'\r' { b'\n' } else { byte };
                end += 1;
            }
            self.after_carriage_return = byte == b'\r';
        }
        text.truncate(end);
    }
}

/// Without a byte-order mark, UTF-16 shows in the zero byte that each ASCII character has.
fn detect(bytes: &[u8]) -> TextEncoding {
    let sample = &bytes[..bytes.len().min(256)];
    let zeros = |parity| sample.iter().skip(parity).step_by(2).filter(|&&byte| byte == 0).count();
    match sample {
        [0xff, 0xfe, ..] => TextEncoding::Utf16 { big_endian: false },
        [0xfe, 0xff, ..] => TextEncoding::Utf16 { big_endian: true },
        _ if 8 * (zeros(0) + zeros(1)) <= sample.len() => TextEncoding::Utf8,
        _ => TextEncoding::Utf16 { big_endian: zeros(0) > zeros(1) },
    }
}
