//! Walks an expression: literals, names, loops, choices and calls. As in Python, a part that a
//! constant condition rules out is not evaluated, so it may guard an index or a division.

use std::rc::Rc;

use smallvec::SmallVec;

use super::Scope;
use super::object::{Closure, Locals, Object, Operand};
use crate::base::fault::{Fault, Locate, Outcome, Span};
use crate::syntax::tree::{Clause, Expr, Form, Operator, Suffix};
use crate::terms::Number;

impl Scope<'_> {
    pub(super) fn evaluate(&mut self, expr: &Expr, locals: &Locals) -> Outcome<Object> {
        self.deeper(|scope| scope.evaluate_form(&expr.form, locals)).at(expr.span)
    }

    pub(super) fn operand(&mut self, expr: &Expr, locals: &Locals) -> Outcome<Operand> {
        Ok(Operand { value: self.evaluate(expr, locals)?, span: expr.span })
    }

    fn evaluate_form(&mut self, form: &Form, locals: &Locals) -> Outcome<Object> {
        match form {
            Form::Integer(value) => Ok(Object::integer(*value)),
            Form::Decimal(value) => Ok(Object::Decimal(Number::Constant(*value))),
            Form::Truth(truth) => Ok(Object::Condition((*truth).into())),
            Form::Text(text) => Ok(Object::Text(*text)),
            Form::Name(name) => self.lookup(*name, locals),
            Form::List(exprs) => {
                let mut items = Vec::with_capacity(exprs.len());
                for expr in exprs {
                    let item = self.evaluate(expr, locals)?;
                    self.push(&mut items, item)?;
                }
                Object::list(items)
            }
            Form::Comprehension(item, clauses) => {
                let mut items = Vec::new();
                self.comprehend(item, clauses, locals, &mut items)?;
                Object::list(items)
            }
            Form::Lambda(lambda) => {
                let closure = Closure { lambda: Rc::clone(lambda), locals: locals.clone() };
                Ok(Object::Closure(Rc::new(closure)))
            }
            Form::Choice(branches, last) => self.choice(branches, last, locals),
            Form::Chain(first, rest) => self.chain(first, rest, locals),
            Form::Not(odd, operand) => {
                let condition = self.operand(operand, locals)?.condition()?;
                Ok(Object::Condition(if *odd { self.builder.not(condition)? } else { condition }))
            }
            Form::Sign(negates, operand) => {
                let operand = self.operand(operand, locals)?;
                self.map_number(&operand, |builder, it| {
                    builder.sum([(if *negates { -1 } else { 1 }, it)])
                })
            }
            Form::Suffixed(base, suffixes) => {
                let mut operand = self.operand(base, locals).map_err(|fault| {
                    match (&base.form, &suffixes[..]) {
                        (Form::Name(name), [(Suffix::Call(_), _), ..]) => {
                            self.unknown_function(*name, locals).unwrap_or(fault).at(base.span)
                        }
                        _ => fault,
                    }
                })?;
                let are_indices = |a: &(Suffix, Span), b: &(Suffix, Span)| {
                    matches!((&a.0, &b.0), (Suffix::Index(_), Suffix::Index(_)))
                };
                for run in suffixes.chunk_by(are_indices) {
                    let span = run[run.len() - 1].1;
                    let value = self.suffix(&operand, run, span, locals).at(span)?;
                    operand = Operand { value, span };
                }
                Ok(operand.value)
            }
        }
    }

    /// Adds to a list, and pays for the memory.
    pub(super) fn push(&mut self, items: &mut Vec<Object>, item: Object) -> Outcome<()> {
        self.builder.allowance.bytes(item.bytes())?;
        items.push(item);
        Ok(())
    }

    fn comprehend(
        &mut self,
        item: &Expr,
        mut clauses: &[Clause],
        locals: &Locals,
        items: &mut Vec<Object>,
    ) -> Outcome<()> {
        while let [Clause::If(filter), rest @ ..] = clauses {
            match self.operand(filter, locals)?.condition()? {
                Number::Constant(0) => return Ok(()),
                Number::Constant(_) => clauses = rest,
                Number::Term(_) => {
                    let fault = Fault::new(
                        "the `if` of a loop must be constant, but this depends on the position",
                    );
                    let help = "move it into the item: `all(not a or b for ...)`, or `sum(x if a else 0 for ...)`";
                    return Err(fault.at(filter.span).help(help));
                }
            }
        }
        let [Clause::For(name, source), rest @ ..] = clauses else {
            let item = self.evaluate(item, locals)?;
            return self.push(items, item);
        };
        let source = self.operand(source, locals)?;
        let members = self.members(&source)?;
        if !rest.iter().any(|clause| matches!(clause, Clause::For(..))) {
            self.builder.allowance.terms(members.len())?;
        }
        for member in members {
            let locals = locals.with(*name, member)?;
            self.deeper(|scope| scope.comprehend(item, rest, &locals, items))?;
        }
        Ok(())
    }

    fn choice(
        &mut self,
        branches: &[(Expr, Expr)],
        last: &Expr,
        locals: &Locals,
    ) -> Outcome<Object> {
        let mut conditions = Vec::new();
        let mut values = Vec::new();
        let mut fallback = last;
        for (value, condition) in branches {
            match self.operand(condition, locals)?.condition()? {
                Number::Constant(0) => {}
                Number::Constant(_) => {
                    fallback = value;
                    break;
                }
                open => {
                    conditions.push(open);
                    values.push(self.operand(value, locals)?);
                }
            }
        }
        if conditions.is_empty() {
            return self.evaluate(fallback, locals);
        }
        values.push(self.operand(fallback, locals)?);
        if self.are_steps(&values) {
            return self.choose_step(&conditions, &values);
        }
        if matches!(values[0].value, Object::Text(_) | Object::Label(_)) {
            let written = branches.iter().map(|branch| &branch.0).chain([last]);
            return self.label(conditions, values, written);
        }
        let logical = values.iter().all(|operand| matches!(operand.value, Object::Condition(_)));
        let numbers = values.iter().map(|Operand { value, span }| {
            value.number().map_err(|_| {
                let found = value.describe();
                Fault::new(format!(
                    "the position can choose between numbers or conditions, or between labels, but this is {found}"
                ))
                .at(*span)
                .help("move the choice outward: `count(a) if c else count(b)`")
            })
        });
        let chosen = self.builder.first_that_holds(
            &conditions,
            &numbers.collect::<Outcome<Vec<_>>>()?,
            logical,
        )?;
        Ok(if logical { Object::Condition(chosen) } else { Object::Number(chosen) })
    }

    /// `run` is one suffix, or several indices in a row.
    fn suffix(
        &mut self,
        base: &Operand,
        run: &[(Suffix, Span)],
        span: Span,
        locals: &Locals,
    ) -> Outcome<Object> {
        match &run[0].0 {
            Suffix::Member(name) => {
                let member = self.operand(name, locals)?;
                self.combine(Operator::Intersection, base, &member)
            }
            Suffix::Index(_) => {
                let mut indices = SmallVec::<[Operand; 2]>::new();
                for (suffix, _) in run {
                    if let Suffix::Index(index) = suffix {
                        indices.push(self.operand(index, locals)?);
                    }
                }
                self.subscript(base, &indices)
            }
            Suffix::Slice(bounds) => {
                let [start, stop] = bounds.each_ref().map(|bound| {
                    bound.as_ref().map(|bound| self.operand(bound, locals)).transpose()
                });
                self.slice(base, [start?, stop?])
            }
            Suffix::Call(exprs) => {
                let mut arguments = SmallVec::<[Operand; 3]>::new();
                for expr in exprs {
                    arguments.push(self.operand(expr, locals)?);
                }
                self.call(base, &arguments, span)
            }
        }
    }

    pub(super) fn call(
        &mut self,
        callee: &Operand,
        arguments: &[Operand],
        span: Span,
    ) -> Outcome<Object> {
        let closure = match &callee.value {
            Object::Closure(closure) => closure,
            Object::Function(function) => return self.call_function(*function, arguments),
            _ => return Err(self.not_a_function(callee, arguments)),
        };
        let Closure { lambda, locals } = &**closure;
        let (wanted, given) = (lambda.parameters.len(), arguments.len());
        let recursive = self.recursion.name_of(lambda);
        if wanted != given {
            let plural = if wanted == 1 { "" } else { "s" };
            let fault = Fault::new(format!(
                "the lambda takes {wanted} argument{plural}, but is given {given}"
            ));
            return Err(match recursive {
                Some(name) => self.hint_at_hiding(name, fault),
                None => fault,
            });
        }
        self.builder.allowance.terms(1)?;
        let mut locals = locals.clone();
        for (&name, argument) in lambda.parameters.iter().zip(arguments) {
            locals = locals.with(name, argument.value.clone())?;
        }
        let expand = |scope: &mut Self| scope.evaluate(&lambda.body, &locals);
        let value = match recursive {
            Some(name) => self.recur(name, arguments, span, expand),
            None => expand(self),
        };
        value.map_err(|fault| {
            if lambda.body.span.script == span.script {
                fault
            } else {
                fault.related(span, "in this call")
            }
        })
    }

    /// Calls a lambda, written at `span`, on constants.
    pub fn call_with(&mut self, lambda: &Object, arguments: &[i64], span: Span) -> Outcome<Object> {
        let operand = |&argument: &i64| Operand { value: Object::integer(argument), span };
        let arguments = Vec::from_iter(arguments.iter().map(operand));
        self.call(&Operand { value: lambda.clone(), span }, &arguments, span).at(span)
    }
}
