//! Solving a game, and the moves of one position with their values.

use enumera::{Format, Game, Position, Score, Solution, SolveOptions, Summary};
use serde_json::{Value, json};

use crate::failure::{Failure, Reply};
use crate::positions::{drawn, read};
use crate::session::{Match, Session};

/// How many samples are tried for a position in play, where a game has no start.
const TRIES: u64 = 1000;

fn open(Match { space, from, typed }: &Match) -> Result<Game, Failure> {
    let space = space.open()?;
    let game = space.game()?;
    if !game.has_verdicts() {
        return Err(Failure::mistake(
            "the page plays no game of chance, points or costs: use `enumera solve` or `enumera playtest`",
        ));
    }
    match from {
        Some(text) if Game::split_moves(text).is_some() => {
            Ok(game.starting_at(&game.parse(text, Format::Text)?)?)
        }
        Some(text) => Ok(game.starting_at(&read(&space, text, Format::Text, *typed)?)?),
        None => Ok(game),
    }
}

fn solved(game: &Match) -> Result<Solution, Failure> {
    Ok(open(game)?.solve(&SolveOptions::default())?)
}

fn spelled(score: Score) -> Value {
    json!({"value": score.value.to_string(), "distance": score.distance})
}

pub fn solve(session: &mut Session, game: &Match) -> Reply {
    let solution = session.solution.get(game, solved)?;
    let Summary { count, wins, draws, losses, longest_win, longest_loss, .. } = *solution.summary();
    // What fits in memory has far fewer than 2^53 positions.
    Ok(json!({
        "count": count, "wins": wins, "draws": draws, "losses": losses,
        "longest_win": longest_win, "longest_loss": longest_loss, "warnings": solution.warnings(),
    }))
}

/// A position, or else the first one, and its moves: best first, if the game `is_solved`.
pub fn turn(session: &mut Session, chosen: &Match, text: Option<&str>, is_solved: bool) -> Reply {
    let solution = is_solved.then(|| session.solution.get(chosen, solved)).transpose()?;
    // Under a symmetry, an unsolved game would list only one move into each class.
    let mut plain = chosen.clone();
    plain.space.up_to.clear();
    let game = session.game.get(&plain, open)?;
    let position = match text {
        Some(text) => read(game.space(), text, Format::Text, Some(false))?,
        None => opening(game)?,
    };
    let (score, moves): (_, Vec<_>) = match solution {
        Some(solution) => {
            let own = solution.space().position(position.row())?;
            let moves = solution.moves(&own)?.into_iter().map(|(made, score)| (made, Some(score)));
            (Some(solution.probe(&own)?), moves.collect())
        }
        None => (None, game.moves(&position)?.into_iter().map(|made| (made, None)).collect()),
    };
    let (middles, width) = game.space().schema().cell_targets();
    let moves = moves.iter().map(|(made, score)| {
        let is_changed = |&cell: &usize| made.position.row()[cell] != position.row()[cell];
        json!({
            "text": made.text, "name": made.name, "change": made.change, "position": made.position.to_string(),
            "cells": Vec::from_iter((0..middles.len()).filter(is_changed)),
            "score": score.map(spelled),
        })
    });
    let cells = game.space().schema().cells().zip(&middles);
    let cells = cells.map(|(name, (x, y))| json!({"name": name, "x": x, "y": y, "width": width}));
    Ok(json!({
        "position": drawn(&position), "mover": game.player_to_move(&position)?,
        "result": game.result(&position)?.map(|verdict| verdict.to_string()),
        "score": score.map(spelled), "moves": Vec::from_iter(moves), "cells": Vec::from_iter(cells),
    }))
}

fn opening(game: &Game) -> Result<Position, Failure> {
    if let Some(start) = game.starts()?.into_iter().next() {
        return Ok(start);
    }
    let sampler = game.space().uniform_sampler(1)?;
    let mut samples = (0..TRIES).filter_map(|number| sampler.get(number).ok());
    let open = samples.find(|position| game.result(position) == Ok(None));
    open.ok_or_else(|| Failure::mistake("the game has no start: give a position to start from"))
}
