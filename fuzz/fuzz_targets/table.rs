//! Any bytes as a table with the column `x`. How the
//! bytes come in chunks changes nothing. In a plain table, every row is answered or named.
#![no_main]

use std::io::BufReader;

use enumera::LineReader;

/// The line of each row, and its cell unless it was refused.
fn rows(bytes: &[u8], chunk: usize) -> Vec<(u64, Option<String>)> {
    let mut lines = LineReader::new(BufReader::with_capacity(chunk, bytes)).in_column("x");
    let mut rows = Vec::new();
    while let Some(line) = lines.next_line().transpose() {
        match line {
            Ok((_, "")) => {}
            Ok((number, cell)) => rows.push((number, Some(cell.to_owned()))),
            Err(_) => rows.push((lines.line_number(), None)),
        }
    }
    rows
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert_eq!(rows(bytes, 1 << 16), rows(bytes, 3));

    let is_plain = |byte: &u8| byte.is_ascii_graphic() && !b"\"[{".contains(byte);
    let lines =
        bytes.split(|&byte| byte == b'\n').map(|line| line.iter().copied().filter(is_plain));
    let table =
        Vec::from_iter(lines.flat_map(|line| [b'\n'].into_iter().chain(line).chain(*b",7")));
    let found = rows(&[b"x,y", &table[..]].concat(), 1 << 16);
    let lines = table.iter().filter(|&&byte| byte == b'\n').count() as u64;
    assert!(found.iter().map(|row| row.0).eq(2..lines + 2), "{found:?}");
});
