//! Answers that need no decision diagram.
//!
//! A diagram is quick where the rules have structure, and a tangled question, such as who wins a
//! poker showdown, has none. The methods here do not mind that, but need something else:
//! `enumeration` a small space, `convolution` one that falls into independent parts, and
//! `generating` a question about a few sums. Each takes a [`Question`], and knows its cost before
//! it starts, so `space::portfolio` can race it against the diagram. `completion` counts nothing:
//! it finds single positions with a SAT solver. `thresholds` and `pooling` only reword a question,
//! so that it is easier for all of them.

pub mod completion;
pub mod convolution;
pub mod draws;
pub mod enumeration;
pub mod generating;
mod linear;
pub mod pooling;
pub mod thresholds;

use std::sync::Arc;

use crate::BigUint;
use crate::model::definition::Definition;
use crate::model::term::TermId;
use crate::model::weights::Weights;

/// For each combination of the answers to some queries, how many positions give it, or their weight.
pub type Rows = Vec<(Vec<i128>, BigUint)>;

/// The answer of a query whose number is missing.
const MISSING: i128 = i128::MIN;

/// What is to be counted: the positions that obey a definition's rules, by its queries.
pub struct Question {
    pub definition: Arc<Definition>,
    /// Without them, each position counts once.
    pub weights: Option<Weights>,
    pub summary: Summary,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Summary {
    /// A row for each combination of answers.
    Table,
    /// A row for the total, and then one for each query's sum over all positions. The queries are
    /// counts, and the rows have no answers.
    Sums,
}

impl Question {
    fn summarise(&self, table: Rows) -> Rows {
        if self.summary == Summary::Table {
            return table;
        }
        let sum = |query: usize| {
            table.iter().map(|(answers, count)| count * answers[query].unsigned_abs()).sum()
        };
        let total = table.iter().map(|row| &row.1).sum();
        let sums = [total].into_iter().chain((0..self.definition.queries.len()).map(sum));
        sums.map(|sum| (Vec::new(), sum)).collect()
    }
}

/// About how many nanoseconds may still go into a plan that may come to nothing. It keeps less than
/// two bytes for each.
pub struct Allowance(pub u64);

impl Allowance {
    fn spend(&mut self, nanoseconds: u64) -> Option<()> {
        self.0 = self.0.checked_sub(nanoseconds)?;
        Some(())
    }
}

/// `roots` and the parts of all that it `enters`, each once and after its own parts.
fn terms_under(
    definition: &Definition,
    roots: impl Iterator<Item = TermId>,
    enters: impl Fn(TermId) -> bool,
) -> Vec<TermId> {
    let mut pending = Vec::from_iter(roots);
    let mut used = vec![None; definition.terms.len()];
    while let Some(term) = pending.pop() {
        if used[term.index()].replace(term).is_none() && enters(term) {
            definition.terms[term].for_each_part(|operand| pending.push(operand));
        }
    }
    used.into_iter().flatten().collect()
}
