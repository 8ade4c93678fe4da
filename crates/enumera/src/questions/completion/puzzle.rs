//! Clues with one completion, none of which can be left out.
//!
//! A clue that is needed stays needed as others go, so one pass over the cells is enough.

use batsat::Lit;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::Rng;

use super::formula::Formula;
use super::search::{Outcome, Search};
use crate::base::budget::Budget;
use crate::model::evaluate::Evaluator;
use crate::model::schema::Schema;
use crate::{Error, ErrorKind, Result};

/// After so many conflicts, half of the random wishes are given up.
const PATIENCE: u64 = 300;
/// So many boards are tried that leave open a pile, a var, or how shapes lie.
const MOST_BOARDS: u32 = 1000;

/// The clue of each cell. `images` gives the rows that count as the same completion as a row.
pub fn puzzle(
    (formula, evaluator, schema): (&Formula, &Evaluator, &Schema),
    images: impl Fn(&[i64]) -> Result<Vec<Vec<i64>>>,
    random: &mut ChaCha8Rng,
    budget: &Budget,
) -> Result<Vec<Option<i64>>> {
    let mut search = Search::new(formula, evaluator, &[], Some(random.next_u32()), budget)?;
    for tried in 0..MOST_BOARDS {
        let Some(row) = random_position(formula, &mut search, random)? else {
            let cause = match tried {
                0 => "the space is empty",
                _ => "even a full board of clues leaves open a pile, a var or how shapes lie",
            };
            return Err(Error::new(ErrorKind::Index, format!("there is no puzzle: {cause}")));
        };
        let value =
            |&number: &i64| if number == 0 { 0 } else { schema.whole_of(number as usize - 1) + 1 };
        let values = Vec::from_iter(row[..formula.cells.len()].iter().map(value));
        let mut clues = Vec::from_iter(
            values
                .iter()
                .enumerate()
                .map(|(cell, &value)| (cell, search.literal(formula.clues[cell][value]))),
        );
        let is_another = search.new_literal();
        for image in images(&row)? {
            search.exclude(&image, Some(is_another))?;
        }
        if search
            .find(&Vec::from_iter(clues.iter().map(|clue| clue.1).chain([is_another])))?
            .is_some()
        {
            search.add(&[!is_another]);
            search.add(&Vec::from_iter(clues.iter().map(|clue| !clue.1)));
            continue;
        }
        search.add(&[is_another]);
        shuffle(&mut clues, random);
        let mut kept = vec![None; clues.len()];
        while let Some((cell, clue)) = clues.pop() {
            // The other clues are unique with this one, so a second completion must differ here.
            let assumptions =
                Vec::from_iter([!clue].into_iter().chain(clues.iter().map(|clue| clue.1)));
            if search.find(&assumptions)?.is_some() {
                kept[cell] = Some(values[cell] as i64);
                search.add(&[clue]);
            }
        }
        return Ok(kept);
    }
    let message = "no puzzle was found within the limit of 1,000 boards: each left open a pile, a var or \
                   how shapes lie. Add a rule that settles those";
    Err(Error::new(ErrorKind::Limit, message))
}

/// Wishes for a random occupant of each cell, and gives up wishes until the rest can be granted.
fn random_position(
    formula: &Formula,
    search: &mut Search,
    random: &mut ChaCha8Rng,
) -> Result<Option<Vec<i64>>> {
    let mut wishes = Vec::<Lit>::new();
    for occupants in &formula.cells {
        // A solver leaves cells vacant where it can, so that needs no wish.
        let occupant = occupants.get(below(occupants.len() + 1, random));
        wishes.extend(occupant.map(|occupant| search.literal(occupant.1)));
    }
    shuffle(&mut wishes, random);
    while !wishes.is_empty() {
        match search.find_within(&wishes, PATIENCE)? {
            Outcome::Found(row) => return Ok(Some(row)),
            Outcome::Undecided => wishes.truncate(wishes.len() / 2),
            Outcome::Impossible => {
                match wishes.iter().rposition(|&wish| search.is_to_blame(wish)) {
                    Some(last) => _ = wishes.remove(last),
                    None => wishes.clear(),
                }
            }
        }
    }
    search.find(&[])
}

/// Puzzles need only be varied, so the slight bias of a remainder does no harm.
fn below(bound: usize, random: &mut ChaCha8Rng) -> usize {
    (random.next_u64() % bound as u64) as usize
}

fn shuffle<T>(items: &mut [T], random: &mut ChaCha8Rng) {
    for last in 1..items.len() {
        items.swap(last, below(last + 1, random));
    }
}
