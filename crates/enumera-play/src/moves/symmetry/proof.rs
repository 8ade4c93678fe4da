//! Writes a game's steps and terms in a normal form, as they are and as a symmetry renames them.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::base::allowance::with_stack;
use crate::model::captures::lines;
use crate::model::definition::{Definition, Renaming, RuleOrigin};
use crate::model::game::{MoveStep, Side};
use crate::model::term::{
    AttackTarget, Comparison, GroupMeasure, GroupTerm, PieceSet, PlaceSet, StepId, Term, TermId,
};
use crate::moves::footprint::Footprint;
use crate::moves::interpreter::MoveInterpreter;

/// Longer lists keep their order, since finding which steps commute takes the square of that.
const MOST_STEPS_REORDERED: usize = 64;

/// Equal numbers stand for equal meanings.
type NormalForm = i64;
type NormalForms = IndexSet<(&'static str, Vec<i64>), FxBuildHasher>;

pub fn is_proved(interpreter: &MoveInterpreter, generators: &[Renaming]) -> bool {
    let mut proofs = Proofs::new(interpreter);
    generators.iter().all(|generator| proofs.keeps_moves(generator))
}

/// A renaming keeps what has the same normal form under it as under the identity.
pub struct Proofs<'a> {
    interpreter: &'a MoveInterpreter,
    forms: NormalForms,
    footprints: FxHashMap<StepId, Footprint>,
    /// The form of the moves under the identity, once that is needed.
    moves: Option<Option<NormalForm>>,
}

impl<'a> Proofs<'a> {
    pub fn new(interpreter: &'a MoveInterpreter) -> Self {
        let (forms, footprints) = Default::default();
        Self { interpreter, forms, footprints, moves: None }
    }

    pub fn keeps_moves(&mut self, renaming: &Renaming) -> bool {
        let identity = Renaming::identity(&self.interpreter.definition.schema);
        let own = self.moves.unwrap_or_else(|| self.writer(&identity).sides());
        self.moves = Some(own);
        own.is_some() && self.writer(renaming).sides() == own
    }

    pub fn keeps_rules(&mut self, renaming: &Renaming) -> bool {
        let identity = Renaming::identity(&self.interpreter.definition.schema);
        let own = self.writer(&identity).rules();
        own.is_some() && self.writer(renaming).rules() == own
    }

    fn writer<'w>(&'w mut self, renaming: &'w Renaming) -> FormWriter<'w> {
        let Self { interpreter, forms, footprints, .. } = self;
        let (terms, steps) = Default::default();
        FormWriter { interpreter, renaming, forms, footprints, terms, steps }
    }
}

/// Its methods give `None` for what has no form under this renaming.
struct FormWriter<'a> {
    interpreter: &'a MoveInterpreter,
    renaming: &'a Renaming,
    forms: &'a mut NormalForms,
    footprints: &'a mut FxHashMap<StepId, Footprint>,
    terms: FxHashMap<TermId, NormalForm>,
    steps: FxHashMap<StepId, NormalForm>,
}

impl FormWriter<'_> {
    fn list(&mut self, head: &'static str, parts: impl Into<Vec<i64>>) -> NormalForm {
        self.forms.insert_full((head, parts.into())).0 as i64
    }

    fn set(&mut self, head: &'static str, mut parts: Vec<i64>) -> NormalForm {
        parts.sort_unstable();
        self.list(head, parts)
    }

    fn sides(&mut self) -> Option<NormalForm> {
        let sides = self.interpreter.game().sides.iter().enumerate();
        let sides = sides.map(|(player, side)| self.side(player, side)).collect::<Option<_>>()?;
        Some(self.set("sides", sides))
    }

    /// Conditions that the caller has added forbid no move, so they are left out.
    fn rules(&mut self) -> Option<NormalForm> {
        let rules =
            self.interpreter.definition.rules.iter().filter(|it| it.origin != RuleOrigin::Added);
        let rules = self.terms_in(rules.map(|rule| &rule.term))?;
        Some(self.set("rules", rules))
    }

    fn side(&mut self, player: usize, side: &Side) -> Option<NormalForm> {
        let game = self.interpreter.game();
        let mut parts = match (game.turn_var, &self.interpreter.definition.terms[game.turn]) {
            (Some(var), _) => vec![
                self.var_is(var, player as i64),
                self.var_is(var, game.next_player(player, false) as i64),
            ],
            (None, &Term::Var(var)) => vec![self.var_is(var, player as i64)],
            _ => vec![self.term(game.turn)?, player as i64],
        };
        let moves = self.steps_in(&side.moves)?;
        parts.push(self.set("either", moves));
        parts.extend(self.terms_in(side.endings.iter().chain([&side.in_play]).chain(&side.score))?);
        Some(self.list("side", parts))
    }

    fn var_is(&mut self, var: usize, value: i64) -> NormalForm {
        let renamed =
            usize::try_from(value).ok().and_then(|value| self.renaming.values[var].get(value));
        self.list(
            "is",
            [self.renaming.vars[var] as i64, renamed.map_or(value, |&value| value as i64)],
        )
    }

    /// Unless the renaming changes what the var's numbers mean.
    fn var(&self, var: usize) -> Option<i64> {
        let values = &self.renaming.values[var];
        values.iter().copied().eq(0..values.len()).then_some(self.renaming.vars[var] as i64)
    }

    fn cell(&self, cell: usize) -> i64 {
        self.renaming.cells[cell] as i64
    }

    fn pieces(&mut self, pieces: &PieceSet) -> NormalForm {
        let images =
            pieces.ones().map(|piece| *self.renaming.pieces.get(piece).unwrap_or(&piece) as i64);
        self.set("pieces", images.collect())
    }

    fn places(&mut self, places: &PlaceSet) -> NormalForm {
        let Renaming { cells, piles, .. } = self.renaming;
        let images = places.ones().map(|place| {
            cells.get(place).copied().unwrap_or_else(|| cells.len() + piles[place - cells.len()])
                as i64
        });
        self.set("places", images.collect())
    }

    fn terms_in<'t>(
        &mut self,
        terms: impl IntoIterator<Item = &'t TermId>,
    ) -> Option<Vec<NormalForm>> {
        terms.into_iter().map(|&term| self.term(term)).collect()
    }

    fn steps_in(&mut self, steps: &[StepId]) -> Option<Vec<NormalForm>> {
        steps.iter().map(|&step| self.step(step)).collect()
    }

    fn term(&mut self, id: TermId) -> Option<NormalForm> {
        if !self.terms.contains_key(&id) {
            let form = with_stack(|| self.write_term(&self.interpreter.definition.terms[id]))?;
            self.terms.insert(id, form);
        }
        Some(self.terms[&id])
    }

    fn write_term(&mut self, term: &Term) -> Option<NormalForm> {
        let terms = &self.interpreter.definition.terms;
        if let &Term::Compare(comparison @ (Comparison::Equal | Comparison::NotEqual), left, right) =
            term
            && let (&Term::Var(var), &Term::Constant(value)) = (&terms[left], &terms[right])
        {
            let is = self.var_is(var, value);
            return Some(self.list("var is", [comparison as i64, is]));
        }
        let mut parts = Vec::new();
        term.for_each_part(|part| parts.push(part));
        let parts = self.terms_in(&parts)?;
        let (head, parts) = match term {
            Term::Constant(value) => ("constant", vec![*value]),
            Term::Count(pieces, places) => {
                ("count", vec![self.pieces(pieces), self.places(places)])
            }
            Term::Pos { pieces, nth } if self.renaming.cells.is_sorted() || pieces.is_clear() => {
                ("pos", vec![self.pieces(pieces), *nth as i64])
            }
            Term::Attacks { attackers, target } => {
                let target = match target {
                    AttackTarget::Pieces(pieces) => self.pieces(pieces),
                    AttackTarget::Cells(cells) => self.places(cells),
                };
                ("attacks", vec![self.lines_of(attackers)?, target])
            }
            Term::Groups(term) => ("groups", self.groups(term)),
            Term::Var(var) => ("var", vec![self.var(*var)?]),
            Term::Sum(constant, weighted) => {
                let addends = weighted
                    .iter()
                    .zip(parts)
                    .map(|(addend, part)| self.list("times", [addend.0, part]))
                    .collect();
                ("sum", vec![*constant, self.set("addends", addends)])
            }
            Term::Product(..) => return Some(self.set("product", parts)),
            Term::Min(_) | Term::All(_) => return Some(self.set("min", parts)),
            Term::Max(_) | Term::Any(_) => return Some(self.set("max", parts)),
            Term::Compare(Comparison::Equal, ..) => return Some(self.set("==", parts)),
            Term::Compare(Comparison::NotEqual, ..) => return Some(self.set("!=", parts)),
            Term::Compare(comparison, ..) => {
                ("order", vec![*comparison as i64, parts[0], parts[1]])
            }
            Term::Quotient(_, divisor) => ("//", vec![parts[0], *divisor]),
            Term::Remainder(_, divisor) => ("%", vec![parts[0], *divisor]),
            Term::Abs(_) => ("abs", parts),
            Term::If { .. } => ("if", parts),
            Term::Not(_) => ("not", parts),
            Term::Can(step) => ("can", vec![self.step(*step)?]),
            Term::Stuck => ("stuck", parts),
            _ => return None,
        };
        Some(self.list(head, parts))
    }

    fn groups(
        &mut self,
        GroupTerm { members, measure, neighbours }: &GroupTerm,
    ) -> Vec<NormalForm> {
        let measure = match measure {
            GroupMeasure::Count => self.list("count", []),
            GroupMeasure::Enclosed(others) => self.pieces(others),
            GroupMeasure::Joins(ends) => {
                let ends = ends.iter().map(|end| self.places(end)).collect();
                self.set("joins", ends)
            }
        };
        let pairs =
            (0..).zip(neighbours).flat_map(|(cell, own)| own.iter().map(move |&it| [cell, it]));
        let links = pairs.map(|pair| self.list("link", pair.map(|cell| self.cell(cell)))).collect();
        vec![self.pieces(members), measure, self.set("links", links)]
    }

    fn lines_of(&mut self, attackers: &PieceSet) -> Option<NormalForm> {
        let Definition { schema, supplies, .. } = &*self.interpreter.definition;
        let (grid, mut all) = (schema.grid.as_ref()?, Vec::new());
        for (piece, supply) in supplies.iter().enumerate().filter(|&(piece, _)| attackers[piece]) {
            for (capture, from) in supply
                .captures
                .iter()
                .flat_map(|capture| (0..schema.cells.len()).map(move |from| (capture, from)))
            {
                lines(grid, from, capture, |to, between| {
                    let (hops, hurdle) = capture.gait.hurdle(between);
                    let between =
                        self.set("between", between.iter().map(|&cell| self.cell(cell)).collect());
                    let (piece, hurdle) = (
                        self.renaming.pieces[piece] as i64,
                        hurdle.map_or(-1, |cell| self.cell(cell)),
                    );
                    all.push(self.list(
                        "line",
                        [piece, self.cell(from), self.cell(to), between, hops.into(), hurdle],
                    ));
                });
            }
        }
        Some(self.set("lines", all))
    }

    fn step(&mut self, id: StepId) -> Option<NormalForm> {
        if !self.steps.contains_key(&id) {
            let form = with_stack(|| self.write_step(&self.interpreter.game().steps[id]))?;
            self.steps.insert(id, form);
        }
        Some(self.steps[&id])
    }

    fn write_step(&mut self, step: &MoveStep) -> Option<NormalForm> {
        let (definition, renaming) = (&*self.interpreter.definition, self.renaming);
        let (head, parts) = match *step {
            MoveStep::Fail(_) => ("fail", Vec::new()),
            MoveStep::Again => ("again", Vec::new()),
            MoveStep::Require(condition) => ("require", vec![self.term(condition)?]),
            MoveStep::Put { piece, cell } => {
                ("put", vec![renaming.pieces[piece] as i64, self.cell(cell)])
            }
            MoveStep::Take { ref pieces, cell } => {
                ("take", vec![self.pieces(pieces), self.cell(cell)])
            }
            MoveStep::Move { from, to } => ("move", vec![self.cell(from), self.cell(to)]),
            MoveStep::Stock { column, amount, takes } => {
                let slot = definition.schema.slots[column - renaming.cells.len()];
                let (pile, piece) =
                    (renaming.piles[slot.pile] as i64, renaming.pieces[slot.piece] as i64);
                ("stock", vec![pile, piece, self.term(amount)?, takes.into()])
            }
            MoveStep::Cycle(ref cells) => {
                let mut images = Vec::from_iter(cells.iter().map(|&cell| self.cell(cell)));
                let least = (0..images.len()).min_by_key(|&at| images[at])?;
                images.rotate_left(least);
                ("cycle", images)
            }
            MoveStep::Set { var, value } => match definition.terms[value] {
                Term::Constant(value) => ("set to", vec![self.var_is(var, value)]),
                _ => ("set", vec![self.var(var)?, self.term(value)?]),
            },
            MoveStep::If { condition, then, otherwise } => {
                ("choose", vec![self.term(condition)?, self.step(then)?, self.step(otherwise)?])
            }
            MoveStep::Either(ref parts) => {
                return self.steps_in(parts).map(|parts| self.set("either", parts));
            }
            MoveStep::Sequence(ref parts) => ("sequence", self.in_layers(parts)?),
            MoveStep::AtOnce(inner) => ("at once", vec![self.step(inner)?]),
            MoveStep::Gain(amount) => ("gain", vec![self.term(amount)?]),
            MoveStep::Cost(amount) => ("cost", vec![self.term(amount)?]),
            MoveStep::Chance(ref branches) => {
                let branch = |&(weight, step): &(TermId, StepId)| {
                    let parts = [self.term(weight)?, self.step(step)?];
                    Some(self.list("weight", parts))
                };
                let branches = branches.iter().map(branch).collect::<Option<_>>()?;
                return Some(self.set("chance", branches));
            }
            MoveStep::Roll { pile, ref faces, dice } => {
                let faces = faces.iter().map(|&face| renaming.pieces[face] as i64).collect();
                (
                    "roll",
                    vec![renaming.piles[pile] as i64, self.set("pieces", faces), self.term(dice)?],
                )
            }
            MoveStep::Deal { from, to, amount } => {
                let [from, to] = [from, to].map(|pile| renaming.piles[pile] as i64);
                ("deal", vec![from, to, self.term(amount)?])
            }
        };
        Some(self.list(head, parts))
    }

    /// Each step comes in the layer after the last one that it does not commute with.
    fn in_layers(&mut self, parts: &[StepId]) -> Option<Vec<NormalForm>> {
        let forms = self.steps_in(parts)?;
        if parts.len() > MOST_STEPS_REORDERED {
            return Some(forms);
        }
        for &part in parts {
            self.footprints
                .entry(part)
                .or_insert_with(|| Footprint::of_step(&self.interpreter.definition, part));
        }
        let (mut depths, mut layers) = (Vec::<usize>::new(), Vec::<Vec<NormalForm>>::new());
        for (part, form) in parts.iter().zip(forms) {
            let obstacles = parts.iter().zip(&depths).filter(|(earlier, _)| {
                !self.footprints[earlier].commutes_with(&self.footprints[part])
            });
            let depth = obstacles.map(|(_, depth)| depth + 1).max().unwrap_or(0);
            layers.resize(layers.len().max(depth + 1), Vec::new());
            layers[depth].push(form);
            depths.push(depth);
        }
        Some(layers.into_iter().map(|layer| self.set("layer", layer)).collect())
    }
}
