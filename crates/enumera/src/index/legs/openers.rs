//! Takes the first questions in one lookup, which also chooses the member of the group.
//!
//! The turn and the kings nearly always leave one member. Otherwise the remaining orbits decide.

use std::collections::VecDeque;
use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::codes::CodeReader;
use super::survey::{NodeNumber, Survey};
use crate::base::scratch::scratch;
use crate::index::Operation;
use crate::index::source::{Obstacle, Unfused, require};
use crate::index::ties::{MOST_SITES, Ties};
use crate::plan::{Question, TieBreak};

/// Keys are this many if the plan's openers need it, and otherwise stay within a cache.
const MOST_KEYS: usize = 1 << 17;
const FEW_KEYS: usize = 1 << 14;
/// Members tried on keys, in all.
const MOST_WORK: usize = 1 << 22;
/// An entry has a coset in these low bits, and a start above them.
const COSET_BITS: u32 = 13;
/// Above a key, four bytes count the pieces that are asked for by place.
const PLACES: usize = 4;
const TWO_OF_A_PIECE: u64 = 0xfefe_fefe << 32;
const TOO_MANY_MEMBERS: Obstacle = "the group is too large";

#[derive(Debug)]
pub(super) struct Openers {
    /// What each code adds to the key.
    weights: Vec<u64>,
    /// Start 0 is dead, and start 1 is the root.
    entries: Vec<u32>,
    /// For keys that count a piece twice.
    otherwise: u32,
    /// Each member alone, and then the other cosets.
    cosets: Vec<Vec<u16>>,
    order: usize,
    ties: Option<Ties>,
    /// The turns of each orbit after the openers, and its spots if it has any.
    orbits: Vec<(Range<usize>, u128)>,
}

/// Where the openers lead.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Start {
    pub node: NodeNumber,
    pub offset: u64,
    pub taken: u128,
}

impl Openers {
    /// Also gives the starts from 1 on.
    pub fn new(
        source: Unfused,
        survey: &Survey,
        codes: &CodeReader,
    ) -> Result<(Self, Vec<Start>), Obstacle> {
        let Unfused { tie_break, encoding, .. } = source;
        let order = tie_break.map_or(1, |own| own.action.order());
        require(order < 1 << COSET_BITS, TOO_MANY_MEMBERS)?;
        let questions = match tie_break {
            Some(tie_break) => first_orbits(source, tie_break)?,
            None => first_forks(source, survey),
        };
        let mut cosets: IndexSet<_, FxBuildHasher> = (0..order as u32).map(|m| vec![m]).collect();
        let root = Start { node: survey.root(), offset: 0, taken: 0 };
        let mut starts = IndexSet::<_, FxBuildHasher>::from_iter([root]);
        let (mut entries, mut answers) = (Vec::new(), vec![0; questions.len()]);
        for key in 0..keys(source, &questions) {
            let mut rest = key;
            for (answer, &question) in answers.iter_mut().zip(&questions) {
                (rest, *answer) =
                    (rest / radix(source, question), (rest % radix(source, question)) as u32);
            }
            let mut members = Vec::from_iter(0..order as u32);
            let start = match tie_break {
                Some(tie_break) => least_answers(source, tie_break, &answers, &mut members),
                None => Some(answers.clone()),
            };
            let start = start.and_then(|answers| follow(survey, root, &questions, &answers));
            entries.push(start.map_or(0, |start| {
                ((starts.insert_full(start).0 + 1) << COSET_BITS | cosets.insert_full(members).0)
                    as u32
            }));
        }
        require(cosets.len() <= 1 << COSET_BITS, TOO_MANY_MEMBERS)?;
        let orbits = tie_break.into_iter().flat_map(|own| {
            own.orbits_in(questions.len()..own.questions.len()).map(|turns| {
                let sites = own.questions[turns.clone()].iter().filter_map(|own| own.site());
                (turns, sites.fold(0, |spots, site| spots | survey.bit(site)))
            })
        });
        let ties = tie_break.map(|own| Ties::new(own, encoding).ok_or(TOO_MANY_MEMBERS));
        let weight = |meaning: &Option<_>| meaning.map_or(0, |own| weight(source, &questions, own));
        let openers = Self {
            weights: codes.meanings.iter().map(weight).collect(),
            entries,
            // The pieces that break ties are single everywhere, but those of a fork only on its branch.
            otherwise: u32::from(tie_break.is_none()) << COSET_BITS,
            cosets: cosets.iter().map(|own| own.iter().map(|&m| m as u16).collect()).collect(),
            order,
            ties: ties.transpose()?,
            orbits: orbits.collect(),
        };
        Ok((openers, starts.into_iter().collect()))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.weights[..])
            + size_of_val(&self.entries[..])
            + self.ties.as_ref().map_or(0, Ties::bytes)
    }

    /// The entry for a position. It is arbitrary if two pieces share a spot.
    #[inline(always)]
    pub fn entry(&self, codes: &[u16]) -> u32 {
        let mut key = 0;
        for &code in codes {
            key += self.weights[code as usize];
        }
        if key & TWO_OF_A_PIECE != 0 {
            return self.otherwise;
        }
        self.entries.get(key as u32 as usize).copied().unwrap_or(0)
    }

    /// The start, the first member that gives the representative, and the size of the class.
    #[inline(always)]
    pub fn open(&self, entry: u32, reader: &CodeReader, codes: &[u16]) -> (usize, (u32, u32)) {
        let (start, coset) = ((entry >> COSET_BITS) as usize, entry % (1 << COSET_BITS));
        match &self.ties {
            Some(ties) if coset as usize >= self.order => {
                (start, self.break_ties(ties, &self.cosets[coset as usize], reader, codes))
            }
            _ => (start, (coset, self.order as u32)),
        }
    }

    #[inline(never)]
    fn break_ties(
        &self,
        ties: &Ties,
        coset: &[u16],
        reader: &CodeReader,
        codes: &[u16],
    ) -> (u32, u32) {
        let (mut values, mut occupied) = ([0; MOST_SITES], 0);
        for (site, value) in codes.iter().filter_map(|&code| reader.meanings[code as usize]) {
            values[site as usize] = value;
            occupied |= 1u128.unbounded_shl(site.into());
        }
        scratch!(members: [u16; coset.len()]);
        members.copy_from_slice(coset);
        let mut tied = members.len();
        for (turns, _) in self.orbits.iter().filter(|own| own.1 == 0 || own.1 & occupied != 0) {
            tied = ties.narrow(&mut members[..tied], turns.clone(), &values, |_, tied| tied > 1);
            if tied == 1 {
                break;
            }
        }
        (members[0].into(), self.order as u32 / tied as u32)
    }
}

fn radix(source: Unfused, question: Question) -> usize {
    match question {
        Question::Value(site) => source.encoding.sites[site].size,
        Question::Place { first, end, .. } => end - first + 1,
    }
}

fn keys(source: Unfused, questions: &[Question]) -> usize {
    let places = questions.iter().filter(|question| question.site().is_none()).count();
    let first = if places > PLACES { usize::MAX } else { 1 };
    questions.iter().fold(first, |keys, &question| keys.saturating_mul(radix(source, question)))
}

fn weight(source: Unfused, questions: &[Question], (site, value): (u8, u8)) -> u64 {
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

/// The plan's openers and, if those place no piece, as many more orbits as a small table can take.
fn first_orbits(source: Unfused, tie_break: &TieBreak) -> Result<Vec<Question>, Obstacle> {
    let TieBreak { questions, openers, .. } = tie_break;
    let fit = |end: usize, most: usize| {
        keys(source, &questions[..end]) <= most.min(MOST_WORK / tie_break.action.order())
    };
    require(fit(*openers, MOST_KEYS), TOO_MANY_MEMBERS)?;
    let has_places = questions[..*openers].iter().any(|question| question.site().is_none());
    let ends = tie_break.orbits_in(*openers..questions.len()).map(|orbit| orbit.end);
    let end = ends.take_while(|&end| !has_places && fit(end, FEW_KEYS)).last();
    Ok(questions[..end.unwrap_or(*openers)].to_vec())
}

/// The numbers and places that are asked for before any cell or pool.
fn first_forks(source: Unfused, survey: &Survey) -> Vec<Question> {
    let (mut questions, mut pending) = (Vec::new(), VecDeque::from([survey.root()]));
    let mut seen = FxHashSet::default();
    while let Some(node) = pending.pop_front().map(|number| survey.node(number)) {
        let &Operation::Ask(question) = node.action else { continue };
        if !questions.contains(&question) {
            questions.push(question);
            let is_spot = question.site().is_some_and(|site| site < source.tables.spots);
            if is_spot || keys(source, &questions) > FEW_KEYS {
                questions.pop();
                continue;
            }
        }
        let children = node.edges().map(|edge| survey.child(node, edge));
        pending.extend(children.filter(|&child| seen.insert(child)));
    }
    questions
}

/// Keeps the members that make the answers least, and gives those. `None` if two pieces share a spot.
fn least_answers(
    source: Unfused,
    tie_break: &TieBreak,
    answers: &[u32],
    members: &mut Vec<u32>,
) -> Option<Vec<u32>> {
    scratch!(values: [u32; source.tables.sites]);
    let assignments = tie_break.questions.iter().zip(answers);
    for (site, value) in assignments.filter_map(|(question, &answer)| question.assignment(answer)) {
        (std::mem::replace(&mut values[site], value) == 0).then_some(())?;
    }
    let tied = tie_break.keep_lowest_images(members, 0..answers.len(), values);
    members.truncate(tied);
    let sources = (0..answers.len()).map(|turn| tie_break.source(members[0], turn));
    Some(sources.map(|turn| tie_break.carried(members[0], turn, answers[turn])).collect())
}

/// Goes down as far as the answers reach. `None` if no position has them.
fn follow(
    survey: &Survey,
    mut at: Start,
    questions: &[Question],
    answers: &[u32],
) -> Option<Start> {
    while let node = survey.node(at.node)
        && let &Operation::Ask(question) = node.action
        && let Some(turn) = questions.iter().position(|&own| own == question)
    {
        let edge = node.edge(answers[turn])?;
        at = Start {
            node: survey.child(node, edge),
            offset: at.offset + node.body[edge],
            taken: at.taken | survey.taken_by(question, answers[turn]),
        };
    }
    Some(at)
}
