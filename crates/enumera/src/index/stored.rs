//! The tables as sections of a saved index. In edition 1's order they are a cache, which any release
//! may pass over. In the best plan's they are the order, so format 1 must be read for ever.

use serde_json::{Value, from_value, json};

use super::file::{IndexFile, SectionTag};
use super::subsets::Subsets;
use super::{Cpu, Operation, Tables};
use crate::plan::Question;

const OUTLINE: SectionTag = *b"tabl";
const WORDS: SectionTag = *b"word";
/// Raise this with any change in what the words or the outline mean.
const TABLES_FORMAT: u32 = 1;

impl Tables {
    /// Calls `write` with the sections.
    pub fn store<T>(&self, write: impl FnOnce([(SectionTag, &[u8]); 2]) -> T) -> T {
        let outline = json!({
            "format": TABLES_FORMAT,
            "is_little_endian": cfg!(target_endian = "little"),
            "count": self.count.to_string(),
            "sizes": [self.root as usize, self.nodes, self.sites, self.spots, self.spot_values],
            "actions": Vec::from_iter(self.actions.iter().map(Operation::to_numbers)),
        });
        write([
            (OUTLINE, outline.to_string().as_bytes()),
            (WORDS, bytemuck::cast_slice(&self.words)),
        ])
    }

    /// `None` if the file has no tables that this release and processor can use.
    pub fn restore(file: &IndexFile, cpu: Cpu) -> Option<Self> {
        let mut outline: Value = serde_json::from_slice(file.section(OUTLINE)?).ok()?;
        let fits = outline["format"] == TABLES_FORMAT
            && outline["is_little_endian"] == cfg!(target_endian = "little");
        fits.then_some(())?;
        let [root, nodes, sites, spots, spot_values]: [usize; 5] =
            from_value(outline["sizes"].take()).ok()?;
        let actions: Vec<Vec<u64>> = from_value(outline["actions"].take()).ok()?;
        let actions: Vec<_> =
            actions.iter().map(|own| Operation::from_numbers(own)).collect::<Option<_>>()?;
        let pools = actions.iter().filter_map(|action| match action {
            Operation::Pool { mask, most, .. } => {
                Some((mask.iter().map(|word| word.count_ones() as usize).sum(), *most as usize))
            }
            _ => None,
        });
        Some(Self {
            words: file.words(WORDS)?,
            subsets: Subsets::new(pools),
            actions,
            root: root.try_into().ok()?,
            count: outline["count"].as_str()?.parse().ok()?,
            nodes,
            sites,
            spots,
            spot_values,
            cpu,
        })
    }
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
