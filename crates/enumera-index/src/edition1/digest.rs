//! A hash of what a model means, for fingerprints. People store those, so every byte here is fixed
//! for ever: integers are 8 bytes, little-endian, and lists and strings follow their length.
//!
//! A term is hashed from the hashes of its parts, so ids and unused terms leave no trace.

use fixedbitset::FixedBitSet;
use sha2::{Digest, Sha256};

use super::input::Input;
use crate::Schema;
use crate::model::definition::{Capture, Gait, Order, Supply};
use crate::model::schema::{DeclaredPiece, Part, VarValues};
use crate::model::term::{AttackTarget, Comparison, GroupMeasure, GroupTerm, Term, TermId};

type Hash = [u8; 32];

#[derive(Default)]
struct DigestWriter(Sha256);

impl Input<'_> {
    /// Covers the schema, order, layout, supplies and the terms of the rules, in order.
    pub fn digest(&self) -> Hash {
        // The hints are the fingerprint's own business.
        let Input {
            schema,
            order,
            layout,
            supplies,
            terms: _,
            rules,
            queries: _,
            hints: _,
            anchors: _,
        } = self;
        let hashes = self.term_hashes();
        let mut out = DigestWriter::default();
        out.text("enumera model 1").schema(schema);
        out.text(match order {
            Order::Auto => "auto",
            Order::Lex => "lex",
        });
        out.integer((*layout).into()).list(supplies, DigestWriter::supply);
        out.list(rules, |out, rule| out.bytes(&hashes[rule.index()]));
        out.0.finalize().into()
    }

    /// By term, with zeros for those that no rule reaches.
    fn term_hashes(&self) -> Vec<Hash> {
        let mut hashes = vec![Hash::default(); self.terms.len()];
        for (index, term) in self.needed_terms(self.rules.iter()) {
            let mut out = DigestWriter::default();
            out.term(term, &hashes);
            hashes[index] = out.0.finalize().into();
        }
        hashes
    }
}

impl DigestWriter {
    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.update(bytes);
        self
    }

    fn integer(&mut self, value: i64) -> &mut Self {
        self.bytes(&value.to_le_bytes())
    }

    fn index(&mut self, value: usize) -> &mut Self {
        self.integer(value as i64)
    }

    fn pair(&mut self, &(first, second): &(usize, usize)) -> &mut Self {
        self.index(first).index(second)
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.index(text.len()).bytes(text.as_bytes())
    }

    fn list<T>(
        &mut self,
        items: &[T],
        write: impl for<'w> Fn(&'w mut Self, &T) -> &'w mut Self,
    ) -> &mut Self {
        items.iter().fold(self.index(items.len()), write)
    }

    fn texts(&mut self, texts: &[String]) -> &mut Self {
        self.list(texts, |out, text| out.text(text))
    }

    fn set(&mut self, set: &FixedBitSet) -> &mut Self {
        set.ones().fold(self.index(set.count_ones(..)), Self::index)
    }

    /// The slots follow from the supplies.
    fn schema(&mut self, schema: &Schema) -> &mut Self {
        self.texts(&schema.players).texts(&schema.cells).texts(&schema.piles);
        self.list(schema.grid.as_slice(), |out, grid| {
            out.index(grid.files).index(grid.ranks).list(&grid.coordinates, Self::pair);
            if grid.has_levels {
                out.text("levels").index(grid.levels).list(&grid.level_of, |out, &z| out.index(z));
            }
            out
        });
        self.list(&schema.pieces, Self::piece);
        self.list(&schema.vars, |out, var| match &var.values {
            VarValues::Players => out.text(&var.name).text("players"),
            VarValues::Names(names) => out.text(&var.name).text("names").texts(names),
            VarValues::Range { min, max } => {
                out.text(&var.name).text("range").integer(*min).integer(*max)
            }
        })
    }

    fn piece(&mut self, piece: &DeclaredPiece) -> &mut Self {
        let DeclaredPiece { name, kind: _, owner, symbol, card, promoted_from, part } = piece;
        self.text(name).texts(symbol.as_slice()).list(card.as_slice(), Self::pair);
        self.list(owner.as_slice(), |out, &owner| out.index(owner));
        self.list(promoted_from.as_slice(), |out, &base| out.index(base));
        let Some(Part { whole, first, offset }) = *part else { return self };
        self.text("part").index(whole).index(first).integer(offset.0).integer(offset.1)
    }

    fn supply(&mut self, Supply { on, most, captures }: &Supply) -> &mut Self {
        self.set(on).list(most.as_slice(), |out, &most| out.integer(most));
        self.list(captures, Self::capture)
    }

    fn capture(&mut self, &Capture { leap, range, gait }: &Capture) -> &mut Self {
        self.integer(leap.0.into()).integer(leap.1.into()).integer(range.into());
        match gait {
            Gait::Plain => self.text("plain"),
            Gait::Hopping => self.text("hopping"),
            Gait::Grasshopper => self.text("grasshopper"),
            Gait::Lame(legs) => self
                .text("lame")
                .list(&legs, |out, leg| out.integer(leg.0.into()).integer(leg.1.into())),
        }
    }

    fn groups(&mut self, GroupTerm { members, measure, neighbours }: &GroupTerm) -> &mut Self {
        match measure {
            GroupMeasure::Count => self.text("groups"),
            GroupMeasure::Enclosed(others) => self.text("enclosed").set(others),
            GroupMeasure::Joins([first, second]) => self.text("joins").set(first).set(second),
        };
        self.set(members).list(neighbours, |out, own| out.list(own, |out, &cell| out.index(cell)))
    }

    fn term(&mut self, term: &Term, hashes: &[Hash]) {
        match term {
            Term::Constant(value) => self.text("constant").integer(*value),
            Term::Count(pieces, places) => self.text("count").set(pieces).set(places),
            Term::Pos { pieces, nth } => self.text("pos").set(pieces).index(*nth),
            Term::Attacks { attackers, target } => match target {
                AttackTarget::Pieces(pieces) => {
                    self.text("attacks pieces").set(attackers).set(pieces)
                }
                AttackTarget::Cells(cells) => self.text("attacks cells").set(attackers).set(cells),
            },
            Term::Groups(term) => self.groups(term),
            Term::Whole(piece) => self.text("whole").index(*piece),
            Term::Var(var) => self.text("var").index(*var),
            Term::Sum(constant, parts) => {
                self.text("sum").integer(*constant).list(parts, |out, part| out.integer(part.0))
            }
            Term::Product(..) => self.text("product"),
            Term::Quotient(_, divisor) => self.text("quotient").integer(*divisor),
            Term::Remainder(_, divisor) => self.text("remainder").integer(*divisor),
            Term::Min(_) => self.text("min"),
            Term::Max(_) => self.text("max"),
            Term::Abs(_) => self.text("abs"),
            Term::If { .. } => self.text("if"),
            Term::Compare(Comparison::Less, ..) => self.text("<"),
            Term::Compare(Comparison::LessOrEqual, ..) => self.text("<="),
            Term::Compare(Comparison::Equal, ..) => self.text("=="),
            Term::Compare(Comparison::NotEqual, ..) => self.text("!="),
            Term::Not(_) => self.text("not"),
            Term::All(_) => self.text("all"),
            Term::Any(_) => self.text("any"),
            Term::Can(_) | Term::Stuck => unreachable!("no rule speaks of play"),
        };
        // The parts end the message, so they need no length.
        term.for_each_part(|part: TermId| _ = self.bytes(&hashes[part.index()]));
    }
}
