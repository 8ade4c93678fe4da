//! Small random games that between them use every step, term and key of play.
//!
//! Expressions are written in a lambda of `s`, which mirrors every cell when it is 1. A careful
//! game has both, and so keeps its mirror symmetry.

use crate::random_model::Rng;

struct GameWriter {
    rng: Rng,
    players: usize,
    /// Whether a var passes the turn.
    has_turn_var: bool,
    /// Whether `me` and `can` may be used.
    is_in_play: bool,
    /// Whether `v` is a clock that most moves advance and none sets back, which makes for forced lines.
    has_clock: bool,
    files: i64,
    ranks: i64,
}

pub fn generate(seed: u64) -> String {
    let mut rng = Rng::new(seed);
    let (players, (files, ranks)) =
        (rng.pick(&[0, 1, 2, 2, 2, 2, 2, 3]), rng.pick(&[(2, 2), (3, 1), (4, 1), (3, 1)]));
    let has_turn_var = players > 0 && rng.percent(80);
    let has_clock = rng.percent(35);
    let mut writer =
        GameWriter { rng, players, has_turn_var, has_clock, is_in_play: false, files, ranks };
    writer.model()
}

impl GameWriter {
    fn model(&mut self) -> String {
        let sides = if self.rng.percent(85) { "[0, 1]" } else { "[0]" };
        let (files, ranks, owned) =
            (self.files, self.ranks, if self.players > 0 { "each" } else { "total" });
        let last = if self.has_clock { 3 } else { 1 };
        let gait = self.rng.pick(
            &["K", "W", "R", "mWcF", "mRcpR", "nD", "gR", "sWD"]
                [..if self.players > 2 { 7 } else { 8 }],
        );
        let mut text = format!(
            "players = {:?}\nboard = {{ files = {files}, ranks = {ranks} }}\npiles.hand = {{}}\n\
             pieces.man = {{ {owned} = [0, {}], moves = '{gait}' }}\n\
             pieces.stone = {{ neutral = true, total = {}, on = '{} | hand' }}\n\
             pieces.card = {{ neutral = true, total = [0, 1], on = 'hand' }}\n\
             symmetry.mirror.board = 'mirror'\n\
             let.at = 'lambda s, x, y: cell({files} + 1 - x if s == 1 else x, y)'\n\
             vars.v = {{ min = -1, max = {last} }}\nvars.phase = ['early', 'late']\n",
            &["red", "blue", "green"][..self.players],
            if self.players > 1 { 1 } else { 2 },
            self.rng.pick(&["[0, 2]", "1", "[0, 1]"]),
            self.rng.pick(&["board", "board", "rank(1)"]),
        );
        if self.has_turn_var {
            text += "vars.turn = 'players'\n";
        }
        if self.rng.percent(30) {
            let least = self.rng.between(-1, 1);
            let (own, other) =
                (self.pieces(), self.rng.pick(&["0", "count(stone, hand)", "count(man)"]));
            let most = least + self.rng.between(1, 2);
            text += &format!("rules.supply = '{least} <= count({own}) - {other} <= {most}'\n");
        }
        if self.rng.percent(40) {
            text += &format!(
                "rules.rule = \"all({} or {} for s in [0, 1])\"\n",
                self.condition(1),
                self.condition(1)
            );
        }
        let start = format!(
            "play.start_where = \"v == 0 and phase == 'early' and {}\"\n",
            self.rng.pick(&["not has(man)", "count(man) == 1", "has(man, a1)"])
        );
        self.is_in_play = true;
        for entry in 0..self.rng.between(2, 4) {
            let ticks = self.has_clock && (entry < 2 || self.rng.percent(50));
            let tick = if ticks { "set(v, v + 1)" } else { "[]" };
            text += &format!(
                "moves.move{entry} = \"either([{}, {tick}] for s in {sides} for c in board)\"\n",
                self.step(3)
            );
        }
        text += &start;
        if self.players > 1 && !self.has_turn_var {
            text += &format!("play.turn = '(count(pieces, board) + v) % {}'\n", self.players);
        }
        if self.rng.percent(25) {
            text += &format!(
                "play.where = \"not has(man) or all({} or {} for s in {sides})\"\n",
                self.condition(1),
                self.condition(0)
            );
        }
        for key in ["win", "loss", "draw"] {
            if self.rng.percent(if key == "draw" { 25 } else { 75 }) {
                let stuck =
                    self.rng.pick(&["", "", "", "stuck or ", "stuck and ", "not stuck and "]);
                let when = match self.has_clock {
                    true => format!("v >= {}", self.rng.between(2, 3)),
                    false => format!("v != 0 and {}", self.condition(0)),
                };
                text += &format!(
                    "play.{key} = \"{stuck}any({when} and {} for s in {sides})\"\n",
                    self.condition(2)
                );
            }
        }
        text
    }

    fn cell(&mut self) -> String {
        format!("at(s, {}, {})", self.rng.between(1, self.files), self.rng.between(1, self.ranks))
    }

    fn cells(&mut self) -> String {
        match self.rng.below(4) {
            0 => "board".into(),
            1 => format!("{} | {}", self.cell(), self.cell()),
            _ => self.cell(),
        }
    }

    fn own_man(&self) -> &'static str {
        match (self.players, self.is_in_play) {
            (0, _) => "man",
            (_, true) => "me.man",
            _ => "red.man",
        }
    }

    fn pieces(&mut self) -> &'static str {
        let theirs = if self.players > 1 && self.is_in_play { "you" } else { "base(stone)" };
        self.rng.pick(&["man", "stone", "pieces", self.own_man(), theirs])
    }

    fn number(&mut self, depth: u32) -> String {
        let (kind, below) =
            (self.rng.below(if depth == 0 { 5 } else { 13 }), depth.saturating_sub(1));
        let divisor = self.rng.pick(&[2, 3, -2, 5]);
        match kind {
            0 => self.rng.between(-1, 2).to_string(),
            1 => "v".into(),
            2 => format!("count({}, hand)", self.rng.pick(&["stone", "card", "pieces"])),
            3 => format!("count({} | empty, {})", self.pieces(), self.cells()),
            4 => format!("count({}, {})", self.pieces(), self.cells()),
            5 => format!("({} - {})", self.number(below), self.number(below)),
            6 => format!("(3 * {} + {})", self.number(below), self.number(below)),
            7 => format!("({} * {})", self.number(below), self.number(below)),
            8 => format!("({} // {divisor})", self.number(below)),
            9 => format!("({} % {divisor})", self.number(below)),
            10 => format!(
                "{}({}, {})",
                self.rng.pick(&["min", "max"]),
                self.number(below),
                self.number(below)
            ),
            11 => format!("abs({})", self.number(below)),
            _ => format!(
                "({} if {} else {})",
                self.number(below),
                self.condition(below),
                self.number(below)
            ),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        let below = depth.saturating_sub(1);
        match self.rng.below(if depth == 0 { 5 } else { 11 }) {
            0 => format!("has({}, {})", self.pieces(), self.cells()),
            1 => format!("has(empty, {})", self.cell()),
            2 => format!("phase {} 'late'", self.rng.pick(&["==", "!="])),
            3 => format!(
                "{} {} {}",
                self.number(0),
                self.rng.pick(&["<=", "!=", ">="]),
                self.number(0)
            ),
            4 => format!(
                "not attacks({}, {})",
                self.own_man(),
                if self.rng.percent(50) { self.cell() } else { self.pieces().into() }
            ),
            5 => format!(
                "({} {} {})",
                self.condition(below),
                self.rng.pick(&["and", "or"]),
                self.condition(below)
            ),
            6 if self.is_in_play => format!(
                "{}can([{} for c in {}])",
                self.rng.pick(&["", "not "]),
                self.step(below),
                self.cell()
            ),
            7 if self.is_in_play && self.rng.percent(30) => {
                format!("pos({}, {}) < {}", self.pieces(), self.rng.below(2), self.rng.below(4))
            }
            _ => format!(
                "{} {} {}",
                self.number(depth),
                self.rng.pick(&["<", "<=", "==", "!=", ">"]),
                self.number(below)
            ),
        }
    }

    fn step(&mut self, depth: u32) -> String {
        let below = depth.saturating_sub(1);
        match self.rng.between(if depth == 3 { 11 } else { 0 }, if depth == 0 { 11 } else { 18 }) {
            0 => format!("put({}, c)", self.own_man()),
            1 => format!(
                "take({}, {})",
                self.pieces(),
                if self.rng.percent(80) { "c".into() } else { self.cells() }
            ),
            2 => format!("move(c, {})", self.cell()),
            3 => format!(
                "either([can_move({}, c, b), move(c, b)] for b in board)",
                self.pieces_that_move()
            ),
            4 => format!(
                "either([can_capture({}, c, b), take(pieces, b), move(c, b)] for b in board)",
                self.pieces_that_move()
            ),
            5 => self
                .rng
                .pick(&[
                    "[take(stone, hand), put(stone, c)]",
                    "[take(stone, c), put(stone, hand)]",
                    "either(put(card, hand), take(card, hand))",
                    "put(stone, c)",
                    "take(stone, hand, 2)",
                    "put(stone, hand, v)",
                ])
                .into(),
            6 => format!(
                "cycle([at(s, 1, 1), at(s, 2, 1), {}])",
                if self.ranks > 1 { "at(s, 1, 2)" } else { "at(s, 3, 1)" }
            ),
            7 | 8 if self.has_clock => "either([], set(v, v + 1))".into(),
            11 if self.has_clock => format!("either(put({0}, c), take({0}, c))", self.own_man()),
            7 => format!(
                "set(v, {})",
                self.rng.pick(&[
                    "v + 1",
                    "v - 1",
                    "-v",
                    "v + 2",
                    "v - 2",
                    "1",
                    "0",
                    "v + count(stone, hand)"
                ])
            ),
            8 => format!("set(v, {})", self.number(1)),
            9 => format!("set(phase, '{}')", self.rng.pick(&["early", "late"])),
            10 if self.has_turn_var => "again".into(),
            10 => self.condition(below),
            11 => format!("[put({}, c), set(v, {})]", self.own_man(), self.rng.between(-1, 1)),
            12 => format!("[{}, {}]", self.condition(below), self.step(below)),
            13 | 14 => format!("either({}, {})", self.step(below), self.step(below)),
            15 => format!(
                "({} if {} else {})",
                self.step(below),
                self.condition(below),
                self.step(below)
            ),
            16 if depth == 3 => {
                // Enough choices in a row for the circuit to merge them.
                let (first, second) = (self.step(0), self.step(0));
                format!(
                    "[[{first} if can({first}) else [], either(take(stone, c), [not has(stone, c), {second}], [has(man, c)])] for c in board]"
                )
            }
            _ => format!("[{}, {}]", self.step(below), self.step(below)),
        }
    }

    fn pieces_that_move(&mut self) -> &'static str {
        self.rng.pick(&["man", self.own_man()])
    }
}
