//! Holds positions against their images, and words the difference.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::model::definition::Renaming;
use crate::model::group::Group;
use crate::moves::circuit::BatchFilter;
use crate::moves::expansion::{Expansion, Mover};
use crate::moves::interpreter::MoveInterpreter;
use crate::moves::legal::LegalMoves;
use crate::moves::row_moves::RowMove;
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
        if !self.interpreter.game().has_verdicts() {
            // Links have neither chances nor points.
            self.first_difference(positions)?.map_or(Ok(()), Err)?;
            return self.mover.forward(positions, judges_rules, out);
        }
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

    fn explain(&self, positions: &[u64]) -> Error {
        match self.first_difference(positions) {
            Ok(Some(error)) | Err(error) => error,
            Ok(None) => {
                Error::internal("the circuit and the evaluator disagree on a symmetry of the moves")
            }
        }
    }

    /// If a member fails on a position, then a generator fails somewhere in its class.
    pub fn first_difference(&self, positions: &[u64]) -> Result<Option<Error>> {
        let MoveInterpreter { definition, layout, .. } = &*self.interpreter;
        let declared = |generator: &Renaming| {
            definition.symmetries.iter().find(|symmetry| symmetry.generators.contains(generator))
        };
        for (member, generator) in (0..self.group.order()).flat_map(|member| {
            self.group.generators.iter().map(move |generator| (member, generator))
        }) {
            for words in self.images(positions, member).chunks(layout.width()) {
                let Some(example) = self.difference(&layout.row(words), generator)? else {
                    continue;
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
                let error = Error::new(ErrorKind::Symmetry, format!("{culprit}\n{example}"));
                return Ok(Some(error.about(Setting::UpTo)));
            }
        }
        Ok(None)
    }

    fn scores_in_turn(&self, row: &[i64]) -> Result<Vec<i64>> {
        let mut scores = self.interpreter.scores(row)?;
        scores.rotate_left(self.interpreter.turn(row)?);
        Ok(scores)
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
            let theirs = FxHashSet::from_iter(their_moves.iter().map(RowMove::identity));
            for made in moves.iter().filter(|_| their_verdict.is_none()) {
                let mut image = made.clone();
                image.outcomes.iter_mut().for_each(|it| it.row = map(&it.row, renaming));
                if !theirs.contains(&image.identity()) {
                    let name = &interpreter.game().entries[made.entry].name;
                    let [next, end] = [made, &image].map(|it| show(&it.outcomes[0].row));
                    let alike = if interpreter.game().has_verdicts() {
                        ""
                    } else {
                        ", with the same chances and points"
                    };
                    return Ok(Some(format!(
                        "The move `{name}` leads from {own} to {next}, but no such move leads from its image {twin} to {end}{alike}."
                    )));
                }
            }
            if verdict.is_some() && their_verdict.is_some() {
                let [first, second] = [self.scores_in_turn(from)?, self.scores_in_turn(other)?];
                if first != second {
                    return Ok(Some(format!(
                        "From the player to move on, the scores of {own} are {first:?}, but those of its image {twin} are {second:?}."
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
