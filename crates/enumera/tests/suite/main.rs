//! The library's tests, in one binary.

mod startpos;
