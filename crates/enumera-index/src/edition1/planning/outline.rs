//! A plan written out, for the fingerprint and for people.

use std::fmt;

use super::Goal;
use super::planner::OrderPlanner;
use crate::Result;
use crate::plan::{Plan, PlanStep, Planner, Question, Stage};

/// The whole plan, except that a branch with blocks has only the route after its first block. The
/// rest can be exponentially large, and follows from the same choices and the canonical order.
#[derive(Default)]
pub struct Outline {
    /// Every fork and step, as the numbers that the fingerprint hashes.
    pub words: Vec<u64>,
    branches: usize,
    has_blocks: bool,
    hides_routes: bool,
    /// The most site steps and pool steps on one route.
    site_steps: usize,
    pool_steps: usize,
}

impl OrderPlanner<'_> {
    pub fn outline(mut self) -> Result<Outline> {
        let mut outline = Outline::default();
        if let Goal::Classes(canonical) = self.goal {
            outline.words.extend(
                [canonical.questions.len(), canonical.prefix, canonical.is_site_by_site.into()]
                    .map(|n| n as u64),
            );
            canonical.questions.iter().for_each(|&question| outline.write_question(question));
        }
        let mut pending = Vec::from_iter(self.root()?.map(|root| root.target.stage));
        while let Some(id) = pending.pop() {
            match self.plan.stages[id].clone() {
                Stage::Fork(fork) => {
                    outline.write_question(fork.question);
                    for &answer in &fork.answers {
                        if let Some(branch) = self.follow_fork(id, answer)? {
                            outline.words.push(answer.into());
                            pending.push(branch.target.stage);
                        }
                    }
                    self.budget.check(self.bytes() + size_of_val(&outline.words[..]))?;
                }
                mut first => {
                    outline.branches += 1;
                    if let (Stage::Block(block, _), Goal::Classes(canonical)) = (&first, self.goal)
                    {
                        outline.has_blocks = true;
                        outline.hides_routes = !canonical.is_site_by_site;
                        let mut decided = block.decided.clone();
                        decided.extend(block.sites.iter().copied());
                        let deductions = self.blocks[&id].deductions.clone();
                        let sole_member =
                            self.continuation(canonical, &deductions, decided, [0].into());
                        first = self.plan.stages[sole_member.stage].clone();
                    }
                    outline.write_route(&self.plan, &first);
                }
            }
            outline.words.push(u64::MAX);
        }
        Ok(outline)
    }
}

impl Outline {
    /// Whether the words alone settle every route.
    pub(crate) fn is_whole(&self) -> bool {
        !self.hides_routes
    }

    fn write_question(&mut self, question: Question) {
        self.words.extend(match question {
            Question::Value(site) => [0, site as u64, 0],
            Question::Place { value, first, .. } => [1, first as u64, value.into()],
        });
    }

    fn write_route<'a>(&mut self, plan: &'a Plan, mut stage: &'a Stage) {
        let (mut site_steps, mut pool_steps) = (0, 0);
        while let Stage::Route(here) = stage {
            match &here.step {
                PlanStep::Site { site, .. } => {
                    self.words.extend([2, *site as u64]);
                    site_steps += 1;
                }
                PlanStep::Pool(pool) => {
                    self.words.extend([3, pool.value.into(), pool.sites.count_ones(..) as u64]);
                    self.words.extend(pool.sites.ones().map(|site| site as u64));
                    pool_steps += 1;
                }
            }
            stage = plan.stage(here.next);
        }
        self.site_steps = self.site_steps.max(site_steps);
        self.pool_steps = self.pool_steps.max(pool_steps);
    }
}

impl fmt::Display for Outline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        parts.extend((self.branches > 1).then(|| format!("{} branches", self.branches)));
        parts.extend(self.has_blocks.then(|| "orbit by orbit while a symmetry is tied".to_owned()));
        let at_most = if self.branches > 1 { "up to " } else { "" };
        for (steps, sort) in [(self.site_steps, "site"), (self.pool_steps, "pool")] {
            let plural = if steps == 1 { "" } else { "s" };
            parts.extend((steps > 0).then(|| format!("{at_most}{steps} {sort} step{plural}")));
        }
        if parts.is_empty() {
            f.write_str("nothing to decide")
        } else {
            f.write_str(&parts.join(", "))
        }
    }
}
