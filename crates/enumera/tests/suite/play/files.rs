//! Solutions as stored data: whole, the same however they were made, and never wrong when damaged.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use enumera::{
    BigUint, ErrorKind, Limits, Model, MoveGenerator, MoveList, Position, Solution, SolveOptions,
    Verdict,
};

use super::{built_in, game};
use crate::tunings;

fn open(path: &Path) -> enumera::Result<Solution> {
    Solution::open(path, Limits::default())
}

fn reached(solution: &Solution) -> Vec<Position> {
    let (reach, mut positions) = (solution.game().unwrap().reach().unwrap(), Vec::new());
    reach
        .unrank_many(&Vec::from_iter((0..reach.count()).map(BigUint::from)), &mut positions)
        .unwrap();
    positions
}

#[test]
fn a_file_answers_as_the_solve_did_by_index_and_by_key() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("quixo.solution");
    for (model, is_indexed) in
        [(built_in("quixo").up_to("all"), true), (built_in("quixo").tuning(tunings::KEYED), false)]
    {
        let held = game(model).solve(&SolveOptions::default().out(&path).force()).unwrap();
        let stored = open(&path).unwrap();
        assert_eq!((stored.summary(), stored.indices().is_some()), (held.summary(), is_indexed));
        let positions = reached(&stored);
        assert!(
            positions
                .iter()
                .all(|position| stored.probe(position).unwrap() == held.probe(position).unwrap())
        );
        let start = stored.game().unwrap().starts().unwrap().remove(0);
        let line = stored.line(&start).unwrap();
        assert_eq!(
            Vec::from_iter(line.iter().map(|(_, score)| score.distance.unwrap())),
            [7, 6, 5, 4, 3, 2, 1]
        );
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

/// These files were written by format version 1, and never change.
#[test]
fn stored_solutions_still_open() {
    for name in ["by-index", "by-key"] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join(format!("tests/data/golden/tic-tac-toe-{name}.solution"));
        let solution = open(&path).unwrap();
        let scores = Vec::from_iter(
            reached(&solution).iter().map(|position| solution.probe(position).unwrap()),
        );
        let with = |value| scores.iter().filter(|score| score.value == value).count();
        assert_eq!([Verdict::Win, Verdict::Draw, Verdict::Loss].map(with), [390, 151, 224]);
        assert_eq!(solution.indices().is_some(), name == "by-index");
    }
}

#[test]
fn damage_anywhere_is_an_error_and_never_another_value() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.solution");
    let held = game(built_in("tic-tac-toe").up_to("all"))
        .solve(&SolveOptions::default().out(&path))
        .unwrap();
    let (whole, start) =
        (fs::read(&path).unwrap(), held.game().unwrap().starts().unwrap().remove(0));
    for at in (0..whole.len()).filter(|at| at % 11 == 0 || *at < 16 || whole.len() - at < 40) {
        let mut flipped = whole.clone();
        flipped[at] ^= 1 << (at % 8);
        for bytes in [&flipped[..], &whole[..at]] {
            fs::write(&path, bytes).unwrap();
            let error = open(&path).and_then(|solution| solution.probe(&start)).unwrap_err();
            assert!(error.to_string().contains("game.solution"), "{error}");
        }
    }
}

#[test]
fn threads_and_interruptions_change_no_byte() {
    let folder = tempfile::tempdir().unwrap();
    let solve = |model: Model, name: &str, threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let path = folder.path().join(name);
        pool.install(|| model.space()?.game()?.solve(&SolveOptions::default().out(&path)))
            .map(|_| fs::read(path).unwrap())
    };
    let model = built_in("quixo");
    let expected = solve(model.clone(), "one", 1).unwrap();
    assert_eq!(solve(model.clone(), "three", 3).unwrap(), expected);

    // Each run is stopped a few rounds after the last. The pause makes the next report come at once.
    let mut stops = [0; 2];
    let resumed = loop {
        let (rounds, was_backward) =
            (AtomicUsize::new(0), std::sync::Arc::new(AtomicUsize::new(0)));
        let noted = was_backward.clone();
        let watcher = move |progress: &enumera::Progress| {
            std::thread::sleep(std::time::Duration::from_millis(51));
            noted.store(progress.is_backward.into(), Ordering::Relaxed);
            progress.ply.is_none() || rounds.fetch_add(1, Ordering::Relaxed) < 2
        };
        match solve(model.clone().limits(Limits::default().on_progress(watcher)), "stopped", 2) {
            Ok(bytes) => break bytes,
            Err(error) => assert_eq!(error.kind(), ErrorKind::Interrupted, "{error}"),
        }
        stops[was_backward.load(Ordering::Relaxed)] += 1;
        if stops == [1, 0] {
            let other = solve(model.clone().up_to("all"), "stopped", 2).unwrap_err();
            assert!(other.to_string().contains("stopped.checkpoint"), "{other}");
        }
    };
    assert!(resumed == expected && stops[0] > 0 && stops[1] > 0, "{stops:?}");
    assert!(!folder.path().join("stopped.checkpoint").exists());
}

#[test]
fn a_solve_that_cannot_fit_says_what_would() {
    let model = built_in("connect-four")
        .set("width", 5)
        .set("height", 5)
        .limits(Limits::default().max_memory(40 << 20));
    for options in [SolveOptions::default(), SolveOptions::default().all()] {
        let error = game(model.clone()).solve(&options).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Limit
                && error.to_string().contains("would do, with a limit of"),
            "{error}"
        );
    }
}

#[test]
fn reachable_samples_are_pinned() {
    let reach = game(built_in("quixo")).reach().unwrap();
    let plain = Model::from_toml("vars.n = { min = 0, max = 32026 }").space().unwrap();
    // They are the samples of any space of that many positions.
    let expected = Vec::from_iter(
        plain.sample(20, 2026).unwrap().iter().map(|position| plain.rank(position).unwrap()),
    );
    assert_eq!(reach.sample_indices(2026, 0..20).unwrap(), expected);
}

/// Takes away one counter, and whoever cannot move has this result.
struct Countdown(Verdict, Option<&'static str>);

impl MoveGenerator for Countdown {
    fn moves(&self, position: &[u64], moves: &mut MoveList) {
        position[0].checked_sub(1).into_iter().for_each(|left| moves.push(&[left]));
    }

    fn result(&self, _: &[u64], has_moves: bool) -> Option<Verdict> {
        (!has_moves).then_some(self.0)
    }

    fn name(&self) -> Option<String> {
        self.1.map(Into::into)
    }
}

#[test]
fn a_checkpoint_serves_only_the_generator_that_it_names() {
    let folder = tempfile::tempdir().unwrap();
    let options = SolveOptions::default().out(folder.path().join("f"));
    let checkpoint = folder.path().join("f.checkpoint");
    let solve = |generator, goes_on: bool| {
        let limits = Limits::default().on_progress(move |at| goes_on || at.ply.is_none());
        let space = Model::from_toml("vars.left = { min = 0, max = 2 }").limits(limits).space()?;
        space.solve_with(&generator, None, &options).map(|solution| solution.summary().wins)
    };
    let refusal = |generator| solve(generator, true).unwrap_err().to_string();
    assert!(solve(Countdown(Verdict::Win, None), false).is_err() && !checkpoint.exists());
    assert!(solve(Countdown(Verdict::Win, Some("misere")), false).is_err() && checkpoint.exists());
    assert!(refusal(Countdown(Verdict::Loss, Some("normal"))).contains("f.checkpoint"));

    assert_eq!(solve(Countdown(Verdict::Loss, None), true), Ok(1));
    assert!(checkpoint.exists() && refusal(Countdown(Verdict::Win, None)).contains("no name"));
    fs::remove_file(folder.path().join("f")).unwrap();
    assert_eq!(solve(Countdown(Verdict::Win, Some("misere")), true), Ok(2));
    assert!(!checkpoint.exists());
}

/// This file was written by format version 1, and never changes.
#[test]
fn a_stored_checkpoint_is_taken_up_whatever_the_order_of_the_params() {
    let golden = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/golden");
    let folder = tempfile::tempdir().unwrap();
    let checkpoint = folder.path().join("f.checkpoint");
    fs::copy(golden.join("counter.checkpoint"), &checkpoint).unwrap();
    let first_ply = std::sync::Arc::new(std::sync::OnceLock::new());
    let seen = first_ply.clone();
    let limits = Limits::default().on_progress(move |progress| {
        progress.ply.inspect(|&ply| _ = seen.set(ply));
        true
    });
    let model = Model::load(golden.join("counter.toml")).unwrap().set("step", 1).set("n", 2000);
    let options = SolveOptions::default().out(folder.path().join("f"));
    let summary = *game(model.limits(limits)).solve(&options).unwrap().summary();
    assert_eq!((summary.wins, summary.start.unwrap().distance), (2001, Some(2000)));
    assert!(first_ply.get().is_some_and(|&ply| ply > 10) && !checkpoint.exists());
}
