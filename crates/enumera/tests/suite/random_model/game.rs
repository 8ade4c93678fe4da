//! A random model without its rules: material, symmetries, and zones that the symmetries keep.

use super::board::{Places, members};
use super::group::{self, Declared, Renaming};
use super::material::{Amount, Deck, KindFamily, Material, Theme, amount_toml};
use super::rng::Rng;
use super::{integer, section};

pub struct Game {
    pub material: Material,
    pub symmetries: Vec<Declared>,
    pub group: Vec<Renaming>,
    /// The cells, then the piles.
    pub places: Vec<String>,
    pub pieces: Vec<Piece>,
    /// Expressions for sets of places, with what they should mean.
    pub regions: Vec<(String, Places)>,
}

pub struct Piece {
    /// The kind and then any owner, or the rank and then the suit.
    pub words: Vec<String>,
    pub on: Places,
    /// Its family of kinds, or `None` for a card of the deck.
    family: Option<usize>,
}

/// How many of some pieces may be in some places.
pub struct Quota {
    pub pieces: Vec<usize>,
    pub places: Places,
    pub amount: Amount,
}

impl Game {
    /// Unless `is_careless`, the symmetries keep the places where each piece may be.
    pub fn random(rng: &mut Rng, theme: Theme, is_careless: bool) -> Game {
        let material = Material::random(rng, theme);
        let symmetries = group::random_symmetries(rng, &material);
        let places = material.places();
        let mut game = Game {
            group: group::generated(&symmetries),
            pieces: pieces(&material),
            regions: regions(&material, &places),
            material,
            symmetries,
            places,
        };
        let closure = if is_careless && rng.percent(30) { 1 } else { game.group.len() };
        game.choose_zones(rng, closure);
        game
    }

    /// Gives each piece its places, closed under the first `closure` members of the group.
    fn choose_zones(&mut self, rng: &mut Rng, closure: usize) {
        let (board, piles) = (&self.material.board, self.material.all_piles());
        let pile_regions: Vec<_> =
            self.regions.iter().map(|region| region.1).filter(|set| set & piles != 0).collect();
        let images: Vec<_> = self.group[..closure].iter().map(|g| self.piece_images(g)).collect();
        for piece in 0..self.pieces.len() {
            let family = self.pieces[piece].family;
            if self.pieces[piece].on != 0 {
                continue;
            }
            let in_piles_only = match family {
                Some(family) => self.material.kinds[family].in_piles_only,
                None => board.cells.is_empty() || rng.percent(60),
            };
            let mut on = match in_piles_only {
                true => 0,
                false if rng.percent(30) => rng.pick(&board.regions).1,
                false => board.all(),
            };
            // The first piece may enter every pile, since a pile that none may enter is an error.
            if piece == 0 || rng.percent(50) {
                on |= piles;
            } else if piles != 0 && (in_piles_only || rng.percent(50)) {
                on |= rng.pick(&pile_regions);
            }
            for (renaming, image) in self.group.iter().zip(&images) {
                let moved = self.image(renaming, on);
                for (other, Piece { on, family: theirs, .. }) in self.pieces.iter_mut().enumerate()
                {
                    if other == image[piece] || family.is_none() && theirs.is_none() {
                        *on |= moved;
                    }
                }
            }
        }
    }

    pub fn image(&self, renaming: &Renaming, places: Places) -> Places {
        let names: Vec<_> = members(places).map(|place| self.places[place].clone()).collect();
        renaming.numbers(&names, &self.places).iter().fold(0, |set, place| set | 1 << place)
    }

    pub fn piece_images(&self, renaming: &Renaming) -> Vec<usize> {
        let image = |piece: &Piece| {
            let words: Vec<_> = piece.words.iter().map(|word| renaming.image(word)).collect();
            self.pieces.iter().position(|other| other.words == words).expect("a piece")
        };
        self.pieces.iter().map(image).collect()
    }

    /// An expression for a set of places.
    pub fn spell(&self, places: Places) -> String {
        if let Some((text, _)) = self.regions.iter().find(|region| region.1 == places) {
            return text.clone();
        }
        let cells = places & self.material.board.all();
        let parts: Vec<String> = if cells != 0 && cells != places {
            vec![self.spell(cells), self.spell(places - cells)]
        } else {
            members(places).map(|place| self.places[place].clone()).collect()
        };
        format!("({})", parts.join(" | "))
    }

    /// What `each`, `total`, `copies` and `size` demand.
    pub fn quotas(&self) -> Vec<Quota> {
        let Material { kinds, players, piles, deck, .. } = &self.material;
        let mut quotas = Vec::new();
        let mut demand = |places, amount, counts: &dyn Fn(&Piece) -> bool| {
            let pieces = (0..self.pieces.len()).filter(|&p| counts(&self.pieces[p])).collect();
            quotas.push(Quota { pieces, places, amount });
        };
        for (family, kind) in kinds.iter().flat_map(|f| f.names.iter().map(move |name| (f, name))) {
            let is_form = |piece: &Piece| {
                let base = piece.family.and_then(|f| kinds[f].promoted_from.as_ref());
                piece.words[0] == *kind || base == Some(kind)
            };
            if let Some(total) = family.total {
                demand(Places::MAX, total, &is_form);
            }
            for (player, &each) in players.iter().zip(family.each.iter().flatten()) {
                demand(Places::MAX, each, &|piece| is_form(piece) && piece.words[1] == *player);
            }
        }
        if let Some(deck) = deck {
            for card in self.pieces.iter().filter(|piece| piece.family.is_none()) {
                demand(Places::MAX, (0, deck.copies), &|piece| piece.words == card.words);
            }
        }
        let sizes = piles.iter().flat_map(|family| family.names.iter().map(|_| family.size));
        for (place, size) in members(self.material.all_piles()).zip(sizes) {
            if let Some(size) = size {
                demand(1 << place, size, &|_| true);
            }
        }
        quotas
    }

    /// The tables from `[board]` to `[symmetry]`.
    pub fn toml(&self, rng: &mut Rng) -> String {
        let material = &self.material;
        let mut kinds = String::new();
        for family in &material.kinds {
            kinds.extend(family.names.iter().map(|name| self.kind_toml(rng, family, name)));
        }
        let deck: String = material.deck.iter().map(|deck| self.deck_toml(rng, deck)).collect();
        let entry = |entry: &Declared| format!("{} = {{ {} }}\n", entry.name, entry.toml);
        [
            material.board.toml.clone(),
            section("piles", &material.piles_toml(rng)),
            section("pieces", &kinds),
            section("deck", &deck),
            section("vars", &material.vars_toml(rng)),
            section("symmetry", &self.symmetries.iter().map(entry).collect::<String>()),
        ]
        .concat()
    }

    fn kind_toml(&self, rng: &mut Rng, family: &KindFamily, name: &str) -> String {
        let Material { players, board, .. } = &self.material;
        let mut keys = Vec::new();
        if !family.is_owned && !players.is_empty() {
            keys.push("neutral = true".into());
        }
        if let Some(each) = &family.each {
            keys.push(format!("each = {}", per_player(players, each, |&n| amount_toml(rng, n))));
        }
        keys.extend(family.total.map(|total| format!("total = {}", amount_toml(rng, total))));
        let on: Vec<_> = self.pieces.iter().filter(|p| p.words[0] == name).map(|p| p.on).collect();
        let usual = if board.cells.is_empty() { self.material.all_piles() } else { board.all() };
        if on.iter().any(|&places| places != usual) {
            let spelled = per_player(players, &on, |&places| format!("\"{}\"", self.spell(places)));
            keys.push(format!("on = {spelled}"));
        }
        keys.extend(family.promoted_from.iter().map(|base| format!("promoted_from = \"{base}\"")));
        keys.extend(family.tag.map(|tag| format!("tags = [\"{tag}\"]")));
        keys.extend(family.moves.map(|moves| format!("moves = \"{moves}\"")));
        if rng.percent(50) {
            keys.push(format!("symbol = \"{}\"", name[..1].to_uppercase()));
        }
        format!("{name} = {{ {} }}\n", keys.join(", "))
    }

    fn deck_toml(&self, rng: &mut Rng, deck: &Deck) -> String {
        let table = |names: &[String]| {
            let pairs: Vec<_> = names.iter().map(|n| format!("{n} = \"{}\"", &n[..1])).collect();
            format!("{{ {} }}", pairs.join(", "))
        };
        let mut toml = format!("ranks = {}\n", table(&deck.ranks));
        if deck.suits.len() < 4 {
            toml += &format!("suits = {}\n", table(&deck.suits));
        }
        if deck.copies > 1 {
            toml += &format!("copies = {}\n", integer(rng, deck.copies));
        }
        let on = self.pieces.last().expect("a card").on;
        if on != self.material.all_piles() {
            toml += &format!("on = \"{}\"\n", self.spell(on));
        }
        toml
    }
}

/// One value if all are equal, or else a table with every player.
fn per_player<T: PartialEq>(
    players: &[String],
    values: &[T],
    mut toml: impl FnMut(&T) -> String,
) -> String {
    if values.iter().all(|value| *value == values[0]) {
        return toml(&values[0]);
    }
    let pairs: Vec<_> =
        players.iter().zip(values).map(|(p, v)| format!("{p} = {}", toml(v))).collect();
    format!("{{ {} }}", pairs.join(", "))
}

fn pieces(material: &Material) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut add = |family, words: &[&String]| {
        pieces.push(Piece { words: words.iter().copied().cloned().collect(), on: 0, family });
    };
    for (number, family) in material.kinds.iter().enumerate() {
        for kind in &family.names {
            if family.is_owned {
                material.players.iter().for_each(|player| add(Some(number), &[kind, player]));
            } else {
                add(Some(number), &[kind]);
            }
        }
    }
    if let Some(deck) = &material.deck {
        for rank in &deck.ranks {
            deck.suits.iter().for_each(|suit| add(None, &[rank, suit]));
        }
    }
    pieces
}

fn regions(material: &Material, places: &[String]) -> Vec<(String, Places)> {
    let mut regions = material.board.regions.clone();
    let piles = material.all_piles();
    regions.extend(members(piles).map(|pile| (places[pile].clone(), 1 << pile)));
    for family in &material.piles {
        let own = members(piles).filter(|&pile| family.names.contains(&places[pile]));
        let all = own.fold(0, |set, pile| set | 1 << pile);
        regions.extend(family.numbered.map(|name| (name.into(), all)));
    }
    if piles != 0 {
        regions.push(("piles".into(), piles));
    }
    regions
}
