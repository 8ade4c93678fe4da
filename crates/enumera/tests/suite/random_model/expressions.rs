//! Random expressions. Each starts as a template, in which `@n` stands for a region and `$n` for a
//! list of regions, so that its image under a symmetry can be written out. Joining all the images
//! with `and`, `or` or `+` gives an expression that the group keeps.

use super::game::Game;
use super::group::Renaming;
use super::material::Values;
use super::rng::Rng;

/// Lambdas and constants that the templates use.
pub const LETS: &str = r#"gap = "lambda a, b: abs(a - b)"
crowd = "lambda who, where: count(who, where)"
few = "k - 1"
"#;

pub struct Writer<'a> {
    pub(super) rng: &'a mut Rng,
    game: &'a Game,
    piece_names: Vec<String>,
    attackers: Vec<String>,
    /// May depend on cell order or coordinates, which no board map keeps.
    uses_order: bool,
    /// May depend on which cells touch or line up, which only a rigid map keeps.
    uses_geometry: bool,
}

/// The different images of a template under some renamings.
pub fn images(game: &Game, template: &str, group: &[Renaming]) -> Vec<String> {
    let mut images = Vec::new();
    for image in group.iter().map(|renaming| render(game, template, renaming)) {
        if !images.contains(&image) {
            images.push(image);
        }
    }
    images
}

fn render(game: &Game, template: &str, renaming: &Renaming) -> String {
    let in_word = |c: char| c.is_alphanumeric() || "_@$".contains(c);
    let mut text = String::new();
    for piece in template.split_inclusive(|c| !in_word(c)) {
        let word = piece.trim_end_matches(|c| !in_word(c));
        let number = |digits: &str| digits.parse::<usize>().expect("a number");
        if let Some(digits) = word.strip_prefix('@') {
            text += &game.spell(game.image(renaming, game.regions[number(digits)].1));
        } else if let Some(digits) = word.strip_prefix('$') {
            text += &render_list(game, number(digits), renaming);
        } else {
            text += renaming.image(word);
        }
        text += &piece[word.len()..];
    }
    text
}

fn render_list(game: &Game, list: usize, renaming: &Renaming) -> String {
    let sorted = |mut sets: Vec<_>| {
        sets.sort();
        sets
    };
    let lists = &game.material.board.lists;
    let image = sorted(lists[list].1.iter().map(|&set| game.image(renaming, set)).collect());
    match lists.iter().find(|(_, sets)| sorted(sets.clone()) == image) {
        Some((text, _)) => text.clone(),
        None => {
            let sets: Vec<_> = image.iter().map(|&set| game.spell(set)).collect();
            format!("[{}]", sets.join(", "))
        }
    }
}

impl<'a> Writer<'a> {
    pub fn new(rng: &'a mut Rng, game: &'a Game, is_careless: bool) -> Self {
        let material = &game.material;
        let mut piece_names = vec!["pieces".to_string()];
        for piece in &game.pieces {
            piece_names.extend(piece.words.iter().cloned().chain([piece.words.join(".")]));
        }
        piece_names.extend(material.kinds.iter().filter_map(|kind| Some(kind.tag?.into())));
        if !material.board.cells.is_empty() {
            piece_names.push("empty".into());
        }
        let mut attackers = Vec::new();
        for family in material.kinds.iter().filter(|family| family.moves.is_some()) {
            attackers.extend(family.names.iter().cloned().chain(["pieces".into()]));
            for player in material.players.iter().filter(|_| family.is_owned) {
                attackers.extend([player.clone(), format!("{player}.{}", family.names[0])]);
            }
        }
        let stays = |cell: &String| game.group.iter().all(|renaming| renaming.image(cell) == cell);
        let cells = &material.board.cells;
        let uses_order = !cells.is_empty() && (is_careless || cells.iter().all(stays));
        let is_rigid = game.symmetries.iter().all(|entry| entry.is_rigid);
        let uses_geometry = material.board.has_neighbours && (is_careless || is_rigid);
        Self { rng, game, piece_names, attackers, uses_order, uses_geometry }
    }

    /// A condition: about half the time, one of a sort that real games have.
    pub fn rule(&mut self) -> String {
        if self.rng.percent(25) {
            return self.folded_condition();
        }
        let familiar = self.rng.percent(60).then(|| (0..4).find_map(|_| self.familiar_rule()));
        let depth = self.rng.between(0, 2);
        familiar.flatten().unwrap_or_else(|| self.condition(depth))
    }

    fn familiar_rule(&mut self) -> Option<String> {
        let material = &self.game.material;
        let (p, q) = (self.pieces(), self.pieces());
        let n = self.rng.between(1, 2);
        let attacks = self.uses_geometry && !self.attackers.is_empty();
        let has_turn = material.each_var().any(|(name, _)| name == "turn");
        let has_army = material.kinds.iter().any(|kind| kind.is_owned && kind.moves.is_some());
        let sorts = if attacks && self.rng.percent(50) { 5 } else { 14 };
        Some(match self.rng.below(sorts) {
            0 | 1 if attacks && has_army && has_turn => {
                "all(turn != p or not attacks(p, king - p) for p in players)".into()
            }
            2 | 3 if attacks => format!("not attacks({}, {p})", self.rng.pick(&self.attackers)),
            4 | 12 | 13 => {
                format!("all(count({p}, line) <= {n} for line in {})", self.list_of_places()?)
            }
            5 if self.uses_geometry => {
                let near = if material.board.is_grid && n == 1 { "around" } else { "beside" };
                format!("all(not has({p}, c) or not has({q}, {near}(c)) for c in board)")
            }
            6 if self.uses_order && material.board.is_grid => {
                "all(has(empty, c) or not has(empty, shift(c, 0, -1)) for c in board)".into()
            }
            7 if has_turn => format!(
                "all(turn != p or count(p, {0}) <= count(pieces - p, {0}) for p in players)",
                self.places()
            ),
            // Reversing the cells keeps this one, though its text does not show that.
            8 if self.uses_geometry => format!(
                "count({p}, board) != 2 or count({q}, board) != 1 \
                 or pos({p}, 0) < pos({q}) < pos({p}, 1)"
            ),
            9 if self.uses_order => format!("pos({p}) {} pos({q}, {})", self.comparison(), n - 1),
            10 if material.deck.is_some() => format!(
                "sum((i + 1) * count(card_ranks[i], {}) for i in range(len(card_ranks))) {} {}",
                self.places(),
                self.comparison(),
                self.rng.between(2, 5)
            ),
            11 if !material.board.cells.is_empty() => format!("not has(empty, {})", self.places()),
            _ => return None,
        })
    }

    fn pieces(&mut self) -> String {
        let (a, b) = (self.rng.pick(&self.piece_names), self.rng.pick(&self.piece_names));
        match self.rng.below(12) {
            0 | 1 => format!("({a} | {b})"),
            2 => format!("(pieces - {a})"),
            3 => format!("(({a} | {b}) & pieces)"),
            _ => a,
        }
    }

    fn places(&mut self) -> String {
        let [a, b] = [(); 2].map(|()| self.rng.below(self.game.regions.len()));
        match self.rng.below(12) {
            0 => format!("(@{a} | @{b})"),
            1 => format!("(@{a} - @{b})"),
            2 => format!("union([@{a}, @{b}])"),
            _ => format!("@{a}"),
        }
    }

    fn list_of_places(&mut self) -> Option<String> {
        let material = &self.game.material;
        let mut lists: Vec<_> = (0..material.board.lists.len()).map(|n| format!("${n}")).collect();
        if !material.piles.is_empty() {
            lists.push("piles".into());
        }
        (!lists.is_empty()).then(|| self.rng.pick(&lists))
    }

    fn list_of_pieces(&mut self) -> String {
        let material = &self.game.material;
        let mut lists = vec![format!("[{}, {}]", self.pieces(), self.pieces())];
        if material.kinds.iter().any(|kind| kind.is_owned) {
            lists.push("players".into());
        }
        if material.deck.is_some() {
            lists.extend(["suits".into(), "card_ranks".into()]);
        }
        self.rng.pick(&lists)
    }

    pub(super) fn comparison(&mut self) -> &'static str {
        self.rng.pick(&["<", "<=", "<=", "==", "==", "!=", ">=", ">"])
    }

    pub(super) fn constant(&mut self) -> String {
        let large = self.game.quotas().iter().any(|quota| quota.amount.1 > 20);
        match self.rng.below(10) {
            0 => self.rng.pick(&["k", "few", "2 ** few", "len(range(1, 3))", "-1"]).into(),
            1..=5 if large => self.rng.between(3, 45).to_string(),
            _ => self.rng.pick(&[0, 1, 1, 1, 2, 2, 3]).to_string(),
        }
    }

    pub(super) fn tally(&mut self) -> String {
        let material = &self.game.material;
        let integers = material.each_var().filter(|(_, values)| matches!(values, Values::Range(_)));
        let integers: Vec<_> = integers.map(|(name, _)| name.clone()).collect();
        let (p, l) = (self.pieces(), self.places());
        match self.rng.below(14) {
            0..=3 if !integers.is_empty() => {
                format!("({} % {})", self.rng.pick(&integers), self.rng.pick(&[3, 4, 7, 1000]))
            }
            4 if !integers.is_empty() => self.rng.pick(&integers),
            5 if self.uses_order => format!("pos({p})"),
            6 if self.uses_order => format!("pos({p}, {})", self.rng.below(3)),
            7 if self.uses_order && material.board.is_grid => {
                format!("sum((x(c) - y(c)) * count({p}, c) for c in board)")
            }
            8 => format!("count({p})"),
            9 => format!("crowd({p}, {l})"),
            _ => format!("count({p}, {l})"),
        }
    }

    pub fn number(&mut self, depth: i64) -> String {
        if depth <= 0 {
            return self.tally();
        }
        let (a, b) = (self.number(depth - 1), self.number(depth - 2));
        let fold = self.rng.pick(&["sum", "min", "max"]);
        match self.rng.below(17) {
            0 => format!("({a} + {b})"),
            1 => format!("({a} - {} * {b})", self.rng.between(1, 3)),
            2 => format!("({a} * {b})"),
            3 => format!("(({a} - {b}) // {})", self.rng.pick(&["2", "3", "-2", "k"])),
            4 => format!("(({a} - {b}) % {})", self.rng.pick(&["2", "3", "-3", "k"])),
            5 => format!("{}({a}, {b})", self.rng.pick(&["min", "max"])),
            6 => format!("abs(-{a} + {})", self.constant()),
            7 => format!("gap({a}, {b})"),
            8 => format!("({a} if {} else {b})", self.condition(depth - 1)),
            9 => format!("({a} + ({}))", self.condition(depth - 1)),
            10 => format!("{fold}([{a}] + [{b}, {}])", self.constant()),
            11 => format!("[{a}, {b}][few]"),
            12 => format!("(lambda n: n * n - {b})({a})"),
            13 | 14 => self.folded_number(),
            _ => {
                let (sets, places) = (self.list_of_pieces(), self.places());
                match self.list_of_places().filter(|_| self.rng.percent(40)) {
                    Some(lines) => format!(
                        "sum(count(s, line) > 1 for s in {sets} for line in {lines} if len(line) < 5)"
                    ),
                    None => format!("{fold}(count(s, {places}) for s in {sets})"),
                }
            }
        }
    }

    pub(super) fn simple_condition(&mut self) -> String {
        let material = &self.game.material;
        let named: Vec<_> =
            material.each_var().filter(|(_, values)| !matches!(values, Values::Range(_))).collect();
        let (p, l) = (self.pieces(), self.places());
        match self.rng.below(10) {
            0..=2 if !named.is_empty() => {
                let (var, values) = self.rng.pick(&named);
                let quote = if matches!(values, Values::Players) { "" } else { "'" };
                let [a, b] = [(); 2].map(|()| self.rng.pick(material.value_names(values)));
                match self.rng.pick(&["==", "==", "!=", "in"]) {
                    "in" => format!("{var} in [{quote}{a}{quote}, {quote}{b}{quote}]"),
                    comparison => format!("{var} {comparison} {quote}{a}{quote}"),
                }
            }
            3 | 4 if self.uses_geometry && !self.attackers.is_empty() => {
                let cells = format!("@{}", self.rng.below(material.board.regions.len()));
                let target = self.rng.pick(&[p, cells]);
                format!("attacks({}, {target})", self.rng.pick(&self.attackers))
            }
            5 => format!("has({p}, {l})"),
            6 if self.rng.percent(40) => format!("has({p})"),
            _ => format!("{} {} {}", self.tally(), self.comparison(), self.constant()),
        }
    }

    pub fn condition(&mut self, depth: i64) -> String {
        if depth <= 0 {
            return self.simple_condition();
        }
        let (a, b) = (self.condition(depth - 1), self.condition(depth - 2));
        let (m, n) = (self.number(depth), self.number(depth - 1));
        let quantifier = self.rng.pick(&["all", "any"]);
        match self.rng.below(14) {
            0 => format!("({a} and {b})"),
            1 | 2 => format!("({a} or {b})"),
            3 => format!("(not {a})"),
            4 => {
                let otherwise = self.rng.pick(&["True", "False", "has(pieces)"]);
                format!("({a} if {b} else {otherwise})")
            }
            5 => format!("{} <= {m} <= {n}", self.constant()),
            6 => format!("{m} {} [0, {}]", self.rng.pick(&["in", "not in"]), self.constant()),
            7 => format!("({} in {} or {a})", self.places(), self.places()),
            8 => format!("{quantifier}([{a}, {b}])"),
            9 => {
                let (places, sets) = (self.places(), self.list_of_pieces());
                format!("{quantifier}(count(s, {places}) {} 1 for s in {sets})", self.comparison())
            }
            10 | 11 => format!("{m} {} {n}", self.comparison()),
            _ => format!("{m} {} {}", self.comparison(), self.constant()),
        }
    }
}
