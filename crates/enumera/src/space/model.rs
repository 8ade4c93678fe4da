//! A model file, and the options that choose a space from it.

use std::path::Path;
use std::sync::Arc;

use super::built_in::BUILT_IN;
use super::options::Options;
use super::saved::SavedIndex;
use crate::language::{Changes, Source, Syntax};
use crate::{Limits, Result, Space, Tuning};

/// A model file, and the options that choose a space from it.
///
/// Nothing is parsed until [`space`](Model::space), which reports any mistake.
///
/// ```
/// let queens = enumera::Model::load("queens")?.set("n", 6).up_to("all").space()?;
/// assert_eq!(queens.count()?, 1u32.into());
/// # Ok::<(), enumera::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Model {
    pub(crate) source: Source,
    pub(crate) changes: Changes,
    pub(crate) asks_about_positions: bool,
    pub(crate) up_to: Vec<String>,
    /// The symmetries come from a saved file, where they may name none at all.
    pub(crate) has_stored_symmetries: bool,
    pub(crate) best_plan: bool,
    pub(crate) limits: Limits,
    pub(crate) expected: Option<String>,
    pub(crate) tuning: Tuning,
    saved: Option<Arc<SavedIndex>>,
}

impl Model {
    fn new(source: Source) -> Model {
        let (changes, up_to, has_stored_symmetries, limits, expected, tuning, saved) =
            Default::default();
        Model {
            source,
            changes,
            up_to,
            has_stored_symmetries,
            best_plan: false,
            asks_about_positions: false,
            limits,
            expected,
            tuning,
            saved,
        }
    }

    /// A TOML or JSON file, a [saved index](Space::save) with its options or, if there is no such
    /// file, a built-in model.
    pub fn load(name: impl AsRef<Path>) -> Result<Model> {
        let Some(saved) = SavedIndex::open(name.as_ref())? else {
            return Source::load(name, BUILT_IN).map(Model::new);
        };
        let model = Model::from_stored(saved.source.clone(), saved.options.clone());
        Ok(Model { saved: Some(Arc::new(saved)), ..model })
    }

    /// The model that a saved index or a solution holds.
    pub(crate) fn from_stored(source: Source, options: Options) -> Model {
        let changes = Changes { is_stored: true, ..options.changes() };
        let Options { up_to, best_plan, .. } = options;
        Model { changes, up_to, best_plan, ..Model::new(source) }.stored()
    }

    /// A built-in model, whatever files exist.
    pub fn built_in(name: &str) -> Result<Model> {
        Source::built_in(name, BUILT_IN).map(Model::new)
    }

    /// The names of the built-in models.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|&(name, _)| name)
    }

    /// The built-in names of expressions and, for each function, how it is called.
    #[doc(hidden)]
    pub fn built_in_words() -> impl Iterator<Item = (&'static str, Option<&'static str>)> {
        crate::language::usages()
    }

    /// A model from TOML text.
    pub fn from_toml(text: &str) -> Model {
        Model::new(Source::from_text(text, Syntax::Toml))
    }

    /// A model from JSON text.
    pub fn from_json(text: &str) -> Model {
        Model::new(Source::from_text(text, Syntax::Json))
    }

    /// A model from text that is TOML or JSON.
    #[doc(hidden)]
    pub fn from_text(text: &str) -> Model {
        Model::new(Source::from_text(text, Syntax::of(text)))
    }

    /// The text of the model file.
    pub fn source(&self) -> &str {
        &self.source.text
    }

    /// Overrides a param, as `--set` does.
    pub fn set(mut self, param: &str, value: i64) -> Model {
        self.changes.params.push((param.into(), value));
        self
    }

    /// Adds a rule, as `--where` does.
    pub fn require(mut self, condition: &str) -> Model {
        self.changes.added_rules.push(condition.into());
        self
    }

    /// Adds the rule that a position fits these [clues](crate::Clues), as `--clues` does.
    pub fn clues(self, clues: &str) -> Model {
        self.require(&crate::language::clues_rule(clues))
    }

    /// Drops a declared rule, as `--without` does. Its name stays usable as a condition.
    pub fn without(mut self, rule: &str) -> Model {
        self.changes.dropped_rules.push(rule.into());
        self
    }

    /// Works with classes of positions, as `--up-to` does: under the symmetries with these names,
    /// with commas between, or under `all` or `preserved`. Repeated calls add up.
    pub fn up_to(mut self, symmetries: &str) -> Model {
        self.up_to.push(symmetries.into());
        self.has_stored_symmetries = false;
        self
    }

    /// Ranks and samples in the order of the plan that proves best, as `--best-plan` does. That
    /// serves many spaces whose usual index is too large. The order, the samples of a seed and the
    /// fingerprint may then change with the release, but a [saved index](Space::save) keeps them.
    ///
    /// ```
    /// let space = enumera::Model::load("queens")?.best_plan().space()?;
    /// assert_eq!(space.rank(&space.unrank(5u32)?)?, 5u32.into());
    /// # Ok::<(), enumera::Error>(())
    /// ```
    pub fn best_plan(self) -> Model {
        Model { best_plan: true, ..self }
    }

    /// Gives or replaces `score` in `[play]`, as `--score` does: the points that `me` has at the
    /// end. That makes it a game of points.
    pub fn score(mut self, expression: &str) -> Model {
        self.changes.score = Some(expression.into());
        self
    }

    /// Adds a condition to `where` in `[play]`, as `--rule` does. Unlike [`require`](Self::require),
    /// it forbids the moves that would break it, and leaves the space as it is.
    pub fn rule(mut self, condition: &str) -> Model {
        self.changes.play_rules.push(condition.into());
        self
    }

    /// Says that the text and the options so far were stored beside some numbers. They then keep
    /// their plain meaning, even where a new model or call would be refused as misleading.
    #[doc(hidden)]
    pub fn stored(mut self) -> Model {
        self.changes.stored_rules = Some(self.changes.added_rules.len());
        Model { has_stored_symmetries: true, ..self }
    }

    /// Refuses nothing as misleading, so that tests may make up any expression.
    #[doc(hidden)]
    pub fn verbatim(mut self) -> Model {
        self.changes.is_verbatim = true;
        self
    }

    /// Lets [`Space::odds`], [`Space::odds_by`] and [`Space::heatmap`] answer for a model with
    /// `[moves]`, as `--positions` does. They are then about a position drawn at random, not about play.
    pub fn positions(self) -> Model {
        Model { asks_about_positions: true, ..self }
    }

    /// Bounds the memory and time of compiling, and watches its progress.
    pub fn limits(self, limits: Limits) -> Model {
        Model { limits, ..self }
    }

    /// Makes [`space`](Model::space) fail unless the index has this
    /// [fingerprint](Space::fingerprint), as `--expect` does.
    pub fn expect_fingerprint(self, fingerprint: &str) -> Model {
        Model { expected: Some(fingerprint.into()), ..self }
    }

    #[doc(hidden)]
    pub fn chosen_options(&self) -> Options {
        Options::new(self.changes.clone(), self.up_to.clone(), self.best_plan)
    }

    /// Whether this is a saved index with no further option.
    #[doc(hidden)]
    pub fn is_saved(&self) -> bool {
        self.saved_index().is_some()
    }

    #[doc(hidden)]
    pub fn has_saved_source(&self) -> bool {
        self.saved.is_some()
    }

    pub(super) fn saved_index(&self) -> Option<&SavedIndex> {
        self.saved.as_deref().filter(|saved| saved.options == self.chosen_options())
    }

    #[doc(hidden)]
    pub fn tuning(self, tuning: Tuning) -> Model {
        Model { tuning, ..self }
    }

    /// Reads the model, and checks that the symmetries hold and the fingerprint is as expected.
    /// The count and the tables are compiled when they are first needed.
    pub fn space(&self) -> Result<Space> {
        // A fingerprint vouches for the text that it was taken from.
        Space::new(if self.expected.is_some() { self.clone().stored() } else { self.clone() })
    }
}
