//! A space.
//!
//! Whatever may compile runs without the GIL. That is more than a courtesy: a compile on another
//! thread takes the GIL to look for signals, so waiting for it with the GIL would be a deadlock.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use enumera::front_end::Options;
use enumera::{BigUint, Column, Limits, Model, Space};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::arrays::Indexer;
use crate::failure::{OrRaise, may_go_on, warn};
use crate::odds::{Rows, rows};
use crate::position::{Position, Positions};
use crate::reading::Reader;
use crate::sampling::{self, Estimator, Stream};

/// The attributes of `enumera._recipe.Recipe`.
#[derive(FromPyObject)]
pub struct Recipe {
    text: String,
    params: Vec<(String, i64)>,
    conditions: Vec<String>,
    without: Vec<String>,
    up_to: Vec<String>,
    fingerprint: Option<String>,
    max_memory: Option<u64>,
    timeout: Option<f64>,
    best_plan: bool,
    rules: Vec<String>,
    score: Option<String>,
}

impl Recipe {
    fn model(&self, path: Option<PathBuf>) -> enumera::Result<Model> {
        let model = path.map_or_else(|| Ok(Model::from_text(&self.text)), Model::load)?;
        let model = self.params.iter().fold(model, |model, (name, value)| model.set(name, *value));
        let model = self.conditions.iter().fold(model, |model, rule| model.require(rule));
        let model = self.rules.iter().fold(model, |model, rule| model.rule(rule));
        let model = self.score.iter().fold(model, |model, score| model.score(score));
        let model = self.without.iter().fold(model, |model, rule| model.without(rule));
        let model = self.up_to.iter().fold(model, |model, names| model.up_to(names));
        let model = if self.best_plan { model.best_plan() } else { model };
        let model = self.fingerprint.iter().fold(model, |model, it| model.expect_fingerprint(it));
        Ok(model.limits(self.limits()))
    }

    pub fn limits(&self) -> Limits {
        // The library's own default heeds a cap on this process, which may be a worker.
        let limits = Limits::default().on_progress(may_go_on).on_warning(warn);
        let limits = self.max_memory.into_iter().fold(limits, Limits::max_memory);
        // A time too long for a `Duration` is no limit.
        let timeout = self.timeout.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        timeout.into_iter().fold(limits, Limits::timeout)
    }
}

#[pyclass(frozen, module = "enumera._native")]
pub struct Engine {
    pub space: Space,
    /// The model's text and params, which is all that a pickled position needs.
    origin: Py<PyTuple>,
    is_indexed: AtomicBool,
}

impl Engine {
    pub fn of(py: Python<'_>, space: Space) -> PyResult<Self> {
        let origin =
            (space.model().source(), PyTuple::new(py, space.model().chosen_options().params)?);
        let origin = origin.into_pyobject(py)?.unbind();
        Ok(Self { space, origin, is_indexed: AtomicBool::new(false) })
    }

    pub fn wrap(&self, py: Python<'_>, position: enumera::Position) -> Position {
        Position::new(position, self.origin.clone_ref(py))
    }

    /// Once the index is there, `work` is too short to be worth releasing the GIL for.
    fn with_index<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce() -> enumera::Result<T> + Send,
    ) -> PyResult<T> {
        if self.is_indexed.load(Ordering::Acquire) {
            return work().or_raise();
        }
        py.detach(work).inspect(|_| self.is_indexed.store(true, Ordering::Release)).or_raise()
    }
}

#[pymethods]
impl Engine {
    /// A `path`, or the name of a built-in model, takes the place of the recipe's text.
    #[new]
    #[pyo3(signature = (recipe, path = None))]
    fn new(py: Python<'_>, recipe: Recipe, path: Option<PathBuf>) -> PyResult<Self> {
        Self::of(py, py.detach(|| recipe.model(path)?.space()).or_raise()?)
    }

    /// The params, the conditions, the dropped rules and the symmetries.
    fn options(&self) -> (Vec<(String, i64)>, [Vec<String>; 3]) {
        let Options { params, conditions, without, up_to, .. } =
            self.space.model().chosen_options();
        (params, [conditions, without, up_to])
    }

    fn score(&self) -> Option<String> {
        self.space.model().chosen_options().score
    }

    fn play_rules(&self) -> Vec<String> {
        self.space.model().chosen_options().play_rules
    }

    fn has_best_plan(&self) -> bool {
        self.space.model().chosen_options().best_plan
    }

    fn is_saved(&self) -> bool {
        self.space.model().is_saved()
    }

    fn save(&self, py: Python<'_>, path: PathBuf, force: bool) -> PyResult<()> {
        let save = if force { Space::save_over } else { Space::save };
        py.detach(|| save(&self.space, path)).or_raise()
    }

    fn symmetries(&self) -> Vec<String> {
        self.space.symmetries().map(|symmetry| symmetry.to_json()).collect()
    }

    fn text(&self) -> &str {
        self.space.model().source()
    }

    fn name(&self) -> Option<&str> {
        self.space.name()
    }

    fn warnings(&self) -> Vec<String> {
        self.space.warnings().to_vec()
    }

    /// The most bytes that one call may take now.
    fn max_memory(&self) -> u64 {
        self.space.available_memory()
    }

    fn reader(
        &self,
        py: Python<'_>,
        read: Py<PyAny>,
        format: Option<&str>,
        column: Option<&str>,
    ) -> PyResult<Reader> {
        Reader::new(&self.space, read, format, column, self.origin.clone_ref(py))
    }

    fn pieces(&self) -> Vec<&str> {
        self.space.schema().pieces().collect()
    }

    fn var_values(&self) -> Vec<(&str, Vec<String>)> {
        let schema = self.space.schema();
        let named = |(var, name)| Some((name, schema.var_values(var)?.to_vec()));
        schema.vars().enumerate().filter_map(named).collect()
    }

    fn columns(&self) -> Vec<String> {
        let schema = self.space.schema();
        let (cells, piles) = (Vec::from_iter(schema.cells()), Vec::from_iter(schema.piles()));
        let (pieces, vars) = (Vec::from_iter(schema.pieces()), Vec::from_iter(schema.vars()));
        let name = |column| match column {
            Column::Cell(cell) => format!("board.{}", cells[cell]),
            Column::Count { pile, piece } => format!("piles.{}.{}", piles[pile], pieces[piece]),
            Column::Var(var) => format!("vars.{}", vars[var]),
            other => format!("{other:?}"),
        };
        schema.columns().map(name).collect()
    }

    fn count(&self, py: Python<'_>) -> PyResult<BigUint> {
        py.detach(|| self.space.count()).or_raise()
    }

    fn fingerprint(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| self.space.fingerprint()).or_raise()
    }

    fn count_by<'py>(
        &self,
        py: Python<'py>,
        expressions: Vec<String>,
        weighted: bool,
    ) -> PyResult<Rows<'py>> {
        let expressions = Vec::from_iter(expressions.iter().map(String::as_str));
        let count_by = if weighted { Space::weighted_count_by } else { Space::count_by };
        rows(py, py.detach(|| count_by(&self.space, &expressions)).or_raise()?)
    }

    fn parse(&self, py: Python<'_>, text: &str, format: &str) -> PyResult<Position> {
        let position = self.space.parse(text, format.parse().or_raise()?).or_raise()?;
        Ok(self.wrap(py, position))
    }

    fn position(&self, py: Python<'_>, row: Vec<i64>) -> PyResult<Position> {
        Ok(self.wrap(py, self.space.position(&row).or_raise()?))
    }

    fn check(&self, position: &Position) -> PyResult<()> {
        self.space.check(&position.inner).or_raise()
    }

    fn rank(&self, py: Python<'_>, position: &Position) -> PyResult<Index> {
        let index = self.with_index(py, || self.space.rank(&position.inner))?;
        Ok(u64::try_from(&index).map_or(Index::Wide(index), Index::Narrow))
    }

    fn unrank(&self, py: Python<'_>, index: BigUint) -> PyResult<Position> {
        Ok(self.wrap(py, self.with_index(py, || self.space.unrank(index))?))
    }

    fn positions(&self, py: Python<'_>, start: BigUint, stop: BigUint) -> PyResult<Positions> {
        let positions = self.with_index(py, || self.space.list(start..stop))?;
        Ok(Positions::new(positions, self.origin.clone_ref(py)))
    }

    /// The representative, and the size of the class.
    fn canonical(&self, py: Python<'_>, position: &Position) -> PyResult<(Position, u64)> {
        let class = py.detach(|| self.space.canonical(&position.inner)).or_raise()?;
        Ok((self.wrap(py, class.position), class.class_size))
    }

    fn sample(
        &self,
        py: Python<'_>,
        stream: Stream,
        start: u64,
        stop: u64,
    ) -> PyResult<Vec<Position>> {
        let positions = py.detach(|| sampling::draw(&stream.open(&self.space)?, start..stop))?;
        Ok(positions.into_iter().map(|position| self.wrap(py, position)).collect())
    }

    fn select(
        &self,
        py: Python<'_>,
        stream: Stream,
        n: u64,
        test: Option<&str>,
        distinct: bool,
    ) -> PyResult<Vec<Position>> {
        let positions =
            py.detach(|| sampling::select(&stream.open(&self.space)?, n, test, distinct))?;
        Ok(positions.into_iter().map(|position| self.wrap(py, position)).collect())
    }

    fn estimator(&self, py: Python<'_>, test: &str, stream: Stream) -> PyResult<Estimator> {
        py.detach(|| stream.open(&self.space)?.estimator(test).map(Estimator).or_raise())
    }

    fn indexer(&self, py: Python<'_>) -> PyResult<Indexer> {
        py.detach(|| self.space.indexer()).map(Indexer).or_raise()
    }
}

/// Under the stable ABI a big integer is converted by way of bytes, which takes longer than a rank.
#[derive(IntoPyObject)]
enum Index {
    Narrow(u64),
    Wide(BigUint),
}
