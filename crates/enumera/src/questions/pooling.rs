//! Rewords a question about alike vars as one about a pile of dice.
//!
//! Thirty vars are decided one at a time, so "how many values show" must remember which have. But if
//! no term tells the vars apart, only how many show each face matters. A pile of dice is decided one
//! face at a time, and its weights count the orders in which the vars can show those faces.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::draws::{Draws, Reads, Unit, classify};
use super::linear::conjuncts;
use super::{Allowance, Question, Summary, terms_under};
use crate::model::definition::{DeclaredAmount, Definition, ModelRule, RuleOrigin, Supply};
use crate::model::schema::{DeclaredPiece, Schema, Slot};
use crate::model::term::{Comparison, PieceSet, Term, TermId, Terms};

/// With fewer dice, or fewer terms that read them all, one var at a time is as quick.
const FEWEST_DICE: usize = 4;
const FEWEST_READERS: usize = 4;
const MOST_FACES: usize = 256;

/// By the number of a sum, an extreme, an "all" or an "any": what a var gives it for each face.
type Shares = BTreeMap<usize, Vec<i64>>;

/// Vars that no term tells apart.
struct Family {
    vars: Vec<usize>,
    shares: Shares,
    /// The pieces that stand for the faces.
    faces: std::ops::Range<usize>,
}

/// A definition whose weights give the answers to `question`. `None` unless the model has only vars,
/// and some are worth pooling.
pub fn pooled(question: &Question, allowance: &mut Allowance) -> Option<Definition> {
    let schema = &question.definition.schema;
    if question.summary != Summary::Table
        || schema.width() != schema.vars.len()
        || !(schema.pieces.is_empty() && schema.piles.is_empty())
        || schema.vars.len() < FEWEST_DICE
    {
        return None;
    }
    let mut old = with_own_rules_joined(&question.definition);
    old.faces.retain(|_, _| question.weights.is_some());
    let all = terms_under(&old, roots(&old), |_| true);
    let reads = classify(&old, &all, Unit::Copy);
    let draws = Draws::new((&old, None), (&all, reads, Unit::Copy), &[], allowance)?;
    let families = families(&old, &all, &draws)?;
    let mut new = with_piles(&old, &families)?;

    let is_pooled = |var: usize| families.iter().any(|it| it.vars.binary_search(&var).is_ok());
    let kept = Vec::from_iter((0..schema.vars.len()).filter(|&var| !is_pooled(var)));
    let mut images = vec![None; old.terms.len()];
    for id in all {
        images[id.index()] = match (&old.terms[id], draws.reads[id.index()]) {
            (_, Reads::OneDraw(var)) if is_pooled(var) => None,
            (Term::Var(var), _) => Some(new.terms.add(Term::Var(kept.binary_search(var).ok()?))),
            (term, _) => Some(image(&mut new.terms, (term, id), &images, &families)),
        };
    }
    for rule in &old.rules {
        new.rules.push(ModelRule { term: images[rule.term.index()]?, ..rule.clone() });
    }
    for query in &mut new.queries {
        query.term = images[query.term.index()]?;
    }
    Arc::make_mut(&mut new.schema).vars = kept.iter().map(|&it| schema.vars[it].clone()).collect();
    let faces = |(number, var)| Some((number, Arc::clone(old.faces.get(var)?)));
    new.faces = kept.iter().enumerate().filter_map(faces).collect();
    fits_64_bits(&new).then_some(new)
}

fn roots(definition: &Definition) -> impl Iterator<Item = TermId> {
    let rules = definition.rules.iter().map(|rule| rule.term);
    rules.chain(definition.queries.iter().map(|query| query.term))
}

/// What the rules demand of single vars becomes one rule, in which alike demands can be seen.
fn with_own_rules_joined(definition: &Definition) -> Definition {
    let reads =
        classify(definition, &terms_under(definition, roots(definition), |_| true), Unit::Copy);
    let mut new = Definition { rules: Vec::new(), ..definition.clone() };
    let (mut own, mut named) = (Vec::new(), None);
    for conjunct in conjuncts(definition) {
        let term =
            if conjunct.holds { conjunct.term } else { new.terms.add(Term::Not(conjunct.term)) };
        let rule = ModelRule {
            term,
            origin: RuleOrigin::Declared,
            ..definition.rules[conjunct.rule].clone()
        };
        if let Reads::OneDraw(_) = reads[conjunct.term.index()] {
            own.push(term);
            named.get_or_insert(rule);
        } else {
            new.rules.push(rule);
        }
    }
    new.rules.extend(named.map(|rule| ModelRule { term: new.terms.add(Term::All(own)), ..rule }));
    new
}

/// Those that are worth pooling. `None` if there are none.
fn families(definition: &Definition, terms: &[TermId], draws: &Draws) -> Option<Vec<Family>> {
    let schema = &definition.schema;
    let var_of = |term: TermId| match draws.reads[term.index()] {
        Reads::OneDraw(var) => Some(var),
        _ => None,
    };
    // A var that any other kind of term reads is told apart by that, and has `None`.
    let mut shares = vec![Some(Shares::new()); schema.vars.len()];
    roots(definition).filter_map(var_of).for_each(|var| shares[var] = None);
    for &id in terms.iter().filter(|&&id| var_of(id).is_none()) {
        let (term, mut parts) = (&definition.terms[id], Vec::new());
        match term {
            Term::Sum(_, weighted) => parts.clone_from(weighted),
            _ => term.for_each_part(|part| parts.push((1, part))),
        }
        for (weight, part) in parts {
            let Some(var) = var_of(part) else { continue };
            let join: fn(i64, i64) -> i64 = match term {
                Term::Sum(..) => i64::wrapping_add,
                Term::Min(_) | Term::All(_) => i64::min,
                Term::Max(_) | Term::Any(_) => i64::max,
                _ => {
                    shares[var] = None;
                    continue;
                }
            };
            let Some(shares) = &mut shares[var] else { continue };
            let own = draws.values[part.index()].iter().map(|value| weight * value);
            match shares.get_mut(&id.index()) {
                Some(share) => share.iter_mut().zip(own).for_each(|(a, b)| *a = join(*a, b)),
                None => _ = shares.insert(id.index(), own.collect()),
            }
        }
    }

    let mut alike = IndexMap::<_, Vec<usize>, FxBuildHasher>::default();
    for (var, shares) in shares.into_iter().enumerate() {
        let Some(mut shares) = shares.filter(|it| it.len() >= FEWEST_READERS) else { continue };
        if let Some(faces) = definition.faces.get(&var) {
            let least = *schema.var_range(var).start();
            for share in shares.values_mut() {
                *share = faces.iter().map(|face| share[(face - least) as usize]).collect();
            }
        }
        alike.entry(shares).or_default().push(var);
    }
    let mut families = Vec::<Family>::new();
    for (shares, vars) in alike {
        let (first, faces) =
            (families.last().map_or(0, |it| it.faces.end), shares.values().next()?.len());
        if vars.len() >= FEWEST_DICE && faces <= MOST_FACES {
            families.push(Family { vars, shares, faces: first..first + faces });
        }
    }
    (!families.is_empty()).then_some(families)
}

/// A pile for each family, with no vars and no rules but the piles' sizes.
fn with_piles(old: &Definition, families: &[Family]) -> Option<Definition> {
    let mut schema = Schema { players: old.schema.players.clone(), ..Schema::default() };
    let (supplies, slot_limits, terms, rules, amounts) = Default::default();
    let mut new = Definition { supplies, slot_limits, terms, rules, amounts, ..old.clone() };
    let pieces = 0..families.last()?.faces.end;
    for (pile, family) in families.iter().enumerate() {
        let (name, size) = (&old.schema.vars[family.vars[0]].name, family.vars.len() as i64);
        schema.piles.push(name.clone());
        for piece in family.faces.clone() {
            let (name, kind) = (name.clone(), name.clone());
            let (owner, symbol, card, promoted_from, part) = Default::default();
            schema.pieces.push(DeclaredPiece {
                name,
                kind,
                owner,
                symbol,
                card,
                promoted_from,
                part,
            });
            schema.slots.push(Slot { pile, piece });
            new.slot_limits.push(size);
            let on = set(families.len(), [pile]);
            new.supplies.push(Supply { on, most: None, captures: Vec::new() });
        }
        let held = Term::Count(set(pieces.end + 1, pieces.clone()), set(families.len(), [pile]));
        let [held, due] = [held, Term::Constant(size)].map(|term| new.terms.add(term));
        let term = new.terms.add(Term::Compare(Comparison::Equal, held, due));
        let text = format!("there are {size} such dice");
        new.rules.push(ModelRule { name: name.clone(), text, origin: RuleOrigin::Amount, term });
        let pieces = pieces.clone().collect();
        new.amounts.push(DeclaredAmount { pieces, pile: Some(pile), min: size, max: size });
    }
    Some(Definition { schema: Arc::new(schema), symmetries: Vec::new(), game: None, ..new })
}

fn set(size: usize, members: impl IntoIterator<Item = usize>) -> PieceSet {
    let mut set = PieceSet::with_capacity(size);
    set.extend(members);
    set
}

/// The term with each family's share in the place of the parts that have no image.
fn image(
    terms: &mut Terms,
    (term, id): (&Term, TermId),
    images: &[Option<TermId>],
    families: &[Family],
) -> TermId {
    let pieces = 1 + families.last().map_or(0, |it| it.faces.end);
    let mut new = term.clone();
    match &mut new {
        Term::Sum(_, parts) => parts.retain(|part| images[part.1.index()].is_some()),
        Term::Min(parts) | Term::Max(parts) | Term::All(parts) | Term::Any(parts) => {
            parts.retain(|part| images[part.index()].is_some())
        }
        _ => {}
    }
    new = new.with_parts(|part| images[part.index()].unwrap_or(part));
    for (pile, family) in families.iter().enumerate() {
        let Some(share) = family.shares.get(&id.index()) else { continue };
        let count = |terms: &mut Terms, is_wanted: &dyn Fn(i64) -> bool| {
            let faces = family.faces.clone().zip(share).filter(|face| is_wanted(*face.1));
            terms.add(Term::Count(set(pieces, faces.map(|it| it.0)), set(families.len(), [pile])))
        };
        let shows = |terms: &mut Terms, is_wanted: &dyn Fn(i64) -> bool| {
            let (one, count) = (terms.add(Term::Constant(1)), count(terms, is_wanted));
            terms.add(Term::Compare(Comparison::LessOrEqual, one, count))
        };
        let mut levels = share.clone();
        levels.sort_unstable();
        levels.dedup();
        let steps = levels.iter().zip(&levels[1..]).map(|(&low, &high)| (low, high));
        match &mut new {
            Term::Sum(_, parts) => {
                let levels = levels.iter().filter(|&&level| level != 0);
                parts.extend(levels.map(|&level| (level, count(terms, &|own| own == level))));
            }
            Term::Max(parts) => {
                let rises = steps.map(|(low, high)| {
                    (high.saturating_sub(low), shows(terms, &|own| own >= high))
                });
                let greatest = Term::Sum(levels[0], rises.collect());
                parts.push(terms.add(greatest));
            }
            Term::Min(parts) => {
                let falls = steps
                    .map(|(low, high)| (low.saturating_sub(high), shows(terms, &|own| own <= low)));
                let least = Term::Sum(levels[levels.len() - 1], falls.collect());
                parts.push(terms.add(least));
            }
            Term::Any(parts) => parts.push(shows(terms, &|own| own == 1)),
            Term::All(parts) => {
                let fails = shows(terms, &|own| own != 1);
                parts.push(terms.add(Term::Not(fails)));
            }
            _ => {}
        }
    }
    match &new {
        Term::Min(parts) | Term::Max(parts) | Term::All(parts) | Term::Any(parts)
            if parts.len() == 1 =>
        {
            parts[0]
        }
        Term::Sum(0, parts) if matches!(parts[..], [(1, _)]) => parts[0].1,
        _ => terms.add(new),
    }
}

/// Interval arithmetic takes each count to be as large as its pile, and so is looser than it was.
fn fits_64_bits(definition: &Definition) -> bool {
    let dice = definition.slot_limits.iter().max().map_or(0, |most| most.unsigned_abs());
    let mut sizes = Vec::<u64>::new();
    for term in definition.terms.iter() {
        let size = |part: TermId| sizes[part.index()];
        let mut largest = 1;
        term.for_each_part(|part| largest = largest.max(size(part)));
        sizes.push(match *term {
            Term::Constant(value) | Term::Remainder(_, value) => value.unsigned_abs(),
            Term::Count(ref pieces, _) => dice * pieces.len() as u64,
            Term::Var(var) => {
                let range = definition.schema.var_range(var);
                range.start().unsigned_abs().max(range.end().unsigned_abs())
            }
            Term::Sum(constant, ref parts) => {
                let parts = parts.iter().map(|it| it.0.unsigned_abs().saturating_mul(size(it.1)));
                parts.fold(constant.unsigned_abs(), u64::saturating_add)
            }
            Term::Product(a, b) => size(a).saturating_mul(size(b)),
            Term::Compare(..) => 1,
            _ => largest,
        });
    }
    sizes.iter().all(|&size| size < 1 << 62)
}
