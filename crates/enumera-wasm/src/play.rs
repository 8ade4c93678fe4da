//! Solving a game, and the moves of one position with their values.

use enumera::{Format, Game, Position, Solution, SolveOptions};

use crate::failure::Reply;
use crate::positions::{drawn, read};
use crate::protocol::{Cell, Failure, Match, Move, Score, Summary, Turn, Verdict};
use crate::session::Session;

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

fn verdict(verdict: enumera::Verdict) -> Verdict {
    match verdict {
        enumera::Verdict::Win => Verdict::Win,
        enumera::Verdict::Draw => Verdict::Draw,
        enumera::Verdict::Loss => Verdict::Loss,
    }
}

fn spelled(score: enumera::Score) -> Score {
    Score { value: verdict(score.value), distance: score.distance }
}

pub fn solve(session: &mut Session, game: &Match) -> Reply<Summary> {
    let solution = session.solution.get(game, solved)?;
    let enumera::Summary { count, wins, draws, losses, longest_win, longest_loss, .. } =
        *solution.summary();
    Ok(Summary {
        count,
        wins,
        draws,
        losses,
        longest_win,
        longest_loss,
        warnings: solution.warnings().to_vec(),
    })
}

/// A position, or else the first one, and its moves: best first, if the game `is_solved`.
pub fn turn(
    session: &mut Session,
    chosen: &Match,
    text: Option<&str>,
    is_solved: bool,
) -> Reply<Turn> {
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
        Move {
            text: made.text.clone(),
            name: made.name.clone(),
            change: made.change.clone(),
            position: made.position.to_string(),
            cells: Vec::from_iter((0..middles.len()).filter(is_changed)),
            score: score.map(spelled),
        }
    });
    let cells = game.space().schema().cells().zip(&middles);
    let cells = cells.map(|(name, &(x, y))| Cell { name: name.into(), x, y, width });
    Ok(Turn {
        position: drawn(&position),
        mover: game.player_to_move(&position)?.map(Into::into),
        result: game.result(&position)?.map(verdict),
        score: score.map(spelled),
        moves: Vec::from_iter(moves),
        cells: Vec::from_iter(cells),
    })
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
