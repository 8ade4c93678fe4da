//! Rank and unrank with 64-bit indices, on rows of `int32_t` and on bitboards of `uint64_t`.

use std::ffi::c_char;

use enumera::{ClassRank, Indexer};

use crate::boundary::{EnumeraStatus, given, items, items_mut, write_text, wrong_call};
use crate::spaces::{EnumeraSpace, with_indexer};

/// A position's index, the number of the symmetry that takes it to its representative, and the size
/// of its class.
#[repr(C)]
pub struct EnumeraClass {
    pub index: u64,
    pub symmetry: u32,
    pub size: u32,
}

const _: () = assert!(size_of::<EnumeraClass>() == size_of::<ClassRank>());

/// How many numbers a row has, and how many words the bitboards have. Either pointer may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_shape(
    space: *const EnumeraSpace,
    width: *mut usize,
    words: *mut usize,
) -> EnumeraStatus {
    with_indexer(space, |indexer| {
        width.as_mut().into_iter().for_each(|width| *width = indexer.width());
        words.as_mut().into_iter().for_each(|words| *words = indexer.words());
        Ok(())
    })
}

/// What a word of the bitboards holds, such as `white.king` or `turn`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_word_name(
    space: *const EnumeraSpace,
    word: usize,
    buffer: *mut c_char,
    size: usize,
) -> EnumeraStatus {
    with_indexer(space, |indexer| match indexer.word_names().get(word) {
        Some(name) => write_text(name, buffer, size),
        None => {
            Err(wrong_call(format!("there is no word {word}: a position has {}", indexer.words())))
        }
    })
}

/// The index of a row. A position outside the space is an error, which names the rule.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_rank(
    space: *const EnumeraSpace,
    row: *const i32,
    index: *mut u64,
) -> EnumeraStatus {
    with_indexer(space, |indexer| {
        *given(index.as_mut(), "index")? = indexer.rank(items(row, 1, indexer.width(), "row")?)?;
        Ok(())
    })
}

/// The index of a row, or `ENUMERA_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_find(
    space: *const EnumeraSpace,
    row: *const i32,
    index: *mut u64,
) -> EnumeraStatus {
    with_indexer(space, |indexer| {
        let found = indexer.find(items(row, 1, indexer.width(), "row")?)?;
        *given(index.as_mut(), "index")? = found.unwrap_or(Indexer::NOT_FOUND);
        Ok(())
    })
}

/// Writes the row at an index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_unrank(
    space: *const EnumeraSpace,
    index: u64,
    row: *mut i32,
) -> EnumeraStatus {
    with_indexer(space, |indexer| {
        Ok(indexer.unrank(index, items_mut(row, 1, indexer.width(), "row")?)?)
    })
}

/// `enumera_rank` for `count` positions, end to end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_rank_batch(
    space: *const EnumeraSpace,
    rows: *const i32,
    count: usize,
    indices: *mut u64,
) -> EnumeraStatus {
    with_indexer(space, |indexer| {
        let indices = items_mut(indices, count, 1, "indices")?;
        Ok(indexer.rank_batch(items(rows, count, indexer.width(), "rows")?, indices)?)
    })
}

/// `enumera_find` for `count` positions, end to end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_find_batch(
    space: *const EnumeraSpace,
    rows: *const i32,
    count: usize,
    indices: *mut u64,
) -> EnumeraStatus {
    with_indexer(space, |indexer| {
        let indices = items_mut(indices, count, 1, "indices")?;
        Ok(indexer.find_batch(items(rows, count, indexer.width(), "rows")?, indices)?)
    })
}

/// `enumera_unrank` for `count` indices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_unrank_batch(
    space: *const EnumeraSpace,
    indices: *const u64,
    count: usize,
    rows: *mut i32,
) -> EnumeraStatus {
    with_indexer(space, |indexer| {
        let indices = items(indices, count, 1, "indices")?;
        Ok(indexer.unrank_batch(indices, items_mut(rows, count, indexer.width(), "rows")?)?)
    })
}

/// Like `enumera_find_batch`, with the symmetry and the size of each class.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_classify_batch(
    space: *const EnumeraSpace,
    rows: *const i32,
    count: usize,
    classes: *mut EnumeraClass,
) -> EnumeraStatus {
    with_indexer(space, |indexer| {
        let classes = items_mut(classes.cast::<ClassRank>(), count, 1, "classes")?;
        Ok(indexer.classify_batch(items(rows, count, indexer.width(), "rows")?, classes)?)
    })
}

/// The index of bitboards. A position outside the space is an error, which names the rule.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_rank_bitboards(
    space: *const EnumeraSpace,
    words: *const u64,
    index: *mut u64,
) -> EnumeraStatus {
    with_indexer(space, |indexer| {
        *given(index.as_mut(), "index")? =
            indexer.rank_bitboards(items(words, 1, indexer.words(), "words")?)?;
        Ok(())
    })
}

/// The index of bitboards, or `ENUMERA_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_find_bitboards(
    space: *const EnumeraSpace,
    words: *const u64,
    index: *mut u64,
) -> EnumeraStatus {
    with_indexer(space, |indexer| {
        let found = indexer.find_bitboards(items(words, 1, indexer.words(), "words")?)?;
        *given(index.as_mut(), "index")? = found.unwrap_or(Indexer::NOT_FOUND);
        Ok(())
    })
}

/// Writes the bitboards at an index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_unrank_bitboards(
    space: *const EnumeraSpace,
    index: u64,
    words: *mut u64,
) -> EnumeraStatus {
    with_indexer(space, |indexer| {
        Ok(indexer.unrank_bitboards(index, items_mut(words, 1, indexer.words(), "words")?)?)
    })
}

/// `enumera_rank_bitboards` for `count` positions, end to end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_rank_bitboards_batch(
    space: *const EnumeraSpace,
    words: *const u64,
    count: usize,
    indices: *mut u64,
) -> EnumeraStatus {
    with_indexer(space, |indexer| {
        let indices = items_mut(indices, count, 1, "indices")?;
        Ok(indexer.rank_bitboards_batch(items(words, count, indexer.words(), "words")?, indices)?)
    })
}

/// `enumera_find_bitboards` for `count` positions, end to end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_find_bitboards_batch(
    space: *const EnumeraSpace,
    words: *const u64,
    count: usize,
    indices: *mut u64,
) -> EnumeraStatus {
    with_indexer(space, |indexer| {
        let indices = items_mut(indices, count, 1, "indices")?;
        Ok(indexer.find_bitboards_batch(items(words, count, indexer.words(), "words")?, indices)?)
    })
}

/// `enumera_unrank_bitboards` for `count` indices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_unrank_bitboards_batch(
    space: *const EnumeraSpace,
    indices: *const u64,
    count: usize,
    words: *mut u64,
) -> EnumeraStatus {
    with_indexer(space, |indexer| {
        let indices = items(indices, count, 1, "indices")?;
        Ok(indexer
            .unrank_bitboards_batch(indices, items_mut(words, count, indexer.words(), "words")?)?)
    })
}

/// Like `enumera_find_bitboards_batch`, with the symmetry and the size of each class.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_classify_bitboards_batch(
    space: *const EnumeraSpace,
    words: *const u64,
    count: usize,
    classes: *mut EnumeraClass,
) -> EnumeraStatus {
    with_indexer(space, |indexer| {
        let classes = items_mut(classes.cast::<ClassRank>(), count, 1, "classes")?;
        Ok(indexer
            .classify_bitboards_batch(items(words, count, indexer.words(), "words")?, classes)?)
    })
}

/// Writes the bitboards at `count` indices from `first` on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_list_bitboards(
    space: *const EnumeraSpace,
    first: u64,
    count: usize,
    words: *mut u64,
) -> EnumeraStatus {
    with_indexer(space, |indexer| {
        Ok(indexer.list_bitboards(first, items_mut(words, count, indexer.words(), "words")?)?)
    })
}
