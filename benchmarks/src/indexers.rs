//! Batches of rank and unrank for spaces of other shapes, with the hand-written tinyhouse unrank as
//! the yardstick.

use std::hint::black_box;

use enumera::{Indexer, Model};

use crate::Result;
use crate::timing::{BATCH, Race, Round, duration, ensure, race, random_indices, timed};
use crate::tinyhouse::Yardstick;

/// Fewer than the rows have, since there are so many spaces.
const POSITIONS: usize = 1 << 17;

fn spaces() -> Result<Vec<(String, Model)>> {
    let mut spaces = Vec::new();
    for name in ["tinyhouse", "holdem", "onitama", "morris", "pentago", "connect-four"] {
        spaces.push((name.into(), Model::built_in(name)?));
        spaces.push(("  up to all".into(), Model::built_in(name)?.up_to("all")));
    }
    let three_men = Model::built_in("endgame")?.require("legal").up_to("all");
    let five_men = three_men.clone().set("white_bishops", 1).set("black_knights", 1);
    spaces.extend([
        ("KRvK legal, up to all".into(), three_men),
        ("KRBvKN likewise".into(), five_men),
    ]);
    Ok(spaces)
}

pub fn report() -> Result<()> {
    let yardstick = Yardstick::new()?;
    println!("{:24}{:>22}{:>22}", "", "bitboards", "rows");
    println!(
        "{:24}{}{:>11}",
        "Batches",
        format!("{:>11}{:>11}", "rank", "unrank").repeat(2),
        "yardstick"
    );
    for (name, model) in spaces()? {
        let indexer = model.space()?.indexer()?;
        let indices = &random_indices(indexer.count())[..POSITIONS];
        let words = round_trip::<u64>(
            &indexer,
            indices,
            indexer.words(),
            Indexer::rank_bitboards_batch,
            Indexer::unrank_bitboards_batch,
        )?;
        let rows = round_trip::<u8>(
            &indexer,
            indices,
            indexer.width(),
            Indexer::rank_batch,
            Indexer::unrank_batch,
        )?;
        let times =
            [words.ours, words.peer, rows.ours, rows.peer, yardstick.unrank()(Round::Timed)?];
        println!("{name:24}{}", times.map(|time| format!("{:>11}", duration(time))).concat());
    }
    Ok(())
}

/// Races rank against unrank.
fn round_trip<T: Clone + Default>(
    indexer: &Indexer,
    indices: &[u64],
    width: usize,
    rank: fn(&Indexer, &[T], &mut [u64]) -> enumera::Result<()>,
    unrank: fn(&Indexer, &[u64], &mut [T]) -> enumera::Result<()>,
) -> Result<Race> {
    let mut positions = vec![T::default(); indices.len() * width];
    unrank(indexer, indices, &mut positions)?;
    let (mut buffer, mut ranked) = (positions[..BATCH * width].to_vec(), vec![0; indices.len()]);
    let ranks = |_| {
        let time = timed(|| Ok(rank(indexer, black_box(&positions), &mut ranked)?))?.1;
        ensure(ranked == indices, "a position ranks to another index")?;
        Ok(time / POSITIONS as f64)
    };
    let unranks = |_| {
        let batch = |batch| unrank(indexer, batch, black_box(&mut buffer));
        Ok(timed(|| Ok(indices.chunks(BATCH).try_for_each(batch)?))?.1 / POSITIONS as f64)
    };
    race(ranks, unranks)
}
