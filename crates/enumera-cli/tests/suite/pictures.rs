//! `show`, and `sample --svg`.

use enumera::{Model, Space};

use crate::harness::{Folder, sh};

fn chess960() -> Space {
    Model::built_in("chess960").unwrap().space().unwrap()
}

#[test]
fn show_takes_a_position_an_index_or_a_list() {
    let diagram = chess960().unrank(440u32).unwrap().diagram();
    assert_eq!(sh("enumera show chess960 RNBQKBNR").ok(), diagram);
    assert_eq!(sh("enumera show chess960 --index 440").ok(), diagram);
    let two = sh("enumera unrank chess960 440 440 | enumera show chess960 -").ok();
    assert_eq!(two, format!("{diagram}\n{diagram}"));
    assert_eq!(sh("enumera show chess960 RNBQKBNR --json").json()["board"]["d1"], "queen");
    sh("enumera show chess960").refused(2, &["POSITION"]);
    sh("enumera show chess960 RNBQKBNR --index 0").refused(2, &["--index"]);
    sh("enumera show chess960 --index 960").refused(1, &["960"]);
}

#[test]
fn a_picture_goes_to_a_file_which_a_refusal_leaves_alone() {
    let folder = Folder::new();
    let svg = chess960().unrank(440u32).unwrap().svg();
    assert_eq!(folder.sh("enumera show chess960 RNBQKBNR --svg a.svg").ok(), "");
    folder.sh("enumera show chess960 KRRBBNNQ --svg a.svg").refused(1, &["king_between_rooks"]);
    assert_eq!(folder.read("a.svg").unwrap(), svg);
    assert_eq!(sh("enumera show chess960 RNBQKBNR --svg -").ok(), svg);
    sh("enumera show chess960 RNBQKBNR --svg no/a.svg").refused(2, &["no/a.svg"]);
}

#[test]
fn a_sheet_has_the_samples_that_are_printed() {
    let folder = Folder::new();
    let sample = "enumera sample chess960 -n 6 --seed 2";
    assert_eq!(folder.sh(&format!("{sample} --svg a.svg")).ok(), sh(sample).ok());
    assert_eq!(
        folder.read("a.svg").unwrap(),
        enumera::svg_sheet(&chess960().sample(6, 2).unwrap())
    );
    sh("enumera sample chess960 -n 10001 --svg a.svg").refused(3, &["10,000"]);
}
