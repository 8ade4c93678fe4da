//! The fast readers against the plain tables, on spaces with more steps than brute force can take.

use enumera::{ClassRank, Indexer, Model, Position};
use rayon::prelude::*;

use crate::random_model::Rng;
use crate::tunings::{self, Tuning};

const FAST: [Tuning; 5] = [
    tunings::DEFAULT,
    tunings::WITHOUT_AVX512,
    tunings::PORTABLE,
    tunings::SPARSE,
    tunings::WIDE_SPARSE,
];

/// Gives how many of the near misses were outside the space.
fn compare(model: &Model, tunings: &[Tuning], positions: usize, rng: &mut Rng) -> usize {
    let (space, text) = (model.clone().tuning(tunings::PLAIN).space().unwrap(), model.source());
    let plain = space.indexer().unwrap();
    let symmetries: Vec<_> = space.symmetries().collect();
    let mut members = space.sample(positions, 2).unwrap();
    for member in &mut members {
        *member = symmetries[rng.below(symmetries.len())].apply(member).unwrap();
    }
    let rows: Vec<i64> = members.iter().flat_map(Position::row).copied().collect();
    let misses: Vec<_> = members.iter().map(|member| near_miss(member, rng)).collect();
    let mixed = [&misses.concat()[..], &rows].concat();
    let (trip, classes) = (round_trip(&plain, &rows), classify(&plain, &mixed));
    for (row, class) in mixed.chunks(plain.width()).zip(&classes) {
        let canonical = space.position(row).and_then(|position| space.canonical(&position)).ok();
        assert_eq!(
            canonical.map(|own| (own.symmetry, own.class_size)),
            (class.size > 0)
                .then(|| (symmetries[class.symmetry as usize].clone(), class.size.into())),
            "{row:?} in\n{text}"
        );
    }
    let damaged = damaged_words(&trip.1, plain.words(), rng);
    for &tuning in tunings {
        let fast = model.clone().tuning(tuning).space().unwrap().indexer().unwrap();
        assert!(round_trip(&fast, &rows) == trip, "{tuning:?} in\n{text}");
        assert!(classify(&fast, &mixed) == classes, "{tuning:?} in\n{text}");
        for (row, class) in misses.iter().zip(&classes) {
            let expected = Some(*class).filter(|class| class.index != Indexer::NOT_FOUND);
            assert_eq!(fast.classify(row), Ok(expected), "{tuning:?}: {row:?} in\n{text}");
        }
        let mut found = vec![0; positions];
        fast.find_bitboards_batch(&damaged, &mut found).unwrap();
        for (words, index) in damaged.chunks(plain.words()).zip(found) {
            let expected = plain.find_bitboards(words).unwrap().unwrap_or(Indexer::NOT_FOUND);
            assert_eq!(index, expected, "{tuning:?}: {words:?} in\n{text}");
        }
    }
    classes.iter().filter(|class| class.index == Indexer::NOT_FOUND).count()
}

fn classify(indexer: &Indexer, rows: &[i64]) -> Vec<ClassRank> {
    let mut classes = vec![ClassRank::default(); rows.len() / indexer.width()];
    indexer.classify_batch(rows, &mut classes).unwrap();
    classes
}

/// Each position with one fault that no row can have, or that may leave it in the space.
fn damaged_words(words: &[u128], width: usize, rng: &mut Rng) -> Vec<u128> {
    let mut words = words.to_vec();
    for (nth, words) in words.chunks_mut(width).enumerate() {
        let (a, b) = (rng.below(width), rng.below(width));
        // One word of more than 64 bits may send a whole batch the slow way.
        let bits = rng.pick(&[4, 16, 64, if nth / 64 % 2 == 0 { 64 } else { 128 }]);
        match rng.below(5) {
            0 => words[a] ^= 1 << rng.below(bits),
            1 => words[a] |= words[b],
            2 => words[a] = words[b],
            3 => words[a] = u128::MAX >> (128 - bits),
            _ => words.swap(a, b),
        }
    }
    words
}

/// The indices of the rows, their bitboards, and the indices of those.
fn round_trip(indexer: &Indexer, rows: &[i64]) -> (Vec<u64>, Vec<u128>, Vec<u64>, Vec<i64>) {
    let mut indices = vec![0; rows.len() / indexer.width()];
    let (mut again, mut words) = (indices.clone(), vec![0; indices.len() * indexer.words()]);
    indexer.rank_batch(rows, &mut indices).unwrap();
    indexer.unrank_bitboards_batch(&indices, &mut words).unwrap();
    let mut narrow = vec![0u16; words.len()];
    if indexer.unrank_bitboards_batch(&indices, &mut narrow).is_ok() {
        indexer.rank_bitboards_batch(&narrow, &mut again).unwrap();
    } else {
        indexer.rank_bitboards_batch(&words, &mut again).unwrap();
    }
    let mut least = rows.to_vec();
    indexer.unrank_batch(&indices, &mut least).unwrap();
    (indices, words, again, least)
}

fn near_miss(position: &Position, rng: &mut Rng) -> Vec<i64> {
    let mut row = position.row().to_vec();
    let (a, b) = (rng.below(row.len()), rng.below(row.len()));
    match rng.below(3) {
        0 => row.swap(a, b),
        1 => row[a] = row[b],
        _ => row[a] += rng.pick(&[-1, 1, 1, 2, 16, 256, 1 << 16, 1 << 32]),
    }
    row
}

#[test]
fn real_games_agree() {
    let names = [
        "tinyhouse",
        "holdem",
        "onitama",
        "onitama-deals",
        "pentago",
        "connect-four",
        "morris",
        "endgame",
    ];
    names.into_par_iter().for_each(|name| {
        let plain = Model::built_in(name).unwrap();
        for model in [plain.clone().up_to("all"), plain] {
            let refused = compare(&model, &FAST, 2000, &mut Rng::new(2));
            assert!((100..1900).contains(&refused), "{name}: {refused} refused");
        }
    });
}

/// Kings and a few more pieces on a board of this size.
fn ending(files: usize, ranks: usize, more: &str) -> Model {
    Model::from_toml(&format!(
        "players = ['white', 'black']\nboard = {{ files = {files}, ranks = {ranks} }}\n\
         vars.turn = 'players'\npieces.king = {{ each = 1, moves = 'K' }}\n{more}\n\
         rules.apart = 'not attacks(white.king, black.king)'\n\
         let.legal = 'all(turn != p or not attacks(p, king - p) for p in players)'\n\
         symmetry.mirror = {{ board = 'mirror' }}\nsymmetry.flip = {{ board = 'flip' }}\n\
         symmetry.colours = {{ cycles = [['white', 'black']] }}"
    ))
}

#[test]
fn each_shape_of_plan_gets_its_reader_and_agrees() {
    let rooks =
        "pieces.rook = { each = 2, moves = 'R' }\npieces.knight.each = 1\npieces.bishop.each = 1";
    let captures = "pieces.queen = { each = [0, 1], moves = 'Q' }";
    let drops = "piles.hand = {}\npieces.wazir = { total = 2, moves = 'W', on = 'board | hand' }\n\
        pieces.ferz = { total = 3, moves = 'F', on = 'board | hand' }\n\
        pieces.horse = { total = 2, moves = 'N', on = 'board | hand' }";
    let clock = format!("{captures}\nvars.clock = {{ min = -3, max = 5000 }}");
    let cases = [
        (ending(5, 5, rooks).up_to("all"), "by arithmetic"),
        (ending(5, 4, captures).require("legal").up_to("all"), "piece by piece"),
        (ending(3, 4, drops).require("legal").up_to("all"), "piece by piece"),
        // A vector reader takes this where the processor has one.
        (ending(3, 4, drops).up_to("all"), ""),
        (ending(9, 8, rooks).up_to("mirror"), "piece by piece"),
        (ending(9, 9, captures).up_to("all"), "piece by piece"),
        (ending(4, 4, &clock).up_to("all"), "piece by piece"),
        (Model::built_in("morris").unwrap().up_to("rotate"), "by runs"),
        (ending(12, 12, captures).without("apart"), "step by step"),
    ];
    cases.into_par_iter().for_each(|(model, path)| {
        let info = model.space().unwrap().info().unwrap();
        assert!(info.rank_path.as_ref().unwrap().starts_with(path), "{info:?}");
        assert!(path == "step by step" || compare(&model, &FAST, 2000, &mut Rng::new(3)) > 100);
    });
}

#[test]
fn plans_with_no_fork_after_the_kings_go_by_columns_and_agree() {
    let tinyhouse = Model::built_in("tinyhouse").unwrap().require("legal");
    let cases = [
        ending(5, 4, "pieces.queen = { each = [0, 1], moves = 'Q' }").require("legal").up_to("all"),
        ending(4, 4, "pieces.rook = { each = [0, 3], moves = 'R' }")
            .require("legal")
            .up_to("mirror"),
        tinyhouse.clone().up_to("all"),
        tinyhouse,
    ];
    #[cfg(target_arch = "x86_64")]
    let has_columns = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2");
    #[cfg(not(target_arch = "x86_64"))]
    let has_columns = false;
    cases.into_par_iter().for_each(|model| {
        let info = model.space().unwrap().info().unwrap();
        assert_eq!(
            info.rank_path.as_ref().unwrap().ends_with("in columns"),
            has_columns,
            "{info:?}"
        );
        assert!(compare(&model, &FAST[..2], 2000, &mut Rng::new(4)) > 100);
    });
}

#[test]
fn a_range_is_listed_as_it_unranks() {
    let indexer =
        Model::built_in("tic-tac-toe").unwrap().up_to("all").space().unwrap().indexer().unwrap();
    let (mut listed, mut unranked) =
        (vec![7u16; 700 * indexer.words()], vec![0; 700 * indexer.words()]);
    indexer.list_bitboards(65, &mut listed).unwrap();
    indexer.unrank_bitboards_batch(&Vec::from_iter(65..765), &mut unranked).unwrap();
    assert_eq!(listed, unranked);
    for first in [66, u64::MAX] {
        let refusal = indexer.list_bitboards(first, &mut listed).unwrap_err();
        assert_eq!(refusal.kind(), enumera::ErrorKind::Index);
    }
    assert!(indexer.list_bitboards(0, &mut listed[1..]).is_err());
    assert_eq!(indexer.list_bitboards::<u16>(765, &mut []), Ok(()));
}

/// Many kinds of piece and many numbers, some of which can take only one value.
fn crowded_model(rng: &mut Rng) -> Model {
    let (files, ranks) = (rng.between(2, 4), rng.pick(&[2, 3, 4, 4, 5]));
    let mut text = format!("board = {{ files = {files}, ranks = {ranks} }}\npiles.hand = {{}}\n");
    text += "pieces.chip = { total = [0, 1], on = 'board | hand' }\n";
    for piece in 0..rng.between(1, 15) {
        let most = rng.pick(&[0, 1, 1, 1, 1, 2, 2, 3, 5]);
        let on =
            rng.pick(&["board", "board", "board | hand", "board | hand", "dark", "rank(1) | hand"]);
        text += &format!("pieces.p{piece} = {{ total = [0, {most}], on = '{on}' }}\n");
    }
    for var in 0..rng.pick(&[0, 1, 2, 4, 9]) {
        text += &format!("vars.v{var} = {{ min = -1, max = {} }}\n", rng.pick(&[-1, -1, 0, 1, 3]));
    }
    let rule = rng.pick(&["True", "True", "count(pieces, board) <= 6", "count(p0, rank(1)) <= 1"]);
    Model::from_toml(&format!("{text}rules.r = '{rule}'"))
}

#[test]
fn crowded_small_boards_agree() {
    let tried = (0..200u64).into_par_iter().filter(|&seed| {
        let rng = &mut Rng::new(seed);
        let model = crowded_model(rng);
        let fits = model.space().unwrap().count().unwrap().bits() <= 64;
        fits && compare(&model, if seed % 4 == 0 { &FAST } else { &FAST[..2] }, 150, rng) > 0
    });
    assert!(tried.count() > 150);
}
