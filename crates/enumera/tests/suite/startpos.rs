//! `enumera::startpos` beside the crate whose interface it has.

use chess_startpos_rs as peer;
use enumera::BigUint;
use enumera::startpos::chess::{self, Piece};
use enumera::startpos::{Constraint, CountOp, Problem, SquareColor, alternating};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

type Tree = Constraint<u8, u8>;

const OPS: [(CountOp, peer::CountOp); 6] = [
    (CountOp::Eq, peer::CountOp::Eq),
    (CountOp::NotEq, peer::CountOp::NotEq),
    (CountOp::Le, peer::CountOp::Le),
    (CountOp::Lt, peer::CountOp::Lt),
    (CountOp::Ge, peer::CountOp::Ge),
    (CountOp::Gt, peer::CountOp::Gt),
];

fn peer_tree(tree: &Tree) -> peer::Constraint<u8, u8> {
    use peer::Constraint as Theirs;
    let theirs = |op| OPS.iter().find(|pair| pair.0 == op).unwrap().1;
    match tree.clone() {
        Tree::Count { piece, op, value } => Theirs::Count { piece, op: theirs(op), value },
        Tree::CountOnColor { piece, color, op, value } => {
            Theirs::CountOnColor { piece, color, op: theirs(op), value }
        }
        Tree::At { piece, square } => Theirs::At { piece, square },
        Tree::NotAt { piece, square } => Theirs::NotAt { piece, square },
        Tree::Order(chain) => Theirs::Order(chain),
        Tree::Relative { lhs, rhs, op, offset } => {
            Theirs::Relative { lhs, rhs, op: theirs(op), offset }
        }
        Tree::And(parts) => Theirs::And(parts.iter().map(peer_tree).collect()),
        Tree::Or(parts) => Theirs::Or(parts.iter().map(peer_tree).collect()),
        Tree::Not(part) => Theirs::Not(Box::new(peer_tree(&part))),
        other => panic!("{other:?} has no counterpart"),
    }
}

fn peer_problem(problem: &Problem<u8, u8>) -> peer::Problem<u8, u8> {
    let Problem { num_squares, square_colors, pieces, constraint } = problem.clone();
    peer::Problem { num_squares, square_colors, pieces, constraint: peer_tree(&constraint) }
}

/// Now and then it names a piece, colour, square or instance that does not exist.
fn tree(squares: usize, pieces: Vec<u8>) -> impl Strategy<Value = Tree> {
    let piece = || prop_oneof![20 => select(pieces.clone()), 1 => 0..6u8];
    let number = |usual| prop_oneof![12 => 0..usual, 1 => 0..squares + 3];
    let op = || select(OPS.map(|pair| pair.0).to_vec());
    let instance = || (piece(), number(2));
    let leaf = prop_oneof![
        (piece(), op(), number(3)).prop_map(|(piece, op, value)| Tree::Count { piece, op, value }),
        (piece(), 0..3u8, op(), number(3))
            .prop_map(|(piece, color, op, value)| Tree::CountOnColor { piece, color, op, value }),
        (piece(), number(squares)).prop_map(|(piece, square)| Tree::At { piece, square }),
        (piece(), number(squares)).prop_map(|(piece, square)| Tree::NotAt { piece, square }),
        vec(instance(), 0..4).prop_map(Tree::Order),
        (instance(), instance(), op(), -3..4).prop_map(|(lhs, rhs, op, offset)| Tree::Relative {
            lhs,
            rhs,
            op,
            offset
        }),
    ];
    leaf.prop_recursive(4, 16, 3, |part| {
        prop_oneof![
            vec(part.clone(), 0..3).prop_map(Tree::And),
            vec(part.clone(), 0..4).prop_map(Tree::Or),
            part.prop_map(|part| Tree::Not(Box::new(part))),
        ]
    })
}

/// Some kinds, or all, have the count that they have in one random row.
fn problem() -> impl Strategy<Value = Problem<u8, u8>> {
    (1..7usize, vec(0..5u8, 1..5)).prop_flat_map(|(num_squares, pieces)| {
        let colors = prop_oneof![1 => Just(Vec::new()), 5 => vec(0..3u8, num_squares)];
        let row = vec(select(pieces.clone()), num_squares);
        let parts = (colors, row, select(vec![0, 1, 2, 5, 5]), tree(num_squares, pieces.clone()));
        parts.prop_map(move |(square_colors, row, counted, tree)| {
            let count = |&piece: &u8| exactly(piece, row.iter().filter(|&&p| p == piece).count());
            let counts = Tree::And(pieces.iter().take(counted).map(count).collect());
            let constraint = if counted == 0 { tree } else { Tree::And(vec![counts, tree]) };
            Problem { num_squares, square_colors, pieces: pieces.clone(), constraint }
        })
    })
}

fn exactly<P, C>(piece: P, value: usize) -> Constraint<P, C> {
    Constraint::Count { piece, op: CountOp::Eq, value }
}

/// The two crates' types differ, but print alike.
fn text(value: impl std::fmt::Debug) -> String {
    format!("{value:?}")
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(960),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn arrangements_are_the_peers(ours in problem(), seed: u64) {
        let expected: Vec<_> = peer_problem(&ours).iter().collect();
        prop_assert_eq!(ours.count(), expected.len() as u64);
        prop_assert_eq!(&ours.iter().collect::<Vec<_>>(), &expected);
        let compiled = ours.compile().unwrap();
        for (index, arrangement) in (0..).zip(&expected) {
            prop_assert_eq!(&compiled.at(index).unwrap(), arrangement);
            prop_assert_eq!(compiled.index_of(arrangement), Some(index));
        }
        prop_assert_eq!(ours.at(expected.len() as u64), None);
        prop_assert_eq!(ours.sample(seed), compiled.sample(seed));
        prop_assert!(ours.sample(seed).map_or(expected.is_empty(), |s| expected.contains(&s)));
    }

    #[test]
    fn constraints_behave_as_the_peers(ours in problem(), row in vec(0..5u8, 6)) {
        let theirs = peer_problem(&ours);
        prop_assert_eq!(text(ours.validate()), text(theirs.validate()));
        prop_assert_eq!(text(ours.constraint.simplify()), text(theirs.constraint.simplify()));
        prop_assert_eq!(
            text(ours.with_constraint(ours.constraint.clone())),
            text(theirs.with_constraint(theirs.constraint.clone()))
        );
        let row = &row[..ours.num_squares];
        let holds = theirs.constraint.evaluate(row, &theirs.square_colors);
        prop_assert_eq!(ours.constraint.evaluate(row, &ours.square_colors), holds);
        let is_solution = holds && row.iter().all(|piece| ours.pieces.contains(piece));
        prop_assert_eq!(ours.index_of(row).is_some(), is_solution);
    }

    #[cfg(feature = "serde")]
    #[test]
    fn json_is_the_peers(ours in problem()) {
        let theirs = peer_problem(&ours);
        let json = serde_json::to_string(&(&theirs, theirs.validate())).unwrap();
        prop_assert_eq!(&serde_json::to_string(&(&ours, ours.validate())).unwrap(), &json);
        type Read = (Problem<u8, u8>, Result<(), enumera::startpos::ValidationError>);
        let read: Read = serde_json::from_str(&json).unwrap();
        prop_assert_eq!(text(read), text((&ours, ours.validate())));
    }
}

#[test]
fn presets_are_the_peers() {
    let presets = [
        (chess::standard(), peer::chess::standard()),
        (chess::shuffle(), peer::chess::shuffle()),
        (chess::chess_2880(), peer::chess::chess_2880()),
        (chess::chess_960().into_problem(), peer::chess::chess_960().into_problem()),
    ];
    for (ours, theirs) in presets {
        assert_eq!(text(&ours), text(&theirs));
        assert_eq!(ours.count(), theirs.count());
        assert!(ours.iter().map(text).eq(theirs.iter().map(text)));
        #[cfg(feature = "serde")]
        assert_eq!(serde_json::to_string(&ours).unwrap(), serde_json::to_string(&theirs).unwrap());
    }
    assert_eq!(chess::STANDARD_BACK_RANK.map(|piece| piece.to_string()).concat(), "RNBQKBNR");
    assert!(('\0'..'é').all(|letter| chess::file::of(letter) == peer::chess::file::of(letter)));
}

#[test]
fn chess960_has_both_numberings() {
    let (ours, theirs) = (chess::chess_960(), peer::chess::chess_960());
    assert_eq!(ours.count(), 960);
    assert!((0..).map_while(|index| ours.at(index)).map(text).eq(theirs.iter().map(text)));
    assert!((0..=960).all(|id| text(ours.sp_id(id)) == text(theirs.sp_id(id))));
    for (rank, their_rank) in chess::shuffle().iter().zip(peer::chess::shuffle().iter()) {
        assert_eq!(ours.sp_id_of(&rank), theirs.sp_id_of(&their_rank));
    }
    assert_eq!(ours.sp_id_of(&chess::STANDARD_BACK_RANK[..7]), None);
    assert_eq!(ours.index_of(&chess::STANDARD_BACK_RANK), Some(440));
}

#[test]
fn samples_are_even() {
    let preset = chess::chess_960();
    let mut hits = [0i64; 960];
    for seed in 0..19_200 {
        hits[preset.index_of(&preset.sample(seed)).unwrap() as usize] += 1;
    }
    // Chi-square with 959 degrees of freedom has a standard deviation of 44.
    let chi_square = hits.iter().map(|hits| (hits - 20).pow(2)).sum::<i64>() / 20;
    assert!((780..1140).contains(&chi_square), "{chi_square}");
}

#[test]
fn the_builder_makes_what_the_peers_does() {
    macro_rules! built {
        ($module:path) => {{
            use $module::{Constraint, Problem};
            let start =
                || Problem::<u8, bool>::builder().piece(9).squares(3).pieces([2, 1]).piece(2);
            let at = |square| Constraint::At { piece: 1, square };
            text([
                start().try_build(),
                start().uniform_colors(true).constraint(at(0)).try_build(),
                start().colors_fn(|i| i > 0).constraint(at(0)).constraint(at(2)).try_build(),
                start().alternating_colors(true, false).try_build(),
                start().colors(vec![true]).try_build(),
                start().constraint(at(3)).try_build(),
            ])
        }};
    }
    assert_eq!(built!(enumera::startpos), built!(chess_startpos_rs));
}

#[test]
fn where_the_peer_contradicts_its_documentation_the_documentation_wins() {
    let no_squares = Problem::builder().piece(1).constraint(exactly(1, 0)).build();
    let too_few_colors = Problem::builder().squares(2).colors(vec![0]).piece(1).build();
    for problem in [no_squares, too_few_colors] {
        assert_eq!(peer_problem(&problem).count(), 1);
        assert_eq!((problem.count(), problem.iter().count()), (0, 0));
        assert_eq!((problem.at(0), problem.sample(0), problem.index_of(&[])), (None, None, None));
    }
}

#[test]
fn a_wide_back_rank_counts() {
    let army = [(Piece::King, 1), (Piece::Queen, 3), (Piece::Rook, 2), (Piece::Bishop, 4)];
    let counts = army.into_iter().chain([(Piece::Knight, 4)]).map(|(piece, n)| exactly(piece, n));
    let (piece, color) = (Piece::Bishop, SquareColor::Dark);
    let problem = Problem {
        num_squares: 14,
        square_colors: alternating(14, SquareColor::Dark, SquareColor::Light),
        constraint: Constraint::And(counts.collect()),
        ..chess::shuffle()
    }
    .with_constraint(Constraint::CountOnColor { piece, color, op: CountOp::Eq, value: 2 })
    .with_constraint(Constraint::Order(vec![
        (Piece::Rook, 0),
        (Piece::King, 0),
        (Piece::Rook, 1),
    ]));
    // Two bishops of 7 on each colour, then 3 queens of 10, then 4 knights of 7.
    assert_eq!(problem.count(), 21 * 21 * 120 * 35);
}

#[test]
fn counts_and_indices_go_beyond_u64() {
    let digits: Problem<u8> = Problem::builder().squares(30).pieces(0..10).build();
    let count = BigUint::from(10u8).pow(30);
    assert_eq!((digits.count(), digits.exact_count()), (u64::MAX, count.clone()));
    let spelled = format!("{:030}", u64::MAX).bytes().map(|digit| digit - b'0').collect();
    assert_eq!(digits.at(u64::MAX), Some(spelled));
    let (compiled, last) = (digits.compile().unwrap(), &count - 1u8);
    assert_eq!((compiled.exact_at(&last), compiled.exact_at(&count)), (Some(vec![9; 30]), None));
    assert_eq!(
        (compiled.exact_index_of(&[9; 30]), compiled.index_of(&[9; 30])),
        (Some(last), None)
    );
}

#[test]
fn extreme_numbers_do_not_overflow() {
    let free: Problem<u8, u8> = Problem::builder().squares(3).pieces([1, 2]).build();
    let (most, op) = (usize::MAX, CountOp::Gt);
    let count = |constraint| free.with_constraint(constraint).count();
    assert_eq!(count(Tree::And(vec![exactly(1, most), exactly(2, 4)])), 0);
    assert_eq!(count(Tree::Count { piece: 1, op: CountOp::Lt, value: most }), 8);
    assert_eq!(count(Tree::NotAt { piece: 1, square: most }), 8);
    assert_eq!(count(Tree::Order(vec![(1, most)])), 0);
    assert_eq!(count(Tree::Relative { lhs: (1, 0), rhs: (2, 0), op, offset: i32::MIN }), 6);
}

#[test]
fn problems_that_no_model_holds_are_searched() {
    let long = Problem::builder().squares(1100).pieces([2, 1]).constraint(exactly(1, 1));
    let long = long.constraint(exactly(2, 1099)).build();
    let mut deep: Problem<u8, u8> = Problem::builder().squares(5).pieces([2, 1, 3]).build();
    for level in 0..200 {
        let either = vec![deep.constraint, Tree::At { piece: 1, square: level % 4 }];
        let (piece, square) = (2 + level as u8 % 2, level % 5);
        deep.constraint = Tree::And(vec![Tree::Or(either), Tree::NotAt { piece, square }]);
    }
    for problem in [long, deep] {
        let expected: Vec<_> = peer_problem(&problem).iter().collect();
        assert!(problem.iter().eq(expected.iter().cloned()));
        assert_eq!(problem.at(7).as_ref(), Some(&expected[7]));
        assert_eq!(problem.index_of(&expected[7]), Some(7));
        assert!(expected.contains(&problem.sample(1).unwrap()));
    }
    let vast: Problem<u8> = Problem::builder().squares(5000).pieces([1, 2]).build();
    assert!(vast.compile().unwrap_err().to_string().contains("cells"));
}
