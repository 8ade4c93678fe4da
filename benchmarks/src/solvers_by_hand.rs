//! Two solvers as an expert writes them: bitboards, an index of their own, and every thread.
//! Each gives the wins, draws and losses among what play reaches, and finds every distance.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU16};

use rayon::prelude::*;

const CHUNK: usize = 4096;

fn zeros<T: Default + Send>(len: usize) -> Vec<T> {
    (0..len).into_par_iter().map(|_| T::default()).collect()
}

/// What `visit` pushes for all of `items`, on every thread.
fn gather(items: &[u32], visit: impl Fn(u32, &mut Vec<u32>) + Sync) -> Vec<u32> {
    let mut found: Vec<u32> = items
        .par_chunks(CHUNK)
        .flat_map_iter(|chunk| {
            let mut found = Vec::new();
            chunk.iter().for_each(|&item| visit(item, &mut found));
            found
        })
        .collect();
    // In order, the next ply's look-ups are close together.
    found.par_sort_unstable();
    found
}

/// Connect Four on 5 by 5. A column has six bits: the mover's discs, and a 1 above the top disc.
/// Every move adds a disc, so the plies are solved from the last to the first.
pub fn connect_four() -> [u64; 3] {
    const BOTTOM: u32 = 0o0101010101;
    const BOARD: u32 = 31 * BOTTOM;
    // A byte is 128 for a draw, and otherwise further from 128 the sooner the game ends.
    const DRAW: u8 = 128;
    let discs = |key: u32| {
        let spread = key | key >> 1 & BOARD;
        let spread = spread | spread >> 2 & (15 * BOTTOM);
        (spread | spread >> 4 & (3 * BOTTOM)) >> 1 & BOARD
    };
    let has_four = |own: u32| {
        [1, 5, 6, 7].iter().any(|step| {
            let pairs = own & own >> step;
            pairs & pairs >> (2 * step) != 0
        })
    };
    let successors = |key: u32| {
        let all = discs(key);
        let (theirs, tops) = (all & !key, all + BOTTOM);
        let mut open = if has_four(theirs) { 0 } else { tops & BOARD };
        let next = std::iter::from_fn(move || {
            let top = (open != 0).then(|| open & open.wrapping_neg())?;
            open ^= top;
            Some(theirs + tops + top)
        });
        (has_four(theirs), next)
    };
    let table = zeros::<AtomicU8>(1 << 30);
    let mut plies = vec![vec![BOTTOM]];
    while let Some(last) = plies.last().filter(|last| !last.is_empty()) {
        let is_new = |key: &u32| {
            table[*key as usize].load(Relaxed) == 0 && table[*key as usize].swap(DRAW, Relaxed) == 0
        };
        plies.push(gather(last, |key, found| found.extend(successors(key).1.filter(is_new))));
    }
    let mut counts = [0; 3];
    for ply in plies.iter().rev() {
        let solve = |mut counts: [u64; 3], &key: &u32| {
            let (is_lost, next) = successors(key);
            let worst = next.map(|next| table[next as usize].load(Relaxed)).min();
            let value = match worst {
                None if is_lost => 1,
                None | Some(DRAW) => DRAW,
                Some(theirs) if theirs < DRAW => 255 - theirs,
                Some(theirs) => 255 - theirs + 2,
            };
            table[key as usize].store(value, Relaxed);
            counts[(1 - value.cmp(&DRAW) as i32) as usize] += 1;
            counts
        };
        for part in
            ply.par_chunks(CHUNK).map(|chunk| chunk.iter().fold([0; 3], solve)).collect::<Vec<_>>()
        {
            counts = std::array::from_fn(|value| counts[value] + part[value]);
        }
    }
    counts
}

/// A push in Quixo: the cube that is lifted, where it goes, and those that slide towards its cell.
#[derive(Clone, Copy)]
struct Push {
    from: u16,
    to: u16,
    slid: u16,
    turn: u32,
}

struct Quixo {
    pushes: Vec<Push>,
    /// For each set of cells: its eight images, its number in base 3, and whether it has a line.
    images: Vec<[u16; 8]>,
    ternary: Vec<u32>,
    has_line: Vec<bool>,
}

impl Quixo {
    fn new() -> Self {
        let bit = |x: i32, y: i32| {
            if (0..4).contains(&x) && (0..4).contains(&y) { 1u16 << (4 * y + x) } else { 0 }
        };
        let rim =
            (0..16).map(|cell| (cell % 4, cell / 4)).filter(|(x, y)| x % 3 == 0 || y % 3 == 0);
        let pushes = rim.flat_map(|(x, y)| {
            [(1, 0), (-1, 0), (0, 1), (0, -1)].into_iter().filter_map(move |(dx, dy)| {
                let ray =
                    (1..4).map(|step| bit(x + step * dx, y + step * dy)).filter(|&cell| cell != 0);
                Some(Push {
                    from: bit(x, y),
                    to: ray.clone().next_back()?,
                    slid: ray.sum(),
                    turn: (4 * dy + dx).rem_euclid(16) as u32,
                })
            })
        });
        let cells = |set: u16| (0..16).filter(move |cell| set >> cell & 1 == 1);
        let image = |set: u16, member: usize| {
            cells(set)
                .map(|cell: i32| {
                    let (x, y) =
                        if member & 4 == 0 { (cell % 4, cell / 4) } else { (cell / 4, cell % 4) };
                    bit(x ^ (3 * (member as i32 & 1)), y ^ (3 * (member as i32 >> 1 & 1)))
                })
                .sum()
        };
        let lines = [0xf, 0xf0, 0xf00, 0xf000, 0x1111, 0x2222, 0x4444, 0x8888, 0x8421, 0x1248];
        Self {
            pushes: pushes.collect(),
            images: (0..=u16::MAX)
                .map(|set| std::array::from_fn(|member| image(set, member)))
                .collect(),
            ternary: (0..=u16::MAX)
                .map(|set| cells(set).map(|cell| 3u32.pow(cell as u32)).sum())
                .collect(),
            has_line: (0..=u16::MAX).map(|set| lines.iter().any(|line| line & !set == 0)).collect(),
        }
    }

    /// The least image, with the mover's cubes in the high half.
    fn class(&self, mine: u16, theirs: u16) -> u32 {
        let (mine, theirs) = (&self.images[usize::from(mine)], &self.images[usize::from(theirs)]);
        mine.iter()
            .zip(theirs)
            .map(|(&mine, &theirs)| u32::from(mine) << 16 | u32::from(theirs))
            .fold(u32::MAX, u32::min)
    }

    fn index(&self, class: u32) -> usize {
        (2 * self.ternary[class as usize >> 16] + self.ternary[class as usize & 0xffff]) as usize
    }

    fn successors(&self, class: u32, out: &mut Vec<u32>) {
        let (mine, theirs) = ((class >> 16) as u16, class as u16);
        out.clear();
        for push in self.pushes.iter().filter(|push| theirs & push.from == 0) {
            let slide = |set: u16| {
                set & !(push.slid | push.from) | (set & push.slid).rotate_right(push.turn)
            };
            out.push(self.class(slide(theirs), slide(mine) | push.to));
        }
        out.sort_unstable();
        out.dedup();
    }

    fn predecessors(&self, class: u32, out: &mut Vec<u32>) {
        let (theirs, mine) = ((class >> 16) as u16, class as u16);
        out.clear();
        for push in self.pushes.iter().filter(|push| mine & push.to != 0) {
            let back =
                |set: u16| set & !(push.slid | push.from) | set.rotate_left(push.turn) & push.slid;
            out.extend([0, push.from].map(|lifted| self.class(back(mine) | lifted, back(theirs))));
        }
    }
}

/// Quixo on 4 by 4, up to symmetry, by retrograde analysis with counters.
pub fn quixo() -> [u64; 3] {
    // An entry is 0 if unseen, `SEEN` plus its open moves, or one of these plus its distance.
    const SEEN: u16 = 0x100;
    const WON: u16 = 0x200;
    const LOST: u16 = 0x400;
    thread_local!(static MOVES: std::cell::RefCell<Vec<u32>> = const { std::cell::RefCell::new(Vec::new()) });
    let (game, table) = (Quixo::new(), zeros::<AtomicU16>(3usize.pow(16)));
    let entry = |class: u32| &table[game.index(class)];
    let (mut frontier, mut decided, mut count) = (vec![0], Vec::new(), 0);
    while !frontier.is_empty() {
        count += frontier.len() as u64;
        let next = gather(&frontier, |class, found| {
            MOVES.with_borrow_mut(|moves| {
                let (wins, loses) =
                    (game.has_line[class as usize >> 16], game.has_line[class as usize & 0xffff]);
                if wins || loses {
                    return entry(class).store(if wins { WON } else { LOST }, Relaxed);
                }
                game.successors(class, moves);
                entry(class).store(SEEN + moves.len() as u16, Relaxed);
                let is_new = |next: &&u32| {
                    entry(**next).load(Relaxed) == 0
                        && entry(**next).compare_exchange(0, SEEN, Relaxed, Relaxed).is_ok()
                };
                found.extend(moves.iter().filter(is_new));
            })
        });
        decided.extend(frontier.iter().filter(|&&class| entry(class).load(Relaxed) >= WON));
        frontier = next;
    }
    let mut counts = [0; 3];
    for distance in 1.. {
        let losses =
            decided.iter().filter(|&&class| entry(class).load(Relaxed) >= LOST).count() as u64;
        (counts[0], counts[2]) = (counts[0] + decided.len() as u64 - losses, counts[2] + losses);
        decided = gather(&decided, |class, found| {
            MOVES.with_borrow_mut(|moves| {
                let is_lost = entry(class).load(Relaxed) >= LOST;
                game.predecessors(class, moves);
                moves.retain(|&earlier| (SEEN + 1..WON).contains(&entry(earlier).load(Relaxed)));
                moves.sort_unstable();
                moves.dedup();
                let settle = |old: u16| {
                    (SEEN + 1..WON).contains(&old).then(|| match old - SEEN {
                        _ if is_lost => WON + distance,
                        1 => LOST + distance,
                        _ => old - 1,
                    })
                };
                found.extend(moves.iter().filter(|&&earlier| {
                    entry(earlier)
                        .fetch_update(Relaxed, Relaxed, settle)
                        .is_ok_and(|old| is_lost || old == SEEN + 1)
                }));
            })
        });
        if decided.is_empty() {
            break;
        }
    }
    counts[1] = count - counts[0] - counts[2];
    counts
}
