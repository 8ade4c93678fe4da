//! The pieces of chess and the usual ways to shuffle them. Square 0 is a1.

use std::fmt;
use std::sync::LazyLock;

use super::compiled::within_limits;
use super::{CompiledProblem, Constraint, CountOp, Problem, SquareColor, alternating};

use Piece::{Bishop, King, Knight, Queen, Rook};

/// A piece that starts on the back rank. It displays as its letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Piece {
    /// `K`
    King,
    /// `Q`
    Queen,
    /// `R`
    Rook,
    /// `B`
    Bishop,
    /// `N`
    Knight,
}

impl Piece {
    pub(super) fn letter(self) -> u8 {
        b"KQRBN"[self as usize]
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", char::from(self.letter()))
    }
}

/// The back rank of orthodox chess, from a1 to h1.
pub const STANDARD_BACK_RANK: [Piece; 8] =
    [Rook, Knight, Bishop, Queen, King, Bishop, Knight, Rook];

/// The squares of the back rank by their letters.
pub mod file {
    /// a1.
    pub const A: usize = 0;
    /// b1.
    pub const B: usize = 1;
    /// c1.
    pub const C: usize = 2;
    /// d1.
    pub const D: usize = 3;
    /// e1.
    pub const E: usize = 4;
    /// f1.
    pub const F: usize = 5;
    /// g1.
    pub const G: usize = 6;
    /// h1.
    pub const H: usize = 7;

    /// The square on a file from `a` to `h`, in either case.
    pub fn of(letter: char) -> Option<usize> {
        "abcdefgh".find(letter.to_ascii_lowercase())
    }
}

/// The colours from a1, which is dark, to h1.
pub fn back_rank_colors() -> Vec<SquareColor> {
    alternating(8, SquareColor::Dark, SquareColor::Light)
}

/// The orthodox back rank alone.
pub fn standard() -> Problem<Piece> {
    let places = STANDARD_BACK_RANK.into_iter().enumerate();
    back_ranks(places.map(|(square, piece)| Constraint::At { piece, square }))
}

/// All 5,040 orders of the eight pieces.
pub fn shuffle() -> Problem<Piece> {
    back_ranks([])
}

/// The 2,880 orders with a bishop on each colour.
pub fn chess_2880() -> Problem<Piece> {
    let one_bishop =
        |color| Constraint::CountOnColor { piece: Bishop, color, op: CountOp::Eq, value: 1 };
    back_ranks([SquareColor::Light, SquareColor::Dark].map(one_bishop))
}

/// The 960 orders with a bishop on each colour and the king between the rooks.
pub fn chess_960() -> Chess960Problem {
    Chess960Problem(())
}

fn back_ranks(rules: impl IntoIterator<Item = Constraint<Piece>>) -> Problem<Piece> {
    let army = [(King, 1), (Queen, 1), (Rook, 2), (Bishop, 2), (Knight, 2)];
    let counts = army.map(|(piece, value)| Constraint::Count { piece, op: CountOp::Eq, value });
    Problem {
        num_squares: 8,
        square_colors: back_rank_colors(),
        pieces: army.map(|(piece, _)| piece).into(),
        constraint: Constraint::And(counts.into_iter().chain(rules).collect()),
    }
}

static CHESS_960: LazyLock<CompiledProblem<Piece>> =
    LazyLock::new(|| within_limits(chess_960().into_problem().compile()));

/// Chess960, compiled once for the whole program.
///
/// It has two numberings. [`at`](Self::at) is lexicographic, as for any [`Problem`], and
/// [`sp_id`](Self::sp_id) is the standard one that other chess programs use.
#[derive(Clone, Debug)]
pub struct Chess960Problem(());

impl Chess960Problem {
    /// How many back ranks there are.
    pub const COUNT: u32 = 960;

    /// How many back ranks there are.
    pub fn count(&self) -> u64 {
        CHESS_960.count()
    }

    /// The back ranks in lexicographic order.
    pub fn iter(&self) -> impl Iterator<Item = Vec<Piece>> + '_ {
        CHESS_960.iter()
    }

    /// The back rank with this lexicographic index, if it is below 960.
    pub fn at(&self, index: u64) -> Option<Vec<Piece>> {
        CHESS_960.at(index)
    }

    /// The lexicographic index of a back rank, if it is one of Chess960.
    pub fn index_of(&self, arrangement: &[Piece]) -> Option<u64> {
        CHESS_960.index_of(arrangement)
    }

    /// An exactly uniform back rank, which the seed fixes.
    pub fn sample(&self, seed: u64) -> Vec<Piece> {
        CHESS_960.sample(seed).expect("Chess960 has back ranks")
    }

    /// The back rank with this standard number, if it is below 960. The orthodox one is 518.
    pub fn sp_id(&self, id: u32) -> Option<Vec<Piece>> {
        (id < Self::COUNT).then(|| with_standard_number(id as usize))
    }

    /// The standard number of a back rank, if it is one of Chess960.
    pub fn sp_id_of(&self, arrangement: &[Piece]) -> Option<u32> {
        static IN_INDEX_ORDER: LazyLock<Vec<u32>> = LazyLock::new(|| {
            let mut ids: Vec<_> = (0..Chess960Problem::COUNT).collect();
            ids.sort_by_cached_key(|&id| with_standard_number(id as usize));
            ids
        });
        Some(IN_INDEX_ORDER[self.index_of(arrangement)? as usize])
    }

    /// The plain problem, in which `c` must hold too.
    pub fn with_constraint(&self, c: Constraint<Piece>) -> Problem<Piece> {
        self.clone().into_problem().with_constraint(c)
    }

    /// The plain problem.
    pub fn into_problem(self) -> Problem<Piece> {
        chess_2880().with_constraint(Constraint::Order(vec![(Rook, 0), (King, 0), (Rook, 1)]))
    }
}

/// The digits of the number, from the highest, slip pieces in among rook, king and rook: the
/// knights in 10 ways, the queen in 6, and each bishop in 4.
pub(super) fn with_standard_number(id: usize) -> Vec<Piece> {
    let (knights, queen, dark, light) = (id / 96, id / 16 % 6, id / 4 % 4 * 2, id % 4 * 2 + 1);
    let mut pairs = (0..5).flat_map(|left| (left + 1..5).map(move |right| (left, right)));
    let (left, right) = pairs.nth(knights).expect("a number below 960");
    let mut rank = vec![Rook, King, Rook];
    rank.insert(left, Knight);
    rank.insert(right, Knight);
    rank.insert(queen, Queen);
    rank.insert(dark.min(light), Bishop);
    rank.insert(dark.max(light), Bishop);
    rank
}
