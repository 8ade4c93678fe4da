//! Unrank of chess and shogi. They have no peer, so the hand-written tinyhouse is the yardstick.

use std::hint::black_box;

use enumera::{BigUint, Model};

use crate::Result;
use crate::timing::{BATCH, INPUTS, Race, Round, ensure, race, timed};
use crate::tinyhouse::Yardstick;

pub fn unrank(model: &str) -> Result<Race> {
    let space = Model::built_in(model)?.space()?;
    let count = space.count()?;
    let mut rng = fastrand::Rng::with_seed(1);
    // The spare digits leave no bias that a timing could show.
    let digits = count.bits() / 32 + 3;
    let mut random_index = || BigUint::new((0..digits).map(|_| rng.u32(..)).collect()) % &count;
    let indices: Vec<_> = (0..INPUTS).map(|_| random_index()).collect();

    let mut positions = Vec::new();
    let ours = |round| {
        let ((), time) = timed(|| {
            for batch in indices.chunks(BATCH) {
                space.unrank_many(black_box(batch), black_box(&mut positions))?;
                if round == Round::Check {
                    positions.iter().try_for_each(|position| space.check(position))?;
                    let mut ranked = Vec::new();
                    space.rank_many(&positions, &mut ranked)?;
                    ensure(ranked == batch, "a position ranks to another index")?;
                }
            }
            Ok(())
        })?;
        Ok(time / INPUTS as f64)
    };
    race(ours, Yardstick::new()?.unrank())
}
