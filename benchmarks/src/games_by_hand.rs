//! Five games on bitboards and arrays, for the search by hand.

use crate::search_by_hand::{Game, solve};

fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        (word != 0).then(|| {
            let bit = word.trailing_zeros();
            word &= word - 1;
            bit as usize
        })
    })
}

fn pair(a: u64, b: u64) -> u128 {
    u128::from(a) << 64 | u128::from(b)
}

/// Rank `y` is byte `y`.
fn grid(files: u32, ranks: u32) -> u64 {
    (0..ranks).map(|y| ((1 << files) - 1) << (8 * y)).sum()
}
fn mirror(word: u64, files: u32) -> u64 {
    word.reverse_bits().swap_bytes() >> (8 - files)
}
fn flip(word: u64, ranks: u32) -> u64 {
    word.swap_bytes() >> (8 * (8 - ranks))
}

#[derive(Clone, Copy)]
struct ConnectFour {
    me: u64,
    you: u64,
    board: u64,
    files: u32,
}

impl Game for ConnectFour {
    fn result(&self) -> Option<i32> {
        let four = |step: u32| {
            let two = self.you & self.you >> step;
            two & two >> (2 * step) != 0
        };
        if [1, 7, 8, 9].into_iter().any(four) {
            Some(-1)
        } else {
            (self.me | self.you == self.board).then_some(0)
        }
    }
    fn moves(&self, mut visit: impl FnMut(usize, Self, bool)) {
        let all = self.me | self.you;
        ones((all << 8 | 255) & self.board & !all)
            .for_each(|c| visit(c, Self { me: self.you, you: self.me | 1 << c, ..*self }, false));
    }
    fn key(&self) -> u128 {
        pair(self.me, self.you).min(pair(mirror(self.me, self.files), mirror(self.you, self.files)))
    }
}

/// The first player lays dominoes along the files.
#[derive(Clone, Copy)]
struct Domineering {
    free: u64,
    step: u32,
    files: u32,
    ranks: u32,
}

impl Game for Domineering {
    fn result(&self) -> Option<i32> {
        (self.free & self.free >> self.step == 0).then_some(-1)
    }
    fn moves(&self, mut visit: impl FnMut(usize, Self, bool)) {
        ones(self.free & self.free >> self.step).for_each(|c| {
            visit(
                c,
                Self { free: self.free ^ (1 | 1 << self.step) << c, step: 9 - self.step, ..*self },
                false,
            )
        });
    }
    fn key(&self) -> u128 {
        let [a, b] = [self.free, mirror(self.free, self.files)];
        pair(a.min(b).min(flip(a, self.ranks)).min(flip(b, self.ranks)), self.step.into())
    }
}

/// The player to move always goes up the board.
#[derive(Clone, Copy)]
struct Breakthrough {
    me: u64,
    you: u64,
    board: u64,
    files: u32,
    ranks: u32,
}

impl Game for Breakthrough {
    fn result(&self) -> Option<i32> {
        (self.you & 255 != 0 || self.me == 0).then_some(-1)
    }
    fn moves(&self, mut visit: impl FnMut(usize, Self, bool)) {
        for (step, closed) in [(7, self.me), (8, self.me | self.you), (9, self.me)] {
            for to in ones(self.me << step & self.board & !closed) {
                let (me, you) = (self.you & !(1 << to), self.me ^ 1 << to ^ 1 << (to - step));
                let name = 8 * to + 2 * (step - 7) + usize::from(me != self.you);
                visit(
                    name,
                    Self { me: flip(me, self.ranks), you: flip(you, self.ranks), ..*self },
                    false,
                );
            }
        }
    }
    fn key(&self) -> u128 {
        pair(self.me, self.you).min(pair(mirror(self.me, self.files), mirror(self.you, self.files)))
    }
}

/// The mover's pits, the mover's store, the other's pits, the other's store. A capture needs seeds opposite.
#[derive(Clone, Copy)]
struct Kalah {
    seeds: [u8; 16],
    pits: usize,
}

impl Game for Kalah {
    fn result(&self) -> Option<i32> {
        let n = self.pits;
        let [mine, yours] =
            [0, n + 1].map(|at| self.seeds[at..at + n].iter().map(|&k| i32::from(k)).sum::<i32>());
        (mine == 0 || yours == 0)
            .then(|| mine + i32::from(self.seeds[n]) - yours - i32::from(self.seeds[2 * n + 1]))
    }
    fn moves(&self, mut visit: impl FnMut(usize, Self, bool)) {
        let n = self.pits;
        for pit in (0..n).filter(|&pit| self.seeds[pit] > 0) {
            let (mut seeds, mut at) = (self.seeds, pit);
            for _ in 0..std::mem::take(&mut seeds[pit]) {
                at = if at == 2 * n { 0 } else { at + 1 };
                seeds[at] += 1
            }
            let captures = at < n && seeds[at] == 1 && seeds[2 * n - at] > 0;
            if captures {
                seeds[n] += std::mem::take(&mut seeds[at]) + std::mem::take(&mut seeds[2 * n - at])
            }
            if at != n {
                seeds[..2 * n + 2].rotate_left(n + 1)
            }
            visit(
                (64 * pit + usize::from(self.seeds[pit])) * 2 + usize::from(captures),
                Self { seeds, pits: n },
                at == n,
            );
        }
    }
    fn key(&self) -> u128 {
        u128::from_le_bytes(self.seeds)
    }
}

/// The result is the difference of the discs. Vacant cells go to nobody.
#[derive(Clone, Copy)]
struct Othello {
    me: u64,
    you: u64,
    board: u64,
    files: u32,
    ranks: u32,
}

impl Othello {
    const WAYS: [u32; 8] = [1, 7, 8, 9, 63, 57, 56, 55];
    fn run(&self, from: u64, way: u32) -> u64 {
        (0..5).fold(0, |run, _| (run | from).rotate_left(way) & self.you)
    }
    fn options(&self) -> u64 {
        Self::WAYS.iter().fold(0, |all, &way| all | self.run(self.me, way).rotate_left(way))
            & self.board
            & !(self.me | self.you)
    }
    fn passed(&self) -> Self {
        Self { me: self.you, you: self.me, ..*self }
    }
}

impl Game for Othello {
    fn result(&self) -> Option<i32> {
        (self.options() == 0 && self.passed().options() == 0)
            .then(|| self.me.count_ones() as i32 - self.you.count_ones() as i32)
    }
    fn moves(&self, mut visit: impl FnMut(usize, Self, bool)) {
        let options = self.options();
        if options == 0 {
            visit(64, self.passed(), false)
        }
        for c in ones(options) {
            let closed = |&way: &u32| {
                Some(self.run(1 << c, way)).filter(|run| run.rotate_left(way) & self.me != 0)
            };
            let turned = Self::WAYS.iter().filter_map(closed).sum::<u64>();
            visit(
                c,
                Self { me: self.you ^ turned, you: self.me | turned | 1 << c, ..*self },
                false,
            );
        }
    }
    fn key(&self) -> u128 {
        let half_turn = |word| flip(mirror(word, self.files), self.ranks);
        pair(self.me, self.you).min(pair(half_turn(self.me), half_turn(self.you)))
    }
}

pub fn connect_four(files: u32, ranks: u32) -> (i32, f64) {
    solve(ConnectFour { me: 0, you: 0, board: grid(files, ranks), files }, 1)
}

pub fn domineering(files: u32, ranks: u32) -> (i32, f64) {
    solve(Domineering { free: grid(files, ranks), step: 8, files, ranks }, 1)
}

pub fn breakthrough(files: u32, ranks: u32) -> (i32, f64) {
    let (me, board) = (grid(files, 2), grid(files, ranks));
    solve(Breakthrough { me, you: flip(me, ranks), board, files, ranks }, 1)
}

pub fn kalah(pits: u32, seeds: u32) -> (i32, f64) {
    let pits = pits as usize;
    let seeds = std::array::from_fn(|i| if i <= 2 * pits && i != pits { seeds as u8 } else { 0 });
    solve(Kalah { seeds, pits }, 98)
}

pub fn othello(files: u32, ranks: u32) -> (i32, f64) {
    let (corner, board) = (8 * (ranks / 2 - 1) + files / 2 - 1, grid(files, ranks));
    solve(Othello { me: 0x0102 << corner, you: 0x0201 << corner, board, files, ranks }, 98)
}
