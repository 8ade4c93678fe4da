//! What the JavaScript around the module provides.

use std::time::Duration;

use serde_json::Value;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn milliseconds() -> f64;
    fn receive(text: *const u8, length: usize);
}

#[cfg_attr(not(target_family = "wasm"), expect(dead_code))]
pub fn clock() -> Duration {
    Duration::from_secs_f64(milliseconds() / 1000.0)
}

pub fn send(message: &Value) {
    let text = message.to_string();
    // SAFETY: The host copies these bytes before it returns, and writes nothing.
    unsafe { receive(text.as_ptr(), text.len()) }
}
