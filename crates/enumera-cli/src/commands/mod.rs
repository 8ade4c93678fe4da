//! The commands, one module each, with their help.
//!
//! [`CommandLine`] is the whole grammar of the arguments, as `clap` derives it, so the doc comments
//! here are what `--help` prints. Most commands work on one space. Those implement `SpaceCommand`,
//! and `OnSpace` gives them the options that choose it.

mod audit;
mod audit_report;
mod canonical;
mod compile;
mod complete;
mod count;
mod estimate;
mod explain;
mod heatmap;
mod import;
mod info;
mod list;
mod models;
mod odds;
mod play;
mod puzzle;
mod rank;
mod sample;
mod show;
mod startpos;
mod unrank;

use clap::{Args, CommandFactory, Parser, Subcommand};
use enumera::Space;
use enumera::front_end::AnySolution;

use crate::failure::{self, Failure, LIMIT, Outcome};
use crate::options::SpaceOptions;
use crate::output;
use crate::param_table::{self, RowLayout};

const WHERE_IN_PLAY: &str =
    "Choose which positions are counted or listed; repeats. It forbids no move, as --rule does";

/// Exact counts, odds, indices and solutions for any game that a short file describes
#[derive(Parser)]
#[command(name = "enumera", bin_name = "enumera", version, max_term_width = 100)]
#[command(after_help = "\
Examples:
  enumera count tinyhouse
  enumera unrank chess960 440
  enumera sample bridge -n 5 --format pbn

Exit codes: 0 done; 1 a bad position or index; 2 a wrong model or call; 3 a limit was reached.")]
pub struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print the exact number of positions, or of classes
    #[command(after_help = "\
Examples:
  enumera count onitama-deals --up-to all
  enumera count queens --set n=4..10
  enumera count tinyhouse --where 'turn == white' --by 'count(pieces, board)'")]
    #[command(mut_arg("start", |start| start.alias("from")))]
    Count(OnSpace<count::CountCommand>),
    /// Print the exact chance of an event, or of each value of an expression
    #[command(after_help = "\
Examples:
  enumera odds magic 'has(bolt)' --given '2 <= count(land) <= 4'
  enumera odds poker --by category --set n=5")]
    Odds(OnSpace<odds::OddsCommand>),
    /// Show the chance of a piece on each cell, and its mean number in each pile
    #[command(after_help = "\
Examples:
  enumera heatmap minesweeper mine --svg mines.svg
  enumera heatmap bridge queen.spades --given 'count(spades, west) == 1'")]
    Heatmap(OnSpace<heatmap::HeatmapCommand>),
    /// Print the position at each index
    #[command(after_help = "Example:\n  enumera unrank chess960 440")]
    #[command(mut_arg("start", |start| start.alias("from")))]
    Unrank(OnSpace<unrank::UnrankCommand>),
    /// Print the index of each position, or of its class
    #[command(after_help = "\
Examples:
  enumera rank chess960 RNBQKBNR
  enumera sample tinyhouse -n 10 --seed 1 | enumera rank tinyhouse -")]
    #[command(mut_arg("start", |start| start.alias("from")))]
    Rank(OnSpace<rank::RankCommand>),
    /// Print every position in index order
    #[command(after_help = "\
Examples:
  enumera list chess960 --from 440 --to 450
  enumera list tic-tac-toe --up-to all --shard 1/4")]
    List(OnSpace<list::ListCommand>),
    /// Print random positions: fair deals of cards or dice, and otherwise exactly uniform ones
    #[command(after_help = "\
Examples:
  enumera sample bridge -n 5 --seed 1 --format pbn
  enumera sample magic -n 5 --test 'has(bolt)'
  enumera sample tinyhouse -n 12 --distinct --svg sheet.svg")]
    #[command(mut_arg("start", |start| start.alias("from")))]
    #[command(mut_arg("weighted", |weighted| weighted.conflicts_with("reachable")))]
    Sample(OnSpace<sample::SampleCommand>),
    /// Tell whether clues have no completion, one or several, and print them. It needs no count
    #[command(after_help = "\
Examples:
  enumera complete nonogram
  enumera complete queens --set n=4 '?Q??/????/????/????'
  enumera puzzle sudoku -n 2 --seed 1 | enumera complete sudoku -")]
    Complete(OnSpace<complete::CompleteCommand>),
    /// Make clues with exactly one completion, of which none can be left out
    #[command(after_help = "Example:\n  enumera puzzle sudoku -n 6 --seed 1 --svg sheet.svg")]
    Puzzle(OnSpace<puzzle::PuzzleCommand>),
    /// Print the legal moves of a position
    #[command(after_help = "Example:\n  enumera moves dobutsu")]
    #[command(mut_arg("conditions", |conditions| conditions.help(WHERE_IN_PLAY)))]
    Moves(OnSpace<play::moves::MovesCommand>),
    /// Count the lines of play of each length
    #[command(after_help = "\
Examples:
  enumera perft chess-game --depth 3
  enumera perft chess-game --depth 3 --divide --after e2e4")]
    #[command(mut_arg("conditions", |conditions| conditions.help(WHERE_IN_PLAY)))]
    Perft(OnSpace<play::perft::PerftCommand>),
    /// Count what play can reach, by the least number of moves
    #[command(after_help = "Example:\n  enumera reach tic-tac-toe --up-to all")]
    #[command(mut_arg("conditions", |conditions| conditions.help(WHERE_IN_PLAY)))]
    Reach(OnSpace<play::reach::ReachCommand>),
    /// Find who wins each position and how fast, or its expected value
    #[command(after_help = "\
Examples:
  enumera solve quixo --up-to all
  enumera solve mating --up-to all --out KRvK.solution")]
    #[command(mut_arg("conditions", |conditions| conditions.help(WHERE_IN_PLAY)))]
    Solve(OnSpace<play::solve::SolveCommand>),
    /// Prove who wins one position, by a search
    #[command(after_help = "\
Examples:
  enumera best tinyhouse 'fuwk/3p/P1F1/KWU1 b'
  enumera best connect-four --after 4455 --depth 3")]
    #[command(mut_arg("conditions", |conditions| conditions.help(WHERE_IN_PLAY)))]
    Best(OnSpace<play::best::BestCommand>),
    /// Print a position's value and its best moves, from a solution
    #[command(after_help = "\
Example:
  enumera solve quixo --out quixo.solution && enumera probe quixo.solution --line")]
    Probe(play::probe::ProbeCommand),
    /// Play a game many times, and tell whether it is fair
    #[command(after_help = "\
Examples:
  enumera playtest connect-four -n 10,000 --seed 1
  enumera playtest pig --set goal=10 --players perfect,random --exact
  enumera playtest snakes -n 1000 --seed 1 --visits square")]
    #[command(mut_arg("conditions", |conditions| conditions.hide(true)))]
    Playtest(OnSpace<play::playtest::PlaytestCommand>),
    /// Print the representative of each position's class
    #[command(after_help = "Example:\n  enumera canonical chess960 --up-to all RNBQKBNR")]
    Canonical(OnSpace<canonical::CanonicalCommand>),
    /// Estimate from samples how many positions pass a test
    #[command(after_help = "\
Examples:
  enumera estimate tinyhouse --test legal -n 100,000 --seed 1
  enumera estimate chess960 --test-cmd 'awk \"{ print /^R/ }\"' -n 1000")]
    Estimate(OnSpace<estimate::EstimateCommand>),
    /// Show what each rule removes, why a space is empty, or what a position breaks
    #[command(after_help = "\
Examples:
  enumera explain chess960 --where 'has(king, a1)'
  enumera explain chess960 KRRBBNNQ")]
    Explain(OnSpace<explain::ExplainCommand>),
    /// Find the duplicates, strays and gaps in a list of positions
    #[command(after_help = "Example:\n  enumera list chess960 --from 2 | enumera audit chess960 -")]
    Audit(OnSpace<audit::AuditCommand>),
    /// Describe the index: its size, its tables and its fingerprint
    #[command(after_help = "Example:\n  enumera info endgame --up-to all")]
    Info(OnSpace<info::InfoCommand>),
    /// Save the index to a file, which every command then takes in the place of the model
    #[command(
        after_help = "Example:\n  enumera compile tinyhouse --up-to all --out tinyhouse.index"
    )]
    Compile(OnSpace<compile::CompileCommand>),
    /// Draw a position
    #[command(after_help = "\
Examples:
  enumera show chess960 RNBQKBNR
  enumera show tinyhouse --index 1,000,000 --svg position.svg")]
    Show(OnSpace<show::ShowCommand>),
    /// Print whole shuffle-chess start positions as FEN, from a one-rank model
    #[command(after_help = "\
Examples:
  enumera startpos chess960 --id 518
  enumera startpos chess960 --double --shredder -n 10 --seed 1")]
    Startpos(OnSpace<startpos::StartposCommand>),
    /// Print a model for a deck list
    #[command(
        subcommand,
        after_help = "\
Examples:
  enumera import deck list.txt > deck.toml
  enumera odds deck.toml 'has(lightning_bolt)'"
    )]
    Import(import::ImportCommand),
    /// List the built-in models, or print the source of one
    #[command(after_help = "Example:\n  enumera models tinyhouse > mine.toml")]
    Models(models::ModelsCommand),
    /// Print a script that completes these commands in a shell
    #[command(after_help = "Example:\n  enumera completions bash > enumera.bash")]
    Completions {
        /// The shell that will read the script
        shell: clap_complete::Shell,
    },
}

impl CommandLine {
    pub fn run(self) -> Outcome {
        match self.command {
            Command::Count(command) => command.run(),
            Command::Odds(command) => command.run(),
            Command::Heatmap(command) => command.run(),
            Command::Import(command) => command.run(),
            Command::Unrank(command) => command.run(),
            Command::Rank(command) => command.run(),
            Command::List(command) => command.run(),
            Command::Sample(command) => command.run(),
            Command::Complete(command) => command.run(),
            Command::Puzzle(command) => command.run(),
            Command::Moves(command) => command.run(),
            Command::Perft(command) => command.run(),
            Command::Reach(command) => command.run(),
            Command::Solve(command) => command.run(),
            Command::Best(command) => command.run(),
            Command::Playtest(command) => command.run(),
            Command::Probe(command) => command.run(),
            Command::Canonical(command) => command.run(),
            Command::Estimate(command) => command.run(),
            Command::Explain(command) => command.run(),
            Command::Audit(command) => command.run(),
            Command::Info(command) => command.run(),
            Command::Compile(command) => command.run(),
            Command::Show(command) => command.run(),
            Command::Startpos(command) => command.run(),
            Command::Models(command) => command.run(),
            Command::Completions { shell } => {
                // The generator would panic on a closed pipe, so it writes to memory.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "enumera", &mut script);
                output::text(&String::from_utf8_lossy(&script))
            }
        }
    }
}

/// A command that takes a model.
trait SpaceCommand: Args {
    fn run(&self, space: &Space, options: &SpaceOptions) -> Outcome;

    /// The same with a solution file in the place of the model.
    fn run_on_solution(&self, _: &AnySolution, _: &SpaceOptions) -> Outcome {
        Err(Failure::wrong_call(
            "this command takes a model; a solution file goes to `probe`, `count`, `list` or `sample`",
        ))
    }

    /// How the answer becomes a row of a table over params, or why it cannot.
    fn row_layout(&self) -> Outcome<RowLayout> {
        Err(Failure::wrong_call(
            "this command takes one value for each param; \
             `count`, `odds`, `estimate`, `solve`, `best` and `playtest` make tables over several",
        ))
    }

    /// The `estimate` command to offer when compiling `rule` passed a limit.
    fn way_round(&self, options: &SpaceOptions, rule: &str) -> Option<String> {
        crate::suggestion::estimate_command(options, rule, None, Some(false))
    }
}

#[derive(Args)]
struct OnSpace<C: SpaceCommand> {
    #[command(flatten)]
    options: SpaceOptions,
    #[command(flatten)]
    command: C,
}

impl<C: SpaceCommand> OnSpace<C> {
    fn run(self) -> Outcome {
        let Self { options, command } = self;
        if let Some(solution) = options.open_solution()? {
            return command.run_on_solution(&solution, &options);
        }
        let varying = options.varying_params()?;
        if !varying.is_empty() {
            let layout = command.row_layout()?;
            let rows = options.model(options.limits.start()?)?.table(varying);
            return param_table::print(rows, &options, &layout, &|row| {
                command.run(&options.open_model(row.model.clone())?, &options)
            });
        }
        let Err(failure) = options.open().and_then(|space| command.run(&space, &options)) else {
            return Ok(());
        };
        let Some(rule) = failure.rule.clone().filter(|_| failure.code == LIMIT) else {
            return Err(failure);
        };
        // The cause comes first, since trying the estimate takes a moment and may itself pass a limit.
        failure.report();
        if let Some(estimate) = command.way_round(&options, &rule) {
            failure::note(format!(
                "To estimate the count without compiling that rule:\n    {estimate}"
            ));
        }
        Err(Failure::quiet(LIMIT))
    }
}
