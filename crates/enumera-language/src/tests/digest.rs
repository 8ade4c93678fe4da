//! The digest changes with a model's meaning, and with nothing else.

use std::collections::HashSet;

use super::{built_in, definition};
use crate::{Changes, Source, Syntax, read};
use enumera_index::Input;

const MODEL: &str = "name = 'A'
players = ['p', 'q']
board = { files = 3, ranks = 2 }
piles.hand = { size = [0, 2] }
pieces.man = { symbol = 'M', each = [0, 3], on = 'board | hand', moves = 'fWnN' }
vars.turn = 'players'
let.few = 'count(man, a1) + 2 * count(q) <= 4'
rules.one = 'few or pos(p) < 2 or attacks(p, q)'
";

fn edited(from: &str, to: &str) -> [u8; 32] {
    assert!(MODEL.contains(from), "{from}");
    Input::new(&definition(&MODEL.replacen(from, to, 1), &[])).digest()
}

#[test]
fn harmless_edits_keep_the_digest() {
    let digest = Input::new(&definition(MODEL, &[])).digest();
    for (from, to) in [
        (
            "name = 'A'",
            "# note\nname = 'B'\nabout = 'C'\norder = 'auto'\nlayout = 1\nparams.spare = 3",
        ),
        ("let.few", "let.spare = 'attacks(p, q) or count(q) > pos(p)'\nlet.few"),
        ("rules.one", "symmetry.m.board = 'mirror'\nrules.other"),
        ("few or pos(p)", "(few)  or  pos( p )"),
        ("fWnN", "nNfW"),
    ] {
        assert_eq!(edited(from, to), digest, "{to}");
    }
    assert_eq!(Input::new(&definition(MODEL, &["count(q) * pos(p)", "turn"])).digest(), digest);
}

#[test]
fn other_edits_change_it() {
    let edits = [
        ("'A'", "'A'"),
        ("name = 'A'", "order = 'lex'"),
        ("['p', 'q']", "['q', 'p']"),
        ("files = 3, ranks = 2", "files = 2, ranks = 3"),
        ("[0, 2]", "[1, 2]"),
        ("[0, 3]", "[0, 4]"),
        ("'M'", "'N'"),
        ("board | hand", "dark | hand"),
        ("fWnN", "bWnN"),
        ("fWnN", "fWN"),
        ("fWnN", "fRnN"),
        ("vars.turn", "vars.mover"),
        ("'players'", "['x', 'y']"),
        ("a1", "b1"),
        ("2 *", "3 *"),
        ("<= 4", "< 4"),
        ("pos(p)", "pos(p, 1)"),
        ("attacks(p, q)", "attacks(q, p)"),
        ("few or", "few and"),
    ];
    let digests: HashSet<_> = edits.iter().map(|(from, to)| edited(from, to)).collect();
    assert_eq!(digests.len(), edits.len());
}

#[test]
fn json_means_the_same_as_toml() {
    for name in super::BUILT_IN.iter().map(|&(name, _)| name) {
        let toml = built_in(name);
        let json = serde_json::to_string_pretty(&toml.parse::<toml::Table>().unwrap()).unwrap();
        let from_json = read(
            &Source::from_text(&json, Syntax::Json),
            &Changes::default(),
            &[],
            &Default::default(),
        )
        .unwrap();
        let from_toml = definition(&toml, &[]);
        assert_eq!(Input::new(&from_json).digest(), Input::new(&from_toml).digest(), "{name}");
        assert_eq!(from_json.schema, from_toml.schema, "{name}");
    }
}

#[test]
fn the_bytes_are_as_documented() {
    use sha2::{Digest, Sha256};
    let number = |value: i64| value.to_le_bytes().to_vec();
    let text = |text: &str| [number(text.len() as i64), text.into()].concat();
    let hash = |parts: &[Vec<u8>]| Sha256::digest(parts.concat()).to_vec();
    let less =
        hash(&[text("<"), hash(&[text("var"), number(0)]), hash(&[text("constant"), number(5)])]);
    let no_players_cells_piles_grid_or_pieces = number(0).repeat(5);
    let var = [number(1), text("v"), text("range"), number(-1), number(8)].concat();
    let rest = [text("auto"), number(1), number(0), number(1), less].concat();
    let expected =
        hash(&[text("enumera model 1"), no_players_cells_piles_grid_or_pieces, var, rest]);
    assert_eq!(
        Input::new(&definition("vars.v = { min = -1, max = 8 }\nrules.r = '5 > v'", &[])).digest()
            [..],
        expected
    );
}
