//! Tables over params: one model for each combination of some values.

use crate::Model;

/// One row of a [table over params](Model::table).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TableRow {
    /// Each param of the table, with its value in this row.
    pub set: Vec<(String, i64)>,
    /// The model with those values.
    pub model: Model,
}

impl Model {
    /// A row for each combination of the params' values, the last param varying fastest, as
    /// `--set n=4..8` gives. Nothing is read yet, so a row that fails leaves the others to be asked.
    ///
    /// ```
    /// let rows = enumera::Model::load("queens")?.table([("n", 4..=6)]);
    /// let counts = rows.map(|row| row.model.space()?.count()).collect::<Result<Vec<_>, _>>()?;
    /// assert_eq!(counts, [2u32, 10, 4].map(Into::into));
    /// # Ok::<(), enumera::Error>(())
    /// ```
    pub fn table<N: Into<String>, V: IntoIterator<Item = i64>, P: IntoIterator<Item = (N, V)>>(
        &self,
        params: P,
    ) -> impl Iterator<Item = TableRow> + use<N, V, P> {
        let params = params.into_iter().map(|(name, values)| (name.into(), Vec::from_iter(values)));
        let params: Vec<(String, Vec<i64>)> = params.collect();
        let first = params.iter().all(|param| !param.1.is_empty()).then(|| vec![0; params.len()]);
        let lengths = Vec::from_iter(params.iter().map(|param| param.1.len()));
        let choices = std::iter::successors(first, move |choice: &Vec<usize>| {
            let turning = (0..choice.len()).rfind(|&param| choice[param] + 1 < lengths[param])?;
            let mut next = choice.clone();
            next[turning] += 1;
            next[turning + 1..].fill(0);
            Some(next)
        });
        let model = self.clone();
        choices.map(move |choice| {
            let set =
                params.iter().zip(choice).map(|((name, values), nth)| (name.clone(), values[nth]));
            let set = Vec::from_iter(set);
            let model =
                set.iter().fold(model.clone(), |model, (name, value)| model.set(name, *value));
            TableRow { set, model }
        })
    }
}
