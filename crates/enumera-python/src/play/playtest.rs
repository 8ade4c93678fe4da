//! A playtest, which may be played in parts on several workers.

use enumera::{BigRational, Figure, Player, Playtest, PlaytestOptions, Value};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::expected::FractionParts;
use super::{Game, move_parts, on_threads};
use crate::engine::Engine;
use crate::failure::OrRaise;

/// The attributes of `enumera._playtest.Request`.
#[derive(FromPyObject)]
pub struct Request {
    /// `None` for exact figures.
    seed: Option<u64>,
    games: u64,
    max_moves: u64,
    players: Vec<String>,
    by: Vec<String>,
    visits: Vec<String>,
}

type FigureParts = (f64, Option<(f64, f64)>, Option<FractionParts>);

fn parts(figure: Figure) -> FigureParts {
    (figure.value, figure.interval, figure.exact.map(BigRational::into_raw))
}

#[pyclass(frozen, module = "enumera._native")]
pub struct Playtester {
    inner: enumera::front_end::Playtester,
    engine: Py<Engine>,
    threads: usize,
}

#[pymethods]
impl Playtester {
    /// Unless it `plays`, it only joins parts.
    #[new]
    fn new(
        py: Python<'_>,
        game: &Game,
        request: Request,
        plays: bool,
        threads: usize,
    ) -> PyResult<Self> {
        let players = request
            .players
            .iter()
            .map(|player| player.parse())
            .collect::<enumera::Result<Vec<Player>>>();
        let options = request.seed.map_or_else(PlaytestOptions::exact, PlaytestOptions::seeded);
        let options =
            options.games(request.games).max_moves(request.max_moves).players(players.or_raise()?);
        let options = request.by.iter().fold(options, |options, expression| options.by(expression));
        let options =
            request.visits.iter().fold(options, |options, expression| options.visits(expression));
        let inner = on_threads(py, threads, || {
            enumera::front_end::Playtester::new(&game.inner, &options, plays)
        })?;
        Ok(Self { inner, engine: game.engine.clone_ref(py), threads })
    }

    fn play(&self, py: Python<'_>, start: u64, stop: u64) -> PyResult<String> {
        on_threads(py, self.threads, || self.inner.play(start..stop))
    }

    /// Plays every game here, unless their `parts` are given.
    fn report<'py>(
        &self,
        py: Python<'py>,
        parts: Option<Vec<String>>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let report = on_threads(py, self.threads, || {
            parts.map_or_else(|| self.inner.run(), |parts| self.inner.join(&parts))
        })?;
        self.as_dict(py, report)
    }
}

impl Playtester {
    fn as_dict<'py>(&self, py: Python<'py>, report: Playtest) -> PyResult<Bound<'py, PyDict>> {
        let named = |figures: Vec<(String, Figure)>| {
            Vec::from_iter(figures.into_iter().map(|(name, it)| (name, parts(it))))
        };
        let table = |rows: Vec<(Vec<Value>, Figure)>| {
            rows.into_iter()
                .map(|(values, it)| Ok((crate::odds::tuple(py, values)?, parts(it))))
                .collect::<PyResult<Vec<_>>>()
        };
        let first_moves = report.first_moves.into_iter().map(|first| {
            (
                move_parts(py, &self.engine, first.made),
                parts(first.share),
                first.wins.map(parts),
                first.draws.map(parts),
            )
        });
        let all = PyDict::new(py);
        all.set_item("games", report.games)?;
        all.set_item("wins", named(report.wins))?;
        all.set_item("draws", parts(report.draws))?;
        all.set_item("losses", report.losses.map(parts))?;
        all.set_item("unfinished", parts(report.unfinished))?;
        all.set_item(
            "length",
            report.length.map(|it| (parts(it.mean), it.deviation, it.histogram)),
        )?;
        all.set_item("points", named(report.points))?;
        all.set_item("cost", report.cost.map(parts))?;
        all.set_item("choices", parts(report.choices))?;
        all.set_item("entries", named(report.entries))?;
        all.set_item("first_moves", Vec::from_iter(first_moves))?;
        all.set_item("by", table(report.by)?)?;
        all.set_item("visits", table(report.visits)?)?;
        Ok(all)
    }
}
