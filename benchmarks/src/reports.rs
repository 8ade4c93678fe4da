//! Listing, threads and the command line, which have no peer.

use std::hint::black_box;
use std::io::Seek;
use std::process::{Command, Stdio};

use enumera::{BigUint, Model};

use crate::Result;
use crate::timing::{BATCH, INPUTS, Race, Round, duration, ensure, race, random_indices, timed};

/// With this variable set, this program is the `enumera` command.
pub const ACT_AS_COMMAND_LINE: &str = "ENUMERA_BENCHMARK_COMMAND_LINE";

pub fn list() -> Result<()> {
    println!("{:24}{:>11}{:>11}{:>11}", "One position by", "list", "unrank", "factor");
    let spaces = [
        ("tinyhouse", Model::built_in("tinyhouse")?),
        ("holdem up to suits", Model::built_in("holdem")?.up_to("suits")),
        ("chess", Model::built_in("chess")?),
    ];
    for (name, model) in spaces {
        let space = model.space()?;
        let start = space.count()? / 3u8;
        let indices: Vec<BigUint> = (0..INPUTS).map(|offset| &start + offset).collect();
        let last = space.unrank(&start + INPUTS)?;
        let list = |_| {
            let mut positions = space.list(start.clone()..)?;
            let ((), time) = timed(|| {
                for _ in 0..INPUTS {
                    black_box(positions.advance());
                }
                Ok(())
            })?;
            ensure(positions.advance() == Some(&last), "list and unrank differ")?;
            Ok(time / INPUTS as f64)
        };
        let mut positions = Vec::new();
        let unrank = |_| {
            let batch = |batch| space.unrank_many(batch, black_box(&mut positions));
            Ok(timed(|| Ok(indices.chunks(BATCH).try_for_each(batch)?))?.1 / INPUTS as f64)
        };
        let Race { ours: list, peer: unrank } = race(list, unrank)?;
        println!("{name:24}{:>11}{:>11}{:>11.1}", duration(list), duration(unrank), unrank / list);
    }
    Ok(())
}

pub fn threads() -> Result<()> {
    let indexer = Model::built_in("tinyhouse")?.space()?.indexer()?;
    let indices = random_indices(indexer.count()).repeat(4);
    let round_trip = |part: &[u64]| -> enumera::Result<bool> {
        let (mut words, mut ranked) = (vec![0u16; BATCH * indexer.words()], vec![0; BATCH]);
        part.chunks(BATCH).try_fold(true, |agree, batch| {
            indexer.unrank_bitboards_batch(batch, &mut words)?;
            indexer.rank_bitboards_batch(&words, &mut ranked)?;
            Ok(agree && ranked == batch)
        })
    };
    let on_threads = |threads: usize| {
        let (agree, time) = timed(|| {
            Ok(std::thread::scope(|scope| {
                let parts = indices.chunks(indices.len() / threads);
                let workers: Vec<_> = parts.map(|part| scope.spawn(|| round_trip(part))).collect();
                workers.into_iter().all(|worker| matches!(worker.join(), Ok(Ok(true))))
            }))
        })?;
        ensure(agree, "a round trip failed")?;
        Ok(time / indices.len() as f64)
    };
    let Race { ours: one, peer: two } = race(|_| on_threads(1), |_| on_threads(2))?;
    println!("{:24}{:>11}{:>11}{:>11}", "One shared index", "1 thread", "2 threads", "gain");
    let name = "tinyhouse round trip";
    println!("{name:24}{:>11}{:>11}{:>11.2}", duration(one), duration(two), one / two);
    Ok(())
}

pub fn command_line() -> Result<()> {
    const LINES: usize = 2_000_000;
    let command = |arguments: &str| -> Result<Command> {
        let mut command = Command::new(std::env::current_exe()?);
        command.env(ACT_AS_COMMAND_LINE, "1").args(arguments.split(' '));
        Ok(command)
    };
    let sample = format!("sample tinyhouse -n {LINES} --seed 1");
    let (mut positions, indices) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command(&sample)?.stdout(positions.try_clone()?).status()?;
    positions.rewind()?;
    command("rank tinyhouse -")?
        .stdin(positions.try_clone()?)
        .stdout(indices.try_clone()?)
        .status()?;

    println!("{:24}{:>11}{:>11}{:>11}", "Million lines a second", "1 thread", "2 threads", "gain");
    let jobs = [
        (sample, None),
        (format!("list tinyhouse --to {LINES}"), None),
        ("rank tinyhouse -".into(), Some(&positions)),
        ("unrank tinyhouse -".into(), Some(&indices)),
    ];
    for (arguments, input) in jobs {
        let run = |threads: usize, round| {
            let mut command = command(&format!("{arguments} --threads {threads}"))?;
            if let Some(mut input) = input {
                input.rewind()?;
                command.stdin(input.try_clone()?);
            }
            // Reading the output would take a core from the command, so only the check does.
            if round == Round::Check {
                let lines = command.output()?.stdout.iter().filter(|&&byte| byte == b'\n').count();
                return ensure(lines == LINES, "lines are missing").map(|()| 0.0);
            }
            let (status, time) = timed(|| Ok(command.stdout(Stdio::null()).status()?))?;
            ensure(status.success(), "the command failed")?;
            Ok(time / LINES as f64)
        };
        let Race { ours: one, peer: two } = race(|round| run(1, round), |round| run(2, round))?;
        let name = arguments.split(' ').take(2).collect::<Vec<_>>().join(" ");
        println!("{name:24}{:>11.2}{:>11.2}{:>11.2}", 1e3 / one, 1e3 / two, one / two);
    }
    Ok(())
}
