//! Finds the permutations of the pieces, or of the cells, that leave the rules as they are.
//!
//! The points are given names one at a time, and a hash of the rules in which the others are nameless
//! prunes the search. What it finds is then checked exactly, so a hash never decides a count.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::survey::RuleSurvey;
use crate::diagram::{shape_of, stir};
use crate::problem::formula::{Formula, FormulaNode, INFINITY, Int, TallyId};
use crate::problem::{SiteKind, Values};

const LARGEST_GROUP: usize = 6000;
/// The most weights and formulas to read in one search.
const MOST_WORK: usize = 1 << 27;
const NAMELESS: usize = usize::MAX;

/// Where each point goes.
pub(super) type Shuffle = Vec<usize>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Points {
    CellValues,
    Cells,
}

/// The rules as they read where the sites hold only these values.
pub(super) struct RuleReading<'a> {
    pub survey: &'a RuleSurvey<'a>,
    pub domains: &'a [Values],
    pub points: Points,
}

/// For each site of a tally and each of its values: their names, and the weight.
type Weighing = Vec<(usize, usize, Int)>;
/// A tally, and the range that it must lie in, if it is a limit.
type LeafForm = (Weighing, Option<(Int, Int)>);

/// A formula with its parts numbered, in a form that equal ones share.
#[derive(PartialEq, Eq, Hash)]
enum SharedForm {
    Leaf(Weighing, Option<(Int, Int)>),
    Node(FormulaNode),
}

impl RuleReading<'_> {
    /// A group with the identity first. It has only that where the whole is too hard to list.
    pub fn automorphisms(&self) -> Vec<Shuffle> {
        let cells = &self.survey.problem.sites[self.survey.problem.spots(SiteKind::Cell)];
        let size = if self.points == Points::Cells { cells.len() } else { self.survey.homes.len() };
        let identity = Vec::from_iter(0..size);
        let mut spellings = IndexSet::default();
        let plain = self.spelling(&identity, &mut spellings);
        self.search(size)
            .filter(|group| group.iter().all(|it| self.spelling(it, &mut spellings) == plain))
            .unwrap_or_else(|| vec![identity])
    }

    fn search(&self, size: usize) -> Option<Vec<Shuffle>> {
        let (mut work, mut names) = (0, vec![NAMELESS; size]);
        let mut shape =
            |names: &[usize]| Some(self.shape(names, &mut work)).filter(|_| work < MOST_WORK);
        let (mut alone, mut wanted) = (Vec::new(), Vec::new());
        for point in 0..size {
            names[point] = 0;
            // Vacancy is no piece.
            let is_fixed = point == 0 && self.points == Points::CellValues;
            alone.push(Some(shape(&names)?).filter(|_| !is_fixed));
            names[point] = NAMELESS;
        }
        for point in 0..size {
            names[point] = point;
            wanted.push(shape(&names)?);
        }
        names.fill(NAMELESS);
        // The points that have the names so far, and the first that is still to be tried for the next.
        let (mut group, mut named, mut from) = (Vec::new(), Vec::new(), 0);
        loop {
            let name = named.len();
            let mut candidates = (from..size).filter(|_| name < size);
            if let Some(point) =
                candidates.find(|&it| names[it] == NAMELESS && alone[it] == alone[name])
            {
                names[point] = name;
                named.push(point);
                if shape(&names)? == wanted[name] {
                    from = 0;
                    continue;
                }
            } else if name == size {
                group.push(names.clone());
                (group.len() <= LARGEST_GROUP).then_some(())?;
            }
            let Some(last) = named.pop() else { return Some(group) };
            (names[last], from) = (NAMELESS, last + 1);
        }
    }

    fn named(&self, names: &[usize], site: usize, value: u32) -> (usize, usize) {
        match self.points {
            _ if self.survey.problem.sites[site].kind != SiteKind::Cell => (site, value as usize),
            Points::CellValues => (site, names[value as usize]),
            Points::Cells => (names[site], value as usize),
        }
    }

    fn domains(&self, names: &[usize]) -> Weighing {
        let sites = self.domains.iter().enumerate();
        let pairs =
            sites.flat_map(|(site, all)| all.iter().map(move |&it| self.named(names, site, it)));
        pairs.map(|(site, value)| (site, value, 1)).collect()
    }

    /// A tally, or the two forms of a limit on one: by what each value weighs more than its site's
    /// lightest, and less than its heaviest. On a full board, "not all tall" is "some short".
    fn leaf(&self, formula: Formula, names: &[usize]) -> Option<Vec<LeafForm>> {
        let formulas = &self.survey.problem.formulas;
        match formulas[formula] {
            FormulaNode::Tally(tally) => Some(vec![(self.weighing(tally, names, None).0, None)]),
            FormulaNode::Within(operand, low, high) => {
                let FormulaNode::Tally(tally) = formulas[operand] else { return None };
                let forms = [(1, low, high), (-1, -high, -low)].map(|(sign, low, high)| {
                    let (weighing, least, span) = self.weighing(tally, names, Some(sign));
                    let [low, high] = [low, high].map(|end| match end.abs() >= INFINITY {
                        true => end,
                        false => end - least,
                    });
                    (weighing, Some((low.max(0), high.min(span))))
                });
                Some(forms.into())
            }
            _ => None,
        }
    }

    /// With a sign, that of the tally times the sign less its least value, that value, and its span.
    fn weighing(&self, tally: TallyId, names: &[usize], sign: Option<Int>) -> (Weighing, Int, Int) {
        let (mut weighing, mut least, mut span) = (Vec::new(), 0, 0);
        for (site, weights) in self.survey.problem.tallies.parts(tally) {
            let own =
                self.domains[site].iter().map(|&it| (it, sign.unwrap_or(1) * weights[it as usize]));
            let lightest = sign.and_then(|_| own.clone().map(|it| it.1).min()).unwrap_or(0);
            least += lightest;
            span += own.clone().map(|it| it.1 - lightest).max().unwrap_or(0);
            for (value, weight) in own.filter(|it| it.1 != lightest) {
                let (site, value) = self.named(names, site, value);
                weighing.push((site, value, weight - lightest));
            }
        }
        (weighing, least, span)
    }

    fn shape(&self, names: &[usize], work: &mut usize) -> u64 {
        fn sum<T: Hash>(items: impl IntoIterator<Item = T>) -> u64 {
            items.into_iter().map(stir).fold(0, u64::wrapping_add)
        }
        let formulas = &self.survey.problem.formulas;
        let mut shapes = vec![0; formulas.len()];
        for &formula in &self.survey.read {
            shapes[formula.index()] = match self.leaf(formula, names) {
                Some(forms) => {
                    *work += forms.iter().map(|form| form.0.len()).sum::<usize>();
                    sum(forms.iter().map(|form| (sum(&form.0), form.1)))
                }
                None => shape_of(
                    &formulas[formula],
                    formulas[formula].parts().map(|it| shapes[it.index()]),
                ),
            };
        }
        let domains = self.domains(names);
        *work += formulas.len() + domains.len();
        stir((sum(domains), sum(self.survey.conditions.iter().map(|it| shapes[it.index()]))))
    }

    /// The same only for names under which the rules are the same.
    fn spelling(
        &self,
        names: &[usize],
        known: &mut IndexSet<SharedForm, FxBuildHasher>,
    ) -> (Weighing, Vec<Formula>) {
        fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
            items.sort_unstable();
            items
        }
        let formulas = &self.survey.problem.formulas;
        let mut numbers = vec![Formula(0); formulas.len()];
        for &formula in &self.survey.read {
            let forms = self.leaf(formula, names).into_iter().flatten();
            let spelling = match forms.map(|(weighing, range)| (sorted(weighing), range)).min() {
                Some((weighing, range)) => SharedForm::Leaf(weighing, range),
                None => SharedForm::Node(with_parts(&formulas[formula], &numbers)),
            };
            numbers[formula.index()] = Formula(known.insert_full(spelling).0 as u32);
        }
        let conditions = self.survey.conditions.iter().map(|it| numbers[it.index()]);
        (sorted(self.domains(names)), sorted(conditions.collect()))
    }
}

/// `node` with each part replaced by its entry in `new`, and sorted where their order means nothing.
pub(super) fn with_parts(node: &FormulaNode, new: &[Formula]) -> FormulaNode {
    let mut node = node.clone();
    let replace = |part: &mut Formula| *part = new[part.index()];
    let replace_all = |parts: &mut [Formula]| {
        parts.iter_mut().for_each(replace);
        parts.sort_unstable();
    };
    match &mut node {
        FormulaNode::Constant(_) | FormulaNode::Tally(_) | FormulaNode::Machine(_) => {}
        FormulaNode::Sum(_, parts) => {
            parts.iter_mut().for_each(|part| replace(&mut part.1));
            parts.sort_unstable_by_key(|part| (part.1, part.0));
        }
        FormulaNode::If(parts) => parts.iter_mut().for_each(replace),
        FormulaNode::Product(parts) => replace_all(parts),
        FormulaNode::Min(parts)
        | FormulaNode::Max(parts)
        | FormulaNode::All(parts)
        | FormulaNode::Any(parts) => replace_all(parts),
        FormulaNode::Quotient(part, _)
        | FormulaNode::Remainder(part, _)
        | FormulaNode::Within(part, ..)
        | FormulaNode::Not(part)
        | FormulaNode::Query(_, part) => replace(part),
    }
    node
}
