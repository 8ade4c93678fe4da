//! What the rules do: how many positions each leaves, which of them conflict, and which of them a
//! position breaks.

use std::sync::Arc;

use crate::model::definition::{ModelRule, RuleOrigin};
use crate::model::evaluate::Evaluator;
use crate::{BigUint, ErrorKind, Position, Result, Space};

/// Without its supplies a model can be far larger, and sharpening a conflict is not worth the wait.
const MEMORY_WITHOUT_SUPPLIES: u64 = 256 << 20;

/// Something that positions must obey.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rule {
    /// A declared rule's name, an added rule's text, or a key such as `pieces.king.each`.
    pub name: String,
    /// What it demands.
    pub text: String,
}

impl Rule {
    fn of(rule: &ModelRule) -> Rule {
        Rule { name: rule.name.clone(), text: rule.text.clone() }
    }
}

/// One row of [`Space::explain`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// The rule that this step adds. The first step has none: it counts the positions that the
    /// supplies and pile sizes allow.
    pub rule: Option<Rule>,
    /// How many positions obey the rules so far, or the limit that counting them reached.
    pub count: Result<BigUint>,
    /// At the first step that leaves no position, why.
    pub conflict: Option<Conflict>,
}

/// Rules that no position obeys together, while each piece keeps to its `on` and no pile holds more
/// of a piece than its size and the supply allow.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    /// In the model's order.
    pub rules: Vec<Rule>,
    /// Whether each is proved to be needed. Only a limit prevents that.
    pub minimal: bool,
}

impl Space {
    /// Adds the rules one at a time, and counts at each step as the iterator reaches it. The counts
    /// are of positions, whatever the symmetry.
    ///
    /// ```
    /// let space = enumera::Model::built_in("chess960")?.space()?;
    /// let counts = space.explain().map(|step| step.count).collect::<Result<Vec<_>, _>>()?;
    /// assert_eq!(counts, [5040u32, 2880, 960].map(Into::into));
    /// # Ok::<(), enumera::Error>(())
    /// ```
    pub fn explain(&self) -> impl Iterator<Item = Step> {
        let rules = &self.definition().rules;
        let built_in = rules.iter().take_while(|rule| !is_written(rule)).count();
        let mut empty = false;
        (built_in..=rules.len()).map(move |taken| {
            let keep: Vec<bool> = (0..rules.len()).map(|rule| rule < taken).collect();
            let mut count = if empty { Ok(BigUint::ZERO) } else { self.count_under(&keep) };
            let mut conflict = None;
            if !empty && count == Ok(BigUint::ZERO) {
                empty = true;
                match self.conflict_among(keep) {
                    Ok(found) => conflict = Some(found),
                    Err(interruption) => count = Err(interruption),
                }
            }
            Step { rule: (taken > built_in).then(|| Rule::of(&rules[taken - 1])), count, conflict }
        })
    }

    /// Every rule, supply, pile size and `on` that the position breaks.
    pub fn broken_rules(&self, position: &Position) -> Result<Vec<Rule>> {
        // This also refuses a position of another model.
        match self.check(position) {
            Ok(()) => return Ok(Vec::new()),
            Err(error) if error.rule().is_none() => return Err(error),
            Err(_) => {}
        }
        let definition = Arc::new(self.definition().clone());
        let broken = Evaluator::new(definition.clone()).broken_rules(position.row());
        Ok(broken.into_iter().map(|rule| Rule::of(&definition.rules[rule])).collect())
    }

    /// Thins out the kept rules, which leave no position. Written rules go first, so that as few of
    /// them as possible take the blame.
    fn conflict_among(&self, keep: Vec<bool>) -> Result<Conflict> {
        let rules = &self.definition().rules;
        let kept = |wanted: fn(&ModelRule) -> bool| -> Vec<usize> {
            (0..rules.len()).filter(|&rule| keep[rule] && wanted(&rules[rule])).collect()
        };
        let (written, amounts) = (kept(is_written), kept(|rule| rule.origin == RuleOrigin::Amount));

        let mut search = ConflictSearch { keep, limits_reached: 0, minimal: true };
        search.drop_needless(self, &written)?;
        let mut frugal = self.model().clone();
        (frugal.up_to, frugal.expected) = (Vec::new(), None);
        frugal.limits = frugal.limits.at_most(MEMORY_WITHOUT_SUPPLIES);
        search.drop_needless(&frugal.space()?, &amounts)?;

        let needed = amounts.iter().chain(&written).filter(|&&rule| search.keep[rule]);
        let rules = needed.map(|&rule| Rule::of(&rules[rule])).collect();
        Ok(Conflict { rules, minimal: search.minimal })
    }
}

fn is_written(rule: &ModelRule) -> bool {
    matches!(rule.origin, RuleOrigin::Declared | RuleOrigin::Added)
}

/// The rules in `keep` always leave no position.
struct ConflictSearch {
    keep: Vec<bool>,
    limits_reached: u32,
    minimal: bool,
}

impl ConflictSearch {
    /// Each try that ends at a limit is slow, so the search gives up after this many.
    const PATIENCE: u32 = 4;

    /// Tries without all the candidates and then without each half, so that a small conflict among
    /// many rules takes few counts.
    fn drop_needless(&mut self, space: &Space, candidates: &[usize]) -> Result<()> {
        if candidates.is_empty() {
            return Ok(());
        }
        if self.limits_reached >= Self::PATIENCE {
            self.minimal = false;
            return Ok(());
        }
        candidates.iter().for_each(|&rule| self.keep[rule] = false);
        match space.count_under(&self.keep) {
            Ok(count) if count == BigUint::ZERO => return Ok(()),
            Ok(_) => {}
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            Err(_) => {
                self.limits_reached += 1;
                self.minimal &= candidates.len() > 1;
            }
        }
        candidates.iter().for_each(|&rule| self.keep[rule] = true);
        if candidates.len() > 1 {
            let (first, second) = candidates.split_at(candidates.len() / 2);
            self.drop_needless(space, first)?;
            self.drop_needless(space, second)?;
        }
        Ok(())
    }
}
