//! What the generator knows about a game's rows: which are worth judging, how a symmetry moves
//! them, and how they look as bitboards.

use std::collections::{BTreeSet, HashMap};

use enumera::Column;

use super::board::members;
use super::game::{Game, Quota};
use super::group::Renaming;
use super::material::Values;

pub type Row = Vec<i64>;

/// Every row that keeps to each piece's places and to the upper end of each amount.
#[derive(Default)]
pub struct Candidates {
    pub rows: Vec<Row>,
    /// Those that reach the lower ends too: the space before any rule.
    pub stocked: Vec<Row>,
}

struct Search<'a> {
    game: &'a Game,
    columns: &'a [Column],
    quotas: Vec<Quota>,
    used: Vec<i64>,
    budget: usize,
    row: Row,
    found: Candidates,
}

impl Candidates {
    /// `None` if there are more than `budget`.
    pub fn of(game: &Game, columns: &[Column], budget: usize) -> Option<Candidates> {
        let quotas = game.quotas();
        let (used, found) = (vec![0; quotas.len()], Candidates::default());
        let mut search = Search { game, columns, quotas, used, budget, row: Row::new(), found };
        search.extend()?;
        Some(search.found)
    }
}

impl Search<'_> {
    fn extend(&mut self) -> Option<()> {
        let Some(&column) = self.columns.get(self.row.len()) else {
            if self.quotas.iter().zip(&self.used).all(|(quota, &used)| used >= quota.amount.0) {
                self.found.stocked.push(self.row.clone());
            }
            self.found.rows.push(self.row.clone());
            return (self.found.rows.len() <= self.budget).then_some(());
        };
        let Game { material, pieces, .. } = self.game;
        match column {
            Column::Cell(cell) => {
                self.choose(0)?;
                for piece in (0..pieces.len()).filter(|&piece| pieces[piece].on >> cell & 1 == 1) {
                    if self.put(piece, cell, 1) {
                        self.choose(piece as i64 + 1)?;
                    }
                    self.put(piece, cell, -1);
                }
            }
            Column::Count { pile, piece } => {
                let place = material.board.cells.len() + pile;
                self.choose(0)?;
                let mut count = 1;
                while self.put(piece, place, 1) {
                    self.choose(count)?;
                    count += 1;
                }
                self.put(piece, place, -count);
            }
            Column::Var(var) => {
                let (low, high) = match material.each_var().nth(var).expect("a var").1 {
                    &Values::Range(range) => range,
                    named => (0, material.value_names(named).len() as i64 - 1),
                };
                (low..=high).try_for_each(|value| self.choose(value))?;
            }
            _ => unreachable!("an unknown sort of column"),
        }
        Some(())
    }

    fn choose(&mut self, value: i64) -> Option<()> {
        self.row.push(value);
        self.extend()?;
        self.row.pop().map(drop)
    }

    /// Adds `n` of a piece to a place, and says whether no quota is exceeded.
    fn put(&mut self, piece: usize, place: usize, n: i64) -> bool {
        let mut fits = true;
        for (quota, used) in self.quotas.iter().zip(&mut self.used) {
            if quota.places >> place & 1 == 1 && quota.pieces.contains(&piece) {
                *used += n;
                fits &= *used <= quota.amount.1;
            }
        }
        fits
    }
}

/// A renaming as it acts on rows: for each column, where it goes and what its values become.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RowMap {
    /// `None` for the count of a piece whose image may not enter the pile's image.
    targets: Vec<Option<usize>>,
    /// Empty where the value stays.
    values: Vec<Vec<usize>>,
    /// Tells apart renamings that differ only in pieces that no column can hold.
    pieces: Vec<usize>,
    places: Vec<usize>,
}

impl RowMap {
    /// The different maps that these renamings make.
    pub fn all(game: &Game, columns: &[Column], group: &[Renaming]) -> Vec<RowMap> {
        let maps: BTreeSet<_> = group.iter().map(|g| RowMap::new(game, columns, g)).collect();
        maps.into_iter().collect()
    }

    fn new(game: &Game, columns: &[Column], renaming: &Renaming) -> RowMap {
        let material = &game.material;
        let cells = material.board.cells.len();
        let places = renaming.numbers(&game.places, &game.places);
        let pieces = game.piece_images(renaming);
        let (var_names, var_values): (Vec<_>, Vec<_>) =
            material.each_var().map(|(name, v)| (name.clone(), material.value_names(v))).unzip();
        let vars = renaming.numbers(&var_names, &var_names);
        let image = |&column: &Column| {
            let (target, values) = match column {
                Column::Cell(cell) => {
                    let occupants = [0].into_iter().chain(pieces.iter().map(|piece| piece + 1));
                    (Column::Cell(places[cell]), occupants.collect())
                }
                Column::Count { pile, piece } => {
                    let pile = places[cells + pile] - cells;
                    (Column::Count { pile, piece: pieces[piece] }, Vec::new())
                }
                Column::Var(var) => (
                    Column::Var(vars[var]),
                    renaming.numbers(var_values[var], var_values[vars[var]]),
                ),
                _ => unreachable!("an unknown sort of column"),
            };
            (columns.iter().position(|&other| other == target), values)
        };
        let (targets, values) = columns.iter().map(image).unzip();
        RowMap { targets, values, pieces, places }
    }

    /// `None` if no row can express the image.
    pub fn apply(&self, row: &[i64]) -> Option<Row> {
        let mut image = vec![0; row.len()];
        for ((&value, target), values) in row.iter().zip(&self.targets).zip(&self.values) {
            let value = if values.is_empty() { value } else { values[value as usize] as i64 };
            if value != 0 {
                image[(*target)?] = value;
            }
        }
        Some(image)
    }
}

/// The words that `Indexer` documents, worked out from the game.
pub struct Bitboards {
    pub words: usize,
    columns: Vec<Encoding>,
    word_of_piece: HashMap<usize, usize>,
}

enum Encoding {
    Cell(usize),
    Card { word: usize, bit: usize },
    Number { word: usize, least: i64 },
}

impl Bitboards {
    pub fn of(game: &Game, columns: &[Column]) -> Bitboards {
        let Game { material, pieces, .. } = game;
        let quotas = game.quotas();
        let is_single = |piece: &usize| {
            let supplies = quotas.iter().filter(|quota| quota.places.count_ones() > 1);
            supplies.filter(|quota| quota.pieces.contains(piece)).any(|quota| quota.amount.1 == 1)
        };
        let (standing, in_piles): (Vec<_>, Vec<_>) =
            (0..pieces.len()).partition(|&piece| pieces[piece].on & material.board.all() != 0);
        let cards: Vec<_> = in_piles.into_iter().filter(is_single).collect();
        let card_places = cards.iter().fold(0, |set, &card| set | pieces[card].on);
        let card_piles: Vec<_> = members(card_places >> material.board.cells.len()).collect();

        let mut words = standing.len() + card_piles.len();
        let mut number = |least| {
            words += 1;
            Encoding::Number { word: words - 1, least }
        };
        let encode = |&column: &Column| match column {
            Column::Cell(cell) => Encoding::Cell(cell),
            Column::Count { pile, piece } => match cards.binary_search(&piece) {
                Ok(bit) => {
                    let word = standing.len() + card_piles.binary_search(&pile).expect("a pile");
                    Encoding::Card { word, bit }
                }
                Err(_) => number(0),
            },
            Column::Var(var) => match material.each_var().nth(var).expect("a var").1 {
                &Values::Range((least, _)) => number(least),
                _ => number(0),
            },
            _ => unreachable!("an unknown sort of column"),
        };
        let columns = columns.iter().map(encode).collect();
        Bitboards { words, columns, word_of_piece: standing.into_iter().zip(0..).collect() }
    }

    /// `None` if the words cannot express the row.
    pub fn encode(&self, row: &[i64]) -> Option<Vec<u128>> {
        let mut words = vec![0; self.words];
        for (&value, encoding) in row.iter().zip(&self.columns) {
            match (encoding, value) {
                (Encoding::Cell(_) | Encoding::Card { .. }, 0) => {}
                (Encoding::Cell(cell), _) => {
                    words[*self.word_of_piece.get(&(value as usize - 1))?] |= 1 << cell;
                }
                (&Encoding::Card { word, bit }, 1) => words[word] |= 1 << bit,
                (Encoding::Card { .. }, _) => return None,
                (&Encoding::Number { word, least }, _) => {
                    words[word] = u128::try_from(value - least).ok()?;
                }
            }
        }
        Some(words)
    }

    /// How many bits a word needs for the cells and the cards.
    pub fn bits(&self) -> u32 {
        let bits = |encoding: &Encoding| match *encoding {
            Encoding::Cell(bit) | Encoding::Card { bit, .. } => bit as u32 + 1,
            Encoding::Number { .. } => 0,
        };
        self.columns.iter().map(bits).max().unwrap_or(0)
    }
}
