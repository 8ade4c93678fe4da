//! Random games on a numbered square, with cycles, stalling, and chances from even to very remote.

use crate::random_model::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Wins,
    Gains,
    Scores,
    Costs,
}

#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub kind: Kind,
    pub players: usize,
    pub has_chance: bool,
    /// The squares on which play goes on. Three more end it.
    pub squares: usize,
}

impl Shape {
    pub fn of(seed: u64, squares: usize) -> Shape {
        let kind =
            [Kind::Wins, Kind::Gains, Kind::Wins, Kind::Scores, Kind::Costs][seed as usize % 5];
        let players = if kind == Kind::Costs || (seed / 5).is_multiple_of(3) { 1 } else { 2 };
        Shape {
            kind,
            players,
            has_chance: kind == Kind::Wins || !(seed / 15).is_multiple_of(4),
            squares: squares / players,
        }
    }
}

pub fn generate(seed: u64, shape: Shape) -> String {
    let Shape { kind, players, has_chance, squares } = shape;
    let rng = &mut Rng::new(seed);
    let (remote, points_in) = (rng.pick(&[0, 20, 40, 60]), rng.pick(&[15, 40, 80]));
    let outcome = |rng: &mut Rng, may_end: bool| {
        let ends = may_end && rng.percent(35);
        let mut steps =
            format!("set(s, {})", if ends { squares + rng.below(3) } else { rng.below(squares) });
        match kind {
            Kind::Gains if may_end && rng.percent(points_in) => {
                steps += &format!(", gain({})", rng.between(-5, 5))
            }
            Kind::Costs => {
                steps += &format!(
                    ", cost({})",
                    if rng.percent(points_in) { rng.between(1, 9) } else { 0 }
                )
            }
            _ => {}
        }
        let again = if players == 2 && rng.percent(30) { ", again" } else { "" };
        // A remote exit makes a game mix slowly.
        let weight = if !ends && rng.percent(remote) {
            rng.pick(&[1_000, 1_000_000_007, 1i64 << 55])
        } else {
            rng.between(1, 4)
        };
        (weight, format!("[{steps}{again}]"))
    };
    let mut moves = String::new();
    for square in 0..squares {
        for number in 0..1 + rng.below(2) + usize::from(rng.percent(15)) {
            let (may_end, outcomes) =
                (rng.percent(70), if has_chance { 1 + rng.below(3) } else { 1 });
            let outcomes = Vec::from_iter((0..outcomes).map(|_| outcome(rng, may_end)));
            let step = match has_chance {
                true => format!(
                    "chance([{}])",
                    Vec::from_iter(
                        outcomes.iter().map(|(weight, steps)| format!("weight({weight}, {steps})"))
                    )
                    .join(", ")
                ),
                false => outcomes[0].1.clone(),
            };
            let marker = if kind == Kind::Gains { ", gain(0)" } else { "" };
            moves += &format!("m{square}_{number} = '[s == {square}, {step}{marker}]'\n");
        }
    }
    let scores = Vec::from_iter((0..3).map(|_| rng.between(-9, 9)));
    let ends = match kind {
        Kind::Wins | Kind::Costs => format!(
            "win = 's == {squares} or s == {}'\nloss = 's == {}'",
            squares + 2 * rng.below(2),
            squares + 1
        ),
        Kind::Gains => format!("over = 's >= {squares}'"),
        Kind::Scores if players == 1 => format!("score = '{scores:?}[s - {squares}]'"),
        Kind::Scores => format!("score = '{scores:?}[s - {squares}] if turn == me else 1'"),
    };
    let seats = match players {
        2 => "players = ['a', 'b']\nsymmetry.seats.cycles = [['a', 'b']]\nvars.turn = 'players'\n",
        _ => "",
    };
    let turn = if players == 2 { " and turn == a" } else { "" };
    format!(
        "{seats}vars.s = {{ min = 0, max = {} }}\n[moves]\n{moves}[play]\nstart_where = 's == 0{turn}'\n{ends}\n",
        squares + 2
    )
}
