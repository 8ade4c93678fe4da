//! Holds positions against their images, and words the difference.

use std::sync::Arc;

use crate::model::definition::Renaming;
use crate::model::group::Group;
use crate::moves::circuit::BatchFilter;
use crate::moves::expansion::{Expansion, Mover};
use crate::moves::interpreter::MoveInterpreter;
use crate::moves::legal::LegalMoves;
use crate::numbering::keys::{KeyFormat, PackedRow};
use crate::{Error, ErrorKind, Result, Setting};

/// A mover that first checks each position that it is given.
pub struct SymmetryCheck {
    pub interpreter: Arc<MoveInterpreter>,
    pub mover: Arc<dyn Mover>,
    pub in_play: Arc<BatchFilter>,
    pub format: Arc<KeyFormat>,
    pub group: Group,
}

impl Mover for SymmetryCheck {
    fn forward(&self, positions: &[u64], judges_rules: bool, out: &mut Expansion) -> Result<()> {
        self.check_where(positions)?;
        let (width, mut own, mut theirs) =
            (self.interpreter.layout.width(), LegalMoves::default(), LegalMoves::default());
        own.find(&*self.mover, positions, width)?;
        for member in 1..self.format.members() {
            theirs.find(&*self.mover, &self.images(positions, member), width)?;
            if own.verdicts != theirs.verdicts
                || self.sorted(&own.moves, member) != self.sorted(&theirs.moves, 0)
            {
                return Err(self.explain(positions));
            }
        }
        self.mover.forward(positions, judges_rules, out)
    }

    fn backward(&self, positions: &[u64], out: &mut Expansion) -> bool {
        self.mover.backward(positions, out)
    }
}

impl SymmetryCheck {
    /// That `where` is the same on all images of at most a batch of positions of the space.
    pub fn check_where(&self, positions: &[u64]) -> Result<()> {
        let judge = |positions: &[u64]| self.in_play.judge(positions, &mut Default::default());
        let differs = |member| judge(&self.images(positions, member)) != judge(positions);
        if !self.in_play.passes_all() && (1..self.format.members()).any(differs) {
            return Err(self.explain(positions));
        }
        Ok(())
    }

    fn images(&self, positions: &[u64], member: usize) -> Vec<u64> {
        let mut images = Vec::with_capacity(positions.len());
        let keys = positions
            .chunks(self.interpreter.layout.width())
            .filter_map(|words| self.format.image(words, member));
        keys.for_each(|key| self.format.unpack(&key, &mut images));
        images
    }

    fn sorted(&self, moves: &Expansion, member: usize) -> Vec<(u16, bool, Option<PackedRow>)> {
        let ends = moves.links.iter().zip(moves.words.chunks(self.interpreter.layout.width()));
        let mut sorted = Vec::from_iter(
            ends.map(|(link, words)| (link.source, link.again, self.format.image(words, member))),
        );
        sorted.sort_unstable();
        sorted
    }

    /// If a member fails on a position, then a generator fails somewhere in its class.
    fn explain(&self, positions: &[u64]) -> Error {
        let MoveInterpreter { definition, layout, .. } = &*self.interpreter;
        let declared = |generator: &Renaming| {
            definition.symmetries.iter().find(|symmetry| symmetry.generators.contains(generator))
        };
        for (member, generator) in (0..self.group.order()).flat_map(|member| {
            self.group.generators.iter().map(move |generator| (member, generator))
        }) {
            for words in self.images(positions, member).chunks(layout.width()) {
                let example = match self.difference(&layout.row(words), generator) {
                    Ok(None) => continue,
                    Ok(Some(example)) => example,
                    Err(error) => return error,
                };
                let culprit = declared(generator).map_or(
                    "a product of the symmetries does not keep play".to_owned(),
                    |symmetry| {
                        format!(
                            "the symmetry `{}` keeps the space, but not play\n --> {}",
                            symmetry.name, symmetry.location
                        )
                    },
                );
                return Error::new(ErrorKind::Symmetry, format!("{culprit}\n{example}"))
                    .about(Setting::UpTo);
            }
        }
        Error::internal("the circuit and the evaluator disagree on a symmetry of the moves")
    }

    fn difference(&self, row: &[i64], renaming: &Renaming) -> Result<Option<String>> {
        let interpreter = &*self.interpreter;
        let map = |row: &[i64], renaming: &Renaming| {
            renaming.apply(&interpreter.definition.schema, row).unwrap_or_else(|_| row.to_vec())
        };
        let (image, show) = (map(row, renaming), |row: &[i64]| interpreter.position(row.to_vec()));
        for (from, other, renaming) in
            [(row, &image[..], renaming), (&image, row, &renaming.inverse())]
        {
            let (own, twin) = (show(from), show(other));
            if interpreter.objection(from).is_some() {
                continue;
            } else if interpreter.objection(other).is_some() {
                return Ok(Some(format!(
                    "The position {own} meets `where`, but its image {twin} does not."
                )));
            }
            let ((verdict, moves), (their_verdict, their_moves)) =
                (interpreter.moves(from)?, interpreter.moves(other)?);
            for made in &moves {
                let (end, name) =
                    (map(&made.row, renaming), &interpreter.game().entries[made.entry].name);
                if their_verdict.is_none()
                    && !their_moves
                        .iter()
                        .any(|theirs| theirs.row == end && theirs.again == made.again)
                {
                    let (next, end) = (show(&made.row), show(&end));
                    return Ok(Some(format!(
                        "The move `{name}` leads from {own} to {next}, but no such move leads from its image {twin} to {end}."
                    )));
                }
            }
            if verdict != their_verdict {
                let [first, second] = [verdict, their_verdict].map(|verdict| {
                    verdict.map_or("not over".into(), |verdict| format!("a {verdict}"))
                });
                return Ok(Some(format!(
                    "For the player to move, the position {own} is {first}, but its image {twin} is {second}."
                )));
            }
        }
        Ok(None)
    }
}
