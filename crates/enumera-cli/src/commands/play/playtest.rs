//! `playtest`: plays a game many times.

use clap::Args;
use enumera::{Figure, FirstMove, Length, Player, Playtest, PlaytestOptions, Space, Value};
use serde::Serialize;
use serde_json::{Map, Value as Json, json};

use super::expected::json_number;
use super::playtest_report;
use crate::chances::fraction;
use crate::commands::SpaceCommand;
use crate::failure::Outcome;
use crate::game::GameOptions;
use crate::options::{SpaceOptions, seed_or_fresh};
use crate::param_table::RowLayout;
use crate::table::{self, JsonValues};
use crate::{json, output, quantities};

#[derive(Args)]
pub struct PlaytestCommand {
    /// How many games to play
    #[arg(short = 'n', long = "games", value_name = "N", default_value = "100,000", value_parser = quantities::positive)]
    games: u64,
    /// Game i depends on this and on i alone [default: a fresh one, which is reported]
    #[arg(long, value_name = "S", value_parser = quantities::whole)]
    seed: Option<u64>,
    /// One for each seat, or one for all: random, ahead:N (looks N moves ahead), tree:N (plays N games
    /// for each move), or perfect (solves first) [default: random]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    players: Vec<Player>,
    /// A longer game is unfinished
    #[arg(long, value_name = "N", default_value = "10,000", value_parser = quantities::whole)]
    max_moves: u64,
    /// A table of the final positions by this value; repeats
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    by: Vec<String>,
    /// For each value, how often a game meets it on average; repeats
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    visits: Vec<String>,
    /// Play no games, and give exact fractions for random and perfect players
    #[arg(long, conflicts_with_all = ["games", "seed", "max_moves"])]
    exact: bool,
    #[command(flatten)]
    game: GameOptions,
}

impl SpaceCommand for PlaytestCommand {
    fn row_layout(&self) -> Outcome<RowLayout> {
        Ok(RowLayout::Facts)
    }

    fn run(&self, space: &Space, _: &SpaceOptions) -> Outcome {
        let game = self.game.open(space)?;
        let options = if self.exact {
            PlaytestOptions::exact()
        } else {
            PlaytestOptions::seeded(seed_or_fresh(self.seed))
        };
        let options = options
            .games(self.games)
            .max_moves(self.max_moves)
            .players(self.players.iter().copied());
        let options = self.by.iter().fold(options, |options, expression| options.by(expression));
        let options =
            self.visits.iter().fold(options, |options, expression| options.visits(expression));
        let report = game.playtest(&options)?;
        if self.game.format.json {
            json::line(&self.json(&report))
        } else if output::is_terminal() {
            output::text(&playtest_report::for_people(
                &game,
                &report,
                &self.players,
                [&self.by, &self.visits],
            ))
        } else {
            table::print_plain(plain(&report).into_iter())
        }
    }
}

fn json_figure(figure: &Figure) -> Json {
    figure.exact.as_ref().map_or_else(|| json_number(figure.value), |exact| fraction(exact).into())
}

fn json_interval(figure: &Figure) -> Json {
    json!(figure.interval.map(|(low, high)| [low, high].map(json_number)))
}

fn json_named(figures: &[(String, Figure)], json: fn(&Figure) -> Json) -> Json {
    Json::Object(figures.iter().map(|(name, figure)| (name.clone(), json(figure))).collect())
}

fn json_length(length: Option<&Length>) -> Json {
    let Some(length) = length else { return json!({"mean": null}) };
    let mut all =
        json!({"mean": json_figure(&length.mean), "deviation": json_number(length.deviation)});
    if !length.histogram.is_empty() {
        for (key, share) in [("min", 0.0), ("median", 0.5), ("max", 1.0)] {
            all[key] = json!(length.quantile(share));
        }
        all["histogram"] = json!(length.histogram);
    }
    all
}

fn json_first_move(first: &FirstMove) -> Json {
    json!({
        "move": first.made.name,
        "text": first.made.text,
        "share": json_figure(&first.share),
        "wins": first.wins.as_ref().map(json_figure),
        "draws": first.draws.as_ref().map(json_figure),
        "interval": first.wins.as_ref().map(json_interval),
    })
}

impl PlaytestCommand {
    fn json(&self, report: &Playtest) -> impl Serialize {
        // The figures that have intervals, which are then listed in the same shape.
        let figures = |json: fn(&Figure) -> Json| {
            let mut all = Map::new();
            all.insert("wins".into(), json_named(&report.wins, json));
            let singles = [
                ("draws", Some(&report.draws)),
                ("losses", report.losses.as_ref()),
                ("unfinished", Some(&report.unfinished)),
            ];
            all.extend(
                singles.into_iter().filter_map(|(key, figure)| Some((key.into(), json(figure?)))),
            );
            all.insert(
                "length".into(),
                report.length.as_ref().map_or(Json::Null, |length| json(&length.mean)),
            );
            all.insert("points".into(), json_named(&report.points, json));
            all.extend(report.cost.as_ref().map(|cost| ("cost".into(), json(cost))));
            all
        };
        let mut all = Map::from_iter([("games".into(), json!(report.games))]);
        all.extend(figures(json_figure));
        all.insert("length".into(), json_length(report.length.as_ref()));
        all.insert("choices".into(), json_figure(&report.choices));
        all.insert("entries".into(), json_named(&report.entries, json_figure));
        all.extend(report.games.map(|_| ("intervals".into(), figures(json_interval).into())));
        all.insert("first_moves".into(), report.first_moves.iter().map(json_first_move).collect());
        for (key, figure_key, asked, rows) in [
            ("by", "share", &self.by, &report.by),
            ("visits", "mean", &self.visits, &report.visits),
        ] {
            let row = |(values, figure): &(Vec<Value>, Figure)| json!({"values": JsonValues(values), figure_key: json_figure(figure), "interval": json_interval(figure)});
            all.extend((!asked.is_empty()).then(|| (key.into(), rows.iter().map(row).collect())));
        }
        all
    }
}

/// A line for each figure: what it is, and its value.
fn plain(report: &Playtest) -> Vec<Vec<String>> {
    let mut lines =
        Vec::from_iter(report.games.map(|games| vec!["games".into(), games.to_string()]));
    let mut add = |name: String, figure: &Figure| {
        let value = match &figure.exact {
            Some(exact) => fraction(exact),
            None if figure.value.is_nan() => "-".into(),
            None => json_number((figure.value * 1e6).round() / 1e6).to_string(),
        };
        lines.push(vec![output::field(&name), value]);
    };
    report.wins.iter().for_each(|(player, share)| add(format!("wins {player}"), share));
    add("draws".into(), &report.draws);
    report.losses.iter().for_each(|share| add("losses".into(), share));
    add("unfinished".into(), &report.unfinished);
    report.length.iter().for_each(|length| add("length".into(), &length.mean));
    if report.points.iter().any(|(_, mean)| mean.value != 0.0) {
        report.points.iter().for_each(|(player, mean)| add(format!("points {player}"), mean));
    }
    report.cost.iter().for_each(|mean| add("cost".into(), mean));
    add("choices".into(), &report.choices);
    report.entries.iter().for_each(|(entry, mean)| add(format!("made {entry}"), mean));
    for (name, rows) in [("by", &report.by), ("visits", &report.visits)] {
        rows.iter().for_each(|(values, figure)| {
            add(format!("{name} {}", table::fields(values).join(" ")), figure)
        });
    }
    lines
}
