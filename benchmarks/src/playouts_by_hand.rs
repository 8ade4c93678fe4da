//! Random games on bitboards, written for one game each. Both give the first player's share of wins.

use std::arch::x86_64::_pdep_u64;

/// Wyrand, one multiplication for each number.
struct Random(u64);

impl Random {
    /// One of the set bits, at random.
    #[target_feature(enable = "bmi2,popcnt")]
    fn pick(&mut self, bits: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x2d35_8dcc_aa6c_78a5);
        let product = u128::from(self.0) * u128::from(self.0 ^ 0x8bb8_4b93_962e_acc9);
        let word = (product >> 64) as u32 ^ product as u32;
        _pdep_u64(1 << ((u64::from(word) * u64::from(bits.count_ones())) >> 32), bits)
    }
}

/// Each file has seven bits, of which the highest stays off.
#[target_feature(enable = "bmi2,popcnt")]
pub fn connect_four(games: u64) -> f64 {
    const BOTTOM: u64 = 0x0408_1020_4081;
    const BOARD: u64 = BOTTOM * 0x3f;
    let (mut random, mut wins) = (Random(1), 0u64);
    for _ in 0..games {
        let (mut mine, mut all) = (0u64, 0u64);
        for ply in 0..42 {
            let disc = random.pick((all + BOTTOM) & BOARD);
            (mine, all) = (mine | disc, all | disc);
            let fours = [1, 6, 7, 8].map(|step| {
                let pairs = mine & mine >> step;
                pairs & pairs >> (2 * step)
            });
            if fours[0] | fours[1] | fours[2] | fours[3] != 0 {
                wins += 1 - ply % 2;
                break;
            }
            mine ^= all;
        }
    }
    wins as f64 / games as f64
}

/// For each of the eight directions: the unbroken runs of `theirs` that start next to `from`, and the
/// cells just past their ends.
#[inline(always)]
fn runs(from: u64, theirs: u64) -> [(u64, u64); 8] {
    std::array::from_fn(|direction| {
        let step = [1, 7, 8, 9][direction / 2];
        let shift = |bits: u64, by: u32| if direction % 2 == 0 { bits << by } else { bits >> by };
        let inner = if step == 8 { theirs } else { theirs & 0x7e7e_7e7e_7e7e_7e7e };
        let pairs = inner & shift(inner, step);
        let mut run = inner & shift(from, step);
        run |= inner & shift(run, step);
        run |= pairs & shift(run, 2 * step);
        run |= pairs & shift(run, 2 * step);
        (run, shift(run, step))
    })
}

#[target_feature(enable = "bmi2,popcnt")]
pub fn othello(games: u64) -> f64 {
    let (mut random, mut wins) = (Random(1), 0u64);
    for _ in 0..games {
        let (mut mine, mut theirs, mut is_first, mut passes) =
            (0x0008_1000_0000u64, 0x0010_0800_0000u64, true, 0);
        while passes < 2 {
            let moves =
                runs(mine, theirs).iter().fold(0, |all, run| all | run.1) & !(mine | theirs);
            passes = if moves == 0 { passes + 1 } else { 0 };
            if moves != 0 {
                let disc = random.pick(moves);
                let closed =
                    runs(disc, theirs).map(|(run, past)| if past & mine != 0 { run } else { 0 });
                let flips = closed.iter().fold(0, |all, run| all | run);
                (mine, theirs) = (mine | flips | disc, theirs ^ flips);
            }
            (mine, theirs, is_first) = (theirs, mine, !is_first);
        }
        let (first, second) = if is_first { (mine, theirs) } else { (theirs, mine) };
        wins += u64::from(first.count_ones() > second.count_ones());
    }
    wins as f64 / games as f64
}
