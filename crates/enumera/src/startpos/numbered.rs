//! A problem with numbers for its kinds and colours, and the model that says the same.
//!
//! Kinds are numbered from 1 in the order in which arrangements compare them. An arrangement is
//! then a row of the model, and the model's `lex` order is the problem's.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{ColorKind, Constraint, CountOp, PieceKind, Problem};

type NumberedRule = Constraint<i64, usize>;

/// Its rule names only kinds, colours and squares that exist, and no number far above `squares`.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Numbered {
    pub squares: usize,
    pub kinds: usize,
    pub colors: Vec<usize>,
    pub rule: NumberedRule,
}

struct Numbering<P, C> {
    squares: usize,
    kinds: IndexSet<P, FxBuildHasher>,
    colors: IndexSet<C, FxBuildHasher>,
}

impl Numbered {
    /// Also gives the kinds in the order of their numbers.
    pub fn new<P: PieceKind, C: ColorKind>(problem: &Problem<P, C>) -> (Vec<P>, Numbered) {
        let squares = problem.num_squares;
        let mut numbering = Numbering {
            squares,
            kinds: problem.pieces.iter().copied().collect(),
            colors: IndexSet::default(),
        };
        let fixed = problem.constraint.fixed_counts();
        let add = |sum: usize, kind| sum.checked_add(*fixed.get(kind)?);
        if numbering.kinds.iter().try_fold(0, add) == Some(squares) {
            numbering.kinds.sort();
        }
        let colors = problem.square_colors.iter().map(|&c| numbering.colors.insert_full(c).0);
        let numbered = Numbered {
            squares: if problem.validate_colors().is_ok() { squares } else { 0 },
            kinds: numbering.kinds.len(),
            colors: colors.collect(),
            rule: numbering.rule(&problem.constraint),
        };
        (numbering.kinds.into_iter().collect(), numbered)
    }

    /// The model, in TOML.
    pub fn model(&self) -> String {
        let rule = self.rule.simplify();
        let writer = ModelWriter { problem: self, totals: rule.fixed_counts() };
        let mut toml = format!("order = 'lex'\n[board]\nfiles = {}\n[pieces]\n", self.squares);
        for kind in 1..=self.kinds as i64 {
            toml += &match writer.totals.get(&kind) {
                Some(total) => format!("kind{kind} = {{ total = {total} }}\n"),
                None => format!("kind{kind} = {{}}\n"),
            };
        }
        toml += "[rules]\n";
        if writer.totals.values().sum::<usize>() != self.squares {
            toml += "full = 'not has(empty)'\n";
        }
        for (number, conjunct) in rule.conjuncts().into_iter().enumerate() {
            if !writer.is_total(conjunct) {
                toml += &format!("constraint{number} = '{}'\n", writer.condition(conjunct));
            }
        }
        toml
    }
}

impl<P: PieceKind, C: ColorKind> Numbering<P, C> {
    fn kind(&self, piece: &P) -> Option<i64> {
        Some(self.kinds.get_index_of(piece)? as i64 + 1)
    }

    /// A kind with one of its instances or with a square, which have the same range.
    fn pair(&self, (piece, number): (P, usize)) -> Option<(i64, usize)> {
        Some((self.kind(&piece)?, number)).filter(|_| number < self.squares)
    }

    /// A leaf that names something that cannot exist becomes a constant.
    fn rule(&self, constraint: &Constraint<P, C>) -> NumberedRule {
        let rules = |parts: &[_]| parts.iter().map(|part| self.rule(part)).collect();
        let is_open = |value| value <= self.squares;
        match *constraint {
            Constraint::Count { piece, op, value } => match self.kind(&piece) {
                Some(piece) if is_open(value) => NumberedRule::Count { piece, op, value },
                _ => NumberedRule::constant(op.check(0, value)),
            },
            Constraint::CountOnColor { piece, color, op, value } => {
                match self.kind(&piece).zip(self.colors.get_index_of(&color)) {
                    Some((piece, color)) if is_open(value) => {
                        NumberedRule::CountOnColor { piece, color, op, value }
                    }
                    _ => NumberedRule::constant(op.check(0, value)),
                }
            }
            Constraint::At { piece, square } => match self.pair((piece, square)) {
                Some((piece, square)) => NumberedRule::At { piece, square },
                None => NumberedRule::constant(false),
            },
            Constraint::NotAt { piece, square } => match self.pair((piece, square)) {
                Some((piece, square)) => NumberedRule::NotAt { piece, square },
                None => NumberedRule::constant(true),
            },
            Constraint::Order(ref chain) => {
                match chain.iter().map(|&link| self.pair(link)).collect::<Option<Vec<_>>>() {
                    Some(links) if !links.is_empty() => NumberedRule::Order(links),
                    _ => NumberedRule::constant(chain.is_empty()),
                }
            }
            Constraint::Relative { lhs, rhs, op, offset } => {
                match self.pair(lhs).zip(self.pair(rhs)) {
                    Some((lhs, rhs)) => NumberedRule::Relative { lhs, rhs, op, offset },
                    None => NumberedRule::constant(false),
                }
            }
            Constraint::And(ref parts) => NumberedRule::And(rules(parts)),
            Constraint::Or(ref parts) => NumberedRule::Or(rules(parts)),
            Constraint::Not(ref part) => NumberedRule::Not(Box::new(self.rule(part))),
        }
    }
}

struct ModelWriter<'a> {
    problem: &'a Numbered,
    /// The counts that are declared with their pieces.
    totals: BTreeMap<i64, usize>,
}

impl ModelWriter<'_> {
    fn is_total(&self, rule: &NumberedRule) -> bool {
        matches!(rule, NumberedRule::Count { piece, op: CountOp::Eq, value }
            if self.totals.get(piece) == Some(value))
    }

    /// Relies on precedence where it can, since a model limits how deep brackets go.
    fn condition(&self, rule: &NumberedRule) -> String {
        let pos = |(kind, instance): &(i64, usize)| format!("pos(kind{kind}, {instance})");
        match rule {
            NumberedRule::Count { piece, op, value } => {
                format!("count(kind{piece}) {} {value}", symbol(*op))
            }
            NumberedRule::CountOnColor { piece, color, op, value } => {
                let colors = self.problem.colors.iter().enumerate();
                let squares = colors.filter(|(_, other)| *other == color);
                let cells = joined(squares, " | ", |(square, _)| format!("file({})", square + 1));
                format!("count(kind{piece}, {cells}) {} {value}", symbol(*op))
            }
            NumberedRule::At { piece, square } => format!("has(kind{piece}, file({}))", square + 1),
            NumberedRule::NotAt { piece, square } => {
                format!("not has(kind{piece}, file({}))", square + 1)
            }
            NumberedRule::Order(chain) if chain.len() == 1 => format!("{} >= 0", pos(&chain[0])),
            NumberedRule::Order(chain) => joined(chain, " < ", pos),
            NumberedRule::Relative { lhs, rhs, op, offset } => {
                format!("{} - {} {} {offset}", pos(lhs), pos(rhs), symbol(*op))
            }
            NumberedRule::And(parts) => joined(parts, " and ", |part| match part {
                NumberedRule::Or(_) => format!("({})", self.condition(part)),
                _ => self.condition(part),
            }),
            NumberedRule::Or(parts) if parts.is_empty() => "False".into(),
            NumberedRule::Or(parts) => joined(parts, " or ", |part| self.condition(part)),
            NumberedRule::Not(part) => format!("not ({})", self.condition(part)),
        }
    }
}

fn joined<T>(items: impl IntoIterator<Item = T>, glue: &str, text: impl Fn(T) -> String) -> String {
    items.into_iter().map(text).collect::<Vec<_>>().join(glue)
}

fn symbol(op: CountOp) -> &'static str {
    match op {
        CountOp::Eq => "==",
        CountOp::NotEq => "!=",
        CountOp::Le => "<=",
        CountOp::Lt => "<",
        CountOp::Ge => ">=",
        CountOp::Gt => ">",
    }
}
