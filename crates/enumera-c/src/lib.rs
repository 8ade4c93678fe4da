//! Enumera for C and C++: a thin layer on the library. `include/enumera.h` is generated from this.
//!
//! # Safety
//! Every pointer that a function takes is null or valid for what the function says, for as long as
//! the call lasts, and no two buffers overlap. Each `unsafe` block here rests on that alone.
#![allow(clippy::missing_safety_doc, unsafe_op_in_unsafe_fn)]

mod boundary;
mod games;
mod indexing;
mod models;
mod solutions;
mod spaces;

/// With a measure of what it allocates, a call stops short of `ulimit`, which would abort the host.
#[global_allocator]
static ALLOCATOR: enumera::MeteredAllocator = enumera::MeteredAllocator;
