//! Figures that have no peer.

use std::hint::black_box;
use std::io::Seek;
use std::process::{Command, Stdio};

use enumera::{BigUint, Info, Model};

use crate::Result;
use crate::memory::{peak, size};
use crate::timing::{
    BATCH, INPUTS, Race, Round, duration, ensure, median, race, random_indices, timed,
};

/// With this variable set, this program is the `enumera` command.
pub const ACT_AS_COMMAND_LINE: &str = "ENUMERA_BENCHMARK_COMMAND_LINE";

/// The median of up to five runs, or of fewer once they have taken a second.
fn usual_time<T>(mut job: impl FnMut() -> Result<T>) -> Result<f64> {
    let mut times = Vec::new();
    while times.len() < 5 && times.iter().sum::<f64>() < 1e9 {
        times.push(timed(&mut job)?.1);
    }
    Ok(median(times))
}

/// What it costs to go from the text of a model to its count, and to its first sample.
struct Compile {
    count_time: f64,
    sample_time: f64,
    peak: u64,
    info: Info,
}

impl Compile {
    fn of(model: &Model) -> Result<Compile> {
        let count_time = usual_time(|| Ok(model.space()?.count()?))?;
        let sample_time = usual_time(|| Ok(model.space()?.sample(1, 0)?))?;
        let (info, peak) = peak(|| model.space()?.info());
        Ok(Compile { count_time, sample_time, peak, info: info? })
    }

    fn print_heading(title: &str) {
        let [count, sample, nodes, tables, peak] = ["count", "sample", "nodes", "tables", "peak"];
        println!("{title:24}{count:>11}{sample:>11}{nodes:>11}{tables:>12}{peak:>12}");
    }

    fn print(&self, name: &str) {
        let (count, sample) = (duration(self.count_time), duration(self.sample_time));
        let nodes = self.info.nodes.map_or("-".into(), |nodes| nodes.to_string());
        let (tables, peak) = (self.info.memory.map_or("-".into(), size), size(self.peak));
        println!("{name:24}{count:>11}{sample:>11}{nodes:>11}{tables:>12}{peak:>12}");
    }
}

pub fn models() -> Result<()> {
    Compile::print_heading("From text to first");
    for name in Model::built_in_names() {
        Compile::of(&Model::built_in(name)?)?.print(name);
    }
    Ok(())
}

pub fn growth() -> Result<()> {
    Compile::print_heading("Ten times the size");
    for (name, n) in [("necklace", 12), ("backgammon", 15)] {
        let model = Model::built_in(name)?;
        let small = Compile::of(&model.clone().set("n", n))?;
        small.print(&format!("{name}, n = {n}"));
        let large = Compile::of(&model.set("n", 10 * n))?;
        large.print(&format!("{name}, n = {}", 10 * n));
        let count = large.count_time / small.count_time;
        let sample = large.sample_time / small.sample_time;
        let peak = large.peak as f64 / small.peak as f64;
        println!("{:24}{count:>11.1}{sample:>11.1}{peak:>35.1}", "  factor");
    }
    Ok(())
}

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
