//! Plain search, for a problem with few arrangements that no model can hold: one with thousands of
//! squares or kinds, or with constraints nested hundreds deep.

use super::numbered::Numbered;

/// Bounds the time and, at a row entry for each step, the memory.
const MAX_STEPS: usize = 1 << 26;

/// The arrangements in order and end to end, or `None` if finding them takes too many steps.
pub(super) fn arrangements(problem: &Numbered) -> Option<Vec<i64>> {
    let fixed = problem.rule.fixed_counts();
    let kinds = problem.kinds as i64;
    let mut stock: Vec<_> = (0..=kinds).map(|k| *fixed.get(&k).unwrap_or(&usize::MAX)).collect();
    let (mut found, mut row) = (Vec::new(), Vec::new());
    let mut steps = 0;
    let mut kind = 1;
    while steps < MAX_STEPS {
        steps += 1;
        if row.len() == problem.squares {
            steps += row.len();
            if problem.rule.evaluate(&row, &problem.colors) {
                found.extend(&row);
            }
        } else if kind <= kinds {
            if stock[kind as usize] == 0 {
                kind += 1;
            } else {
                stock[kind as usize] -= 1;
                row.push(std::mem::replace(&mut kind, 1));
            }
            continue;
        }
        let Some(last) = row.pop() else { return Some(found) };
        stock[last as usize] += 1;
        kind = last + 1;
    }
    None
}
