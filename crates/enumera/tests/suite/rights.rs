//! The `[fen]` section.

use enumera::{Format, Model};

const MODEL: &str = "players = ['white', 'black']
board = { files = 3, ranks = 8 }
pieces.pawn = { symbol = 'P', each = 1, on = 'rank(3, 6)' }
vars = { turn = 'players', left = { min = 0, max = 1 }, passed = ['no', 'a', 'b'] }
";
const TIES: &str = "[fen]\ncastling = { A = 'left' }\nen_passant = 'passed'";

#[test]
fn ties_change_no_index_and_every_position_reads_back() {
    let [plain, tied] =
        ["", TIES].map(|fen| Model::from_toml(&format!("{MODEL}{fen}")).space().unwrap());
    assert_eq!(plain.fingerprint(), tied.fingerprint());
    for position in tied.list(..).unwrap() {
        assert_eq!(plain.rank(&position), tied.rank(&position));
        for format in [Format::Text, Format::Fen, Format::Epd] {
            assert_eq!(
                tied.parse(&position.to_notation(format).unwrap(), format),
                Ok(position.clone())
            );
        }
    }
    // These pawns start on the third rank.
    let position = tied.parse("3/3/3/pP1/3/3/3/3 b A b4", Format::Epd).unwrap();
    assert_eq!(position.to_string(), "3/3/3/pP1/3/3/3/3 turn=black left=1 passed=b");
    assert!(tied.parse("3/3/3/1pP/3/3/3/3 b A c4", Format::Epd).is_err());
}

#[test]
fn a_wrong_tie_is_named() {
    for (fen, cause) in [
        ("castling = { KQ = 'left' }", "one letter"),
        ("castling = { K = 'lift' }", "did you mean `left`"),
        ("castling = { K = 'turn' }", "from 0 to 1"),
        ("castling = { K = 'left', k = 'left' }", "tied twice"),
        ("en_passant = 'turn'", "one for each file"),
    ] {
        let error = Model::from_toml(&format!("{MODEL}[fen]\n{fen}")).space().unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
