//! An amount of memory as people type it.

use super::parse_index;
use crate::{Error, ErrorKind, Result};

/// Bytes, or a number with `K`, `M`, `G` or `T`, which `B` or `iB` may follow. All are powers of 1024.
#[doc(hidden)]
pub fn parse_size(text: &str) -> Result<u64> {
    const WANTED: &str = "expected bytes, or a number with K, M or G, such as 512M";
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let is_scaled = unit.starts_with(['K', 'M', 'G', 'T', 'k', 'm', 'g', 't']);
    let number = match parse_index(number) {
        Ok(whole) if is_scaled || unit.trim().len() < 2 => whole.to_string(),
        Err(_) if is_scaled && number.contains('.') => format!("0{}", number.trim()),
        _ => return Err(Error::new(ErrorKind::Model, WANTED)),
    };
    let fault = match parse_size::Config::new().with_binary().parse_size(number + unit.trim()) {
        Ok(0) => "the least is 1 byte",
        Ok(bytes) => return Ok(bytes),
        Err(parse_size::Error::PosOverflow) => "that many bytes do not fit in 64 bits",
        Err(_) => WANTED,
    };
    Err(Error::new(ErrorKind::Model, fault))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_powers_of_1024() {
        let cases = [
            ("1,000", 1000),
            ("2KB", 2048),
            ("512m", 512 << 20),
            ("1.5 GiB", 3 << 29),
            (".5G", 1 << 29),
        ];
        for (text, bytes) in cases {
            assert_eq!(parse_size(text), Ok(bytes), "{text}");
        }
        for text in ["", "G", ".G", "0", "-1", "1.5", "1,5G", "4X", "4é", "1e9", "17179869184G"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }
}
