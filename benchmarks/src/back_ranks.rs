//! `enumera::startpos` beside the crate `chess-startpos-rs`. Macros run the same code on both.

use std::hint::black_box;

use crate::Result;
use crate::timing::{Race, Round, ensure, race, timed, whole};

pub fn chess960_at() -> Result<Race> {
    let mut indices: Vec<u64> = (0..960).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut indices);
    let peer = chess_startpos_rs::chess::chess_960();
    let expected: Vec<_> = peer.iter().map(|rank| format!("{:?}", Some(rank))).collect();
    macro_rules! side {
        ($preset:expr) => {
            |round| {
                let preset = $preset;
                let ((), time) = timed(|| {
                    for &index in &indices {
                        let rank = black_box(preset.at(black_box(index)));
                        if round == Round::Check {
                            ensure(
                                format!("{rank:?}") == expected[index as usize],
                                "a wrong rank",
                            )?;
                        }
                    }
                    Ok(())
                })?;
                Ok(time / indices.len() as f64)
            }
        };
    }
    race(side!(enumera::startpos::chess::chess_960()), side!(&peer))
}

/// The rules of Chess960, with two archbishops and two chancellors more.
macro_rules! twelve_wide {
    ($module:path) => {{
        use $module::{Constraint, CountOp, Problem, SquareColor};
        let (op, color) = (CountOp::Eq, SquareColor::Dark);
        let mut builder =
            Problem::builder().squares(12).alternating_colors(color, SquareColor::Light);
        for (piece, value) in "KQRBNAC".chars().zip([1, 1, 2, 2, 2, 2, 2]) {
            builder = builder.piece(piece).constraint(Constraint::Count { piece, op, value });
        }
        builder
            .constraint(Constraint::CountOnColor { piece: 'B', color, op, value: 1 })
            .constraint(Constraint::Order(vec![('R', 0), ('K', 0), ('R', 1)]))
            .build()
    }};
}

pub fn count_12_wide() -> Result<Race> {
    // The bishops, the queen, and three pairs; rook, king and rook take what is left.
    let count = 6 * 6 * 10 * 36 * 21 * 10;
    let mut ours = whole(count, || Ok(twelve_wide!(enumera::startpos).count()));
    let uncached = |round| {
        push_out_of_cache();
        ours(round)
    };
    race(uncached, whole(count, || Ok(twelve_wide!(chess_startpos_rs).count())))
}

/// `Problem::count` remembers the last few problems.
fn push_out_of_cache() {
    for squares in 1..=32 {
        let problem = enumera::startpos::Problem::<char>::builder().squares(squares).piece('K');
        black_box(problem.build().count());
    }
}
