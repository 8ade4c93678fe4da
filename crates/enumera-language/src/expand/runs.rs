//! `runs`: the lengths of the unbroken runs of some pieces along a line, as a nonogram's clues give them.

use super::Scope;
use super::object::{Object, Operand, Sort};
use crate::base::fault::{Fault, Outcome};
use crate::terms::Number;

impl Scope<'_> {
    /// How many runs there are depends on the position, so they are no list. What is kept is
    /// whether each cell is filled.
    pub(super) fn runs(&mut self, pieces: &Operand, cells: &Operand) -> Outcome<Object> {
        self.set_argument(Sort::Pieces, pieces)?;
        let mut filled = Vec::new();
        for cell in self.cells_argument(cells)?.ones() {
            let pieces = Operand { value: pieces.value.clone(), span: pieces.span };
            let cell = Operand { value: self.set(Sort::Places, [cell]), span: cells.span };
            filled.push(self.is_present(&[pieces, cell])?);
        }
        Ok(Object::Runs(filled.into()))
    }

    /// Whether the filled cells make just these runs.
    ///
    /// The line must spell a pattern: a filled cell for each cell of a run, and a gap after each
    /// run. More gaps may come wherever a run is yet to start. Going from the last cell to the first,
    /// `fits[done]` says whether the rest of the line spells the rest of the pattern. So a plan that
    /// reads the cells in order has one state for each place in the pattern.
    pub(super) fn has_runs(&mut self, filled: &[Number], lengths: &Object) -> Outcome<Number> {
        let Some(pattern) = pattern(lengths, filled.len())? else { return Ok(false.into()) };
        // The end of the line serves as the last gap.
        let mut fits =
            Vec::from_iter((0..=pattern.len()).map(|done| Number::from(done + 1 >= pattern.len())));
        for (cell, &is_filled) in filled.iter().enumerate().rev() {
            for done in 0..=pattern.len().min(cell) {
                let is_between_runs = done == 0 || !pattern[done - 1];
                let never = Number::from(false);
                let (if_filled, if_vacant) = match pattern.get(done) {
                    Some(true) => {
                        (fits[done + 1], if is_between_runs { fits[done] } else { never })
                    }
                    Some(false) => (never, fits[done + 1]),
                    None => (never, fits[done]),
                };
                fits[done] = self.either_way(is_filled, if_filled, if_vacant)?;
            }
        }
        Ok(fits[0])
    }

    /// A choice between two conditions, as one level of a term so that a line may be long.
    fn either_way(
        &mut self,
        condition: Number,
        then: Number,
        otherwise: Number,
    ) -> Outcome<Number> {
        if otherwise == false.into() {
            return self.builder.all(&[condition, then]);
        }
        if then == false.into() {
            let fails = self.builder.not(condition)?;
            return self.builder.all(&[fails, otherwise]);
        }
        self.builder.choose(condition, then, otherwise)
    }
}

/// Whether each step of the pattern is a filled cell. `None` if the line is too short for it.
fn pattern(lengths: &Object, cells: usize) -> Outcome<Option<Vec<bool>>> {
    let Object::List(list) = lengths else {
        return Err(lengths.expected("a constant list of lengths, such as [2, 1, 3]"));
    };
    let lengths = list.items.iter().map(Object::constant).collect::<Outcome<Vec<_>>>()?;
    let mut pattern = Vec::new();
    // Puzzles print a 0 beside a line with no run.
    if lengths == [0] {
        return Ok(Some(pattern));
    }
    if let Some(length) = lengths.iter().find(|&&length| length < 1) {
        let fault = Fault::new(format!("a run has at least one cell, not {length}"));
        return Err(fault.help("leave it out; a line with no run has `[]`"));
    }
    for length in lengths {
        if length > cells as i64 - pattern.len() as i64 {
            return Ok(None);
        }
        pattern.extend((0..=length).map(|step| step < length));
    }
    Ok(Some(pattern))
}
