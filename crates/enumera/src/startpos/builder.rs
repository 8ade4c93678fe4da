//! Makes a problem by chained calls.

use super::{ColorKind, Constraint, PieceKind, Problem, ValidationError, alternating, uniform};

/// A [`Problem`] in the making. Set the number of squares before their colours.
#[derive(Clone, Debug)]
pub struct ProblemBuilder<P: PieceKind, C: ColorKind> {
    num_squares: usize,
    square_colors: Vec<C>,
    pieces: Vec<P>,
    constraints: Vec<Constraint<P, C>>,
}

impl<P: PieceKind, C: ColorKind> Default for ProblemBuilder<P, C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<P: PieceKind, C: ColorKind> ProblemBuilder<P, C> {
    /// No squares, pieces or constraints yet.
    pub fn new() -> Self {
        Self { num_squares: 0, square_colors: vec![], pieces: vec![], constraints: vec![] }
    }

    /// How many squares there are.
    pub fn squares(self, n: usize) -> Self {
        Self { num_squares: n, ..self }
    }

    /// The colour of each square.
    pub fn colors(self, colors: Vec<C>) -> Self {
        Self { square_colors: colors, ..self }
    }

    /// Colours the squares by turns, square 0 with `first`.
    pub fn alternating_colors(self, first: C, second: C) -> Self {
        Self { square_colors: alternating(self.num_squares, first, second), ..self }
    }

    /// Gives every square the colour `c`.
    pub fn uniform_colors(self, c: C) -> Self {
        Self { square_colors: uniform(self.num_squares, c), ..self }
    }

    /// Gives square `i` the colour `f(i)`.
    pub fn colors_fn<F: FnMut(usize) -> C>(self, f: F) -> Self {
        Self { square_colors: (0..self.num_squares).map(f).collect(), ..self }
    }

    /// The kinds of piece, in place of any given before.
    pub fn pieces<I: IntoIterator<Item = P>>(self, alphabet: I) -> Self {
        Self { pieces: alphabet.into_iter().collect(), ..self }
    }

    /// One more kind of piece.
    pub fn piece(mut self, p: P) -> Self {
        self.pieces.push(p);
        self
    }

    /// One more constraint. All must hold.
    pub fn constraint(mut self, c: Constraint<P, C>) -> Self {
        self.constraints.push(c);
        self
    }

    /// The problem, unchecked. Its constraints are under one `And`, unless there is just one.
    pub fn build(self) -> Problem<P, C> {
        let Self { num_squares, square_colors, pieces, mut constraints } = self;
        let constraint = match constraints.len() {
            1 => constraints.remove(0),
            _ => Constraint::And(constraints),
        };
        Problem { num_squares, square_colors, pieces, constraint }
    }

    /// The problem, if it passes [`Problem::validate`].
    pub fn try_build(self) -> Result<Problem<P, C>, ValidationError> {
        let problem = self.build();
        problem.validate().map(|()| problem)
    }
}
