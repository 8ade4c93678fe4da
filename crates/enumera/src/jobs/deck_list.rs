//! A model from a deck list.

use crate::language::read_deck_list;
use crate::{Model, Result};

/// A list as a deck builder exports it, read into the model of a hand that is drawn from its deck.
///
/// ```
/// let list = enumera::DeckList::read("4 Bolt\n36 Other\n\n2 Spare", Some(40))?;
/// assert_eq!(list.summary, "40 cards in the deck; 2 set aside (sideboard)");
/// assert_eq!(list.model.set("hand_size", 1).space()?.weighted_count()?, 40u32.into());
/// # Ok::<(), enumera::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DeckList {
    /// It has the pile `hand` and the param `hand_size`, and its [`source`](Model::source) shows
    /// what each card is called.
    pub model: Model,
    /// How many cards are in the deck, and how many are set aside and where.
    pub summary: String,
}

impl DeckList {
    /// Reads the text of a list, or the bytes of its file. With a `size`, the deck is the first so
    /// many cards. A list needs that if an empty line may or may not end its deck.
    pub fn read(list: impl AsRef<[u8]>, size: Option<u64>) -> Result<DeckList> {
        DeckList::read_text(&encoding_rs::UTF_8.decode(list.as_ref()).0, size)
    }

    /// The same for a list that is text already, which spares the page every encoding's tables.
    #[doc(hidden)]
    pub fn read_text(list: &str, size: Option<u64>) -> Result<DeckList> {
        let (text, summary) = read_deck_list(list, size)?;
        let model = Model::from_toml(&text);
        model.space()?;
        Ok(DeckList { model, summary })
    }
}

impl Model {
    /// The model of a [`DeckList`] whose size is not given.
    ///
    /// ```
    /// let deck = enumera::Model::from_deck_list("4x Lightning Bolt\n56 Mountain")?.space()?;
    /// assert_eq!(deck.odds("has(lightning_bolt)", &[])?.chance().to_string(), "38962/97527");
    /// # Ok::<(), enumera::Error>(())
    /// ```
    pub fn from_deck_list(list: impl AsRef<[u8]>) -> Result<Model> {
        DeckList::read(list, None).map(|list| list.model)
    }
}
