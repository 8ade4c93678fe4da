//! Solvers written for one dice game each, on one thread.

/// The first player's chance at Pig. Scores only rise, so each two scores are settled together, by
/// sweeps over both pots until nothing changes by 1e-13.
pub fn pig(goal: usize) -> f64 {
    // With an empty pot, by the mover's score and the other's.
    let mut starts = vec![0.5; goal * goal];
    let mut pots = vec![1.0; goal + 6];
    let mut sweep = |starts: &mut [f64], mine: usize, theirs: usize| {
        let (room, busted) = (goal - mine, 1.0 - starts[theirs * goal + mine]);
        pots[room..room + 6].fill(1.0);
        for pot in (0..room).rev() {
            let roll = (busted + pots[pot + 2..pot + 7].iter().sum::<f64>()) / 6.0;
            pots[pot] =
                if pot == 0 { roll } else { roll.max(1.0 - starts[theirs * goal + mine + pot]) };
        }
        (std::mem::replace(&mut starts[mine * goal + theirs], pots[0]) - pots[0]).abs()
    };
    for high in (0..goal).rev() {
        for low in (0..=high).rev() {
            while sweep(&mut starts, high, low).max(sweep(&mut starts, low, high)) > 1e-13 {}
        }
    }
    starts[0]
}

type Dice = [u8; 6];

fn worth(dice: Dice) -> [f64; 13] {
    let (pips, most) = (
        (0..6).map(|face| (face + 1) * dice[usize::from(face)]).sum::<u8>(),
        dice.into_iter().max(),
    );
    let has_run = |length: usize| dice.windows(length).any(|run| !run.contains(&0));
    let lower = [
        (most >= Some(3), pips),
        (most >= Some(4), pips),
        (dice.contains(&2) && dice.contains(&3), 25),
        (has_run(4), 30),
        (has_run(5), 40),
        (most == Some(5), 50),
        (true, pips),
    ];
    std::array::from_fn(|slot| match slot.checked_sub(6) {
        None => f64::from((slot as u8 + 1) * dice[slot]),
        Some(slot) => f64::from(u8::from(lower[slot].0) * lower[slot].1),
    })
}

/// The mean score of Yahtzee with no bonus. Dice are added and taken away one at a time, so a throw
/// and a choice of what to keep each cost six steps for each handful.
pub fn yahtzee() -> f64 {
    let size = |dice: &Dice| dice.iter().sum::<u8>();
    let all = (0..6u32.pow(6))
        .map(|code| std::array::from_fn(|face| (code / 6u32.pow(face as u32) % 6) as u8));
    let mut handfuls = Vec::from_iter(all.filter(|dice| size(dice) <= 5));
    handfuls.sort_by_key(size);
    let partial = handfuls.partition_point(|dice| size(dice) < 5);
    let changed = |dice: &Dice, change: i8| -> [u16; 6] {
        std::array::from_fn(|face| {
            let mut other = *dice;
            other[face] = other[face].saturating_add_signed(change);
            handfuls.iter().position(|own| *own == other).unwrap_or(0) as u16
        })
    };
    let more = Vec::from_iter(handfuls[..partial].iter().map(|dice| changed(dice, 1)));
    let fewer = Vec::from_iter(handfuls.iter().map(|dice| changed(dice, -1)));
    let worths = Vec::from_iter(handfuls[partial..].iter().map(|&dice| worth(dice)));
    let greater = |a: f64, b: f64| if a > b { a } else { b };

    let (mut by_filled, mut values) = (vec![0.0; 1 << 13], vec![0.0; handfuls.len()]);
    for filled in (0..by_filled.len() - 1).rev() {
        let later: [f64; 13] = std::array::from_fn(|slot| {
            if filled >> slot & 1 == 1 { f64::MIN } else { by_filled[filled | 1 << slot] }
        });
        for (value, worth) in values[partial..].iter_mut().zip(&worths) {
            *value = worth.iter().zip(later).map(|(now, later)| now + later).fold(0.0, greater);
        }
        for throw in 0..3 {
            for (kept, more) in more.iter().enumerate().rev() {
                values[kept] =
                    more.iter().map(|&dice| values[usize::from(dice)]).sum::<f64>() / 6.0;
            }
            for (dice, fewer) in fewer.iter().enumerate().filter(|_| throw < 2) {
                values[dice] =
                    fewer.iter().map(|&kept| values[usize::from(kept)]).fold(values[dice], greater);
            }
        }
        by_filled[filled] = values[0];
    }
    by_filled[0]
}
