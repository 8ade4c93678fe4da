//! Searches from the model's text to the value, timed once each, beside a search by hand.

use enumera::{BestOptions, Limits, Model, Verdict};

use crate::timing::{duration, ensure, timed};
use crate::{Result, games_by_hand};

const MOST_RATIO: f64 = 3.0;
const MOST_ON_TWO_THREADS: f64 = 0.65;

type ByHand = fn(u32, u32) -> (i32, f64);

pub fn beside_hand_written() -> Result<()> {
    let file = |name: &str| {
        Model::load(format!(
            "{}/../crates/enumera-cli/tests/data/search/{name}.toml",
            env!("CARGO_MANIFEST_DIR")
        ))
    };
    let (board, pits) = (["width", "height"], ["pits", "seeds"]);
    let games: [(_, _, _, _, ByHand); 5] = [
        (
            "connect-four",
            Model::built_in("connect-four")?,
            board,
            [7, 4],
            games_by_hand::connect_four,
        ),
        ("domineering", file("domineering")?, board, [7, 6], games_by_hand::domineering),
        ("breakthrough", file("breakthrough")?, board, [3, 7], games_by_hand::breakthrough),
        ("kalah", Model::built_in("kalah")?.score("score(me)"), pits, [5, 3], games_by_hand::kalah),
        (
            "othello",
            file("othello-board")?.score("count(me)"),
            board,
            [6, 4],
            games_by_hand::othello,
        ),
    ];
    println!(
        "{:20}{:>11}{:>11}{:>7}{:>7}{:>13}{:>7}{:>7}",
        "Search", "ours", "by hand", "ratio", "target", "two threads", "ratio", "target"
    );
    for (name, model, [first, second], [a, b], by_hand) in games {
        let model = model.set(first, i64::from(a)).set(second, i64::from(b));
        let (expected, peer) = by_hand(a, b);
        let ((value, one), (other, two)) = (search(&model, 1)?, search(&model, 2)?);
        ensure(value == Some(expected.into()) && other == value, "the searches disagree")?;
        let (name, [ratio, gain]) = (format!("{name} {a}x{b}"), [one / peer, two / one]);
        let [one, peer, two] = [one, peer, two].map(duration);
        println!(
            "{name:20}{one:>11}{peer:>11}{ratio:>7.2}{MOST_RATIO:>7}{two:>13}{gain:>7.2}{MOST_ON_TWO_THREADS:>7}"
        );
    }
    Ok(())
}

/// The points, or 1, 0 and -1 for a win, a draw and a loss.
fn search(model: &Model, threads: usize) -> Result<(Option<i64>, f64)> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let prove = || {
        let game = model.clone().limits(Limits::default().threads(threads)).space()?.game()?;
        game.search(BestOptions::default().no_distance())?.prove(&game.starts()?)
    };
    let (found, time) = timed(|| Ok(pool.install(prove)?.proofs[0]))?;
    let sign = found.value.map(|value| value.cmp(&Verdict::Draw) as i64);
    Ok((found.expected.or(sign), time))
}
