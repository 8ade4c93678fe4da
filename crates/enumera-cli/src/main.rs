//! The `enumera` command.

fn main() {}
