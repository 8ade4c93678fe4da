//! The models that come with Enumera.

macro_rules! built_in {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../models/", $name, ".toml")))),*]
    };
}

pub(crate) const BUILT_IN: &[(&str, &str)] = built_in! {
    "backgammon" "battleship" "bridge" "capablanca" "catan" "catan-board" "checkers" "chess"
    "chess-bound" "chess-game" "chess960" "chess960-game" "connect-four" "cribbage"
    "cube-tic-tac-toe" "dice" "dobutsu" "dominoes" "endgame" "go" "hanabi" "hex" "holdem" "kalah"
    "klotski" "l-game" "magic" "magic-library" "mating" "minesweeper" "minishogi" "morris"
    "necklace" "nonogram" "onitama" "onitama-cards" "onitama-deals" "onitama-game" "othello"
    "peg-solitaire" "pentago" "pentominoes" "poker" "queens" "quixo" "shoe" "shogi" "showdown"
    "sliding-puzzle" "sudoku" "tic-tac-toe" "tinyhouse"
};
