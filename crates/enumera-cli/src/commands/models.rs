//! `models`: the built-in models.

use clap::Args;
use enumera::Model;
use serde_json::json;

use crate::failure::Outcome;
use crate::json;
use crate::output;

#[derive(Args)]
pub struct ModelsCommand {
    /// Print this model's source, to start from
    name: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl ModelsCommand {
    pub fn run(self) -> Outcome {
        if let Some(name) = &self.name {
            let model = Model::built_in(name)?;
            if !self.json {
                return output::line(model.source().trim_end());
            }
            return json::line(
                &json!({"name": name, "about": about(name)?, "source": model.source()}),
            );
        }
        let models = Model::built_in_names().map(|name| Ok((name, about(name)?)));
        let models: Vec<_> = models.collect::<Outcome<_>>()?;
        let entry = |(name, about): &(&str, String)| json!({"name": name, "about": about});
        match self.json {
            true => json::line(&Vec::from_iter(models.iter().map(entry))),
            false => output::facts(&models),
        }
    }
}

fn about(name: &str) -> Outcome<String> {
    let space = Model::built_in(name)?.space()?;
    Ok(space.about().or(space.name()).unwrap_or_default().to_owned())
}
