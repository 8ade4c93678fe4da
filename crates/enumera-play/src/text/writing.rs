//! The text of each move: its cells, and more words only where another move has the same.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::words::{MoveWords, Word};
use crate::model::schema::Schema;
use crate::moves::interpreter::MoveInterpreter;

/// A different text for each of the legal moves of one position.
pub fn texts(interpreter: &MoveInterpreter, moves: &[MoveWords]) -> Vec<String> {
    let mut texts = Vec::from_iter(
        needed_words(moves).iter().zip(moves).map(|(words, made)| spell(interpreter, made, words)),
    );
    // Moves that differ only in their chances or points have the same words.
    let mut repeats = FxHashMap::<String, usize>::default();
    for text in &mut texts {
        let count = repeats.entry(text.clone()).or_default();
        *count += 1;
        if *count > 1 {
            *text += &format!("#{count}");
        }
    }
    texts
}

/// Splits the moves with equal cells by their next word, again and again, as a trie does.
fn needed_words(moves: &[MoveWords]) -> Vec<Vec<Word>> {
    let (mut needed, mut used) = (vec![Vec::new(); moves.len()], vec![0; moves.len()]);
    let mut by_cells = BTreeMap::<_, Vec<usize>>::new();
    for (number, made) in moves.iter().enumerate() {
        // A move with no cell is called by its entry.
        let entry = made.more.first().filter(|_| made.to.is_none());
        needed[number].extend(entry);
        by_cells.entry((made.from, made.to, entry)).or_default().push(number);
    }
    let mut groups = Vec::from_iter(by_cells.into_values());
    while let Some(group) = groups.pop() {
        let kinds = group.iter().filter_map(|&it| Some(moves[it].more.get(used[it])?.kind()));
        let Some(kind) = kinds.min().filter(|_| group.len() > 1) else { continue };
        let mut by_word = BTreeMap::<_, Vec<usize>>::new();
        for number in group {
            let word = moves[number].more.get(used[number]).filter(|word| word.kind() == kind);
            used[number] += usize::from(word.is_some());
            by_word.entry(word.copied()).or_default().push(number);
        }
        let tells = by_word.len() > 1;
        for (word, group) in by_word {
            group.iter().for_each(|&number| needed[number].extend(word.filter(|_| tells)));
            groups.push(group);
        }
    }
    needed
}

fn spell(interpreter: &MoveInterpreter, made: &MoveWords, words: &[Word]) -> String {
    let schema = &*interpreter.definition.schema;
    let cells =
        Vec::from_iter(made.from.into_iter().chain(made.to).map(|cell| &*schema.cells[cell]));
    // `a1` and `b2` can be told apart with nothing between them, but other names may not.
    let is_square =
        |cell: &&str| cell.starts_with(char::is_alphabetic) && cell.ends_with(char::is_numeric);
    let joint = if cells.iter().all(is_square) { "" } else { "-" };
    let mut core = cells.join(joint);
    let (mut before, mut after) = (Vec::new(), Vec::new());
    for &word in words {
        let symbol = |piece: usize| {
            schema.pieces[piece].symbol.as_deref().filter(|_| has_own_symbol(schema, piece))
        };
        match word {
            Word::Arrival(piece) => match (symbol(piece), made.from) {
                (Some(symbol), None) => core = format!("{symbol}@{core}"),
                (Some(symbol), Some(_)) if symbol.starts_with('+') => core.push('+'),
                (Some(symbol), Some(_))
                    if joint.is_empty() && symbol.starts_with(char::is_alphabetic) =>
                {
                    core += &symbol.trim_end_matches('~').to_lowercase()
                }
                _ => before.push(schema.pieces[piece].kind.clone()),
            },
            Word::Cell(_) | Word::Var(..) => after.push(name(interpreter, word)),
            _ => before.push(name(interpreter, word)),
        }
    }
    before.extend((!core.is_empty()).then_some(core));
    [before, after].concat().join(",")
}

/// Whether a symbol is short and plain enough to stand beside a cell.
fn has_own_symbol(schema: &Schema, piece: usize) -> bool {
    let symbol = schema.pieces[piece].symbol.as_deref().unwrap_or_default();
    let letters = symbol.trim_start_matches('+').trim_end_matches('~');
    !letters.is_empty() && letters.chars().all(char::is_alphanumeric)
}

pub(super) fn name(interpreter: &MoveInterpreter, word: Word) -> String {
    let schema = &*interpreter.definition.schema;
    let piece_name = |piece: usize| match &schema.pieces[piece] {
        card if card.card.is_some() => card.symbol.clone().unwrap_or_else(|| card.name.clone()),
        piece => piece.kind.clone(),
    };
    match word {
        Word::Arrival(piece) | Word::Stocked(piece) => piece_name(piece),
        Word::Entry(entry) => interpreter.game().entries[entry].name.clone(),
        Word::Pile(pile) => schema.piles[pile].clone(),
        Word::Amount(None, amount) => amount.to_string(),
        Word::Amount(Some(piece), amount) => format!("{amount}*{}", piece_name(piece)),
        Word::Cell(cell) => schema.cells[cell].clone(),
        Word::Var(var, value) => {
            let named = schema.var_values(var).and_then(|names| names.get(value as usize).cloned());
            format!("{}={}", schema.vars[var].name, named.unwrap_or_else(|| value.to_string()))
        }
    }
}
