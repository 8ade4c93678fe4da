//! A picture's file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::Result;
use crate::base::files::Output;

/// Enough for a declaration, a comment and a document type.
const PROLOGUE_BYTES: u64 = 4096;

/// An output that replaces only another SVG picture, unless it is forced.
pub fn open_svg(path: &Path, force: bool) -> Result<Output> {
    Output::open(path, force, |old| (!is_svg(old)).then(|| "it is a file of another kind".into()))
}

fn is_svg(path: &Path) -> bool {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(PROLOGUE_BYTES).read_to_end(&mut start));
    let (text, ..) = encoding_rs::UTF_8.decode(&start);
    let Some(markup) = text.trim_start().strip_prefix('<') else { return false };
    let root = markup.split('<').find(|tag| !tag.starts_with(['?', '!']));
    root.is_some_and(|tag| tag.starts_with("svg"))
}
