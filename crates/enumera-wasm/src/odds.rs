//! Chances, tables and heat maps. Fractions stay exact: the page rounds them only to show them.

use enumera::{BigRational, BigUint, Space, Value};

use crate::failure::Reply;
use crate::protocol::{Failure, Fraction, Heatmap, Odds, Place, Row, Table};
use crate::session::{note_warning, take_warnings};

/// More would hold the page up while it takes them in.
const MOST_ROWS: usize = 50_000;

fn fraction(ratio: &BigRational) -> Fraction {
    Fraction(ratio.numer().to_string(), ratio.denom().to_string())
}

/// The page has no playtest, so its chances are always those of a position drawn at random.
fn of_positions(space: &Space) -> enumera::Result<Space> {
    space.model().clone().positions().space()
}

pub fn chance(space: &Space, event: &str, given: &[&str]) -> Reply<Odds> {
    let odds = of_positions(space)?.odds(event, given)?;
    Ok(Odds {
        chance: fraction(&odds.chance()),
        ways: odds.ways.to_string(),
        total: odds.total.to_string(),
        warnings: take_warnings(),
    })
}

/// The ways to deal each value or, if not `weighted`, the positions that have it.
pub fn table(space: &Space, by: &[&str], given: &[&str], weighted: bool) -> Reply<Table> {
    let (rows, mean) = if weighted {
        let found = of_positions(space)?.odds_by(by, given)?;
        let mean = found.mean();
        (found.rows, mean)
    } else {
        let narrowed = given.iter().fold(space.model().clone(), |model, it| model.require(it));
        let narrowed = narrowed.space()?;
        narrowed
            .warnings()
            .iter()
            .filter(|it| !space.warnings().contains(it))
            .for_each(|it| _ = note_warning(it));
        (narrowed.count_by(by)?, None)
    };
    if rows.len() > MOST_ROWS {
        return Err(Failure::too_large(format!("the table has {} rows", rows.len())));
    }
    let total: BigUint = rows.iter().map(|(_, ways)| ways).sum();
    let is_numeric = rows.iter().all(|(values, _)| matches!(values[..], [Value::Number(_)]));
    let rows = rows.iter().map(|(values, ways)| {
        let values = Vec::from_iter(values.iter().map(Value::to_string));
        Row { values, ways: ways.to_string() }
    });
    Ok(Table {
        by: by.iter().map(|&it| it.into()).collect(),
        rows: Vec::from_iter(rows),
        total: total.to_string(),
        is_numeric,
        are_chances: weighted || space.shares_are_chances(),
        mean: mean.as_ref().map(fraction),
        warnings: take_warnings(),
    })
}

pub fn heatmap(space: &Space, pieces: &str, given: &[&str]) -> Reply<Heatmap> {
    let heatmap = of_positions(space)?.heatmap(pieces, given)?;
    let places =
        heatmap.places().map(|(name, mean)| Place { name: name.into(), mean: fraction(mean) });
    Ok(Heatmap { svg: heatmap.svg(), places: Vec::from_iter(places), warnings: take_warnings() })
}
