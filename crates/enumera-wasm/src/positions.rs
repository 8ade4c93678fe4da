//! Positions with their pictures: at random, by index, and from text.

use enumera::{Format, Position, Rule, Space, parse_index, svg_sheet};
use serde_json::{Value, json};

use crate::failure::{Failure, Reply};

pub fn drawn(position: &Position) -> Value {
    json!({"text": position.to_string(), "svg": position.svg()})
}

fn small(position: &Position) -> Value {
    json!({"text": position.to_string(), "svg": position.thumbnail()})
}

/// As on the command line, the `text` format also reads JSON.
/// Text that was not `typed` is the page's own, which a link may have stored.
pub fn read(
    space: &Space,
    text: &str,
    format: Format,
    typed: Option<bool>,
) -> enumera::Result<Position> {
    if format == Format::Text
        && typed == Some(false)
        && let Ok(position) = space.parse_stored(text)
    {
        return Ok(position);
    }
    let notation = space.notation(format)?;
    if format == Format::Text { notation.or_json() } else { notation }.read(text)
}

pub fn draw(space: &Space, text: &str) -> Reply {
    Ok(small(&read(space, text, Format::Text, Some(false))?))
}

pub fn sample(space: &Space, seed: &str, n: u8, weighted: Option<bool>) -> Reply {
    let seed = parse_index(seed).ok().and_then(|seed| u64::try_from(seed).ok());
    let seed = seed.ok_or_else(|| Failure::mistake("a seed is a whole number below 2^64"))?;
    let sampler = match weighted {
        Some(true) => space.weighted_sampler(seed),
        Some(false) => space.uniform_sampler(seed),
        None => space.sampler(seed),
    }?;
    let mut positions = Vec::new();
    sampler.fill(0..n.into(), &mut positions)?;
    Ok(json!({
        "positions": Vec::from_iter(positions.iter().map(small)), "sheet": svg_sheet(&positions),
    }))
}

pub fn unrank(space: &Space, index: &str) -> Reply {
    let index = parse_index(index)?;
    Ok(json!({"index": index.to_string(), "position": drawn(&space.unrank(index)?)}))
}

/// The index of a position, or else all that it breaks.
pub fn rank(space: &Space, text: &str, format: &str, typed: Option<bool>) -> Reply {
    let position = read(space, text, format.parse()?, typed)?;
    let broken = space.broken_rules(&position)?;
    let index = broken.is_empty().then(|| space.rank(&position)).transpose()?;
    Ok(json!({
        "position": drawn(&position), "broken": spelled(&broken),
        "index": index.map(|index| index.to_string()),
    }))
}

/// Rules that together leave no position.
pub fn conflict(space: &Space) -> Value {
    spelled(&space.explain().find_map(|step| step.conflict).map_or(Vec::new(), |found| found.rules))
}

fn spelled(rules: &[Rule]) -> Value {
    rules.iter().map(|rule| json!({"name": rule.name, "text": rule.text})).collect()
}
