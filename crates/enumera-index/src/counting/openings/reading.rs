//! Reads the rules with the pieces, or the cells, under other names: as a hash that prunes the
//! search for symmetries, and as an exact form that proves one.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::counting::survey::RuleSurvey;
use crate::diagram::{shape_of, stir};
use crate::problem::{Formula, FormulaNode, INFINITY, Int, SiteKind, SiteProblem, TallyId};

/// What a permutation moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Points {
    CellValues,
    Cells,
}

pub(super) struct RuleReading<'a> {
    survey: &'a RuleSurvey<'a>,
    pub points: Points,
    /// Each after its parts. One that has forms is read as a whole.
    formulas: Vec<(Formula, Vec<TallyForm>)>,
    /// What the sites may hold.
    domains: TallyForm,
    /// The weights and formulas that one reading takes.
    pub length: usize,
}

/// A tally as its sites, values and weights, and the range that it is kept in, if it is.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct TallyForm(Vec<(usize, usize, Int)>, Option<(Int, Int)>);

/// A formula with its parts numbered, in a form that equal ones share.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum RuleSpelling {
    Tally(TallyForm),
    Node(FormulaNode),
}

impl<'a> RuleReading<'a> {
    pub fn new(survey: &'a RuleSurvey<'a>, points: Points) -> Self {
        let problem = survey.problem;
        let all = &problem.formulas;
        let reached = all.reach(&survey.conditions, |formula| all.limit(formula).is_none());
        let formulas = Vec::from_iter(reached.into_iter().map(|it| (it, forms(problem, it))));
        let cells = problem.spots(SiteKind::Cell);
        let domains = cells.flat_map(|cell| {
            problem.sites[cell].values.iter().map(move |&it| (cell, it as usize, 1))
        });
        let domains = TallyForm(domains.collect(), None);
        let forms = formulas.iter().flat_map(|formula| &formula.1).chain([&domains]);
        let length = problem.formulas.len() + forms.map(|form| form.0.len()).sum::<usize>();
        Self { survey, points, formulas, domains, length }
    }

    pub fn size(&self) -> usize {
        match self.points {
            Points::CellValues => self.survey.homes.len(),
            Points::Cells => self.survey.problem.spots(SiteKind::Cell).len(),
        }
    }

    fn renamed(
        &self,
        form: &TallyForm,
        names: &[usize],
    ) -> impl Iterator<Item = (usize, usize, Int)> {
        let cells = self.survey.problem.spots(SiteKind::Cell).end;
        form.0.iter().map(move |&(site, value, weight)| match self.points {
            _ if site >= cells => (site, value, weight),
            Points::CellValues => (site, names[value], weight),
            Points::Cells => (names[site], value, weight),
        })
    }

    /// A hash, for which several points may share a name.
    pub fn shape(&self, names: &[usize]) -> u64 {
        let formulas = &self.survey.problem.formulas;
        let of_form = |form: &TallyForm| {
            stir((self.renamed(form, names).map(stir).fold(0, u64::wrapping_add), form.1))
        };
        let mut shapes = vec![0; formulas.len()];
        for (formula, forms) in &self.formulas {
            let node = &formulas[*formula];
            shapes[formula.index()] = match forms.iter().map(of_form).min() {
                Some(shape) => shape,
                None => shape_of(node, node.parts().map(|part| shapes[part.index()])),
            };
        }
        let conditions = self.survey.conditions.iter().map(|condition| shapes[condition.index()]);
        conditions.fold(of_form(&self.domains), u64::wrapping_add)
    }

    /// The same only for names under which the rules are the same.
    pub fn spelling(
        &self,
        names: &[usize],
        known: &mut IndexSet<RuleSpelling, FxBuildHasher>,
    ) -> (TallyForm, Vec<Formula>) {
        let formulas = &self.survey.problem.formulas;
        let of_form = |form: &TallyForm| {
            let mut weights = Vec::from_iter(self.renamed(form, names));
            weights.sort_unstable();
            TallyForm(weights, form.1)
        };
        let mut numbers = vec![Formula(0); formulas.len()];
        for (formula, forms) in &self.formulas {
            let spelling = match forms.iter().map(of_form).min() {
                Some(form) => RuleSpelling::Tally(form),
                None => RuleSpelling::Node(formulas[*formula].with_parts(&numbers)),
            };
            numbers[formula.index()] = Formula(known.insert_full(spelling).0 as u32);
        }
        let mut conditions =
            Vec::from_iter(self.survey.conditions.iter().map(|it| numbers[it.index()]));
        conditions.sort_unstable();
        (of_form(&self.domains), conditions)
    }
}

/// A tally, or the two forms of a limit on one: by what each value weighs more than its site's
/// lightest, and less than its heaviest. On a full board, "not all tall" is "some short".
fn forms(problem: &SiteProblem, formula: Formula) -> Vec<TallyForm> {
    if let FormulaNode::Tally(tally) = problem.formulas[formula] {
        return vec![weighed(problem, tally, None).0];
    }
    let Some((tally, low, high)) = problem.formulas.limit(formula) else { return Vec::new() };
    let forms = [(1, low, high), (-1, -high, -low)].map(|(sign, low, high)| {
        let (form, least, span) = weighed(problem, tally, Some(sign));
        let [low, high] =
            [low, high].map(|end| if end.abs() >= INFINITY { end } else { end - least });
        TallyForm(form.0, Some((low.max(0), high.min(span))))
    });
    forms.into()
}

/// With a sign: the tally times the sign less its least value, that value, and its span.
fn weighed(problem: &SiteProblem, tally: TallyId, sign: Option<Int>) -> (TallyForm, Int, Int) {
    let (mut all, mut least, mut span) = (Vec::new(), 0, 0);
    for (site, weights) in problem.tallies.parts(tally) {
        let values = problem.sites[site].values.iter().map(|&value| value as usize);
        let own = values.map(|value| (value, sign.unwrap_or(1) * weights[value]));
        let lightest = sign.and_then(|_| own.clone().map(|it| it.1).min()).unwrap_or(0);
        least += lightest;
        span += own.clone().map(|it| it.1 - lightest).max().unwrap_or(0);
        all.extend(own.filter(|it| it.1 != lightest).map(|it| (site, it.0, it.1 - lightest)));
    }
    (TallyForm(all, None), least, span)
}
