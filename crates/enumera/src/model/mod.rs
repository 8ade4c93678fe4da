//! The first stage: from the text of a model file to a [`Definition`].
//!
//! `text` turns the file into keys and values, `declare` reads them section by section, and each
//! string that holds an expression is parsed by `syntax` and run by `expand`, which leaves terms.

mod budget;
mod declare;
pub(crate) mod definition;
mod digest;
mod expand;
mod fault;
pub(crate) mod moves;
pub(crate) mod schema;
mod syntax;
pub(crate) mod term;
#[cfg(test)]
pub(crate) mod tests;
mod text;

use std::{panic, thread};

use crate::{Error, ErrorKind, Result};
use budget::Stack;
use definition::Definition;
use expand::Scope;
use fault::Cause;
pub(crate) use text::source::{Source, Syntax, built_in_names};

/// How the caller changes a model.
#[derive(Clone, Debug, Default)]
pub(crate) struct Changes {
    pub params: Vec<(String, i64)>,
    pub added_rules: Vec<String>,
    pub dropped_rules: Vec<String>,
}

/// Reads a model, and `queries` in its scope.
pub(crate) fn read(source: &Source, changes: &Changes, queries: &[&str]) -> Result<Definition> {
    source.check_size()?;
    for expression in changes.added_rules.iter().map(String::as_str).chain(queries.iter().copied())
    {
        text::source::check_expression_size(expression)?;
    }
    read_on(Stack::Borrowed, source, changes, queries)
}

fn read_on(
    stack: Stack,
    source: &Source,
    changes: &Changes,
    queries: &[&str],
) -> Result<Definition> {
    let mut scope = Scope::new(stack);
    let fault = match declare::model(&mut scope, source, changes, queries) {
        Ok(definition) => return Ok(definition),
        Err(fault) => fault,
    };
    if fault.0.cause != Cause::SmallStack {
        return Err(text::report::report(fault, source, &scope.scripts));
    }
    drop(scope);
    thread::scope(|threads| {
        let again = || read_on(Stack::Own, source, changes, queries);
        match thread::Builder::new().stack_size(Stack::OWN_BYTES).spawn_scoped(threads, again) {
            Ok(reader) => reader.join().unwrap_or_else(|payload| panic::resume_unwind(payload)),
            Err(error) => Err(Error::new(
                ErrorKind::Limit,
                format!("cannot start a thread for a deeply nested expression: {error}"),
            )),
        }
    })
}
