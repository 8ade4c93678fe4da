//! Enumera's speed beside its peers'.
//!
//! `cargo run --release --manifest-path benchmarks/Cargo.toml -- [--json] [NAME...]` runs the rows
//! and reports whose names contain a `NAME`, or all. `--json` prints the rows alone.

mod back_ranks;
mod by_hand;
mod chance;
mod classes;
mod compiles;
mod counts;
mod dice_by_hand;
mod equity;
mod games_by_hand;
mod holdem;
mod indexers;
mod large_games;
mod memory;
mod odds;
#[path = "../../crates/enumera/tests/suite/options.rs"]
mod options;
mod playouts_by_hand;
mod reports;
mod search_by_hand;
mod searches;
mod solvers;
mod solvers_by_hand;
mod tablebase;
mod timed_cases;
mod timed_commands;
mod timing;
mod tinyhouse;
#[path = "../../crates/enumera-cli/tests/suite/wanted.rs"]
mod wanted;

use std::process::ExitCode;

use serde_json::json;

use timing::Calls::{Batched, Single};
use timing::{Race, duration};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A name, the most that our time may be over the peer's, and how to measure both.
type Row = (&'static str, f64, fn() -> Result<Race>);
type Report = (&'static str, fn() -> Result<()>);

const ROWS: &[Row] = &[
    ("tinyhouse_rank", 1.0, || tinyhouse::rank(Batched)),
    ("tinyhouse_unrank", 1.0, || tinyhouse::unrank(Batched)),
    ("tinyhouse_rank_single", 2.0, || tinyhouse::rank(Single)),
    ("tinyhouse_unrank_single", 3.0, || tinyhouse::unrank(Single)),
    ("holdem_rank", 0.33, || holdem::rank(Batched)),
    ("holdem_unrank", 1.0, holdem::unrank),
    ("holdem_rank_single", 0.7, || holdem::rank(Single)),
    ("chess960_at", 0.001, back_ranks::chess960_at),
    ("backrank12_count", 0.001, back_ranks::count_12_wide),
    ("tinyhouse_count", 0.2, counts::tinyhouse),
    ("kings16_count", 1.0, counts::kings),
    ("queens10_count", 1.0, counts::queens),
    ("chess_unrank", 40.0, || large_games::unrank("chess")),
    ("shogi_unrank", 80.0, || large_games::unrank("shogi")),
    ("chess_heatmap", 3.0, || odds::heatmap("chess", "True", "knight")),
    ("tinyhouse_heatmap", 3.0, || odds::heatmap("tinyhouse", "legal", "pawn")),
    ("shogi_heatmap", 3.0, || odds::heatmap("shogi", "True", "pawn")),
    ("poker_equity", 2.0, equity::aces_against_kings),
    ("magic_weighted", 2.0, || odds::weighted_hands("magic")),
    ("shoe_weighted", 2.0, || odds::weighted_hands("shoe")),
    ("krrkrn_class_rank", 3.0, || classes::rank("krrkrn")),
    ("krrkrn_class_unrank", 6.0, || classes::unrank("krrkrn")),
    ("krrkrn_legal_class_rank", 8.0, || classes::rank("krrkrn_legal")),
    ("krrkrn_legal_class_unrank", 8.0, || classes::unrank("krrkrn_legal")),
    ("kpkp_legal_class_rank", 8.0, || classes::rank("kpkp_legal")),
    ("kpkp_legal_class_unrank", 8.0, || classes::unrank("kpkp_legal")),
    ("tinyhouse_class_rank", 5.0, || classes::rank("tinyhouse")),
    ("tinyhouse_class_unrank", 6.0, || classes::unrank("tinyhouse")),
    ("tinyhouse_legal_class_rank", 12.0, || classes::rank("tinyhouse_legal")),
    ("tinyhouse_legal_class_unrank", 12.0, || classes::unrank("tinyhouse_legal")),
    ("morris_class_rank", 5.0, || classes::rank("morris")),
    ("morris_class_unrank", 6.0, || classes::unrank("morris")),
    ("pentago_class_rank", 5.0, || classes::rank("pentago")),
    ("pentago_class_unrank", 6.0, || classes::unrank("pentago")),
    ("onitama_class_rank", 6.0, || classes::rank("onitama")),
    ("onitama_class_unrank", 6.0, || classes::unrank("onitama")),
    ("pig_solve", 5.0, chance::pig),
    ("yahtzee_solve", 5.0, chance::yahtzee),
    ("connect_four_playtest", 1.0, chance::connect_four),
    ("othello_playtest", 1.0, chance::othello),
];

const REPORTS: &[Report] = &[
    ("calls", classes::calls),
    ("saved", classes::saved),
    ("indexers", indexers::report),
    ("models", compiles::models),
    ("large_cases", compiles::large_cases),
    ("rare_deals", compiles::rare_deals),
    ("odds", odds::cases),
    ("list", reports::list),
    ("threads", reports::threads),
    ("command_line", reports::command_line),
    ("growth", compiles::growth),
    ("solve", solvers::beside_hand_written),
    ("search_by_hand", searches::beside_hand_written),
    ("search_cases", || timed_commands::run("search")),
    ("chance_cases", || timed_commands::run("chance")),
    ("move_cases", || timed_commands::run("moves")),
    ("question_cases", || timed_commands::run("questions")),
    ("cliffs", || timed_commands::run("cliffs")),
    ("default_cases", || timed_commands::run("defaults")),
    ("large_solves", || timed_commands::run("large")),
    ("large_games", timed_cases::games),
    ("large_boards", timed_cases::boards),
    ("hard_counts", timed_cases::counts),
    ("two_cores", timed_cases::two_cores),
];

fn main() -> ExitCode {
    if std::env::var_os(reports::ACT_AS_COMMAND_LINE).is_some() {
        return enumera_cli::run(std::env::args_os()).into();
    }
    run().map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run() -> Result<()> {
    let (flags, names): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|a| a == "--json");
    let as_json = !flags.is_empty();
    let known: Vec<_> =
        ROWS.iter().map(|row| row.0).chain(REPORTS.iter().map(|report| report.0)).collect();
    if let Some(name) = names.iter().find(|name| !known.iter().any(|k| k.contains(*name))) {
        return Err(format!("`{name}` is not part of any of {}", known.join(", ")).into());
    }
    let is_wanted = |name: &str| names.is_empty() || names.iter().any(|part| name.contains(part));

    // Batch calls must not win by using more threads than the peers.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;

    let mut results = Vec::new();
    for (name, target, measure) in ROWS.iter().copied().filter(|row| is_wanted(row.0)) {
        let Race { ours, peer } = measure().map_err(|error| format!("{name}: {error}"))?;
        if !as_json {
            if results.is_empty() {
                println!("{:30}{:>11}{:>11}{:>11}{:>9}", "", "ours", "peer", "ratio", "target");
            }
            let (ratio, ours, peer) = (ours / peer, duration(ours), duration(peer));
            let digits = if target < 0.01 { 5 } else { 2 };
            let verdict = if ratio <= target { "" } else { "  missed" };
            println!("{name:30}{ours:>11}{peer:>11}{ratio:>11.digits$}{target:>9}{verdict}");
        }
        results.push(json!({ "name": name, "ours_ns": ours, "peer_ns": peer }));
    }
    if as_json {
        println!("{}", serde_json::to_string_pretty(&results)?);
        return Ok(());
    }
    for (name, report) in REPORTS.iter().filter(|report| is_wanted(report.0)) {
        println!();
        report().map_err(|error| format!("{name}: {error}"))?;
    }
    Ok(())
}
