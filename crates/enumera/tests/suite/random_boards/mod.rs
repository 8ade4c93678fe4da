//! Random models with shapes, groups, hexagons, levels, families and recursion. Their positions and
//! every number that is read off them come from the test's own definitions, not from the evaluator.

mod geometry;
mod measures;
mod playing;
mod puzzle;
mod renaming;
mod stock;

use std::collections::{BTreeMap, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};

use enumera::{BigRational, BigUint, ErrorKind, Format, Model, Position, Space, Value};
use rayon::prelude::*;

use crate::odds::samples::assert_frequencies;
use crate::random_model::Rng;
use crate::random_models::seeds_or;
use measures::{covered, pieces_text, random_pieces};
use puzzle::{Puzzle, Total};

use crate::tunings;

const USUAL_SEEDS: std::ops::Range<u64> = 0..150;

/// Each of these must appear in some model.
const CONSTRUCTS: &str = "'hex'|hexagon|levels|keep|'fixed'|'rotate'|'any'|#.#| hand|die =|\
    groups(|joins(|enclosed(|, around)|, strides)|+ run(|placements(|lines(|attacks(|pos(|level(|\
    z(c)|rotate60|[y, z, x]|'red', 'blue']]|'ship2']|'die2']|lex";

#[test]
fn random_boards_agree_with_brute_force() {
    let seeds = seeds_or(USUAL_SEEDS);
    let results: Vec<_> = seeds.clone().into_par_iter().map(try_seed).collect();
    let mut failures = Vec::from_iter(results.iter().filter_map(|result| result.as_ref().err()));
    failures.sort_by_key(|failure| failure.len());
    if let Some(shortest) = failures.first() {
        let headlines = Vec::from_iter(failures.iter().filter_map(|text| text.lines().next()));
        panic!("{} models fail:\n{}\n\n{shortest}", failures.len(), headlines.join("\n"));
    }
    if seeds == USUAL_SEEDS {
        let seen = Vec::from_iter(results.into_iter().flatten());
        let is_missing = |construct: &&str| !seen.iter().any(|it| it.0.contains(construct));
        assert_eq!(Vec::from_iter(CONSTRUCTS.split('|').filter(is_missing)), [""; 0]);
        let shares = [0, 1, 2].map(|n| 100 * seen.iter().filter(|it| it.1[n]).count() / seen.len());
        assert!(shares.iter().zip([40, 10, 10]).all(|(&it, least)| it >= least), "{shares:?}");
    }
}

/// The model, and whether it has classes, a broken symmetry and a long game.
fn try_seed(seed: u64) -> Result<(String, [bool; 3]), String> {
    let (rng, mut step) = (&mut Rng::new(seed), String::new());
    let puzzle = Puzzle::generate(rng);
    let result = catch_unwind(AssertUnwindSafe(|| check(&puzzle, rng, &mut step)));
    result.map(|traits| (puzzle.toml.clone(), traits)).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map_or("a panic", String::as_str);
        format!("seed {seed}: {message:.300}\nin {step}\n\n{}", puzzle.toml)
    })
}

fn check(puzzle: &Puzzle, rng: &mut Rng, step: &mut String) -> [bool; 3] {
    *step = "the evaluator and the notations".into();
    let space = puzzle.model().space().unwrap_or_else(|error| panic!("{error}"));
    let positions = check_positions(puzzle, &space);
    for entry in &puzzle.misfits {
        let error = Model::from_toml(&format!("{}odd = {entry}", puzzle.toml)).space().unwrap_err();
        assert!(error.to_string().contains("which is no placement"), "{error}");
    }

    let query = puzzle.random_total(rng);
    let answer = |layout| puzzle.value(&query, layout).map_or(Value::Missing, Value::Number);
    let answers = Vec::from_iter(puzzle.members.iter().map(answer));
    let trial = BoardTrial { puzzle, positions: &positions, query: &query, answers: &answers };
    let (alone, (classes, all_hold)) = (Vec::from_iter(0..positions.len()), puzzle.classes());
    // A third of the models is enough here, and a stream of their own leaves the others as they are.
    if puzzle.toml.len().is_multiple_of(3) {
        let own = &mut Rng::new(positions.len() as u64);
        *step = "completions, and the rivals of the diagram".into();
        crate::completions::check(&puzzle.model().space().unwrap(), &positions, own);
        trial.weigh(
            &puzzle.model().tuning(own.pick(&tunings::RIVALS[..3])).space().unwrap(),
            own,
            false,
        );
    }
    for tuning in [tunings::DEFAULT, rng.pick(&tunings::ALL[1..6]), rng.pick(&tunings::ALL[1..])] {
        let model = puzzle.model().tuning(tuning);
        *step = format!("{tuning:?}, by {}", puzzle.text(&query));
        let space = model.space().unwrap();
        trial.index(&space, &alone, rng);
        trial.weigh(&space, rng, tuning == tunings::DEFAULT);
        if puzzle.group.len() > 1 {
            step.push_str(", up to symmetry");
            let refusal = model.clone().up_to("all").space().err().map(|error| error.kind());
            assert_eq!(refusal, (!all_hold).then_some(ErrorKind::Symmetry));
            trial.index(&model.up_to("preserved").space().unwrap(), &classes, rng);
        }
    }
    [classes != alone, !all_hold, playing::check(puzzle, &positions, rng, step) > 2]
}

/// The members as the engine has them. Each reads back, and only they pass the rules.
fn check_positions(puzzle: &Puzzle, space: &Space) -> Vec<Position> {
    let json = space.notation(Format::Json).unwrap();
    let read = |layout| json.read(&puzzle.stock.json(&puzzle.board, layout)).unwrap();
    for position in puzzle.strangers.iter().map(read) {
        assert!(space.check(&position).is_err(), "{position} passes");
    }
    let positions = Vec::from_iter(puzzle.members.iter().map(read));
    positions.iter().for_each(|it| assert_eq!(space.check(it), Ok(()), "{it}"));
    for position in positions.iter().step_by(positions.len() / 50 + 1) {
        for format in [Format::Text, Format::Json] {
            let line = position.to_notation(format).unwrap();
            assert_eq!(space.parse(&line, format).as_ref(), Ok(position), "{line}");
        }
    }
    positions
}

struct BoardTrial<'a> {
    puzzle: &'a Puzzle,
    positions: &'a [Position],
    query: &'a Total,
    answers: &'a [Value],
}

impl BoardTrial<'_> {
    /// `classes` has the least member of each member's class.
    fn index(&self, space: &Space, classes: &[usize], rng: &mut Rng) {
        let leaders = Vec::from_iter((0..classes.len()).filter(|&it| classes[it] == it));
        assert_eq!(space.count().unwrap(), leaders.len().into(), "count");
        let member: HashMap<&Position, usize> = self.positions.iter().zip(0..).collect();
        let class = |it: &Position| classes[*member.get(it).unwrap_or_else(|| panic!("{it}?"))];
        let listed = Vec::from_iter(space.list(..).unwrap().take(leaders.len() + 1));
        let index_of: BTreeMap<usize, u64> = listed.iter().map(class).zip(0..).collect();
        assert!(index_of.keys().eq(&leaders) && listed.len() == leaders.len(), "the list");
        if self.puzzle.toml.contains("'lex'") && space.symmetries().len() == 1 && !self.has_shapes()
        {
            assert!(listed.is_sorted_by_key(Position::row), "the order is not lexicographic");
        }

        let (mut ranks, indexer) = (Vec::new(), space.indexer().unwrap());
        space.rank_many(self.positions, &mut ranks).unwrap();
        assert!(ranks.into_iter().eq(classes.iter().map(|it| index_of[it].into())), "rank_many");
        for position in rng.some(self.positions, 20) {
            let index = index_of[&class(&position)];
            let (leader, mut words) = (&listed[index as usize], vec![7_u64; indexer.words()]);
            assert_eq!(space.rank(&position), Ok(index.into()), "rank {position}");
            assert_eq!(indexer.rank(position.row()), Ok(index), "the row of {position}");
            assert_eq!(space.unrank(index).as_ref(), Ok(leader), "unrank {index}");
            indexer.unrank_bitboards(index, &mut words).unwrap();
            assert_eq!(indexer.rank_bitboards(&words), Ok(index), "the bitboards of {position}");
            let found = space.canonical(&position).unwrap();
            let size = classes.iter().filter(|&&it| it == class(&position)).count() as u64;
            assert_eq!((&found.position, found.class_size), (leader, size), "{position}");

            let mut row = position.row().to_vec();
            let cell = rng.below(self.puzzle.board.points.len());
            row[cell] = rng.below(space.schema().pieces().len() + 1) as i64;
            let changed = space.position(&row).unwrap();
            let expected = member.get(&changed).map(|&it| index_of[&classes[it]]);
            assert_eq!(indexer.find(&row), Ok(expected), "find {changed}");
            assert_eq!(space.check(&changed).is_ok(), expected.is_some(), "check {changed}");
        }
        for sample in space.sample(20, 1).unwrap() {
            assert_eq!(sample, listed[index_of[&class(&sample)] as usize], "a sample");
        }

        let holds = classes.iter().zip(self.answers).all(|(&it, own)| self.answers[it] == *own);
        let expected = holds.then(|| self.table(leaders.iter().map(|&it| (it, 1))));
        let counted = space.count_by(&[&self.puzzle.text(self.query)]).map_err(|it| it.kind());
        assert_eq!(counted, expected.ok_or(ErrorKind::Symmetry), "count by");
    }

    fn has_shapes(&self) -> bool {
        self.puzzle.stock.pieces.iter().any(|piece| piece.is_shaped)
    }

    fn table(&self, members: impl Iterator<Item = (usize, u64)>) -> Vec<(Vec<Value>, BigUint)> {
        let mut rows = BTreeMap::<_, BigUint>::new();
        members.for_each(|(it, ways)| {
            *rows.entry(vec![self.answers[it].clone()]).or_default() += ways
        });
        rows.into_iter().collect()
    }

    fn weigh(&self, space: &Space, rng: &mut Rng, draws_samples: bool) {
        let Puzzle { board, stock, members, .. } = self.puzzle;
        let weights = Vec::from_iter(members.iter().map(|layout| stock.weight(layout)));
        let total: u64 = weights.iter().sum();
        assert_eq!(space.weighted_count(), Ok(total.into()), "the weighted count");
        let by = space.weighted_count_by(&[&self.puzzle.text(self.query)]);
        assert_eq!(by, Ok(self.table(weights.iter().copied().enumerate())), "weighted, by");

        let pieces = random_pieces(rng, stock);
        let map = space.heatmap(&pieces_text(stock, pieces), &[]).unwrap();
        let covers = Vec::from_iter(members.iter().map(|layout| covered(board, layout, pieces)));
        for (cell, (name, mean)) in map.places().enumerate().take(board.points.len()) {
            let ways: u64 = covers.iter().zip(&weights).map(|(on, it)| (on >> cell & 1) * it).sum();
            assert_eq!(*mean, BigRational::new(ways.into(), total.into()), "{pieces:b} on {name}");
        }
        if draws_samples && total < 1000 {
            let deals = self.positions.iter().map(|it| it.row().to_vec()).zip(weights).collect();
            assert_frequencies(space, &deals, 1, "weighted samples");
        }
    }
}
