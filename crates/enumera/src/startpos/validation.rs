//! Finds what a problem mentions but does not have.

use std::collections::BTreeMap;

use super::{ColorKind, Constraint, PieceKind, Problem};

/// The first mistake that [`Problem::validate`] finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum ValidationError {
    /// There are colours, but not one for each square.
    #[error("`square_colors` has {actual} colours, but there are {expected} squares")]
    ColorLengthMismatch {
        /// How many squares there are.
        expected: usize,
        /// How many colours there are.
        actual: usize,
    },
    /// A constraint names a kind that is not among the problem's pieces.
    #[error("a constraint names a piece that is not in `pieces`")]
    UnknownPiece,
    /// A constraint names a colour that no square has.
    #[error("a constraint names a colour that is not in `square_colors`")]
    UnknownColor,
    /// A constraint names a square beyond the last.
    #[error("a constraint names square {square}, but there are {num_squares}, numbered from 0")]
    SquareOutOfRange {
        /// The square named.
        square: usize,
        /// How many squares there are.
        num_squares: usize,
    },
    /// A constraint names an instance that its kind's fixed count rules out.
    #[error(
        "a constraint names instance {instance} of a piece that has {declared}, numbered from 0"
    )]
    InstanceOutOfRange {
        /// The instance named.
        instance: usize,
        /// The kind's fixed count.
        declared: usize,
    },
}

type Checked = Result<(), ValidationError>;

struct Validator<'a, P: PieceKind, C: ColorKind> {
    problem: &'a Problem<P, C>,
    fixed_counts: BTreeMap<P, usize>,
}

impl<P: PieceKind, C: ColorKind> Problem<P, C> {
    /// Checks that every square has a colour or none has, and that the constraint names only
    /// pieces, colours, squares and instances that exist. No other method checks this.
    pub fn validate(&self) -> Result<(), ValidationError> {
        self.validate_colors()?;
        let validator = Validator { problem: self, fixed_counts: self.constraint.fixed_counts() };
        validator.constraint(&self.constraint)
    }

    pub(super) fn validate_colors(&self) -> Checked {
        let (expected, actual) = (self.num_squares, self.square_colors.len());
        if actual != 0 && actual != expected {
            return Err(ValidationError::ColorLengthMismatch { expected, actual });
        }
        Ok(())
    }
}

impl<P: PieceKind, C: ColorKind> Validator<'_, P, C> {
    fn constraint(&self, constraint: &Constraint<P, C>) -> Checked {
        match constraint {
            Constraint::Count { piece, .. } => self.piece(piece),
            Constraint::CountOnColor { piece, color, .. } => {
                self.piece(piece).and(self.color(color))
            }
            Constraint::At { piece, square } | Constraint::NotAt { piece, square } => {
                self.piece(piece).and(self.square(*square))
            }
            Constraint::Order(chain) => {
                chain.iter().try_for_each(|link| self.piece(&link.0).and(self.instance(*link)))
            }
            Constraint::Relative { lhs, rhs, .. } => {
                self.piece(&lhs.0).and(self.piece(&rhs.0))?;
                self.instance(*lhs).and(self.instance(*rhs))
            }
            Constraint::And(parts) | Constraint::Or(parts) => {
                parts.iter().try_for_each(|part| self.constraint(part))
            }
            Constraint::Not(part) => self.constraint(part),
        }
    }

    fn piece(&self, piece: &P) -> Checked {
        self.problem.pieces.contains(piece).then_some(()).ok_or(ValidationError::UnknownPiece)
    }

    fn color(&self, color: &C) -> Checked {
        let is_known = self.problem.square_colors.contains(color);
        is_known.then_some(()).ok_or(ValidationError::UnknownColor)
    }

    fn square(&self, square: usize) -> Checked {
        let num_squares = self.problem.num_squares;
        if square >= num_squares {
            return Err(ValidationError::SquareOutOfRange { square, num_squares });
        }
        Ok(())
    }

    fn instance(&self, (piece, instance): (P, usize)) -> Checked {
        match self.fixed_counts.get(&piece) {
            Some(&declared) if instance >= declared => {
                Err(ValidationError::InstanceOutOfRange { instance, declared })
            }
            _ => Ok(()),
        }
    }
}
