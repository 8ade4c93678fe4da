//! A space, and what can be asked of one of any size.

use std::ffi::c_char;
use std::sync::OnceLock;

use enumera::{Format, Indexer, Space};

use crate::boundary::{EnumeraStatus, Outcome, given, guarded, text, write_text, wrong_call};
use crate::models::EnumeraModel;

/// The positions of a model, or their classes. The first call that needs its index compiles it.
pub struct EnumeraSpace {
    space: Space,
    indexer: OnceLock<Indexer>,
}

impl EnumeraSpace {
    pub(crate) fn boxed(space: Space) -> *mut EnumeraSpace {
        Box::into_raw(Box::new(EnumeraSpace { space, indexer: OnceLock::new() }))
    }
}

pub unsafe fn opened<'a>(space: *const EnumeraSpace) -> Outcome<&'a Space> {
    Ok(&given(space.as_ref(), "space")?.space)
}

#[inline]
pub unsafe fn with_indexer(
    space: *const EnumeraSpace,
    work: impl FnOnce(&Indexer) -> Outcome,
) -> EnumeraStatus {
    guarded(|| {
        let own = given(space.as_ref(), "space")?;
        work(match own.indexer.get() {
            Some(indexer) => indexer,
            // The space compiles once, and knows which failures are worth another try.
            None => own.space.indexer().map(|made| own.indexer.get_or_init(|| made))?,
        })
    })
}

/// Reads a model, and checks its symmetries and any expected fingerprint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_open(
    model: *const EnumeraModel,
    space: *mut *mut EnumeraSpace,
) -> EnumeraStatus {
    guarded(|| {
        let out = given(space.as_mut(), "space")?;
        *out = std::ptr::null_mut();
        let space = given(model.as_ref(), "model")?.0.space()?;
        *out = EnumeraSpace::boxed(space);
        Ok(())
    })
}

/// What the model and its options allow but probably do not mean, or an empty text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_warnings(
    space: *const EnumeraSpace,
    buffer: *mut c_char,
    size: usize,
) -> EnumeraStatus {
    guarded(|| write_text(&opened(space)?.warnings().join("\n"), buffer, size))
}

/// Frees a space, or does nothing with null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_close(space: *mut EnumeraSpace) {
    if !space.is_null() {
        drop(Box::from_raw(space));
    }
}

/// Writes the index to a file that `enumera_model_load` takes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_save(
    space: *const EnumeraSpace,
    path: *const c_char,
) -> EnumeraStatus {
    guarded(|| Ok(opened(space)?.save(text(path, "path")?)?))
}

/// How many positions, or classes, there are. It is an error if that does not fit 64 bits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_count(
    space: *const EnumeraSpace,
    count: *mut u64,
) -> EnumeraStatus {
    guarded(|| {
        let exact = opened(space)?.count()?;
        let too_large = |_| wrong_call(format!("the count, {exact}, does not fit 64 bits"));
        *given(count.as_mut(), "count")? = u64::try_from(&exact).map_err(too_large)?;
        Ok(())
    })
}

/// A count of any size, in decimal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_count_text(
    space: *const EnumeraSpace,
    buffer: *mut c_char,
    size: usize,
) -> EnumeraStatus {
    guarded(|| write_text(&opened(space)?.count()?.to_string(), buffer, size))
}

/// Sixteen hexadecimal digits that stand for the mapping from index to position.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_fingerprint(
    space: *const EnumeraSpace,
    buffer: *mut c_char,
    size: usize,
) -> EnumeraStatus {
    guarded(|| write_text(&opened(space)?.fingerprint()?, buffer, size))
}

/// The index, of any size and in decimal, of a position in a format such as `text` or `fen`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_rank_text(
    space: *const EnumeraSpace,
    position: *const c_char,
    format: *const c_char,
    buffer: *mut c_char,
    size: usize,
) -> EnumeraStatus {
    guarded(|| {
        let (space, format) = (opened(space)?, text(format, "format")?.parse::<Format>()?);
        let position = space.parse(text(position, "position")?, format)?;
        write_text(&space.rank(&position)?.to_string(), buffer, size)
    })
}

/// The position at a decimal index of any size, in a format such as `text` or `fen`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_unrank_text(
    space: *const EnumeraSpace,
    index: *const c_char,
    format: *const c_char,
    buffer: *mut c_char,
    size: usize,
) -> EnumeraStatus {
    guarded(|| {
        let (space, format) = (opened(space)?, text(format, "format")?.parse::<Format>()?);
        let position = space.unrank(enumera::parse_index(text(index, "index")?)?)?;
        write_text(&position.to_notation(format)?, buffer, size)
    })
}
