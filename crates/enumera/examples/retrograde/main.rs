//! Solves pawnless chess endgames with a move generator of its own.
//!
//!     cargo run --release --example retrograde -- KQvK KRvK KBNvK
//!
//! The model says which positions there are, and Enumera indexes their classes and does the
//! retrograde analysis. All that is left here is how the pieces move.

mod chess;

use std::error::Error;

use enumera::{Model, Solution, SolveOptions};

/// With all that captures lead to.
fn solve(name: &str) -> Result<Solution, Box<dyn Error>> {
    let armies = name.strip_prefix('K').and_then(|rest| rest.split_once("vK"));
    let is_army = |army: &str| army.chars().all(|letter| "QRBN".contains(letter));
    let (white, black) = armies
        .filter(|(white, black)| is_army(white) && is_army(black))
        .ok_or(format!("{name} is not a name like KBNvK"))?;
    let mut model = Model::built_in("mating")?.up_to("all");
    for (player, army) in [("white", white), ("black", black)] {
        for (letter, kind) in "QRBN".chars().zip(["queens", "rooks", "bishops", "knights"]) {
            model = model.set(&format!("{player}_{kind}"), army.matches(letter).count() as i64);
        }
    }
    Ok(model.space()?.solve_with(&chess::Chess, None, &SolveOptions::default())?)
}

fn longest_mate(solution: &Solution) -> u32 {
    solution.summary().longest_win.div_ceil(2)
}

fn main() -> Result<(), Box<dyn Error>> {
    let names: Vec<String> = std::env::args().skip(1).collect();
    for name in if names.is_empty() { vec!["KQvK".into(), "KRvK".into()] } else { names } {
        let solution = solve(&name)?;
        println!(
            "{name}: {} classes, longest mate in {}",
            solution.summary().count,
            longest_mate(&solution)
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_queen_mates_in_ten_a_rook_in_sixteen_and_a_bishop_never() {
        assert_eq!(
            ["KQvK", "KRvK", "KBvK"].map(|name| longest_mate(&solve(name).unwrap())),
            [10, 16, 0]
        );
    }

    #[test]
    fn the_generator_and_the_model_s_own_moves_agree() {
        let solution = solve("KRvK").unwrap();
        let own = solution.space().game().unwrap().solve(&SolveOptions::default()).unwrap();
        assert_eq!(solution.summary(), own.summary());
    }
}
