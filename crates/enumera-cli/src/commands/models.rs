//! `models`: the built-in models.

use clap::Args;
use enumera::Model;

use crate::failure::Outcome;
use crate::json::{self, Object};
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
            let entry = entry(name, &about(name)?);
            return output::line(entry.string("source", model.source()));
        }
        let models = Model::built_in_names().map(|name| Ok((name, about(name)?)));
        let models: Vec<_> = models.collect::<Outcome<_>>()?;
        match self.json {
            true => {
                output::line(json::array(models.iter().map(|(name, about)| entry(name, about))))
            }
            false => output::facts(&models),
        }
    }
}

fn about(name: &str) -> Outcome<String> {
    let space = Model::built_in(name)?.space()?;
    Ok(space.about().or(space.name()).unwrap_or_default().to_owned())
}

fn entry(name: &str, about: &str) -> Object {
    Object::new().string("name", name).string("about", about)
}
