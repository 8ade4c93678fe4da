//! Saves a space's index, and takes it up again.

use std::path::Path;
use std::sync::Arc;

use enumera_index::{Index, Tables, is_saved_index, plain_encoding, write_sections};

use super::compiler::Compiler;
use super::saved::{SPACE, describe};
use crate::base::files::Output;
use crate::{Error, ErrorKind, Result, Space};

impl Space {
    /// Builds the index and writes it to a file, with the model and its options.
    /// [`Model::load`](crate::Model::load) maps such a file instead of compiling.
    ///
    /// ```
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("queens.index");
    /// enumera::Model::load("queens")?.up_to("all").space()?.save(&path)?;
    /// assert_eq!(enumera::Model::load(&path)?.space()?.count()?, 12u32.into());
    /// # Ok::<(), enumera::Error>(())
    /// ```
    ///
    /// It replaces only an empty file or another saved index.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.save_to(path.as_ref(), false)
    }

    /// Like [`save`](Space::save), but it replaces any file that is not an input, as `--force` does.
    pub fn save_over(&self, path: impl AsRef<Path>) -> Result<()> {
        self.save_to(path.as_ref(), true)
    }

    fn save_to(&self, path: &Path, force: bool) -> Result<()> {
        let objection =
            |old: &Path| (!is_saved_index(old)).then(|| "it is a file of another kind".to_owned());
        let output = Output::open(path, force, objection)?.for_binary()?;
        let (index, model) = (self.index()?, self.model());
        let description = describe(&model.source, model.chosen_options(), self.fingerprint()?);
        index.tables.store(|[outline, words]| {
            let sections = [(SPACE, description.as_bytes()), outline, words];
            output.write(|file| write_sections(file, &sections))
        })
    }

    /// Takes the saved tables if they serve, and otherwise makes sure that compiling gives the same.
    pub(super) fn restore(&self) -> Result<()> {
        let Some(saved) = self.model().saved_index() else { return Ok(()) };
        let restore = |compiler: Compiler| match Tables::restore(
            &saved.file,
            compiler.tuning.cpu(),
            compiler.tuning.pace,
            compiler.budget,
        )? {
            Some(tables) => self.index_around(compiler, tables),
            None => Ok(None),
        };
        if let Some(index) = self.compile(restore)? {
            return self.0.index.get(|| Ok(Arc::new(index))).map(drop);
        }
        if self.has_free_order() {
            let message = format!(
                "the saved index {} has an order of its own, and this processor cannot read its tables",
                saved.source.origin
            );
            return Err(Error::new(ErrorKind::Model, message));
        }
        let actual = self.outline_and_fingerprint()?.1;
        if actual == saved.fingerprint {
            return Ok(());
        }
        let message = format!(
            "the saved index {} has the fingerprint {}, but the model inside it gives {actual}",
            saved.source.origin, saved.fingerprint
        );
        Err(Error::new(ErrorKind::Fingerprint, message))
    }

    fn index_around(&self, compiler: Compiler, tables: Tables) -> Result<Option<Index>> {
        let (encoding, canonical) = if self.has_classes() {
            let classes = self.classes(compiler)?;
            (classes.encoding.clone(), classes.canonical.clone())
        } else {
            (Arc::new(plain_encoding(compiler.input)), None)
        };
        let fits = encoding.sites.len() == tables.sites;
        Ok(fits.then(|| self.index_of(compiler, encoding, tables, canonical)))
    }
}
