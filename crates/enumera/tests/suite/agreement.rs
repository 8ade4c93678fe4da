//! Holds everything that a compiled space can do against brute force.

use std::collections::BTreeSet;

use enumera::{BigUint, ErrorKind, Indexer, Position, Space, Value};

use crate::brute_force::{Census, Classes};
use crate::random_model::{Case, Query, Rng, Row};

/// How many positions get the checks that cost a whole group's work each.
const SPOT_CHECKS: usize = 40;

/// Batches take every position, and single calls about this many.
const SINGLE_CALLS: usize = 100;

fn stride(positions: usize) -> usize {
    positions / SINGLE_CALLS + 1
}

/// A space beside what brute force says of it.
pub struct Trial<'a> {
    case: &'a Case,
    census: &'a Census,
    classes: &'a Classes,
    space: &'a Space,
    /// The position at each index.
    listed: Vec<Position>,
    /// The index that each member of the census should have.
    indices: Vec<u64>,
}

/// Tries an indexer's four calls for one form of position, with one type of number.
macro_rules! check_indexer {
    ($trial:ident, $indexer:ident, $number:ty, $encode:expr, $width:expr,
     $rank:ident, $unrank:ident, $rank_batch:ident, $unrank_batch:ident) => {{
        let form = concat!(stringify!($rank), " with ", stringify!($number));
        let encode = |row: &[i64]| -> Option<Vec<$number>> {
            $encode(row)?.into_iter().map(|number| number.try_into().ok()).collect()
        };
        let members: Option<Vec<_>> = $trial.census.members.iter().map(|row| encode(row)).collect();
        if let Some(members) = members {
            let mut indices = vec![u64::MAX; members.len()];
            $indexer.$rank_batch(&members.concat(), &mut indices).expect(form);
            assert!(indices == $trial.indices, "{form}: a batch ranks wrongly");
            // The buffers start dirty, as reused ones are.
            let mut batch: Vec<$number> = vec![7; members.len() * $width];
            $indexer.$unrank_batch(&indices, &mut batch).expect(form);
            let mut single: Vec<$number> = vec![7; $width];
            for (i, (member, &index)) in
                members.iter().zip(&indices).enumerate().step_by(stride(members.len()))
            {
                let expected = encode($trial.listed[index as usize].row()).unwrap();
                assert_eq!($indexer.$rank(member), Ok(index), "{form}: {member:?}");
                $indexer.$unrank(index, &mut single).expect(form);
                assert_eq!(single, expected, "{form}: unrank {index}");
                assert_eq!(batch[i * $width..][..$width], expected, "{form}: batch unrank {index}");
            }
            let beyond = $indexer.$unrank($indexer.count(), &mut single);
            assert_eq!(beyond.map_err(|e| e.kind()), Err(ErrorKind::Index), "{form}");

            // Those at the end of the list are the near misses.
            let strangers = $trial.census.strangers.iter().rev().take(SINGLE_CALLS);
            for (i, stranger) in strangers.filter_map(|row| encode(row)).enumerate() {
                let refusal = $indexer.$rank(&stranger).map_err(|e| e.kind());
                assert_eq!(refusal, Err(ErrorKind::Position), "{form}: {stranger:?}");
                let before = i.min(members.len()) % 37;
                let after = &members[..members.len().min(20)];
                let batch = [members[..before].concat(), stranger, after.concat()].concat();
                let mut indices = vec![u64::MAX; before + 1 + after.len()];
                let refusal = $indexer.$rank_batch(&batch, &mut indices).map_err(|e| e.item());
                assert_eq!(refusal, Err(Some(before)), "{form}: {batch:?}");
                assert_eq!(indices[..before], $trial.indices[..before], "{form}");
            }
        }
    }};
}

impl<'a> Trial<'a> {
    /// Checks that the space lists one position of each class, and nothing else.
    pub fn new(case: &'a Case, census: &'a Census, classes: &'a Classes, space: &'a Space) -> Self {
        let count = classes.sizes.len();
        assert_eq!(space.count().unwrap(), count.into(), "count");
        let listed: Vec<_> = space.list(..).unwrap().take(count + 1).collect();
        let mut index_of_class = vec![None; count];
        for (index, position) in listed.iter().enumerate() {
            let row = position.row();
            let member = census.number(row).unwrap_or_else(|| panic!("{row:?} is listed, wrongly"));
            let earlier = index_of_class[classes.class_of[member]].replace(index as u64);
            assert_eq!(earlier, None, "the class of {row:?} is listed again at {index}");
        }
        assert_eq!(listed.len(), count, "the length of the list");
        let indices = classes.class_of.iter().map(|&c| index_of_class[c].unwrap()).collect();
        Trial { case, census, classes, space, listed, indices }
    }

    /// Runs every check, and gives the rows in index order.
    pub fn run(&self, rng: &mut Rng) -> Vec<Row> {
        self.unranks();
        self.ranks();
        self.refuses_strangers();
        self.lists_from_the_middle(rng);
        self.counts_by();
        self.samples(rng);
        self.finds_representatives(rng);
        self.indexes(&self.space.indexer().unwrap(), rng);
        self.listed.iter().map(|position| position.row().to_vec()).collect()
    }

    fn unranks(&self) {
        let indices: Vec<BigUint> = (0..self.listed.len()).map(BigUint::from).collect();
        for (index, listed) in indices.iter().zip(&self.listed).step_by(stride(indices.len())) {
            assert_eq!(
                self.space.unrank(index.clone()).unwrap().row(),
                listed.row(),
                "unrank {index}"
            );
        }
        let mut positions = self.listed.iter().rev().take(3).cloned().collect();
        self.space.unrank_many(&indices, &mut positions).unwrap();
        assert!(positions == self.listed, "unrank_many differs from list");
        assert_eq!(self.space.unrank(indices.len()).unwrap_err().kind(), ErrorKind::Index);
    }

    fn ranks(&self) {
        let positions: Vec<_> =
            self.census.members.iter().map(|row| self.space.position(row).unwrap()).collect();
        let expected: Vec<BigUint> = self.indices.iter().map(|&index| index.into()).collect();
        for (position, index) in positions.iter().zip(&expected).step_by(stride(positions.len())) {
            assert_eq!(self.space.rank(position).as_ref(), Ok(index), "rank {:?}", position.row());
        }
        let mut indices = Vec::new();
        self.space.rank_many(&positions, &mut indices).unwrap();
        assert!(indices == expected, "rank_many differs from rank");
    }

    fn refuses_strangers(&self) {
        let (strangers, indexer) = (&self.census.strangers, self.space.indexer().unwrap());
        for row in strangers {
            assert_eq!(indexer.find(row), Ok(None), "find {row:?}");
        }
        for row in strangers.iter().step_by(stride(strangers.len())) {
            let Ok(position) = self.space.position(row) else { continue };
            let refusal = self.space.rank(&position).map_err(|e| (e.kind(), e.rule().is_some()));
            assert_eq!(refusal, Err((ErrorKind::Position, true)), "rank {row:?}");
        }
    }

    fn lists_from_the_middle(&self, rng: &mut Rng) {
        for _ in 0..4 {
            let start = rng.below(self.listed.len() + 1);
            let end = self.listed.len().min(start + rng.below(100));
            let part = self.space.list(BigUint::from(start)..BigUint::from(end)).unwrap();
            assert!(part.eq(self.listed[start..end].iter().cloned()), "list {start}..{end}");
        }
    }

    pub fn counts_by(&self) {
        let texts: Vec<_> = self.case.queries.iter().map(Query::text).collect();
        let mut counted = self.space.count_by(&texts).map_err(|error| error.kind());
        if let Ok(rows) = &mut counted
            && rows.iter().flat_map(|row| &row.0).any(|value| matches!(value, Value::Name(_)))
        {
            rows.sort();
        }
        let expected = self.census.count_by(self.classes).ok_or(ErrorKind::Symmetry);
        assert_eq!(counted, expected, "count by {texts:?}");
    }

    fn samples(&self, rng: &mut Rng) {
        let seed = rng.below(1000) as u64;
        if self.listed.is_empty() {
            assert_eq!(self.space.sample(1, seed).unwrap_err().kind(), ErrorKind::Index);
            return;
        }
        let samples = self.space.sample(SPOT_CHECKS, seed).unwrap();
        assert_eq!(samples.len(), SPOT_CHECKS);
        for sample in &samples {
            let member = self.census.number(sample.row()).expect("a sample in the space");
            let representative = &self.listed[self.indices[member] as usize];
            assert_eq!(sample.row(), representative.row(), "a sample is a representative");
        }
        assert_eq!(self.space.sampler(seed).unwrap().get(17).unwrap().row(), samples[17].row());
    }

    fn finds_representatives(&self, rng: &mut Rng) {
        let group = &self.classes.group;
        assert_eq!(self.space.symmetries().len(), group.len().max(1), "the order of the group");
        for row in rng.some(&self.census.members, SPOT_CHECKS) {
            let member = self.census.number(&row).unwrap();
            let position = self.space.position(&row).unwrap();
            let found = self.space.canonical(&position).unwrap();
            let representative = self.listed[self.indices[member] as usize].row();
            assert_eq!(found.position.row(), representative, "canonical {row:?}");
            let there = found.symmetry.apply(&position).unwrap();
            assert_eq!(there.row(), representative, "the way from {row:?}");
            let back = found.symmetry.inverse().apply(&found.position).unwrap();
            assert_eq!(back.row(), row, "the way back");
            let size = self.classes.sizes[self.classes.class_of[member]];
            assert_eq!(found.class_size, size, "the size of the class of {row:?}");

            let images =
                self.space.symmetries().map(|g| g.apply(&position).unwrap().row().to_vec());
            let expected = group.iter().map(|map| map.apply(&row).unwrap()).chain([row.clone()]);
            assert_eq!(
                images.collect::<BTreeSet<_>>(),
                expected.collect(),
                "the images of {row:?}"
            );
        }
    }

    fn indexes(&self, indexer: &Indexer, rng: &mut Rng) {
        let (width, bitboards) = (self.space.schema().width(), &self.case.bitboards);
        assert_eq!(indexer.count(), self.listed.len() as u64, "the indexer's count");
        assert_eq!((indexer.width(), indexer.words()), (width, bitboards.words), "width and words");
        assert_eq!(indexer.word_names().len(), bitboards.words, "the names of the words");
        let as_row = |row: &[i64]| Some(row.iter().map(|&n| i128::from(n)).collect::<Vec<_>>());
        macro_rules! rows {
            ($number:ty) => {
                check_indexer!(
                    self,
                    indexer,
                    $number,
                    as_row,
                    width,
                    rank,
                    unrank,
                    rank_batch,
                    unrank_batch
                )
            };
        }
        macro_rules! words {
            ($word:ty) => {
                check_indexer!(
                    self,
                    indexer,
                    $word,
                    |row| bitboards.encode(row),
                    bitboards.words,
                    rank_bitboards,
                    unrank_bitboards,
                    rank_bitboards_batch,
                    unrank_bitboards_batch
                )
            };
        }
        let has_integer_var = self.case.recipe.to_string().contains("min = ");
        match rng.below(3) {
            0 if !has_integer_var => rows!(u8),
            1 => rows!(i16),
            _ => rows!(i64),
        }
        match bitboards.bits().max(rng.pick(&[16, 16, 32, 64, 128])) {
            ..=16 => words!(u16),
            17..=32 => words!(u32),
            33..=64 => words!(u64),
            _ => words!(u128),
        }
    }
}
