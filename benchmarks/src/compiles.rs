//! What it costs to compile a model, in time and memory.

use enumera::{ErrorKind, Info, Limits, Model};

use crate::Result;
use crate::memory::{peak, size};
use crate::options::with_options;
use crate::timing::{Race, duration, ensure, median, race, timed};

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

/// Some built-in models are only for counting or for play, and their indices are far larger than this.
const MOST_MODEL_BYTES: u64 = 512 << 20;

pub fn models() -> Result<()> {
    Compile::print_heading("From text to first");
    for name in Model::built_in_names() {
        let model = Model::built_in(name)?.limits(Limits::default().max_memory(MOST_MODEL_BYTES));
        let is_chess = ["chess-bound", "chess-game", "chess960-game"].contains(&name);
        let model = if is_chess { model.best_plan() } else { model };
        let is_limit = |error: &enumera::Error| error.kind() == ErrorKind::Limit;
        match Compile::of(&model) {
            Err(error) if error.downcast_ref().is_some_and(is_limit) => {
                println!("{name:24}  over {}", size(MOST_MODEL_BYTES));
            }
            compile => compile?.print(name),
        }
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

/// The cases that need pools or careful planning.
pub fn large_cases() -> Result<()> {
    let file: toml::Table = include_str!("../../crates/enumera/tests/data/cases.toml").parse()?;
    let cases = file["case"].as_array().into_iter().flatten();
    println!("{:>11}{:>11}{:>12}  Large case", "count", "sample", "peak");
    for case in cases.filter(|case| case["size"].as_str() == Some("large")) {
        let text = |value: &toml::Value| value.as_str().unwrap_or_default().to_owned();
        let args = case.get("args").and_then(|args| args.as_array()).into_iter().flatten();
        let (name, args) = (text(&case["model"]), Vec::from_iter(args.map(text)));
        let options = args.as_chunks().0.iter().map(|[flag, value]| (&**flag, &**value));
        let model = with_options(Model::built_in(&name)?, options);
        let (count, count_time) = timed(|| Ok(model.space()?.count()?))?;
        ensure(count.to_string() == text(&case["count"]), "a count is wrong")?;
        let (sampled, peak) = peak(|| timed(|| Ok(model.space()?.sample(1, 0)?)));
        let (count, sample) = (duration(count_time), duration(sampled?.1));
        println!("{count:>11}{sample:>11}{:>12}  {name} {}", size(peak), args.join(" "));
    }
    Ok(())
}

/// Rejection would need some 60,000 plain deals for each of these.
pub fn rare_deals() -> Result<()> {
    const DEALS: u64 = 1_000_000;
    let side = |model: Model| {
        let mut deals = Vec::new();
        move |_| {
            let draw = || {
                let sampler = model.space()?.sampler(1)?;
                let mut batches = (0..DEALS).step_by(250);
                Ok(batches.try_for_each(|first| sampler.fill(first..first + 250, &mut deals))?)
            };
            Ok(timed(draw)?.1)
        }
    };
    let plain = Model::built_in("bridge")?;
    let rare = plain.clone().require("any(count(s, north) >= 10 for s in suits)");
    let Race { ours: rare, peer: plain } = race(side(rare), side(plain))?;
    println!("{:24}{:>11}{:>11}{:>11}", "A million bridge deals", "10 of suit", "plain", "ratio");
    println!("{:24}{:>11}{:>11}{:>11.2}", "", duration(rare), duration(plain), rare / plain);
    Ok(())
}
