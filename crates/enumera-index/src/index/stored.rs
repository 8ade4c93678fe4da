//! The tables as sections of a saved index. In edition 1's order they are a cache, which any release
//! may pass over. In the best plan's they are the order, so each format must be read for ever.

use serde_json::{Value, from_value, json};

use super::file::{IndexFile, SectionTag};
use super::subsets::Subsets;
use super::{Cpu, Operation, Tables};
use crate::Result;
use crate::base::budget::Budget;
use crate::diagram::{EdgeWays, Packing, ProductStep, StepTable};
use crate::plan::{Decision, PoolStep, Question};

const OUTLINE: SectionTag = *b"tabl";
const WORDS: SectionTag = *b"word";
/// Take a new number with any change in what the words or the outline mean.
const NODES_FORMAT: u32 = 1;
/// The words are a product's steps, from which its counts are worked out again.
const STEPS_FORMAT: u32 = 2;

impl Tables {
    /// Calls `write` with the sections.
    pub fn store<T>(&self, write: impl FnOnce([(SectionTag, &[u8]); 2]) -> T) -> T {
        let steps = self.product.as_ref().map(|product| spell_steps(&product.steps));
        let outline = json!({
            "format": if steps.is_some() { STEPS_FORMAT } else { NODES_FORMAT },
            "is_little_endian": cfg!(target_endian = "little"),
            "count": self.count.to_string(),
            "sizes": [self.root as usize, self.nodes, self.sites, self.spots, self.spot_values],
            "actions": Vec::from_iter(self.actions.iter().map(Operation::to_numbers)),
        });
        let words =
            steps.as_deref().map_or(bytemuck::cast_slice(&self.words), bytemuck::cast_slice);
        write([(OUTLINE, outline.to_string().as_bytes()), (WORDS, words)])
    }

    /// `None` if the file has no tables that this release and processor can use.
    pub fn restore(
        file: &IndexFile,
        (cpu, packing): (Cpu, Packing),
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let Some((tables, has_steps)) = Self::outlined(file, cpu) else { return Ok(None) };
        if !has_steps {
            return Ok(Some(tables));
        }
        let Some(steps) = read_steps(bytemuck::cast_slice(&tables.words), &tables.actions) else {
            return Ok(None);
        };
        let sizes = [tables.sites, tables.spots, tables.spot_values];
        let whole = Self::of_steps((steps, EdgeWays::default()), sizes, (cpu, packing), budget)?;
        Ok(Some(whole).filter(|whole| whole.count == tables.count))
    }

    /// Also says whether the words are steps.
    fn outlined(file: &IndexFile, cpu: Cpu) -> Option<(Self, bool)> {
        let mut outline: Value = serde_json::from_slice(file.section(OUTLINE)?).ok()?;
        let has_steps = outline["format"] == STEPS_FORMAT;
        let fits = (has_steps || outline["format"] == NODES_FORMAT)
            && outline["is_little_endian"] == cfg!(target_endian = "little");
        fits.then_some(())?;
        let [root, nodes, sites, spots, spot_values]: [usize; 5] =
            from_value(outline["sizes"].take()).ok()?;
        let actions: Vec<Vec<u64>> = from_value(outline["actions"].take()).ok()?;
        let actions: Vec<_> =
            actions.iter().map(|own| Operation::from_numbers(own)).collect::<Option<_>>()?;
        let tables = Self {
            words: file.words(WORDS)?,
            subsets: Subsets::for_pools(&actions),
            actions,
            root: root.try_into().ok()?,
            count: outline["count"].as_str()?.parse().ok()?,
            nodes,
            sites,
            spots,
            spot_values,
            cpu,
            product: None,
        };
        Some((tables, has_steps))
    }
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
                let sites =
                    (0..64 * mask.len()).filter(|site| mask[site / 64] >> (site % 64) & 1 == 1);
                let pool = PoolStep {
                    value,
                    sites: sites.collect(),
                    most,
                    fills: false,
                    weights: Vec::new(),
                };
                Decision::Pool(pool.into())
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
