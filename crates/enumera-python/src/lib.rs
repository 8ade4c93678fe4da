//! `enumera._native`: the library's calls, with Python's types and without the GIL.
//!
//! Arguments are checked, and the public classes are made, in python/enumera.

mod arrays;
mod engine;
mod failure;
mod position;
mod sampling;

/// The native part of the package. Only `Position` is public.
#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;
    use std::io::{self, Write};

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::arrays::Indexer;
    #[pymodule_export]
    use crate::engine::Engine;
    #[pymodule_export]
    use crate::position::{Position, Positions};
    #[pymodule_export]
    use crate::sampling::{Estimator, interval};

    #[pymodule_export]
    const DEFAULT_MAX_MEMORY: u64 = crate::engine::DEFAULT_MAX_MEMORY;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn built_in_names() -> Vec<&'static str> {
        enumera::Model::built_in_names().collect()
    }

    #[pyfunction]
    fn run_command(py: Python<'_>, words: Vec<OsString>) -> u8 {
        let code = py.detach(|| enumera_cli::run(words));
        // Rust does this itself only where it owns `main`. The command has reported any failure.
        let _ = io::stdout().flush();
        code
    }
}
