//! Expressions that the compiler rewrites as it reads them. What it makes of them is part of the
//! fingerprint, and can steer the planner.

use super::expressions::Writer;

/// `A` and `B` stand for numbers, and `C` and `D` for conditions. Each form keeps something of the
/// position, so that the folded part cannot vanish with the whole.
const NUMBER_FORMS: &[&str] = &[
    "A + B - A",
    "0 * A + B",
    "2 * (A + 1) - (A - B)",
    "2 * A * 3 * B",
    "--A + +B",
    "A + -7 // k + 7 % -3",
    "A + 2 ** few ** 3 + (-1) ** 65",
    "A + abs(-k) - min(k, 3) * max(few, 0)",
    "abs(abs(A - 2))",
    "min(min(A, 3), B, 2)",
    "max(max(A, 1), 0, max(B, A))",
    "min(A, A) + max([B])",
    "min(max(A, 1), 2)",
    "A if C else A",
    "A if k == 2 else 1 // 0",
    "1 // 0 if k < 2 else A if C else B if True else 1 // 0",
    "[B, A][-1]",
    "sum([]) + sum(A for i in range(3) if i != 1)",
    "A * count(pieces - pieces) + B",
    "(count(pieces - pieces) + 5) // 2 % 3 + A",
];

const CONDITION_FORMS: &[&str] = &[
    "A == A and C",
    "A < A or C",
    "not (not C)",
    "not not C",
    "C and True and (D and C)",
    "C or False or (D or C)",
    "(False and 1 // 0 == 0) or C",
    "(True or 1 // 0 == 0) and C",
    "2 < k < 1 // 0 or C",
    "all([]) and not any([]) and C",
    "A in range(1, 4)",
    "A not in [-1, 0, 1]",
    "A in [1, 2, 4]",
    "A in [0, B, 2]",
    "A not in [] and C",
    "A in [] or C",
    "[A, B] == [1, 0]",
    "[A, [B]] != [1, [0]]",
    "[A] == [A, B] or C",
    "'a' != 'b' and C",
    "pieces - pieces != pieces and C",
    "(C) == (D)",
    "0 <= (C) <= 1 and D",
    "(C) == 2 or D",
    "-2 * A + 1 < -1",
    "A >= 2 and A <= 1 or C",
];

const DIVISORS: &[&str] = &["2", "2", "3", "k", "5", "-2", "-3", "1", "-1"];

/// The compiler halves a chain of more than 16 branches, and those halves again.
const CHAIN_LENGTHS: &[i64] = &[16, 17, 17, 18, 21, 35];

impl Writer<'_> {
    pub(super) fn folded_number(&mut self) -> String {
        match self.rng.below(10) {
            0..4 => self.nested_division(),
            4 => self.long_chain(|writer| match writer.rng.percent(10) {
                true => writer.tally(),
                false => writer.rng.between(-1, 3).to_string(),
            }),
            _ => self.one_of(NUMBER_FORMS),
        }
    }

    pub(super) fn folded_condition(&mut self) -> String {
        match self.rng.below(10) {
            0..5 => format!("{} {} {}", self.folded_number(), self.comparison(), self.constant()),
            5 => self.long_chain(|writer| match writer.rng.percent(15) {
                true => writer.simple_condition(),
                false => writer.rng.pick(&["True", "False"]).into(),
            }),
            _ => self.one_of(CONDITION_FORMS),
        }
    }

    fn one_of(&mut self, forms: &[&str]) -> String {
        let (a, b) = (self.tally(), self.tally());
        let (c, d) = (self.simple_condition(), self.simple_condition());
        let fill = |letter| match letter {
            'A' => a.clone(),
            'B' => b.clone(),
            'C' => c.clone(),
            'D' => d.clone(),
            other => other.to_string(),
        };
        format!("({})", self.rng.pick(forms).chars().map(fill).collect::<String>())
    }

    fn nested_division(&mut self) -> String {
        let mut text = format!("(5 * {} - {})", self.tally(), self.tally());
        let mut division = String::new();
        for _ in 0..self.rng.between(2, 3) {
            // A division repeated has folds of its own.
            if division.is_empty() || self.rng.percent(75) {
                division = format!(" {} {}", self.rng.pick(&["//", "%"]), self.rng.pick(DIVISORS));
            }
            text += &division;
        }
        format!("({text})")
    }

    /// The cases are in random order and some overlap, so that it matters which holds first.
    fn long_chain(&mut self, value: fn(&mut Self) -> String) -> String {
        let subject = format!("3 * {} + {}", self.tally(), self.tally());
        let cases: Vec<_> = (0..self.rng.pick(CHAIN_LENGTHS)).collect();
        let mut chain = String::new();
        for case in self.rng.some(&cases, cases.len()) {
            let comparison = if self.rng.percent(10) { ">=" } else { "==" };
            chain += &format!("{} if subject {comparison} {case} else ", value(self));
        }
        format!("(lambda subject: {chain}{})({subject})", value(self))
    }
}
