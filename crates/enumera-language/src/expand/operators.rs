//! Chains of operators. A chain is gathered and folded once, so its cost is linear in its length.

use smallvec::{SmallVec, smallvec};

use super::Scope;
use super::object::{Locals, Object, Operand};
use crate::base::fault::{Fault, Locate, Outcome};
use crate::syntax::tree::{Expr, Operator, Precedence};
use crate::terms::Number;

type Links = [(Operator, Expr)];

impl Scope<'_> {
    pub(super) fn chain(&mut self, first: &Expr, rest: &Links, locals: &Locals) -> Outcome<Object> {
        let first = self.operand(first, locals)?;
        match (rest[0].0.precedence(), &first.value) {
            (Precedence::Or, _) => self.logic(false, &first, rest, locals),
            (Precedence::And, _) => self.logic(true, &first, rest, locals),
            (Precedence::Comparison, _) => self.comparisons(first, rest, locals),
            (Precedence::Sum, Object::List(list)) => self.joined(&list.items, rest, locals),
            (Precedence::Sum | Precedence::Product, value)
                if self.has_decimals && !value.is_set() =>
            {
                let step = |left: Operand, (operator, next): &(Operator, Expr)| {
                    let right = self.operand(next, locals)?;
                    Ok(Operand {
                        value: self.with_decimals(&left, *operator, &right)?,
                        span: left.span.to(right.span),
                    })
                };
                rest.iter().try_fold(first, step).map(|all| all.value)
            }
            (Precedence::Sum, value) if !value.is_set() => self.added(&first, rest, locals),
            (Precedence::Product, _) => self.multiplied(&first, rest, locals),
            (Precedence::Power, _) => self.raised(&first, rest, locals),
            _ => self.combined(first, rest, locals),
        }
    }

    fn logic(
        &mut self,
        all: bool,
        first: &Operand,
        rest: &Links,
        locals: &Locals,
    ) -> Outcome<Object> {
        let mut conditions: SmallVec<[Number; 4]> = smallvec![first.condition()?];
        for (_, next) in rest {
            if conditions.last() == Some(&Number::from(!all)) {
                break;
            }
            conditions.push(self.operand(next, locals)?.condition()?);
        }
        self.builder.join(all, &conditions).map(Object::Condition)
    }

    fn comparisons(&mut self, mut left: Operand, rest: &Links, locals: &Locals) -> Outcome<Object> {
        let mut conditions = SmallVec::<[Number; 2]>::new();
        for (operator, next) in rest {
            if conditions.last() == Some(&Number::from(false)) {
                break;
            }
            let right = self.operand(next, locals)?;
            let aligned = self.aligned(&left, &right)?;
            let [a, b] = aligned.as_ref().map_or([&left, &right], |both| both.each_ref());
            conditions.push(self.compare(*operator, a, b)?);
            self.watch_comparison(*operator, a, b);
            left = right;
        }
        match conditions[..] {
            [only] => Ok(Object::Condition(only)),
            _ => self.builder.all(&conditions).map(Object::Condition),
        }
    }

    fn joined(&mut self, first: &[Object], rest: &Links, locals: &Locals) -> Outcome<Object> {
        let mut items = Vec::new();
        self.append(&mut items, first)?;
        for (operator, next) in rest {
            match (operator, self.evaluate(next, locals)?) {
                (Operator::Plus, Object::List(list)) => self.append(&mut items, &list.items)?,
                (Operator::Plus, other) => {
                    return Err(other.expected("a list to join").at(next.span));
                }
                _ => {
                    return Err(Fault::new("lists have no `-`")
                        .help("`union(list)` makes a set of a list of sets"));
                }
            }
        }
        Object::list(items)
    }

    pub(super) fn append(&mut self, items: &mut Vec<Object>, more: &[Object]) -> Outcome<()> {
        self.builder.allowance.bytes(size_of_val(more))?;
        items.extend_from_slice(more);
        Ok(())
    }

    fn added(&mut self, first: &Operand, rest: &Links, locals: &Locals) -> Outcome<Object> {
        let mut addends: SmallVec<[(i64, Number); 4]> = smallvec![(1, first.number()?)];
        for (operator, next) in rest {
            let sign = if *operator == Operator::Minus { -1 } else { 1 };
            addends.push((sign, self.operand(next, locals)?.number()?));
        }
        self.builder.sum(addends).map(Object::Number)
    }

    fn multiplied(&mut self, first: &Operand, rest: &Links, locals: &Locals) -> Outcome<Object> {
        let mut factors: SmallVec<[Number; 4]> = smallvec![first.number()?];
        for (operator, next) in rest {
            let next = self.operand(next, locals)?;
            if *operator == Operator::Times {
                factors.push(next.number()?);
                continue;
            }
            let divisor = match next.number()? {
                Number::Constant(0) => Err(Fault::new("division by zero")),
                Number::Constant(divisor) => Ok(divisor),
                Number::Term(_) => Err(Fault::new(
                    "a divisor must be a constant, but this depends on the position",
                )),
            };
            let (dividend, divisor) = (self.builder.product(&factors)?, divisor.at(next.span)?);
            factors = smallvec![match operator {
                Operator::Quotient => self.builder.quotient(dividend, divisor)?,
                _ => self.builder.remainder(dividend, divisor)?,
            }];
        }
        self.builder.product(&factors).map(Object::Number)
    }

    /// `**` groups from the right.
    fn raised(&mut self, first: &Operand, rest: &Links, locals: &Locals) -> Outcome<Object> {
        let mut bases = vec![first.constant()?];
        for (_, next) in rest {
            bases.push(self.operand(next, locals)?.constant()?);
        }
        bases.into_iter().try_rfold(1, |exponent, base| power(base, exponent)).map(Object::integer)
    }

    fn combined(&mut self, mut left: Operand, rest: &Links, locals: &Locals) -> Outcome<Object> {
        for (operator, next) in rest {
            if *operator == Operator::Plus {
                return Err(Fault::new("sets have no `+`").help("join sets with `|`"));
            }
            let right = self.operand(next, locals)?;
            self.check_named_sets(*operator, [&left, &right], locals)?;
            left = Operand {
                value: self.combine(*operator, &left, &right)?,
                span: left.span.to(right.span),
            };
        }
        Ok(left.value)
    }
}

fn power(base: i64, exponent: i64) -> Outcome<i64> {
    if exponent < 0 {
        return Err(Fault::new("a negative power is not an integer"));
    }
    // From 64 up only 0, 1 and -1 fit, and for them only the parity matters.
    let exponent = if exponent < 64 { exponent } else { 64 + exponent % 2 };
    base.checked_pow(exponent as u32).ok_or_else(Fault::overflow)
}
