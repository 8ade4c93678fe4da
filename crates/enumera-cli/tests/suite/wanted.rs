//! Whether a command's JSON has all that a case wants. The benchmark judges its cases by this too.

use serde_json::Value;

pub fn has_all(output: &Value, wanted: &Value) -> bool {
    match wanted.as_object() {
        // A wanted value is right to about twelve digits, and must lie within the output's bound.
        Some(keys) if keys.get("expected").is_some_and(Value::is_f64) => {
            let [own, error, truth] =
                [&output["expected"], &output["error"], &keys["expected"]].map(Value::as_f64);
            let is_near = own.zip(error).zip(truth).is_some_and(|((own, error), truth)| {
                error <= 1e-9 * own.abs().max(1.0)
                    && (own - truth).abs() <= error + 1e-12 * truth.abs()
            });
            is_near && keys.get("exact").is_none_or(|exact| *exact == output["exact"])
        }
        Some(keys) => {
            keys.iter().all(|(key, wanted)| output.get(key).is_some_and(|own| has_all(own, wanted)))
        }
        None => output == wanted,
    }
}
