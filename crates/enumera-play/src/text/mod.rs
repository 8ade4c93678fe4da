//! Moves as people write them: `e2e4`, `P@c3`, `tiger,c1c3`.
//!
//! Nothing here knows a game. What the steps of a move have done gives it `words`: the cells that
//! it goes from and to, and the pieces, piles and numbers that it involves. `writing` picks as few of
//! them as tell the legal moves apart, and `reading` finds the moves that have all the words of a text.

pub mod change;
pub mod reading;
pub mod words;
pub mod writing;
