//! Play on a random board: pieces slide, come and go, until a random goal is met.

use std::collections::{BTreeSet, HashSet};

use enumera::{ErrorKind, Model, Position, Solution, SolveOptions};

use super::puzzle::{Puzzle, STEPS};
use super::stock::Layout;
use crate::random_model::Rng;
use crate::tunings;

const MOVES: &str = "[moves]
slide = '''either([take(p, s), put(p, shift(s, d[0], d[1]))]
    for p in pieces for s in placements(p) for d in [[1, 0], [-1, 0], [0, 1], [0, -1]])'''
come = 'either(put(p, s) for p in pieces for s in placements(p))'
";
const DROP: &str =
    "drop = 'either([take(p, hand), put(p, s)] for p in HELD for s in placements(p))'\n";

/// The members that one move leads to.
fn successors(puzzle: &Puzzle, layout: &Layout) -> BTreeSet<usize> {
    let with = |mut layout: Layout, piece: usize, cells| {
        layout.laid.push((piece, cells));
        // What overlaps, or is no placement, is no member.
        puzzle.number(&layout.sorted())
    };
    let mut next = BTreeSet::new();
    for (at, &(piece, cells)) in layout.laid.iter().enumerate() {
        let mut lifted = layout.clone();
        lifted.laid.remove(at);
        let slid = STEPS.map(|step| puzzle.board.shifted(cells, step));
        next.extend(slid.into_iter().filter_map(|cells| with(lifted.clone(), piece, cells)));
    }
    for (number, piece) in puzzle.stock.pieces.iter().enumerate() {
        let mut sources = vec![layout.clone()];
        if let Some(at) = layout.hand.iter().position(|&held| held == number) {
            sources.push(layout.clone());
            sources[1].hand.remove(at);
        }
        for source in sources {
            next.extend(piece.placements.iter().filter_map(|&it| with(source.clone(), number, it)));
        }
    }
    next
}

/// `positions` are the members. Gives the longest way to the goal.
pub fn check(puzzle: &Puzzle, positions: &[Position], rng: &mut Rng, step: &mut String) -> u32 {
    let (goal, start) = (puzzle.random_total(rng), rng.below(positions.len()));
    let wanted = puzzle.value(&goal, &rng.pick(&puzzle.members)).unwrap_or(0);
    let is_won = |layout| puzzle.value(&goal, layout) == Some(wanted);
    let is_won = Vec::from_iter(puzzle.members.iter().map(is_won));
    let moves = puzzle.members.iter().zip(&is_won);
    let moves = moves.map(|(it, &won)| if won { BTreeSet::new() } else { successors(puzzle, it) });
    let moves = Vec::from_iter(moves);

    let (mut seen, mut rim, mut by_depth) = (BTreeSet::from([start]), vec![start], Vec::new());
    while !rim.is_empty() {
        by_depth.push(rim.len() as u64);
        rim =
            rim.iter().flat_map(|&it| &moves[it]).copied().filter(|&it| seen.insert(it)).collect();
    }
    let mut distances = Vec::from_iter(is_won.iter().map(|won| won.then_some(0)));
    for distance in 1.. {
        let leads_on = |&it: &usize| {
            distances[it].is_none() && moves[it].iter().any(|&to| distances[to].is_some())
        };
        let found = Vec::from_iter((0..moves.len()).filter(leads_on));
        found.iter().for_each(|&it| distances[it] = Some(distance));
        if found.is_empty() {
            break;
        }
    }

    let is_symmetric = puzzle.group.iter().all(|renaming| {
        let images = puzzle.members.iter().map(|layout| puzzle.number(&renaming.apply(layout)));
        let Some(images) = images.collect::<Option<Vec<_>>>() else { return false };
        images.iter().enumerate().all(|(member, &image)| {
            is_won[member] == is_won[image]
                && moves[image] == moves[member].iter().map(|&to| images[to]).collect()
        })
    });

    let held = puzzle.stock.pieces.iter().filter(|piece| piece.is_held).map(|it| &*it.name);
    let held = Vec::from_iter(held).join(" | ");
    let drop = if held.is_empty() { String::new() } else { DROP.replace("HELD", &held) };
    let turn = if puzzle.stock.players > 0 { "turn = '0'\n" } else { "" };
    let (start_text, goal) = (&positions[start], puzzle.text(&goal));
    let play =
        format!("{MOVES}{drop}[play]\n{turn}start = '{start_text}'\nwin = '{goal} == {wanted}'\n");
    for tuning in [tunings::DEFAULT, rng.pick(&[tunings::PORTABLE, tunings::PLAIN, tunings::KEYED])]
    {
        *step = format!("play, {tuning:?}\n{play}");
        let model = Model::from_toml(&(puzzle.toml.clone() + &play)).tuning(tuning);
        let game = model.space().and_then(|space| space.game()).unwrap_or_else(|it| panic!("{it}"));
        for (position, moves) in positions.iter().zip(&moves).step_by(positions.len() / 10 + 1) {
            let found = game.moves(position).unwrap().into_iter().map(|made| made.position);
            let expected = moves.iter().map(|&to| positions[to].clone());
            assert_eq!(
                HashSet::<Position>::from_iter(found),
                expected.collect(),
                "from {position}"
            );
        }
        assert_eq!(game.reach().unwrap().by_depth(), by_depth);
        // Keys number only what play reaches.
        let (options, is_all) = (SolveOptions::default(), tuning != tunings::KEYED);
        let options = if is_all { options.all() } else { options };
        let check = |solution: Solution| {
            for member in (0..positions.len()).filter(|member| is_all || seen.contains(member)) {
                let position = &positions[member];
                assert_eq!(
                    solution.probe(position).unwrap().distance,
                    distances[member],
                    "{position}"
                );
            }
        };
        check(game.solve(&options).unwrap());
        if puzzle.group.len() > 1 {
            step.insert_str(0, "up to symmetry, ");
            match model.up_to("all").space().and_then(|space| space.game()?.solve(&options)) {
                Ok(solution) => check(solution),
                Err(error) => {
                    assert!(error.kind() == ErrorKind::Symmetry && !is_symmetric, "{error}")
                }
            }
        }
    }
    distances.into_iter().flatten().max().unwrap_or(0)
}
