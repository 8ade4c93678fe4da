//! Solves pawnless chess endgames by retrograde analysis.
//!
//!     cargo run --release --example retrograde -- KQvK KRvK KBNvK
//!
//! A table is one byte for each class of legal positions under the eight symmetries of the board.
//! Enumera's index of those classes is its only addressing: nothing here mirrors a position, and no
//! entry is wasted.

mod position;
mod table;

use std::error::Error;

use position::Material;
use table::Tablebase;

fn main() -> Result<(), Box<dyn Error>> {
    let mut names: Vec<String> = std::env::args().skip(1).collect();
    if names.is_empty() {
        names = vec!["KQvK".into(), "KRvK".into()];
    }
    let mut tablebase = Tablebase::default();
    for name in names {
        let material = Material::parse(&name).ok_or(format!("{name} is not a name like KBNvK"))?;
        let table = tablebase.solve(material)?;
        match table.longest_mate()? {
            Some((moves, fen)) => {
                println!("{name}: {} classes, longest mate in {moves}: {fen}", table.len());
            }
            None => println!("{name}: {} classes, White never mates", table.len()),
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn longest_mate(name: &str) -> Option<u8> {
        let mut tablebase = Tablebase::default();
        let table = tablebase.solve(Material::parse(name).unwrap()).unwrap();
        table.longest_mate().unwrap().map(|(moves, _)| moves)
    }

    #[test]
    fn a_queen_mates_in_ten() {
        assert_eq!(longest_mate("KQvK"), Some(10));
    }

    #[test]
    fn a_rook_mates_in_sixteen() {
        assert_eq!(longest_mate("KRvK"), Some(16));
    }

    #[test]
    fn a_bishop_never_mates() {
        assert_eq!(longest_mate("KBvK"), None);
    }
}
