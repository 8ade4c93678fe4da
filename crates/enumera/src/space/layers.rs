//! A space cut into layers by the values of some expressions, each with a gapless index of its own.

use std::fmt;
use std::sync::Arc;

use enumera_index::{BitboardLayout, Encoding, Input};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::indexer::{check_length, check_words};
use super::lazy::Lazy;
use crate::base::scratch::scratch;
use crate::model::definition::{Definition, QueryKind, QueryShape};
use crate::model::evaluate::Evaluator;
use crate::{BigUint, Error, ErrorKind, Indexer, Integer, Result, Space, Value, Word};

/// The layers of a space. See [`Space::layers`]. They are numbered from 0, and a method that takes
/// a number gives an error for one that is out of range.
pub struct Layers {
    whole: Space,
    layers: Vec<Layer>,
    /// By the numbers that the expressions have.
    numbers: FxHashMap<Vec<Option<i64>>, usize>,
    /// With the expressions as its queries.
    definition: Arc<Definition>,
    evaluator: Evaluator,
    encoding: Encoding,
    words: BitboardLayout,
}

struct Layer {
    values: Vec<Value>,
    count: BigUint,
    space: Lazy<Space>,
    indexer: Lazy<Indexer>,
}

impl Space {
    /// Cuts the space into a layer for each combination of values that `expressions` take, in the
    /// order of [`count_by`](Space::count_by). A layer is the space that requiring
    /// `(expression) == value` of each gives, with that space's index and fingerprint. Its tables are
    /// compiled when they are first needed, so the whole may be too large to index.
    ///
    /// ```
    /// let space = enumera::Model::load("tic-tac-toe")?.up_to("all").space()?;
    /// let layers = space.layers(&["count(pieces)"])?;
    /// assert_eq!(layers.indexer(2)?.count(), 12);
    /// let (layer, index) = layers.find(&[1, 2, 0, 0, 0, 0, 0, 0, 0])?.unwrap();
    /// assert!(layer == 2 && index < 12);
    /// # Ok::<(), enumera::Error>(())
    /// ```
    pub fn layers(&self, expressions: &[&str]) -> Result<Layers> {
        let definition = Arc::new(self.read_changed(&self.model().changes, expressions)?);
        if definition.query_shapes.iter().any(|shape| *shape != QueryShape::One) {
            let message =
                "an expression of layers has one value; give the items of a list one by one";
            return Err(Error::new(ErrorKind::Model, message));
        }
        let limits = &self.model().limits;
        let layer = |(values, count)| Layer {
            values,
            count,
            space: Lazy::new(limits),
            indexer: Lazy::new(limits),
        };
        let layers: Vec<_> = self.count_by(expressions)?.into_iter().map(layer).collect();
        let key = |layer: &Layer| {
            let numbers = layer.values.iter().zip(&definition.queries).map(|pair| {
                match (pair.0, &pair.1.kind) {
                    (Value::Number(number), _) => Some(*number),
                    (Value::Name(name), QueryKind::Named(names) | QueryKind::Label(names)) => {
                        names.iter().position(|own| own == name).map(|at| at as i64)
                    }
                    _ => None,
                }
            });
            numbers.collect()
        };
        let encoding = Input::new(&definition).encoding();
        Ok(Layers {
            whole: self.clone(),
            numbers: layers.iter().map(key).zip(0..).collect(),
            layers,
            evaluator: Evaluator::new(definition.clone()),
            words: BitboardLayout::new(&definition),
            definition,
            encoding,
        })
    }
}

impl Layers {
    /// What the batches of `find` write as the layer of a position outside the space.
    pub const NOT_FOUND: u32 = u32::MAX;

    /// How many layers there are. None is empty.
    pub fn len(&self) -> usize {
        self.layers.len()
    }

    /// Whether the space is empty.
    pub fn is_empty(&self) -> bool {
        self.layers.is_empty()
    }

    /// Each layer's values of the expressions, and its count.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&[Value], &BigUint)> {
        self.layers.iter().map(|layer| (&layer.values[..], &layer.count))
    }

    /// See [`Indexer::word_names`].
    pub fn word_names(&self) -> Vec<String> {
        self.words.names(&self.whole.definition().schema)
    }

    /// A layer as a space of its own, to list, sample or save.
    pub fn space(&self, layer: usize) -> Result<&Space> {
        let Layer { values, count, space, .. } = self.layer(layer)?;
        space.get(|| {
            let rules = self.definition.queries.iter().zip(values).map(|(query, value)| {
                let text = &query.text;
                match value {
                    Value::Missing => format!("not (({text}) == ({text}))"),
                    Value::Name(name) if name.contains('\'') => format!("({text}) == \"{name}\""),
                    Value::Name(name) => format!("({text}) == '{name}'"),
                    number => format!("({text}) == {number}"),
                }
            });
            let mut model =
                rules.fold(self.whole.model().clone(), |model, rule| model.require(&rule));
            model.expected = None;
            let space = model.space()?;
            if space.0.group.order() != self.whole.0.group.order() {
                let message = "a layer has more symmetries than the space; name those to use";
                return Err(Error::new(ErrorKind::Symmetry, message).about(crate::Setting::UpTo));
            }
            space.0.count.get(|| Ok(count.clone()))?;
            Ok(space)
        })
    }

    /// Ranks and unranks within a layer.
    pub fn indexer(&self, layer: usize) -> Result<&Indexer> {
        // Layers may be many and small, so each gets its fastest tables only once it is much used.
        self.layer(layer)?.indexer.get(|| Indexer::new(self.space(layer)?))
    }

    /// The layer of a row and its index there, or `None` if it is outside the space.
    pub fn find<T: Integer>(&self, row: &[T]) -> Result<Option<(usize, u64)>> {
        let (mut layer, mut index) = ([0], [0]);
        self.find_batch(row, &mut layer, &mut index)?;
        Ok((layer[0] != Self::NOT_FOUND).then_some((layer[0] as usize, index[0])))
    }

    /// Like [`find`](Self::find), for bitboards.
    pub fn find_bitboards<W: Word>(&self, words: &[W]) -> Result<Option<(usize, u64)>> {
        let (mut layer, mut index) = ([0], [0]);
        self.find_bitboards_batch(words, &mut layer, &mut index)?;
        Ok((layer[0] != Self::NOT_FOUND).then_some((layer[0] as usize, index[0])))
    }

    /// Writes the layer and the index of each row, or [`Layers::NOT_FOUND`] and
    /// [`Indexer::NOT_FOUND`]. It is fastest where neighbours are in one layer.
    pub fn find_batch<T: Integer>(
        &self,
        rows: &[T],
        layers: &mut [u32],
        indices: &mut [u64],
    ) -> Result<()> {
        let width = self.encoding.holders.len();
        check_length(rows.len(), indices.len(), width, "numbers")?;
        let read = |own: &[T], row: &mut [i64]| {
            row.iter_mut().zip(own).for_each(|(number, own)| *number = own.widen());
            true
        };
        self.find_all((rows, width), layers, indices, read, Indexer::find_batch)
    }

    /// Like [`find_batch`](Self::find_batch), for bitboards.
    pub fn find_bitboards_batch<W: Word>(
        &self,
        words: &[W],
        layers: &mut [u32],
        indices: &mut [u64],
    ) -> Result<()> {
        let width = check_words::<W>(&self.words, words.len(), indices.len())?;
        let read = |own: &[W], row: &mut [i64]| {
            row.fill(0);
            self.words.read(own, |column, number| std::mem::replace(&mut row[column], number) == 0)
        };
        self.find_all((words, width), layers, indices, read, Indexer::find_bitboards_batch)
    }

    fn find_all<T>(
        &self,
        (positions, width): (&[T], usize),
        layers: &mut [u32],
        indices: &mut [u64],
        read: impl Fn(&[T], &mut [i64]) -> bool,
        find: fn(&Indexer, &[T], &mut [u64]) -> Result<()>,
    ) -> Result<()> {
        check_length(layers.len(), indices.len(), 1, "layer")?;
        scratch!(row: [i64; self.encoding.holders.len()]);
        scratch!(values: [u32; self.encoding.sites.len()]);
        for (item, layer) in layers.iter_mut().enumerate() {
            let fits =
                read(&positions[item * width..][..width], row) && self.encoding.encode(row, values);
            *layer = fits
                .then(|| self.layer_of(row))
                .flatten()
                .map_or(Self::NOT_FOUND, |own| own as u32);
        }
        let mut first = 0;
        for run in layers.chunk_by_mut(|a, b| a == b) {
            let indices = &mut indices[first..][..run.len()];
            match run[0] {
                Self::NOT_FOUND => indices.fill(Indexer::NOT_FOUND),
                layer => find(
                    self.indexer(layer as usize)?,
                    &positions[first * width..][..run.len() * width],
                    indices,
                )?,
            }
            first += run.len();
            let strangers = run.iter_mut().zip(indices).filter(|own| *own.1 == Indexer::NOT_FOUND);
            strangers.for_each(|own| *own.0 = Self::NOT_FOUND);
        }
        Ok(())
    }

    fn layer_of(&self, row: &[i64]) -> Option<usize> {
        let mut trial = self.evaluator.trial(row);
        let key: SmallVec<[_; 16]> =
            self.definition.queries.iter().map(|query| trial.value(query.term)).collect();
        self.numbers.get(&key[..]).copied()
    }

    fn layer(&self, number: usize) -> Result<&Layer> {
        self.layers.get(number).ok_or_else(|| {
            Error::new(
                ErrorKind::Index,
                format!("layer {number} is out of range: there are {}", self.len()),
            )
        })
    }
}

impl fmt::Debug for Layers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Layers")
            .field("space", &self.whole)
            .field("len", &self.len())
            .finish_non_exhaustive()
    }
}
