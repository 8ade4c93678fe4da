//! Representatives of classes, and the symmetries that lead there. None of it needs the index.

use std::sync::Arc;

use enumera_index::ClassProblem;
use serde_json::{Map, Value};

use super::compiler::Compiler;
use crate::base::scratch::scratch;
use crate::model::definition::Renaming;
use crate::model::position::PositionParts;
use crate::model::schema::Schema;
use crate::{Error, ErrorKind, Position, Result, Space};

/// The representative of a position's class.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Canonical {
    /// The representative: the position that `unrank` gives for the class's index.
    pub position: Position,
    /// Takes the given position to the representative. Its inverse maps a move back.
    pub symmetry: Symmetry,
    /// How many positions the class has.
    pub class_size: u64,
}

/// One member of a space's group: a renaming of cells, pieces, piles and vars at once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symmetry {
    schema: Arc<Schema>,
    renaming: Renaming,
}

impl Space {
    pub(super) fn classes(&self, compiler: Compiler) -> Result<&ClassProblem> {
        self.0.classes.get(|| {
            ClassProblem::new(
                compiler.input,
                &self.0.group,
                compiler.tuning.strategy,
                compiler.budget,
            )
        })
    }

    /// The representative of a position's class, the symmetry that leads there, and the size of
    /// the class. This works even where the index would be too large.
    ///
    /// ```
    /// use enumera::{Format, Model};
    ///
    /// let space = Model::load("chess960")?.up_to("mirror").space()?;
    /// let [a, b] = ["RNBQKBNR", "RNBKQBNR"].map(|text| space.canonical(&space.parse(text, Format::Text)?));
    /// assert_eq!(a?.position, b?.position);
    /// # Ok::<(), enumera::Error>(())
    /// ```
    pub fn canonical(&self, position: &Position) -> Result<Canonical> {
        self.check(position)?;
        let (mut member, mut class_size) = (0, 1);
        if self.has_classes() {
            let classes = match self.0.classes.peek() {
                Some(classes) => classes,
                None => self.compile(|compiler| self.classes(compiler))?,
            };
            scratch!(values: [u32; classes.encoding.sites.len()]);
            let canonical = classes
                .canonical
                .as_ref()
                .filter(|_| classes.encoding.encode(position.row(), values));
            let found =
                canonical.ok_or_else(|| self.refusal(position.row()))?.to_representative(values);
            (member, class_size) =
                (found.member as usize, (self.0.group.order() / found.fixing) as u64);
        }
        let symmetry = self.symmetry(member);
        Ok(Canonical { position: symmetry.apply(position)?, symmetry, class_size })
    }

    /// The members of the group that the space is taken up to, the identity first.
    pub fn symmetries(&self) -> impl ExactSizeIterator<Item = Symmetry> {
        (0..self.0.group.order()).map(|member| self.symmetry(member))
    }

    fn symmetry(&self, member: usize) -> Symmetry {
        Symmetry { schema: self.0.definition.schema.clone(), renaming: self.0.group.member(member) }
    }
}

impl Symmetry {
    /// The cell that each cell goes to.
    pub fn cells(&self) -> &[usize] {
        &self.renaming.cells
    }

    /// The piece that each piece becomes.
    pub fn pieces(&self) -> &[usize] {
        &self.renaming.pieces
    }

    /// The pile that each pile goes to.
    pub fn piles(&self) -> &[usize] {
        &self.renaming.piles
    }

    /// The way back.
    pub fn inverse(&self) -> Symmetry {
        Symmetry { schema: self.schema.clone(), renaming: self.renaming.inverse() }
    }

    /// The image of a position. That of a position outside the space may not exist.
    pub fn apply(&self, position: &Position) -> Result<Position> {
        let schema = &self.schema;
        let row =
            self.renaming.apply(schema, position.row_in(schema)?).map_err(|(pile, piece)| {
                let (pile, piece) = (&schema.piles[pile], &schema.pieces[piece].name);
                Error::new(
                    ErrorKind::Position,
                    format!("the image would have {piece} in {pile}, where it may not be"),
                )
            })?;
        let mut image = Position::new(schema, row);
        crate::notation::carry_rights(position, &mut image, &self.renaming.cells)?;
        Ok(image)
    }

    /// What moves, by name, with empty sections left out:
    /// `{"cells":{"a1":"h1"},"pieces":{…},"piles":{…},"vars":{…},"values":{"turn":{"white":"black"}}}`.
    pub fn to_json(&self) -> String {
        let Self { schema, renaming } = self;
        let values = schema.vars().enumerate().filter_map(|(var, name)| {
            let [from, to] =
                [var, renaming.vars[var]].map(|var| schema.var_values(var).unwrap_or_default());
            let pairs = from
                .iter()
                .zip(&renaming.values[var])
                .map(|(old, &new)| (old.as_str(), to[new].as_str()));
            section(name, changes(pairs))
        });
        let sections = [
            section("cells", moves(schema.cells(), &renaming.cells)),
            section("pieces", moves(schema.pieces(), &renaming.pieces)),
            section("piles", moves(schema.piles(), &renaming.piles)),
            section("vars", moves(schema.vars(), &renaming.vars)),
            section("values", values.collect()),
        ];
        Value::Object(sections.into_iter().flatten().collect()).to_string()
    }
}

fn moves<'a>(names: impl Iterator<Item = &'a str>, images: &[usize]) -> Map<String, Value> {
    let names: Vec<_> = names.collect();
    changes(names.iter().zip(images).map(|(&name, &image)| (name, names[image])))
}

fn changes<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> Map<String, Value> {
    pairs.filter(|(old, new)| old != new).map(|(old, new)| (old.into(), new.into())).collect()
}

fn section(name: &str, entries: Map<String, Value>) -> Option<(String, Value)> {
    (!entries.is_empty()).then(|| (name.into(), entries.into()))
}
