//! Lists of positions and indices as people save and type them.

use std::io::{self, BufRead, BufReader, Read};

use enumera::{BigUint, ErrorKind, Format, LineReader, parse_index};

use crate::round_trips::built_in;

fn all_lines(mut reader: LineReader<impl BufRead>) -> Vec<(u64, String)> {
    let mut lines = Vec::new();
    while let Some((number, line)) = reader.next_line().unwrap() {
        lines.push((number, line.to_owned()));
    }
    lines
}

#[test]
fn every_encoding_and_line_end_reads_alike() {
    let lines = ["12 ", "", "# note", "\télan 🂡"];
    let expected = [(1, "12"), (2, ""), (3, ""), (4, "élan 🂡")].map(|(at, it)| (at, it.to_owned()));
    for (mark, end) in
        ["", "\u{feff}"].into_iter().flat_map(|it| ["\n", "\r\n", "\r"].map(|end| (it, end)))
    {
        for last in ["", end] {
            let text = format!("{mark}{}{last}", lines.join(end));
            let little = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            let encodings = if mark.is_empty() { 1 } else { 3 };
            for bytes in [text.into_bytes(), little, big].into_iter().take(encodings) {
                for chunk in [1, 2, 3, 4096] {
                    let reader = LineReader::new(BufReader::with_capacity(chunk, &bytes[..]));
                    assert_eq!(all_lines(reader), expected, "{bytes:?} by {chunk}");
                }
            }
        }
    }
    assert_eq!(all_lines(LineReader::new(&b"7"[..])), [(1, "7".to_owned())]);
    assert_eq!(all_lines(LineReader::new(&b""[..])), []);
}

#[test]
fn a_bad_encoding_is_named() {
    let cases: [(&[u8], &str); 4] = [
        (b"# caf\xe9\n\xe9lan\n", "byte 1 of the line is not UTF-8"),
        (b"\xff\xfe\n\0\x00\xd8a\0", "broken UTF-16"),
        (b"\xff\xfe\n\0a", "broken UTF-16"),
        (b"\n1\x002\0", "zero bytes"),
    ];
    for (bytes, cause) in cases {
        let mut reader = LineReader::new(bytes);
        assert_eq!(reader.next_line(), Ok(Some((1, ""))));
        let error = reader.next_line().unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(reader.line_number(), 2);
    }
}

#[test]
fn the_limit_on_a_line_is_exact_and_needs_no_end() {
    let mut endless = LineReader::new(BufReader::new(io::repeat(b'1')));
    assert_eq!(endless.next_line().unwrap_err().kind(), ErrorKind::Limit);

    let text = [1 << 20, (1 << 20) + 1, 3 << 20, 1].map(|length| "1".repeat(length)).join("\r\n");
    let mut reader = LineReader::new(text.as_bytes());
    assert_eq!(reader.next_line().unwrap().unwrap().1.len(), 1 << 20);
    for _ in 0..2 {
        assert_eq!(reader.next_line().unwrap_err().kind(), ErrorKind::Limit);
    }
    assert_eq!(reader.next_line(), Ok(Some((4, "1"))));
}

#[test]
fn a_reader_knows_when_it_would_wait() {
    let mut reader = LineReader::new(b"1\n2\r".chain(&b"\n3\n"[..]));
    for (line, is_ready) in [("1", true), ("2", false), ("3", false)] {
        assert_eq!(reader.next_line().unwrap().unwrap().1, line);
        assert_eq!(reader.is_ready(), is_ready);
    }
}

#[test]
fn a_pbn_file_yields_its_deals_and_what_may_be_broken_ones() {
    let file = b"% PBN 2.1\n[Event \"Club {night\"]\n[West \"M\xfcller\"]\n[Dealer \"N\"]\n\
        [Deal \"N:A... K... Q... J...\"]\n{A long note\n[Deal \"N:2... 3... 4... 5...\"]\nends}\n\
        [Auction \"N\"]\n1NT =1= Pass 3NT! X\nAP\n[Play \"E\"]\nSK H3 - S4\n*\n\
        [OptimumResultTable \"Declarer;Denomination\\\\2R\"]\nN NT  9\n; remark\n\n\
        e:A... K... Q... J...\n432... K... Q... J...\nnonsense\n";
    let notation = built_in("bridge").notation(Format::Pbn).unwrap();
    let lines = all_lines(notation.lines(&file[..]));
    let kept = lines.iter().filter(|(_, line)| !notation.is_blank(line));
    let kept: Vec<_> = kept.map(|(number, line)| (*number, notation.read(line).is_ok())).collect();
    assert_eq!(kept, [(5, true), (19, true), (20, false), (21, false)]);

    let mut unclosed = notation.lines(&b"{ note\n"[..]);
    unclosed.next_line().unwrap();
    assert!(unclosed.next_line().unwrap_err().to_string().contains("lacks its `}`"));
}

#[test]
fn indices_as_people_type_them() {
    for separator in ["", ",", "_", " ", "\u{a0}", "\u{2009}", "\u{202f}", "'"] {
        let text = format!(" 12{separator}345{separator}678\r");
        assert_eq!(parse_index(&text), Ok(12_345_678_u32.into()), "{text}");
        let text = format!("1{}", format!("{separator}000").repeat(20));
        assert_eq!(parse_index(&text), Ok(BigUint::from(10_u32).pow(60)));
    }
    for (text, cause) in [
        ("", "empty"),
        ("1.000", "decimal point"),
        ("1,00", "groups of three"),
        ("0,500", "groups of three"),
        ("1234,567", "groups of three"),
        ("1 2", "several numbers"),
        ("1,000 000", "mixes"),
        ("1_", "between digits"),
        ("1e3", "exponent"),
        ("2.7E+13", "exponent"),
        ("-1", "negative"),
        ("0x10", "decimal digits"),
    ] {
        let error = parse_index(text).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Index);
        assert!(error.to_string().contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_json_array_reads_alike_in_chunks_of_any_size() {
    let text =
        "# ids\n[ 10, \"2\\u0030\",\r\n {\"a\": [1.5e1,\n\"]\"]} ,30.0]\n{\n \"b\": -1\n}\n[]\n40";
    let expected = [
        (2, "10"),
        (2, "20"),
        (3, "{\"a\": [1.5e1,\n\"]\"]}"),
        (4, "30.0"),
        (5, "{\n \"b\": -1\n}"),
        (9, "40"),
    ];
    for chunk in [1, 2, 3, 5, 4096] {
        let mut lines =
            all_lines(LineReader::new(BufReader::with_capacity(chunk, text.as_bytes())));
        lines.retain(|(_, line)| !line.is_empty());
        assert_eq!(lines, expected.map(|(at, it)| (at, it.to_owned())), "by {chunk}");
    }
    let long = format!("[{}1]", "1234567,".repeat(140_000));
    let lines = all_lines(LineReader::new(long.as_bytes()));
    assert_eq!(lines.iter().filter(|(_, line)| line == "1234567").count(), 140_000);
}
