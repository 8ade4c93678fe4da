//! Positions with their pictures: at random, by index, and from text.

use enumera::{Format, Position, Rule, Space, parse_index, svg_sheet};

use crate::failure::Reply;
use crate::protocol::{Drawn, Entry, Failure, Ranked, Samples, Unranked};

pub fn drawn(position: &Position) -> Drawn {
    Drawn { text: position.to_string(), svg: position.svg() }
}

fn small(position: &Position) -> Drawn {
    Drawn { text: position.to_string(), svg: position.thumbnail() }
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

pub fn draw(space: &Space, text: &str) -> Reply<Drawn> {
    Ok(small(&read(space, text, Format::Text, Some(false))?))
}

pub fn sample(space: &Space, seed: &str, n: u8, weighted: Option<bool>) -> Reply<Samples> {
    let seed = parse_index(seed).ok().and_then(|seed| u64::try_from(seed).ok());
    let seed = seed.ok_or_else(|| Failure::mistake("a seed is a whole number below 2^64"))?;
    let sampler = match weighted {
        Some(true) => space.weighted_sampler(seed),
        Some(false) => space.uniform_sampler(seed),
        None => space.sampler(seed),
    }?;
    let mut positions = Vec::new();
    sampler.fill(0..n.into(), &mut positions)?;
    Ok(Samples { positions: positions.iter().map(small).collect(), sheet: svg_sheet(&positions) })
}

pub fn unrank(space: &Space, index: &str) -> Reply<Unranked> {
    let index = parse_index(index)?;
    Ok(Unranked { index: index.to_string(), position: drawn(&space.unrank(index)?) })
}

/// The index of a position, or else all that it breaks.
pub fn rank(space: &Space, text: &str, format: &str, typed: Option<bool>) -> Reply<Ranked> {
    let position = read(space, text, format.parse()?, typed)?;
    let broken = space.broken_rules(&position)?;
    let index = broken.is_empty().then(|| space.rank(&position)).transpose()?;
    let index = index.map(|index| index.to_string());
    Ok(Ranked { position: drawn(&position), broken: spelled(&broken), index })
}

/// Rules that together leave no position.
pub fn conflict(space: &Space) -> Vec<Entry> {
    spelled(&space.explain().find_map(|step| step.conflict).map_or(Vec::new(), |found| found.rules))
}

fn spelled(rules: &[Rule]) -> Vec<Entry> {
    rules.iter().map(|rule| Entry { name: rule.name.clone(), text: rule.text.clone() }).collect()
}
