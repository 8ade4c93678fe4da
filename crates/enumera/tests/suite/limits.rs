//! Work that passes a limit ends with the cause, and work below the limits simply gets done.

use std::time::Duration;

use enumera::{BigUint, ErrorKind, Limits, Model};

use crate::cases::{indices, round_trip};

fn legal_chess(limits: Limits) -> Model {
    Model::built_in("chess").unwrap().require("legal").limits(limits)
}

fn assert_indexes(model: Model, count: BigUint) {
    let space = model.space().unwrap();
    assert_eq!(space.count().unwrap(), count);
    round_trip(&space, &indices(&count)[..10], "a large space");
}

fn binomial(n: u32, k: u32) -> BigUint {
    (0..k).fold(1u32.into(), |ways: BigUint, done| ways * (n - done) / (done + 1))
}

#[test]
fn running_out_of_memory_names_the_rule() {
    let space = legal_chess(Limits::default().max_memory(16 << 20)).space().unwrap();
    let error = space.count().unwrap_err();
    assert_eq!((error.kind(), error.rule()), (ErrorKind::Limit, Some("legal")), "{error}");
    assert!(error.to_string().contains("16 MiB"), "{error}");
}

#[test]
fn a_timeout_and_a_watcher_stop_the_compiler() {
    let kind = |limits| legal_chess(limits).space().and_then(|s| s.count()).unwrap_err().kind();
    assert_eq!(kind(Limits::default().timeout(Duration::from_millis(50))), ErrorKind::Limit);
    assert_eq!(kind(Limits::default().on_progress(|_| false)), ErrorKind::Interrupted);
}

#[test]
fn a_long_necklace_counts_and_samples_without_an_index() {
    let space = Model::built_in("necklace").unwrap().set("n", 61).up_to("rotate").space().unwrap();
    // With a prime number of beads, only the two plain necklaces have a symmetry.
    assert_eq!(space.count().unwrap(), (((1u64 << 61) - 2) / 61 + 2).into());
    let sample = space.sample(1, 1).unwrap().remove(0);
    let canonical = space.canonical(&sample).unwrap();
    assert_eq!((&canonical.position, canonical.class_size), (&sample, 61));
    for error in [space.rank(&sample).unwrap_err(), space.unrank(0u32).unwrap_err()] {
        assert!(
            error.kind() == ErrorKind::Limit && error.to_string().contains("`sample`"),
            "{error}"
        );
    }
}

#[test]
fn a_huge_group_is_refused() {
    let names: Vec<_> = (0..12).map(|number| format!("c{number}")).collect();
    let text =
        format!("board.cells = {names:?}\npieces.a = {{}}\nsymmetry.s.interchange = {names:?}");
    let error = Model::from_toml(&text).up_to("s").space().unwrap_err();
    assert!(error.kind() == ErrorKind::Limit && error.to_string().contains("1,000,000"), "{error}");
}

#[test]
fn a_go_board_counts_three_to_the_361() {
    let text =
        "players = ['black', 'white']\nboard = { files = 19, ranks = 19 }\npieces.stone = {}";
    assert_indexes(Model::from_toml(text), BigUint::from(3u32).pow(361));
}

#[test]
fn as_many_pieces_as_cells_count_a_factorial() {
    let pieces: String = (0..1024).map(|piece| format!("pieces.p{piece}.total = 1\n")).collect();
    let model = Model::from_toml(&format!("board = {{ files = 32, ranks = 32 }}\n{pieces}"));
    assert_eq!(model.space().unwrap().count(), Ok((1..=1024u32).map(BigUint::from).product()));
}

#[test]
fn a_sum_of_20000_terms_compiles() {
    let terms: Vec<_> =
        (0..20_000).map(|term| format!("has(stone, board[{}])", term % 40)).collect();
    let model = Model::from_toml("board = { files = 8, ranks = 5 }\npieces.stone = {}");
    assert_indexes(model.require(&format!("{} == 3500", terms.join(" + "))), binomial(40, 7));
}

#[test]
fn large_piles_and_wide_vars_index() {
    let piles =
        |total| Model::from_toml(&format!("piles.p.number = 5\npieces.chip.total = {total}"));
    assert_indexes(piles(500), binomial(504, 4));
    assert_indexes(piles(2000), binomial(2004, 4));
    let var = Model::from_toml("vars.v = { min = '-10 ** 15', max = '10 ** 15' }");
    assert_indexes(var.require("v >= 7"), (10u64.pow(15) - 6).into());
}
