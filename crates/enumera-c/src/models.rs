//! A model, and the options that choose a space from it.

use std::ffi::c_char;
use std::time::Duration;

use enumera::{Limits, Model};

use crate::boundary::{EnumeraStatus, Outcome, given, guarded, text, wrong_call};

/// A model and its options.
pub struct EnumeraModel(pub(crate) Model);

fn make(
    out: Option<&mut *mut EnumeraModel>,
    load: impl FnOnce() -> Outcome<Model>,
) -> EnumeraStatus {
    guarded(|| {
        let out = given(out, "model")?;
        *out = std::ptr::null_mut();
        *out = Box::into_raw(Box::new(EnumeraModel(load()?)));
        Ok(())
    })
}

fn change(
    model: Option<&mut EnumeraModel>,
    how: impl FnOnce(Model) -> Outcome<Model>,
) -> EnumeraStatus {
    guarded(|| {
        let model = given(model, "model")?;
        model.0 = how(model.0.clone())?;
        Ok(())
    })
}

/// Loads a model file, a saved index or, if there is no such file, a built-in model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_model_load(
    name: *const c_char,
    model: *mut *mut EnumeraModel,
) -> EnumeraStatus {
    make(model.as_mut(), || Ok(Model::load(text(name, "name")?)?))
}

/// Makes a model of TOML or JSON text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_model_from_text(
    source: *const c_char,
    model: *mut *mut EnumeraModel,
) -> EnumeraStatus {
    make(model.as_mut(), || Ok(Model::from_text(text(source, "source")?)))
}

/// Overrides a param.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_model_set(
    model: *mut EnumeraModel,
    param: *const c_char,
    value: i64,
) -> EnumeraStatus {
    change(model.as_mut(), |model| Ok(model.set(text(param, "param")?, value)))
}

/// Adds a rule.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_model_require(
    model: *mut EnumeraModel,
    condition: *const c_char,
) -> EnumeraStatus {
    change(model.as_mut(), |model| Ok(model.require(text(condition, "condition")?)))
}

/// Forbids the moves that lead to a position in which a condition fails.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_model_rule(
    model: *mut EnumeraModel,
    condition: *const c_char,
) -> EnumeraStatus {
    change(model.as_mut(), |model| Ok(model.rule(text(condition, "condition")?)))
}

/// Drops a declared rule.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_model_without(
    model: *mut EnumeraModel,
    rule: *const c_char,
) -> EnumeraStatus {
    change(model.as_mut(), |model| Ok(model.without(text(rule, "rule")?)))
}

/// Works with classes under these symmetries, with commas between, or under `all` or `preserved`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_model_up_to(
    model: *mut EnumeraModel,
    symmetries: *const c_char,
) -> EnumeraStatus {
    change(model.as_mut(), |model| Ok(model.up_to(text(symmetries, "symmetries")?)))
}

/// Makes `enumera_open` fail unless the index has this fingerprint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_model_expect(
    model: *mut EnumeraModel,
    fingerprint: *const c_char,
) -> EnumeraStatus {
    change(model.as_mut(), |model| Ok(model.expect_fingerprint(text(fingerprint, "fingerprint")?)))
}

/// Bounds the memory and the time of each compile. 0 leaves either at its default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_model_limits(
    model: *mut EnumeraModel,
    bytes: u64,
    seconds: f64,
) -> EnumeraStatus {
    change(model.as_mut(), |model| {
        let time = Duration::try_from_secs_f64(seconds)
            .map_err(|error| wrong_call(format!("`seconds`: {error}")))?;
        let limits =
            if bytes == 0 { Limits::default() } else { Limits::default().max_memory(bytes) };
        Ok(model.limits(if time.is_zero() { limits } else { limits.timeout(time) }))
    })
}

/// Frees a model, or does nothing with null. Its spaces live on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enumera_model_free(model: *mut EnumeraModel) {
    if !model.is_null() {
        drop(Box::from_raw(model));
    }
}
