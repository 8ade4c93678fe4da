//! A solution file as an engine's tablebase.

use std::ffi::c_char;

use enumera::{Format, Limits, Solution};

use crate::boundary::{EnumeraStatus, Outcome, given, guarded, items, items_mut, text, wrong_call};
use crate::games::{EnumeraGame, EnumeraMove, EnumeraScore, read_row, write_moves};
use crate::spaces::EnumeraSpace;

/// The value and distance of each position of a game.
pub struct EnumeraSolution(Solution);

unsafe fn solved<'a>(solution: *const EnumeraSolution) -> Outcome<&'a Solution> {
    Ok(&given(solution.as_ref(), "solution")?.0)
}

/// Opens a file that `enumera solve --out` has written. Its blocks are read as they are needed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_solution_open(
    path: *const c_char,
    solution: *mut *mut EnumeraSolution,
) -> EnumeraStatus {
    guarded(|| {
        let out = given(solution.as_mut(), "solution")?;
        *out = std::ptr::null_mut();
        let opened = Solution::open(text(path, "path")?, Limits::default())?;
        *out = Box::into_raw(Box::new(EnumeraSolution(opened)));
        Ok(())
    })
}

/// Frees a solution, or does nothing with null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_solution_close(solution: *mut EnumeraSolution) {
    if !solution.is_null() {
        drop(Box::from_raw(solution));
    }
}

/// Opens the space that was solved, which tells the shape of its rows and bitboards. Close it as any other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_solution_space(
    solution: *const EnumeraSolution,
    space: *mut *mut EnumeraSpace,
) -> EnumeraStatus {
    guarded(|| {
        let out = given(space.as_mut(), "space")?;
        *out = std::ptr::null_mut();
        *out = EnumeraSpace::boxed(solved(solution)?.space().clone());
        Ok(())
    })
}

/// Opens the game that was solved, with its start. Close it as any other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_solution_game(
    solution: *const EnumeraSolution,
    game: *mut *mut EnumeraGame,
) -> EnumeraStatus {
    guarded(|| {
        let out = given(game.as_mut(), "game")?;
        *out = std::ptr::null_mut();
        let unknown = || wrong_call("the moves of this solution came from a program".into());
        *out = Box::into_raw(Box::new(EnumeraGame(
            solved(solution)?.game().ok_or_else(unknown)?.clone(),
        )));
        Ok(())
    })
}

/// How a row stands for the player to move. It is an error if the solve did not cover it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_probe(
    solution: *const EnumeraSolution,
    row: *const i32,
    score: *mut EnumeraScore,
) -> EnumeraStatus {
    guarded(|| {
        let solution = solved(solution)?;
        *given(score.as_mut(), "score")? =
            solution.probe(&read_row(solution.space(), row)?)?.into();
        Ok(())
    })
}

/// The same for a position in a format such as `text` or `fen`, which `moves ...` may follow.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_probe_text(
    solution: *const EnumeraSolution,
    position: *const c_char,
    format: *const c_char,
    score: *mut EnumeraScore,
) -> EnumeraStatus {
    guarded(|| {
        let (solution, written) = (solved(solution)?, text(position, "position")?);
        let format = text(format, "format")?.parse::<Format>()?;
        let position = match solution.game() {
            Some(game) => game.parse(written, format)?,
            None => solution.space().parse(written, format)?,
        };
        *given(score.as_mut(), "score")? = solution.probe(&position)?.into();
        Ok(())
    })
}

/// The quickest probe, for `length` words of bitboards. `is_found` is 0, and that is no error, if
/// the position is outside the space or the solve did not cover it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_probe_bitboards(
    solution: *const EnumeraSolution,
    words: *const u64,
    length: usize,
    is_found: *mut u8,
    score: *mut EnumeraScore,
) -> EnumeraStatus {
    guarded(|| {
        let found = solved(solution)?.probe_bitboards(items(words, length, 1, "words")?)?;
        *given(is_found.as_mut(), "is_found")? = found.is_some().into();
        let score = given(score.as_mut(), "score")?;
        *score = found.map_or(EnumeraScore { value: 0, distance: -1 }, EnumeraScore::from);
        Ok(())
    })
}

/// Like `enumera_moves`, with the best first and a score for each, in which that move counts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_probe_moves(
    solution: *const EnumeraSolution,
    row: *const i32,
    moves: *mut EnumeraMove,
    scores: *mut EnumeraScore,
    rows: *mut i32,
    room: usize,
    count: *mut usize,
) -> EnumeraStatus {
    guarded(|| {
        let solution = solved(solution)?;
        let (found, own): (Vec<_>, Vec<_>) =
            solution.moves(&read_row(solution.space(), row)?)?.into_iter().unzip();
        write_moves(&found, moves, rows, room, count)?;
        for (out, score) in items_mut(scores, own.len(), 1, "scores")?.iter_mut().zip(own) {
            *out = score.into();
        }
        Ok(())
    })
}
