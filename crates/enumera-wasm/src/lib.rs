//! The engine for the page: a request comes as JSON, and progress and the answer leave as JSON.
//!
//! `web/src/engine/protocol.ts` has the same shapes. Numbers that may pass 53 bits are strings.

// Only a host that runs WebAssembly has the functions that this crate imports.
#![cfg(any(target_family = "wasm", clippy))]

mod editing;
mod exports;
mod failure;
mod host;
mod odds;
mod play;
mod positions;
mod request;
mod session;
