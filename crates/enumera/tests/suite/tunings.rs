//! The mixes of switches that the tests run. Each changes several that have nothing to do with one
//! another, so that few runs reach every path.

pub use enumera::tuning::{Blocks, Tuning};
use enumera::tuning::{Method, Pace, Readers, Rival, Strategy};

pub const DEFAULT: Tuning = Tuning::DEFAULT;

/// These change the order of the index, and counts follow the same plan.
pub const SITES: Tuning = ordered(Strategy::Sites, Pace::EAGER);
pub const POOLS_BY_PIECE: Tuning = ordered(Strategy::PoolsByPiece, Pace::USUAL);
pub const POOLS_BY_REGION: Tuning = ordered(Strategy::PoolsByRegion, Pace::RESTLESS);
pub const SITES_THEN_POOLS: Tuning = ordered(Strategy::SitesThenPools, Pace::EAGER);
pub const LOCATE: Tuning = ordered(Strategy::Locate, Pace::RESTLESS);

/// The rest keep the order.
pub const PORTABLE: Tuning =
    Tuning { uses_instructions: false, lists_moves: false, pace: Pace::EAGER, ..DEFAULT };
pub const WITHOUT_AVX512: Tuning = Tuning { uses_avx512: false, ..DEFAULT };
/// The slow twin of every short cut.
pub const PLAIN: Tuning = Tuning {
    readers: Readers::Plain("those are switched off"),
    lists_tilings: false,
    compiles_moves: false,
    lists_moves: false,
    ..where_it_applies(Method::SiteBySite, Pace::RESTLESS)
};
pub const SPARSE: Tuning = Tuning {
    readers: Readers::OnlySparse,
    ..where_it_applies(Method::Deferring { is_last: false }, Pace::USUAL)
};
pub const WIDE_SPARSE: Tuning = Tuning {
    readers: Readers::OnlyWideSparse,
    uses_instructions: false,
    ..where_it_applies(Method::Deferring { is_last: true }, Pace::EAGER)
};
pub const KEYED: Tuning = Tuning { solves_by_keys: true, ..DEFAULT };
pub const WHOLE_LINES: Tuning = where_it_applies(Method::WholeLines, Pace::EAGER);
pub const REVERSED: Tuning = where_it_applies(Method::Reversed, Pace::EAGER);
pub const SIDE_BY_SIDE: Tuning = where_it_applies(Method::SideBySide, Pace::EAGER);
pub const CASES: Tuning = where_it_applies(Method::Cases, Pace::EAGER);

/// The plans that are no diagram, where they apply.
pub const RIVALS: [Tuning; 6] = [
    rival(Rival::Enumeration),
    rival(Rival::Evaluation),
    rival(Rival::Listing),
    rival(Rival::Convolution),
    rival(Rival::PowersOfCopies),
    rival(Rival::PowersOfCounts),
];

/// Every mix that bears on an index.
pub const ALL: [Tuning; 10] = [
    DEFAULT,
    SITES,
    POOLS_BY_PIECE,
    POOLS_BY_REGION,
    SITES_THEN_POOLS,
    LOCATE,
    PORTABLE,
    PLAIN,
    SPARSE,
    WIDE_SPARSE,
];

/// Each product has two numbers, of which the odd one keeps few counts in an index.
pub fn product(nth: u8) -> Tuning {
    let pace = if nth % 2 == 1 { Pace::RESTLESS } else { Pace::EAGER };
    where_it_applies(Method::Product(usize::from(nth / 2)), pace)
}

pub fn opening(nth: u8) -> Tuning {
    let method = if nth % 2 == 1 { Method::ScanOpening } else { Method::OrbitOpening };
    where_it_applies(method, Pace::EAGER)
}

/// The same, but it is an error where the method does not apply.
pub fn strictly(tuning: Tuning) -> Tuning {
    Tuning { may_fall_back: false, ..tuning }
}

const fn rival(rival: Rival) -> Tuning {
    Tuning { rival: Some(rival), may_fall_back: true, ..DEFAULT }
}

const fn ordered(strategy: Strategy, pace: Pace) -> Tuning {
    Tuning { strategy, method: Some(Method::Ordered(strategy)), pace, ..DEFAULT }
}

/// A random model brings many problems, such as one for each term of Burnside's sum, and no method
/// suits them all.
const fn where_it_applies(method: Method, pace: Pace) -> Tuning {
    Tuning { method: Some(method), may_fall_back: true, pace, ..DEFAULT }
}
