//! A question gets the answer that was plainly meant, or a refusal whose advice works.

use enumera::{BigUint, ErrorKind, Model, Space};

fn built_in(name: &str) -> Space {
    Model::built_in(name).unwrap().space().unwrap()
}

fn chance(space: &Space, event: &str) -> String {
    space.odds(event, &[]).unwrap_or_else(|error| panic!("{error}")).chance().to_string()
}

fn count(model: Model) -> u64 {
    model.space().unwrap().count().unwrap().try_into().unwrap()
}

/// The expressions in the help of a refusal.
#[track_caller]
fn advice(space: &Space, event: &str) -> Vec<String> {
    let error = space.odds(event, &[]).unwrap_err();
    let help = error.diagnosis().and_then(|it| it.help.clone()).unwrap();
    help.split('`').skip(1).step_by(2).map(String::from).collect()
}

#[test]
fn decks_and_dice_are_dealt_fairly_and_other_spaces_uniformly() {
    let first = |sampler: enumera::Result<enumera::Sampler>| {
        let sampler = sampler.unwrap();
        Vec::from_iter((0..30).map(|number| sampler.get(number).unwrap()))
    };
    for name in ["dice", "magic", "shoe"] {
        let space = built_in(name);
        assert_eq!(space.sample(30, 1).unwrap(), first(space.weighted_sampler(1)), "{name}");
        assert_ne!(space.sample(30, 1).unwrap(), first(space.uniform_sampler(1)), "{name}");
    }
    let no_weight = "piles.bag.size = 2\npieces = { a.total = [0, 2], b = {} }";
    let others = [
        Model::built_in("tinyhouse").unwrap(),
        Model::built_in("shoe").unwrap().up_to("all"),
        Model::from_toml(no_weight),
    ];
    for space in others.map(|model| model.space().unwrap()) {
        assert_eq!(space.sample(30, 1).unwrap(), first(space.uniform_sampler(1)));
    }
    // Six of the 7,776 rolls are five of a kind.
    let estimate =
        built_in("dice").estimate("any(count(f) == 5 for f in face)", 5000, 1, 0.999).unwrap();
    assert!(
        (estimate.low..=estimate.high.clone()).contains(&6u32.into())
            && estimate.high < 30u32.into()
    );
}

#[test]
fn a_question_must_read_the_position() {
    let magic = built_in("magic");
    assert_eq!(chance(&magic, &advice(&magic, "len(bolt) >= 1")[1]), "38962/97527");
    assert!(magic.odds("hand_size > 3", &[]).is_err());
    assert!(magic.odds("has(bolt)", &["len(land) >= 2"]).is_err());
    assert!(magic.odds_by(&["len(land)"], &[]).is_err());
    assert!(magic.model().clone().require("len(bolt) >= 1").space().is_err());
    assert!(magic.estimator("len(bolt) >= 1", 1).is_err());
    // This one asks about the position, though a param settles it.
    assert_eq!(chance(&magic, "hand_size > 3 or has(bolt)"), "1");
}

#[test]
fn lists_that_can_never_be_equal_are_refused() {
    let dice = built_in("dice");
    let pattern = "sorted([count(f) for f in face])";
    let refusal =
        |rest: &str| dice.odds(&format!("{pattern} {rest}"), &[]).unwrap_err().to_string();
    assert!(refusal("== [3, 2, 0, 0, 0, 0]").contains("[0, 0, 0, 0, 2, 3]"));
    assert!(refusal("in [[0, 0, 0, 0, 1, 4], [3, 2, 0, 0, 0, 0]]").contains("[0, 0, 0, 0, 2, 3]"));
    for unlike in ["== [2, 3]", "!= [2, 3]", "in [[2, 3]]", "not in [[0, 0, 0, 0, 2, 3], [5]]"] {
        assert!(refusal(unlike).contains("a list of 6"), "{unlike}");
    }
    assert_eq!(chance(&dice, &format!("{pattern} == [0, 0, 0, 0, 2, 3]")), "25/648");

    // A recursion may run out of items, and a let that nothing uses is in nobody's way.
    let text = "vars.d = { min = 1, max = 2, number = 2 }
        let.spare = 'sorted(d) == [1, 2, 3]'
        rules.some = 'd != [] and [1] != [1, 2]'";
    assert_eq!(count(Model::from_toml(text)), 4);
}

#[test]
fn cards_that_just_fill_a_place_need_has_all_or_a_count() {
    let holdem = built_in("holdem");
    let meanings = advice(&holdem, "has(cards('9c 8c'), hole)");
    assert_eq!([0, 1].map(|nth| chance(&holdem, &meanings[nth])), ["1/1326", "101/1326"]);
    assert_eq!(chance(&holdem, "has(cards('9c'), turn)"), "1/52");
    assert_eq!(chance(&holdem, "has(cards('9c 8c'), turn)"), "1/26");
}

#[test]
fn shorthand_for_many_hands_gets_its_condition() {
    let holdem = built_in("holdem");
    // Of the 1,326 starting hands: 4, 12, 16, 6, and 48 suited aces.
    for (hand, expected) in
        [("AKs", "2/663"), ("AKo", "2/221"), ("AK", "8/663"), ("QQ", "1/221"), ("Axs", "8/221")]
    {
        let condition = advice(&holdem, &format!("has_all(cards('{hand}'), hole)")).remove(0);
        assert_eq!(chance(&holdem, &condition), expected, "{hand}");
    }
    let bridge = built_in("bridge");
    let condition = advice(&bridge, "has_all(cards('AKxx.Qxx.xxx.xxx'), south)").remove(1);
    // Each suit has eight cards below the ten: 28 * 28 * 56 * 56 of the 635,013,559,600 hands.
    let odds = bridge.odds(&condition, &[]).unwrap();
    assert_eq!(odds.ways * 635_013_559_600u64, odds.total * 2_458_624u32);
    assert!(condition.contains("south"));
    let holding = advice(&bridge, "has_all(cards('AKxx'), west)").remove(1);
    assert_eq!(holding, "has_all(cards('AsKs'), west) and count(spades, west) == 4");
}

#[test]
fn other_misleading_questions_are_refused() {
    let poker = Model::built_in("poker").unwrap().set("n", 2).space().unwrap();
    assert_eq!(advice(&poker, "has(ace) >= 2"), ["count(ace)"]);
    assert_eq!(chance(&poker, &advice(&poker, "has(ace & king)")[1]), "8/663");
    assert_eq!(chance(&poker, &advice(&poker, "has(empty, hand)")[0]), "0");
    assert!(poker.odds("has(two-nine)", &[]).is_err());
    assert_eq!(chance(&poker, "has(ace & spades) == 1"), "1/26");
}

#[test]
fn one_cell_less_another_is_no_range() {
    let on = |cells: &str| {
        Model::from_toml(&format!("board.files = 3\npieces.p = {{ total = 1, on = \"{cells}\" }}"))
    };
    let error = on("a1-c1").space().unwrap_err().to_string();
    assert!(error.contains("`file('a', 'c') & rank(1, 1)`"), "{error}");
    assert_eq!(count(on("file('a', 'c') & rank(1, 1)")), 3);
    assert_eq!(count(on("board - a1 - c1")), 1);
    assert_eq!(count(on("union(c - a1 for c in board)")), 2);
}

#[test]
fn classes_need_a_symmetry() {
    let error = Model::built_in("magic").unwrap().up_to("all").space().unwrap_err();
    assert!(error.to_string().contains("no symmetry"), "{error}");
    let classes = |name| Model::built_in(name).unwrap().up_to("all");
    assert_eq!(count(classes("poker").set("n", 5)), 134_459);
    // Two ranks, suited or not; or one rank, suited or not.
    assert_eq!(count(classes("shoe")), 78 * 2 + 13 * 2);
    assert_eq!(classes("hanabi").space().unwrap().symmetries().len(), 120);
}

#[test]
fn a_saved_index_keeps_what_a_new_model_may_not_say() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.index");
    let text = "board.files = 3\npieces.p = { total = 1, on = 'b1 | a1-c1' }";
    let old = Model::from_toml(text).require("len(p) == 1").up_to("all");
    assert!(old.space().is_err());
    old.stored().space().unwrap().save(&path).unwrap();
    let saved = Model::load(&path).unwrap();
    assert_eq!(count(saved.clone()), 2);
    assert!(saved.require("has(p, b1-c1)").space().is_err());
}

#[test]
fn groups_follow_the_edges_of_a_graph() {
    let star =
        "board = { cells = ['p', 'q', 'r', 's'], edges = [['p', 'q'], ['q', 'r'], ['q', 's']] }
        pieces.x = {}";
    let with = |rule| count(Model::from_toml(star).require(rule));
    // The centre with any leaves, or one leaf alone.
    assert_eq!(with("groups(x) == 1"), 8 + 3);
    assert_eq!(with("joins(x, p, r)"), 2);
    assert_eq!(with("enclosed(x, empty) == 1"), 1);
}

#[test]
fn fischer_arrays_keep_their_standard_numbers() {
    let model = Model::built_in("chess960").unwrap();
    let whole = model.space().unwrap().start_positions(false).unwrap();
    let space = model.require("not has(bishop, a1 | h1)").space().unwrap();
    let some = space.start_positions(false).unwrap();
    assert_eq!(some.find("RNBQKBNR").unwrap(), 518u32.into());
    assert_eq!(some.fen(&0u32.into(), false).unwrap_err().kind(), ErrorKind::Position);
    // Each bishop keeps three of its four squares.
    assert_eq!(some.count(), 540u32.into());
    let ids = Vec::from_iter((0..540u32).map(|nth| some.nth_id(&nth.into()).unwrap()));
    assert!(
        ids.windows(2).all(|pair| pair[0] < pair[1])
            && ids.contains(&some.sample_id(1, 0).unwrap())
    );
    assert!(ids.iter().all(|id| some.fen(id, false) == whole.fen(id, false)));
    let double = space.start_positions(true).unwrap();
    assert_eq!(double.find("RNBQKBNR").unwrap(), BigUint::from(518u32 + 518 * 960));
    assert_eq!(double.nth_id(&541u32.into()).unwrap(), &ids[1] * 961u32);
}
