//! Numbers with decimals, which only a question about `expected` in a game of chance has.
//!
//! Each is a whole number of billionths, so the evaluator needs nothing new.

use super::Scope;
use super::object::{Object, Operand};
use crate::base::fault::{Fault, Locate, Outcome};
use crate::model::definition::DECIMAL_ONE;
use crate::syntax::tree::Operator;
use crate::terms::{Number, TermBuilder};

impl Scope<'_> {
    /// A number in billionths.
    fn scaled(&mut self, operand: &Operand) -> Outcome<Number> {
        match operand.value {
            Object::Decimal(number) => Ok(number),
            _ => self.builder.sum([(DECIMAL_ONE, operand.number()?)]),
        }
    }

    /// A function that is the same at any scale, of a number with or without decimals.
    pub(super) fn map_number(
        &mut self,
        operand: &Operand,
        map: impl FnOnce(&mut TermBuilder, Number) -> Outcome<Number>,
    ) -> Outcome<Object> {
        match operand.value {
            Object::Decimal(number) => map(&mut self.builder, number).map(Object::Decimal),
            _ => map(&mut self.builder, operand.number()?).map(Object::Number),
        }
    }

    /// `expected`. The var after its own says whether it is missing.
    pub(super) fn expected_var(&mut self, var: usize) -> Outcome<Object> {
        let (number, flag, missing) =
            (self.var_term(var)?, self.var_term(var + 1)?, self.missing()?);
        let is_missing = self.builder.is_positive(flag)?;
        let number = self.builder.choose(is_missing, missing, number)?;
        Ok(if self.has_decimals { Object::Decimal(number) } else { Object::Number(number) })
    }

    /// Two operands as whole numbers that compare as they do, if either has decimals.
    pub(super) fn aligned(
        &mut self,
        left: &Operand,
        right: &Operand,
    ) -> Outcome<Option<[Operand; 2]>> {
        if !has_decimals(left) && !has_decimals(right) {
            return Ok(None);
        }
        let [left, right] = [left, right]
            .map(|it| Ok(Operand { value: Object::Number(self.scaled(it)?), span: it.span }));
        left.and_then(|left| Ok(Some([left, right?])))
    }

    /// One step of a sum or a product. `//` gives a whole number.
    pub(super) fn with_decimals(
        &mut self,
        left: &Operand,
        operator: Operator,
        right: &Operand,
    ) -> Outcome<Object> {
        let is_decimal = has_decimals(left) || has_decimals(right);
        let mut number = |operand: &Operand| match operand.value {
            _ if is_decimal && operator != Operator::Times => self.scaled(operand),
            Object::Decimal(number) => Ok(number),
            _ => operand.number(),
        };
        let (a, b) = (number(left)?, number(right)?);
        let result = match (operator, b) {
            (Operator::Plus, _) => self.builder.sum([(1, a), (1, b)]),
            (Operator::Minus, _) => self.builder.sum([(1, a), (-1, b)]),
            (Operator::Times, _) if has_decimals(left) && has_decimals(right) => {
                Err(Fault::new("only one side of a product can have decimals"))
            }
            (Operator::Times, _) => self.builder.product(&[a, b]),
            (_, Number::Constant(0) | Number::Term(_)) => {
                Err(Fault::new("a divisor must be a constant other than 0"))
            }
            (Operator::Quotient, Number::Constant(divisor)) => {
                return self.builder.quotient(a, divisor).map(Object::Number);
            }
            (_, Number::Constant(divisor)) => self.builder.remainder(a, divisor),
        };
        result.map(if is_decimal { Object::Decimal } else { Object::Number }).at(right.span)
    }
}

fn has_decimals(operand: &Operand) -> bool {
    matches!(operand.value, Object::Decimal(_))
}
