//! Turns what the tracer has found into a program.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::board::BoardCode;
use super::chance::{Chance, MOST_DICE, Ticket};
use super::classifier::Classifier;
use super::code::Code;
use super::decisive::{self, Results};
use super::expressions::{Expression, Expressions, Leaf};
use super::layout::{Lookup, PackedLayout};
use super::run::Program;
use super::stage::{Branch, Next, Stage};
use super::tracer::{Pending, Purpose, Start, Traced, Tracer};
use crate::Result;
use crate::base::budget::Budget;
use crate::model::game::MoveStep;
use crate::model::term::{Term, TermId};
use crate::moves::footprint::Footprint;
use crate::moves::interpreter::MoveInterpreter;
use crate::score::Verdict;

/// A larger program would be slow to build, and no quicker to run than the caches allow.
const MOST_BYTES: usize = 256 << 20;
/// Fewer literals are judged one by one.
const LEAST_LITERALS_TABULATED: usize = 3;

/// The conditions that end the game, in order, less those that never hold.
pub(super) type Endings = Box<[(Expression, Verdict)]>;

/// Where the program begins for one player to move.
pub(super) struct Side {
    pub stage: usize,
    /// Those that hold with moves, those that hold when stuck, and those of the latter that can
    /// hold where none of the former does.
    pub endings: [Endings; 3],
    /// With moves and when stuck, each player's score.
    pub scores: [Box<[Expression]>; 2],
}

pub(super) struct Assembly {
    pub program: Program,
    pub sides: Vec<Side>,
    pub turn: Expression,
    /// Where this does not hold, only the decisive branches can win or lose.
    pub any_result: Option<Expression>,
    /// How many names the branches have.
    pub names: usize,
    pub bytes: usize,
}

struct Assembler<'a> {
    tracer: Tracer<'a>,
    results: Option<Results>,
    /// The expressions that the program evaluates.
    wanted: Vec<Expression>,
    names: u32,
    bytes: usize,
}

impl Assembly {
    /// `None` if the game is too large.
    pub fn new(
        interpreter: &MoveInterpreter,
        layout: &PackedLayout,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let (definition, game) = (&*interpreter.definition, interpreter.game());
        if layout.columns[..definition.schema.cells.len()].iter().any(|cell| cell.chunk.is_none()) {
            return Ok(None);
        }
        let mut tracer = Tracer::new(definition, game, Expressions::new(layout));
        let results = Results::new(&mut tracer);
        let any_result = results.as_ref().map(|results| results.any);
        let mut assembler =
            Assembler { tracer, results, wanted: Vec::from_iter(any_result), names: 0, bytes: 0 };
        let (mut sides, firsts): (Vec<_>, Vec<_>) =
            (0..game.sides.len()).map(|it| assembler.side(it)).unzip();
        let turn = assembler.tracer.unchanged_term(None, game.turn);
        assembler.wanted.push(turn);
        let (mut stages, mut chances) = (Vec::new(), Vec::new());
        // Tracing a stage asks for more of them.
        loop {
            budget.check(0)?;
            if assembler.tracer.is_void() || !assembler.has_room(budget) {
                return Ok(None);
            } else if let Some(start) = assembler.tracer.starts.get_index(stages.len()).cloned() {
                let traced = assembler.tracer.trace(&start).into_iter().map(|it| (0, it));
                stages.push(assembler.stage(traced.collect(), &start.purpose, start.freezes));
            } else if let Some(start) = assembler.tracer.chances.get_index(chances.len()).cloned() {
                chances.push(assembler.chance(start));
            } else {
                break;
            }
        }
        for (side, first) in sides.iter_mut().zip(firsts) {
            side.stage = stages.len();
            stages.push(first);
            decisive::mark(&mut stages, side.stage);
        }
        let Some(codes) = assembler.codes(budget) else { return Ok(None) };
        let (columns, evaluator) = (layout.columns.clone(), interpreter.evaluator.clone());
        let program = Program { stages, chances, codes, columns, evaluator };
        Ok(Some(Self {
            program,
            sides,
            turn,
            any_result,
            names: assembler.names as usize + 1,
            bytes: assembler.bytes,
        }))
    }
}

impl Assembler<'_> {
    fn has_room(&self, budget: &Budget) -> bool {
        self.bytes <= MOST_BYTES && budget.has_room(2 * self.bytes)
    }

    /// The side, and the first stage of all its moves.
    fn side(&mut self, player: usize) -> (Side, Stage) {
        let (tracer, mut traced) = (&mut self.tracer, Vec::new());
        let (game, purpose) = (tracer.game, Purpose::Move { player });
        for (entry, &step) in (0..).zip(&game.sides[player].moves) {
            let start = tracer.first_start(step, purpose, Some(player));
            traced.extend(tracer.trace(&start).into_iter().map(|it| (entry, it)));
        }
        let [(goes_on, scores), (stuck, stuck_scores)] = [false, true].map(|is_stuck| {
            tracer.is_stuck = is_stuck;
            let mut read = |term: TermId| tracer.unchanged_term(Some(player), term);
            let endings = game.sides[player].endings.map(&mut read);
            let scores = Vec::from_iter(game.sides.iter().map(|side| side.score.map(&mut read)));
            let zero = tracer.expressions.constant(0);
            (endings, Box::from_iter(scores.into_iter().map(|score| score.unwrap_or(zero))))
        });
        tracer.is_stuck = false;
        self.wanted.extend(goes_on.iter().chain(&stuck).chain(&scores).chain(&stuck_scores));
        let listed = |conditions: [Expression; 3], ruled_out: &[Expression]| {
            let all = conditions.into_iter().zip([Verdict::Win, Verdict::Loss, Verdict::Draw]);
            all.filter(|(it, _)| {
                tracer.expressions.as_constant(*it) != Some(0) && !ruled_out.contains(it)
            })
            .collect()
        };
        let endings = [listed(goes_on, &[]), listed(stuck, &[]), listed(stuck, &goes_on)];
        let side = Side { stage: 0, endings, scores: [scores, stuck_scores] };
        (side, self.stage(traced, &purpose, false))
    }

    fn stage(&mut self, traced: Vec<(u32, Traced)>, purpose: &Purpose, freezes: bool) -> Stage {
        let cubes = Vec::from_iter(traced.iter().map(|(_, it)| &it.path.cube));
        let classifier = Classifier::new(self.tracer.expressions.layout, &cubes);
        self.bytes += classifier.bytes();
        let branches =
            traced.into_iter().map(|(entry, it)| self.branch(entry, it, purpose)).collect();
        Stage { classifier, branches, decisive: Box::default(), freezes }
    }

    fn branch(
        &mut self,
        entry: u32,
        Traced { mut path, checks, next }: Traced,
        purpose: &Purpose,
    ) -> Branch {
        let is_move = matches!(purpose, Purpose::Move { .. });
        let is_decisive = is_move
            && self.results.as_ref().is_some_and(|it| it.may_change(&mut self.tracer, &path));
        let expressions = &mut self.tracer.expressions;
        let layout = expressions.layout;
        // The last position of a `can` is not looked at, and may be out of range.
        if !is_move && matches!(next, Next::Done { .. }) {
            path.changes.clear();
        }
        let (mut patch, mut copies, mut assignments) =
            (vec![[u64::MAX, 0]; layout.width()], Vec::new(), Vec::new());
        for (&column, &value) in &path.changes {
            let (own, value) = (layout.columns[column], path.settled(expressions, value));
            let [stay, add] = &mut patch[own.field.word as usize];
            let before = expressions.column(column);
            let change = expressions.difference(value, before);
            if let Some(change) = expressions.as_constant(change) {
                *add = add.wrapping_add(own.field.placed(change as u64));
                continue;
            }
            *stay &= !own.field.placed(own.field.mask);
            match (expressions.as_constant(value), expressions.as_leaf(value)) {
                (Some(value), _) => {
                    *add = add.wrapping_add(own.field.placed(value.abs_diff(own.min)))
                }
                (_, Some(&Leaf::Column(source))) if layout.columns[source].min == own.min => {
                    copies.push((layout.columns[source].field, own.field));
                }
                _ => assignments.push((own, value)),
            }
        }
        let tests = Vec::from_iter(path.tests.iter().map(|&test| path.settled(expressions, test)));
        let [test, check] = [tests, checks].map(|all| {
            Some(expressions.join(true, all)).filter(|&all| expressions.as_constant(all) != Some(1))
        });
        let gain = expressions.sum(0, path.gains.iter().map(|&gain| (1, gain)));
        let gain = Some(gain).filter(|&gain| expressions.as_constant(gain) != Some(0));
        self.wanted.extend(
            [test, check, gain].into_iter().flatten().chain(assignments.iter().map(|it| it.1)),
        );
        self.bytes += 2 * size_of::<Branch>() + 16 * patch.len() + 64 * assignments.len();
        let is_named = is_move && !path.changes.is_empty();
        self.names += u32::from(is_named);
        let (patch, copies, assignments) = (patch.into(), copies.into(), assignments.into());
        let name = if is_named { self.names } else { 0 };
        Branch { test, patch, copies, assignments, gain, check, next, is_decisive, entry, name }
    }

    fn chance(&mut self, start: Start) -> Chance {
        let tracer = &mut self.tracer;
        let (definition, columns) = (tracer.definition, &tracer.expressions.layout.columns);
        let Pending { step, rest, .. } = tracer.lists[start.rest.expect("chance is a step")];
        let column = |pile, piece| Some(columns[definition.schema.slot_column(pile, piece)?]);
        let mut after_handful = |amount: TermId| {
            let mut next = Start { rest, turn: None, ..start.clone() };
            let writes = Footprint::of_step(definition, step).writes;
            tracer.clauses.add_readers(writes.ones(), &mut next.unsure);
            if writes.is_disjoint(&tracer.footprint(tracer.game.turn).reads) {
                next.turn = start.turn;
            }
            let amount = tracer.unchanged_term(start.turn, amount);
            self.wanted.push(amount);
            (amount, tracer.stage(next))
        };
        match definition.game.as_ref().map(|game| &game.steps[step]) {
            Some(&MoveStep::Roll { pile, ref faces, dice }) => {
                let (dice, next) = after_handful(dice);
                let faces = faces.iter().filter_map(|&face| column(pile, face)).collect();
                Chance::Roll {
                    faces,
                    dice,
                    handfuls: (0..=MOST_DICE).map(|_| OnceLock::new()).collect(),
                    next,
                }
            }
            Some(&MoveStep::Deal { from, to, amount }) => {
                let (amount, next) = after_handful(amount);
                let pieces = 0..definition.supplies.len();
                let counts =
                    pieces.filter_map(|piece| Some((column(from, piece)?, column(to, piece))));
                Chance::Deal { counts: counts.collect(), amount, next }
            }
            Some(MoveStep::Chance(branches)) => {
                let ticket = |&(weight, step)| {
                    let (weight, is_possible) =
                        (tracer.unchanged_term(start.turn, weight), tracer.can(start.turn, step));
                    self.wanted.extend([weight, is_possible]);
                    let rest = tracer.push(step, false, rest);
                    Ticket {
                        weight,
                        is_possible,
                        stage: tracer.stage(Start { rest, ..start.clone() }),
                    }
                };
                Chance::Lottery(branches.iter().map(ticket).collect())
            }
            _ => unreachable!("only these steps are acts of chance"),
        }
    }

    fn codes(&mut self, budget: &Budget) -> Option<Vec<Code>> {
        let mut codes =
            Vec::from_iter((0..self.tracer.expressions.terms.len()).map(|_| Code::Unused));
        while let Some(id) = self.wanted.pop() {
            if matches!(codes[id.index()], Code::Unused) {
                codes[id.index()] = self.code(id);
                self.has_room(budget).then_some(())?;
            }
        }
        Some(codes)
    }

    /// Also asks for the expressions that the code needs.
    fn code(&mut self, id: Expression) -> Code {
        let expressions = &self.tracer.expressions;
        let layout = expressions.layout;
        match (&expressions.terms[id], expressions.as_leaf(id)) {
            (&Term::Constant(value), _) => Code::Constant(value),
            (_, Some(&Leaf::Column(column))) => Code::Column(layout.columns[column]),
            (_, Some(Leaf::Table(column, table))) => {
                Code::Table(Lookup::new(layout.columns[*column].field, table.to_vec()))
            }
            (_, Some(&Leaf::Can(stage))) => Code::Can(stage),
            (_, Some(&Leaf::Frozen(inner))) => {
                self.wanted.push(inner);
                Code::Frozen(inner)
            }
            (_, Some(&Leaf::Board(term))) => {
                let code = BoardCode::new(self.tracer.definition, layout, term);
                self.bytes += code.bytes();
                Code::Board(code.into())
            }
            (Term::Sum(..), _) | (_, Some(Leaf::Tally(_))) => {
                let mut parts = Vec::new();
                let constant = expressions.addends(id, 1, &mut parts);
                let (narrow, others): (BTreeMap<_, _>, _) = expressions.by_column(parts, |it| it.1);
                let entry = |column: usize, offset: usize| {
                    let value = |&(weight, part): &(i64, _)| {
                        weight.wrapping_mul(expressions.value_at(part, offset).unwrap_or(0))
                    };
                    narrow[&column].iter().map(value).fold(0, i64::wrapping_add)
                };
                let columns = Vec::from_iter(narrow.keys().copied());
                let tables = layout.tabulate(&columns, 0, entry, |a, b| a.wrapping_add(*b));
                self.bytes += tables.iter().map(Lookup::bytes).sum::<usize>();
                self.wanted.extend(others.iter().map(|it| it.1));
                Code::Sum(constant, tables.into(), others.into())
            }
            _ => self.cubes(id).unwrap_or_else(|| {
                let term = self.tracer.expressions.terms[id].clone();
                term.for_each_part(|part| self.wanted.push(part));
                Code::Arithmetic(term)
            }),
        }
    }

    /// A conjunction or a disjunction as a classifier, if it has enough literals.
    fn cubes(&mut self, id: Expression) -> Option<Code> {
        let expressions = &self.tracer.expressions;
        let term @ (Term::All(parts) | Term::Any(parts)) = &expressions.terms[id] else {
            return None;
        };
        let (mut outcome, mut cubes, mut others) =
            (matches!(term, Term::Any(_)), Vec::new(), Vec::new());
        if let Some(whole) = expressions.as_cube(id, !outcome) {
            (outcome, cubes) = (!outcome, vec![whole]);
        } else {
            for &part in parts {
                match expressions.as_cube(part, outcome) {
                    Some(cube) => cubes.push(cube),
                    None => others.push(part),
                }
            }
        }
        if cubes.iter().map(BTreeMap::len).sum::<usize>() < LEAST_LITERALS_TABULATED {
            return None;
        }
        let cubes = Classifier::new(expressions.layout, &Vec::from_iter(&cubes));
        self.bytes += cubes.bytes();
        self.wanted.extend(&others);
        Some(Code::Cubes { cubes, others: others.into(), outcome })
    }
}
