//! The solver by blocks against its slow twin, which takes one position at a time.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use enumera::{ErrorKind, Limits, Model, Solution, SolveOptions, Verdict};
use rayon::prelude::*;

use super::{built_in, deep_game, game, random_game};
use crate::tunings::{self, Blocks, Tuning};

const ONE_BY_ONE: Tuning = Tuning { blocks: Blocks::Never, lists_moves: false, ..tunings::DEFAULT };

/// Odd seeds do without the processor's optional instructions.
fn forced(seed: u64) -> Tuning {
    Tuning {
        blocks: Blocks::Forced(seed),
        uses_instructions: seed.is_multiple_of(2),
        ..tunings::DEFAULT
    }
}

fn golden() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/golden")
}

fn solve(model: &Model, options: &SolveOptions) -> enumera::Result<(Solution, Vec<u8>)> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("solution");
    let solution = model.space()?.game()?.solve(&options.clone().out(&path))?;
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    Ok((solution, fs::read(path).unwrap()))
}

/// Gives how many of the splits could be used.
fn check(
    model: &Model,
    options: &SolveOptions,
    is_keyed: bool,
    seeds: std::ops::Range<u64>,
) -> usize {
    let tuned = |tuning| model.clone().tuning(Tuning { solves_by_keys: is_keyed, ..tuning });
    let Ok((expected, file)) = solve(&tuned(ONE_BY_ONE), options) else { return 0 };
    let reach = game(tuned(ONE_BY_ONE)).reach().ok();
    let positions = expected.positions(&[]).unwrap();
    let samples =
        if positions.count().unwrap() > 0 { positions.sample(40, 1).unwrap() } else { Vec::new() };
    let agrees = |&seed: &u64| {
        let (found, own) = match solve(&tuned(forced(seed)), options) {
            Err(error) if Tuning::is_refusal(&error) => return false,
            solved => solved.unwrap(),
        };
        assert_eq!(found.summary(), expected.summary(), "split {seed}");
        assert!(own == file, "split {seed} writes another file");
        assert_eq!(found.indices(), expected.indices());
        for position in &samples {
            assert_eq!(found.probe(position), expected.probe(position), "split {seed}: {position}");
        }
        let rows = |it: &Solution| it.positions(&[]).unwrap().count_by(&["value"]).unwrap();
        assert_eq!(rows(&found), rows(&expected), "split {seed}");
        if let (Some(reach), Ok(own)) = (&reach, game(tuned(forced(seed))).reach()) {
            assert_eq!(own.by_depth(), reach.by_depth(), "split {seed}");
            let indices = reach.sample_indices(1, 0..10).unwrap_or_default();
            let [mut first, mut second] = [Vec::new(), Vec::new()];
            let _ =
                (own.unrank_many(&indices, &mut first), reach.unrank_many(&indices, &mut second));
            assert_eq!(first, second, "split {seed}");
        }
        true
    };
    seeds.filter(agrees).count()
}

#[test]
fn any_split_of_a_random_game_writes_the_same_file() {
    let seeds = std::env::var("ENUMERA_SEEDS").map_or(160, |seeds| seeds.parse().unwrap());
    let used = (0..seeds).into_par_iter().map(|seed: u64| {
        let text = [deep_game::generate, random_game::generate][seed as usize % 2](seed / 2);
        let has = |bit: u32| (seed / 2).wrapping_mul(0x9e37_79b9) >> (8 + bit) & 1 == 1;
        let (mut model, mut options) = (Model::from_toml(&text), SolveOptions::default());
        model = if has(0) { model.up_to("all") } else { model };
        model = if has(1) && has(2) { model.require("has(stone, board) or v == 1") } else { model };
        options = if has(3) && has(4) { options.no_distance() } else { options };
        options = if has(5) && has(6) { options.all() } else { options };
        let checked = || check(&model, &options, !has(5) && has(6), 2 * seed..2 * seed + 2);
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(checked))
            .unwrap_or_else(|_| panic!("seed {seed}:\n{text}"))
    });
    let used: usize = used.sum();
    assert!(used as u64 > seeds, "only {used} of {} splits were used", 2 * seeds);
}

#[test]
fn any_split_of_a_built_in_game_writes_the_same_file() {
    let rook = "8/8/8/8/8/8/8/k3K2R w K - 0 1";
    let games = [
        built_in("tic-tac-toe").up_to("all"),
        built_in("quixo").up_to("all"),
        built_in("connect-four").set("width", 4).set("height", 3).up_to("all"),
        built_in("mating").up_to("all"),
        Model::from_toml(&built_in("chess-game").source().replace(
            "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR turn=white white_short=1 white_long=1 black_short=1 black_long=1 en_passant=0",
            rook,
        )),
    ];
    games.par_iter().enumerate().for_each(|(at, model)| {
        let splits = 0..[6, 6, 6, 1, 0][at];
        assert_eq!(check(model, &SolveOptions::default(), false, splits.clone()), splits.count());
        let [usual, slow] = [model.clone(), model.clone().tuning(ONE_BY_ONE)];
        let [usual, slow] = [usual, slow].map(|it| solve(&it, &SolveOptions::default()).unwrap().1);
        assert!(usual == slow, "game {at}");
    });
}

/// Stops each run one report later than the last, until one ends. Gives the stops in each direction.
fn solve_in_stretches(model: &Model, options: &SolveOptions, path: &Path) -> [usize; 2] {
    let mut stops = [0; 2];
    loop {
        let (reports, was_backward) = (AtomicUsize::new(0), Arc::new(AtomicUsize::new(0)));
        let (noted, allowed) = (was_backward.clone(), 2 + 3 * (stops[0] + stops[1]));
        let watcher = move |progress: &enumera::Progress| {
            noted.store(progress.is_backward.into(), Relaxed);
            let goes_on = progress.ply.is_none() || reports.fetch_add(1, Relaxed) < allowed;
            // The pause makes the next report come at once.
            if progress.ply.is_some() && goes_on {
                std::thread::sleep(std::time::Duration::from_millis(51));
            }
            goes_on
        };
        let limits =
            if stops[1] > 1 { Limits::default() } else { Limits::default().on_progress(watcher) };
        match game(model.clone().limits(limits)).solve(&options.clone().out(path)) {
            Ok(_) => return stops,
            Err(error) => assert_eq!(error.kind(), ErrorKind::Interrupted, "{error}"),
        }
        assert!(path.with_added_extension("checkpoint").exists());
        stops[was_backward.load(Relaxed)] += 1;
    }
}

#[test]
fn a_solve_by_blocks_goes_on_from_its_checkpoint() {
    let model = built_in("tic-tac-toe").up_to("all");
    let usual = SolveOptions::default;
    [(usual(), 2), (usual().no_distance(), 4), (usual().all(), 6)].par_iter().for_each(
        |(options, seed)| {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("solution");
            let stops = solve_in_stretches(&model.clone().tuning(forced(*seed)), options, &path);
            assert!(stops[0] > 0 && stops[1] > 0, "{stops:?}");
            assert!(fs::read(&path).unwrap() == solve(&model, options).unwrap().1);
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        },
    );
}

/// The checkpoints of a solve, as a kill would leave them at one moment or another.
fn snapshots(model: &Model, options: &SolveOptions) -> Vec<Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    let (checkpoint, taken) =
        (folder.path().join("f.checkpoint"), Arc::new(Mutex::new(Vec::new())));
    let (kept, reports) = (taken.clone(), AtomicUsize::new(0));
    let limits = Limits::default().on_progress(move |progress| {
        if progress.ply.is_some() && reports.fetch_add(1, Relaxed) < 64 {
            kept.lock().unwrap().extend(fs::read(&checkpoint));
            // Checkpoints are a second apart.
            std::thread::sleep(std::time::Duration::from_millis(150));
        }
        true
    });
    game(model.clone().limits(limits))
        .solve(&options.clone().out(folder.path().join("f")))
        .unwrap();
    let mut taken = taken.lock().unwrap().clone();
    taken.dedup();
    taken
}

/// The solution that a solve writes which finds this checkpoint.
fn resumed(model: &Model, options: &SolveOptions, checkpoint: &[u8]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("f");
    fs::write(path.with_added_extension("checkpoint"), checkpoint).unwrap();
    // Only blocks may do the work, and those take their split from the checkpoint.
    game(model.clone().tuning(forced(0))).solve(&options.clone().out(&path)).unwrap();
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    fs::read(path).unwrap()
}

#[test]
fn a_solve_by_layers_adds_each_to_its_checkpoint_and_goes_on_from_any() {
    let model = Model::load(golden().join("drop.toml")).unwrap().up_to("all");
    let options = SolveOptions::default().no_distance();
    let expected = solve(&model.clone().tuning(ONE_BY_ONE), &options).unwrap().1;
    let journals: Vec<_> = (0..4)
        .into_par_iter()
        .map(|seed| snapshots(&model.clone().tuning(forced(seed)), &options))
        .filter(|files| files.iter().all(|file| file[8] == 4))
        .collect();
    let grows = |pair: &&[Vec<u8>]| pair[1][20..].starts_with(&pair[0][20..]);
    let added = journals.iter().map(|files| files.windows(2).filter(grows).count()).max();
    assert!(added > Some(2), "no split went by layers");
    for mut file in journals.into_iter().flatten() {
        // Once a journal has its length, a kill or a full disk may leave a part of a layer beyond that.
        if file[12..20] != [0; 8] {
            file.extend_from_within(20..99);
        }
        assert!(resumed(&model, &options, &file) == expected);
    }
    // This file was written by format version 4, and never changes.
    let stored = fs::read(golden().join("drop.checkpoint")).unwrap();
    assert!(resumed(&model, &options, &stored) == expected);
}

/// The totals are Tromp's, and those of the solver that takes one position at a time.
#[test]
fn layers_that_do_not_fit_wait_on_disk() {
    let model = built_in("connect-four").set("width", 5).set("height", 4);
    let options = SolveOptions::default().no_distance();
    let (_, expected) = solve(&model.clone().tuning(ONE_BY_ONE), &options).unwrap();
    let small = model.limits(Limits::default().max_memory(12 << 20));
    assert!(solve(&small.clone().tuning(ONE_BY_ONE), &options).is_err());
    let (solution, file) = solve(&small, &options).unwrap();
    assert_eq!(solution.summary().count, 3_945_711);
    let start = solution.game().unwrap().starts().unwrap().remove(0);
    assert_eq!(solution.probe(&start).unwrap().value, Verdict::Draw);
    assert!(file == expected);
}

/// This file was written by format version 3, and never changes.
#[test]
fn a_stored_checkpoint_of_blocks_is_taken_up() {
    let folder = tempfile::tempdir().unwrap();
    let checkpoint = folder.path().join("f.checkpoint");
    fs::copy(golden().join("nim.checkpoint"), &checkpoint).unwrap();
    let first_ply_back = Arc::new(std::sync::OnceLock::new());
    let seen = first_ply_back.clone();
    let limits = Limits::default().on_progress(move |progress| {
        match progress.ply {
            Some(ply) if progress.is_backward => _ = seen.set(ply),
            // The pause makes the next report come at once.
            _ => std::thread::sleep(std::time::Duration::from_millis(51)),
        }
        true
    });
    let model = Model::load(golden().join("nim.toml")).unwrap().limits(limits);
    let options = SolveOptions::default().out(folder.path().join("f"));
    let summary = *game(model).solve(&options).unwrap().summary();
    // Equal heaps lose, and the loser takes one match at a time.
    assert_eq!((summary.losses, summary.start.unwrap().distance), (600, Some(600)));
    assert!(first_ply_back.get().is_some_and(|&ply| ply > 10) && !checkpoint.exists());
}

/// The list of moves has room for only some of them, and the others are run backwards.
#[test]
fn a_list_of_moves_that_is_cut_short_changes_no_byte() {
    let model = built_in("connect-four").set("width", 5).set("height", 4);
    let listing = Tuning { lists_moves: true, ..ONE_BY_ONE };
    let small = model.clone().tuning(listing).limits(Limits::default().max_memory(104 << 20));
    let files = [small, model].map(|model| solve(&model, &SolveOptions::default()).unwrap().1);
    assert!(files[0] == files[1]);
}
