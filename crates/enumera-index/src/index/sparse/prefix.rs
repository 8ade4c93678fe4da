//! Chooses the first questions, whose answers make one key, and follows those answers.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::scripts::{NodeNumber, Scripts};
use crate::Result;
use crate::base::scratch::scratch;
use crate::index::nodes::Operation;
use crate::index::source::{Source, Unsupported, require};
use crate::plan::{CanonicalOrder, Question};

/// Keys are this many if the canonical order's prefix needs it, and otherwise stay within a cache.
const MOST_KEYS: usize = 1 << 17;
const FEW_KEYS: usize = 1 << 14;
/// Members tried on keys, in all.
const MOST_WORK: usize = 1 << 22;
/// Above a key, four bytes count the pieces that are asked for by place.
const PLACES: usize = 4;
pub(super) const TOO_MANY_MEMBERS: Unsupported = "the group is too large";

/// Where the answers to the prefix lead.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct BranchStart {
    pub node: NodeNumber,
    pub offset: u64,
    pub taken: u128,
    /// A bit for each of the questions that was asked.
    pub asked: u32,
}

pub(super) fn radix(source: Source, question: Question) -> usize {
    match question {
        Question::Value(site) => source.encoding.sites[site].size,
        Question::Place { first, end, .. } => end - first + 1,
    }
}

pub(super) fn keys(source: Source, questions: &[Question]) -> usize {
    let places = questions.iter().filter(|question| question.site().is_none()).count();
    let first = if places > PLACES { usize::MAX } else { 1 };
    questions.iter().fold(first, |keys, &question| keys.saturating_mul(radix(source, question)))
}

pub(super) fn weight(source: Source, questions: &[Question], (site, value): (u8, u8)) -> u64 {
    let (site, value) = (usize::from(site), u32::from(value));
    let (mut weight, mut stride, mut counter) = (0, 1, 1 << 32);
    for &question in questions {
        match question {
            Question::Value(own) if own == site => weight += stride * u64::from(value),
            Question::Value(_) => {}
            Question::Place { value: own, first, end } => {
                if own == value && (first..end).contains(&site) {
                    weight += stride * (site - first + 1) as u64 + counter;
                }
                counter <<= 8;
            }
        }
        stride *= radix(source, question) as u64;
    }
    weight
}

/// The canonical order's prefix and, if that places no piece, as many more orbits as a small table
/// can take.
pub(super) fn first_orbits(
    source: Source,
    canonical: &CanonicalOrder,
) -> Result<Vec<Question>, Unsupported> {
    let CanonicalOrder { questions, prefix, .. } = canonical;
    let fit = |end: usize, most: usize| {
        keys(source, &questions[..end]) <= most.min(MOST_WORK / canonical.action.order())
    };
    require(fit(*prefix, MOST_KEYS), TOO_MANY_MEMBERS)?;
    let has_places = questions[..*prefix].iter().any(|question| question.site().is_none());
    let ends = canonical.orbits_in(*prefix..questions.len()).map(|orbit| orbit.end);
    let end = ends.take_while(|&end| !has_places && fit(end, FEW_KEYS)).last();
    Ok(questions[..end.unwrap_or(*prefix)].to_vec())
}

/// The numbers and places that are asked for before any cell or pool.
pub(super) fn first_forks(source: Source, scripts: &Scripts) -> Vec<Question> {
    let (mut questions, mut pending) = (Vec::new(), VecDeque::from([scripts.root()]));
    let mut seen = FxHashSet::default();
    while let Some(node) = pending.pop_front().map(|number| scripts.node(number)) {
        let &Operation::Ask(question) = node.action else { continue };
        if !questions.contains(&question) {
            questions.push(question);
            let is_spot = question.site().is_some_and(|site| site < source.tables.spots);
            if is_spot || keys(source, &questions) > FEW_KEYS {
                questions.pop();
                continue;
            }
        }
        let children = node.edges().map(|edge| scripts.child(node, edge));
        pending.extend(children.filter(|&child| seen.insert(child)));
    }
    questions
}

/// Keeps the members that make the answers least, and gives those. `None` if two pieces share a spot.
pub(super) fn least_answers(
    source: Source,
    canonical: &CanonicalOrder,
    answers: &[u32],
    members: &mut Vec<u32>,
) -> Option<Vec<u32>> {
    scratch!(values: [u32; source.tables.sites]);
    let assignments = canonical.questions.iter().zip(answers);
    for (site, value) in assignments.filter_map(|(question, &answer)| question.assignment(answer)) {
        if std::mem::replace(&mut values[site], value) != 0 {
            return None;
        }
    }
    let left = canonical.keep_lowest_images(members, 0..answers.len(), values);
    members.truncate(left);
    let sources = (0..answers.len()).map(|depth| canonical.source(members[0], depth));
    Some(sources.map(|depth| canonical.carried(members[0], depth, answers[depth])).collect())
}

/// Goes down as far as the answers reach. `None` if no position has them.
pub(super) fn follow(
    scripts: &Scripts,
    mut at: BranchStart,
    questions: &[Question],
    answers: &[u32],
) -> Option<BranchStart> {
    while let node = scripts.node(at.node)
        && let &Operation::Ask(question) = node.action
        && let Some(depth) = questions.iter().position(|&own| own == question)
    {
        let edge = node.edge(answers[depth])?;
        at = BranchStart {
            node: scripts.child(node, edge),
            offset: at.offset + node.body[edge],
            taken: at.taken | scripts.taken_by(question, answers[depth]),
            asked: at.asked | 1u32.unbounded_shl(depth as u32),
        };
    }
    Some(at)
}
