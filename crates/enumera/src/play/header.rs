//! What a file says of the game that it is for.

use std::path::Path;

use serde_json::{Value as Json, json};

use super::game::Game;
use crate::language::Syntax;
use crate::{Error, ErrorKind, Model, Result, Setting};
use enumera_play::numbering::Numbering;

/// All that a solve's result follows from.
pub(super) fn describe(game: &Game, numbering: &dyn Numbering, all: bool) -> Result<Json> {
    let model = game.space().model();
    let is_indexed = numbering.keys().is_none();
    if is_indexed && game.space().has_free_order() {
        let message =
            "a solution is stored by an index that lasts, so it cannot go with the best plan";
        return Err(Error::new(ErrorKind::Model, message).about(Setting::BestPlan));
    }
    Ok(json!({
        "model": model.source(),
        "syntax": if model.source.syntax == Syntax::Json { "json" } else { "toml" },
        "set": model.changes.params,
        "without": model.changes.dropped_rules,
        "where": model.changes.added_rules,
        "up_to": model.up_to,
        "from": game.from.as_ref().map(ToString::to_string),
        "all": all,
        "moves": if game.interpreter().definition.game.is_some() { "model" } else { "external" },
        "fingerprint": is_indexed.then(|| game.parts.whole.fingerprint()).transpose()?,
        "numbers": numbering.len(),
    }))
}

/// The model and options of a header. Messages point into the file at `path`.
pub(super) fn model_in(header: &Json, path: &Path) -> Option<Model> {
    let text = header["model"].as_str()?;
    let mut model =
        if header["syntax"] == "json" { Model::from_json(text) } else { Model::from_toml(text) };
    let texts = |key: &str| serde_json::from_value::<Vec<String>>(header[key].clone()).ok();
    model.source.origin = format!("the model in {}", path.display());
    model.changes.is_stored = true;
    model.changes.params = serde_json::from_value(header["set"].clone()).ok()?;
    (model.changes.dropped_rules, model.changes.added_rules, model.up_to) =
        (texts("without")?, texts("where")?, texts("up_to")?);
    Some(model.stored())
}
