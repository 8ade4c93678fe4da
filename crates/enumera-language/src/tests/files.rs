//! Model files as people save them.

use std::fs;
use std::path::PathBuf;

use super::definition;
use crate::{Changes, Source, read};
use crate::{ErrorKind, Result};
use enumera_index::Input;

const MODEL: &str =
    "board.files = 3\npieces.\"élan\" = {}\nrules.r = \"\"\"\nhas(élan)\nor True\"\"\"\n";
const JSON: &str =
    r#"{"board": {"files": 3}, "pieces": {"\u00e9lan": {}}, "rules": {"r": "has(élan) or True"}}"#;

struct Folder(PathBuf);

impl Folder {
    fn new(name: &str) -> Folder {
        let path = std::env::temp_dir().join(format!("enumera-{name}-{}", std::process::id()));
        fs::create_dir_all(&path).unwrap();
        Folder(path)
    }

    fn digest(&self, name: &str, bytes: &[u8]) -> Result<[u8; 32]> {
        fs::write(self.0.join(name), bytes).unwrap();
        Ok(Input::new(&read(
            &Source::load(self.0.join(name), super::BUILT_IN)?,
            &Changes::default(),
            &[],
            &Default::default(),
        )?)
        .digest())
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.0).unwrap();
    }
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let folder = Folder::new("encodings");
    let clean = Ok(Input::new(&definition(MODEL, &[])).digest());
    for text in [MODEL, &MODEL.replace('\n', " \r\n"), &MODEL.replace('é', "e\u{301}"), JSON] {
        for text in [text, &format!("\u{feff}{text}")] {
            let utf16 = |bytes: fn(u16) -> [u8; 2]| {
                text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
            };
            let all = [text.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
            for bytes in all.into_iter().take(if text.starts_with('\u{feff}') { 3 } else { 1 }) {
                assert_eq!(folder.digest("model.txt", &bytes), clean, "{text}");
            }
        }
    }
    assert_eq!(folder.digest("m", &[b"# caf\xe9\n", MODEL.as_bytes()].concat()), clean);
}

#[test]
fn what_cannot_be_read_says_why() {
    let folder = Folder::new("unreadable");
    let message = |name, bytes: &[u8]| folder.digest(name, bytes).unwrap_err().to_string();
    assert!(message("m", b"pieces.a.symbol = '\xe9'").contains("not UTF-8"));
    assert!(message("m", b"pieces.\xe9lan = {}").contains("save it as UTF-8"));
    assert!(message("m", b"n\0=\x001\0").contains("byte-order mark"));
    assert!(message("m", b"\xff\xfe\0\0n\0\0\0").contains("UTF-32"));
    assert!(message("m", b"\xff\xfen\0a").contains("damaged"));
    assert!(message("m.JSON", MODEL.as_bytes()).starts_with("invalid JSON"));

    let load = |path: PathBuf| Source::load(path, super::BUILT_IN).unwrap_err().to_string();
    assert!(load(folder.0.clone()).ends_with("is a directory, not a model file"));
    assert!(load("tinyhose".into()).ends_with("did you mean `tinyhouse`?"));
    assert!(load(folder.0.join("chess.toml")).ends_with("did you mean `chess`?"));
    assert_eq!(Source::load("chess", super::BUILT_IN).unwrap().origin, "chess");
}

#[test]
fn a_file_may_have_one_mebibyte() {
    let folder = Folder::new("size");
    let mut bytes = MODEL.as_bytes().to_vec();
    bytes.resize(1 << 20, b'#');
    assert_eq!(folder.digest("m", &bytes), Ok(Input::new(&definition(MODEL, &[])).digest()));
    bytes.push(b'#');
    assert_eq!(folder.digest("m", &bytes).unwrap_err().kind(), ErrorKind::Limit);
}
