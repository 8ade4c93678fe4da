//! Finds a position on which a renaming changes the truth of the rules, or the value of a query.
//!
//! Usually the renamed rules are the same formulas in another order, and that is the proof. Where
//! they are not, the positions on which they differ are a space like any other, and are counted.

use enumera_index::{Encoding, FALSE, Formula, Goal, Lowering, Origin, Requirement};
use rustc_hash::FxHashSet;

use crate::base::limits::Effort;
use crate::model::definition::{Renaming, RuleOrigin};
use crate::model::term::Comparison;
use crate::space::compiler::Compiler;
use crate::{BigUint, Result};

pub(crate) struct Checker<'a> {
    compiler: Compiler<'a>,
    encoding: &'a Encoding,
    lowering: Lowering<'a>,
    /// Conditions that hold on every position of the space.
    certain: FxHashSet<Formula>,
    queries: Vec<Formula>,
}

impl<'a> Checker<'a> {
    /// `encoding` must hold every position that the model allows.
    pub fn new(compiler: Compiler<'a>, encoding: &'a Encoding) -> Result<Self> {
        let mut lowering =
            Lowering::with_rules(compiler.input, encoding, compiler.budget, |_| true)?;
        let queries = (0..compiler.definition.queries.len()).map(|query| lowering.query(query));
        let queries = queries.collect::<Result<_>>()?;
        let rules = lowering.problem.rules.clone();
        let mut certain = Vec::new();
        rules.iter().for_each(|rule| lowering.conjuncts(rule.formula, &mut certain));
        Ok(Self { compiler, encoding, lowering, certain: certain.into_iter().collect(), queries })
    }

    /// The row of a position of the space whose image is outside it.
    pub fn stray(&mut self, renaming: &Renaming) -> Result<Option<Vec<i64>>> {
        self.lowering.look_through(renaming);
        let (mut doubtful, mut is_aside) = (Vec::new(), Vec::new());
        for rule in &self.compiler.definition.rules {
            let (formula, known) = (self.lowering.condition(rule.term)?, doubtful.len());
            let mut parts = Vec::new();
            self.lowering.conjuncts(formula, &mut parts);
            doubtful.extend(parts.into_iter().filter(|part| !self.certain.contains(part)));
            let is_supply = matches!(rule.origin, RuleOrigin::Placement | RuleOrigin::Amount);
            is_aside.push(doubtful.len() == known && !is_supply);
        }
        let some_fails = self.lowering.some_fails(&doubtful);
        if some_fails != FALSE && self.is_never_met_without(some_fails, &is_aside)? {
            return Ok(None);
        }
        Ok(self.examples(Some(some_fails), 1)?.pop())
    }

    /// Whether `condition` is quickly shown to hold nowhere even without some rules. Those that a
    /// renaming plainly keeps are seldom needed for that, and may be too large to compile.
    fn is_never_met_without(&mut self, condition: Formula, is_aside: &[bool]) -> Result<bool> {
        if !is_aside.contains(&true) {
            return Ok(false);
        }
        let problem = &mut self.lowering.problem;
        let all_rules = problem.rules.clone();
        problem.rules.retain(|rule| !matches!(rule.origin, Origin::Rule(rule) if is_aside[rule]));
        problem.rules.push(Requirement { formula: condition, origin: Origin::Engine });
        let compiler = self.compiler;
        let count = (compiler.budget)
            .attempt(Effort::BRIEF, |budget| Compiler { budget, ..compiler }.count(problem));
        problem.rules = all_rules;
        Ok(count? == Some(BigUint::ZERO))
    }

    /// The row of a position of the space on whose image `query` has another value.
    pub fn varying(&mut self, query: usize, renaming: &Renaming) -> Result<Option<Vec<i64>>> {
        self.lowering.look_through(renaming);
        let on_image = self.lowering.query(query)?;
        let differs = self.lowering.compare(Comparison::NotEqual, self.queries[query], on_image);
        Ok(self.examples(Some(differs), 1)?.pop())
    }

    /// The rows of up to `wanted` positions of the space that meet `condition`, far apart.
    pub fn examples(&mut self, condition: Option<Formula>, wanted: u32) -> Result<Vec<Vec<i64>>> {
        if condition == Some(FALSE) {
            return Ok(Vec::new());
        }
        let rules = &mut self.lowering.problem.rules;
        let own_rules = rules.len();
        rules.extend(condition.map(|formula| Requirement { formula, origin: Origin::Engine }));
        let tables = self.compiler.tables(&self.lowering.problem, Goal::Positions);
        self.lowering.problem.rules.truncate(own_rules);
        let tables = tables?;
        let rows = (0..wanted).filter(|&nth| tables.count > nth.into()).map(|nth| {
            let mut values = vec![0; tables.sites];
            let mut row = vec![0; self.encoding.holders.len()];
            // A prime in the divisor keeps the indices from being round in any digit.
            tables.unrank(&(&tables.count * (nth * 1009) / (wanted * 1013)), &mut values);
            self.encoding.decode(&values, &mut row);
            row
        });
        Ok(rows.collect())
    }
}
