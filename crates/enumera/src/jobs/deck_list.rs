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
        let model = Model::from_toml(&crate::language::deck_list::model_text(list.as_ref())?);
        model.space().map(|_| model)
    }
}
