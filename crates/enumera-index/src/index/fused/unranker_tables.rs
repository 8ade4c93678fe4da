//! Writes the tables of an [`Unranker`], from the last run to the first: an edge for each path
//! through a run, with the bits that its answers set and the list of its pool steps.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::unranker::{Field, Pattern, TAKEN, UnrankEdge, UnrankPlacement, UnrankRun, Unranker};
use super::{TOO_MANY_PATHS, check_width, runs};
use crate::Result;
use crate::index::guide::GuideEntry;
use crate::index::nodes::{Operation, TableNode};
use crate::index::source::{Source, Unsupported};
use crate::index::subsets::{LISTED_MASKS, Masks};
use crate::plan::Question;

/// A run of this many paths still fits a processor's second cache.
const PATHS_PER_RUN: usize = 1 << 14;
const BUCKETS_PER_EDGE: usize = 2;

/// Pads a list.
const NOTHING: UnrankPlacement =
    UnrankPlacement { pool: 0, ways: 1, reciprocal: u64::MAX, pieces: 0, word: 0, first_site: 0 };

struct TableWriter<'a> {
    source: Source<'a>,
    has_pools: bool,
    fields: Vec<Field>,
    placements: IndexSet<UnrankPlacement, FxBuildHasher>,
}

impl Unranker {
    pub fn new(source: Source) -> Result<Self, Unsupported> {
        check_width(source)?;
        let has_pools = source.has_pools();
        let fields = fields(source, if has_pools { TAKEN } else { TAKEN + 1 })
            .ok_or("too many kinds of piece are placed cell by cell")?;
        let placements = IndexSet::from_iter([NOTHING]);
        let mut writer = TableWriter { source, has_pools, fields, placements };
        let (mut runs, mut exits) = (Vec::new(), (runs::Nodes::default(), Vec::new()));
        let cut = runs::cut(source, PATHS_PER_RUN, |_| Some(true)).ok_or(TOO_MANY_PATHS)?;
        for run in cut.into_iter().rev() {
            let exit = |address| exits.0.get_index_of(&address).map(|number| exits.1[number]);
            let (written, entries) =
                writer.run(&run, |to| exit(to).unwrap_or_default()).ok_or(TOO_MANY_PATHS)?;
            runs.insert(0, written);
            exits = (run.entries, entries);
        }
        let most = writer.placements.iter().map(|placement| placement.pieces as usize).max();
        let ways = writer.placements.iter().map(|placement| placement.ways).max().unwrap_or(1);
        let count = source.tables.completions(source.tables.root);
        Ok(Self {
            is_small: ways <= LISTED_MASKS as u64 && count.saturating_mul(ways) < 1 << 63,
            width: source.words.len(),
            runs,
            root: exits.1.first().copied().unwrap_or_default(),
            fields: writer.fields,
            placements: writer.placements.into_iter().collect(),
            masks: Masks::new(most.unwrap_or(0)),
            cpu: source.tables.cpu,
        })
    }
}

/// Finds room in the first `parts` of a pattern for all bits that an answer can set.
fn fields(source: Source, parts: usize) -> Option<Vec<Field>> {
    let Source { tables, encoding, words, .. } = source;
    let mut masks = vec![0u64; words.len()];
    let mut note = |site, value| {
        if let Some((word, bits)) = words.spelling(encoding, site, value) {
            masks[word] |= bits as u64;
        }
    };
    for action in &tables.actions {
        match *action {
            Operation::Ask(Question::Value(site)) => {
                encoding.sites[site].values.iter().for_each(|&value| note(site, value));
            }
            Operation::Ask(Question::Place { value, first, end }) => {
                (first..end).for_each(|site| note(site, value));
            }
            _ => {}
        }
    }
    let mut used = vec![0; parts];
    let fields = masks.into_iter().enumerate().filter(|field| field.1 != 0).map(|(word, mask)| {
        let (low, high) = (mask.trailing_zeros(), mask.ilog2() + 1);
        let part = used.iter().position(|used| used + high - low <= 64)?;
        let rotation = (64 + used[part] - low) % 64;
        used[part] += high - low;
        Some(Field { word, part, rotation, mask })
    });
    fields.collect()
}

impl TableWriter<'_> {
    fn run(
        &mut self,
        steps: &runs::Run,
        exit: impl Fn(u32) -> GuideEntry,
    ) -> Option<(UnrankRun, Vec<GuideEntry>)> {
        let tables = self.source.tables;
        let (mut run, mut entries) = (UnrankRun::default(), Vec::new());
        let mut patterns = IndexSet::<Pattern, FxBuildHasher>::default();
        let mut lists = IndexSet::<Vec<u16>, FxBuildHasher>::default();
        for &entry in &steps.entries {
            let first = run.edges.len();
            runs::paths(tables, entry, steps.steps.len(), |path| {
                let (pattern, list) = self.describe(path.labels)?;
                run.edges.push(UnrankEdge {
                    offset: path.offset,
                    exit: exit(path.exit),
                    pattern: patterns.insert_full(pattern).0.try_into().ok()?,
                    list: lists.insert_full(list).0.try_into().ok()?,
                });
                Some(())
            })?;
            entries.push(run.close_entry(first, tables.completions(entry)));
        }
        run.patterns = patterns.into_iter().collect();
        run.list_length = lists.iter().map(Vec::len).max().unwrap_or(0);
        for mut list in lists {
            list.resize(run.list_length, 0);
            run.lists.extend(list);
        }
        Some((run, entries))
    }

    fn describe(&mut self, labels: &[(TableNode, u32)]) -> Option<(Pattern, Vec<u16>)> {
        let Source { tables, encoding, words, .. } = self.source;
        let (mut pattern, mut list) = (Pattern::default(), Vec::new());
        for &(node, label) in labels {
            match node.action {
                Operation::Ask(question) => {
                    let Some((site, value)) = question.assignment(label) else { continue };
                    if self.has_pools && site < tables.spots {
                        pattern.0[TAKEN] |= 1 << site;
                    }
                    if let Some((word, bits)) = words.spelling(encoding, site, value) {
                        let field = self.fields.iter().find(|field| field.word == word)?;
                        pattern.0[field.part] |= (bits as u64).rotate_left(field.rotation);
                    }
                }
                Operation::Pool { value, mask, .. } if label > 0 => {
                    let (word, first_site) = self.source.pool_word(*value, mask[0].into())?;
                    let ways = tables.subsets.binomial(node.free, label as usize);
                    let placement = UnrankPlacement {
                        pool: mask[0],
                        ways,
                        reciprocal: u64::MAX / ways,
                        pieces: label,
                        word: word as u16,
                        first_site: first_site as u16,
                    };
                    list.push(self.placements.insert_full(placement).0.try_into().ok()?);
                }
                _ => {}
            }
        }
        Some((pattern, list))
    }
}

impl UnrankRun {
    /// Writes the guide to the edges from `first` on, which divide `count` indices.
    fn close_entry(&mut self, first: usize, count: u64) -> GuideEntry {
        let buckets = (BUCKETS_PER_EDGE * (self.edges.len() - first)) as u64;
        let shift = GuideEntry::shift_for(count, buckets);
        let entry = GuideEntry::new(self.guide.len(), shift);
        self.edges.push(UnrankEdge { offset: u64::MAX, ..UnrankEdge::default() });
        let mut edge = first;
        for bucket in 0..=(count - 1) >> shift {
            while self.edges[edge + 1].offset <= bucket << shift {
                edge += 1;
            }
            self.guide.push(edge as u32);
        }
        entry
    }
}
