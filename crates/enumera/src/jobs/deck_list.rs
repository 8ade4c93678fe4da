//! A model from a deck list.

use crate::{Model, Result};

impl Model {
    /// The model of a hand drawn from a deck, from the text of the list that a deck builder exports,
    /// or the bytes of its file. It has the pile `hand` and the param `hand_size`, and
    /// [`source`](Model::source) shows what each card is called. A line that is neither a card nor a
    /// heading is an error.
    ///
    /// ```
    /// let deck = enumera::Model::from_deck_list("4x Lightning Bolt\n56 Mountain")?.space()?;
    /// assert_eq!(deck.odds("has(lightning_bolt)", &[])?.chance().to_string(), "38962/97527");
    /// # Ok::<(), enumera::Error>(())
    /// ```
    pub fn from_deck_list(list: impl AsRef<[u8]>) -> Result<Model> {
        Model::from_deck_text(&encoding_rs::UTF_8.decode(list.as_ref()).0)
    }

    /// The same for a list that is text already, which spares the page every encoding's tables.
    #[doc(hidden)]
    pub fn from_deck_text(list: &str) -> Result<Model> {
        let model = Model::from_toml(&crate::language::deck_list::model_text(list)?);
        model.space().map(|_| model)
    }
}
