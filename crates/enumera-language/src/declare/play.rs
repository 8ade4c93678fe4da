//! The `[moves]` and `[play]` sections. A space does not depend on them, so until a game is asked
//! for they are only parsed.

use super::vars::check_label;
use crate::Source;
use crate::base::fault::{Fault, Locate, Outcome};
use crate::expand::Scope;
use crate::expand::object::Object;
use crate::model::game::{GameRules, MoveEntry, MoveStep, Side, Start};
use crate::model::schema::VarValues;
use crate::model::term::TermId;
use crate::terms::Number;
use crate::text::document::{Content, Entry, Node, section};
use crate::text::report::Locator;

const STEP: &str = "a step in quotes";
const CONDITION: &str = "a condition in quotes";
const TURN: &str = "an expression in quotes";
const KEYS: [&str; 7] = ["start", "start_where", "turn", "where", "win", "loss", "draw"];

pub(super) fn read(
    scope: &mut Scope<'_>,
    moves: Option<&Node<'_>>,
    play: Option<&Node<'_>>,
    source: &Source,
) -> Outcome<Option<GameRules>> {
    let entries = section(moves, "a table of named moves")?;
    let keys = play.map_or(Ok([None; 7]), |play| play.fields("[play]", KEYS))?;
    let [start, start_where, turn, in_play, win, loss, draw] = keys;
    let Some(moves) = moves else {
        return play.map_or(Ok(None), |play| Err(Fault::new("[play] needs [moves]").at(play.span)));
    };
    entries.iter().try_for_each(|entry| check_label(&entry.key, "move"))?;
    let start = read_start(start, start_where, source)?;
    if !scope.play.is_wanted {
        entries.iter().try_for_each(|entry| scope.mention(&entry.value, STEP))?;
        let is_text = |node: &&&Node<'_>| !matches!(node.content, Content::Integer(_));
        return keys[1..]
            .iter()
            .flatten()
            .filter(is_text)
            .try_for_each(|node| scope.mention(node, CONDITION))
            .map(|()| None);
    }

    condition(scope, start_where, true)?;
    let (turn_term, mut turn_var) = read_turn(scope, turn).at(play.unwrap_or(moves).span)?;
    let mut sides = Vec::new();
    for player in 0..scope.schema.players.len().max(1) {
        scope.play_as(Some(player), false);
        let step = |entry: &Entry<'_>| {
            scope.expand(&entry.value, STEP).and_then(|(value, span)| scope.step(&value).at(span))
        };
        let moves = entries.iter().map(step).collect::<Outcome<_>>()?;
        let in_play = condition(scope, in_play, true)?;
        scope.play_as(Some(player), true);
        let [win, loss, draw] = [win, loss, draw].map(|node| condition(scope, node, false));
        sides.push(Side { moves, endings: [win?, loss?, draw?], in_play });
    }
    scope.play_as(None, false);

    let steps = &scope.play.steps;
    let entry_with = |wanted: &dyn Fn(&MoveStep) -> bool| {
        let has =
            |entry: &usize| sides.iter().any(|side| steps.reaches(side.moves[*entry], wanted));
        (0..entries.len()).find(has).map(|entry| entries[entry].key.span)
    };
    if let Some(span) =
        entry_with(&|step| matches!(step, MoveStep::Set { var, .. } if Some(*var) == turn_var))
    {
        if turn.is_none() {
            return Err(Fault::new("this move sets the var that passes the turn by itself").at(span).help(
                "use `again` to keep the turn; or name the var as `turn` in [play], and set it in every move",
            ));
        }
        turn_var = None;
    }
    if let Some(span) = entry_with(&|step| *step == MoveStep::Again).filter(|_| turn_var.is_none())
    {
        return Err(Fault::new("this move has `again`, but no var passes the turn")
            .at(span)
            .help("declare turn = \"players\" in [vars], and leave `turn` out of [play]"));
    }
    let mut locator = Locator::new(source);
    let entry = |Entry { key, .. }: &Entry<'_>| MoveEntry {
        name: key.text.to_string(),
        location: locator.locate(key.span),
    };
    let entries = entries.iter().map(entry).collect();
    Ok(Some(GameRules { steps: steps.clone(), entries, sides, turn: turn_term, turn_var, start }))
}

fn condition(scope: &mut Scope<'_>, node: Option<&Node<'_>>, default: bool) -> Outcome<TermId> {
    let Some(node) = node else { return scope.builder.id(default.into()) };
    let (value, span) = scope.expand(node, CONDITION)?;
    scope.builder.id(value.condition().at(span)?)
}

fn read_start(
    start: Option<&Node<'_>>,
    start_where: Option<&Node<'_>>,
    source: &Source,
) -> Outcome<Start> {
    let mut locator = Locator::new(source);
    let mut located =
        |node: &Node<'_>, wanted| Ok((node.text(wanted)?.to_owned(), locator.locate(node.span)));
    let nodes = match (start, start_where) {
        (None, None) => return Ok(Start::None),
        (None, Some(node)) => {
            return located(node, CONDITION).map(|(text, location)| Start::Where(text, location));
        }
        (Some(_), Some(node)) => {
            return Err(Fault::new("[play] takes `start` or `start_where`, not both").at(node.span));
        }
        (Some(Node { content: Content::List(nodes), span }), None) if nodes.is_empty() => {
            return Err(Fault::new("`start` lists no position").at(*span));
        }
        (Some(Node { content: Content::List(nodes), .. }), None) => &nodes[..],
        (Some(node), None) => std::slice::from_ref(node),
    };
    nodes
        .iter()
        .map(|node| located(node, "a position in quotes"))
        .collect::<Outcome<_>>()
        .map(Start::Positions)
}

/// The number of the player to move, and the var if it is simply one of `"players"`.
fn read_turn(scope: &mut Scope<'_>, node: Option<&Node<'_>>) -> Outcome<(TermId, Option<usize>)> {
    let vars = &scope.schema.vars;
    let of_players: Vec<usize> =
        (0..vars.len()).filter(|&var| vars[var].values == VarValues::Players).collect();
    let turn = match (node, &of_players[..]) {
        (Some(Node { content: Content::Integer(player), .. }), _) => Object::integer(*player),
        (Some(node), _) => scope.expand(node, TURN)?.0,
        (None, &[var]) => Object::Named(var),
        (None, _) if scope.schema.players.len() < 2 => Object::integer(0),
        (None, []) => {
            return Err(Fault::new("nothing says which player is to move").help(
                "declare turn = \"players\" in [vars], or give [play] a `turn` such as \"count(white) - count(black)\"",
            ));
        }
        (None, _) => {
            let fault = Fault::new(
                "several vars are of \"players\", so [play] must name the one that is the `turn`",
            );
            return Err(fault);
        }
    };
    let (number, var) = match turn {
        Object::Named(var) if of_players.contains(&var) => (scope.var_term(var)?, Some(var)),
        Object::Player(player) => (Number::Constant(player as i64), None),
        other => (
            other
                .number()
                .map_err(|fault| node.into_iter().fold(fault, |fault, node| fault.at(node.span)))?,
            None,
        ),
    };
    Ok((scope.builder.id(number)?, var))
}
