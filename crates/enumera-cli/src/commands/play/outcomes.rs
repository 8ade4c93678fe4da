//! Shows the moves of a game of chance, points or costs.

use enumera::{Game, Move, MoveOutcome};
use serde::Serialize;
use serde_json::value::RawValue;

use super::MoveWriter;
use crate::{json, output};

#[derive(Serialize)]
pub struct JsonOutcome {
    position: Box<RawValue>,
    chance: String,
    #[serde(flatten)]
    points: JsonPoints,
}

#[derive(Serialize)]
pub struct JsonPoints {
    points: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<u64>,
}

/// What a move has in JSON beside its name.
#[derive(Serialize)]
#[serde(untagged)]
pub enum JsonEffect {
    Sure {
        position: Box<RawValue>,
        #[serde(flatten)]
        points: Option<JsonPoints>,
        #[serde(skip_serializing_if = "Option::is_none")]
        outcomes: Option<Vec<JsonOutcome>>,
    },
    Chance {
        outcomes: Vec<JsonOutcome>,
    },
}

/// What the moves of a game have beside their positions.
#[derive(Clone, Copy, Default)]
pub struct Extras {
    chance: bool,
    points: bool,
    costs: bool,
}

impl Extras {
    pub fn of(game: &Game) -> Self {
        Self { chance: game.has_chance(), points: game.has_points(), costs: game.has_costs() }
    }

    fn json_points(self, outcome: &MoveOutcome) -> JsonPoints {
        match self.costs {
            true => JsonPoints { points: 0, cost: Some(outcome.points.unsigned_abs()) },
            false => JsonPoints { points: outcome.points, cost: None },
        }
    }

    /// The chance and the points or the cost, as far as the game has those.
    pub fn fields(self, outcome: &MoveOutcome) -> Vec<String> {
        let chance = self.chance.then(|| outcome.chance.to_string());
        let points = self.points.then(|| format!("{:+}", outcome.points));
        let cost = self.costs.then(|| format!("cost {}", outcome.points.unsigned_abs()));
        [chance, points, cost].into_iter().flatten().collect()
    }
}

impl MoveWriter {
    pub fn json_effect(&self, made: &Move) -> enumera::Result<JsonEffect> {
        let extras = self.extras;
        let spell = |it: &MoveOutcome| output::spell(&self.notation, &it.position).map(json::embed);
        let outcome = |it: &MoveOutcome| {
            let (chance, points) = (it.chance.to_string(), extras.json_points(it));
            Ok(JsonOutcome { position: spell(it)?, chance, points })
        };
        let outcomes = || made.outcomes.iter().map(outcome).collect::<enumera::Result<Vec<_>>>();
        Ok(match &made.outcomes[..] {
            [only] => JsonEffect::Sure {
                position: spell(only)?,
                points: (extras.points || extras.costs).then(|| extras.json_points(only)),
                outcomes: extras.chance.then(outcomes).transpose()?,
            },
            _ => JsonEffect::Chance { outcomes: outcomes()? },
        })
    }

    /// A row for each outcome. Only the first names the move.
    pub fn outcome_rows(&self, made: &Move) -> enumera::Result<Vec<Vec<String>>> {
        let row = |(number, outcome): (usize, &MoveOutcome)| {
            let name = if number == 0 { super::called(made) } else { String::new() };
            let position = output::spell(&self.notation, &outcome.position)?;
            let mut fields = vec![name, output::field(&outcome.change), position];
            fields.extend(self.extras.fields(outcome));
            Ok(fields)
        };
        made.outcomes.iter().enumerate().map(row).collect()
    }
}
