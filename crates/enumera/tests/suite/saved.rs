//! A saved index is the space that was saved, or a clear error.

use std::fs;
use std::path::Path;

use enumera::{ErrorKind, Model, Space};

fn open(path: &Path) -> enumera::Result<Space> {
    Model::load(path)?.space()
}

fn assert_same(a: &Space, b: &Space) {
    assert_eq!((a.count(), a.fingerprint()), (b.count(), b.fingerprint()));
    for position in a.sample(50, 1).unwrap_or_default() {
        let index = a.rank(&position).unwrap();
        assert_eq!(b.unrank(index.clone()).unwrap().row(), position.row());
        assert_eq!(b.rank(&b.position(position.row()).unwrap()), Ok(index));
    }
}

/// The file with one piece of text changed, and the checksums made right again.
fn edited(file: &[u8], old: &str, new: &str) -> Vec<u8> {
    let mut file = file.to_vec();
    let at = file.windows(old.len()).position(|own| own == old.as_bytes()).unwrap();
    file[at..at + old.len()].copy_from_slice(new.as_bytes());
    let (head, mut start) = (24 + 3 * 16, 32 + 3 * 16);
    for entry in (24..head).step_by(16) {
        let length = u64::from_le_bytes(file[entry + 8..][..8].try_into().unwrap())
            .next_multiple_of(8) as usize;
        let checksum = crc32fast::hash(&file[start..start + length]);
        file[entry + 4..][..4].copy_from_slice(&checksum.to_le_bytes());
        start += length;
    }
    let checksum = crc32fast::hash(&file[..head]);
    file[head..][..4].copy_from_slice(&checksum.to_le_bytes());
    file
}

fn queens() -> Model {
    Model::built_in("queens").unwrap().set("n", 5).up_to("all")
}

#[test]
fn a_saved_index_is_the_same_space() {
    let folder = tempfile::tempdir().unwrap();
    let (path, copy) = (folder.path().join("space"), folder.path().join("copy"));
    let built_in = |name| Model::built_in(name).unwrap();
    let models = [
        queens(),
        built_in("bridge"),
        built_in("tinyhouse").up_to("all"),
        built_in("chess960").without("king_between_rooks").require("has(king, a1)"),
        built_in("chess960").require("False"),
        Model::from_json(
            r#"{"piles": {"a": {}, "b": {}}, "pieces": {"seed": {"total": 300, "on": "piles"}}}"#,
        ),
    ];
    for model in models {
        let space = model.space().unwrap();
        space.save(&path).unwrap();
        let saved = open(&path).unwrap();
        assert_same(&space, &saved);
        assert_eq!(saved.info().unwrap().fingerprint, space.fingerprint().unwrap());
        saved.save(&copy).unwrap();
        assert!(fs::read(&path).unwrap() == fs::read(&copy).unwrap());
    }
}

#[test]
fn the_tables_are_used_unless_an_option_is_added() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("space");
    let model = Model::built_in("queens").unwrap().set("n", 9);
    model.space().unwrap().save(&path).unwrap();
    let tight = |model: Model| {
        model.limits(enumera::Limits::default().max_memory(300_000)).space()?.unrank(0u32)
    };
    assert_eq!(tight(model.clone()).unwrap_err().kind(), ErrorKind::Limit);
    assert!(tight(Model::load(&path).unwrap()).is_ok());
    let narrowed = |model: Model| model.require("has(queen, a1)").space().unwrap();
    assert_same(&narrowed(model), &narrowed(Model::load(&path).unwrap()));
    let other = Model::load(&path).unwrap().expect_fingerprint("0123456789abcdef").space();
    assert_eq!(other.unwrap_err().kind(), ErrorKind::Fingerprint);
}

#[test]
fn every_cut_and_every_changed_byte_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("space");
    queens().space().unwrap().save(&path).unwrap();
    let file = fs::read(&path).unwrap();
    let places = || (0..file.len()).filter(|at| *at < 100 || at % 37 == 0 || at + 9 > file.len());
    let flipped = places().map(|at| {
        let mut file = file.clone();
        file[at] ^= 1 << (at % 8);
        file
    });
    let cut = places().skip(1).map(|at| file[..at].to_vec());
    for bad in flipped.chain(cut).chain([[&file[..], b"\n"].concat()]) {
        fs::write(&path, bad).unwrap();
        let message = open(&path).unwrap_err().to_string();
        assert!(message.contains("is damaged") || message.contains("is cut short"), "{message}");
    }
}

#[test]
fn tables_of_another_release_are_compiled_again_and_another_order_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("space");
    let space = queens().space().unwrap();
    space.save(&path).unwrap();
    let file = fs::read(&path).unwrap();
    let reopened = |bytes: &[u8]| {
        fs::remove_file(&path).unwrap();
        fs::write(&path, bytes).unwrap();
        open(&path)
    };
    let foreign = edited(&file, "\"format\":1", "\"format\":9");
    assert_same(&space, &reopened(&foreign).unwrap());
    assert_same(&space, &reopened(&edited(&file, "word", "zzzz")).unwrap());
    let other_space = reopened(&edited(&foreign, "[\"n\",5]", "[\"n\",6]"));
    assert_eq!(other_space.unwrap_err().kind(), ErrorKind::Fingerprint);
    for (old, new) in [("edition 1", "edition 9"), ("word", "Plan"), ("\n\x01", "\n\x02")] {
        let message = reopened(&edited(&file, old, new)).unwrap_err().to_string();
        assert!(message.contains("needs a later release"), "{message}");
    }
}

#[test]
fn a_file_of_the_first_format_opens() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/golden/queens.index");
    assert_same(&queens().space().unwrap(), &open(&path).unwrap());
}
