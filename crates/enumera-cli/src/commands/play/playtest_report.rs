//! A playtest as a designer reads it on a terminal.

use enumera::{Figure, FirstMove, Game, Length, Player, Playtest, Value};

use super::called;
use crate::chances::fraction;
use crate::{output, table};

const MOST_BARS: u64 = 16;
/// Of more first moves than twice this, only the best and the worst are shown.
const SHOWN_AT_EACH_END: usize = 6;
/// A longer fraction would push the rest of its line out of sight.
const LONGEST_FRACTION: usize = 24;

/// Cells that are aligned to the right, and what follows them.
type Line = (Vec<String>, String);

pub fn for_people(
    game: &Game,
    report: &Playtest,
    players: &[Player],
    [by, visits]: [&[String]; 2],
) -> String {
    let who = match players {
        [] => "random play".into(),
        [all] => format!("{all} play"),
        each => Vec::from_iter(
            each.iter().zip(&report.wins).map(|(kind, (name, _))| format!("{name} as {kind}")),
        )
        .join(", "),
    };
    let heading = match report.games {
        Some(games) => {
            format!("{} games, {who}. The intervals are at 95%.", output::grouped(games))
        }
        None => format!("Exact figures, {who}."),
    };
    let mut sections = vec![section(&heading, results(game, report))];
    let points = report
        .points
        .iter()
        .filter(|_| game.has_points())
        .map(|(name, it)| (format!("{name}'s points"), it));
    let means = points
        .chain(report.cost.iter().map(|it| ("cost".into(), it)))
        .chain([("legal moves".into(), &report.choices)]);
    sections.push(section(
        "On average",
        means.map(|(name, it)| (vec![name, mean(it), doubt(it, 1.0, "")], String::new())).collect(),
    ));
    sections.extend(report.length.as_ref().map(lengths));
    sections.extend((!report.first_moves.is_empty()).then(|| first_moves(&report.first_moves)));

    let (made, unused): (Vec<_>, Vec<_>) =
        report.entries.iter().partition(|(_, it)| it.value != 0.0);
    sections.push(section(
        "Moves in a game",
        made.iter()
            .map(|(name, it)| (vec![output::field(name), mean(it)], String::new()))
            .collect(),
    ));
    let unused = Vec::from_iter(unused.iter().map(|(name, _)| output::field(name)));
    sections.extend((!unused.is_empty()).then(|| format!("Never used: {}\n", unused.join(", "))));
    sections.extend((!by.is_empty()).then(|| chart("Final positions by", by, &report.by, share)));
    let visit = |it: &Figure| vec![mean(it), doubt(it, 1.0, "")];
    sections.extend(
        (!visits.is_empty()).then(|| chart("Visits in a game by", visits, &report.visits, visit)),
    );
    sections.join("\n")
}

fn section(heading: &str, lines: Vec<Line>) -> String {
    let lines = table::aligned(|| lines.iter().cloned()).map(|line| format!("  {line}\n"));
    format!("{}\n{}", output::field(heading), lines.collect::<String>())
}

/// With about four significant digits.
fn digits(number: f64) -> String {
    let decimals = (3.0 - number.abs().max(1e-4).log10().floor()).max(0.0) as usize;
    if number == 0.0 { "0".into() } else { format!("{number:.decimals$}") }
}

fn mean(figure: &Figure) -> String {
    if figure.value.is_nan() { "endless".into() } else { digits(figure.value) }
}

/// The interval, or the fraction if that is short.
fn doubt(figure: &Figure, scale: f64, unit: &str) -> String {
    match (figure.interval, figure.exact.as_ref().filter(|it| !it.is_integer()).map(fraction)) {
        (Some((low, high)), _) => {
            format!("{} to {}{unit}", digits(scale * low), digits(scale * high))
        }
        (_, Some(exact)) if exact.len() <= LONGEST_FRACTION => exact,
        _ => String::new(),
    }
}

fn share(figure: &Figure) -> Vec<String> {
    vec![digits(100.0 * figure.value) + "%", doubt(figure, 100.0, "%")]
}

fn bar(value: f64, largest: f64) -> String {
    const WHOLE: u32 = 1 << 20;
    table::bar(&((value / largest * f64::from(WHOLE)) as u32).into(), &WHOLE.into())
}

fn results(game: &Game, report: &Playtest) -> Vec<Line> {
    let is_alone = report.wins.len() == 1;
    let wins = report.wins.iter().map(|(name, it)| match is_alone {
        true => (if game.has_points() { "finished" } else { "won" }.to_owned(), it),
        false => (format!("{name} wins"), it),
    });
    let others = [
        (if is_alone { "not won" } else { "drawn" }, Some(&report.draws)),
        ("lost", report.losses.as_ref()),
        ("unfinished", Some(&report.unfinished)),
    ];
    let others = others
        .into_iter()
        .filter_map(|(name, it)| Some((name.to_owned(), it.filter(|it| it.value > 0.0)?)));
    wins.chain(others)
        .map(|(name, it)| ([vec![name], share(it)].concat(), bar(it.value, 1.0)))
        .collect()
}

fn lengths(length: &Length) -> String {
    let heading = format!(
        "Length: {} moves on average, with a standard deviation of {}",
        mean(&length.mean),
        digits(length.deviation)
    );
    let (Some(least), Some(usual), Some(most)) =
        (length.quantile(0.0), length.quantile(0.995), length.quantile(1.0))
    else {
        return heading + "\n";
    };
    // A few very long games go in the last bar, so as not to squeeze the rest into the first.
    let step = ((if most - least < MOST_BARS { most } else { usual }) - least) / MOST_BARS + 1;
    let mut bars = vec![0; ((most - least) / step + 1).min(MOST_BARS) as usize];
    let last = bars.len() - 1;
    length
        .histogram
        .iter()
        .for_each(|&(moves, games)| bars[(((moves - least) / step) as usize).min(last)] += games);
    let (all, largest) =
        (bars.iter().sum::<u64>() as f64, bars.iter().copied().max().unwrap_or(1) as f64);
    let line = |(number, &games): (usize, &u64)| {
        let from = least + number as u64 * step;
        let to = if number == last { most } else { from + step - 1 };
        let moves = if from == to { from.to_string() } else { format!("{from}-{to}") };
        (vec![moves, format!("{:.2}%", 100.0 * games as f64 / all)], bar(games as f64, largest))
    };
    section(&heading, bars.iter().enumerate().map(line).collect())
}

fn first_moves(moves: &[FirstMove]) -> String {
    let line = |first: &FirstMove| {
        let wins = first.wins.as_ref()?;
        Some(([vec![called(&first.made)], share(wins)].concat(), bar(wins.value, 1.0)))
    };
    let mut lines = Vec::from_iter(moves.iter().filter_map(line));
    let unplayed = moves.len() - lines.len();
    if let Some(hidden @ 2..) = lines.len().checked_sub(2 * SHOWN_AT_EACH_END) {
        lines.splice(
            SHOWN_AT_EACH_END..SHOWN_AT_EACH_END + hidden,
            [(vec![format!("{hidden} more")], String::new())],
        );
    }
    lines.extend((unplayed > 0).then(|| (vec![format!("{unplayed} never made")], String::new())));
    section("First moves, and how often their player wins", lines)
}

fn chart(
    heading: &str,
    asked: &[String],
    rows: &[(Vec<Value>, Figure)],
    cells: impl Fn(&Figure) -> Vec<String>,
) -> String {
    let largest = rows.iter().map(|row| row.1.value).fold(0.0, f64::max);
    let line = |(values, it): &(Vec<Value>, Figure)| {
        ([table::fields(values), cells(it)].concat(), bar(it.value, largest))
    };
    section(&format!("{heading} {}", asked.join(", ")), rows.iter().map(line).collect())
}
