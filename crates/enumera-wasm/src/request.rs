//! Every job that the page can ask for.

use enumera::DeckList;
use serde::Deserialize;
use serde_json::json;

use crate::failure::Reply;
use crate::session::{Choice, Match, Session};
use crate::{editing, odds, play, positions};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    Vocabulary {},
    Outline { text: String },
    Deck { list: String, size: Option<u64> },
    Read { space: Choice },
    Count { space: Choice },
    Conflict { space: Choice },
    Fingerprint { space: Choice },
    Draw { space: Choice, position: String },
    Sample { space: Choice, seed: String, n: u8, weighted: Option<bool> },
    Unrank { space: Choice, index: String },
    Rank { space: Choice, position: String, format: String, typed: Option<bool> },
    Odds { space: Choice, event: String, given: Vec<String> },
    Table { space: Choice, by: Vec<String>, given: Vec<String>, weighted: bool },
    Heatmap { space: Choice, pieces: String, given: Vec<String> },
    Solve { game: Match },
    Turn { game: Match, position: Option<String>, solved: bool },
}

impl Request {
    pub fn answer(self, session: &mut Session) -> Reply {
        match self {
            Request::Vocabulary {} => Ok(editing::vocabulary()),
            Request::Outline { text } => Ok(editing::outline(&text)),
            Request::Deck { list, size } => {
                Ok(json!(DeckList::read_text(&list, size)?.model.source()))
            }
            Request::Read { space } => Ok(editing::facts(session.space(&space)?)),
            Request::Count { space } => Ok(json!(session.space(&space)?.count()?.to_string())),
            Request::Conflict { space } => Ok(positions::conflict(session.space(&space)?)),
            Request::Fingerprint { space } => Ok(json!(session.space(&space)?.fingerprint()?)),
            Request::Draw { space, position } => positions::draw(session.space(&space)?, &position),
            Request::Sample { space, seed, n, weighted } => {
                positions::sample(session.space(&space)?, &seed, n, weighted)
            }
            Request::Unrank { space, index } => positions::unrank(session.space(&space)?, &index),
            Request::Rank { space, position, format, typed } => {
                positions::rank(session.space(&space)?, &position, &format, typed)
            }
            Request::Odds { space, event, given } => {
                odds::chance(session.space(&space)?, &event, &borrowed(&given))
            }
            Request::Table { space, by, given, weighted } => {
                odds::table(session.space(&space)?, &borrowed(&by), &borrowed(&given), weighted)
            }
            Request::Heatmap { space, pieces, given } => {
                odds::heatmap(session.space(&space)?, &pieces, &borrowed(&given))
            }
            Request::Solve { game } => play::solve(session, &game),
            Request::Turn { game, position, solved } => {
                play::turn(session, &game, position.as_deref(), solved)
            }
        }
    }
}

fn borrowed(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}
