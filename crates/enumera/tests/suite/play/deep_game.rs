//! Small random games with long forced lines and many cycles: men walk about and wind a counter.
//!
//! Each keeps its mirror symmetry, and with two players the swap of the colours too.

use crate::random_model::Rng;

pub fn generate(seed: u64) -> String {
    let mut rng = Rng::new(seed);
    let has_two = rng.percent(80);
    let (files, ranks) = rng.pick(&[(4, 1), (5, 1), (2, 2), (3, 2)]);
    let (top, has_stone) = (rng.between(8, 13), files * ranks == 4 && rng.percent(50));
    let winds = Vec::from_iter((0..3).map(|_| rng.pick(&[-1, 0, 0, 1, 1, 1, 2])));
    let (mine, gait) = (if has_two { "me.man" } else { "man" }, rng.pick(&["W", "K", "WD", "R"]));
    let mut text = format!(
        "board = {{ files = {files}, ranks = {ranks} }}\n\
         pieces.man = {{ {} = 1, moves = '{gait}' }}\n\
         pieces.stone = {{ neutral = true, total = [0, {}] }}\n\
         vars.v = {{ min = 0, max = {top} }}\n\
         symmetry.mirror.board = 'mirror'\n\
         let.wind = 'lambda c: set(v, max(0, min({top}, v + {winds:?}[min(x(c) - 1, {files} - x(c))])))'\n",
        if has_two { "each" } else { "total" },
        i32::from(has_stone),
    );
    let mut extra = "[]".to_owned();
    if has_two {
        text += "players = ['red', 'blue']\nvars.turn = 'players'\n";
        text += "symmetry.colours.cycles = [['red', 'blue']]\n";
        if rng.percent(40) {
            extra = format!("again if v % 3 == {} else []", rng.below(3));
        }
    }
    text += &format!(
        "moves.walk = 'either([can_move({mine}, a, b), move(a, b), wind(b), {extra}] for a in board for b in board)'\n"
    );
    if has_stone {
        text += "moves.block = '[either(either(put(stone, c), take(stone, c)) for c in board), set(v, v + 1)]'\n";
    }
    if rng.percent(60) {
        text += &format!("moves.hurry = 'set(v, v + {})'\n", rng.between(1, 2));
    }
    let (at_top, other) =
        if has_two { rng.pick(&[("win", "loss"), ("loss", "win")]) } else { ("win", "loss") };
    text += &format!("play.{at_top} = 'v == {top}'\n");
    if rng.percent(60) {
        text += &format!("play.{other} = 'stuck and v < {top}'\n");
    }
    text + "play.start_where = 'v == 0 and not has(stone)'\n"
}
