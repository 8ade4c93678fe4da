//! The search against the solver, on every position of random games.

use enumera::{
    BestOptions, Game, Limits, Model, Position, Proof, Score, Search, Solution, SolveOptions,
    Verdict,
};

use super::{built_in, deep_game, game, position, random_game};

/// So few that every search overflows the table.
const BUCKETS: usize = 8;

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

#[test]
fn every_position_of_a_random_game_has_the_value_of_the_solution() {
    let seeds = std::env::var("ENUMERA_SEEDS").map_or(40, |seeds| seeds.parse().unwrap());
    let checked = (0..seeds).map(|seed: u64| {
        let text = if seed.is_multiple_of(2) {
            deep_game::generate(seed)
        } else {
            random_game::generate(seed)
        };
        let threads = 1 + (seed / 2 % 2) as usize;
        std::panic::catch_unwind(|| on_threads(threads, || check(&text, threads)))
            .unwrap_or_else(|_| panic!("seed {seed}:\n{text}"))
    });
    assert!(checked.sum::<usize>() as u64 > 50 * seeds);
}

/// Gives the number of positions.
fn check(text: &str, threads: usize) -> usize {
    let game = game(Model::from_toml(text).limits(Limits::default().threads(threads)));
    if game.space().schema().players().len() > 2 || game.starts().is_err() {
        return 0;
    }
    let solution = game.solve(&SolveOptions::default().all()).unwrap();
    let positions =
        Vec::from_iter(game.space().list(..).unwrap().filter(|it| game.is_over(it).is_ok()));
    let scores = Vec::from_iter(positions.iter().map(|position| solution.probe(position).unwrap()));
    let plain = BestOptions::default();
    for (depth, has_distance) in
        [(None, true), (None, false), (Some(4), true), (Some(3), false), (Some(30), true)]
    {
        let options = depth.map_or(plain, |depth| plain.depth(depth));
        let options = if has_distance { options } else { options.no_distance() };
        let mut search = game.search_in_table(options, BUCKETS).unwrap();
        let found = search.prove(&positions).unwrap();
        assert_eq!(found.stopped, None);
        for ((position, score), proof) in positions.iter().zip(&scores).zip(found.proofs) {
            let is_known = match (depth, score.distance) {
                (None, _) => true,
                (Some(depth), Some(distance)) => distance <= depth,
                (Some(_), None) => game.is_over(position).unwrap(),
            };
            let expected = (
                is_known.then_some(score.value),
                score.distance.filter(|_| is_known && has_distance),
            );
            assert_eq!((proof.value, proof.distance), expected, "{position} with {options:?}");
            assert!(is_known || proof.depth == depth, "{position} with {options:?}");
            assert!(score.distance.is_none() || proof.depth < score.distance, "{position}");
        }
        // A search that starts afresh has nothing from the other positions to lean on.
        for position in
            positions.iter().step_by(positions.len() / 5 + 1).filter(|_| depth.is_none())
        {
            let mut search = game.search_in_table(options, BUCKETS).unwrap();
            check_moves(&game, &solution, &mut search, position, has_distance);
        }
    }
    positions.len()
}

fn check_moves(
    game: &Game,
    solution: &Solution,
    search: &mut Search,
    position: &Position,
    has_distance: bool,
) {
    let (best, score, moves) = (
        search.best(position).unwrap(),
        solution.probe(position).unwrap(),
        solution.moves(position).unwrap(),
    );
    assert_eq!(best.proof.value, Some(score.value), "{position}");
    let own = moves.iter().find(|(made, _)| Some(made) == best.best_move.as_ref()).map(|it| it.1);
    assert_eq!(own.map(|own| own.value), moves.first().map(|_| score.value), "{position}");
    if has_distance {
        let keeps = moves.iter().filter(|(_, own)| *own == score).count() as u32;
        assert_eq!(search.best_moves(position).unwrap(), Some(keeps), "{position}");
        let left =
            best.line.iter().map(|made| solution.probe(&made.position).unwrap().distance.unwrap());
        assert!(left.eq((0..score.distance.unwrap_or(0)).rev()), "{position}");
        assert!(best.line.last().is_none_or(|made| game.is_over(&made.position).unwrap()));
    }
}

#[test]
fn two_threads_that_share_a_tree_agree_with_the_solution() {
    let model = built_in("connect-four").set("width", 4).set("height", 4);
    let solved = game(model.clone());
    let start = solved.starts().unwrap().remove(0);
    let solution = solved.solve(&SolveOptions::default()).unwrap();
    for (made, _) in solution.moves(&start).unwrap() {
        let Score { value, distance, .. } = solution.probe(&made.position).unwrap();
        let game = game(model.clone().limits(Limits::default().threads(2)));
        let search =
            || game.search_in_table(BestOptions::default(), 40).unwrap().best(&made.position);
        let Proof { value: found, distance: within, .. } = on_threads(2, search).unwrap().proof;
        assert_eq!((found, within), (Some(value), distance));
    }
}

/// Each player may wait, so nobody needs to go near the end, however large the rest of the game is.
#[test]
fn a_draw_by_endless_play_is_proven_in_a_game_that_fits_no_memory() {
    let text = "players = ['a', 'b']
        vars = { turn = 'players', x = { min = 0, max = 1000000000 }, asked = { min = 0, max = 1 } }
        moves.refuse = 'set(asked, 0)'
        moves.ask = '[asked == 0, set(asked, 1)]'
        moves.agree = '[asked == 1, set(x, x + 1), set(asked, 0)]'
        play = { start_where = 'turn == a and x == 0 and asked == 0', win = 'x == 1000000000' }";
    let game = game(Model::from_toml(text).limits(Limits::default().max_memory(64 << 20)));
    let best = game.best(&game.starts().unwrap()[0], BestOptions::default()).unwrap();
    assert_eq!((best.proof.value, best.stopped), (Some(Verdict::Draw), None));
}

#[test]
fn a_win_longer_than_any_line_of_the_search_has_its_distance() {
    let text = "vars.x = { min = 0, max = 3000 }
        moves = { back = 'set(x, 0)', on = 'set(x, x + 1)' }
        play = { start_where = 'x == 0', win = 'x == 3000' }";
    let game = game(Model::from_toml(text));
    let best = game.best(&game.starts().unwrap()[0], BestOptions::default()).unwrap();
    assert_eq!((best.proof.distance, best.line.len()), (Some(3000), 3000));
}

#[test]
fn a_search_that_is_stopped_gives_what_it_has_proven() {
    let stops =
        |progress: &enumera::Progress| progress.searched.is_none() || progress.ply < Some(4);
    let game = game(built_in("tinyhouse").limits(Limits::default().on_progress(stops)));
    let best = game.best(&game.starts().unwrap()[0], BestOptions::default()).unwrap();
    assert_eq!(best.stopped.map(|error| error.kind()), Some(enumera::ErrorKind::Interrupted));
    assert!(best.proof.value.is_none() && best.proof.depth >= Some(4) && best.best_move.is_none());
}

#[test]
fn points_and_costs_are_those_of_best_play() {
    let othello = game(built_in("othello").set("n", 4).score("count(me)"));
    let best = othello.best(&othello.starts().unwrap()[0], BestOptions::default()).unwrap();
    assert_eq!(best.proof.expected, Some(-8));
    assert!(othello.is_over(&best.line.last().unwrap().position).unwrap());

    let text = "vars.x = { min = 0, max = 2 }
        moves = { wait = '[]', cash = '[set(x, x + 1), gain(3)]' }
        play = { start = 'x=0', over = 'x == 2' }";
    let idle = game(Model::from_toml(text));
    let best = idle.best(&idle.starts().unwrap()[0], BestOptions::default()).unwrap();
    assert_eq!((best.proof.expected, best.line.len()), (Some(6), 2));

    let text = "vars.x = { min = 0, max = 9 }
        moves = { step = '[cost(2), set(x, x + 1)]', leap = '[cost(5), set(x, x + 3)]', slip = 'set(x, x - 1)' }
        play = { win = 'x == 8', draw = 'x == 9' }";
    let walk = game(Model::from_toml(text));
    let cost = |x| walk.best(&position(&walk, x), BestOptions::default()).unwrap().proof.expected;
    assert_eq!([cost("x=0"), cost("x=8"), cost("x=9")], [Some(14), Some(0), None]);
    assert!(
        walk.search(BestOptions::default().depth(3)).unwrap_err().to_string().contains("no depth")
    );
}
