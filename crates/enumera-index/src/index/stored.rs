//! The tables as sections of a saved index.
//!
//! **Frozen**: in edition 1's order they are a cache, which any release may pass over. But in the
//! best plan's they are the order, so each format must be read for ever.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::file::{IndexFile, SectionTag};
use super::nodes::{DEAD, NodeTables, Operation, sites_of, subsets_for};
use super::product::ProductTables;
use super::tables::{Form, Tables};
use crate::base::cpu::Cpu;
use crate::diagram::{Completions, EdgeWays, Pace, ProductStep, StepTable};
use crate::plan::{Decision, PoolStep, Question};
use crate::{Budget, Result};

const OUTLINE: SectionTag = *b"tabl";
const WORDS: SectionTag = *b"word";
/// Take a new number with any change in what the words or the outline mean.
const NODES_FORMAT: u32 = 1;
/// The words are a product's steps, from which its counts are worked out again.
const STEPS_FORMAT: u32 = 2;

/// The section `OUTLINE`, as JSON.
#[derive(Serialize, Deserialize)]
struct TableHeader {
    format: u32,
    is_little_endian: bool,
    count: String,
    /// The root's address, and the numbers of nodes, sites, spots and values of a spot.
    sizes: [usize; 5],
    actions: Vec<Vec<u64>>,
}

impl Tables {
    /// Calls `write` with the sections.
    pub fn store<T>(&self, write: impl FnOnce([(SectionTag, &[u8]); 2]) -> T) -> T {
        let steps;
        let (format, words, actions, root, [sites, spots, spot_values]) = match &self.form {
            Form::Nodes(NodeTables { words, actions, root, sites, spots, spot_values, .. }) => {
                let sizes = [*sites, *spots, *spot_values];
                (NODES_FORMAT, bytemuck::cast_slice(words), actions, *root, sizes)
            }
            Form::Product(ProductTables { completions, actions, sizes, .. }) => {
                steps = spell_steps(&completions.steps);
                (STEPS_FORMAT, bytemuck::cast_slice(&steps), actions, DEAD, *sizes)
            }
        };
        let header = TableHeader {
            format,
            is_little_endian: cfg!(target_endian = "little"),
            count: self.count.to_string(),
            sizes: [root as usize, self.nodes, sites, spots, spot_values],
            actions: actions.iter().map(Operation::to_numbers).collect(),
        };
        write([(OUTLINE, serde_json::json!(header).to_string().as_bytes()), (WORDS, words)])
    }

    /// `None` if the file has no tables that this release and processor can use.
    pub fn restore(
        file: &IndexFile,
        cpu: Cpu,
        pace: Pace,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let Some((format, tables, count)) = read_tables(file, cpu) else { return Ok(None) };
        if format == NODES_FORMAT {
            return Ok(Some(Self::of_nodes(tables, count)));
        }
        let steps = read_steps(bytemuck::cast_slice(&tables.words), &tables.actions);
        let Some(steps) = steps else { return Ok(None) };
        let completions = Completions::new(steps, EdgeWays::default(), pace, budget)?;
        let sizes = [tables.sites, tables.spots, tables.spot_values];
        Ok(Some(Self::of_product(completions, sizes, cpu)).filter(|whole| whole.count == count))
    }
}

/// The format, the sections as if their words were nodes, and the count.
fn read_tables(file: &IndexFile, cpu: Cpu) -> Option<(u32, NodeTables, BigUint)> {
    let header: TableHeader = serde_json::from_slice(file.section(OUTLINE)?).ok()?;
    let is_known = [NODES_FORMAT, STEPS_FORMAT].contains(&header.format);
    if !is_known || header.is_little_endian != cfg!(target_endian = "little") {
        return None;
    }
    let [root, nodes, sites, spots, spot_values] = header.sizes;
    let actions = header.actions.iter().map(|numbers| Operation::from_numbers(numbers));
    let actions: Vec<_> = actions.collect::<Option<_>>()?;
    let count: BigUint = header.count.parse().ok()?;
    let tables = NodeTables {
        words: file.words(WORDS)?,
        subsets: subsets_for(&actions),
        actions,
        root: root.try_into().ok()?,
        limbs: count.iter_u64_digits().len(),
        nodes,
        sites,
        spots,
        spot_values,
        cpu,
    };
    Some((header.format, tables, count))
}

/// Five lists for each step, each after its length: the labels, the free sites, the numbers of rows
/// and of columns before and after, and the tables of the rows and of the columns. Then a 0, if
/// that is needed to fill a word.
fn spell_steps(steps: &[ProductStep]) -> Vec<u32> {
    let mut numbers = Vec::new();
    for ProductStep { labels, free, rows, columns, .. } in steps {
        let sizes =
            [rows.sources, rows.targets, columns.sources, columns.targets].map(|it| it as u32);
        for list in [labels, free, &sizes[..], &rows.next, &columns.next] {
            numbers.push(list.len() as u32);
            numbers.extend_from_slice(list);
        }
    }
    numbers.resize(numbers.len().next_multiple_of(2), 0);
    numbers
}

fn read_steps(mut numbers: &[u32], actions: &[Operation]) -> Option<Vec<ProductStep>> {
    let mut list = || {
        let length = *numbers.split_off_first()? as usize;
        numbers.split_off(..length).map(<[u32]>::to_vec)
    };
    let steps = actions.iter().map(|action| {
        let (labels, free, sizes) = (list()?, list()?, <[u32; 4]>::try_from(list()?).ok()?);
        let [rows, columns] = [0, 2].map(|at| {
            Some(StepTable {
                sources: sizes[at] as usize,
                targets: sizes[at + 1] as usize,
                next: list()?,
            })
        });
        let decision = match *action {
            Operation::Ask(question) => Decision::Ask(question),
            Operation::Pool { value, ref mask, most } => {
                PoolStep::bare(value, sites_of(mask).collect(), most)
            }
            Operation::OneMore(_) | Operation::End => return None,
        };
        Some(ProductStep { decision, labels, rows: rows?, columns: columns?, free })
    });
    steps.collect()
}

impl Operation {
    fn to_numbers(&self) -> Vec<u64> {
        match *self {
            Operation::End => vec![0],
            Operation::Ask(Question::Value(site)) => vec![1, site as u64],
            Operation::Ask(Question::Place { value, first, end }) => {
                vec![2, value.into(), first as u64, end as u64]
            }
            Operation::OneMore(site) => vec![3, site as u64],
            Operation::Pool { value, ref mask, most } => {
                [&[4, value.into(), most.into()], &mask[..]].concat()
            }
        }
    }

    fn from_numbers(numbers: &[u64]) -> Option<Self> {
        Some(match *numbers {
            [0] => Operation::End,
            [1, site] => Operation::Ask(Question::Value(site as usize)),
            [2, value, first, end] => Operation::Ask(Question::Place {
                value: value as u32,
                first: first as usize,
                end: end as usize,
            }),
            [3, site] => Operation::OneMore(site as usize),
            [4, value, most, ref mask @ ..] => {
                Operation::Pool { value: value as u32, mask: mask.into(), most: most as u32 }
            }
            _ => return None,
        })
    }
}
