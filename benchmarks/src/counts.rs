//! Counting from the text of a model, beside building a BDD with the crate `biodivine-lib-bdd`.
//!
//! The BDD has one variable for each piece on each cell, in cell order. Local rules are joined
//! from the last cell back, which keeps the diagrams in between small.

use biodivine_lib_bdd::{Bdd, BddVariable, BddVariableSet};
use enumera::{BigUint, Model};

use crate::Result;
use crate::timing::{Race, race, whole};

const KINGS: &str = r#"
board = { files = 8, ranks = 8 }
pieces.king = { total = 16, moves = "K" }
rules.peace = "not attacks(king, king)"
"#;

fn count(
    expected: u64,
    ours: impl Fn() -> enumera::Result<Model>,
    peer: fn() -> Bdd,
) -> Result<Race> {
    race(
        whole(BigUint::from(expected), || Ok(ours()?.space()?.count()?)),
        whole(BigUint::from(expected), || Ok(peer().exact_cardinality())),
    )
}

pub fn tinyhouse() -> Result<Race> {
    count(27_047_657_376_672, || Model::built_in("tinyhouse"), tinyhouse_bdd)
}

pub fn kings() -> Result<Race> {
    count(281_571, || Ok(Model::from_toml(KINGS)), kings_bdd)
}

pub fn queens() -> Result<Race> {
    count(724, || Ok(Model::built_in("queens")?.set("n", 10)), queens_bdd)
}

fn all(set: &BddVariableSet, parts: impl IntoIterator<Item = Bdd>) -> Bdd {
    parts.into_iter().fold(set.mk_true(), |all, part| all.and(&part))
}

/// A piece on `cell` keeps every cell of `others` vacant.
fn excludes(set: &BddVariableSet, cell: BddVariable, others: &[BddVariable]) -> Bdd {
    set.mk_var(cell).imp(&set.mk_sat_exactly_k(0, others))
}

fn tinyhouse_bdd() -> Bdd {
    // Sixteen pieces on sixteen cells, then eight counts in hand in unary, then the turn.
    let set = BddVariableSet::new_anonymous(16 * 16 + 8 * 2 + 1);
    let variables = set.variables();
    let (board, hands) = variables[..16 * 16 + 8 * 2].split_at(16 * 16);
    let on_board = |pieces: std::ops::Range<usize>| -> Vec<_> {
        board.chunks(16).flat_map(|cell| &cell[pieces.clone()]).copied().collect()
    };
    let unary = hands.chunks(2).map(|count| set.mk_var(count[1]).imp(&set.mk_var(count[0])));
    let cells = board.chunks(16).enumerate().map(|(number, cell)| {
        let pawns = if (4..12).contains(&number) { &[] } else { &cell[8..10] };
        set.mk_sat_up_to_k(1, cell).and(&set.mk_sat_exactly_k(0, pawns))
    });
    let kings = [0..1, 1..2].map(|king| set.mk_sat_exactly_k(1, &on_board(king)));
    let families = [2..4, 4..6, 6..8, 8..16].into_iter().zip(hands.chunks(4));
    let supplies =
        families.map(|(pieces, hand)| set.mk_sat_exactly_k(2, &[&on_board(pieces), hand].concat()));
    all(&set, cells.chain(unary).rev().chain(kings).chain(supplies))
}

/// The later cells of an `n` by `n` board that are a `(files, ranks)` step away which `attacks`.
fn attacked(
    cells: &[BddVariable],
    n: usize,
    from: usize,
    attacks: fn(usize, usize) -> bool,
) -> Vec<BddVariable> {
    let later =
        (from + 1..n * n).filter(|to| attacks((to % n).abs_diff(from % n), to / n - from / n));
    later.map(|to| cells[to]).collect()
}

fn kings_bdd() -> Bdd {
    let set = BddVariableSet::new_anonymous(64);
    let cells = set.variables();
    let peace =
        |cell| excludes(&set, cells[cell], &attacked(&cells, 8, cell, |x, y| x.max(y) == 1));
    all(&set, (0..64).rev().map(peace)).and(&set.mk_sat_exactly_k(16, &cells))
}

fn queens_bdd() -> Bdd {
    let set = BddVariableSet::new_anonymous(100);
    let cells = set.variables();
    let peace =
        |cell| excludes(&set, cells[cell], &attacked(&cells, 10, cell, |x, y| x == 0 || x == y));
    let rank = |rank: usize| {
        let own = 10 * rank..10 * rank + 10;
        all(&set, own.clone().map(peace)).and(&set.mk_sat_exactly_k(1, &cells[own]))
    };
    all(&set, (0..10).rev().map(rank))
}
