use std::fs::{self, File};
use std::path::Path;

use super::*;

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names =
        Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

fn claim(path: &Path) -> crate::Result<Output> {
    Output::claim(path, false, |_| Some("it is something else".into()))
}

#[test]
fn a_result_that_cannot_take_its_name_is_kept() {
    let intrusions: [fn(&Path); 2] =
        [|path| fs::write(path, "notes").unwrap(), |path| fs::create_dir(path).unwrap()];
    for intrude in intrusions {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        let output = claim(&path).unwrap();
        intrude(&path);
        let error = output.write(|file| file.write_all(b"result")).unwrap_err().to_string();
        let kept = error.split_once("kept as ").unwrap().1;
        assert_eq!(fs::read(kept).unwrap(), b"result");
        assert!(path.is_dir() || fs::read(&path).unwrap() == b"notes");
        assert_eq!(names(folder.path()).len(), 2);
    }
}

#[test]
fn a_claim_bars_others_and_only_abandoned_drafts_are_swept() {
    let folder = tempfile::tempdir().unwrap();
    let [one, two] = ["one", "two"].map(|name| folder.path().join(name));
    let first = claim(&one).unwrap();
    assert!(claim(&one).err().unwrap().to_string().contains("another run"));
    for name in [".enumera-killed.part", ".enumera-notes"] {
        fs::write(folder.path().join(name), "half").unwrap();
    }
    claim(&two).unwrap().write(|file| file.write_all(b"2")).unwrap();
    first.write(|file| file.write_all(b"1")).unwrap();
    assert_eq!(names(folder.path()), [".enumera-notes", "one", "two"]);
}

#[test]
fn a_small_input_is_copied_and_a_change_to_a_large_one_is_seen() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let open = || Contents::of(File::open(&file).unwrap()).unwrap();
    fs::write(&file, "first").unwrap();
    let small = open();
    file.as_file().set_len(0).unwrap();
    assert_eq!((&small[..], mapped_file_has_changed()), (&b"first"[..], false));

    file.as_file().set_len(32 << 20).unwrap();
    let _large = open();
    assert!(!mapped_file_has_changed());
    fs::write(&file, "second").unwrap();
    assert!(mapped_file_has_changed());
}
