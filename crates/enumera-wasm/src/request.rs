//! Every job that the page can ask for.

use enumera::DeckList;

use crate::failure::Reply;
use crate::protocol::{Answer, Failure, Request};
use crate::session::Session;
use crate::{editing, odds, play, positions};

impl Request {
    pub fn answer(self, session: &mut Session) -> Reply<Answer> {
        Ok(match self {
            Request::Vocabulary {} => Answer::Vocabulary(editing::vocabulary()),
            Request::Outline { text } => Answer::Outline(editing::outline(&text)),
            Request::Deck { list, size } => {
                Answer::Deck(DeckList::read_text(&list, size)?.model.source().into())
            }
            Request::Read { space } => Answer::Read(editing::facts(session.space(&space)?)),
            Request::Count { space } => Answer::Count(session.space(&space)?.count()?.to_string()),
            Request::Conflict { space } => {
                Answer::Conflict(positions::conflict(session.space(&space)?))
            }
            Request::Fingerprint { space } => {
                Answer::Fingerprint(session.space(&space)?.fingerprint()?)
            }
            Request::Draw { space, position } => {
                Answer::Draw(positions::draw(session.space(&space)?, &position)?)
            }
            Request::Sample { space, seed, n, weighted } => {
                Answer::Sample(positions::sample(session.space(&space)?, &seed, n, weighted)?)
            }
            Request::Unrank { space, index } => {
                Answer::Unrank(positions::unrank(session.space(&space)?, &index)?)
            }
            Request::Rank { space, position, format, typed } => {
                Answer::Rank(positions::rank(session.space(&space)?, &position, &format, typed)?)
            }
            Request::Odds { space, event, given } => {
                Answer::Odds(odds::chance(session.space(&space)?, &event, &borrowed(&given))?)
            }
            Request::Table { space, by, given, weighted } => {
                let (by, given) = (borrowed(&by), borrowed(&given));
                Answer::Table(odds::table(session.space(&space)?, &by, &given, weighted)?)
            }
            Request::Heatmap { space, pieces, given } => {
                Answer::Heatmap(odds::heatmap(session.space(&space)?, &pieces, &borrowed(&given))?)
            }
            Request::Solve { .. } | Request::Turn { .. } if !cfg!(feature = "play") => {
                return Err(Failure::mistake("this engine was built without play"));
            }
            Request::Solve { game } => Answer::Solve(play::solve(session, &game)?),
            Request::Turn { game, position, solved } => {
                Answer::Turn(play::turn(session, &game, position.as_deref(), solved)?)
            }
        })
    }
}

fn borrowed(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}
