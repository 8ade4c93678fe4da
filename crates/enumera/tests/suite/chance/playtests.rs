//! Played games against exact figures, and what each kind of player must achieve.

use enumera::front_end::Playtester;
use enumera::{Figure, Limits, Model, Player, Playtest, PlaytestOptions, Value};
use rayon::prelude::*;

use super::{built_in, fraction, game};
use crate::play::random_game;
use crate::tunings;

/// Within about five standard errors, which the seeds of these tests are fixed to meet.
#[track_caller]
fn assert_near(played: &Figure, exact: f64, what: &str) {
    let (low, high) = played.interval.unwrap();
    assert!(
        (played.value - exact).abs() <= 1.3 * (high - low) + 1e-9,
        "{what}: {played:?} is far from {exact}"
    );
}

fn assert_alike(played: &Playtest, exact: &Playtest) {
    let named = played.wins.iter().zip(&exact.wins).chain(played.points.iter().zip(&exact.points));
    named.for_each(|(own, truth)| assert_near(&own.1, truth.1.value, &own.0));
    assert_near(&played.draws, exact.draws.value, "draws");
    assert_near(
        &played.length.as_ref().unwrap().mean,
        exact.length.as_ref().unwrap().mean.value,
        "length",
    );
    for (own, truth) in played
        .entries
        .iter()
        .zip(&exact.entries)
        .map(|it| (&it.0.1, &it.1.1))
        .chain([(&played.choices, &exact.choices)])
    {
        assert!(
            (own.value - truth.value).abs() < 0.05 + 0.1 * truth.value,
            "{own:?} is far from {truth:?}"
        );
    }
    for own in &played.first_moves {
        let truth = exact.first_moves.iter().find(|other| other.made == own.made).unwrap();
        assert_near(&own.share, truth.share.value, &own.made.text);
        own.wins
            .iter()
            .for_each(|wins| assert_near(wins, truth.wins.as_ref().unwrap().value, &own.made.text));
    }
    for (rows, truths) in [(&played.by, &exact.by), (&played.visits, &exact.visits)] {
        for (values, own) in rows.iter().filter(|row| row.1.value > 0.02) {
            assert_near(own, truths.iter().find(|row| row.0 == *values).unwrap().1.value, "a row");
        }
    }
}

#[test]
fn random_games_played_in_step_tend_to_the_exact_figures() {
    let check = |seed: u64| {
        let text = random_game::generate(seed);
        let own = game(Model::from_toml(&text));
        if own.reach().map_or(true, |reach| reach.count() > 120) {
            return false;
        }
        let exact = match own.playtest(&PlaytestOptions::exact()) {
            Err(error) if error.to_string().contains("more than two players") => return false,
            exact => exact.unwrap(),
        };
        if exact.unfinished.value > 0.0 || exact.length.as_ref().unwrap().mean.value > 30.0 {
            return false;
        }
        let options = PlaytestOptions::seeded(seed).games(4096);
        let played = own.playtest(&options).unwrap();
        std::panic::catch_unwind(|| assert_alike(&played, &exact))
            .unwrap_or_else(|_| panic!("seed {seed}:\n{text}"));
        assert_eq!(
            played,
            game(Model::from_toml(&text).tuning(tunings::PORTABLE)).playtest(&options).unwrap()
        );
        Playtester::new(&own, &options, true).unwrap().is_in_step()
            && exact.length.unwrap().mean.value > 0.0
    };
    let seeds = std::env::var("ENUMERA_SEEDS").map_or(120, |seeds| seeds.parse().unwrap());
    assert!((0..seeds).into_par_iter().filter(|&seed| check(seed)).count() as u64 > seeds / 12);
}

#[test]
fn built_in_games_tend_to_their_exact_figures() {
    let small_four = || built_in("connect-four").set("width", 4).set("height", 2);
    let cases = [
        (built_in("tic-tac-toe"), "count(pieces)", Player::Random, true),
        (
            built_in("tic-tac-toe").score("count(me, rank(1))"),
            "count(cross, b2)",
            Player::Random,
            true,
        ),
        (
            built_in("tic-tac-toe").tuning(tunings::PLAIN).up_to("all"),
            "count(pieces)",
            Player::Perfect,
            false,
        ),
        (small_four(), "count(red, rank(1))", Player::Random, true),
        (built_in("pig").set("goal", 6), "pot", Player::Random, false),
        (built_in("pig").set("goal", 6), "pot", Player::Perfect, false),
        (built_in("2048").set("n", 2), "count(tile)", Player::Random, false),
        (
            built_in("dots-and-boxes").set("height", 1),
            "count(line, rank(1))",
            Player::Random,
            false,
        ),
    ];
    cases.into_par_iter().for_each(|(model, question, player, is_in_step)| {
        let (own, asked) = (game(model), |options: PlaytestOptions| {
            options.players([player]).by(question).visits(question)
        });
        let options = asked(PlaytestOptions::seeded(7).games(1500));
        assert_alike(
            &own.playtest(&options).unwrap(),
            &own.playtest(&asked(PlaytestOptions::exact())).unwrap(),
        );
        assert_eq!(Playtester::new(&own, &options, true).unwrap().is_in_step(), is_in_step);
    });
}

#[test]
fn othello_in_step_ends_where_the_interpreter_says() {
    let (model, options) = (
        built_in("othello").set("n", 4),
        PlaytestOptions::seeded(3).games(1500).by("count(black) - count(white)"),
    );
    let [in_step, scored] = [model.clone(), model.score("count(me)")]
        .map(|model| game(model).playtest(&options).unwrap());
    let ahead: f64 = in_step
        .by
        .iter()
        .filter(|row| matches!(row.0[0], Value::Number(1..)))
        .map(|row| row.1.value)
        .sum();
    assert!((in_step.wins[0].1.value - ahead).abs() < 1e-9);
    assert_near(&scored.wins[0].1, ahead, "wins");
    let single = game(built_in("othello").set("n", 4))
        .playtest(&options.players([Player::Ahead(1), Player::Random]))
        .unwrap();
    assert_near(&single.length.unwrap().mean, in_step.length.unwrap().mean.value, "length");
}

#[test]
fn a_game_depends_on_the_seed_and_its_number_alone() {
    for (model, player) in [
        (built_in("connect-four"), Player::Random),
        (built_in("pig").set("goal", 10), Player::Ahead(1)),
    ] {
        let options =
            PlaytestOptions::seeded(5).games(1300).players([player]).max_moves(30).by("1");
        let on = |threads| game(model.clone().limits(Limits::default().threads(threads)));
        let tester = Playtester::new(&on(1), &options, true).unwrap();
        let parts = [700..1300, 0..1, 1..700].map(|games| tester.play(games).unwrap());
        let whole = on(3).playtest(&options).unwrap();
        assert_eq!(tester.join(&parts).unwrap(), whole);
        assert!(whole.unfinished.value > 0.0 && whole.length.unwrap().quantile(1.0) == Some(30));
        assert_ne!(
            on(1).playtest(&PlaytestOptions::seeded(6).games(1300).players([player])).unwrap().wins,
            whole.wins
        );
    }
}

#[test]
fn players_who_look_ahead_do_better() {
    let own = game(built_in("tic-tac-toe"));
    let lost = |player, games| {
        own.playtest(&PlaytestOptions::seeded(1).games(games).players([Player::Random, player]))
            .unwrap()
            .wins[0]
            .1
            .value
    };
    assert_eq!([lost(Player::Ahead(6), 30), lost(Player::Perfect, 200)], [0.0; 2]);
    assert!(
        lost(Player::Ahead(2), 400) < 0.12
            && lost(Player::Ahead(1), 400) > 0.3
            && lost(Player::Tree(100), 60) < 0.12
    );

    // Chance is against it, so it shuns the gamble that a perfect player takes.
    let text = "vars.n = { min = 0, max = 3 }\nplay = { start = 'n=0', win = 'n == 1', loss = 'n == 2' }\n\
        moves = { gamble = '[n == 0, chance(weight(9, set(n, 1)), set(n, 2))]', stop = '[n == 0, set(n, 3)]' }";
    let gambles = |player| {
        game(Model::from_toml(text))
            .playtest(&PlaytestOptions::seeded(1).games(50).players([player]))
            .unwrap()
            .entries[0]
            .1
            .value
    };
    assert_eq!(
        [Player::Ahead(1), Player::Perfect, Player::Tree(200)].map(gambles),
        [0.0, 1.0, 1.0]
    );
}

#[test]
fn a_deal_with_millions_of_outcomes_is_drawn_fairly() {
    let model = |after: &str| {
        let piles = "piles = { stock = {}, hand = {} }\npieces.card = { number = 52, total = 1 }\n";
        let play = "[play]\nstart_where = 'not has(card, hand)'\nover = 'has(card, hand)'\nscore = 'count(union(card[:13]), hand)'";
        Model::from_toml(&format!(
            "{piles}moves.draw = '[prefer(deal(stock, hand, 5), []), {after}]'\n{play}"
        ))
    };
    for (tuning, games) in [(tunings::DEFAULT, 2000), (tunings::PLAIN, 150)] {
        let play = |after| {
            game(model(after).tuning(tuning)).playtest(&PlaytestOptions::seeded(2).games(games))
        };
        assert_near(&play("[]").unwrap().points[0].1, 1.25, "the cards of one suit");
        for (after, words) in
            [("has(card1, stock)", "later step fails"), ("either([], gain(1))", "leaves a choice")]
        {
            let error = play(after).unwrap_err();
            assert!(error.to_string().contains(words), "{error}");
        }
    }
}

#[test]
fn endless_play_has_a_chance_but_no_length() {
    let text = "vars.n = { min = 0, max = 2 }\nplay = { start = 'n=0', win = 'n == 1' }\n\
        moves = { toss = '[n == 0, chance([], set(n, 1), set(n, 2))]', wait = 'n == 2' }";
    let report = game(Model::from_toml(text)).playtest(&PlaytestOptions::exact()).unwrap();
    let length = report.length.unwrap();
    assert_eq!(
        [report.unfinished.exact, length.mean.exact],
        ["1/2", "3/2"].map(|it| Some(fraction(it)))
    );
    assert!((length.deviation.powi(2) - 0.75).abs() < 1e-12);
    assert_eq!(
        Vec::from_iter(report.entries.into_iter().map(|it| it.1.exact)),
        [Some(fraction("3/2")), None]
    );
}

#[test]
fn what_a_playtest_cannot_mean_is_refused() {
    let three = "players = ['a', 'b', 'c']\nvars.turn = 'players'\nmoves.pass = '[]'\nplay.start = 'turn=a'\n";
    let seeded = || PlaytestOptions::seeded(1).games(1);
    let cases = [
        (Model::from_toml(&format!("{three}play.loss = 'turn == b'")), seeded(), "`score`"),
        (Model::from_toml(three), seeded().players([Player::Perfect]), "at most two players"),
        (Model::from_toml(three), seeded().players([Player::Random; 2]), "seats for 3"),
        (
            Model::from_toml(three),
            PlaytestOptions::exact().players([Player::Tree(5)]),
            "not for `tree:5`",
        ),
        (Model::from_toml(three), seeded().players([Player::Ahead(0)]), "is no player"),
        (Model::from_toml(three).require("turn == a"), seeded(), "chooses no games"),
    ];
    for (model, options, words) in cases {
        let error = game(model).playtest(&options).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}
