//! The group that a caller asks for, once it is known to keep the space.

use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::check::Checker;
use crate::base::names::unknown;
use crate::model::definition::{DeclaredSymmetry, Definition, Renaming};
use crate::model::evaluate::Evaluator;
use crate::model::group::Group;
use crate::model::position::PositionParts;
use crate::space::compiler::Compiler;
use crate::{Error, ErrorKind, Position, Result, Setting};

/// Most members that do not keep a space already fail on one of this many positions.
const QUICK_TESTS: u32 = 32;

pub(crate) fn group(compiler: Compiler, evaluator: &Evaluator, up_to: &[String]) -> Result<Group> {
    let definition = compiler.definition;
    let names: Vec<_> = up_to.iter().flat_map(|names| names.split(',')).map(str::trim).collect();
    let wanted = named(definition, &names)?;
    let mut group = Group::trivial(&definition.schema);
    if wanted.is_empty() {
        return Ok(group);
    }
    for generator in wanted.iter().flat_map(|symmetry| &symmetry.generators) {
        group = group.with(generator, compiler.budget)?;
    }
    let encoding = compiler.input.encoding();
    let mut checker = Checker::new(compiler, &encoding)?;
    for symmetry in wanted {
        for generator in &symmetry.generators {
            match checker.stray(generator)? {
                None => {}
                Some(_) if names.contains(&"preserved") => {
                    return preserved(compiler, evaluator, &mut checker, &group);
                }
                Some(row) => return Err(broken(definition, evaluator, symmetry, generator, row)),
            }
        }
    }
    Ok(group)
}

/// With no symmetry to choose, the classes would be the positions, and pass for fewer.
pub fn require_symmetries(definition: &Definition) -> Result<()> {
    if !definition.symmetries.is_empty() {
        return Ok(());
    }
    let schema = &definition.schema;
    let example = match (&schema.grid, &schema.deck) {
        (Some(_), _) => ", such as mirror = { board = \"mirror\" }".to_owned(),
        (_, Some(deck)) => {
            let suits = Vec::from_iter(deck.suits.iter().map(|suit| &suit.0));
            format!(", such as suits = {{ interchange = {suits:?} }}")
        }
        _ => String::new(),
    };
    let message = format!(
        "the model declares no symmetry, so it has no classes.\n\
         Work with its positions, or add a [symmetry] section with an entry{example}."
    );
    Err(Error::new(ErrorKind::Model, message).about(Setting::UpTo))
}

/// In declared order, whatever the order of the names.
fn named<'a>(definition: &'a Definition, names: &[&str]) -> Result<Vec<&'a DeclaredSymmetry>> {
    let declared = definition.symmetries.iter().map(|symmetry| symmetry.name.as_str());
    let known = declared.chain(["all", "preserved"]);
    let names: Vec<_> = names.iter().map(|name| name.nfc().collect::<String>()).collect();
    if let Some(name) = names.iter().find(|&name| !known.clone().any(|known| known == name)) {
        return Err(
            Error::new(ErrorKind::Model, unknown("symmetry", name, known)).about(Setting::UpTo)
        );
    }
    let has = |wanted: &str| names.iter().any(|name| name == wanted);
    if has("preserved") && names.iter().any(|name| name != "preserved") {
        let message = "`preserved` stands alone, as it chooses among all the symmetries";
        return Err(Error::new(ErrorKind::Model, message).about(Setting::UpTo));
    }
    let is_wanted =
        |symmetry: &&DeclaredSymmetry| has("all") || has("preserved") || has(&symmetry.name);
    Ok(definition.symmetries.iter().filter(is_wanted).collect())
}

/// The members of `whole` that keep the space. They are a group, and a member that fails takes
/// its whole coset with it.
fn preserved(
    compiler: Compiler,
    evaluator: &Evaluator,
    checker: &mut Checker,
    whole: &Group,
) -> Result<Group> {
    let schema = &compiler.definition.schema;
    let mut kept = Group::trivial(schema);
    let mut tests = checker.examples(None, QUICK_TESTS)?;
    let mut has_failed = vec![false; whole.order()];
    for member in 1..whole.order() {
        compiler.budget.check(whole.bytes() + kept.bytes())?;
        if has_failed[member] || kept.find(whole.points(member)).is_some() {
            continue;
        }
        let renaming = whole.member(member);
        let keeps = |row: &Vec<i64>| {
            renaming.apply(schema, row).is_ok_and(|image| evaluator.first_broken(&image).is_none())
        };
        if tests.iter().all(keeps) {
            let Some(stray) = checker.stray(&renaming)? else {
                kept = kept.with(&renaming, compiler.budget)?;
                continue;
            };
            tests.push(stray);
        }
        for other in 0..kept.order() {
            has_failed[whole.product(kept.points(other), whole.points(member))] = true;
        }
    }
    Ok(kept)
}

fn broken(
    definition: &Definition,
    evaluator: &Evaluator,
    symmetry: &DeclaredSymmetry,
    renaming: &Renaming,
    row: Vec<i64>,
) -> Error {
    let schema = &definition.schema;
    let position = |row| Position::new(schema, row);
    let fault = match renaming.apply(schema, &row) {
        Ok(image) => {
            let Some(rule) = evaluator.first_broken(&image) else {
                return Error::internal(
                    "the evaluator accepts a position that the diagram refuses",
                );
            };
            format!("{}, which breaks the rule `{}`", position(image), definition.rules[rule].name)
        }
        Err((pile, piece)) => {
            format!(
                "one with {} in {}, where it may not be",
                schema.pieces[piece].name, schema.piles[pile]
            )
        }
    };
    let message = format!(
        "the symmetry `{}` does not map the space onto itself\n --> {}\n\
         The position {} is in the space, but its image is {fault}.\n\
         The choice `preserved` takes just those symmetries that keep this space.",
        symmetry.name,
        symmetry.location,
        position(row),
    );
    Error::new(ErrorKind::Symmetry, message).about(Setting::UpToPreserved)
}

/// Refuses a query of the compiler's definition that differs within a class of `group`.
pub(crate) fn check_queries(compiler: Compiler, group: &Group) -> Result<()> {
    if group.order() == 1 {
        return Ok(());
    }
    let definition = compiler.definition;
    let encoding = compiler.input.encoding();
    let mut checker = Checker::new(compiler, &encoding)?;
    for (index, query) in definition.queries.iter().enumerate() {
        for generator in &group.generators {
            let Some(row) = checker.varying(index, generator)? else { continue };
            let image = generator.apply(&definition.schema, &row).unwrap_or_else(|_| row.clone());
            let evaluator = Evaluator::new(Arc::new(definition.clone()));
            let [first, second] = [row, image].map(|row| {
                let value = query.value(evaluator.query(index, &row));
                format!("{value} on {}", Position::new(&definition.schema, row))
            });
            let message = format!(
                "the expression `{}` differs within a class: it is {first}, but {second}.\n\
                 Use an expression that the symmetries keep, or name fewer of them.",
                query.text
            );
            return Err(Error::new(ErrorKind::Symmetry, message).about(Setting::UpTo));
        }
    }
    Ok(())
}
