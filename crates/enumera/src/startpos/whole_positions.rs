//! Whole shuffle-chess start positions, from a model of one back rank.
//!
//! The ids are the space's indices, unless all its back ranks are Fischer's. Those keep their standard
//! numbers, however few of them the space has.

use std::sync::LazyLock;

use num_integer::Integer;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::chess::{Chess960Problem, Piece, with_standard_number};
use crate::model::schema::Schema;
use crate::notation::{BackRanks, Spelling, as_in_model, without_command};
use crate::{BigUint, Error, ErrorKind, Format, Position, Result, Space};

/// Fischer's back ranks in capital letters, by standard number.
static FISCHER_ARRAYS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let spell = |id| with_standard_number(id).into_iter().map(Piece::letter).collect();
    (0..Chess960Problem::COUNT as usize).map(spell).collect()
});
static STANDARD_NUMBERS: LazyLock<FxHashMap<&[u8], usize>> =
    LazyLock::new(|| FISCHER_ARRAYS.iter().map(Vec::as_slice).zip(0..).collect());
const VACANT: u8 = b'.';

/// The start positions whose back ranks are the positions of a space. `Send + Sync`.
///
/// ```
/// let starts = enumera::Model::built_in("chess960")?.space()?.start_positions(false)?;
/// assert_eq!(
///     starts.fen(&0_u32.into(), true)?,
///     "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w HFhf - 0 1",
/// );
/// # Ok::<(), enumera::Error>(())
/// ```
#[derive(Clone)]
pub struct StartPositions {
    space: Space,
    /// How many back ranks there are.
    arrays: BigUint,
    double: bool,
    /// The capital letter for each value of a cell.
    letters: Vec<u8>,
    /// The standard numbers of the back ranks in rising order, if all are Fischer's.
    fischer: Option<Vec<usize>>,
}

impl Space {
    /// Start positions from this model of one rank. With `double` the two sides' back ranks are
    /// independent, and an id is white's plus black's times the number of back ranks, or
    /// times 960 where they are Fischer's.
    pub fn start_positions(&self, double: bool) -> Result<StartPositions> {
        let letters = letters(&self.definition().schema).map_err(|reason| {
            let message = format!("start positions need a model of one back rank, but {reason}");
            Error::new(ErrorKind::Model, message)
        })?;
        let arrays = self.count()?;
        let mut starts =
            StartPositions { space: self.clone(), arrays, double, letters, fischer: None };
        starts.fischer = starts.standard_numbers()?;
        Ok(starts)
    }
}

fn letters(schema: &Schema) -> Result<Vec<u8>, String> {
    let grid = schema.grid.as_ref().ok_or("this one has no grid")?;
    if grid.has_levels {
        return Err("this one has levels".to_owned());
    }
    if grid.ranks != 1 {
        return Err(format!("this one has {} ranks", grid.ranks));
    }
    if grid.files != schema.cells.len() {
        return Err("this one's rank has holes".to_owned());
    }
    if let Some(name) = schema.piles().chain(schema.vars()).next() {
        return Err(format!("FEN would lose this one's {name}"));
    }
    if schema.players.len() > 1 {
        return Err("this one has both sides' pieces".to_owned());
    }
    let spelling = Spelling::new(schema).in_letters()?;
    let mut letters = vec![VACANT];
    for (piece, name) in schema.pieces().enumerate() {
        match spelling.word(piece).to_ascii_uppercase().as_bytes() {
            &[letter] if !letters.contains(&letter) => letters.push(letter),
            _ => return Err(format!("{name} lacks a plain letter of its own")),
        }
    }
    Ok(letters)
}

impl StartPositions {
    /// How many start positions there are.
    pub fn count(&self) -> BigUint {
        if self.double { &self.arrays * &self.arrays } else { self.arrays.clone() }
    }

    /// The ids in rising order are numbered from 0. This gives the id of one, which is that number
    /// itself unless some of Fischer's back ranks are left out.
    pub fn nth_id(&self, number: &BigUint) -> Result<BigUint> {
        if *number >= self.count() {
            return Err(self.out_of_range(number));
        }
        let Some(standard) = &self.fischer else { return Ok(number.clone()) };
        let (black, white) = number.to_usize().unwrap_or_default().div_rem(&standard.len());
        let black = if self.double { standard[black] } else { 0 };
        Ok((standard[white] + black * FISCHER_ARRAYS.len()).into())
    }

    /// The id of one side's back rank is below this.
    fn base(&self) -> BigUint {
        if self.fischer.is_some() { FISCHER_ARRAYS.len().into() } else { self.arrays.clone() }
    }

    fn out_of_range(&self, id: &BigUint) -> Error {
        let message =
            format!("id {id} is out of range: there are {} start positions", self.count());
        Error::new(ErrorKind::Index, message)
    }

    /// The start position with an id, as X-FEN, or with `shredder` as Shredder-FEN, whose castling
    /// rights name the rooks' files. A side may castle if its one king `K` is between rooks `R`.
    pub fn fen(&self, id: &BigUint, shredder: bool) -> Result<String> {
        if *id >= self.base().pow(1 + u32::from(self.double)) {
            return Err(self.out_of_range(id));
        }
        let (black, white) = id.div_rem(&self.base());
        let white = self.array(&white)?;
        let black = if self.double { self.array(&black)? } else { white.clone() };

        let mut rights = castling(&white, shredder)? + &castling(&black, shredder)?.to_lowercase();
        if rights.is_empty() {
            rights.push('-');
        }
        let files = white.len();
        let (white, black) = (fen_rank(&white), fen_rank(&black).to_lowercase());
        let (white_pawns, black_pawns) = ("P".repeat(files), "p".repeat(files));
        let middle = format!("{files}/").repeat(4);
        Ok(format!("{black}/{black_pawns}/{middle}{white_pawns}/{white} w {rights} - 0 1"))
    }

    /// The id of a start position, given as one back rank or as a whole FEN.
    ///
    /// ```
    /// let starts = enumera::Model::built_in("chess960")?.space()?.start_positions(false)?;
    /// assert_eq!(starts.find("RNBQKBNR")?, 518u32.into());
    /// # Ok::<(), enumera::Error>(())
    /// ```
    pub fn find(&self, text: &str) -> Result<BigUint> {
        let (schema, text) =
            (&*self.space.definition().schema, without_command(text.trim(), "fen"));
        let id = |rank: &str, fields: &str| {
            let position = self.space.parse(&(as_in_model(schema, rank) + fields), Format::Fen)?;
            self.space.check(&position).and_then(|()| self.id_of(&position))
        };
        let (rank, fields) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
        let start =
            BackRanks::of(schema, text)?.unwrap_or(BackRanks { white: rank, black: rank, fields });
        let white = id(start.white, start.fields)?;
        match self.double {
            true => Ok(white + id(start.black, "")? * self.base()),
            false => start.are_alike().map(|()| white),
        }
    }

    /// A uniform id that depends on `seed` and `number` alone. It is that of the space's sample
    /// `number` or, for independent sides, of samples `2 * number` and `2 * number + 1`.
    pub fn sample_id(&self, seed: u64, number: u64) -> Result<BigUint> {
        let sampler = self.space.sampler(seed)?;
        let draw = |number: u64| self.id_of(&sampler.get(number)?);
        if !self.double {
            return draw(number);
        }
        let first = number.checked_mul(2).ok_or_else(|| {
            Error::new(ErrorKind::Limit, "a seed gives at most 2^63 pairs of back ranks")
        })?;
        Ok(draw(first)? + draw(first + 1)? * self.base())
    }

    fn array(&self, id: &BigUint) -> Result<Vec<u8>> {
        let Some(number) = self.fischer.as_ref().and(id.to_usize()) else {
            return Ok(self.spell(&self.space.unrank(id.clone())?));
        };
        let array = &FISCHER_ARRAYS[number];
        let value =
            |letter| self.letters.iter().position(|own| own == letter).map_or(0, |it| it as i64);
        let position = self.space.position(&Vec::from_iter(array.iter().map(value)))?;
        self.space.check(&position).map_err(|error| {
            let message =
                format!("number {number} is {}, but {error}", String::from_utf8_lossy(array));
            Error::new(ErrorKind::Position, message)
        })?;
        Ok(array.clone())
    }

    fn id_of(&self, position: &Position) -> Result<BigUint> {
        match self.fischer.as_ref().and_then(|_| STANDARD_NUMBERS.get(&self.spell(position)[..])) {
            Some(&number) => Ok(number.into()),
            None => self.space.rank(position),
        }
    }

    /// Those of the back ranks in rising order, if there are some and each has one.
    fn standard_numbers(&self) -> Result<Option<Vec<usize>>> {
        if !(1..=FISCHER_ARRAYS.len()).contains(&self.arrays.to_usize().unwrap_or(0)) {
            return Ok(None);
        }
        let number = |position| STANDARD_NUMBERS.get(&self.spell(&position)[..]).copied();
        let mut numbers = self.space.list(..)?.map(number).collect::<Option<Vec<_>>>();
        if let Some(numbers) = &mut numbers {
            numbers.sort_unstable();
        }
        Ok(numbers)
    }

    fn spell(&self, position: &Position) -> Vec<u8> {
        position.row().iter().map(|&value| self.letters[value as usize]).collect()
    }
}

fn places_of(letter: u8, array: &[u8]) -> Vec<usize> {
    (0..array.len()).filter(|&file| array[file] == letter).collect()
}

/// One side's rights, in capitals. They are with the outermost rooks, which X-FEN calls `KQ`.
fn castling(array: &[u8], shredder: bool) -> Result<String> {
    let (&[king], &[left, .., right]) = (&places_of(b'K', array)[..], &places_of(b'R', array)[..])
    else {
        return Ok(String::new());
    };
    if !(left..right).contains(&king) {
        return Ok(String::new());
    }
    if !shredder {
        return Ok("KQ".to_owned());
    }
    let letters: Option<String> = [right, left].iter().map(|&file| ('A'..='Z').nth(file)).collect();
    letters.ok_or_else(|| {
        let message = "Shredder-FEN cannot hold this position: a rook's file is past z";
        Error::new(ErrorKind::Position, message)
    })
}

fn fen_rank(array: &[u8]) -> String {
    let write = |run: &[u8]| match run[0] {
        VACANT => run.len().to_string(),
        letter => char::from(letter).to_string(),
    };
    array.chunk_by(|&a, &b| a == VACANT && b == VACANT).map(write).collect()
}
