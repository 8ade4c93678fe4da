//! The models that come with Enumera.

macro_rules! built_in {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../models/", $name, ".toml")))),*]
    };
}

pub(crate) const BUILT_IN: &[(&str, &str)] = built_in! {
    "2048" "backgammon" "battleship" "bridge" "capablanca" "catan" "catan-board" "checkers" "chess"
    "chess-bound" "chess-game" "chess960" "chess960-game" "connect-four" "cribbage"
    "cube-tic-tac-toe" "dice" "dobutsu" "dominoes" "dots-and-boxes" "endgame" "go" "go-game"
    "hanabi" "hex" "holdem" "kalah" "klotski" "l-game" "magic" "magic-library" "mating"
    "minesweeper" "minishogi" "morris" "necklace" "nonogram" "onitama" "onitama-cards"
    "onitama-deals" "onitama-game" "othello" "peg-solitaire" "pentago" "pentominoes" "pig" "poker"
    "queens" "quixo" "shoe" "shogi" "showdown" "shut-the-box" "sliding-puzzle" "snakes" "sudoku"
    "tic-tac-toe" "tinyhouse" "ur" "yahtzee"
};
