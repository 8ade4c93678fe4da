//! What is done to a line before any format reads it, and what is said of one that fails.

use std::borrow::Cow;

use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::spelling::Spelling;
use super::{Format, json_list, pbn_file, trim, unreadable};
use crate::{Error, Schema, Setting};

/// Each step is left out for a model whose own words it could change.
#[derive(Clone, Copy)]
pub(super) struct Normaliser {
    composes: bool,
    unescapes: bool,
    drops_apostrophe: bool,
    pub comment_marks: &'static [char],
}

impl Normaliser {
    pub fn new(schema: &Schema, format: Format) -> Normaliser {
        let spelling = Spelling::new(schema);
        let has = |test: &dyn Fn(&str) -> bool| {
            (0..schema.pieces.len()).any(|piece| test(spelling.word(piece)))
        };
        let joins_a_neighbour = |word: &str| {
            word.starts_with(|first| {
                canonical_combining_class(first) != 0
                    || is_nfc_quick([first].into_iter()) != IsNormalized::Yes
            }) || word.nfc().ne(word.chars())
        };
        Normaliser {
            composes: format != Format::Text || !has(&joins_a_neighbour),
            unescapes: !matches!(format, Format::Json | Format::Pbn)
                && !has(&|word| word.contains('\\')),
            drops_apostrophe: !has(&|word| word.starts_with('\'')),
            comment_marks: if has(&|word| word.starts_with('%')) { &['#'] } else { &['#', '%'] },
        }
    }

    pub fn tidy<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let text = trim(trim(text).trim_end_matches('\0'));
        // A table of one column has quotes around a cell with a comma or a space.
        let inside = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
        let text = inside.filter(|inside| !inside.contains('"')).map_or(text, trim);
        // An apostrophe keeps a spreadsheet from taking `+P...` for a formula.
        let guarded = text.strip_prefix('\'').filter(|it| it.starts_with(['+', '=', '@']));
        let mut text = Cow::from(guarded.filter(|_| self.drops_apostrophe).unwrap_or(text));
        // A model's names have their accents composed, but some systems save them apart.
        if self.composes && !text.is_ascii() {
            text = text.nfc().collect();
        }
        // Markdown puts a backslash before punctuation.
        if self.unescapes
            && memchr::memchr(b'\\', text.as_bytes()).is_some()
            && !json_list::is_object(&text)
        {
            let is_escape = |at: usize| {
                text[at + 1..].starts_with(['-', '[', ']', '~', '+', '*', '|', '_', '.'])
            };
            let kept = text.char_indices().filter(|&(at, it)| it != '\\' || !is_escape(at));
            text = kept.map(|(_, it)| it).collect();
        }
        text
    }
}

/// A line that fails may be a good one of another sort of file, which is then the likelier mistake.
#[cold]
pub(super) fn with_likelier_cause(format: Format, text: &str, error: Error) -> Error {
    if error.setting().is_some() || error.rule().is_some() {
        return error;
    }
    let first_word = text.split_whitespace().next().unwrap_or_default();
    let is_row = first_word.contains([',', ';']) || text.contains('\t');
    let looks_like = if json_list::is_object(text) {
        Format::Json
    } else if text == "[" || text.starts_with("[{") {
        return unreadable("this is a JSON array, but one position is wanted here");
    } else if text.starts_with("// ") {
        return unreadable("a comment line starts with `#`, not `//`");
    } else if text.contains('\u{fffd}') {
        return unreadable(format!("{error}; the text is not UTF-8, so save it as that"));
    } else if is_row && format != Format::Json {
        return unreadable(format!("{error}; this may be a row of a table")).about(Setting::Column);
    } else if pbn_file::has_deal(text) {
        Format::Pbn
    } else if text.split_whitespace().take(2).any(|word| word == "sfen") {
        Format::Sfen
    } else {
        return error;
    };
    if looks_like == format {
        return error;
    }
    unreadable(format!("{error}; the format is {format}, but this looks like {looks_like}"))
        .about(Setting::Format)
}
