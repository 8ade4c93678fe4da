//! Terms as gates, apart from any move: for counting position by position, and for a SAT solver.

use std::rc::Rc;

use super::gates::{Gate, Gates, Signal};
use super::numbers::Sliced;
use super::packing::QuadPacking;
use super::program::Program;
use super::schedule::OutputGroup;
use super::terms::Memo;
use super::tracer::{GuardedMove, Tracer};
use crate::base::cpu::Cpu;
use crate::model::definition::Definition;
use crate::model::term::{PieceSet, TermId};
use crate::moves::expansion::{Lanes, Registers};
use crate::moves::interpreter::MoveInterpreter;

/// A circuit in the making, whose inputs are the bits of one position.
pub struct PositionGates<'a> {
    tracer: Tracer<'a>,
    memo: Memo,
    unchanged: GuardedMove,
}

/// A circuit that runs on a batch whose bits the caller has sliced already.
pub struct SlicedProgram {
    program: Program,
    /// For each cell, the register of each piece. For each other column, that of each bit.
    registers: Vec<Vec<Option<u32>>>,
    cells: usize,
}

impl<'a> PositionGates<'a> {
    /// What tracing reads a definition through. It needs no moves.
    pub fn interpreter(definition: &Definition) -> MoveInterpreter {
        MoveInterpreter::new(definition.clone(), &Default::default())
    }

    pub fn new(interpreter: &'a MoveInterpreter) -> Self {
        let unchanged = GuardedMove::new(Signal::ON);
        Self { tracer: Tracer::new(interpreter), memo: Memo::default(), unchanged }
    }

    /// Takes it that a column has this number in every position. Terms that have been read already
    /// stay as they were, unless they are forgotten.
    pub fn fix(&mut self, column: usize, number: i64) {
        match column.checked_sub(self.tracer.cells.len()) {
            Some(field) => self.tracer.numbers[field] = Sliced::constant(number.into()),
            None => {
                let piece = (number as usize).checked_sub(1);
                self.tracer.cells[column] = Rc::from_iter(piece.map(|piece| (piece, Signal::ON)));
            }
        }
    }

    /// Takes a flag for each term.
    pub fn forget(&mut self, terms: &[bool]) {
        self.memo.retain(|term, _| !terms[term.index()]);
    }

    pub fn gates(&mut self) -> &mut Gates {
        &mut self.tracer.gates
    }

    /// Each piece that may be on a cell, and whether it is. The gates trust that at most one is.
    pub fn occupants(&self, cell: usize) -> &[(usize, Signal)] {
        &self.tracer.cells[cell]
    }

    /// A pile count or a var. The gates trust that it is within its range.
    pub fn number(&self, column: usize) -> &Sliced {
        &self.tracer.numbers[column - self.tracer.cells.len()]
    }

    pub fn is_on(&mut self, pieces: &PieceSet, cell: usize) -> Signal {
        self.tracer.is_on(&self.unchanged, pieces, cell)
    }

    pub fn holds(&mut self, condition: TermId) -> Signal {
        let (number, _) = self.value(condition);
        self.tracer.gates.at_least(&number, 1)
    }

    /// A number, and whether it is present.
    pub fn value(&mut self, term: TermId) -> (Sliced, Signal) {
        self.tracer.term(&self.unchanged, term, &mut self.memo)
    }

    /// `None` if the circuit has grown too large.
    pub fn into_gates(self) -> Option<Gates> {
        Some(self.tracer.gates).filter(|gates| !gates.is_void)
    }

    /// The program for `outputs`, which are wanted only where the first is on.
    pub fn into_program(self, outputs: &[Signal]) -> Option<SlicedProgram> {
        let Tracer { gates, cells, numbers, interpreter, .. } = &self.tracer;
        if gates.is_void {
            return None;
        }
        let packing = QuadPacking::new(&interpreter.layout);
        let program = Program::new(gates, &packing, &[OutputGroup::of(outputs)]);
        let register = |signal: &Signal| match gates.gate(signal.gate()) {
            Gate::Input { word, bit } => program.input_register(packing.word(word), bit),
            _ => None,
        };
        let mut registers = Vec::new();
        for occupants in cells {
            let mut by_piece = vec![None; interpreter.definition.supplies.len()];
            for (piece, signal) in occupants.iter() {
                by_piece[*piece] = register(signal);
            }
            registers.push(by_piece);
        }
        registers.extend(numbers.iter().map(|number| number.bits.iter().map(register).collect()));
        Some(SlicedProgram { program, registers, cells: cells.len() })
    }
}

impl SlicedProgram {
    pub fn gates(&self) -> usize {
        self.program.gates()
    }

    /// How many registers hold the positions.
    pub fn inputs(&self) -> usize {
        self.program.input_registers()
    }

    /// The registers that are on where a column is so far above its least number.
    pub fn registers_of(&self, column: usize, offset: i64) -> impl Iterator<Item = u32> {
        let is_cell = column < self.cells;
        let is_on =
            move |at: usize| if is_cell { at as i64 + 1 == offset } else { offset >> at & 1 == 1 };
        let own = self.registers[column].iter().enumerate();
        own.filter_map(move |(at, register)| register.filter(|_| is_on(at)))
    }

    /// The outputs for the positions that are `present`, each off wherever the first is. There are
    /// none if the first is off everywhere.
    pub fn run<'r>(
        &self,
        inputs: &[Lanes],
        present: Lanes,
        registers: &'r mut Registers,
        cpu: Cpu,
    ) -> &'r [Lanes] {
        self.program
            .run_with(
                registers,
                cpu,
                #[inline(always)]
                |values| {
                    values[..inputs.len()].copy_from_slice(inputs);
                    present
                },
            )
            .1
    }
}
