//! The moves of a game, on rows of `int32_t`.

use std::ffi::c_char;

use enumera::{Format, Game, Move, Position, Score, Space, Verdict};

use crate::boundary::{
    EnumeraStatus, Outcome, given, guarded, items, items_mut, text, write_text, wrong_call,
};
use crate::spaces::{EnumeraSpace, opened};

/// A model's moves, and who has won where.
pub struct EnumeraGame(pub(crate) Game);

/// How a position stands for the player to move, or a move for the player who makes it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EnumeraScore {
    /// 1 for a win, 0 for a draw and -1 for a loss.
    pub value: i32,
    /// The moves (plies) to the end, or -1 if there is no such number.
    pub distance: i64,
}

/// A legal move.
#[repr(C)]
pub struct EnumeraMove {
    /// As people write it, such as `e2e4`.
    pub text: [c_char; 127],
    /// 1 if the same player moves next.
    pub again: u8,
}

impl From<Score> for EnumeraScore {
    fn from(score: Score) -> Self {
        EnumeraScore { value: signed(score.value), distance: score.distance.map_or(-1, i64::from) }
    }
}

fn signed(verdict: Verdict) -> i32 {
    verdict.cmp(&Verdict::Draw) as i32
}

unsafe fn played<'a>(game: *const EnumeraGame) -> Outcome<&'a Game> {
    Ok(&given(game.as_ref(), "game")?.0)
}

pub unsafe fn read_row(space: &Space, row: *const i32) -> Outcome<Position> {
    let row = items(row, 1, space.schema().width(), "row")?;
    Ok(space.position(&Vec::from_iter(row.iter().map(|&number| i64::from(number))))?)
}

unsafe fn write_row(position: &Position, row: *mut i32) -> Outcome {
    for (out, &number) in
        items_mut(row, 1, position.row().len(), "row")?.iter_mut().zip(position.row())
    {
        *out =
            number.try_into().map_err(|_| wrong_call(format!("{number} does not fit 32 bits")))?;
    }
    Ok(())
}

/// `rows` may be null. `count` is set even if there is too little room.
pub unsafe fn write_moves(
    found: &[Move],
    moves: *mut EnumeraMove,
    rows: *mut i32,
    room: usize,
    count: *mut usize,
) -> Outcome {
    *given(count.as_mut(), "count")? = found.len();
    if found.len() > room {
        return Err(wrong_call(format!(
            "there is room for {room} moves, but the position has {}",
            found.len()
        )));
    }
    for (number, (made, out)) in
        found.iter().zip(items_mut(moves, found.len(), 1, "moves")?).enumerate()
    {
        write_text(&made.text, out.text.as_mut_ptr(), out.text.len())?;
        out.again = made.again.into();
        if !rows.is_null() && made.outcomes.len() > 1 {
            return Err(wrong_call(format!(
                "chance acts in `{}`, so no one row follows it; leave `rows` null",
                made.text
            )));
        }
        if !rows.is_null() {
            write_row(&made.position, rows.add(number * made.position.row().len()))?;
        }
    }
    Ok(())
}

/// Opens the game of a space whose model has `[moves]`. It needs no index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_game_open(
    space: *const EnumeraSpace,
    game: *mut *mut EnumeraGame,
) -> EnumeraStatus {
    guarded(|| {
        let out = given(game.as_mut(), "game")?;
        *out = std::ptr::null_mut();
        *out = Box::into_raw(Box::new(EnumeraGame(opened(space)?.game()?)));
        Ok(())
    })
}

/// Frees a game, or does nothing with null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_game_close(game: *mut EnumeraGame) {
    if !game.is_null() {
        drop(Box::from_raw(game));
    }
}

/// How many numbers a row has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_game_width(
    game: *const EnumeraGame,
    width: *mut usize,
) -> EnumeraStatus {
    guarded(|| {
        *given(width.as_mut(), "width")? = played(game)?.space().schema().width();
        Ok(())
    })
}

/// Writes the row of a position in play. It is in a format such as `text` or `fen`, or is `startpos`,
/// and `moves ...` may follow it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_read_position(
    game: *const EnumeraGame,
    position: *const c_char,
    format: *const c_char,
    row: *mut i32,
) -> EnumeraStatus {
    guarded(|| {
        let (game, format) = (played(game)?, text(format, "format")?.parse::<Format>()?);
        // A row has no room for rights that the model lacks, so they are refused here.
        write_row(&game.after(&game.parse(text(position, "position")?, format)?, "")?, row)
    })
}

/// Writes a row's position in a format such as `text` or `fen`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_write_position(
    game: *const EnumeraGame,
    row: *const i32,
    format: *const c_char,
    buffer: *mut c_char,
    size: usize,
) -> EnumeraStatus {
    guarded(|| {
        let position = read_row(played(game)?.space(), row)?;
        write_text(&position.to_notation(text(format, "format")?.parse()?)?, buffer, size)
    })
}

/// Lists the legal moves, and unless `rows` is null the row after each. Both have `room` items.
/// `count` is how many there are, even where that is more than the room, which is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_moves(
    game: *const EnumeraGame,
    row: *const i32,
    moves: *mut EnumeraMove,
    rows: *mut i32,
    room: usize,
    count: *mut usize,
) -> EnumeraStatus {
    guarded(|| {
        let game = played(game)?;
        write_moves(&game.moves(&read_row(game.space(), row)?)?, moves, rows, room, count)
    })
}

/// Plays moves as people write them, with spaces between, on a row. After an error it is as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_play(
    game: *const EnumeraGame,
    row: *mut i32,
    moves: *const c_char,
) -> EnumeraStatus {
    guarded(|| {
        let game = played(game)?;
        write_row(&game.after(&read_row(game.space(), row)?, text(moves, "moves")?)?, row)
    })
}

/// Sets `is_over` to 1 if the game has ended, and then `value` to 1, 0 or -1 for the player to move.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_result(
    game: *const EnumeraGame,
    row: *const i32,
    is_over: *mut u8,
    value: *mut i32,
) -> EnumeraStatus {
    guarded(|| {
        let game = played(game)?;
        let result = game.result(&read_row(game.space(), row)?)?;
        *given(is_over.as_mut(), "is_over")? = result.is_some().into();
        *given(value.as_mut(), "value")? = result.map_or(0, signed);
        Ok(())
    })
}
