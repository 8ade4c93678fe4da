//! A small var that only the last few steps of the queries read, such as a die that breaks a tie.
//!
//! Enumerating it would run the whole circuit once for each value. Instead the circuit answers for
//! all its values at once, and only those few steps are repeated.

use super::dealing::Dealing;
use crate::model::term::Term;
use crate::questions::linear::Conjunct;
use crate::questions::{Question, Summary};

const MOST_VALUES: u64 = 64;
/// Looking at a var takes a pass over the terms, so only so many are looked at.
const MOST_VARS: usize = 8;

pub struct SpareVar {
    pub column: usize,
    /// Each with how many times it counts.
    pub values: Vec<(i64, u64)>,
    /// By term, whether it hangs on the var.
    pub readers: Vec<bool>,
}

impl SpareVar {
    /// The one with the most values.
    pub fn find(question: &Question, conjuncts: &[Conjunct]) -> Option<Self> {
        if question.summary != Summary::Table {
            return None;
        }
        let vars = 0..question.definition.schema.vars.len().min(MOST_VARS);
        vars.filter_map(|var| Self::of(question, conjuncts, var))
            .max_by_key(|spare| spare.values.len())
    }

    fn of(question: &Question, conjuncts: &[Conjunct], var: usize) -> Option<Self> {
        let definition = &*question.definition;
        let (range, column) = (definition.schema.var_range(var), definition.schema.var_column(var));
        let span = Some(range.end().abs_diff(*range.start()))
            .filter(|span| (1..MOST_VALUES).contains(span))?;
        let mut readers = Vec::new();
        for term in definition.terms.iter() {
            let mut reads = *term == Term::Var(var);
            term.for_each_part(|part| reads |= readers[part.index()]);
            readers.push(reads);
        }
        let repeated = readers.iter().filter(|&&reads| reads).count() * span as usize;
        if repeated > 2 * readers.len()
            || conjuncts.iter().any(|conjunct| readers[conjunct.term.index()])
        {
            return None;
        }
        let dealing = question.weights.as_ref().map(|weights| Dealing::new(definition, weights));
        let times = |offset| {
            dealing.as_ref().map_or(1, |dealing| dealing.factor(column, offset, |_| 0).0 as u64)
        };
        let values = (0..).zip(range).map(|(offset, value)| (value, times(offset))).collect();
        Some(Self { column, values, readers })
    }
}
