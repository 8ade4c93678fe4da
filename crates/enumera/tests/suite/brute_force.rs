//! The slow twin of the engine: a space and its classes, found by judging one row at a time with
//! the direct evaluator.

use std::collections::{BTreeMap, BTreeSet};

use enumera::{BigUint, Model, Position, Space, Value};

use crate::random_model::{Case, Query, Rng, Row, RowMap};

pub struct Census {
    /// The rows of the space, sorted.
    pub members: Vec<Row>,
    /// Rows outside it: the other candidates, and members with one number changed.
    pub strangers: Vec<Row>,
    /// The value of each query for each member.
    answers: Vec<Vec<Value>>,
}

/// A partition of the members, each named by its number in the census.
pub struct Classes {
    pub group: Vec<RowMap>,
    pub class_of: Vec<usize>,
    pub sizes: Vec<u64>,
}

fn accepts(space: &Space, row: &[i64]) -> bool {
    space.position(row).is_ok_and(|position| space.check(&position).is_ok())
}

impl Census {
    pub fn take(case: &Case, rng: &mut Rng) -> Census {
        let model = case.recipe.model();
        let space = model.space().unwrap();
        let (mut members, mut strangers): (Vec<_>, Vec<_>) =
            case.candidates.rows.iter().cloned().partition(|row| accepts(&space, row));
        members.sort();
        let stocked: BTreeSet<_> = case.candidates.stocked.iter().collect();
        for member in &members {
            assert!(stocked.contains(member), "the evaluator accepts {member:?}, short of pieces");
        }

        for mut row in rng.some(&members, 200) {
            let column = rng.below(row.len());
            row[column] += rng.pick(&[-1, 1, 1, 2, 3, 64, 256]);
            if members.binary_search(&row).is_err() {
                assert!(!accepts(&space, &row), "the evaluator accepts {row:?}, no candidate");
                strangers.push(row);
            }
        }

        let positions: Vec<_> = members.iter().map(|row| space.position(row).unwrap()).collect();
        let columns: Vec<_> = case.queries.iter().map(|q| values(&model, q, &positions)).collect();
        let answer = |member: usize| columns.iter().map(|values| values[member].clone()).collect();
        Census { answers: (0..members.len()).map(answer).collect(), members, strangers }
    }

    pub fn number(&self, row: &[i64]) -> Option<usize> {
        self.members.binary_search_by(|member| member.as_slice().cmp(row)).ok()
    }

    /// Every position alone in its class.
    pub fn singletons(&self) -> Classes {
        let n = self.members.len();
        Classes { group: Vec::new(), class_of: (0..n).collect(), sizes: vec![1; n] }
    }

    /// The classes under those members of `group` that map the space onto itself.
    pub fn classes(&self, group: &[RowMap]) -> Classes {
        let images = |map: &RowMap| -> Option<Vec<usize>> {
            self.members.iter().map(|row| self.number(&map.apply(row)?)).collect()
        };
        let (group, images): (Vec<_>, Vec<_>) =
            group.iter().filter_map(|map| Some((map.clone(), images(map)?))).unzip();
        let mut classes = Classes { group, class_of: Vec::new(), sizes: Vec::new() };
        for member in 0..self.members.len() {
            let least = images.iter().map(|image| image[member]).min().expect("the identity");
            let class = if least < member { classes.class_of[least] } else { classes.sizes.len() };
            classes.sizes.resize(classes.sizes.len().max(class + 1), 0);
            classes.sizes[class] += 1;
            classes.class_of.push(class);
        }
        classes
    }

    /// What `count_by` should give, or `None` if an answer differs within a class.
    pub fn count_by(&self, classes: &Classes) -> Option<Vec<(Vec<Value>, BigUint)>> {
        let mut of_class = vec![None; classes.sizes.len()];
        for (answer, &class) in self.answers.iter().zip(&classes.class_of) {
            if *of_class[class].get_or_insert(answer) != answer {
                return None;
            }
        }
        let mut counts = BTreeMap::<Vec<Value>, BigUint>::new();
        for answer in of_class.into_iter().flatten() {
            *counts.entry(answer.clone()).or_default() += 1u8;
        }
        Some(counts.into_iter().collect())
    }
}

/// The evaluator answers only yes or no, so a number is read from it bit by bit.
fn values(model: &Model, query: &Query, positions: &[Position]) -> Vec<Value> {
    let number = match query {
        Query::Number(text) => format!("(({text}) + 0)"),
        Query::NamedVar { column, values, .. } => {
            let name = |p: &Position| Value::Name(values[p.row()[*column] as usize].clone());
            return positions.iter().map(name).collect();
        }
    };
    let judge = |condition: String| -> Vec<bool> {
        let space = model.clone().require(&condition).space().unwrap_or_else(|e| panic!("{e}"));
        positions.iter().map(|position| accepts(&space, position.row())).collect()
    };
    let mut sizes = vec![0; positions.len()];
    let mut bit = 1;
    while judge(format!("abs({number}) >= {bit}")).contains(&true) {
        let set = judge(format!("abs({number}) // {bit} % 2 == 1"));
        sizes.iter_mut().zip(set).for_each(|(size, set)| *size += bit * i64::from(set));
        bit *= 2;
    }
    let signs = judge(format!("{number} >= 0")).into_iter().zip(judge(format!("{number} < 0")));
    let value = |(size, sign): (i64, (bool, bool))| match sign {
        (true, _) => Value::Number(size),
        (_, true) => Value::Number(-size),
        _ => Value::Missing,
    };
    sizes.into_iter().zip(signs).map(value).collect()
}
