//! Merges states that differ only in the names of pieces that the rules treat alike.
//!
//! If two pieces may stand on the same cells, then swapping them on all the undecided cells maps the
//! completions of a state one to one onto those of the state with the two swapped in its rules. So a
//! count may rename any state in any such way. Each piece gets a signature, of how the state's rules
//! read it, and the pieces are sorted by that. A poor signature would merge less, but not wrongly.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::diagram::hashing::{shape_of, stir};
use crate::diagram::rules::Transitions;
use crate::problem::{
    Formula, FormulaNode, Int, SiteKind, SiteProblem, TallyId, TallyParts, WeightsId,
};

/// Two values. The same one twice renames nothing, but gives each tally its stand-in.
type Swap = (u32, u32);
const NO_SWAP: Swap = (0, 0);
/// In place of a letter's image: not yet worked out, or the problem has no tally for it.
const UNKNOWN: u32 = u32::MAX;
const NO_IMAGE: u32 = u32::MAX - 1;

/// Holds for one stage of a route that has only site steps.
pub(super) struct Renamer<'a, 'b> {
    problem: &'b SiteProblem,
    rules: &'a mut Transitions<'b>,
    /// Sets of cell values, of which each site allows all or none.
    classes: &'a [Vec<u32>],
    /// The values of the classes in turn.
    values: Vec<u32>,
    weights: FxHashMap<&'b [Int], WeightsId>,
    /// By what a tally weighs on the undecided sites.
    first_with: FxHashMap<TallyParts, TallyId>,
    formulas: FxHashMap<(Formula, Swap), Option<Formula>>,
    bundles: FxHashMap<(u32, Swap), Option<u32>>,
    /// For formulas and for weights, a hash for each of `values`.
    signatures: FxHashMap<Formula, Box<[u64]>>,
    weight_signatures: FxHashMap<WeightsId, Box<[u64]>>,
    /// The residuals that states have are numbered as *letters*, each with its signature and, for
    /// each pair of places in `values`, its image.
    letters: IndexSet<Formula, FxBuildHasher>,
    letter_signatures: Vec<u64>,
    images: Vec<Vec<u32>>,
    /// For each formula, the letter of its stand-in.
    stand_ins: Vec<u32>,
    /// The letters of the state at hand, and room for the next ones.
    word: [Vec<u32>; 2],
    /// The parts of tallies and formulas that it has read.
    pub work: usize,
}

impl<'a, 'b> Renamer<'a, 'b> {
    pub fn new(
        problem: &'b SiteProblem,
        rules: &'a mut Transitions<'b>,
        classes: &'a [Vec<u32>],
    ) -> Self {
        let (tallies, values) = (&problem.tallies, classes.concat());
        let (mut shared, mut first_with) = (FxHashMap::default(), FxHashMap::default());
        let mut work = 0;
        for tally in tallies.ids() {
            let open =
                tallies.parts_on(tally, |site| rules.residuals.undecided.values(site).is_some());
            shared.extend(open.iter().map(|part| (part.1, ())));
            work += tallies.parts(tally).len();
            first_with.entry(open).or_insert(tally);
        }
        let (formulas, bundles, signatures, weight_signatures) = Default::default();
        let (letters, letter_signatures, word) = Default::default();
        Self {
            problem,
            stand_ins: vec![UNKNOWN; rules.residuals.formulas.len()],
            rules,
            classes,
            images: vec![Vec::new(); values.len().pow(2)],
            values,
            weights: shared.into_keys().map(|id| (tallies.shared_weights(id), id)).collect(),
            first_with,
            formulas,
            bundles,
            signatures,
            weight_signatures,
            letters,
            letter_signatures,
            word,
            work,
        }
    }

    pub fn bytes(&self) -> usize {
        let values = self.values.len();
        self.rules.bytes()
            + 24 * (self.formulas.capacity() + self.bundles.capacity())
            + (48 + 8 * values) * self.signatures.len()
            + (24 + 8 * values + 2 * values * values) * self.letters.len()
    }

    /// Writes a state, which is a bundle and residuals, renamed as far as the problem has tallies.
    pub fn sort(&mut self, state: &[u32], sorted: &mut Vec<u32>) {
        let [mut word, mut spare] = std::mem::take(&mut self.word);
        word.clear();
        word.extend(state[1..].iter().map(|&residual| self.stand_in(Formula(residual))));
        let mut bundle = self.bundle(state[0], NO_SWAP).unwrap_or(state[0]);
        let mut sums = smallvec::SmallVec::<[u64; 32]>::from_elem(0, self.values.len());
        let sums = &mut sums[..];
        for &letter in &word {
            let own = &self.letter_signatures[letter as usize * sums.len()..];
            sums.iter_mut().zip(own).for_each(|(sum, own)| *sum = sum.wrapping_add(*own));
        }
        let mut end = 0;
        for class in self.classes {
            end += class.len();
            for place in end - class.len()..end {
                let least = (place..end).min_by_key(|&nth| sums[nth]).unwrap_or(place);
                if least == place {
                    continue;
                }
                spare.clear();
                spare.extend(word.iter().map(|&letter| self.image(letter, place, least)));
                // All of a state is renamed, or nothing.
                if !spare.contains(&NO_IMAGE)
                    && let Some(renamed) =
                        self.bundle(bundle, (self.values[place], self.values[least]))
                {
                    bundle = renamed;
                    std::mem::swap(&mut word, &mut spare);
                    sums.swap(place, least);
                }
            }
        }
        word.iter_mut().for_each(|letter| *letter = self.letters[*letter as usize].0);
        word.sort_unstable();
        word.dedup();
        sorted.clear();
        sorted.push(bundle);
        sorted.extend_from_slice(&word);
        self.word = [word, spare];
    }

    #[inline]
    fn stand_in(&mut self, residual: Formula) -> u32 {
        if self.stand_ins[residual.index()] == UNKNOWN {
            let stand_in = self.formula(residual, NO_SWAP).unwrap_or(residual);
            self.stand_ins[residual.index()] = self.letter(stand_in);
        }
        self.stand_ins[residual.index()]
    }

    #[inline]
    fn image(&mut self, letter: u32, a: usize, b: usize) -> u32 {
        let (pair, letter) = (a * self.values.len() + b, letter as usize);
        if let Some(&known) = self.images[pair].get(letter).filter(|&&it| it != UNKNOWN) {
            return known;
        }
        let renamed = self.formula(self.letters[letter], (self.values[a], self.values[b]));
        let image = renamed.map_or(NO_IMAGE, |renamed| self.letter(renamed));
        self.images[pair].resize(self.letters.len(), UNKNOWN);
        self.images[pair][letter] = image;
        image
    }

    fn letter(&mut self, residual: Formula) -> u32 {
        let (letter, is_new) = self.letters.insert_full(residual);
        if is_new {
            let signature = self.signature(residual).to_vec();
            self.letter_signatures.extend(signature);
        }
        letter as u32
    }

    fn bundle(&mut self, bundle: u32, swap: Swap) -> Option<u32> {
        if let Some(&known) = self.bundles.get(&(bundle, swap)) {
            return known;
        }
        let rules: Vec<_> = self.rules.residuals_of(bundle, &[]).collect();
        let rules: Option<Vec<_>> = rules.into_iter().map(|it| self.formula(it, swap)).collect();
        let renamed = rules.map(|rules| self.rules.bundle_of(rules));
        self.bundles.insert((bundle, swap), renamed);
        renamed
    }

    #[inline]
    fn formula(&mut self, formula: Formula, swap: Swap) -> Option<Formula> {
        match self.formulas.get(&(formula, swap)) {
            Some(&known) => known,
            None => {
                let renamed = self.new_formula(formula, swap);
                if let Some(renamed) = renamed {
                    self.rules.inherit(formula, renamed);
                }
                self.formulas.insert((formula, swap), renamed);
                renamed
            }
        }
    }

    fn new_formula(&mut self, formula: Formula, (a, b): Swap) -> Option<Formula> {
        let node = self.rules.residuals.formulas[formula].clone();
        self.work += 16;
        let FormulaNode::Tally(tally) = node else {
            let parts: Option<Vec<_>> = node.parts().map(|it| self.formula(it, (a, b))).collect();
            return Some(self.rules.residuals.formulas.rebuild(&node, &parts?));
        };
        let (mut parts, mut last) = (self.open_parts(tally), None);
        for (_, shared) in parts.iter_mut().filter(|part| self.is_cell(part.0)) {
            if last.is_none_or(|(old, _)| old != *shared) {
                let mut weights = self.problem.tallies.shared_weights(*shared).to_vec();
                weights.swap(a as usize, b as usize);
                last = Some((*shared, *self.weights.get(&weights[..])?));
            }
            *shared = last?.1;
        }
        let other = *self.first_with.get(&parts)?;
        Some(self.rules.residuals.formulas.add(FormulaNode::Tally(other)))
    }

    fn open_parts(&mut self, tally: TallyId) -> TallyParts {
        self.work += self.problem.tallies.parts(tally).len();
        let undecided = &self.rules.residuals.undecided;
        self.problem.tallies.parts_on(tally, |site| undecided.values(site).is_some())
    }

    fn is_cell(&self, site: usize) -> bool {
        self.problem.sites[site].kind == SiteKind::Cell
    }

    fn signature(&mut self, formula: Formula) -> &[u64] {
        if !self.signatures.contains_key(&formula) {
            let node = self.rules.residuals.formulas[formula].clone();
            let mut hashes = vec![0u64; self.values.len()];
            if let FormulaNode::Tally(tally) = node {
                for (site, shared) in self.open_parts(tally) {
                    let is_cell = self.is_cell(site);
                    for (hash, &own) in hashes.iter_mut().zip(self.weight_signature(shared)) {
                        *hash = hash.wrapping_add(stir((site, if is_cell { own } else { 0 })));
                    }
                }
            } else {
                let parts = Vec::from_iter(node.parts().map(|part| self.signature(part).to_vec()));
                for (nth, hash) in hashes.iter_mut().enumerate() {
                    *hash = shape_of(&node, parts.iter().map(|part| part[nth]));
                }
            }
            self.signatures.insert(formula, hashes.into());
        }
        &self.signatures[&formula]
    }

    /// Hashes of some weights in which the values of a class are nameless, but for each in turn.
    fn weight_signature(&mut self, shared: WeightsId) -> &[u64] {
        self.weight_signatures.entry(shared).or_insert_with(|| {
            let weights = self.problem.tallies.shared_weights(shared);
            let class = |value: u32| self.classes.iter().find(|class| class.contains(&value));
            let name = |value: u32| class(value).map_or(value, |class| class[0]);
            let nameless = weights.iter().zip(0..).map(|(weight, it)| stir((weight, name(it))));
            let nameless = nameless.fold(0, u64::wrapping_add);
            self.values.iter().map(|&it| stir((nameless, weights.get(it as usize)))).collect()
        })
    }
}
