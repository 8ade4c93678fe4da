//! Deals as a whole PBN file in the standard's export format, which bridge programs open.

use crate::{Format, Position, Result};

/// One game with the fifteen tags that every game must have, after the file's heading if it is the
/// first. `board` is from 1, and decides the dealer and who is vulnerable, as in duplicate bridge.
#[doc(hidden)]
pub fn pbn_game(board: u64, deal: &str) -> String {
    let turn = board.saturating_sub(1);
    let dealer = (turn % 4) as usize;
    let vulnerable = ["None", "NS", "EW", "All"][((turn + turn / 4) % 4) as usize];
    // An exported deal starts with the dealer's hand.
    let mut hands: Vec<&str> = deal.trim_start_matches("N:").split(' ').collect();
    let first = dealer % hands.len();
    hands.rotate_left(first);
    let dealer = ["N", "E", "S", "W"][dealer];
    let unknown =
        |tags: &[&str]| String::from_iter(tags.iter().map(|tag| format!("[{tag} \"?\"]\n")));
    format!(
        "{}{}[Board \"{board}\"]\n{}[Dealer \"{dealer}\"]\n[Vulnerable \"{vulnerable}\"]\n\
         [Deal \"{dealer}:{}\"]\n{}\n",
        if board == 1 { "% PBN 2.1\n% EXPORT\n" } else { "" },
        unknown(&["Event", "Site", "Date"]).replace("Date \"?", "Date \"????.??.??"),
        unknown(&["West", "North", "East", "South"]),
        hands.join(" "),
        unknown(&["Scoring", "Declarer", "Contract", "Result"]),
    )
}

/// Deals as the text of a PBN file, with boards numbered from 1.
///
/// ```
/// let deal = enumera::Model::built_in("bridge")?.space()?.unrank(0u32)?;
/// assert!(enumera::pbn_file(&[deal])?.contains("[Board \"1\"]"));
/// # Ok::<(), enumera::Error>(())
/// ```
pub fn pbn_file(deals: &[Position]) -> Result<String> {
    let game =
        |(board, deal): (u64, &Position)| Ok(pbn_game(board, &deal.to_notation(Format::Pbn)?));
    (1..).zip(deals).map(game).collect()
}
