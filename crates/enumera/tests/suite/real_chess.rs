//! Start positions and real games, with cozy-chess as the judge.

use cozy_chess::{Board, Color};
use enumera::{BigUint, ErrorKind, Format, Model, StartPositions};

use crate::round_trips::{Dice, built_in};

fn starts(model: Model, double: bool) -> StartPositions {
    model.space().unwrap().start_positions(double).unwrap()
}

fn chess960() -> Model {
    Model::built_in("chess960").unwrap()
}

fn fen(starts: &StartPositions, id: u32, shredder: bool) -> String {
    starts.fen(&id.into(), shredder).unwrap()
}

#[test]
fn all_960_have_their_standard_numbers() {
    // The numbers follow from the set of arrays, whatever its name and order.
    let source = chess960().source().replace("order = \"lex\"", "").replace("Chess960", "Mine");
    for model in [chess960(), Model::from_toml(&source.replace("bishop", "fou"))] {
        let starts = starts(model, false);
        assert_eq!(starts.count(), 960_u32.into());
        for id in 0..960 {
            let shredder = fen(&starts, id, true);
            assert_eq!(Board::from_fen(&shredder, true).unwrap(), Board::chess960_startpos(id));
            let mut fields: Vec<&str> = shredder.split(' ').collect();
            fields[2] = "KQkq";
            assert_eq!(fen(&starts, id, false), fields.join(" "));
        }
        assert_eq!(starts.fen(&960_u32.into(), false).unwrap_err().kind(), ErrorKind::Index);
    }
}

#[test]
fn double_positions_have_independent_sides() {
    let starts = starts(chess960(), true);
    assert_eq!(starts.count(), 921_600_u32.into());
    for id in (0..921_600).step_by(1009) {
        let board = Board::from_fen(&fen(&starts, id, true), true).unwrap();
        assert_eq!(board, Board::double_chess960_startpos(id % 960, id / 960));
    }
}

#[test]
fn other_spaces_go_by_index() {
    let capablanca = Model::built_in("capablanca").unwrap();
    let array = capablanca.space().unwrap().unrank(7_u32).unwrap().to_string();
    let black = array.to_lowercase();
    let expected = format!("{black}/pppppppppp/10/10/10/10/PPPPPPPPPP/{array} w KQkq - 0 1");
    assert_eq!(fen(&starts(capablanca, false), 7, false), expected);

    // There are 960 of these too, but they are not Fischer's, and nobody can castle.
    let outside = chess960().without("king_between_rooks").require("pos(king) < pos(rook)");
    let array = outside.space().unwrap().unrank(0_u32).unwrap().to_string();
    let starts = starts(outside, false);
    assert_eq!(starts.count(), 960_u32.into());
    assert!(fen(&starts, 0, true).ends_with(&format!("/{array} w - - 0 1")));

    let error = built_in("chess").start_positions(false).err().unwrap();
    assert!(error.to_string().contains("8 ranks"), "{error}");
}

#[test]
fn castling_is_for_each_side_and_with_the_outer_rooks() {
    let source = "board.files = 5\n[pieces]\n\
        king = { symbol = 'K', total = 1 }\nrook = { symbol = 'R', total = 3 }";
    let space = Model::from_toml(source).space().unwrap();
    let id = |array| space.rank(&space.parse(array, Format::Text).unwrap()).unwrap();
    let id = id("R1KRR") + id("K1RRR") * space.count().unwrap();
    let fen = space.start_positions(true).unwrap().fen(&id, true).unwrap();
    assert_eq!(fen, "k1rrr/ppppp/5/5/5/5/PPPPP/R1KRR w EA - 0 1");
}

#[test]
fn sampled_ids_are_those_of_the_spaces_samples() {
    let (single, double) = (starts(chess960(), false), starts(chess960(), true));
    let mut ids: Vec<BigUint> = Vec::new();
    for (number, array) in (0..).zip(built_in("chess960").sample(40, 5).unwrap()) {
        ids.push(single.sample_id(5, number).unwrap());
        assert!(single.fen(ids.last().unwrap(), false).unwrap().contains(&array.to_string()));
    }
    for (number, pair) in (0..).zip(ids.chunks(2)) {
        assert_eq!(double.sample_id(5, number).unwrap(), &pair[0] + &pair[1] * 960_u32);
    }
}

#[test]
fn every_position_of_a_game_ranks() {
    let space = built_in("chess");
    let mut dice = Dice::new(3);
    for game in 0..12 {
        let mut board = Board::chess960_startpos(if game % 2 == 0 { 518 } else { game * 80 });
        for _ in 0..300 {
            let fen = format!("{board:#}");
            let position = space.parse(&fen, Format::Fen).unwrap();
            let index = space.rank(&position).unwrap_or_else(|error| panic!("{fen}: {error}"));
            let written = space.unrank(index).unwrap().to_notation(Format::Fen).unwrap();
            assert!(written.split(' ').take(2).eq(fen.split(' ').take(2)), "{fen}");
            assert!(Board::from_fen(&written, false).is_ok(), "{written}");
            let king = board.king(Color::Black);
            assert_eq!(position.piece_on(&king.to_string()), Ok(Some("black.king")));

            let mut moves = Vec::new();
            board.generate_moves(|some| {
                moves.extend(some);
                false
            });
            if moves.is_empty() {
                break;
            }
            board.play(dice.pick(&moves));
        }
    }
}
