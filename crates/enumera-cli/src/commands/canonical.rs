//! `canonical`: from positions to the representatives of their classes.

use clap::Args;
use enumera::{Format, Position, Space};
use serde::Serialize;
use serde_json::value::RawValue;

use super::SpaceCommand;
use crate::failure::Outcome;
use crate::input::{Batch, Input, ListOptions, PositionReader};
use crate::json;
use crate::options::{FormatOptions, SpaceOptions};
use crate::output;
use crate::pipeline::{self, Scratch};

#[derive(Args)]
pub struct CanonicalCommand {
    /// Positions, or `-` to read them from standard input, one a line
    #[arg(value_name = "POSITION", required = true, allow_negative_numbers = true)]
    positions: Vec<String>,
    #[command(flatten)]
    format: FormatOptions,
    #[command(flatten)]
    list: ListOptions,
}

#[derive(Serialize)]
struct Class {
    position: Box<RawValue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unheld_rights: Option<String>,
    class_size: String,
    symmetry: Box<RawValue>,
}

impl SpaceCommand for CanonicalCommand {
    fn run(&self, space: &Space, _: &SpaceOptions) -> Outcome {
        let reader = PositionReader::new(space, &self.format)?;
        let json = self.format.json.then(|| space.notation(Format::Json)).transpose()?;
        let epd = space.notation(Format::Epd).ok();
        let input = Input::open(&self.positions, space, Some(&reader.notation), &self.list)?;
        let answer = |position: &Position, out: &mut String| {
            let class = space.canonical(position)?;
            // Only FEN has fields for rights that the model lacks, and `text` reads FEN too.
            let notation = match (reader.notation.format(), position.unheld_rights()) {
                (Format::Text, Some(_)) => epd.as_ref().unwrap_or(&reader.notation),
                _ => &reader.notation,
            };
            let Some(json) = &json else {
                return output::push_position(notation, &class.position, out);
            };
            *out += &json::text(&Class {
                position: json::embed(output::spell(json, &class.position)?),
                unheld_rights: class.position.unheld_rights(),
                class_size: class.class_size.to_string(),
                symmetry: json::embed(class.symmetry.to_json()),
            });
            out.push('\n');
            Ok(())
        };
        let work = |batch: Outcome<Batch>, Scratch { positions, out, .. }: &mut Scratch| {
            let batch = batch?;
            let read = reader.read_batch(&batch, positions);
            for (item, position) in positions.iter().enumerate() {
                answer(position, out).map_err(|error| batch.blame(item, error))?;
            }
            read
        };
        pipeline::run(input, work, output::text)
    }
}
