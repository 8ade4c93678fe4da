//! Rank and unrank up to all symmetries, beside a tablebase's rank of KRRvKRN.

use std::hint::black_box;

use enumera::{Indexer, Model, Space, Word};

use crate::Result;
use crate::memory::{peak, size};
use crate::tablebase::Tablebase;
use crate::timing::{
    BATCH, INPUTS, Race, Round, Side, duration, ensure, in_batches, race, random_indices, timed,
};

/// How many positions the report takes of each space, since it has so many figures.
const FEWER: usize = INPUTS / 8;

/// The spaces of the rows, and then others.
const SPACES: [&str; 13] = [
    "krrkrn",
    "krrkrn_legal",
    "kpkp_legal",
    "tinyhouse",
    "tinyhouse_legal",
    "morris",
    "pentago",
    "onitama",
    "dobutsu",
    "mating",
    "peg-solitaire",
    "connect-four",
    "onitama-game",
];

/// Calls a generic function with the narrowest word that an indexer takes.
macro_rules! with_narrowest_word {
    ($indexer:expr, $function:ident($($argument:expr),*)) => {
        if $indexer.list_bitboards::<u16>(0, &mut []).is_ok() {
            $function::<u16>($($argument),*)
        } else if $indexer.list_bitboards::<u32>(0, &mut []).is_ok() {
            $function::<u32>($($argument),*)
        } else {
            $function::<u64>($($argument),*)
        }
    };
}

trait Bitboard: Word + Default + PartialEq {}

impl<W: Word + Default + PartialEq> Bitboard for W {}

fn plain_model(name: &str) -> Result<Model> {
    Ok(match name {
        _ if name.ends_with("_legal") => {
            plain_model(name.trim_end_matches("_legal"))?.require("legal")
        }
        "krrkrn" => Model::built_in("endgame")?
            .set("white_rooks", 2)
            .set("black_rooks", 1)
            .set("black_knights", 1),
        "kpkp" => Model::from_toml(include_str!("../models/pawns.toml")),
        _ => Model::built_in(name)?,
    })
}

/// Unchecked, so there is nothing to compare its results with.
fn yardstick() -> Result<impl Side> {
    ensure(is_x86_feature_detected!("bmi2"), "the yardstick needs BMI2")?;
    let (tablebase, plain) = (Tablebase::new(), plain_model("krrkrn")?.space()?.indexer()?);
    let (mut positions, mut indices) = (vec![[0; 11]; INPUTS], vec![0; BATCH]);
    plain.unrank_bitboards_batch(&random_indices(plain.count()), positions.as_flattened_mut())?;
    Ok(move |_| {
        // SAFETY: a processor with BMI2 has the other two features.
        let rank = |batch| unsafe { tablebase.rank_all(black_box(batch), black_box(&mut indices)) };
        let ((), time) = timed(|| {
            positions.chunks(BATCH).for_each(rank);
            Ok(())
        })?;
        Ok(time / INPUTS as f64)
    })
}

/// Uniform members of the plain space, and their classes' indices.
struct Members<W> {
    words: Vec<W>,
    rows: Vec<u8>,
    indices: Vec<u64>,
}

impl<W: Bitboard> Members<W> {
    fn new(name: &str, space: &Space, count: usize) -> Result<Self> {
        let (plain, indexer) = (plain_model(name)?.space()?.indexer()?, space.indexer()?);
        let chosen = &random_indices(plain.count())[..count];
        let (mut words, mut rows) =
            (vec![W::default(); count * plain.words()], vec![0; count * plain.width()]);
        plain.unrank_bitboards_batch(chosen, &mut words)?;
        plain.unrank_batch(chosen, &mut rows)?;
        let mut indices = vec![0; count];
        indexer.rank_batch(&rows, &mut indices)?;
        for (row, &index) in rows.chunks(plain.width()).zip(&indices).step_by(256) {
            let position =
                space.position(&Vec::from_iter(row.iter().map(|&number| i64::from(number))))?;
            ensure(
                space.canonical(&position)?.position == space.unrank(index)?,
                "a position ranks to another class",
            )?;
        }
        Ok(Self { words, rows, indices })
    }
}

pub fn rank(name: &str) -> Result<Race> {
    fn with<W: Bitboard>(name: &str, space: &Space) -> Result<Race> {
        let (Members::<W> { words, indices, .. }, indexer) =
            (Members::new(name, space, INPUTS)?, space.indexer()?);
        let call =
            |words: &[W], indices: &mut [u64]| Ok(indexer.rank_bitboards_batch(words, indices)?);
        race(in_batches(&words, &indices, call), yardstick()?)
    }
    let space = plain_model(name)?.up_to("all").space()?;
    with_narrowest_word!(space.indexer()?, with(name, &space))
}

pub fn unrank(name: &str) -> Result<Race> {
    fn with<W: Bitboard>(indexer: &Indexer) -> Result<Race> {
        let indices = random_indices(indexer.count());
        let (mut words, mut ranked) =
            (vec![W::default(); INPUTS * indexer.words()], vec![0; INPUTS]);
        indexer.unrank_bitboards_batch(&indices, &mut words)?;
        indexer.rank_bitboards_batch(&words, &mut ranked)?;
        ensure(ranked == indices, "a position ranks to another index")?;
        let call =
            |indices: &[u64], words: &mut [W]| Ok(indexer.unrank_bitboards_batch(indices, words)?);
        race(in_batches(&indices, &words, call), yardstick()?)
    }
    let indexer = plain_model(name)?.up_to("all").space()?.indexer()?;
    with_narrowest_word!(indexer, with(&indexer))
}

/// Batches, single calls and rows over the yardstick, and what the readers take to build.
pub fn calls() -> Result<()> {
    println!("{:18}{:>21}{:>21}{:>22}", "", "rank", "unrank", "readers");
    println!(
        "{:18}{}{:>11}{:>11}",
        "Over the yardstick",
        "  batch single   rows".repeat(2),
        "time",
        "peak"
    );
    let mut yardstick = yardstick()?;
    for name in SPACES {
        let space = plain_model(name)?.up_to("all").space()?;
        space.unrank(0u32)?;
        let (built, bytes) = peak(|| timed(|| Ok(space.indexer()?)));
        let (indexer, time) = built?;
        let ratios = with_narrowest_word!(indexer, ratios(name, &space, &mut yardstick))?;
        let ratios = ratios.map(|ratio| format!("{ratio:>7.1}")).concat();
        println!("{name:18}{ratios}{:>11}{:>11}", duration(time), size(bytes));
    }
    Ok(())
}

fn ratios<W: Bitboard>(name: &str, space: &Space, yardstick: &mut dyn Side) -> Result<[f64; 6]> {
    let (Members::<W> { words, rows, indices }, indexer) =
        (Members::new(name, space, FEWER)?, space.indexer()?);
    let (length, width) = (indexer.words(), indexer.width());
    let (mut found, mut boards, mut numbers) =
        (vec![0; BATCH], words[..BATCH * length].to_vec(), vec![0u8; BATCH * width]);
    let mut ratios = [0.0; 6];
    for (call, ratio) in ratios.iter_mut().enumerate() {
        let mut batch = |first: usize| {
            let (words, indices) =
                (&words[first * length..][..BATCH * length], &indices[first..][..BATCH]);
            let (found, boards) = black_box((&mut found, &mut boards));
            match call {
                0 => indexer.rank_bitboards_batch(words, found),
                1 => words.chunks_exact(length).zip(found).try_for_each(|(words, found)| {
                    indexer.rank_bitboards(words).map(|index| *found = index)
                }),
                2 => indexer.rank_batch(&rows[first * width..][..BATCH * width], found),
                3 => indexer.unrank_bitboards_batch(indices, boards),
                4 => indices
                    .iter()
                    .zip(boards.chunks_exact_mut(length))
                    .try_for_each(|(&index, words)| indexer.unrank_bitboards(index, words)),
                _ => indexer.unrank_batch(indices, black_box(&mut numbers)),
            }
        };
        let ours = |_: Round| {
            Ok(timed(|| Ok((0..FEWER).step_by(BATCH).try_for_each(&mut batch)?))?.1 / FEWER as f64)
        };
        let Race { ours, peer } = race(ours, &mut *yardstick)?;
        *ratio = ours / peer;
    }
    Ok(ratios)
}

/// From a saved index, and from the model's text, to a first position.
pub fn saved() -> Result<()> {
    println!(
        "{:24}{:>11}{:>11}{:>11}{:>11}",
        "A first position", "saved", "compiled", "ratio", "file"
    );
    let folder = tempfile::tempdir()?;
    for name in ["chess", "shogi"] {
        let (model, path) = (Model::built_in(name)?, folder.path().join(name));
        model.space()?.save(&path)?;
        let saved = |_| Ok(timed(|| Ok(Model::load(&path)?.space()?.unrank(12345u32)?))?.1);
        let Race { ours, peer } =
            race(saved, |_| Ok(timed(|| Ok(model.space()?.unrank(12345u32)?))?.1))?;
        let bytes = size(path.metadata()?.len());
        println!(
            "{name:24}{:>11}{:>11}{:>11.2}{bytes:>11}",
            duration(ours),
            duration(peer),
            ours / peer
        );
    }
    Ok(())
}
